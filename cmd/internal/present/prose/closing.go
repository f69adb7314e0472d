package prose

import (
	"fmt"
	"slices"

	"ceteris/cmd/internal/list"
	"ceteris/cmd/internal/present/phrase"
	"ceteris/cmd/internal/render"
	"ceteris/query"
	"ceteris/store/record"
)

// Limits says what a report's results do not show.
func Limits(r *query.Report) []render.Block {
	return []render.Block{render.Heading{Text: "Limits", ID: "limits"}, render.List(slices.Concat(
		[]string{
			"These are results under this benchmark: its data, models, tuning and metrics. " +
				"They are not causal claims about the predictors, nor universal claims about the methods.",
			"A small p-value is not practical importance. Read the size of the difference and its interval.",
			"An inconclusive row does not show that two models are alike. Only a margin can show that, " +
				"and it should be set in advance.",
		},
		list.When(r.ByCase, "Another training set would give other models. These intervals do not allow for that."),
		list.When(r.Contrasts != nil,
			"A difference in one family, strategy or condition does not say that another would show the same."),
		list.When(r.Penalties != nil && r.Penalties.Directed(),
			"A gain from a noise block is only an apparent improvement, "+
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
		var lines []string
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
		blocks = append(blocks, list.When[render.Block](run.Arguments != "",
			render.Pasteable{Lead: "Command:", Command: "ceteris " + run.Arguments})...)
		blocks = append(blocks, list.When[render.Block](len(lines) > 0, render.Code(lines))...)
	}
	return blocks
}
