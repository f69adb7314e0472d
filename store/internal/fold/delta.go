package fold

import (
	"slices"

	"ceteris/store/internal/codec"
	"ceteris/store/record"
)

// Delta is what applying one run added to a state. It is valid until the next run is applied.
// A condition, a metric or a definition is an index into the outline's list, and evidence is for State.Evidence.
type Delta struct {
	Conditions  []int32
	Replicates  []Label // each with its condition
	Splits      []Label // each with the id of its replicate
	Cells       []Cell
	Metrics     []int32
	Definitions []int32
	Directions  []Direction
	Columns     []Column
	Attributes  []codec.Attribute
	Series      []Series
	Predictions []Prediction
	Memberships []codec.Membership
}

// Label is a new replicate or split.
type Label struct {
	ID, Parent int32
	Text       string
}

// Cell is a new cell.
type Cell struct {
	ID, Condition int32
	record.Model
}

// Direction is a metric as the run used it.
type Direction struct {
	Index int32
	record.Metric
}

// Column is a column that has a new role.
type Column struct{ Role, Name string }

// Series is the scores that a run changed in one metric and cell, with those that they replaced.
type Series struct {
	Metric, Cell     int32
	Scores, Replaced []codec.Score
}

// RecordsAnything reports whether some score has evidence or a definition.
func (s Series) RecordsAnything() bool {
	return slices.ContainsFunc(s.Scores, func(s codec.Score) bool { return s.Evidence != 0 || s.Definition != 0 })
}

// Prediction is a prediction that the run supplied, and that stands.
type Prediction struct {
	Cell int32
	codec.Prediction
}
