package store

import (
	"context"
	"errors"
	"slices"

	"ceteris/migrations"
	"ceteris/store/internal/journal"
	"ceteris/store/internal/projection"
	"ceteris/store/internal/sqltx"
	"ceteris/store/record"
)

// Verdict is what a check of the whole file found.
type Verdict struct {
	Problems []string // one for each kind of damage
	// JournalSound is set if the journal matches its hashes, so that Repair can make all the rest again.
	JournalSound bool
	// SchemaSound is unset if some definition is damaged. A journal that cannot be read may then be whole.
	SchemaSound bool
	// Runs are those whose supplies are damaged, if the rest of the journal is sound.
	Runs []int64
}

// Verify checks the journal's hashes, projects it again, and compares that with the file. It changes nothing.
func (w *Warehouse) Verify(ctx context.Context) (verdict Verdict, err error) {
	err = withScratch(ctx, func(fresh *tx) error {
		return w.read(ctx, func(t *tx) error {
			v := verifier{tx: t}
			v.stage(func() { t.Fail(w.schemaDamage) })
			v.stage(t.checkPages)
			v.compareSchema(fresh)
			v.checkJournal()
			if v.JournalSound {
				v.compareProjection(fresh)
			}
			verdict = v.Verdict
			return nil
		})
	})
	return verdict, err
}

// withScratch calls use inside a transaction on an empty warehouse in memory.
func withScratch(ctx context.Context, use func(*tx) error) error {
	scratch, err := OpenScratch(ctx)
	if err != nil {
		return err
	}
	defer scratch.Close()
	var outcome error
	err = scratch.write(ctx, func(t *tx) error {
		outcome = use(t)
		return errRollBack
	})
	return errors.Join(outcome, err)
}

type verifier struct {
	*tx
	Verdict
}

// stage runs a check, and reports whether it passed. The damage that stops it is one more problem.
func (v *verifier) stage(check func()) bool {
	check()
	if !isDamage(v.Err) {
		return v.Err == nil
	}
	if !slices.Contains(v.Problems, v.Err.Error()) {
		v.Problems = append(v.Problems, v.Err.Error())
	}
	v.Err = nil
	return false
}

func (t *tx) failIfAny(what string, where []string) {
	if len(where) > 0 {
		t.Fail(record.Damagef("%s: %s", what, record.List(where, 3)))
	}
}

// checkPages checks pages and indexes. It leaves out users' tables, which may need functions that are not here.
func (t *tx) checkPages() {
	tables := sqltx.Rows[string](t.Tx,
		`SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB 'sqlite_*'`)
	own := slices.DeleteFunc(slices.Clone(tables), func(name string) bool { return !migrations.Makes(name) })
	var faults []string
	if len(own) == len(tables) {
		faults, own = sqltx.Rows[string](t.Tx, `PRAGMA integrity_check`), nil
	}
	for _, name := range own {
		faults = append(faults, sqltx.Rows[string](t.Tx, `PRAGMA integrity_check(`+name+`)`)...)
	}
	t.failIfAny("the file is corrupt", slices.DeleteFunc(faults, func(line string) bool { return line == "ok" }))
}

// checkJournal checks every entry, and all the content that the standing runs name.
func (v *verifier) checkJournal() {
	var entries []*journal.Entry
	if !v.stage(func() {
		v.journal = journal.Open(v.Tx)
		entries = v.journal.Entries("")
	}) {
		return
	}
	v.stage(v.journal.DistrustIndex)
	checked := map[record.Digest]bool{}
	for _, e := range entries {
		if e.HasFacts() && !v.stage(func() {
			v.journal.Load(e)
			for _, digest := range journal.Named(e.Supply.Batch) {
				checked[digest] = checked[digest] || v.journal.Content(digest) != nil
			}
		}) {
			v.Runs = append(v.Runs, e.ID)
		}
	}
	v.JournalSound = v.Runs == nil
}

type schemaObject struct{ Type, Name, Table, SQL string }

func (t *tx) schema() []schemaObject {
	return sqltx.Rows[schemaObject](t.Tx, `SELECT type, name, tbl_name AS "table", sql FROM sqlite_schema
		WHERE sql NOT NULL AND name NOT LIKE 'goose%' AND name NOT LIKE 'sqlite%' ORDER BY type <> 'table', rowid`)
}

// compareSchema lets users add views and tables of their own.
func (v *verifier) compareSchema(fresh *tx) {
	v.SchemaSound = v.stage(func() {
		var names []string
		actual := v.schema()
		for _, object := range fresh.schema() {
			if !slices.Contains(actual, object) {
				names = append(names, object.Name)
			}
		}
		v.failIfAny("part of the schema is missing or altered", names)
	})
}

func (v *verifier) compareProjection(fresh *tx) {
	for _, name := range v.journal.Benchmarks {
		v.stage(func() {
			p, _ := projection.Replay(fresh.Tx, v.journal, name, nil) // fails only after a relabelling
			if p.Digest() != projection.ReadState(v.Tx, v.journal, v.journal.BenchmarkID(name)).Digest() {
				v.Fail(record.Damagef("the packed copy of benchmark %s does not match its runs", name))
			}
		})
	}
	projection.WritePlans(fresh.Tx, v.journal)
	var differing []string
	for _, table := range projection.Tables() {
		if table == "pack" { // how the facts are cut into pieces depends on the order in which they came
			continue
		}
		expected := make(chan uint64, 1)
		go func() { expected <- projection.Sum(fresh.Tx, table) }()
		var actual uint64
		v.stage(func() { actual = projection.Sum(v.Tx, table) })
		if actual != <-expected {
			differing = append(differing, table)
		}
	}
	v.stage(func() { v.failIfAny("some tables do not match the journal of runs", differing) })
}
