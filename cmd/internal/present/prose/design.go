package prose

import (
	"cmp"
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
		tables.Label("what changed", changed),
		tables.Label("what was held fixed", func(c *query.Comparisons) string { return heldFixed(r, c) }),
	}}
	parts := view.ComparisonsOf(r)
	complete := "The audit found a result for every compared cell on every replicate and split."
	if r.OwnSplits {
		complete = "The audit found every compared cell in every replicate, each with splits of its own."
	}
	if r.Drop != "" {
		complete = fmt.Sprintf("The audit found every compared cell; incomplete %s were left out, row by row.", r.Drop)
	}
	return slices.Concat(
		[]render.Block{
			render.Heading{Text: "Design", ID: "design"},
			render.Heading{Text: "What was held fixed, and what changed?"},
			render.Paragraph(pairing(r)),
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
					"that cells paired on a "+list.Either(r.OwnSplits, "replicate", "split")+
						" were evaluated on the same cases, where those are not recorded;"),
				[]string{"that nothing leaked from the test cases into training, " +
					"preprocessing or tuning by a route that is not recorded."},
			)),
		})
}

// pairing says which scores were subtracted from which.
func pairing(r *query.Report) string {
	acrossLevels := slices.ContainsFunc(view.ComparisonsOf(r), func(c *query.Comparisons) bool {
		return c.Kind.Between() && !phrase.IsRole(c.Across) && c.Across != query.NoiseBlocks
	})
	return "Each difference is taken between two scores of one metric" +
		list.Either(len(r.Factors) > 0, " and one condition", "") + ", on the same replicate" +
		list.Either(r.OwnSplits, ".", " and split.") +
		list.Either(acrossLevels, " An interaction then compares such differences between conditions.", "")
}

func changed(c *query.Comparisons) string {
	if c.WholeModels() {
		return "the whole model: its family and its strategy"
	}
	across := "the " + phrase.AxisName(c.Across)
	switch c.Kind {
	case query.Interaction:
		return across + " in which a contrast is made"
	case query.Blocks:
		return "whether one block is among the predictors"
	case query.Penalty:
		return "whether the noise block is added"
	case query.PenaltyInteraction:
		return across + list.Either(phrase.IsRole(c.Across), " that the noise block is added to", "")
	}
	return across
}

// heldFixed names only what the study has: no noise block unless a compared cell has one, and no family or strategy
// unless one was recorded.
func heldFixed(r *query.Report, c *query.Comparisons) string {
	var held []string
	for _, role := range phrase.ModelRoles(list.Pointers(r.Cells.Rows), view.CellModel) {
		switch {
		case c.WholeModels() && role.Head != phrase.NoiseBlock:
		case c.Kind == query.Blocks && role.Head == string(query.Strategies):
			held = append(held, "the other blocks")
		case c.Kind != query.Penalty && role.Head == phrase.AxisName(c.Across):
		case role.Head == string(query.Strategies) && c.Kind == query.Interaction:
			held = append(held, "both strategies")
		case role.Head != phrase.NoiseBlock || c.Kind != query.Penalty && slices.ContainsFunc(c.Rows,
			func(e estimate) bool { return e.NoiseBlock != record.NoNoise }):
			held = append(held, "the "+role.Head)
		}
	}
	return cmp.Or(phrase.InWords(held), "the data")
}
