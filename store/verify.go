package store

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ceteris/migrations"
	"ceteris/store/record"
)

// Verdict is what a check of the whole file found.
type Verdict struct {
	Problems []string // one for each kind of damage
	// FactsSound is set if the facts match their checksums, so that the damage is in what Repair makes again.
	FactsSound bool
	// Runs are those whose scores are damaged, if nothing else is.
	Runs []int64
}

// Verify checks the file, the facts, and everything derived from them. It changes nothing.
func (w *Warehouse) Verify(ctx context.Context) (verdict Verdict, err error) {
	schema, err := latestSchema(ctx)
	if err != nil {
		return verdict, err
	}
	err = w.read(ctx, func(t *tx) error {
		verdict = t.verify(schema)
		return nil
	})
	return verdict, err
}

func (t *tx) verify(schema []schemaObject) Verdict {
	v := &verifier{tx: t}
	v.stage(v.file)
	v.stage(func() { v.schema(schema) })
	sound := v.stage(v.facts)
	if v.stage(v.derivedSums); len(v.problems) == 0 {
		sound = v.stages(v.relations, v.copies, v.computed)
	}
	if len(v.badRuns) < len(v.problems) {
		v.badRuns = nil
	}
	return Verdict{slices.Compact(v.problems), sound, v.badRuns}
}

type verifier struct {
	*tx
	problems []string
	badRuns  []int64 // whose scores do not match
}

func (v *verifier) report(what string, where []string) {
	if len(where) > 0 {
		v.problems = append(v.problems, what+": "+record.List(where, 3))
	}
}

// stage runs a check, and reports whether it passed. Damage that stops it is one more problem.
func (v *verifier) stage(check func()) bool {
	before := len(v.problems)
	if check(); isDamage(v.err) {
		v.problems = append(v.problems, v.err.Error())
		v.err, v.cache, v.sums = nil, newCache(), sums{}
	}
	return len(v.problems) == before
}

// stages runs checks, each of which relies on the ones before it.
func (v *verifier) stages(checks ...func()) bool {
	return !slices.ContainsFunc(checks, func(check func()) bool { return !v.stage(check) })
}

func (v *verifier) file() { v.report("the file is corrupt", v.structuralFaults()) }

// ownTables selects the names of the tables that are not a user's.
func ownTables() string {
	names := []string{scoreTable.name, "row_checksum", "row_pack", "score_bundle", "write_permit", "goose_db_version"}
	for _, tb := range summedTables {
		names = append(names, tb.name)
	}
	return `SELECT name FROM sqlite_schema WHERE type = 'table' AND name IN ('` + strings.Join(names, `', '`) + `')`
}

// structuralFaults checks pages and indexes. It leaves out users' tables, which may need functions that are not here.
func (t *tx) structuralFaults() (faults []string) {
	if value[bool](t, `SELECT true FROM sqlite_schema
		WHERE type = 'table' AND name NOT GLOB 'sqlite_*' AND name NOT IN (`+ownTables()+`)`) {
		for _, name := range rows[string](t, ownTables()) {
			faults = append(faults, rows[string](t, `PRAGMA integrity_check(`+name+`)`)...)
		}
	} else {
		faults = rows[string](t, `PRAGMA integrity_check`)
	}
	return slices.DeleteFunc(faults, func(line string) bool { return line == "ok" })
}

type schemaObject struct{ Type, Name, SQL string }

func (t *tx) schema() []schemaObject {
	return rows[schemaObject](t, `SELECT type, name, sql FROM sqlite_schema
		WHERE sql NOT NULL AND name NOT LIKE 'goose%' AND name NOT LIKE 'sqlite%'`)
}

func latestSchema(ctx context.Context) (schema []schemaObject, err error) {
	fresh, err := OpenScratch(ctx)
	if err != nil {
		return nil, err
	}
	err = fresh.read(ctx, func(t *tx) error {
		schema = t.schema()
		return nil
	})
	return schema, errors.Join(err, fresh.Close())
}

// schema lets users add views and tables of their own.
func (v *verifier) schema(expected []schemaObject) {
	actual := v.tx.schema()
	var names []string
	for _, object := range expected {
		if v.format == migrations.Latest && !slices.Contains(actual, object) {
			names = append(names, object.Name)
		}
	}
	v.report("part of the schema is missing or altered", names)
}

// facts checks every fact against its checksum, and reads nothing derived.
func (v *verifier) facts() {
	v.reading(fromRows, func() {
		h := v.history()
		unlisted := value[int](v.tx, `SELECT count(*) FROM score`)
		for _, run := range h.runs {
			if v.err != nil {
				return
			}
			sound := v.stage(func() {
				for _, scores := range h.ownScores(run.ID, h.rowsOf(run.ID).spans) {
					unlisted -= len(scores)
				}
			})
			if !sound {
				v.badRuns = append(v.badRuns, run.ID)
			}
		}
		if unlisted > 0 {
			v.report("scores belong to no run", []string{record.Count(unlisted, "row")})
		}
	})
	var id int32
	var digest, data blob
	var changed []string
	v.scan(`SELECT id, sha256, data FROM content`, nil, []any{&id, &digest, &data}, func() bool {
		if record.DigestOf(data) != record.Digest(digest) {
			changed = append(changed, fmt.Sprint("content ", id))
		}
		return true
	})
	v.report("cases or predictions do not match their SHA-256", changed)
}

func (v *verifier) derivedSums() {
	for _, tb := range summedTables {
		if tb.packed || slices.Contains(derivedTables, tb) {
			v.stage(func() { v.checked(tb, nil, nil) })
		}
	}
}

// relationChecks each select a description of the rows that break a rule.
var relationChecks = []struct{ what, query string }{
	{"rows refer to rows that are missing",
		`SELECT DISTINCT "table" || ' to ' || parent FROM (` + ownTables() + `) t, pragma_foreign_key_check(t.name)`},
	{"a retracted run still has facts",
		`SELECT 'run ' || id FROM run WHERE retracted_at NOT NULL AND id IN (SELECT run FROM run_series
			UNION SELECT run FROM score_echo UNION SELECT run FROM prediction UNION SELECT run FROM prediction_echo
			UNION SELECT run FROM membership UNION SELECT run FROM run_column UNION SELECT run FROM run_metric
			UNION SELECT run FROM attribute)`},
	{"a run does not have the scores that it stored",
		`SELECT 'run ' || id FROM run
			LEFT JOIN (SELECT run, count(*) AS n, count(value) AS results FROM score GROUP BY run) ON run = id
			WHERE retracted_at IS NULL AND (added + replaced, failed) <> (coalesce(n, 0), coalesce(n - results, 0))`},
	{"a run does not have the cases that it stored",
		`SELECT 'run ' || r.id FROM run r WHERE retracted_at IS NULL AND (
			memberships > (SELECT total(size) FROM membership WHERE run = r.id) OR
			predictions > (SELECT total(n_test) FROM prediction p JOIN evidence e ON e.id = p.evidence
				WHERE run = r.id))`},
	{"a fact joins a cell and a split of different conditions",
		`SELECT DISTINCT 'cell ' || c.id
			FROM (SELECT cell, split FROM score UNION ALL SELECT cell, split FROM prediction) f
			JOIN cell c ON c.id = f.cell JOIN split p ON p.id = f.split JOIN replicate r ON r.id = p.replicate
			WHERE r.condition <> c.condition`},
}

// relations finds what checksums cannot: rows that were wrong before they were summed.
func (v *verifier) relations() {
	for _, check := range relationChecks {
		v.report(check.what, rows[string](v.tx, check.query))
	}
}
