package grid

import (
	"math"
	"slices"
)

// Inapplicable reports a metric that has no meaning in the grid's condition, as an AUC has none for three classes. It
// is blank for every model there, selected or not, though none was marked as failed, and each of those fits has a
// result for another metric.
func (g *Grid) Inapplicable() bool {
	hasResult := func(c *Cell) bool {
		return len(c.Substituted) < len(c.At) && slices.ContainsFunc(c.Values, isNumber)
	}
	if len(g.Cells) == 0 || slices.ContainsFunc(g.Cells, hasResult) {
		return false
	}
	ids := make([]int32, len(g.Stored.Cells))
	for i, c := range g.Stored.Cells {
		ids[i] = c.ID
	}
	type fit struct {
		cell  int
		split int32
	}
	unexplained := map[fit]bool{}
	for cell, series := range g.sheet.Scores(g.Metric.ID, ids) {
		// With predictions, the cause may be a few cases without a value, which the audit names.
		if series.Marked || slices.ContainsFunc(series.Values, isNumber) || len(g.sheet.PredictionsOf(ids[cell])) > 0 {
			return false
		}
		for _, split := range series.Splits {
			unexplained[fit{cell, split}] = true
		}
	}
	for _, other := range g.Design.Study.Metrics {
		for cell, series := range g.sheet.Scores(other.ID, ids) {
			for i, split := range series.Splits {
				if isNumber(series.Values[i]) {
					delete(unexplained, fit{cell, split})
				}
			}
		}
	}
	return len(unexplained) == 0
}

func isNumber(x float64) bool { return !math.IsNaN(x) }
