package main

import (
	"encoding/xml"
	"html"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"ceteris/cmd/internal/list"
)

var svgText = regexp.MustCompile(`<text[^>]*>([^<]*)</text>`)

// wordsIn lists the texts of a figure, in the order in which they were drawn.
func wordsIn(svg string) []string {
	return list.Map(svgText.FindAllStringSubmatch(svg, -1),
		func(m []string) string { return html.UnescapeString(m[1]) })
}

func inOrder(t *testing.T, text string, words ...string) {
	t.Helper()
	rest := text
	for _, word := range words {
		var found bool
		if _, rest, found = strings.Cut(rest, word); !found {
			t.Fatalf("want %q, in that order, in:\n%s", words, text)
		}
	}
}

func TestADisplayFileChangesNoByteOfCSVOrJSON(t *testing.T) {
	t.Parallel()
	s := exampleStudy(t)
	names := s.file("names.csv",
		"name,label,show\nstrategy,late,Late\nstrategy,block_a,A\nn,,Size\nn,400,large\nmetric,mse,Error\n")
	for _, command := range []string{
		"cells --sort", "cells --scale rank", "contrast --baseline block_a --average n --sort",
		"rank --pairs --where n=100",
		"interaction --baseline block_a --across n", "penalty --wide n", decomposition,
		"report --baseline block_a --family svm",
	} {
		for _, format := range []string{"csv", "json"} {
			if format == "json" && strings.Contains(command, "--wide") {
				continue
			}
			asked := line(command + " --format " + format)
			if plain, named := s.run(asked...), s.run(append(asked, "--display", names)...); plain != named ||
				plain.code != 0 {
				t.Errorf("%s as %s: without the file\n%v\nand with it\n%v", command, format, plain, named)
			}
		}
		if text := s.ok(append(line(command), "--display", names)...); !strings.Contains(text, "Error") ||
			!strings.Contains(text, "Size") {
			t.Errorf("%s has no display names:\n%s", command, text)
		}
	}
	s.exits(exitUsage, []string{"cells", "--display", names, "-o", names}, "a file that this command reads")
}

func TestLabelsFollowTheFileThenTheFlagsThenThePlan(t *testing.T) {
	t.Parallel()
	s := newStudy(t)
	s.ok("plan", "add", s.file("plan.toml", "strategies = ['sc', 'sa', 'sb']\n[factors]\nsnr = ['low', 'high']\n"))
	s.add(crossing("snr=high,low", "replicate="+upTo(4), "strategy=sa,sb,sc").scored(1), "--condition", "snr")
	inOrder(t, s.ok("cells"), "snr=low", "sc", "sa", "sb", "snr=high")
	inOrder(t, strings.Join(wordsIn(s.drawn("cells")), " "), "snr=low", "snr=high", "sc sa sb")
	flags := line("cells --strategy sb --strategy sc --where snr=high --where snr=low")
	inOrder(t, s.ok(flags...), "snr=high\n", "sb", "sc", "snr=low\n")
	inOrder(t, s.ok(append(flags, "--display", s.file("d.csv", "name,label\nsnr,low\n"))...), "snr=low\n", "sb", "sc",
		"snr=high\n")
	inOrder(t, s.ok(append(flags, "--format", "csv")...), "high", "sb", "sc", "low")
	// Turning a pair round would change its sign.
	names := s.file("d.csv", "name,label\nsnr,high\nsnr,low\n")
	pairs := line("interaction --baseline sa --strategy sb --across snr")
	if plain, named := s.ok(pairs...), s.ok(append(pairs, "--display", names)...); plain != named {
		t.Errorf("the order changed\n%s\nto\n%s", plain, named)
	}
}

func TestMarkupInADisplayFileStaysText(t *testing.T) {
	t.Parallel()
	s := newStudy(t).add(crossing("n=1,2", "replicate="+upTo(4), "strategy=a,b").scored(1), "--condition", "n")
	const markup = `<b>&\x{}$*|` + "\x1b"
	names := s.file("names.csv", "name,label,show,class\nstrategy,a,1"+markup+",2"+markup+"\nstrategy,,3"+markup+
		",\nn,,4"+
		markup+",\nmetric,mse,5"+markup+",\n")
	for format, forbidden := range map[string]string{"text": "\x1b", "markdown": `<b>&`, "latex": `&\x`,
		"html": "<b>&"} {
		commands := list.When(format != "html", "cells --wide metric", "contrast --baseline a --wide n", "rank")
		for _, command := range append(commands, "report --full --baseline a") {
			text := s.ok(append(line(command+" --format "+format), "--display", names)...)
			if strings.Contains(text, forbidden) || strings.Contains(text, "\x1b") || !strings.Contains(text, "x1b") {
				t.Errorf("%s as %s:\n%s", command, format, text)
			}
		}
	}
	path := filepath.Join(s.dir, "figure.svg")
	r := s.run(append(line("cells --chart box --color class --panel metric --panel n --baseline a --figure-size 175mm"),
		"--display", names, "--figure", path)...)
	svg := readFile(t, path)
	if err := xml.Unmarshal([]byte(svg), new(struct{})); err != nil || strings.Contains(svg+r.stderr, "\x1b") {
		t.Errorf("%v in %s%s", err, svg, r.stderr)
	}
	for _, number := range line("1 2 4 5") {
		contains(t, strings.Join(wordsIn(svg), " "), number+`<b>&\x{}$*|\x1b`)
	}
	s.exits(exitUsage, []string{"cells", "--display", s.file("c.csv", "name,label,color\nstrategy,a,red'/><script>\n")},
		"line 2", "not a colour")
}

// R: t.test(c(2, 5, 6))$conf.int, and with conf.level = 0.9; t.test(c(2, 5))$conf.int.
func TestCellsCountsPartialReplicatesOnlyIfAsked(t *testing.T) {
	t.Parallel()
	s := newStudy(t)
	s.ok("plan", "add", s.file("plan.toml", "drop_incomplete = 'splits'\n"))
	s.add(parseTable(t, "replicate,split,mse\n1,1,1\n1,2,3\n2,1,4\n2,2,6\n3,1,6\n3,2,NA\n4,1,NA\n4,2,NA\n"))
	s.gives(line("cells"), want{"complete": 2, "mean": 3.5, "conf_low": -15.5593071, "conf_high": 22.5593071})
	s.gives(line("cells --drop-incomplete splits"),
		want{"replicates": 4, "complete": 2, "used": 3, "mean": 13.0 / 3, "conf_low": -0.8378116792,
			"conf_high": 9.504478346})
	s.gives(line("cells --drop-incomplete splits --confidence 0.9"),
		want{"conf_low": 0.8239474221, "conf_high": 7.842719245})
	s.exits(exitUsage, line("cells --on-failure value=1"), "--scale")
}

func TestScaledScoresAreWithinEachDataSetAndAudited(t *testing.T) {
	t.Parallel()
	// By hand: the first data set scales to 1, 0.75 and 0, the second to 0, 1 and 1, and the third ties but for
	// rounding.
	scores := parseTable(t, "replicate,strategy,mse\n1,a,1\n1,b,2\n1,c,5\n2,a,300\n2,b,100\n2,c,100\n"+
		"3,a,0.3\n3,b,0.30000000000000004\n3,c,0.3\n")
	s := newStudy(t).add(scores)
	s.gives(line("cells --scale minmax"), want{"mean": 0.5}, want{"mean": 0.75}, want{"mean": 0.5})
	s.gives(line("cells --scale rank"), want{"mean": 2}, want{"mean": 5.5 / 3}, want{"mean": 6.5 / 3})
	higher := newStudy(t)
	higher.ok("ingest", higher.file("gain.csv", strings.Replace(scores.String(), "mse", "gain", 1)),
		"--map", "value=gain", "--higher-is-better", "gain")
	higher.gives(line("cells --scale minmax"), want{"mean": 0.5}, want{"mean": 0.25}, want{"mean": 0.5})
	for _, scale := range line("minmax rank") {
		if best := s.rows(line("cells --sort --scale " + scale)...)[0]; best["strategy"] != "b" {
			t.Errorf("by %s, the best is %v", scale, best)
		}
	}
	s.add(crossing("replicate=4", "strategy=a,b").scored(1))
	s.refuses(line("cells --scale minmax"), "missing_score")
	s.gives(line("cells --scale minmax --drop-incomplete replicates"),
		want{"mean": 0.5, "used": 3}, want{"mean": 0.75}, want{"mean": 0.5})
}

func TestBoxesOfARankingAreOfRanks(t *testing.T) {
	t.Parallel()
	s := newStudy(t).add(crossing("replicate="+upTo(6), "strategy=a,b,c,d").with("mse", func(r row) any {
		return 1000 + 100*math.Sin(r.number("replicate")*float64(r["strategy"][0]))
	}))
	ranked := list.Map(s.rows("rank"), func(r row) string { return r["strategy"] })
	for _, command := range []string{"rank", "cells --scale rank"} {
		contains(t, strings.Join(wordsIn(s.drawn(command+" --chart box --sort")), " "), "1 2 3 4 "+
			strings.Join(ranked, " "))
	}
}

func TestNotesAreAlwaysInTheCaptionAndLaTeXHasNoFlags(t *testing.T) {
	t.Parallel()
	scores := crossing("replicate="+upTo(12), "strategy=a,b,c").scored(1)
	s := newStudy(t).add(scores.without("replicate=3", "strategy=b").set("mse", math.Pi, "strategy=c"))
	const contrast, note = "contrast --baseline a --drop-incomplete replicates", "Incomplete replicates were left out."
	path := filepath.Join(s.dir, "figure.svg")
	for flags, inPicture := range map[string]bool{"": true, "--no-notes": false} {
		s.exits(exitDone, append(line(contrast+" --where replicate!=5 "+flags), "--figure", path),
			"caption: mse (lower is better): each strategy − a", note, "replicate!=5")
		if slices.Contains(wordsIn(readFile(t, path)), note) != inPicture {
			t.Errorf("with %q, the picture has %q", flags, wordsIn(readFile(t, path)))
		}
	}
	contains(t, s.ok(line(contrast)...), "--accept", "Verdict withheld. c ")
	if pairs := s.drawn("rank --pairs --chart forest --drop-incomplete replicates"); strings.Contains(pairs,
		"default") {
		t.Errorf("the pairs are called %q", wordsIn(pairs))
	}
	for _, command := range []string{contrast + " --strategy b --strategy c",
		"rank --pairs --drop-incomplete replicates"} {
		latex := s.ok(line(command + " --format latex")...)
		if contains(t, latex, "Verdict withheld. c "); regexp.MustCompile(`-(\{\})?-|default`).MatchString(latex) {
			t.Errorf("%s has flags or default roles:\n%s", command, latex)
		}
	}
}

func TestLayoutFlagsThatCannotWorkAreErrorsAndWriteNothing(t *testing.T) {
	t.Parallel()
	s := exampleStudy(t)
	path := filepath.Join(s.dir, "no.svg")
	for command, words := range map[string]string{
		"cells --axis 2:1": "less than", "cells --axis 1-2": "LOW:HIGH", "cells --axis log --axis 0:": "above 0",
		"cells --axis 1: --axis :2": "limits already", "cells --panel n --panel snr --panel family": "twice for a grid",
		"rank --chart ranks --axis 1:3": "fixed axis", "rank --panel strategy": "cut a ranking",
		"rank --pairs --chart forest --baseline early": "draws differences", "cells --baseline early": "--versus",
		"interaction --baseline block_a --sort":  "none is best",
		"contrast --baseline block_a --axis log": "both sides of zero",
	} {
		if r := s.exits(exitUsage, append(line(command), "--figure", path), words); r.stdout != "" {
			t.Errorf("%s printed %s", command, r.stdout)
		}
	}
	for _, flags := range []string{"--color family", "--panel n", "--axis log", "--no-notes", "--baseline early"} {
		s.exits(exitUsage, line("cells "+flags), "--figure FILE")
	}
	classes := s.file("classes.csv", "name,label,class\nstrategy,early,Fused\n")
	s.exits(exitUsage, append(line("cells --wide class --format csv --display"), classes), "never changes CSV")
	if _, err := os.Stat(path); err == nil {
		t.Error("a figure was written")
	}
	contains(t, s.drawn("contrast --baseline block_a --axis -0.5:0.5"), "outside the axis")
}

func TestMetricsOnDifferentDataSetsEachSayWhatTheirColumnsAre(t *testing.T) {
	t.Parallel()
	s := newStudy(t)
	s.ok("ingest", s.file("scores.csv", "replicate,strategy,auc,brier\n"+
		"1,a,0.71,0.21\n2,a,NA,0.24\n3,a,0.68,0.22\n1,b,0.74,0.19\n2,b,0.69,0.23\n3,b,0.73,0.18\n"))
	table := s.ok(line("cells --wide metric")...)
	inOrder(t, table, "auc: Mean, standard deviation and 95% t interval", "2 to 3",
		"brier: Mean, standard deviation and 95% t interval")
	if strings.Contains(table, "standard error") {
		t.Errorf("the brackets hold intervals, not standard errors:\n%s", table)
	}
}

// The values are R's, from each cancer's mean over the folds that a learner has.
func TestHerrmannsMainTableAndFigure(t *testing.T) {
	t.Parallel()
	s := newStudy(t)
	s.ok(append(line("ingest --map replicate=task.id --map split=iter --map strategy=learner.id --map value=ibrier "+
		"--map value=cindex.uno --higher-is-better cindex.uno"), realFile(t, "herrmann-learners.csv"))...)
	const cells = "cells --drop-incomplete splits"
	s.gives(line(cells+" --strategy blockForest --strategy grridge"), want{"mean": 0.61989944},
		want{"mean": 0.58748166},
		want{"mean": 0.17364006, "sd": 0.042321429, "conf_low": 0.15259411, "conf_high": 0.19468601},
		want{"mean": 0.18088278, "sd": 0.044278726, "conf_low": 0.15886349, "conf_high": 0.20290208})
	inOrder(t, s.ok(line(cells+" --wide metric --sort --digits 3")...), "blockForest", "0.620", "0.042",
		"[0.153, 0.195]",
		"Clinical only", "grridge", "Kaplan-Meier", "CoxBoost", "on 207 fits")
	names := s.file("names.csv", "name,label,class\nstrategy,Kaplan-Meier,Reference\nstrategy,Lasso,Naive\n")
	svg := s.drawn(cells + " --chart box --panel metric --color class --baseline Kaplan-Meier --display " + names)
	inOrder(t, strings.Join(wordsIn(svg), " "), "mean of Kaplan-Meier", "cindex.uno ibrier",
		"Reference Kaplan-Meier Naive Lasso Other blockForest", "CoxBoost is in doubt")
}

func TestHerrmannsFourMetricsFitOneTable(t *testing.T) {
	t.Parallel()
	s := newStudy(t)
	s.ok(append(line("ingest --map replicate=task.id --map split=iter --map strategy=learner.id --map value=ibrier "+
		"--map value=cindex.uno --map value=timetrain --map value=featselc_default --higher-is-better cindex.uno "+
		"--lower-is-better timetrain --no-direction featselc_default"), realFile(t, "herrmann-learners.csv"))...)
	table := s.ok(line("cells --drop-incomplete splits --wide metric --sort --format latex")...)
	inOrder(t, table, "blockForest", `0.620\\{}{[}0.584, 0.656]`, "0.072", `0.174\\{}{[}0.153, 0.195]`, "0.042")
	if n := strings.Count(table, `\begin{table`); n != 1 {
		t.Errorf("there are %d tables:\n%s", n, table)
	}
}

func TestKuhnsFigureHasALineForEachModelAndAPanelForEachSize(t *testing.T) {
	t.Parallel()
	s := newStudy(t)
	s.ok(append([]string{"ingest", realFile(t, "kuhn-noise.csv")}, kuhnFlags...)...)
	words := strings.Join(wordsIn(s.drawn("cells --chart trend --color family --panel training_size")), " ")
	inOrder(t, words, "bagged tree", "glmnet", "SVM (radial)", "95% t interval")
	inOrder(t, words, "training_size=500 training_size=1000", "0 50 100 150 200 0 50 100 150 200", "noise level")
}

func TestARankingSaysThatItLeavesNoiseOut(t *testing.T) {
	t.Parallel()
	const note = "Cells with a noise block are left out of the ranking."
	s := newStudy(t).add(crossing("replicate="+upTo(5), "family=f,g", "noise_block=none,50").scored(1))
	contains(t, s.ok("rank"), note)
	if noisy := s.ok(line("rank --noise-block 50")...); strings.Contains(noisy, note) {
		t.Errorf("this ranking is of the noisy cells:\n%s", noisy)
	}
}

func TestTheManualsPlotsInGgplot2AndSeaborn(t *testing.T) {
	if os.Getenv("CETERIS_LONG_TESTS") == "" {
		t.Skip("set CETERIS_LONG_TESTS to load the plotting libraries")
	}
	t.Parallel()
	for _, c := range []struct{ language, tool, flag, loading, plot string }{
		{"r", "Rscript", "-e", "library(ggplot2)", "gains.pdf"},
		{"python", "python3", "-c", "import seaborn", "means.pdf"},
	} {
		t.Run(c.language, func(t *testing.T) {
			t.Parallel()
			tool, s := needLibraries(t, c.tool, c.flag, c.loading), newStudy(t)
			s.ok("ingest", filepath.Join(docsFile("examples"), "learners.csv"))
			s.file("gains.csv", s.ok(line("contrast --baseline clin --drop-incomplete splits --format csv")...))
			s.file("means.csv", s.ok("sql", "SELECT * FROM replicate_means", "--format", "csv"))
			s.drive(nil, tool, s.file("script", strings.Join(fenced(t, "figures.md", c.language), "\n")))
			contains(t, readFile(t, filepath.Join(s.dir, c.plot)), "%PDF")
		})
	}
}

func TestBlocksTakeDisplayNamesAndEveryLayout(t *testing.T) {
	t.Parallel()
	s := newStudy(t).add(crossing("replicate="+upTo(5), "family=f,g", "strategy=rna,cnv,rna_cnv").scored(1),
		"--map", "blocks=strategy", "--block-separator", "_")
	names := " --display " + s.file("names.csv",
		"name,label,show\nblock,,Omics\nblock,rna,Expression\nblock,cnv,Copies\n")
	inOrder(t, s.ok(line("blocks"+names)...), "Omics", "Expression", "Copies")
	inOrder(t, s.ok(line("blocks --wide block"+names)...), "Expression", "Copies")
	inOrder(t, strings.Join(wordsIn(s.drawn("blocks --panel block --color family"+names)), " "), "Expression Copies")
	s.ok(line("cells" + names)...)
}

func TestAMetricWithNoBetterSideIsNeitherSortedNorSaidToHaveOne(t *testing.T) {
	t.Parallel()
	s := newStudy(t)
	scores := strings.Replace(crossing("replicate="+upTo(5), "strategy=a,b").scored(1).String(), "mse", "drift", 1)
	s.ok("ingest", s.file("drift.csv", scores), "--map", "value=drift", "--no-direction", "drift")
	s.exits(exitUsage, line("cells --sort"), "drift has no better side")
	s.exits(exitUsage, line("cells --scale minmax"), "drift")
	for _, command := range []string{"cells", "contrast --baseline a"} {
		for _, kind := range line("forest box means heatmap") {
			r := s.run(append(line(command+" --chart "+kind), "--figure", filepath.Join(s.dir, "f.svg"))...)
			if said := r.stderr + readFile(t, filepath.Join(s.dir, "f.svg")); r.code != 0 ||
				regexp.MustCompile(`is better|← better|better →|may be best`).MatchString(said) {
				t.Errorf("%s as %s: %s", command, kind, said)
			}
		}
	}
}

func TestLisBoxesOfRanksAreSortedInEachPanel(t *testing.T) {
	t.Parallel()
	s := liStudy(t)
	const rank = "rank --metric ibrier --of strategy --drop-incomplete splits"
	drawn := " " + strings.Join(wordsIn(s.drawn(rank+" --chart box --panel family --sort")), " ") + " "
	for _, rows := range list.GroupBy(s.rows(line(rank)...), func(r row) string { return r["family"] }) {
		contains(t, drawn, " "+strings.Join(list.Map(rows, func(r row) string { return r["strategy"] }), " ")+" ")
	}
}
