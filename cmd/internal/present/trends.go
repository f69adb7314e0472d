package present

import (
	"cmp"
	"slices"

	"ceteris/cmd/internal/chart"
	"ceteris/query"
	"ceteris/store/record"
)

// trend is a plot against something numeric.
type trend struct {
	chart.Trend
	mixed bool // lines that look alike differ in other factors
}

// factorTrends plots the values against each numeric factor.
func (p plotted) factorTrends() (trends []trend) {
	for _, factor := range filtered(p.factors, func(factor string) bool { return factor != "replicate" }) {
		x := role[*datum]{factor, func(d *datum) string { return d.Condition.Value(factor) }}
		others := role[*datum]{conditionRole.head, func(d *datum) string {
			return record.Condition(filtered(d.Condition, func(f record.Factor) bool {
				return f.Name != factor
			})).String()
		}}
		trends = append(trends, p.trend(x, p.roles, others)...)
	}
	return trends
}

const noiseLevel = "noise level"

// noiseTrends plots the values against the noise level, if that is a number.
func (p plotted) noiseTrends() []trend {
	x := role[*datum]{noiseLevel, func(d *datum) string {
		return either(d.NoiseBlock == record.NoNoise, "0", d.NoiseBlock)
	}}
	roles := without(p.roles, noiseBlock)
	slices.Reverse(roles) // a panel to a strategy, a line to a family
	return p.trend(x, roles, conditionRole)
}

// trend has a line for each model and each value of others. There is none unless x is numeric and varies along one.
func (p plotted) trend(x role[*datum], roles []role[*datum], others role[*datum]) []trend {
	p.rows = filtered(p.rows, func(d *datum) bool { return x.of(d) != "" && x.of(d) != averageLevel })
	if slices.ContainsFunc(p.rows, func(d *datum) bool { _, numeric := record.Number(x.of(d)); return !numeric }) {
		return nil
	}
	all := append(slices.Clip(roles), others)
	lines := groupBy(p.rows, func(d *datum) string { return name(all, d) })
	if len(lines) == len(p.rows) {
		return nil
	}
	heads := mapped(lines, func(rows []*datum) *datum { return rows[0] })
	panelRoles, seriesRoles, mixed := trendFacets(heads, roles, others)
	series := distinct(heads, func(d *datum) string { return name(seriesRoles, d) })
	if len(series) > mostSeries {
		return nil
	}
	t := chart.Trend{
		X: x.head, Y: p.intervalAxis(), Series: series, Thin: len(p.rows) > pointsWithBars,
		Few: "from " + whole(fewReplicates) + " replicates or fewer",
	}
	lineOf := func(rows []*datum) chart.Line {
		points := mapped(rows, func(d *datum) chart.Point {
			position, _ := record.Number(x.of(d))
			return chart.Point{
				X: position, Y: d.value, Low: d.low, High: d.high, Few: d.few, Withheld: d.standing == chart.Withheld,
			}
		})
		slices.SortStableFunc(points, func(a, b chart.Point) int { return cmp.Compare(a.X, b.X) })
		return chart.Line{Series: slices.Index(series, name(seriesRoles, rows[0])), Points: points}
	}
	title := func(rows []*datum) string { return name(panelRoles, rows[0]) }
	// Panels that share their first label stand together.
	lead := func(rows []*datum) string { return name(panelRoles[:min(1, len(panelRoles))], rows[0]) }
	for _, own := range groupBy(slices.Concat(groupBy(lines, lead)...), title) {
		t.Panels = append(t.Panels, chart.Panel[chart.Line]{Title: title(own[0]), Rows: mapped(own, lineOf)})
		t.Thin = t.Thin || len(own) > max(len(series), linesPerPanel)
	}
	return []trend{{t, mixed}}
}

// trendFacets tells lines apart by colour as far as that goes, and then by panel. Past that, those that differ only
// in others look alike.
func trendFacets(
	lines []*datum, roles []role[*datum], others role[*datum],
) (panels, series []role[*datum], mixed bool) {
	first, rest := roles[:min(1, len(roles))], roles[min(1, len(roles)):]
	if len(rest) == 0 {
		first, rest = nil, roles
	}
	with := func(roles []role[*datum]) []role[*datum] { return append(slices.Clip(roles), others) }
	switch {
	case levels(lines, with(first)...) <= conditionsAsPanel && levels(lines, rest...) > 1:
		return with(first), rest, false
	case levels(lines, with(rest)...) <= chart.Colours:
		return first, with(rest), false
	case levels(lines, others) == 1:
		return first, rest, false
	case first == nil && levels(lines, rest...) <= conditionsAsPanel:
		return rest, when(levels(lines, others) <= chart.Colours, others), levels(lines, others) > chart.Colours
	}
	return first, rest, true
}

// mainTrend is the plot along what a slope was asked of, or else along what has most values. The other numeric
// factors tell its panels or lines apart.
func (p plotted) mainTrend() (chart.Plot, bool) {
	trends := slices.Concat(p.noiseTrends(), p.factorTrends())
	asked := either(p.along == query.NoiseBlocks, noiseLevel, string(p.along))
	if i := slices.IndexFunc(trends, func(t trend) bool { return t.X == asked }); i >= 0 {
		return trends[i].Trend, true
	}
	if len(trends) == 0 {
		return nil, false
	}
	steps := func(t trend) int { return len(t.Panels[0].Rows[0].Points) }
	return slices.MaxFunc(trends, func(a, b trend) int { return steps(a) - steps(b) }).Trend, true
}
