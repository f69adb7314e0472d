package figures

import (
	"cmp"
	"slices"

	"ceteris/cmd/internal/chart"
	"ceteris/cmd/internal/list"
	"ceteris/cmd/internal/present/phrase"
	"ceteris/cmd/internal/present/view"
	"ceteris/query"
	"ceteris/store/record"
)

// trend is a plot against something numeric.
type trend struct {
	chart.Trend
	mixed bool // lines that look alike differ in other factors
}

// FactorTrends plots the values against each numeric factor.
func FactorTrends(p view.Values) (trends []trend) {
	for _, factor := range list.Filter(p.Factors, func(factor string) bool { return factor != "replicate" }) {
		x := phrase.Role[*view.Datum]{Head: factor, Of: func(d *view.Datum) string { return d.Condition.Value(factor) }}
		others := phrase.Role[*view.Datum]{Head: view.ConditionRole.Head, Of: func(d *view.Datum) string {
			return record.Condition(list.Filter(d.Condition, func(f record.Factor) bool {
				return f.Name != factor
			})).String()
		}}
		trends = append(trends, trendAlong(p, x, p.Roles, others)...)
	}
	return trends
}

const noiseLevel = "noise level"

// noiseTrends plots the values against the noise level, if that is a number.
func noiseTrends(p view.Values) []trend {
	x := phrase.Role[*view.Datum]{Head: noiseLevel, Of: func(d *view.Datum) string {
		return list.Either(d.NoiseBlock == record.NoNoise, "0", d.NoiseBlock)
	}}
	roles := phrase.Without(p.Roles, phrase.NoiseBlock)
	slices.Reverse(roles) // a panel to a strategy, a line to a family
	return trendAlong(p, x, roles, view.ConditionRole)
}

// trendAlong has a line for each model and each value of others. There is none unless x is numeric and varies along
// one.
func trendAlong(p view.Values, x phrase.Role[*view.Datum], roles []phrase.Role[*view.Datum],
	others phrase.Role[*view.Datum]) []trend {
	p.Rows = list.Filter(p.Rows, func(d *view.Datum) bool { return x.Of(d) != "" && x.Of(d) != phrase.AverageLevel })
	if slices.ContainsFunc(p.Rows, func(d *view.Datum) bool { _, numeric := record.Number(x.Of(d)); return !numeric }) {
		return nil
	}
	all := append(slices.Clip(roles), others)
	lines := list.GroupBy(p.Rows, func(d *view.Datum) string { return phrase.Name(all, d) })
	if len(lines) == len(p.Rows) {
		return nil
	}
	heads := list.Map(lines, func(rows []*view.Datum) *view.Datum { return rows[0] })
	panelRoles, seriesRoles, mixed := trendFacets(heads, roles, others)
	series := list.Distinct(heads, func(d *view.Datum) string { return phrase.Name(seriesRoles, d) })
	if len(series) > mostSeries {
		return nil
	}
	t := chart.Trend{
		X: x.Head, Y: intervalAxis(p), Series: series, Thin: len(p.Rows) > pointsWithBars,
		Few: "from " + phrase.Whole(view.FewReplicates) + " replicates or fewer",
	}
	lineOf := func(rows []*view.Datum) chart.Line {
		points := list.Map(rows, func(d *view.Datum) chart.Point {
			position, _ := record.Number(x.Of(d))
			return chart.Point{
				X: position, Y: d.Value, Low: d.Low, High: d.High, Few: d.Few, Withheld: d.Standing == chart.Withheld,
			}
		})
		slices.SortStableFunc(points, func(a, b chart.Point) int { return cmp.Compare(a.X, b.X) })
		return chart.Line{Series: slices.Index(series, phrase.Name(seriesRoles, rows[0])), Points: points}
	}
	title := func(rows []*view.Datum) string { return phrase.Name(panelRoles, rows[0]) }
	// Panels that share their first label stand together.
	lead := func(rows []*view.Datum) string { return phrase.Name(panelRoles[:min(1, len(panelRoles))], rows[0]) }
	for _, own := range list.GroupBy(slices.Concat(list.GroupBy(lines, lead)...), title) {
		t.Panels = append(t.Panels, chart.Panel[chart.Line]{Title: title(own[0]), Rows: list.Map(own, lineOf)})
		t.Thin = t.Thin || len(own) > max(len(series), linesPerPanel)
	}
	return []trend{{t, mixed}}
}

// trendFacets tells lines apart by colour as far as that goes, and then by panel. Past that, those that differ only
// in others look alike.
func trendFacets(
	lines []*view.Datum, roles []phrase.Role[*view.Datum], others phrase.Role[*view.Datum],
) (panels, series []phrase.Role[*view.Datum], mixed bool) {
	first, rest := roles[:min(1, len(roles))], roles[min(1, len(roles)):]
	if len(rest) == 0 {
		first, rest = nil, roles
	}
	with := func(roles []phrase.Role[*view.Datum]) []phrase.Role[*view.Datum] {
		return append(slices.Clip(roles), others)
	}
	switch {
	case view.Levels(lines, with(first)...) <= conditionsAsPanel && view.Levels(lines, rest...) > 1:
		return with(first), rest, false
	case view.Levels(lines, with(rest)...) <= chart.Colours:
		return first, with(rest), false
	case view.Levels(lines, others) == 1:
		return first, rest, false
	case first == nil && view.Levels(lines, rest...) <= conditionsAsPanel:
		return rest, list.When(view.Levels(lines, others) <= chart.Colours, others),
			view.Levels(lines, others) > chart.Colours
	}
	return first, rest, true
}

// mainTrend is the plot along what a slope was asked of, or else along what has most values. The other numeric
// factors tell its panels or lines apart.
func mainTrend(p view.Values) (chart.Plot, bool) {
	trends := slices.Concat(noiseTrends(p), FactorTrends(p))
	asked := list.Either(p.Along == query.NoiseBlocks, noiseLevel, string(p.Along))
	if i := slices.IndexFunc(trends, func(t trend) bool { return t.X == asked }); i >= 0 {
		return trends[i].Trend, true
	}
	if len(trends) == 0 {
		return nil, false
	}
	steps := func(t trend) int { return len(t.Panels[0].Rows[0].Points) }
	return slices.MaxFunc(trends, func(a, b trend) int { return steps(a) - steps(b) }).Trend, true
}
