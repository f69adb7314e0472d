package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"ceteris/store/record"
)

// Merged is what came from one warehouse.
type Merged struct {
	Path string
	Runs int
	Changes
	Amendments int // among the runs
	Seen       int // standing runs that were already here
	Plans      int
	// These stand here but have since been retracted there.
	Stale      []int64
	StalePlans []PlanVersion
}

// Merge replays, under ingest's rules, the standing runs of other warehouses that this one has not seen.
// It takes the warehouses one at a time, checks what it takes, changes none of them, and stores all or
// nothing. Of call, only Replace, DryRun and Scope count.
func (w *Warehouse) Merge(ctx context.Context, paths []string, call Call) ([]Merged, error) {
	for {
		sources := newSourceQueue(ctx, paths)
		all, err := w.merge(ctx, len(paths), sources.take, call)
		sources.close()
		var busy *busyError
		if !errors.As(err, &busy) {
			return all, err
		}
		// Its writer may be merging from this warehouse, so wait for it without holding this one's lock.
		if err := awaitSource(ctx, busy.path, w.Waiting); err != nil {
			return nil, err
		}
	}
}

// merger is a merge in progress. It keeps of each source only what must wait for the last.
type merger struct {
	*tx
	call       Call
	backlog    packBacklog
	results    []Merged
	retracted  [][]string // uids, by source
	plans      []arrivingPlan
	changes    changesByUID
	standing   map[string]bool // by uid, the amendments that stand here or are arriving
	distinct   []Run           // the first of each set of equal ones, since every job may have been amended alike
	hasOrphans bool
	changed    bool
}

type arrivingPlan struct {
	Plan
	from *Merged
}

func (w *Warehouse) merge(
	ctx context.Context, n int, source func(i int) (*mergeSource, error), call Call,
) ([]Merged, error) {
	m := &merger{call: call, results: make([]Merged, n), retracted: make([][]string, n)}
	err := w.write(ctx, func(t *tx) error {
		m.tx, m.changes, m.standing = t, changesByUID{}, map[string]bool{}
		m.backlog = packBacklog{tx: t, scores: map[span][]record.Score{}}
		for _, a := range t.amendments("") {
			m.noteAmendment(a)
		}
		for i := range n {
			s, err := source(i)
			if err == nil {
				m.retracted[i], err = s.retracted, m.take(s, &m.results[i])
			}
			if err = cmp.Or(t.err, err); err != nil {
				return err
			}
		}
		if err := m.finish(); err != nil || m.changed && !call.DryRun {
			return err
		}
		return errRollBack
	})
	return m.results, err
}

func (m *merger) take(source *mergeSource, merged *Merged) error {
	merged.Path = source.path
	var arriving, seen []replay
	for _, r := range source.replays {
		if value[bool](m.tx, `SELECT true FROM run WHERE uid = ?`, r.run.UID) {
			seen = append(seen, r)
		} else {
			arriving = append(arriving, r)
		}
	}
	if err := m.reconcileAmendments(source, arriving, seen); err != nil {
		return fmt.Errorf("%s: %w", source.path, err)
	}
	merged.Runs, merged.Seen = len(arriving), len(seen)
	var splits []int32
	for _, r := range arriving {
		w, err := m.mergeRun(source, r)
		if err != nil {
			return fmt.Errorf("%s, run %d: %w", source.path, r.run.ID, err)
		}
		merged.add(w.run.Changes)
		splits = append(splits, w.splitsWithCases()...)
		if r.run.Command == commandAmend {
			merged.Amendments++
			m.noteAmendment(w.run)
		}
	}
	m.storeOverlaps(splits)
	for _, p := range source.plans {
		m.plans = append(m.plans, arrivingPlan{p, merged})
	}
	return nil
}

// mergeRun records even a run that changes nothing, or a second merge would replay it over later ones.
func (m *merger) mergeRun(source *mergeSource, r replay) (*writer, error) {
	w := m.beginRun(r.run, r.Batch)
	w.sources, w.backlog = r.Sources, &m.backlog
	w.overrides = func(stored int64) bool {
		// Between two of its own runs, the other warehouse has already decided, for the later one.
		if there, shared := source.ids[value[string](m.tx, `SELECT uid FROM run WHERE id = ?`, stored)]; shared {
			return m.call.Replace || there < r.run.ID
		}
		return m.call.Replace || r.run.Replacing
	}
	err := w.store()
	m.changed = true
	m.storeOriginal(w.run.ID, r)
	m.hasOrphans = m.hasOrphans || w.droppedOrphans
	return w, err
}

func (m *merger) finish() error {
	m.backlog.flush()
	if m.hasOrphans { // a rescore has lost scores, and with them perhaps its need for some labels
		if err := m.rewrite(func(*history) error { m.prune(); return nil }); err != nil {
			return err
		}
	}
	m.mergePlans()
	for i, uids := range m.retracted {
		for _, uid := range uids {
			standing := rows[int64](m.tx, `SELECT id FROM run WHERE uid = ? AND retracted_at IS NULL`, uid)
			m.results[i].Stale = append(m.results[i].Stale, standing...)
		}
	}
	return nil
}

// mergePlans takes the versions oldest first, and leaves out one whose text was already in force
// at its time: a hundred jobs that each stored the plan have not amended it.
func (m *merger) mergePlans() {
	slices.SortStableFunc(m.plans, func(a, b arrivingPlan) int { return cmp.Compare(a.At, b.At) })
	for _, p := range m.plans {
		repeats := value[bool](m.tx, `SELECT toml = ?1 FROM plan WHERE benchmark = ?2 AND at <= ?3
			AND (retracted_at IS NULL OR retracted_at > ?3) ORDER BY at DESC LIMIT 1`, p.TOML,
			m.benchmarkID(p.Benchmark), p.At)
		if !repeats && m.addPlan(p.Plan) {
			p.from.Plans, m.changed = p.from.Plans+1, true
		}
	}
	for _, p := range m.plans {
		if p.RetractedAt == "" {
			continue
		}
		p.from.StalePlans = append(p.from.StalePlans, rows[PlanVersion](m.tx, `SELECT ? AS benchmark,
			(SELECT count(*) FROM plan WHERE benchmark = p.benchmark AND at <= p.at) AS version
			FROM plan p WHERE benchmark = ? AND at = ? AND retracted_at IS NULL`,
			p.Benchmark, m.benchmarkID(p.Benchmark), p.At)...)
	}
}
