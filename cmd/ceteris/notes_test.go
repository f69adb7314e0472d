package main

import (
	"regexp"
	"strings"
	"testing"
)

// said is a command's output on one line.
func (s study) said(args ...string) string { return strings.Join(strings.Fields(s.ok(args...)), " ") }

func withOneReferenceModel() table {
	return crossing("replicate="+upTo(10), "family=cox,rf,svm", "strategy=clin,rna").scored(1).
		without("family=cox", "strategy=rna")
}

func TestNotesUseDisplayNames(t *testing.T) {
	t.Parallel()
	s := newStudy(t).add(withOneReferenceModel())
	names := s.file("names.csv", "name,label,show\nfamily,cox,Cox PH\nstrategy,clin,Clinical\nstrategy,rna,RNA\n")
	for command, note := range map[string]string{
		"contrast --baseline rna":                               "no strategy RNA: family Cox PH.",
		"report --baseline rna":                                 "no strategy RNA: family Cox PH.",
		"contrast --versus cox --baseline clin":                 "compared with Cox PH/Clinical (--versus)",
		"contrast --versus cox --baseline clin --wide strategy": "compared with Cox PH/Clinical (--versus)",
	} {
		contains(t, s.said(append(line(command+" --uncrossed --display"), names)...), note)
	}
}

func TestNotesNameNoRoleThatTheStudyLacksButTheirFlagsDo(t *testing.T) {
	t.Parallel()
	s := verdictStudy(t, "imputed-zeros.csv")
	names := s.file("names.csv", "name,label,show\nstrategy,single,One block\n")
	const flag = "--failed 'auc=0 in default/single'"
	contains(t, s.said(line(contrastWithSingle)...), "withheld. single scores", flag)
	contains(t, s.said(append(line(contrastWithSingle+" --display"), names)...), "withheld. One block scores", flag)
}

func TestAnAverageOfWholeModelsNamesNoFamily(t *testing.T) {
	t.Parallel()
	contains(t, newStudy(t).add(withOneReferenceModel()).
		said(line("contrast --uncrossed --versus cox --baseline clin --strategy rna --average family")...),
		": rna − cox/clin, averaged")
}

func TestALaTeXReportGivesNoAdviceAboutFlags(t *testing.T) {
	t.Parallel()
	s := newStudy(t).add(withOneReferenceModel().set("mse", 1.23456789012, "family=rf", "strategy=rna"))
	latex := s.said(line("report --uncrossed --versus cox --baseline clin --format latex")...)
	before, _, _ := strings.Cut(latex, "Provenance")
	contains(t, before, "The design is not crossed: ", "The verdict is withheld")
	if flag := regexp.MustCompile(`.{0,80}-\{\}-[a-z]+`).FindString(before); flag != "" {
		t.Errorf("the report says %q", flag)
	}
}

func TestNoFitsAreBlamedWhereAMetricHasNoBest(t *testing.T) {
	t.Parallel()
	scores := crossing("replicate="+upTo(6), "strategy=a,b").scored(1).with("bias", cycling(0.11, -0.23, 0.37, 0.4, 0))
	if text := newStudy(t).add(scores, "--no-direction", "bias").said("cells"); strings.Contains(text, "No model is") {
		t.Error(text)
	}
}

func TestAReportsMeansAreThoseOfCellsWhenSplitsAreDropped(t *testing.T) {
	t.Parallel()
	s := newStudy(t).add(crossing("replicate="+upTo(6), "split=1,2", "strategy=a,b").scored(1).
		without("replicate=3", "split=2", "strategy=b"))
	const flags = " --drop-incomplete splits --digits 9"
	means := regexp.MustCompile(`\d\.\d{9}`).FindAllString(s.ok(line("cells"+flags)...), -1)
	report := s.said(line("report --baseline a --full" + flags)...)
	if contains(t, report, means...); len(means) == 0 || strings.Contains(report, "different numbers of data sets") {
		t.Errorf("the means are %v, in %s", means, report)
	}
}
