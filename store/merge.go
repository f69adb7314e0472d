package store

import (
	"context"
	"fmt"
)

// Merger gathers the standing runs and the plans of other warehouses.
type Merger struct{ sources []mergeSource }

type mergeSource struct {
	path      string
	replays   []replay
	plans     []Plan
	uids      map[string]bool // of all its runs
	retracted []string
}

// Merged is what came from one warehouse.
type Merged struct {
	Path string
	Runs int
	Changes
	Seen  int // standing runs that were already here
	Plans int
	// Stale are runs that stand here but have since been retracted there.
	Stale []int64
}

// Add reads a warehouse into memory, so that no lock on it is held while the merge waits for its own.
func (m *Merger) Add(ctx context.Context, from *Warehouse) error {
	source := mergeSource{path: from.path, uids: map[string]bool{}}
	err := from.read(ctx, func(t *tx) error {
		for _, run := range t.runs(`true`) {
			source.uids[run.UID] = true
			if run.RetractedAt != "" {
				source.retracted = append(source.retracted, run.UID)
			} else {
				source.replays = append(source.replays, t.supplied(run))
			}
		}
		source.plans = t.plans("")
		return nil
	})
	if err == nil {
		m.sources = append(m.sources, source)
	}
	return err
}

// Merge replays, under ingest's rules, the gathered runs that this warehouse has not seen.
// It stores all of them or none. Of call, only Replace and DryRun count.
func (w *Warehouse) Merge(ctx context.Context, m *Merger, call Call) ([]Merged, error) {
	var all []Merged
	err := w.write(ctx, func(t *tx) error {
		for _, source := range m.sources {
			merged, err := t.merge(source, call.Replace)
			if err != nil {
				return err
			}
			all = append(all, merged)
		}
		if call.DryRun {
			return errRollBack
		}
		return nil
	})
	return all, err
}

func (t *tx) merge(source mergeSource, replace bool) (Merged, error) {
	merged := Merged{Path: source.path}
	for _, r := range source.replays {
		if value[bool](t, `SELECT true FROM run WHERE uid = ?`, r.run.UID) {
			merged.Seen++
			continue
		}
		// Even a run that changes nothing is recorded, or a second merge would replay it over later ones.
		w := t.beginRun(r.run, r.batch)
		w.sources = r.sources
		w.overrides = func(earlier int64) bool {
			// Between two of its own runs, the other warehouse has already decided.
			return replace || r.run.Replacing || source.uids[value[string](t, `SELECT uid FROM run WHERE id = ?`, earlier)]
		}
		if err := w.store(); err != nil {
			return merged, fmt.Errorf("%s, run %d: %w", source.path, r.run.ID, err)
		}
		if r.sources != nil {
			t.prune() // a rescore may have lost scores, and with them its need for some labels
		}
		merged.Runs++
		merged.add(w.run.Changes)
	}
	for _, uid := range source.retracted {
		merged.Stale = append(merged.Stale, rows[int64](t, `SELECT id FROM run WHERE uid = ? AND retracted_at IS NULL`, uid)...)
	}
	for _, plan := range source.plans {
		if t.addPlan(plan) {
			merged.Plans++
		}
	}
	return merged, nil
}
