package present

import (
	"fmt"
	"math"
	"slices"

	"ceteris/cmd/internal/render"
	"ceteris/query"
	"ceteris/query/audit"
	"ceteris/query/infer"
	"ceteris/query/setting"
	"ceteris/store/record"
)

func (v view) layout(rows []*estimate, columns ...[]column[*estimate]) layout[*estimate] {
	l := layout[*estimate]{columns: append(roleColumns(v.roles), slices.Concat(columns...)...)}
	if !isInteraction(v.of.Kind) || isRole(v.of.Across) {
		return l.byCondition(v.factors, rows, estimateGroup)
	}
	// The factor whose levels are compared has its own columns.
	across := string(v.of.Across)
	return l.byCondition(filtered(v.factors, func(factor string) bool { return factor != across }), rows,
		func(e *estimate) query.Group {
			g := e.Group
			g.Condition = filtered(g.Condition, func(f record.Factor) bool { return f.Name != across })
			return g
		})
}

// Pairs grow with the square of the families, and beyond this many would bury what follows them.
const pairsUnfolded = 40

// tables is the estimates, then their margin tests, what they left out, and their summaries.
func (v view) tables() []render.Block {
	tables := []render.Table{v.estimates()}
	if v.hasMargin() {
		tables = append(tables, v.marginTests())
	}
	if rows := filtered(v.rows, func(e *estimate) bool { return e.Drop.Count > 0 }); len(rows) > 0 && v.listsDrops() {
		tables = append(tables, v.drops(rows))
	}
	blocks := mapped(tables, func(t render.Table) render.Block {
		t.Folded = isInteraction(v.of.Kind) && len(t.Rows) > pairsUnfolded
		return t
	})
	for _, summaries := range v.summaryViews() {
		blocks = append(blocks, summaries.tables()...)
	}
	return blocks
}

// listsDrops is false for pairs, which all leave out what their ranking does.
func (v view) listsDrops() bool { return v.of.Kind != query.Pairwise }

func (v view) estimates() render.Table {
	d := v.digits()
	cases := func(e *estimate) audit.Cases { return e.Cases }
	l := v.layout(v.rows,
		when(len(v.of.BestOf) > 0, label("best is", func(e *estimate) string { return e.Baseline })),
		varying(v.rows, number("data sets", func(e *estimate) string { return whole(e.Replicates) })),
		when(v.term != "",
			number(v.term, func(e *estimate) string { return v.mean(d, e.Mean) }),
			number(v.reference, func(e *estimate) string { return v.mean(d, e.MeanReference) })),
		[]column[*estimate]{
			v.differenceColumn(d),
			number("interval", func(e *estimate) string { return d.interval(e.ConfLow, e.ConfHigh) }),
			number("relative", relativeText),
		},
		when(v.of.Method == query.Wilcoxon,
			number("pseudomedian", func(e *estimate) string { return d.signed(e.Pseudomedian) })),
		[]column[*estimate]{number("p", func(e *estimate) string { return pValue(e.PValue) })},
		v.adjustedColumn(func(e *estimate) (float64, float64) { return e.PValue, e.PAdjusted }),
		varying(v.rows, label("cases", func(e *estimate) string { return string(e.Cases) })),
		[]column[*estimate]{
			number("substituted", func(e *estimate) string { return unlessNone(e.Substituted) }),
			label("levels", consistencyWords),
			verdictColumn(func(e *estimate) query.Verdict { return e.Verdict }),
		},
	)
	l.notes = v.notes
	tested := slices.ContainsFunc(v.rows, func(e *estimate) bool {
		return !math.IsNaN(e.PValue) || !math.IsNaN(e.ConfLow)
	})
	method, same := shared(v.rows, func(e *estimate) query.Method { return e.Method })
	if !same {
		method = v.of.Method
	}
	t := l.table(v.quantity()+", "+either(tested, methodPhrase(method,
		v.of.Confidence), either(v.tests() > 0, "with no interval", "with no interval or test")),
		v.assumption()+"; "+caseEvidence(v.rows, cases)+".", v.rows)
	isUnresolved := func(e *estimate) bool { return e.Consistency == infer.Unresolved }
	t.Remarks = nonEmpty(v.adjustment(), either(slices.ContainsFunc(v.rows, isUnresolved), unresolved, ""), v.reading)
	return t
}

// adjustedColumn shows what the verdicts read, unless that is only the p-value again.
func (v view) adjustedColumn(p func(*estimate) (plain, adjusted float64)) []column[*estimate] {
	differs := func(e *estimate) bool {
		plain, adjusted := p(e)
		return math.IsNaN(plain) && !math.IsNaN(adjusted)
	}
	return when(v.of.Adjust != query.NoAdjustment || slices.ContainsFunc(v.rows, differs),
		number("adjusted p", func(e *estimate) string {
			_, adjusted := p(e)
			return pValue(adjusted)
		}))
}

func relativeText(e *estimate) string {
	r := e.Relative
	if math.IsNaN(r.Percent) {
		return ""
	}
	d := format(min(digitsFor([]float64{r.High/2 - r.Low/2}, []float64{r.Percent}), 0).plain)
	return joined(" ", d.signed(r.Percent)+"%", d.interval(r.Low, r.High))
}

func (v view) notes(e *estimate) []string {
	notes := footnotes(mapped(e.Caveats, func(c query.Caveat) query.Caveat {
		// The details have a table or a column of their own, so one footnote can serve every row.
		if c.Code == infer.DroppedFits && v.listsDrops() {
			c.Note = setting.Textf("Incomplete %s were left out, as listed below. Fits rarely fail at random: "+
				"run them again, or report how far the difference could move.", v.of.Drop)
		} else if c.Code == infer.SubstitutedFits {
			c.Note = setting.Textf("Failed fits were scored as the fallback, " +
				"so this compares each model together with its fallback.")
		}
		return c
	}))
	return slices.Concat(notes,
		when(e.Verdict == query.Inconclusive && (e.ConfLow > 0 || e.ConfHigh < 0),
			"The interval excludes 0, but it is for this row alone. The verdict also allows for "+
				v.allowedFor(e.Tests)+"."),
		when(e.Consistency == infer.SignChanges, signChanges))
}

func (v view) allowedFor(tests int) string {
	return inWords(slices.Concat(when(tests > 1, "the number of tests"), when(guarded(v.of.Inference), "skew")))
}

// mean writes one of the two terms, which in an interaction are differences themselves.
func (v view) mean(d format, x float64) string {
	if isInteraction(v.of.Kind) {
		return d.signed(x)
	}
	return d.plain(x)
}

func (v view) differenceColumn(d format) column[*estimate] {
	return number(either(v.rows[0].Summary == query.Trend, "slope", "difference"),
		func(e *estimate) string { return d.signed(e.Estimate) })
}

func verdictColumn(verdict func(*estimate) query.Verdict) column[*estimate] {
	return column[*estimate]{
		render.Column{Head: "verdict"}, func(e *estimate) render.Cell { return verdictCell(verdict(e)) },
	}
}

func (v view) assumption() string {
	sample := func(count func(infer.Sample) int) []int {
		return mapped(v.rows, func(e *estimate) int { return count(e.Sample) })
	}
	units := sample(func(s infer.Sample) int { return s.Size })
	seeds := sample(func(s infer.Sample) int { return s.Seeds })
	switch {
	case v.of.ByCase:
		return "Speaks of these fitted models only, on " +
			countRange(sample(func(s infer.Sample) int { return s.Cases })) + " test cases" +
			either(v.rows[0].Sample.Clustered, " in "+countRange(units)+" clusters", "") +
			either(slices.Max(seeds) > 1, ", over "+countRange(seeds)+" seeds", "")
	case v.of.Cluster != "":
		return "Assumes " + countRange(units) + " independent groups of data sets, by " + v.of.Cluster
	case v.of.Method != query.CorrectedT:
		return independence(mapped(v.rows, func(e *estimate) int { return e.Replicates }))
	}
	if splits, same := shared(v.rows, func(e *estimate) int { return len(e.Differences) }); same {
		return "Each row speaks of that data set only, from its " + record.Count(splits, "split")
	}
	return "Each row speaks of that data set only, from its splits"
}

// tests counts the view's rows that are in a family.
func (v view) tests() int {
	return len(filtered(v.rows, func(e *estimate) bool { return !math.IsNaN(e.PAdjusted) }))
}

// adjustment says what the verdicts read, and over how many tests.
func (v view) adjustment() string {
	tests, here := slices.Max(mapped(v.rows, func(e *estimate) int { return e.Tests })), v.tests()
	family := record.Count(tests, "test")
	switch {
	case here == 0:
		return ""
	case v.of.Adjust == query.NoAdjustment:
		return either(tests > 1, "Verdicts are not adjusted for the "+family+", so some may be chance.", "")
	case tests == 1:
		return "Verdicts read the adjusted p. With 1 test, it " +
			either(guarded(v.of.Inference), "only guards against skew.", "is not adjusted.")
	case v.of.Kind == query.Pairwise:
		family = "the pairs of each ranking, up to " + family
	case here < tests:
		family += either(v.rows[0].Summary == "", " in all conditions", " of summaries")
	}
	return "Verdicts read the adjusted p: " + adjustmentName(v.of.Adjust) + " over " + family +
		either(guarded(v.of.Inference), ", after a guard against skew.", ".")
}

func (v view) marginTests() render.Table {
	d := v.digits()
	level := 2*v.of.Confidence - 1
	l := v.layout(v.rows,
		[]column[*estimate]{v.differenceColumn(d)},
		when(v.margin() == 0, number("margin", func(e *estimate) string { return d.plain(e.Margin.Size) })),
		[]column[*estimate]{
			number(percent(level)+" interval", func(e *estimate) string {
				return d.interval(e.Margin.Low, e.Margin.High)
			}),
			number("p non-inf.", func(e *estimate) string { return pValue(e.Margin.PNonInferior) }),
			number("p equiv.", func(e *estimate) string { return pValue(e.Margin.PEquivalent) }),
		},
		v.adjustedColumn(func(e *estimate) (float64, float64) { return e.Margin.PEquivalent, e.Margin.PAdjusted }),
		[]column[*estimate]{
			number("n needed", func(e *estimate) string { return unlessNone(e.Margin.ReplicatesNeeded) }),
			verdictColumn(func(e *estimate) query.Verdict { return e.Margin.Verdict }),
		})
	alpha, tests := 1-v.of.Confidence, v.rows[0].Margin.Tests
	l.notes = func(e *estimate) []string {
		alone := e.Margin.PNonInferior < alpha || e.Margin.PEquivalent < alpha || e.Margin.PNonInferior > 1-alpha
		return when(e.Margin.Verdict == query.Inconclusive && alone && v.allowedFor(tests) != "",
			"On its own this row would have a verdict, but the verdict also allows for "+v.allowedFor(tests)+".")
	}
	hasInterval := slices.ContainsFunc(v.rows, func(e *estimate) bool { return !math.IsNaN(e.Margin.Low) })
	t := l.table(v.rows[0].Metric+": the same differences against "+v.marginPhrase(),
		either(hasInterval, "Each end of the interval is a one-sided "+percent(v.of.Confidence)+" bound.", ""), v.rows)
	t.Remarks = slices.Concat(
		[]string{
			"Equivalent: inside the margin on both sides." +
				either(isInteraction(v.of.Kind), "", " Non-inferior: the harm is below it."),
		},
		when(v.of.Adjust != query.NoAdjustment && tests > 0,
			"The adjusted p is that of the verdict's claim, over "+record.Count(tests, "test")+"."),
		when(slices.ContainsFunc(v.rows, func(e *estimate) bool { return e.Margin.ReplicatesNeeded > 0 }),
			"n needed: a rough count of data sets for 80% power to show non-inferiority in this row alone, "+
				"were its mean and SD true."))
	return t
}

func (v view) drops(rows []*estimate) render.Table {
	d := v.digits()
	l := v.layout(rows, []column[*estimate]{
		number(string(v.of.Drop)+" left out", func(e *estimate) string { return whole(e.Drop.Count) }),
		v.differenceColumn(d),
		number("could be", func(e *estimate) string { return d.interval(e.Drop.EstimateMin, e.Drop.EstimateMax) }),
		label("gaps in", func(e *estimate) string { return record.List(mapped(e.Drop.By, record.Model.String), 2) }),
	})
	return l.table(fmt.Sprintf("%s: incomplete %s left out", rows[0].Metric, v.of.Drop),
		"The range is where the difference could be if the gaps held the extreme values seen in those cells.", rows)
}
