package infer

import (
	"math"
	"slices"

	"ceteris/query/contrast"
	"ceteris/query/parallel"
	"ceteris/stats"
	"ceteris/store/record"
)

// OverallTest asks whether one contrast or penalty differs at all among three or more families (or
// strategies): repeated-measures F with the Greenhouse–Geisser correction.
type OverallTest struct {
	Group
	record.Model // the role that varies is empty
	Baseline     string
	Levels       int
	Replicates   int
	Statistic    float64
	DF1, DF2     float64 // corrected
	Epsilon      float64
	PValue       float64
	PAdjusted    float64 // over the metric's overall tests
	Verdict      Verdict // Differs, Inconclusive or NotTested
	Caveats      []Caveat
}

// Overall tests each set of contrasts that differ only on an axis. Sets of two have no such test,
// and it needs independent replicates.
func (e *Engine) Overall(sets [][]contrast.Contrast, axis contrast.Axis) []OverallTest {
	if len(sets) == 0 || len(sets[0]) < 3 || !e.OverReplicates() {
		return nil
	}
	tests := make([]OverallTest, len(sets))
	parallel.ForWith(len(sets), func(i int, s *scratch) { tests[i] = e.overall(sets[i], axis, s) })
	p := make([]float64, len(tests))
	for i, test := range tests {
		p[i] = test.PValue
	}
	for i, adjusted := range e.Adjust.apply(p) {
		switch tests[i].PAdjusted = adjusted; {
		case math.IsNaN(adjusted):
			tests[i].Verdict = NotTested
		case adjusted < e.alpha():
			tests[i].Verdict = Differs
		default:
			tests[i].Verdict = Inconclusive
		}
	}
	return tests
}

// overall uses the replicates (or splits) that are complete in all the cells of the set.
func (e *Engine) overall(set []contrast.Contrast, axis contrast.Axis, s *scratch) OverallTest {
	s.nextRow()
	whole := contrast.Difference{Condition: set[0].Parts[0].Condition}
	for _, c := range set {
		whole.Left = append(whole.Left, c.Parts[0].Net()...)
	}
	all := e.bind(whole, s)
	differencesOf := func(c contrast.Contrast) differences {
		p := e.bind(c.Parts[0], s)
		p.kept = all.kept
		return p.differences(false, s)
	}

	test := OverallTest{
		Group: all.group, Model: axis.With(set[0].Model, ""), Baseline: set[0].Baseline, Levels: len(set),
	}
	var table [][]float64 // by replicate, then level
	constant := true
	for level, c := range set {
		for i, x := range differencesOf(c).values {
			if level == 0 {
				table = append(table, make([]float64, 0, len(set)))
			}
			table[i] = append(table[i], x)
		}
		if level > 0 && constant {
			d := differencesOf(contrast.Between(set[0], c, axis))
			constant = stats.Constant(d.values, d.tolerances)
		}
	}
	nan := math.NaN()
	f := stats.FTest{Statistic: nan, DF1: nan, DF2: nan, Epsilon: nan, PValue: nan}
	test.Replicates = len(table)
	test.Caveats = e.caveats(subject{
		parts: []part{all}, contrast: &set[0], measured: measurement{units: len(table), constant: constant},
	}, allCaveats)
	if test.Replicates > 1 && !constant && !slices.ContainsFunc(test.Caveats, Caveat.Withholds) {
		f = stats.RepeatedMeasures(table)
	}
	test.Statistic, test.DF1, test.DF2, test.Epsilon, test.PValue = f.Statistic, f.DF1, f.DF2, f.Epsilon, f.PValue
	return test
}
