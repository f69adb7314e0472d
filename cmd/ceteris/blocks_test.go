package main

import (
	"math"
	"strings"
	"testing"
)

// The expected values are from R: t.test on each replicate's mean of the pairs' differences.
func TestBlocksAveragesThePairsThatDifferByOneBlock(t *testing.T) {
	t.Parallel()
	s := studyOf(t, "blocks.csv")
	s.gives(line("blocks"),
		want{"block": "cnv", "estimate": 0.0035861111, "conf_low": -0.0025291645, "conf_high": 0.0097013868},
		want{"block": "methy", "pairs": 3},
		want{
			"block": "rna", "pairs": 3, "estimate": -0.044352778, "conf_low": -0.050461549, "conf_high": -0.038244007,
			"verdict": "better",
		})
	contains(t, s.ok("blocks"), "average over the pairs", "may differ from one combination to another")

	one := s.rows(line("contrast --baseline cnv --strategy rna_cnv")...)[0]
	s.gives(line("blocks --strategy cnv --strategy rna_cnv"),
		want{"block": "rna", "pairs": 1, "estimate": one["estimate"], "p_adjusted": one["p_adjusted"]})
}

// combinations has every set of the blocks a, b and c. Adding a lowers the error by 1 in family f and 3 in g.
func combinations(columns ...string) table {
	random := seeded(3)
	return crossing(append(columns, "replicate="+upTo(8), "family=f,g", "strategy=a,b,c,a+b,a+c,b+c,a+b+c")...).
		with("blocks", func(r row) any { return r["strategy"] }).
		with("mse", func(r row) any {
			gain := map[string]float64{"f": 1, "g": 3}[r["family"]] * float64(strings.Count(r["strategy"], "a"))
			return 10 - gain + random.Float64()/100
		})
}

func TestBlocksTakesAveragesMarginsAndExpectations(t *testing.T) {
	t.Parallel()
	s := newStudy(t).add(combinations("n=1,2"), "--condition", "n")
	rows := s.rows(line("blocks --average n --average family --margin 0.1")...)
	if len(rows) != 2*2*3+3 {
		t.Fatalf("%d rows", len(rows))
	}
	for _, r := range rows[12:] {
		truth, verdict := 0.0, "equivalent"
		if r["block"] == "a" {
			truth, verdict = -2, "non_inferior"
		}
		if math.Abs(r.number("estimate")-truth) > 0.01 || r["margin_verdict"] != verdict || r["pairs"] != "3" {
			t.Errorf("the average is %v", r)
		}
	}
	s.exits(exitUnmet, line("blocks --expect better"), "f/b n=1")
}

func TestBlocksNeedsOneStrategyForEachSetOfBlocks(t *testing.T) {
	t.Parallel()
	scores := combinations()
	late := scores.divide(func(fields []string) string { return scores.named(fields)["strategy"] })
	s := newStudy(t).add(scores)
	contains(t, s.ok(line("report --format markdown")...), "What does each block add?")
	for _, part := range late {
		if part.named(part.rows[0])["strategy"] == "a+b" {
			s.add(part.set("strategy", "late").scored(4))
		}
	}
	s.exits(exitUsage, line("blocks"), "a+b and late have the same blocks", "--where 'strategy!=late'")
	s.ok(line("blocks --where strategy!=late")...)
	report := s.ok("report")
	contains(t, report, "no section on what each block adds", "same blocks")
	if strings.Contains(report, "block add?") {
		t.Errorf("the report has the section:\n%s", report)
	}
}

func TestBlocksNeedsTheSamePairsInEveryFamily(t *testing.T) {
	t.Parallel()
	s := newStudy(t).add(combinations().without("family=g", "strategy=b+c"))
	s.refuses(line("blocks"), "missing_cell")
	s.refuses(line("blocks --uncrossed"), "missing_cell", "b+c")
	contains(t, s.ok(line("report --uncrossed")...), "do not have the same pairs")

	clinical := crossing("replicate="+upTo(8), "family=cox", "strategy=clinical", "blocks=clinical").scored(2)
	s = newStudy(t).add(combinations()).add(clinical)
	if rows := s.rows(line("blocks --uncrossed")...); len(rows) != 6 {
		t.Errorf("%d rows", len(rows))
	}
	contains(t, s.ok(line("blocks --uncrossed")...), "family cox", "strategy clinical")
}

func TestBlocksSaysWhyThereAreNoPairs(t *testing.T) {
	t.Parallel()
	studyOf(t, "base.csv").exits(exitUsage, line("blocks"), "--block-separator")
	s := newStudy(t).add(combinations("n=1,2").set("blocks", "a+b+d", "n=2", "strategy=a+b"), "--condition", "n")
	s.exits(exitUsage, line("blocks"), "strategy a+b has the blocks a+b+d at n=2")
	s.exits(exitUsage, line("blocks --where n=1 --strategy a --strategy b"), "no two of the selected strategies")
	report := s.ok(line("report --where n=1 --strategy a --strategy a+b")...)
	if strings.Contains(report, "block add") {
		t.Errorf("one pair has a section:\n%s", report)
	}
}

// The expected values are from R's t.test.
func TestRNAImprovesTheBrierScoreOfBothForestsInLisStudy(t *testing.T) {
	t.Parallel()
	flags := line("--map blocks=comb --block-separator _")
	for _, others := range line("cnv methy_cnv mutation_cnv") {
		flags = append(flags, "--relabel", "comb:miran_"+others+"=mirna_"+others)
	}
	var better []string
	for _, r := range liStudy(t, flags...).rows(line("blocks --metric ibrier --drop-incomplete splits")...) {
		if r["verdict"] == "better" {
			better = append(better, r["family"]+"/"+r["block"])
		}
		if r.is("family=rf", "block=rna") {
			want{
				"pairs": 15, "replicates": 13, "estimate": -0.0042527043, "conf_low": -0.0056817470,
				"conf_high": -0.0028236615,
			}.check(t, r)
		} else if r.is("family=prioritylasso", "block=methy") {
			want{"estimate": 0.06000648, "conf_low": 0.023709665, "conf_high": 0.096303295}.check(t, r)
		}
	}
	if got := strings.Join(better, " "); got != "bf/rna rf/mirna rf/rna" {
		t.Errorf("better: %s", got)
	}
}

func TestBlocksPairsStrategiesThatLackSomeCases(t *testing.T) {
	t.Parallel()
	random := seeded(4)
	all := crossing("case="+upTo(40), "strategy=a,b,a+b").with("blocks", func(r row) any { return r["strategy"] }).
		with("truth", func(r row) any { return r["case"] }).
		with("prediction", func(r row) any { return r.number("case") + random.NormFloat64() })
	const ask = "blocks --unit case"
	shared := newStudy(t).add(all.without("case=7"), "--metric", "mse").rows(line(ask)...)
	s := newStudy(t).add(all.set("prediction", "", "case=7", "strategy=a+b"), "--metric", "mse")
	s.gives(line(ask+" --drop-incomplete cases"),
		want{"block": "a", "estimate": shared[0].number("estimate")},
		want{"block": "b", "estimate": shared[1].number("estimate")})

	mislabelled := crossing("case="+upTo(40), "family=f,g", "strategy=a,b", "truth=1", "blocks=a").
		with("prediction", func(row) any { return random.NormFloat64() }).
		set("blocks", "b", "family=g", "strategy=b").set("prediction", "", "case=7", "family=g", "strategy=b")
	newStudy(t).add(mislabelled, "--metric", "mse").
		refuses(line("contrast --baseline a --unit case --drop-incomplete cases"), "definition_mismatch")
}
