package diagnose

import (
	"math"
	"slices"

	"ceteris/stats/metric"
)

// studyCoincidence is the chance below which a pattern that spans cells is taken to have a cause. A study has
// fewer chances to show one than to show a pattern in a cell.
const studyCoincidence = 3e-4

// CopiedThroughout finds replicates that are identical in every cell. Together, the cells can show that on scores
// too coarse for any one of them to.
func (s Study) CopiedThroughout() (Copy, bool) {
	t := newTally(s.replicates())
	defer t.release()
	var groups []group
	for i, scores := range s.Cells {
		s.addKeys(t.keys, scores)
		// The first cell or two nearly always tell every replicate apart.
		if i&(i+1) == 0 || i == len(s.Cells)-1 {
			if groups = t.group(); len(groups) == s.replicates() {
				return Copy{}, false
			}
		}
	}

	const enoughCells = 64
	s.Cells = s.Cells[:min(len(s.Cells), enoughCells)]
	n, kinds := s.replicates(), float64(len(groups))
	chances, written := s.tieChances(groups)
	for _, g := range groups {
		if g.count == 1 {
			continue
		}
		// Where even the distinct replicates could have met by chance, large groups are just common values.
		match := s.matchChance(int(g.first), chances, written)
		if match*kinds*(kinds-1)/2 > 0.1 {
			continue
		}
		if s.isUnlikelyGroup(g, match, studyCoincidence) {
			return Copy{int(g.first), int(g.second), n - len(groups)}, true
		}
	}
	return Copy{}, false
}

// tieChances estimates, for each cell, the chance that two unrelated replicates agree on one of its scores. Cells
// move together, so agreement is as likely as it is in the difference from any of the last few cells.
func (s Study) tieChances(groups []group) ([]float64, precision) {
	samples := make([][]float64, len(s.Cells))
	for c, scores := range s.Cells {
		samples[c] = s.sample(scores, groups)
	}
	pooled := distinct(samples...)
	step, written := scoreStep(pooled), precisionOf(pooled)
	if s.Metric.traits.Basis == unknownBasis && len(groups) > 1 && written.digits < mostDigits {
		step = smallestGap(pooled) // they may be rounded roots of counts
	}
	// Ratios of counts have no common step, and tie more often than their gaps suggest.
	var least float64
	ranks := s.Metric.traits.Basis == metric.Order
	if s.Metric.traits.ZeroIsDegenerate || ranks && s.Metric.fewCases(pooled) {
		least = tableChance
	} else if ranks {
		least = 0.001
	}
	chances := make([]float64, len(samples))
	for c, sample := range samples {
		chances[c] = max(least, tieChance(slices.Clone(sample), step))
		for _, earlier := range samples[max(0, c-3):c] {
			differences := make([]float64, len(sample))
			for i, v := range sample {
				differences[i] = v - earlier[i]
			}
			chances[c] = max(chances[c], tieChance(differences, step))
		}
	}
	return chances, written
}

// tieChance estimates the chance that two values like x are equal: one step's share of their spread, or the share of
// their pairs that are equal, if that is more. It sorts x.
func tieChance(x []float64, step float64) float64 {
	x = ordered(x)
	switch len(x) {
	case 0:
		return 1
	case 1: // nothing shows the spread, so suppose a tenth of the value
		return min(1, step/(0.1*math.Abs(x[0])))
	}
	return min(1, max(step/spreadOf(x), tieShare(x)))
}

// tieShare returns the share of the pairs of ordered values that are equal.
func tieShare(x []float64) float64 {
	ties, run := 0, 0
	for i := 1; i < len(x); i++ {
		if run++; x[i] != x[i-1] {
			run = 0
		}
		ties += run
	}
	return float64(2*ties) / float64(max(1, len(x)*(len(x)-1)))
}

// matchChance returns the chance that another replicate matches this one throughout. Each value counts once. One
// value alone, as when all of a replicate's fits were imputed, shows nothing; nor do two reference models.
func (s Study) matchChance(replicate int, chances []float64, written precision) float64 {
	chance, counted, plain := 1.0, map[float64]bool{}, true
	for c, scores := range s.Cells {
		for _, v := range s.of(scores, replicate) {
			if !math.IsNaN(v) && !atBound(v) && !counted[v] && !s.Metric.isChance(v, written) {
				counted[v], plain = true, plain && len(counted) < 2 && s.Metric.isPlain(v, written)
				chance *= min(1, max(chances[c], 3*written.round(v).step()/math.Abs(v))) // losses crowd toward 0
			}
		}
	}
	if len(counted) < 2 || plain {
		return 1
	}
	return chance
}
