package main

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

func firstOfTwo(s study) { s.ok(ingesting("forgotten-flag/first.csv", "--map noise_block=noise")...) }

func TestBenchmarkRemembersHowItWasRead(t *testing.T) {
	s := newStudy(t)
	firstOfTwo(s)
	s.tells(ingesting("forgotten-flag/second.csv", ""), "with the rules of run 1: --map noise_block=noise")
	s.answers("select distinct noise_block from scores where strategy = 'late'", "z")

	s.ok(ingesting("forgotten-flag/second.csv", "--benchmark other")...)
	s.answers("select distinct noise_block from scores where benchmark = 'other'", "none")

	s.ok(line("retract 2")...)
	s.ok(line("retract 1")...)
	if r := s.exits(exitDone, ingesting("forgotten-flag/second.csv", "")); strings.Contains(r.stderr, "rules of run") {
		t.Errorf("a retracted run is remembered:\n%s", r.stderr)
	}
}

func TestAnotherReadingOfAColumnIsAskedAbout(t *testing.T) {
	asks(t, firstOfTwo, ingesting("forgotten-flag/second.csv", "--map family=noise"),
		"run 1 read column noise as noise_block")
	const header = "family,case,truth,prediction\n"
	ofYes := func(s study) {
		s.ok("ingest", s.file("a.csv", header+"a,1,yes,0.7\n"), "--metric", "brier", "--positive", "yes")
	}
	ofNo := []string{
		"ingest", newStudy(t).file("b.csv", header+"b,2,no,0.7\n"), "--metric", "brier", "--positive", "no",
	}
	asks(t, ofYes, ofNo, "as prediction of yes")
	wider := newStudy(t).file("wider.csv", "replicate,strategy,noise,mse,seconds\n1,late,z,0.2,3\n")
	asks(t, firstOfTwo, []string{"ingest", wider}, "here it has no role", "--map noise_block=noise")
}

func TestWhatDescribesOneFileIsNotRemembered(t *testing.T) {
	s := newStudy(t)
	const header = "seed,mse,part,status\n"
	s.ok("ingest", s.file("a.csv", header+"1,0.2,test,ok\n1,0.1,train,ok\n2,9,test,timeout\n"), "--replace",
		"--map", "replicate=seed", "--set", "family=tree", "--where", "part=test", "--failed", "status=timeout")
	s.exits(exitFailed, []string{"ingest", s.file("b.csv", header+"3,0.2,test,ok\n3,0.1,train,ok\n")},
		"--where part=test")
	s.ok("ingest", s.file("c.csv", header+"3,0.2,test,ok\n4,9,test,timeout\n"))
	s.answers("select family, count(*), count(value) from scores group by 1", "default,2,1 tree,2,1")
	s.exits(exitFailed, []string{"ingest", s.file("d.csv", header+"3,0.3,test,ok\n")}, "--replace")
}

func TestGivenFlagsReplaceRememberedOnes(t *testing.T) {
	s := newStudy(t)
	const cases = "id,truth,prediction\n1,1,2\n"
	s.ok("ingest", s.file("tree.csv", cases), "--map", "case=id", "--metric", "mse", "--capture",
		`@path=(?P<family>[a-z]+)\.csv`)
	s.ok("ingest", s.file("knn.csv", cases))
	s.ok("ingest", s.file("7.csv", cases), "--set", "family=svm", "--metric", "mae")
	s.answers("select family, metric from scores order by 1", "knn,mse svm,mae tree,mse")

	s = newStudy(t)
	wide := s.file("wide.csv", "task,acc,auc\na,0.7,0.8\n")
	s.ok("ingest", wide, "--map", "replicate=task", "--map", "value=acc")
	s.ok("ingest", wide, "--map", "value=auc")
	s.answers("select replicate, metric from scores order by 2", "a,acc a,auc")
}

func TestLookupTablesAndSheetsAreRemembered(t *testing.T) {
	s := newStudy(t)
	lookup := s.file("jobs/a-learners.csv", "learner,family\nenet,linear\nrf,tree\n")
	s.ok("ingest", s.file("jobs/b.csv", "learner,mse\nenet,1\n"), "--lookup", lookup)
	s.file("jobs/c.csv", "learner,mse\nrf,2\n")
	s.ok("ingest", filepath.Dir(lookup))
	s.answers("select family from scores order by 1", "linear tree")
	s.exits(exitFailed, []string{"ingest", s.file("d.csv", "learner,mse\nsvm,2\n")}, "no row for learner=svm",
		"--afresh")

	book, path := excelize.NewFile(), filepath.Join(s.dir, "book.xlsx")
	_, err := book.NewSheet("Final")
	for sheet, rows := range map[string][][]any{
		"Sheet1": {{"job", "seconds"}, {1, 2}}, "Final": {{"family", "mae"}, {"knn", 2}},
	} {
		err = errors.Join(err, book.SetSheetRow(sheet, "A1", &rows[0]), book.SetSheetRow(sheet, "A2", &rows[1]))
	}
	if err = errors.Join(err, book.SaveAs(path)); err != nil {
		t.Fatal(err)
	}
	s.exits(exitFailed, []string{"ingest", path}, "--sheet NAME")
	s.ok("ingest", path, "--sheet", "Final")
	s.tells([]string{"ingest", path}, "nothing new")
}

func TestDryRunWritesTheRules(t *testing.T) {
	s := newStudy(t)
	results := s.file("in/a.csv", "seed,learner,gain\n1,enet,2\n")
	call := []string{"ingest", results, "--map", "replicate=seed", "--higher-is-better", "gain", "--set", "n=50",
		"--condition", "n",
		"--lookup", s.file("learners.csv", "learner,family\nenet,linear\n")}
	rules := filepath.Join(s.dir, "in", "rules.toml")
	s.exits(exitUsage, append(call, "-o", rules), "needs --dry-run")
	s.exits(exitUsage, append(call, "--dry-run", "-o", results))
	s.ok(append(call, "--dry-run", "-o", rules)...)
	contains(t, readFile(t, rules), "../learners.csv")
	s.ok("ingest", results, "--mapping", rules)
	s.tells(call, "nothing new")
}

func TestASavedMappingGivesANewWarehouseTheRememberedRules(t *testing.T) {
	t.Parallel()
	s, fresh := newStudy(t), newStudy(t)
	results := s.file("a.csv", "n,replicate,strategy,grid,units,mse,secs\n1,1,a,9,cm,.3,5\n1,1,b,9,cm,.4,6\n")
	rules := filepath.Join(s.dir, "rules.toml")
	s.ok(append(line("ingest --condition n --lower-is-better secs --hold grid"), results)...)
	s.ok("ingest", results, "--dry-run", "-o", rules)
	fresh.ok("ingest", results, "--mapping", rules)
	sameLines(t, "the new warehouse", everythingStored(fresh, "default"), everythingStored(s, "default"))
	contains(t, readFile(t, rules), "condition = ['n']", "hold = ['grid']", "lower-is-better = ['secs']")
}

func TestARelabellingOfOneColumnAnswersNoQuestionAboutAnother(t *testing.T) {
	t.Parallel()
	const header = "dataset,fold,site,strategy,mse\n"
	s := newStudy(t)
	s.ok("ingest", s.file("old.csv", header+"1,1,1,a,0.2\n2,1,2,a,0.3\n"), "--map", "replicate=dataset")
	s.ok(line("amend --relabel replicate:1=2 --relabel replicate:2=1")...)
	ingest := "ingest " + s.file("new.csv", header+"1,1,1,b,0.4\n2,1,2,b,0.5\n")
	swapping := func(column string) []string {
		return line(ingest + " --relabel " + column + ":1=2 --relabel " + column + ":2=1")
	}
	for _, column := range []string{"fold", "split", "site"} {
		s.exits(exitFailed, swapping(column), "--relabel dataset:1=2")
	}
	s.ok(swapping("dataset")...)
	s.answers("SELECT replicate FROM scores WHERE value = 0.4", "2")
}

func TestNewFilesAreAskedAboutAmendments(t *testing.T) {
	files := newStudy(t)
	old := files.file("old.csv", "replicate,model,mse\n1,lase,0.2\n")
	later := files.file("new.csv", "replicate,model,mse\n2,lase,0.3\n")
	for amendment, answer := range map[string]string{
		"--relabel family:lase=lasso":      "--relabel model:lase=lasso",
		"--relabel strategy:default=early": "--relabel strategy:default=early",
		"--relabel metric:mse=mae":         "--relabel metric:mse=mae",
		"--set n=200":                      "--set n=200",
	} {
		amended := func(s study) {
			s.ok("ingest", old, "--map", "family=model")
			s.ok(line("amend " + amendment)...)
			s.tells([]string{"ingest", old, "--map", "family=model"}, "nothing new")
		}
		asks(t, amended, []string{"ingest", later}, "but run 2", answer)
	}
}
