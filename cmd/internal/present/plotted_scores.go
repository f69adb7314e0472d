package present

import (
	"cmp"
	"math"
	"slices"

	"ceteris/cmd/internal/chart"
	"ceteris/query"
	"ceteris/stats/metric"
)

// scoreAxis is for values in a metric's own direction.
func scoreAxis(label string, higherIsBetter bool) chart.Axis {
	if higherIsBetter {
		return chart.Axis{Label: label, Above: "better"}
	}
	return chart.Axis{Label: label, Below: "better"}
}

// plottedCells is cells that share a metric.
func plottedCells(cells []*cell, factors []string, style Style) plotted {
	higher := cells[0].Better == metric.Higher
	p := plotted{
		kind: "cells", quantity: metricPhrase(cells, cellGroup) + ": each cell's mean", factors: factors,
		axis: scoreAxis("mean", higher), higherIsBetter: higher, format: cellFormat(cells, style),
		interval: "Monte Carlo standard error on each side",
	}
	if slices.ContainsFunc(cells, hasGaps) {
		p.axis.Note = unpairedMeans
	}
	p.rows, p.roles = dataOf(cells, modelRoles(cells, cellModel), func(c *cell) datum {
		return datum{
			Group: c.Group, Model: c.Model, value: c.Mean, low: c.Mean - c.MCSE, high: c.Mean + c.MCSE,
			standing: contender(c.MayBeBest, false), few: c.Complete <= fewReplicates, values: c.Values,
		}
	})
	return p
}

func contender(mayBeBest, withheld bool) chart.Standing {
	switch {
	case withheld:
		return chart.Withheld
	case mayBeBest:
		return chart.MayBeBest
	}
	return chart.Plain
}

// standing is an entry's. One replicate rules nothing out, and so marks nothing.
func (s standing) standing() chart.Standing {
	return contender(s.entry().MayBeBest && s.Replicates > 1, s.entry().Withheld)
}

// plottedRanks is the mean ranks, or else the mean scores, of rankings that share a metric.
func plottedRanks(r *query.Rankings, rankings []*query.Ranking, scores bool, style Style) plotted {
	rows := standingsOf(rankings...)
	p := plotted{
		kind: "ranks", quantity: metricPhrase(rankings, rankingGroup) + ": mean rank, where 1 is best",
		factors: r.Factors, axis: scoreAxis("mean rank", false), format: style.format(-2),
	}
	if scores {
		p.higherIsBetter = rankings[0].Better == metric.Higher
		p.axis = scoreAxis("mean", p.higherIsBetter)
	}
	// Each ranking has its own order, which those that stand side by side cannot share.
	slices.SortStableFunc(rows, func(a, b standing) int {
		return cmp.Or(a.Condition.Compare(b.Condition), a.model().Compare(b.model()))
	})
	p.rows, p.roles = dataOf(rows, modelRoles(rows, standing.model), func(s standing) datum {
		d := datum{
			Group: s.Group, Model: s.model(), value: s.entry().MeanRank, low: math.NaN(), high: math.NaN(),
			standing: s.standing(), few: s.Replicates <= fewReplicates, values: s.entry().Values,
		}
		if scores {
			d.value = s.entry().Mean
		}
		return d
	})
	return p
}
