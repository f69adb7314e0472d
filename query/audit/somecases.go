package audit

import (
	"fmt"
	"slices"

	"ceteris/query/grid"
	"ceteris/store/record"
)

// blankCasesNamed is how many of the cases without a value a finding gives.
const blankCasesNamed = 10

// blankCases says which cases made a fit's score undefined, or gives "" if that was not the cause.
func (a *auditor) blankCases(f grid.Fit) string {
	var blank []string
	for i, valued := range f.Valued(a.Metric.Name) {
		if !valued {
			blank = append(blank, f.Cases[i])
		}
	}
	if len(blank) == len(f.Cases) || len(blank) == 0 {
		return ""
	}
	return fmt.Sprintf("it has no value for %d of its %s (%s)", len(blank), record.Count(len(f.Cases), "case"),
		record.List(grid.Sorted(blank), blankCasesNamed))
}

// onlyBlankCases reports a grid with no score at all, because some cases have no value. To drop the splits with a
// gap would leave nothing.
func (a *auditor) onlyBlankCases() bool {
	if len(a.Cells) == 0 || slices.ContainsFunc(a.Cells, func(c *grid.Cell) bool { return Failures(c) < len(c.At) }) {
		return false
	}
	return len(a.Cells[0].At) > 0 && a.blankCases(a.ReadFit(a.Cells[0], a.Cells[0].At[0])) != ""
}

// truthOfSharedCases is truthMismatch for fits that need not have the same cases.
func truthOfSharedCases(a *auditor) {
	type source struct {
		cell  *grid.Cell
		fit   *grid.Fit
		index int
	}
	if a.predicted == nil {
		return
	}
	first := make([]source, len(a.predicted.TestCases))
	for index, c := range a.Cells {
		for j := range c.At {
			f := &a.predicted.Fits[index][j]
			var differing []string
			var other record.Model
			for i, id := range f.Cases {
				switch s := &first[f.Places[i]]; {
				case f.Outcomes == 0:
				case s.fit == nil:
					*s = source{c, f, i}
				case !sameCase(f.Columns[:f.Outcomes], i, s.fit.Columns[:s.fit.Outcomes], s.index):
					differing, other = append(differing, id), s.cell.Model
				}
			}
			if differing != nil {
				a.add(a.at(TruthMismatch, c.Model, c.At[j], func() string {
					return fmt.Sprintf("on %s, %s has other outcomes than %s: %s", a.place(c.At[j]), c.Model, other,
						nameCases(differing))
				}))
			}
		}
	}
}

// OnCases is the matrix of some of m's cells, scored on some cases for which they all have a value.
// It is for a matrix whose Drop is TestCases.
func (m *Matrix) OnCases(models []record.Model, keep []bool) *Matrix {
	p := m.Predicted.OnCases(models, keep)
	part := newMatrix(p.Grid, Options{Drop: TestCases, OwnSplits: m.OwnSplits}, p)
	part.SharedCases = true
	return part
}

// SameOutcomes reports whether two matrices that OnCases made for the same cases have the same outcomes.
func (m *Matrix) SameOutcomes(other *Matrix) bool {
	f, g := m.Predicted.Fits[0][0], other.Predicted.Fits[0][0]
	return len(f.Cases) == 0 || f.Outcomes+g.Outcomes == 0 ||
		len(differingOutcomes(f.Columns[:f.Outcomes], g.Columns[:g.Outcomes])) == 0
}
