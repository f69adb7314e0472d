package render

import (
	"bufio"
	"cmp"
	"io"
)

// output keeps its first error for Flush, so that no format has to check each write.
type output struct {
	*bufio.Writer
	failure *error // of the format, rather than of the writer
}

func newOutput(w io.Writer) output { return output{bufio.NewWriterSize(w, 64<<10), new(error)} }

func (o output) fail(err error) { *o.failure = cmp.Or(*o.failure, err) }

func (o output) Flush() error { return cmp.Or(*o.failure, o.Writer.Flush()) }

func (o output) put(text string) { _, _ = o.WriteString(text) }

func (o output) spaces(n int) {
	for range n {
		_ = o.WriteByte(' ')
	}
}

func (o output) err() error {
	_, err := o.Write(nil)
	return cmp.Or(*o.failure, err)
}

// spacer puts a blank line between blocks.
type spacer struct {
	out     output
	started bool
}

func (s *spacer) gap() {
	if s.started {
		s.out.put("\n")
	}
	s.started = true
}
