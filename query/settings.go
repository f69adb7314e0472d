package query

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ceteris/query/audit"
	"ceteris/query/grid"
	"ceteris/query/infer"
	"ceteris/query/setting"
	"ceteris/store/record"
)

// Settings declares everything that a user can set about a question. The flags, their help, the keys of a plan and
// the departures from it all come from here, in this order.
var Settings = []Setting{
	{
		Name: setting.Versus, Commands: withVersus, planned: withVersus,
		Help:   "compare every model with a single one: the baseline strategy in the family `LABEL`",
		HelpOn: map[Commands]string{OnDecompose: "the second model is in the family `LABEL`"},
		read: func(a *analysis, text string) error {
			a.versus = record.Label(text)
			return demand(a.versus != "", "name a family")
		},
		inherit: inheritVersus,
	},
	{
		Name: setting.Baseline, Commands: withBaseline, planned: withBaseline,
		Help:    "compare with the strategy `LABEL`",
		read:    func(a *analysis, text string) error { a.baseline = record.Label(text); return nil },
		inherit: inheritBaseline,
		called:  "the baseline", stated: func(a *analysis) string { return a.baseline },
	},
	{
		Name: setting.Across, Commands: withAcross, planned: withAcross,
		Help: "if `NAME` is family, compare families; if it is a factor, compare the gains between its levels",
		HelpOn: map[Commands]string{
			OnContrast:    "if `ROLE` is family, compare families within each strategy; the baseline is then a family",
			OnInteraction: "compare the levels of the factor `NAME`; with --penalty, also of strategy or noise_block",
		},
		Choices: asStrings(Families, Strategies, NoiseBlocks),
		read: func(a *analysis, text string) error {
			a.across = Axis(record.Label(text))
			return demand(a.across != "", "name what is to differ")
		},
		inherit: inheritAcross,
	},
	{
		Name: setting.Scale, Commands: OnCells,
		Help:    "rescale within each data set: `SCALE` is minmax (0 is the worst model, 1 the best) or rank",
		Choices: asStrings(scales...),
		read:    func(a *analysis, text string) error { return choose(&a.scale, text, scales) },
	},
	{
		Name: setting.Of, Commands: OnRank,
		Help: "`WHAT` to rank: cell, family (within each strategy) or strategy (within each family) " +
			"(default: cell)",
		Choices: asStrings(AllCells, Families, Strategies),
		read: func(a *analysis, text string) error {
			return choose(&a.of, text, []Axis{AllCells, Families, Strategies})
		},
	},

	{
		Name: setting.Metric, Category: SelectionCategory, Form: List, Commands: everyCommand, planned: everyCommand,
		Help:   "keep only the metric `NAME` (default: report each metric on its own)",
		read:   func(a *analysis, text string) error { return add(&a.Metrics, text) },
		stated: unstated, // what the names stand for is compared, in review
	},
	{
		Name: setting.Family, Category: SelectionCategory, Form: List, Commands: everyCommand,
		Help: "keep only the family `LABEL`",
		read: func(a *analysis, text string) error { return add(&a.Families, text) },
	},
	{
		Name: setting.Strategy, Category: SelectionCategory, Form: List, Commands: everyCommand,
		Help: "keep only the strategy `LABEL`, and the baseline",
		read: func(a *analysis, text string) error { return add(&a.Strategies, text) },
	},
	{
		Name: setting.NoiseBlock, Category: SelectionCategory, Form: List, Commands: everyCommand,
		Help: "keep only the noise block `LEVEL`; a penalty also keeps the cells without noise",
		read: func(a *analysis, text string) error { return add(&a.NoiseBlocks, text) },
	},
	{
		Name: setting.Where, Category: SelectionCategory, Form: List, Commands: everyCommand,
		Help: "keep only results with `NAME=VALUE` (or !=, <, <=, >, >=); NAME is a factor, " +
			"a replicate attribute, a role such as replicate, or condition",
		read: func(a *analysis, text string) error { return add(&a.Where, text) },
	},
	{
		Name: setting.By, Category: SelectionCategory, Form: List, Commands: everyCommand, planned: everyCommand,
		Help:    "report each value of the replicate attribute `NAME` on its own, or each replicate",
		read:    func(a *analysis, text string) error { return add(&a.By, text) },
		inherit: inheritAttributes,
	},
	{
		Name: setting.Pool, Category: SelectionCategory, Form: List, Commands: everyCommand, planned: everyCommand,
		Help:    "average over replicates that differ in the attribute `NAME`; '*' stands for every attribute",
		read:    func(a *analysis, text string) error { return add(&a.Pool, text) },
		inherit: inheritAttributes,
	},

	{
		Name: setting.Uncrossed, Category: AuditCategory, Form: Switch, Commands: everyCommand, planned: everyCommand,
		Help: "do not require the pairs of a family and a strategy that were never run",
		read: func(a *analysis, text string) error { return turn(&a.uncrossed, text) },
	},
	{
		Name: setting.OwnSplits, Category: AuditCategory, Form: Switch, Commands: everyCommand, planned: everyCommand,
		Help: "average each cell over its own splits, as when models do not share their seeds",
		read: func(a *analysis, text string) error { return turn(&a.audit.OwnSplits, text) },
	},
	// Gaps are what check is for, so it does not inherit what the plan does about them.
	{
		Name: setting.DropIncomplete, Category: AuditCategory, Commands: audited | OnCells, planned: tested,
		Help:    "let each row leave out the `UNITS` in which its own cells have gaps: replicates, splits or cases",
		Choices: asStrings(audit.DropUnits...),
		read:    func(a *analysis, text string) error { return choose(&a.audit.Drop, text, audit.DropUnits) },
		called:  "what is dropped", stated: func(a *analysis) string { return cmp.Or(string(a.audit.Drop), "nothing") },
	},
	{
		Name: setting.OnFailure, Category: AuditCategory, Commands: audited | OnCells, planned: tested,
		Help:    "give a failed fit the score of a `FALLBACK`: strategy=LABEL, family=LABEL or value=NUMBER",
		read:    func(a *analysis, text string) (err error) { a.fallback, err = readFallback(text); return err },
		inherit: inheritFallback,
	},
	{
		Name: setting.RequireCases, Category: AuditCategory, Form: Switch, Commands: audited | OnCells,
		planned: audited,
		Help:    "refuse unless the data shows that all models were tested on the same cases",
		read:    func(a *analysis, text string) error { return turn(&a.audit.RequireCases, text) },
		called:  "verifying cases",
		stated: func(a *analysis) string {
			return map[bool]string{false: "optional", true: "required"}[a.audit.RequireCases]
		},
	},

	{
		Name: setting.Method, Category: InferenceCategory, Commands: tested, planned: estimated,
		Help:    "`METHOD` is t, bootstrap, wilcoxon or corrected-t (default: t)",
		HelpOn:  map[Commands]string{OnRank: "`METHOD` is t, bootstrap, wilcoxon or corrected-t (default: wilcoxon)"},
		Choices: asStrings(infer.Methods...),
		read:    func(a *analysis, text string) error { return choose(&a.Method, text, infer.Methods) },
		called:  "the method", stated: func(a *analysis) string { return string(a.Method) },
	},
	{
		Name: setting.Confidence, Category: InferenceCategory, Commands: tested | OnCells, planned: tested | OnCells,
		Help: fmt.Sprintf("the confidence `LEVEL`; tests use 1 minus this level (default: %v)", defaultConfidence),
		read: func(a *analysis, text string) error {
			a.Confidence, _ = record.Number(text)
			return demand(a.Confidence > 0 && a.Confidence < 1, "give a level between 0 and 1, such as 0.95")
		},
		called: "the confidence", stated: func(a *analysis) string { return fmt.Sprint(a.Confidence) },
	},
	{
		Name: setting.Adjust, Category: InferenceCategory, Commands: tested, planned: tested,
		Help:    "adjust the p-values behind verdicts by `METHOD`: holm, bonferroni, bh or none (default: holm)",
		Choices: asStrings(infer.Adjustments...),
		read:    func(a *analysis, text string) error { return choose(&a.Adjust, text, infer.Adjustments) },
		called:  "the adjustment", stated: func(a *analysis) string { return string(a.Adjust) },
	},
	{
		Name: setting.Accept, Category: InferenceCategory, Form: List, Commands: tested | OnCells,
		planned: tested | OnCells,
		Help:    "give verdicts despite the doubt `CODE`, once you have checked that the data is right",
		Choices: asStrings(infer.Doubts...),
		read: func(a *analysis, text string) error {
			var code infer.Code
			err := choose(&code, strings.ReplaceAll(text, "-", "_"), infer.Doubts)
			if !slices.Contains(a.Accept, code) {
				a.Accept = append(a.Accept, code)
			}
			return err
		},
		inherit: func(i inheritance) []string { return grid.Sorted(slices.Concat(i.planned, i.typed)) },
	},
	{
		Name: setting.Resamples, Category: InferenceCategory, Commands: tested, planned: estimated,
		Help: fmt.Sprintf("draw `N` resamples in the bootstrap (default: %d)", defaultResamples),
		read: func(a *analysis, text string) error {
			a.Resamples, _ = strconv.Atoi(text)
			return demand(a.Resamples > 0 && a.Resamples <= maxResamples,
				"give a whole number from 1 to %d", maxResamples)
		},
		stated: func(a *analysis) string { return fmt.Sprint(a.Resamples) },
	},
	{
		Name: setting.Seed, Category: InferenceCategory, Commands: tested, planned: estimated,
		Help: fmt.Sprintf("start the bootstrap from the seed `N` (default: %d)", defaultSeed),
		read: func(a *analysis, text string) (err error) {
			a.Seed, err = strconv.ParseUint(text, 10, 64)
			return demand(err == nil, "give a whole number, 0 or more")
		},
		stated: func(a *analysis) string { return fmt.Sprint(a.Seed) },
	},
	{
		Name: setting.Folds, Category: InferenceCategory, Commands: tested, planned: estimated,
		Help: "the splits are `K`-fold cross-validation; corrected-t needs this if no sizes are recorded",
		read: func(a *analysis, text string) error {
			a.Folds, _ = strconv.Atoi(text)
			return demand(a.Folds > 1, "give the number of folds, 2 or more")
		},
	},
	{
		Name: setting.Unit, Category: InferenceCategory, Commands: estimated, planned: estimated,
		Help:    "the `UNIT` of inference: replicate, or case if there is one test set (default: replicate)",
		Choices: sampleUnits,
		read: func(a *analysis, text string) error {
			a.ByCase = text == "case"
			return choose(&text, text, sampleUnits)
		},
		called: "the unit",
		stated: func(a *analysis) string { return map[bool]string{false: "replicate", true: "case"}[a.ByCase] },
	},
	{
		Name: setting.Cluster, Category: InferenceCategory, Commands: estimated, planned: estimated | OnCheck,
		Help: "treat replicates with the same value of `ATTRIBUTE` as one unit of inference",
		read: func(a *analysis, text string) error {
			a.Cluster, a.audit.Cluster = record.Name(text), record.Name(text)
			return demand(record.Label(text) != "", "name a replicate attribute")
		},
	},
	{
		Name: setting.Margin, Category: InferenceCategory, Form: List, Commands: estimated, planned: estimated,
		Help: "also test against `DELTA`, the largest difference that does not matter: 0.1, 5% or METRIC=0.1; " +
			"none switches off the plan's",
		read: func(a *analysis, text string) error {
			if record.Name(text) == "none" {
				a.noMargin = true
				return nil
			}
			return a.margins.read(text)
		},
		inherit: inheritMargin,
		called:  "the margin", stated: func(a *analysis) string { return a.margins.String() },
	},
	{
		Name: setting.Detect, Category: InferenceCategory, Form: List, Commands: estimated,
		Help: "say how many replicates would show a true difference of `DELTA`: 0.1, 5% or METRIC=0.1",
		read: func(a *analysis, text string) error { return a.detect.read(text) },
	},

	{
		Name: setting.BestOf, Category: ComparisonCategory, Form: List, Commands: withGroups, planned: withGroups,
		Help:    "in place of --baseline, compare with the best of several; give each candidate's `LABEL`",
		read:    func(a *analysis, text string) error { return add(&a.bestOf, record.Label(text)) },
		inherit: inheritBaseline,
	},
	{
		Name: setting.Group, Category: ComparisonCategory, Form: List, Commands: withGroups, planned: withGroups,
		Help: "define a strategy or family as the mean of others; give `NAME=LABEL` for each member",
		read: func(a *analysis, text string) error {
			group, member, _ := strings.Cut(text, "=")
			group, member = record.Label(group), record.Label(member)
			a.groups[group] = grid.Sorted(append(a.groups[group], member))
			return demand(group != "" && member != "", "write NAME=LABEL, once for each member, in place of %q", text)
		},
		inherit: inheritGroups,
	},
	{
		Name: setting.Average, Category: ComparisonCategory, Form: List, Commands: estimated, planned: estimated,
		Help: "add rows that average over the factor `NAME`, noise_block or family",
		read: func(a *analysis, text string) error { return add(&a.average, record.Label(text)) },
	},
	{
		Name: setting.Trend, Category: ComparisonCategory, Commands: estimated, planned: estimated,
		Help: "add rows with the slope along the numeric factor `NAME`, or noise_block",
		read: func(a *analysis, text string) error {
			a.trend = record.Label(text)
			return demand(a.trend != "", "name a factor")
		},
	},
	{
		Name: setting.TrendScale, Category: ComparisonCategory, Commands: estimated, planned: estimated,
		Help:    "`SCALE` is linear, or log2 for the slope per doubling (default: linear)",
		Choices: TrendScales,
		read:    func(a *analysis, text string) error { return choose(&a.trendScale, text, TrendScales) },
		inherit: inheritTrendScale,
		stated:  func(a *analysis) string { return cmp.Or(a.trendScale, TrendScales[0]) },
	},
	{
		Name: setting.Relative, Category: ComparisonCategory, Form: Switch, Commands: estimated, planned: estimated,
		Help:   "add each difference as a percentage of its reference",
		read:   func(a *analysis, text string) error { return turn(&a.Relative, text) },
		stated: unstated, // it adds columns, and changes no claim
	},
}
