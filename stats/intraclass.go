package stats

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"
)

// Intraclass says how alike the members of groups are, by a one-way analysis of variance on ranks, so that no extreme
// value decides it. It gives the intraclass correlation (F − 1)/(F + n₀ − 1) and the p-value of F. Here n₀ is the
// usual mean size of unequal groups, (N − Σnᵢ²/N)/(k − 1).
//
// Each variable has a value for every member; a member whose group is negative, or whose first value is NaN, is left
// out. The variables' sums of squares are added, but keep the degrees of freedom of one, which is exact if the
// variables are copies of each other and cautious otherwise. With nothing to compare, both results are NaN.
func Intraclass(variables [][]float64, group []int) (correlation, p float64) {
	var members []int
	sizes := map[int]float64{}
	for i, g := range group {
		if g >= 0 && len(variables) > 0 && !math.IsNaN(variables[0][i]) {
			members = append(members, i)
			sizes[g]++
		}
	}
	n, k := float64(len(members)), float64(len(sizes))
	var within, total, squaredSizes float64
	for _, variable := range variables {
		values := make([]float64, len(members))
		for j, i := range members {
			values[j] = variable[i]
		}
		ranks, sums := Ranks(values, make([]float64, len(values))), map[int]float64{}
		for j, i := range members {
			sums[group[i]] += ranks[j]
		}
		for j, i := range members {
			fromGroup, fromAll := ranks[j]-sums[group[i]]/sizes[group[i]], ranks[j]-(n+1)/2
			within, total = within+fromGroup*fromGroup, total+fromAll*fromAll
		}
	}
	if k < 2 || k == n || total == 0 {
		return math.NaN(), math.NaN()
	}
	// Tied values say no more than neighbouring ones, or coarse scores would look alike by chance.
	var untied float64
	for _, size := range sizes {
		squaredSizes += size * size
		untied += size * (size*size - 1)
	}
	within = max(within, float64(len(variables))*untied/12)
	f := max(0, total-within) / (k - 1) / (within / (n - k))
	return (f - 1) / (f + (n-squaredSizes/n)/(k-1) - 1), distuv.F{D1: k - 1, D2: n - k}.Survival(f)
}
