package figures

import (
	"math"
	"slices"

	"ceteris/cmd/internal/chart"
	"ceteris/cmd/internal/list"
	"ceteris/cmd/internal/present/display"
	"ceteris/cmd/internal/present/phrase"
	"ceteris/cmd/internal/present/view"
	"ceteris/stats/metric"
)

const mostColumns = 32

// Past this many factors, a heat map keeps them all on one side.
const mostFactorsDealt = 3

// heatmapSides deals the dimensions between rows and columns, for the most compact map. It favours conditions as the
// columns, and a factor that does not vary always heads those. Panels that were asked for are blocks of columns, and
// then of rows.
func (g drawing) heatmapSides() (rows, columns view.Dimensions) {
	const columnCost, favour = 2.2, 0.7 // a column takes the room of so many rows
	singly := func(dims view.Dimensions) []view.Dimensions { return slices.Collect(slices.Chunk(dims, 1)) }
	factors, asked := g.Conditions().Without(g.panels...), g.asked()
	conditions := singly(factors)
	if len(factors) > mostFactorsDealt {
		conditions = []view.Dimensions{factors}
	}
	all, least, constant := slices.Concat(conditions, singly(g.Models().Without(g.panels...))), math.Inf(1), 0
	for i, dims := range conditions {
		if dims.Count(g.Rows) == 1 {
			constant |= 1 << i
		}
	}
	for subset := range 1 << len(all) {
		if subset&constant != constant {
			continue
		}
		sides := [2]view.Dimensions{slices.Clone(asked.down), slices.Clone(asked.across)}
		for i, dims := range all {
			sides[subset>>i&1] = append(sides[subset>>i&1], dims...)
		}
		across := sides[1].Count(g.Rows)
		cost := float64(sides[0].Count(g.Rows)) + columnCost*float64(across)
		if subset == 1<<len(conditions)-1 {
			cost *= favour
		}
		if subset == constant || cost < least && across <= mostColumns {
			least, rows, columns = cost, sides[0], sides[1]
		}
	}
	return rows, columns
}

// heatmap gives the squares row by row, and the function that draws some of those rows.
func (g drawing) heatmap() (lines [][]*view.Datum, draw func([][]*view.Datum) picture) {
	down, across := g.heatmapSides()
	rowOf, columnOf := g.labeller(down, g.sorted && len(g.panels) < 2), g.labeller(across, false)
	for _, band := range g.asked().down.Groups(g.Rows) {
		lines = append(lines, g.groups(down, band)...)
	}
	var columns []chart.Label
	places := map[*view.Datum]int{}
	for place, rows := range across.Groups(g.Rows) {
		columns = append(columns, columnOf(rows[0]))
		for _, d := range rows {
			places[d] = place
		}
	}
	coloured := func(d *view.Datum) []float64 { return list.When(d.Standing != chart.Withheld, d.Value) }
	if len(g.Parts()) == 1 {
		g.panels = g.panels.Without(view.Dimension{Name: display.Metric})
	}
	axis := g.axes(ownAxis, coloured)(g.Rows[0])
	marks := "Blue is better" + list.Either(axis.Zero, " and orange worse. The marks give the verdicts.", ".")
	if g.Group().Better == metric.Neither {
		marks = "Blue is lower" + list.Either(axis.Zero, " and orange higher. The marks give the verdicts.", ".")
	}
	return lines, func(lines [][]*view.Datum) picture {
		h := chart.Heatmap{Axis: axis, HigherIsBetter: g.HigherIsBetter, Columns: columns}
		for i, rows := range lines {
			h.Rows = append(h.Rows, rowOf(rows[0]))
			for _, d := range rows {
				place := list.Join(" at ", phrase.ShortName(g.Roles, d), d.ConditionName)
				h.Squares = append(h.Squares, chart.Square{
					Row: i, Column: places[d], Value: d.Value, Text: g.Number(d.Value), Standing: d.Standing,
					Anchor: d.Anchor, Title: list.Join(": ", place, list.Join(", ", g.Reading(d), d.Standing.String())),
				})
			}
		}
		return picture{h, marks, []string{g.outside(estimateOf)}}
	}
}
