package main

import (
	"html"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

func TestACaptionNamesAReportAndStaysText(t *testing.T) {
	t.Parallel()
	s := studyOf(t, "base.csv")
	report := line("report --baseline single --caption <b>R&D_5%</b> --format")
	for format, title := range map[string]string{
		"html": "<title>&lt;b&gt;R&amp;D_5%&lt;/b&gt;</title>", "markdown": `# \<b\>R\&D_5%\</b\>`,
		"text": "<b>R&D_5%</b> ═", "latex": `R\&D\_`,
	} {
		contains(t, s.ok(append(report, format)...), title)
	}
	s.exits(exitUsage, append(report, "json"), "json has no title")
}

func TestTheCommandUnderProvenanceRunsAsPasted(t *testing.T) {
	t.Parallel()
	bash, s := needTool(t, "bash"), newStudy(t)
	s.ok("ingest", s.file("it's $mine.csv", crossing("replicate=1,2,3", "strategy=a,b").scored(1).String()))
	stored := s.ok(line("cells --format csv")...)
	page := s.ok(line("report --format html")...)
	s.ok("retract", "1")
	cmd := exec.Command(bash, "-c",
		html.UnescapeString(regexp.MustCompile(`Command: <code>(.*)</code>`).FindStringSubmatch(page)[1]))
	cmd.Env = programOnPath(s)
	if r := finished(t, cmd); r.code != 0 || s.ok(line("cells --format csv")...) != stored {
		t.Errorf("%s gives %+v", cmd, r)
	}
}

func TestASummaryHasTheNamesAndOrderOfADisplayFile(t *testing.T) {
	t.Parallel()
	s := exampleStudy(t)
	names := s.file("names.csv", "name,label,show\nstrategy,late,<i>Late</i>\nstrategy,early,Early\n"+
		"family,linear,Ridge\nn,,Size\nsnr,low,weak\nmetric,mse,Error\n")
	report := append(line("report --baseline block_a --digits 2 --display"), names)
	contains(t, s.ok(report...), "Benchmark report: Error", "finding Error is",
		"── <i>Late</i> Ridge better, except at Size=100, snr=weak 0.11 to 0.20 lower forest")
	if page := s.ok(append(report, "--format", "html")...); strings.Contains(page, "<i>") {
		t.Error("a display name became markup")
	}
}

func TestWithSplitsOfTheirOwnOnlyAFailedFitIsAGap(t *testing.T) {
	t.Parallel()
	scores := crossing("replicate="+upTo(6), "split=1,2,3", "strategy=a,b").scored(1).
		without("strategy=a", "split=2").without("strategy=a", "split=3").set("mse", "", "replicate=4", "split=2")
	s := newStudy(t).add(scores)
	report := s.ok(line("report --baseline a --own-splits --drop-incomplete replicates --full")...)
	contains(t, report, "For mse, fits are missing or failed in data set 4.", "it loses data set 4 altogether",
		"two scores of one metric, on the same replicate.")
}

func TestTheModelThatMayBeBestInMostConditionsComesFirst(t *testing.T) {
	t.Parallel()
	random := seeded(1)
	s := newStudy(t).add(crossing("n=1,2,3", "replicate="+upTo(12), "strategy=a,b").with("mse", func(r row) any {
		return map[bool]float64{true: 1, false: 2}[(r["strategy"] == "a") == (r["n"] == "1")] + random.NormFloat64()/10
	}), "--condition", "n")
	contains(t, s.ok(line("report --baseline a")...), "- b may be best at n=2 or 3. - a may be best at n=1.")
}
