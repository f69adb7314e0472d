package store_test

import (
	"slices"
	"testing"

	"ceteris/store"
	"ceteris/store/record"
)

func (w warehouse) addScore(replicate string, value float64, readings ...record.Reading) (store.Run, error) {
	b := record.NewBatch()
	b.Readings, b.Metrics = readings, []record.Metric{{Name: "mse", Better: "lower"}}
	b.AddCondition(nil)
	b.Replicates.Add(record.Replicate{Label: replicate})
	b.Splits.Add(record.Split{Label: record.FirstLabel})
	b.Cells.Add(record.Cell{Model: record.Model{Family: "f", Strategy: "s", NoiseBlock: record.NoNoise}})
	b.Series = []record.Series{{Scores: []record.Score{{Value: value}}}}
	return w.Ingest(w.t.Context(), store.Call{Benchmark: record.DefaultLabel}, b)
}

func TestReadingsFollowTheirRuns(t *testing.T) {
	w, other := newWarehouse(t), newWarehouse(t)
	read := func(rules string, run int64) record.Reading {
		return record.Reading{Header: "h", Rules: rules, Run: run}
	}
	expect := func(w warehouse, want ...record.Reading) {
		t.Helper()
		got := look(w, func(s *store.Snapshot) record.Known { return s.Known(record.DefaultLabel) }).Readings
		if w.verify(); !slices.Equal(got, want) {
			t.Errorf("the readings are %v, want %v", got, want)
		}
	}
	for i, rules := range []string{"x", "y", "x"} {
		must(w.addScore(string(rune('1'+i)), 1, read(rules, 0)))(t)
	}
	expect(w, read("y", 2), read("x", 3))
	must(w.Amend(t.Context(), store.Call{}, []record.Change{{Column: "family", Old: "f", New: "g"}}))(t)
	must(w.Retract(t.Context(), "", []int64{1}))(t)
	must(other.merge(store.Call{}, w))(t)
	expect(other, read("y", 1), read("x", 2))
	must(w.Retract(t.Context(), "", []int64{3}))(t)
	expect(w, read("y", 2))
}

func TestAResultThatDiffersOnlyByRoundingIsTheSame(t *testing.T) {
	w := newWarehouse(t)
	must(w.addScore("1", 1.0/3))(t)
	if run := must(w.addScore("1", 0.333333333333333))(t); run.Changed {
		t.Error("15 digits made another result")
	}
	if _, err := w.addScore("1", 0.333333333333); err == nil {
		t.Error("12 digits made no conflict")
	}
}
