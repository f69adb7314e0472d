package main

import (
	"math"
	"testing"
)

const wideByDataSet = "--melt ^(?P<replicate>.+)$ --set metric=accuracy"

// The expected values are from t.test in R, to four decimals.
func TestAnsweredStudiesGiveTheRightContrast(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		ingest              []string
		contrast            string
		estimate, low, high float64
	}{
		{
			append(ingesting("long-summary-label.csv", wideByDataSet), "--where", "replicate!=Average score on 7 sets"),
			"--baseline base --strategy tuned", 0.0159, -0.0017, 0.0334,
		},
		{ingesting("melt-hint.csv", "--map value=best_test_acc"), "--baseline mean", 0.0117, 0.0062, 0.0172},
		{ingesting("split-orient.json", ""), "--baseline single", -0.035, -0.0555, -0.0145},
	} {
		s := newStudy(t)
		s.ok(c.ingest...)
		r := s.rows(line("contrast " + c.contrast)...)[0]
		for field, want := range map[string]float64{"estimate": c.estimate, "conf_low": c.low, "conf_high": c.high} {
			if math.Abs(r.number(field)-want) > 5e-5 {
				t.Errorf("%s: %s is %s, want %v", c.ingest[1], field, r[field], want)
			}
		}
	}
}

func TestAnswersStoreWhatTheySay(t *testing.T) {
	t.Parallel()
	for _, c := range [][4]string{
		{
			"folds-as-replicates.csv",
			"--map strategy=model --map replicate=id --map split=id2 --map split=id --map split=id2",
			"select count(distinct replicate), count(distinct split), min(split) from scores", "1,50,Repeat01/Fold1",
		},
		{
			"thousands.csv", "--condition n --relabel n:2.000=2000",
			"select distinct condition from scores order by 1", "n=100 n=2000",
		},
		{
			"zero-fold.csv", "--failed MAE=0", "select strategy, split, count(*) from scores where value is null",
			"huber,4,3",
		},
	} {
		s := newStudy(t)
		s.ok(ingesting(c[0], c[1])...)
		s.answers(c[2], c[3])
	}
}

func TestAReportFiltersAColumnThatItMelts(t *testing.T) {
	t.Parallel()
	report := ingesting("complete-cases.csv", "--map case=patient --map truth=outcome --map prediction=value "+
		"--melt ^(?P<strategy>crp|pct)$ --metric auc --where crp!= --where pct!=")
	s := newStudy(t)
	s.ok(report...)
	r := s.rows(line("contrast --baseline crp --unit case")...)[0]
	if r["sample_size"] != "115" || math.Abs(r.number("estimate")-0.0765) > 5e-5 {
		t.Errorf("got %v", r)
	}
	report[0] = "report"
	contains(t, newStudy(t).ok(append(report, line("--baseline crp --unit case")...)...), "115")
}

func TestCasesWithinAListAreReadAndRemembered(t *testing.T) {
	t.Parallel()
	const dice = "metric_per_case.metrics.1.Dice"
	s := newStudy(t)
	s.exits(exitFailed, ingesting("nested-rows", ""), "--unnest metric_per_case")
	s.ok(ingesting("nested-rows/plain", `--unnest metric_per_case --capture @path=(?P<strategy>\w+)/summary `+
		"--map case=metric_per_case.reference_file --map value="+dice+" --higher-is-better "+dice)...)
	s.tells(ingesting("nested-rows/resenc", ""), "48 rows", "--unnest metric_per_case")
	s.answers("select distinct strategy from scores order by 1", "plain resenc")
}

func TestAMendingRuleIsNotAppliedToTheNextFile(t *testing.T) {
	t.Parallel()
	const header, swap = "replicate,strategy,mse\n", "--relabel strategy:a=b --relabel strategy:b=a"
	files := newStudy(t)
	first, second := files.file("1.csv", header+"1,a,1\n1,b,2\n"), files.file("2.csv", header+"2,a,3\n2,b,4\n")
	swapped := func(s study) { s.ok(append([]string{"ingest", first}, line(swap)...)...) }
	merged := func(s study) {
		job := newStudy(t)
		swapped(job)
		s.ok("merge", job.db)
	}
	for _, prepare := range []func(study){swapped, merged} {
		asks(t, prepare, []string{"ingest", second}, swap, "--as-written strategy")
		s := newStudy(t)
		prepare(s)
		s.tells([]string{"ingest", first}, "nothing new")
		s.ok("ingest", first, second, "--as-written", "strategy")
		s.tells([]string{"ingest", first, second}, "nothing new")
		s.answers("select value from scores where strategy = 'a' order by replicate", "2 3")
	}
}

func TestABlankThatWouldReplaceAResultIsAskedAbout(t *testing.T) {
	t.Parallel()
	files := newStudy(t)
	for _, header := range []string{"replicate,mse\n1,", "case,loss\na,"} {
		first, rerun := files.file("1.csv", header+"0.5\n"), files.file("2.csv", header+"NaN\n")
		stored, replace := func(s study) { s.ok("ingest", first) }, []string{"ingest", rerun, "--replace"}
		asks(t, stored, replace, "is blank", "--failed value=")
		for answer, results := range map[string]string{"--failed value=": "0", "--as-written @blanks": "1"} {
			s := newStudy(t)
			stored(s)
			s.ok(append(replace, line(answer)...)...)
			s.answers("select count(value) from scores", results)
		}
	}
}

func TestOneCaseGivesAnMSEButNoRMSE(t *testing.T) {
	t.Parallel()
	s := newStudy(t)
	s.exits(exitDone, ingesting("one-case.csv", "--metric rmse --metric mse"), "rmse is not computed")
	s.answers("select distinct metric from scores", "mse")
	s.exits(exitFailed, ingesting("one-case.csv", "--metric mse --metric rmse"), "one test case")
	s.exits(exitFailed, line("rescore --metric rmse"), "--metric mse", "--metric rmse --as-written rmse=@one-case")
	s.ok(line("rescore --metric mae")...)
	s.ok(ingesting("one-case.csv", "--metric rmse --as-written rmse=@one-case")...)
	s.answers("select count(distinct round(total, 9)) from "+
		"(select total(value) as total from scores where metric != 'mse' group by metric)", "1")
}
