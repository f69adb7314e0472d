package main

import (
	"fmt"
	"io"
	"strings"
)

// A setting makes, for a size of 1 or 10, the warehouse that a command gets, and the file that INPUT stands for.
type setting func(w *workspace, size int) (warehouse, input string)

// growing is some commands that share a row of the table. Each is a name, a space and a command
// line, in which all after " -- " is one argument.
type growing struct {
	work     string
	setting  setting
	access   access
	commands []string
}

const baseline = " --baseline block_a"

var growth = []growing{
	{"`ingest` again, by remembered flags", untuned, changes, []string{
		"ingest-remembered ingest INPUT",
	}},
	{"`contrast`, plain and with each option", untuned, reads, []string{
		"contrast contrast" + baseline,
		"adjust contrast --adjust bh" + baseline,
		"accept contrast --accept copied_replicates" + baseline,
		"average contrast --average snr --average family" + baseline,
		"trend contrast --trend n --trend-scale log2" + baseline,
		"relative contrast --relative --margin 5%" + baseline,
		"group contrast --group single=block_a --group single=block_b --baseline single",
		"best-of contrast --best-of block_a --best-of block_b",
		"where contrast --where n>=200" + baseline,
		"wide contrast --wide family --digits 3 --format latex --caption Gains --label gains" + baseline,
		"across-factor interaction --across snr" + baseline,
	}},
	{"`--on-failure`, `check --jobs`", withFailures, reads, []string{
		"on-failure contrast --on-failure strategy=block_b" + baseline, "jobs check --jobs replicate --jobs n",
	}},
	{"`--cluster`", withSites, reads, []string{"cluster contrast --cluster site" + baseline}},
	{"`rank`, `report`, `--figure`", untuned, reads, []string{
		"rank rank", "report report" + baseline, "report-full report --full" + baseline,
		"report-html report -o report.html" + baseline,
		"figure-forest contrast --figure figure.pdf --chart forest" + baseline,
		"figure-replicates contrast --figure figure.png --chart replicates" + baseline,
		"figure-heatmap contrast --figure figure.svg --chart heatmap" + baseline,
		"figure-ranks rank --figure figure.svg --chart ranks",
	}},
	{"`sql`, each view", untuned, reads, []string{
		"sql-differences sql --format csv -- SELECT * FROM differences",
		"sql-cell-means sql --format csv -- SELECT * FROM cell_means JOIN conditions USING (benchmark, condition)",
	}},
	{"`blocks`: 10 blocks, 1,023 strategies", everyCombination, reads, []string{"blocks blocks"}},
	{"`amend`", untuned, changes, []string{
		"amend-relabel amend --relabel family:svm=svr", "amend-set amend --set site=a",
	}},
	{"`verify --repair`", untuned, reads, []string{"repair verify --repair"}},
	{"`ingest`, 100,000 cases, each option", oneTestSet(classes, ""), creates, []string{
		"classes ingest INPUT --metric f1 --metric f1_macro --metric mcc --metric average_precision",
		"row-number ingest INPUT --metric auc --drop-column case --map case=@row",
		"save-mapping ingest INPUT --metric auc --dry-run --save-mapping rules.toml",
	}},
	{"`ingest`, 100,000 cases, each option", oneTestSet(survival, ""), creates, []string{
		"survival ingest INPUT --metric uno_c --horizon 2 --metric ibrier",
	}},
	{"`ingest`, 100,000 cases, each option", oneTestSet(marks, ""), creates, []string{
		"marks ingest INPUT --higher-is-better correct",
	}},
	{"`--unit case` on those", oneTestSet(classes, "--metric mcc --metric average_precision"), reads, []string{
		"unit-case-classes contrast --unit case" + baseline,
	}},
	{"`--unit case` on those", oneTestSet(survival, "--metric uno_c --horizon 2 --metric ibrier"), reads, []string{
		"unit-case-survival contrast --unit case" + baseline,
	}},
	{"`rank`, `report`: 1,000 models, 60,000 scores", manyModels, reads, []string{
		"models-rank rank", "models-report report --full --baseline s1",
	}},
	{"`interaction`, `report`: 1,000 families", manyFamilies, reads, []string{
		"families-overall interaction --overall --baseline s1", "families-report report --full --baseline s1",
		"families-pairs interaction --baseline s1",
	}},
}

// exitOf is the code with which a case is meant to end.
func (w *workspace) exitOf(name string) int {
	const usage, refused = 2, 3
	switch {
	case name == "jobs":
		return refused
	case name == "families-pairs" && w.scale >= 1: // too many rows
		return usage
	}
	return 0
}

func growthCases() (cases []benchmark) {
	for _, g := range growth {
		for _, command := range g.commands {
			name, line, _ := strings.Cut(command, " ")
			line, query, hasQuery := strings.Cut(line, " -- ")
			cases = append(cases, benchmark{"growth/" + name, func(w *workspace) contest {
				return atTwoSizes(g.work, func(size int) contender {
					warehouse, input := g.setting(w, size)
					entrant := w.running(strings.ReplaceAll(line, "INPUT", input), warehouse, g.access)
					if hasQuery {
						entrant.command = append(entrant.command, query)
					}
					entrant.exit = w.exitOf(name)
					return entrant
				})
			}})
		}
	}
	return append(cases, benchmark{"growth/merge", mergeGrowth})
}

func atTwoSizes(work string, at func(size int) contender) contest {
	usual, larger := at(1), at(10)
	usual.name, larger.name = "at the usual size", "at ten times it"
	return contest{work: work, alone: true, contenders: []contender{usual, larger}}
}

// untunedStudy has a million scores at size 1, in another shape than the targets'.
func (w *workspace) untunedStudy(size int) study {
	return study{24, size * max(20, w.scaled(417)), 5, w.seed}
}

func untuned(w *workspace, size int) (warehouse, input string) { return w.noisy(w.untunedStudy(size)) }

func (w *workspace) noisy(s study) (warehouse, input string) {
	input = w.file(s, "-noise.csv", withNoise, s.size())
	return w.stored(input), input
}

// altered is the untuned warehouse after one more ingest, of a row for some of its replicates.
func (w *workspace) altered(name string, size, every int, l layout) string {
	s := w.untunedStudy(size)
	stored, _ := untuned(w, size)
	warehouse := stored + "-" + name + ".db"
	return w.once(warehouse, func() {
		w.copy(stored, warehouse)
		firstRows := func(yield func(int) bool) {
			for i := 0; i < s.size() && yield(i); i += every * s.splits * models {
				continue
			}
		}
		w.write(name+".csv", func(out io.Writer) error { return l(out, s, firstRows) })
		w.do(ingest(warehouse, name+".csv", "--replace", "--failed", "state=failed"))
	})
}

func withFailures(w *workspace, size int) (warehouse, input string) {
	return w.altered("failures", size, 50, delimited([]string{"metric", "value", "state"},
		func(s study, i int) []string { return append(long(s, i), "failed") })), ""
}

func withSites(w *workspace, size int) (warehouse, input string) {
	return w.altered("sites", size, 1, delimited([]string{"metric", "value", "state", "site"},
		func(s study, i int) []string { return append(long(s, i), "", integer(s.at(i).Replicate%15)) })), ""
}

// oneTestSet has 100,000 cases at size 1, which are stored if there are flags to store them with.
func oneTestSet(kind outcomeKind, flags string) setting {
	return func(w *workspace, size int) (warehouse, input string) {
		input = w.testSet(kind, size*max(200, w.scaled(100_000)))
		if flags == "" {
			return "", input
		}
		return w.storedTestSet(input, flags), input
	}
}

func manyModels(w *workspace, size int) (warehouse, input string) {
	return w.crossed(3*size, 20, 10, w.scaled(100)), ""
}

func manyFamilies(w *workspace, size int) (warehouse, input string) {
	return w.crossed(1, 10, size*max(3, w.scaled(1000)), 3), ""
}

// crossed stores a grid with one split to a replicate, and any number of models.
func (w *workspace) crossed(conditions, replicates, families, strategies int) string {
	name, s := fmt.Sprintf("%dx%dx%dx%d.csv", conditions, replicates, families, strategies), study{seed: w.seed}
	return w.stored(w.once(name, func() {
		w.write(name, func(out io.Writer) error {
			_, err := fmt.Fprintln(out, "n,snr,replicate,family,strategy,mse")
			for i := 0; i < conditions*replicates*families*strategies && err == nil; i++ {
				strategy, family, job := i%strategies, i/strategies%families, i/strategies/families
				value := 0.5 + 0.1*float64(strategy)/float64(strategies) + scoreSD*s.normal(0, i)
				_, err = fmt.Fprintf(out, "%d,low,%d,f%d,s%d,%.6f\n",
					1+job/replicates, 1+job%replicates, 1+family, 1+strategy, value)
			}
			return err
		})
	}))
}

// everyCombination has a strategy for each combination of ten blocks, and a million scores at size 1.
func everyCombination(w *workspace, size int) (warehouse, input string) {
	const blocks, conditions = 10, 4
	combinations := []string{""}
	for block := range blocks {
		for _, others := range combinations {
			combinations = append(combinations, strings.TrimPrefix(others+"+"+string(rune('a'+block)), "+"))
		}
	}
	combinations = combinations[1:]
	replicates, s := size*w.scaled(50), study{seed: w.seed}
	name := fmt.Sprintf("blocks-%d.csv", replicates)
	return w.stored(w.once(name, func() {
		w.write(name, func(out io.Writer) error {
			_, err := fmt.Fprintln(out, "n,snr,replicate,family,strategy,blocks,mse")
			for i := 0; i < conditions*replicates*len(families)*len(combinations) && err == nil; i++ {
				used, fit := combinations[i%len(combinations)], i/len(combinations)
				job, value := fit/len(families), 0.6-0.005*float64(len(used))+scoreSD*s.normal(0, i)
				_, err = fmt.Fprintf(out, "%d,low,%d,%s,%s,%[4]s,%.6f\n",
					1+job/replicates, 1+job%replicates, families[fit%len(families)], used, value)
			}
			return err
		})
	})), ""
}
