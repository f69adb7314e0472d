package view

import (
	"cmp"
	"math"
	"slices"

	"ceteris/cmd/internal/list"
	"ceteris/cmd/internal/present/display"
	"ceteris/cmd/internal/present/phrase"
	"ceteris/query"
	"ceteris/query/contrast"
	"ceteris/query/grid"
	"ceteris/stats"
	"ceteris/stats/metric"
	"ceteris/store/record"
)

// Sorting puts the best first, by one metric. The rows of the other metrics follow the same order.

// firstMetric is the one that was named first, or else the first that people see.
func firstMetric(metrics []string, order query.Order, style phrase.Style) string {
	stored := list.Map(metrics, func(name string) string { return style.Display.Stored(display.Metric, name) })
	if named := grid.MetricsCalled(style.SortBy, stored); len(named) > 0 {
		return metrics[slices.Index(stored, named[0])]
	}
	return slices.MinFunc(metrics, order.Compare(display.Metric))
}

// scored is what sorting reads of a row.
type scored struct {
	query.Group // its direction is that of the value
	contrast.Label
	value float64
}

// merits gives each row the value that its twin has in the first metric, signed so that higher is better.
func merits(rows []scored, order query.Order, style phrase.Style) (first string, _ []float64) {
	first = firstMetric(list.Distinct(rows, func(r scored) string { return r.Metric }), order, style)
	type twin struct {
		condition string
		contrast.Label
	}
	twinOf := func(r scored) twin {
		r.Baseline = "" // the best of several may be another in each metric
		return twin{r.Condition.String(), r.Label}
	}
	known := map[twin]float64{}
	for _, r := range list.Filter(rows, func(r scored) bool { return r.Metric == first }) {
		if known[twinOf(r)] = r.value; r.Better != metric.Higher {
			known[twinOf(r)] = -r.value
		}
	}
	return first, list.Map(rows, func(r scored) float64 {
		if merit, found := known[twinOf(r)]; found {
			return merit
		}
		return math.NaN()
	})
}

// bestFirst sorts the rows of each metric and condition. Those with no value come last.
func bestFirst[T any](rows []T, read func(*T) scored, order query.Order, style phrase.Style) []T {
	if !style.Sort || len(rows) == 0 {
		return rows
	}
	all := list.Map(list.Pointers(rows), read)
	_, merit := merits(all, order, style)
	places, runs := make([]int, len(rows)), make([]int, len(rows))
	for i := 1; i < len(rows); i++ {
		if places[i], runs[i] = i, runs[i-1]; all[i].Metric != all[i-1].Metric ||
			!slices.Equal(all[i].Condition, all[i-1].Condition) {
			runs[i]++
		}
	}
	slices.SortStableFunc(places, func(a, b int) int {
		return cmp.Or(runs[a]-runs[b],
			cmp.Compare(merit[b], merit[a]))
	})
	return list.Map(places, func(i int) T { return rows[i] })
}

// SortedCells has the best first within each condition, if the style asks for that.
func SortedCells(c *query.Cells, style phrase.Style) *query.Cells {
	sorted := *c
	sorted.Rows = bestFirst(c.Rows, func(c *cell) scored {
		return scored{c.Group, contrast.Label{Model: c.Model}, c.Mean}
	}, c.Order, style)
	return &sorted
}

// SortedComparisons has the largest gain first within each condition, if the style asks for that.
func SortedComparisons(c *query.Comparisons, style phrase.Style) *query.Comparisons {
	sorted := *c
	sorted.Rows = bestFirst(c.Rows, func(e *estimate) scored { return scored{e.Group, e.Label, e.Estimate} }, c.Order,
		style)
	return &sorted
}

// CheckSort is a usage error if the style asks to sort a result whose rows have no best.
func CheckSort(result any, style phrase.Style) error {
	if !style.Sort {
		return nil
	}
	var groups []query.Group
	var order query.Order
	switch r := result.(type) {
	case *query.Cells:
		groups, order = list.Map(list.Pointers(r.Rows), CellGroup), r.Order
	case *query.Comparisons:
		if r.Kind.Between() || r.Kind == query.Pairwise || r.Kind == query.Decomposition {
			return record.Usagef("--sort puts the best row first, and these rows are %s, of which none is best; "+
				"choose an order with --display", list.Either(r.Kind == query.Decomposition, "parts", "pairs"))
		}
		groups, order = list.Map(list.Pointers(r.Rows), EstimateGroup), r.Order
	}
	if len(groups) == 0 {
		return nil
	}
	style.Display = nil
	first := firstMetric(list.Distinct(groups, func(g query.Group) string { return g.Metric }), order, style)
	if slices.ContainsFunc(groups, func(g query.Group) bool {
		return g.Metric == first &&
			g.Better == metric.Neither
	}) {
		return record.Usagef("--sort puts the best row first, and %s has no better side; name another metric first, "+
			"with --metric", first)
	}
	return nil
}

// Rate gives the rows of some metrics' tables the merit by which they are sorted, and names the metric that it comes
// from. It does nothing unless the style asks to sort.
func Rate(parts []Values, style phrase.Style) (by string) {
	if !style.Sort || len(parts) == 0 {
		return ""
	}
	var rows []scored
	for _, p := range parts {
		for _, d := range p.Rows {
			r := scored{d.Group, contrast.Label{Model: d.Model}, p.Gain(d)}
			if r.Better = metric.Higher; d.Row != nil {
				r.Label = d.Row.Label
			}
			rows = append(rows, r)
		}
	}
	by, merit := merits(rows, parts[0].Order, style)
	for i, d := range Merge(parts).Rows {
		d.merit = merit[i]
	}
	return by
}

// BestFirst sorts groups of rated rows by their mean merit.
func BestFirst(groups [][]*Datum) {
	means := make(map[*Datum]float64, len(groups))
	for _, rows := range groups {
		means[rows[0]] = stats.Mean(list.Filter(list.Map(rows, func(d *Datum) float64 { return d.merit }),
			phrase.Finite))
	}
	slices.SortStableFunc(groups, func(a, b []*Datum) int { return cmp.Compare(means[b[0]], means[a[0]]) })
}
