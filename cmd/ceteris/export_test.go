package main

import (
	"fmt"
	"maps"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// everythingStored is what the warehouse says of a benchmark, without the runs that brought it.
func everythingStored(s study, benchmark string) (all string) {
	for _, ask := range []string{"cells", "check", "contrast --baseline a --drop-incomplete splits"} {
		r := s.run(append(line(ask+" --format csv"), "--benchmark", benchmark)...)
		all += fmt.Sprintln(ask, r.code, r.stdout)
	}
	const key = "benchmark, condition, replicate, split, family, strategy, noise_block"
	for _, query := range []string{
		"SELECT " + key + ", metric, value, status FROM scores",
		"SELECT " + key + ", case_id, truth, time, event, prediction, loss, probabilities, status, cluster, " +
			"survival, case_scores FROM predictions",
		"SELECT " + key + ", role, case_id FROM cases",
		"SELECT * FROM attributes", "SELECT * FROM factors", "SELECT * FROM metrics",
		`SELECT b.name, k.label, r.label, p.label, c.family, c.strategy, c.noise_block, m.name,
			(SELECT hex(sha256) FROM content WHERE id = e.cases), (SELECT hex(sha256) FROM content WHERE id = e.truth),
			e.checksum, e.fingerprint, e.n_test, e.n_train, e.held, d.blocks, d.implementation
			FROM (SELECT *, max(run) FROM score GROUP BY metric, cell, split) s JOIN metric m ON m.id = s.metric JOIN cell c ON c.id = s.cell
			JOIN split p ON p.id = s.split JOIN replicate r ON r.id = p.replicate JOIN condition k ON k.id = c.condition
			JOIN benchmark b ON b.id = k.benchmark LEFT JOIN evidence e ON e.id = s.evidence LEFT JOIN definition d ON d.id = s.definition`,
	} {
		all += strings.Join(slices.Sorted(strings.Lines(s.ok("sql", query, "--format", "csv"))), "")
	}
	return all
}

// survivesExport exports a warehouse in each format, and demands the same from what ingest reads back.
func survivesExport(s study) {
	s.Helper()
	expected := everythingStored(s, "default")
	for _, format := range []string{"csv", "parquet"} {
		back := newStudy(s.T)
		folder := filepath.Join(back.dir, "tables")
		s.ok("export", folder, "--format", format)
		if plan := filepath.Join(folder, "plan.toml"); exists(plan) {
			back.ok("plan", "add", plan)
		}
		if r := back.exits(exitDone, []string{"ingest", folder}); strings.Contains(r.stderr, "skipped") {
			s.Errorf("a file of the export was noted as skipped:\n%s", r.stderr)
		}
		sameLines(s.T, format, everythingStored(back, "default"), expected)
		back.ok("verify")
	}
}

func sameLines(t *testing.T, what, got, expected string) {
	t.Helper()
	a, b := strings.Split(got+"\n(end)", "\n"), strings.Split(expected+"\n(end)", "\n")
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] {
			t.Errorf("%s, line %d:\n got %s\nwant %s", what, i+1, a[i], b[i])
			return
		}
	}
}

func perCase(columns ...string) table {
	return crossing(append([]string{"replicate=1,2", "strategy=a,b", "case=01,1,=x,é,k 5"}, columns...)...)
}

func cycling(values ...any) func(row) any {
	i := 0
	return func(row) any {
		i++
		return values[i%len(values)]
	}
}

func regression() table {
	return perCase().with("truth", cycling(1, 2.5, -3, 1e-300, 0.1)).with("prediction", cycling(1.0/3, -2, 1e21, 4))
}

var exportCases = map[string]func(study){
	"a metric that was marked as failed in one condition, and is blank in another": func(s study) {
		s.add(crossing("n=1,2,3", "replicate=1,2,3", "strategy=a,b").scored(1).with("auc", cycling(0.6, 0.7, 0.8)).
			set("auc", -1, "n=2").set("auc", "", "n=3"), line("--condition n --failed value=-1")...)
	},
	"scores for each case, in clusters": func(s study) {
		s.add(perCase().with("cluster", cycling("01", "1", "k")).with("correct", cycling(true, false, true)).
			with("score:pass@1", cycling(0.25, 0.5, 1)).with("score:regret",
			cycling(1, 2, 3, "", 5, 6, 7, 8, 9, 10, 11, 12, 13)),
			line("--lower-is-better regret --higher-is-better pass@1")...)
	},
	"survival curves and horizons": func(s study) {
		s.add(perCase().with("time", cycling(1, 2, 3, 4, 6)).with("event", cycling(1, 1, 0, 1, 0)).with("prediction",
			cycling(3, 1, 2)).
			with("survival_1.5", cycling(0.9, 0.8)).with("survival_2.5", cycling(0.5, 0.6, 0.7)),
			line("--metric uno_c --horizon 3.5")...)
		s.ok(line("rescore --metric ibrier --metric uno_c --horizon 2.5 --horizon 5")...)
	},
	"every kind of evidence": func(s study) {
		s.add(crossing("replicate=1,2,3", "split=1,2", "strategy=a,b", "noise_block=none,200", "cases=007",
			"n_test=20", "n_train=80",
			"train_cases=-x", "outcome=y", "tuning_budget=10", "units=mm²", "blocks=b+a", "implementation=lm 1.0",
			"Data Version=2.10").scored(1).
			set("cases", "", "strategy=b").set("n_train", "", "split=2").set("blocks", "", "replicate=3").set("mse",
			"NA", "replicate=2"),
			"--hold", "Data Version")
	},
	"awkward labels": func(s study) {
		awkward := cycling("01", "1.10", "NA", "rna+cnv, k=5", `"q"`, "=1+1", "''=x", "-1", "@a", "a\nb", "a\tb;c",
			"#x", `\N`, "null", "'", "family", "1,5")
		scores := crossing("replicate=01,1e3,-a", "split=1.0,+", "strategy=a,b", "family="+upTo(17)).with("family",
			awkward).scored(1)
		s.add(scores.with("=my, factor", func(r row) any { return r["family"] }).with("metric",
			cycling("-Odd, Metric", "mse")).
			with("value", cycling(5e-324, -1e300, 0.1, "")), "--condition", "=my, factor", "--higher-is-better",
			"-Odd, Metric", "--higher-is-better", "mse")
	},
	"factors that do not apply": func(s study) {
		s.add(twoByTwo()).add(twoByTwo().set("n", 50).set("Unused", ""), line("--condition n --condition Unused")...)
	},
	"factors named like roles": func(s study) {
		s.add(crossing("split=random,site", "metric=l1,l2", "value=1", "replicate=1,2", "cv=1,2", "strategy=a,b").
			scored(1),
			line("--condition split --condition metric --condition value --map split=cv")...)
	},
	"attributes": func(s study) {
		s.add(twoByTwo().set("Site", "007").set("Site", "", "replicate=2").set("auc", 0.5).with("seconds",
			cycling(1, 2, 3)), "--map", "value=mse")
		s.add(crossing("replicate=x", "family=linear,tree", "strategy=a,b").scored(2))
	},
	"attributes named like roles": func(s study) {
		s.add(crossing("replicate=1,2", "strategy=a,b", "loss=huber", "role=pilot", "event=7", "prediction_horizon=5",
			"mae=1"), "--map", "value=mae")
		s.add(regression(), "--metric", "mse").
			add(crossing("replicate=1,3", "role=train", "case=t", "n_test=5", "site=x"))
	},
	"regression, with failures": func(s study) {
		s.add(regression().set("prediction", "", "replicate=2", "strategy=a", "case=1").set("fit", "bad",
			"replicate=2", "strategy=b").set("blocks", "x"),
			line("--metric mse --failed fit=bad --drop-column fit")...)
		s.ok("rescore", "--metric", "mae")
	},
	"scores beside predictions": func(s study) {
		s.add(regression(), line("--metric mse --metric mae")...)
		s.add(crossing("replicate=1", "strategy=a", "mse=7"), "--replace").
			add(crossing("replicate=2", "strategy=a,b", "r2=0.5"))
	},
	"probability of a named class": func(s study) {
		s.add(perCase().with("truth", cycling("yes", "=no", "yes", "=no", "yes")).with("prediction",
			cycling(0.1, 0.9, 0.4)),
			line("--metric auc --metric brier --positive =no")...)
	},
	"probability of true": func(s study) {
		s.add(perCase().with("truth", cycling("TRUE", "FALSE", "TRUE", "FALSE", "TRUE")).with("prediction",
			cycling(0.1, 0.9, 0.4)), "--metric", "auc")
	},
	"class probabilities": func(s study) {
		s.add(perCase("prediction_01=0.2", "prediction_B c=0.3", "prediction_2=0.5").with("truth",
			cycling("01", "B c", "2", "2", "01")),
			line("--metric log_loss --metric accuracy")...)
	},
	"predicted classes": func(s study) {
		s.add(perCase().with("truth", cycling("01", "1", "x", "1", "01")).with("prediction", cycling("1", "01", "1")),
			"--metric", "accuracy")
	},
	"survival": func(s study) {
		s.add(perCase().with("time", cycling(1, 2, 3, 4, 5)).with("event", cycling(1, 0, 1, 1, 0)).with("prediction",
			cycling(3, 1, 2)), "--metric", "cindex")
	},
	"per-case loss": func(s study) { s.add(perCase().with("loss", cycling(0.1, 0.2, 0.7))) },
	"unscored predictions": func(s study) {
		s.add(twoByTwo()).add(regression().set("replicate", "x", "replicate=2").set("site", "s", "replicate=x"),
			"--mapping", s.file("m.toml", "metric = []"))
	},
	"memberships": func(s study) {
		s.add(regression(), "--metric", "mse").add(crossing("replicate=1,2", "role=train,preprocess", "case=t1,t2"))
		s.add(crossing("replicate=1", "strategy=b", "role=tune", "case=01,t1")).
			add(crossing("replicate=2", "noise_block=none", "role=tune", "case=t1"))
	},
	"plans and history": func(s study) {
		s.plan(planText).plan(planText+"# amended\n").plan(strings.Replace(planText, "0.5", "0.25", 1)).ok("retract",
			"--plan", "3")
		s.add(plannedScores(), "--condition", "n").add(plannedScores().scored(2), "--replace").
			add(plannedScores().scored(3), "--replace").ok("retract", "3")
	},
}

func TestExportThenIngestGivesTheSame(t *testing.T) {
	t.Parallel()
	for name, fill := range exportCases {
		t.Run(name, func(t *testing.T) {
			s := newStudy(t)
			fill(s)
			survivesExport(s)
		})
	}
}

func TestExportOfPublishedResults(t *testing.T) {
	t.Parallel()
	for name, flags := range map[string][]string{
		"kuhn-noise.csv": kuhnFlags,
		"li-omics-blocks.csv": line("--melt ^(?P<metric>ibrier|cindex)_(?P<family>.+)$ --map strategy=comb --map " +
			"replicate=dat --map split=cvind"),
		"benavoli-cv.csv": line(
			"--map replicate=DatasetID --map split=Key.Run --map split=Key.Fold --map strategy=ClassifierID " +
				"--map value=Percent.correct --higher-is-better Percent.correct"),
		"chicago": line(`--capture @path=(?P<family>glmn|mars)_(?P<strategy>\w+)\.csv$ --metric rmse ` +
			"--map case=rowIndex --map truth=obs --map prediction=pred --map split=Resample"),
		"amlb-2019.csv": line("--map replicate=task --map family=framework --map value=acc"),
	} {
		t.Run(name, func(t *testing.T) {
			s := newStudy(t)
			s.ok(append([]string{"ingest", realFile(t, name)}, flags...)...)
			survivesExport(s)
		})
	}
}

func TestExportGivesEachBenchmarkAFolderAndOverwritesNothing(t *testing.T) {
	t.Parallel()
	s := newStudy(t).add(twoByTwo(), "--benchmark", "../up").add(twoByTwo().scored(9), "--benchmark", "b")
	folder := filepath.Join(s.dir, "tables")
	s.ok("export", folder)
	back := newStudy(t)
	back.ok("ingest", filepath.Join(folder, "%2E%2E%2Fup"), "--benchmark", "../up")
	back.ok("ingest", filepath.Join(folder, "b"), "--benchmark", "b")
	sameLines(t, "two benchmarks", everythingStored(back, "b"), everythingStored(s, "b"))

	before := contents(t, filepath.Join(folder, "b"))
	s.exits(exitFailed, []string{"export", filepath.Join(folder, "b"), "--benchmark", "../up"},
		"not a new or empty folder")
	if !maps.Equal(contents(t, filepath.Join(folder, "b")), before) {
		t.Error("an export was overwritten")
	}
}

func TestDuckDBReadsTheParquet(t *testing.T) {
	t.Parallel()
	duckdb := needTool(t, "duckdb")
	s := newStudy(t)
	exportCases["regression, with failures"](s)
	folder := filepath.Join(s.dir, "tables")
	s.ok("export", folder, "--format", "parquet")
	for name, query := range map[string]string{
		"scores":      `SELECT metric, strategy, count(*) AS n, count(value) AS results, printf('%.6e', min(value)) AS least FROM FROM_HERE GROUP BY 1, 2 ORDER BY 1, 2`,
		"predictions": `SELECT replicate, count(*) AS n, count(DISTINCT "case") AS ids, printf('%.6e', min(truth)) AS least FROM FROM_HERE GROUP BY 1 ORDER BY 1`,
	} {
		cmd := exec.Command(duckdb, "-csv", "-c",
			strings.Replace(query, "FROM_HERE", "read_parquet('"+name+"*.parquet', union_by_name = true)", 1))
		cmd.Dir = folder
		r := finished(t, cmd)
		sameLines(t, name, r.stdout+r.stderr,
			s.ok("sql", strings.Replace(query, "FROM_HERE", name, 1), "--format", "csv"))
	}
}
