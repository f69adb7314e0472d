package figures

import (
	"math"
	"slices"

	"ceteris/cmd/internal/chart"
	"ceteris/cmd/internal/list"
	"ceteris/cmd/internal/present/phrase"
	"ceteris/cmd/internal/present/view"
	"ceteris/query"
)

const mostColumns = 32

// Past this many factors, a heat map keeps each condition whole.
const mostFactorsDealt = 3

// conditionRoles is a role for each factor, so that a grid of conditions can be drawn as one.
func conditionRoles(p view.Values) []phrase.Role[*view.Datum] {
	if len(p.Factors) == 0 || len(p.Factors) > mostFactorsDealt {
		return []phrase.Role[*view.Datum]{view.ConditionRole}
	}
	return list.Map(p.Factors, func(factor string) phrase.Role[*view.Datum] {
		return phrase.Role[*view.Datum]{
			Head: factor, Of: func(d *view.Datum) string {
				return phrase.LevelName(query.Axis(factor),
					d.Condition.Value(factor))
			},
		}
	})
}

// heatmapRoles deals the factors and roles between rows and columns, for the most compact map. It favours
// conditions as the columns, and a factor that does not vary always heads those.
func heatmapRoles(p view.Values) (rows, columns []phrase.Role[*view.Datum]) {
	const columnCost, favour = 2.2, 0.7 // a column takes the room of so many rows
	conditions := conditionRoles(p)
	all, least, constant := slices.Concat(conditions, p.Roles), math.Inf(1), 0
	for i, r := range conditions {
		if view.Levels(p.Rows, r) == 1 {
			constant |= 1 << i
		}
	}
	for subset := range 1 << len(all) {
		if subset&constant != constant {
			continue
		}
		var sides [2][]phrase.Role[*view.Datum]
		for i, r := range all {
			sides[subset>>i&1] = append(sides[subset>>i&1], r)
		}
		across := view.Levels(p.Rows, sides[1]...)
		cost := float64(view.Levels(p.Rows, sides[0]...)) + columnCost*float64(across)
		if subset == 1<<len(conditions)-1 {
			cost *= favour
		}
		if cost < least && across <= mostColumns {
			least, rows, columns = cost, sides[0], sides[1]
		}
	}
	return rows, columns
}

// heatmap gives the squares row by row, and the function that draws some of those rows.
func heatmap(p view.Values) (lines [][]*view.Datum, draw func([][]*view.Datum) chart.Plot) {
	rowRoles, columnRoles := heatmapRoles(p)
	rowOf, columnOf := labeller(rowRoles, p.Rows), labeller(columnRoles, p.Rows)
	grouped := func(labelOf func(*view.Datum) chart.Label) [][]*view.Datum {
		runs := list.GroupBy(list.GroupBy(p.Rows, labelOf),
			func(rows []*view.Datum) string { return labelOf(rows[0]).Group })
		return slices.Concat(runs...)
	}
	columns := list.Map(grouped(columnOf), func(rows []*view.Datum) chart.Label { return columnOf(rows[0]) })
	axis := axisFor(p, func(d *view.Datum) []float64 { return list.When(d.Standing != chart.Withheld, d.Value) })
	return grouped(rowOf), func(lines [][]*view.Datum) chart.Plot {
		h := chart.Heatmap{Axis: axis, HigherIsBetter: p.HigherIsBetter, Columns: columns}
		for i, rows := range lines {
			h.Rows = append(h.Rows, rowOf(rows[0]))
			for _, d := range rows {
				h.Squares = append(h.Squares, chart.Square{
					Row: i, Column: slices.Index(columns, columnOf(d)), Value: d.Value, Text: p.Number(d.Value),
					Standing: d.Standing, Anchor: d.Anchor,
					Title: list.Join(": ", place(p, d), list.Join(", ", p.Reading(d), d.Standing.String())),
				})
			}
		}
		return h
	}
}

// place names a row within its table: "svm/early at n=100".
func place(p view.Values, d *view.Datum) string {
	return list.Join(" at ", phrase.ShortName(p.Roles, d), d.ConditionName)
}
