package main

import (
	"maps"
	"strings"
	"testing"
	"time"

	"ceteris/store"
)

func (s study) tells(args []string, words ...string) { s.Helper(); s.exits(exitDone, args, words...) }

func TestRetractKeepsWhatAStandingRunAlsoSupplied(t *testing.T) {
	t.Parallel()
	s := newStudy(t).add(crossing("replicate=1,2", "mse=1")).add(crossing("replicate=2,3", "mse=1"))
	s.tells(line("retract 1"), "retracted run 1", "kept the results that run 2 also supplied")
	s.gives([]string{"sql", "SELECT replicate, run FROM scores ORDER BY 1"}, want{"replicate": 2, "run": 2},
		want{"replicate": 3, "run": 2})
	s.tells(line("retract 1"), "already retracted")
	s.exits(exitUsage, line("retract 2 9"), "there is no run 9")
	s.exits(exitUsage, line("retract 2 --benchmark other"), "belongs to benchmark default")
	s.gives([]string{"sql", "SELECT count(*) AS n FROM scores"}, want{"n": 2})
}

func TestRetractUndoesAMistakenFactorDespiteARescore(t *testing.T) {
	t.Parallel()
	s := newStudy(t).add(regression().set("host", "x"), line("--metric mse --condition host")...)
	s.ok("rescore", "--metric", "mae")
	s.ok("retract", "1")
	s.add(regression(), "--metric", "mse").gives([]string{"sql", "SELECT DISTINCT condition, metric FROM scores"},
		want{"condition": "", "metric": "mse"})
}

func TestReplacedPredictionsTakeTheirScoresWithThem(t *testing.T) {
	t.Parallel()
	predicting := func(x int) table { return crossing("case=1,2", "truth=0").set("prediction", x) }
	scores := []string{"sql", "SELECT metric, value FROM scores ORDER BY 1"}
	s := newStudy(t).add(predicting(2), "--metric", "mse")
	s.add(crossing("mse=4", "blocks=a")) // the same score again, from a run that computed nothing
	s.ok("rescore", "--metric", "rmse")
	s.add(predicting(3), line("--metric mae --replace")...)
	s.gives(scores, want{"metric": "mae", "value": 3}, want{"metric": "mse", "value": 9},
		want{"metric": "rmse", "value": 3})
	s.ok("retract", "3")
	s.gives(scores, want{"metric": "mae", "value": 3}, want{"metric": "mse", "value": 9})
	s.ok("retract", "4")
	s.gives(scores, want{"metric": "mse", "value": 4})
}

func TestMergeStoresAllOrNone(t *testing.T) {
	t.Parallel()
	s := newStudy(t).add(crossing("mse=1"))
	good := newStudy(t).add(crossing("replicate=2", "mse=1"))
	clashing := newStudy(t).add(crossing("mse=2"))
	before := readFile(t, s.db)
	s.exits(exitFailed, []string{"merge", good.db, clashing.db}, clashing.db, "is 2 here, but 1 in run 1", "--replace")
	s.ok("merge", good.db, "--dry-run")
	if readFile(t, s.db) != before {
		t.Error("a failed or dry merge changed the file")
	}
	s.tells([]string{"merge", good.db, clashing.db, "--replace"}, "1 new score", "1 score replaced")
	before = readFile(t, s.db)
	s.tells([]string{"merge", clashing.db, good.db, good.db}, "0 new runs", "1 run seen before")
	if readFile(t, s.db) != before {
		t.Error("merging twice changed the file")
	}
}

func TestMergeSaysWhatWasRetractedAtItsSource(t *testing.T) {
	t.Parallel()
	s := newStudy(t).add(crossing("replicate=2", "mse=1"))
	node := newStudy(t).plan(`baseline = "a"`).add(crossing("mse=1"))
	s.ok("merge", node.db)
	node.ok("retract", "--plan", "1")
	node.ok("retract", "1")
	s.tells([]string{"merge", node.db}, "run 2 is still in use here", "ceteris retract 2",
		"ceteris retract --plan 1 --benchmark default")
	s.gives([]string{"sql", "SELECT count(*) AS n FROM scores"}, want{"n": 2})
}

func TestAnOldCopyDoesNotUndoACorrection(t *testing.T) {
	t.Parallel()
	node := newStudy(t).add(crossing("mse=1"), "--replace").add(crossing("mse=2"), "--replace")
	backup := newStudy(t)
	s := newStudy(t)
	backup.file("ceteris.db", readFile(t, node.db))
	node.ok("retract", "1")
	s.ok("merge", node.db)
	s.exits(exitFailed, []string{"merge", backup.db}, "conflict")
}

func TestJobsThatEachStoredThePlanHaveNotAmendedIt(t *testing.T) {
	t.Parallel()
	args := []string{"merge"}
	for _, job := range plannedScores().divide(func(fields []string) string { return fields[1] }) {
		args = append([]string{"merge", newStudy(t).plan(planText).add(job, "--condition", "n").db}, args[1:]...)
	}
	s := newStudy(t)
	s.ok(args...)
	s.ok(args...)
	s.gives([]string{"sql", "SELECT count(*) AS versions, min(at) < (SELECT min(at) FROM runs) AS early FROM plan"},
		want{"versions": 1, "early": 1})

	// An amendment is in force even if the plan was dated by a clock that ran ahead.
	w, err := store.Open(t.Context(), s.db,
		store.Options{Now: func() time.Time { return time.Now().AddDate(100, 0, 0) }})
	if err == nil {
		_, err = w.AddPlan(t.Context(), "default", planText+"\n")
		w.Close()
	}
	if err != nil {
		t.Fatal(err)
	}
	if got := s.plan(strings.Replace(planText, "replicates = 4", "replicates = 5", 1)).
		findingCodes(); !maps.Equal(got, map[string]int{"missing_score": 8}) {
		t.Errorf("under the amendment, check found %v", got)
	}
}

func TestAddingEvidenceIsNotCalledReplacing(t *testing.T) {
	t.Parallel()
	s := newStudy(t).add(crossing("replicate=1,2", "mse=1"))
	file := s.file("cases.csv", "replicate,cases,mse\n1,x,1\n2,y,5\n")
	s.tells([]string{"ingest", file, "--replace"}, "1 score replaced, 1 score with new evidence")
}
