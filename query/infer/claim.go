package infer

import (
	"math"

	"ceteris/query/contrast"
	"ceteris/query/internal/parallel"
	"ceteris/stats"
)

// claim is what a row could say before it is adjusted for the other rows.
type claim struct {
	tests
	// settle finds these p-values. Each is NaN if the row is outside that family.
	p      float64
	margin [len(marginVerdicts)]float64

	floor, marginFloor float64 // the least one-sided p-values that it could have had
	signs              bool    // the test is of signs or ranks, and so gains only from replicates
	directed           bool
	shown              Verdict // if p is small enough

	skewness float64 // NaN unless the related rows may share it
	units    int

	toDetect, toShowNoHarm pilot
}

// tests are the guarded tests that a row's verdicts read. Each is nil if there is none.
type tests struct {
	ofZero           stats.Estimator
	harmful, helpful edgeTest // at the two ends of the margin
}

func (e *Engine) claimOf(row *Estimate, m measurement, directed bool) claim {
	nan := math.NaN()
	c := claim{
		p: nan, margin: [...]float64{nan, nan, nan}, floor: m.floor, signs: m.constant || e.Method == Wilcoxon,
		directed: directed, skewness: m.skewness, units: m.units,
	}
	if row.Verdict = NotTested; m.zero {
		row.Verdict = Identical
	}
	if m.zero || m.guarded == nil {
		return c
	}
	side := m.estimate
	if e.Method == Wilcoxon {
		side = m.guarded.PBelow(0) - m.guarded.PAbove(0)
	}
	switch c.ofZero = m.guarded; {
	case !directed:
		c.shown = Differs
	case side*row.harm() > 0:
		c.shown = Worse
	default:
		c.shown = Better
	}
	return c
}

// settle replaces the tests with their p-values.
func (c *claim) settle() {
	if c.ofZero != nil {
		c.p = c.ofZero.PValue()
	}
	if c.harmful.test != nil {
		c.margin = marginClaims(c.harmful, c.helpful, c.directed)
	}
	c.tests = tests{}
}

// settleWithSharedSkew settles the claims that have a skewness, after each is lent that of its model family. A pool of
// the whole table would let one erratic family cost all the others their verdicts.
func settleWithSharedSkew(claims []claim, contrasts []contrast.Contrast) {
	pools := map[[2]string]*stats.SkewPool{}
	poolOf := make([]*stats.SkewPool, len(claims))
	for i := range claims {
		if math.IsNaN(claims[i].skewness) {
			continue
		}
		families := [2]string{contrasts[i].Family, contrasts[i].OtherFamily}
		if poolOf[i] = pools[families]; poolOf[i] == nil {
			poolOf[i] = new(stats.SkewPool)
			pools[families] = poolOf[i]
		}
		poolOf[i].Add(claims[i].skewness, claims[i].units)
	}
	parallel.For(len(claims), func(i int) {
		if c := &claims[i]; poolOf[i] != nil {
			lend(poolOf[i].Lend(c.units), c.ofZero, c.harmful.test, c.helpful.test)
			c.settle()
		}
	})
}

func lend(skew float64, to ...stats.Estimator) {
	for _, test := range to {
		switch test := test.(type) {
		case *stats.GuardedT:
			test.Lent = skew
		case stats.Extreme:
			lend(skew, test.Of...)
		}
	}
}
