package diagnose

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"ceteris/stats"
	"ceteris/stats/metric"
)

const (
	// clearlyBelow is what the mean is tested against, since cross-validation biases a useless model below 0.5.
	clearlyBelow = 0.46
	// chanceLevel is the one-sided level of that test.
	chanceLevel = 0.02
	// If half the models are within nearChance of 0.5, any of them could have had the bad luck. The level is then
	// divided by uselessCost times their number.
	nearChance, uselessCost = 0.1, 8
	// widestSD is how much a useless model's AUC varies on 20 cases. It stands in where a few scores say little.
	widestSD = 0.14
	// foldOverlap is n_test/n_train for the corrected t on the splits of one data set, as for five folds.
	foldOverlap = 0.25
)

// belowChance reports an AUC or C-index whose mean is significantly under 0.46, as when the sign of a risk is reversed.
func (s Study) belowChance(cell int, scores []float64) (mean float64, found bool) {
	unit := 1.0
	if mean = meanOf(scores); mean > 1 {
		unit = 100
	}
	if !(mean < clearlyBelow*unit) {
		return mean, false
	}
	units, overlap := without(s.replicateMeans(scores), math.NaN()), 0.0
	if len(units) == 1 {
		units, overlap = without(scores, math.NaN()), foldOverlap
	}
	t := stats.CorrectedT(units, overlap)
	given := func(variance float64) float64 {
		return distuv.UnitNormal.CDF((t.Mean/unit - clearlyBelow) / math.Sqrt(variance))
	}
	p := given(widestSD * widestSD * min(1, 1/float64(len(units))+overlap))
	if sd := stats.SD(units) / unit; len(s.Outcomes) > 0 {
		p = given(nullVariance(s.Outcomes))
	} else if byT := t.PBelow(clearlyBelow * unit); sd > widestSD || byT < p && len(units) >= variedScores {
		p = byT
	}
	useless, cells := 0, s.Cells[:min(len(s.Cells), sampled)]
	for i, other := range cells {
		useless += one(i != cell && math.Abs(meanOf(other)/unit-0.5) < nearChance)
	}
	if 2*useless >= len(cells) {
		p *= float64(uselessCost * useless)
	}
	return mean, p < chanceLevel
}

// nullVariance is that of a useless model on one test set: (n+1)/(12·n₁·n₀) for an AUC, after Mann and Whitney, and
// about 1/(8·events) for a C-index.
func nullVariance(outcomes []metric.Column) float64 {
	if i := slices.IndexFunc(outcomes, func(c metric.Column) bool { return c.Name == metric.Event }); i >= 0 {
		return 1 / (8 * float64(len(without(outcomes[i].Values, 0))))
	}
	classes := outcomes[0].Values
	n, rest := float64(len(classes)), float64(len(without(classes, classes[0])))
	return (n + 1) / (12 * rest * (n - rest))
}
