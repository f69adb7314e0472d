package main

import (
	"fmt"
	"html"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// wordsOn is all the text of a chart.
func wordsOn(svg string) string {
	return html.UnescapeString(
		strings.Join(strings.Fields(regexp.MustCompile(`<[^>]*>`).ReplaceAllString(svg, " ")), " "))
}

func TestEveryChartAndWideTableOfOneTestSetSpeaksOfTheFittedModels(t *testing.T) {
	t.Parallel()
	s := newStudy(t).add(losses("n=1,2", "case="+upTo(40)), "--condition", "n")
	const fitted = "these fitted models"
	for _, command := range []string{
		"contrast --baseline single", "penalty", "interaction --baseline single",
		"decompose --family f --strategy early --versus g --baseline single",
	} {
		for _, kind := range line("forest means trend heatmap") {
			contains(t, wordsOn(s.drawn(command+" --unit case --chart "+kind)), fitted)
		}
		for _, format := range line("text markdown latex") {
			contains(t, s.ok(line(command+" --unit case --wide n --format "+format)...), fitted)
		}
		s.exits(exitDone, line(command+" --unit case --wide n --format csv"), fitted)
	}
	page := s.ok(line("report --baseline single --unit case --format html")...)
	for _, name := range line("contrast-heatmap-loss contrast-loss-n-1 penalty-loss-by-n means-loss-n-2") {
		contains(t, wordsOn(chartIn(t, page, name)), fitted)
	}
}

func TestChartsSayWhatWasDroppedOrSubstituted(t *testing.T) {
	t.Parallel()
	s := newStudy(t).
		add(crossing("replicate="+upTo(12), "strategy=a,b").scored(1).set("mse", "", "replicate=2", "strategy=b"))
	contains(t, wordsOn(s.drawn("contrast --baseline a --drop-incomplete replicates")),
		"Incomplete replicates were left out")
	contains(t, wordsOn(s.drawn("contrast --baseline a --on-failure strategy=a --chart means")),
		"scored as their fallback")
	contains(t, wordsOn(s.drawn("cells")), "their order can mislead")
}

func TestWhatUsesAFallbackSaysSoAndSoDoesWhatIgnoresIt(t *testing.T) {
	t.Parallel()
	s := newStudy(t).add(crossing("replicate="+upTo(12), "strategy=a,b,c").scored(1).
		set("mse", "", "replicate=2", "strategy=b").set("mse", "", "replicate=3", "strategy=a"))
	const fallback = " --on-failure strategy=a --drop-incomplete replicates"
	for _, command := range []string{"contrast --baseline c", "rank", "cells --scale rank"} {
		contains(t, wordsOn(s.drawn(command+fallback)), "scored as their fallback", "replicates were left out")
		caption := s.run(append(line(command+fallback), "--figure", filepath.Join(s.dir, "f.svg"))...).stderr
		if contains(t, caption, "gets the score of strategy a"); strings.Contains(caption, "their fallback") {
			t.Errorf("the caption has the fallback twice: %s", caption)
		}
	}
	contains(t, s.ok(line("report --baseline c --format markdown"+fallback)...),
		"1 of 36 scores is missing or failed even with the fallback", "These means leave out the failed fits")
}

func TestAWideTablesNotesMarkTheCellsThatTheyAreAbout(t *testing.T) {
	t.Parallel()
	s := newStudy(t).
		add(crossing("replicate="+upTo(12), "strategy=a,b,c").scored(1).set("mse", "", "replicate=2", "strategy=b"))
	const ask = "contrast --baseline a --drop-incomplete replicates --wide strategy --format "
	for format, pattern := range map[string]string{
		"text": `\] . ¹[^\n]*\[`, "markdown": `\] . ¹[^\n]*\[`, "latex": `superscript\{1[^\n]* & `,
		"csv": `b: Incomplete replicates`,
	} {
		if text := s.ok(line(ask + format)...); !regexp.MustCompile(pattern).MatchString(text) {
			t.Errorf("the note is not on b:\n%s", text)
		}
	}
}

func TestAnAverageStandsBesideItsRowsEvenIfOneIsCalledAverage(t *testing.T) {
	t.Parallel()
	s := newStudy(t).add(crossing("task=easy,average,hard", "replicate="+upTo(12), "strategy=a,b").scored(1),
		"--condition", "task")
	const ask = "contrast --baseline a --average task"
	wide := s.rows(line(ask + " --wide task --digits 5")...)[0]
	heatmap := wordsOn(s.drawn(ask + " --chart heatmap --digits 5 --figure-size 175mm"))
	for _, r := range s.rows(line(ask)...) {
		head, estimate := "task="+r["task"], strings.ReplaceAll(fmt.Sprintf("%.5f", r.number("estimate")), "-", "−")
		if r["summary"] != "" {
			head = "(average)"
		}
		if !strings.HasPrefix(wide[head], estimate) {
			t.Errorf("%s is %q, want %s", head, wide[head], estimate)
		}
		contains(t, heatmap, head, estimate)
	}
}

func TestPercentagesSlopesPartsAndPairsAreDrawnAndWidenedFromTheirRows(t *testing.T) {
	t.Parallel()
	s := exampleStudy(t)
	written := func(r row, field, suffix string) string {
		return strings.ReplaceAll(fmt.Sprintf("%.3f", r.number(field)), "-", "−") + suffix
	}
	const heatmap = " --digits 3 --chart heatmap --figure-size 175mm"
	for _, c := range []struct{ ask, wide, field, suffix string }{
		{"contrast --baseline block_a --relative --average n", "n", "relative", "%"},
		{"contrast --best-of block_a --best-of block_b", "family", "estimate", ""},
		{decomposition, "part", "estimate", ""},
		{"rank --pairs --of family", "", "estimate", ""},
	} {
		outputs := []string{wordsOn(s.drawn(c.ask + heatmap))}
		if c.wide != "" {
			outputs = append(outputs, s.ok(line(c.ask+" --digits 3 --wide "+c.wide)...))
		}
		for _, r := range s.rows(line(c.ask)...) {
			for _, output := range outputs {
				contains(t, output, written(r, c.field, c.suffix))
			}
		}
	}
	if rows := s.rows(line(decomposition + " --wide part")...); len(rows) != 4 {
		t.Errorf("the parts of a condition do not share a row: %v", rows)
	}
	contains(t, wordsOn(s.drawn(decomposition)), "strategy: forest/early − forest/block_a")
	contains(t, wordsOn(s.drawn("contrast --baseline block_a --trend n")), "slope per unit of n", "100 200 300 400")
	contains(t, s.ok(line("contrast --best-of block_a --best-of block_b --wide family")...),
		"the candidate with the best mean")
}

func TestACaptionSaysWhyOnePanelHasNoModelThatMayBeBest(t *testing.T) {
	t.Parallel()
	s := newStudy(t).add(crossing("n=1,2", "replicate="+upTo(12), "strategy=a,b").scored(1).
		set("mse", "", "n=2", "replicate=2", "strategy=b"), "--condition", "n")
	ask := []string{"cells", "--figure", filepath.Join(s.dir, "f.svg")}
	const why = "No model is marked"
	contains(t, s.exits(exitDone, ask, why).stdout, why)
	if r := s.run(append(ask, "--where", "n=1")...); strings.Contains(r.stdout+r.stderr, why) {
		t.Errorf("every model was judged: %+v", r)
	}
}
