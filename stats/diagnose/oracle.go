package diagnose

import (
	"math"

	"ceteris/stats"
	"ceteris/stats/metric"
)

// Oracle finds the rivals among which a cell seems picked on the test data: on every split, or in every replicate's
// mean, it equals the best of them, which one varies, and the values are too fine for that to be chance. It returns
// nil if there are none.
func (s Study) Oracle(cell int, rivals [][]float64) (candidates []int) {
	baseline, lowerIsBetter := s.Cells[cell], s.Metric.traits.Better == metric.Lower
	if candidates = pickedAmong(baseline, rivals, lowerIsBetter); candidates != nil || len(baseline) == s.replicates() {
		return candidates
	}
	// A rival that was picked for a whole replicate has the same scores there.
	means, sharing := make([][]float64, len(rivals)), 0
	for i, rival := range rivals {
		if s.sharesReplicate(baseline, rival) {
			means[i], sharing = s.replicateMeans(rival), sharing+1
		}
	}
	if sharing < 2 {
		return nil
	}
	return pickedAmong(s.replicateMeans(baseline), means, lowerIsBetter)
}

// sharesReplicate reports whether two cells have the same first score in some replicate.
func (s Study) sharesReplicate(a, b []float64) bool {
	for _, first := range s.Starts[:s.replicates()] {
		if first < len(a) && nearlyEqual(a[first], b[first]) {
			return true
		}
	}
	return false
}

func pickedAmong(baseline []float64, rivals [][]float64, lowerIsBetter bool) (indexes []int) {
	var candidates [][]float64
	for i, rival := range rivals {
		if sometimesPicked(baseline, rival, lowerIsBetter) {
			indexes, candidates = append(indexes, i), append(candidates, rival)
		}
	}
	if len(candidates) < 2 || !isAlwaysOneOf(baseline, candidates) {
		return nil
	}
	return indexes
}

// isAlwaysOneOf reports whether the baseline equals a candidate everywhere, beyond chance.
func isAlwaysOneOf(baseline []float64, candidates [][]float64) bool {
	var picks []pick
	var scores []float64
	for i, best := range baseline {
		if math.IsNaN(best) {
			continue
		}
		p, gap := pick{lead: math.Inf(1)}, false
		for _, candidate := range candidates {
			switch v := candidate[i]; {
			case math.IsNaN(v):
				gap = true
				continue
			case nearlyEqual(v, best):
				p.winners++
			default:
				p.lead = min(p.lead, math.Abs(v-best))
			}
			if len(scores) < sampled {
				scores = append(scores, candidate[i])
			}
		}
		if p.winners == 0 && !gap {
			return false
		}
		if p.winners > 0 && !atBound(best) && !math.IsInf(p.lead, 0) {
			picks = append(picks, p)
		}
	}
	if len(picks) < 2 {
		return false
	}
	step, chance := smallestGap(distinct(scores)), 1.0
	for _, p := range picks {
		chance *= p.chance(step)
	}
	return chance < studyCoincidence
}

// pick is a position at which the baseline equals some candidates, and leads the rest.
type pick struct{ winners, lead float64 }

// chance estimates how often an unrelated baseline would do that. It would scatter about as widely as
// the lead, and hit a winner on one step.
func (p pick) chance(step float64) float64 { return min(1, p.winners*min(0.5, step/(2*p.lead))) }

// sometimesPicked reports whether other never beats the baseline, equals it in places and loses in others.
func sometimesPicked(baseline, other []float64, lowerIsBetter bool) bool {
	var ties, loses bool
	for i, v := range other {
		switch {
		case math.IsNaN(v) || math.IsNaN(baseline[i]):
		case nearlyEqual(v, baseline[i]):
			ties = true
		case (v < baseline[i]) == lowerIsBetter:
			return false
		default:
			loses = true
		}
	}
	return ties && loses
}

func nearlyEqual(a, b float64) bool {
	return math.Abs(a-b) <= stats.RelativeTolerance*(math.Abs(a)+math.Abs(b))
}
