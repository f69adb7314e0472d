package infer

import (
	"math"
	"slices"

	"ceteris/query/setting"
	"ceteris/stats"
	"ceteris/store/advice"
)

// Method is a way to get from paired differences to an interval and a p-value.
type Method string

// The methods that can be asked for, then those that another choice of sample brings.
const (
	T          Method = "t"
	Bootstrap  Method = "bootstrap"
	Wilcoxon   Method = "wilcoxon"
	CorrectedT Method = "corrected-t"

	Jackknife   Method = "jackknife"
	BonettPrice Method = "bonett-price"
)

// Methods lists those that can be asked for.
var Methods = []Method{T, Bootstrap, Wilcoxon, CorrectedT}

// enoughReplicates is the fewest that the bootstrap takes, and that carry no caveat.
const enoughReplicates = 10

// measurement is the estimate of a sum of parts, with what can test it.
type measurement struct {
	differences
	method                                Method
	sample                                Sample
	replicates                            int
	units                                 int // of inference
	estimate, sd                          float64
	stdError, statistic, df, pseudomedian float64
	constant, zero                        bool // every difference is the same; and that is 0
	chosen                                bool // it is against the best of several
	// plain gives the interval and the p-value that anyone can check, and guarded those that verdicts read.
	// Either is nil if there is no such test.
	plain, guarded stats.Estimator
	// skewness is G₁ of the differences, if the guard reads it from three or more replicates, and else NaN.
	skewness float64
	// floor is the least one-sided p-value that the test could give.
	floor     float64
	obstacles []Caveat // why there is no test, where a count of replicates does not say
}

func (m measurement) untested() measurement {
	nan := math.NaN()
	m.plain, m.guarded, m.zero = nil, nil, false
	m.stdError, m.statistic, m.df, m.pseudomedian, m.skewness = nan, nan, nan, nan, nan
	return m
}

// test applies the method to differences that vary. To add a method, give it a case here and a place in Methods.
func (e *Engine) test(m *measurement, parts []part) {
	switch e.Method {
	case T:
		e.useReplicates(m, stats.T{Mean: m.estimate, StdError: m.stdError, DF: float64(m.units - 1)},
			stats.SkewnessGiven(m.values, m.estimate, m.sd))
	case CorrectedT:
		t := stats.CorrectedT(m.values, testOverTrain(parts))
		t.Mean = m.estimate // in which rounding noise is zero
		e.useT(m, t, 0)
	case Bootstrap:
		if m.units >= enoughReplicates {
			m.statistic, m.floor = m.estimate/m.stdError, 1/float64(e.Resamples+1)
			m.plain = stats.NewBootstrap(m.values, e.Resamples, e.Seed)
			m.guarded = m.plain
		}
	case Wilcoxon:
		test, ranked := stats.SignedRank(m.values, m.tolerances), 0.0
		for _, x := range m.values {
			if x != 0 {
				ranked++
			}
		}
		m.statistic = test.V
		m.pseudomedian = snap(test.Pseudomedian, stats.Mean(m.tolerances))
		m.floor = math.Exp2(-ranked)
		// The side is that of V from its mean: on coarse scores the pseudomedian can be zero however small p is.
		m.plain = stats.Sided{Value: test.V - ranked*(ranked+1)/4, P: test.PValue / 2}
		m.guarded = m.plain
	}
}

func (e *Engine) useT(m *measurement, t stats.T, skew float64) {
	m.stdError, m.statistic, m.df, m.plain = t.StdError, t.Statistic(), t.DF, t
	if m.guarded = m.plain; e.Adjust != NoAdjustment {
		m.guarded = &stats.GuardedT{T: t, Skew: skew}
	}
}

// useReplicates is useT for a mean of replicates, whose skewness the related rows may share.
func (e *Engine) useReplicates(m *measurement, t stats.T, skewness float64) {
	if e.useT(m, t, skewness/math.Sqrt(float64(m.units))); m.units >= 3 && e.Adjust != NoAdjustment {
		m.skewness = skewness
	}
}

// useSigns judges differences that are all the same, of which so many are independent.
func (m *measurement) useSigns(independent int, tolerance float64) {
	test := stats.SignTest(m.estimate, tolerance, independent)
	m.constant, m.zero, m.guarded, m.floor = true, m.estimate == 0, test, test.P
}

// measure estimates the sum of some parts. What the data cannot support stays NaN.
func (e *Engine) measure(parts []part, s *scratch) (measurement, error) {
	m := measurement{method: e.Method, sd: math.NaN()}.untested()
	each := make([]differences, 0, 1) // on the stack, for the usual single part
	for i := range parts {
		each = append(each, parts[i].differences(e.Method == CorrectedT, s))
	}
	if slices.ContainsFunc(each[1:], func(d differences) bool { return !slices.Equal(d.labels, each[0].labels) }) {
		return m, e.measureUnpaired(&m, each)
	}
	m.differences = sumOf(each)
	m.estimate, m.units, m.replicates = m.mean(), len(m.values), len(m.values)
	if e.ByCase {
		return m, e.measureCases(&m, parts)
	}
	if e.Method == CorrectedT {
		m.replicates = min(m.units, 1)
	}
	m.sd = stats.SD(m.values)
	m.zero = m.units > 0 && !slices.ContainsFunc(m.values, func(x float64) bool { return x != 0 })
	if m.constant = m.units > 1 && stats.Constant(m.values, m.tolerances); m.constant {
		m.sd = 0
	}
	m.stdError = m.sd / math.Sqrt(float64(m.units))
	switch {
	case e.Cluster != "":
		return m, e.measureClusters(&m, parts)
	case m.constant && e.Method == CorrectedT:
		// J overlapping splits are worth as many independent ones as give the corrected variance.
		m.useSigns(int(1/(1/float64(m.units)+testOverTrain(parts))), stats.Mean(m.tolerances))
	case m.constant:
		m.useSigns(m.units, stats.Mean(m.tolerances))
	case m.units > 1:
		e.test(&m, parts)
	}
	return m, nil
}

// sumOf adds up differences that have the same units.
func sumOf(each []differences) differences {
	sum := each[0]
	for _, d := range each[1:] {
		for i, x := range d.values {
			sum.values[i], sum.tolerances[i] = sum.values[i]+x, sum.tolerances[i]+d.tolerances[i]
		}
		sum.left, sum.right = sum.left+d.left, sum.right+d.right
	}
	for i, x := range sum.values {
		sum.values[i] = snap(x, sum.tolerances[i])
	}
	return sum
}

// measureUnpaired joins parts whose replicates are not the same.
func (e *Engine) measureUnpaired(m *measurement, each []differences) error {
	switch {
	case e.Method != T || !e.OverReplicates():
		return advice.Usagef("these levels do not have the same replicates and splits, "+
			"and only the default t test can join such levels: "+
			"use %s to select the replicates that they share, or leave out %s, %s and %s",
			setting.Where, setting.Method, setting.Unit, setting.Cluster)
	case e.Relative || e.margin.Relative:
		return advice.Usagef("a relative average needs the same replicates at every level, and these differ: "+
			"use %s to select the replicates that they share, or do not ask for a percentage", setting.Where)
	}
	samples, constant, tolerance := make([]stats.Labelled, len(each)), true, 0.0
	m.units = math.MaxInt
	for i, d := range each {
		samples[i] = stats.Labelled{Values: d.values, Labels: d.labels}
		constant = constant && stats.Constant(d.values, d.tolerances)
		m.left += d.left
		m.right += d.right
		m.units = min(m.units, len(d.values))
		tolerance += stats.Mean(d.tolerances)
	}
	t := stats.SumOfMeans(samples)
	m.replicates, m.estimate = m.units, snap(t.Mean, tolerance)
	switch t.Mean = m.estimate; {
	case m.units < 2:
	case constant || t.StdError == 0:
		m.useSigns(m.units, tolerance)
	default:
		e.useReplicates(m, t.T, t.Skew*math.Sqrt(float64(m.units)))
	}
	return nil
}

// testOverTrain takes the largest ratio, and so the widest interval, where the parts' conditions differ in it.
func testOverTrain(parts []part) (ratio float64) {
	for _, p := range parts {
		ratio = max(ratio, p.testOverTrain)
	}
	return ratio
}

// prepareCorrection finds the ratio of test to training cases that the corrected t needs.
func (c *condition) prepareCorrection(folds int) error {
	if len(c.Replicates) > 1 {
		return advice.Usagef("corrected-t is for the folds of one data set, and there are %d replicates: "+
			"add %s to test each on its own, or use %s to generalise across them",
			len(c.Replicates), setting.By.To("replicate"), setting.Method.To(string(T)))
	}
	if folds > 0 {
		c.testOverTrain = 1 / float64(folds-1)
		return nil
	}
	var test, train int64
	for _, split := range c.facts() {
		if split.test > 0 && split.train > 0 {
			test, train = test+split.test, train+split.train
		}
	}
	if train == 0 {
		return advice.Usagef("corrected-t needs the share of cases in a test set, "+
			"and n_test and n_train are not both recorded: for K-fold cross-validation, add %s",
			setting.Folds.To("K"))
	}
	c.testOverTrain = float64(test) / float64(train)
	return nil
}
