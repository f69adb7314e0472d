package main

import (
	"testing"

	"ceteris/migrations"
)

// damagedFacts pairs a statement on everyTable's warehouse with what verify must say of it.
var damagedFacts = [][2]string{
	{`PRAGMA ignore_check_constraints = on; UPDATE run_metric SET better = 'best'`, "the file is corrupt"},
	{`UPDATE run_metric SET better = 'lower'`, "table run_metric"},
	{`DELETE FROM run_metric WHERE run = 1`, "table run_metric"},
	{`UPDATE metric SET name = 'pain' WHERE name = 'gain'`, "table metric"},
	{`UPDATE benchmark SET name = 'sound' WHERE name = 'leaky'`, "table benchmark"},
	{`DELETE FROM split WHERE id = 1`, "table split"},
	{`UPDATE replicate SET label = 'other' WHERE id = 1`, "table replicate"},
	{`DELETE FROM cell WHERE id = 1`, "table cell"},
	{`UPDATE cell SET family = 'moved' WHERE id = 1`, "table cell"},
	{`UPDATE factor SET value = '51' WHERE value = '50'`, "table factor"},
	{`UPDATE condition SET label = 'n=51' WHERE id = 1`, "table condition"},
	{`DELETE FROM run WHERE id = 1`, "table run "},
	{`UPDATE run SET note = 'x' WHERE id = 1`, "table run "},
	{`UPDATE run_file SET size = 1`, "table run_file"},
	{`DELETE FROM run_column WHERE role = 'held'`, "table run_column"},
	{`DELETE FROM run_series WHERE run = 1`, "table run_series"},
	{`UPDATE run_amendment SET old_label = 'z'`, "table run_amendment"},
	{`DELETE FROM run_original`, "table run_original"},
	{`UPDATE plan SET toml = ''`, "table plan"},
	{`UPDATE attribute SET run = 3 WHERE run = 2`, "table attribute"},
	{`UPDATE definition SET blocks = 'u' WHERE id = 1`, "table definition"},
	{`UPDATE evidence SET n_train = 81 WHERE n_train = 80`, "table evidence"},
	{`UPDATE evidence SET sha256 = x'00' WHERE id = 1`, "evidence does not match"},
	{`DELETE FROM score WHERE run = 1 AND split = 1`, "scores of run 1"},
	{`UPDATE score SET value = 9 WHERE run = 1 AND cell = 2 AND split = 1`, "scores of run 1"}, // a replaced one
	{`UPDATE score SET value = NULL WHERE run = 2`, "scores of run 2"},
	{`UPDATE score SET value = value + 1e-15 WHERE run = 2`, "scores of run 2"},
	{`UPDATE score SET definition = NULL WHERE run = 2`, "scores of run 2"},
	{`INSERT INTO score VALUES (1, 1, 1, 7, 0.5, NULL, NULL)`, "belong to no run"},
	{`DELETE FROM score_echo WHERE run = 2 AND cell = 1`, "table score_echo"},
	{`DELETE FROM membership WHERE size = 2`, "table membership"},
	{`DELETE FROM prediction WHERE run = 4`, "table prediction"},
	{`UPDATE prediction SET data = (SELECT min(data) FROM prediction)`, "table prediction"},
	{`DELETE FROM content WHERE id IN (SELECT data FROM prediction)`, "table content"},
	{`UPDATE content SET data = zeroblob(length(data)) WHERE id IN (SELECT data FROM prediction)`, "SHA-256"},
	{`DELETE FROM row_checksum`, "does not match its checksum"},
}

var damagedDerivations = [][2]string{
	{`DROP VIEW scores`, "schema is missing or altered: scores"},
	{`DROP INDEX prediction_by_run`, "schema is missing or altered"},
	{`DROP TRIGGER permit_new_plan`, "schema is missing or altered"},
	{`DROP TABLE row_pack`, "schema is missing or altered"},
	{`UPDATE split_pack SET data = x'0109'`, "table split_pack"},
	{`DELETE FROM score_pack WHERE cell = 1`, "table score_pack"},
	{`UPDATE score_pack SET first_split = 2 WHERE cell = 1`, "table score_pack"},
	{`UPDATE score_pack SET data = x'04'`, "table score_pack"},
	{`DELETE FROM row_pack WHERE name = 'cell'`, "packed copy of table cell"},
	{`UPDATE row_checksum SET sums = x'01' WHERE name = 'score_pack'`, "table score_pack"},
	{`DELETE FROM overlap`, "table overlap"},
	{`INSERT INTO overlap SELECT min(cases), max(cases) FROM membership`, "table overlap"},
}

func withDamage(t *testing.T, version int, statement string) study {
	s := copyOfFixture(t, version)
	connect(t, s.db, `PRAGMA synchronous = off`, statement).Close()
	return s
}

func TestVerifyFindsDamagedFactsAndLeavesThem(t *testing.T) {
	t.Parallel()
	for _, damage := range damagedFacts {
		t.Run(damage[0], func(t *testing.T) {
			s := withDamage(t, migrations.Latest, damage[0])
			before := readFile(t, s.db)
			s.exits(exitFailed, line("verify --repair"), "is damaged", damage[1], "nothing to rebuild from",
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
