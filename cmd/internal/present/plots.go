package present

import (
	"math"
	"slices"

	"ceteris/cmd/internal/chart"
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
type drawer func(rows []*datum) chart.Plot

// facets divides the roles between panels and rows. A panel is a condition, unless that makes too many or too long.
func (p plotted) facets() (panels, rows []role[*datum]) {
	conditions, models := levels(p.rows, conditionRole), levels(p.rows, p.roles...)
	switch {
	case conditions > 1 && models == 1, conditions > max(conditionsAsPanel, models):
		return p.roles, []role[*datum]{conditionRole}
	case models > rowsPerPanel && len(p.roles) > 1 && levels(p.rows, p.roles[0]) <= conditionsAsPanel:
		return []role[*datum]{p.roles[0], conditionRole}, p.roles[1:]
	}
	return []role[*datum]{conditionRole}, p.roles
}

func panelsOf[T any](p plotted, row func(*datum, chart.Label) T) []chart.Panel[T] {
	panelRoles, rowRoles := p.facets()
	labelOf, title := labeller(rowRoles, p.rows), func(d *datum) string { return name(panelRoles, d) }
	return mapped(groupBy(p.rows, title), func(rows []*datum) chart.Panel[T] {
		rows = slices.Concat(groupBy(rows, func(d *datum) string { return labelOf(d).Group })...)
		return chart.Panel[T]{Title: title(rows[0]), Rows: mapped(rows, func(d *datum) T { return row(d, labelOf(d)) })}
	})
}

// intervalAxis lets the interval of a row that rests on little run off its end, rather than flatten the others.
func (p plotted) intervalAxis() chart.Axis {
	_, allAlike := shared(p.rows, func(d *datum) bool { return d.few })
	return p.axisFor(func(d *datum) []float64 {
		return append(when(!d.few || allAlike, d.low, d.high), d.value)
	})
}

func (p plotted) forest() drawer {
	axis := p.intervalAxis()
	axis.Label = joined(", with a ", axis.Label, p.interval)
	return func(rows []*datum) chart.Plot {
		axis := axis
		if slices.ContainsFunc(rows, func(d *datum) bool {
			return d.standing == chart.Inconclusive && d.low*d.high > 0
		}) {
			axis.Note = joined(" ", "Verdicts are adjusted, and intervals are not.", axis.Note)
		}
		return chart.Forest{Axis: axis, Panels: panelsOf(p.with(rows), func(d *datum, l chart.Label) chart.Interval {
			return chart.Interval{Label: l, Estimate: d.value, Low: d.low, High: d.high, Standing: d.standing}
		})}
	}
}

func (p plotted) hasReplicates() bool {
	return slices.ContainsFunc(p.rows, func(d *datum) bool { return len(d.values) > 1 })
}

func (p plotted) spread(boxes bool) drawer {
	axis := p.axisFor(func(d *datum) []float64 { return d.values })
	if !axis.Zero {
		axis.Label = metricLabel(p.group())
	}
	sample := func(d *datum, l chart.Label) chart.Sample {
		s := chart.Sample{Label: l, Values: d.values, Mean: d.value, Standing: d.standing}
		if e := d.row; e != nil {
			s.Named = mapped(e.Flagged, func(i int) chart.Named {
				return chart.Named{Name: e.Labels[i], Value: d.values[i]}
			})
		}
		return s
	}
	return func(rows []*datum) chart.Plot {
		return chart.Spread{Axis: axis, Boxes: boxes, Panels: panelsOf(p.with(rows), sample)}
	}
}

// meansAxis spans the two means of each comparison.
func (p plotted) meansAxis() chart.Axis {
	note := p.axis.Note
	p.axis = scoreAxis("paired means", p.higherIsBetter)
	p.axis.Note = note
	if query.Kind(p.kind).Between() {
		p.axis.Label, p.axis.Zero = "the two differences compared", true
	}
	return p.axisFor(func(d *datum) []float64 { return []float64{d.row.Mean, d.row.MeanReference} })
}

// shifts plots the two means of each comparison, which rest on the same splits.
func (p plotted) shifts() drawer {
	axis := p.meansAxis()
	pair := func(d *datum, l chart.Label) chart.Pair {
		return chart.Pair{Label: l, From: d.row.MeanReference, To: d.row.Mean, Standing: d.standing}
	}
	return func(rows []*datum) chart.Plot {
		return chart.Shift{Axis: axis, Reference: p.reference, Panels: panelsOf(p.with(rows), pair)}
	}
}

// profile is the interaction plot of contrasts: a line to what is held fixed, from the baseline through what is
// compared with it. There is none unless each line has one mean for its baseline, as it does if nothing was dropped.
func (p plotted) profile() (chart.Plot, bool) {
	if p.kind != string(query.Contrast) {
		return nil, false
	}
	lineOf := func(d *datum) string { return p.across.Other().Of(d.Model) }
	compared := func(d *datum) string { return p.across.Of(d.Model) }
	series, steps := distinct(p.rows, lineOf), distinct(p.rows, compared)
	_, oneBaseline := shared(p.rows, func(d *datum) [2]string { return [2]string{d.row.Baseline, d.NoiseBlock} })
	if !oneBaseline || len(series) < 2 || len(series) > chart.Colours || len(steps) >= rowsPerFigure ||
		p.has(chart.Withheld) {
		return nil, false
	}
	plot := chart.Profile{Axis: p.meansAxis(), Series: series}
	for _, rows := range groupBy(p.rows, conditionRole.of) {
		means := mapped(append([]string{rows[0].row.Baseline}, steps...), func(step string) chart.Means {
			return chart.Means{
				Label: chart.Label{Name: step}, Values: slices.Repeat([]float64{math.NaN()}, len(series)),
			}
		})
		for _, d := range rows {
			line := slices.Index(series, lineOf(d))
			if before := means[0].Values[line]; !math.IsNaN(before) && before != d.row.MeanReference {
				return nil, false
			}
			means[0].Values[line] = d.row.MeanReference
			means[1+slices.Index(steps, compared(d))].Values[line] = d.row.Mean
		}
		plot.Panels = append(plot.Panels, chart.Panel[chart.Means]{Title: rows[0].condition, Rows: means})
	}
	return plot, true
}
