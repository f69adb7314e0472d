package view

import (
	"slices"

	"ceteris/cmd/internal/chart"
	"ceteris/cmd/internal/list"
	"ceteris/cmd/internal/present/phrase"
	"ceteris/query"
	"ceteris/stats/metric"
	"ceteris/store/record"
)

// ScoreAxis is for values in a metric's own direction.
func ScoreAxis(label string, better metric.Direction) chart.Axis {
	return chart.Axis{
		Label: label, Below: list.Either(better == metric.Lower, "better", ""),
		Above: list.Either(better == metric.Higher, "better", ""),
	}
}

// CellValues is cells that share a metric.
func CellValues(cells []*cell, factors []string, style phrase.Style) Values {
	higher := cells[0].Better == metric.Higher
	p := Values{
		Kind: "cells", Quantity: phrase.Metric(cells, CellGroup) + ": each cell's mean", Factors: factors,
		Axis: ScoreAxis("mean", cells[0].Better), HigherIsBetter: higher, Format: CellFormat(cells, style),
		Interval: "Monte Carlo standard error on each side", Measure: phrase.Metric(cells, CellGroup),
		Mark: "mean", Each: "score of each data set", Display: style.Display,
	}
	if slices.ContainsFunc(cells, HasGaps) {
		p.Notes = []string{UnpairedMeans}
	}
	p.Rows, p.Roles = dataOf(cells, phrase.ModelRoles(cells, CellModel), func(c *cell) Datum {
		return Datum{
			Group: c.Group, Model: c.Model, Value: c.Mean, Low: c.Mean - c.MCSE, High: c.Mean + c.MCSE,
			Standing: contender(c.MayBeBest, false), Few: c.Complete <= FewReplicates, Values: c.Values, Cell: c,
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

// CellGroup is a cell's metric and condition.
func CellGroup(c *cell) query.Group { return c.Group }

// CellModel is a cell's model.
func CellModel(c *cell) record.Model { return c.Model }

// CellMetric names a cell's metric.
func CellMetric(c *cell) string { return c.Metric }

// CellCondition names a cell's condition.
func CellCondition(c *cell) string { return c.Condition.String() }

// UnpairedMeans warns of means that rest on different replicates.
const UnpairedMeans = "Some means lack replicates that others have, so their order can mislead."

// HasGaps reports whether a cell has failed or missing scores.
func HasGaps(c *cell) bool { return c.Failed+c.Missing > 0 }

// CellFormat writes means to the digit that their standard errors support.
func CellFormat(cells []*cell, style phrase.Style) phrase.Format {
	uncertainties := list.Map(cells, func(c *cell) float64 { return 2 * c.MCSE })
	return style.Format(phrase.DigitsFor(uncertainties, list.Map(cells, func(c *cell) float64 { return c.Mean })))
}
