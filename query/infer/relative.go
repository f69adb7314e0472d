package infer

import (
	"math"
	"slices"

	"ceteris/query/setting"
	"ceteris/stats"
	"ceteris/stats/metric"
	"ceteris/store/advice"
)

// checkPositive rules out scores of which a percentage means nothing.
func (c *condition) checkPositive() error {
	negative := metric.TraitsOf(c.Metric.Name).CanBeNegative()
	for _, column := range c.Columns {
		negative = negative || slices.ContainsFunc(column.Scores, func(x float64) bool { return x < 0 })
	}
	if negative {
		return advice.Usagef("%s can be negative, so a percentage of it has no meaning: "+
			"ask for the difference itself, or choose another metric with %s",
			c.Metric.Name, setting.Metric)
	}
	return nil
}

// reweighed is some parts with their two sides scaled.
func reweighed(parts []part, left, right float64) []part {
	parts = slices.Clone(parts)
	for i := range parts {
		parts[i].Left, parts[i].Right = parts[i].Left.Times(left), parts[i].Right.Times(right)
	}
	return parts
}

// ratio gives an estimate as a percentage of its reference. The standard errors of the two sides
// on their own give the covariance that the interval needs, whatever the sample.
func (e *Engine) ratio(m measurement, parts []part, confidence float64, s *scratch) (Ratio, error) {
	r := Ratio{math.NaN(), math.NaN(), math.NaN()}
	if !(m.right > 0) {
		return r, nil
	}
	r.Percent = 100 * m.estimate / m.right
	t, tested := m.plain.(stats.T)
	if !tested {
		return r, nil
	}
	left, err := e.measure(reweighed(parts, 1, 0), s)
	if err != nil {
		return r, err
	}
	right, err := e.measure(reweighed(parts, 0, 1), s)
	low, high := stats.Fieller(t, m.right, right.stdError, left.stdError, confidence)
	r.Low, r.High = 100*low, 100*high
	return r, err
}
