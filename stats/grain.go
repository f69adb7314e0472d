package stats

import (
	"math"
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
	step := smallestGap(sorted(scores))
	for _, v := range scores[:min(len(scores), 16)] {
		step = min(step, fractionStep(v))
	}
	return step
}

// fractionStep returns 1/q for the least q such that v could be a rounded count out of q: 0.833 may
// be 5/6. It reads the seven digits that single precision keeps, and shifts the point in values that
// do not look like proportions, such as percentages.
func fractionStep(v float64) float64 {
	v = math.Abs(v)
	mantissa, power, finite := strings.Cut(strconv.FormatFloat(v, 'e', 6, 64), "e")
	if !finite || v < 1e-300 {
		return math.Inf(1)
	}
	exponent, _ := strconv.Atoi(power)
	decimals := len(strings.TrimRight(mantissa, "0")) - len("0.")
	unit := 1.0
	if v < 0.01 || v >= 1 {
		unit = math.Pow10(exponent + 1)
	}
	share, rounding := v/unit, max(0.5*math.Pow10(exponent-decimals), 2e-7*v)/unit
	q := 1.0
	for math.Abs(share*q-math.Round(share*q)) > rounding*q {
		q++
	}
	return unit / q
}
