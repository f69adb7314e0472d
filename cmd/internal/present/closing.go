package present

import (
	"fmt"
	"slices"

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
			render.Paragraph("Every comparison holds the metric and the condition fixed, " +
				"and pairs scores on the same replicate and split."),
		},
		when[render.Block](len(parts) > 0, held.table("", "", parts)),
		when[render.Block](r.Rankings != nil, render.Paragraph("A ranking compares whole models, "+
			"so it cannot attribute a lead to the family or the strategy.")),
		[]render.Block{
			render.Heading{Text: "Which design checks were verified?"},
			render.Paragraph(complete + " It can check the rest only as far as the data records it."),
			coverageTable(r.Coverage),
			render.Paragraph("The data cannot show, and this report assumes:"),
			render.List(slices.Concat(
				when(r.OverReplicates(), "that the replicates are independent data sets;"),
				when(r.ByCase, "that the test cases, or their clusters, are independent, "+
					"and played no part in choosing the models;"),
				when(r.Cluster != "", "that replicates with a different "+r.Cluster+" are independent;"),
				when(r.Penalties != nil,
					"that each noise block was generated independently of the outcome and of all other blocks;"),
				when(r.Coverage.Cases != audit.Verified,
					"that cells paired on a split were evaluated on the same cases, where those are not recorded;"),
				[]string{"that nothing leaked from the test cases into training, " +
					"preprocessing or tuning by a route that is not recorded."},
			)),
		})
}

func changedAndHeld(c *query.Comparisons) (changed, held string) {
	switch c.Kind {
	case query.Interaction:
		return fmt.Sprintf("the %s in which a contrast is made",
			c.Across), "both strategies" + either(isRole(c.Across), "", ", the family") + ", and the noise block"
	case query.Penalty:
		return "whether the noise block is added", "the family and the strategy"
	case query.PenaltyInteraction:
		if !isRole(c.Across) {
			return "the " + axisName(c.Across), "the family and the strategy"
		}
		return fmt.Sprintf("the %s that the noise block is added to",
			c.Across), fmt.Sprintf("the %s and the noise block", other(c.Across))
	}
	return "the " + string(c.Across), fmt.Sprintf("the %s and the noise block", other(c.Across))
}

func limits(r *query.Report) []render.Block {
	return []render.Block{render.Heading{Text: "Limits", ID: "limits"}, render.List(slices.Concat(
		[]string{
			"These are results under this benchmark: its data, models, tuning and metrics. " +
				"They are not causal claims about the predictors, nor universal claims about the methods.",
			"A small p-value is not practical importance. Read the size of the difference and its interval.",
			"An inconclusive row does not show that two models are alike. Only a margin, best set in advance, " +
				"can show that.",
		},
		when(r.ByCase, "Another training set would give other models. These intervals do not allow for that."),
		when(r.Contrasts != nil,
			"A gain in one family, strategy or condition does not say that another would gain as much."),
		when(r.Penalties != nil, "A gain from a noise block is only an apparent improvement, "+
			"and does not show that the block holds signal."),
	))}
}

// hashesShown keeps a run of thousands of jobs from filling pages with hashes.
const hashesShown = 20

func provenance(r *query.Report, version string) []render.Block {
	plan := "none"
	if r.Plan != nil {
		plan = "stored " + toTheSecond(r.Plan.At)
	}
	seed := fmt.Sprint(r.Seed)
	if r.Method != query.Bootstrap {
		seed += " (this method draws no random numbers)"
	}
	blocks := []render.Block{render.Heading{Text: "Provenance", ID: "provenance"}, render.List{
		"Version: " + joined(" ", "ceteris", version), "Benchmark: " + r.Benchmark, "Seed: " + seed, "Plan: " + plan,
	}}
	blocks = append(blocks, selectionBlocks(r.Context)...)
	for _, run := range r.Runs {
		lines := when(run.Arguments != "", run.Arguments)
		for _, f := range run.Files[:min(len(run.Files), hashesShown)] {
			lines = append(lines, fmt.Sprintf("%s (%s)", f.Path, record.Count(f.Size, "byte")), "sha256 "+f.SHA256)
		}
		if rest := len(run.Files) - hashesShown; rest > 0 {
			lines = append(lines, "and "+record.Count(rest, "more file")+"; the report as JSON lists them all")
		}
		blocks = append(blocks, render.Paragraph(joined(" ",
			either(run.At == "", "Read straight from files:", fmt.Sprintf("Run %d, %s at %s:", run.ID, run.Command,
				toTheSecond(run.At))),
			record.Count(run.Added,
				"score")+" added"+either(run.Replaced > 0, ", "+whole(run.Replaced)+" replaced.", "."),
			either(run.Note == "", "", "Note: "+run.Note))))
		blocks = append(blocks, when[render.Block](len(lines) > 0, render.Code(lines))...)
	}
	return blocks
}
