package stats

import (
	"cmp"
	"math"
	"slices"
)

// In each adjustment a NaN stays NaN, and does not count as a test.

// Holm returns p-values adjusted by the step-down method of Holm (1979), which holds the chance of
// any false rejection to α under any dependence.
func Holm(p []float64) []float64 {
	adjusted, order := slices.Clone(p), ascending(p)
	var highest float64
	for smaller, test := range order {
		highest = max(highest, float64(len(order)-smaller)*test.p)
		adjusted[test.index] = min(1, highest)
	}
	return adjusted
}

// Bonferroni multiplies each p-value by the number of tests.
func Bonferroni(p []float64) []float64 {
	adjusted, tests := slices.Clone(p), float64(Tests(p))
	for i := range adjusted {
		adjusted[i] = min(1, tests*p[i])
	}
	return adjusted
}

// BenjaminiHochberg is the step-up method of Benjamini and Hochberg (1995), which holds the expected
// share of false ones among the rejections to α if the tests are independent or positively dependent.
func BenjaminiHochberg(p []float64) []float64 {
	adjusted, order := slices.Clone(p), ascending(p)
	lowest := 1.0
	for smaller, test := range slices.Backward(order) {
		lowest = min(lowest, float64(len(order))/float64(smaller+1)*test.p)
		adjusted[test.index] = lowest
	}
	return adjusted
}

// Tests counts the p-values that are defined.
func Tests(p []float64) (n int) {
	for _, v := range p {
		if !math.IsNaN(v) {
			n++
		}
	}
	return n
}

type indexedP struct {
	p     float64
	index int
}

func ascending(p []float64) []indexedP {
	order := make([]indexedP, 0, len(p))
	for i, v := range p {
		if !math.IsNaN(v) {
			order = append(order, indexedP{v, i})
		}
	}
	slices.SortFunc(order, func(a, b indexedP) int { return cmp.Compare(a.p, b.p) })
	return order
}
