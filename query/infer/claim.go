package infer

import (
	"math"

	"ceteris/query/contrast"
	"ceteris/query/parallel"
	"ceteris/stats"
)

// claim is what a row could say before it is adjusted for the other rows.
type claim struct {
	test     stats.Estimator // guarded; nil if there is none, and once it is settled
	p        float64         // found by settle; NaN if the row is outside the family
	floor    float64         // the least one-sided p-value that it could have had
	signs    bool            // the test is of signs or ranks, and so gains only from replicates
	directed bool
	shown    Verdict // if p is small enough
	skewness float64 // NaN unless the related rows may share it
	units    int
	toDetect pilot
	margin   *marginClaim // nil unless the row was tested against a margin
}

func (e *Engine) claimOf(row *Estimate, m measurement, directed bool) claim {
	c := claim{
		p: math.NaN(), floor: m.floor, signs: m.constant || e.Method == Wilcoxon, directed: directed,
		skewness: m.skewness, units: m.units,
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
	switch c.test = m.guarded; {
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
	if c.test != nil {
		c.p, c.test = c.test.PValue(), nil
	}
	if c.margin != nil {
		c.margin.settle(c.directed)
	}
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
			skew := poolOf[i].Lend(c.units)
			if lend(skew, c.test); c.margin != nil {
				lend(skew, c.margin.harmful.test, c.margin.helpful.test)
			}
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
