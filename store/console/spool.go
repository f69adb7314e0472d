package console

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"
	"time"
)

const (
	spoolMemory = 256 << 10
	spoolLimit  = 4 << 30 // so that an endless query behind a pager cannot fill the disk
)

// Spool passes bytes on to a writer as fast as it takes them, and never waits for it: the backlog
// goes to memory, and then to a temporary file. A query that writes to a Spool therefore ends, and
// unlocks the warehouse, even while a pager sits on the first page.
type Spool struct {
	mu      sync.Mutex
	changed *sync.Cond
	memory  []byte // older than what the file holds
	file    *os.File
	read    int64 // the file's backlog is from read to written
	written int64
	closed  bool
	err     error // of the writer
	done    chan struct{}
}

// NewSpool starts copying to w. Call Drain when all is written.
func NewSpool(w io.Writer) *Spool {
	s := &Spool{done: make(chan struct{})}
	s.changed = sync.NewCond(&s.mu)
	go s.copyTo(w)
	return s
}

func (s *Spool) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.changed.Signal()
	switch {
	case s.err != nil:
		return 0, s.err
	case s.written == 0 && len(s.memory)+len(p) <= spoolMemory:
		s.memory = append(s.memory, p...)
		return len(p), nil
	case s.written > spoolLimit:
		return 0, errors.New("the result is over 4 GiB and its reader is not keeping up; add a LIMIT, or write it with -o FILE")
	}
	n, err := s.spill(p)
	if err != nil {
		err = fmt.Errorf("keeping the result for a slow reader (set TMPDIR, or use -o FILE): %w", err)
	}
	return n, err
}

func (s *Spool) spill(p []byte) (n int, err error) {
	if s.file == nil {
		if s.file, err = os.CreateTemp("", "ceteris-sql-"); err != nil {
			return 0, err
		}
		// A closed pipe ends the process at once. Windows refuses this, and waits for copyTo.
		_ = os.Remove(s.file.Name())
	}
	n, err = s.file.WriteAt(p, s.written)
	s.written += int64(n)
	return n, err
}

// Drain waits until the writer has taken everything. If ctx ends first, it drops the backlog, and
// gives the write in progress a moment, so that a terminal is quiet again before the next prompt.
func (s *Spool) Drain(ctx context.Context) error {
	s.mu.Lock()
	s.closed = true
	s.changed.Signal()
	s.mu.Unlock()
	select {
	case <-s.done:
		return s.err
	case <-ctx.Done():
	}
	s.mu.Lock()
	s.memory, s.read, s.written = nil, 0, 0
	s.mu.Unlock()
	select {
	case <-s.done:
	case <-time.After(300 * time.Millisecond):
	}
	return ctx.Err()
}

func (s *Spool) copyTo(w io.Writer) {
	defer close(s.done)
	var chunk []byte
	var err error
	for err == nil {
		if chunk, err = s.next(chunk); err == nil {
			_, err = w.Write(chunk)
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if !errors.Is(err, io.EOF) {
		s.err = err
	}
	if s.file != nil {
		s.file.Close()
		_ = os.Remove(s.file.Name())
	}
}

// next waits for the oldest part of the backlog, and reuses spare's memory.
func (s *Spool) next(spare []byte) ([]byte, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for len(s.memory) == 0 && s.written == 0 {
		if s.closed {
			return nil, io.EOF
		}
		s.changed.Wait()
	}
	if chunk := s.memory; len(chunk) > 0 {
		s.memory = spare[:0]
		return chunk, nil
	}
	size := int(min(s.written-s.read, spoolMemory))
	chunk := slices.Grow(spare[:0], size)[:size]
	if _, err := s.file.ReadAt(chunk, s.read); err != nil {
		return nil, fmt.Errorf("reading the result back: %v", err) //nolint:errorlint // io.EOF here is no clean end
	}
	if s.read += int64(len(chunk)); s.read == s.written {
		s.read, s.written = 0, 0
	}
	return chunk, nil
}
