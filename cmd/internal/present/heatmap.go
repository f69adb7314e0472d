package present

import (
	"math"
	"slices"

	"ceteris/cmd/internal/chart"
	"ceteris/query"
)

const mostColumns = 32

// Past this many factors, a heat map keeps each condition whole.
const mostFactorsDealt = 3

// conditionRoles is a role for each factor, so that a grid of conditions can be drawn as one.
func (p plotted) conditionRoles() []role[*datum] {
	if len(p.factors) == 0 || len(p.factors) > mostFactorsDealt {
		return []role[*datum]{conditionRole}
	}
	return mapped(p.factors, func(factor string) role[*datum] {
		return role[*datum]{
			factor, func(d *datum) string { return levelName(query.Axis(factor), d.Condition.Value(factor)) },
		}
	})
}

// heatmapRoles deals the factors and roles between rows and columns, for the most compact map. It favours
// conditions as the columns, and a factor that does not vary always heads those.
func (p plotted) heatmapRoles() (rows, columns []role[*datum]) {
	const columnCost, favour = 2.2, 0.7 // a column takes the room of so many rows
	conditions := p.conditionRoles()
	all, least, constant := slices.Concat(conditions, p.roles), math.Inf(1), 0
	for i, r := range conditions {
		if levels(p.rows, r) == 1 {
			constant |= 1 << i
		}
	}
	for subset := range 1 << len(all) {
		if subset&constant != constant {
			continue
		}
		var sides [2][]role[*datum]
		for i, r := range all {
			sides[subset>>i&1] = append(sides[subset>>i&1], r)
		}
		across := levels(p.rows, sides[1]...)
		cost := float64(levels(p.rows, sides[0]...)) + columnCost*float64(across)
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
func (p plotted) heatmap() (lines [][]*datum, draw func([][]*datum) chart.Plot) {
	rowRoles, columnRoles := p.heatmapRoles()
	rowOf, columnOf := labeller(rowRoles, p.rows), labeller(columnRoles, p.rows)
	grouped := func(labelOf func(*datum) chart.Label) [][]*datum {
		runs := groupBy(groupBy(p.rows, labelOf), func(rows []*datum) string { return labelOf(rows[0]).Group })
		return slices.Concat(runs...)
	}
	columns := mapped(grouped(columnOf), func(rows []*datum) chart.Label { return columnOf(rows[0]) })
	axis := p.axisFor(func(d *datum) []float64 { return when(d.standing != chart.Withheld, d.value) })
	return grouped(rowOf), func(lines [][]*datum) chart.Plot {
		h := chart.Heatmap{Axis: axis, HigherIsBetter: p.higherIsBetter, Columns: columns}
		for i, rows := range lines {
			h.Rows = append(h.Rows, rowOf(rows[0]))
			for _, d := range rows {
				h.Squares = append(h.Squares, chart.Square{
					Row: i, Column: slices.Index(columns, columnOf(d)), Value: d.value, Text: p.number(d.value),
					Standing: d.standing, Anchor: d.anchor,
					Title: joined(": ", p.place(d), joined(", ", p.reading(d), d.standing.String())),
				})
			}
		}
		return h
	}
}

// place names a row within its table: "svm/early at n=100".
func (p plotted) place(d *datum) string { return joined(" at ", shortName(p.roles, d), d.condition) }

// shortName names a model without commas, so that it can stand in a list: "svm/early with noise 50".
func shortName[T any](roles []role[T], row T) string {
	family := string(query.Families)
	others := without(without(without(roles, family), noiseBlock), pairRole)
	labels := mapped(append(only(roles, family), others...), func(r role[T]) string { return r.of(row) })
	model := joined(" with ", joined("/", labels...), name(only(roles, noiseBlock), row))
	return joined(" on ", name(only(roles, pairRole), row), model)
}
