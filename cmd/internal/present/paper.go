package present

import (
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
	var tables []plotted
	switch r := result.(type) {
	case *query.Comparisons:
		tables = mapped(viewsOf(r, style), func(v view) plotted {
			if kind != Trend {
				v = v.withAverages()
			}
			return v.plotted("")
		})
	case *query.Cells:
		tables = mapped(groupBy(pointers(r.Rows), cellMetric), func(cells []*cell) plotted {
			return plottedCells(cells, r.Factors, style)
		})
	case *query.Rankings:
		for _, rankings := range rankingsByMetric(r) {
			if kind == "" || kind == Ranks {
				plots = append(plots, diagrams(r.Of, rankings))
			} else {
				tables = append(tables, plottedRanks(r, rankings, kind == Means || kind == Box || kind == Replicates, style))
			}
		}
	}
	for _, table := range tables {
		for _, p := range table.byUnits() {
			own, err := p.plots(kind)
			if err != nil {
				return nil, err
			}
			plots = append(plots, own...)
		}
	}
	if len(plots) == 0 {
		return nil, record.Usagef("--figure: there are no rows to draw")
	}
	return plots, nil
}

func rankingsByMetric(r *query.Rankings) [][]*query.Ranking {
	return groupBy(pointers(r.Rankings), func(k *query.Ranking) string { return k.Metric })
}

func (p plotted) plots(kind ChartKind) ([]chart.Plot, error) {
	draw := p.forest()
	switch {
	case len(p.rows) > mostPlotted:
		return nil, record.Usagef("--figure takes at most %s rows of a metric, and %s has %s; select fewer, as with --where",
			whole(mostPlotted), p.group().Metric, whole(len(p.rows)))
	case kind == Ranks:
		return nil, record.Usagef("--chart ranks is drawn from a ranking: ceteris rank --figure FILE")
	case (kind == Box || kind == Replicates) && !p.hasReplicates():
		return nil, record.Usagef("--chart %s needs several replicates in a row, and %s has none; use --chart forest",
			kind, p.group().Metric)
	case kind == Box || kind == Replicates:
		draw = p.spread(kind == Box)
	case kind == Heatmap:
		lines, drawLines := p.heatmap()
		return []chart.Plot{drawLines(lines)}, nil
	case kind == Trend:
		trends := slices.Concat(p.noiseTrends(), p.factorTrends())
		if len(trends) == 0 {
			return nil, record.Usagef("--chart trend needs a factor or a noise level with several values that are all "+
				"numbers, and at most %d kinds of line; use --chart forest or --chart heatmap", mostSeries)
		}
		// The other numeric factors already tell its panels or lines apart.
		steps := func(t trend) int { return len(t.Panels[0].Rows[0].Points) }
		return []chart.Plot{slices.MaxFunc(trends, func(a, b trend) int { return steps(a) - steps(b) }).Trend}, nil
	case kind == Means && p.rows[0].row != nil:
		if plot, drawn := p.profile(); drawn {
			return []chart.Plot{plot}, nil
		}
		draw = p.shifts()
	}
	return []chart.Plot{draw(p.rows)}, nil
}
