package view

import (
	"fmt"
	"slices"

	"ceteris/cmd/internal/list"
	"ceteris/cmd/internal/present/phrase"
	"ceteris/query"
	"ceteris/store/record"
)

// ComparisonsOf lists the comparisons that a report has.
func ComparisonsOf(r *query.Report) []*query.Comparisons {
	return list.Filter([]*query.Comparisons{
		r.Contrasts, r.Interactions, r.Blocks, r.Penalties, r.PenaltyInteractions,
	}, func(c *query.Comparisons) bool { return c != nil })
}

// Topic is one of the comparisons.
type Topic struct {
	*query.Comparisons
	ID    string
	Views []Comparison
}

// Anchors begins the anchors of the rows of the topic's table with this index.
func (t Topic) Anchors(metric int) string { return fmt.Sprintf("%s-%d", t.ID, metric+1) }

// OverallAlone is the overall tests, by metric, of an interaction whose pairs were left out.
func (t Topic) OverallAlone() [][]*query.OverallTest {
	tests := list.When(len(t.Rows) == 0, list.Pointers(t.Overall)...)
	return list.GroupBy(tests, func(test *query.OverallTest) string { return test.Metric })
}

// Title heads the topic's tables.
func (t Topic) Title() string {
	switch t.Kind {
	case query.Interaction:
		return "Interactions"
	case query.Blocks:
		return "Blocks"
	case query.Penalty:
		return "Noise penalties"
	case query.PenaltyInteraction:
		return "Interactions of noise"
	}
	return "Contrasts"
}

// Baseline names what the topic subtracts.
func (t Topic) Baseline() string {
	switch {
	case t.WholeModels():
		return OneModel(&t.Rows[0], t.BestOf)
	case len(t.BestOf) > 0:
		return "the best of " + phrase.InWords(t.BestOf)
	case len(t.Rows) > 0:
		return t.Rows[0].Baseline
	case len(t.Overall) > 0:
		return t.Overall[0].Baseline
	}
	return "the baseline"
}

// Question is what a comparison answers.
func (t Topic) Question() string {
	across := list.Either(phrase.IsRole(t.Across) || t.Across == query.NoiseBlocks, "the ", "") +
		phrase.AxisName(t.Across)
	beat, cost := "beat", "cost"
	if !t.Directed() {
		beat, cost = "differ from", "effect"
	}
	switch t.Kind {
	case query.Interaction:
		return fmt.Sprintf("Does the change from %s depend on %s?", t.Baseline(), across)
	case query.Blocks:
		return "What does each block add?"
	case query.Penalty:
		return list.Either(t.Directed(), "What does a block of pure noise cost?",
			"What does a block of pure noise change?")
	case query.PenaltyInteraction:
		return fmt.Sprintf("Does the %s of noise depend on %s?", cost, across)
	}
	if t.WholeModels() {
		return fmt.Sprintf("Comparing whole models, does any %s %s?", beat, t.Baseline())
	}
	question, held := fmt.Sprintf("does another %s %s %s?", t.Across, beat, t.Baseline()), t.Across.Other()
	if !slices.ContainsFunc(t.Rows, func(e estimate) bool { return held.Of(e.Model) != record.DefaultLabel }) {
		return phrase.Capitalised(question) // the study has none to hold fixed
	}
	return fmt.Sprintf("With the %s held fixed, %s", held, question)
}
