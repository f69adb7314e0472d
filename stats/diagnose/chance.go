package diagnose

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"ceteris/stats"
	"ceteris/stats/metric"
)

// BelowChance reports an AUC or C-index that is clearly and consistently under 0.5, as when the sign of a risk is
// reversed. It returns the mean.
//
// Cross-validation biases a useless model downward, so "clearly" is under 0.45, and "consistently" is a standard
// deviation under 0.47. Chance must also be ruled out, among all the cells that could be useless.
func (s Study) BelowChance(cell int) (mean float64, found bool) {
	if !s.Metric.traits.Concordance {
		return 0, false
	}
	scores, unit := s.Cells[cell], 1.0
	if mean = meanOf(scores); mean > 1 {
		unit = 100
	}
	if !(mean < 0.45*unit) || unit == 100 && s.Scale(cell).isMixed() {
		return 0, false
	}
	// Splits of one data set are alike, so they count for less: as folds of five do in the corrected t.
	units, overlap := ordered(s.replicateMeans(scores)), 0.0
	if len(units) == 1 {
		units, overlap = ordered(slices.Clone(scores)), 0.25
	}
	for i := range units {
		units[i] /= unit
	}
	t := stats.CorrectedT(units, overlap)
	if t.Mean >= 0.45 || t.Mean+stats.SD(units) > 0.47 || overlap > 0 && t.Mean > 0.4 {
		return 0, false
	}
	// A few scores say little about their spread, but no useless model scatters more than on 20 cases.
	const widestSD, narrowestSD = 0.14, 0.01
	share := math.Sqrt(min(1, 1/float64(len(units))+overlap))
	p := distuv.UnitNormal.CDF((t.Mean - 0.5) / (widestSD * share))
	if len(units) > 1 {
		t.StdError = max(t.StdError, narrowestSD*share)
		p = min(p, t.PBelow(0.47))
	}
	return t.Mean * unit, s.beyondChance(cell, unit, p)
}

// BelowChanceOn is BelowChance for models that were all scored on one test set, with these outcomes. There a useless
// model's AUC has the variance (n+1)/(12·n₁·n₀) of Mann and Whitney, and its C-index about 1/(8·events).
func (s Study) BelowChanceOn(cell int, outcomes []metric.Column) (mean float64, found bool) {
	if !s.Metric.traits.Concordance || len(outcomes) == 0 {
		return 0, false
	}
	count := func(c metric.Column, v float64) float64 { return float64(len(c.Values) - len(without(c.Values, v))) }
	n, first := float64(len(outcomes[0].Values)), count(outcomes[0], outcomes[0].Values[0])
	variance := (n + 1) / (12 * first * (n - first))
	if i := slices.IndexFunc(outcomes, func(c metric.Column) bool { return c.Name == metric.Event }); i >= 0 {
		variance = 1 / (8 * (n - count(outcomes[i], 0)))
	}
	mean = meanOf(s.Cells[cell])
	return mean, mean < 0.45 && s.beyondChance(cell, 1, distuv.UnitNormal.CDF((mean-0.5)/math.Sqrt(variance)))
}

// beyondChance reports whether p is small enough, given how many other cells could be of useless models too.
func (s Study) beyondChance(cell int, unit, p float64) bool {
	peers, useless := s.peers(cell), 0
	for _, peer := range peers {
		if meanOf(peer) < 0.56*unit {
			useless++
		}
	}
	return p*float64(1+4*useless*len(s.Cells)/max(1, len(peers))) < 0.002
}
