package main

import (
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"ceteris/cmd/internal/present/phrase"
	"ceteris/query"
	"ceteris/query/grid"
	"ceteris/query/infer"
	"ceteris/query/setting"
)

const (
	comparisonCategory = "Comparison"
	inferenceCategory  = "Inference"
)

func selectionFlags() []cli.Flag {
	const category = "Selection"
	return []cli.Flag{
		listFlag(category, "metric", "only the metric `NAME` (default: each, separately)"),
		listFlag(category, "family", "only the family `LABEL`"),
		listFlag(category, "strategy", "only the strategy `LABEL`; the baseline always stays"),
		listFlag(category, "noise-block", "only the noise block `LEVEL`; a penalty always keeps none"),
		listFlag(category, "where",
			"only `NAME=VALUE` (or !=, <, <=, >, >=), on a factor, a replicate attribute, condition or a role"),
		listFlag(category, "by", "report separately for each value of the replicate attribute `NAME`, or of replicate"),
		listFlag(category, "pool", "accept that replicates differ in the attribute `NAME`"),
	}
}

func auditFlags() []cli.Flag {
	const category = "Audit"
	return []cli.Flag{
		choiceFlag(category, "drop-incomplete",
			"let each row leave out the `UNITS`, replicates or splits, in which its own cells have gaps",
			query.Replicates, query.Splits),
		textFlag(category, "on-failure",
			"score a failed fit as its `FALLBACK`: strategy=LABEL, family=LABEL or value=NUMBER"),
		switchFlag(category, "require-cases", "refuse unless the evaluation cases are verified"),
	}
}

func methodFlags(byDefault string) []cli.Flag {
	const category = inferenceCategory
	return []cli.Flag{
		choiceFlag(category, "method", "`METHOD` is t, bootstrap, wilcoxon or corrected-t (default: "+byDefault+")",
			infer.Methods...),
		textFlag(category, "confidence",
			fmt.Sprintf("the `LEVEL` of intervals; alpha is 1 minus that (default: %v)", query.DefaultConfidence)),
		choiceFlag(category, "adjust", "verdicts read p-values adjusted by `METHOD`: holm, bonferroni, "+
			"bh or none (default: holm)", infer.Adjustments...),
		choicesFlag(category, "accept", "test rows despite the doubt `CODE`, since the data is truly so",
			infer.Doubts...),
		textFlag(category, "resamples",
			fmt.Sprintf("the bootstrap's `N` resamples (default: %d)", query.DefaultResamples)),
		textFlag(category, "seed", fmt.Sprintf("the bootstrap's seed, `N` (default: %d)", query.DefaultSeed)),
		textFlag(category, "folds", "for corrected-t without recorded sizes: it was `K`-fold cross-validation"),
	}
}

// marginFlags are those that only a table of estimates takes.
func marginFlags() []cli.Flag {
	return []cli.Flag{
		choiceFlag(inferenceCategory, "unit",
			"the `SAMPLE` is replicate, or case for one test set (default: replicate)", query.SampleUnits...),
		textFlag(inferenceCategory, "cluster", "the sample is the groups of replicates that share an `ATTRIBUTE`"),
		listFlag(inferenceCategory, "margin",
			"also test against `DELTA`, the largest difference that does not matter: 0.1, 5% or METRIC=0.1"),
		choiceFlag(inferenceCategory, "expect",
			"exit 4 unless every row shows `VERDICT`: better, non_inferior or equivalent", expectations...),

		listFlag(comparisonCategory, "best-of",
			"in place of --baseline, compare with the best of the candidates, each a `LABEL`"),
		listFlag(comparisonCategory, "group",
			"make a strategy or family that is the mean of its members, each `NAME=LABEL`"),
		listFlag(comparisonCategory, "average", "add rows that average over the factor `NAME`, noise_block or family"),
		textFlag(comparisonCategory, "trend",
			"add rows with the slope along the numeric factor `NAME`, or noise_block"),
		choiceFlag(comparisonCategory, "trend-scale",
			"`SCALE` is linear, or log2 for the slope per doubling (default: linear)", query.TrendScales...),
		switchFlag(comparisonCategory, "relative", "add each difference as a percentage of its reference"),
	}
}

// questionFlags are a command's own flags, those for selection, some others, and those that all results take.
func questionFlags(own []cli.Flag, others ...[]cli.Flag) []cli.Flag {
	return slices.Concat(own, selectionFlags(), slices.Concat(others...), outputFlags(tableFormats),
		warehouseFlags("the only one"))
}

// comparisonFlags are those of a command whose rows are estimates.
func comparisonFlags(own ...cli.Flag) []cli.Flag {
	return questionFlags(own, auditFlags(), methodFlags("t"), marginFlags(), paperFlags())
}

// reportFlags are those that say what a report asks.
func reportFlags() []cli.Flag {
	across := choiceFlag("", "across", "with `NAME` family, the baseline is a family; with a factor, "+
		"interactions are between its levels", query.Families)
	return slices.Concat([]cli.Flag{baselineFlag(), across}, selectionFlags(), auditFlags(), methodFlags("t"),
		marginFlags())
}

func baselineFlag() cli.Flag {
	return textFlag("", "baseline", "the strategy, `LABEL`, that is subtracted")
}

// readQuestion reads whichever of these flags a command has. The query checks their values, as it does a plan's.
func readQuestion(c *cli.Context) query.Question {
	q := query.Question{
		Benchmark: benchmarkName(c),
		Selection: grid.Selection{
			Metrics: c.StringSlice("metric"), Families: c.StringSlice("family"), Strategies: c.StringSlice("strategy"),
			NoiseBlocks: c.StringSlice("noise-block"), Where: c.StringSlice("where"), By: c.StringSlice("by"),
			Pool: c.StringSlice("pool"),
		},
		Analysis: setting.Values{},
	}
	for _, name := range query.Settings {
		flag := phrase.FlagName(name)
		if !c.IsSet(flag) {
			continue
		}
		if q.Analysis[name] = c.StringSlice(flag); q.Analysis[name] == nil {
			q.Analysis[name] = []string{c.String(flag)}
		}
	}
	return q
}
