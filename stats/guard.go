package stats

import "math"

// Skewness returns the adjusted sample skewness, G₁ = n/((n−1)(n−2))·Σ((x−mean)/s)³ (Joanes and Gill 1998).
// It is 0 for fewer than three values, or equal ones.
func Skewness(x []float64) float64 { return SkewnessGiven(x, Mean(x), SD(x)) }

// SkewnessGiven is Skewness for values whose mean and SD are already known.
func SkewnessGiven(x []float64, mean, sd float64) float64 {
	n := float64(len(x))
	if n < 3 || sd == 0 {
		return 0
	}
	var cubes float64
	for _, v := range x {
		z := (v - mean) / sd
		cubes += z * z * z
	}
	return cubes * n / ((n - 1) * (n - 2))
}

// SkewnessVariance is the variance of G₁ in samples of n ≥ 3 normal values.
func SkewnessVariance(n int) float64 {
	size := float64(n)
	return 6 * size * (size - 1) / ((size - 2) * (size + 1) * (size + 3))
}

// GuardedT is a t whose long-tailed side is lengthened by the first Cornish–Fisher term (Johnson 1978;
// Hall 1992). Values skewed to the right make t itself skewed to the left, so that a mean far below
// the bound is commoner than Student's distribution says. No p-value is ever lowered, and intervals are those of T.
type GuardedT struct {
	T
	// Skew is that of the mean: G₁/√n.
	Skew float64
	// Lent is what related samples say of Skew, or 0. On each side, the one of the two that raises p more is used.
	Lent float64
}

// tail is the p-value of a statistic that lies this far toward the alternative, where the mean's skew
// in the opposite direction is skew. It solves distance = q + c(2q² + 1) for q.
func (g GuardedT) tail(distance, skew float64) float64 {
	if c := skew / 6; c > 0 && distance > 0 {
		x := max(distance-c, 0)
		distance = 2 * x / (1 + math.Sqrt(1+8*c*x))
	}
	return tTail(distance, g.DF)
}

// PBelow implements Estimator.
func (g GuardedT) PBelow(bound float64) float64 {
	return g.tail(-g.against(bound), max(g.Skew, g.Lent))
}

// PAbove implements Estimator.
func (g GuardedT) PAbove(bound float64) float64 {
	return g.tail(g.against(bound), -min(g.Skew, g.Lent))
}

// PValue implements Estimator.
func (g GuardedT) PValue() float64 {
	if g.Mean < 0 {
		return 2 * g.PBelow(0)
	}
	return 2 * g.PAbove(0)
}

// SkewPool gathers the skewness of samples that probably have the same shape. A small sample often misses a long
// tail, and then both its mean and its own skewness mislead. The others in the pool will have seen that tail.
type SkewPool struct{ skewness, variance, samples float64 }

// Add takes the skewness G₁ of n ≥ 3 values.
func (p *SkewPool) Add(skewness float64, n int) {
	p.skewness += skewness
	p.variance += SkewnessVariance(n)
	p.samples++
}

// G₁ is biased toward 0, and more so in small samples, so a pool lends skewScale + smallSampleScale/n times what it
// has seen. Both were chosen by simulation; docs/error-rates.md has the error rates that they give.
const (
	skewScale        = 1.5
	smallSampleScale = 8
)

// Lend returns GuardedT.Lent for a sample of n values. The pool's mean skewness is first moved one standard error
// toward 0, so that symmetric samples seldom lose power.
func (p SkewPool) Lend(n int) float64 {
	mean, standardError := p.skewness/p.samples, math.Sqrt(p.variance)/p.samples
	lean := math.Copysign(max(math.Abs(mean)-standardError, 0), mean)
	return (skewScale + smallSampleScale/float64(n)) * lean / math.Sqrt(float64(n))
}
