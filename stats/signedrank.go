package stats

import (
	"math"
	"slices"
	"sync/atomic"
)

// mostExact is the most non-zero values for which the signed-rank p-value is exact.
const mostExact = 100

// SignedRankTest is the result of Wilcoxon's signed-rank test.
type SignedRankTest struct {
	V            float64 // the sum of the ranks of the positive values
	PValue       float64 // two-sided
	Pseudomedian float64 // the median of all means of two non-zero values, a value with itself included
	Exact        bool
}

// SignedRank tests whether values lie symmetrically about 0, after dropping those that are zero. Up
// to 100 values the p-value is exact given the ties; above, it is the normal approximation with the
// variance corrected for ties and no continuity correction. If all are zero, V and PValue are NaN.
func SignedRank(values, tolerances []float64) SignedRankTest {
	n := len(values)
	kept, sizes, slacks := make([]float64, 0, n), make([]float64, 0, n), make([]float64, 0, n)
	for i, v := range values {
		if s := slack(tolerances, i); math.Abs(v) > s {
			kept, sizes, slacks = append(kept, v), append(sizes, math.Abs(v)), append(slacks, s)
		}
	}
	if len(kept) == 0 {
		test := SignedRankTest{V: math.NaN(), PValue: math.NaN()}
		if n == 0 {
			test.Pseudomedian = math.NaN()
		}
		return test
	}

	ranks := Ranks(sizes, slacks)
	var positive, negative, squares float64
	for i, rank := range ranks {
		if kept[i] > 0 {
			positive += rank
		} else {
			negative += rank
		}
		squares += rank * rank
	}
	test := SignedRankTest{V: positive, Pseudomedian: pseudomedian(kept), Exact: len(kept) <= mostExact}
	if test.Exact {
		test.PValue = min(1, 2*signedRankTail(ranks, min(positive, negative)))
	} else {
		test.PValue = math.Erfc(math.Abs(positive-negative) / math.Sqrt(2*squares))
	}
	return test
}

// untiedTails keeps the lower half of the null distribution for each number of untied ranks, since a
// ranking asks for the same one thousands of times.
var untiedTails [mostExact + 1]atomic.Pointer[[]float64]

// signedRankTail returns P(V ≤ v) when each rank is as likely positive as negative, for v up to half
// the ranks' sum.
func signedRankTail(ranks []float64, v float64) float64 {
	ranks = sorted(ranks)
	n := len(ranks)
	for i := 1; i < n; i++ {
		if ranks[i] == ranks[i-1] {
			return rankSumTails(ranks, int(2*v))[int(2*v)]
		}
	}
	tails := untiedTails[n].Load()
	if tails == nil {
		tails = new(rankSumTails(ranks, n*(n+1)/2))
		untiedTails[n].Store(tails)
	}
	return (*tails)[int(2*v)]
}

// rankSumTails returns P(2V ≤ s) for each s up to limit, by counting the subsets of the ranks that
// have each sum. Doubling makes tied ranks whole.
func rankSumTails(ranks []float64, limit int) []float64 {
	ways := make([]float64, limit+1)
	ways[0] = 1
	reach := 0
	for _, rank := range ranks {
		doubled := int(2 * rank)
		reach = min(reach+doubled, limit)
		for s := reach; s >= doubled; s-- {
			ways[s] += ways[s-doubled]
		}
	}
	each, below := math.Ldexp(1, -len(ranks)), 0.0
	for s, count := range ways {
		below += count
		ways[s] = below * each
	}
	return ways
}

// pseudomedian returns the Hodges–Lehmann estimate without listing the n(n+1)/2 pairs. It sorts x.
func pseudomedian(x []float64) float64 {
	slices.Sort(x)
	pairs := len(x) * (len(x) + 1) / 2
	middle := pairSum(x, (pairs+1)/2)
	if pairs%2 == 1 {
		return middle / 2
	}
	count, _, next := sumsUpTo(x, middle)
	if count > pairs/2 {
		next = middle
	}
	return middle/4 + next/4
}

// pairSum returns the kth smallest x[i]+x[j] with i ≤ j, for sorted x. It bisects the float64s
// themselves, so it takes at most 64 passes whatever the values.
func pairSum(x []float64, k int) float64 {
	low, high := ordinal(2*x[0]), ordinal(2*x[len(x)-1])
	for low < high {
		middle := low + (high-low)/2
		// The answer is one of the sums, so a bound can move on to the nearest of them.
		if count, below, above := sumsUpTo(x, fromOrdinal(middle)); count >= k {
			high = min(middle, ordinal(below))
		} else {
			low = max(middle+1, ordinal(above))
		}
	}
	if sum := fromOrdinal(low); sum != 0 {
		return sum
	}
	return 0 // not −0
}

// sumsUpTo counts the x[i]+x[j] with i ≤ j that are at most limit, and gives the nearest sum on each side of it.
func sumsUpTo(x []float64, limit float64) (count int, below, above float64) {
	below, above = math.Inf(-1), math.Inf(1)
	for i, j := 0, len(x)-1; i <= j; {
		if sum := x[i] + x[j]; sum <= limit {
			count, below = count+j-i+1, max(below, sum)
			i++
		} else {
			above = min(above, sum)
			j--
		}
	}
	return count, below, above
}

const signBit = 1 << 63

// ordinal numbers the float64s in ascending order.
func ordinal(v float64) uint64 {
	if math.Signbit(v) {
		return ^math.Float64bits(v)
	}
	return math.Float64bits(v) | signBit
}

func fromOrdinal(position uint64) float64 {
	if position < signBit {
		return math.Float64frombits(^position)
	}
	return math.Float64frombits(position &^ signBit)
}
