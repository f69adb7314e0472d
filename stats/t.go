package stats

import (
	"math"
	"sync/atomic"

	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat/distuv"
)

// Estimator draws inferences about a mean. Its p-values and intervals agree: PValue is below α when
// Interval(1−α) excludes 0, and a one-sided p-value is below α when Interval(1−2α) lies wholly on
// that side of the bound.
type Estimator interface {
	// Interval returns the two-sided confidence interval.
	Interval(confidence float64) (low, high float64)
	// PBelow returns the one-sided p-value for the alternative that the mean is below bound.
	PBelow(bound float64) float64
	// PAbove returns the one-sided p-value for the alternative that the mean is above bound.
	PAbove(bound float64) float64
	// PValue returns the two-sided p-value against a mean of 0.
	PValue() float64
}

// T is a mean whose error, divided by StdError, follows Student's t distribution, or the normal if DF is infinite.
// Unless StdError and DF are positive, all its inferences are NaN.
type T struct{ Mean, StdError, DF float64 }

// PairedT is the one-sample t on paired differences: standard error s/√n, on n−1 degrees of freedom.
func PairedT(x []float64) T { return CorrectedT(x, 0) }

// CorrectedT is the t of Nadeau and Bengio (2003) for differences on J overlapping splits of one
// data set: standard error s·√(1/J + n_test/n_train), on J−1 degrees of freedom.
func CorrectedT(x []float64, testOverTrain float64) T {
	if len(x) < 2 {
		return T{Mean(x), math.NaN(), math.NaN()}
	}
	n := float64(len(x))
	return T{Mean(x), SD(x) * math.Sqrt(1/n+testOverTrain), n - 1}
}

// Statistic returns the mean in standard errors.
func (t T) Statistic() float64 { return t.against(0) }

// Interval implements Estimator.
func (t T) Interval(confidence float64) (low, high float64) {
	if !t.defined() || !isConfidence(confidence) {
		return math.NaN(), math.NaN()
	}
	reach := tCritical((1-confidence)/2, t.DF) * t.StdError
	return t.Mean - reach, t.Mean + reach
}

// PBelow implements Estimator.
func (t T) PBelow(bound float64) float64 { return tTail(-t.against(bound), t.DF) }

// PAbove implements Estimator.
func (t T) PAbove(bound float64) float64 { return tTail(t.against(bound), t.DF) }

// PValue implements Estimator.
func (t T) PValue() float64 { return 2 * tTail(math.Abs(t.Statistic()), t.DF) }

func (t T) defined() bool { return t.StdError > 0 && t.DF > 0 }

func (t T) against(bound float64) float64 {
	if !t.defined() {
		return math.NaN()
	}
	return (t.Mean - bound) / t.StdError
}

func isConfidence(level float64) bool { return level >= 0 && level < 1 }

// tTail returns P(T > t), keeping its relative accuracy both near 0 and far out.
func tTail(t, df float64) float64 {
	switch {
	case math.IsNaN(t):
		return t
	case t < 0:
		return 1 - tTail(-t, df)
	case math.IsInf(df, 1):
		return math.Erfc(t/math.Sqrt2) / 2
	case df == 1: // the only tail that has not underflowed by the time t² overflows
		return math.Atan2(1, t) / math.Pi
	case t < 1:
		return (1 - mathext.RegIncBeta(0.5, df/2, t*t/(df+t*t))) / 2
	}
	return mathext.RegIncBeta(df/2, 0.5, df/(df+t*t)) / 2
}

// criticals keeps the last few critical values, since every row of a table asks for the same ones.
var criticals [16]atomic.Pointer[[3]float64]

// tCritical returns the t at which P(T > t) is tail, for a tail in (0, ½].
func tCritical(tail, df float64) float64 {
	slot := &criticals[(math.Float64bits(tail)^math.Float64bits(df))*0x9e3779b97f4a7c15>>60]
	known := slot.Load()
	if known == nil || known[0] != tail || known[1] != df {
		known = &[3]float64{tail, df, solveTail(tail, df)}
		slot.Store(known)
	}
	return known[2]
}

// solveTail inverts tTail. gonum's quantile is wrong
// far out at large df. The tail is convex and the normal quantile lies to the left of the answer, so
// Newton's steps from there rise to it without overshooting.
func solveTail(tail, df float64) float64 {
	student := distuv.StudentsT{Sigma: 1, Nu: df}
	t := math.Abs(mathext.NormalQuantile(tail))
	if math.IsInf(df, 1) {
		return t
	}
	for range 200 {
		step := (tTail(t, df) - tail) / student.Prob(t)
		t += step
		if step <= 1e-9*t {
			break
		}
	}
	return t
}
