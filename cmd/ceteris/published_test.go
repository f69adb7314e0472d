package main

import (
	"math"
	"testing"
)

// These run on other people's published results. Values are from R 4.5.3 unless said to be published.

var kuhnFlags = line("--map replicate=seed --map family=model --map noise_block=extra_vars --map value=RMSE " +
	"--condition training_size")

func (s study) raisesNoDoubt(command string) {
	s.Helper()
	for _, r := range s.rows(line(command)...) {
		if r["verdict"] == "not_tested" {
			s.Errorf("%s has no verdict: %v", command, r)
		}
	}
}

func TestKuhnNoiseSimulation(t *testing.T) {
	t.Parallel()
	s := newStudy(t)
	s.ok(append([]string{"ingest", realFile(t, "kuhn-noise.csv")}, kuhnFlags...)...)
	selection := line("--where training_size=500 --noise-block 200")
	s.gives(append(selection, "penalty", "--margin", "0.5", "--family", "glmnet", "--family", "linear regression",
		"--family", "SVM (radial)"),
		want{
			"estimate": 0.2390818188, "conf_low": 0.2093441887, "conf_high": 0.2688194489, "p_value": 4.096620512e-29,
			"margin_verdict": "equivalent", "cases": "unverified",
		},
		want{
			"estimate": 4.3179453801, "conf_low": 4.1545061916, "conf_high": 4.4813845685, "p_value": 5.036776545e-74,
			"margin_verdict": "exceeds_margin",
		},
		want{
			"estimate": 13.7179556394, "conf_low": 13.6607570378, "conf_high": 13.7751542409,
			"p_value": 4.035006022e-168, "margin_verdict": "exceeds_margin",
		})
	s.gives(append(selection, "interaction", "--penalty", "--family", "linear regression", "--family", "glmnet"),
		want{"estimate": 4.078863561, "conf_low": 3.920361753, "conf_high": 4.237365370, "verdict": "differs"})

	if got := tally(s.rows("penalty"), "verdict"); got["worse"] != 96 || got["inconclusive"] != 4 {
		t.Errorf("the penalties are %v, want 96 worse of 100", got)
	}
	s.gives(append(selection, line("penalty --family glmnet --relative")...),
		want{"relative": 1.7531978, "relative_low": 1.5342561, "relative_high": 1.9723965})
	want{"estimate": 0.051757092, "std_error": 0.0043086118}.
		check(t, summaries(s.rows(
			line("penalty --family glmnet --where training_size=500 --trend noise_block --trend-scale log2")...))[0])
	s.gives(line("interaction --penalty --family glmnet --across training_size --noise-block 200"),
		want{"estimate": 0.077234268, "std_error": 0.015732295})
	s.raisesNoDoubt("report")
}

func TestKuhnOneJobAtATime(t *testing.T) {
	t.Parallel()
	whole, jobs := newStudy(t), newStudy(t)
	path := realFile(t, "kuhn-noise.csv")
	whole.ok(append([]string{"ingest", path}, kuhnFlags...)...)
	table := parseTable(t, readFile(t, path))
	// Training size and seed.
	for _, job := range table.divide(func(fields []string) string { return fields[10] + " " + fields[12] }) {
		if r := jobs.pipe(job.String(), append([]string{"ingest", "-"}, kuhnFlags...)...); r.code != exitDone {
			t.Fatal(r.stderr)
		}
	}
	if findings(whole) != findings(jobs) {
		t.Error("the report differs")
	}
}

func liStudy(t *testing.T, flags ...string) study {
	s := newStudy(t)
	s.ok(append([]string{
		"ingest", realFile(t, "li-omics-blocks.csv"), "--melt", "^(?P<metric>ibrier|cindex)_(?P<family>.+)$",
		"--map", "strategy=comb", "--map", "replicate=dat", "--map", "split=cvind",
	}, flags...)...)
	return s
}

func TestLiOmicsBlocks(t *testing.T) {
	t.Parallel()
	s := liStudy(t)
	const ask = "contrast --metric ibrier --baseline rna --strategy rna_mirna_methy_mutation_cnv"
	s.refuses(line(ask), "COAD.RData, split 2", "LUSC.RData, split 3")
	s.gives(line(ask+" --drop-incomplete splits --family bf --family prioritylasso"),
		want{"replicates": 14, "estimate": 0.0005720301, "conf_low": -0.0065637935, "conf_high": 0.0077078536},
		want{"replicates": 14, "estimate": 0.1261897249, "conf_low": 0.0808304304, "conf_high": 0.1715490194})

	const whole = "contrast --baseline rna --drop-incomplete splits"
	for flags, verdicts := range map[string]int{" --metric ibrier": 12, " --metric cindex": 13, " --adjust none": 83} {
		if got := tally(s.rows(line(whole+flags)...), "verdict"); got["better"]+got["worse"] != verdicts {
			t.Errorf("%s: %v, want %d verdicts", flags, got, verdicts)
		}
	}
	best := s.rows(line("contrast --best-of rna --best-of mirna --best-of methy --best-of mutation --best-of " +
		"cnv --drop-incomplete splits")...)
	if got := tally(best, "verdict"); len(best) != 2*5*26 || got["not_tested"] > 0 {
		t.Errorf("against the best single block: %v", got)
	}
	s.raisesNoDoubt("report --baseline rna --drop-incomplete splits")
}

func TestBenavoliCrossValidation(t *testing.T) {
	t.Parallel()
	s := newStudy(t)
	s.ok(append([]string{"ingest", realFile(t, "benavoli-cv.csv")},
		line("--map replicate=DatasetID --map split=Key.Run --map split=Key.Fold "+
			"--map strategy=ClassifierID --map value=Percent.correct --higher-is-better Percent.correct")...)...)
	rows := s.rows(line("contrast --baseline 1 --strategy 2 --by replicate --method corrected-t --folds 10")...)
	published := parseRows(t, readFile(t, realFile(t, "benavoli-published-p.csv")))
	matched, significant := 0, 0
	for i, r := range rows {
		switch {
		case r["replicate"] == "14" || r["replicate"] == "22":
			want{"verdict": "identical", "p_value": ""}.check(t, r)
		case r["replicate"] == published[i]["DatasetID"] &&
			math.Abs(r.number("p_value")-published[i].number("published_p")) <= 0.0005:
			matched++
		}
		if r.number("p_value") < 0.05 {
			significant++
		}
	}
	if matched != 52 || significant != 19 {
		t.Errorf("%d p-values match the published ones and %d are below 0.05, want 52 and 19", matched, significant)
	}
	s.gives(line("contrast --baseline 1 --strategy 2"),
		want{"estimate": 0.01896051187, "conf_low": 0.009924627611, "conf_high": 0.02799639613})
	s.gives(line("rank"), want{"strategy": 2, "mean_rank": 2.444444444, "statistic": 20.840497},
		want{"strategy": 3, "mean_rank": 2.703703704},
		want{"strategy": 5, "mean_rank": 2.916666667}, want{"strategy": 4, "mean_rank": 3.25},
		want{"strategy": 1, "mean_rank": 3.685185185})
	s.raisesNoDoubt("report --baseline 1")
	s.raisesNoDoubt("report --baseline 1 --by replicate --method corrected-t --folds 10")
	s.exits(exitUsage, line("contrast --baseline 1 --method corrected-t --folds 10"), "--by replicate")
	s.exits(exitUsage, line("contrast --baseline 1 --method corrected-t --by replicate"), "--folds")
}

func TestChicagoPredictions(t *testing.T) {
	t.Parallel()
	s := newStudy(t)
	s.ok(append([]string{
		"ingest", realFile(t, "chicago"), "--capture", `@path=(?P<family>glmn|mars)_(?P<strategy>\w+)\.csv$`,
	},
		line("--metric rmse --map case=rowIndex --map truth=obs --map prediction=pred --map split=Resample")...)...)
	s.refuses(line("contrast --baseline date_lag14"), "missing_cell", "glmn/date_only")
	s.gives(line("contrast --baseline date_lag14 --strategy date_lag14_hol --require-cases"),
		want{"estimate": -0.769693800, "cases": "verified", "conf_low": ""}, want{"estimate": -0.657320224})
	s.raisesNoDoubt("contrast --baseline date_lag14 --strategy date_lag14_hol --method corrected-t --folds 52")
}

func TestAutoMLBenchmarkFailures(t *testing.T) {
	t.Parallel()
	s := newStudy(t)
	s.ok(append([]string{"ingest", realFile(t, "amlb-2019.csv")},
		line("--map replicate=task --map family=framework --map value=acc")...)...)
	if got := s.findingCodes(); got["failed_score"] != 178 || got["missing_score"] != 25 || len(got) != 2 {
		t.Errorf("check found %v, want 178 failed and 25 missing", got)
	}
	const ask = "contrast --across family --baseline autosklearn --drop-incomplete splits"
	s.raisesNoDoubt(ask)
	alone := s.rows(line(ask + " --family TPOT")...)[0]
	want{"replicates": 19}.check(t, alone)
	for _, r := range s.rows(line(ask)...) {
		if r["family"] == "TPOT" {
			want{"replicates": 19, "estimate": alone["estimate"], "p_value": alone["p_value"]}.check(t, r)
		}
	}
}
