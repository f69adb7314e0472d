package store

import (
	"cmp"
	"context"
	"slices"

	"ceteris/store/internal/fold"
	"ceteris/store/internal/journal"
	"ceteris/store/internal/projection"
	"ceteris/store/record"
)

type (
	// Scope says what to do where an amendment meets results that it has not seen. Its zero value asks.
	Scope = fold.Scope
	// Moved counts the facts that an amendment gave other labels.
	Moved = fold.Moved
)

// The scopes.
const (
	Extend = fold.Extend
	Keep   = fold.Keep
)

// Amended is what Amend did. Its run's Changed is false if there was nothing to do.
type Amended struct {
	Run
	Moved
	Plan *Plan // in force, which may still name an old label
}

// Amend changes the labels of a benchmark's stored results, as a run. Each change gives a column as the
// user spelled it; its Kind is SetFactor, or empty for a relabelling, whose kind the column then tells.
// A change that would put two results under one key is refused.
func (w *Warehouse) Amend(ctx context.Context, call Call, asked []record.Change) (Amended, error) {
	var result Amended
	e := w.newEntry(call, journal.Amend)
	err := w.write(ctx, func(t *tx) (err error) {
		s := newSnapshot(t)
		if e.Benchmark, err = s.ChooseBenchmark(call.Benchmark); err != nil {
			return err
		}
		result.Plan = InForce(s.Plans(e.Benchmark))
		state := projection.ReadState(t.Tx, t.journal, t.journal.BenchmarkID(e.Benchmark))
		asked = slices.Clone(asked)
		for i, c := range asked {
			if call.RoleOf != nil && c.Kind != record.SetFactor && !state.HasColumn(c.Column) {
				asked[i].Column = cmp.Or(call.RoleOf(s.Known(e.Benchmark).Readings, c.Column), c.Column)
			}
		}
		var mended map[*journal.Entry][]record.Change
		e.Amendment, mended, err = state.Amend(asked, t.journal.WithFacts(e.Benchmark), call.Scope, call.ReadWith)
		if err != nil || len(mended) == 0 {
			return cmp.Or(err, errRollBack)
		}
		result.Moved, e.Changed = state.Moved(e.Amendment, mended), true
		relabelled := fold.Relabelled{}
		for run, changes := range mended {
			step := journal.Step{Changes: changes, By: []string{e.UID}}
			relabelled.Change(run, append(slices.Clone(run.Steps), step))
		}
		t.journal.Append(e)
		if err := projection.Rebuild(t.Tx, t.journal, e.Benchmark, relabelled); err != nil || !call.DryRun {
			return err
		}
		e.ID = 0
		return errRollBack
	})
	result.Run = e.Run
	return result, err
}
