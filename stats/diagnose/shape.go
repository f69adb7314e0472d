package diagnose

import (
	"math"
	"slices"

	"ceteris/stats"
)

// Influential finds the one difference that drives the mean: the two-sided test of Grubbs
// rejects it at 0.005, and removing it moves the mean by over a quarter of a standard error. On
// coarse values it must still be rejected when moved one step toward the others, with the variance
// of rounding, step²/12, added to theirs.
func Influential(x []float64) (index int, found bool) {
	if len(x) < 3 {
		return 0, false
	}
	n, all := float64(len(x)), stats.PairedT(x)
	for i, v := range x {
		if math.Abs(v-all.Mean) > math.Abs(x[index]-all.Mean) {
			index = i
		}
	}
	if math.Abs(x[index]-all.Mean)/(n-1) <= 0.25*all.StdError {
		return 0, false
	}
	others := slices.Concat(x[:index], x[index+1:])
	distance, spread := math.Abs(x[index]-stats.Mean(others)), stats.SD(others)
	rejected := func(step float64) bool {
		t := (distance - step) / math.Hypot(spread, step/math.Sqrt(12)) * math.Sqrt((n-1)/n)
		return 2*n*stats.T{Mean: t, StdError: 1, DF: n - 2}.PAbove(0) < 0.005
	}
	// The step costs a sort, so it is found only when it can matter.
	if !rejected(0) {
		return 0, false
	}
	step := differenceStep(x)
	if slices.Max(others)-slices.Min(others) < 1.5*step {
		// They may be one value rounded two ways, as 1/30 is to 0.033 and 0.034.
		step = max(step, differenceStep([]float64{others[0], x[index]}))
	}
	if !rejected(step) {
		return 0, false
	}
	return index, true
}

// Skewed reports whether differences are lopsided enough to mislead a t interval: their adjusted
// skewness G₁ is beyond both 3 of its standard errors under normality and 0.1√n. On coarse values it
// must still be so with step² added to their variance.
func Skewed(x []float64) bool {
	if len(x) < 3 {
		return false
	}
	n := float64(len(x))
	standardError := math.Sqrt(6 * n * (n - 1) / ((n - 2) * (n + 1) * (n + 3)))
	limit, sd := max(3*standardError, 0.1*math.Sqrt(n)), stats.SD(x)
	return math.Abs(skewness(x, sd)) > limit && math.Abs(skewness(x, math.Hypot(sd, differenceStep(x)))) > limit
}

// skewness returns G₁ = n/((n−1)(n−2))·Σ((x−mean)/sd)³.
func skewness(x []float64, sd float64) float64 {
	n, mean := float64(len(x)), stats.Mean(x)
	var cubes float64
	for _, v := range x {
		z := (v - mean) / sd
		cubes += z * z * z
	}
	return cubes * n / ((n - 1) * (n - 2))
}
