package export

import (
	"bufio"
	"cmp"
	"encoding/csv"
	"io"
	"math"
	"os"
	"strconv"

	"ceteris/store/columnar"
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

const (
	textKind   = columnar.Text
	countKind  = columnar.Integer // text that is a whole number, or blank
	numberKind = columnar.Real    // NaN is blank
)

type column struct {
	name   string
	kind   columnar.Kind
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
	columns := make([]columnar.Column, len(t.columns))
	for i, c := range t.columns {
		columns[i] = columnar.Column{Name: c.name, Kind: c.kind}
	}
	writer := columnar.NewWriter(w, columns)
	var err error
	return encoder{
		emit: func(f *fact) {
			for i, c := range t.columns {
				c.addTo(&writer.Columns[i], f)
			}
			err = cmp.Or(err, writer.EndRow())
		},
		finish: func() error { return cmp.Or(err, writer.Close(nil)) },
	}
}

func (c column) addTo(to *columnar.Column, f *fact) {
	if c.kind == numberKind {
		to.AddReal(c.number(f))
	} else if text := c.text(f); text == "" {
		to.AddNull()
	} else if c.kind == textKind {
		to.AddText(text)
	} else if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		to.AddInteger(n)
	} else {
		to.AddNull()
	}
}
