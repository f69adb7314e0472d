package main

import (
	"encoding/json"
	"maps"
	"strings"
	"testing"
)

const planText = `
families = ["linear", "tree"]
strategies = ["a", "b"]
replicates = 4
metric = "mse"
baseline = "a"
margin = 0.5

[factors]
n = [50, 200]
`

func plannedScores() table {
	return crossing("n=50,200", "replicate="+upTo(4), "family=linear,tree", "strategy=a,b").scored(1).with("mae",
		func(r row) any { return r["mse"] })
}

func (s study) plan(text string) study {
	s.Helper()
	s.ok("plan", "add", s.file("plan.toml", text))
	return s
}

func TestPlanSuppliesTheFlags(t *testing.T) {
	s := newStudy(t).plan(planText).add(plannedScores(), "--condition", "n")
	planned := want{"metric": "mse", "baseline": "a", "margin": 0.5}
	s.gives(line("contrast"), planned, planned, planned, planned)
	if text := s.ok("report"); strings.Contains(text, "not set in advance") ||
		strings.Contains(text, "epart") && !strings.Contains(text, "no depart") {
		t.Errorf("a planned report is marked as unplanned:\n%s", text)
	}
	// The margin is in the units of mse, and wilcoxon takes none.
	for _, flags := range []string{"--metric mae", "--method wilcoxon"} {
		if _, has := s.rows(line("contrast " + flags)...)[0]["margin"]; has {
			t.Errorf("%s: the planned margin was applied", flags)
		}
	}
}

func TestPlanNamesTheFactorsForIngest(t *testing.T) {
	s := newStudy(t).plan(planText).add(plannedScores())
	s.gives(line("contrast --family tree"), want{"n": 50}, want{"n": 200})
	s.plan(strings.Replace(planText, "0.5", "0.6", 1))
	contains(t, s.ok("contrast", "--format", "md"),
		"The plan has 1 amendment; the version in force was stored after the first result.")
}

func TestPlanCatchesWhatIsMissingEverywhere(t *testing.T) {
	for gone, expected := range map[string]map[string]int{
		"replicate=3": {"missing_score": 8}, "family=tree": {"missing_cell": 4}, "n=200": {"missing_cell": 4},
		"strategy=b": {"missing_cell": 4},
	} {
		s := newStudy(t).add(plannedScores().without(gone), "--condition", "n")
		s.ok("check")
		if got := s.plan(planText).findingCodes(); !maps.Equal(got, expected) {
			t.Errorf("without %s: found %v, want %v", gone, got, expected)
		}
		s.refuses(line("contrast"))
	}
	if got := newStudy(t).plan(planText).findingCodes(); got["missing_cell"] != 8 {
		t.Errorf("before any result: found %v, want all 8 cells missing", got)
	}
	s := newStudy(t).plan("splits = 2\nnoise_blocks = ['Z']\n"+planText).add(plannedScores(), "--condition", "n")
	if got := s.findingCodes(); got["missing_score"] != 32 || got["missing_cell"] != 8 {
		t.Errorf("found %v, want a split of each score, and each noisy cell, missing", got)
	}
}

func TestPlanThatLabelsSplitsOtherwiseIsNamedAsTheCause(t *testing.T) {
	s := newStudy(t).plan("splits = 2").add(crossing("split=Fold1,Fold2", "strategy=a,b").scored(1))
	s.refuses(line("contrast --baseline a"),
		"split 1, which is planned but has no results at all; the plan lacks split Fold1, Fold2")
}

func TestMarginCountsAsPlannedOnlyIfSetBeforeTheResults(t *testing.T) {
	const unplanned = "not set in advance"
	contains(t, newStudy(t).add(plannedScores(), "--condition", "n").plan(planText).ok("contrast"), unplanned)

	s := newStudy(t).plan(planText).add(plannedScores(), "--condition", "n")
	contains(t, s.ok(line("contrast --margin 0.6")...), unplanned, "the margin is 0.6, planned 0.5")
	contains(t, s.plan(strings.Replace(planText, "0.5", "0.7", 1)).ok("contrast"), unplanned)
	s.ok("retract", "1")
	contains(t, s.add(plannedScores(), "--condition", "n").ok("contrast"), unplanned)
	s.gives(line("plan show"), want{"version": 1, "before_results": "true", "in_force": "false"},
		want{"version": 2, "before_results": "false", "in_force": "true"})
	s.ok(line("retract --plan 2")...)
	if strings.Contains(s.ok("contrast"), unplanned) {
		t.Error("the original margin is marked as not set in advance")
	}
}

func TestDeparturesAreMarked(t *testing.T) {
	s := newStudy(t).plan("require_cases = true\n"+planText).add(plannedScores(), "--condition", "n").
		add(plannedScores().without("family=tree").set("family", "net"))
	s.refuses(line("contrast"), "cases_unverified")
	var output struct{ Plan struct{ Departures []string } }
	text := s.ok(line("contrast --require-cases=false --baseline b --method bootstrap --confidence 0.9 " +
		"--where replicate!=2 --drop-incomplete splits --format json")...)
	if err := json.Unmarshal([]byte(text), &output); err != nil {
		t.Fatal(err)
	}
	contains(t, strings.Join(output.Plan.Departures, "; "), "baseline is b, planned a",
		"method is bootstrap, planned t", "confidence is 0.9, planned 0.95",
		"dropped is splits", "cases is optional", "narrowed by --where 'replicate!=2'", "the plan lacks family net")
}

func TestOnlyASelectionOfDataDepartsFromThePlan(t *testing.T) {
	t.Parallel()
	scores := plannedScores().with("site", func(r row) any { return "s" + r["replicate"] })
	s := newStudy(t).plan("metric = ['mse', 'mae']\nbaseline = 'a'\nfactors = { n = [50, 200] }").
		add(scores.with("rmse", func(r row) any { return r["mse"] }))
	for flags, departs := range map[string]bool{
		"--family tree": false, "--strategy b": false, "--metric mae": false, "--where n>50": false,
		"--where condition=n=50": false, "--where family!=tree": false,
		"--where replicate<4": true, "--where split=1": true, "--where site!=s1": true, "--metric rmse": true,
	} {
		if text := s.ok(line("contrast " + flags)...); strings.Contains(text, "Departure") != departs {
			t.Errorf("%s: want a departure %v in:\n%s", flags, departs, text)
		}
	}
}

func TestMarginNoneSwitchesOffThePlannedMargin(t *testing.T) {
	t.Parallel()
	s := newStudy(t).plan(planText).add(plannedScores())
	if _, has := s.rows(line("contrast --margin none")...)[0]["margin"]; has {
		t.Error("the planned margin was applied")
	}
	contains(t, s.ok(line("contrast --margin none")...), "the margin is not used, planned 0.5")
	s.exits(exitUsage, line("contrast --margin none --margin 1"), "must stand alone")
}

func TestIngestTellsOfReplicatesThatThePlanLacks(t *testing.T) {
	t.Parallel()
	s := newStudy(t).plan("replicates = 3")
	seeds := s.file("seeds.csv", crossing("replicate=101,102,103", "strategy=a,b").scored(1).String())
	s.exits(exitDone, []string{"ingest", seeds}, "replicates are not in the plan: 101, 102, 103. It has 1, 2, 3",
		`replicates = ["101", ...]`)
	s.refuses(line("contrast --baseline a"), "planned but has no results at all")
	s.plan(`replicates = ["101", "102", "103"]`).ok(line("contrast --baseline a")...)
	if r := s.exits(exitDone, []string{"ingest", seeds}); strings.Contains(r.stderr, "not in the plan") {
		t.Errorf("planned replicates are called unplanned:\n%s", r.stderr)
	}
}

func TestBadPlansNameTheirLine(t *testing.T) {
	for text, words := range map[string]string{
		"metric = 'mse'\nmargins = 1":                  "line 2: unknown key margins",
		"\n\nmethod = 'anova'":                         "line 3: method",
		"margin = -1":                                  "line 1: margin",
		"margin = '0.02'":                              "line 1: margin: must be a number",
		"margin = 'small'":                             "line 1",
		"confidence = 95":                              "line 1: confidence",
		"strategies = ['a']\nbaseline = 'z'":           "line 2: baseline",
		"[factors]\nn = [1]\nmargin = 0.1":             "line 3: margin: it stands under [factors]",
		"replicates = 100000000000":                    "line 1: replicates",
		"families = [['a']]":                           "line 1: families",
		"margin = 1\nmethod = 'wilcoxon'":              "line 1: margin",
		"metric = ['mse', 'mae']\nmargin = 1":          "line 2: margin",
		"replicate,family\n1,linear":                   "line 1",
		"\ufeffmetric = 'mse'\r\nrequire-cases = true": "line 2: unknown key require-cases",
	} {
		s := newStudy(t)
		s.exits(exitFailed, []string{"plan", "add", s.file("plan.toml", text)}, "plan.toml", words)
		s.exits(exitFailed, line("plan show"), "no warehouse")
	}
}

func TestABaselineCalledZeroCanBeDepartedFrom(t *testing.T) {
	s := newStudy(t).plan("baseline = '0'").add(crossing("replicate=1,2", "strategy=0,1,2").scored(1))
	contains(t, s.ok(line("contrast --baseline 1")...), "the baseline is 1, planned 0")
	contains(t, s.ok(line("contrast --best-of 1 --best-of 2 --adjust none --accept below_chance")...),
		"the baseline is not used, planned 0", "the adjustment is none, planned holm",
		"--accept is below_chance, planned unused")
}

func TestAFactorMayHaveASettingsName(t *testing.T) {
	newStudy(t).plan("[factors]\ngroup = ['x', 'y']").add(crossing("group=x,y", "strategy=a,b").scored(1)).
		gives(line("contrast --baseline a"), want{"group": "x"}, want{"group": "y"})
}
