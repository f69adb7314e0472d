package render

import (
	"bytes"
	"fmt"
	"io"
	"slices"
)

// A table for people is laid out on its first rows, up to these limits.
const (
	sampleRows  = 1000
	sampleBytes = 1 << 20
)

// rowWriter writes the rest of a table whose head is written.
type rowWriter interface {
	row(values []any)
	end()
}

// Stream writes a table of any length in bounded memory.
type Stream struct {
	out     output
	format  writer
	columns []string
	held    [][]any
	size    int       // of the text in held
	rows    rowWriter // nil until the head is written
}

// NewStream starts a table in any format but HTML.
func NewStream(w io.Writer, f Format, columns []string) *Stream {
	format, _ := writerOf(f)
	format.format = f
	return &Stream{out: newOutput(w), format: format, columns: columns}
}

// Row adds a value for each column: nil, int64, float64, string or []byte. It keeps none of them.
func (s *Stream) Row(values []any) error {
	if len(values) != len(s.columns) {
		return fmt.Errorf("a row has %d values for %d columns", len(values), len(s.columns))
	}
	if s.rows != nil {
		s.rows.row(values)
		return s.out.err()
	}
	values = slices.Clone(values)
	for i, value := range values {
		if blob, ok := value.([]byte); ok {
			values[i] = bytes.Clone(blob)
		}
		s.size += len(exact(value))
	}
	if s.held = append(s.held, values); len(s.held) < sampleRows && s.size < sampleBytes {
		return nil
	}
	return s.begin()
}

// Close ends the table. It does not close the writer.
func (s *Stream) Close() error {
	if s.rows == nil {
		if err := s.begin(); err != nil {
			return err
		}
	}
	s.rows.end()
	return s.out.Flush()
}

func (s *Stream) begin() error {
	if s.format.stream == nil {
		return fmt.Errorf("a query's rows cannot be written as %s", s.format.format)
	}
	sample := Table{Columns: mapped(s.columns, func(name string) Column {
		return Column{Head: name, Numeric: len(s.held) > 0}
	})}
	for _, values := range s.held {
		sample.Rows = append(sample.Rows, Row{Cells: cellsOf(nil, values)})
		for j, value := range values {
			switch value.(type) {
			case string, []byte:
				sample.Columns[j].Numeric = false
			}
		}
	}
	s.rows = s.format.stream(s.out, sample)
	for _, values := range s.held {
		s.rows.row(values)
	}
	s.held = nil
	return s.out.Flush()
}

func cellsOf(cells []Cell, values []any) []Cell {
	for _, value := range values {
		if value == nil {
			value = "NULL"
		}
		cells = append(cells, Cell{Text: exact(value)})
	}
	return cells
}

// cellStream feeds a stream's values to the code that writes a document's tables.
type cellStream struct {
	line   func([]Cell)
	finish func()
	cells  []Cell
}

func (s *cellStream) row(values []any) {
	s.cells = cellsOf(s.cells[:0], values)
	s.line(s.cells)
}

func (s *cellStream) end() {
	if s.finish != nil {
		s.finish()
	}
}
