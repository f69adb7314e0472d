package stats

import (
	"math"
	"slices"
	"sort"
	"sync"
)

// Bootstrap is the studentized bootstrap of a mean. For fewer than two values, or equal ones, all
// its inferences are NaN.
type Bootstrap struct {
	// limits holds mean − t*·SE for each resample. Intervals and p-values are both read
	// from it, so rounding cannot set them at odds.
	limits []float64
}

// bootstrapScratch reuses memory, since first touching it costs as much as the sums.
var bootstrapScratch = sync.Pool{New: func() any { return new([]float64) }}

// NewBootstrap resamples x with replacement. The draws depend only on len(x) and seed. A constant
// resample has t* = ±∞, or 0 if it sits on the mean.
func NewBootstrap(x []float64, resamples int, seed uint64) *Bootstrap {
	t := PairedT(x)
	if !t.defined() || resamples < 1 {
		return &Bootstrap{}
	}
	// About the median, a resample that misses an outlier loses no digits of its variance.
	center := Median(x)
	scale := scaleAbout(x, center)
	z := make([]float64, len(x))
	for i, v := range x {
		z[i] = (v - center) / scale
	}
	n, mean := float64(len(z)), Mean(z)
	perValue, unit := 1/n, math.Sqrt(n*(n-1))

	allSquares := bootstrapScratch.Get().(*[]float64)
	defer bootstrapScratch.Put(allSquares)
	*allSquares = slices.Grow((*allSquares)[:0], resamples)[:resamples]
	limits := make([]float64, resamples) // each takes the place of its resample's sum
	draws{len(z), resamples, seed}.moments(z, limits, *allSquares)
	for i, squares := range *allSquares {
		sum := limits[i]
		shift, scatter := sum*perValue-mean, squares-sum*sum*perValue
		roundingNoise := n * (0x1p-50*squares + RelativeTolerance*RelativeTolerance)
		switch {
		case scatter > roundingNoise:
			limits[i] = t.Mean - shift*unit/math.Sqrt(scatter)*t.StdError
		case math.Abs(shift) > RelativeTolerance:
			limits[i] = math.Copysign(math.Inf(1), -shift)
		default:
			limits[i] = t.Mean
		}
	}
	return &Bootstrap{limits}
}

// Interval implements Estimator. Its ends are infinite if too many resamples were constant, or too
// few were drawn for this confidence.
func (b *Bootstrap) Interval(confidence float64) (low, high float64) {
	if len(b.limits) == 0 || !isConfidence(confidence) {
		return math.NaN(), math.NaN()
	}
	k := sort.Search(len(b.limits), func(beyond int) bool { return 2*b.p(beyond) >= 1-confidence })
	if k == 0 {
		return math.Inf(-1), math.Inf(1)
	}
	return b.extreme(k, 1), b.extreme(k, -1)
}

// extreme is the k-th lowest limit, or with side −1 the k-th highest. It keeps only those that may be.
func (b *Bootstrap) extreme(k int, side float64) float64 {
	kept, bound := make([]float64, 0, 2*k), math.Inf(1)
	for _, limit := range b.limits {
		if side*limit > bound {
			continue
		}
		if kept = append(kept, side*limit); len(kept) == cap(kept) {
			bound, kept = nth(kept, k-1), kept[:k]
		}
	}
	return side * nth(kept, k-1)
}

// nth is the value that sorting x would put at index k, found by Hoare's selection. It reorders x.
func nth(x []float64, k int) float64 {
	for low, high := 0, len(x)-1; low < high; {
		pivot, i, j := x[k], low, high
		for i <= j {
			for x[i] < pivot {
				i++
			}
			for x[j] > pivot {
				j--
			}
			if i <= j {
				x[i], x[j] = x[j], x[i]
				i, j = i+1, j-1
			}
		}
		if j < k {
			low = i
		}
		if k < i {
			high = j
		}
	}
	return x[k]
}

// PBelow implements Estimator.
func (b *Bootstrap) PBelow(bound float64) float64 { return b.p(b.beyond(bound, 1)) }

// PAbove implements Estimator.
func (b *Bootstrap) PAbove(bound float64) float64 { return b.p(b.beyond(bound, -1)) }

// beyond counts the limits at a bound or further to one side.
func (b *Bootstrap) beyond(bound, side float64) (count int) {
	for _, limit := range b.limits {
		if side*limit >= side*bound {
			count++
		}
	}
	return count
}

// PValue implements Estimator.
func (b *Bootstrap) PValue() float64 { return min(1, 2*b.PBelow(0), 2*b.PAbove(0)) }

// p is the one-sided p-value when this many limits lie at or beyond the bound.
func (b *Bootstrap) p(beyond int) float64 {
	if len(b.limits) == 0 {
		return math.NaN()
	}
	return float64(beyond+1) / float64(len(b.limits)+1)
}
