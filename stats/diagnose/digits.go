package diagnose

import (
	"bytes"
	"math"
	"strconv"

	"ceteris/stats/metric"
)

// Scores move in steps: an accuracy on 20 cases, or anything rounded for print. Coarse ones tie by chance, and a model
// that ignores its input repeats its score with no fault in the study. A score's own digits tell of both.

const (
	// roundDigits is the most significant digits that a round number has, such as 0.65.
	roundDigits = 2
	// Any score that could be a count out of smallTestSet is taken for one.
	smallTestSet = 100
	// nearFraction is how seldom a value must come so near a fraction by accident, to be taken for a larger count.
	nearFraction = 0.02
	// singleDigits is the most digits with which a single-precision number is printed.
	singleDigits = 9
	// roundPrevalence is the largest denominator of a share of positive cases that a simulation would fix.
	roundPrevalence = 20
)

// written is a score's magnitude, known to within half of its last digit.
type written struct {
	value, within float64
	digits        int
}

func read(v float64) written {
	// Beyond 14 digits is the noise of arithmetic.
	var buffer [24]byte
	mantissa, exponent, _ := bytes.Cut(strconv.AppendFloat(buffer[:0], math.Abs(v), 'e', 13, 64), []byte("e"))
	power, _ := strconv.Atoi(string(exponent))
	w := written{value: math.Abs(v), digits: len(bytes.TrimRight(mantissa, "0")) - 1}
	w.within = math.Pow10(power-w.digits+1) / 2
	if w.digits <= singleDigits || float64(float32(v)) == v { // it may have passed through single precision
		w.within = max(w.within, w.value/(1<<23))
	}
	return w
}

func (w written) over(unit float64) written {
	return written{w.value / unit, w.within / unit, w.digits}
}

func (w written) couldBe(v float64) bool { return math.Abs(w.value-v) <= w.within }

// denominator returns the least q such that the score could be a multiple of 1/q. It expands both ends of the
// interval as continued fractions until they part.
func (w written) denominator() float64 {
	low, high, before, last := w.value-w.within, w.value+w.within, 1.0, 0.0
	for range 64 {
		if whole := math.Ceil(low); !(whole > high) {
			return before + whole*last
		}
		whole := math.Floor(low)
		low, high, before, last = 1/(high-whole), 1/(low-whole), last, before+whole*last
	}
	return last
}

// isFraction reports a value that is too near a fraction for accident. Under q²·within of all values are as near
// to one with a denominator of q or less.
func (w written) isFraction() bool { return math.Pow(w.denominator(), 2)*w.within < nearFraction }

// isCounted reports a fraction or the root of one, as an RMSE of whole errors is.
func (w written) isCounted() bool {
	return written{value: w.value * w.value, within: 2 * w.value * w.within}.isFraction()
}

// stepOf returns the widest step in which a score could move: 0.833 may be 5/6, and so may 83.3.
func stepOf(v float64) float64 {
	unit := math.Pow(10, math.Ceil(math.Log10(math.Abs(v))))
	return unit / read(v).over(unit).denominator()
}

// atBound reports whether v is a floor or ceiling at which scores pile up of their own accord.
func atBound(v float64) bool { return v == 0 || v == 1 || v == 100 }

// asFraction reads a score, and undoes a percentage.
func (s Study) asFraction(v float64) written {
	if v > 1 && v <= 100 && (s.bounded() || s.Metric.Basis == 0) {
		return read(v).over(100)
	}
	return read(v)
}

// isChance reports whether a score is what guessing gets on this metric.
func (s Study) isChance(v float64) bool {
	w := s.asFraction(v)
	chance := math.Abs(s.Metric.Chance(math.Copysign(w.value, v)))
	return w.value == chance || w.digits > roundDigits && w.couldBe(chance)
}

// isClassShare reports a score that could be the share of one class, which is what always predicting it scores.
func (s Study) isClassShare(v float64) bool {
	w := s.asFraction(v)
	return v > 0 && w.value < 1 && !s.Metric.Concordance && s.Metric.Basis != metric.Numbers &&
		s.Metric.Basis != metric.Probabilities && (w.denominator() <= smallTestSet || w.isFraction())
}

// isReference reports a score that a model which ignores its input could get every time: a round number, chance, the
// share of a class, or the log loss or Brier score of predicting a round prevalence.
func (s Study) isReference(v float64) bool {
	w := read(v)
	if w.digits <= roundDigits || v == math.Round(v) || s.isChance(v) || s.isClassShare(v) ||
		(w.isFraction() || w.isCounted()) && !s.Metric.Concordance {
		return true
	}
	mayBeLoss := s.Metric.Basis == 0 || s.Metric.Basis == metric.Probabilities
	for cases := 2.0; cases <= roundPrevalence && mayBeLoss; cases++ {
		for rarer := 1.0; rarer <= cases/2; rarer++ {
			p := rarer / cases
			if w.couldBe(-p*math.Log(p)-(1-p)*math.Log(1-p)) || w.couldBe(p*(1-p)) || w.couldBe(2*p*(1-p)) ||
				w.couldBe(math.Log(cases)) {
				return true
			}
		}
	}
	return false
}
