package store

import (
	"cmp"
	"context"
	"fmt"
	"slices"
)

// Merger gathers the standing runs and the plans of other warehouses.
type Merger struct{ sources []mergeSource }

type mergeSource struct {
	path      string
	replays   []replay
	plans     []Plan
	ids       map[string]int64 // of all its runs, by uid
	retracted []string
}

// Merged is what came from one warehouse.
type Merged struct {
	Path string
	Runs int
	Changes
	Seen  int // standing runs that were already here
	Plans int
	// These stand here but have since been retracted there.
	Stale      []int64
	StalePlans []PlanVersion
}

// Add reads a warehouse into memory, so that no lock on it is held while the merge waits for its own.
func (m *Merger) Add(ctx context.Context, from *Warehouse) error {
	source := mergeSource{path: from.path, ids: map[string]int64{}}
	err := from.read(ctx, func(t *tx) error {
		for _, run := range t.runs(`true`) {
			source.ids[run.UID] = run.ID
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
	all := make([]Merged, len(m.sources))
	err := w.write(ctx, func(t *tx) error {
		var splits []int32
		rescored := false
		for i, source := range m.sources {
			merged := &all[i]
			merged.Path = source.path
			for _, r := range source.replays {
				if value[bool](t, `SELECT true FROM run WHERE uid = ?`, r.run.UID) {
					merged.Seen++
					continue
				}
				writer, err := t.mergeRun(source, r, call.Replace)
				if err != nil {
					return fmt.Errorf("%s, run %d: %w", source.path, r.run.ID, err)
				}
				merged.Runs++
				merged.add(writer.run.Changes)
				splits, rescored = append(splits, writer.splitsWithCases()...), rescored || r.sources != nil
			}
		}
		t.storeOverlaps(splits)
		if rescored {
			t.prune() // a rescore may have lost scores, and with them its need for some labels
		}
		t.mergePlans(m.sources, all)
		for i, source := range m.sources {
			for _, uid := range source.retracted {
				all[i].Stale = append(all[i].Stale, rows[int64](t, `SELECT id FROM run WHERE uid = ? AND retracted_at IS NULL`, uid)...)
			}
		}
		if call.DryRun {
			return errRollBack
		}
		return nil
	})
	return all, err
}

// mergeRun records even a run that changes nothing, or a second merge would replay it over later ones.
func (t *tx) mergeRun(source mergeSource, r replay, replace bool) (*writer, error) {
	w := t.beginRun(r.run, r.batch)
	w.sources = r.sources
	w.overrides = func(stored int64) bool {
		// Between two of its own runs, the other warehouse has already decided, for the later one.
		if there, shared := source.ids[value[string](t, `SELECT uid FROM run WHERE id = ?`, stored)]; shared {
			return replace || there < r.run.ID
		}
		return replace || r.run.Replacing
	}
	return w, w.store()
}

// mergePlans takes the versions oldest first, and leaves out one whose text was already in force
// at its time: a hundred jobs that each stored the plan have not amended it.
func (t *tx) mergePlans(sources []mergeSource, results []Merged) {
	type arrival struct {
		Plan
		from *Merged
	}
	var arrivals []arrival
	for i, source := range sources {
		for _, p := range source.plans {
			arrivals = append(arrivals, arrival{p, &results[i]})
		}
	}
	slices.SortStableFunc(arrivals, func(a, b arrival) int { return cmp.Compare(a.At, b.At) })
	for _, p := range arrivals {
		repeats := value[bool](t, `SELECT toml = ?1 FROM plan WHERE benchmark = ?2 AND at <= ?3
			AND (retracted_at IS NULL OR retracted_at > ?3) ORDER BY at DESC LIMIT 1`, p.TOML, t.benchmarkID(p.Benchmark), p.At)
		if !repeats && t.addPlan(p.Plan) {
			p.from.Plans++
		}
	}
	for _, p := range arrivals {
		if p.RetractedAt == "" {
			continue
		}
		p.from.StalePlans = append(p.from.StalePlans, rows[PlanVersion](t, `SELECT ? AS benchmark,
			(SELECT count(*) FROM plan WHERE benchmark = p.benchmark AND at <= p.at) AS version
			FROM plan p WHERE benchmark = ? AND at = ? AND retracted_at IS NULL`, p.Benchmark, t.benchmarkID(p.Benchmark), p.At)...)
	}
}
