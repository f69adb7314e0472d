package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestUsageErrors(t *testing.T) {
	s := newStudy(t).add(twoByTwo().set("n", 50).with("mae", func(r row) any { return r["mse"] }), "--condition", "n")
	for args, words := range map[string]string{
		"":                                       "name a command",
		"contrst":                                "did you mean ceteris contrast?",
		"frobnicate":                             "choose from: report, contrast",
		"plan":                                   "name a command: add, show",
		"plan ad":                                "did you mean ceteris plan add?",
		"contrast --baselin a":                   "did you mean --baseline?",
		"contrast --zzz":                         "has no flag --zzz; see ceteris contrast --help",
		"contrast --baseline":                    "--baseline needs a value",
		"contrast --baseline --format csv":       "--baseline needs a value",
		"contrast --baseline a --baseline b":     "given twice",
		"contrast a":                             "takes only flags",
		"contrast":                               "--baseline, one of a, b",
		"contrast --baseline z":                  "choose from: a, b",
		"contrast --baseline tree":               "add --across family",
		"contrast --baseline a --strategy a":     "no strategy but the baseline",
		"cells --family linear,tree":             "choose from: linear, tree",
		"cells --metric auc":                     "choose from: mae, mse",
		"cells --where n=51":                     "choose from: 50",
		"cells --where size=50":                  "choose from: n, condition, replicate",
		"cells --where n":                        "NAME=VALUE",
		"cells --where replicate=9":              "choose from: 1, 2, 3, 4",
		"cells --where n!=50":                    "nothing is stored",
		"cells --by size":                        "choose from: replicate",
		"cells --pool n":                         "never pooled",
		"cells --benchmark other":                "default",
		"cells --format yaml":                    "choose from text, csv",
		"cells -o cells.pdf":                     "writes no .pdf results",
		"cells --condition n=50":                 "select with --where",
		"cells testdata/cases/base.csv":          "ceteris ingest testdata/cases/base.csv",
		"cells --format html":                    "only report",
		"penalty":                                "no noise blocks",
		"interaction --baseline a --family tree": "more than one family",
		"interaction --baseline a --overall":     "three or more",
		"rank --of model":                        "choose from: cell, family, strategy",
		"decompose --family tree":                "name both models",
		"report --condition n":                   "none is given",
		"ingest":                                 "name the files",
		"retract 7":                              "no run 7",
		"rescore --metric kappa":                 "choose from",

		"contrast --baseline a --margin 0.1":                                       "choose one with --metric",
		"contrast --baseline a --metric mse --margin 0":                            "above 0",
		"contrast --baseline a --metric mse --margin NaN":                          "above 0",
		"contrast --baseline a --metric mse --margin 1 --method wilcoxon":          "takes no margin",
		"contrast --baseline a --confidence 95":                                    "between 0 and 1",
		"contrast --baseline a --method anova":                                     "choose from: t, bootstrap",
		"contrast --baseline a --folds 5":                                          "corrected-t",
		"contrast --baseline a --drop-incomplete all":                              "replicates, splits, cases",
		"contrast --baseline a --expect equivalent":                                "needs a margin",
		"interaction --baseline a --metric mse --margin 1 --expect non_inferior":   "no better or worse side",
		"decompose --family tree --strategy b --versus tree --baseline a":          "differ in both",
		"contrast --baseline a --method bootstrap --resamples 1000000000000000000": "from 1 to",
	} {
		if r := s.exits(exitUsage, line(args), words); r.stdout != "" {
			t.Errorf("%s printed on stdout: %s", args, r.stdout)
		}
	}
}

func TestFlagsWorkAnywhere(t *testing.T) {
	s := newStudy(t)
	contains(t, s.ok("ingest", caseFile("base.csv"), "--dry-run"), "would get 8 new scores")
	contains(t, s.ok("ingest", caseFile("base.csv"), "--help"), "Usage: ceteris ingest FILE...")
	if _, err := os.Stat(s.db); err == nil {
		t.Fatal("a dry run or help created the warehouse")
	}
	s.ok("--benchmark", "one", "ingest", caseFile("base.csv"), "--note=-x y")
	s.gives(line("--baseline single contrast"), baseRow)
	s.gives(line("runs"), want{"run": 1, "benchmark": "one", "added": 8, "note": "'-x y"})
	s.ok("ingest", caseFile("negated.csv"))
	s.exits(exitUsage, line("cells"), "--benchmark: default, one")
}

func TestOnlyWritersCreateTheWarehouse(t *testing.T) {
	s := newStudy(t)
	for _, args := range []string{
		"contrast --baseline a", "cells", "check", "report", "runs", "verify", "retract 1", "rescore --metric mse",
		"plan show", "export " + filepath.Join(s.dir, "out"),
	} {
		s.exits(exitFailed, line(args), "no warehouse")
	}
	s.exits(exitFailed, []string{"ingest", caseFile("duplicate.csv")})
	s.ok("report", caseFile("base.csv"), "--baseline", "single")
	if entries, _ := os.ReadDir(s.dir); len(entries) > 0 {
		t.Errorf("left behind: %v", entries)
	}
}

func TestExpect(t *testing.T) {
	for _, c := range []struct {
		file, flags string
		code        int
	}{
		{"base.csv", "--expect better", exitDone},
		{"margin.csv", "--expect better", exitUnmet},
		{"margin.csv", "--margin 0.015 --expect non_inferior", exitDone},
		{"margin.csv", "--margin 0.01 --expect non_inferior", exitUnmet},
		{"base.csv", "--margin 0.01 --expect equivalent", exitUnmet},
		{"identical.csv", "--margin 0.01 --expect equivalent", exitUnmet}, // three ties are too few
		{"identical.csv", "--margin 0.01 --confidence 0.8 --expect equivalent", exitDone},
		{"one-replicate.csv", "--expect better", exitUnmet},
	} {
		s := studyOf(t, c.file)
		for _, command := range []string{"contrast", "report --full"} {
			contains(t, s.exits(c.code, line(command+" --baseline single "+c.flags)).stdout, "integrated")
		}
	}
}

func TestOutputFileIsWrittenWholeOrNotAtAll(t *testing.T) {
	s := studyOf(t, "missing-scores.csv")
	old := s.file("old.html", "precious")
	fresh := filepath.Join(s.dir, "new.json")
	figures := filepath.Join(s.dir, "figures")
	s.refuses([]string{"report", "--baseline", "single", "-o", old, "--figures", figures})
	s.exits(exitUsage, []string{"contrast", "--baseline", "nobody", "-o", fresh})
	s.exits(exitUsage, []string{"cells", "-o", s.db}, "would overwrite")
	s.exits(exitFailed, []string{"cells", "-o", filepath.Join(s.dir, "no", "folder.csv")}, "cannot write")
	if entries, _ := os.ReadDir(s.dir); len(entries) != 2 || readFile(t, old) != "precious" {
		t.Errorf("files changed: %v", entries)
	}
	if stdout := s.ok("cells", "-o", fresh); stdout != "" ||
		readFile(t, fresh) != s.ok(line("cells --format json")...) {
		t.Error("-o does not write what the extension asks for")
	}
}

func TestReportFromFilesIsTheReportFromTheWarehouse(t *testing.T) {
	s := studyOf(t, "uncrossed.csv", line("--condition n --condition noise")...)
	selection := line("--baseline single --where n=50 --metric mse")
	direct := findings(newStudy(t),
		append(selection, caseFile("uncrossed.csv"), "--condition", "n", "--condition", "noise")...)
	if direct != findings(s, selection...) {
		t.Errorf("the reports differ:\n%s", direct)
	}
	s.gives([]string{"report", caseFile("unequal-folds.csv"), "--metric", "mse", "--baseline", "single"},
		want{"estimate": -2.5})
	trainAndTest := s.file("both.csv", crossing("replicate=1,2", "split=train,test", "strategy=a,b").scored(1).String())
	s.exits(exitFailed, []string{"report", trainAndTest}, "--where split=test")
	s.gives([]string{"report", trainAndTest, "--where", "split=test", "--baseline", "a"}, want{"replicates": 2})
}

func TestConflictAcrossCallsNamesTheColumnThatExplainsIt(t *testing.T) {
	s := newStudy(t).add(twoByTwo().set("n", 50).with("stamp", func(r row) any { return "x" + r["replicate"] }))
	other := s.file("big.csv",
		twoByTwo().scored(2).set("n", 200).with("stamp", func(r row) any { return "y" + r["replicate"] }).String())
	s.exits(exitFailed, []string{"ingest", other}, "big.csv line 2", "run 1",
		"column n tells them apart (50 there, 200 here)", "--condition n", "--replace")
}

func TestValidationScoresCannotJoinTestScoresInALaterCall(t *testing.T) {
	scores := crossing("replicate=1,2", "strategy=a,b").scored(1)
	s := newStudy(t).add(scores.set("split", "test"))
	s.exits(exitFailed, []string{"ingest", s.file("val.csv", scores.set("split", "Val").String())}, "val.csv",
		"split Val beside the stored split test")
}

func TestMessagesCannotControlTheTerminal(t *testing.T) {
	s := newStudy(t).
		add(crossing("replicate=1,2", "strategy=a,b\x1b[2J\u202e").scored(1).set("mse", "NA", "replicate=2"))
	for _, args := range []string{"contrast --baseline a", "contrast --baseline z", "cells", "check"} {
		if r := s.run(line(args)...); strings.ContainsAny(r.stdout+r.stderr, "\x1b\u202e") ||
			!strings.Contains(r.stdout+r.stderr, `\x1b`) {
			t.Errorf("%s: %q", args, r.stdout+r.stderr)
		}
	}
}

func TestVersion(t *testing.T) {
	if r := runWith("", "--version"); r.code != exitDone || !strings.HasPrefix(r.stdout, "ceteris "+release) {
		t.Errorf("%+v", r)
	}
}

func TestBashCompletes(t *testing.T) {
	script := runWith("", "completion", "bash").stdout
	for typed, expected := range map[string]string{
		"ceteris con": "contrast", "ceteris penalty --mar": "--margin", "ceteris rank --of f": "family",
	} {
		complete := "COMP_WORDS=(" + typed + "); COMP_CWORD=$((${#COMP_WORDS[@]}-1)); _ceteris; echo ${COMPREPLY[@]}"
		if output, err := exec.Command(needTool(t, "bash"), "-c", script+complete).CombinedOutput(); err != nil ||
			string(output) != expected+"\n" {
			t.Errorf("%s completes to %q (%v), want %s", typed, output, err, expected)
		}
	}
}

func TestEveryFlagWithFixedValuesRefusesOthers(t *testing.T) {
	s := newStudy(t).add(crossing("replicate=1,2", "family=f,g", "strategy=a,b", "noise_block=0,z").scored(1))
	sound := map[string]string{
		"contrast": "--baseline a", "interaction": "--baseline a",
		"decompose": "--family f --strategy b --versus g --baseline a",
		"sql":       "VALUES(1)", "ingest": caseFile("base.csv"), "merge": "other.db",
	}
	tried := 0
	for _, command := range commands() {
		for _, flag := range command.Flags {
			if _, fixed := flag.(chooser); fixed {
				args := append(line(command.Name+" "+sound[command.Name]), dashed(flag.Names()[0]), "banana")
				if flag.Names()[0] == "chart" {
					args = append(args, "--figure", filepath.Join(s.dir, "chart.svg"))
				}
				if r := s.run(args...); r.code != exitUsage || !strings.Contains(r.stderr, "banana") {
					t.Errorf("%s: exit %d: %s", shellLine(args), r.code, r.stderr)
				}
				tried++
			}
		}
	}
	if tried < 40 {
		t.Errorf("only %d flags declare their values", tried)
	}
}
