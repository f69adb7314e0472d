package fold

import (
	"fmt"
	"slices"

	"ceteris/store/advice"
	"ceteris/store/internal/journal"
	"ceteris/store/record"
)

// Scope says what to do where an amendment meets results that it has not seen, and that still have its old label
// or lack its factor. Under the zero value, the command asks.
type Scope string

// The scopes.
const (
	Extend Scope = "extend" // the amendment applies to them too
	Keep   Scope = "keep"   // they stay as written
)

func askScope(format string, args ...any) error {
	return advice.Questions{{Seen: advice.Textf(format, args...), Answers: []advice.Answer{
		advice.Means("amend these results too", advice.Amendments.To(string(Extend))),
		advice.Means("leave these results as they are", advice.Amendments.To(string(Keep))),
	}}}
}

func changesOf(amendments []record.Amendment) (all [][]record.Change) {
	for _, a := range amendments {
		all = append(all, a.Changes)
	}
	return all
}

func stepChanges(steps []journal.Step) (all [][]record.Change) {
	for _, step := range steps {
		all = append(all, step.Changes)
	}
	return all
}

func includes(whole, part []record.Change) bool {
	return !slices.ContainsFunc(part, func(c record.Change) bool { return !slices.Contains(whole, c) })
}

func areEqual(a, b []record.Change) bool { return len(a) == len(b) && includes(a, b) }

// through is what some amendments, taken in turn, make of a change's old label.
func through(c record.Change, amendments ...[]record.Change) string {
	label := c.Old
	for _, changes := range amendments {
		i := slices.IndexFunc(changes, func(d record.Change) bool { return sameColumn(c, d) && d.Old == label })
		if i >= 0 {
			label = changes[i].New
		}
	}
	return label
}

func sameColumn(c, d record.Change) bool {
	return c.Column == d.Column && (c.Kind == d.Kind || c.IsOfFactor() && d.IsOfFactor())
}

// lastEqual is the index of the last amendment that makes the same changes, or -1.
func lastEqual(amendments [][]record.Change, changes []record.Change) int {
	for i, earlier := range slices.Backward(amendments) {
		if areEqual(earlier, changes) {
			return i
		}
	}
	return -1
}

// repeats reports whether the same changes are among some amendments, and the later ones have not undone them.
func repeats(amendments [][]record.Change, changes []record.Change) bool {
	i := lastEqual(amendments, changes)
	return i >= 0 && slices.ContainsFunc(changes, func(c record.Change) bool {
		return through(c, amendments[i:]...) != c.Old
	})
}

// hasMended reports whether a run has had these changes, and no later step has given it one of their old labels.
func hasMended(e *journal.Entry, changes []record.Change) bool {
	steps := stepChanges(e.Steps)
	i := lastEqual(steps, changes)
	return i >= 0 && !slices.ContainsFunc(slices.Concat(steps[i+1:]...), func(later record.Change) bool {
		return slices.ContainsFunc(changes, func(c record.Change) bool {
			return sameColumn(c, later) && c.Old == later.New
		})
	})
}

// Amend decides what an amendment does. It takes the changes as the user spelled them, and the benchmark's runs
// that have facts, with their supplies. It gives the changes that are left to make, and the runs that they mend.
//
// Repeating a standing amendment changes nothing, since a script may be run twice, and a second swap would undo
// the first. If newer runs have its old labels, the scope says whether they are meant.
func (s *State) Amend(
	asked []record.Change, runs []*journal.Entry, scope Scope,
) (changes []record.Change, mended []*journal.Entry, err error) {
	if changes, err = s.spell(asked); err != nil {
		return nil, nil, err
	}
	asked, earlier := slices.Clone(changes), changesOf(s.Amendments)
	for _, a := range slices.Backward(s.Amendments) {
		if !includes(changes, a.Changes) || !repeats(earlier, a.Changes) {
			continue
		}
		newer := slices.DeleteFunc(slices.Clone(runs), func(e *journal.Entry) bool {
			return hasMended(e, a.Changes) || !touches(View(e), a.Changes...)
		})
		switch {
		case len(newer) == 0 || scope == Keep:
			changes = slices.DeleteFunc(changes, func(c record.Change) bool { return slices.Contains(a.Changes, c) })
		case scope != Extend:
			i := slices.IndexFunc(a.Changes, func(c record.Change) bool { return touches(View(newer[0]), c) })
			return nil, nil, askScope("run %d %s already, but run %d %s. Should it be amended too?",
				a.Run, record.DescribeChanges(a.Changes), newer[0].ID, a.Changes[i].Before())
		case len(a.Changes) < len(asked):
			return nil, nil, fmt.Errorf("run %d has already made some of these changes. To apply them to newer "+
				"results, repeat only those changes. Then make the others with a second command", a.Run)
		default:
			return changes, newer, s.checkChanges(changes)
		}
	}
	if changes, err = s.needed(changes); err != nil {
		return nil, nil, err
	}
	mended = slices.DeleteFunc(slices.Clone(runs), func(e *journal.Entry) bool { return !touches(View(e), changes...) })
	return changes, mended, s.checkChanges(changes)
}

// Moved counts the current facts that an amendment of some runs gives other labels.
func (s *State) Moved(changes []record.Change, mended []*journal.Entry) (m Moved) {
	if !repeats(changesOf(s.Amendments), changes) {
		m.count(s.Current(), changes)
		return m
	}
	for _, e := range mended { // it is extended to these alone
		m.count(View(e), changes)
	}
	return m
}
