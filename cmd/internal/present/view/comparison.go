package view

import (
	"math"
	"slices"
	"strings"

	"ceteris/cmd/internal/list"
	"ceteris/cmd/internal/present/phrase"
	"ceteris/query"
	"ceteris/query/infer"
	"ceteris/store/record"
)

// Comparison is some rows of a comparison, all of one metric.
type Comparison struct {
	Of    *query.Comparisons
	style phrase.Style
	Wording
	Rows    []*estimate
	Overall []*query.OverallTest
	Factors []string // that the tables must show; none under a condition's heading
	// summaries join the rows.
	summaries []*estimate
}

// ByMetric divides a comparison by metric.
func ByMetric(c *query.Comparisons, style phrase.Style) []Comparison {
	return list.Map(list.GroupBy(list.Pointers(c.Rows), func(e *estimate) string { return e.Metric }),
		func(rows []*estimate) Comparison {
			return Comparison{
				Of: c, style: style, Wording: namedWording(c, rows, style), Rows: rows, Factors: c.Factors,
				Overall: list.Filter(list.Pointers(c.Overall), func(t *query.OverallTest) bool {
					return t.Metric == rows[0].Metric
				}),
				summaries: list.Filter(list.Pointers(c.Summaries),
					func(e *estimate) bool { return e.Metric == rows[0].Metric }),
			}
		})
}

// namedWording calls what is compared by its display name, as in "each strategy − block_a".
func namedWording(c *query.Comparisons, rows []*estimate, style phrase.Style) Wording {
	w := wordingOf(c, rows)
	if rest, found := strings.CutPrefix(w.subtraction, "each "+string(c.Across)+" "); found {
		w.subtraction = "each " + style.Display.Name(string(c.Across)) + " " + rest
	}
	return w
}

// HasMargin reports whether the rows were tested against a margin.
func (v Comparison) HasMargin() bool { return v.Rows[0].Margin.Verdict != "" }

// Margin is in the metric's units, and 0 if there is none or it differs from row to row.
func (v Comparison) Margin() float64 {
	if m := v.Of.Margins[v.Rows[0].Metric]; v.HasMargin() && !m.Relative {
		return m.Size
	}
	return 0
}

// MarginPhrase describes the margin of the rows' metric.
func (v Comparison) MarginPhrase() string {
	name := v.Rows[0].Metric
	return phrase.Margins(v.Of.Context, map[string]query.Margin{name: v.Of.Margins[name]})
}

// Quantity names the metric and the subtraction.
func (v Comparison) Quantity() string {
	return phrase.Metric(v.Rows, EstimateGroup) + ": " + v.subtraction
}

// Digits writes estimates to the digit that their intervals support.
func (v Comparison) Digits() phrase.Format {
	halfWidths := list.Map(v.Rows, func(e *estimate) float64 {
		if phrase.Finite(e.ConfHigh - e.ConfLow) {
			return e.ConfHigh/2 - e.ConfLow/2
		}
		return e.StdError
	})
	if len(phrase.Magnitudes(halfWidths)) > 0 {
		return v.style.Format(phrase.DigitsFor(halfWidths, nil))
	}
	means := list.Map(v.Rows, func(e *estimate) float64 { return e.MeanReference })
	estimates := list.Map(v.Rows, func(e *estimate) float64 { return e.Estimate })
	return v.style.Format(min(phrase.DigitsFor(nil, means), phrase.DigitsFor(estimates, means)))
}

// Assumption says what the rows take as their sample.
func (v Comparison) Assumption() string {
	sample := func(count func(infer.Sample) int) []int {
		return list.Map(v.Rows, func(e *estimate) int { return count(e.Sample) })
	}
	units := sample(func(s infer.Sample) int { return s.Size })
	seeds := sample(func(s infer.Sample) int { return s.Seeds })
	switch {
	case v.Of.ByCase:
		return "Speaks of these fitted models only, on " +
			phrase.CountRange(sample(func(s infer.Sample) int { return s.Cases })) + " test cases" +
			list.Either(v.Rows[0].Sample.Clustered, " in "+phrase.CountRange(units)+" clusters", "") +
			list.Either(slices.Max(seeds) > 1, ", over "+phrase.CountRange(seeds)+" seeds", "")
	case v.Of.Cluster != "":
		return "Assumes " + phrase.CountRange(units) + " independent groups of data sets, by " + v.Of.Cluster
	case v.Of.Method != query.CorrectedT:
		return phrase.Independence(list.Map(v.Rows, func(e *estimate) int { return e.Replicates }))
	}
	if splits, same := list.Shared(v.Rows, func(e *estimate) int { return len(e.Differences) }); same {
		return "Each row speaks of that data set only, from its " + record.Count(splits, "split")
	}
	return "Each row speaks of that data set only, from its splits"
}

// Tests counts the view's rows that are in a family.
func (v Comparison) Tests() int {
	return len(list.Filter(v.Rows, func(e *estimate) bool { return !math.IsNaN(e.PAdjusted) }))
}
