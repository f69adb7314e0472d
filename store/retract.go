package store

import (
	"context"
	"slices"

	"ceteris/store/internal/fold"
	"ceteris/store/internal/journal"
	"ceteris/store/internal/projection"
	"ceteris/store/record"
)

// Retraction is what Retract did.
type Retraction struct {
	Runs    []Run // those taken back
	Already []Run // asked for, but retracted before
	Keepers []Run // standing runs that supplied the same results, or made the same amendment, and now carry it
}

// Retract takes back some runs: it leaves what the standing runs give, taken in order.
// Unless benchmark is "", the runs must be its.
func (w *Warehouse) Retract(ctx context.Context, benchmark string, ids []int64) (Retraction, error) {
	var result Retraction
	err := w.write(ctx, func(t *tx) error {
		var benchmarks record.Table[string]
		for _, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
			if id < 1 || id > t.journal.Runs {
				return record.Usagef("there is no run %d; the last is %d (ceteris runs lists them)", id, t.journal.Runs)
			}
			switch e := t.journal.Entry(id); {
			case benchmark != "" && e.Benchmark != benchmark:
				return record.Usagef("run %d belongs to benchmark %s, not %s", id, e.Benchmark, benchmark)
			case !e.Stands():
				result.Already = append(result.Already, e.Run)
			default:
				result.Runs = append(result.Runs, e.Run)
				*e = journal.Entry{Run: e.Run}
				e.RetractedAt = w.now()
				benchmarks.Add(e.Benchmark)
			}
		}
		if len(result.Runs) == 0 {
			return errRollBack
		}
		for _, name := range benchmarks.Rows {
			keepers, err := t.withoutRetracted(name)
			if err != nil {
				return err
			}
			result.Keepers = append(result.Keepers, keepers...)
		}
		t.journal.DeleteUnused()
		return nil
	}, ids...)
	return result, err
}

// withoutRetracted projects a benchmark again, and names the runs that now carry more than they did.
func (t *tx) withoutRetracted(benchmark string) (keepers []Run, err error) {
	relabelled := fold.Relabelled{}
	counts, twins := map[*journal.Entry]Changes{}, map[string]bool{}
	for _, e := range t.journal.WithFacts(benchmark) {
		counts[e] = e.Changes
		for _, step := range e.Steps {
			if slices.ContainsFunc(step.By, func(uid string) bool { return !t.stands(uid) }) {
				for _, uid := range step.By {
					twins[uid] = true
				}
			}
		}
		relabelled.Change(e, fold.StandingSteps(e.Steps, t.stands))
	}
	if err := projection.Rebuild(t.Tx, t.journal, benchmark, relabelled); err != nil {
		return nil, err
	}
	for _, e := range t.journal.Entries(benchmark) {
		was := counts[e]
		carriesMore := e.Added+e.Replaced > was.Added+was.Replaced || e.Predictions > was.Predictions
		if e.Stands() && (twins[e.UID] || carriesMore) {
			keepers = append(keepers, e.Run)
		}
	}
	return keepers, nil
}

// stands is false for a run that has been retracted here, and so true for one that is about to arrive.
func (t *tx) stands(uid string) bool {
	e := t.journal.Find(uid)
	return e == nil || e.Stands()
}
