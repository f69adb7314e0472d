package present

import (
	"cmp"
	"slices"

	"ceteris/cmd/internal/render"
	"ceteris/query"
	"ceteris/query/contrast"
)

// Comparisons presents contrasts, interactions, penalties or a decomposition.
func Comparisons(c *query.Comparisons, style Style) *render.Document {
	about := aboutComparisons(c)
	if isInteraction(c.Kind) {
		about = append(about, member("overall", overallRecords(c)))
	}
	d := fragment(c.Context, about, estimateRecords(c), func() (blocks []render.Block) {
		for _, v := range viewsOf(c, style) {
			blocks = slices.Concat(blocks, v.tables(), overallTables(c, v.overall, c.Factors))
		}
		return blocks
	})
	d.Remarks = append(d.Remarks, comparisonRemarks(c)...)
	return d
}

// comparisonRemarks is what a reader of the rows alone would miss.
func comparisonRemarks(c *query.Comparisons) []string {
	return slices.Concat(reasons(c.Rows, estimateCaveats), signChangeRemarks(c), overallRemarks(c))
}

func aboutComparisons(c *query.Comparisons) render.Object {
	context := aboutContext(c.Context, pointers(c.Rows), estimateGroup)
	if len(c.Rows) == 0 {
		context = aboutContext(c.Context, c.Overall, func(t overallTest) query.Group { return t.Group })
	}
	return slices.Concat(context,
		render.Object{member("comparison", string(c.Kind)), member("across", unlessZero(string(c.Across)))},
		aboutInference(c.Context, c.Inference),
		when(len(c.BestOf) > 0, member("best_of", c.BestOf)),
		when(len(c.Averaged) > 0,
			member("average", mapped(c.Averaged, func(d contrast.Dimension) string { return string(d.Axis) }))),
		when(c.Trend.Axis != "", member("trend", string(c.Trend.Axis)),
			member("trend_scale", cmp.Or(c.TrendScale, query.TrendScales[0]))))
}

func isInteraction(kind query.Kind) bool { return kind.Between() }

// view is some rows of a comparison, all of one metric.
type view struct {
	of    *query.Comparisons
	style Style
	wording
	rows    []*estimate
	overall []*query.OverallTest
	factors []string // that the tables must show; none under a condition's heading
	// summaries join the rows.
	summaries []*estimate
}

// viewsOf divides a comparison by metric.
func viewsOf(c *query.Comparisons, style Style) []view {
	return mapped(groupBy(pointers(c.Rows), func(e *estimate) string { return e.Metric }), func(rows []*estimate) view {
		return view{
			of: c, style: style, wording: wordingOf(c, rows), rows: rows, factors: c.Factors,
			overall: filtered(pointers(c.Overall), func(t *query.OverallTest) bool {
				return t.Metric == rows[0].Metric
			}),
			summaries: filtered(pointers(c.Summaries), func(e *estimate) bool { return e.Metric == rows[0].Metric }),
		}
	})
}

func (v view) hasMargin() bool { return v.rows[0].Margin.Verdict != "" }

// margin is in the metric's units, and 0 if there is none or it differs from row to row.
func (v view) margin() float64 {
	if m := v.of.Margins[v.rows[0].Metric]; v.hasMargin() && !m.Relative {
		return m.Size
	}
	return 0
}

func (v view) marginPhrase() string {
	name := v.rows[0].Metric
	return marginsPhrase(v.of.Context, map[string]query.Margin{name: v.of.Margins[name]})
}

func (v view) quantity() string { return metricPhrase(v.rows, estimateGroup) + ": " + v.subtraction }

func (v view) digits() format {
	halfWidths := mapped(v.rows, func(e *estimate) float64 {
		if finite(e.ConfHigh - e.ConfLow) {
			return e.ConfHigh/2 - e.ConfLow/2
		}
		return e.StdError
	})
	if len(magnitudes(halfWidths)) > 0 {
		return v.style.format(digitsFor(halfWidths, nil))
	}
	means := mapped(v.rows, func(e *estimate) float64 { return e.MeanReference })
	estimates := mapped(v.rows, func(e *estimate) float64 { return e.Estimate })
	return v.style.format(min(digitsFor(nil, means), digitsFor(estimates, means)))
}
