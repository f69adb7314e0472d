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

	var leads, scores []float64
	for i, best := range baseline {
		if math.IsNaN(best) {
			continue
		}
		matched, gap, lead := false, false, math.Inf(1)
		for _, candidate := range candidates {
			switch v := candidate[i]; {
			case math.IsNaN(v):
				gap = true
				continue
			case nearlyEqual(v, best):
				matched = true
			default:
				lead = min(lead, math.Abs(v-best))
			}
			if len(scores) < sampled {
				scores = append(scores, candidate[i])
			}
		}
		if !matched && !gap {
			return false
		}
		if matched && !atBound(best) && !math.IsInf(lead, 0) {
			leads = append(leads, lead)
		}
	}
	if len(leads) < 2 {
		return false
	}

	// An unrelated baseline would scatter about as widely as the winner leads, and hit it on one step.
	step, chance := scoreStep(scores), 1.0
	for _, lead := range leads {
		chance *= min(0.5, step/(2*lead))
	}
	return chance < coincidence
}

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
