package tables

import (
	"fmt"
	"math"
	"slices"

	"ceteris/cmd/internal/list"
	"ceteris/cmd/internal/present/phrase"
	"ceteris/cmd/internal/present/view"
	"ceteris/cmd/internal/render"
	"ceteris/query"
	"ceteris/query/audit"
	"ceteris/query/infer"
	"ceteris/store/advice"
	"ceteris/store/record"
)

func estimateLayout(v view.Comparison, rows []*estimate, columns ...[]Column[*estimate]) Layout[*estimate] {
	l := Layout[*estimate]{Columns: append(roleColumns(v.Roles), slices.Concat(columns...)...)}
	if !v.Of.Kind.Between() || phrase.IsRole(v.Of.Across) {
		return l.byCondition(v.Factors, rows, view.EstimateGroup)
	}
	// The factor whose levels are compared has its own columns.
	across := string(v.Of.Across)
	return l.byCondition(list.Filter(v.Factors, func(factor string) bool { return factor != across }), rows,
		func(e *estimate) query.Group {
			g := e.Group
			g.Condition = list.Filter(g.Condition, func(f record.Factor) bool { return f.Name != across })
			return g
		})
}

// Pairs grow with the square of the families, and beyond this many would bury what follows them.
const pairsUnfolded = 40

// Comparison is the estimates, then their margin tests, what they left out, and their summaries.
func Comparison(v view.Comparison) []render.Block {
	tables := []render.Table{estimateTable(v)}
	if v.HasMargin() {
		tables = append(tables, marginTable(v))
	}
	if rows := list.Filter(v.Rows, func(e *estimate) bool { return e.Drop.Count > 0 }); len(rows) > 0 && listsDrops(v) {
		tables = append(tables, dropTable(v, rows))
	}
	blocks := list.Map(tables, func(t render.Table) render.Block {
		t.Folded = v.Of.Kind.Between() && len(t.Rows) > pairsUnfolded
		return t
	})
	for _, summaries := range v.SummaryViews() {
		blocks = append(blocks, Comparison(summaries)...)
	}
	return blocks
}

// listsDrops is false for pairs, which all leave out what their ranking does.
func listsDrops(v view.Comparison) bool {
	return v.Of.Kind != query.Pairwise && v.Of.Drop != query.TestCases
}

func estimateTable(v view.Comparison) render.Table {
	d := v.Digits()
	cases := func(e *estimate) audit.Cases { return e.Cases }
	l := estimateLayout(v, v.Rows,
		list.When(len(v.Of.BestOf) > 0, Label("best is", func(e *estimate) string { return e.Baseline })),
		list.When(v.Of.Kind == query.Blocks,
			number("pairs", func(e *estimate) string { return phrase.Whole(e.Pairs) })),
		varying(v.Rows, number("data sets", func(e *estimate) string { return phrase.Whole(e.Replicates) })),
		list.When(v.Term != "",
			number(v.Term, func(e *estimate) string { return termText(v, d, e.Mean) }),
			number(v.Reference, func(e *estimate) string { return termText(v, d, e.MeanReference) })),
		[]Column[*estimate]{
			differenceColumn(v, d),
			number("interval", func(e *estimate) string { return d.Interval(e.ConfLow, e.ConfHigh) }),
			number("relative", relativeText),
		},
		list.When(v.Of.Method == query.Wilcoxon,
			number("pseudomedian", func(e *estimate) string { return d.Signed(e.Pseudomedian) })),
		[]Column[*estimate]{number("p", func(e *estimate) string { return phrase.PValue(e.PValue) })},
		adjustedColumn(v, func(e *estimate) (float64, float64) { return e.PValue, e.PAdjusted }),
		varying(v.Rows, Label("cases", func(e *estimate) string { return string(e.Cases) })),
		[]Column[*estimate]{
			number("substituted", func(e *estimate) string { return phrase.UnlessNone(e.Substituted) }),
			Label("levels", consistencyWords),
			verdictColumn(func(e *estimate) query.Verdict { return e.Verdict }),
			number("n to detect", func(e *estimate) string { return phrase.UnlessNone(e.Detect.Replicates) }),
		},
	)
	l.notes = func(e *estimate) []string { return estimateNotes(v, e) }
	tested := slices.ContainsFunc(v.Rows, func(e *estimate) bool {
		return !math.IsNaN(e.PValue) || !math.IsNaN(e.ConfLow)
	})
	method, same := list.Shared(v.Rows, func(e *estimate) query.Method { return e.Method })
	if !same {
		method = v.Of.Method
	}
	t := l.Table(v.Quantity()+", "+list.Either(tested, phrase.Method(method,
		v.Of.Confidence), list.Either(v.Tests() > 0, "with no interval", "with no interval or test")),
		v.Assumption()+"; "+phrase.CaseEvidence(v.Rows, cases)+".", v.Rows)
	isUnresolved := func(e *estimate) bool { return e.Consistency == infer.Unresolved }
	t.Remarks = list.NonEmpty(adjustment(v), list.Either(slices.ContainsFunc(v.Rows, isUnresolved), unresolved, ""),
		v.Reading, protocolSentence(v))
	return t
}

// adjustedColumn shows what the verdicts read, unless that is only the p-value again.
func adjustedColumn(v view.Comparison, p func(*estimate) (plain, adjusted float64)) []Column[*estimate] {
	differs := func(e *estimate) bool {
		plain, adjusted := p(e)
		return math.IsNaN(plain) && !math.IsNaN(adjusted)
	}
	return list.When(v.Of.Adjust != query.NoAdjustment || slices.ContainsFunc(v.Rows, differs),
		number("adjusted p", func(e *estimate) string {
			_, adjusted := p(e)
			return phrase.PValue(adjusted)
		}))
}

func relativeText(e *estimate) string {
	r := e.Relative
	if math.IsNaN(r.Percent) {
		return ""
	}
	d := phrase.Format(min(phrase.DigitsFor([]float64{r.High/2 - r.Low/2}, []float64{r.Percent}), 0).Plain)
	return list.Join(" ", d.Signed(r.Percent)+"%", d.Interval(r.Low, r.High))
}

func estimateNotes(v view.Comparison, e *estimate) []string {
	notes := phrase.Footnotes(list.Map(e.Caveats, func(c query.Caveat) query.Caveat {
		// The details have a table or a column of their own, so one footnote can serve every row.
		if c.Code == infer.DroppedFits && listsDrops(v) {
			c.Note = advice.Textf("Incomplete %s were left out, as listed below. Fits rarely fail at random: "+
				"run them again, or report how far the difference could move.", v.Of.Drop)
		} else if c.Code == infer.SubstitutedFits {
			c.Note = advice.Textf("Failed fits were scored as the fallback, " +
				"so this compares each model together with its fallback.")
		}
		return c
	}))
	return slices.Concat(notes,
		list.When(e.Verdict == query.Inconclusive && (e.ConfLow > 0 || e.ConfHigh < 0),
			"The interval excludes 0, but it is for this row alone. The verdict also allows for "+
				allowedFor(v, e.Tests)+"."),
		list.When(e.Consistency == infer.SignChanges, signChanges))
}

func allowedFor(v view.Comparison, tests int) string {
	return phrase.InWords(slices.Concat(list.When(tests > 1, "the number of tests"),
		list.When(phrase.Guarded(v.Of.Inference), "skew")))
}

// termText writes one of the two terms, which in an interaction are differences themselves.
func termText(v view.Comparison, d phrase.Format, x float64) string {
	if v.Of.Kind.Between() {
		return d.Signed(x)
	}
	return d.Plain(x)
}

func differenceColumn(v view.Comparison, d phrase.Format) Column[*estimate] {
	return number(list.Either(v.Rows[0].Summary == query.Trend, "slope", "difference"),
		func(e *estimate) string { return d.Signed(e.Estimate) })
}

func verdictColumn(verdict func(*estimate) query.Verdict) Column[*estimate] {
	return Column[*estimate]{
		render.Column{Head: "verdict"}, func(e *estimate) render.Cell { return VerdictCell(verdict(e)) },
	}
}

// adjustment says what the verdicts read, and over how many tests.
func adjustment(v view.Comparison) string {
	tests, here := slices.Max(list.Map(v.Rows, func(e *estimate) int { return e.Tests })), v.Tests()
	family := record.Count(tests, "test")
	switch {
	case here == 0:
		return ""
	case v.Of.Adjust == query.NoAdjustment:
		return list.Either(tests > 1, "Verdicts are not adjusted for the "+family+", so some may be chance.", "")
	case tests == 1:
		return "Verdicts use the adjusted p. With 1 test, it " +
			list.Either(phrase.Guarded(v.Of.Inference), "only guards against skew.", "is not adjusted.")
	case v.Of.Kind == query.Pairwise:
		family = "the pairs of each ranking, up to " + family
	case here < tests:
		family += list.Either(v.Rows[0].Summary == "", " in all conditions", " of summaries")
	}
	return "Verdicts use the adjusted p: " + phrase.AdjustmentName(v.Of.Adjust) + " over " + family +
		list.Either(phrase.Guarded(v.Of.Inference), ", after a guard against skew.", ".")
}

func marginTable(v view.Comparison) render.Table {
	d := v.Digits()
	level := 2*v.Of.Confidence - 1
	l := estimateLayout(v, v.Rows,
		[]Column[*estimate]{differenceColumn(v, d)},
		list.When(v.Margin() == 0, number("margin", func(e *estimate) string { return d.Plain(e.Margin.Size) })),
		[]Column[*estimate]{
			number(phrase.Percent(level)+" interval", func(e *estimate) string {
				return d.Interval(e.Margin.Low, e.Margin.High)
			}),
			number("p non-inf.", func(e *estimate) string { return phrase.PValue(e.Margin.PNonInferior) }),
			number("p equiv.", func(e *estimate) string { return phrase.PValue(e.Margin.PEquivalent) }),
		},
		adjustedColumn(v, func(e *estimate) (float64, float64) { return e.Margin.PEquivalent, e.Margin.PAdjusted }),
		[]Column[*estimate]{
			number("n needed", func(e *estimate) string { return phrase.UnlessNone(e.Margin.ReplicatesNeeded) }),
			verdictColumn(func(e *estimate) query.Verdict { return e.Margin.Verdict }),
		})
	alpha, tests := 1-v.Of.Confidence, v.Rows[0].Margin.Tests
	l.notes = func(e *estimate) []string {
		alone := e.Margin.PNonInferior < alpha || e.Margin.PEquivalent < alpha || e.Margin.PNonInferior > 1-alpha ||
			math.IsNaN(e.Margin.PNonInferior) && e.Margin.PEquivalent > 1-alpha/2
		return list.When(e.Margin.Verdict == query.Inconclusive && alone && allowedFor(v, tests) != "",
			"On its own this row would have a verdict, but the verdict also allows for "+allowedFor(v, tests)+".")
	}
	hasInterval := slices.ContainsFunc(v.Rows, func(e *estimate) bool { return !math.IsNaN(e.Margin.Low) })
	t := l.Table(v.Rows[0].Metric+": the same differences against "+v.MarginPhrase(),
		list.Either(hasInterval, "Each end of the interval is a one-sided "+phrase.Percent(v.Of.Confidence)+" bound.",
			""), v.Rows)
	t.Remarks = slices.Concat(
		[]string{
			"Equivalent: the difference is inside the margin on both sides. " +
				list.Either(v.Of.Kind.Between() || !v.Rows[0].Directed(),
					"Exceeds margin: it is outside the margin, on either side.",
					"Non-inferior: the harm is less than the margin."),
		},
		list.When(v.Of.Adjust != query.NoAdjustment && tests > 0,
			"The adjusted p is that of the verdict's claim, over "+record.Count(tests, "test")+"."),
		list.When(slices.ContainsFunc(v.Rows, func(e *estimate) bool { return e.Margin.ReplicatesNeeded > 0 }),
			neededRemark(v)))
	return t
}

func dropTable(v view.Comparison, rows []*estimate) render.Table {
	d := v.Digits()
	l := estimateLayout(v, rows, []Column[*estimate]{
		number(string(v.Of.Drop)+" left out", func(e *estimate) string { return phrase.Whole(e.Drop.Count) }),
		differenceColumn(v, d),
		number("could be", func(e *estimate) string { return d.Interval(e.Drop.EstimateMin, e.Drop.EstimateMax) }),
		Label("gaps in", func(e *estimate) string { return record.List(list.Map(e.Drop.By, record.Model.String), 2) }),
	})
	return l.Table(fmt.Sprintf("%s: incomplete %s left out", rows[0].Metric, v.Of.Drop),
		"The range is where the difference over all the data could be, if each gap held the lowest or the highest "+
			"score seen in those cells. It uses scores that the reported difference leaves out, "+
			"so it need not contain that difference.", rows)
}

func consistencyWords(e *estimate) string {
	return map[infer.Consistency]string{
		infer.SameSign: "all agree", infer.SignChanges: "signs differ", infer.Unresolved: "unresolved",
	}[e.Consistency]
}

const (
	signChanges = "This average hides a change of sign: " +
		"the difference is shown to be positive at some levels and negative at others. Read their rows."
	unresolved = "Unresolved: not every level shows a difference on its own, so the average may not hold at each."
)
