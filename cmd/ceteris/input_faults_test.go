package main

import (
	"math"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func inputFile(name string) string { return filepath.Join("testdata", "input", name) }

// offered finds the answers in a message: the indented lines that start with a flag.
func offered(message string) (answers [][]string) {
	word := regexp.MustCompile(`'[^']*'|\S+`)
	for _, match := range regexp.MustCompile(`(?m)^  (--.*?)  +\w`).FindAllStringSubmatch(message, -1) {
		words := word.FindAllString(match[1], -1)
		for i := range words {
			words[i] = strings.Trim(words[i], "'")
		}
		answers = append(answers, words)
	}
	return answers
}

// asks demands that a command asks one question, with some words, and stores nothing. It then runs each
// answer in a study of its own, which prepare has set up.
func asks(t *testing.T, prepare func(study), command []string, words ...string) {
	t.Helper()
	fresh := func() study {
		s := newStudy(t)
		if prepare != nil {
			prepare(s)
		}
		return s
	}
	s := fresh()
	before := s.run("runs").stdout
	answers := offered(s.exits(exitFailed, command, words...).stderr)
	if s.run("runs").stdout != before || len(answers) == 0 {
		t.Fatalf("%s stored something, or offered no answer", shellLine(command))
	}
	for _, answer := range answers {
		fresh().ok(slices.Concat(command, answer)...)
	}
}

func ingesting(name, flags string) []string {
	return slices.Concat([]string{"ingest", inputFile(name)}, line(flags))
}

func TestDoubtfulFilesAreAskedAbout(t *testing.T) {
	for _, c := range [][3]string{
		{"status.csv", "", "--failed status=timeout --failed status=running"},
		{"training-rows.csv", "", "--where part=test"},
		{"keras.csv", "", "--map value=val_accuracy --higher-is-better val_accuracy"},
		{"kappa-setting.csv", "", "--condition kappa"},
		{"correct.jsonl", "", "--higher-is-better correct"},
		{"neg-ll.csv", "", "--lower-is-better neg_ll"},
		{"sklearn-positive-loss.csv", "--mapping sklearn", "--lower-is-better mae"},
		{"labels-as-scores.csv", "--metric auc", "--as-written prediction=default/single"},
		{"ignore-index.csv", "--metric accuracy", "--where 'truth!=-100'"},
		{"torn-value.csv", "", "--as-written @last-line"},
		{"footer.csv", "--map replicate=dataset --melt ^(?P<strategy>single|integrated)$ --set metric=mse",
			"--where 'dataset!=Avg. rank' --where 'dataset!=Wins'"},
		{"repeat-and-fold.csv", "--map split=repeat --metric mse", "--map split=repeat --map split=fold"},
		{"long-summary-label.csv", wideByDataSet, "--where 'replicate!=Average score on 7 sets'"},
		{"folds-as-replicates.csv", "--map strategy=model --map replicate=id --map split=id2", "--map split=id "},
		{"melt-hint.csv", "", "--map value=best_test_acc"},
		{"thousands.csv", "--condition n", "--relabel n:2.000=2000"},
		{"zero-fold.csv", "", "--failed MAE=0"},
		{"one-case.csv", "--metric rmse", "--metric mse"},
		{"bias.csv", "", "--no-direction bias"},
		{"merged-score.xlsx", "", "line 4: mse has no cell of its own"},
		{"omitted-key.json", caseFile("base.csv"), "as written: they are failed fits"},
	} {
		t.Run(c[0], func(t *testing.T) {
			asks(t, nil, ingesting(c[0], c[1]), c[2])
			// A report on the file asks the same, though there --where is otherwise a selection.
			report := slices.Concat([]string{"report", "--format", "json"}, ingesting(c[0], c[1])[1:])
			for _, answer := range offered(newStudy(t).exits(exitFailed, report, c[2]).stderr) {
				if r := newStudy(t).run(slices.Concat(report, answer)...); r.code != exitDone && r.code != exitRefused {
					t.Errorf("%s: %s", answer, r.stderr)
				}
			}
		})
	}
}

// asBase demands the contrast of cases/base.csv, whose p-value is R's.
func (s study) asBase(flags ...string) {
	s.Helper()
	rows := s.rows(append(line("contrast --baseline single"), flags...)...)
	if len(rows) != 1 || math.Abs(rows[0].number("estimate")+0.035) > 1e-9 ||
		math.Abs(rows[0].number("p_value")-0.012307552) > 1e-9 {
		s.Errorf("got %v", rows)
	}
}

// answers demands the rows of a query, as CSV without its header.
func (s study) answers(query, want string) {
	s.Helper()
	_, got, _ := strings.Cut(s.ok("sql", query, "--format", "csv"), "\n")
	if got = strings.Join(strings.Fields(got), " "); got != want {
		s.Errorf("%s: got %s, want %s", query, got, want)
	}
}

func TestOrdinaryFilesGiveTheCleanResult(t *testing.T) {
	for _, c := range [][3]string{
		{"data-set-called-std.csv"}, {"float-ids"}, {"row-names.tsv"}, {"spaces.txt"}, {"tab-decimal-comma.tsv"},
		{"pandas-default.json"},
		{"excel-missing.csv", "", "--drop-incomplete replicates"},
		{"two-row-header.xlsx", `--melt ^(?P<strategy>\w+)\.(?P<metric>\w+)$`, "--metric mse"},
	} {
		t.Run(c[0], func(t *testing.T) {
			s := newStudy(t)
			s.ok(ingesting(c[0], c[1])...)
			s.asBase(line(c[2])...)
		})
	}
}

func TestOrdinaryFilesStoreWhatTheyHold(t *testing.T) {
	for _, c := range [][4]string{
		{"hive", "--condition n", "select condition, count(*) from scores group by 1", "n=100,8 n=400,8"},
		{"mixed-types.xlsx", "", "select distinct noise_block from scores order by 1", "5 50 none"},
		{"percent-sign.csv", "", "select min(value), max(value) from scores", "0.69,0.83"},
		{"range-index.parquet", "--metric mse", `select min("case"), max("case") from predictions`, "100,105"},
		{"mlr3-own-measure.csv", "--mapping mlr3", "select metric, count(*) from scores group by 1", "harrell_c,8"},
		{"correct.jsonl", "--higher-is-better correct", "select strategy, round(value, " +
			"3) from scores order by 1", "integrated,0.667 single,0.5"},
		{
			"omitted-key.json", caseFile("base.csv") + " --as-written @scoreless",
			"select count(*), count(value) from scores", "10,8",
		},
	} {
		t.Run(c[0], func(t *testing.T) {
			s := newStudy(t)
			s.ok(ingesting(c[0], c[1])...)
			s.answers(c[2], c[3])
			s.ok("verify")
		})
	}
}

func TestBrokenFilesNameTheCause(t *testing.T) {
	s := newStudy(t)
	s.exits(exitFailed, ingesting("bad-number.jsonl", ""), "line 1: this is not valid JSON")
	s.exits(exitFailed, ingesting("formulas.xlsx", ""), "cell D2 has the formula =C2/100", "save it")
	asks(t, nil, ingesting("hive", ""), "n=100 and n=400", "--condition n")
	s.ok(ingesting("hive", "--as-written n")...)
	s.refuses(line("contrast --baseline single"), "hidden_condition")
}

func TestOneResultInTwoFormsCountsOnce(t *testing.T) {
	for _, order := range [][2]string{{"a.csv", "a.parquet"}, {"a.parquet", "a.csv"}} {
		s := newStudy(t)
		s.ok(ingesting("float-ids/"+order[0], "")...)
		s.tells(ingesting("float-ids/"+order[1], ""), "nothing new")
		s.asBase()
	}
	s := newStudy(t)
	s.ok(ingesting("last-digit/predictions.csv", "--metric auc")...)
	s.tells(ingesting("last-digit/scores.csv", ""), "1 score already there")

	s = newStudy(t)
	s.ok(ingesting("float32", "--metric mse")...)
	s.ok(line("contrast --baseline single")...)
}

func TestExportedBenchmarksAreNotPooled(t *testing.T) {
	s := studyOf(t, "base.csv")
	s.ok(ingesting("status.csv", "--benchmark other --as-written status=timeout --as-written status=running")...)
	s.ok("ingest", s.file("a.csv", "replicate,mse,phase\n1,0.2,train\n"), "--benchmark", "third", "--as-written",
		"phase=train")
	folder := filepath.Join(s.dir, "tables")
	s.ok("export", folder)
	asks(t, nil, []string{"ingest", folder}, "would be pooled", "its own --benchmark")
	newStudy(t).ok("ingest", filepath.Join(folder, "third")) // what was answered once is not asked again
}

func TestTheLineThatConvertsAFormatWorks(t *testing.T) {
	needLibraries(t, "Rscript", "-e", "library(foreign)")
	for _, name := range []string{"r.rds", "r.RData", "r.arff"} {
		s := newStudy(t)
		path := s.file(name, readFile(t, filepath.Join("..", "..", "store", "input", "testdata", "writers", name)))
		_, suggestion, _ := strings.Cut(s.exits(exitFailed, []string{"ingest", path}).stderr, "convert it with\n")
		convert := exec.Command(needTool(t, "sh"), "-c", suggestion)
		convert.Dir = s.dir
		if output, err := convert.CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", suggestion, err, output)
		}
		s.tells([]string{"ingest", filepath.Join(s.dir, "results.csv")}, "12 new scores, 1 failed fit")
	}
}
