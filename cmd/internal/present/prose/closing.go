package prose

import (
	"fmt"
	"slices"

	"ceteris/cmd/internal/list"
	"ceteris/cmd/internal/present/phrase"
	"ceteris/cmd/internal/present/tables"
	"ceteris/cmd/internal/present/view"
	"ceteris/cmd/internal/render"
	"ceteris/query"
	"ceteris/query/audit"
	"ceteris/store/record"
)

// Design says what was held fixed and what changed, and how much of that the data shows.
func Design(r *query.Report) []render.Block {
	held := tables.Layout[*query.Comparisons]{Columns: []tables.Column[*query.Comparisons]{
		tables.Label("comparison", func(c *query.Comparisons) string { return string(c.Kind) }),
		tables.Label("what changed", func(c *query.Comparisons) string {
			changed,
				_ := changedAndHeld(c)
			return changed
		}),
		tables.Label("what was held fixed", func(c *query.Comparisons) string {
			_,
				fixed := changedAndHeld(c)
			return fixed
		}),
	}}
	parts := view.ComparisonsOf(r)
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
		list.When[render.Block](len(parts) > 0, held.Table("", "", parts)),
		list.When[render.Block](r.Rankings != nil, render.Paragraph("A ranking compares whole models, "+
			"so it cannot attribute a lead to the family or the strategy.")),
		[]render.Block{
			render.Heading{Text: "Which design checks were verified?"},
			render.Paragraph(complete + " It can check the rest only as far as the data records it."),
			tables.Coverage(r.Coverage),
			render.Paragraph("The data cannot show, and this report assumes:"),
			render.List(slices.Concat(
				list.When(r.OverReplicates(), "that the replicates are independent data sets;"),
				list.When(r.ByCase, "that the test cases, or their clusters, are independent, "+
					"and played no part in choosing the models;"),
				list.When(r.Cluster != "", "that replicates with a different "+r.Cluster+" are independent;"),
				list.When(r.Penalties != nil,
					"that each noise block was generated independently of the outcome and of all other blocks;"),
				list.When(r.Coverage.Cases != audit.Verified,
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
				c.Across), "both strategies" + list.Either(phrase.IsRole(c.Across), "", ", the family") +
				", and the noise block"
	case query.Penalty:
		return "whether the noise block is added", "the family and the strategy"
	case query.PenaltyInteraction:
		if !phrase.IsRole(c.Across) {
			return "the " + phrase.AxisName(c.Across), "the family and the strategy"
		}
		return fmt.Sprintf("the %s that the noise block is added to",
			c.Across), fmt.Sprintf("the %s and the noise block", c.Across.Other())
	}
	return "the " + string(c.Across), fmt.Sprintf("the %s and the noise block", c.Across.Other())
}

// Limits says what a report's results do not show.
func Limits(r *query.Report) []render.Block {
	return []render.Block{render.Heading{Text: "Limits", ID: "limits"}, render.List(slices.Concat(
		[]string{
			"These are results under this benchmark: its data, models, tuning and metrics. " +
				"They are not causal claims about the predictors, nor universal claims about the methods.",
			"A small p-value is not practical importance. Read the size of the difference and its interval.",
			"An inconclusive row does not show that two models are alike. Only a margin, best set in advance, " +
				"can show that.",
		},
		list.When(r.ByCase, "Another training set would give other models. These intervals do not allow for that."),
		list.When(r.Contrasts != nil,
			"A gain in one family, strategy or condition does not say that another would gain as much."),
		list.When(r.Penalties != nil, "A gain from a noise block is only an apparent improvement, "+
			"and does not show that the block holds signal."),
	))}
}

// hashesShown keeps a run of thousands of jobs from filling pages with hashes.
const hashesShown = 20

// Provenance lists the version, the plan and the runs that a report rests on.
func Provenance(r *query.Report, version string) []render.Block {
	plan := "none"
	if r.Plan != nil {
		plan = "stored " + phrase.ToTheSecond(r.Plan.At)
	}
	seed := fmt.Sprint(r.Seed)
	if r.Method != query.Bootstrap {
		seed += " (this method draws no random numbers)"
	}
	blocks := []render.Block{render.Heading{Text: "Provenance", ID: "provenance"}, render.List{
		"Version: " + list.Join(" ", "ceteris", version), "Benchmark: " + r.Benchmark, "Seed: " + seed, "Plan: " + plan,
	}}
	blocks = append(blocks, SelectionBlocks(r.Context)...)
	for _, run := range r.Runs {
		lines := list.When(run.Arguments != "", run.Arguments)
		for _, f := range run.Files[:min(len(run.Files), hashesShown)] {
			lines = append(lines, fmt.Sprintf("%s (%s)", f.Path, record.Count(f.Size, "byte")), "sha256 "+f.SHA256)
		}
		if rest := len(run.Files) - hashesShown; rest > 0 {
			lines = append(lines, "and "+record.Count(rest, "more file")+"; the report as JSON lists them all")
		}
		blocks = append(blocks, render.Paragraph(list.Join(" ",
			list.Either(run.At == "", "Read straight from files:", fmt.Sprintf("Run %d, %s at %s:", run.ID, run.Command,
				phrase.ToTheSecond(run.At))),
			record.Count(run.Added,
				"score")+" added"+list.Either(run.Replaced > 0, ", "+phrase.Whole(run.Replaced)+" replaced.", "."),
			list.Either(run.Note == "", "", "Note: "+run.Note))))
		blocks = append(blocks, list.When[render.Block](len(lines) > 0, render.Code(lines))...)
	}
	return blocks
}
