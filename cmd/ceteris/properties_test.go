package main

import (
	"fmt"
	"math"
	"runtime"
	"slices"
	"strconv"
	"testing"
)

// smallStudy has two conditions, three families, three strategies, a noise block and unequal labels.
func smallStudy(seed int) table {
	return crossing("n=50,200", "replicate="+upTo(11), "split=f1,f2,f10", "family=linear,tree,Net",
		"strategy=a,early,late", "noise_block=none,Z").
		without("strategy=a", "noise_block=Z").scored(seed).
		with("cases", func(r row) any { return r["n"] + r["replicate"] + r["split"] }).
		with("seed", func(r row) any { return r["n"] + r["replicate"] })
}

func everyAnswer(s study) (all string) {
	for _, ask := range []string{
		"contrast --baseline a --method bootstrap --resamples 199", "interaction --baseline a --method wilcoxon",
		"penalty --margin 0.1",
		"interaction --penalty --across strategy", "rank --pairs", "cells", "check",
		"decompose --family tree --strategy late --versus linear --baseline a",
		"contrast --baseline a --by replicate --method corrected-t --folds 3",
	} {
		all += s.ok(line(ask + " --format json")...)
	}
	return all + findings(s, "--baseline", "a")
}

func TestOrderAndDivisionOfRowsChangeNoByte(t *testing.T) {
	t.Parallel()
	for seed := range 3 {
		scores, random := smallStudy(seed), seeded(seed)
		expected := everyAnswer(newStudy(t).add(scores, "--condition", "n"))

		s := newStudy(t)
		for _, run := range scores.shuffled(random).divide(func([]string) string {
			return strconv.Itoa(random.IntN(1 + 3*seed))
		}) {
			args := []string{"ingest", "--condition", "n"}
			for i, part := range run.divide(func([]string) string { return strconv.Itoa(random.IntN(3)) }) {
				args = append(args, s.file(fmt.Sprint(i, ".csv"), part.String()))
			}
			s.ok(args...)
		}
		if everyAnswer(s) != expected {
			t.Errorf("seed %d: the output depends on how the rows arrived", seed)
		}
	}
}

func TestNumberOfCoresChangesNoByte(t *testing.T) {
	s := newStudy(t).add(smallStudy(1), "--condition", "n")
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	expected := everyAnswer(s)
	if runtime.GOMAXPROCS(8); everyAnswer(s) != expected {
		t.Error("the output depends on the number of cores")
	}
}

func TestRemovingAnyOneScoreRefuses(t *testing.T) {
	t.Parallel()
	scores := crossing("replicate=1,2,3", "split=f1,f2", "family=linear,tree", "strategy=a,b").scored(1)
	for i, fields := range scores.rows {
		gone := scores.named(fields)
		s := newStudy(t).add(table{scores.header, slices.Delete(slices.Clone(scores.rows), i, i+1)})
		for _, ask := range []string{"contrast --baseline a", "interaction --baseline a", "rank", "report"} {
			s.refuses(line(ask), fmt.Sprintf("%s/%s has no mse on replicate %s, split %s", gone["family"],
				gone["strategy"], gone["replicate"], gone["split"]))
		}
	}
}

func TestSwappingBaselineAndStrategyNegates(t *testing.T) {
	t.Parallel()
	for seed := range 3 {
		s := newStudy(t).add(smallStudy(seed), "--condition", "n")
		for _, ask := range []string{"contrast", "interaction", "contrast --method bootstrap --resamples 199"} {
			forward := s.rows(line(ask + " --baseline a --strategy late")...)
			backward := s.rows(line(ask + " --baseline late --strategy a")...)
			for i, f := range forward {
				b := backward[i]
				if f.number("estimate") != -b.number("estimate") || f.number("conf_low") != -b.number("conf_high") ||
					f["p_value"] != b["p_value"] || f["wins"] != b["losses"] {
					t.Errorf("%s: %v is not the negation of %v", ask, f, b)
				}
			}
		}
	}
}

func TestScaleChangesNoPValue(t *testing.T) {
	t.Parallel()
	scores := crossing("replicate="+upTo(12), "family=linear,tree,net", "strategy=a,b").scored(2)
	for _, ask := range []string{
		"contrast --baseline a", "contrast --baseline a --method bootstrap",
		"interaction --baseline a --overall", "rank",
	} {
		plain := newStudy(t).add(scores).rows(line(ask)...)
		for _, scale := range []int{-665, 665} { // powers of two near 1e-200 and 1e200
			s := newStudy(t).add(scores.with("mse", func(r row) any { return math.Ldexp(r.number("mse"), scale) }))
			for i, r := range s.rows(line(ask)...) {
				want{"p_value": plain[i].number("p_value"), "statistic": plain[i].number("statistic")}.check(t, r)
			}
			s.ok(line("report --baseline a --format html")...)
		}
	}
}

func TestOtherModelsFailuresNeverChangeARow(t *testing.T) {
	t.Parallel()
	scores := crossing("replicate="+upTo(6), "split=1,2", "family=linear,tree", "strategy=a,b").scored(3)
	clean := newStudy(t).add(scores).rows(line("contrast --baseline a")...)[0]
	s := newStudy(t).add(scores.set("mse", "NA", "family=tree", "strategy=b", "split=1"))
	s.gives(line("contrast --baseline a --drop-incomplete replicates"),
		want{
			"estimate": clean["estimate"], "p_value": clean["p_value"], "dropped": 0, "estimate_min": clean["estimate"],
		},
		want{
			"replicates": 0, "estimate": "", "verdict": "not_tested", "dropped": 6, "dropped_by": "tree/b",
			"caveats": "dropped",
		})
	s.gives(line("contrast --baseline a --drop-incomplete splits"), want{"dropped": 0},
		want{"replicates": 6, "dropped": 6})
	s.gives(line("rank --drop-incomplete replicates"), want{"replicates": 0, "mean_rank": ""}, want{}, want{}, want{})
	contains(t, s.ok(line("report --baseline a --drop-incomplete replicates --format html")...),
		"rows may rest on different data")
}

// validPredictions is a sound study with everything recorded: its predictions, and its training members.
func validPredictions(seed int) (predictions, members table) {
	random := seeded(seed)
	cases := func(columns ...string) table {
		return crossing(append([]string{
			"replicate=1,2", "split=0,1,2", "family=linear,tree", "strategy=a,late", "case=" + upTo(9),
		}, columns...)...)
	}
	tested := func(r row) bool { return int(r.number("case"))%3 == int(r.number("split")) }
	predictions = cases().with("keep", func(r row) any { return tested(r) }).without("keep=false").
		with("truth", func(r row) any { return (int(r.number("case")) * int(r.number("replicate")+1) / 3) % 2 }).
		with("prediction", func(row) any { return random.Float64() }).
		with("blocks", func(r row) any { return map[string]string{"a": "a", "late": "a+b"}[r["strategy"]] }).
		set("scaler", "z")
	return predictions, cases("role=train").with("keep", func(r row) any { return !tested(r) }).without("keep=false")
}

func TestAnyOneCorruptionIsRefusedWithItsCode(t *testing.T) {
	t.Parallel()
	for seed := range 8 {
		predictions, members := validPredictions(seed)
		victim := predictions.named(predictions.rows[seeded(seed).IntN(len(predictions.rows))])
		cell := []string{
			"replicate=" + victim["replicate"], "family=" + victim["family"], "strategy=" + victim["strategy"],
		}
		onSplit := append(slices.Clip(cell), "split="+victim["split"])
		this, next := "case="+victim["case"], int(victim.number("case"))%9+1
		leak := func(role string) table {
			return table{members.header, append(slices.Clip(members.rows),
				[]string{
					victim["replicate"], victim["split"], victim["family"], victim["strategy"], victim["case"],
					role, "true",
				})}
		}
		for _, c := range []struct {
			code                 string
			predictions, members table
		}{
			{"", predictions, members},
			{"case_mismatch", predictions.set("split", next%3, append(slices.Clip(cell), this)...).
				set("split", victim["split"], append(slices.Clip(cell), fmt.Sprint("case=", next))...), members},
			{"truth_mismatch", predictions.set("truth", 1-victim.number("truth"),
				append(slices.Clip(onSplit), this)...), members},
			{"definition_mismatch", predictions.set("blocks", "a+c", onSplit...), members},
			{"held_mismatch", predictions.set("scaler", "minmax", onSplit...), members},
			{"held_mismatch", predictions, members.without(append(slices.Clip(onSplit), fmt.Sprint("case=", next))...)},
			{"leakage", predictions, leak("train")},
			{"leakage", predictions, leak("preprocess")},
			{"leakage", predictions, leak("tune")},
		} {
			s := newStudy(t)
			if seed%2 == 0 { // either may arrive first
				s.add(c.members)
			}
			s.add(c.predictions, "--metric", "brier", "--hold", "scaler").add(c.members)
			if c.code == "" {
				s.gives(line("contrast --baseline a --require-cases"), want{"cases": "verified"},
					want{"cases": "verified"})
			} else {
				s.refuses(line("contrast --baseline a --drop-incomplete splits"), c.code+" (",
					victim["family"]+"/"+victim["strategy"])
			}
		}
	}
}
