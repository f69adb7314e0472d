package main

import (
	"fmt"
	"image/png"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"ceteris/cmd/internal/present/figures"
)

// drawn is the SVG figure of a command.
func (s study) drawn(command string) string {
	s.Helper()
	path := filepath.Join(s.dir, "figure.svg")
	s.ok(append(line(command), "--figure", path)...)
	return readFile(s.T, path)
}

// chartIn is the markup of one of a page's charts.
func chartIn(t *testing.T, page, name string) string {
	t.Helper()
	_, rest, found := strings.Cut(page, `<figure data-name="`+name+`">`)
	if !found {
		t.Fatalf("the page has no chart %s", name)
	}
	svg, _, _ := strings.Cut(rest, "</figure>")
	return svg
}

const decomposition = "decompose --family forest --strategy early --versus linear --baseline block_a"

func TestEveryCommandDrawsItsChartsInAColumnWithAllConditions(t *testing.T) {
	s := exampleStudy(t)
	for _, command := range []string{
		"contrast --baseline block_a", "penalty", "interaction --baseline block_a", "rank", "cells",
		decomposition,
	} {
		for _, kind := range figures.Kinds {
			asked := command + " --chart " + string(kind)
			if kind == figures.Ranks && command != "rank" {
				s.exits(exitUsage, append(line(asked), "--figure", filepath.Join(s.dir, "no.svg")), "ceteris rank")
			} else {
				contains(t, s.drawn(asked), `width="240.94pt"`, "100", "400", "high", "low", "mse")
			}
		}
	}
}

func TestFigureSizes(t *testing.T) {
	s := exampleStudy(t)
	path := filepath.Join(s.dir, "figure.png")
	ask := func(size string) []string {
		return append(line("contrast --baseline block_a --figure-size "+size), "--figure", path)
	}
	for size, want := range map[string][2]int{
		"6x4in": {1800, 1200}, "85mmx60mm": {1004, 709}, "12.7x7.62cm": {1500, 900},
	} {
		s.ok(ask(size)...)
		if got, err := png.DecodeConfig(strings.NewReader(readFile(t, path))); [2]int{got.Width, got.Height} != want {
			t.Errorf("%s is %dx%d: %v", size, got.Width, got.Height, err)
		}
	}
	s.exits(exitUsage, ask("6x4"), "mm, cm, in or pt")
	s.exits(exitUsage, ask("0x4in"), "from 20 to 1000 mm")
	tooSmall := s.exits(exitUsage, ask("40x20mm"), "could not be read at that size")
	s.ok(ask(regexp.MustCompile(`\d+x\d+mm`).FindString(tooSmall.stderr))...)
}

func TestFlagsForPapersThatWouldDoNothingAreErrors(t *testing.T) {
	s := studyOf(t, "base.csv")
	figure := "--figure " + filepath.Join(s.dir, "f")
	for flags, words := range map[string]string{
		"--digits -1": "whole number", "--digits 2 --format csv": "every digit", "--wide colour": "choose from family",
		"--wide family --format json": "for people", "--caption x": "--format latex", "--chart box": "--figure FILE",
		"--label a}b --format latex": "letters, digits", figure + ".jpg": ".svg, .pdf or .png",
		figure + ".svg --chart pie": "choose from forest", figure + ".svg --chart trend": "numbers",
		figure + ".svg --wide colour": "choose from family",
	} {
		if r := s.exits(exitUsage, line("contrast --baseline single "+flags), words); r.stdout != "" {
			t.Errorf("%s printed %s", flags, r.stdout)
		}
	}
	if entries, _ := os.ReadDir(s.dir); len(entries) != 1 {
		t.Errorf("files were written: %v", entries)
	}
}

func TestAWideTableHasTheLongOnesNumbersAndVerdicts(t *testing.T) {
	s := exampleStudy(t)
	marks := map[string]string{"better": "▲", "worse": "▼", "inconclusive": "○"}
	long := s.rows(line("contrast --baseline block_a")...)
	for _, name := range []string{"family", "strategy", "n", "snr"} {
		wide := s.rows(line("contrast --baseline block_a --digits 3 --wide " + name)...)
		for _, r := range long {
			head, keys := r[name], []string{}
			if name == "n" || name == "snr" {
				head = name + "=" + head
			}
			for _, key := range []string{"family", "strategy", "n", "snr"} {
				if key != name {
					keys = append(keys, key+"="+r[key])
				}
			}
			want := fmt.Sprintf("%.3f [%.3f, %.3f] %s",
				r.number("estimate"), r.number("conf_low"), r.number("conf_high"), marks[r["verdict"]])
			i := slices.IndexFunc(wide, func(w row) bool { return w.is(keys...) })
			if i < 0 || wide[i][head] != strings.ReplaceAll(want, "-", "−") {
				t.Fatalf("--wide %s lacks %s at %v, %s: %v", name, want, keys, head, wide)
			}
		}
	}
}

func TestBoldCellsAreThoseThatMayBeBest(t *testing.T) {
	random := seeded(4)
	s := newStudy(t).add(crossing("replicate="+upTo(12), "strategy=a,b,c").with("mse", func(r row) any {
		return map[string]float64{"a": 1, "b": 1, "c": 2}[r["strategy"]] + random.NormFloat64()/10
	}))
	for format, bold := range map[string]string{"markdown": `\*\*[01]\.`, "latex": `\\textbf\{\\boldmath [01]\.`} {
		for _, command := range []string{"cells", "cells --wide strategy"} {
			text := s.ok(line(command + " --format " + format)...)
			if n := len(regexp.MustCompile(bold).FindAllString(text, -1)); n != 2 {
				t.Errorf("%d cells are bold, want a and b:\n%s", n, text)
			}
			contains(t, text, "Bold: may be best")
		}
	}
	s.add(crossing("replicate=13", "strategy=a").scored(1))
	if text := s.ok(line("cells --wide strategy --format latex")...); strings.Contains(text, "textbf") {
		t.Errorf("a design with a gap has a best cell:\n%s", text)
	}
}

func TestTablesAndFiguresCompileInTwoColumns(t *testing.T) {
	pdflatex := needTool(t, "pdflatex")
	many := newStudy(t).add(crossing("replicate="+upTo(5), "family="+upTo(3), "strategy=base,"+upTo(14)).scored(1))
	for s, baseline := range map[study]string{exampleStudy(t): "block_a", awkwardStudy(t): "base", many: "base"} {
		contrast := "contrast --baseline " + baseline
		paper := `\documentclass[twocolumn]{article}\usepackage{booktabs,graphicx}\begin{document}`
		for i, command := range []string{
			contrast + " --wide family", contrast + " --wide strategy", "cells --wide family",
			contrast, contrast + " --margin 0.1", "cells", "rank",
		} {
			label := "tab:" + strconv.Itoa(i)
			table := s.ok(append(line(command+" --format latex --label "+label), "--caption", "Gains & 5% more")...)
			contains(t, table, `\caption{Gains \& 5\% more} \label{`+label+`}`)
			paper += table + `Table \ref{` + label + `}.\clearpage`
		}
		s.ok(append(line(contrast+" --chart heatmap --figure-size 80mm"), "--figure",
			filepath.Join(s.dir, "map.pdf"))...)
		s.file("paper.tex", paper+`\begin{figure}\includegraphics{map}\end{figure}\end{document}`)
		s.compiles(pdflatex, "paper")
	}
}

func TestAPDFKeepsItsLabelsAsText(t *testing.T) {
	pdftotext := needTool(t, "pdftotext")
	s := newStudy(t).add(crossing("replicate="+upTo(4), "strategy=base,λ=½,Модель,żółć,模型,نموذج").scored(1))
	path := filepath.Join(s.dir, "figure.pdf")
	r := s.exits(exitDone, append(line("contrast --baseline base --figure-size 175mm"), "--figure", path),
		"no installed font")
	text, err := exec.Command(pdftotext, path, "-").Output()
	if err != nil {
		t.Fatal(err)
	}
	chinese := "模型"
	if strings.Contains(r.stderr, "模") {
		chinese = "[U+6A21][U+578B]"
	}
	contains(t, string(text), "λ=½", "Модель", "żółć", chinese, "[U+0646]")
}

// In means-reversed.csv, early beats clinical on every split that both have, but its mean lacks the easiest replicate.
func TestTheMeansChartShowsThePairedMeans(t *testing.T) {
	s := newStudy(t)
	s.ok("ingest", filepath.Join("testdata", "charts", "means-reversed.csv"))
	const asked = " --baseline clinical --drop-incomplete splits --family cox"
	page := s.ok(line("report --format html" + asked)...)
	contains(t, page, "their order can mislead")
	// A row is a line from the baseline's mean to the strategy's, and higher values lie to the right.
	shift := regexp.MustCompile(`d="M([\d.]+),[\d.]+ ([\d.]+),[\d.]+" stroke="#\w+" stroke-width="0.8"`)
	for _, svg := range []string{chartIn(t, page, "means-cindex"), s.drawn("contrast --chart means" + asked)} {
		ends := shift.FindStringSubmatch(svg)
		drawn := row{"from": ends[1], "to": ends[2]}
		estimate := s.rows(line("contrast" + asked)...)[0].number("estimate")
		if estimate <= 0 || drawn.number("to") <= drawn.number("from") {
			t.Errorf("the estimate is %v, and its line runs %v", estimate, drawn)
		}
	}
}

// In rank-pairs.csv, a differs from b, which ranks next, but neither differs from c.
func TestTheRankDiagramJoinsOrNamesExactlyThePairsNotShownToDiffer(t *testing.T) {
	s := newStudy(t)
	s.ok("ingest", filepath.Join("testdata", "charts", "rank-pairs.csv"))
	svg := s.drawn("rank --figure-size 175mm")
	var at []string // where each entry's line leaves the axis
	elbows := regexp.MustCompile(`d="M([\d.]+),[\d.]+ [\d.]+,[\d.]+ [\d.]+,[\d.]+" stroke`)
	for _, elbow := range elbows.FindAllStringSubmatch(svg, -1) {
		at = append(at, elbow[1])
	}
	ranked := s.rows("rank")
	place := map[string]string{}
	for i, r := range ranked {
		place[r["strategy"]] = at[i]
	}
	for _, pair := range s.rows(line("rank --of strategy --pairs")...) {
		join := fmt.Sprintf(`d="M%s,[\d.]+ %s,[\d.]+" stroke="#1c2128"[^>]*/>\n<circle`,
			place[pair["strategy"]], place[pair["versus"]])
		joined, named := regexp.MustCompile(join).MatchString(svg),
			strings.Contains(svg, pair["strategy"]+" and "+pair["versus"])
		if (joined || named) != (pair["verdict"] == "inconclusive") || joined && named ||
			strings.Contains(svg, "dasharray") {
			t.Errorf("joined is %v and named is %v for %v", joined, named, pair)
		}
	}
	one := newStudy(t).add(crossing("replicate=1", "strategy=a,b,c").scored(1))
	contains(t, one.drawn("rank --figure-size 175mm"), "No pair was tested")
}

func TestChartsMarkWhatIsWithheldOrRestsOnLittle(t *testing.T) {
	scores := crossing("n=10,20,40", "replicate="+upTo(12), "strategy=a,b").scored(1)
	full := newStudy(t).add(scores, "--condition", "n")
	if strings.Contains(full.drawn("contrast --baseline a --chart trend"), "fewer") {
		t.Error("a full study has hollow points")
	}
	s := newStudy(t).add(scores.with("mse", func(r row) any {
		switch {
		case r.is("n=40", "strategy=b") && r.number("replicate") > 2:
			return ""
		case r.is("n=10", "strategy=b"):
			return math.Pi / 3
		}
		return r["mse"]
	}), "--condition", "n")
	const contrast = "contrast --baseline a --drop-incomplete replicates --chart "
	contains(t, s.drawn(contrast+"trend"), "from 3 replicates or fewer", `stroke-dasharray="0.8 2"`)
	for _, kind := range line("forest replicates box means trend heatmap") {
		contains(t, s.drawn(contrast+kind), ">withheld<")
	}
	contains(t, s.drawn("rank --drop-incomplete replicates"), ">withheld<")
	contains(t, s.ok(line("contrast --baseline a --drop-incomplete replicates --wide n")...), "‡ withheld")
	contains(t, s.ok(line("report --baseline a --drop-incomplete replicates")...),
		"The verdict is withheld for 1 of 3", "--accept copied_replicates")
}
