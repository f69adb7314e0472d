package store

import (
	"cmp"
	"slices"

	"ceteris/stats/metric"
	"ceteris/store/internal/codec"
	"ceteris/store/record"
)

// Study is a benchmark's outline: everything but its replicates and scores. Its ids count from 1.
type Study struct {
	Name         string
	Metrics      []Metric
	Factors      []string
	Conditions   []Condition         // those with a cell
	WithoutCells []Condition         // and those that have only memberships
	Definitions  []record.Definition // the first is unrecorded
	// Attributes holds, by name and replicate id, the columns that are constant within each replicate.
	Attributes map[string]map[int32]string
	Varying    []string // the other columns without a role
	Overlaps   map[Overlap]bool
}

// Metric is a stored metric.
type Metric struct {
	ID       int32
	Name     string
	Better   metric.Direction
	Computed bool // some standing run has computed it from predictions
}

// Condition is a stored condition. Conditions may share their cells, so nothing may write to those.
type Condition struct {
	ID      int32
	Factors record.Condition
	Cells   []Cell
}

// Cell is a model that a condition has. Its id is the same in every condition.
type Cell struct {
	ID int32
	record.Model
}

// Overlap is a set of test cases and a set of cases used for fitting that have some in common.
type Overlap = codec.Overlap

// Study reads a benchmark's outline.
func (s *Snapshot) Study(benchmark string) *Study {
	o := s.outline(benchmark)
	study := &Study{
		Name: benchmark, Factors: slices.Clone(o.Factors), Definitions: o.Definitions, Varying: o.Varying,
		Attributes: s.attributes(benchmark), Overlaps: map[Overlap]bool{},
		Conditions: make([]Condition, 0, len(o.Conditions)),
	}
	for i, m := range o.Metrics {
		study.Metrics = append(study.Metrics, Metric{int32(i + 1), m.Name, m.Better, m.Computed})
	}
	slices.SortFunc(study.Metrics, func(a, b Metric) int { return cmp.Compare(a.Name, b.Name) })
	var cells []Cell
	for i, c := range o.Conditions {
		if i == 0 || !slices.Equal(c.Models, o.Conditions[i-1].Models) {
			cells = make([]Cell, len(c.Models))
			for j, model := range c.Models {
				cells[j] = Cell{model + 1, o.Models.Rows[model]}
			}
		}
		if condition := (Condition{int32(i + 1), c.Factors, cells}); len(cells) > 0 {
			study.Conditions = append(study.Conditions, condition)
		} else {
			study.WithoutCells = append(study.WithoutCells, condition)
		}
	}
	for _, overlap := range o.Overlaps {
		study.Overlaps[overlap] = true
	}
	return study
}

func (s *Snapshot) attributes(benchmark string) map[string]map[int32]string {
	o, all := s.outline(benchmark), map[string]map[int32]string{}
	for _, name := range o.Constant() {
		all[name] = map[int32]string{}
	}
	if len(all) == 0 {
		return all
	}
	for _, data := range slices.Concat(s.readPieces(benchmark, o.Conditions)...) {
		for _, a := range codec.AttributesOf(data) {
			if values := all[a.Name]; values != nil {
				values[a.Replicate] = a.Value
			}
		}
	}
	return all
}

// Labels lists the labels of a benchmark's replicates, or of its splits.
func (s *Snapshot) Labels(benchmark string, ofSplits bool) []string {
	if ofSplits {
		return slices.Clone(s.outline(benchmark).Splits.Rows)
	}
	return slices.Clone(s.outline(benchmark).Replicates.Rows)
}
