package tables

import (
	"slices"

	"ceteris/cmd/internal/chart"
	"ceteris/cmd/internal/list"
	"ceteris/cmd/internal/present/phrase"
	"ceteris/cmd/internal/present/view"
	"ceteris/cmd/internal/render"
	"ceteris/query"
)

// Cells describes some of a result's cells, which share a metric.
func Cells(of *query.Cells, cells []*cell, factors []string, style phrase.Style) render.Table {
	p := view.CellValues(of, cells, factors, style)
	count := func(head string, n func(*cell) int, differsFrom func(*cell) int) []Column[*cell] {
		differs := slices.ContainsFunc(cells, func(c *cell) bool { return n(c) != differsFrom(c) })
		return list.When(differs, number(head, func(c *cell) string { return phrase.Whole(n(c)) }))
	}
	complete := func(c *cell) int { return c.Complete }
	l := Layout[*cell]{
		Columns: slices.Concat(
			roleColumns(phrase.ModelRoles(cells, view.CellModel)),
			[]Column[*cell]{number("replicates", func(c *cell) string { return phrase.Whole(c.Replicates) })},
			count("complete", complete, func(c *cell) int { return c.Replicates }),
			count("used", func(c *cell) int { return len(c.Values) }, complete),
			[]Column[*cell]{
				number("scores", func(c *cell) string { return phrase.Whole(c.Scores) }),
				number("failed", func(c *cell) string { return phrase.UnlessNone(c.Failed) }),
				number("missing", func(c *cell) string { return phrase.UnlessNone(c.Missing) }),
				{render.Column{Head: "mean", Numeric: true}, func(c *cell) render.Cell {
					return render.Cell{Text: p.Format(c.Mean), Bold: c.MayBeBest}
				}},
				number("SD", func(c *cell) string { return p.Format(c.SD) }),
				number("MC SE", func(c *cell) string { return p.Format(c.MCSE) }),
				number("interval", func(c *cell) string { return p.Format.Bounds(c.ConfLow, c.ConfHigh) }),
			}),
		notes: cellNotes,
	}
	t := l.byCondition(factors, cells, view.CellGroup).Table(
		list.Either(of.Scale == "", p.Measure+": each cell on its own", p.Quantity),
		"Mean, standard deviation, Monte Carlo standard error and "+p.Interval+" over its "+
			list.Either(of.Partial || of.Scale != "", "", "complete ")+"replicates.", cells)
	t.Remarks, t.Bold = cellRemarks(of, p), boldCells(p)
	return t
}

// cellNotes has a cell's doubts, though there is no verdict for them to withhold.
func cellNotes(c *cell) []string {
	return append(list.When(c.Scores == 0, "This cell was never run."),
		list.Map(c.Doubts, func(doubt query.Caveat) string { return phrase.Spelled(doubt.Note) })...)
}

func boldCells(p view.Values) string {
	return list.Either(p.Has(chart.MayBeBest), boldKey+" in its condition.", "")
}

// cellRemarks explains any scale, and warns where means rest on different data, since their order can be the reverse
// of a contrast's.
func cellRemarks(of *query.Cells, p view.Values) []string {
	return slices.Concat(p.Basis[1:], p.Notes, list.When(of.AnyJudged, p.Unmarked()...))
}
