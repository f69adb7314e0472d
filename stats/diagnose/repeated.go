package diagnose

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mathext"

	"ceteris/stats"
	"ceteris/stats/metric"
)

// Repeat is a score that may stand in for failed fits.
type Repeat struct {
	Value float64
	Count int
	// Degenerate marks what a model that learned nothing really scores: chance, or 0 on a metric like F1.
	Degenerate bool
}

// fewestRepeats is how often a value must recur if nothing else about it is odd.
const fewestRepeats = 5

// Repeated finds a score that looks imputed: one that recurs far from the cell's other values, or far more often
// than any of them. Of two, it prefers one that is not degenerate.
func (s Study) Repeated(cell int) (found Repeat, ok bool) {
	scores := s.Cells[cell]
	consider := func(r Repeat) {
		if !ok || found.Degenerate {
			r.Degenerate = r.Value == 0 && s.Metric.traits.ZeroIsDegenerate ||
				s.Metric.isChance(r.Value, precisionOf(distinct(scores)))
			found, ok = r, true
		}
	}
	for _, end := range endsOf(scores) {
		if s.standsApart(cell, end) {
			consider(end)
		}
	}
	// Ratios of counts have favourite values, so theirs must stand out more.
	factor := 4
	if s.Metric.traits.Basis == metric.Numbers {
		factor = 2
	}
	if r, next := commonest(scores); next > 0 && r.Count > factor*next && s.spikes(cell, r) {
		consider(r)
	}
	return found, ok
}

// endsOf returns the least and the greatest score.
func endsOf(scores []float64) [2]Repeat {
	low, high, lows, highs := math.Inf(1), math.Inf(-1), 0, 0
	for _, v := range scores {
		if v > low && v < high {
			continue
		}
		if v < low {
			low, lows = v, 1
		} else if v == low {
			lows++
		}
		if v > high {
			high, highs = v, 1
		} else if v == high {
			highs++
		}
	}
	return [2]Repeat{{Value: low, Count: lows}, {Value: high, Count: highs}}
}

// standsApart reports whether the least or greatest score recurs far from all the others.
func (s Study) standsApart(cell int, end Repeat) bool {
	scores, whole := s.Cells[cell], end.Value == math.Round(end.Value)
	if end.Count < 2 || end.Count < fewestRepeats && !whole {
		return false
	}
	var n, sum, squares float64
	gap := math.Inf(1)
	for _, v := range scores {
		if d := v - end.Value; d != 0 && !math.IsNaN(d) {
			n, sum, squares, gap = n+1, sum+d, squares+d*d, min(gap, math.Abs(d))
		}
	}
	// The fewer the others, the less they say about their spread.
	far, sd := 3+12/n, math.Sqrt(max(0, squares-sum*sum/n)/max(1, n-1))
	perfect := (sum > 0) == (s.Metric.traits.Better == metric.Lower)
	// No model fits numbers exactly, however widely its losses vary.
	exact := perfect && end.Value == 0 && s.Metric.traits.Basis == metric.Numbers
	if n == 0 || gap < far*sd && !exact {
		return false
	}
	others := distinct(without(scores, end.Value))
	step := scoreStep(others)
	if exact && gap > 1e-3*math.Abs(stats.Median(others)) {
		nearest := precisionOf(others).round(gap)
		if gap > 30*step || gap > 1e5*nearest.step() && !nearest.isCounted() {
			return true
		}
	}
	if gap < far*max(sd, step) || !atBound(end.Value) && end.Count < fewestRepeats && !isSentinel(end.Value, others) {
		return false
	}
	if (perfect || !whole) && s.inOneReplicate(scores, end.Value) {
		return false // an easy data set, or one with nothing to learn
	}
	if perfect && atBound(end.Value) && !exact {
		// A few scores on small test sets can lie close together, well short of the perfect ones.
		least := far * 0.2 / n
		if s.Metric.countsCases() && s.Metric.fewCases(others) {
			least = max(least, 0.25) // one mistake among five cases is not far
		}
		return gap > least*s.Metric.unitOf(others) && !s.easyForPeers(cell, end.Value, gap)
	}
	return true
}

func without(scores []float64, value float64) []float64 {
	return slices.DeleteFunc(slices.Clone(scores), func(v float64) bool { return v == value || math.IsNaN(v) })
}

// isSentinel reports a whole number, like −1 or 999, of another sign or size than all the ordered others.
func isSentinel(v float64, others []float64) bool {
	low, high := others[0], others[len(others)-1]
	return v < 0 && low >= 0 || math.Abs(v) > 10*max(-low, high)
}

// unitOf returns 100 for ordered scores that are percentages, and otherwise 1.
func (m Metric) unitOf(scores []float64) float64 {
	top := rounded{value: scores[len(scores)-1]}
	if m.asFraction(top) != top {
		return 100
	}
	return 1
}

// inOneReplicate reports whether, of several replicates, only one has the value.
func (s Study) inOneReplicate(scores []float64, value float64) bool {
	having := 0
	for r := range s.replicates() {
		if slices.Contains(s.of(scores, r), value) {
			having++
		}
	}
	return having == 1 && s.replicates() > 1
}

// easyForPeers reports whether another cell, too, comes near a perfect score just where this one has it.
func (s Study) easyForPeers(cell int, perfect, near float64) bool {
	return slices.ContainsFunc(s.peers(cell), func(peer []float64) bool {
		var there, elsewhere []float64
		for i, v := range s.Cells[cell] {
			if v == perfect {
				there = append(there, math.Abs(peer[i]-perfect))
			} else {
				elsewhere = append(elsewhere, math.Abs(peer[i]-perfect))
			}
		}
		return meanOf(there) < max(near, meanOf(elsewhere))/2 && meanOf(there) < meanOf(elsewhere)/2
	})
}

// commonest returns the commonest score, and the count of the next, unless none has the fewest repeats.
func commonest(scores []float64) (Repeat, int) {
	t := newTally(0)
	defer t.release()
	if !t.mayRepeat(scores, fewestRepeats) {
		return Repeat{}, 0
	}
	for _, v := range scores {
		t.keys = append(t.keys, mix(0, v))
	}
	var top, next group
	for _, g := range t.group() {
		switch {
		case g.count <= next.count || math.IsNaN(scores[g.first]):
		case g.count > top.count:
			top, next = g, top
		default:
			next = g
		}
	}
	if top.count < fewestRepeats {
		return Repeat{}, 0
	}
	return Repeat{Value: scores[top.first], Count: int(top.count)}, int(next.count)
}

// spikes reports whether a score is too common for the density of its neighbours. Their count on each step is about
// Poisson, with a mean λ that is taken from the nearest few.
func (s Study) spikes(cell int, r Repeat) bool {
	scores := s.Cells[cell]
	if atBound(r.Value) || s.inOneReplicate(scores, r.Value) {
		return false
	}
	others := without(scores, r.Value)
	values := distinct(others, []float64{r.Value})
	pooled := distinct(append(s.peers(cell), values)...)
	step := smallestGap(pooled)
	if len(pooled) < 10 { // too few for their gaps to show how fine they are
		step = scoreStep(pooled)
	}
	if s.Metric.traits.Basis != metric.Numbers && s.Metric.fewCases(values) {
		// Many tables of counts give a simple ratio such as 2/3.
		q := s.Metric.asFraction(precisionOf(values).round(r.Value).loosely()).denominator()
		step = max(step, s.Metric.unitOf(values)*0.1/q)
	}
	for i, v := range others {
		others[i] = math.Abs(v - r.Value)
	}
	slices.Sort(others)
	nearest := min(len(others), 8)
	lambda := float64(nearest+r.Count) * step / (2*others[nearest-1] + step)
	size := math.Abs(r.Value)
	if min(size, others[0]) < 3.5*step && (size < 100*step || others[nearest-1] < 10.5*step && lambda > 2) {
		return false // a peak that is only a few steps wide
	}
	if s.Metric.traits.Basis != metric.Numbers || others[0] < 3.5*step {
		// Scores that often tie have favourite values, whatever their digits.
		var ties []float64
		for _, x := range append(s.peers(cell), without(scores, r.Value)) {
			ties = append(ties, tieShare(ordered(slices.Clone(x[:min(len(x), sampled)]))))
		}
		lambda = max(lambda, min(1.5, min(2*tableChance, 6*meanOf(ties))*float64(len(scores))))
	}
	steps := float64(len(others)+r.Count) / lambda
	return lambda < float64(r.Count) && steps*mathext.GammaIncReg(float64(r.Count), lambda) < 10*coincidence
}
