package diagnose

import (
	"math"
	"slices"

	"ceteris/stats"
)

const grubbsLevel = 0.005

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
	// Student's tail is heavier than the normal one, which is cheap, and clears nearly every row.
	g := math.Abs(x[index]-all.Mean) / all.StdError // Grubbs's G, times √n
	if t := g * math.Sqrt((n-2)/((n-1)*(n-1)-g*g)); n*math.Erfc(t/math.Sqrt2) > grubbsLevel {
		return 0, false
	}
	others := slices.Concat(x[:index], x[index+1:])
	distance, spread := math.Abs(x[index]-stats.Mean(others)), stats.SD(others)
	rejected := func(step float64) bool {
		t := (distance - step) / math.Hypot(spread, step/math.Sqrt(12)) * math.Sqrt((n-1)/n)
		return 2*n*stats.T{Mean: t, StdError: 1, DF: n - 2}.PAbove(0) < grubbsLevel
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
	skew, limit := math.Abs(stats.Skewness(x)), max(3*standardError, 0.1*math.Sqrt(n))
	if !(skew > limit) {
		return false
	}
	sd := stats.SD(x)
	return skew*math.Pow(sd/math.Hypot(sd, differenceStep(x)), 3) > limit
}
