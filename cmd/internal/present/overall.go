package present

import (
	"fmt"
	"math"
	"slices"

	"ceteris/cmd/internal/render"
	"ceteris/query"
	"ceteris/store/record"
)

type overallTest = query.OverallTest

// Overall presents the overall tests of an interaction on their own.
func Overall(c *query.Comparisons) *render.Document {
	return fragment(c.Context, aboutComparisons(c), overallRecords(c), func() (blocks []render.Block) {
		if len(c.Overall) == 0 {
			return []render.Block{render.Paragraph(fmt.Sprintf(
				"An overall test needs three or more %s. With two, the interaction itself is that test.",
				plural(c.Across)))}
		}
		for _, tests := range groupBy(pointers(c.Overall), func(t *overallTest) string { return t.Metric }) {
			blocks = append(blocks, overallTables(c, tests, c.Factors)...)
		}
		return blocks
	})
}

func overallQuantity(c *query.Comparisons, t *overallTest) string {
	if c.Kind == query.PenaltyInteraction {
		return "the noise penalty"
	}
	return "the change from " + t.Baseline
}

// overallTables is a table of tests that share a metric, or nothing if there are none.
func overallTables(c *query.Comparisons, tests []*overallTest, factors []string) []render.Block {
	if len(tests) == 0 {
		return nil
	}
	group := func(t *overallTest) query.Group { return t.Group }
	l := layout[*overallTest]{
		columns: slices.Concat(
			roleColumns(modelRoles(tests, func(t *overallTest) record.Model { return t.Model })),
			varying(tests, number("data sets", func(t *overallTest) string { return whole(t.Replicates) })),
			[]column[*overallTest]{
				number(plural(c.Across), func(t *overallTest) string { return whole(t.Levels) }),
				number("F", func(t *overallTest) string { return digits(-2).plain(t.Statistic) }),
				number("df", degrees),
				number("ε", func(t *overallTest) string { return digits(-2).plain(t.Epsilon) }),
				number("p", func(t *overallTest) string { return pValue(t.PValue) }),
			},
			when(c.Adjust != query.NoAdjustment,
				number("adjusted p", func(t *overallTest) string { return pValue(t.PAdjusted) })),
			[]column[*overallTest]{
				{render.Column{Head: "verdict"}, func(t *overallTest) render.Cell { return verdictCell(t.Verdict) }},
			}),
		notes: func(t *overallTest) []string { return footnotes(t.Caveats) },
	}
	return []render.Block{l.byCondition(factors, tests, group).table(
		fmt.Sprintf("%s: overall test that %s differs among %s", metricPhrase(tests, group),
			overallQuantity(c, tests[0]), plural(c.Across)),
		independence(mapped(tests, func(t *overallTest) int { return t.Replicates }))+
			"; repeated-measures F with the Greenhouse–Geisser correction.",
		tests)}
}

func degrees(t *overallTest) string {
	return joined(", ", digits(-1).plain(t.DF1), digits(-1).plain(t.DF2))
}

// Beside CSV, more overall tests than this would bury the other remarks.
const overallRemarksShown = 20

func overallRemarks(c *query.Comparisons) []string {
	tests := pointers(c.Overall)
	roles := modelRoles(tests, func(t *overallTest) record.Model { return t.Model })
	lines := mapped(tests[:min(len(tests), overallRemarksShown)], func(t *overallTest) string {
		result := "not tested"
		if !math.IsNaN(t.PValue) {
			result = fmt.Sprintf("F(%s) = %s, %s", degrees(t), digits(-2).plain(t.Statistic), pClause(t.PValue))
		}
		return fmt.Sprintf("Overall test among %s (%s): %s", record.Count(t.Levels, string(c.Across)),
			joined("; ", t.Metric, t.Condition.String(), name(roles, t)), result)
	})
	if rest := len(tests) - len(lines); rest > 0 {
		lines = append(lines, "There are "+whole(rest)+" more: --overall gives them all as a table.")
	}
	return lines
}
