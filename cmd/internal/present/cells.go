package present

import (
	"slices"

	"ceteris/cmd/internal/render"
	"ceteris/query"
	"ceteris/store/record"
)

type cell = query.CellSummary

func cellGroup(c *cell) query.Group  { return c.Group }
func cellModel(c *cell) record.Model { return c.Model }
func cellMetric(c *cell) string      { return c.Metric }
func cellCondition(c *cell) string   { return c.Condition.String() }

// Cells presents what is stored.
func Cells(c *query.Cells, style Style) *render.Document {
	rows := pointers(c.Rows)
	return fragment(c.Context, aboutContext(c.Context, rows, cellGroup), cellRecords(c),
		func() (blocks []render.Block) {
			for _, cells := range groupBy(rows, cellMetric) {
				blocks = append(blocks, cellTable(cells, c.Factors, style))
			}
			return blocks
		})
}

// cellTable describes cells that share a metric.
func cellTable(cells []*cell, factors []string, style Style) render.Table {
	d := cellFormat(cells, style)
	incomplete := slices.ContainsFunc(cells, func(c *cell) bool { return c.Complete != c.Replicates })
	l := layout[*cell]{
		columns: slices.Concat(
			roleColumns(modelRoles(cells, cellModel)),
			[]column[*cell]{number("replicates", func(c *cell) string { return whole(c.Replicates) })},
			when(incomplete, number("complete", func(c *cell) string { return whole(c.Complete) })),
			[]column[*cell]{
				number("scores", func(c *cell) string { return whole(c.Scores) }),
				number("failed", func(c *cell) string { return unlessNone(c.Failed) }),
				number("missing", func(c *cell) string { return unlessNone(c.Missing) }),
				{render.Column{Head: "mean", Numeric: true}, func(c *cell) render.Cell {
					return render.Cell{Text: d.plain(c.Mean), Bold: c.MayBeBest}
				}},
				number("SD", func(c *cell) string { return d.plain(c.SD) }),
				number("MC SE", func(c *cell) string { return d.plain(c.MCSE) }),
			}),
		notes: func(c *cell) []string { return when(c.Scores == 0, "This cell was never run.") },
	}
	t := l.byCondition(factors, cells, cellGroup).table(metricPhrase(cells, cellGroup)+": each cell on its own",
		"Mean, standard deviation and Monte Carlo standard error of its complete replicates.", cells)
	t.Remarks = cellRemarks(cells)
	if slices.ContainsFunc(cells, func(c *cell) bool { return c.MayBeBest }) {
		t.Bold = mayBeBest + " in its condition."
	}
	return t
}

const unpairedMeans = "Some means lack replicates that others have, so their order can mislead."

func hasGaps(c *cell) bool { return c.Failed+c.Missing > 0 }

// cellRemarks warns where means rest on different replicates, since their order can be the reverse of a contrast's.
func cellRemarks(cells []*cell) []string {
	_, judgedAlike := shared(cells, func(c *cell) bool { return c.Judged })
	return slices.Concat(
		when(slices.ContainsFunc(cells, hasGaps), unpairedMeans+" A contrast pairs them."),
		when(!judgedAlike, "Who may be best is not judged in a condition that the audit refuses or a doubt touches."))
}

func cellFormat(cells []*cell, style Style) format {
	uncertainties := mapped(cells, func(c *cell) float64 { return 2 * c.MCSE })
	return style.format(digitsFor(uncertainties, mapped(cells, func(c *cell) float64 { return c.Mean })))
}
