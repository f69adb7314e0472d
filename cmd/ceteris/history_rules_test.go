package main

import (
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

const swap = "--relabel strategy:a=b --relabel strategy:b=a"

// pairOf has a score of 1 for the strategy a, and of 2 for b.
func pairOf(replicate string) table {
	return crossing("replicate="+replicate, "strategy=a,b", "mse=1").set("mse", 2, "strategy=b")
}

func (s study) copied() study {
	other := newStudy(s.T)
	other.file("ceteris.db", readFile(s.T, s.db))
	return other
}

// has demands the current scores, as "replicate strategy metric value" joined by commas.
func (s study) has(expected string) {
	s.Helper()
	var got []string
	for _, r := range s.rows("sql", `SELECT printf('%s %s %s %s', replicate, strategy, metric, coalesce(value, 'failed'))
		AS line FROM scores ORDER BY 1`) {
		got = append(got, strings.TrimSuffix(r["line"], ".0"))
	}
	if strings.Join(got, ", ") != expected {
		s.Errorf("the scores are %s, want %s", strings.Join(got, ", "), expected)
	}
	s.ok("verify")
}

func TestARescoreBelongsToThePredictions(t *testing.T) {
	t.Parallel()
	s := newStudy(t)
	s.ok("ingest", filepath.Join("testdata", "history", "predictions.csv"), "--metric", "mse")
	s.ok(line("amend --set n=200 --relabel strategy:late=last")...)
	s.ok(line("rescore --metric mae")...)
	s.ok("retract", "2")
	s.has("1 early mae 0.5, 1 early mse 0.25, 1 late mae 1.5, 1 late mse 2.25, " +
		"2 early mae 0.25, 2 early mse 0.0625, 2 late mae 2, 2 late mse 4")
}

func TestARescoreAndAReplacementMergeInEitherOrder(t *testing.T) {
	t.Parallel()
	predicting := func(x int) table { return crossing("strategy=a", "case=1,2", "truth=0").set("prediction", x) }
	rescored := newStudy(t).add(predicting(2), "--metric", "mse")
	replaced := rescored.copied().add(predicting(3), "--replace")
	rescored.ok(line("rescore --metric mae")...)
	for _, sources := range [][]string{{"merge", rescored.db, replaced.db}, {"merge", replaced.db, rescored.db}} {
		s := newStudy(t)
		s.ok(sources...)
		s.has("1 a mae 3, 1 a mse 9")
	}
}

func TestEqualAmendmentsInTwoCopiesCountOnce(t *testing.T) {
	t.Parallel()
	s := newStudy(t)
	file := s.file("job.csv", pairOf("1").String())
	s.ok("ingest", file)
	other := s.copied()
	s.ok(line("amend " + swap)...)
	other.ok(line("amend --relabel strategy:b=a --relabel strategy:a=b")...)
	s.ok("merge", other.db)
	other.ok("merge", s.db)
	other.has("1 a mse 2, 1 b mse 1")
	s.tells([]string{"ingest", file}, "nothing new")
	s.tells(line("retract 2"), "kept the amendment that run 3 also made")
	s.has("1 a mse 2, 1 b mse 1")
	s.ok("retract", "3")
	s.has("1 a mse 1, 1 b mse 2")
}

func TestRepeatingAnAmendmentChangesNothing(t *testing.T) {
	t.Parallel()
	s := newStudy(t)
	for range 2 {
		s.add(pairOf("1")).ok(line("amend " + swap)...)
		s.add(crossing("replicate=1", "strategy=c", "mse=3"))
	}
	s.tells(line("amend --relabel replicate:1=7 "+swap), "relabelled replicate 1 as 7, in 3 scores")
	s.has("7 a mse 2, 7 b mse 1, 7 c mse 3")

	s.add(pairOf("2"), line("--relabel strategy:a=a --relabel strategy:b=b")...)
	s.exits(exitFailed, line("amend "+swap), "run 5 still has strategy a", "--amendments extend", "--amendments keep")
	s.tells(line("amend --amendments keep "+swap), "nothing new")
	s.tells(line("amend --amendments extend "+swap), "in 2 scores")
	s.tells(line("amend "+swap), "nothing new")
	s.has("2 a mse 2, 2 b mse 1, 7 a mse 2, 7 b mse 1, 7 c mse 3")
}

func TestARunThatFollowedASwapAtIngestIsNotSwappedAgain(t *testing.T) {
	t.Parallel()
	s := newStudy(t)
	first := s.file("first.csv", pairOf("1").String())
	second := s.file("second.csv", "replicate,method,mse\n2,a,1\n2,b,2\n")
	for range 2 {
		s.ok("ingest", first)
		s.ok(line("amend " + swap)...)
		s.ok(append(line("ingest --map strategy=method --relabel method:a=b --relabel method:b=a"), second)...)
	}
	s.add(pairOf("3"), line("--relabel strategy:a=a --relabel strategy:b=b")...)
	s.tells(line("amend --amendments extend "+swap), "in 2 scores")
	s.has("1 a mse 2, 1 b mse 1, 2 a mse 2, 2 b mse 1, 3 a mse 2, 3 b mse 1")
}

func TestRepeatingPartOfAnAmendmentChangesNothing(t *testing.T) {
	t.Parallel()
	s := newStudy(t).add(pairOf("1"))
	s.ok(line("amend --set n=200 " + swap)...)
	s.tells(line("amend "+swap), "nothing new")
	s.tells(line("amend --relabel replicate:1=7 "+swap), "relabelled replicate 1 as 7, in 2 scores")
	s.has("7 a mse 2, 7 b mse 1")

	job := newStudy(t).add(pairOf("2"))
	job.ok(line("amend " + swap)...)
	s.exits(exitFailed, []string{"merge", job.db}, "lacks the factor n")
	s.ok("merge", job.db, "--amendments", "extend")
	s.has("2 a mse 2, 2 b mse 1, 7 a mse 2, 7 b mse 1")
}

func TestALabelThatALaterAmendmentReusedIsAskedAbout(t *testing.T) {
	t.Parallel()
	s := newStudy(t).add(pairOf("1"))
	s.ok(line("amend --relabel strategy:b=c")...)
	s.ok(line("amend --relabel strategy:a=b")...)
	s.exits(exitFailed, line("amend --relabel strategy:b=c"), "A later amendment has given that run strategy b again")
	s.tells(line("amend --relabel strategy:b=c --amendments keep"), "nothing new")
}

func TestAnAmendmentAppliesAgainOnceItHasBeenUndone(t *testing.T) {
	t.Parallel()
	s := newStudy(t).add(pairOf("1"))
	for _, change := range []string{"a=c", "c=a", "a=c"} {
		s.tells(line("amend --relabel strategy:"+change), "stored run")
	}
	s.has("1 b mse 2, 1 c mse 1")
}

func TestJobsThatWereEachAmendedMergeWithNoQuestion(t *testing.T) {
	t.Parallel()
	s, sources := newStudy(t), []string{"merge"}
	for _, replicate := range []string{"1", "2"} {
		job := newStudy(t).add(pairOf(replicate))
		job.ok(line("amend " + swap)...)
		sources = append(sources, job.db)
	}
	s.ok(sources...)
	s.has("1 a mse 2, 1 b mse 1, 2 a mse 2, 2 b mse 1")
}

func TestCopiesThatWereAmendedDifferently(t *testing.T) {
	t.Parallel()
	original := newStudy(t).add(pairOf("1"))
	for _, c := range []struct{ here, there, merged string }{
		{"--set n=100", "--set n=200", ""},
		{"--relabel strategy:a=c", "--relabel strategy:a=d", ""},
		{"--relabel strategy:a=c", "--relabel strategy:b=c", ""},
		{swap, swap + " --relabel replicate:1=2", ""},
		{"--relabel strategy:a=c", "--relabel replicate:1=2", "2 b mse 2, 2 c mse 1"},
	} {
		here, there := original.copied(), original.copied()
		here.ok(line("amend " + c.here)...)
		there.ok(line("amend " + c.there)...)
		for _, sources := range [][]string{{"merge", here.db, there.db}, {"merge", there.db, here.db}} {
			if s := newStudy(t); c.merged == "" {
				s.exits(exitFailed, sources, "mistaken")
			} else {
				s.ok(sources...)
				s.has(c.merged)
			}
		}
	}
}

func TestARunOverridesOnlyWhatItOverrodeAtHome(t *testing.T) {
	t.Parallel()
	score := func(x int) table { return crossing("strategy=a").set("mse", x) }
	corrected := newStudy(t).add(score(1))
	central := corrected.copied()
	corrected.add(score(2), "--replace")
	central.ok("merge", corrected.db)
	central.has("1 a mse 2")

	elsewhere := newStudy(t).add(score(3), "--replace")
	newStudy(t).exits(exitFailed, []string{"merge", corrected.db, elsewhere.db}, "conflict")
	newStudy(t).exits(exitFailed, []string{"merge", elsewhere.db, corrected.db}, "conflict")
	central.ok("merge", elsewhere.db, "--replace")
	central.has("1 a mse 3")
}

func TestAMergeDoesNotBringBackAWithdrawnResult(t *testing.T) {
	t.Parallel()
	withdrawn := newStudy(t).add(crossing("strategy=a", "mse=1"))
	withdrawn.add(crossing("strategy=a", "mse=1"), line("--failed strategy=a --replace")...)
	elsewhere, crashed := newStudy(t).add(crossing("strategy=a", "mse=1")), newStudy(t).add(crossing("strategy=a", "mse=NA"))
	newStudy(t).exits(exitFailed, []string{"merge", withdrawn.db, elsewhere.db}, "is 1 here, but marked as failed in run 2")
	newStudy(t).exits(exitFailed, []string{"merge", elsewhere.db, withdrawn.db}, "is marked as failed here, but 1")
	crashed.ok("merge", elsewhere.db)
	crashed.has("1 a mse 1")
}

func TestWarehousesThatEachPreferredTheOtherConflict(t *testing.T) {
	t.Parallel()
	one, two := newStudy(t).add(crossing("mse=1")), newStudy(t).add(crossing("mse=2"))
	before := one.copied()
	one.ok("merge", two.db, "--replace")
	two.ok("merge", before.db, "--replace")
	one.exits(exitFailed, []string{"merge", two.db}, "conflict", "run 1 replaced results of run 2")
	one.ok("retract", "2")
	one.ok("merge", two.db)
	one.has("1 default mse 1")
}

func TestBlankPredictionsLeaveANewMetricToThoseThatStand(t *testing.T) {
	t.Parallel()
	predictions := crossing("strategy=a", "case=1,2", "truth=0", "prediction=2")
	s := newStudy(t).add(predictions, "--metric", "mse").add(predictions.set("prediction", ""), "--metric", "mae")
	s.has("1 a mae 2, 1 a mse 4")
	s.ok("retract", "1")
	s.has("1 a mae failed")
}

func TestAmendRefusesALabelThatIngestWould(t *testing.T) {
	t.Parallel()
	s := newStudy(t).add(pairOf("1"))
	for _, amendment := range []string{"--relabel replicate:1=NA", "--relabel split:1=NA", "--set split=NA"} {
		s.exits(exitFailed, line("amend "+amendment), "missing value")
	}
}

func TestTwoOldLabelsOfOneNewLabelAreAskedAbout(t *testing.T) {
	t.Parallel()
	s := newStudy(t).add(crossing("replicate=1", "strategy=a", "mse=1"))
	s.add(crossing("replicate=2", "strategy=b", "mse=2"))
	s.ok(line("amend --relabel strategy:a=c --relabel strategy:b=c")...)
	later := s.file("later.csv", "replicate,strategy,mse\n3,a,1\n3,b,2\n")
	contains(t, s.run("ingest", later).stderr, "still has strategy a")
	s.has("1 c mse 1, 2 c mse 2")
}

func TestTextThatIsNotUTF8LeavesASoundWarehouse(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("a file's name must be valid Unicode here")
	}
	s := newStudy(t)
	first := s.file("caf\xe9.csv", "replicate,strategy,mse\n1,a,1\n")
	second := s.file("caf\xe8.csv", "replicate,strategy,mse\n2,a,2\n")
	s.ok("ingest", first, second, "--note", "\xe9")
	contains(t, s.run("ingest", first, "--benchmark", "b\xe9").stderr, "not valid UTF-8")
	contains(t, s.run("amend", "--relabel", "strategy:a=\xe9").stderr, "not valid UTF-8")
	s.has("1 a mse 1, 2 a mse 2")
}

func TestPredictionsCannotArriveAfterTheirRescore(t *testing.T) {
	t.Parallel()
	kept := newStudy(t).add(crossing("strategy=a", "case=1,2", "truth=0", "prediction=2"), "--metric", "mse")
	retracted := kept.copied()
	retracted.ok(line("rescore --metric mae")...)
	retracted.ok("retract", "1")

	s := newStudy(t)
	contains(t, s.run("merge", retracted.db, kept.db).stderr,
		"conflict: run 1 here computed scores from the arriving predictions")
	s.ok("merge", kept.db, retracted.db)
	s.has("1 a mae 2, 1 a mse 4")
}
