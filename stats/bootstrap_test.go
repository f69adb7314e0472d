package stats

import (
	"math"
	"slices"
	"testing"
)

func TestBootstrapPValuesInvertTheInterval(t *testing.T) {
	r := seeded()
	for range 100 {
		b := NewBootstrap(mixedSample(r), []int{9, 199, 200}[r.IntN(3)], 1)
		for _, confidence := range []float64{0.8, 0.9, 0.95, 0.99} {
			alpha := 1 - confidence
			if low, high := b.Interval(confidence); (b.PValue() < alpha) != (low > 0 || high < 0) {
				t.Fatalf("p %v beside the %v interval [%v, %v]", b.PValue(), confidence, low, high)
			}
			low, high := b.Interval(1 - 2*alpha)
			for _, bound := range []float64{0, low, high, math.Nextafter(low, -1e300), math.Nextafter(high, 1e300)} {
				if (b.PAbove(bound) < alpha) != (low > bound) || (b.PBelow(bound) < alpha) != (high < bound) {
					t.Fatalf("one-sided p-values at %v disagree with [%v, %v]", bound, low, high)
				}
			}
		}
	}
}

// With six values, all 6⁶ resamples can be listed, which gives the bootstrap's exact answer.
func TestBootstrapApproachesFullEnumeration(t *testing.T) {
	x := []float64{0.1, 0.35, 0.4, 0.9, 1.7, 4.2}
	all, sample := PairedT(x), make([]float64, len(x))
	var pivots []float64
	for code := range 46656 {
		for i := range sample {
			sample[i], code = x[code%6], code/6
		}
		pivots = append(pivots, (Mean(sample)-all.Mean)/PairedT(sample).StdError)
	}
	for _, scale := range []float64{1, 1e200, 1e-200} {
		b := NewBootstrap(scaled(x, scale), 99999, 1)
		for _, share := range []float64{0.025, 0.25, 0.9, 0.975} {
			// Reorderings of one resample share a pivot, so cut just beside it and count what lies below.
			cut := Quantile(pivots, share) + 1e-6
			lower := slices.DeleteFunc(slices.Clone(pivots), func(p float64) bool { return !(p < cut) })
			below := float64(len(lower)) / float64(len(pivots))
			bound := all.Mean - cut*all.StdError
			within(t, 0.06, "tail", min(b.PBelow(bound*scale), b.PAbove(bound*scale)), min(below, 1-below))
		}
	}
}

func TestConstantResamplesAreInfinite(t *testing.T) {
	// Nine values are equal but for rounding, and 0.9¹⁰ of resamples miss the tenth.
	x := append(slices.Repeat([]float64{0.1, 0.8 - 0.7, 0.4 - 0.3}, 3), 0.5)
	b := NewBootstrap(x, 9999, 1)
	if low, high := b.Interval(0.95); math.IsInf(low, 0) || !math.IsInf(high, 1) {
		t.Errorf("interval [%v, %v], want only the upper end infinite", low, high)
	}
	within(t, 0.05, "share of constant resamples", b.PBelow(1e300), math.Pow(0.9, 10))
}

func TestBootstrapFollowsItsSeed(t *testing.T) {
	x := draw(30, seeded().NormFloat64)
	first, again, other := NewBootstrap(x, 99, 1), NewBootstrap(x, 99, 1), NewBootstrap(x, 99, 2)
	if !slices.Equal(first.limits, again.limits) || slices.Equal(first.limits, other.limits) {
		t.Error("the seed, and only the seed, should change the draws")
	}
}

// The sum of n independent draws has n times the mean and variance of one. Indexes that share a
// random word must not show it.
func TestResampledIndexesAreIndependent(t *testing.T) {
	for _, n := range []int{2, 7, 64, 250, 4096} {
		z := draw(n, seeded().ExpFloat64)
		sums := make([]float64, 3000)
		draws{n, len(sums), 1}.moments(z, sums, make([]float64, len(sums)))
		sd := RootMeanSquare(z, Mean(z)) * math.Sqrt(float64(n))
		within(t, 0.05, "sd of sums", SD(sums), sd)
		within(t, 0.08*sd/Mean(sums), "mean of sums", Mean(sums), float64(n)*Mean(z))
	}
}

func TestCodedResamplesAreTheDrawnOnes(t *testing.T) {
	for _, n := range []int{2, 3, 4, 5, 32, 33, 250, 1500} {
		z, d := draw(n, seeded().ExpFloat64), draws{n, 300, 7}
		var sums, squares, directSums, directSquares [300]float64
		d.moments(z, sums[:], squares[:])
		d.directMoments(z, directSums[:], directSquares[:])
		for i := range sums {
			within(t, 1e-13, "sum", sums[i], directSums[i])
			within(t, 1e-13, "sum of squares", squares[i], directSquares[i])
		}
	}
}

func TestSelectionAgreesWithSorting(t *testing.T) {
	r := seeded()
	for range 200 {
		x := append(mixedSample(r), math.Inf(1), math.Inf(-1), 0, 0)
		k, b := r.IntN(len(x)), Bootstrap{x}
		if want := sorted(x)[k]; b.extreme(k+1, 1) != want || b.extreme(len(x)-k, -1) != want {
			t.Fatalf("index %d of %v", k, x)
		}
	}
}
