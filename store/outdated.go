package store

import (
	"slices"

	sqlite3 "modernc.org/sqlite/lib"

	"ceteris/store/internal/codec"
	"ceteris/store/record"
)

// withoutAmended takes out of a batch the results that are stored already, under amended labels; if no
// others remain it gives nil. New results with such a label may or may not be meant as written, so it asks.
func (t *tx) withoutAmended(run Run, b *record.Batch) (*record.Batch, error) {
	amendments := t.amendments(run.Benchmark)
	if len(amendments) == 0 {
		return b, nil
	}
	applicable := withoutChanges(amendments, func(c record.Change) bool {
		return c.Kind == record.SetFactor && slices.Contains(b.Factors, c.Column) &&
			!slices.Contains(b.Lacking, c.Column)
	})
	unanswered := withoutChanges(applicable, func(c record.Change) bool {
		return isAnswered(c, b.Relabelled, amendments)
	})
	for _, amendments := range [][]Run{applicable, unanswered} {
		view := b
		for _, a := range amendments {
			view = relabelled(view, a.Amendment)
		}
		isOld := moved(b, view)
		old := rebuilt(codec.Supply{Batch: view}, isOld).Batch
		if len(old.Splits.Rows) == 0 {
			return b, nil
		}
		if t.isStored(run, old) {
			rest := rebuilt(codec.Supply{Batch: b}, func(f fact) bool { return !isOld(f) }).Batch
			if len(rest.Splits.Rows) == 0 {
				return nil, nil
			}
			return rest, nil
		}
	}
	return nil, &record.OutdatedError{Labels: t.outdated(b, unanswered)}
}

func withoutChanges(amendments []Run, drop func(record.Change) bool) []Run {
	return edited(amendments, func(r *Run) { r.Amendment = slices.DeleteFunc(slices.Clone(r.Amendment), drop) })
}

// isAnswered reports whether the user has kept a change's old label by name, or has made it by following an
// amendment, as when two labels have traded places.
func isAnswered(c record.Change, asked []record.Change, amendments []Run) bool {
	return c.Kind != record.SetFactor && slices.ContainsFunc(asked, func(a record.Change) bool {
		if c.Kind == record.RelabelRole && c.Column == record.RoleMetric {
			a.Old, a.New = record.MetricName(a.Old), record.MetricName(a.New)
		}
		followed := record.Change{Kind: c.Kind, Column: c.Column, Old: a.Old}
		return a.New == c.Old && (a.Old == a.New || through(followed, amendments) == a.New)
	})
}

// through is what some amendments, taken in turn, make of a change's old label.
func through(c record.Change, amendments []Run) string {
	label := c.Old
	for _, a := range amendments {
		i := slices.IndexFunc(a.Amendment, func(d record.Change) bool {
			return d.Column == c.Column && d.Old == label && (d.Kind == c.Kind || c.Kind == record.SetFactor)
		})
		if i >= 0 {
			label = a.Amendment[i].New
		}
	}
	return label
}

// isStored rehearses a run, and reports whether it would change nothing. It comes before any other write.
func (t *tx) isStored(run Run, b *record.Batch) bool {
	t.exec(`SAVEPOINT rehearsal`)
	rehearsal := &tx{ctx: t.ctx, db: t.db, statements: t.statements, err: t.err, format: t.format, cache: newCache()}
	w := rehearsal.beginRun(run, b)
	err := w.storeFacts()
	if sqliteCode(rehearsal.err)&0xff != sqlite3.SQLITE_CONSTRAINT { // which means that two labels met
		t.fail(rehearsal.err)
	}
	t.exec(`ROLLBACK TO rehearsal`)
	return err == nil && !w.run.Changed
}

// outdated lists the old labels that a batch has, each with a file that has it: if possible, one never seen before.
func (t *tx) outdated(b *record.Batch, amendments []Run) (all []record.Outdated) {
	seen := map[string]bool{}
	t.checked(fileTable, nil, func(r *codec.Row) {
		_, _, _, digest := r.Int(), r.Text(), r.Int(), r.Text()
		seen[digest] = true
	})
	for _, a := range amendments {
		for _, c := range a.Amendment {
			c.New = through(c, amendments)
			file, isOld := none, moved(b, relabelled(b, []record.Change{c}))
			eachFact(b, func(f fact) {
				if (file == none || seen[b.Files[file].SHA256]) && isOld(f) {
					file = int(f.place.File)
				}
			})
			if file != none && !slices.ContainsFunc(all, func(o record.Outdated) bool { return o.Change == c }) {
				all = append(all, record.Outdated{Change: c, Run: a.ID, File: b.Files[file].Path})
			}
		}
	}
	return all
}
