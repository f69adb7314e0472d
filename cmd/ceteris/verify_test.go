package main

import (
	"testing"

	"ceteris/migrations"
)

// damagedJournal pairs a statement on everyTable's warehouse with what verify must say of it.
var damagedJournal = [][2]string{
	{`DELETE FROM journal WHERE id = 0`, "table of contents"},
	{`DELETE FROM journal WHERE id = 2`, "entry 2 of the journal is missing"},
	{`DELETE FROM journal WHERE id = (SELECT max(id) FROM journal)`, "of the journal is missing"},
	{`UPDATE journal SET entry = replace(entry, 'baseline', 'basilisk')`, "entry 0 of the journal"},
	{`UPDATE journal SET entry = replace(entry, '"Old":"b"', '"Old":"a"')`, "does not match its SHA-256"},
	{`UPDATE journal SET (entry, sha256) = (SELECT entry, sha256 FROM journal WHERE id = 1) WHERE id = 2`, "entry 2"},
	{`DELETE FROM content WHERE id = 1`, "ceteris retract"},
	{`DELETE FROM content WHERE id IN (SELECT cases FROM membership)`, "ceteris retract"},
	{`UPDATE content SET data = zeroblob(length(data)) WHERE id IN (SELECT data FROM prediction)`, "SHA-256"},
}

var damagedDerivations = [][2]string{
	{`DROP VIEW scores`, "schema is missing or altered: scores"},
	{`PRAGMA writable_schema = on; UPDATE sqlite_schema SET sql = sql || '(' WHERE name = 'prediction'`, "malformed"},
	{`PRAGMA writable_schema = on; UPDATE sqlite_schema SET sql = sql || '(' WHERE name = 'scores'`, "malformed"},
	{`DROP TRIGGER permit_new_plan`, "schema is missing or altered"},
	{`DROP TABLE pack`, "schema is missing or altered"},
	{`DROP TABLE write_permit`, "schema is missing or altered"},
	{`ALTER TABLE score DROP COLUMN definition`, "schema is missing or altered"},
	{`PRAGMA ignore_check_constraints = on; UPDATE run_metric SET better = 'best'`, "the file is corrupt"},
	{`DELETE FROM pack WHERE id = 0`, "packed copy"},
	{`DELETE FROM pack WHERE id = 1`, "packed copy"},
	{`UPDATE pack SET data = (SELECT data FROM pack WHERE id = 1) WHERE id = 2`, "packed copy"},
	{`UPDATE pack SET data = (SELECT data FROM pack WHERE id = 0) WHERE id = 1 << 32`, "packed copy"},
	{`UPDATE run_metric SET better = 'lower'`, "runs: run_metric"},
	{`UPDATE benchmark SET name = 'sound' WHERE name = 'leaky'`, "runs: benchmark"},
	{`DELETE FROM split WHERE id = 1`, "runs: split"},
	{`UPDATE cell SET family = 'moved' WHERE id = 1`, "runs: cell"},
	{`UPDATE factor SET value = '51' WHERE value = '50'`, "runs: factor"},
	{`DELETE FROM run WHERE id = 1`, "runs: run"},
	{`UPDATE plan SET toml = ''`, "runs: plan"},
	{`UPDATE evidence SET n_train = 81 WHERE n_train = 80`, "runs: evidence"},
	{`UPDATE score SET value = value + 1e-15 WHERE run = 2`, "runs: score"},
	{`INSERT INTO score VALUES (1, 1, 1, 7, 0.5, NULL, NULL)`, "runs: score"},
	{`DELETE FROM replaced_score`, "runs: replaced_score"},
	{`DELETE FROM membership WHERE size = 2`, "runs: membership"},
	{`UPDATE prediction SET data = (SELECT min(data) FROM prediction)`, "runs: prediction"},
}

func withDamage(t *testing.T, version int, statement string) study {
	s := copyOfFixture(t, version)
	connect(t, s.db, `PRAGMA synchronous = off`, statement).Close()
	return s
}

func TestVerifyFindsADamagedJournalAndLeavesIt(t *testing.T) {
	t.Parallel()
	for _, damage := range damagedJournal {
		t.Run(damage[0], func(t *testing.T) {
			s := withDamage(t, migrations.Latest, damage[0])
			before := readFile(t, s.db)
			s.exits(exitFailed, line("verify --repair"), "is damaged", damage[1], "--repair cannot rebuild",
				"Restore a copy")
			if readFile(t, s.db) != before {
				t.Error("verify changed the file")
			}
		})
	}
}

func TestVerifyRepairsWhatIsDerived(t *testing.T) {
	t.Parallel()
	expected := readFile(t, fixturePath(migrations.Latest)+".txt")
	for _, damage := range damagedDerivations {
		t.Run(damage[0], func(t *testing.T) {
			s := withDamage(t, migrations.Latest, damage[0])
			before := readFile(t, s.db)
			s.exits(exitFailed, line("verify"), "is damaged", damage[1], "ceteris verify --repair --db ")
			if readFile(t, s.db) != before {
				t.Error("verify changed the file")
			}
			s.tells(line("verify --repair"), "repaired", damage[1])
			s.ok("verify")
			sameLines(t, "repaired", fixtureAnswers(s), expected)
		})
	}
}

func TestWhatUsersAddIsNoDamage(t *testing.T) {
	t.Parallel()
	s := withDamage(t, migrations.Latest,
		`CREATE VIEW mine AS SELECT * FROM scores; CREATE TABLE notes (x); CREATE INDEX by_value ON score (value); VACUUM`)
	before := readFile(t, s.db)
	if contains(t, s.ok("verify", "--repair"), "is sound"); readFile(t, s.db) != before {
		t.Error("a sound file was changed")
	}
}

func TestARepairKeepsWhatUsersAdded(t *testing.T) {
	t.Parallel()
	s := withDamage(t, migrations.Latest, `CREATE VIEW mine AS SELECT * FROM scores; CREATE TABLE log (run);
		CREATE INDEX by_value ON score (value); DELETE FROM score;
		CREATE TRIGGER logging AFTER INSERT ON run BEGIN INSERT INTO log VALUES (new.id); END`)
	s.tells(line("verify --repair"), "repaired")
	s.gives([]string{"sql", `SELECT count(*) AS n FROM sqlite_schema WHERE name IN ('mine', 'by_value', 'logging')
		UNION ALL SELECT count(*) FROM log UNION ALL SELECT count(*) > 0 FROM mine`},
		want{"n": 3}, want{"n": 0}, want{"n": 1})
}

func TestLabelsBesideMissingProbabilitiesAreScoredOneWay(t *testing.T) {
	t.Parallel()
	labels := crossing("case=1,2,3,4", "prediction_x=NA", "prediction_y=NA").
		with("truth", cycling("x", "y")).with("prediction", cycling("x", "y", "x", "x"))
	s := newStudy(t).add(labels, "--metric", "accuracy")
	s.ok("verify")
	s.tells(line("rescore --metric accuracy"), "nothing new")
	s.gives([]string{"sql", "SELECT value FROM scores"}, want{"value": 0.75})
	s.exits(exitFailed,
		[]string{"ingest", s.file("other.csv", labels.set("prediction", "x").String()), "--metric", "accuracy"},
		"conflict")
}
