package view

import (
	"slices"

	"ceteris/cmd/internal/list"
	"ceteris/cmd/internal/present/phrase"
	"ceteris/query"
	"ceteris/query/contrast"
)

// SummaryViews divides a view's summaries into those that share a table: the averages, the trends, and the averages'
// trends.
func (v Comparison) SummaryViews() []Comparison {
	return list.Map(list.GroupBy(v.summaries, v.Joining), func(rows []*estimate) Comparison {
		part := v
		part.Rows, part.summaries, part.Overall, part.Wording = rows, nil, nil, namedWording(v.Of, rows, v.style)
		part.Factors = list.Filter(v.Factors, func(factor string) bool {
			return slices.ContainsFunc(rows, func(e *estimate) bool { return e.Condition.Value(factor) != "" })
		})
		part.subtraction += ", " + v.Joining(rows[0])
		if part.Reading = ""; rows[0].Summary == query.Trend {
			part.Term, part.Reference = "", ""
			part.Reading = "A slope is that of a straight line through the levels' estimates. " +
				"It does not show that they lie on one."
		}
		return part
	})
}

// Joining is "averaged over n (100, 400)" or "slope per doubling of n".
func (v Comparison) Joining(e *estimate) string {
	averaged := list.Filter(v.Of.Averaged, func(d contrast.Dimension) bool {
		return d.Axis.Level(e.Model, e.Condition) == "" && (e.Summary == query.Average || d.Axis != v.Of.Trend.Axis)
	})
	return list.Join(", ",
		list.Either(len(averaged) > 0, "averaged over "+phrase.AveragedOver(averaged), ""),
		list.Either(e.Summary == query.Trend, "slope "+phrase.Slope(v.Of), ""))
}

// Slopes is those of a view's summaries that are slopes, which cannot share an axis with its rows.
func (v Comparison) Slopes() []Comparison {
	return list.Filter(v.SummaryViews(), func(part Comparison) bool { return part.Rows[0].Summary == query.Trend })
}
