package store

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"ceteris/migrations"
	"ceteris/store/internal/projection"
	"ceteris/store/internal/sqltx"
	"ceteris/store/record"
)

// Repair makes again everything but the journal: tables, indexes, views and packs.
//
// SQLite cannot drop a table whose pages are broken. So the old tables are struck from the schema without being
// read, and VACUUM then leaves their pages behind.
func (w *Warehouse) Repair(ctx context.Context) error {
	err := withScratch(ctx, func(fresh *tx) error {
		return w.transact(ctx, beginWrite, func(t *tx) error {
			t.restoreDefinitions(fresh)
			v := verifier{tx: t}
			v.checkJournal()
			if !v.JournalSound {
				return record.Damagef("%s", strings.Join(v.Problems, "; "))
			}
			// REINDEX fails on a broken page, so the content gets a new index by moving to a new table.
			t.Exec(`CREATE TEMP TABLE kept_content AS SELECT * FROM content NOT INDEXED`)
			own := t.replaceDerived(fresh.schema())
			t.Exec(`INSERT INTO content SELECT * FROM temp.kept_content`)
			t.Exec(`DROP TABLE temp.kept_content`)
			if t.Err == nil {
				t.Fail(migrations.RestoreViews(context.WithoutCancel(ctx), w.db.DB))
			}
			t.Fail(t.permitted(func() error { return projection.RebuildAll(t.Tx, t.journal) }))
			for _, o := range own {
				t.Exec(o.SQL)
			}
			return nil
		})
	})
	if err != nil {
		return err
	}
	w.schemaDamage = nil
	return w.explain(w.await(ctx, `VACUUM`))
}

// editSchema changes the list of the file's objects, and leaves their pages as they are.
func (t *tx) editSchema(edit func()) {
	t.Exec(`PRAGMA writable_schema = ON`)
	edit()
	// Loading the schema would read these tables, and SQLite stops writing once it has met a broken page.
	t.Exec(`DELETE FROM sqlite_schema WHERE name GLOB 'sqlite_stat[0-9]'`)
	t.Exec(fmt.Sprint(`PRAGMA schema_version = `, sqltx.Value[int32](t.Tx, `PRAGMA schema_version`)+1))
	t.Exec(`PRAGMA writable_schema = RESET`)
}

// restoreDefinitions mends the definitions of the tables whose rows are kept. A definition is recognised by any two
// of its three texts, since the third may be the damaged one.
func (t *tx) restoreDefinitions(fresh *tx) {
	t.editSchema(func() {
		for _, name := range []string{"journal", "content", "goose_db_version", "sqlite_sequence"} {
			t.Exec(`UPDATE sqlite_schema SET type = 'table', name = ?1, tbl_name = ?1, sql = ?2
				WHERE (name IS ?1) + (tbl_name IS ?1) + (sql IS ?2) >= 2`,
				name, sqltx.Value[string](fresh.Tx, `SELECT sql FROM sqlite_schema WHERE name = ?`, name))
		}
	})
	t.Exec(`PRAGMA writable_schema = ON`) // other definitions may still be damaged
}

// replaceDerived makes empty tables in place of all but the table journal. It gives the indexes and triggers
// that users had put on them.
func (t *tx) replaceDerived(schema []schemaObject) (own []schemaObject) {
	schema = slices.DeleteFunc(schema, func(o schemaObject) bool { return o.Table == "journal" })
	for _, o := range t.schema() {
		isOnOurs := slices.ContainsFunc(schema, func(ours schemaObject) bool { return ours.Name == o.Table })
		isOurs := slices.ContainsFunc(schema, func(ours schemaObject) bool { return ours.SQL == o.SQL })
		if isOnOurs && !isOurs && !migrations.Makes(o.Name) {
			own = append(own, o)
		}
	}
	t.editSchema(func() {
		for _, o := range schema {
			t.Exec(`DELETE FROM sqlite_schema WHERE tbl_name = ?1 OR name = ?1 OR sql = ?2
				OR name GLOB 'sqlite_autoindex_' || ?1 || '_[0-9]'`, o.Name, o.SQL)
		}
	})
	for _, o := range schema {
		t.Exec(o.SQL)
	}
	return own
}
