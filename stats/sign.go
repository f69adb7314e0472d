package stats

import "math"

// Sided is a test that knows only on which side of Value the truth seems to lie, and with what
// one-sided p-value. It has no interval.
type Sided struct {
	Value float64
	Slack float64 // a bound within this of Value is on neither side
	P     float64
}

// SignTest is the exact sign test for n independent differences that are all the same. They have no t,
// yet if the median lay on the other side of a bound, all would fall on this one with a chance of at most ½ⁿ.
func SignTest(value, slack float64, n int) Sided { return Sided{value, slack, math.Ldexp(1, -n)} }

// Interval implements Estimator.
func (Sided) Interval(float64) (low, high float64) { return math.NaN(), math.NaN() }

// PBelow implements Estimator.
func (s Sided) PBelow(bound float64) float64 { return s.unless(s.Value >= bound-s.Slack) }

// PAbove implements Estimator.
func (s Sided) PAbove(bound float64) float64 { return s.unless(s.Value <= bound+s.Slack) }

// PValue implements Estimator.
func (s Sided) PValue() float64 { return twoSided(s) }

func (s Sided) unless(otherSide bool) float64 {
	if otherSide {
		return 1
	}
	return s.P
}

func twoSided(e Estimator) float64 { return min(1, 2*e.PBelow(0), 2*e.PAbove(0)) }
