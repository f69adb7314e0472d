package stats

import (
	"math"
	"slices"
)

// Labelled is a sample whose values may share a random draw with those of the same label in other samples.
type Labelled struct {
	Values []float64
	Labels []string
}

// SumOfMeans is the t for the sum of some samples' means. Its variance is right whether or not equal
// labels share a draw, since it sums each label's deviations before squaring, as a cluster-robust variance does:
//
//	uᵢ = Σ (xᵢ − mean)/√(n(n−1)) over the samples that have label i;  SE² = Σuᵢ²
//
// With equal labels that is the paired t on the sums, and with disjoint ones Welch's variance.
// The degrees of freedom are those of the smallest sample, which errs on the safe side.
func SumOfMeans(samples []Labelled) GuardedT {
	var sum float64
	var u []float64
	index, fewest := map[string]int{}, math.Inf(1)
	for _, s := range samples {
		n, mean := float64(len(s.Values)), Mean(s.Values)
		sum, fewest = sum+mean, min(fewest, n)
		for i, x := range s.Values {
			at, known := index[s.Labels[i]]
			if !known {
				at, index[s.Labels[i]], u = len(u), len(u), append(u, 0)
			}
			u[at] += (x - mean) / math.Sqrt(n*(n-1))
		}
	}
	if fewest < 2 || slices.ContainsFunc(u, math.IsNaN) {
		return GuardedT{T: T{sum, math.NaN(), math.NaN()}}
	}
	t := GuardedT{T: T{sum, RootMeanSquare(u, 0) * math.Sqrt(float64(len(u))), fewest - 1}}
	if fewest > 2 && t.StdError > 0 {
		for _, v := range u {
			z := v / t.StdError
			t.Skew += z * z * z
		}
		t.Skew *= math.Sqrt(fewest*(fewest-1)) / (fewest - 2)
	}
	return t
}
