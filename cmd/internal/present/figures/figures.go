// Package figures decides what a chart of a result shows. Package chart draws it.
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

// Kind is a way to plot a result.
type Kind string

// The kinds of chart.
const (
	Forest     Kind = "forest"
	Replicates Kind = "replicates"
	Box        Kind = "box"
	Means      Kind = "means"
	Trend      Kind = "trend"
	Heatmap    Kind = "heatmap"
	Ranks      Kind = "ranks"
)

// Kinds lists them.
var Kinds = []Kind{Forest, Replicates, Box, Means, Trend, Heatmap, Ranks}

// More rows than this could not be read in a figure of any size.
const mostPlotted = 50_000

// Plots draws all of a result's conditions, with a plot for each metric. The result is a *query.Comparisons,
// a *query.Rankings or a *query.Cells. With no kind, it gets the usual one.
func Plots(result any, kind Kind, style phrase.Style) (plots []chart.Plot, err error) {
	add := func(table view.Values, kind Kind) {
		for _, p := range table.ByUnits() {
			plot, failure := plot(p, kind)
			plots, err = append(plots, plot), cmp.Or(err, failure)
		}
	}
	switch r := result.(type) {
	case *query.Comparisons:
		for _, v := range view.ByMetric(r, style) {
			add(v.WithAverages().Values(""), kind)
			for _, slopes := range v.Slopes() {
				add(slopes.Values(""), Forest)
			}
		}
	case *query.Cells:
		for _, cells := range list.GroupBy(list.Pointers(r.Rows), view.CellMetric) {
			add(view.CellValues(cells, r.Factors, style), kind)
		}
	case *query.Rankings:
		for _, rankings := range view.RankingsByMetric(r) {
			if kind == "" || kind == Ranks {
				plots = append(plots, diagrams(r.Of, rankings))
			} else {
				add(view.RankValues(r, rankings, kind == Means || kind == Box || kind == Replicates, style), kind)
			}
		}
	}
	if len(plots) == 0 {
		return nil, record.Usagef("--figure: there are no rows to draw")
	}
	return plots, err
}

func plot(p view.Values, kind Kind) (chart.Plot, error) {
	switch {
	case len(p.Rows) > mostPlotted:
		return nil, record.Usagef("--figure takes at most %s rows of a metric, and %s has %s; select fewer, "+
			"as with --where",
			phrase.Whole(mostPlotted), p.Group().Metric, phrase.Whole(len(p.Rows)))
	case kind == Ranks:
		return nil, record.Usagef("--chart ranks is drawn from a ranking: ceteris rank --figure FILE")
	case kind == Box || kind == Replicates:
		if !slices.ContainsFunc(p.Rows, func(d *view.Datum) bool { return len(d.Values) > 0 }) {
			return nil, record.Usagef("--chart %s draws replicates, and these rows of %s rest on none; "+
				"use --chart forest",
				kind, p.Group().Metric)
		}
		return spread(p, kind == Box)(p.Rows), nil
	case kind == Heatmap:
		lines, draw := heatmap(p)
		return draw(lines), nil
	case kind == Trend || kind == "" && p.Along != "":
		if plot, drawn := mainTrend(p); drawn {
			return plot, nil
		} else if kind == Trend {
			return nil, record.Usagef("--chart trend needs a factor or a noise level with several values that are all "+
				"numbers, and at most %d kinds of line; use --chart forest or --chart heatmap", mostSeries)
		}
	case kind == Means && p.Rows[0].Row != nil:
		if plot, drawn := profile(p); drawn {
			return plot, nil
		}
		return shifts(p)(p.Rows), nil
	}
	return ForestPlot(p)(p.Rows), nil
}
