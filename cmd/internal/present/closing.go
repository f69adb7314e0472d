package present

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ceteris/cmd/internal/render"
	"ceteris/query"
	"ceteris/query/audit"
	"ceteris/store/record"
)

// design says what was held fixed and what changed, and how much of that the data shows.
func design(r *query.Report) []render.Block {
	held := layout[*query.Comparisons]{columns: []column[*query.Comparisons]{
		label("comparison", func(c *query.Comparisons) string { return string(c.Kind) }),
		label("what changed", func(c *query.Comparisons) string { changed, _ := changedAndHeld(c); return changed }),
		label("what was held fixed", func(c *query.Comparisons) string { _, fixed := changedAndHeld(c); return fixed }),
	}}
	parts := comparisonsOf(r)
	complete := "The audit found a result for every compared cell on every replicate and split."
	if r.Drop != "" {
		complete = fmt.Sprintf("The audit found every compared cell; incomplete %s were left out, row by row.", r.Drop)
	}
	return slices.Concat(
		[]render.Block{
			render.Heading{Text: "Design", ID: "design"},
			render.Heading{Text: "What was held fixed, and what changed?"},
			render.Paragraph("Every comparison holds the metric and the condition fixed, and pairs scores on the same replicate and split."),
		},
		when[render.Block](len(parts) > 0, held.table("", "", parts)),
		when[render.Block](r.Rankings != nil, render.Paragraph("A ranking compares whole models, so it cannot attribute a lead to the family or the strategy.")),
		[]render.Block{
			render.Heading{Text: "Which design checks were verified?"},
			render.Paragraph(complete + " It can check the rest only as far as the data records it."),
			coverageTable(r.Coverage),
			render.Paragraph("The data cannot show, and this report assumes:"),
			render.List(slices.Concat(
				when(r.Method != query.CorrectedT, "that the replicates are independent data sets;"),
				when(r.Penalties != nil, "that each noise block was generated independently of the outcome and of all other blocks;"),
				when(r.Coverage.Cases != audit.Verified, "that cells paired on a split were evaluated on the same cases, where those are not recorded;"),
				[]string{"that nothing leaked from the test cases into training, preprocessing or tuning by a route that is not recorded."},
			)),
		})
}

func changedAndHeld(c *query.Comparisons) (changed, held string) {
	switch c.Kind {
	case query.Interaction:
		return fmt.Sprintf("the %s in which a contrast is made", c.Across), fmt.Sprintf("both %s, and the noise block", plural(other(c.Across)))
	case query.Penalty:
		return "whether the noise block is added", "the family and the strategy"
	case query.PenaltyInteraction:
		return fmt.Sprintf("the %s that the noise block is added to", c.Across), fmt.Sprintf("the %s and the noise block", other(c.Across))
	}
	return "the " + string(c.Across), fmt.Sprintf("the %s and the noise block", other(c.Across))
}

// methods is a paragraph for a paper. It describes only what this report did.
func methods(r *query.Report, version string) []render.Block {
	sentences := []string{"Results were analysed with " + joined(" ", "ceteris", version) + ", separately for each metric and condition."}
	parts := filtered(comparisonsOf(r), func(c *query.Comparisons) bool { return len(c.Rows) > 0 })
	var rows []*estimate
	for _, part := range parts {
		sentences = append(sentences, definition(part))
		rows = append(rows, pointers(part.Rows)...)
	}
	if len(rows) > 0 {
		sentences = append(sentences, inferenceSentences(r, rows)...)
	}
	if slices.ContainsFunc(parts, func(c *query.Comparisons) bool { return len(c.Overall) > 0 }) {
		sentences = append(sentences, "Interactions among three or more levels were also tested overall, by repeated-measures analysis of variance with the Greenhouse–Geisser correction.")
	}
	if k := r.Rankings; k != nil {
		sentences = append(sentences, fmt.Sprintf(
			"Models were ranked within each replicate, and mean ranks were compared by the Friedman test with the correction for ties; pairs were compared by %s with Holm's adjustment.", testName(k.Method)))
	}
	if r.Drop != "" {
		sentences = append(sentences, fmt.Sprintf("Each comparison left out the %s in which one of its own cells had a missing or failed score.", r.Drop))
	}
	switch r.Coverage.Cases {
	case audit.Verified:
		sentences = append(sentences, "The compared models were verified to have been evaluated on the same cases.")
	case audit.Partial:
		sentences = append(sentences, "That the compared models were evaluated on the same cases could be verified only in part.")
	case audit.Unverified:
		sentences = append(sentences, "Evaluation cases were not recorded, so pairing rests on the labels of replicates and splits.")
	}
	return []render.Block{render.Heading{Text: "Methods", ID: "methods"}, render.Paragraph(strings.Join(sentences, " "))}
}

func definition(c *query.Comparisons) string {
	switch c.Kind {
	case query.Interaction:
		return fmt.Sprintf("An interaction is the difference between the contrasts of two %s.", plural(c.Across))
	case query.Penalty:
		return "A noise penalty is the score with a noise block minus the score of the same family and strategy without it."
	case query.PenaltyInteraction:
		return fmt.Sprintf("Penalties were compared between %s by taking their difference.", plural(c.Across))
	}
	return fmt.Sprintf("A contrast is the score of a %s minus that of the baseline, %s, with the %s held fixed.", c.Across, c.Rows[0].Baseline, other(c.Across))
}

func inferenceSentences(r *query.Report, rows []*estimate) []string {
	counts := mapped(rows, func(e *estimate) int { return e.Replicates })
	size := whole(slices.Max(counts))
	if least := slices.Min(counts); least != slices.Max(counts) {
		size = whole(least) + " to " + size
	}
	paired := "Differences were taken on each train/test split and averaged within each replicate; the replicates (" + size +
		" per comparison) were treated as independent data sets and were the only unit of inference."
	level := percent(r.Confidence)
	var sentences []string
	switch {
	case r.Method == query.CorrectedT:
		sentences = []string{"Differences were taken on each train/test split of a single data set. We report their mean with a " + level +
			" interval and a two-sided p-value from the corrected resampled t test of Nadeau and Bengio, which speaks of that data set only."}
	case slices.Max(counts) < 2:
		return []string{"Differences were taken on each train/test split and averaged. With a single data set, no interval or p-value is given."}
	case r.Method == query.Wilcoxon:
		sentences = []string{paired, "We report the mean difference, the pseudomedian and a two-sided p-value from the Wilcoxon signed-rank test, with zero differences dropped."}
	case r.Method == query.Bootstrap:
		sentences = []string{paired, fmt.Sprintf("We report the mean difference with a %s studentized bootstrap interval (%s of whole replicates, seed %d) and the p-value that inverts it.",
			level, record.Count(r.Resamples, "resample"), r.Seed)}
	default:
		sentences = []string{paired, "We report the mean difference with a " + level + " paired t interval and a two-sided p-value."}
	}
	sentences = append(sentences, "Verdicts are unadjusted; p-values were also adjusted by Holm's method over all comparisons of one kind and metric.")
	if r.Margin > 0 {
		sentences = append(sentences, fmt.Sprintf("Non-inferiority and equivalence were judged by one-sided tests at the %s level against %s.",
			given(1-r.Confidence), marginPhrase(r.Context, r.Inference)))
	}
	return sentences
}

func limits(r *query.Report) []render.Block {
	return []render.Block{render.Heading{Text: "Limits", ID: "limits"}, render.List(slices.Concat(
		[]string{
			"These are results under this benchmark: its data, models, tuning and metrics. They are not causal claims about the predictors, nor universal claims about the methods.",
			"A small p-value is not practical importance. Read the size of the difference and its interval.",
			"An inconclusive row does not show that two models are alike. Only a margin, best set in advance, can show that.",
		},
		when(r.Contrasts != nil, "A gain in one family, strategy or condition does not say that another would gain as much."),
		when(r.Penalties != nil, "A gain from a noise block is only an apparent improvement, and does not show that the block holds signal."),
	))}
}

// hashesShown keeps a run of thousands of jobs from filling pages with hashes.
const hashesShown = 20

func provenance(r *query.Report, version string) []render.Block {
	selection, plan := cmp.Or(selection(r.Selection), "none"), "none"
	if r.Plan != nil {
		plan = "stored " + toTheSecond(r.Plan.At)
	}
	seed := fmt.Sprint(r.Seed)
	if r.Method != query.Bootstrap {
		seed += " (this method draws no random numbers)"
	}
	blocks := []render.Block{render.Heading{Text: "Provenance", ID: "provenance"}, render.List{
		"Version: " + joined(" ", "ceteris", version), "Benchmark: " + r.Benchmark, "Selection: " + selection, "Seed: " + seed, "Plan: " + plan,
	}}
	for _, run := range r.Runs {
		lines := when(run.Arguments != "", run.Arguments)
		for _, f := range run.Files[:min(len(run.Files), hashesShown)] {
			lines = append(lines, fmt.Sprintf("%s (%s)", f.Path, record.Count(f.Size, "byte")), "sha256 "+f.SHA256)
		}
		if rest := len(run.Files) - hashesShown; rest > 0 {
			lines = append(lines, "and "+record.Count(rest, "more file")+"; the report as JSON lists them all")
		}
		blocks = append(blocks, render.Paragraph(joined(" ",
			either(run.At == "", "Read straight from files:", fmt.Sprintf("Run %d, %s at %s:", run.ID, run.Command, toTheSecond(run.At))),
			record.Count(run.Added, "score")+" added"+either(run.Replaced > 0, ", "+whole(run.Replaced)+" replaced.", "."),
			either(run.Note == "", "", "Note: "+run.Note))))
		blocks = append(blocks, when[render.Block](len(lines) > 0, render.Code(lines))...)
	}
	return blocks
}
