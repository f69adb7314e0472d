package stats

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// Many metrics move in steps: accuracy on 20 cases, or anything rounded for print. Ties, lone values
// and lopsided samples then come by chance, so each caveat detector first asks how coarse they are.

// atBound reports whether v is a floor or ceiling at which scores pile up of their own accord.
func atBound(v float64) bool { return v == 0 || v == 1 || v == 100 }

// smallestGap returns the least distance between neighbours among ordered values, leaving out
// rounding noise. No step of the metric is wider. It is +Inf if the values do not differ.
func smallestGap(ordered []float64) float64 {
	gap := math.Inf(1)
	if len(ordered) == 0 {
		return gap
	}
	// The noise in a difference near 0 comes from scores that are out of sight here. Capping their
	// assumed size keeps one huge value from turning all the rest into noise.
	floor := RelativeTolerance * min(1, max(-ordered[0], ordered[len(ordered)-1]))
	for i, v := range ordered[1:] {
		if d := v - ordered[i]; d > floor && d > 1e-9*math.Abs(v) {
			gap = min(gap, d)
		}
	}
	return gap
}

// differenceStep returns the widest step that differences x could move in. Their steps start from 0.
func differenceStep(x []float64) float64 {
	return smallestGap(sorted(append([]float64{0}, x...)))
}

// scoreStep returns the widest step that some scores could move in, going by their gaps and, since a
// few values have wide gaps however fine they are, by the digits of the first few.
func scoreStep(scores []float64) float64 {
	return min(smallestGap(sorted(scores)), fractionStep(scores[:min(len(scores), 16)]))
}

// fractionStep returns 1/q for the least q such that all scores could be rounded counts out of q: 0.833
// may be 25/30. Ratios such as F1 share no denominator and are coarse all the same, so q is at most 8
// times what any one score needs. Scores that are not proportions, such as percentages, are shifted.
func fractionStep(scores []float64) float64 {
	var largest float64
	for _, v := range scores {
		largest = max(largest, math.Abs(v))
	}
	if largest < 1e-300 || math.IsInf(largest, 0) {
		return math.Inf(1)
	}
	unit := 1.0
	if largest < 0.01 || largest > 1 {
		unit = math.Pow10(int(math.Ceil(math.Log10(largest))))
	}
	shares, neediest := make([]rounded, len(scores)), 1.0
	for i, v := range scores {
		shares[i] = rounded{v / unit, roundingOf(v) / unit}
		neediest = max(neediest, denominator(shares[i:i+1], 1e4))
	}
	return unit / denominator(shares, 8*neediest)
}

// rounded is a value known to within some error.
type rounded struct{ value, within float64 }

// denominator returns the least q, up to limit, such that every share could be a multiple of 1/q.
func denominator(shares []rounded, limit float64) float64 {
	q := 1.0
	misses := func(r rounded) bool { return math.Abs(r.value*q-math.Round(r.value*q)) > r.within*q }
	for q < limit && slices.ContainsFunc(shares, misses) {
		q++
	}
	return q
}

// roundingOf returns half a unit in the last decimal of v, trusting no more digits than single
// precision keeps.
func roundingOf(v float64) float64 {
	v = math.Abs(v)
	mantissa, power, _ := strings.Cut(strconv.FormatFloat(v, 'e', 6, 64), "e")
	exponent, _ := strconv.Atoi(power)
	decimals := len(strings.TrimRight(mantissa, "0")) - len("0.")
	return max(0.5*math.Pow10(exponent-decimals), 2e-7*v)
}
