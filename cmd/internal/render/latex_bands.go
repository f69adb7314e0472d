package render

import (
	"slices"
	"strings"
)

func fitsPage(t Table) bool {
	return newLaTeXGrid(output{}, t, make([][]int, len(t.Rows)), fragmentPoints).legible
}

// bandsOf makes a wide table fit a page: by putting each interval under its estimate, and then by dealing
// its columns evenly over as few tables as will hold them.
func bandsOf(t Table) []Table {
	if fitsPage(t) {
		return []Table{t}
	}
	t = withoutIntervalColumns(t)
	t.Rows = mapped(t.Rows, func(row Row) Row { return stacked(row, t.Keys) })
	// The columns under one heading stay together.
	each := 1
	if _, spans := t.spanned(); len(spans) > 0 {
		each = spans[0].end - spans[0].first
	}
	values := (len(t.Columns) - t.Keys) / each
	const mostAcross = 12
	for count := (values + mostAcross - 1) / mostAcross; ; count++ {
		var bands []Table
		for i := range count {
			bands = append(bands, t.band(t.Keys+each*(i*values/count), t.Keys+each*((i+1)*values/count)))
		}
		if count >= values || !slices.ContainsFunc(bands, func(b Table) bool { return !fitsPage(b) }) {
			return bands
		}
	}
}

// withoutIntervalColumns takes a table whose metrics each have several columns, of which the last is an interval. It
// moves that under the first.
func withoutIntervalColumns(t Table) Table {
	_, spans := t.spanned()
	t.Columns, t.Rows = slices.Clone(t.Columns), slices.Clone(t.Rows)
	for _, s := range slices.Backward(spans) {
		last := s.end - 1
		t.Columns[s.first].below = strings.TrimPrefix(t.Columns[last].Head, s.text+": ")
		t.Columns = slices.Delete(t.Columns, last, s.end)
		for i, row := range t.Rows {
			t.Rows[i].Cells = slices.Concat(row.Cells[:last], row.Cells[s.end:])
			t.Rows[i].Cells[s.first].below = row.Cells[last].Text
		}
	}
	return t
}

// stacked moves what each value has in brackets to a line of its own.
func stacked(row Row, keys int) Row {
	row.Cells = slices.Clone(row.Cells)
	for j := keys; j < len(row.Cells); j++ {
		if value, rest, found := strings.Cut(row.Cells[j].Text, " ["); found {
			interval, mark, _ := strings.Cut(rest, "]")
			row.Cells[j].Text, row.Cells[j].below = value+mark, "["+interval+"]"
		}
	}
	return row
}

// band is a wide table's keys, with the columns from first up to end.
func (t Table) band(first, end int) Table {
	t.Columns = slices.Concat(t.Columns[:t.Keys], t.Columns[first:end])
	t.Rows = mapped(t.Rows, func(row Row) Row {
		row.Cells = slices.Concat(row.Cells[:t.Keys], row.Cells[first:end])
		return row
	})
	return t
}
