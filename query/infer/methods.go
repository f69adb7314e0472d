package infer

import (
	"math"

	"ceteris/query/setting"
	"ceteris/stats"
)

// Method is a way to get from paired differences to an interval and a p-value.
type Method string

// The methods.
const (
	T          Method = "t"
	Bootstrap  Method = "bootstrap"
	Wilcoxon   Method = "wilcoxon"
	CorrectedT Method = "corrected-t"
)

// Methods lists every method.
var Methods = []Method{T, Bootstrap, Wilcoxon, CorrectedT}

const (
	// enoughReplicates is the fewest that the bootstrap takes, and that carry no caveat.
	enoughReplicates = 10
	plannedPower     = 0.8
)

// method fills in a row's statistic from differences that vary, and returns what gives its
// intervals, or nil if it has none.
type method func(e *Engine, c *condition, row *Estimate, d differences) stats.Estimator

// methods is every Method. To add one, list it here.
var methods = map[Method]method{
	T: func(_ *Engine, _ *condition, row *Estimate, d differences) stats.Estimator {
		return useT(row, stats.PairedT(d.values))
	},
	CorrectedT: func(_ *Engine, c *condition, row *Estimate, d differences) stats.Estimator {
		return useT(row, stats.CorrectedT(d.values, c.testOverTrain))
	},
	Bootstrap: func(e *Engine, _ *condition, row *Estimate, d differences) stats.Estimator {
		if len(d.values) < enoughReplicates {
			return nil
		}
		row.Statistic = row.Estimate / row.StdError
		return stats.NewBootstrap(d.values, e.Resamples, e.Seed)
	},
	Wilcoxon: func(_ *Engine, _ *condition, row *Estimate, d differences) stats.Estimator {
		test := stats.SignedRank(d.values, d.tolerances)
		row.Statistic, row.PValue, row.Pseudomedian = test.V, test.PValue, snap(test.Pseudomedian, stats.Mean(d.tolerances))
		return nil
	},
}

func useT(row *Estimate, t stats.T) stats.T {
	t.Mean = row.Estimate // in which rounding noise is zero
	row.StdError, row.Statistic, row.DF = t.StdError, t.Statistic(), t.DF
	return t
}

// infer summarises a row's differences. What the data cannot support stays NaN.
func (e *Engine) infer(row *Estimate, d differences, c *condition, constant, directed bool) {
	nan := math.NaN()
	row.ConfLow, row.ConfHigh, row.Statistic, row.DF, row.PValue, row.PHolm, row.Pseudomedian = nan, nan, nan, nan, nan, nan, nan
	row.Margin = MarginTest{Low: nan, High: nan, PNonInferior: nan, PEquivalent: nan, Verdict: NotTested}
	n := len(d.values)
	if row.SDDiff = stats.SD(d.values); constant {
		row.SDDiff = 0
	}
	row.StdError = row.SDDiff / math.Sqrt(float64(n))

	row.Verdict = NotTested
	if n > 0 && row.Ties == n {
		row.Verdict = Identical
	}
	if n < 2 || constant {
		return
	}
	estimator := methods[e.Method](e, c, row, d)
	switch {
	case estimator != nil:
		row.ConfLow, row.ConfHigh = estimator.Interval(e.Confidence)
		row.PValue = estimator.PValue()
		row.Verdict = row.verdict(directed, row.ConfLow > 0 || row.ConfHigh < 0, row.ConfLow)
		if e.Margin > 0 {
			row.Margin = e.testMargin(row, estimator, directed)
		}
	case !math.IsNaN(row.PValue):
		// The side is that of V from its mean: on coarse scores the pseudomedian can be zero however small p is.
		ranked := float64(n - row.Ties)
		row.Verdict = row.verdict(directed, row.PValue < 1-e.Confidence, row.Statistic-ranked*(ranked+1)/4)
	}
}

func (g Group) verdict(directed, shown bool, side float64) Verdict {
	switch {
	case !shown:
		return Inconclusive
	case !directed:
		return Differs
	case side*g.harm() > 0:
		return Worse
	}
	return Better
}

func (e *Engine) testMargin(row *Estimate, estimator stats.Estimator, directed bool) MarginTest {
	alpha := 1 - e.Confidence
	belowUpper, aboveLower := estimator.PBelow(e.Margin), estimator.PAbove(-e.Margin)
	test := MarginTest{PNonInferior: belowUpper, PEquivalent: max(belowUpper, aboveLower), Verdict: Inconclusive}
	test.Low, test.High = estimator.Interval(1 - 2*alpha)
	leastHarm, mostHarm := test.Low, test.High
	if row.harm() < 0 {
		leastHarm, mostHarm, test.PNonInferior = -test.High, -test.Low, aboveLower
	}
	switch {
	case -e.Margin < test.Low && test.High < e.Margin:
		test.Verdict = Equivalent
	case !directed:
	case mostHarm < e.Margin:
		test.Verdict = NonInferior
	case leastHarm > e.Margin:
		test.Verdict = ExceedsMargin
	}
	if !directed {
		test.PNonInferior = math.NaN()
	} else if e.Method != CorrectedT {
		test.ReplicatesNeeded = stats.ReplicatesNeeded(e.Margin-row.Estimate*row.harm(), row.SDDiff, alpha, plannedPower)
	}
	return test
}

// adjust applies Holm's method to one family of rows.
func adjust(rows []Estimate, confidence float64) {
	p := make([]float64, len(rows))
	for i := range rows {
		p[i] = rows[i].PValue
	}
	for i, adjusted := range stats.Holm(p) {
		rows[i].PHolm = adjusted
		rows[i].FailsHolm = rows[i].Verdict.shown() && adjusted >= 1-confidence && adjusted > rows[i].PValue
	}
}

// shown reports a verdict that claims a difference.
func (v Verdict) shown() bool { return v == Better || v == Worse || v == Differs }

// Meets reports whether a row shows what was expected: Better, NonInferior or Equivalent.
func (row Estimate) Meets(expected Verdict) bool {
	if expected == Better {
		return row.Verdict == Better
	}
	return row.Verdict == Identical || row.Margin.Verdict == Equivalent || row.Margin.Verdict == expected
}

// prepareCorrection finds the ratio of test to training cases that the corrected t needs.
func (c *condition) prepareCorrection(folds int) error {
	if len(c.Replicates) > 1 {
		return setting.Errorf("corrected-t speaks of one data set's folds, and there are %d replicates: add %s, or use %s to generalise across them",
			len(c.Replicates), setting.By.To("replicate"), setting.Method.To(string(T)))
	}
	if folds > 0 {
		c.testOverTrain = 1 / float64(folds-1)
		return nil
	}
	var test, train int64
	for _, size := range c.splitSizes() {
		if size.test > 0 && size.train > 0 {
			test, train = test+size.test, train+size.train
		}
	}
	if train == 0 {
		return setting.Errorf("corrected-t needs the share of cases in a test set, and n_test and n_train are not both recorded: add %s",
			setting.Folds.To("K"))
	}
	c.testOverTrain = float64(test) / float64(train)
	return nil
}
