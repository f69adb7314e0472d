// Package columnar writes tables as Parquet files.
//
// Parquet gives each column one type, where SQL gives each value its own. So a table whose types are not declared
// is held until it ends, and each column then takes the simplest type that can stand for all its values.
package columnar

import (
	"errors"
	"io"
	"maps"
	"math"
	"runtime"
	"slices"

	"github.com/parquet-go/parquet-go"
	"golang.org/x/sync/errgroup"
)

const (
	groupRows = 250_000 // a row group is what DuckDB and Spark give to one thread
	mostBytes = 2 << 30 // that are held, so that an endless query cannot fill the memory
	mostRows  = math.MaxInt32
)

// ErrTooLarge is the error for a table that would have to be held, and is past the limit.
var ErrTooLarge = errors.New("the result is too large for Parquet, which holds up to 2 GiB of it in memory; " +
	"add a LIMIT, or write it as CSV")

// Writer writes one table. Add a value to each of its columns, and then end the row.
type Writer struct {
	// Columns must have distinct names.
	Columns []Column

	out      io.Writer
	file     *parquet.GenericWriter[any] // nil until the columns' kinds are settled
	declared bool
	held     int // rows
}

// NewWriter starts a table. If every column has a Kind, its values must keep to it, and rows are written as they come.
func NewWriter(out io.Writer, columns []Column) *Writer {
	undeclared := slices.ContainsFunc(columns, func(c Column) bool { return c.Kind == Null })
	return &Writer{Columns: columns, out: out, declared: !undeclared}
}

// EndRow ends a row.
func (w *Writer) EndRow() error {
	if w.held++; w.declared && w.held == groupRows {
		return w.flush()
	}
	size := 0
	for i := range w.Columns {
		size += w.Columns[i].size()
	}
	if size >= mostBytes || w.held >= mostRows {
		return ErrTooLarge
	}
	return nil
}

// Close ends the file, with metadata in its footer. It does not close the underlying writer.
func (w *Writer) Close(metadata map[string]string) error {
	if err := w.flush(); err != nil {
		return err
	}
	for _, key := range slices.Sorted(maps.Keys(metadata)) {
		w.file.SetKeyValueMetadata(key, metadata[key])
	}
	return w.file.Close()
}

func (w *Writer) flush() error {
	if w.file == nil {
		w.file = parquet.NewGenericWriter[any](w.out, w.schema(), parquet.Compression(&parquet.Snappy))
	}
	for w.held > 0 {
		rows := min(w.held, groupRows)
		var columns errgroup.Group
		columns.SetLimit(runtime.GOMAXPROCS(0))
		for i, to := range w.file.ColumnWriters() {
			columns.Go(func() error { return w.Columns[i].write(to, i, rows) })
		}
		if err := columns.Wait(); err != nil {
			return err
		}
		if err := w.file.Flush(); err != nil {
			return err
		}
		w.held -= rows
	}
	return nil
}

func (w *Writer) schema() *parquet.Schema {
	var root orderedGroup
	for i := range w.Columns {
		c := &w.Columns[i]
		root.fields = append(root.fields, parquet.Group{c.Name: parquet.Optional(c.node())}.Fields()...)
	}
	return parquet.NewSchema("table", root)
}

// orderedGroup keeps its columns in order, where the library's Group sorts them by name.
type orderedGroup struct {
	parquet.Group
	fields []parquet.Field
}

func (g orderedGroup) Fields() []parquet.Field { return g.fields }
