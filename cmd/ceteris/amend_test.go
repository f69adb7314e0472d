package main

import (
	"strings"
	"testing"
)

func (s study) strategies() string {
	s.Helper()
	return strings.Join(strings.Fields(s.ok("sql", "--format", "csv",
		"SELECT strategy || '=' || count(*) AS n FROM scores GROUP BY strategy ORDER BY strategy"))[1:], " ")
}

func (s study) hasStrategies(expected string) {
	s.Helper()
	if got := s.strategies(); got != expected {
		s.Errorf("the scores by strategy are %s, want %s", got, expected)
	}
	s.ok("verify")
}

func jobOf(strategy, replicates string) table {
	return crossing("replicate="+replicates, "strategy=a,"+strategy).scored(len(replicates))
}

// TestAnAmendmentGivesWhatIngestWouldHave takes ingest's own flags for its reference.
func TestAnAmendmentGivesWhatIngestWouldHave(t *testing.T) {
	t.Parallel()
	load := func(s study, flags ...string) study {
		scores := crossing("n=50,100", "replicate=1,2,3", "split=1,2", "family=f", "strategy=a,b",
			"noise_block=none,20", "site=x").scored(1)
		s.add(scores, append(line("--condition n"), flags...)...)
		s.add(scores.set("mse", 2, "replicate=1", "strategy=b"), append(line("--condition n --replace"), flags...)...)
		keys := []string{"n=50", "replicate=1,2", "split=1", "family=f", "strategy=a,b", "noise_block=40", "site=x"}
		s.add(crossing(append(keys, "case=1,2", "truth=0")...).with("prediction", cycling(1, 2, 4)),
			append(line("--metric mae"), flags...)...)
		s.add(crossing(append(keys, "role=train", "case=2,3")...), flags...)
		s.ok("rescore", "--metric", "rmse")
		return s
	}
	original := load(newStudy(t))
	before := everythingStored(original, "default")
	for amendment, extra := range map[string]string{
		"--relabel strategy:b=c": "", "--relabel strategy:a=b --relabel strategy:b=a": "", "--relabel Family:f=g": "",
		"--relabel n:50=200": "", "--relabel replicate:1=4 --relabel split:1=3": "", "--relabel noise-block:20=30": "",
		"--relabel site:x=y": "", "--set snr=low": "--condition snr", "--set site=x": "",
	} {
		t.Run(amendment, func(t *testing.T) {
			s, flags := newStudy(t), line(amendment+" "+extra)
			if amendment == "--set site=x" {
				flags = line("--condition site")
			}
			s.file("ceteris.db", readFile(t, original.db))
			s.tells(line("amend "+amendment), "stored run 6")
			s.tells(line("amend "+amendment), "nothing new")
			s.ok("verify")
			expected, merged := everythingStored(load(newStudy(t), flags...), "default"), newStudy(t)
			sameLines(t, "amended", everythingStored(s, "default"), expected)
			merged.ok("merge", s.db)
			sameLines(t, "merged", everythingStored(merged, "default"), expected)
			merged.tells(line("retract 6"), "retracted run 6")
			sameLines(t, "retracted", everythingStored(merged, "default"), before)
			merged.ok("verify")
		})
	}
}

func TestAMisspeltLabelJoinsTheRightOneAndCanPartAgain(t *testing.T) {
	t.Parallel()
	s := newStudy(t).add(jobOf("b", "1,2,3").set("strategy", "B2", "strategy=b", "replicate=3")).add(jobOf("B2", "4"))
	s.plan(`baseline = "B2"`).tells(line("amend --relabel strategy:B2=b"), "relabelled strategy B2 as b, in 2 scores",
		"the plan is unchanged")
	s.hasStrategies("a=4 b=4")
	contains(t, s.ok("runs"), "amend: relabelled strategy B2 as b")
	s.add(jobOf("b", "5")).ok("amend", "--relabel", "strategy:b=c")
	s.ok("retract", "3")
	s.hasStrategies("B2=2 a=5 c=3")
	s.ok("retract", "5", "2")
	s.hasStrategies("B2=1 a=4 b=3")
}

func TestAmendRefusesWhatItCannotDo(t *testing.T) {
	t.Parallel()
	s := newStudy(t).add(crossing("n=50,100", "replicate=1,2", "strategy=a,b", "mse=1", "p=7"), "--condition", "n").
		add(crossing("n=200", "strategy=a", "accuracy=0.5")).add(regression().set("n", 400), "--metric", "mae")
	before := readFile(t, s.db)
	for amendment, says := range map[string]string{
		"--relabel strategy:a=b":        "would have two mse scores, both from run 1",
		"--relabel n:50=100":            "collision",
		"--relabel n:200=50.0":          "looks like n=50",
		"--relabel metric:accuracy=mse": "cannot be one metric",
		"--relabel metric:mae=medae":    "computed from predictions",
		"--set p=8":                     "have p=7",
	} {
		s.exits(exitFailed, line("amend "+amendment), says)
	}
	for amendment, says := range map[string]string{
		"":                       "say what to amend",
		"--relabel a=b":          "COLUMN:OLD=NEW",
		"--relabel model:a=c":    "name its role",
		"--relabel strategy:z=c": "choose from: a, b",
		"--relabel strategy:a=":  "cannot be empty",
		"--set n=5":              "has the factor n already",
		"--set n":                "FACTOR=VALUE",
		"--set blocks=u":         "amend cannot set it",
		"--set q=1 --set q=2":    "both 1 and 2",
	} {
		s.exits(exitUsage, line("amend "+amendment), says)
	}
	if contains(t, s.ok(line("amend --set family=glm --dry-run")...), "family default as glm"); readFile(t,
		s.db) != before {
		t.Error("the file changed")
	}
}

func TestAmendTakesAFilesColumnForItsRole(t *testing.T) {
	t.Parallel()
	s := newStudy(t).add(crossing("arm=a,typo", "seed=1", "batch=x", "mse=1"),
		line("--map strategy=arm --map replicate=seed --map replicate=batch")...)
	s.ok(line("amend --relabel Arm:typo=b")...)
	s.hasStrategies("a=1 b=1")
	s.exits(exitUsage, line("amend --relabel seed:1=2"), "name its role") // it gave only a part of the label
}

func TestAMetricCanBeRenamed(t *testing.T) {
	t.Parallel()
	s := newStudy(t).add(crossing("replicate=1", "gain=2"), "--higher-is-better", "gain").
		add(crossing("replicate=2", "auc=0.5"))
	s.ok(line("amend --relabel metric:Gain=AUC")...)
	s.gives([]string{"sql", "SELECT metric, better, count(*) AS n FROM scores JOIN metrics USING (metric)"},
		want{"metric": "auc", "better": "higher", "n": 2})
}

func TestOldFilesAddNothingAndNewOnesAreAsked(t *testing.T) {
	t.Parallel()
	s := newStudy(t)
	old := s.file("jobs/1.csv", jobOf("typo", "1,2").String())
	s.ok("ingest", old)
	s.ok(line("amend --relabel strategy:typo=b")...)
	s.tells([]string{"ingest", old}, "nothing new")
	s.tells([]string{"ingest", old, "--replace"}, "nothing new")
	s.tells([]string{"ingest", old, s.file("jobs/2.csv", jobOf("b", "3").String())}, "2 new scores")

	late := s.file("jobs/3.csv", jobOf("typo", "4").String())
	s.exits(exitFailed, []string{"ingest", old, late}, late+" still has strategy typo", "run 2",
		"--relabel strategy:typo=b", "--relabel strategy:typo=typo")
	s.hasStrategies("a=3 b=3")
	kept := newStudy(t)
	kept.file("ceteris.db", readFile(t, s.db))
	s.ok("ingest", old, late, "--relabel", "strategy:typo=b")
	s.hasStrategies("a=4 b=4")
	kept.ok("ingest", late, "--relabel", "strategy:typo=typo")
	kept.hasStrategies("a=4 b=3 typo=1")
}

func TestAFileThatLacksAnAmendedFactorIsAsked(t *testing.T) {
	t.Parallel()
	s := newStudy(t)
	old := s.file("1.csv", jobOf("b", "1,2").String())
	s.ok("ingest", old)
	s.ok(line("amend --set n=200")...)
	s.tells([]string{"ingest", old}, "nothing new")
	s.tells([]string{"ingest", old, s.file("2.csv", jobOf("b", "1,2").set("n", 500).String())}, "4 new scores")
	late := s.file("3.csv", jobOf("b", "3").String())
	s.exits(exitFailed, []string{"ingest", late}, "lacks the factor n", "--set n=200")
	s.ok("ingest", late, "--set", "n=200")
	s.gives([]string{"sql", "SELECT condition, count(*) AS n FROM scores GROUP BY 1 ORDER BY 1"},
		want{"condition": "n=200", "n": 6}, want{"condition": "n=500", "n": 4})
}

func TestRetractingAnAmendmentCanCollideToo(t *testing.T) {
	t.Parallel()
	s := newStudy(t).add(crossing("strategy=a", "mse=1"))
	s.ok(line("amend --relabel strategy:a=b")...)
	s.add(crossing("strategy=a", "mse=2"), "--relabel", "strategy:a=a")
	s.exits(exitFailed, line("retract 2"), "collision", "from runs 1 and 3")
	s.ok("retract", "2", "3")
	s.hasStrategies("a=1")
}

func TestMergeCarriesAnAmendmentToTheRunsThatItMended(t *testing.T) {
	t.Parallel()
	node, s := newStudy(t).add(jobOf("typo", "1,2")), newStudy(t)
	s.ok("merge", node.db)
	node.ok(line("amend --relabel strategy:typo=b")...)
	node.add(jobOf("b", "3"))
	s.tells([]string{"merge", node.db}, "2 new runs", "1 amendment")
	s.hasStrategies("a=3 b=3")
	s.ok("retract", "2")
	s.tells([]string{"merge", node.db}, "0 new runs")
	s.hasStrategies("a=3 b=1 typo=2")
	s.ok("merge", newStudy(t).add(jobOf("typo", "4")).db) // the amendment no longer stands
}

func TestMergeAsksWhereAnAmendmentMeetsOtherResults(t *testing.T) {
	t.Parallel()
	amended, plain := newStudy(t).add(jobOf("typo", "1,2")), newStudy(t).add(jobOf("typo", "3"))
	amended.ok(line("amend --relabel strategy:typo=b")...)
	for _, sources := range [][]string{{"merge", amended.db, plain.db}, {"merge", plain.db, amended.db}} {
		s := newStudy(t)
		s.exits(exitFailed, sources, "still has strategy typo", "--amendments extend", "--amendments keep")
		s.ok(append(sources, "--amendments", "keep")...)
		s.hasStrategies("a=3 b=2 typo=1")

		s = newStudy(t)
		s.ok(append(sources, "--amendments", "extend")...)
		s.ok(sources...)
		s.hasStrategies("a=3 b=3")
		s.ok("retract", s.rows("sql", "SELECT run FROM runs WHERE command = 'amend'")[0]["run"])
		s.hasStrategies("a=3 typo=3")
	}
}

func TestEachWarehouseKeepsTheFactorThatItWasGiven(t *testing.T) {
	t.Parallel()
	small, large, s := newStudy(t).add(jobOf("b", "1,2")), newStudy(t).add(jobOf("b", "1,2,3")), newStudy(t)
	small.ok(line("amend --set n=50")...)
	s.exits(exitFailed, []string{"merge", large.db, small.db}, "lacks the factor n")
	large.ok(line("amend --set n=500")...)
	s.ok("merge", small.db, large.db)
	s.gives([]string{"sql", "SELECT condition, count(*) AS n FROM scores GROUP BY 1 ORDER BY 1"},
		want{"condition": "n=50", "n": 4}, want{"condition": "n=500", "n": 6})
}
