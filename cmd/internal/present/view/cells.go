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

// scaleWords are what a scale makes of a mean and of one data set's score, and the sentence that explains it.
var scaleWords = map[query.Scale]struct{ mean, each, meaning string }{
	"": {"mean", "score of each data set", ""},
	query.MinMax: {"mean scaled score", "scaled score of each data set",
		"Within each data set, the worst model is scaled to 0 and the best to 1."},
	query.RankScale: {"mean rank", "rank in each data set",
		"The models are ranked within each data set, and 1 is best."},
}

// CellValues is some of a result's cells, which share a metric.
func CellValues(of *query.Cells, cells []*cell, factors []string, style phrase.Style) Values {
	words, better := scaleWords[of.Scale], cells[0].Better
	p := Values{
		Kind: "cells", Measure: phrase.Metric(cells, CellGroup), Factors: factors, Mark: words.mean, Each: words.each,
		Axis: ScoreAxis(words.mean, better), HigherIsBetter: better == metric.Higher, Unitless: of.Scale != "",
		Interval: phrase.Method(query.T, of.Confidence), Format: CellFormat(cells, style),
		Order: of.Order, Display: style.Display,
		Basis: list.NonEmpty(phrase.Independence(list.Map(cells, func(c *cell) int { return len(c.Values) }))+".",
			words.meaning),
	}
	if p.Axis.Ranks = of.Scale == query.RankScale; of.Scale != "" {
		p.Measure = cells[0].Metric // the direction is the scale's
	}
	p.Quantity = p.Measure + ": each model's " + words.mean
	switch {
	case !slices.ContainsFunc(cells, HasGaps):
	case of.Scale != "":
		p.Notes = list.When(of.Drop != "", "Incomplete "+string(of.Drop)+" were left out for all models.")
	case of.Partial:
		p.Notes = []string{
			"Some fits are missing or failed, and each data set counts with the splits that its model has. " +
				"The means rest on different data, so their order can mislead.",
		}
	default:
		p.Notes = []string{"Some means lack replicates that others have, so their order can mislead."}
	}
	if of.OnFailure != "" && slices.ContainsFunc(cells, func(c *cell) bool { return c.Failed > 0 }) {
		p.Notes = append(p.Notes, list.Either(of.Scale != "", FallbackNote,
			"These means leave out the failed fits, to which the comparisons give a fallback's score."))
	}
	p.Rows, p.Roles = dataOf(cells, phrase.ModelRoles(cells, CellModel), func(c *cell) Datum {
		return Datum{
			Group: c.Group, Model: c.Model, Value: c.Mean, Low: c.ConfLow, High: c.ConfHigh, Values: c.Values, Cell: c,
			Standing: contender(c.MayBeBest, false), Few: len(c.Values) <= FewReplicates,
		}
	})
	return p
}

// Unmarked explains the cells that were not judged. Beside those that were, they would seem to be beaten.
func (p Values) Unmarked() []string {
	return list.When(slices.ContainsFunc(p.Rows, func(d *Datum) bool {
		return d.Cell != nil && !d.Cell.Judged && d.Better != metric.Neither
	}), "No model is marked where gaps or doubts leave no ranking.")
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

// HasGaps reports whether a cell has failed or missing scores.
func HasGaps(c *cell) bool { return c.Failed+c.Missing > 0 }

// CellFormat writes means to the digit that their standard errors support.
func CellFormat(cells []*cell, style phrase.Style) phrase.Format {
	uncertainties := list.Map(cells, func(c *cell) float64 { return 2 * c.MCSE })
	return style.Format(phrase.DigitsFor(uncertainties, list.Map(cells, func(c *cell) float64 { return c.Mean })))
}
