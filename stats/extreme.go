package stats

import "math"

// Extreme draws inferences about the largest, or the smallest, of J means, under any dependence.
// To show that the largest is below a bound, each must be, which needs no adjustment (the
// intersection–union test of Berger 1982). To show that it is above, any one will do, which costs a factor of J.
type Extreme struct {
	Of      []Estimator
	Largest bool
}

// Interval implements Estimator.
func (e Extreme) Interval(confidence float64) (low, high float64) {
	shared := 1 - (1-confidence)/float64(len(e.Of))
	low, high = math.Inf(1), math.Inf(1)
	if e.Largest {
		low, high = math.Inf(-1), math.Inf(-1)
	}
	for _, one := range e.Of {
		nearLow, nearHigh := one.Interval(confidence)
		farLow, farHigh := one.Interval(shared)
		if e.Largest {
			low, high = max(low, farLow), max(high, nearHigh)
		} else {
			low, high = min(low, nearLow), min(high, farHigh)
		}
	}
	return low, high
}

// PBelow implements Estimator.
func (e Extreme) PBelow(bound float64) float64 { return e.combine(Estimator.PBelow, bound, e.Largest) }

// PAbove implements Estimator.
func (e Extreme) PAbove(bound float64) float64 { return e.combine(Estimator.PAbove, bound, !e.Largest) }

// PValue implements Estimator.
func (e Extreme) PValue() float64 { return twoSided(e) }

func (e Extreme) combine(p func(Estimator, float64) float64, bound float64, everyOne bool) float64 {
	least, most := 1.0, 0.0
	for _, one := range e.Of {
		own := p(one, bound)
		least, most = min(least, own), max(most, own)
	}
	if everyOne {
		return most
	}
	return min(1, float64(len(e.Of))*least)
}
