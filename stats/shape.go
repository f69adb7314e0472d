package stats

import (
	"math"
	"slices"
)

// Influential finds the one difference that drives the mean: the two-sided test of Grubbs (1969)
// rejects it at 0.005, and removing it moves the mean by over a quarter of a standard error. On
// coarse values it must still be rejected when moved one step toward the others, with the variance
// of rounding, step²/12, added to theirs.
func Influential(x []float64) (index int, found bool) {
	if len(x) < 3 {
		return 0, false
	}
	n, all := float64(len(x)), PairedT(x)
	for i, v := range x {
		if math.Abs(v-all.Mean) > math.Abs(x[index]-all.Mean) {
			index = i
		}
	}
	if math.Abs(x[index]-all.Mean)/(n-1) <= 0.25*all.StdError {
		return 0, false
	}
	others := slices.Concat(x[:index], x[index+1:])
	distance, spread := math.Abs(x[index]-Mean(others)), SD(others)
	rejected := func(step float64) bool {
		t := (distance - step) / math.Hypot(spread, step/math.Sqrt(12)) * math.Sqrt((n-1)/n)
		return 2*n*tTail(t, n-2) < 0.005
	}
	// The step costs a sort, so it is found only when it can matter.
	if rejected(0) && rejected(differenceStep(x)) {
		return index, true
	}
	return 0, false
}

// Skewed reports whether differences are lopsided enough to mislead a t interval: their adjusted
// skewness G₁ is beyond both 3 of its standard errors under normality and 0.1√n. Values that span
// four steps or fewer are too coarse to tell.
func Skewed(x []float64) bool {
	if len(x) < 3 {
		return false
	}
	n := float64(len(x))
	standardError := math.Sqrt(6 * n * (n - 1) / ((n - 2) * (n + 1) * (n + 3)))
	return math.Abs(skewness(x)) > max(3*standardError, 0.1*math.Sqrt(n)) &&
		slices.Max(x)-slices.Min(x) > 4.5*differenceStep(x)
}

// skewness returns G₁ = n/((n−1)(n−2))·Σ((x−mean)/s)³.
func skewness(x []float64) float64 {
	n, mean, sd := float64(len(x)), Mean(x), SD(x)
	var cubes float64
	for _, v := range x {
		z := (v - mean) / sd
		cubes += z * z * z
	}
	return cubes * n / ((n - 1) * (n - 2))
}
