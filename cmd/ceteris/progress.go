package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"
)

// progressBar draws on one line of a terminal, once a command has run for a second.
type progressBar struct {
	w     io.Writer
	next  time.Time // when to draw again
	width int       // of what is on the screen
}

// newProgressBar draws nothing unless stderr is a terminal.
func newProgressBar(c *cli.Context) *progressBar {
	p := &progressBar{w: io.Discard, next: time.Now().Add(time.Second)}
	if f, ok := c.App.ErrWriter.(interface{ Fd() uintptr }); ok && term.IsTerminal(int(f.Fd())) {
		// The bar holds no text of the user's, and needs the carriage returns that ErrWriter would escape.
		p.w = os.Stderr
	}
	return p
}

// reading shows bytes. The total is 0 for a pipe.
func (p *progressBar) reading(done, total int64) {
	p.show(done, total, func() string {
		if total == 0 {
			return fmt.Sprintf("reading %d MB", done/1e6)
		}
		return fmt.Sprintf("reading %s %d of %d MB", bar(done, total), done/1e6, total/1e6)
	})
}

// storing shows facts.
func (p *progressBar) storing(done, total int64) {
	p.show(done, total, func() string { return fmt.Sprintf("storing %s %d%%", bar(done, total), 100*done/total) })
}

func bar(done, total int64) string {
	const cells = 30
	return fmt.Sprintf("[%-*s]", cells, strings.Repeat("=", int(cells*done/total)))
}

// show clears the line when all is done.
func (p *progressBar) show(done, total int64, describe func() string) {
	line := ""
	switch {
	case done == total && p.width == 0, done != total && time.Now().Before(p.next):
		return
	case done != total:
		line = describe()
	}
	fmt.Fprintf(p.w, "\r%-*s\r", p.width, line)
	p.next, p.width = time.Now().Add(100*time.Millisecond), len(line)
}
