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

// What can be read in one panel, or told apart in one chart.
const (
	rowsPerPanel      = 50
	conditionsAsPanel = 12
	linesPerPanel     = 12 // with their intervals
	pointsWithBars    = 1500
	mostSeries        = 24
)

// drawer plots some of a table's rows, on an axis that spans them all.
type drawer func(rows []*view.Datum) chart.Plot

// facets divides the roles between panels and rows. A panel is a condition, unless that makes too many or too long.
func facets(p view.Values) (panels, rows []phrase.Role[*view.Datum]) {
	conditions, models := view.Levels(p.Rows, view.ConditionRole), view.Levels(p.Rows, p.Roles...)
	switch {
	case conditions > 1 && models == 1, conditions > max(conditionsAsPanel, models):
		return p.Roles, []phrase.Role[*view.Datum]{view.ConditionRole}
	case models > rowsPerPanel && len(p.Roles) > 1 && view.Levels(p.Rows, p.Roles[0]) <= conditionsAsPanel:
		return []phrase.Role[*view.Datum]{p.Roles[0], view.ConditionRole}, p.Roles[1:]
	}
	return []phrase.Role[*view.Datum]{view.ConditionRole}, p.Roles
}

func panelsOf[T any](p view.Values, row func(*view.Datum, chart.Label) T) []chart.Panel[T] {
	panelRoles, rowRoles := facets(p)
	labelOf, title := labeller(rowRoles, p.Rows), func(d *view.Datum) string { return phrase.Name(panelRoles, d) }
	return list.Map(list.GroupBy(p.Rows, title), func(rows []*view.Datum) chart.Panel[T] {
		rows = slices.Concat(list.GroupBy(rows, func(d *view.Datum) string { return labelOf(d).Group })...)
		return chart.Panel[T]{Title: title(rows[0]),
			Rows: list.Map(rows, func(d *view.Datum) T { return row(d, labelOf(d)) })}
	})
}

// intervalAxis lets the interval of a row that rests on little run off its end, rather than flatten the others.
func intervalAxis(p view.Values) chart.Axis {
	_, allAlike := list.Shared(p.Rows, func(d *view.Datum) bool { return d.Few })
	return axisFor(p, func(d *view.Datum) []float64 {
		return append(list.When(!d.Few || allAlike, d.Low, d.High), d.Value)
	})
}

// ForestPlot draws each value with its interval.
func ForestPlot(p view.Values) drawer {
	axis := intervalAxis(p)
	axis.Label = list.Join(", with a ", axis.Label, p.Interval)
	return func(rows []*view.Datum) chart.Plot {
		axis := axis
		if slices.ContainsFunc(rows, func(d *view.Datum) bool {
			return d.Standing == chart.Inconclusive && d.Low*d.High > 0
		}) {
			axis.Note = list.Join(" ", "Verdicts are adjusted, and intervals are not.", axis.Note)
		}
		return chart.Forest{Axis: axis, Panels: panelsOf(p.With(rows),
			func(d *view.Datum, l chart.Label) chart.Interval {
				return chart.Interval{Label: l, Estimate: d.Value, Low: d.Low, High: d.High, Standing: d.Standing}
			})}
	}
}

func hasReplicates(p view.Values) bool {
	return slices.ContainsFunc(p.Rows, func(d *view.Datum) bool { return len(d.Values) > 1 })
}

func spread(p view.Values, boxes bool) drawer {
	axis := axisFor(p, func(d *view.Datum) []float64 { return d.Values })
	if !axis.Zero {
		axis.Label = metricLabel(p.Group())
	}
	sample := func(d *view.Datum, l chart.Label) chart.Sample {
		s := chart.Sample{Label: l, Values: d.Values, Mean: d.Value, Standing: d.Standing}
		if e := d.Row; e != nil {
			s.Named = list.Map(e.Flagged, func(i int) chart.Named {
				return chart.Named{Name: e.Labels[i], Value: d.Values[i]}
			})
		}
		return s
	}
	return func(rows []*view.Datum) chart.Plot {
		return chart.Spread{Axis: axis, Boxes: boxes, Panels: panelsOf(p.With(rows), sample)}
	}
}

// meansAxis spans the two means of each comparison.
func meansAxis(p view.Values) chart.Axis {
	note := p.Axis.Note
	p.Axis = view.ScoreAxis("paired means", p.HigherIsBetter)
	p.Axis.Note = note
	if query.Kind(p.Kind).Between() {
		p.Axis.Label, p.Axis.Zero = "the two differences compared", true
	}
	return axisFor(p, func(d *view.Datum) []float64 { return []float64{d.Row.Mean, d.Row.MeanReference} })
}

// shifts plots the two means of each comparison, which rest on the same splits.
func shifts(p view.Values) drawer {
	axis := meansAxis(p)
	pair := func(d *view.Datum, l chart.Label) chart.Pair {
		return chart.Pair{Label: l, From: d.Row.MeanReference, To: d.Row.Mean, Standing: d.Standing}
	}
	return func(rows []*view.Datum) chart.Plot {
		return chart.Shift{Axis: axis, Reference: p.Reference, Panels: panelsOf(p.With(rows), pair)}
	}
}

// profile is the interaction plot of contrasts: a line to what is held fixed, from the baseline through what is
// compared with it. There is none unless each line has one mean for its baseline, as it does if nothing was dropped.
func profile(p view.Values) (chart.Plot, bool) {
	if p.Kind != string(query.Contrast) {
		return nil, false
	}
	lineOf := func(d *view.Datum) string { return p.Across.Other().Of(d.Model) }
	compared := func(d *view.Datum) string { return p.Across.Of(d.Model) }
	series, steps := list.Distinct(p.Rows, lineOf), list.Distinct(p.Rows, compared)
	_, oneBaseline := list.Shared(p.Rows, func(d *view.Datum) [2]string {
		return [2]string{d.Row.Baseline,
			d.NoiseBlock}
	})
	if !oneBaseline || len(series) < 2 || len(series) > chart.Colours || len(steps) >= rowsPerFigure ||
		p.Has(chart.Withheld) {
		return nil, false
	}
	plot := chart.Profile{Axis: meansAxis(p), Series: series}
	for _, rows := range list.GroupBy(p.Rows, view.ConditionRole.Of) {
		means := list.Map(append([]string{rows[0].Row.Baseline}, steps...), func(step string) chart.Means {
			return chart.Means{
				Label: chart.Label{Name: step}, Values: slices.Repeat([]float64{math.NaN()}, len(series)),
			}
		})
		for _, d := range rows {
			line := slices.Index(series, lineOf(d))
			if before := means[0].Values[line]; !math.IsNaN(before) && before != d.Row.MeanReference {
				return nil, false
			}
			means[0].Values[line] = d.Row.MeanReference
			means[1+slices.Index(steps, compared(d))].Values[line] = d.Row.Mean
		}
		plot.Panels = append(plot.Panels, chart.Panel[chart.Means]{Title: rows[0].ConditionName, Rows: means})
	}
	return plot, true
}

// axisFor names the metric on the axis, and spans some values of each row.
func axisFor(p view.Values, values func(*view.Datum) []float64) chart.Axis {
	axis := p.Axis
	axis.Label = metricLabel(p.Group()) + ": " + axis.Label
	for _, d := range p.Rows {
		axis = axis.Spanning(values(d)...)
	}
	return axis
}

func metricLabel(g query.Group) string {
	return g.Metric + list.Either(g.Units == "", "", " ("+g.Units+")")
}

// labeller heads rows by their first role, where that gathers several.
func labeller(roles []phrase.Role[*view.Datum], rows []*view.Datum) func(*view.Datum) chart.Label {
	whole := func(d *view.Datum) string { return phrase.Name(roles, d) }
	if len(roles) < 2 || len(list.Distinct(rows, roles[0].Of)) == len(list.Distinct(rows, whole)) {
		return func(d *view.Datum) chart.Label { return chart.Label{Name: whole(d)} }
	}
	return func(d *view.Datum) chart.Label {
		return chart.Label{Group: phrase.Name(roles[:1], d), Name: phrase.Name(roles[1:], d)}
	}
}
