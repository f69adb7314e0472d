package diagnose

import (
	"math"
	"slices"

	"ceteris/stats"
	"ceteris/stats/metric"
)

// luckyPicks is the chance below which a baseline is too lucky to have been picked blindly: 7 times the better of two.
const luckyPicks = 0.01

// Oracle finds the rivals among which a cell seems picked on the test data: on every split, or in every replicate's
// mean, it equals the best of them, and a blind pick would hardly ever be so lucky. It returns nil if there are none.
func (s Study) Oracle(cell int, rivals [][]float64) (candidates []int) {
	baseline := s.Cells[cell]
	if candidates = s.pickedAmong(baseline, rivals); candidates != nil || len(baseline) == s.replicates() {
		return candidates
	}
	means := make([][]float64, len(rivals))
	for i, rival := range rivals { // one that was picked for a whole replicate has the same first score there
		same := func(at int) bool { return at < len(rival) && equal(rival[at], baseline[at]) }
		if slices.ContainsFunc(s.Starts, same) {
			means[i] = s.replicateMeans(rival)
		}
	}
	return s.pickedAmong(s.replicateMeans(baseline), means)
}

func (s Study) pickedAmong(baseline []float64, rivals [][]float64) (candidates []int) {
	for i, rival := range rivals {
		if s.sometimesPicked(baseline, rival) {
			candidates = append(candidates, i)
		}
	}
	if len(candidates) < 2 {
		return nil
	}
	chance := 1.0
	for at, best := range baseline {
		winners, present := 0, 0
		for _, i := range candidates {
			winners, present = winners+one(equal(rivals[i][at], best)), present+one(!math.IsNaN(rivals[i][at]-best))
		}
		if winners == 0 && present == len(candidates) {
			return nil
		}
		if winners > 0 && !atBound(best) {
			chance *= float64(winners) / float64(present)
		}
	}
	if chance >= luckyPicks {
		return nil
	}
	return candidates
}

// sometimesPicked reports whether a rival never beats the baseline, equals it in places and loses in others.
func (s Study) sometimesPicked(baseline, rival []float64) bool {
	var ties, loses bool
	for i, v := range rival {
		switch {
		case math.IsNaN(v - baseline[i]):
		case equal(v, baseline[i]):
			ties = true
		case v < baseline[i] == (s.Metric.Better == metric.Lower):
			return false
		default:
			loses = true
		}
	}
	return ties && loses
}

func equal(a, b float64) bool {
	return math.Abs(a-b) <= stats.RelativeTolerance*(math.Abs(a)+math.Abs(b))
}
