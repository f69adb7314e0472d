package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"ceteris/cmd/internal/present"
	"ceteris/cmd/internal/render"
	"ceteris/query"
	"ceteris/query/audit"
	"ceteris/query/grid"
	"ceteris/query/setting"
	"ceteris/store"
)

func selectionFlags() []cli.Flag {
	const category = "Selection"
	return []cli.Flag{
		listFlag(category, "metric", "only the metric `NAME` (default: each, separately)"),
		listFlag(category, "family", "only the family `LABEL`"),
		listFlag(category, "strategy", "only the strategy `LABEL`; the baseline always stays"),
		listFlag(category, "noise-block", "only the noise block `LEVEL`; a penalty always keeps none"),
		listFlag(category, "where", "only `NAME=VALUE`, or NAME!=VALUE, on a factor, a replicate attribute, condition, replicate, split, family or strategy"),
		listFlag(category, "by", "report separately for each value of the replicate attribute `NAME`, or of replicate"),
		listFlag(category, "pool", "accept that replicates differ in the attribute `NAME`"),
	}
}

func auditFlags() []cli.Flag {
	const category = "Audit"
	return []cli.Flag{
		choiceFlag(category, "drop-incomplete", "let each row leave out the `UNITS`, replicates or splits, in which its own cells have gaps",
			query.Replicates, query.Splits),
		switchFlag(category, "require-cases", "refuse unless the evaluation cases are verified"),
	}
}

const inferenceCategory = "Inference"

func methodFlags(byDefault string) []cli.Flag {
	return []cli.Flag{
		textFlag(inferenceCategory, "method", "`METHOD` is t, bootstrap, wilcoxon or corrected-t (default: "+byDefault+")"),
		textFlag(inferenceCategory, "confidence", fmt.Sprintf("the `LEVEL` of intervals; alpha is 1 minus that (default: %v)", query.DefaultConfidence)),
		textFlag(inferenceCategory, "resamples", fmt.Sprintf("the bootstrap's `N` resamples (default: %d)", query.DefaultResamples)),
		textFlag(inferenceCategory, "seed", fmt.Sprintf("the bootstrap's seed, `N` (default: %d)", query.DefaultSeed)),
		textFlag(inferenceCategory, "folds", "for corrected-t without recorded sizes: it was `K`-fold cross-validation"),
	}
}

func marginFlags() []cli.Flag {
	return []cli.Flag{
		textFlag(inferenceCategory, "margin", "also test against `DELTA`, the largest difference that does not matter"),
		textFlag(inferenceCategory, "expect", "exit 4 unless every row shows `VERDICT`: better, non_inferior or equivalent"),
	}
}

// questionFlags are a command's own flags, those for selection, some others, and those that all results take.
func questionFlags(own []cli.Flag, others ...[]cli.Flag) []cli.Flag {
	return slices.Concat(own, selectionFlags(), slices.Concat(others...), outputFlags(tableFormats), warehouseFlags("the only one"))
}

// comparisonFlags are those of a command whose rows are estimates.
func comparisonFlags(own ...cli.Flag) []cli.Flag {
	return questionFlags(own, auditFlags(), methodFlags("t"), marginFlags(), paperFlags())
}

func baselineFlag() cli.Flag {
	return textFlag("", "baseline", "the strategy, `LABEL`, that is subtracted")
}

// readQuestion reads whichever of the shared flags a command has.
func readQuestion(c *cli.Context) query.Question {
	q := query.Question{
		Benchmark: benchmarkName(c),
		Selection: grid.Selection{
			Metrics: c.StringSlice("metric"), Families: c.StringSlice("family"), Strategies: c.StringSlice("strategy"),
			NoiseBlocks: c.StringSlice("noise-block"), Where: c.StringSlice("where"), By: c.StringSlice("by"), Pool: c.StringSlice("pool"),
		},
		Analysis: setting.Values{},
	}
	for _, name := range query.Settings {
		flag := present.FlagName(name)
		if !c.IsSet(flag) {
			continue
		}
		if q.Analysis[name] = c.StringSlice(flag); q.Analysis[name] == nil {
			q.Analysis[name] = []string{c.String(flag)}
		}
	}
	return q
}

// answer is a result, with the comparisons that --expect judges.
type answer struct {
	document *render.Document
	// result is what the document shows, for a figure or a wide table.
	result any
	judged []*query.Comparisons
	// then is returned once the document is printed.
	then error
}

type asker func(c *cli.Context, s *store.Snapshot, q query.Question) (answer, error)

// askWarehouse is the action of a command that asks the warehouse a question.
func askWarehouse(ask asker) cli.ActionFunc {
	return func(c *cli.Context) error { return askOf(c, readWarehouse, ask) }
}

// askOf reads the flags, asks, and prints the answer after the snapshot is released.
func askOf(c *cli.Context, read func(*cli.Context, func(*store.Snapshot) error) error, ask asker) error {
	out, errOutput := readOutput(c)
	q := readQuestion(c)
	expected, errExpected := readExpectation(c)
	if err := errors.Join(errOutput, errExpected); err != nil {
		return err
	}
	var a answer
	findingsFile := os.Getenv("CETERIS_FINDINGS")
	q.EveryFinding = findingsFile != ""
	err := read(c, func(s *store.Snapshot) (err error) {
		a, err = ask(c, s, q)
		return err
	})
	if refusal := (*audit.Refusal)(nil); errors.As(err, &refusal) {
		if findingsFile != "" {
			if err := saveFindings(findingsFile, refusal); err != nil {
				return err
			}
		}
		return &exitError{exitRefused, present.Refusal(refusal, checkLine(c, q))}
	}
	if err != nil {
		return err
	}
	unmet, err := judge(a.judged, expected)
	if err == nil {
		err = out.present(a.result, a.document)
	}
	if err != nil {
		return err
	}
	return errors.Join(unmet, a.then)
}

// comparing makes an asker of a question whose answer is a table of estimates.
func comparing(kind query.Kind) asker {
	return func(c *cli.Context, s *store.Snapshot, q query.Question) (answer, error) {
		result, err := query.Compare(s, q, kind)
		if err != nil {
			return answer{}, err
		}
		document := present.Comparisons(result, styleOf(c))
		return answer{document: document, result: result, judged: []*query.Comparisons{result}}, nil
	}
}

// checkLine is the command that lists every finding behind a refusal.
func checkLine(c *cli.Context, q query.Question) string {
	words := []string{"ceteris", "check"}
	if c.Args().Present() {
		words = []string{"ceteris", "ingest", "FILE...", "and", "then", "ceteris", "check"}
	}
	for _, name := range []string{"db", "benchmark"} {
		if c.IsSet(name) {
			words = append(words, "--"+name, c.String(name))
		}
	}
	if c.Bool("require-cases") {
		words = append(words, "--require-cases")
	}
	// The baseline and the other family were audited too, though the selection does not name them.
	baseline, versus := q.Analysis.One(setting.Baseline), q.Analysis.One(setting.Versus)
	if baselines := &q.Strategies; baseline != "" {
		if q.Analysis.One(setting.Across) == string(query.Families) {
			baselines = &q.Families
		}
		if len(*baselines) > 0 && !slices.Contains(*baselines, baseline) {
			*baselines = append(slices.Clip(*baselines), baseline)
		}
	}
	if versus != "" {
		q.Families = append(slices.Clip(q.Families), versus)
	}
	return strings.TrimSpace(shellLine(words)+" "+setting.All(q.Choices(), present.AsFlags)) + " --format csv"
}

// saveFindings lets a program that drives ceteris have a refusal as a table. It never replaces a file's contents.
func saveFindings(path string, refusal *audit.Refusal) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return fmt.Errorf("CETERIS_FINDINGS must name a new file: %w", err)
	}
	_, err = render.Write(file, present.Findings(refusal), render.Options{Format: render.JSON})
	return errors.Join(err, file.Close())
}
