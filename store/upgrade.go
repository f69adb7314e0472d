package store

import (
	"context"
	"fmt"
	"strings"

	"ceteris/migrations"
)

// Upgrade tells of a file's change of format.
type Upgrade struct {
	From, To int
	Renamed  []migrations.Renamed
}

// readFormat is the first step of every transaction, since another process may have upgraded the file
// while this one waited for its lock. The format of an empty file is 0.
func (t *tx) readFormat(path string) error {
	found := value[struct{ Objects, Sums int }](t,
		`SELECT count(*) AS objects, count(*) FILTER (WHERE name = 'permit_new_run') AS sums FROM sqlite_schema`)
	if found.Objects == 0 {
		return t.err
	}
	t.format = value[int](t, migrations.VersionQuery)
	switch {
	case t.err != nil:
		return t.err
	case t.format > migrations.Latest:
		return fmt.Errorf("%s was written by a newer ceteris (format %d; this one reads up to %d): upgrade ceteris",
			path, t.format, migrations.Latest)
	case t.format < 1 || t.format == 1 && found.Sums > 0:
		return failure(damagef("%s is damaged: its format's number does not fit its tables", path), RestoreCopy)
	case t.format == 1:
		t.mode = unchecked
	}
	return nil
}

// checkFormat1 does what can be done for a file that has no checksums: it compares whatever is stored twice.
// Otherwise an upgrade would give checksums to damaged rows.
func (t *tx) checkFormat1(path string) error {
	if t.format != 1 {
		return nil
	}
	v := &verifier{tx: t}
	if v.stages(v.file, v.copies); len(v.problems) > 0 {
		return failure(damagef("%s is damaged, and its format has no checksums to tell which copy is right:\n  %s",
			path, strings.Join(v.problems, "\n  ")), RestoreCopy)
	}
	return t.err
}

// upgrade brings the file to the latest format, inside the write that found it older.
func (t *tx) upgrade(path string) (Upgrade, error) {
	upgrade := Upgrade{From: t.format, To: migrations.Latest}
	err := t.checkFormat1(path)
	if err == nil {
		upgrade.Renamed, err = migrations.Up(context.WithoutCancel(t.ctx), t.db.DB, t.format)
	}
	if t.format = migrations.Latest; err == nil && upgrade.From == 1 {
		for _, s := range rows[runSpan](t, `SELECT * FROM run_series`) {
			scores, _ := t.scoreRows(s.span, s.Run, s.Run)
			t.addSum(scoreTable, s.Run, stretchSum(s.span, scores))
		}
		t.repackScores() // the old packs would do, but are slower to read
		t.resum(summedTables...)
	}
	t.mode, t.cache = fromPacks, newCache()
	return upgrade, err
}
