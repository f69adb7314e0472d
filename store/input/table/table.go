// Package table turns a file of any supported format into a header and rows of text. It knows
// nothing of what the columns mean. A file is cut into chunks in order, which is cheap, and the
// chunks may then be parsed at the same time.
package table

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"ceteris/store/advice"
)

// Limits on input, far above real use. docs/input-reference.md lists them.
const (
	MaxColumns = 20_000
	maxRecord  = 16 << 20 // bytes in a line or a JSON object
	maxLine    = 1<<31 - 1
	maxNesting = 32
	maxKey     = 1000 // bytes in a JSON key, with those of the objects around it

	// A compressed file may grow to freeExpansion bytes, or maxExpansion times its size if that is more.
	freeExpansion = 64 << 20
	maxExpansion  = 500
)

// Options say what a file's bytes cannot.
type Options struct {
	Encoding string   // of text without a byte-order mark; UTF-8 if empty
	Sheet    string   // of a workbook
	RowNames string   // Yes or No: whether lines start with a name that has no place in the header; or "" to see
	Unnest   []string // the columns of lists, each of whose items is to be a row
}

// The values of Options.RowNames.
const (
	Yes = "yes"
	No  = "no"
)

// Check reports an option that has no meaning.
func (o Options) Check() error {
	if !slices.Contains([]string{"", Yes, No}, o.RowNames) {
		return advice.Usagef("%s: write %s or %s", advice.RowNames.To(o.RowNames), Yes, No)
	}
	_, err := findEncoding(o.Encoding)
	return err
}

// Header describes a table.
type Header struct {
	Columns      []string
	DecimalComma bool     // 0,5 may be a number
	Sparse       bool     // a column with no values may have been left out
	Lists        []string // the columns whose first value is a list
	Unnested     []string // those of Options.Unnest that were found
}

// Reader is one table of one format.
type Reader interface {
	Header() Header
	// Next returns the next rows, or io.EOF.
	Next() (Chunk, error)
	// Remarks is complete once Next has returned io.EOF.
	Remarks() Remarks
}

// Remarks is what a file shows beside its rows.
type Remarks struct {
	Notes  []string // for the user
	Torn   *Cell    // the last field of all, if no newline follows it and it looks cut short
	Filled []Cell   // the cells that took their value from a merged one above
}

// Cell is one field of a table.
type Cell struct {
	Line   int
	Column string
	Text   string
}

// Chunk is some rows. For each, it sets the start of row to the fields, which are valid UTF-8 and
// last only for the call, and calls visit. It may be called once, from any goroutine.
type Chunk func(row [][]byte, visit func(line int) error) error

// lineError is a fault at one line of a text file, or one row of another table.
type lineError struct{ error }

func (e lineError) Unwrap() error { return e.error }

func errorAt(line int, format string, args ...any) error {
	return lineError{advice.Errorf("line %d: %s", line, advice.Textf(format, args...))}
}

// Fault puts a file's name before an error from reading it.
func Fault(path string, err error) error {
	var atPath *fs.PathError
	switch {
	case errors.As(err, new(lineError)):
		return advice.Errorf("%s %s", path, err)
	case errors.As(err, &atPath) && atPath.Path == path:
		err = atPath.Err
	}
	return advice.Errorf("%s: %s", path, err)
}

var errExpansion = fmt.Errorf("the file expands more than %d-fold, which is the limit; "+
	"if that is right, write it as plain text", maxExpansion)

// Faults of a whole file that a caller may want to pass over.
var (
	ErrEmpty      = errors.New("the file is empty")
	ErrWhichSheet = errors.New("the workbook has several tables")
	ErrDatabase   = errors.New("this is a SQLite database, not a table of results; " +
		"to gather warehouses, use ceteris merge")
)

var (
	delimitedExtensions = []string{".csv", ".tsv", ".tab"}
	otherExtensions     = []string{".json", ".jsonl", ".ndjson", ".parquet", ".pq", ".xlsx"}
)

// Extension is the extension that names path's format, in lower case, or "" if it names none.
func Extension(path string) string {
	extension := strings.ToLower(filepath.Ext(TrimCompression(path)))
	if slices.Contains(delimitedExtensions, extension) || slices.Contains(otherExtensions, extension) {
		return extension
	}
	return ""
}

// TrimCompression removes the extension of a compressed file from path.
func TrimCompression(path string) string {
	switch extension := filepath.Ext(path); strings.ToLower(extension) {
	case ".gz", ".zst", ".zstd":
		return strings.TrimSuffix(path, extension)
	}
	return path
}

// magicLength is enough of a file to tell its format.
const magicLength = 128

// Open reads the header of the table in file, whose first bytes tell its format.
func Open(file *File, options Options) (Reader, error) {
	return openUnnested(func() (Reader, error) { return openFormat(file, options) }, options.Unnest)
}

func openFormat(file *File, options Options) (Reader, error) {
	magic := make([]byte, magicLength)
	n, err := file.ReadAt(magic, 0)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	switch magic = magic[:n]; {
	case bytes.HasPrefix(magic, []byte("SQLite format 3\x00")):
		return nil, ErrDatabase
	case bytes.HasPrefix(magic, []byte("PAR1")):
		return openParquet(file)
	case bytes.HasPrefix(magic, []byte("PK\x03\x04")) && checkForeign(file.Path, magic) == nil:
		return openWorkbook(file, options.Sheet)
	}
	open := func() (*text, error) { return openText(file, magic, options.Encoding) }
	t, err := open()
	if err != nil {
		return nil, err
	}
	if err := checkForeign(file.Path, t.window); err != nil {
		return nil, err
	}
	if looksLikeJSON(file.Path, t.window) {
		return openJSON(t, open, len(options.Unnest) > 0)
	}
	return openDelimited(t, options.RowNames)
}

func checkWidth(columns int) error {
	if columns > MaxColumns {
		return fmt.Errorf("the table has more than %d columns, which is the limit", MaxColumns)
	}
	return nil
}
