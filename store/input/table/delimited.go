package table

import (
	"bytes"
	"fmt"
	"io"
	"slices"

	"ceteris/store/record"
)

// delimited reads text whose fields are separated by commas, semicolons or tabs.
type delimited struct {
	text      *text
	separator byte
	columns   []string
	filler    filler
	notes     []string
}

// sample is the first rows of a text, as one separator divides them.
type sample struct {
	separator byte
	rows      []sampleRow
	ends      []int // of each row, in the text
	header    int
	err       error // what cut the sample short
}

func takeSample(data []byte, line int, separator byte) sample {
	s := sample{separator: separator}
	split := newSplitter(data, line, separator)
	for width := 0; len(split.data) > 0 && len(s.rows) < headerSearch; {
		var cells [][]byte
		line := split.line
		if cells, s.err = split.record(make([][]byte, 0, width)); s.err != nil {
			break
		}
		if width = len(cells); !isBlank(cells) {
			s.rows = append(s.rows, newSampleRow(line, cells))
			s.ends = append(s.ends, len(data)-len(split.data))
		}
	}
	s.header = findHeader(s.rows)
	return s
}

// beats reports whether s has the more convincing header. The earlier one wins if the next row is
// as wide, since with the wrong separator a row of decimal commas can pass for a header; else the wider.
func (s sample) beats(other sample) bool {
	if len(s.rows) == 0 || len(other.rows) == 0 {
		return len(s.rows) > 0
	}
	a, b := s.rows[s.header], other.rows[other.header]
	switch {
	case a.line < b.line && s.startsTable():
		return true
	case b.line < a.line && other.startsTable():
		return false
	}
	return a.filled > b.filled
}

func (s sample) startsTable() bool {
	rows := s.rows[s.header:]
	return len(rows) > 1 && rows[0].filled > 1 && len(rows[1].cells) == len(rows[0].cells)
}

// hasRowNames recognises R's write.table, which gives its quoted row names no place in the header.
func (s sample) hasRowNames(data []byte) bool {
	width, lastIsUsed := len(s.rows[s.header].cells), false
	for i := s.header + 1; i < len(s.rows); i++ {
		cells := s.rows[i].cells
		if len(cells) != width+1 || data[s.ends[i-1]] != '"' {
			return false
		}
		lastIsUsed = lastIsUsed || !isBlank(cells[width:])
	}
	return lastIsUsed
}

// maxBlankStart is how many blank lines may come before the header.
const maxBlankStart = 100_000

func openDelimited(t *text) (Reader, error) {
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
	best := takeSample(data, t.line, ',')
	for _, separator := range []byte{';', '\t'} {
		if bytes.IndexByte(data, separator) >= 0 {
			if other := takeSample(data, t.line, separator); other.beats(best) {
				best = other
			}
		}
	}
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
			return openDelimited(t)
		}
		return nil, ErrEmpty
	}
	if err := checkText(data[:best.ends[best.header]], t.line); err != nil {
		return nil, err
	}
	d := &delimited{text: t, separator: best.separator, notes: titleNotes(best.rows, best.header)}
	d.columns = columnNames(best.rows[best.header].cells)
	d.filler = newFiller(d.columns)
	if best.hasRowNames(data) {
		d.columns = slices.Insert(slices.Clone(d.columns), 0, "")
	}
	t.skip(best.ends[best.header])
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
			return 0, errorAt(t.line, "the line is over %d MB long, which is the limit; look there for a stray or unclosed quote", maxRecord>>20)
		}
		if err := t.extend(); err != nil {
			return 0, err
		}
	}
	return len(t.window), nil
}

func (d *delimited) Header() Header {
	return Header{Columns: d.columns, DecimalComma: d.separator == ';'}
}

func (d *delimited) Notes() []string { return d.notes }

func (d *delimited) Next() (Chunk, error) {
	end, err := wholeRecords(d.text)
	if err != nil {
		return nil, err
	}
	if end == 0 {
		return nil, io.EOF
	}
	if last := d.text.window[end-1]; last != '\n' && last != '\r' {
		d.notes = append(d.notes, noFinalNewline)
	}
	return d.text.take(end, d.parse)
}

const noFinalNewline = "the last line has no newline; if the file is still being written, its last value may be cut short"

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
