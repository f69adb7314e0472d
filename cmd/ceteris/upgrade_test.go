package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"ceteris/migrations"
)

func (s study) format() (version int) {
	db := connect(s.T, s.db)
	defer db.Close()
	if err := db.QueryRow(migrations.VersionQuery).Scan(&version); err != nil {
		s.Fatal(err)
	}
	return version
}

func TestOnlyMergeAndDryRunsLeaveAnOlderFormat(t *testing.T) {
	t.Parallel()
	s := copyOfFixture(t, 1)
	original := readFile(t, s.db)
	newStudy(t).ok("merge", s.db)
	s.ok("ingest", s.file("job.csv", twoByTwo().String()), "--benchmark", "other", "--dry-run")
	s.ok(line("amend --benchmark default --relabel strategy:a=z --dry-run")...)
	if readFile(t, s.db) != original {
		t.Error("the file changed")
	}
	if s.tells(line("runs"), "from format 1 to format 2"); s.format() != migrations.Latest {
		t.Error("the file was not upgraded")
	}
}

func TestAnUpgradeGivesDamageNoChecksum(t *testing.T) {
	t.Parallel()
	for statement, says := range map[string]string{
		`UPDATE score SET value = value + 1e-15 WHERE run = 2`:                        "packed scores differ",
		`DELETE FROM score_pack WHERE cell = 1`:                                       "packed scores differ",
		`UPDATE score_pack SET data = x'04'`:                                          "does not decode",
		`UPDATE replicate SET label = 'other' WHERE id = 1`:                           "packed splits differ",
		`UPDATE factor SET value = '51' WHERE value = '50'`:                           "label is not its factors",
		`UPDATE evidence SET n_train = 81 WHERE n_train = 80`:                         "evidence does not match",
		`PRAGMA ignore_check_constraints = on; UPDATE run_metric SET better = 'best'`: "the file is corrupt",
	} {
		s := withDamage(t, 1, statement)
		before := readFile(t, s.db)
		for _, ask := range []string{"runs", "verify --repair"} {
			s.exits(exitFailed, line(ask), "is damaged", says, "Restore a copy")
		}
		if readFile(t, s.db) != before {
			t.Error("the file changed")
		}
	}
}

func TestVerifyFindsWhatWasWrongBeforeTheUpgrade(t *testing.T) {
	t.Parallel()
	for statement, says := range map[string]string{
		`DELETE FROM cell WHERE id = 1`:                                     "rows that are missing",
		`UPDATE run SET retracted_at = at WHERE id = 1`:                     "a retracted run still has facts",
		`UPDATE run SET added = added + 1 WHERE id = 1`:                     "does not have the scores that it stored",
		`DELETE FROM score_echo WHERE run = 2 AND cell = 1`:                 "repeated scores",
		`DELETE FROM membership WHERE size = 2`:                             "does not have the cases",
		`UPDATE cell SET condition = 2, family = 'moved' WHERE id = 1`:      "different conditions",
		`UPDATE membership SET size = 3`:                                    "membership's size",
		`DELETE FROM overlap`:                                               "an overlap is missing",
		`INSERT INTO overlap SELECT min(cases), max(cases) FROM membership`: "share no case",
		`UPDATE prediction SET data = (SELECT min(data) FROM prediction)`:   "does not follow from its predictions",
	} {
		withDamage(t, 1, statement).exits(exitFailed, line("verify"), "is damaged", says)
	}
}

func TestUsersObjectsSurviveTheUpgrade(t *testing.T) {
	t.Parallel()
	s := withDamage(t, 1, `
		CREATE VIEW mine AS SELECT count(*) AS n FROM scores JOIN run ON run.id = scores.run;
		CREATE VIEW "on ""mine""" AS SELECT n FROM mine;
		CREATE VIEW broken AS SELECT no_such_function(x) FROM no_such_table;
		CREATE VIEW quoted AS SELECT * FROM scores WHERE metric = "gain";
		CREATE VIEW "Row_Pack" AS SELECT 7 AS n;
		CREATE TABLE run_original (n); INSERT INTO run_original VALUES (8);
		CREATE TABLE log (run);
		CREATE TABLE odd (x REFERENCES nowhere, y CHECK (y > 0));
		PRAGMA ignore_check_constraints = on; INSERT INTO odd VALUES (1, 0);
		CREATE TRIGGER logging AFTER INSERT ON run BEGIN INSERT INTO log VALUES (new.id); END;
		CREATE TRIGGER ignoring INSTEAD OF DELETE ON mine BEGIN SELECT 1; END;
		CREATE INDEX by_note ON run (note)`)
	s.tells(line("runs"), "your view is now Row_Pack_own", "your table is now run_original_own")
	scores := s.rows("sql", "SELECT count(*) AS n FROM scores")[0].number("n")
	s.gives([]string{"sql", `SELECT n FROM "on ""mine""" UNION ALL SELECT n FROM row_pack_own
		UNION ALL SELECT n FROM run_original_own UNION ALL SELECT count(*) FROM log
		UNION ALL SELECT count(*) FROM sqlite_schema WHERE name IN ('broken', 'quoted', 'logging', 'ignoring', 'by_note')`},
		want{"n": scores}, want{"n": 7}, want{"n": 8}, want{"n": 0}, want{"n": 5})
	s.ok("verify")
	s.ok("retract", "1")
}

// TestTheFirstReleaseCannotWrite runs the statements with which it begins each of its changes.
func TestTheFirstReleaseCannotWrite(t *testing.T) {
	t.Parallel()
	db := connect(t, copyOfFixture(t, migrations.Latest).db)
	for _, statement := range []string{
		`INSERT INTO run (benchmark, uid, at, command, arguments, note, replacing) VALUES (1, 'u', '', 'ingest', '', '', 0)`,
		`UPDATE run SET retracted_at = '' WHERE id = 1`,
		`INSERT OR IGNORE INTO plan VALUES (1, '', '', NULL)`,
		`UPDATE plan SET retracted_at = coalesce(retracted_at, '')`,
	} {
		if _, err := db.Exec(statement); err == nil || !strings.Contains(err.Error(), "upgrade ceteris") {
			t.Errorf("%s: %v", statement, err)
		}
	}
}

func TestAWriterThatWaitedChecksTheFormatAgain(t *testing.T) {
	t.Parallel()
	s := newStudy(t).add(twoByTwo())
	// This lock lets the writer open the file and read its format, but not begin its change.
	newer := connect(t, s.db, `BEGIN IMMEDIATE`, `INSERT INTO goose_db_version (version_id, is_applied) VALUES (99, 1)`)
	cmd, messages, reader := s.startWaiting("retract", "1")
	reader.Close()
	if _, err := newer.Exec(`PRAGMA busy_timeout = 60000; COMMIT`); err != nil {
		t.Fatal(err)
	}
	messages.Scan()
	contains(t, messages.Text(), "newer ceteris")
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != exitFailed {
		t.Error(err)
	}
}

func TestAWarehouseRestoredFromADumpOpens(t *testing.T) {
	t.Parallel()
	shell := needTool(t, "sqlite3")
	for version := 1; version <= migrations.Latest; version++ {
		s := copyOfFixture(t, version)
		dump := finished(t, exec.Command(shell, s.db, ".dump"))
		os.Remove(s.db)
		restore := exec.Command(shell, s.db)
		restore.Stdin = strings.NewReader(dump.stdout)
		if r := finished(t, restore); r.code != 0 {
			t.Fatalf("%+v", r)
		}
		sameLines(t, "restored", fixtureAnswers(s), readFile(t, fixturePath(version)+".txt"))
		s.ok("verify")
		s.ok("retract", "1")
		contains(t, finished(t, exec.Command(shell, s.db, "PRAGMA application_id")).stdout, "1129600082")
	}
}
