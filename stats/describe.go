// Package stats holds the numerics: slices in, numbers out.
//
// No function changes its input or panics on its values, and an undefined result is NaN. Sums run in
// index order, so results do not depend on memory alignment or on the number of cores. Squares are
// taken of rescaled values, so scores near 1e200 or 1e-200 are as good as any others.
package stats

import (
	"math"
	"slices"
)

// Mean returns the arithmetic mean, summed in twice the working precision. The mean of equal values
// is that value; the mean of none is NaN.
func Mean(x []float64) float64 {
	if len(x) == 1 {
		return x[0]
	}
	var sum, lost float64
	for _, v := range x {
		next := sum + v
		kept := next - sum
		lost += (sum - (next - kept)) + (v - kept)
		sum = next
	}
	n := float64(len(x))
	mean := sum / n
	if math.IsInf(sum, 0) {
		mean = 0
		for _, v := range x {
			mean += v / n
		}
		return mean
	}
	return mean + (math.FMA(-mean, n, sum)+lost)/n
}

// SD returns the sample standard deviation, with divisor n−1. It is NaN for fewer than two values.
func SD(x []float64) float64 {
	if len(x) < 2 {
		return math.NaN()
	}
	n := float64(len(x))
	return RootMeanSquare(x, Mean(x)) * math.Sqrt(n/(n-1))
}

// RootMeanSquare returns √(Σ(x−center)²/n).
func RootMeanSquare(x []float64, center float64) float64 {
	scale := scaleAbout(x, center)
	var sum float64
	for _, v := range x {
		d := (v - center) / scale
		sum += d * d
	}
	return scale * math.Sqrt(sum/float64(len(x)))
}

// scaleAbout returns a power of two near the largest |x−center|. Dividing by it is exact, and
// leaves values whose squares neither overflow nor vanish.
func scaleAbout(x []float64, center float64) float64 {
	var largest float64
	for _, v := range x {
		if d := math.Abs(v - center); d > largest {
			largest = d
		}
	}
	_, exponent := math.Frexp(largest)
	return math.Ldexp(0.5, exponent)
}

// Quantile returns the p-quantile of unsorted values by linear interpolation (R's type 7). It is NaN
// if there are no values, one is NaN, or p is outside [0, 1].
func Quantile(x []float64, p float64) float64 {
	if len(x) == 0 || !(p >= 0 && p <= 1) || slices.ContainsFunc(x, math.IsNaN) {
		return math.NaN()
	}
	ordered := sorted(x)
	whole, part := math.Modf(p * float64(len(x)-1))
	i := int(whole)
	if part == 0 || ordered[i] == ordered[i+1] {
		return ordered[i]
	}
	return (1-part)*ordered[i] + part*ordered[i+1]
}

// Median returns the middle value, or the mean of the middle two.
func Median(x []float64) float64 { return Quantile(x, 0.5) }

func sorted(x []float64) []float64 {
	ordered := slices.Clone(x)
	slices.Sort(ordered)
	return ordered
}
