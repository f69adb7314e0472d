package export

import (
	"bufio"
	"cmp"
	"encoding/csv"
	"io"
	"math"
	"os"
	"slices"
	"strconv"

	"github.com/parquet-go/parquet-go"

	"ceteris/store/input"
	"ceteris/store/record"
)

// Format is a file format, by its extension.
type Format string

// The formats.
const (
	CSV     Format = "csv"
	Parquet Format = "parquet"
)

type columnKind uint8

const (
	textKind   columnKind = iota
	countKind             // text that is a whole number, or blank
	numberKind            // NaN is blank
)

type column struct {
	name   string
	kind   columnKind
	text   func(*fact) string
	number func(*fact) float64
}

// part emits some rows. It is called only when its table is written, so one part is decoded at a time.
type part func(emit func(*fact)) error

type table struct {
	kind    input.Kind
	columns []column
	mapping input.Mapping
	parts   []part
}

// encoder writes rows, and keeps its first error until it is finished.
type encoder struct {
	emit   func(*fact)
	finish func() error
}

func (t *table) write(path string, format Format) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	buffer := bufio.NewWriterSize(file, 1<<18)
	start := t.csv
	if format == Parquet {
		start = t.parquet
	}
	e := start(buffer)
	for _, emitRows := range t.parts {
		err = cmp.Or(err, emitRows(e.emit))
	}
	return cmp.Or(err, e.finish(), buffer.Flush(), file.Close())
}

func (t *table) csv(w io.Writer) encoder {
	writer, row := csv.NewWriter(w), make([]string, len(t.columns))
	for i, c := range t.columns {
		row[i] = record.EscapeFormula(c.name)
	}
	err := writer.Write(row)
	return encoder{
		emit: func(f *fact) {
			for i, c := range t.columns {
				if c.kind != numberKind {
					row[i] = record.EscapeFormula(c.text(f))
				} else if x := c.number(f); math.IsNaN(x) {
					row[i] = ""
				} else {
					row[i] = strconv.FormatFloat(x, 'g', -1, 64)
				}
			}
			err = cmp.Or(err, writer.Write(row))
		},
		finish: func() error {
			writer.Flush()
			return cmp.Or(err, writer.Error())
		},
	}
}

func (t *table) parquet(w io.Writer) encoder {
	nodes := map[columnKind]parquet.Node{
		textKind: parquet.Encoded(parquet.String(), &parquet.RLEDictionary), countKind: parquet.Int(64),
		numberKind: parquet.Leaf(parquet.DoubleType),
	}
	group := parquet.Group{}
	for _, c := range t.columns {
		group[c.name] = parquet.Optional(nodes[c.kind])
	}
	// A group orders its columns by name.
	columns := slices.SortedFunc(slices.Values(t.columns), func(a, b column) int { return cmp.Compare(a.name, b.name) })
	writer := parquet.NewWriter(w, parquet.NewSchema(string(t.kind), group), parquet.Compression(&parquet.Snappy),
		parquet.MaxRowsPerRowGroup(250_000))
	rows := []parquet.Row{make(parquet.Row, len(columns))}
	var err error
	return encoder{
		emit: func(f *fact) {
			for i, c := range columns {
				value := c.parquetValue(f)
				if rows[0][i] = value.Level(0, 1, i); value.IsNull() {
					rows[0][i] = value.Level(0, 0, i)
				}
			}
			if err == nil {
				_, err = writer.WriteRows(rows)
			}
		},
		finish: func() error { return cmp.Or(err, writer.Close()) },
	}
}

func (c column) parquetValue(f *fact) parquet.Value {
	switch c.kind {
	case numberKind:
		if x := c.number(f); !math.IsNaN(x) {
			return parquet.DoubleValue(x)
		}
	case countKind:
		if n, err := strconv.ParseInt(c.text(f), 10, 64); err == nil {
			return parquet.Int64Value(n)
		}
	case textKind:
		if text := c.text(f); text != "" {
			return parquet.ByteArrayValue([]byte(text))
		}
	}
	return parquet.NullValue()
}
