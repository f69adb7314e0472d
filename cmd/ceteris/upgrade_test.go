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
	if s.tells(line("runs"), "from format 1 to format 3"); s.format() != migrations.Latest {
		t.Error("the file was not upgraded")
	}
}

// TestAnOldFileWithDamagedRunsOpensWithoutThem follows the advice for each kind of disagreement between copies.
func TestAnOldFileWithDamagedRunsOpensWithoutThem(t *testing.T) {
	t.Parallel()
	for _, damage := range []struct {
		version   int
		statement string
	}{
		{1, `UPDATE score SET value = value + 1e-15 WHERE run = 2`},
		{1, `DELETE FROM score WHERE run = 1 AND split = 2`},
		{1, `UPDATE replicate SET label = 'other' WHERE id = 1`},
		{1, `UPDATE factor SET value = '51' WHERE value = '50'`},
		{1, `UPDATE evidence SET n_train = 81 WHERE n_train = 80`},
		{1, `DELETE FROM cell WHERE id = 1`},
		{1, `UPDATE cell SET condition = 2, family = 'moved' WHERE id = 1`},
		{1, `DELETE FROM score_echo WHERE run = 2 AND cell = 1`},
		{1, `DELETE FROM membership WHERE size = 2`},
		{2, `UPDATE score SET value = 9 WHERE run = 1 AND cell = 2 AND split = 1`},
	} {
		s := withDamage(t, damage.version, damage.statement)
		before := readFile(t, s.db)
		s.exits(exitFailed, line("verify --repair"), "is damaged")
		_, command, _ := strings.Cut(s.exits(exitFailed, line("runs"), "is damaged").stderr, "again: ceteris ")
		if readFile(t, s.db) != before {
			t.Errorf("%s: the file changed", damage.statement)
		}
		contains(t, runWith("", line(command)...).stderr, "upgraded", "retracted run")
		s.ok("verify")
	}
}

func TestAnUpgradeGivesDamageNoChecksum(t *testing.T) {
	t.Parallel()
	for _, table := range []string{
		`run_metric SET better = 'lower'`, `cell SET family = 'moved' WHERE id = 1`, `plan SET toml = ''`,
		`run_amendment SET old_label = 'z'`, `attribute SET run = 3 WHERE run = 2`,
	} {
		s := withDamage(t, 2, "UPDATE "+table)
		before := readFile(t, s.db)
		s.exits(exitFailed, line("runs"), "table "+strings.Fields(table)[0]+" does not match", "Restore a copy")
		if readFile(t, s.db) != before {
			t.Error("the file changed")
		}
	}
}

func TestAnOldFileOpensFromItsRowsWhereItsPacksLackSomething(t *testing.T) {
	t.Parallel()
	for version := 1; version <= 2; version++ {
		for _, statement := range []string{
			`DELETE FROM score_pack WHERE cell = 1`, `UPDATE score_pack SET data = x'04'`, `DELETE FROM split_pack`,
		} {
			s := withDamage(t, version, statement)
			if warned := strings.Contains(s.run("runs").stderr, "were wrong"); warned != (version == 1) {
				t.Errorf("format %d, %s: warned is %v", version, statement, warned)
			}
			sameLines(t, statement, fixtureAnswers(s), readFile(t, fixturePath(version)+".txt"))
			if again := s.run("runs").stderr; again != "" {
				t.Errorf("it said again: %s", again)
			}
		}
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
		CREATE TABLE log (run); CREATE TABLE journal (n); INSERT INTO journal VALUES (9);
		CREATE VIEW diary AS SELECT sum(n) AS n FROM journal;
		CREATE INDEX on_packs ON score_pack (cell);
		CREATE TABLE odd (x REFERENCES nowhere, y CHECK (y > 0));
		PRAGMA ignore_check_constraints = on; INSERT INTO odd VALUES (1, 0);
		CREATE TRIGGER logging AFTER INSERT ON run BEGIN INSERT INTO log VALUES (new.id); END;
		CREATE TRIGGER ignoring INSTEAD OF DELETE ON mine BEGIN SELECT 1; END;
		CREATE INDEX by_note ON run (note)`)
	s.tells(line("runs"), "your view is now Row_Pack_own", "your table is now run_original_own", "journal_own")
	scores := s.rows("sql", "SELECT count(*) AS n FROM scores")[0].number("n")
	s.gives([]string{"sql", `SELECT n FROM "on ""mine""" UNION ALL SELECT n FROM row_pack_own
		UNION ALL SELECT n FROM run_original_own UNION ALL SELECT n FROM journal_own UNION ALL SELECT count(*) FROM log
		UNION ALL SELECT count(*) FROM sqlite_schema WHERE name IN ('broken', 'quoted', 'logging', 'ignoring', 'by_note')`},
		want{"n": scores}, want{"n": 7}, want{"n": 8}, want{"n": 9}, want{"n": 0}, want{"n": 5})
	s.answers("SELECT n FROM diary", "9")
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
