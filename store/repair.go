package store

import (
	"context"
	"slices"

	"ceteris/migrations"
)

// Repair makes again all that is derived from the facts: indexes, views, packs and the record of leaked cases.
// It keeps the result only if the file then verifies, and otherwise says what is still wrong.
func (w *Warehouse) Repair(ctx context.Context) (after Verdict, err error) {
	schema, err := latestSchema(ctx)
	if err != nil {
		return after, err
	}
	err = w.write(ctx, func(t *tx) error {
		v := &verifier{tx: t}
		after.FactsSound = v.stage(v.facts)
		if after.FactsSound && v.stage(func() { t.rebuild(schema) }) {
			after = t.verify(schema)
		} else {
			after.Problems = v.problems
		}
		if len(after.Problems) > 0 {
			return errRollBack
		}
		return nil
	})
	return after, err
}

var rebuiltTables = []string{"row_pack", "score_bundle", scorePackTable.name, splitPackTable.name, overlapTable.name}

func (t *tx) rebuild(schema []schemaObject) {
	actual := t.schema()
	for _, o := range schema {
		isDerived := slices.Contains(rebuiltTables, o.Name) || o.Name == "write_permit"
		if (isDerived || o.Type == "index" || o.Type == "trigger") && !slices.Contains(actual, o) {
			t.exec(`DROP ` + o.Type + ` IF EXISTS ` + o.Name)
			t.exec(o.SQL)
			actual = t.schema() // a table takes its indexes with it
		}
	}
	if t.err == nil {
		t.fail(migrations.RestoreViews(context.WithoutCancel(t.ctx), t.db.DB))
	}
	for _, name := range rebuiltTables {
		t.exec(`DELETE FROM ` + name)
	}
	for _, o := range schema {
		if o.Type == "table" {
			t.exec(`REINDEX ` + o.Name) // not all at once: a user's own index may need a collation that is not here
		}
	}
	t.reading(unchecked, func() {
		t.repackScores()
		t.repackSplits()
		t.storeOverlaps(t.splitsWithMemberships())
	})
	t.resum(summedTables...)
}
