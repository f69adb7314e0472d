package table

import (
	"bytes"
	"regexp"
	"slices"
	"sync"

	"ceteris/stats/metric"
	"ceteris/store/advice"
	"ceteris/store/input/internal/field"
	"ceteris/store/input/internal/list"
	"ceteris/store/record"
)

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

// bestSample chooses the separator. Spaces are the last resort, since titles and labels have them too.
func bestSample(data []byte, line int) sample {
	best := takeSample(data, line, ',')
	for _, separator := range []byte{';', '\t'} {
		if bytes.IndexByte(data, separator) >= 0 {
			if other := takeSample(data, line, separator); other.beats(best) {
				best = other
			}
		}
	}
	if len(best.rows) == 0 || len(best.rows[best.header].cells) == 1 {
		if spaced := takeSample(data, line, ' '); spaced.isRectangular() {
			return spaced
		}
	}
	return best
}

// isRectangular reports whether the first row of data is as wide as the header, row names aside.
func (s sample) isRectangular() bool {
	if len(s.rows) < s.header+2 {
		return false
	}
	width, next := len(s.rows[s.header].cells), len(s.rows[s.header+1].cells)
	return width > 1 && (next == width || next == width+1)
}

var numberPatterns = sync.OnceValues(func() (comma, thousands *regexp.Regexp) {
	return regexp.MustCompile(`^[-+]?\d+,\d+([eE][-+]?\d+)? ?%?$`), regexp.MustCompile(`^[-+]?[1-9]\d{0,2},\d{3}$`)
})

// hasDecimalCommas is true between semicolons. Elsewhere some number must have a comma that cannot be
// grouping thousands; and since 64,32 may be a list, it must be a score, or no number may have a point.
func (s sample) hasDecimalCommas(h header) bool {
	var someComma, somePoint bool
	for _, row := range s.rows[h.last+1:] {
		for i, cell := range row.cells {
			cell = bytes.TrimSpace(cell)
			if somePoint = somePoint || isFraction(cell); bytes.IndexByte(cell, ',') < 0 {
				continue
			}
			if comma, thousands := numberPatterns(); comma.Match(cell) && !thousands.Match(cell) {
				if someComma = true; len(row.cells) == len(h.names) && isScore(h.names[i]) {
					return true
				}
			}
		}
	}
	return s.separator == ';' || someComma && !somePoint
}

func isScore(column string) bool {
	return metric.DirectionOf(column) != "" || slices.Contains([]string{"value", metric.Prediction},
		record.Name(column))
}

func isFraction(cell []byte) bool {
	_, isNumber := field.Score(cell)
	return isNumber && bytes.IndexByte(cell, '.') >= 0
}

// hasRowNames recognises R's write.table, which gives row names no place in the header. If the last
// field is always blank, the lines could as well end in a stray separator.
func (s sample) hasRowNames(data []byte, h header, told string) (bool, error) {
	rows, width := s.rows[h.last+1:], len(h.names)
	if len(rows) == 0 || slices.ContainsFunc(rows, func(row sampleRow) bool { return len(row.cells) != width+1 }) {
		return false, nil
	}
	firsts := list.Union(list.Each(rows, func(row sampleRow) string { return string(row.cells[0]) }))
	switch {
	case told != "" || len(firsts) < len(rows):
		return told == Yes, nil
	case slices.ContainsFunc(rows, func(row sampleRow) bool { return !isBlank(row.cells[width:]) }):
		return s.separator != ',' || data[s.ends[h.last]] == '"', nil // else a decimal comma may have made the field
	}
	if with, without := scoresInPlace(h.names, rows, 1), scoresInPlace(h.names, rows, 0); with != without {
		return with > without, nil
	}
	return false, advice.Questions{{
		Seen: advice.Textf("each line has one field more than the header, and the last is blank"),
		Answers: []advice.Answer{
			advice.Means("the first field is a row name, as R writes it", advice.RowNames.To(Yes)),
			advice.Means("as written: the first field is "+h.names[0], advice.RowNames.To(No)),
		},
	}}
}

// scoresInPlace counts the columns that are named like scores and hold fractions, if so many fields come first.
func scoresInPlace(names []string, rows []sampleRow, shift int) (n int) {
	for i, name := range names {
		hasFraction := func(row sampleRow) bool { return isFraction(field.WithPoint(row.cells[i+shift])) }
		if isScore(name) && slices.ContainsFunc(rows, hasFraction) {
			n++
		}
	}
	return n
}
