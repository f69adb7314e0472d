package main

import (
	"math"
	"strings"
	"testing"
)

// Expected values are from R 4.5.

const byCase = contrastWithSingle + " --unit case"

func TestCasesAndTheirClustersAreTheSample(t *testing.T) {
	t.Parallel()
	s := studyOf(t, "one-test-set.csv", line("--metric brier --metric auc --as-written patient")...)
	s.gives(line(byCase),
		want{
			"metric": "auc", "estimate": 0.14195556, "std_error": 0.031162070, "df": 149, "method": "jackknife",
			"unit": "case", "verdict": "better",
		},
		want{
			"metric": "brier", "estimate": -0.059692033, "std_error": 0.011899504, "sample_size": 150, "wins": "",
			"caveats": "",
		})
	for _, command := range []string{"contrast", "report"} {
		for _, format := range line("text markdown latex json") {
			contains(t, s.ok(line(command+" --baseline single --unit case --relative --margin 5% --format "+
				format)...), "these fitted models")
		}
	}
	s.exits(exitDone, line(byCase+" --format csv"), "these fitted models")
	s.exits(exitUsage, line(byCase+" --method bootstrap"), "one method")

	studyOf(t, "one-test-set.csv", line("--metric brier --metric auc --map cluster=patient")...).gives(line(byCase),
		want{"std_error": 0.033358912, "unit": "cluster"}, want{"estimate": -0.059692033, "std_error": 0.013748333})
}

func TestSeedsAddTheirVariance(t *testing.T) {
	t.Parallel()
	s := verdictStudy(t, "seeds-one-test-set.csv", "--metric", "mse")
	s.gives(line(byCase), want{"estimate": -0.22431823, "std_error": 0.32928267, "df": 39.555973})
	s.gives(line(byCase+" --where split<3"), want{"seeds": 2, "verdict": "not_tested", "caveats": "few_seeds"})
}

// losses has each case's loss for two families and two strategies, with and without noise.
func losses(columns ...string) table {
	random := seeded(5)
	return crossing(append(columns, "family=f,g", "strategy=single,early", "noise_block=0,9")...).with("loss",
		func(row) any { return random.ExpFloat64() })
}

func TestForAMeanLossTheJackknifeIsThePairedTOnCases(t *testing.T) {
	t.Parallel()
	cases := losses("n=1,2", "case="+upTo(40))
	s := newStudy(t).add(cases, "--condition", "n")
	cases.header[1] = "replicate"
	asReplicates := newStudy(t).add(cases, "--condition", "n")
	for _, ask := range []string{
		contrastWithSingle + " --relative --margin 20%", "interaction --baseline single",
		"penalty --average n --margin 0.5",
		"decompose --family f --strategy early --versus g --baseline single", "interaction --penalty --across n",
	} {
		ask += " --adjust none" // since only rows of replicates share their skew
		var wants []want
		for _, r := range asReplicates.rows(line(ask)...) {
			w := want{"verdict": r["verdict"]}
			for _, field := range line("estimate conf_low p_value p_adjusted relative_high p_margin_adjusted") {
				if !math.IsNaN(r.number(field)) {
					w[field] = r.number(field)
				}
			}
			wants = append(wants, w)
		}
		s.gives(line(ask+" --unit case"), wants...)
	}
	// The pairs of a ranking are guarded by their own skew alone, as cases are.
	for _, one := range []string{"f --where n=1", "f --where n=2", "g --where n=1", "g --where n=2"} {
		pair := asReplicates.rows(line("rank --pairs --method t --family " + one)...)[0]
		s.gives(line(contrastWithSingle+" --unit case --family "+one), want{"p_adjusted": pair.number("p_adjusted")})
	}
}

func TestCasesAreTheSampleOnlyOfOneTestSet(t *testing.T) {
	t.Parallel()
	several := newStudy(t).add(losses("replicate=1,2", "case="+upTo(40)))
	several.exits(exitUsage, line(byCase), "--by replicate")
	several.gives(line(byCase+" --by replicate --family f"), want{"replicate": 1, "df": 39},
		want{"replicate": 2, "df": 39})

	folds := newStudy(t).
		add(losses("case="+upTo(80)).with("split", func(r row) any { return int(r.number("case")) % 2 }))
	folds.exits(exitUsage, line(byCase), "--method corrected-t")
	studyOf(t, "one-replicate.csv").exits(exitUsage, line(byCase), "needs each case's prediction")
	newStudy(t).add(losses("case="+upTo(29))).gives(line(byCase+" --family f"),
		want{"verdict": "not_tested", "caveats": "few_cases", "conf_low": ""})
}

// The values are Bonett and Price's formula in R 4.2.2, for 5 and 1 discordant pairs among 60.
func TestScoresOfZeroOrOneUseBonettAndPrice(t *testing.T) {
	t.Parallel()
	scores := crossing("case="+upTo(60), "strategy=single,early").with("loss", func(r row) any {
		wrong := r["strategy"] == "single" && r.number("case") <= 5 || r["strategy"] == "early" && r["case"] == "6" ||
			r.number("case") > 50
		return map[bool]int{false: 0, true: 1}[wrong]
	})
	newStudy(t).add(scores).gives(line(byCase), want{
		"method": "bonett-price", "estimate": -4.0 / 60, "conf_low": -0.1524753097, "conf_high": 0.02344305167,
		"p_value": 0.1505502562,
	})
}

func TestAFootnoteNamesTheOneMethodThatFits(t *testing.T) {
	t.Parallel()
	folds := losses("case="+upTo(80)).with("split", func(r row) any { return int(r.number("case")) % 4 })
	advice := []string{"--unit case", "--method corrected-t", "Add independent data sets"}
	for s, fits := range map[study]string{
		studyOf(t, "one-test-set.csv", line("--metric auc --as-written patient")...): advice[0],
		verdictStudy(t, "seeds-one-test-set.csv", "--metric", "auc"):                 advice[0],
		newStudy(t).add(folds):          advice[1],
		studyOf(t, "one-replicate.csv"): advice[2],
	} {
		text := strings.Join(strings.Fields(s.ok(line(contrastWithSingle)...)), " ")
		for _, words := range advice {
			if strings.Contains(text, words) != (words == fits) {
				t.Errorf("want only %q in: %s", fits, text)
			}
		}
	}
}

func TestGroupsOfReplicatesCanBeTheSample(t *testing.T) {
	t.Parallel()
	scores := crossing("site="+upTo(12), "visit=1,2,3", "strategy=single,early").scored(1)
	s := newStudy(t).add(scores.with("replicate", func(r row) any { return r["site"] + "-" + r["visit"] }))
	s.refuses(line(contrastWithSingle+" --pool visit"), "hidden_condition", "--cluster site")
	// With equal clusters, the jackknife is the t on their means.
	means := newStudy(t).add(scores, line("--map replicate=site --map split=visit")...).
		rows(line(contrastWithSingle)...)[0]
	s.gives(line(contrastWithSingle+" --pool visit --cluster site"),
		want{
			"replicates": 36, "sample_size": 12, "df": 11, "conf_low": means.number("conf_low"),
			"p_adjusted": means.number("p_adjusted"),
		})
	s.gives(line(contrastWithSingle+" --pool visit --cluster site --where site<10"),
		want{"verdict": "not_tested", "caveats": "few_clusters"})
}
