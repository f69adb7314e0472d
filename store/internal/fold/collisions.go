package fold

import (
	"fmt"
	"slices"

	"ceteris/store/internal/journal"
	"ceteris/store/record"
)

// seriesName is a fact's key without its split: a metric, "" for predictions or a role of cases, and a model.
type seriesName struct {
	metric, role string
	model        record.Model
}

// keySpace numbers keys alike for all runs.
type keySpace struct {
	labels *record.Batch
	series record.Table[seriesName]
	cases  record.Table[record.Digest]
}

// keys gives, for a fact of a batch, the numbers of its series and its split.
func (k *keySpace) keys(b *record.Batch) func(fact) [2]int32 {
	conditions := make([]int32, len(b.Conditions))
	replicates := make([]int32, len(b.Replicates.Rows))
	splits := make([]int32, len(b.Splits.Rows))
	for i, c := range b.Conditions {
		conditions[i] = k.labels.AddCondition(c)
	}
	for i, r := range b.Replicates.Rows {
		replicates[i] = k.labels.Replicates.Add(record.Replicate{Condition: conditions[r.Condition], Label: r.Label})
	}
	for i, p := range b.Splits.Rows {
		splits[i] = k.labels.Splits.Add(record.Split{Replicate: replicates[p.Replicate], Label: p.Label})
	}
	last, series := fact{metric: none, cell: none, membership: none}, int32(0)
	return func(f fact) [2]int32 {
		if f.metric != last.metric || f.cell != last.cell || f.membership != last.membership {
			last, series = f, k.series.Add(f.seriesName(b))
		}
		return [2]int32{series, splits[f.split]}
	}
}

func (f fact) seriesName(b *record.Batch) seriesName {
	name := seriesName{model: f.model(b)}
	if f.metric != none {
		name.metric = b.Metrics[f.metric].Name
	} else if f.membership != none {
		name.role = b.Memberships[f.membership].Role
	}
	return name
}

// arrival is a fact under its new key.
type arrival struct {
	split, run, cases int32
	from              [2]int32
}

// Relabelled holds the steps that runs had before a command gave them other labels.
type Relabelled map[*journal.Entry][]journal.Step

// Change gives a run other steps, and remembers the earlier ones if that changes its labels.
func (before Relabelled) Change(e *journal.Entry, steps []journal.Step) {
	isSame := slices.EqualFunc(e.Steps, steps, func(a, b journal.Step) bool { return areEqual(a.Changes, b.Changes) })
	if _, known := before[e]; !known && !isSame {
		before[e] = e.Steps
	}
	e.Steps = steps
}

// CheckCollisions fails if facts that had different keys would share one, even with equal values. It takes all
// the runs that could meet, with their supplies.
func (before Relabelled) CheckCollisions(runs []*journal.Entry) error {
	if len(before) == 0 {
		return nil
	}
	space := keySpace{labels: record.NewBatch()}
	var bySeries [][]arrival
	for _, e := range runs {
		view := View(e)
		newKey := space.keys(view)
		oldKey := newKey
		if steps, changed := before[e]; changed {
			oldKey = space.keys(underSteps(e.Supply.Batch, steps))
		}
		eachFact(view, func(f fact) {
			key := newKey(f)
			here := arrival{split: key[1], run: int32(e.ID), from: oldKey(f)}
			if f.membership != none { // two labels may well have listed the same cases
				here.cases = 1 + space.cases.Add(view.Memberships[f.membership].Cases)
			}
			bySeries = append(bySeries, make([][]arrival, len(space.series.Rows)-len(bySeries))...)
			bySeries[key[0]] = append(bySeries[key[0]], here)
		})
	}
	first := make([]arrival, len(space.labels.Splits.Rows)) // one series at a time, which needs no hashing
	for series, arrivals := range bySeries {
		for _, here := range arrivals {
			if there := first[here.split]; there.run == 0 {
				first[here.split] = here
			} else if there.from != here.from && (here.cases == 0 || here.cases != there.cases) {
				name := space.series.Rows[series]
				return collision(space.labels.Describe(name.model, here.split), name.plural(), there.run, here.run)
			}
		}
		for _, here := range arrivals {
			first[here.split] = arrival{}
		}
	}
	return nil
}

func (n seriesName) plural() string {
	switch {
	case n.metric != "":
		return n.metric + " scores"
	case n.role != "":
		return "sets of " + n.role + " cases"
	}
	return "sets of predictions"
}

func collision(where, what string, first, second int32) error {
	from := fmt.Sprintf("from runs %d and %d", first, second)
	if first == second {
		from = fmt.Sprintf("both from run %d", first)
	}
	return fmt.Errorf("collision: under the new labels, %s would have two %s, %s\nNothing was changed. "+
		"Choose labels that keep them apart, or retract the run that is mistaken (ceteris runs lists them)",
		where, what, from)
}

// Reapply is Apply for a run that was accepted before. If any run has been relabelled, it checks the scores of a
// rescore, which CheckCollisions cannot see because they have no labels of their own.
func (s *State) Reapply(e *journal.Entry, relabelled Relabelled) (*Delta, error) {
	if len(relabelled) == 0 || e.Command != journal.Rescore {
		return s.Apply(e, nil)
	}
	var met *journal.Entry
	delta, err := s.Apply(e, &Judge{MayOverride: func(earlier *journal.Entry) bool {
		met = earlier
		return slices.Contains(e.Overrode, earlier.UID)
	}})
	if err != nil {
		err = collision("a model", "scores on one split", int32(met.ID), int32(e.ID))
	}
	return delta, err
}
