package main

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ceteris/migrations"
)

var makeFixture = flag.Bool("make-fixture", false,
	"write testdata/format-N.db for the latest format, and what it must report")

func fixturePath(version int) string {
	return filepath.Join("testdata", fmt.Sprintf("format-%d.db", version))
}

// everyTable has a row in each table of the schema, and a history of every kind.
func everyTable(t *testing.T) study {
	s, node := newStudy(t), newStudy(t)
	scores := crossing("n=50", "replicate=1,2,3", "strategy=a,b", "site=x", "version=2", "n_train=80", "blocks=u+v").
		with("gain", cycling(0.5, 0.25, 0.75, 0.125, 1))
	predictions := regression().set("n", 200).with("prediction", cycling(0.5, -2, 3, 4))
	s.plan(`baseline = "b"`).plan(`baseline = "a"`).ok("retract", "--plan", "1")
	s.add(scores, line("--condition n --hold version --higher-is-better gain")...)
	s.add(scores.set("gain", 2, "replicate=1", "strategy=b"), "--replace")
	s.add(scores.set("n", 400)).ok("retract", "3")
	s.add(predictions.set("implementation", "lm"), "--metric", "mse").ok("rescore", "--metric", "mae")
	s.add(predictions.set("prediction", 1, "replicate=2", "strategy=b"), line("--metric mse --replace")...)
	node.add(crossing("n=200", "replicate=1,2", "role=train", "case=t1,t2"), "--condition", "n")
	node.add(crossing("replicate=1", "role=train,test", "case=leaked"), "--benchmark", "leaky")
	node.add(crossing("replicate=1", "strategy=a,b", "mse=1").set("mse", "", "strategy=b"), "--benchmark", "leaky")
	s.ok("merge", node.db)
	s.ok(line("amend --benchmark leaky --relabel strategy:b=c")...)
	return s
}

// fixtureAnswers names its fields, so that a report may gain others.
func fixtureAnswers(s study) (all string) {
	for _, r := range slices.Concat(
		s.rows(line("contrast --benchmark default --where n=50 --metric gain")...),
		s.rows(line("contrast --benchmark default --where n=200 --metric mse --metric mae")...),
	) {
		all += fmt.Sprintf("%s n=%s %s - %s: %.9g [%.9g, %.9g] %s\n", r["metric"], r["n"], r["strategy"], r["baseline"],
			r.number("estimate"), r.number("conf_low"), r.number("conf_high"), r["cases"])
	}
	all += fmt.Sprintln(s.findingCodes("--benchmark", "leaky"))
	for _, query := range []string{
		"run, benchmark, command, files, added, replaced, unchanged, failed, predictions, memberships, " +
			"retracted_at IS NULL AS stands FROM runs ORDER BY run",
		"benchmark, condition, replicate, strategy, metric, value, run, replaced_by FROM score_history ORDER BY 1, " +
			"2, 3, 4, 5, 7",
		"replicate, strategy, count(*) AS n, total(prediction) AS total, run FROM predictions GROUP BY 1, " +
			"2 ORDER BY 1, 2",
		"benchmark, role, count(*) AS n FROM cases GROUP BY 1, 2 ORDER BY 1, 2",
		"benchmark, condition, replicate, name, value FROM attributes ORDER BY 1, 2, 3, 4",
	} {
		all += s.ok("sql", "SELECT "+query, "--format", "csv")
	}
	return all
}

func copyOfFixture(t *testing.T, version int) study {
	s := newStudy(t)
	s.file("ceteris.db", readFile(t, fixturePath(version)))
	return s
}

// TestStoredWarehousesReportTheSame guards every later migration. After adding one, make its fixture
// with go test ./cmd/ceteris -run StoredWarehouses -make-fixture, and keep the older ones as they are.
func TestStoredWarehousesReportTheSame(t *testing.T) {
	if *makeFixture {
		s, path := everyTable(t), fixturePath(migrations.Latest)
		os.Remove(path)
		connect(t, s.db, `PRAGMA page_size = 1024`, `VACUUM INTO '`+path+`'`)
		if err := os.WriteFile(path+".txt", []byte(fixtureAnswers(s)), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for version := 1; version <= migrations.Latest; version++ {
		s := copyOfFixture(t, version)
		sameLines(t, fixturePath(version), fixtureAnswers(s), readFile(t, fixturePath(version)+".txt"))
		s.ok("verify")
		merged := newStudy(t)
		merged.ok("merge", s.db)
		sameLines(t, "merged", everythingStored(merged, "default"), everythingStored(s, "default"))
		s.ok(line("retract 1 4")...)
		s.ok("verify")
	}

	s := copyOfFixture(t, migrations.Latest)
	for _, table := range s.rows("sql", "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE "+
		"'sqlite%' AND name <> 'write_permit'") {
		if s.rows("sql", "SELECT count(*) AS n FROM "+table["name"])[0]["n"] == "0" {
			t.Errorf("the fixture has no row in %s: extend everyTable", table["name"])
		}
	}
}

func TestTheViewsRunInTheStockShell(t *testing.T) {
	t.Parallel()
	shell, s := needTool(t, "sqlite3"), everyTable(t)
	for _, view := range s.rows("sql", "SELECT name FROM sqlite_schema WHERE type = 'view'") {
		r := finished(t, exec.Command(shell, "-readonly", "-csv", "-header", s.db, "SELECT * FROM "+view["name"]))
		if r.code != 0 {
			t.Fatalf("%s: %+v", view["name"], r)
		}
		if got, expected := len(parseRows(t, r.stdout)),
			len(s.rows("sql", "SELECT * FROM "+view["name"])); got != expected || got == 0 {
			t.Errorf("%s has %d rows in sqlite3, and %d in ceteris", view["name"], got, expected)
		}
	}
	if r := finished(t, exec.Command(shell, s.db,
		"PRAGMA integrity_check; PRAGMA foreign_key_check")); strings.TrimSpace(r.stdout) != "ok" {
		t.Errorf("%+v", r)
	}
}
