package main

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
)

// Expected values are from R 4.5, unless they are said to be from emmeans.

func summaries(rows []row) []row {
	return slices.DeleteFunc(rows, func(r row) bool { return r["summary"] == "" })
}

// emmeans 1.8.4 gives the average, and twice the slope per doubling as its linear polynomial contrast, from lm(y ~ 1)
// with mult.levs.
func TestAveragesTrendsAndInteractionsAcrossAFactor(t *testing.T) {
	t.Parallel()
	s := studyOf(t, "sizes.csv", "--condition", "size")
	level := want{"summary": "", "consistency": ""}
	s.gives(line(contrastWithSingle+" --average size"), level, level, level, want{
		"summary": "average", "size": "", "estimate": -3.4444444444, "std_error": 0.67586250337, "df": 5,
		"p_value":  0.0037817366902,
		"conf_low": -5.181804319, "conf_high": -1.7070845699, "consistency": "same_sign", "verdict": "better",
		"p_holm": 0.0037817366902,
	})
	s.gives(line(contrastWithSingle+" --trend size --trend-scale log2"), level, level, level, want{
		"summary": "trend", "estimate": -4.3333333333 / 2, "std_error": 0.66666666667 / 2, "p_value": 0.0012866531004,
		"conf_low": -3.0235273, "conf_high": -1.3098061, "verdict": "differs",
	})
	s.gives(line(contrastWithSingle+" --trend size"), level, level, level,
		want{"estimate": -0.14404762, "conf_low": -0.20446655, "conf_high": -0.083628684})
	s.gives(line("interaction --baseline single --across size"), want{"size": 10, "versus": 20},
		want{
			"size": 10, "versus": 40, "estimate": 4.3333333, "conf_low": 2.6196121, "conf_high": 6.0470546,
			"mean": -1.5, "verdict": "differs",
		},
		want{"size": 20, "versus": 40})
	contains(t, s.ok(line(contrastWithSingle+" --average size --trend size --trend-scale log2")...),
		"averaged over size (10, 20, 40)", "slope per doubling of size")
}

func threeSizes() table {
	return crossing("n=10,20,40", "snr=low,high", "replicate="+upTo(12), "family=f,g", "strategy=a,b,early",
		"noise_block=0,5,50").
		without("strategy=a", "noise_block=5").without("strategy=a", "noise_block=50").scored(3)
}

func TestASummaryIsTheWeightedSumOfItsRows(t *testing.T) {
	t.Parallel()
	gaps := threeSizes().set("mse", "NA", "n=10", "replicate=3", "strategy=early").without("n=40", "replicate=7")
	s := newStudy(t).add(gaps, "--condition", "n", "--condition", "snr")
	for ask, over := range map[string][]string{
		"contrast --baseline a --average n":                                           {"n"},
		"contrast --baseline a --average n --average family":                          {"n", "family"},
		"penalty --average noise_block":                                               {"noise_block"},
		"interaction --baseline a --average snr":                                      {"snr"},
		"interaction --penalty --across snr --average n":                              {"n"},
		"contrast --baseline ab --group ab=a --group ab=b --average n":                {"n"},
		"decompose --family f --strategy early --versus g --baseline a --average snr": {"snr"},
	} {
		rows := s.rows(line(ask + " --drop-incomplete replicates")...)
		averages := summaries(slices.Clone(rows))
		for _, average := range averages {
			var sum, count float64
			for _, r := range rows {
				if r["summary"] == "" && !slices.ContainsFunc(line("n snr family strategy noise_block versus part"),
					func(field string) bool {
						return r[field] != average[field] && !slices.Contains(over, field)
					}) {
					sum, count = sum+r.number("estimate"), count+1
				}
			}
			if !(math.Abs(sum/count-average.number("estimate")) < 1e-12) || average["conf_low"] == "" {
				t.Errorf("%s: %v is not the mean of its %v rows, %v", ask, average, count, sum/count)
			}
		}
		if len(averages) == 0 {
			t.Errorf("%s has no averages", ask)
		}
	}
	s.exits(exitUsage, line("contrast --baseline a --average n --drop-incomplete replicates --method bootstrap"),
		"do not have the same replicates")
	s.exits(exitUsage, line("contrast --baseline a --average n --drop-incomplete replicates --relative"),
		"same replicates at every level")
}

func TestAnAverageSaysWhenSignsDiffer(t *testing.T) {
	t.Parallel()
	scores := crossing("n=1,2", "replicate="+upTo(12), "strategy=a,b").scored(1).with("mse", func(r row) any {
		return 20 + r.number("mse") + map[string]float64{"1b": 2, "2b": -9}[r["n"]+r["strategy"]]
	})
	s := newStudy(t).add(scores, "--condition", "n")
	const ask = "contrast --baseline a --average n"
	s.gives(line(ask), want{"verdict": "worse"}, want{"verdict": "better"},
		want{"verdict": "better", "consistency": "sign_changes"})
	contains(t, s.ok(line(ask)...), "hides a change of sign")
	s.exits(exitDone, line(ask+" --format csv"), "The sign changes")
	s.exits(exitUnmet, line(ask+" --expect better"), "1 of 2 rows")
}

func TestASummaryNeedsEveryLevelInTheSameUnits(t *testing.T) {
	t.Parallel()
	studyOf(t, "uncrossed.csv", "--condition", "n", "--condition", "noise").
		refuses(line(contrastWithSingle+" --average n"), "missing_cell", "n=200, noise=high", "--where 'noise!=high'")
	s := newStudy(t).add(threeSizes().set("units", "m").set("units", "cm", "n=40"), "--condition", "n",
		"--condition", "snr")
	for _, ask := range []string{
		"contrast --baseline a --average n", "penalty --trend n", "interaction --baseline a --across n",
	} {
		s.refuses(line(ask), "held_mismatch", "units cm")
		s.ok(line(ask + " --where n<40")...)
	}
}

func TestRelativeEffectsAndMargins(t *testing.T) {
	t.Parallel()
	studyOf(t, "relative.csv").gives(line(contrastWithSingle+" --relative --margin 5%"), want{
		"relative": -12.318841, "relative_low": -18.519380, "relative_high": -4.5420253, "p_non_inferior": 0.0022091910,
		"margin_relative": 5, "margin": 0.575, "margin_verdict": "non_inferior",
	})
	studyOf(t, "identical.csv").gives(line(contrastWithSingle+" --margin 5%"),
		want{"margin_verdict": "not_tested", "p_equivalent": ""})
	verdictStudy(t, "constant-gain.csv").gives(line("contrast --baseline main --margin 10%"),
		want{"margin_verdict": "equivalent", "p_margin_adjusted": 1.0 / 1024})
	studyOf(t, "negated.csv").exits(exitUsage, line(contrastWithSingle+" --relative"), "can be negative")

	scores := crossing("replicate="+upTo(12), "strategy=a,b").scored(1)
	s := newStudy(t).add(scores.with("mae", func(r row) any { return 10 * r.number("mse") }).with("rmse",
		func(r row) any { return r["mse"] }))
	mse := s.rows(line("contrast --baseline a --metric mse --margin 0.3")...)[0]
	s.gives(line("contrast --baseline a --margin mse=0.3 --margin MAE=3"),
		want{"margin": 3, "p_equivalent": mse.number("p_equivalent")}, want{"margin": 0.3},
		want{"margin": "", "margin_verdict": ""})
	s.gives(line("contrast --baseline a --margin mse=0.3 --margin mae=3 --metric mse"), want{"margin": 0.3})
	s.exits(exitUsage, line("contrast --baseline a --margin mse=0.3 --expect equivalent"), "needs a margin for mae")
}

func TestBestOfAndGroups(t *testing.T) {
	t.Parallel()
	s := studyOf(t, "best-of.csv")
	const singles = " --group singles=block_a --group singles=block_b"
	best := want{
		"strategy": "early", "baseline": "block_a", "estimate": -0.704, "conf_low": -1.0439883,
		"conf_high": -0.38847875, "p_value": 0.00090769537,
	}
	s.gives(line("contrast --best-of block_a --best-of block_b"), best, want{"strategy": "late"})
	s.gives(line("contrast --best-of singles --strategy early"+singles),
		want{"p_adjusted": 0.0039046050, "verdict": "better"})
	s.gives(line("contrast --baseline singles --strategy early"+singles),
		want{"estimate": -0.716, "conf_low": -1.0123666, "conf_high": -0.41963343})
	s.gives(line("contrast --baseline early --strategy singles"+singles),
		want{"strategy": "singles", "estimate": 0.716, "verdict": "worse"})

	// A loss pays for the two candidates that could have shown it.
	p := min(s.rows(line("contrast --baseline early --strategy block_a")...)[0].number("p_value"),
		s.rows(line("contrast --baseline late --strategy block_a")...)[0].number("p_value"))
	s.gives(line("contrast --best-of early --best-of late --strategy block_a"),
		want{"baseline": "early", "p_value": 2 * p, "verdict": "worse"})

	// The same scores, negated, on a metric in which higher is better.
	negated := parseTable(t, readFile(t, caseFile("best-of.csv"))).with("mse",
		func(r row) any { return -r.number("mse") })
	negated.header[2] = "neg_mse"
	newStudy(t).add(negated).gives(line("contrast --best-of block_a --best-of block_b --strategy early"),
		want{
			"baseline": "block_a", "estimate": 0.704, "conf_low": 0.38847875, "conf_high": 1.0439883,
			"p_adjusted": 0.0039046050, "verdict": "better",
		})
}

func TestAGapHasOneValueThoughItsCellIsOnBothSides(t *testing.T) {
	t.Parallel()
	s := newStudy(t).add(parseTable(t, "replicate,strategy,mse\n1,a,1\n1,b,2\n2,a,1.5\n2,b,2.2\n3,a,NA\n3,b,2"))
	s.gives(line("contrast --baseline g --group g=a --group g=b --drop-incomplete replicates"),
		want{"estimate_min": -0.45, "estimate_max": -0.25}, want{"estimate_min": 0.25, "estimate_max": 0.45})
}

func TestBestOfAllowsForTheCandidatesThatLost(t *testing.T) {
	t.Parallel()
	scores := crossing("replicate="+upTo(12), "strategy=a,b,early").with("mse", func(r row) any {
		hardness := math.Sqrt(r.number("replicate"))
		return map[string]float64{"a": 1.05*hardness + 0.1, "b": hardness + 0.6, "early": hardness}[r["strategy"]]
	})
	const ask = "contrast --best-of a --best-of b --drop-incomplete replicates"
	alone := newStudy(t).add(scores).rows(line("contrast --baseline a --strategy early")...)[0]
	newStudy(t).add(scores).gives(line(ask), want{"baseline": "a", "conf_high": alone.number("conf_high")})

	// Had b's failures been its best scores, it would have been the best candidate, and ahead.
	failing := scores.with("mse", func(r row) any {
		if r["strategy"] == "b" && r.number("replicate") > 6 {
			return "NA"
		}
		return r["mse"]
	})
	if r := newStudy(t).add(failing).rows(line(ask)...)[0]; r["baseline"] != "a" || !(r.number("estimate_max") > 0) {
		t.Errorf("got %v", r)
	}
}

func TestARelativeMarginsIntervalAgreesWithItsTests(t *testing.T) {
	t.Parallel()
	s := studyOf(t, "relative.csv")
	r := s.rows(line(contrastWithSingle + " --margin 5%")...)[0]
	edge := fmt.Sprint(-100*r.number("margin_low")/r.number("mean_reference"), "%")
	s.gives(line(contrastWithSingle+" --margin "+edge), want{"p_equivalent": 0.05})
}

func TestBestOfAveragesAgainstEachCandidateFirst(t *testing.T) {
	t.Parallel()
	s := newStudy(t).add(threeSizes(), "--condition", "n", "--condition", "snr")
	const rest = " --strategy early --family f --where snr=low --average n"
	against := func(flags string) row { return summaries(s.rows(line("contrast " + flags + rest)...))[0] }
	a, b := against("--baseline a"), against("--baseline b")
	want{"estimate": max(a.number("estimate"), b.number("estimate")), "conf_high": max(a.number("conf_high"),
		b.number("conf_high"))}.
		check(t, against("--best-of a --best-of b"))
}

func TestAFailedFitIsScoredAsItsFallback(t *testing.T) {
	t.Parallel()
	sound := crossing("replicate="+upTo(12), "family=f,g", "strategy=a,b,c").scored(2).with("cases",
		func(r row) any { return "k" + r["replicate"] })
	failing := []string{"family=f", "strategy=b", "replicate=4"}
	score := func(where ...string) string {
		return sound.named(sound.rows[slices.IndexFunc(sound.rows, func(fields []string) bool {
			return sound.named(fields).is(where...)
		})])["mse"]
	}
	s := newStudy(t).add(sound.set("mse", "NA", failing...).set("cases", "", failing...))
	const ask = "contrast --baseline a --strategy b --family f"
	for fallback, value := range map[string]string{
		"strategy=c": score("family=f", "strategy=c", "replicate=4"),
		"family=g":   score("family=g", "strategy=b", "replicate=4"), "value=1.25": "1.25",
	} {
		typedIn := newStudy(t).add(sound.set("mse", value, failing...)).rows(line(ask)...)[0]
		s.gives(line(ask+" --on-failure "+fallback), want{
			"estimate": typedIn["estimate"], "p_value": typedIn["p_value"], "substituted": 1,
			"cases": map[bool]string{false: "verified", true: "partial"}[value == "1.25"],
		})
	}
	contains(t, s.ok(line(ask+" --on-failure strategy=c")...), "gets the score of strategy c")
	s.refuses(line(ask+" --on-failure strategy=b"), "failed_score")
	newStudy(t).add(sound.without(failing...)).refuses(line(ask+" --on-failure value=1"), "missing_score")
	newStudy(t).add(sound.set("mse", "NA", failing...).set("cases", "other", "strategy=c")).
		refuses(line(ask+" --on-failure strategy=c"), "case_mismatch")
}

func TestABaselineWithNoNoiseBlockIsUsedClean(t *testing.T) {
	t.Parallel()
	s := newStudy(t).add(threeSizes(), "--condition", "n", "--condition", "snr")
	const where = " --where n=10 --where snr=low --family f --strategy early"
	clean := s.rows(line("contrast --baseline a" + where)...)[0]
	noise := s.rows(line("penalty --noise-block 50" + where)...)[0]
	noisy := want{"noise_block": 50, "mean": noise["mean"], "mean_reference": clean["mean_reference"]}
	s.gives(line("contrast --baseline a --noise-block 50"+where), noisy)
	noisy.check(t, s.rows(line("report --baseline a --noise-block 50" + where)...)[0])
	contains(t, s.ok(line("contrast --baseline a --noise-block 50"+where)...),
		"a has no noise block, and is used without one")
}

func TestEachNewQuestionWorksInEveryFormatAndAsAPlanKey(t *testing.T) {
	t.Parallel()
	for flags, keys := range map[string]string{
		"--baseline a --average n --relative --adjust bh": "baseline = 'a'\naverage = 'n'\nrelative = " +
			"true\nadjust = 'bh'",
		"--baseline a --trend n --trend-scale log2 --margin mse=10%": "baseline = 'a'\ntrend = 'n'\ntrend_scale = " +
			"'log2'\nmargin = { mse = '10%' }",
		"--best-of s --group s=a --group s=b --average n --margin 1": "best_of = 's'\ngroup = { s = ['a', " +
			"'b'] }\naverage = ['n']\nmargin = 1",
		"--baseline a --on-failure strategy=a --average family": "baseline = 'a'\non_failure " +
			"= 'strategy=a'\naverage = 'family'",
		"--baseline f --across family --group all=b --group all=early": "baseline = 'f'\nacross = 'family'\ngroup = " +
			"['all=b', 'all=early']",
	} {
		typed := newStudy(t).add(threeSizes().without("snr=low"), "--condition", "n", "--condition", "snr")
		planned := newStudy(t).plan(keys).add(threeSizes().without("snr=low"), "--condition", "n", "--condition", "snr")
		for _, command := range []string{"contrast ", "report "} {
			if typed.ok(line(command+flags+" --format csv")...) != planned.ok(line(command+"--format csv")...) {
				t.Errorf("%s%s differs from its plan", command, flags)
			}
			for _, format := range line("text markdown latex json") {
				text := typed.ok(line(command + flags + " --format " + format)...)
				if strings.Contains(text, "NaN") || strings.Contains(text, "%!") ||
					format == "json" && !json.Valid([]byte(text)) {
					t.Errorf("%s%s as %s:\n%s", command, flags, format, text)
				}
			}
		}
		for _, command := range line("contrast penalty rank cells check") {
			if text := planned.ok(command); strings.Contains(text, "Departure") {
				t.Errorf("%s departs from the plan\n%s\n%s", command, keys, text)
			}
		}
		inReport := slices.DeleteFunc(typed.rows(line("report "+flags)...), func(r row) bool {
			return r["comparison"] != "contrast"
		})
		if own := typed.rows(line("contrast " + flags)...); !slices.EqualFunc(own, inReport,
			func(a, b row) bool { return a["p_adjusted"] == b["p_adjusted"] }) {
			t.Errorf("%s: the report's contrasts are not the command's", flags)
		}
	}
}

func TestCombinationsWithNoMeaningSayWhy(t *testing.T) {
	t.Parallel()
	s := newStudy(t).add(threeSizes().with("site", func(r row) any { return r["replicate"] }), "--condition", "n",
		"--condition", "snr")
	for args, words := range map[string]string{
		"interaction --baseline a --across banana":           "choose from: n, snr, family",
		"interaction --baseline a --across noise_block":      "only a penalty",
		"contrast --baseline a --across n":                   "use ceteris interaction",
		"report --baseline a --across banana":                "no factor",
		"interaction --baseline a --relative":                "no reference",
		"interaction --penalty --margin 5%":                  "no reference",
		"contrast --baseline a --trend n --relative":         "no reference",
		"contrast --baseline a --relative --method wilcoxon": "Fieller",
		"interaction --best-of a --best-of b":                "only a contrast",
		"contrast --best-of a --best-of b --trend n":         "has no meaning",
		"contrast --best-of a --best-of b --relative":        "no one reference",
		"contrast --best-of a --baseline b":                  "only one of them",
		"contrast --baseline a --trend snr":                  "is no number",
		"contrast --baseline a --trend family":               "no factor",
		"contrast --baseline a --trend-scale log2":           "goes with --trend",
		"contrast --baseline a --trend n --trend-scale ln":   "choose from: linear, log2",
		"contrast --baseline a --average site":               "add --by site",
		"contrast --baseline a --average n --where n=10":     "more than one n",
		"report --baseline a --average n --where n=10":       "more than one n",
		"interaction --baseline a --average family":          "cannot also be joined",
		"contrast --baseline a --group b=early":              "already a strategy",
		"contrast --baseline a --group x=late":               "no strategy",
		"contrast --baseline a --group x":                    "NAME=LABEL",
		"contrast --baseline a --on-failure b":               "strategy=LABEL",
		"contrast --baseline a --on-failure family=b":        "no family",
		"contrast --baseline a --margin auc=1":               "no metric",
		"contrast --baseline a --margin 1 --margin 2":        "twice",
		"contrast --baseline a --adjust sidak":               "choose from: holm",
		"contrast --baseline a --accept skewed":              "choose from: copied_replicates",
		"contrast --baseline a --unit fold":                  "choose from: replicate, case",
		"contrast --baseline a --where snr>1":                "is no number",
	} {
		s.exits(exitUsage, line(args), words)
	}
}
