package main

import (
	"fmt"
	"maps"
	"math"
	"strings"
	"testing"
)

func twoByTwo() table {
	return crossing("replicate="+upTo(4), "split=1,2", "family=linear,tree", "strategy=a,b").scored(1)
}

func TestAuditOfScores(t *testing.T) {
	scores := twoByTwo()
	one := []string{"replicate=2", "split=1", "family=tree", "strategy=b"}
	fingerprinted := scores.with("cases", func(r row) any { return "x" + r["replicate"] + r["split"] })
	defined := scores.with("blocks", func(r row) any {
		return map[string]string{"a": "rna", "b": "rna+cnv"}[r["strategy"]]
	})
	noisy := func(blocks string) table {
		with := defined.without("strategy=a").set("noise_block", "Z").set("blocks", blocks)
		return table{with.header, append(defined.set("noise_block", "").rows, with.rows...)}
	}
	type codes = map[string]int
	for name, c := range map[string]struct {
		scores   table
		flags    string
		expected codes
	}{
		"sound": {
			fingerprinted.set("n_test", 20).set("n_train", 80).set("units", "mg"), "--require-cases", codes{},
		},
		"another fingerprint":         {fingerprinted.set("cases", "y", one...), "", codes{"case_mismatch": 1}},
		"a blank disagrees with none": {fingerprinted.set("cases", "", one...), "", codes{}},
		"but is not verified": {
			fingerprinted.set("cases", "", one...), "--require-cases", codes{"cases_unverified": 1},
		},
		"nothing recorded": {scores, "--require-cases", codes{"cases_unverified": 4}},
		"another n_test": {
			scores.set("n_test", 20).set("n_test", 19, one...), "", codes{"case_mismatch": 1},
		},
		"another n_train": {
			scores.set("n_train", 80).set("n_train", 79, one...), "", codes{"held_mismatch": 1},
		},
		"another outcome": {
			scores.set("outcome", "os").set("outcome", "pfs", one...), "", codes{"held_mismatch": 1},
		},
		"other training cases": {
			scores.set("train_cases", "p").set("train_cases", "q", one...), "", codes{"held_mismatch": 1},
		},
		"budgets differ by family": {
			scores.set("tuning_budget", 10).set("tuning_budget", 50, "family=tree"), "", codes{},
		},
		"budgets differ in a family": {
			scores.set("tuning_budget", 10).set("tuning_budget", 50, one...), "", codes{"held_mismatch": 1},
		},
		"units differ by replicate": {
			scores.set("units", "mg").set("units", "g", "replicate=4"), "", codes{"held_mismatch": 4},
		},
		"blocks in another order": {defined.set("blocks", "cnv + rna", one...), "", codes{}},
		"the comparator changed": {
			defined.set("blocks", "cnv", "family=tree", "strategy=a"), "", codes{"definition_mismatch": 1},
		},
		"one noise block":           {noisy("rna+cnv+z"), "", codes{}},
		"two blocks more":           {noisy("rna+cnv+z+mirna"), "", codes{"definition_mismatch": 2}},
		"a block swapped for noise": {noisy("rna+z"), "", codes{"definition_mismatch": 2}},
		"noise in one family only": {
			noisy("rna+cnv+z").without("noise_block=Z", "family=tree"), "", codes{"missing_cell": 1},
		},
		"an attribute makes groups": {
			scores.with("site", func(r row) any { return r.number("replicate") > 2 }), "", codes{"hidden_condition": 1},
		},
		"so does n_train": {
			scores.set("n_train", 50).set("n_train", 500, "replicate=1"), "", codes{"hidden_condition": 1},
		},
		"an attribute names replicates": {
			scores.with("seed", func(r row) any { return "s" + r["replicate"] }), "", codes{},
		},
		"an attribute varies": {scores.with("host", func(r row) any { return r.number("replicate") > 2 }).
			set("host", "x", one...), "", codes{}},
		"dropping lifts only gaps": {fingerprinted.set("cases", "y", one...).set("mse", "NA", "replicate=1",
			"family=tree"),
			"--drop-incomplete splits", codes{"case_mismatch": 1}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if got := newStudy(t).add(c.scores).findingCodes(line(c.flags)...); !maps.Equal(got, c.expected) {
				t.Errorf("found %v, want %v", got, c.expected)
			}
		})
	}
}

func TestEvidenceOfCasesIsPerRow(t *testing.T) {
	scores := twoByTwo().with("cases", func(r row) any { return r["replicate"] + r["split"] })
	newStudy(t).add(scores.set("cases", "", "family=tree")).gives(line("contrast --baseline a"),
		want{"cases": "verified"}, want{"cases": "unverified"})
	newStudy(t).add(scores.set("cases", "", "strategy=b")).gives(line("interaction --baseline a"),
		want{"cases": "partial"})
	newStudy(t).add(twoByTwo().set("n_test", 5)).gives(line("interaction --baseline a"), want{"cases": "partial"})
}

func TestHiddenConditionIsAnsweredByByOrPool(t *testing.T) {
	s := newStudy(t).add(twoByTwo().set("Site", "x").set("Site", "y", "replicate=1").set("Site", "y", "replicate=3"))
	s.refuses(line("contrast --baseline a"), "hidden_condition", "site=x (2), site=y (2)", "--by site", "--pool site")
	s.gives(line("interaction --baseline a --by site"), want{"site": "x", "replicates": 2},
		want{"site": "y", "replicates": 2})
	only := s.rows(line("interaction --baseline a --where replicate=1 --where replicate=3")...)[0]
	s.gives(line("interaction --baseline a --where site!=x"), want{"estimate": only["estimate"]})
	s.gives(line("interaction --baseline a --by site --where site=y"), want{"estimate": only["estimate"]})
	s.gives(line("interaction --baseline a --pool site"), want{"replicates": 4})
	contains(t, s.ok(line("contrast --baseline a --pool site")...), "pooled across site")
}

func TestMembershipsVerifyScoresAndMustAgreeWithPredictions(t *testing.T) {
	members := crossing("replicate="+upTo(4), "split=1,2", "case=p,q,r,s").
		with("role", func(r row) any {
			return map[bool]string{true: "test", false: "train"}[(r["case"] < "r") == (r["split"] == "1")]
		})
	s := newStudy(t).add(twoByTwo()).add(members)
	s.gives(line("interaction --baseline a --require-cases"), want{"cases": "verified"})
	// With two test and two training cases, the correction is that of 2-fold cross-validation.
	const corrected = "contrast --baseline a --where replicate=1 --family tree --method corrected-t"
	s.gives(line(corrected),
		want{"p_value": s.rows(line(corrected + " --folds 2")...)[0]["p_value"], "df": 1, "replicates": 1})
	newStudy(t).add(twoByTwo().set("n_test", 3)).add(members).refuses(line("contrast --baseline a"),
		"case_mismatch", "n_test")

	predictions := crossing("replicate=1", "split=1", "strategy=a,b", "case=p,r", "truth=1", "prediction=2")
	newStudy(t).add(predictions, "--metric", "mse").add(members.without("role=train")).
		refuses(line("contrast --baseline a"), "case_mismatch", "has r and lacks q")
}

func TestOutcomesMayDifferInTheirLastDigits(t *testing.T) {
	predictions := crossing("strategy=a,b", "case=1,2,3", "prediction=1").with("truth", func(r row) any {
		return fmt.Sprintf(map[string]string{"a": "%.15g", "b": "%.17g"}[r["strategy"]], math.Pi*r.number("case"))
	})
	newStudy(t).add(predictions, "--metric", "mae").gives(line("contrast --baseline a"),
		want{"verdict": "identical", "cases": "verified"})
	newStudy(t).add(predictions.set("truth", "6.2831853", "strategy=b", "case=2"), "--metric", "mae").
		refuses(line("contrast --baseline a"), "truth_mismatch", "2 (6.2831853 against")
}

func TestCaveatsFromTheData(t *testing.T) {
	scores := crossing("replicate="+upTo(12), "strategy=a,b,early").scored(4)
	at := func(t table, where ...string) float64 {
		for _, fields := range t.rows {
			if r := t.named(fields); r.is(where...) {
				return r.number("mse")
			}
		}
		return math.NaN()
	}
	withBest := crossing("replicate="+upTo(12), "strategy=a,b,early,best").with("mse", func(r row) any {
		replicate := "replicate=" + r["replicate"]
		if r["strategy"] == "best" {
			return min(at(scores, replicate, "strategy=a"), at(scores, replicate, "strategy=b"))
		}
		return at(scores, replicate, "strategy="+r["strategy"])
	})
	folds := crossing("replicate=1,2", "strategy=a,early", "case="+upTo(6), "prediction=0").
		with("truth", func(r row) any { return r.number("case") / 7 }).
		with("split", func(r row) any { return int(r.number("case")) / int(r.number("replicate")) % 2 })
	for _, c := range []struct {
		code, ingest, baseline string
		scores                 table
	}{
		{"oracle_baseline", "", "best", withBest},
		{"implementation_differs", "", "a", scores.set("implementation", "glmnet").set("implementation", "ipflasso",
			"strategy=early")},
		{"shared_cases", "--metric mse", "a", folds},
		{"copied_replicates", "", "a", scores.with("mse", func(r row) any {
			return at(scores, "replicate="+strings.Replace(r["replicate"], "12", "11", 1), "strategy="+r["strategy"])
		})},
		{"repeated_value", "", "a", scores.with("mse", func(r row) any {
			if r["strategy"] == "early" && r.number("replicate") > 6 {
				return 1.25
			}
			return r["mse"]
		})},
		{"skewed", "", "a", crossing("replicate="+upTo(60), "strategy=a,early").with("mse", func(r row) any {
			return map[string]float64{"a": 1, "early": math.Exp(r.number("replicate") / 8)}[r["strategy"]]
		})},
	} {
		rows := newStudy(t).add(c.scores, line(c.ingest)...).rows("contrast", "--strategy", "early", "--baseline",
			c.baseline)
		contains(t, rows[0]["caveats"], c.code)
	}
	newStudy(t).add(withBest).gives(line("contrast --baseline a --strategy early"), want{"caveats": ""})
}

func TestPenaltyNamesWhatItLeavesOut(t *testing.T) {
	s := newStudy(t).add(crossing("n=1,2,3", "replicate=1,2", "strategy=a,early", "noise_block=0,10,200").
		without("strategy=a", "noise_block=10").without("strategy=a", "noise_block=200").
		without("n=2", "noise_block=200").without("n=3", "noise_block=10").without("n=3", "noise_block=200").
		scored(1), "--condition", "n")
	s.gives(line("penalty"), want{"n": 1, "noise_block": 10}, want{"n": 1, "noise_block": 200},
		want{"n": 2, "noise_block": 10, "baseline": "none"})
	contains(t, s.ok("penalty"), "strategy a", "condition n=3")
	s.refuses(line("contrast --baseline a --noise-block 10"), "missing_cell")
	s.ok(line("report --baseline a --noise-block 10")...)
}

func TestReplicatesThatOnlyOtherCellsHaveAreNamed(t *testing.T) {
	s := newStudy(t).add(twoByTwo().without("family=linear", "replicate=4"))
	s.exits(exitDone, line("contrast --baseline a --family linear --format csv"), "--family linear",
		"replicates that these lack: 4")
}

func TestDecomposeWithoutTheBridgeGivesTheTotalAlone(t *testing.T) {
	s := newStudy(t).add(twoByTwo().without("family=tree", "strategy=a"))
	const ask = "decompose --family tree --strategy b --versus linear --baseline a"
	s.gives(line(ask), want{"part": "total"})
	contains(t, s.ok(line(ask)...), "cannot be attributed")
}

func TestAValueColumnMappedAsALabelRefuses(t *testing.T) {
	t.Parallel()
	const n = 12_000
	scores := crossing("replicate="+upTo(n)).scored(1).with("other", func(r row) any { return r.number("mse") * 2 }).
		with("arm", func(r row) any { return int(r.number("replicate")) % 2 })
	for _, flags := range []string{
		"--map strategy=other", "--map strategy=other --map family=replicate --map replicate=arm",
		"--condition other --map strategy=arm",
	} {
		s := newStudy(t).add(scores, line(flags)...)
		s.refuses(line("rank --drop-incomplete splits"), "missing_")
		s.exits(exitRefused, line("check"))
	}
}
