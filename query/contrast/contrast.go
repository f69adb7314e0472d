// Package contrast writes questions as weights on cells. It sees labels and never a score, so that
// whatever is asked reaches the same audit and the same inference.
package contrast

import (
	"iter"
	"slices"

	"ceteris/store/record"
)

// Axis is what a comparison or ranking varies.
type Axis string

// The axes that are roles of a model.
const (
	Families   Axis = "family"
	Strategies Axis = "strategy"
	AllCells   Axis = "cell"
)

func (axis Axis) role(m *record.Model) *string {
	if axis == Families {
		return &m.Family
	}
	return &m.Strategy
}

// Of is a model's label on the axis.
func (axis Axis) Of(m record.Model) string {
	if axis == AllCells {
		return m.String()
	}
	return *axis.role(&m)
}

// Other is strategies for families, and families for strategies.
func (axis Axis) Other() Axis {
	if axis == Families {
		return Strategies
	}
	return Families
}

// With is m with another label on the axis.
func (axis Axis) With(m record.Model, label string) record.Model {
	*axis.role(&m) = label
	return m
}

// Term is a cell's weight.
type Term struct {
	record.Model
	Weight float64
}

// Sum is a weighted sum of the cells of one condition.
type Sum []Term

// Only is the sum that is one cell.
func Only(m record.Model) Sum { return Sum{{m, 1}} }

// Times scales every weight.
func (s Sum) Times(factor float64) Sum {
	scaled := slices.Clone(s)
	for i := range scaled {
		scaled[i].Weight *= factor
	}
	return scaled
}

// Difference is Left minus Right, paired on the splits of one condition.
type Difference struct {
	Condition   int // an index into the conditions that the contrast is estimated on
	Left, Right Sum
	// Together are the cells whose gaps drop a replicate or split, if more than its own.
	Together []record.Model
	// Candidate is the index of the candidate that Right is, if the contrast has any.
	Candidate int
}

// Net is the difference as one sum.
func (d Difference) Net() Sum { return slices.Concat(d.Left, d.Right.Times(-1)) }

// Models lists its own cells.
func (d Difference) Models() iter.Seq[record.Model] {
	return func(yield func(record.Model) bool) {
		for _, side := range [...]Sum{d.Left, d.Right} {
			for _, term := range side {
				if !yield(term.Model) {
					return
				}
			}
		}
	}
}

// Label is a row's keys, apart from its metric and condition.
//
//	comparison            Baseline                Versus
//	contrast              strategy (or family)    family, if whole models are compared
//	interaction           strategy                family (or a factor's later level)
//	penalty               "none"
//	penalty interaction   "none"                  family (or strategy, or a later level)
//	decomposition         strategy                family
//	pair                                          the other cell, family or strategy
type Label struct {
	record.Model
	Baseline string
	Versus   string
	Part     string  // of a decomposition: total, strategy or family
	Block    string  // what a row of blocks adds; its strategy is then empty
	Pairs    int     // the pairs of strategies that a row of blocks averages
	Summary  Summary // "" unless it joins rows; what it joins them over is then empty
}

// Contrast is one row of a comparison: the sum of its parts' estimates.
type Contrast struct {
	Label
	Condition record.Condition
	Parts     []Difference
	// Directed is set if it has a better side.
	Directed bool
	// OtherFamily is the second family of an interaction between families.
	OtherFamily string
	// Baselines are those of its strategies that stand for a choice made without the test data.
	Baselines []string
	// Candidates, if there are any, make it a comparison with whichever of them has the best mean.
	Candidates []string
	// Levels are the indexes of the rows that a summary joins.
	Levels []int
}

// In adds to a list some contrasts that were built for no condition in particular, placed in one.
func In(list []Contrast, index int, condition record.Condition, templates []Contrast) []Contrast {
	parts := make([]Difference, 0, len(templates))
	for _, c := range templates {
		first := len(parts)
		for _, part := range c.Parts {
			part.Condition = index
			parts = append(parts, part)
		}
		c.Condition, c.Parts = condition, slices.Clip(parts[first:])
		list = append(list, c)
	}
	return list
}
