// Package prose writes the sentences of a report, and the remarks beside a table.
package prose

import (
	"fmt"
	"math"

	"ceteris/cmd/internal/list"
	"ceteris/cmd/internal/present/phrase"
	"ceteris/cmd/internal/render"
	"ceteris/query"
	"ceteris/query/infer"
	"ceteris/store/record"
)

type (
	cell        = query.CellSummary
	estimate    = query.Estimate
	overallTest = query.OverallTest
)

// Remarks is what every output repeats about how it was asked, so that no exclusion is invisible.
// It never says when a plan was stored: the same data must give the same bytes.
func Remarks(c query.Context) []string {
	return append(list.When(len(c.Selection) > 0, "Selection: "+phrase.Selection(c.Selection)), Sentences(c)...)
}

// Sentences is a question's notes, and how it stands to the plan.
func Sentences(c query.Context) []string {
	lines := list.Map(c.Notes, phrase.Spelled)
	if c.Plan == nil {
		return lines
	}
	subject := list.Either(c.Plan.Amendments == 0, "The plan", "The plan has "+record.Count(c.Plan.Amendments,
		"amendment")+"; the version in force")
	lines = append(lines, subject+" was stored "+list.Either(c.Plan.BeforeResults, "before", "after")+
		" the first result.")
	for _, departure := range c.Plan.Departures {
		lines = append(lines, "Departure from the plan: "+phrase.Spelled(departure)+".")
	}
	return lines
}

// SelectionBlocks repeats the selection, so that it can be pasted.
func SelectionBlocks(c query.Context) []render.Block {
	return list.When[render.Block](len(c.Selection) > 0,
		render.Pasteable{Lead: "Selection:", Command: phrase.Selection(c.Selection)})
}

// Beside CSV, more overall tests than this would bury the other remarks.
const overallRemarksShown = 20

// OverallRemarks gives the overall tests in words, beside CSV.
func OverallRemarks(c *query.Comparisons) []string {
	tests := list.Pointers(c.Overall)
	roles := phrase.ModelRoles(tests, func(t *overallTest) record.Model { return t.Model })
	lines := list.Map(tests[:min(len(tests), overallRemarksShown)], func(t *overallTest) string {
		result := "not tested"
		if !math.IsNaN(t.PValue) {
			result = fmt.Sprintf("F(%s) = %s, %s", phrase.Degrees(t), phrase.Digits(-2).Plain(t.Statistic),
				phrase.PClause(t.PValue))
		}
		return fmt.Sprintf("Overall test among %s (%s): %s", record.Count(t.Levels, string(c.Across)),
			list.Join("; ", t.Metric, t.Condition.String(), phrase.Name(roles, t)), result)
	})
	if rest := len(tests) - len(lines); rest > 0 {
		lines = append(lines, "There are "+phrase.Whole(rest)+" more: --overall gives them all as a table.")
	}
	return lines
}

// SignChangeRemarks says, beside CSV, which averages hide a change of sign.
func SignChangeRemarks(c *query.Comparisons) []string {
	hiding := list.Filter(list.Pointers(c.Summaries),
		func(e *estimate) bool { return e.Consistency == infer.SignChanges })
	names := list.Map(hiding, func(e *estimate) string {
		return list.Join(" ", e.Metric, e.Family, e.Strategy,
			list.Either(e.NoiseBlock == record.NoNoise, "", e.NoiseBlock),
			e.Condition.String())
	})
	return list.When(len(names) > 0, fmt.Sprintf("The sign changes between the levels of %s: %s.",
		record.Count(len(names), "average"), record.List(names, 5)))
}
