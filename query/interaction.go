package query

import (
	"math"
	"slices"

	"ceteris/stats"
	"ceteris/store/record"
)

// answerBetween subtracts simple comparisons from each other: for each pair of families (or
// strategies), the earlier one's minus the later one's.
func (a *asker) answerBetween(kind Kind, axis Axis, s simple) (*Comparisons, error) {
	order := *axis.labels(&s.scope.Labels)
	s.scope.MinStrategies = 2
	if axis == Families {
		order, s.scope.MinFamilies, s.scope.MinStrategies = a.design.Selected.Families, 2, 0
	}
	if len(order) < 2 {
		return nil, record.Usagef("an interaction needs more than one %s, and there is only %s", axis, order[0])
	}
	return a.collect(kind, axis, s.demand, func(e *estimator) (part Comparisons) {
		var pairs []comparison
		for _, set := range alongAxis(s.compare(e.Grid), axis, order) {
			for i, earlier := range set {
				for _, later := range set[i+1:] {
					pairs = append(pairs, subtract(earlier, later, axis))
				}
			}
			if len(set) > 2 && e.Method != CorrectedT {
				part.Overall = append(part.Overall, e.overallTest(set, axis))
			}
		}
		part.Rows = e.estimateAll(pairs)
		return part
	})
}

// alongAxis sorts comparisons into sets that differ only on an axis, each in the given order.
func alongAxis(all []comparison, axis Axis, order []string) [][]comparison {
	var rest record.Table[record.Model]
	var sets [][]comparison
	for _, c := range all {
		i := rest.Add(axis.with(c.row.Model, ""))
		if int(i) == len(sets) {
			sets = append(sets, make([]comparison, len(order)))
		}
		sets[i][slices.Index(order, *axis.role(&c.row.Model))] = c
	}
	return sets
}

func subtract(earlier, later comparison, axis Axis) comparison {
	row := earlier.row
	row.Versus = *axis.role(&later.row.Model)
	return comparison{row: row, left: term{earlier.left.plus, &earlier.right.plus}, right: term{later.left.plus, &later.right.plus}}
}

// overallTest uses the replicates (or splits) that are complete in all the cells of the set.
func (e *estimator) overallTest(set []comparison, axis Axis) OverallTest {
	var models []record.Model
	for _, c := range set {
		models = append(models, c.models()...)
	}
	kept := e.keep(models)
	test := OverallTest{Group: e.group, Model: axis.with(set[0].row.Model, ""), Baseline: set[0].row.Baseline, Levels: len(set)}
	var table [][]float64 // by replicate, then level
	constant := true
	for level, c := range set {
		for i, x := range e.differences(c, kept).values {
			if level == 0 {
				table = append(table, nil)
			}
			table[i] = append(table[i], x)
		}
		if level > 0 {
			d := e.differences(subtract(set[0], c, axis), kept)
			constant = constant && stats.Constant(d.values, d.tolerances)
		}
	}
	nan := math.NaN()
	f := stats.FTest{Statistic: nan, DF1: nan, DF2: nan, Epsilon: nan, PValue: nan}
	if test.Replicates = len(table); test.Replicates > 1 && !constant {
		f = stats.RepeatedMeasures(table)
	}
	test.Statistic, test.DF1, test.DF2, test.Epsilon, test.PValue = f.Statistic, f.DF1, f.DF2, f.Epsilon, f.PValue
	test.Caveats = e.caveats(subject{models: models, kept: kept, n: test.Replicates, constant: constant}, countCaveats)
	return test
}
