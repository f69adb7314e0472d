package console

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
)

const (
	spoolHead   = 4 << 10 // an empty pipe takes this much without waiting, on every system
	spoolMemory = 1 << 20
	spoolLimit  = 4 << 30 // so that an endless query cannot fill the disk
)

// Spool stands before a pipe. It passes the first bytes on, and holds the rest back until Drain, in
// memory and then in a temporary file. A query that writes to a Spool therefore ends, and unlocks
// the warehouse, even while a pager sits on the first page.
type Spool struct {
	pipe   io.Writer
	size   int64        // of all that was written
	memory bytes.Buffer // newer than what the file holds
	file   *os.File
}

// NewSpool makes a spool for a pipe. Call Drain when all is written, and Close in any case.
func NewSpool(pipe io.Writer) *Spool { return &Spool{pipe: pipe} }

func (s *Spool) Write(p []byte) (int, error) {
	head := min(int64(len(p)), max(0, spoolHead-s.size))
	if s.size += int64(len(p)); s.size > spoolLimit {
		return 0, errors.New("the result is over 4 GiB, the limit for a pipe; add a LIMIT, or write it to a file")
	}
	if head > 0 {
		if n, err := s.pipe.Write(p[:head]); err != nil {
			return n, err
		}
	}
	if s.memory.Write(p[head:]); s.memory.Len() > spoolMemory {
		if err := s.spill(); err != nil {
			return 0, fmt.Errorf("keeping the result until the query ends (set TMPDIR, or write it to a file): %w", err)
		}
	}
	return len(p), nil
}

func (s *Spool) spill() (err error) {
	if s.file == nil {
		if s.file, err = os.CreateTemp("", "ceteris-sql-"); err != nil {
			return err
		}
		// A closed pipe ends the process at once. Windows refuses this, and waits for Close.
		_ = os.Remove(s.file.Name())
	}
	_, err = s.memory.WriteTo(s.file)
	return err
}

// Drain passes on what was held back.
func (s *Spool) Drain() error {
	var held io.Reader = &s.memory
	if s.file != nil {
		held = io.MultiReader(io.NewSectionReader(s.file, 0, spoolLimit), held)
	}
	_, err := io.Copy(s.pipe, held)
	return err
}

// Close removes the temporary file.
func (s *Spool) Close() {
	if s.file != nil {
		s.file.Close()
		_ = os.Remove(s.file.Name())
	}
}
