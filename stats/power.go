package stats

import (
	"math"

	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat/distuv"
)

const (
	mostReplicates = 1e9
	// Above this many replicates the normal formula is more accurate than the noncentral t's series.
	manyReplicates = 1e5
)

// ReplicatesNeeded returns the fewest replicates with which a one-sided paired t test at level alpha
// has the given power, if the true mean lies room inside the bound and differences have the given
// SD. It is 0 if no number up to a billion would do, as when there is no room or no spread.
func ReplicatesNeeded(room, sd, alpha, power float64) int {
	possible := room > 0 && sd > 0 && alpha > 0 && alpha <= 0.5 && power > alpha && power < 1
	if !possible {
		return 0
	}
	effect := room / sd
	z := -mathext.NormalQuantile(alpha)
	root := (z + mathext.NormalQuantile(power)) / effect
	withKnownSD := root * root
	switch {
	case withKnownSD <= manyReplicates:
		n := max(2, math.Floor(withKnownSD+z*z/2)) // within a step or two of the answer
		for n > 2 && tPower(n-1, effect, alpha) >= power {
			n--
		}
		for tPower(n, effect, alpha) < power {
			n++
		}
		return int(n)
	case withKnownSD <= mostReplicates:
		return int(math.Ceil(withKnownSD + z*z/2))
	}
	return 0
}

func tPower(n, effect, alpha float64) float64 {
	return 1 - distuv.NoncentralT{Nu: n - 1, Mu: effect * math.Sqrt(n)}.CDF(tCritical(alpha, n-1))
}

// UpperSD is the one-sided upper confidence limit for the SD of a normal population, given the SD of n values:
// sd·√((n−1)/χ²), where χ² is the 1 − confidence quantile on n−1 degrees of freedom. It is NaN if n < 2.
func UpperSD(sd float64, n int, confidence float64) float64 {
	if n < 2 || !isConfidence(confidence) {
		return math.NaN()
	}
	df := float64(n - 1)
	return sd * math.Sqrt(df/distuv.ChiSquared{K: df}.Quantile(1-confidence))
}
