package diagnose

import (
	"math"
	"slices"

	"ceteris/stats"
)

// Many metrics move in steps: accuracy on 20 cases, or anything rounded for print. Ties, lone values and lopsided
// samples then come by chance, so each detector first asks how fine the scores are.

const (
	// sampled is how many scores are enough to judge that.
	sampled = 256
	// mostDigits is how many digits are trusted: those beyond may be the noise of arithmetic.
	mostDigits = 12
	// singleError is the relative error of a score that passed through single precision.
	singleError = 2e-7
)

// atBound reports whether v is a floor or ceiling at which scores pile up of their own accord.
func atBound(v float64) bool { return v == 0 || v == 1 || v == 100 }

// distinct returns the different values among the first few of each list, in ascending order and without gaps.
func distinct(lists ...[]float64) []float64 {
	var values []float64
	for _, x := range lists {
		values = append(values, x[:min(len(x), 1+sampled/len(lists))]...)
	}
	return slices.Compact(ordered(values))
}

// ordered drops the gaps from x, and sorts it in place.
func ordered(x []float64) []float64 {
	x = slices.DeleteFunc(x, math.IsNaN)
	slices.Sort(x)
	return x
}

// spreadOf returns twice the interquartile range. Two normal values fall within one step of each other a little
// less often than step/spread.
func spreadOf(x []float64) float64 { return 2 * (stats.Quantile(x, 0.75) - stats.Quantile(x, 0.25)) }

// smallestGap returns the least distance between neighbours among ordered values, leaving out rounding noise.
// No step of the metric is wider. It is +Inf if the values do not differ.
func smallestGap(ordered []float64) float64 {
	gap := math.Inf(1)
	if len(ordered) == 0 {
		return gap
	}
	// The noise in a difference near 0 comes from scores that are out of sight here. Capping their assumed size
	// keeps one huge value from turning all the rest into noise.
	floor := stats.RelativeTolerance * min(1, max(-ordered[0], ordered[len(ordered)-1]))
	for i, v := range ordered[1:] {
		if d := v - ordered[i]; d > floor && d > 1e-9*math.Abs(v) {
			gap = min(gap, d)
		}
	}
	return gap
}

// differenceStep returns the widest step that differences x could move in. Their steps start from 0.
func differenceStep(x []float64) float64 { return smallestGap(ordered(append([]float64{0}, x...))) }

// scoreStep returns the widest step that distinct, ordered scores could move in, going by their gaps and, since a
// few values have wide gaps however fine they are, by their digits.
func scoreStep(scores []float64) float64 {
	few := scores[:min(len(scores), 16)]
	written := precisionOf(few)
	isRoot := func(v float64) bool { return written.round(v).squared().isRatio() && !written.round(v).isRatio() }
	if roots := len(few) - len(slices.DeleteFunc(slices.Clone(few), isRoot)); roots > 1 && 2*roots >= len(few) {
		return smallestGap(scores) // like MCC: its digits say nothing
	}
	return min(smallestGap(scores), fractionStep(few))
}

// fractionStep returns 1/q for the least q such that all scores could be rounded counts out of q: 0.833 may be 25/30.
// Ratios such as F1 share no denominator and are coarse all the same, so q is at most 8 times what any one score
// needs. Scores that are not proportions, such as percentages, are shifted.
func fractionStep(scores []float64) float64 {
	var largest float64
	for _, v := range scores {
		largest = max(largest, math.Abs(v))
	}
	if largest < 1e-300 || largest > 1e300 {
		return math.Inf(1)
	}
	unit := 1.0
	if largest < 0.01 || largest > 1 {
		unit = math.Pow10(int(math.Ceil(math.Log10(largest))))
	}
	written := precisionOf(scores)
	shares, neediest := make([]rounded, len(scores)), 1.0
	for i, v := range scores {
		shares[i] = written.round(v).loosely().over(unit)
		neediest = max(neediest, min(1e4, shares[i].denominator()))
	}
	q := neediest
	misses := func(r rounded) bool { return math.Abs(r.value*q-math.Round(r.value*q)) > r.within*q }
	for q < 8*neediest && slices.ContainsFunc(shares, misses) {
		q++
	}
	return unit / q
}

// precision is how finely some scores are written, whether to so many decimals or to so many digits.
type precision struct {
	step   float64 // of the last decimal
	digits int     // significant
}

func precisionOf(scores []float64) precision {
	p := precision{step: 1}
	for _, v := range scores {
		if v = math.Abs(v); v > 1e-290 && v < 1e290 {
			power := powerOf(v)
			digits := digitsOf(v/power, float64(float32(v)) == v)
			p.step, p.digits = min(p.step, power/math.Pow10(digits-1)), max(p.digits, digits)
		}
	}
	return p
}

// powerOf returns the greatest power of ten that is not above |v|.
func powerOf(v float64) float64 {
	return math.Pow10(int(max(-300, math.Floor(math.Log10(math.Abs(v))+1e-12))))
}

// digitsOf counts the digits of a number from 1 to 10.
func digitsOf(mantissa float64, single bool) int {
	noise := 1e-13
	if single {
		noise = singleError / 2
	}
	digits := 1
	for ; digits < mostDigits && math.Abs(mantissa-math.Round(mantissa)) > noise*mantissa; digits++ {
		mantissa *= 10
	}
	return digits
}

// round says how well a score of this precision is known.
func (p precision) round(v float64) rounded {
	return rounded{math.Abs(v), max(p.step, powerOf(v)/math.Pow10(p.digits-1)) / 2}
}

// rounded is a magnitude known to within some error.
type rounded struct{ value, within float64 }

func (r rounded) step() float64 { return 2 * r.within }

func (r rounded) over(unit float64) rounded { return rounded{r.value / unit, r.within / unit} }

func (r rounded) squared() rounded { return rounded{r.value * r.value, 2 * r.value * r.within} }

// loosely trusts no more digits than single precision keeps.
func (r rounded) loosely() rounded { return rounded{r.value, max(r.within, singleError*r.value)} }

func (r rounded) couldBe(v float64) bool { return math.Abs(r.value-v) <= r.within*(1+1e-9) }

// denominator returns the least q such that the value could be a multiple of 1/q. It expands both ends of the
// interval as continued fractions until they part.
func (r rounded) denominator() float64 {
	low, high := r.value-r.within*(1+1e-9), r.value+r.within*(1+1e-9)
	before, last := 1.0, 0.0
	for range 64 {
		if whole := math.Ceil(low); !(whole > high) {
			return before + whole*last
		}
		whole := math.Floor(low)
		low, high, before, last = 1/(high-whole), 1/(low-whole), last, before+whole*last
	}
	return last
}

// isCounted reports a ratio, or the root of one.
func (r rounded) isCounted() bool {
	return r.isRatio() || r.squared().isRatio() || r.loosely().isRatio()
}

// isRatio reports a value so near a fraction, for its digits, that hardly any other would be. About 0.3q² fractions
// in a unit have a denominator of q or less.
func (r rounded) isRatio() bool {
	q := r.denominator()
	return 0.3*q*q*r.step() < 0.003
}
