package diagnose

import (
	"math"

	"ceteris/stats/metric"
)

// A reference model, which ignores its inputs, scores the same again and again with no fault in the study.

const (
	// smallDenominator bounds the ratios that are taken for a reference model's score on any metric.
	smallDenominator = 12
	// smallTestSet bounds them where the study's other scores are counts out of as few.
	smallTestSet = 128
	// largeTestSet bounds them where the digits leave no doubt that the score is a count.
	largeTestSet = 1000
)

const unknownBasis metric.Basis = 0

// asFraction undoes percentages.
func (m Metric) asFraction(r rounded) rounded {
	if r.value > 1 && r.value <= 100 && (m.bounded() || m.traits.Basis == unknownBasis) {
		return r.over(100)
	}
	return r
}

// isChance reports whether a score is what guessing gets on this metric.
func (m Metric) isChance(v float64, written precision) bool {
	if atBound(v) {
		return m.traits.Chance(v) == v
	}
	r := m.asFraction(written.round(v).loosely())
	return r.couldBe(math.Abs(m.traits.Chance(math.Copysign(r.value, v))))
}

// countsCases reports whether scores may be ratios of counts of cases.
func (m Metric) countsCases() bool {
	return m.traits.Basis == metric.Classes || m.traits.Basis == unknownBasis
}

// isPlain reports a score that needs no explanation beyond a round share of classes: a whole number, a multiple of
// 0.05, a ratio of small integers, or the loss from predicting such a share.
func (m Metric) isPlain(v float64, written precision) bool {
	r := written.round(v).loosely()
	exact := m.asFraction(rounded{r.value, singleError * r.value})
	switch {
	case v == math.Round(v) || m.isChance(v, written):
		return true
	case exact.value > smallDenominator:
		return false
	case math.Mod(20, exact.denominator()) == 0:
		return true
	case m.asFraction(r).step() > 0.002: // so few digits could be any ratio
		return false
	}
	return m.asFraction(r).denominator() <= smallDenominator || m.isPriorLoss(r)
}

// isPriorLoss reports the log loss of guessing among k classes, or the log loss or Brier score of predicting a round
// prevalence p: ln k, −p·ln p − (1−p)·ln(1−p), and p(1−p), its double or its root.
func (m Metric) isPriorLoss(r rounded) bool {
	if m.traits.Basis == metric.Classes || m.traits.Basis == metric.Order {
		return false
	}
	if k := math.Round(math.Exp(r.value)); k <= 20 && r.couldBe(math.Log(k)) ||
		k <= largeTestSet && r.step() < 1e-5 && r.couldBe(math.Log(k)) {
		return true
	}
	// The more digits, the more prevalences can be tried without excusing scores at random.
	most := 4.0
	if m.traits.Basis == metric.Probabilities || r.step() < 5e-4 {
		most = 10
	}
	if m.traits.Basis == metric.Probabilities && r.step() < 5e-4 {
		most = 20
	}
	if r.step() < 5e-6 {
		most = 100
	}
	for cases := 2.0; cases <= most; cases++ {
		for rarer := 1.0; rarer <= cases/2; rarer++ {
			p := rarer / cases
			entropy, variance := -p*math.Log(p)-(1-p)*math.Log(1-p), p*(1-p)
			if r.couldBe(entropy) || r.couldBe(variance) || r.couldBe(2*variance) || r.couldBe(math.Sqrt(variance)) {
				return true
			}
		}
	}
	return false
}

// byConstruction reports a score that a reference model could get, in a study whose other scores are these.
func (m Metric) byConstruction(v float64, written precision, others []float64) bool {
	r := m.asFraction(written.round(v).loosely())
	if twoDigits := r.value < 99.5*r.step(); twoDigits || m.isPlain(v, written) {
		return true
	}
	q := r.denominator()
	if !m.countsCases() {
		return q <= smallTestSet && r.isRatio()
	}
	return q <= largeTestSet && m.asFraction(written.round(v)).isRatio() || q <= smallTestSet && m.fewCases(others)
}

// fewCases reports whether most scores could be counts out of a small test set.
func (m Metric) fewCases(scores []float64) bool {
	written, finer := precisionOf(scores), 0
	for _, v := range scores {
		if m.asFraction(written.round(v).loosely()).denominator() > smallTestSet {
			finer++
		}
	}
	return 4*finer <= len(scores)
}
