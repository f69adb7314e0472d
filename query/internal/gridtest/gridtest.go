// Package gridtest holds a study in memory, so that the stages of a query can be tested with no database.
package gridtest

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"ceteris/query/contrast"
	"ceteris/query/grid"
	"ceteris/store"
	"ceteris/store/record"
)

// Score is one value of the metric "mse".
type Score struct {
	Condition        string // such as "n=10"; "" for none
	Replicate, Split string
	record.Model
	Value    float64
	Evidence record.Evidence
}

// Model reads "strategy", "family/strategy" or "family/strategy/noise".
func Model(name string) record.Model {
	parts := strings.Split(name, "/")
	if len(parts) == 1 {
		parts = []string{"f", name}
	}
	return record.Model{Family: parts[0], Strategy: parts[1], NoiseBlock: append(parts, record.NoNoise)[2]}
}

// ScoresOf is a model's scores on the replicates 1, 2, ..., which have one split each.
func ScoresOf(condition, model string, values ...float64) (scores []Score) {
	for i, x := range values {
		scores = append(scores,
			Score{Condition: condition, Replicate: strconv.Itoa(i + 1), Split: "1", Model: Model(model), Value: x})
	}
	return scores
}

// Study is a grid.Source. Methods that read predictions, cases or memberships are left out.
type Study struct {
	grid.Source
	outline  store.Study
	sheets   map[int32]*store.Sheet
	series   map[int32]*store.Series
	evidence record.Table[record.Evidence]
}

// New stores some scores.
func New(cells ...[]Score) *Study {
	s := &Study{
		outline: store.Study{Name: "test", Metrics: []store.Metric{{ID: 1, Name: "mse", Better: "lower"}}},
		sheets:  map[int32]*store.Sheet{}, series: map[int32]*store.Series{},
	}
	s.evidence.Add(record.Evidence{})
	var conditions record.Table[string]
	var models record.Table[[2]any]
	scores := slices.Concat(cells...)
	key := func(score Score) [3]string { return [3]string{score.Condition, score.Replicate, score.Split} }
	slices.SortStableFunc(scores, func(a, b Score) int {
		first, second := key(a), key(b)
		return slices.CompareFunc(first[:], second[:], record.Compare)
	})
	for _, score := range scores {
		index := conditions.Add(score.Condition)
		if int(index) == len(s.outline.Conditions) {
			s.addCondition(index+1, score.Condition)
		}
		split, cell := s.split(index+1, score), models.Add([2]any{index, score.Model})+1
		if s.series[cell] == nil {
			s.series[cell] = &store.Series{}
			s.outline.Conditions[index].Cells = append(s.outline.Conditions[index].Cells,
				store.Cell{ID: cell, Model: score.Model})
		}
		series := s.series[cell]
		series.Splits = append(series.Splits, split)
		series.Values = append(series.Values, score.Value)
		series.Evidence = append(series.Evidence, s.evidence.Add(score.Evidence))
	}
	return s
}

func (s *Study) addCondition(id int32, label string) {
	var factors []record.Factor
	for pair := range strings.FieldsSeq(label) {
		name, value, _ := strings.Cut(pair, "=")
		factors = append(factors, record.Factor{Name: name, Value: value})
		s.outline.Factors = grid.Sorted(append(s.outline.Factors, name))
	}
	s.sheets[id] = &store.Sheet{}
	s.outline.Conditions = append(s.outline.Conditions,
		store.Condition{ID: id, Factors: record.NewCondition(factors...)})
}

// split gives the index of a score's split, which is the condition's last or a new one.
func (s *Study) split(condition int32, score Score) int32 {
	own := s.sheets[condition]
	if n := len(own.Replicates); n == 0 || own.Replicates[n-1].Label != score.Replicate {
		own.Replicates = append(own.Replicates,
			store.Replicate{ID: condition<<16 + int32(n), Label: score.Replicate, First: len(own.Splits)})
	}
	r := &own.Replicates[len(own.Replicates)-1]
	if r.End == 0 || own.Splits[r.End-1].Label != score.Split {
		own.Splits = append(own.Splits, store.Split{ID: int32(len(own.Splits) + 1), Label: score.Split})
	}
	r.End = len(own.Splits)
	return int32(r.End - 1)
}

// Study implements grid.Source.
func (s *Study) Study(string) *store.Study {
	outline := s.outline
	outline.Metrics, outline.Conditions = slices.Clone(outline.Metrics), slices.Clone(outline.Conditions)
	return &outline
}

// Labels implements grid.Source.
func (s *Study) Labels(_ string, ofSplits bool) (labels []string) {
	for _, own := range s.sheets {
		for _, r := range own.Replicates {
			for _, split := range own.Splits[r.First:r.End] {
				labels = append(labels, map[bool]string{false: r.Label, true: split.Label}[ofSplits])
			}
		}
	}
	return labels
}

// Sheets implements grid.Source.
func (s *Study) Sheets(_ string, conditions []int32) (all []*store.Sheet) {
	for _, id := range conditions {
		sheet := &store.Sheet{Evidence: s.evidence.Rows, Scores: s.scores}
		if own := s.sheets[id]; own != nil {
			sheet.Replicates, sheet.Splits = slices.Clone(own.Replicates), own.Splits
		}
		all = append(all, sheet)
	}
	return all
}

func (s *Study) scores(_ int32, cells []int32) iter.Seq2[int, store.Series] {
	var all []store.Series
	for _, cell := range cells {
		all = append(all, *s.series[cell])
	}
	return slices.All(all)
}

// Design applies a selection to the study, which has no plan and no groups.
func (s *Study) Design(selection grid.Selection) (*grid.Design, error) {
	return grid.New(s, "test", nil, selection, contrast.Groups{})
}

// Grids loads every selected cell of each condition.
func Grids(d *grid.Design) (grids []*grid.Grid) {
	need := func(store.Condition) grid.Need { return grid.Need{Layout: grid.Layout{d.Stored(d.Selected)}} }
	for _, loaded := range grid.Load(d, d.Conditions, need, func(g *grid.Grid) *grid.Grid { return g }) {
		grids = append(grids, loaded.Answers...)
	}
	return grids
}
