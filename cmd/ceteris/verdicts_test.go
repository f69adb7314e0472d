package main

import (
	"path/filepath"
	"strings"
	"testing"
)

// Expected values are from R 4.5. Each file in testdata/verdicts stands for a kind of data that cannot carry the
// verdict that it invites.

func verdictStudy(t *testing.T, name string, flags ...string) study {
	t.Helper()
	s := newStudy(t)
	s.ok(append([]string{"ingest", filepath.Join("testdata", "verdicts", name)}, flags...)...)
	return s
}

// tally counts the rows by the value of a field.
func tally(rows []row, field string) map[string]int {
	counts := map[string]int{}
	for _, r := range rows {
		counts[r[field]]++
	}
	return counts
}

func TestVerdictsReadAGuardedAndAdjustedP(t *testing.T) {
	t.Parallel()
	s := studyOf(t, "skewed.csv")
	s.gives(line(contrastWithSingle),
		want{"p_adjusted": 0.029727489, "verdict": "worse"}, want{"p_adjusted": 0.0019060509, "verdict": "better"},
		want{"p_adjusted": 0.18651846, "p_holm": 0.029727489, "verdict": "inconclusive"},
		want{"p_adjusted": 0.41512937})
	s.gives(line(contrastWithSingle+" --adjust bh"), want{}, want{}, want{"p_adjusted": 0.12434564}, want{})
	s.gives(line(contrastWithSingle+" --strategy d --margin 2.2"),
		want{"p_non_inferior": 0.024361617, "p_margin_adjusted": 0.076639781, "margin_verdict": "inconclusive"})
	for _, r := range s.rows(line(contrastWithSingle + " --adjust none")...) {
		want{"p_adjusted": r["p_value"]}.check(t, r)
	}
	contains(t, s.ok(line(contrastWithSingle)...), "adjusted p", "over 4 tests",
		"The interval excludes 0, but it is for this row alone")
	s.exits(exitUnmet, line(contrastWithSingle+" --strategy c --expect better"))
	s.ok(line(contrastWithSingle + " --strategy c --expect better --adjust none")...)
}

func TestATableOfNoiseHasNoVerdict(t *testing.T) {
	t.Parallel()
	s := verdictStudy(t, "no-effects.csv", "--condition", "n")
	adjusted := tally(s.rows(line(contrastWithSingle)...), "verdict")
	plain := tally(s.rows(line(contrastWithSingle+" --adjust none")...), "verdict")
	if adjusted["inconclusive"] != 36 || plain["inconclusive"] == 36 {
		t.Errorf("adjusted: %v; unadjusted: %v", adjusted, plain)
	}
}

func TestDoubtsWithholdTheVerdictUntilAccepted(t *testing.T) {
	for _, c := range []struct{ file, ingest, flags, code, advice string }{
		{"copied-seed.csv", "", "", "copied_replicates", "seed"},
		{"resplits.csv", "--metric mse", "", "shared_cases", "corrected-t"},
		{"seeds-one-test-set.csv", "--metric auc", " --method corrected-t", "same_test_cases", "--unit case"},
		{"oracle.csv", "", " --strategy integrated", "oracle_baseline", "--best-of"},
		{"imputed-zeros.csv", "", "", "repeated_value", "'auc=0 in default/single'"},
		{"reversed-risk.csv", "", "", "below_chance", "reversed"},
		{"percent.csv", "", "", "mixed_scale", "percentages"},
	} {
		t.Run(c.file, func(t *testing.T) {
			t.Parallel()
			s := verdictStudy(t, c.file, line(c.ingest)...)
			ask := contrastWithSingle + c.flags
			accept := " --accept " + c.code
			withheld, accepted := s.rows(line(ask + " --margin 100")...)[0], s.rows(line(ask + accept)...)[0]
			want{"verdict": "not_tested", "margin_verdict": "not_tested", "conf_low": "", "p_value": "", "p_holm": "",
				"p_adjusted": "",
				"margin_low": "", "estimate": accepted["estimate"], "mean": accepted["mean"]}.check(t, withheld)
			if accepted["verdict"] == "not_tested" || accepted["conf_low"] == "" || accepted["accepted"] != c.code {
				t.Errorf("accepted, yet not tested: %v", accepted)
			}
			contains(t, withheld["caveats"], c.code)
			contains(t, s.ok(line(ask)...), c.advice, strings.TrimSpace(accept))
			contains(t, s.ok(line(ask+accept)...), "Accepted", c.code)
			s.exits(exitDone, line(ask+" --format csv"), c.advice)
			s.exits(exitUnmet, line(ask+" --margin 100 --expect non_inferior"), c.code)
			want{"verdict": "not_tested"}.check(t, s.rows(line("report --baseline single" + c.flags)...)[0])
			s.plan(`accept = "`+c.code+`"`).gives(line(ask), want{"verdict": accepted["verdict"]})
		})
	}
}

func TestDoubtsReachRanksAndOverallTests(t *testing.T) {
	t.Parallel()
	s := newStudy(t).add(crossing("replicate="+upTo(12), "family=f,g,h", "strategy=a,b").scored(1).set("mse",
		0.2431877, "family=g", "strategy=b"))
	s.gives(line("contrast --baseline a"), want{"caveats": ""}, want{"verdict": "not_tested"}, want{"caveats": ""})
	s.gives(line("interaction --baseline a"), want{"verdict": "not_tested"}, want{"verdict": "inconclusive"},
		want{"verdict": "not_tested"})
	s.gives(line("interaction --baseline a --overall"), want{"p_value": "", "verdict": "not_tested"})
	want{"family": "g", "p_value": "", "caveats": "copied_replicates"}.check(t, s.rows("rank")[0])
	if best := tally(s.rows("rank", "--accept", "copied_replicates"), "may_be_best"); best["true"] != 1 ||
		tally(s.rows("rank"), "may_be_best")["true"] < 2 {
		t.Errorf("only once it is accepted may the doubted cell rule the others out: %v", best)
	}
}

func TestConstantDifferencesMeetExpectationsByTheSignTest(t *testing.T) {
	t.Parallel()
	const flags = " --margin 0.01 --expect non_inferior"
	verdictStudy(t, "one-tie.csv").exits(exitUnmet, line(contrastWithSingle+flags))
	verdictStudy(t, "one-tie.csv").exits(exitUnmet, line(contrastWithSingle+flags+" --adjust none"))
	verdictStudy(t, "constant-gain.csv").gives(line("contrast --baseline main"+flags),
		want{
			"verdict": "better", "p_value": "", "p_adjusted": 2.0 / 1024, "margin_verdict": "non_inferior",
			"p_margin_adjusted": 1.0 / 1024,
		})
}

func TestResamplesThatCannotRejectSayHowManyWould(t *testing.T) {
	t.Parallel()
	s := verdictStudy(t, "no-effects.csv", "--condition", "n")
	const ask = contrastWithSingle + " --method bootstrap --resamples "
	contains(t, s.ok(line(ask+"999")...), "--resamples 1440 or more")
	if few, enough := tally(s.rows(line(ask+"999")...), "verdict"),
		tally(s.rows(line(ask+"1440")...), "verdict"); few["not_tested"] != 36 || enough["not_tested"] > 0 {
		t.Errorf("with too few: %v; with enough: %v", few, enough)
	}
}

func TestRankSaysWhoMayBeBest(t *testing.T) {
	t.Parallel()
	yes, no := want{"may_be_best": "true"}, want{"may_be_best": "false"}
	studyOf(t, "best-of.csv").gives(line("rank"), want{"strategy": "early", "may_be_best": "true"},
		want{"strategy": "late", "may_be_best": "true"}, no, no)

	s := verdictStudy(t, "perfect-order.csv")
	s.gives(line("rank"), yes, no, no, no, no, no, no, no)
	for _, pair := range s.rows("rank", "--pairs") {
		want{"verdict": "not_tested", "caveats": "cannot_reject", "p_value": 2.0 / 1024}.check(t, pair)
	}
	if text := s.ok("rank"); strings.Contains(text, "not shown to differ") || !strings.Contains(text, "11 or more") {
		t.Errorf("pairs that were not tested are said not to differ:\n%s", text)
	}

	contains(t, verdictStudy(t, "rank-pairs.csv").ok("rank"), "a 0.7048 1.25 yes rows 1, 3",
		"b 0.6940 2.25 no rows 2–3")
	if text := verdictStudy(t, "rank-nothing-complete.csv").
		ok(line("rank --drop-incomplete replicates")...); strings.Contains(text, "1  alpha") {
		t.Errorf("rows with no data are numbered:\n%s", text)
	}
}

func TestACellWithNoResultHasNoBounds(t *testing.T) {
	t.Parallel()
	verdictStudy(t, "all-failed.csv").gives(line("penalty --drop-incomplete replicates"),
		want{"dropped": 0}, want{"dropped": 10, "estimate": "", "estimate_min": "", "estimate_max": ""})
}

// Long series are read only if a glance at them leaves a tie possible.
func TestAnOracleIsFoundAmongLongSeriesThatWereNotSelected(t *testing.T) {
	t.Parallel()
	random, blocks := seeded(1), map[string][]float64{}
	scores := crossing("replicate="+upTo(600), "strategy=a,b,early,best").with("mse", func(r row) any {
		if r["strategy"] == "best" {
			return min(blocks[r["replicate"]][0], blocks[r["replicate"]][1])
		}
		blocks[r["replicate"]] = append(blocks[r["replicate"]], random.Float64())
		return blocks[r["replicate"]][len(blocks[r["replicate"]])-1]
	})
	ask := line("contrast --baseline best --strategy early --drop-incomplete replicates")
	// The first ingest has an honest baseline, which the second replaces.
	s := newStudy(t).add(scores.scored(2))
	s.gives(ask, want{"caveats": ""})
	s.add(scores, "--replace").gives(ask, want{"caveats": "oracle_baseline"})
	newStudy(t).add(scores.without("strategy=best", "replicate=1").without("strategy=best", "replicate=2")).
		gives(ask, want{"caveats": "dropped;oracle_baseline"})
}
