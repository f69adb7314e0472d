package main

import (
	"encoding/json"
	"strings"
	"testing"
)

// The files in testdata/cases each stand for a kind of fault. Expected values are from R 4.5.3 and SciPy 1.18.1.

const contrastWithSingle = "contrast --baseline single"

var baseRow = want{
	"replicates": 4, "estimate": -0.035, "sd_diff": 0.012909944, "statistic": -5.4221767, "df": 3,
	"p_value":  0.012307552,
	"conf_low": -0.055542603, "conf_high": -0.014457397, "verdict": "better", "wins": 4, "ties": 0, "losses": 0,
	"mean": 0.2175, "mean_reference": 0.2525, "cases": "unverified", "caveats": "few_replicates", "method": "t",
}

func TestCases(t *testing.T) {
	untested := want{"conf_low": "", "conf_high": "", "p_value": "", "statistic": ""}
	for _, c := range []struct {
		file, ingest, ask string
		rows              []want
	}{
		{"two-families.csv", "", "contrast --baseline block_a", []want{
			{
				"family": "linear", "estimate": -0.04, "caveats": "single_replicate", "conf_low": "",
				"verdict": "not_tested",
			},
			{"family": "tree", "estimate": -0.02}}},
		{"two-families.csv", "", "interaction --baseline block_a", []want{
			{"family": "linear", "versus": "tree", "estimate": -0.02, "mean": -0.04, "mean_reference": -0.02},
		}},
		{"two-families.csv", "", "interaction --baseline block_a --family tree --family linear", []want{
			{"family": "tree", "versus": "linear", "estimate": 0.02},
		}},
		{"two-families.csv", "", "rank", []want{
			{"family": "tree", "strategy": "integrated", "mean_rank": 1, "p_value": ""}, {}, {}, {"mean_rank": 4},
		}},
		{"two-families.csv", "", "rank --of family", []want{
			{"family": "tree", "strategy": "block_a", "mean_rank": 1}, {"mean_rank": 2}, {"strategy": "integrated"}, {},
		}},
		{"two-families.csv", "", "contrast --across family --baseline linear", []want{
			{"strategy": "block_a", "estimate": -0.06}, {"estimate": -0.04, "baseline": "linear"},
		}},
		{"raw-comparison.csv",
			"", "decompose --family tree --strategy integrated --versus linear --baseline block_a", []want{
				{"part": "total", "estimate": -0.065}, {"part": "strategy", "estimate": -0.005},
				{"part": "family", "estimate": -0.06}}},
		{"raw-comparison.csv", "", "interaction --baseline block_a", []want{{"estimate": -0.025}}},
		{"base.csv", "", contrastWithSingle, []want{baseRow}},
		{"folds.csv", "", contrastWithSingle, []want{
			{"replicates": 3, "estimate": -0.026666667, "p_value": 0.20788197},
		}},
		{"uncrossed.csv", "--condition n --condition noise", contrastWithSingle, []want{
			{"n": 50, "noise": "high", "estimate": 0.035}, {"n": 50, "noise": "low", "estimate": -0.025},
			{"n": 200, "noise": "low", "estimate": -0.015}}},
		{"margin.csv", "", contrastWithSingle + " --margin 0.015",
			[]want{{"margin_low": 0.0019702267, "margin_high": 0.014029773,
				"p_equivalent": 0.034293553, "margin_verdict": "equivalent", "verdict": "worse",
				"replicates_needed": 14}}},
		{"margin.csv", "", contrastWithSingle + " --margin 0.01", []want{
			{"p_non_inferior": 0.25925926, "margin_verdict": "inconclusive"},
		}},
		{"margin.csv", "", contrastWithSingle + " --margin 0.001", []want{
			{"margin_verdict": "exceeds_margin", "replicates_needed": ""},
		}},
		{"negated.csv", "", contrastWithSingle, []want{{"estimate": 0.035, "verdict": "better", "wins": 4}}},
		{"negated.csv", "", contrastWithSingle + " --margin 0.01", []want{{"margin_verdict": "non_inferior"}}},
		{"negated.csv", "", "contrast --baseline integrated --margin 0.01", []want{
			{"verdict": "worse", "margin_verdict": "exceeds_margin"},
		}},
		{"accuracy.csv", "", "rank",
			[]want{{"strategy": "late", "mean_rank": 1.25, "statistic": 5.7333333, "p_value": 0.056888238},
				{"strategy": "early", "mean_rank": 1.875}, {"strategy": "single", "mean_rank": 2.875}}},

		{"identical.csv", "", contrastWithSingle, []want{{"estimate": 0, "verdict": "identical", "p_value": ""}}},
		{
			"constant-shift.csv", "", contrastWithSingle, []want{
				{
					"estimate": -0.1, "caveats": "few_replicates;zero_variance;cannot_reject", "p_value": "",
					"verdict": "not_tested",
				},
			},
		},
		{"constant-shift.csv", "", contrastWithSingle + " --method wilcoxon", []want{untested}},
		{"one-replicate.csv", "", contrastWithSingle, []want{{"estimate": -0.03, "sd_diff": "", "conf_low": ""}}},
		{"two-replicates.csv", "", contrastWithSingle, []want{{"conf_low": -0.16706205, "conf_high": 0.087062047}}},
		{"two-replicates.csv", "", contrastWithSingle + " --method bootstrap", []want{untested}},
		{"near-ties.csv", "", contrastWithSingle + " --method wilcoxon", []want{
			{"statistic": 2, "p_value": 0.125, "conf_low": ""},
		}},
		{"zeros.csv", "", contrastWithSingle + " --method wilcoxon", []want{
			{"statistic": 5, "p_value": 0.3125, "ties": 3, "caveats": "few_replicates"},
		}},
		{"zeros.csv", "", contrastWithSingle, []want{{"replicates": 9, "p_value": 0.27278639}}},
		{"sentinel.csv", "--failed value=2147483647", contrastWithSingle + " --drop-incomplete replicates",
			[]want{{"estimate": -0.035, "conf_low": -0.055542603, "conf_high": -0.014457397, "dropped": 1}}},

		{"missing-scores.csv", "", contrastWithSingle + " --drop-incomplete replicates",
			[]want{{"replicates": 2, "estimate": -0.025,
				"p_value": 0.12566592, "estimate_min": -0.0675, "estimate_max": 0.0025, "dropped": 2}}},
		{"failed-fits.csv", "", contrastWithSingle + " --drop-incomplete replicates", []want{
			{"estimate": -0.035, "dropped": 4, "dropped_by": "linear/integrated"},
		}},
		{"failed-fits.jsonl", "", "cells", []want{{"scores": 4, "failed": 3, "mean": 0.21}}},
		{"awkward-labels.csv", "", "contrast --baseline None", []want{{"strategy": "l1/l2|α's", "estimate": -0.06},
			{"strategy": "NA", "estimate": -0.015}, {"strategy": "rna - cnv", "estimate": -0.03},
			{"strategy": "rna+cnv, k=5", "estimate": -0.045}}},
		{"formatted.xlsx", "", contrastWithSingle, []want{{"estimate": -0.0021666667, "p_value": 0.064433404}}},

		{"unequal-folds.csv", "--metric mse", contrastWithSingle, []want{
			{"estimate": -2.5, "cases": "verified", "caveats": "single_replicate;unequal_splits"},
		}},
		{"one-class.csv", "--metric brier --metric log_loss --metric auc", "cells --where split=f1", []want{
			{"metric": "auc", "failed": 1, "mean": ""}, {"metric": "brier", "mean": 0.07},
			{"metric": "log_loss", "mean": 0.27977656}}},
		{"one-class.csv", "--metric auc", "cells --where split=f2", []want{{"mean": 0.75}}},
		{"certain.csv", "--metric brier --metric log_loss", "cells", []want{{"mean": 0.2825}, {"mean": 9.155868}}},
		{"survival.csv", "--metric cindex", "cells", []want{{"mean": 0.79166667}}},
	} {
		t.Run(c.file+" "+c.ask, func(t *testing.T) {
			t.Parallel()
			s := studyOf(t, c.file, line(c.ingest)...)
			s.gives(line(c.ask), c.rows...)
			if text := s.ok(line(c.ask + " --format json")...); !json.Valid([]byte(text)) {
				t.Errorf("invalid JSON:\n%s", text)
			}
			if text := s.ok(line(c.ask)...); strings.Contains(text, "NaN") || strings.Contains(text, "no effect") {
				t.Errorf("text for people has NaN or claims no effect:\n%s", text)
			}
		})
	}
}

func TestSameDataSavedOtherwiseGivesTheSameOutput(t *testing.T) {
	base := studyOf(t, "base.csv").ok(line(contrastWithSingle)...)
	for _, name := range []string{"shuffled.csv", "bom-crlf.csv"} {
		if got := studyOf(t, name).ok(line(contrastWithSingle)...); got != base {
			t.Errorf("%s gives\n%s\nwant\n%s", name, got, base)
		}
	}
}

func TestRefusedCases(t *testing.T) {
	for _, c := range []struct {
		file, ingest string
		words        []string
	}{
		{
			"missing-scores.csv", "", []string{
				"missing_score (2)", "linear/integrated has no mse on replicate 2",
				"linear/single has no mse on replicate 4", "--drop-incomplete replicates",
			},
		},
		{"failed-fits.csv", "", []string{
			"failed_score (4)", "replicate 5", "replicate 6", "replicate 7", "replicate 8",
		}},
		{"lookalikes.csv", "",
			[]string{"replicate 1, split test; its replicate 01", "replicate 2, split test; its replicate 2.0",
				"replicate 3000, split test; its replicate 3e3", "replicate 100000, split test; its replicate 1e+05"}},
		{"other-cases.csv", "--metric mse", []string{"case_mismatch", "has c2 and lacks c3"}},
	} {
		studyOf(t, c.file, line(c.ingest)...).refuses(line(contrastWithSingle), c.words...)
	}

	s := newStudy(t)
	whole := readFile(t, caseFile("two-families.csv"))
	s.ok("ingest", s.file("short.csv", strings.TrimSuffix(whole, "tree,integrated,0.160\n")))
	s.refuses(line("contrast --baseline block_a"), "missing_cell", "tree/integrated has no mse", "--family linear")
	s.refuses(line("contrast --baseline block_a --drop-incomplete replicates"), "missing_cell")
	s.refuses(line("report"), "missing_cell")
	s.gives(line("contrast --baseline block_a --family linear"), want{"estimate": -0.04})
	s.gives(line("cells"), want{}, want{}, want{}, want{"strategy": "integrated", "scores": 0, "mean": ""})
	s.gives(line("decompose --family linear --strategy integrated --versus tree --baseline block_a"),
		want{"estimate": 0.02}, want{}, want{})
}

func TestBadFilesStoreNothing(t *testing.T) {
	for name, words := range map[string][]string{"duplicate.csv": {"lines 7 and 10"}, "torn.csv": {"line 11"}} {
		s := studyOf(t, "two-families.csv")
		before := readFile(t, s.db)
		s.exits(exitFailed, []string{"ingest", caseFile(name)}, append(words, name)...)
		if readFile(t, s.db) != before {
			t.Errorf("%s changed the warehouse", name)
		}
	}
}

func TestRepeatingAnIngestChangesNothing(t *testing.T) {
	s := studyOf(t, "failed-fits.csv")
	before := readFile(t, s.db)
	s.exits(exitDone, []string{"ingest", caseFile("failed-fits.csv")}, "nothing new")
	if readFile(t, s.db) != before {
		t.Error("the warehouse changed")
	}
}

func TestSentinelIsNamed(t *testing.T) {
	s := studyOf(t, "sentinel.csv")
	contains(t, s.rows(line(contrastWithSingle)...)[0]["caveats"], "influential_replicate")
	contains(t, s.ok(line(contrastWithSingle)...), "Replicate 5 drives this mean; without it the difference is −0.035")
}

func TestClippingIsStated(t *testing.T) {
	newStudy(t).exits(exitDone, []string{"ingest", caseFile("certain.csv"), "--metric", "log_loss"}, "clip")
}

func TestAwkwardLabelsCanBeSelected(t *testing.T) {
	s := studyOf(t, "awkward-labels.csv")
	for _, label := range []string{"NA", "rna - cnv", "rna+cnv, k=5", "l1/l2|α's"} {
		s.gives([]string{"contrast", "--baseline", "None", "--strategy", label}, want{"strategy": label})
		s.gives([]string{"contrast", "--baseline", label, "--where", "strategy=None"}, want{"baseline": label})
		for _, format := range []string{"text", "json"} {
			contains(t, s.ok("contrast", "--baseline", "None", "--format", format), label)
		}
	}
}
