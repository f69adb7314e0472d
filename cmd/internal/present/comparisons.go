package present

import (
	"fmt"
	"math"
	"slices"

	"ceteris/cmd/internal/render"
	"ceteris/query"
	"ceteris/query/audit"
	"ceteris/query/setting"
	"ceteris/store/record"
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
	d.Remarks = append(d.Remarks, overallRemarks(c)...)
	return d
}

func aboutComparisons(c *query.Comparisons) render.Object {
	return slices.Concat(
		aboutContext(c.Context, pointers(c.Rows), estimateGroup),
		render.Object{member("comparison", string(c.Kind)), member("across", unlessZero(string(c.Across)))},
		aboutInference(c.Context, c.Inference))
}

func isInteraction(kind query.Kind) bool {
	return kind == query.Interaction || kind == query.PenaltyInteraction
}

// view is some rows of a comparison, all of one metric.
type view struct {
	of    *query.Comparisons
	style Style
	wording
	rows     []*estimate
	overall  []*query.OverallTest
	factors  []string // that the tables must show; none under a condition's heading
	adjusted int      // how many p-values Holm's adjustment covered, those outside the view included
}

// viewsOf divides a comparison by metric.
func viewsOf(c *query.Comparisons, style Style) []view {
	return mapped(groupBy(pointers(c.Rows), func(e *estimate) string { return e.Metric }), func(rows []*estimate) view {
		return view{
			of: c, style: style, wording: wordingOf(c.Kind, c.Across, rows), rows: rows, factors: c.Factors,
			overall:  filtered(pointers(c.Overall), func(t *query.OverallTest) bool { return t.Metric == rows[0].Metric }),
			adjusted: len(filtered(rows, func(e *estimate) bool { return !math.IsNaN(e.PHolm) })),
		}
	})
}

// conditions divides a view by condition.
func (v view) conditions() []view {
	overall := map[string][]*query.OverallTest{}
	for _, t := range v.overall {
		overall[t.Condition.String()] = append(overall[t.Condition.String()], t)
	}
	return mapped(groupBy(v.rows, estimateCondition), func(rows []*estimate) view {
		v.rows, v.overall, v.factors = rows, overall[estimateCondition(rows[0])], nil
		return v
	})
}

func estimateCondition(e *estimate) string { return e.Condition.String() }

func (v view) hasMargin() bool { return v.of.Margin > 0 }

// margin is in the metric's units, and 0 if there is none.
func (v view) margin() float64 { return v.of.Margin }

func (v view) marginPhrase() string { return marginPhrase(v.of.Context, v.of.Inference) }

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

func (v view) layout(rows []*estimate, columns ...[]column[*estimate]) layout[*estimate] {
	l := layout[*estimate]{columns: append(roleColumns(v.roles), slices.Concat(columns...)...)}
	return l.byCondition(v.factors, rows, estimateGroup)
}

// Pairs grow with the square of the families, and beyond this many would bury what follows them.
const pairsUnfolded = 40

// tables is the estimates, then their margin tests and what they left out.
func (v view) tables() []render.Block {
	tables := []render.Table{v.estimates()}
	if v.hasMargin() {
		tables = append(tables, v.marginTests())
	}
	if rows := filtered(v.rows, func(e *estimate) bool { return e.Drop.Count > 0 }); len(rows) > 0 && v.listsDrops() {
		tables = append(tables, v.drops(rows))
	}
	return mapped(tables, func(t render.Table) render.Block {
		t.Folded = isInteraction(v.of.Kind) && len(t.Rows) > pairsUnfolded
		return t
	})
}

// listsDrops is false for pairs, which all leave out what their ranking does.
func (v view) listsDrops() bool { return v.of.Kind != query.Pairwise }

func (v view) estimates() render.Table {
	d := v.digits()
	cases := func(e *estimate) audit.Cases { return e.Cases }
	l := v.layout(v.rows,
		varying(v.rows, number("data sets", func(e *estimate) string { return whole(e.Replicates) })),
		[]column[*estimate]{
			number(v.term, func(e *estimate) string { return v.mean(d, e.Mean) }),
			number(v.reference, func(e *estimate) string { return v.mean(d, e.MeanReference) }),
			differenceColumn(d),
			number("interval", func(e *estimate) string { return d.interval(e.ConfLow, e.ConfHigh) }),
		},
		when(v.of.Method == query.Wilcoxon, number("pseudomedian", func(e *estimate) string { return d.signed(e.Pseudomedian) })),
		[]column[*estimate]{number("p", func(e *estimate) string { return pValue(e.PValue) })},
		when(v.adjusted > 1 || v.of.Kind == query.Pairwise, number("Holm p", func(e *estimate) string { return pValue(e.PHolm) })),
		varying(v.rows, label("cases", func(e *estimate) string { return string(e.Cases) })),
		[]column[*estimate]{verdictColumn(func(e *estimate) query.Verdict { return e.Verdict })},
	)
	l.notes = func(e *estimate) []string {
		notes := footnotes(mapped(e.Caveats, func(c query.Caveat) query.Caveat {
			if c.Code == "dropped" && v.listsDrops() { // the details have a table of their own, so one footnote can serve every row
				c.Note = setting.Textf("Incomplete %s were left out, as listed below. Fits rarely fail at random: "+
					"run them again, or report how far the difference could move.", v.of.Drop)
			}
			return c
		}))
		return append(notes, when(e.FailsHolm, "This verdict would not survive Holm's adjustment.")...)
	}
	tested := slices.ContainsFunc(v.rows, func(e *estimate) bool { return !math.IsNaN(e.PValue) || !math.IsNaN(e.ConfLow) })
	method := methodPhrase(v.of.Method, v.of.Confidence)
	t := l.table(v.quantity()+", "+either(tested, method, "with no interval or test"), v.assumption()+"; "+caseEvidence(v.rows, cases)+".", v.rows)
	t.Remarks = nonEmpty(v.holm(), v.reading)
	return t
}

// mean writes one of the two terms, which in an interaction are differences themselves.
func (v view) mean(d format, x float64) string {
	if isInteraction(v.of.Kind) {
		return d.signed(x)
	}
	return d.plain(x)
}

func differenceColumn(d format) column[*estimate] {
	return number("difference", func(e *estimate) string { return d.signed(e.Estimate) })
}

func verdictColumn(verdict func(*estimate) query.Verdict) column[*estimate] {
	return column[*estimate]{render.Column{Head: "verdict"}, func(e *estimate) render.Cell { return verdictCell(verdict(e)) }}
}

func (v view) assumption() string {
	if v.of.Method != query.CorrectedT {
		return independence(mapped(v.rows, func(e *estimate) int { return e.Replicates }))
	}
	if splits, same := shared(v.rows, func(e *estimate) int { return len(e.Differences) }); same {
		return "Each row speaks of that data set only, from its " + record.Count(splits, "split")
	}
	return "Each row speaks of that data set only, from its splits"
}

func (v view) holm() string {
	scope := "Holm p adjusts over " + record.Count(v.adjusted, "p-value")
	switch {
	case v.of.Kind == query.Pairwise:
		scope = "Holm p adjusts over the pairs of each ranking, " + record.Count(v.adjusted, "p-value") + " in all"
	case v.adjusted < 2:
		return ""
	case len(v.factors) == 0 && len(filtered(v.rows, func(e *estimate) bool { return !math.IsNaN(e.PHolm) })) < v.adjusted:
		scope += ", from all conditions"
	}
	if lost := len(filtered(v.rows, func(e *estimate) bool { return e.FailsHolm })); lost > 0 {
		return fmt.Sprintf("%s; %s here would not survive it.", scope, record.Count(lost, "verdict"))
	}
	return scope + "; it changes no verdict here."
}

func (v view) marginTests() render.Table {
	d := v.digits()
	level := 2*v.of.Confidence - 1
	l := v.layout(v.rows, []column[*estimate]{
		differenceColumn(d),
		number(percent(level)+" interval", func(e *estimate) string { return d.interval(e.Margin.Low, e.Margin.High) }),
		number("p non-inf.", func(e *estimate) string { return pValue(e.Margin.PNonInferior) }),
		number("p equiv.", func(e *estimate) string { return pValue(e.Margin.PEquivalent) }),
		number("n needed", func(e *estimate) string { return unlessNone(e.Margin.ReplicatesNeeded) }),
		verdictColumn(func(e *estimate) query.Verdict { return e.Margin.Verdict }),
	})
	meaning := "Equivalent: inside the margin on both sides. Non-inferior: the harm is below it."
	if isInteraction(v.of.Kind) {
		meaning = "Equivalent: inside the margin on both sides."
	}
	t := l.table(v.rows[0].Metric+": the same differences against "+v.marginPhrase(),
		"Each end of the interval is a one-sided "+percent(v.of.Confidence)+" bound.", v.rows)
	t.Remarks = append([]string{meaning}, when(slices.ContainsFunc(v.rows, func(e *estimate) bool { return e.Margin.ReplicatesNeeded > 0 }),
		"n needed: a rough count of data sets for 80% power to show that, were the observed mean and SD true.")...)
	return t
}

func (v view) drops(rows []*estimate) render.Table {
	d := v.digits()
	l := v.layout(rows, []column[*estimate]{
		number(string(v.of.Drop)+" left out", func(e *estimate) string { return whole(e.Drop.Count) }),
		differenceColumn(d),
		number("could be", func(e *estimate) string { return d.interval(e.Drop.EstimateMin, e.Drop.EstimateMax) }),
		label("gaps in", func(e *estimate) string { return record.List(mapped(e.Drop.By, record.Model.String), 2) }),
	})
	return l.table(fmt.Sprintf("%s: incomplete %s left out", rows[0].Metric, v.of.Drop),
		"The range is where the difference could be if the gaps held the extreme values seen in those cells.", rows)
}
