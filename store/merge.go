package store

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"ceteris/store/advice"
	"ceteris/store/internal/fold"
	"ceteris/store/internal/journal"
	"ceteris/store/internal/projection"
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
	// Misreported is as for an Upgrade.
	Misreported bool
}

// Merge appends the standing runs of other warehouses that this one has not seen. Each may override only what it
// overrode at home. It takes the warehouses one at a time, checks what it takes, changes none of them, and stores
// all or nothing. Of call, only Replace, DryRun and Scope count.
func (w *Warehouse) Merge(ctx context.Context, paths []string, call Call) ([]Merged, error) {
	for {
		all, err := w.merge(ctx, len(paths), readAhead(ctx, paths), call)
		busy, isBusy := errors.AsType[*busyError](err)
		if !isBusy {
			return all, err
		}
		// Its writer may be merging from this warehouse, so wait for it without holding this one's lock.
		if err := awaitSource(ctx, busy.path, w.Waiting); err != nil {
			return nil, err
		}
	}
}

// merger is a merge in progress.
type merger struct {
	*tx
	call       Call
	benchmarks map[string]*mergedBenchmark
	overriders map[string][]*journal.Entry // by the uid of the run that they overrode
	rescorers  map[string]*journal.Entry   // by the uid of a run whose predictions they scored
	changed    bool
}

type mergedBenchmark struct {
	name       string
	amendments []*journal.Entry       // those that stand here
	projection *projection.Projection // nil while nothing is unsaved
	factors    *[]string              // those that it had before the present source, whose own runs need not agree
	// While some runs' labels have changed, the tables are out of date. They are made again only when needed.
	relabelled fold.Relabelled
}

func (w *Warehouse) merge(ctx context.Context, n int, read func(i int) (*source, error), call Call) ([]Merged, error) {
	results := make([]Merged, n)
	err := w.write(ctx, func(t *tx) error {
		m := &merger{
			tx: t, call: call, benchmarks: map[string]*mergedBenchmark{}, overriders: map[string][]*journal.Entry{},
			rescorers: map[string]*journal.Entry{},
		}
		for _, e := range t.journal.Entries("") {
			m.note(e)
		}
		var plans []arrivingPlan
		retracted := make([][]string, n)
		for i := range n {
			s, err := read(i)
			if err != nil {
				return err
			}
			if err := m.take(s, &results[i]); err != nil {
				return err
			}
			for _, p := range s.Plans {
				plans = append(plans, arrivingPlan{p, &results[i]})
			}
			retracted[i] = s.retracted
		}
		for _, name := range slices.Sorted(maps.Keys(m.benchmarks)) {
			if err := m.save(m.benchmarks[name]); err != nil {
				return err
			}
		}
		m.mergePlans(plans)
		for i, uids := range retracted {
			for _, uid := range uids {
				if e := t.journal.Find(uid); e != nil && e.Stands() {
					results[i].Stale = append(results[i].Stale, e.ID)
				}
			}
		}
		if !m.changed || call.DryRun {
			return errRollBack
		}
		return nil
	})
	return results, err
}

func (m *merger) benchmark(name string) *mergedBenchmark {
	if m.benchmarks[name] == nil {
		m.benchmarks[name] = &mergedBenchmark{name: name, relabelled: fold.Relabelled{}}
	}
	return m.benchmarks[name]
}

// note takes a run that is here.
func (m *merger) note(e *journal.Entry) {
	for _, uid := range e.Overrode {
		m.overriders[uid] = append(m.overriders[uid], e)
	}
	switch {
	case !e.Stands():
	case e.Command == journal.Amend:
		b := m.benchmark(e.Benchmark)
		b.amendments = append(b.amendments, e)
	case e.Command == journal.Rescore:
		m.journal.Load(e)
		for _, r := range e.Supply.Rescored {
			m.rescorers[r.Run] = e
		}
	}
}

// open gives a benchmark's projection, up to date.
func (m *merger) open(b *mergedBenchmark) (*projection.Projection, error) {
	const mostInMemory = 1 << 20 // scores; it keeps memory from growing with the number of sources
	if len(b.relabelled) > 0 || b.projection != nil && b.projection.InMemory > mostInMemory {
		if err := m.save(b); err != nil {
			return nil, err
		}
	}
	if b.projection == nil {
		b.projection = projection.Open(m.Tx, m.journal, b.name)
	}
	return b.projection, nil
}

func (m *merger) save(b *mergedBenchmark) (err error) {
	if len(b.relabelled) > 0 {
		err = projection.Rebuild(m.Tx, m.journal, b.name, b.relabelled)
	} else if b.projection != nil {
		b.projection.Save()
	}
	b.projection, b.relabelled = nil, fold.Relabelled{}
	return err
}

func (m *merger) take(s *source, merged *Merged) error {
	merged.Path, merged.Misreported = s.path, s.misreported
	var arriving []*journal.Entry
	for _, e := range s.runs {
		if here := m.journal.Find(e.UID); here == nil {
			arriving = append(arriving, e)
		} else if err := m.learn(s, here, e); err != nil {
			return fmt.Errorf("%s: %w", s.path, err)
		}
	}
	if err := m.meetAmendments(s, arriving); err != nil {
		return fmt.Errorf("%s: %w", s.path, err)
	}
	merged.Runs, merged.Seen = len(arriving), len(s.runs)-len(arriving)
	for _, b := range m.benchmarks {
		b.factors = nil
	}
	for _, e := range arriving {
		added, err := m.append(s, e)
		if err != nil {
			return fmt.Errorf("%s, run %d: %w", s.path, e.ID, err)
		}
		merged.Add(added.Changes)
		if e.Command == journal.Amend {
			merged.Amendments++
		}
	}
	return m.Err
}

// learn takes over what the source has decided about a run that is here too.
func (m *merger) learn(s *source, here, there *journal.Entry) error {
	if !here.HasFacts() {
		return nil
	}
	steps, err := fold.MergeSteps(here, fold.StandingSteps(there.Steps, m.stands))
	if err != nil {
		return err
	}
	learnt := !slices.EqualFunc(steps, here.Steps, func(a, b journal.Step) bool { return len(a.By) == len(b.By) })
	m.benchmark(here.Benchmark).relabelled.Change(here, steps)
	for _, uid := range there.Overrode {
		if slices.Contains(here.Overrode, uid) {
			continue
		}
		other := m.journal.Find(uid)
		if other != nil && other.Stands() && other.ID > here.ID && !s.precedes(here, other) {
			return fmt.Errorf("conflict: in the source, run %d replaced results of run %d, but here the results of "+
				"run %[2]d are in use. Retract the run that is mistaken, and merge again", here.ID, other.ID)
		}
		here.Overrode = append(here.Overrode, uid)
		m.overriders[uid] = append(m.overriders[uid], here)
		learnt = true
	}
	if learnt {
		m.journal.Put(here)
		m.changed = true
	}
	return nil
}

// meetAmendments lets each side's amendments reach the other side's runs, if the scope says so. An amendment
// that both sides have made, each for its own runs, has nothing left to do.
func (m *merger) meetAmendments(s *source, arriving []*journal.Entry) error {
	for _, name := range s.Benchmarks {
		b := m.benchmark(name)
		isOther := func(e *journal.Entry) bool { return e.Benchmark != name }
		own := slices.DeleteFunc(slices.Clone(arriving), isOther)
		if err := m.amendStored(s, b, fold.Foreign(amendments(own), b.amendments)); err != nil {
			return err
		}
		foreign := fold.Foreign(b.amendments, amendments(slices.DeleteFunc(slices.Clone(s.runs), isOther)))
		own = slices.DeleteFunc(own, func(e *journal.Entry) bool { return !e.HasFacts() })
		relabelled := fold.Relabelled{}
		for _, e := range own {
			relabelled.Change(e, fold.StandingSteps(e.Steps, m.stands))
			steps, err := fold.Extended(e, foreign, m.call.Scope, "there", "here")
			if err != nil {
				return err
			}
			relabelled.Change(e, steps)
		}
		if err := relabelled.CheckCollisions(own); err != nil {
			return err
		}
	}
	return nil
}

func amendments(runs []*journal.Entry) []*journal.Entry {
	return slices.DeleteFunc(slices.Clone(runs), func(e *journal.Entry) bool { return e.Command != journal.Amend })
}

func (m *merger) amendStored(s *source, b *mergedBenchmark, foreign []*journal.Entry) error {
	if len(foreign) == 0 || m.call.Scope == Keep || m.journal.BenchmarkID(b.name) == 0 {
		return nil
	}
	if len(b.relabelled) == 0 { // the labels can then rule it out, without reading any supply
		if p, err := m.open(b); err != nil || !slices.ContainsFunc(foreign, p.MayTouch) {
			return err
		}
	}
	for _, e := range m.journal.WithFacts(b.name) {
		if s.ids[e.UID] != 0 {
			continue
		}
		steps, err := fold.Extended(e, foreign, m.call.Scope, "here", "there")
		if err != nil {
			return err
		}
		b.relabelled.Change(e, steps)
	}
	return nil
}

// checkOrder refuses a run that has to come before one that is here.
func (m *merger) checkOrder(s *source, e *journal.Entry) error {
	if rescore := m.rescorers[e.UID]; rescore != nil {
		return fmt.Errorf("conflict: run %d here computed scores from the arriving predictions, "+
			"and another warehouse has since retracted those predictions.\nIf they are wrong, retract them in this "+
			"source too. If they are right, retract run %[1]d, merge, and run rescore again", rescore.ID)
	}
	for _, later := range m.overriders[e.UID] {
		switch {
		case !later.Stands() || s.precedes(later, e):
		case m.call.Replace:
			e.Overrode = append(slices.Clone(e.Overrode), later.UID)
		default:
			return advice.Errorf("conflict: run %d here has replaced results of the arriving run, "+
				"and the merge would bring the old results back.\nIf the old results are right, add %s. "+
				"If not, retract the arriving run in its own warehouse",
				later.ID, advice.Replace)
		}
	}
	return nil
}

// append keeps even a run that changes nothing, or a second merge would apply it over later ones.
func (m *merger) append(s *source, there *journal.Entry) (*journal.Entry, error) {
	e, b := new(*there), m.benchmark(there.Benchmark)
	if err := m.checkOrder(s, e); err != nil {
		return nil, err
	}
	if e.Command == journal.Amend && len(b.relabelled) > 0 {
		m.journal.Append(e) // it is projected along with the runs that it has changed
	} else {
		p, err := m.open(b)
		if err != nil {
			return nil, err
		}
		m.journal.Append(e)
		if b.factors == nil {
			b.factors = new(slices.Clone(p.Factors))
		}
		mayOverride := func(earlier *journal.Entry) bool {
			return m.call.Replace || slices.Contains(e.Overrode, earlier.UID) || s.precedes(earlier, e)
		}
		if err := p.Add(e, &fold.Judge{MayOverride: mayOverride, IsMerge: true, Factors: *b.factors}); err != nil {
			return nil, err
		}
	}
	m.journal.Put(e)
	m.note(e)
	e.Supply, e.Computed, m.changed = nil, nil, true
	return e, nil
}

type arrivingPlan struct {
	Plan
	from *Merged
}

// mergePlans takes the versions oldest first, whichever source they are from.
func (m *merger) mergePlans(all []arrivingPlan) {
	slices.SortStableFunc(all, func(a, b arrivingPlan) int { return byTime(a.Plan, b.Plan) })
	for _, p := range all {
		if m.mergePlan(p.Plan) {
			p.from.Plans, m.changed = p.from.Plans+1, true
		}
	}
	for _, p := range all {
		for i, own := range m.plans(p.Benchmark) {
			if own.At == p.At && own.RetractedAt == "" && p.RetractedAt != "" {
				p.from.StalePlans = append(p.from.StalePlans, PlanVersion{p.Benchmark, i + 1})
			}
		}
	}
	projection.WritePlans(m.Tx, m.journal)
}
