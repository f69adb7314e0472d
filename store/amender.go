package store

import (
	"fmt"
	"slices"

	"ceteris/store/internal/codec"
	"ceteris/store/record"
)

// An amendment applies to the runs that it names, not to all that came before it: a merge can bring runs
// and amendments together in any order. The tables hold each run as amended, so that no reader need know of
// amendments, and run_original keeps what it supplied, so that they can be retracted.

// amendments lists a benchmark's standing ones, or given "" those of all, in order.
func (t *tx) amendments(benchmark string) (standing []Run) {
	for _, run := range t.runs() {
		if run.Command == commandAmend && run.stands() && (benchmark == "" || run.Benchmark == benchmark) {
			standing = append(standing, run)
		}
	}
	return t.withAmendments(standing)
}

// changesByUID holds amendments' changes.
type changesByUID map[string][]record.Change

func (c changesByUID) add(runs ...Run) changesByUID {
	for _, run := range runs {
		if run.Command == commandAmend {
			c[run.UID] = run.Amendment
		}
	}
	return c
}

func (c changesByUID) view(b *record.Batch, amendments []string) *record.Batch {
	for _, uid := range amendments {
		b = relabelled(b, c[uid])
	}
	return b
}

// amender gives runs other amendments, and notices when that puts two results under one key.
// It must be shown all the runs that could meet.
type amender struct {
	changes changesByUID
	labels  map[string]*record.Batch // by benchmark, to number them
	arrived map[factKey]arrival
	moved   Moved
}

// Moved counts the facts that an amendment gave other labels.
type Moved struct{ Scores, Predictions, Memberships int64 }

type factKey struct {
	labels              *record.Batch
	metric, cell, split int32
	role                uint8
}

type arrival struct {
	from  factKey
	run   int64
	cases record.Digest
}

func newAmender(changes changesByUID) *amender {
	return &amender{changes: changes, labels: map[string]*record.Batch{}, arrived: map[factKey]arrival{}}
}

// amend returns a run as it is under a list of amendments.
func (a *amender) amend(r replay, amendments []string) (replay, error) {
	if slices.Equal(amendments, r.amendments) {
		return r, a.watch(r.run, r.Batch, r.Batch)
	}
	original := r.Supply
	if r.original == nil {
		r.original = original.Encode()
	} else {
		var err error
		if original, err = codec.DecodeSupply(r.original); err != nil {
			return r, err
		}
		original.Batch.Files, original.Batch.Readings, original.Batch.Content = r.Batch.Files, r.Batch.Readings, r.Batch.Content
	}
	after := a.changes.view(original.Batch, amendments)
	if err := a.watch(r.run, a.changes.view(original.Batch, r.amendments), after); err != nil {
		return r, err
	}
	r.Supply = rebuilt(codec.Supply{Batch: after, Sources: original.Sources}, func(fact) bool { return true })
	if r.amendments = amendments; r.run.Command == commandRescore {
		r.Batch.Factors = nil // it must not keep one alive
	}
	return r, nil
}

// watch takes two views of a run's batch, and fails if facts that had different keys would share one.
func (a *amender) watch(run Run, before, after *record.Batch) (err error) {
	if a.labels[run.Benchmark] == nil {
		a.labels[run.Benchmark] = record.NewBatch()
	}
	oldKey, newKey, isMoved := a.keys(run, before), a.keys(run, after), moved(before, after)
	eachFact(before, func(f fact) {
		here, key := arrival{from: oldKey(f), run: run.ID}, newKey(f)
		if f.membership != none {
			here.cases = before.Memberships[f.membership].Cases
		}
		switch there, taken := a.arrived[key]; {
		case !taken:
			if a.arrived[key] = here; isMoved(f) {
				a.moved.count(f)
			}
		case err == nil && there.from != here.from && (here.cases == "" || here.cases != there.cases):
			err = collision(after, f, there.run, run.ID)
		}
	})
	return err
}

func (m *Moved) count(f fact) {
	switch {
	case f.metric != none:
		m.Scores++
	case f.cell != none:
		m.Predictions++
	default:
		m.Memberships++
	}
}

// keys numbers the facts of a view, alike for all runs.
func (a *amender) keys(run Run, view *record.Batch) func(fact) factKey {
	labels := a.labels[run.Benchmark]
	t := translate(view, labels)
	return func(f fact) factKey {
		key := factKey{labels: labels, metric: none, split: t.split(f.split)}
		if f.metric != none {
			key.metric = t.metric(f.metric)
		}
		if f.cell != none {
			key.cell = t.cell(f.cell)
			return key
		}
		m := view.Memberships[f.membership]
		key.cell = labels.Cells.Add(record.Cell{Condition: none, Model: m.Model})
		key.role = uint8(1 + slices.Index([]string{record.Train, record.Test, record.Preprocess, record.Tune}, m.Role))
		return key
	}
}

func collision(view *record.Batch, f fact, first, second int64) error {
	what := "sets of predictions"
	if f.metric != none {
		what = view.Metrics[f.metric].Name + " scores"
	} else if f.membership != none {
		what = "sets of " + view.Memberships[f.membership].Role + " cases"
	}
	from := fmt.Sprintf("from runs %d and %d", first, second)
	if first == second {
		from = fmt.Sprintf("both from run %d", first)
	}
	return failure(fmt.Errorf("collision: %s would have two %s, %s",
		view.Describe(f.model(view), f.split), what, from), RetractOne)
}

// reamend gives each standing run of some benchmarks the amendments that choose lists for it, and stores again
// every run from the first whose list has changed. It is for use in rewrite.
func (h *history) reamend(changes changesByUID, benchmarks []string, choose func(replay) []string) (Moved, error) {
	a := newAmender(changes.add(h.runs...))
	var replays []replay
	for _, run := range h.runs {
		if !run.hasFacts() || !slices.Contains(benchmarks, run.Benchmark) {
			continue
		}
		stored := h.replay(run)
		if h.err != nil {
			return Moved{}, h.err
		}
		amended, err := a.amend(stored, choose(stored))
		if err != nil {
			return Moved{}, err
		}
		if replays != nil || !slices.Equal(amended.amendments, stored.amendments) {
			replays = append(replays, amended)
		}
	}
	if replays == nil {
		return Moved{}, nil
	}
	_, err := h.redo(nil, replays)
	return a.moved, err
}

func (t *tx) retractAmendments(ids []int64, at string) error {
	return t.rewrite(func(h *history) error {
		t.markRetracted(ids, at)
		var uids, benchmarks []string
		for _, id := range ids {
			run := findRun(h.runs, id)
			uids, benchmarks = append(uids, run.UID), append(benchmarks, run.Benchmark)
		}
		_, err := h.reamend(changesByUID{}, benchmarks, func(r replay) []string {
			return slices.DeleteFunc(slices.Clone(r.amendments), func(uid string) bool { return slices.Contains(uids, uid) })
		})
		return err
	})
}
