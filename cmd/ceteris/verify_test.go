package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// plantedDamage pairs a statement on everyTable's warehouse with what verify must say of it.
var plantedDamage = [][2]string{
	{`DROP VIEW scores`, "schema is missing or altered: scores"},
	{`DROP INDEX prediction_by_run`, "schema is missing or altered"},
	{`ALTER TABLE score ADD COLUMN extra TEXT`, "schema is missing or altered"},
	{`PRAGMA ignore_check_constraints = on; UPDATE run_metric SET better = 'best'`, "the file is corrupt"},
	{`DELETE FROM split WHERE id = 1`, "score to split"},
	{`DELETE FROM cell WHERE id = 1`, "rows that are missing"},
	{`DELETE FROM content WHERE id IN (SELECT data FROM prediction)`, "prediction to content"},
	{`DELETE FROM run WHERE id = 1`, "rows that are missing"},
	{`UPDATE run SET retracted_at = at WHERE id = 1`, "a retracted run still has facts"},
	{`UPDATE attribute SET run = 3 WHERE run = 2`, "a retracted run still has facts"},
	{`DELETE FROM score WHERE run = 1 AND split = 1`, "does not have the scores that it stored"},
	{`UPDATE score SET value = NULL WHERE run = 2`, "does not have the scores that it stored"},
	{`DELETE FROM score_echo WHERE run = 2`, "repeated scores"},
	{`DELETE FROM score_echo WHERE run = 2 AND cell = 1`, "repeated scores"},
	{`DELETE FROM membership WHERE size = 2`, "does not have the cases"},
	{`DELETE FROM prediction WHERE run = 4`, "does not have the cases"},
	{`DELETE FROM run_series WHERE run = 1`, "outside their run's index"},
	{`DELETE FROM run_metric WHERE run = 1`, "outside their run's index"},
	{`UPDATE cell SET condition = 2, family = 'moved' WHERE id = 1`, "different conditions"},
	{`UPDATE factor SET value = '51' WHERE value = '50'`, "label is not its factors"},
	{`UPDATE content SET data = zeroblob(length(data)) WHERE id IN (SELECT data FROM prediction)`, "content does not match"},
	{`UPDATE evidence SET n_train = 81 WHERE n_train = 80`, "evidence does not match"},
	{`UPDATE score SET value = value + 1e-15 WHERE run = 2`, "packed scores differ"},
	{`UPDATE score SET definition = NULL WHERE run = 2`, "packed scores differ"},
	{`UPDATE replicate SET label = 'other' WHERE id = 1`, "packed splits differ"},
	{`UPDATE split_pack SET data = x'0109'`, "undecodable"},
	{`DELETE FROM score_pack WHERE cell = 1`, "packed scores differ"},
	{`UPDATE score_pack SET first_split = 2 WHERE cell = 1`, "packed scores differ"},
	{`UPDATE score_pack SET data = x'04'`, "undecodable"},
	{`UPDATE score_echo SET data = x'04'`, "undecodable"},
	{`UPDATE membership SET size = 3`, "membership's size"},
	{`DELETE FROM overlap`, "an overlap is missing"},
	{`INSERT INTO overlap SELECT min(cases), max(cases) FROM membership`, "share no case"},
	{`UPDATE prediction SET data = (SELECT min(data) FROM prediction)`, "does not follow from its predictions"},
}

func TestVerifyFindsPlantedDamage(t *testing.T) {
	t.Parallel()
	sound := everyTable(t)
	connect(t, sound.db, `CREATE VIEW mine AS SELECT * FROM scores`).Close() // which is no damage
	contains(t, sound.ok("verify"), "is sound")
	for _, damage := range plantedDamage {
		t.Run(damage[0], func(t *testing.T) {
			s := newStudy(t)
			connect(t, s.file("ceteris.db", readFile(t, sound.db)), `PRAGMA synchronous = off`, damage[0]).Close()
			before := readFile(t, s.db)
			s.exits(exitFailed, line("verify"), "is damaged", damage[1])
			if readFile(t, s.db) != before {
				t.Error("verify changed the file")
			}
		})
	}
}

// TestDamagedBytesNeverPanic also demands that verify passes no file whose current scores have changed.
func TestDamagedBytesNeverPanic(t *testing.T) {
	t.Parallel()
	const values = "SELECT value FROM scores ORDER BY value"
	// A new warehouse has other run ids and times each time, so a seed alone would not repeat the damage.
	s, random := newStudy(t), seeded(1)
	s.file("ceteris.db", readFile(t, filepath.Join("testdata", "format-1.db")))
	original, expected := readFile(t, s.db), s.ok("sql", values)
	pageSize := int(original[16])<<8 | int(original[17]) // from SQLite's header
	var used []int
	for i := 100; i < len(original); i++ {
		if original[i] != 0 && !strings.Contains(original[i/pageSize*pageSize:][:pageSize], "CREATE ") {
			used = append(used, i)
		}
	}
	trials := 25
	if os.Getenv("CETERIS_LONG_TESTS") != "" {
		trials = 400
	}
	for range trials {
		damaged, at := []byte(original), used[random.IntN(len(used))]
		damaged[at] ^= 1 << random.IntN(8)
		s.file("ceteris.db", string(damaged))
		if s.run("verify").code == exitDone && s.ok("sql", values) != expected {
			t.Errorf("verify missed the damage at byte %d", at)
		}
		for _, ask := range [][]string{
			line("report --benchmark default --where n=200 --metric mse"), line("check --benchmark leaky"), {"export", filepath.Join(t.TempDir(), "tables")},
			{"merge", s.db, "--dry-run", "--db", filepath.Join(s.dir, "other.db")}, line("rescore --benchmark default --metric rmse"), line("retract 1 4"),
		} {
			s.run(ask...)
		}
	}
}
