package fold

import (
	"fmt"
	"slices"

	"ceteris/store/internal/journal"
	"ceteris/store/record"
)

// StandingSteps keeps of some steps the amendments that stand.
func StandingSteps(steps []journal.Step, stands func(uid string) bool) (rest []journal.Step) {
	for _, step := range steps {
		step.By = slices.DeleteFunc(slices.Clone(step.By), func(uid string) bool { return !stands(uid) })
		if len(step.By) > 0 {
			rest = append(rest, step)
		}
	}
	return rest
}

// MergeSteps gives the amendments of a run that two warehouses have. Equal amendments count once. Those that only
// the other warehouse has are added, unless the two have given one label different names.
func MergeSteps(here *journal.Entry, there []journal.Step) ([]journal.Step, error) {
	merged, isShared := slices.Clone(here.Steps), make([]bool, len(here.Steps))
	for _, step := range there {
		i := 0
		for i < len(isShared) && (isShared[i] || !areEqual(merged[i].Changes, step.Changes)) {
			i++
		}
		if i == len(isShared) {
			merged = append(merged, step)
			continue
		}
		by := slices.Concat(merged[i].By, step.By)
		slices.Sort(by)
		merged[i].By, isShared[i] = slices.Compact(by), true
	}
	var shared []journal.Step
	reversed := slices.Clone(there) // what a merge in the other direction would give
	for i, step := range here.Steps {
		if isShared[i] {
			shared = append(shared, step)
		} else {
			reversed = append(reversed, step)
		}
	}
	for _, c := range slices.Concat(stepChanges(merged)...) {
		label := func(steps []journal.Step) string { return through(c, stepChanges(steps)...) }
		base := label(shared)
		ours := label(here.Steps)
		theirs := label(there)
		agreed := ours
		if ours == base {
			agreed = theirs
		}
		if theirs != base && theirs != agreed || label(merged) != agreed || label(reversed) != agreed {
			return nil, fmt.Errorf("conflict: run %d was amended in both warehouses, in ways that do not agree.\n"+
				"  here:  %s\n  there: %s\nRetract the amendment that is mistaken, and merge again", here.ID,
				describeSteps(here.Steps), describeSteps(there))
		}
	}
	return merged, nil
}

func describeSteps(steps []journal.Step) string {
	return record.DescribeChanges(slices.Concat(stepChanges(steps)...))
}

// Foreign keeps of some amendments the parts that the other warehouse has not made too.
func Foreign(amendments, others []*journal.Entry) (foreign []*journal.Entry) {
	for _, a := range amendments {
		a = new(*a)
		for _, part := range parts(a.Amendment) {
			if slices.ContainsFunc(others, func(b *journal.Entry) bool { return includes(b.Amendment, part) }) {
				a.Amendment = without(a.Amendment, part)
			}
		}
		if len(a.Amendment) > 0 {
			foreign = append(foreign, a)
		}
	}
	return foreign
}

// MayTouch is false only if an amendment could change nothing in the state.
func (s *State) MayTouch(a *journal.Entry) bool {
	return slices.ContainsFunc(a.Amendment, func(c record.Change) bool { return slices.Contains(s.labelsOf(c), c.Old) })
}

// Extended gives a run's steps with those of some foreign amendments that would change it, if the scope says so.
// The two sides are "here" and "there", for the question that is asked if there is no scope.
func Extended(
	e *journal.Entry, foreign []*journal.Entry, scope Scope, runSide, amendmentSide string,
) ([]journal.Step, error) {
	steps, view := e.Steps, View(e)
	for _, a := range foreign {
		changes := unrepeated(stepChanges(steps), a.Amendment)
		i := slices.IndexFunc(changes, func(c record.Change) bool {
			isDeclared := c.Kind == record.SetFactor && slices.Contains(view.Factors, c.Column)
			return scope != Keep && !isDeclared && touches(view, c)
		})
		if i < 0 {
			continue
		}
		if scope != Extend {
			return nil, askScope("run %d %s %s, but run %d %s %s",
				e.ID, runSide, changes[i].Before(), a.ID, amendmentSide, changes[i])
		}
		steps = append(slices.Clone(steps), journal.Step{Changes: changes, By: []string{a.UID}})
		view = relabelled(view, changes)
	}
	return steps, nil
}
