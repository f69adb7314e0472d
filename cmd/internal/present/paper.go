package present

import (
	"cmp"
	"slices"

	"ceteris/cmd/internal/chart"
	"ceteris/query"
	"ceteris/store/record"
)

// ChartKind is a way to plot a result.
type ChartKind string

// The kinds of chart.
const (
	Forest     ChartKind = "forest"
	Replicates ChartKind = "replicates"
	Box        ChartKind = "box"
	Means      ChartKind = "means"
	Trend      ChartKind = "trend"
	Heatmap    ChartKind = "heatmap"
	Ranks      ChartKind = "ranks"
)

// ChartKinds lists them.
var ChartKinds = []ChartKind{Forest, Replicates, Box, Means, Trend, Heatmap, Ranks}

// More rows than this could not be read in a figure of any size.
const mostPlotted = 50_000

// Plots draws all of a result's conditions, with a plot for each metric. The result is a *query.Comparisons,
// a *query.Rankings or a *query.Cells. With no kind, it gets the usual one.
func Plots(result any, kind ChartKind, style Style) (plots []chart.Plot, err error) {
	add := func(table plotted, kind ChartKind) {
		for _, p := range table.byUnits() {
			plot, failure := p.plot(kind)
			plots, err = append(plots, plot), cmp.Or(err, failure)
		}
	}
	switch r := result.(type) {
	case *query.Comparisons:
		for _, v := range viewsOf(r, style) {
			add(v.withAverages().plotted(""), kind)
			for _, slopes := range v.slopeViews() {
				add(slopes.plotted(""), Forest)
			}
		}
	case *query.Cells:
		for _, cells := range groupBy(pointers(r.Rows), cellMetric) {
			add(plottedCells(cells, r.Factors, style), kind)
		}
	case *query.Rankings:
		for _, rankings := range rankingsByMetric(r) {
			if kind == "" || kind == Ranks {
				plots = append(plots, diagrams(r.Of, rankings))
			} else {
				add(plottedRanks(r, rankings, kind == Means || kind == Box || kind == Replicates, style), kind)
			}
		}
	}
	if len(plots) == 0 {
		return nil, record.Usagef("--figure: there are no rows to draw")
	}
	return plots, err
}

// slopeViews is those of a view's summaries that are slopes, which cannot share an axis with its rows.
func (v view) slopeViews() []view {
	return filtered(v.summaryViews(), func(part view) bool { return part.rows[0].Summary == query.Trend })
}

func rankingsByMetric(r *query.Rankings) [][]*query.Ranking {
	return groupBy(pointers(r.Rankings), func(k *query.Ranking) string { return k.Metric })
}

func (p plotted) plot(kind ChartKind) (chart.Plot, error) {
	switch {
	case len(p.rows) > mostPlotted:
		return nil, record.Usagef("--figure takes at most %s rows of a metric, and %s has %s; select fewer, "+
			"as with --where",
			whole(mostPlotted), p.group().Metric, whole(len(p.rows)))
	case kind == Ranks:
		return nil, record.Usagef("--chart ranks is drawn from a ranking: ceteris rank --figure FILE")
	case kind == Box || kind == Replicates:
		if !slices.ContainsFunc(p.rows, func(d *datum) bool { return len(d.values) > 0 }) {
			return nil, record.Usagef("--chart %s draws replicates, and these rows of %s rest on none; "+
				"use --chart forest",
				kind, p.group().Metric)
		}
		return p.spread(kind == Box)(p.rows), nil
	case kind == Heatmap:
		lines, draw := p.heatmap()
		return draw(lines), nil
	case kind == Trend || kind == "" && p.along != "":
		if plot, drawn := p.mainTrend(); drawn {
			return plot, nil
		} else if kind == Trend {
			return nil, record.Usagef("--chart trend needs a factor or a noise level with several values that are all "+
				"numbers, and at most %d kinds of line; use --chart forest or --chart heatmap", mostSeries)
		}
	case kind == Means && p.rows[0].row != nil:
		if plot, drawn := p.profile(); drawn {
			return plot, nil
		}
		return p.shifts()(p.rows), nil
	}
	return p.forest()(p.rows), nil
}
