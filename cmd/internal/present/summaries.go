package present

import (
	"fmt"
	"slices"

	"ceteris/query"
	"ceteris/query/contrast"
	"ceteris/query/infer"
	"ceteris/store/record"
)

// summaryViews divides a view's summaries into those that share a table: the averages, the trends, and the averages'
// trends.
func (v view) summaryViews() []view {
	return mapped(groupBy(v.summaries, v.joining), func(rows []*estimate) view {
		part := v
		part.rows, part.summaries, part.overall, part.wording = rows, nil, nil, wordingOf(v.of, rows)
		part.factors = filtered(v.factors, func(factor string) bool {
			return slices.ContainsFunc(rows, func(e *estimate) bool { return e.Condition.Value(factor) != "" })
		})
		part.subtraction += ", " + v.joining(rows[0])
		if part.reading = ""; rows[0].Summary == query.Trend {
			part.term, part.reference = "", ""
			part.reading = "A slope is that of a straight line through the levels' estimates. " +
				"It does not show that they lie on one."
		}
		return part
	})
}

// joining is "averaged over n (100, 400)" or "slope per doubling of n".
func (v view) joining(e *estimate) string {
	averaged := filtered(v.of.Averaged, func(d contrast.Dimension) bool {
		return d.Axis.Level(e.Model, e.Condition) == "" && (e.Summary == query.Average || d.Axis != v.of.Trend.Axis)
	})
	return joined(", ",
		either(len(averaged) > 0, "averaged over "+averagedOver(averaged), ""),
		either(e.Summary == query.Trend, "slope "+slopePhrase(v.of), ""))
}

func slopePhrase(c *query.Comparisons) string {
	return either(c.TrendScale == query.Log2, "per doubling of ", "per unit of ") + axisName(c.Trend.Axis)
}

func consistencyWords(e *estimate) string {
	return map[infer.Consistency]string{
		infer.SameSign: "all agree", infer.SignChanges: "signs differ", infer.Unresolved: "unresolved",
	}[e.Consistency]
}

const (
	signChanges = "This average hides a change of sign: " +
		"the difference is shown to be positive at some levels and negative at others. Read their rows."
	unresolved = "Unresolved: not every level shows a difference on its own, so the average may not hold at each."
)

// signChangeRemarks says, beside CSV, which averages hide a change of sign.
func signChangeRemarks(c *query.Comparisons) []string {
	hiding := filtered(pointers(c.Summaries), func(e *estimate) bool { return e.Consistency == infer.SignChanges })
	names := mapped(hiding, func(e *estimate) string {
		return joined(" ", e.Metric, e.Family, e.Strategy, either(e.NoiseBlock == record.NoNoise, "", e.NoiseBlock),
			e.Condition.String())
	})
	return when(len(names) > 0, fmt.Sprintf("The sign changes between the levels of %s: %s.",
		record.Count(len(names), "average"), record.List(names, 5)))
}
