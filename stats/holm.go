package stats

import (
	"cmp"
	"math"
	"slices"
)

// Holm returns p-values adjusted by the step-down method of Holm (1979), which holds the chance of
// any false rejection to α under any dependence. A NaN stays NaN and does not count as a test.
func Holm(p []float64) []float64 {
	order := make([]int, 0, len(p))
	for i, v := range p {
		if !math.IsNaN(v) {
			order = append(order, i)
		}
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(p[a], p[b]) })
	adjusted := slices.Clone(p)
	var highest float64
	for smaller, i := range order {
		highest = max(highest, float64(len(order)-smaller)*p[i])
		adjusted[i] = min(1, highest)
	}
	return adjusted
}
