package fold

import (
	"slices"

	"ceteris/store/internal/codec"
	"ceteris/store/internal/journal"
	"ceteris/store/record"
)

// WithoutAmended takes out of a batch the results that are stored already, under amended labels; if no others
// remain it gives nil. New results with such a label may or may not be meant as written, so it asks, with a
// *record.OutdatedError. It tries the results out on states that it gets from fresh.
func WithoutAmended(b *record.Batch, amendments []record.Amendment, fresh func() *State) (*record.Batch, error) {
	applicable := withoutChanges(amendments, func(c record.Change) bool {
		isGiven := slices.Contains(b.Factors, c.Column) && !slices.Contains(b.Lacking, c.Column)
		return c.Kind == record.SetFactor && isGiven
	})
	if len(applicable) == 0 {
		return b, nil
	}
	unanswered := withoutChanges(applicable, func(c record.Change) bool {
		return isAnswered(c, b.Relabelled, amendments)
	})
	for _, amendments := range [][]record.Amendment{applicable, unanswered} {
		view := b
		for _, a := range amendments {
			view = relabelled(view, a.Changes)
		}
		isOld := moved(b, view)
		old, facts := only(view, isOld)
		if facts == 0 {
			return b, nil
		}
		if !fresh().holds(old) {
			continue
		}
		if rest, facts := only(b, func(f fact) bool { return !isOld(f) }); facts > 0 {
			return rest, nil
		}
		return nil, nil
	}
	return nil, &record.OutdatedError{Labels: fresh().outdated(b, unanswered)}
}

func withoutChanges(amendments []record.Amendment, drop func(record.Change) bool) (rest []record.Amendment) {
	for _, a := range amendments {
		a.Changes = slices.DeleteFunc(slices.Clone(a.Changes), drop)
		if len(a.Changes) > 0 {
			rest = append(rest, a)
		}
	}
	return rest
}

// isAnswered reports whether the user has kept a change's old label by name, or has made it by following an
// amendment, as when two labels have traded places.
func isAnswered(c record.Change, asked []record.Change, amendments []record.Amendment) bool {
	return c.Kind != record.SetFactor && slices.ContainsFunc(asked, func(a record.Change) bool {
		if c.Kind == record.RelabelRole && c.Column == record.RoleMetric {
			a.Old, a.New = record.MetricName(a.Old), record.MetricName(a.New)
		}
		followed := record.Change{Kind: c.Kind, Column: c.Column, Old: a.Old}
		return a.Column == record.Name(c.Column) && a.New == c.Old &&
			(a.Old == a.New || through(followed, changesOf(amendments)...) == a.New)
	})
}

// holds reports whether a batch would change nothing. The state must not be used again.
func (s *State) holds(b *record.Batch) bool {
	trial := &journal.Entry{Run: journal.Run{ID: -1, Command: journal.Ingest}, Supply: &codec.Supply{Batch: b}}
	_, err := s.Apply(trial, &Judge{MayOverride: func(*journal.Entry) bool { return false }})
	return err == nil && !trial.Changed
}

// outdated lists the old labels that a batch has, each with a file that has it: if possible, one never seen before.
func (s *State) outdated(b *record.Batch, amendments []record.Amendment) (all []record.Outdated) {
	seen := map[string]bool{}
	for _, e := range s.journal.Entries("") {
		for _, file := range e.Files {
			seen[file.SHA256] = true
		}
	}
	for _, a := range amendments {
		for _, c := range a.Changes {
			c.New = through(c, changesOf(amendments)...)
			file, isOld := none, moved(b, relabelled(b, []record.Change{c}))
			eachFact(b, func(f fact) {
				if (file == none || seen[b.Files[file].SHA256]) && isOld(f) {
					file = int(f.place.File)
				}
			})
			if file != none && !slices.ContainsFunc(all, func(o record.Outdated) bool { return o.Change == c }) {
				all = append(all, record.Outdated{Change: c, Run: a.Run, File: b.Files[file].Path})
			}
		}
	}
	return all
}
