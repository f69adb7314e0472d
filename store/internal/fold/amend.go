package fold

import (
	"errors"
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

// parts divides an amendment into the groups of changes that must be made at once, such as the two halves of a swap.
// A part does the same whatever else its command did, so it is parts that count as repeated.
func parts(changes []record.Change) (all [][]record.Change) {
	for rest := slices.Clone(changes); len(rest) > 0; {
		part := []record.Change{rest[0]}
		rest = rest[1:]
		for i := 0; i < len(part); i++ {
			rest = slices.DeleteFunc(rest, func(c record.Change) bool {
				isLinked := sameColumn(c, part[i]) && (c.New == part[i].Old || c.Old == part[i].New)
				if isLinked {
					part = append(part, c)
				}
				return isLinked
			})
		}
		all = append(all, part)
	}
	return all
}

func without(changes, part []record.Change) []record.Change {
	return slices.DeleteFunc(slices.Clone(changes), func(c record.Change) bool { return slices.Contains(part, c) })
}

// lastWith is the index of the last amendment that makes all of some changes, or -1.
func lastWith(amendments [][]record.Change, part []record.Change) int {
	for i, earlier := range slices.Backward(amendments) {
		if includes(earlier, part) {
			return i
		}
	}
	return -1
}

// repeats reports whether one of some amendments has made a part's changes, and the later ones have not undone them.
func repeats(amendments [][]record.Change, part []record.Change) bool {
	i := lastWith(amendments, part)
	return i >= 0 && slices.ContainsFunc(part, func(c record.Change) bool {
		return through(c, amendments[i:]...) != c.Old
	})
}

// unrepeated leaves out the parts of an amendment that repeat earlier ones.
func unrepeated(earlier [][]record.Change, changes []record.Change) []record.Change {
	for _, part := range parts(changes) {
		if repeats(earlier, part) {
			changes = without(changes, part)
		}
	}
	return changes
}

// hasMended reports whether a run's steps have made a part's changes, and have not given it an old label again.
func hasMended(steps [][]record.Change, part []record.Change) bool {
	i := lastWith(steps, part)
	return i >= 0 && !slices.ContainsFunc(slices.Concat(steps[i+1:]...), func(later record.Change) bool {
		return slices.ContainsFunc(part, func(c record.Change) bool {
			return sameColumn(c, later) && c.Old == later.New
		})
	})
}

// Amend decides what an amendment does. It takes the changes as the user spelled them, and the benchmark's runs
// that have facts, with their supplies. It gives the changes that are left to make, and those of each run it mends.
//
// Repeating a standing amendment changes nothing, since a script may be run twice, and a second swap would undo
// the first. If some runs have its old labels all the same, the scope says whether they are meant. That leaves out
// a run whose ingest has made the changes itself, which readWith tells.
func (s *State) Amend(
	asked []record.Change, runs []*journal.Entry, scope Scope, readWith func([]record.Reading, []record.Change) bool,
) (changes []record.Change, mended map[*journal.Entry][]record.Change, err error) {
	if changes, err = s.spell(asked); err != nil {
		return nil, nil, err
	}
	mended = map[*journal.Entry][]record.Change{}
	var extended []record.Change
	earlier := changesOf(s.Amendments)
	for _, a := range slices.Backward(s.Amendments) {
		for _, part := range parts(a.Changes) {
			if !includes(changes, part) || !repeats(earlier, part) {
				continue
			}
			changes = without(changes, part)
			for _, e := range runs {
				steps := stepChanges(e.Steps)
				if scope == Keep || hasMended(steps, part) || !touches(View(e), part...) {
					continue
				}
				if readWith != nil && readWith(e.Readings, part) && hasMended(slices.Insert(steps, 0, part), part) {
					continue
				}
				if scope != Extend {
					return nil, nil, askAgain(a.Run, part, e)
				}
				mended[e] = append(mended[e], part...)
				extended = append(without(extended, part), part...)
			}
		}
	}
	if changes, err = s.needed(changes); err != nil {
		return nil, nil, err
	}
	if len(extended) > 0 {
		if len(changes) > 0 {
			return nil, nil, errors.New("some of these changes have been made already. To apply them to newer " +
				"results, repeat only those changes. Then make the others with a second command")
		}
		return extended, mended, s.checkChanges(extended)
	}
	for _, e := range runs {
		if touches(View(e), changes...) {
			mended[e] = changes
		}
	}
	return changes, mended, s.checkChanges(changes)
}

// askAgain asks about a run that has an old label of a part which an amendment has made.
func askAgain(amendment int64, part []record.Change, e *journal.Entry) error {
	c := part[slices.IndexFunc(part, func(c record.Change) bool { return touches(View(e), c) })]
	if lastWith(stepChanges(e.Steps), part) >= 0 {
		return askScope("run %d %s already, in run %d too. A later amendment has given that run %s %s again. "+
			"Should it be amended a second time?", amendment, record.DescribeChanges(part), e.ID, c.Column, c.Old)
	}
	return askScope("run %d %s already, but run %d %s. Should it be amended too?",
		amendment, record.DescribeChanges(part), e.ID, c.Before())
}

// Moved counts the current facts that an amendment of some runs gives other labels.
func (s *State) Moved(changes []record.Change, mended map[*journal.Entry][]record.Change) (m Moved) {
	if len(unrepeated(changesOf(s.Amendments), changes)) > 0 {
		m.count(s.Current(), changes)
		return m
	}
	for e, own := range mended { // it is extended to these alone
		m.count(View(e), own)
	}
	return m
}
