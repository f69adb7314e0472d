package stats

import (
	"cmp"
	"math"
	"slices"
)

// RelativeTolerance times Σ|weight × score| is the slack of a difference: far above the rounding
// error of its arithmetic, and far below any effect. A value within its slack of 0 is zero, and two
// values are tied if their slacks overlap. Where a function takes tolerances, nil means no slack.
const RelativeTolerance = 1e-11

func slack(tolerances []float64, i int) float64 {
	if tolerances == nil {
		return 0
	}
	return tolerances[i]
}

// Constant reports whether every value is tied with every other, as holds for fewer than two.
func Constant(values, tolerances []float64) bool {
	low, high := math.Inf(-1), math.Inf(1)
	for i, v := range values {
		low = max(low, v-slack(tolerances, i))
		high = min(high, v+slack(tolerances, i))
		if low > high {
			return false
		}
	}
	return low <= high
}

// Ranks returns each value's rank, ascending from 1. Neighbours in sorted order that are tied share
// the mean of their ranks, whatever the order of the input.
func Ranks(values, tolerances []float64) []float64 {
	type entry struct {
		value, slack float64
		index        int
	}
	entries := make([]entry, len(values))
	for i, v := range values {
		entries[i] = entry{v, slack(tolerances, i), i}
	}
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(a.value, b.value) })

	// Equal values all take the widest of their slacks, so that their order cannot matter.
	widen := func(i, from int) {
		if entries[i].value == entries[from].value {
			entries[i].slack = max(entries[i].slack, entries[from].slack)
		}
	}
	for i := 1; i < len(entries); i++ {
		widen(i, i-1)
	}
	for i := len(entries) - 2; i >= 0; i-- {
		widen(i, i+1)
	}

	tied := func(a, b entry) bool { return a.value == b.value || b.value-a.value <= a.slack+b.slack }
	ranks := make([]float64, len(values))
	for start, end := 0, 0; start < len(entries); start = end {
		for end++; end < len(entries) && tied(entries[end-1], entries[end]); {
			end++
		}
		for _, e := range entries[start:end] {
			ranks[e.index] = float64(start+1+end) / 2
		}
	}
	return ranks
}
