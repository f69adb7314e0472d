package table

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"math"
	"os"
)

// File is the bytes of one input. It hashes them as they go by, and can be read again even if
// they come from a pipe. It is for one goroutine.
type File struct {
	Path string

	content io.ReaderAt
	size    int64 // math.MaxInt64 for a pipe that has not ended
	hash    hash.Hash
	hashed  int64
	read    int64 // bytes, counted again if they are read again
	close   func() error
}

// NewFile reads the first size bytes of content, so that a file that grows meanwhile is read as it was.
func NewFile(path string, content io.ReaderAt, size int64) *File {
	return &File{Path: path, content: io.NewSectionReader(content, 0, size), size: size, hash: sha256.New()}
}

// NewPipe reads a stream. Close frees the copy that it keeps.
func NewPipe(path string, stream io.Reader) *File {
	kept := &spool{stream: stream}
	return &File{Path: path, content: kept, size: math.MaxInt64, hash: sha256.New(), close: kept.close}
}

// Close frees what the file itself holds, and leaves its content open.
func (f *File) Close() error {
	if f.close == nil {
		return nil
	}
	return f.close()
}

// ReadAt implements io.ReaderAt.
func (f *File) ReadAt(p []byte, offset int64) (int, error) {
	n, err := f.content.ReadAt(p, offset)
	f.read += int64(n)
	if end := offset + int64(n); offset <= f.hashed && f.hashed < end {
		f.hash.Write(p[f.hashed-offset : n])
		f.hashed = end
	}
	return n, err
}

// Done is about how many of the file's bytes have been read.
func (f *File) Done() int64 { return min(f.read, f.size) }

// length is the file's size. To learn that of a pipe, it reads it all.
func (f *File) length() (size int64, err error) {
	if size = f.size; size == math.MaxInt64 {
		size, _, err = f.Finish()
	}
	return size, err
}

// Finish reads what is left, and returns the file's size and its SHA-256 in hexadecimal.
func (f *File) Finish() (size int64, sum string, err error) {
	if _, err := io.Copy(io.Discard, f.from(f.hashed)); err != nil {
		return 0, "", err
	}
	f.size = f.hashed
	return f.size, hex.EncodeToString(f.hash.Sum(nil)), nil
}

func (f *File) from(offset int64) io.Reader { return io.NewSectionReader(f, offset, f.size-offset) }

// spoolMemory is how much of a pipe is kept in memory. The rest goes to a temporary file.
const spoolMemory = 16 << 20

// spool keeps a stream as far as it has been read. Reads must not skip ahead.
type spool struct {
	stream io.Reader
	ended  bool
	length int64
	head   []byte
	tail   *os.File
}

func (s *spool) ReadAt(p []byte, offset int64) (n int, err error) {
	if offset < 0 || offset > s.length {
		return 0, io.EOF
	}
	if offset < int64(len(s.head)) {
		n = copy(p, s.head[offset:])
	}
	if at := offset + int64(n); n < len(p) && at < s.length {
		m, err := s.tail.ReadAt(p[n:], at-int64(len(s.head)))
		if n += m; err != nil && !errors.Is(err, io.EOF) {
			return n, err
		}
	}
	if n < len(p) && !s.ended {
		m, err := fill(s.stream, p[n:])
		if s.ended = errors.Is(err, io.EOF); err != nil && !s.ended {
			return n, err
		}
		if err := s.keep(p[n : n+m]); err != nil {
			return n, fmt.Errorf("keeping a copy of the stream: %w; set TMPDIR to a folder with room, "+
				"or name a file", err)
		}
		n += m
	}
	if n < len(p) {
		return n, io.EOF
	}
	return n, nil
}

func (s *spool) keep(data []byte) (err error) {
	s.length += int64(len(data))
	if s.length <= spoolMemory {
		s.head = append(s.head, data...)
		return nil
	}
	if s.tail == nil {
		if s.tail, err = os.CreateTemp("", "ceteris-"); err != nil {
			return err
		}
		_ = os.Remove(s.tail.Name()) // where an open file can be removed, a killed process leaves nothing
	}
	_, err = s.tail.Write(data)
	return err
}

func (s *spool) close() error {
	if s.tail == nil {
		return nil
	}
	defer os.Remove(s.tail.Name())
	return s.tail.Close()
}

// fill is io.ReadFull, except that a short read returns the reader's own error: a decompressor's
// io.ErrUnexpectedEOF must not pass for the end of the text.
func fill(r io.Reader, p []byte) (n int, err error) {
	for n < len(p) && err == nil {
		var m int
		m, err = r.Read(p[n:])
		n += m
	}
	return n, err
}
