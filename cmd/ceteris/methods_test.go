package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// methodsOf is a report's methods paragraph, with its references.
func (s study) methodsOf(flags string) string {
	s.Helper()
	_, text, _ := strings.Cut(s.ok(line("report --format markdown "+flags)...), "## Methods")
	text, _, _ = strings.Cut(strings.ReplaceAll(text, `\`, ""), "\n## ")
	return strings.Join(strings.Fields(text), " ")
}

// computed is rows of a report, as its JSON has them.
type computed []map[string]any

func (c computed) any(holds func(r map[string]any) bool) bool { return slices.ContainsFunc(c, holds) }

func (c computed) have(field string) bool {
	return c.any(func(r map[string]any) bool { return r[field] != nil && r[field] != "" && r[field] != 0.0 })
}

func (c computed) where(field string, values ...any) computed {
	return slices.DeleteFunc(slices.Clone(c), func(r map[string]any) bool { return !slices.Contains(values, r[field]) })
}

func (c computed) withCaveat(code string) computed {
	return slices.DeleteFunc(slices.Clone(c), func(r map[string]any) bool {
		return !strings.Contains(fmt.Sprint(r["caveats"]), code)
	})
}

func (c computed) judged() computed {
	return c.where("verdict", "better", "worse", "differs", "inconclusive")
}

func (c computed) judgedOnTheMargin() computed {
	return c.where("margin_verdict", "equivalent", "non_inferior", "exceeds_margin", "inconclusive")
}

// replicates is the range of the counts that are not 0.
func (c computed) replicates() string {
	var counts []float64
	for _, r := range c {
		if n := r["replicates"].(float64); n > 0 {
			counts = append(counts, n)
		}
	}
	if len(counts) == 0 {
		return "none"
	}
	return strings.TrimSuffix(fmt.Sprint(slices.Min(counts), " to ", slices.Max(counts)),
		fmt.Sprint(" to ", slices.Min(counts)))
}

func (s study) computedBy(flags string) (rows, overall, ranks, pairs computed) {
	s.Helper()
	type part struct{ Rows, Overall, Pairs computed }
	var report struct {
		Contrasts, Interactions, Penalties, Blocks, Rankings part
		PenaltyInteractions                                  part `json:"penalty_interactions"`
	}
	if err := json.Unmarshal([]byte(s.ok(line("report --format json "+flags)...)), &report); err != nil {
		s.Fatal(err)
	}
	for _, p := range []part{
		report.Contrasts, report.Interactions, report.Penalties, report.PenaltyInteractions, report.Blocks,
	} {
		rows, overall = append(rows, p.Rows...), append(overall, p.Overall...)
	}
	return rows, overall, report.Rankings.Rows, report.Rankings.Pairs
}

// randomReport is often too small for some of its tests, and may have gaps, constant differences or a doubt.
func randomReport(random *rand.Rand) (scores table, flags string) {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	replicates := []int{1, 2, 4, 7, 12}[random.IntN(5)]
	scores = crossing("replicate="+upTo(replicates), "split="+pick("1", "1,2"), "family="+pick("f", "f,g", "f,g,h"),
		"strategy="+pick("a,b", "a,b,c")).with("mse", func(row) any { return 1 + random.Float64() })
	switch random.IntN(9) {
	case 0:
		scores = scores.with("mse", func(r row) any {
			return 1/(0.37+r.number("replicate")) + float64(r["strategy"][0]-'a') + float64(r["family"][0]-'f')/8
		})
	case 1:
		scores = scores.set("mse", 1.23456789, "family=f", "strategy=b")
	case 2, 3:
		scores = scores.set("mse", "NA", "replicate=1", "strategy=b", pick("family=f", "split=1"))
		flags = pick("--drop-incomplete splits", "--drop-incomplete replicates", "--on-failure value=3")
	case 4:
		scores, flags = scores.without("family=g", "strategy=b"), "--uncrossed"
	case 5:
		scores = scores.with("split", func(r row) any { return r["split"] + r["strategy"] })
		flags = "--own-splits"
	case 6:
		scores = crossing("replicate="+upTo(replicates), "family=f,g", "strategy=a,b,c,a+b,a+c").
			with("blocks", func(r row) any { return r["strategy"] }).
			with("mse", func(row) any { return random.Float64() })
	default:
		flags = pick("", "--drop-incomplete splits", "--on-failure value=3", "--accept repeated_value")
	}
	return scores, strings.Join([]string{
		flags, pick("", "--baseline a", "--baseline a", "--baseline a --versus f"),
		pick("", "", "--adjust none", "--adjust bh"),
		pick("", "--margin 0.2", "--relative", "--detect 0.2", "--method wilcoxon", "--method bootstrap --margin 0.2"),
	}, " ")
}

func TestTheMethodsParagraphSaysWhatWasComputedAndNothingElse(t *testing.T) {
	t.Parallel()
	seen := map[string]map[bool]bool{}
	for seed := range 70 {
		scores, flags := randomReport(seeded(seed))
		s := newStudy(t).add(scores)
		text := s.methodsOf(flags)
		rows, overall, ranks, pairs := s.computedBy(flags)
		contrasts := rows.where("baseline", "a")
		wholeModels, ownSplits := strings.Contains(flags, "--versus"), strings.Contains(flags, "--own-splits")
		byT, verdicts := rows.where("method", "t"), len(rows.judged()) > 0
		adjusted := verdicts && !strings.Contains(flags, "--adjust none")
		constant := rows.withCaveat("zero_variance")
		for words, isTrue := range map[string]bool{
			"paired t interval":               byT.have("conf_low"),
			"bootstrap interval":              rows.where("method", "bootstrap").have("p_value"),
			"Wilcoxon (1945)":                 rows.where("method", "wilcoxon").have("p_value"),
			"Holm (1979)":                     adjusted && !strings.Contains(flags, "--adjust bh"),
			"false discovery rate (":          adjusted && strings.Contains(flags, "--adjust bh"),
			"not adjusted for the number":     verdicts && !adjusted,
			"only make a test more conser":    adjusted && byT.any(guardedAgainstSkew),
			"exact sign test":                 len(constant.judged())+len(constant.judgedOnTheMargin()) > 0,
			"could not have reached":          len(rows.withCaveat("cannot_reject")) > 0,
			"Schuirmann (1987)":               len(rows.judgedOnTheMargin()) > 0,
			"Fieller (1954)":                  rows.have("relative_low"),
			"replicates to detect":            rows.have("replicates_to_detect"),
			"Greenhouse":                      overall.have("p_value"),
			"Friedman":                        ranks.have("p_value"),
			"Pairs of models were":            pairs.judged().have("p_value"),
			"Each comparison left out":        rows.have("dropped"),
			"Each ranking left out":           ranks.have("dropped"),
			"failed fit was given":            rows.have("substituted") || ranks.have("substituted"),
			"What a block adds":               rows.have("block"),
			"with the family held fixed":      len(contrasts) > 0 && !wholeModels,
			"compares whole models":           len(contrasts) > 0 && wholeModels,
			"on each train/test split":        rows.have("replicates") && !ownSplits,
			"over its own splits":             rows.have("replicates") && ownSplits,
			"labels of replicates and splits": len(rows)+len(ranks) > 0 && !ownSplits,
			"not required to be crossed":      strings.Contains(flags, "--uncrossed"),
			"Models were ranked":              ranks.have("replicates"),
		} {
			if strings.Contains(text, words) != isTrue {
				t.Errorf("seed %d, %s: %q should be there: %v\n%s", seed, flags, words, isTrue, text)
			}
			if seen[words] == nil {
				seen[words] = map[bool]bool{}
			}
			seen[words][isTrue] = true
		}
		for per, of := range map[string]computed{" per comparison)": rows, " per ranking)": ranks} {
			if strings.Contains(text, per) {
				contains(t, text, "("+of.replicates()+per)
			}
		}
	}
	for words, outcomes := range seen {
		if len(outcomes) < 2 {
			t.Errorf("the studies never try both sides of %q", words)
		}
	}
}

func guardedAgainstSkew(r map[string]any) bool {
	return r["p_value"] != nil && r["replicates"].(float64) > 2
}

func TestTheMethodsParagraphDefinesTheSurvivalMetricsThatWereComputed(t *testing.T) {
	t.Parallel()
	random := seeded(1)
	predictions := crossing("replicate=1,2", "strategy=a,b", "case="+upTo(12)).
		with("time", func(r row) any { return r["case"] }).
		with("event", func(r row) any { return min(1, int(r.number("case"))%3) }).
		with("prediction", func(r row) any { return random.Float64() - r.number("case") }).
		with("survival_2", func(row) any { return 0.8 + random.Float64()/10 }).
		with("survival_5", func(row) any { return 0.4 + random.Float64()/10 })
	s := newStudy(t).add(predictions, line("--metric ibrier --metric uno_c --horizon 6")...)
	contains(t, s.methodsOf("--baseline a"), "Graf et al. (1999)", "at 2 times from 2 to 5", "trapezoidal",
		"test cases", "Uno et al. (2011)", "including time 6")

	scores := crossing("replicate=1,2,3", "strategy=a,b").with("ibrier", func(row) any { return random.Float64() / 4 })
	text := newStudy(t).add(scores).methodsOf("--baseline a")
	if contains(t, text, "ibrier were taken as recorded"); strings.Contains(text, "Graf") {
		t.Errorf("it defines a metric that it did not compute: %s", text)
	}
}

func TestTheMethodsParagraphSaysWhichCasesWereLeftOut(t *testing.T) {
	t.Parallel()
	random := seeded(1)
	cases := crossing("strategy=a,b", "case="+upTo(50)).with("loss", func(row) any { return random.Float64() })
	const ask = "--baseline a --unit case --drop-incomplete cases"
	text := newStudy(t).add(cases.without("strategy=b", "case=7")).methodsOf(ask)
	contains(t, text, "(49 per comparison)", "left out the cases for which one of its own models had no value")
	if text = newStudy(t).add(cases).methodsOf(ask); strings.Contains(text, "left out") {
		t.Errorf("no case was left out, yet: %s", text)
	}
}

func TestTheMethodsParagraphOfLisStudy(t *testing.T) {
	t.Parallel()
	text := liStudy(t).methodsOf("--baseline rna --drop-incomplete splits")
	if contains(t, text, "(13 per ranking)"); strings.Contains(text, "Wilcoxon") {
		t.Errorf("no pair was tested, yet: %s", text)
	}
}
