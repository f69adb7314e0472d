package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mathext"
)

// Test is a statistic referred to the chi-squared distribution.
type Test struct{ Statistic, DF, PValue float64 }

// Friedman tests whether k treatments are ranked alike, given ranks[replicate][treatment]. With
// ranks centered on (k+1)/2, the statistic is (k−1)·Σ(treatment's sum)²/Σrank², which corrects for
// ties. It is NaN for fewer than two replicates, or if every replicate is one tie.
func Friedman(ranks [][]float64) Test {
	undefined := Test{math.NaN(), math.NaN(), math.NaN()}
	if len(ranks) < 2 {
		return undefined
	}
	k := float64(len(ranks[0]))
	sums := make([]float64, len(ranks[0]))
	var within float64
	for _, row := range ranks {
		for j, rank := range row {
			d := rank - (k+1)/2
			sums[j] += d
			within += d * d
		}
	}
	statistic := (k - 1) * dot(sums, sums) / within
	if math.IsNaN(statistic) {
		return undefined
	}
	return Test{statistic, k - 1, mathext.GammaIncRegComp((k-1)/2, statistic/2)}
}

// FTest is an F statistic whose degrees of freedom have been multiplied by Epsilon.
type FTest struct{ Statistic, DF1, DF2, Epsilon, PValue float64 }

// RepeatedMeasures tests whether k levels have the same mean, given x[replicate][level]. It uses the
// correction of Greenhouse and Geisser, ε = tr(S)²/((k−1)·tr(S²)), where S is the covariance
// of the residuals. It is NaN if the levels differ by the same amounts in every replicate.
func RepeatedMeasures(x [][]float64) FTest {
	undefined := FTest{math.NaN(), math.NaN(), math.NaN(), math.NaN(), math.NaN()}
	if len(x) < 2 || len(x[0]) < 2 {
		return undefined
	}
	effects, residuals := levelEffects(x)
	if len(residuals) > len(x) { // RRᵀ and RᵀR have the same traces, so the smaller will do
		residuals = transposed(residuals)
	}
	var trace, traceOfSquare float64
	for j, a := range residuals {
		for _, b := range residuals[:j] {
			product := dot(a, b)
			traceOfSquare += 2 * product * product
		}
		squares := dot(a, a)
		trace += squares
		traceOfSquare += squares * squares
	}
	n, k := float64(len(x)), float64(len(x[0]))
	if math.IsNaN(trace) || trace <= n*k*RelativeTolerance*RelativeTolerance {
		return undefined
	}
	f := n * (n - 1) * dot(effects, effects) / trace
	epsilon := min(1, trace*trace/((k-1)*traceOfSquare))
	df1, df2 := epsilon*(k-1), epsilon*(k-1)*(n-1)
	return FTest{f, df1, df2, epsilon, mathext.RegIncBeta(df2/2, df1/2, df2/(df2+df1*f))}
}

// levelEffects removes each replicate's mean from x, and divides the rest into effects[level] and
// residuals[level][replicate], in units of about the largest |x|.
func levelEffects(x [][]float64) (effects []float64, residuals [][]float64) {
	scale := scaleAbout(slices.Concat(x...), 0)
	means := make([]float64, len(x))
	for i, row := range x {
		means[i] = Mean(row)
	}
	for j := range x[0] {
		level := make([]float64, len(x))
		for i, row := range x {
			level[i] = (row[j] - means[i]) / scale
		}
		effect := Mean(level)
		for i := range level {
			level[i] -= effect
		}
		effects, residuals = append(effects, effect), append(residuals, level)
	}
	return effects, residuals
}

func transposed(x [][]float64) [][]float64 {
	columns := make([][]float64, len(x[0]))
	for j := range columns {
		columns[j] = make([]float64, len(x))
		for i, row := range x {
			columns[j][i] = row[j]
		}
	}
	return columns
}

// dot stands in for gonum's, whose last bits depend on alignment.
func dot(a, b []float64) float64 {
	var sum float64
	for i, v := range a {
		sum += v * b[i]
	}
	return sum
}
