package infer

import (
	"math"
	"slices"

	"ceteris/query/contrast"
	"ceteris/stats"
)

// Margin is the largest difference that does not matter.
type Margin struct {
	Size float64 // 0 for none
	// Relative makes Size a fraction of the reference's mean, rather than a number in the metric's units.
	Relative bool
}

// In gives the size in the metric's units.
func (m Margin) In(row *Estimate) float64 {
	if m.Relative {
		return m.Size * row.MeanReference
	}
	return m.Size
}

// appliesTo is false for a slope, which has other units, and for a percentage of a row that has no reference.
func (m Margin) appliesTo(c *contrast.Contrast) bool {
	return m.Size > 0 && c.Summary != contrast.Trend && (c.Directed || !m.Relative)
}

// MarginTest compares an estimate with the margin.
type MarginTest struct {
	Verdict   Verdict // "" if the row has no margin
	Size      float64 // in the metric's units
	Low, High float64 // the 1−2α interval; for a relative margin, that of the ratio times the reference's mean
	// These two are neither guarded nor adjusted.
	PNonInferior, PEquivalent float64
	PAdjusted                 float64 // what Verdict reads
	Tests                     int     // how many rows that is adjusted over
	ReplicatesNeeded          int     // to show non-inferiority; 0 if no number would do
}

// marginVerdicts are the claims that a margin allows. A row gets the first that it can show.
var marginVerdicts = [...]Verdict{Equivalent, NonInferior, ExceedsMargin}

// edge is one end of the margin: a measurement, and the bound that it is held to.
type edge struct {
	measurement
	bound float64
	side  float64 // +1 for the upper end
}

// edgeTest is one of an edge's tests.
type edgeTest struct {
	test        stats.Estimator
	bound, side float64
}

func (e edge) by(test stats.Estimator) edgeTest { return edgeTest{test, e.bound, e.side} }

// inside is the p-value for lying on the margin's side of the edge, and outside that for lying beyond it.
func (e edgeTest) inside() float64 {
	if e.side > 0 {
		return e.test.PBelow(e.bound)
	}
	return e.test.PAbove(e.bound)
}

func (e edgeTest) outside() float64 {
	e.side = -e.side
	return e.inside()
}

// marginClaim is what a row could say of the margin before it is adjusted for the other rows.
type marginClaim struct {
	harmful, helpful edgeTest                     // guarded; empty once it is settled
	p                [len(marginVerdicts)]float64 // found by settle; NaN for a claim that the row cannot make
	floor            float64                      // the least one-sided p-value that it could have had
	toShowNoHarm     pilot
}

func (c *marginClaim) settle(directed bool) {
	harmless, harmful := c.harmful.inside(), c.harmful.outside()
	equivalent := max(harmless, c.helpful.inside())
	if directed {
		c.p = [...]float64{equivalent, harmless, harmful}
	} else { // with no harmful side there is no non-inferiority, and either end may be exceeded, which is two tests
		c.p = [...]float64{equivalent, math.NaN(), min(1, 2*harmful, 2*c.helpful.outside())}
	}
	c.harmful, c.helpful = edgeTest{}, edgeTest{}
}

// edgeOf tests a relative margin ρ on the contrast whose reference is scaled by 1 ± ρ, so that the reference's own
// error counts.
func (e *Engine) edgeOf(side float64, m measurement, parts []part, s *scratch) (edge, error) {
	if !e.margin.Relative || m.guarded == nil {
		return edge{m, side * e.margin.Size, side}, nil
	}
	scaled, err := e.measure(reweighed(parts, 1, 1+side*e.margin.Size), s)
	if m.constant { // the reference's spread is no evidence on how the difference varies
		signs := stats.Sided{Value: scaled.estimate, P: m.floor}
		if slices.ContainsFunc(scaled.values, func(x float64) bool { return x*scaled.estimate <= 0 }) {
			signs.P = 1
		}
		scaled.plain, scaled.guarded, scaled.floor = nil, signs, m.floor
	}
	return edge{scaled, 0, side}, err
}

func (e *Engine) testMargin(row *Estimate, c *claim, m measurement, parts []part, s *scratch) error {
	test := &row.Margin
	test.Verdict, test.Size = NotTested, e.margin.In(row)
	harmful, err := e.edgeOf(row.harm(), m, parts, s)
	if err != nil {
		return err
	}
	helpful, err := e.edgeOf(-row.harm(), m, parts, s)
	if err != nil || harmful.guarded == nil || helpful.guarded == nil {
		return err
	}
	directed := c.directed
	c.margin = &marginClaim{
		harmful: harmful.by(harmful.guarded), helpful: helpful.by(helpful.guarded), floor: harmful.floor,
	}
	if level := 1 - 2*e.alpha(); e.margin.Relative { // the ratio's interval is the one that agrees with the tests
		r, err := e.ratio(m, parts, level, s)
		if err != nil {
			return err
		}
		test.Low, test.High = r.Low/100*m.right, r.High/100*m.right
	} else if m.plain != nil {
		test.Low, test.High = m.plain.Interval(level)
	}
	if harmful.plain == nil || helpful.plain == nil {
		return nil
	}
	harmless := harmful.by(harmful.plain).inside()
	if test.PEquivalent = max(harmless, helpful.by(helpful.plain).inside()); directed {
		test.PNonInferior = harmless
	}
	if directed && e.plansReplicates(harmful.measurement) {
		c.margin.toShowNoHarm = pilot{room: (harmful.bound - harmful.estimate) * harmful.side, sd: harmful.sd}
	}
	return nil
}

// judgeMargins adjusts each of the three claims over the family.
func (e *Engine) judgeMargins(rows []Estimate, claims []claim) {
	if e.margin.Size == 0 {
		return
	}
	var adjusted [len(marginVerdicts)][]float64
	for k := range adjusted {
		p := make([]float64, len(claims))
		for i, c := range claims {
			if p[i] = math.NaN(); c.margin != nil {
				p[i] = c.margin.p[k]
			}
		}
		adjusted[k] = e.Adjust.apply(p)
	}
	tests := stats.Tests(adjusted[0])
	for i, c := range claims {
		test := &rows[i].Margin
		if test.Tests = tests; math.IsNaN(adjusted[0][i]) {
			continue
		}
		if test.PAdjusted = adjusted[1][i]; math.IsNaN(test.PAdjusted) {
			test.PAdjusted = adjusted[0][i]
		}
		if c.margin.floor >= e.strictest(tests) {
			rows[i].Caveats = append(slices.Clip(rows[i].Caveats),
				e.cannotReject("where it lies against the margin", c.signs, 1, tests)...)
			continue
		}
		test.Verdict = Inconclusive
		if k := slices.IndexFunc(adjusted[:], func(p []float64) bool { return p[i] < e.alpha() }); k >= 0 {
			test.Verdict, test.PAdjusted = marginVerdicts[k], adjusted[k][i]
		}
	}
}
