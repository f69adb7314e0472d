package stats

import "math"

// Fieller returns the interval of Fieller (1954) for the ratio of two means, given the standard error
// of their sum too: the values ρ at which a t test would not reject numerator − ρ·denominator = 0. So it
// excludes 0 exactly when the numerator's own interval does. It is unbounded unless the denominator is clearly not 0.
func Fieller(numerator T, denominator, denominatorError, sumError, confidence float64) (low, high float64) {
	if !numerator.defined() || !isConfidence(confidence) {
		return math.NaN(), math.NaN()
	}
	// In units of the denominator, so that no square overflows.
	t := tCritical((1-confidence)/2, numerator.DF) / denominator
	d, reachD, reachB, reachSum := numerator.Mean/denominator, t*numerator.StdError, t*denominatorError, t*sumError
	covariance := (reachSum*reachSum - reachD*reachD - reachB*reachB) / 2
	a, b, c := 1-reachB*reachB, d-covariance, d*d-reachD*reachD
	if !(a > 0) {
		return math.Inf(-1), math.Inf(1)
	}
	root := math.Sqrt(max(0, b*b-a*c))
	return (b - root) / a, (b + root) / a
}
