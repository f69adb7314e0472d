package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/term"

	"ceteris/store/console"
)

const (
	promptHelp   = "End a query with ; to run it. .schema lists the views, Ctrl-C cancels, and Ctrl-D or .quit leaves."
	historyLines = 1000
)

func isTerminal(stream any) bool {
	file, isFile := stream.(*os.File)
	return isFile && term.IsTerminal(int(file.Fd()))
}

// prompt runs queries as they are typed. An error ends only its query.
func (s *sqlSession) prompt() error {
	editor := newLineEditor(s.c.App.Reader.(*os.File), s.c.App.Writer.(*os.File))
	defer editor.history.save()
	fmt.Fprintln(s.c.App.ErrWriter, promptHelp)
	for script := ""; ; {
		line, err := editor.readLine(script != "")
		switch word := strings.TrimRight(strings.TrimSpace(line), ";"); {
		case errors.Is(err, context.Canceled):
			script, err = "", nil
		case errors.Is(err, io.EOF):
			fmt.Fprintln(s.c.App.Writer)
			return nil
		case err != nil:
			return err
		case script != "":
			script, err = s.runIfComplete(script + line)
		case word == ".quit", word == ".exit", word == "quit", word == "exit":
			return nil
		case word == ".schema", word == ".tables":
			err = s.printSchema()
		case strings.HasPrefix(word, "."), word == "help":
			fmt.Fprintln(s.c.App.ErrWriter, promptHelp)
		default:
			script, err = s.runIfComplete(line)
		}
		if errors.Is(err, context.Canceled) {
			fmt.Fprintln(s.c.App.ErrWriter, "\ninterrupted")
		} else if err != nil {
			fmt.Fprintln(s.c.App.ErrWriter, "error:", err)
		}
	}
}

// runIfComplete returns the script, to be continued, if it does not yet end with a semicolon.
func (s *sqlSession) runIfComplete(script string) (string, error) {
	statements, complete, err := console.Split(script)
	switch {
	case err != nil:
		return "", err
	case !complete:
		return script + "\n", nil
	}
	return "", s.run(statements)
}

// lineEditor is a term.Terminal on which Ctrl-C abandons the line, where the library would end the input.
type lineEditor struct {
	in, out   *os.File
	terminal  *term.Terminal
	history   *history
	abandoned bool
}

func newLineEditor(in, out *os.File) *lineEditor {
	e := &lineEditor{in: in, out: out, history: loadHistory()}
	e.terminal = term.NewTerminal(e, "")
	e.terminal.History = e.history
	return e
}

func (e *lineEditor) Write(p []byte) (int, error) { return e.out.Write(p) }

// Read takes one byte at a time, so that a Ctrl-C always belongs to the line being read.
func (e *lineEditor) Read(p []byte) (int, error) {
	const ctrlC = 3
	n, err := e.in.Read(p[:1])
	switch {
	case n == 0:
	case p[0] == ctrlC:
		p[0], e.abandoned = '\r', true
	case p[0] == '\t': // the library drops a pasted tab, which would join two words
		p[0] = ' '
	}
	return n, err
}

// readLine has the terminal in raw mode only meanwhile, so that Ctrl-C signals a running query.
func (e *lineEditor) readLine(continued bool) (string, error) {
	state, err := term.MakeRaw(int(e.in.Fd()))
	if err != nil {
		return "", err
	}
	if width, height, err := term.GetSize(int(e.out.Fd())); err == nil && width > 0 {
		_ = e.terminal.SetSize(width, height) // fails only if writing does, as ReadLine's will
	}
	e.terminal.SetPrompt("sql> ")
	if continued {
		e.terminal.SetPrompt("...> ")
	}
	e.abandoned = false
	line, err := e.terminal.ReadLine()
	if e.abandoned {
		err = context.Canceled
	}
	return line, errors.Join(err, term.Restore(int(e.in.Fd()), state))
}

// history is the lines typed at the prompt, oldest first. Failing to keep it is never an error.
type history struct {
	path  string // "" if the user has no cache folder
	lines []string
}

func loadHistory() *history {
	h := &history{}
	if folder, err := os.UserCacheDir(); err == nil {
		h.path = filepath.Join(folder, "ceteris", "sql_history")
		text, _ := os.ReadFile(h.path)
		for line := range strings.SplitSeq(string(text), "\n") {
			h.Add(line)
		}
	}
	return h
}

func (h *history) save() {
	if h.path != "" && os.MkdirAll(filepath.Dir(h.path), 0o700) == nil {
		_ = os.WriteFile(h.path, []byte(strings.Join(h.lines, "\n")+"\n"), 0o600)
	}
}

func (h *history) Add(line string) {
	if strings.TrimSpace(line) != "" && (h.Len() == 0 || h.At(0) != line) {
		h.lines = append(h.lines[max(0, h.Len()+1-historyLines):], line)
	}
}

func (h *history) Len() int        { return len(h.lines) }
func (h *history) At(i int) string { return h.lines[len(h.lines)-1-i] }
