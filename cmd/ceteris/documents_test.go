package main

import (
	"encoding/json"
	"maps"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var docsFolder = filepath.Join(root, "docs")

func exampleStudy(t *testing.T) study {
	s := newStudy(t)
	s.ok("ingest", filepath.Join(docsFolder, "examples", "scores.csv"), "--condition", "n", "--condition", "snr")
	return s
}

// awkwardStudy has labels that mean something to HTML, LaTeX, Markdown or a terminal, and an outlier to name.
func awkwardStudy(t *testing.T) study {
	scores := crossing(
		`condition=<i>"ą</i> & 5%`, "size=10,1000", "replicate=<i>$odd$,"+upTo(11),
		"family=<script>alert(1)</script>,αβ 模型 🌲",
		`strategy=base,=1+1,[x|y]*\ ~^{}`+"\a\x1b[31m\u202eéą,"+strings.Repeat("long_", 12),
		"noise_block=none,1,2", "units=µm²",
	).scored(1)
	return newStudy(t).add(scores.with("mse", func(r row) any {
		if r["replicate"] == "<i>$odd$" && r["strategy"] == "=1+1" {
			return 3
		}
		return r["mse"]
	}), "--condition", "size")
}

// shown is a study and the report that is asked of it.
type shown struct {
	study
	report []string
}

func ownReports(t *testing.T) map[string]shown {
	return map[string]shown{
		"example": {exampleStudy(t), line("report --baseline block_a --margin 0.1 --where snr=low")},
		"awkward": {awkwardStudy(t), line("report --baseline base")},
	}
}

// publishedReports are large: 10 families by 5 noise levels, and 31 strategies with long names.
func publishedReports(t *testing.T) map[string]shown {
	kuhn, li := newStudy(t), newStudy(t)
	kuhn.ok(append([]string{"ingest", realFile(t, "kuhn-noise.csv")}, kuhnFlags...)...)
	li.ok(append([]string{"ingest", realFile(t, "li-omics-blocks.csv")},
		line("--melt ^(?P<metric>ibrier|cindex)_(?P<family>.+)$ "+
			"--map strategy=comb --map replicate=dat --map split=cvind")...)...)
	return map[string]shown{
		"kuhn": {kuhn, line("report --margin 0.5")},
		"li":   {li, line("report --baseline rna --metric ibrier --drop-incomplete splits")},
	}
}

func eachSetOfReports(t *testing.T, test func(*testing.T, map[string]shown)) {
	sets := map[string]func(*testing.T) map[string]shown{"own": ownReports, "published": publishedReports}
	for name, reports := range sets {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, reports(t))
		})
	}
}

func TestAPageOfThousandsOfConditionsIsSmallAndSaysHowToGetTheRest(t *testing.T) {
	scores := crossing("n="+upTo(100), "p="+upTo(50), "replicate="+upTo(3), "family=f,g", "strategy=a,b").scored(3)
	s := newStudy(t).add(scores, "--condition", "n", "--condition", "p")
	page := s.ok(line("report --baseline a --format html")...)
	if len(page) > 10e6 {
		t.Errorf("the page has %d bytes", len(page))
	}
	contains(t, page, "5,000 conditions", "past 200 conditions", "report --baseline a --full -o full.html")
	command := regexp.MustCompile(`<code>ceteris --db \S+ (report .*) -o estimates.csv`).FindStringSubmatch(page)
	if rows := having(s.rows(line(command[1])...), "comparison=contrast"); len(rows) != 10000 {
		t.Errorf("%s gives %d contrasts", command[1], len(rows))
	}
	some := line("report --baseline a --format html --family f --where p=1 --where p=2 --where p=3")
	const last = `id="condition-300"`
	if strings.Contains(s.ok(some...), last) || !strings.Contains(s.ok(append(some, "--full")...), last) {
		t.Error("only --full should give each of 300 conditions a section")
	}
}

// compiles demands that pdflatex sets a file with nothing missing and nothing in the margin.
func (s study) compiles(pdflatex, name string) {
	s.Helper()
	cmd := exec.CommandContext(s.Context(), pdflatex,
		"-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "-draftmode", name+".tex")
	cmd.Dir = s.dir
	err := cmd.Run()
	faults := regexp.MustCompile(`(?m)^(!.*\n.*|Overfull .*|Missing character.*|.*Float too large.*)`).
		FindAllString(readFile(s.T, filepath.Join(s.dir, name+".log")), 10)
	if err != nil || len(faults) > 0 {
		s.Errorf("%s: error %v\n%s", name, err, strings.Join(faults, "\n"))
	}
}

func TestLaTeXReportsCompile(t *testing.T) {
	pdflatex := needTool(t, "pdflatex")
	eachSetOfReports(t, func(_ *testing.T, reports map[string]shown) {
		for name, r := range reports {
			r.ok(append(r.report, "-o", filepath.Join(r.dir, name+".tex"), "--figures",
				filepath.Join(r.dir, "my_figures 1"))...)
			contains(r.T, readFile(r.T, filepath.Join(r.dir, name+".tex")), "{my_figures 1/means-")
			r.compiles(pdflatex, name)
		}
	})
}

var tableCommands = []string{
	"contrast --baseline base --margin 0.1", "interaction --baseline base",
	"interaction --penalty --across strategy --overall",
	"penalty --method wilcoxon --drop-incomplete splits", "rank --of strategy", "rank --of family --pairs",
	"cells", "check",
}

func TestLaTeXTablesCompileWithBooktabsAlone(t *testing.T) {
	pdflatex, s := needTool(t, "pdflatex"), awkwardStudy(t)
	paper := `\documentclass{article}\usepackage{booktabs}\begin{document}`
	for _, command := range tableCommands {
		paper += s.ok(line(command+" --format latex")...) + `\clearpage`
	}
	s.file("paper.tex", paper+`\end{document}`)
	s.compiles(pdflatex, "paper")
}

func TestOutputForPeopleIsSafeAndCareful(t *testing.T) {
	s := awkwardStudy(t)
	forbidden := regexp.MustCompile(`[\a\x1b\x{202e}]|(?i:no effect)|NaN|%!|−0\.0+\b`)
	for _, command := range append(tableCommands, "report --baseline base --margin 0.1 --full", "report") {
		for _, format := range []string{"text", "markdown", "latex"} {
			if found := forbidden.FindString(s.ok(line(command + " --format " + format)...)); found != "" {
				t.Errorf("%s as %s has %q", command, format, found)
			}
		}
	}
}

// The numbers are R's, for base.csv.
func TestAContrastSaysAllThatItsReaderNeeds(t *testing.T) {
	text := studyOf(t, "base.csv").ok(line("contrast --baseline single --margin 0.1 --family linear")...)
	contains(t, text, "mse (lower is better): integrated − single, 95% t interval",
		"Assumes 4 independent data sets; evaluation cases unverified",
		"family integrated single difference interval p adjusted p verdict",
		"−0.035 [−0.056, −0.014] 0.012 0.012 better ¹", "¹ Under 10 replicates",
		"a margin of 0.1, not set in advance", "Selection: --family linear")
}

func TestReportsOfManyConditionsCanBeNavigated(t *testing.T) {
	s := newStudy(t).add(crossing("n="+upTo(20), "p="+upTo(10), "replicate=1,2", "strategy=a,b").scored(2),
		"--condition", "n", "--condition", "p")
	html := s.ok(line("report --baseline a --format html")...)
	contains(t, html, `<details><summary>n=20</summary> <a href="#condition-191">n=20, p=1</a>`,
		`<section id="condition-200"> <h2><span>n=20, p=10<`)
	if lines := strings.Count(s.ok("check"), "\n"); lines > 20 {
		t.Errorf("check takes %d lines", lines)
	}
}

func TestReportsAndChartsAreTheSameEveryTime(t *testing.T) {
	s := exampleStudy(t)
	report := line("report --baseline block_a --format html")
	if first, again := s.ok(report...), s.ok(report...); first != again {
		t.Error("two reports of one warehouse differ")
	}
}

func TestEveryFieldIsDocumented(t *testing.T) {
	s, manual := awkwardStudy(t), readFile(t, filepath.Join(docsFolder, "fields.md"))
	for _, command := range append(tableCommands, "runs", "interaction --baseline base --across size",
		"contrast --best-of base --margin 1 --on-failure value=1 --accept mixed_scale",
		"penalty --average size --trend noise_block", "contrast --baseline base --relative --margin 5%",
		"report --baseline base --method bootstrap --resamples 999 --margin 1 --where size=10") {
		var object map[string]json.RawMessage
		if err := json.Unmarshal([]byte(s.ok(line(command+" --format json")...)), &object); err != nil {
			t.Fatal(command, err)
		}
		header, _, _ := strings.Cut(s.ok(line(command+" --format csv")...), "\n")
		for _, name := range slices.AppendSeq(strings.Split(header, ","), maps.Keys(object)) {
			if !strings.Contains(manual, "`"+name+"`") {
				t.Errorf("%s has %s, which docs/fields.md lacks", command, name)
			}
		}
	}
}

func TestTheManualsChartIsCurrent(t *testing.T) {
	drawn := exampleStudy(t).drawn("contrast --baseline block_a --chart heatmap --figure-size 130mm --digits 2")
	samePage(t, filepath.Join(docsFolder, "images", "heatmap.svg"), drawn)
}

func TestProvenanceOfManyFilesStaysShort(t *testing.T) {
	s := newStudy(t)
	for _, r := range strings.Split(upTo(25), ",") {
		s.file("jobs/"+r+".csv", "replicate,mse\n"+r+",0."+r+"\n")
	}
	s.ok("ingest", filepath.Join(s.dir, "jobs"))
	contains(t, s.ok("report", "--full"), "and 5 more files")
	if n := strings.Count(s.ok("report", "--format", "json"), `"size"`); n != 25 {
		t.Errorf("JSON lists %d files", n)
	}
}
