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

// picture is a plot, with the words that its reader needs.
type picture struct {
	plot  chart.Plot
	marks string   // how to read it, for a caption
	notes []string // what qualifies it
}

// drawer plots some of a table's rows, on an axis that spans them all.
type drawer func(rows []*view.Datum) picture

func (g drawing) forest() drawer {
	axis := g.intervalAxes()
	return func(rows []*view.Datum) picture {
		part := g.with(g.With(rows))
		frame, panels := rowPanels(part, axis, func(d *view.Datum, row chart.Row) chart.Interval {
			return chart.Interval{Row: row, Estimate: d.Value, Low: d.Low, High: d.High}
		})
		adjusted := slices.ContainsFunc(rows, func(d *view.Datum) bool {
			return d.Standing == chart.Inconclusive && d.Low*d.High > 0
		})
		return picture{
			chart.Forest{Frame: frame, Panels: panels},
			list.Join(", with its ", "Each symbol is a "+g.Mark, g.Interval) + ".",
			append(list.When(adjusted, "Verdicts are adjusted, and intervals are not."), part.outside(estimateOf)),
		}
	}
}

func hasReplicates(p view.Values) bool {
	return slices.ContainsFunc(p.Rows, func(d *view.Datum) bool { return len(d.Values) > 1 })
}

// unitOf is what each of a row's values comes from.
func unitOf(p view.Values) string {
	return list.Either(p.Rows[0].Row != nil && p.Rows[0].Row.Method == query.CorrectedT, "split", "data set")
}

func replicatesOf(d *view.Datum) []float64 { return d.Values }

func (g drawing) spread(boxes bool) drawer {
	axis := g.axes(func(p view.Values) chart.Axis {
		if p.Each != "" {
			p.Axis.Label = p.Each
		}
		return p.Axis
	}, replicatesOf)
	sample := func(d *view.Datum, row chart.Row) chart.Sample {
		s := chart.Sample{Row: row, Values: list.Filter(d.Values, phrase.Finite), Mean: d.Value}
		if e := d.Row; e != nil {
			s.Named = list.Map(e.Flagged, func(i int) chart.Named {
				return chart.Named{Name: e.Labels[i],
					Value: d.Values[i]}
			})
		}
		return s
	}
	unit := unitOf(g.Values)
	marks := "Each tick is one " + unit + ", and each symbol is their mean."
	if boxes {
		marks = "Each box shows the median and quartiles over the " + unit + "s, and its symbol the mean. " +
			"Whiskers reach the last value within 1.5 times the box's length."
	}
	return func(rows []*view.Datum) picture {
		part := g.with(g.With(rows))
		frame, panels := rowPanels(part, axis, sample)
		plot := chart.Spread{Frame: frame, Boxes: boxes, Unit: unit, Panels: panels}
		return picture{plot, marks, []string{part.outside(replicatesOf)}}
	}
}

func pairedMeans(d *view.Datum) []float64 { return []float64{d.Row.Mean, d.Row.MeanReference} }

// meansAxis is for the two means of each comparison.
func meansAxis(p view.Values) chart.Axis {
	if query.Kind(p.Kind).Between() {
		return chart.Axis{Label: "the two differences compared", Zero: true}
	}
	return view.ScoreAxis("paired means", p.Group().Better)
}

// shifts plots the two means of each comparison, which rest on the same splits.
func (g drawing) shifts() drawer {
	axis := g.axes(meansAxis, pairedMeans)
	return func(rows []*view.Datum) picture {
		part := g.with(g.With(rows))
		frame, panels := rowPanels(part, axis, func(d *view.Datum, row chart.Row) chart.Pair {
			return chart.Pair{Row: row, From: d.Row.MeanReference, To: d.Row.Mean}
		})
		return picture{
			chart.Shift{Frame: frame, Reference: g.Reference, Panels: panels},
			"Each line runs from the mean that is subtracted to the other. The two in a row rest on the same splits.",
			[]string{part.outside(pairedMeans)},
		}
	}
}

// profile is the interaction plot of contrasts: a line to what is held fixed, from the baseline through what is
// compared with it. There is none unless each line has one mean for its baseline, as it does if nothing was dropped,
// and the layout leaves nothing else in a panel.
func (g drawing) profile() (picture, bool) {
	if g.Values.Kind != string(query.Contrast) || g.sorted || g.Has(chart.Withheld) {
		return picture{}, false
	}
	line, _ := g.Find("", string(g.Across.Other()))
	step, _ := g.Find("", string(g.Across))
	series, steps, f := line.Levels(g.Rows), step.Levels(g.Rows), g.rowFacets()
	if len(g.panels) == 0 {
		f = facets{across: g.Conditions(), within: g.Models()}
	}
	_, oneBaseline := list.Shared(g.Rows, func(d *view.Datum) string { return d.Row.Baseline })
	if !oneBaseline || len(series) < 2 || len(series) > chart.Colours || len(steps) >= rowsPerFigure ||
		slices.Concat(f.within.Varying(g.Rows), g.colour).Without(line).Without(step) != nil ||
		g.colour.Has(step.Name) || g.panels.Has(step.Name) || g.panels.Has(line.Name) {
		return picture{}, false
	}
	paired := true
	panels := panelsOf(g, f, g.axes(meansAxis, pairedMeans), func(rows []*view.Datum) []chart.Means {
		means := list.Map(append([]string{rows[0].Row.Baseline}, steps...), func(name string) chart.Means {
			row := chart.Row{Label: chart.Label{Name: name}}
			return chart.Means{Row: row, Values: slices.Repeat([]float64{math.NaN()}, len(series))}
		})
		for _, d := range rows {
			i := slices.Index(series, line.Level(d))
			paired = paired && (math.IsNaN(means[0].Values[i]) || means[0].Values[i] == d.Row.MeanReference)
			means[0].Values[i], means[1+slices.Index(steps, step.Level(d))].Values[i] = d.Row.MeanReference, d.Row.Mean
		}
		return means
	})
	g.colour = view.Dimensions{line}
	g.colours, _ = coloursOf(g.Values, line)
	return picture{
		chart.Profile{Frame: g.frame(), Panels: panels}, "Lines that are not parallel suggest an interaction.",
		[]string{g.outside(pairedMeans)},
	}, paired
}
