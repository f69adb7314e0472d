package table

import (
	"bytes"
	"fmt"
	"io"
	"slices"

	"ceteris/store/input/internal/list"
	"ceteris/store/record"
)

// delimited reads text whose fields are separated by commas, semicolons, tabs or spaces.
type delimited struct {
	text         *text
	separator    byte
	columns      []string
	lists        []string
	filler       filler
	decimalComma bool
	lastFields   []Cell // of the first rows
	remarks      Remarks
}

// maxBlankStart is how many blank lines may come before the header.
const maxBlankStart = 100_000

func openDelimited(t *text, rowNames string) (Reader, error) {
	for !t.ended && len(t.window) <= maxRecord && countLines(t.window[:lastRecordEnd(t.window)]) < 2*headerSearch {
		if err := t.extend(); err != nil {
			return nil, err
		}
	}
	end, err := wholeRecords(t)
	if err != nil {
		return nil, err
	}
	data := t.window[:end]
	best := bestSample(data, t.line)
	if len(best.rows) == 0 {
		if err := checkText(data, t.line); err != nil {
			return nil, err
		}
		if best.err != nil {
			return nil, best.err
		}
		if t.skip(end); t.line > maxBlankStart {
			return nil, fmt.Errorf("the first %s are blank", record.Count(maxBlankStart, "line"))
		}
		if !t.ended {
			return openDelimited(t, rowNames)
		}
		return nil, ErrEmpty
	}
	header := readHeader(best.rows)
	if err := checkText(data[:best.ends[header.last]], t.line); err != nil {
		return nil, err
	}
	d := &delimited{text: t, separator: best.separator, columns: header.names, filler: newFiller(header.names)}
	d.remarks.Notes, d.decimalComma = header.notes, best.hasDecimalCommas(header)
	if named, err := best.hasRowNames(data, header, rowNames); err != nil {
		return nil, err
	} else if named {
		d.columns = slices.Concat([]string{""}, d.columns)
	}
	for _, row := range best.rows[header.last+1:] {
		for i, cell := range row.cells[:min(len(row.cells), len(d.columns))] {
			if looksLikeList(cell) && !slices.Contains(d.lists, d.columns[i]) {
				d.lists = append(d.lists, d.columns[i])
			}
		}
		d.lastFields = append(d.lastFields, Cell{
			Line: row.line, Text: string(bytes.TrimSpace(row.cells[len(row.cells)-1])),
		})
	}
	t.skip(best.ends[header.last])
	return d, checkWidth(len(d.columns))
}

// wholeRecords reads until the window starts with whole records or the text ends, and returns their length.
func wholeRecords(t *text) (int, error) {
	for !t.ended {
		if end := lastRecordEnd(t.window); end > 0 {
			return end, nil
		}
		if len(t.window) > maxRecord {
			if err := checkText(t.window[:bytes.IndexByte(t.window, 0)+1], t.line); err != nil {
				return 0, err
			}
			return 0, longLine(t.line)
		}
		if err := t.extend(); err != nil {
			return 0, err
		}
	}
	return len(t.window), nil
}

func (d *delimited) Header() Header {
	return Header{Columns: d.columns, DecimalComma: d.decimalComma, Lists: d.lists}
}

func (d *delimited) Remarks() Remarks { return d.remarks }

func (d *delimited) Next() (Chunk, error) {
	end, err := wholeRecords(d.text)
	if err != nil {
		return nil, err
	}
	if end == 0 {
		return nil, io.EOF
	}
	if last := d.text.window[end-1]; last != '\n' && last != '\r' {
		d.remarks.Torn = d.tornField(d.text.window[:end])
	}
	return d.text.take(end, d.parse)
}

// tornField looks at the last field of data, which has no newline after it.
func (d *delimited) tornField(data []byte) *Cell {
	start := lastRecordEnd(data)
	line := d.text.line + countLines(data[:start])
	fields, err := newSplitter(data[start:], line, d.separator).record(nil)
	if err != nil || len(fields) != len(d.columns) || d.filler.matches(fields) ||
		bytes.ContainsAny(data[len(data)-1:], `" `) {
		return nil
	}
	last := Cell{Line: line, Column: d.columns[len(fields)-1], Text: string(bytes.TrimSpace(fields[len(fields)-1]))}
	others := list.Keep(d.lastFields, func(c Cell) bool { return c.Line != line })
	if !looksCutShort(last.Text, list.Each(others, func(c Cell) string { return c.Text })) {
		return nil
	}
	return &last
}

func (d *delimited) parse(data []byte, line int) Chunk {
	return func(row [][]byte, visit func(int) error) error {
		split, width := newSplitter(data, line, d.separator), len(d.columns)
		for len(split.data) > 0 {
			line := split.line
			fields, err := split.record(row[:0:width])
			if err != nil {
				return err
			}
			if d.filler.matches(fields) {
				continue
			}
			if len(fields) != width {
				if err := d.checkRagged(fields, line); err != nil {
					return err
				}
				copy(row, fields[:width])
			}
			if err := visit(line); err != nil {
				return err
			}
		}
		return nil
	}
}

// checkRagged accepts a row that differs from the header only by empty fields at its end.
func (d *delimited) checkRagged(fields [][]byte, line int) error {
	width := len(d.columns)
	cause := "the line is cut short; remove it, or write the file again"
	if len(fields) > width {
		if isBlank(fields[width:]) {
			return nil
		}
		cause = "a field that holds the separator needs quotes, and every column needs a name"
	}
	return errorAt(line, "%s where the header has %d: %s", record.Count(len(fields), "field"), width, cause)
}
