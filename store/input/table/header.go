package table

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ceteris/store/record"
)

// headerSearch is how many rows, blank ones aside, are searched for the header.
const headerSearch = 30

// sampleRow is one of the first rows of a table.
type sampleRow struct {
	line   int
	cells  [][]byte
	filled int // cells
	words  int // cells that are not numbers
}

func newSampleRow(line int, cells [][]byte) sampleRow {
	row := sampleRow{line: line, cells: cells}
	for _, cell := range cells {
		if cell = bytes.TrimSpace(cell); len(cell) > 0 {
			row.filled++
			if len(bytes.Trim(cell, "0123456789+-.,eE")) > 0 || !bytes.ContainsAny(cell, "0123456789") {
				row.words++
			}
		}
	}
	return row
}

// findHeader returns the index of the first row that is not a title. A title is a comment or is
// much shorter than a later row, and that row has more words, as a header would.
func findHeader(rows []sampleRow) int {
	for i, row := range rows {
		comment := bytes.HasPrefix(row.cells[0], []byte("#"))
		if !slices.ContainsFunc(rows[i+1:], func(later sampleRow) bool {
			if comment && len(later.cells) != len(row.cells) {
				return true
			}
			return later.words > row.words && later.filled > row.filled && row.filled <= max(2, later.filled/2)
		}) {
			return i
		}
	}
	return 0
}

func titleNotes(rows []sampleRow, header int) []string {
	if header == 0 {
		return nil
	}
	return []string{fmt.Sprintf("took line %d as the header, and skipped %s above it", rows[header].line, record.Count(header, "row"))}
}

func columnNames(cells [][]byte) []string {
	names := make([]string, len(cells))
	for i, cell := range cells {
		names[i] = columnName(cell)
	}
	return names
}

func columnName(cell []byte) string {
	return record.Label(strings.TrimPrefix(string(cell), byteOrderMark))
}

// filler recognises rows that hold no data: blank ones, and the header again, as cat leaves it.
type filler struct {
	names []string
	probe int // a named column, which tells most rows from the header at a glance
}

func newFiller(names []string) filler {
	f := filler{names: names}
	for i, name := range names {
		if _, err := strconv.ParseFloat(name, 64); name != "" && err != nil {
			f.probe = i
		}
	}
	return f
}

func (f *filler) matches(cells [][]byte) bool {
	if f.probe < len(cells) {
		if cell := cells[f.probe]; len(cell) > 0 && '-' <= cell[0] && cell[0] <= '9' && cell[0] != f.firstByte() {
			return false
		}
	}
	if isBlank(cells) {
		return true
	}
	if len(cells) != len(f.names) || !bytes.Contains(cells[f.probe], []byte(f.names[f.probe])) {
		return false
	}
	return slices.EqualFunc(cells, f.names, func(cell []byte, name string) bool { return columnName(cell) == name })
}

func (f *filler) firstByte() byte {
	if name := f.names[f.probe]; name != "" {
		return name[0]
	}
	return 0
}

func isBlank(cells [][]byte) bool {
	for _, cell := range cells {
		if len(bytes.TrimSpace(cell)) > 0 {
			return false
		}
	}
	return true
}
