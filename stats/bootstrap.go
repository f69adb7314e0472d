package stats

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"sort"
)

// Bootstrap is the studentized bootstrap of a mean. For fewer than two values, or equal ones, all
// its inferences are NaN.
type Bootstrap struct {
	// limits holds mean − t*·SE for each resample, in order. Intervals and p-values are both read
	// from it, so rounding cannot set them at odds.
	limits []float64
}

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

	source := rand.NewPCG(seed, uint64(len(z)))
	limits := make([]float64, resamples)
	for i := range limits {
		sum, squares := resample(z, source)
		shift, scatter := sum/n-mean, squares-sum*sum/n
		roundingNoise := n * (0x1p-50*squares + RelativeTolerance*RelativeTolerance)
		switch {
		case scatter > roundingNoise:
			limits[i] = t.Mean - shift/math.Sqrt(scatter/(n*(n-1)))*t.StdError
		case math.Abs(shift) > RelativeTolerance:
			limits[i] = math.Copysign(math.Inf(1), -shift)
		default:
			limits[i] = t.Mean
		}
	}
	slices.Sort(limits)
	return &Bootstrap{limits}
}

// resample draws len(z) values and returns their sum and sum of squares. A random word, read as a
// fraction, yields several indexes: its leading digits in base len(z). Its last 16 bits stay unspent,
// which keeps every run of indexes within 2⁻¹⁶ of its due probability.
func resample(z []float64, source *rand.PCG) (sum, squares float64) {
	n := uint64(len(z))
	perWord := max(1, 48/bits.Len64(n))
	for left := len(z); left > 0; left -= perWord {
		word := source.Uint64()
		for range min(left, perWord) {
			var index uint64
			index, word = bits.Mul64(word, n)
			v := z[index]
			sum += v
			squares += v * v
		}
	}
	return sum, squares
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
	return b.limits[k-1], b.limits[len(b.limits)-k]
}

// PBelow implements Estimator.
func (b *Bootstrap) PBelow(bound float64) float64 {
	return b.p(len(b.limits) - sort.SearchFloat64s(b.limits, bound))
}

// PAbove implements Estimator.
func (b *Bootstrap) PAbove(bound float64) float64 {
	return b.p(sort.Search(len(b.limits), func(i int) bool { return b.limits[i] > bound }))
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
