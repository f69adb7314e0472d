// Ceteris keeps benchmark results in a SQLite warehouse, and reports a difference only when all
// else was held equal.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"ceteris/cmd/internal/render"
	"ceteris/store/advice"
	"ceteris/store/record"
)

// Exit codes.
const (
	exitDone        = 0
	exitFailed      = 1
	exitUsage       = 2
	exitRefused     = 3
	exitUnmet       = 4
	exitInterrupted = 130
)

func main() {
	postponeCollection(usualRoom)
	os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// run is the whole program.
func run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	messages := safeWriter{stderr}
	app := newApp(args)
	app.Reader, app.Writer, app.ErrWriter = stdin, stdout, messages
	args, err := arrange(app, args)
	if args != nil {
		err = app.Run(append([]string{app.Name}, args...))
	}

	var usage *record.UsageError
	var exit *exitError
	switch {
	case err == nil:
		return exitDone
	case errors.As(err, &exit):
		fmt.Fprint(messages, exit.message)
		return exit.code
	case errors.Is(err, context.Canceled):
		fmt.Fprintln(messages, "interrupted; nothing was changed")
		return exitInterrupted
	}
	fmt.Fprintln(messages, "error:", advice.Spell(err, advice.AsFlags))
	if errors.As(err, &usage) {
		return exitUsage
	}
	return exitFailed
}

// exitError ends the program with a code of its own, and a message that is already worded.
type exitError struct {
	code    int
	message string
}

func (e *exitError) Error() string { return e.message }

// safeWriter keeps users' text, which messages quote, from controlling the terminal.
type safeWriter struct{ w io.Writer }

func (s safeWriter) Write(p []byte) (int, error) {
	lines := strings.Split(string(p), "\n")
	for i := range lines {
		lines[i] = render.Safe(lines[i])
	}
	_, err := io.WriteString(s.w, strings.Join(lines, "\n"))
	return len(p), err
}

// Fd lets a progress bar ask whether it would be drawn on a terminal.
func (s safeWriter) Fd() uintptr {
	if file, isFile := s.w.(*os.File); isFile {
		return file.Fd()
	}
	return ^uintptr(0)
}
