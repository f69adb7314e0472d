package table

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"unicode/utf8"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"ceteris/store/advice"
)

const (
	byteOrderMark = "\ufeff"
	sniffLength   = 4096 // how far to look for the first character
)

// chunkSize is a variable so that tests can cut small files everywhere.
var chunkSize = 1 << 20

func findEncoding(name string) (encoding.Encoding, error) {
	if name == "" {
		return encoding.Nop, nil
	}
	found, err := htmlindex.Get(name)
	if err != nil {
		return nil, advice.Usagef("%s is unknown; use a name such as windows-1252, latin1, utf-16le or shift_jis",
			advice.Encoding.To(name))
	}
	if found == unicode.UTF8 {
		return encoding.Nop, nil // its decoder would hide bad bytes
	}
	return found, nil
}

// openText returns the file's text, decompressed and in UTF-8.
func openText(file *File, magic []byte, encodingName string) (*text, error) {
	charset, err := findEncoding(encodingName)
	if err != nil {
		return nil, err
	}
	raw, err := decompress(file, magic)
	if err != nil {
		return nil, err
	}
	buffered := bufio.NewReader(raw)
	t := &text{source: buffered, line: 1}
	start, err := buffered.Peek(len(byteOrderMark))
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case string(start) == byteOrderMark:
		_, _ = buffered.Discard(len(start)) // they were just peeked
	case charset != encoding.Nop || !utf8.Valid(start):
		t.source = transform.NewReader(buffered, unicode.BOMOverride(charset.NewDecoder()))
	}
	for err = nil; err == nil && !t.ended && len(t.window) < sniffLength && len(bytes.TrimSpace(t.window)) == 0; {
		err = t.extend()
	}
	return t, err
}

func decompress(file *File, magic []byte) (r io.Reader, err error) {
	r = file.from(0)
	switch {
	case bytes.HasPrefix(magic, []byte("\x1f\x8b")):
		r, err = gzip.NewReader(bufio.NewReaderSize(r, 64<<10))
	case bytes.HasPrefix(magic, []byte("\x28\xb5\x2f\xfd")):
		// With no goroutines of its own, the decoder needs no closing.
		r, err = zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(128<<20))
	default:
		return r, nil
	}
	if err != nil {
		return nil, damagedArchive(err)
	}
	return &expansion{source: r, file: file}, nil
}

func damagedArchive(err error) error {
	return fmt.Errorf("the compressed data is damaged or cut short (%w); write the file again", err)
}

// expansion stops a compressed file that grows beyond reason.
type expansion struct {
	source io.Reader
	file   *File
	size   int64
}

func (e *expansion) Read(p []byte) (int, error) {
	n, err := e.source.Read(p)
	if e.size += int64(n); e.size > max(freeExpansion, maxExpansion*e.file.hashed) {
		return n, errExpansion
	}
	if err != nil && !errors.Is(err, io.EOF) {
		err = damagedArchive(err)
	}
	return n, err
}

// text is a window that moves along a stream.
type text struct {
	source io.Reader
	buffer *[]byte
	window []byte // the end of buffer: read, and not yet taken
	line   int    // at the start of window
	ended  bool
}

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// extend reads on, at least doubling the window.
func (t *text) extend() error {
	t.move(max(chunkSize, 2*len(t.window)))
	n, err := fill(t.source, (*t.buffer)[len(t.window):])
	t.window = (*t.buffer)[:len(t.window)+n]
	if t.ended = errors.Is(err, io.EOF); t.ended {
		return nil
	}
	return err
}

// move copies the window to the start of a buffer of the given size that no chunk is using.
func (t *text) move(size int) {
	if t.buffer == nil {
		t.buffer = buffers.Get().(*[]byte)
	}
	*t.buffer = slices.Grow((*t.buffer)[:0], size)[:size]
	t.window = (*t.buffer)[:copy(*t.buffer, t.window)]
}

// release gives up the buffer of a text that has been read to its end.
func (t *text) release() {
	buffers.Put(t.buffer)
	t.buffer, t.window = nil, nil
}

// skip moves the window past n bytes.
func (t *text) skip(n int) {
	t.line += countLines(t.window[:n])
	t.window = t.window[n:]
}

// take hands the first n bytes of the window to a chunk that parses them.
func (t *text) take(n int, parse func(data []byte, line int) Chunk) (Chunk, error) {
	buffer, data, line := t.buffer, t.window[:n], t.line
	if t.skip(n); t.line > maxLine {
		return nil, fmt.Errorf("the file has more than %d lines, which is the limit", maxLine)
	}
	if t.buffer = nil; len(t.window) > 0 {
		t.move(max(chunkSize, len(t.window)))
	}
	return func(row [][]byte, visit func(int) error) error {
		defer buffers.Put(buffer)
		if err := checkText(data, line); err != nil {
			return err
		}
		return parse(data, line)(row, visit)
	}, nil
}

// countLines counts line ends: LF, CR LF, or CR alone.
func countLines(data []byte) int {
	n := bytes.Count(data, []byte{'\n'})
	for {
		i := bytes.IndexByte(data, '\r')
		if i < 0 {
			return n
		}
		if data = data[i+1:]; len(data) == 0 || data[0] != '\n' {
			n++
		}
	}
}

// checkText finds bytes that are not text in data, which starts at the given line.
func checkText(data []byte, line int) error {
	if i := bytes.IndexByte(data, 0); i >= 0 {
		return errorAt(line+countLines(data[:i]),
			"a zero byte, so the file is damaged or is not text; if it is UTF-16, add %s",
			advice.Encoding.To("utf-16le"))
	}
	if utf8.Valid(data) {
		return nil
	}
	for i := 0; ; {
		r, size := utf8.DecodeRune(data[i:])
		if r == utf8.RuneError && size == 1 {
			return errorAt(line+countLines(data[:i]), "byte 0x%02X is not UTF-8; name the file's encoding, as in %s",
				data[i], advice.Encoding.To("windows-1252"))
		}
		i += size
	}
}
