package tables

import (
	"slices"

	"ceteris/cmd/internal/list"
	"ceteris/cmd/internal/present/phrase"
	"ceteris/cmd/internal/present/view"
	"ceteris/cmd/internal/render"
)

// Cells describes cells that share a metric.
func Cells(cells []*cell, factors []string, style phrase.Style) render.Table {
	d := view.CellFormat(cells, style)
	incomplete := slices.ContainsFunc(cells, func(c *cell) bool { return c.Complete != c.Replicates })
	l := Layout[*cell]{
		Columns: slices.Concat(
			roleColumns(phrase.ModelRoles(cells, view.CellModel)),
			[]Column[*cell]{number("replicates", func(c *cell) string { return phrase.Whole(c.Replicates) })},
			list.When(incomplete, number("complete", func(c *cell) string { return phrase.Whole(c.Complete) })),
			[]Column[*cell]{
				number("scores", func(c *cell) string { return phrase.Whole(c.Scores) }),
				number("failed", func(c *cell) string { return phrase.UnlessNone(c.Failed) }),
				number("missing", func(c *cell) string { return phrase.UnlessNone(c.Missing) }),
				{render.Column{Head: "mean", Numeric: true}, func(c *cell) render.Cell {
					return render.Cell{Text: d.Plain(c.Mean), Bold: c.MayBeBest}
				}},
				number("SD", func(c *cell) string { return d.Plain(c.SD) }),
				number("MC SE", func(c *cell) string { return d.Plain(c.MCSE) }),
			}),
		notes: func(c *cell) []string { return list.When(c.Scores == 0, "This cell was never run.") },
	}
	t := l.byCondition(factors, cells, view.CellGroup).Table(phrase.Metric(cells, view.CellGroup)+
		": each cell on its own",
		"Mean, standard deviation and Monte Carlo standard error of its complete replicates.", cells)
	t.Remarks = cellRemarks(cells)
	if slices.ContainsFunc(cells, func(c *cell) bool { return c.MayBeBest }) {
		t.Bold = boldKey + " in its condition."
	}
	return t
}

// cellRemarks warns where means rest on different replicates, since their order can be the reverse of a contrast's.
func cellRemarks(cells []*cell) []string {
	_, judgedAlike := list.Shared(cells, func(c *cell) bool { return c.Judged })
	return slices.Concat(
		list.When(slices.ContainsFunc(cells, view.HasGaps), view.UnpairedMeans+" A contrast pairs them."),
		list.When(!judgedAlike,
			"Who may be best is not judged in a condition that the audit refuses or a doubt touches."))
}
