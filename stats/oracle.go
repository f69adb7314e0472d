package stats

import (
	"math"
)

// Oracle reports whether a baseline looks picked on the test data: it always equals the best of some
// of the others, which one varies, and the values are too fine for that to be chance. It takes
// others[strategy][position]; NaN is a gap.
func Oracle(baseline []float64, others [][]float64, lowerIsBetter bool) bool {
	var candidates [][]float64
	for _, other := range others {
		if sometimesPicked(baseline, other, lowerIsBetter) {
			candidates = append(candidates, other)
		}
	}
	if len(candidates) < 2 {
		return false
	}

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
	step, chance := scoreStep(scores), 1.0
	for _, p := range picks {
		chance *= p.chance(step)
	}
	return chance < coincidence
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
	return math.Abs(a-b) <= RelativeTolerance*(math.Abs(a)+math.Abs(b))
}
