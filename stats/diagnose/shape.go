package diagnose

import (
	"math"
	"slices"

	"ceteris/stats"
)

const (
	// A difference is influential if Grubbs's test rejects it at grubbsLevel, and it moves the mean by influenceSEs.
	grubbsLevel, influenceSEs = 0.005, 0.25
	// Values within oneValueSteps may be one value rounded two ways, as 1/30 is to 0.033 and 0.034.
	oneValueSteps = 1.5
	// Differences are skewed beyond skewSEs standard errors and skewPerRootN·√n, below which t covers well.
	skewSEs, skewPerRootN = 3, 0.1
)

// Influential finds the one difference that drives the mean, given their mean and standard deviation. On coarse values
// it must still be rejected when moved one step toward the others, with the variance of rounding added to theirs.
func Influential(x []float64, mean, sd float64) (index int, found bool) {
	n, furthest := float64(len(x)), 0.0
	for i, v := range x {
		if d := math.Abs(v - mean); d > furthest {
			index, furthest = i, d
		}
	}
	// Student's tail is heavier than the normal one, which is cheap, and clears nearly every row.
	g := furthest / sd * math.Sqrt(n) // Grubbs's G, times √n
	if n < 3 || !(g/(n-1) > influenceSEs) || n*math.Erfc(g*math.Sqrt((n-2)/2/((n-1)*(n-1)-g*g))) > grubbsLevel {
		return 0, false
	}
	others, step := slices.Concat(x[:index], x[index+1:]), differenceStep(x)
	if slices.Max(others)-slices.Min(others) < oneValueSteps*step {
		step = max(step, differenceStep([]float64{others[0], x[index]}))
	}
	t := (math.Abs(x[index]-stats.Mean(others)) - step) / math.Hypot(stats.SD(others), step/math.Sqrt(12))
	return index, 2*n*stats.T{Mean: t * math.Sqrt((n-1)/n), StdError: 1, DF: n - 2}.PAbove(0) < grubbsLevel
}

// Skewed reports whether differences are lopsided enough to mislead a t interval, by their adjusted skewness G₁. On
// coarse values they must still be so with step² added to their variance.
func Skewed(x []float64, mean, sd float64) bool {
	n := float64(len(x))
	skew, standardError := math.Abs(stats.SkewnessGiven(x, mean, sd)), math.Sqrt(stats.SkewnessVariance(len(x)))
	limit := max(skewSEs*standardError, skewPerRootN*math.Sqrt(n))
	return n > 2 && skew > limit && skew*math.Pow(sd/math.Hypot(sd, differenceStep(x)), 3) > limit
}

// differenceStep returns the widest step that differences could move in. Their steps start from 0.
func differenceStep(x []float64) float64 { return smallestGap(distinct(append([]float64{0}, x...))) }

// smallestGap returns the least distance between distinct, ordered values. It leaves out the noise of arithmetic, which
// near 0 comes from scores that are out of sight here, and are supposed to be at most 1.
func smallestGap(values []float64) float64 {
	gap := math.Inf(1)
	for i := 1; i < len(values); i++ {
		size := max(math.Abs(values[i]), min(1, max(-values[0], values[len(values)-1])))
		if d := values[i] - values[i-1]; d > stats.RelativeTolerance*size {
			gap = min(gap, d)
		}
	}
	return gap
}
