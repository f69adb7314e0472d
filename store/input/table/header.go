package table

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ceteris/store/input/internal/field"
	"ceteris/store/input/internal/list"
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

// header is the names of the columns, and the last row of the sample that they take up.
type header struct {
	names []string
	last  int
	notes []string
}

// readHeader passes over titles, and joins a header of two rows.
func readHeader(rows []sampleRow) header {
	first := findHeader(rows)
	h := header{names: columnNames(rows[first].cells), last: first}
	for top := max(0, first-1); top <= first; top++ {
		if names, used := stackedNames(rows[top:]); names != nil {
			h, first = header{names: names, last: top + used - 1}, top
			h.notes = []string{fmt.Sprintf("joined the names on lines %d and %d with a dot", rows[top].line,
				rows[top+1].line)}
		}
	}
	if first > 0 {
		h.notes = append(h.notes, fmt.Sprintf("took line %d as the header, and skipped %s above it",
			rows[first].line, record.Count(first, "row")))
	}
	return h
}

// stackedNames joins the first two rows, if the upper one names groups of columns and only both
// together tell the columns apart. It returns nil otherwise.
func stackedNames(rows []sampleRow) (names []string, used int) {
	if len(rows) < 3 || rows[1].line != rows[0].line+1 || rows[1].filled < 2 {
		return nil, 0
	}
	width := max(len(rows[0].cells), len(rows[1].cells))
	padded := func(row sampleRow) []string {
		return append(columnNames(row.cells), make([]string, max(0, width-len(row.cells)))...)
	}
	upper, lower := padded(rows[0]), padded(rows[1])
	// pandas names the index on a third row, under the names of the two levels.
	index := padded(rows[2])[:rows[2].filled]
	if n := len(index); len(rows) == 3 || n > width-2 || rows[2].words < n || slices.Contains(index, "") {
		index = nil
	}
	isMissing := func(name string) bool { return name != "" && field.IsMissing([]byte(name)) }
	if index == nil && (rows[1].words < rows[1].filled || slices.ContainsFunc(lower, isMissing)) {
		return nil, 0
	}
	// A group's name stands over its first column only.
	spans := slices.Contains(upper[max(1, len(index)):], "") && !hasRepeats(upper)
	repeated := hasRepeats(upper) && (hasRepeats(lower) || lower[0] == "" || index != nil)
	if !repeated && (!spans || !hasRepeats(lower)) {
		return nil, 0
	}
	names = slices.Clone(index)
	for i, group := len(index), ""; i < width; i++ {
		if upper[i] != "" || !spans || lower[i] == "" {
			group = upper[i]
		}
		names = append(names, strings.Join(list.Keep([]string{group, lower[i]}, isNamed), "."))
	}
	if hasRepeats(names) {
		return nil, 0
	}
	return names, 2 + min(1, len(index))
}

func isNamed(name string) bool { return name != "" }

func hasRepeats(names []string) bool {
	names = list.Keep(names, isNamed)
	return len(list.Union(names)) < len(names)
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
