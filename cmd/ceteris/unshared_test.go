package main

import (
	"math"
	"strings"
	"testing"
)

// These test splits and cases that the models do not share.

// interval is an estimate with its interval, from R's t.test.
func interval(estimate, low, high float64) want {
	return want{"estimate": estimate, "conf_low": low, "conf_high": high}
}

func TestEachCellMayHaveItsOwnSeeds(t *testing.T) {
	t.Parallel()
	s := studyOf(t, "own-seeds.csv", "--map", "split=seed")
	s.offers("contrast --baseline fixed", "--own-splits")
	if refusal := s.run(line("contrast --baseline fixed")...).stderr; strings.Contains(refusal, "--drop-incomplete") {
		t.Errorf("it offers to keep one seed of five:\n%s", refusal)
	}
	s.gives(line("contrast --baseline fixed --own-splits"), interval(0.0215083333, 0.0172451161, 0.0257715506))
	s.discloses("--baseline fixed --own-splits", "averaged over its own splits")
	s.gives(line("cells --own-splits"), want{"complete": 12, "missing": 0}, want{"complete": 12, "missing": 0})
	s.gives(line("check --own-splits --jobs replicate"))
	s.exits(exitUsage, line("contrast --baseline fixed --own-splits --method corrected-t"), "pairs the folds")
	s.plan("own_splits = true").ok("rank")
}

// ownSeeds has seeds that its two strategies do not share.
func ownSeeds() table {
	return crossing("replicate="+upTo(5), "split=1,2,3,4,5", "strategy=a,b").
		without("strategy=a", "split=4").without("strategy=a", "split=5").without("strategy=b", "split=1").
		without("strategy=b", "split=2").without("strategy=b", "split=3").scored(1)
}

func TestOwnSplitsAreThePairedMeansOfTheReplicates(t *testing.T) {
	t.Parallel()
	sums := map[string]float64{}
	for _, fields := range ownSeeds().rows {
		r := ownSeeds().named(fields)
		sums[r["replicate"]+r["strategy"]] += r.number("mse") / map[string]float64{"a": 3, "b": 2}[r["strategy"]]
	}
	means := newStudy(t).add(crossing("replicate="+upTo(5), "strategy=a,b").
		with("mse", func(r row) any { return sums[r["replicate"]+r["strategy"]] })).
		rows("contrast", "--baseline", "a")[0]
	newStudy(t).add(ownSeeds()).gives(line("contrast --baseline a --own-splits"), want{
		"estimate": means.number("estimate"), "conf_low": means.number("conf_low"), "mean": means.number("mean"),
	})
}

func TestOwnSplitsAreNeitherFoldsNorGaps(t *testing.T) {
	t.Parallel()
	const ask = "contrast --baseline a"
	for words, scores := range map[string]table{
		"so they are folds":              ownSeeds().with("cases", func(r row) any { return "fold" + r["split"] }),
		"on 2 splits of replicate 2":     ownSeeds().without("replicate=2", "split=1"),
		"on 0 splits of replicate 3":     ownSeeds().without("replicate=3", "strategy=b"),
		"have different test cases, so ": ownSeeds().with("n_test", func(r row) any { return "2" + r["split"] }),
	} {
		s := newStudy(t).add(scores)
		s.offers(ask)
		s.refuses(line(ask+" --own-splits"), words)
	}
	newStudy(t).add(ownSeeds().set("n_train", 80).set("n_train", 90, "strategy=b")).
		refuses(line(ask+" --own-splits"), "held_mismatch")

	failed := newStudy(t).add(ownSeeds().set("mse", "NA", "replicate=2", "split=1"))
	failed.refuses(line(ask+" --own-splits"), "failed_score", "--drop-incomplete replicates")
	failed.gives(line(ask+" --own-splits --drop-incomplete replicates"), want{"replicates": 4})
}

func TestABaselineFittedOnceMeetsSeedsOnOneTestSet(t *testing.T) {
	t.Parallel()
	random := seeded(1)
	losses := crossing("split=1,2,3", "strategy=a,b", "case="+upTo(40)).with("loss", func(r row) any {
		return r.number("case")/40 + map[string]float64{"b": random.Float64()}[r["strategy"]]
	})
	const ask = "contrast --baseline a --unit case"
	repeated := newStudy(t).add(losses).rows(line(ask)...)[0]
	once := newStudy(t).add(losses.without("strategy=a", "split=1").without("strategy=a", "split=3"))
	once.offers(ask, "--own-splits")
	once.gives(line(ask+" --own-splits"),
		want{"estimate": repeated.number("estimate"), "conf_low": repeated.number("conf_low")})
}

func TestCasesThatNoModelCanScore(t *testing.T) {
	t.Parallel()
	s := studyOf(t, "not-applicable.csv", "--higher-is-better", "dice")
	const ask = "--baseline plain --unit case"
	s.refuses(line("report "+ask), "9 of its 44 cases (scan00, scan05", "scan40)")
	s.offers("report "+ask, "--drop-incomplete cases")
	s.offers("contrast --baseline plain", "--unit case --drop-incomplete cases")
	s.offers("rank", "--drop-incomplete cases")
	s.refuses(line("report --drop-incomplete splits "+ask), "--drop-incomplete cases")
	r := s.rows(line("contrast --drop-incomplete cases " + ask)...)[0]
	interval(0.01836, 0.00783203916, 0.02888796084).check(t, r)
	want{"dropped": 9}.check(t, r)
	s.discloses("--drop-incomplete cases "+ask, "keeps only the test cases")
	s.exits(exitUsage, line("contrast --baseline plain --drop-incomplete cases"), "add --unit case")
	s.plan("drop_incomplete = 'cases'\nunit = 'case'\nbaseline = 'plain'").gives(line("contrast"), want{"dropped": 9})
}

func TestMarkersAreComparedOnTheirCompleteCases(t *testing.T) {
	t.Parallel()
	s := studyOf(t, "../input/complete-cases.csv", line("--map case=patient --map truth=outcome "+
		"--map prediction=value --metric auc --melt ^(?P<strategy>crp|pct)$")...)
	const ask = "contrast --baseline crp --unit case"
	s.offers(ask, "--drop-incomplete cases")
	if r := s.rows(line(ask + " --drop-incomplete cases")...)[0]; math.Abs(r.number("estimate")-0.0765) > 0.00005 {
		t.Errorf("got %v, want 0.0765", r)
	}
	contains(t, s.ok(line(ask+" --drop-incomplete cases")...), "115 test cases")
}

func TestEachRowKeepsTheCasesThatItsOwnCellsHave(t *testing.T) {
	t.Parallel()
	random := seeded(2)
	whole := crossing("strategy=a,b,c", "case="+upTo(60)).
		with("truth", func(r row) any { return int(r.number("case")) % 2 }).
		with("prediction", func(r row) any { return r.number("truth") + random.NormFloat64() })
	const ask = "contrast --baseline a --unit case"
	on := func(scores table, strategy string) want {
		r := newStudy(t).add(scores, "--metric", "auc").rows(line(ask + " --strategy " + strategy)...)[0]
		return want{"estimate": r.number("estimate"), "conf_low": r.number("conf_low")}
	}
	wants := []want{on(whole.without("case=1").without("case=7"), "b"), on(whole.without("case=1"), "c")}

	// It is the same whether a case is blank or absent.
	blank := whole.set("prediction", "NA", "strategy=a", "case=1").set("prediction", "NA", "strategy=b", "case=7")
	absent := whole.without("strategy=a", "case=1").without("strategy=b", "case=7")
	for _, scores := range []table{blank, absent} {
		s := newStudy(t).add(scores, "--metric", "auc")
		s.offers(ask, "--drop-incomplete cases")
		s.gives(line(ask+" --drop-incomplete cases"), wants...)
	}
	// A class that only a case left out has is not averaged over.
	classes := whole.with("truth", func(r row) any { return "c" + r["truth"] }).set("truth", "rare", "case=1").
		with("prediction", func(r row) any {
			return map[bool]string{false: "c0", true: "c1"}[r.number("prediction") > 0]
		})
	f1 := newStudy(t).add(classes.without("case=1"), "--metric", "f1_macro").rows(line(ask + " --strategy b")...)[0]
	newStudy(t).add(classes.without("case=1", "strategy=a"), "--metric", "f1_macro").
		gives(line(ask+" --strategy b --drop-incomplete cases"), want{"mean": f1.number("mean"), "dropped": 1})

	newStudy(t).add(absent.set("truth", 0, "strategy=b", "case=9"), "--metric", "auc").
		refuses(line(ask+" --drop-incomplete cases"), "truth_mismatch")
}
