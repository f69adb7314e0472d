package tables

import (
	"fmt"
	"slices"

	"ceteris/cmd/internal/list"
	"ceteris/cmd/internal/present/phrase"
	"ceteris/cmd/internal/render"
	"ceteris/query"
	"ceteris/store/record"
)

func overallQuantity(c *query.Comparisons, t *overallTest) string {
	if c.Kind == query.PenaltyInteraction {
		return "the noise penalty"
	}
	return "the change from " + t.Baseline
}

// Overall is a table of tests that share a metric, or nothing if there are none.
func Overall(c *query.Comparisons, tests []*overallTest, factors []string) []render.Block {
	if len(tests) == 0 {
		return nil
	}
	group := func(t *overallTest) query.Group { return t.Group }
	l := Layout[*overallTest]{
		Columns: slices.Concat(
			roleColumns(phrase.ModelRoles(tests, func(t *overallTest) record.Model { return t.Model })),
			varying(tests, number("data sets", func(t *overallTest) string { return phrase.Whole(t.Replicates) })),
			[]Column[*overallTest]{
				number(phrase.Plural(c.Across), func(t *overallTest) string { return phrase.Whole(t.Levels) }),
				number("F", func(t *overallTest) string { return phrase.Digits(-2).Plain(t.Statistic) }),
				number("df", phrase.Degrees),
				number("ε", func(t *overallTest) string { return phrase.Digits(-2).Plain(t.Epsilon) }),
				number("p", func(t *overallTest) string { return phrase.PValue(t.PValue) }),
			},
			list.When(c.Adjust != query.NoAdjustment,
				number("adjusted p", func(t *overallTest) string { return phrase.PValue(t.PAdjusted) })),
			[]Column[*overallTest]{
				{render.Column{Head: "verdict"}, func(t *overallTest) render.Cell { return VerdictCell(t.Verdict) }},
			}),
		notes: func(t *overallTest) []string { return phrase.Footnotes(t.Caveats) },
	}
	return []render.Block{l.byCondition(factors, tests, group).Table(
		fmt.Sprintf("%s: overall test that %s differs among %s", phrase.Metric(tests, group),
			overallQuantity(c, tests[0]), phrase.Plural(c.Across)),
		phrase.Independence(list.Map(tests, func(t *overallTest) int { return t.Replicates }))+
			"; repeated-measures F with the Greenhouse–Geisser correction.",
		tests)}
}
