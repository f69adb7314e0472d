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
	changes    changesByUID
	benchmarks map[string]*keySpace
	moved      Moved
}

// Moved counts the facts that an amendment gave other labels.
type Moved struct{ Scores, Predictions, Memberships int64 }

// keySpace is the keys that a benchmark's facts will have.
type keySpace struct {
	labels  *record.Batch // to number them alike for all runs
	cases   record.Table[record.Digest]
	arrived map[factKey]arrival
}

// factKey's kind is a metric, none for a prediction, or less for each role of a membership.
type factKey struct{ kind, cell, split int32 }

// arrival is the first fact to have a key.
type arrival struct {
	from       factKey
	run, cases int32
}

func newAmender(changes changesByUID) *amender {
	return &amender{changes: changes, benchmarks: map[string]*keySpace{}}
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
		b := original.Batch
		b.Files, b.Readings, b.Content = r.Batch.Files, r.Batch.Readings, r.Batch.Content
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
	if a.benchmarks[run.Benchmark] == nil {
		a.benchmarks[run.Benchmark] = &keySpace{labels: record.NewBatch(), arrived: map[factKey]arrival{}}
	}
	space := a.benchmarks[run.Benchmark]
	oldKey, newKey, isMoved := space.keys(before), space.keys(after), moved(before, after)
	eachFact(before, func(f fact) {
		here, key := arrival{from: oldKey(f), run: int32(run.ID)}, newKey(f)
		if f.membership != none {
			here.cases = space.cases.Add(before.Memberships[f.membership].Cases)
		}
		switch there, taken := space.arrived[key]; {
		case !taken:
			if space.arrived[key] = here; isMoved(f) {
				a.moved.count(f)
			}
		case err == nil && there.from != here.from && (f.membership == none || here.cases != there.cases):
			err = collision(after, f, there.run, here.run)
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

func (s *keySpace) keys(view *record.Batch) func(fact) factKey {
	t := translate(view, s.labels)
	return func(f fact) factKey {
		switch {
		case f.metric != none:
			return factKey{t.metric(f.metric), t.cell(f.cell), t.split(f.split)}
		case f.cell != none:
			return factKey{none, t.cell(f.cell), t.split(f.split)}
		}
		m := view.Memberships[f.membership]
		role := slices.Index([]string{record.Train, record.Test, record.Preprocess, record.Tune}, m.Role)
		return factKey{
			none - 1 - int32(role), s.labels.Cells.Add(record.Cell{Condition: none, Model: m.Model}), t.split(f.split),
		}
	}
}

func collision(view *record.Batch, f fact, first, second int32) error {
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
	moved := a.moved // the rest of a is large, and can now go
	_, err := h.redo(nil, replays)
	return moved, err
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
			return slices.DeleteFunc(slices.Clone(r.amendments), func(uid string) bool {
				return slices.Contains(uids, uid)
			})
		})
		return err
	})
}
