package diagnose

import (
	"math"
	"slices"

	"ceteris/stats"
	"ceteris/stats/metric"
)

// Copy is a sign of a seed that did not change.
type Copy struct {
	A, B  int // two replicates with the same scores, A < B
	Count int // how many replicates repeat an earlier one
}

// tableChance is how often two small test sets give the same counts. A score made from such counts, like MCC, repeats
// that often however many digits it has.
const tableChance = 0.05

// fineDigits is how many digits it takes to tell a count out of a small test set from any other number.
const fineDigits = 6

// Copies finds replicates that repeat in one cell, on scores too fine for chance and unlike a reference model's.
//
// If each of n replicates matches a given other with chance t, and d are distinct, then k or more repeat with chance
// at most C(n−1, k)·(d·t)ᵏ, and some g are all the same with chance at most C(n, g)·tᵍ⁻¹.
func (s Study) Copies(cell int) (Copy, bool) {
	scores := s.Cells[cell]
	t := newTally(s.replicates())
	defer t.release()
	s.addKeys(t.keys, scores)
	groups := t.group()
	if len(groups) == s.replicates() || !s.mayHoldCopies(scores, groups) {
		return Copy{}, false
	}

	cause := s.describeCell(cell, groups)
	var found Copy
	var logChance float64
	oneGroupShows := false
	for _, g := range groups {
		if g.count == 1 {
			continue
		}
		match := cause.matchChance(s.of(scores, int(g.first)))
		shows := match < tableChance/2 && s.isUnlikelyGroup(g, match, coincidence)
		if chance := float64(len(groups)) * match; chance < 0.5 || shows {
			if found.Count == 0 || shows && !oneGroupShows {
				found.A, found.B = int(g.first), int(g.second)
			}
			found.Count += int(g.count) - 1
			logChance += float64(g.count-1) * math.Log(chance)
		}
		oneGroupShows = oneGroupShows || shows
	}
	return found, oneGroupShows || logChoose(s.replicates()-1, found.Count)+logChance < math.Log(coincidence)
}

// isUnlikelyGroup weighs the ways to choose so many replicates by the chance that they all match.
func (s Study) isUnlikelyGroup(g group, match, level float64) bool {
	return logChoose(s.replicates(), int(g.count))+float64(g.count-1)*math.Log(match) < math.Log(level)
}

// addKeys adds each replicate's scores to its key.
func (s Study) addKeys(keys []uint64, scores []float64) {
	for r, key := range keys {
		for _, v := range s.of(scores, r) {
			key = mix(key, v)
		}
		keys[r] = key
	}
}

// mayHoldCopies clears most cells of rounded scores cheaply: it tries the bounds with the least chance of a match
// that their digits and range allow.
func (s Study) mayHoldCopies(scores []float64, groups []group) bool {
	if len(scores) > s.replicates() || len(groups) < 4 {
		return true
	}
	var few [4]float64
	for i := range few {
		few[i] = scores[groups[i].first]
	}
	ends := endsOf(scores)
	match := precisionOf(few[:]).step / (ends[1].Value - ends[0].Value)
	repeats, largest := s.replicates()-len(groups), groups[0]
	for _, g := range groups {
		if g.count > largest.count {
			largest = g
		}
	}
	logChance := logChoose(s.replicates()-1, repeats) + float64(repeats)*math.Log(float64(len(groups))*match)
	return logChance < math.Log(coincidence) || match < tableChance/2 && s.isUnlikelyGroup(largest, match, coincidence)
}

func logChoose(n, k int) float64 {
	logFactorial := func(n int) float64 {
		value, _ := math.Lgamma(float64(n + 1))
		return value
	}
	return logFactorial(n) - logFactorial(k) - logFactorial(n-k)
}

// cellScale is what decides how readily a cell's scores repeat.
type cellScale struct {
	Metric
	written precision
	spread  float64   // NaN if no cell shows one
	step    float64   // the widest that this cell and its peers could move in
	single  bool      // the cell has one value
	others  []float64 // the scores of peers that vary
}

// describeCell looks at one replicate of each group, so that copies do not pass for coarseness.
func (s Study) describeCell(cell int, groups []group) cellScale {
	own := s.sample(s.Cells[cell], groups)
	values := distinct(own)
	c := cellScale{Metric: s.Metric, written: precisionOf(values), spread: math.NaN()}
	peers := s.peers(cell)
	pooled := distinct(append(peers, values)...)
	var varying [][]float64
	var spreads []float64
	for _, peer := range peers {
		if peer = distinct(peer); len(peer) > 2 {
			varying, spreads = append(varying, peer), append(spreads, spreadOf(peer))
		}
	}
	c.others = distinct(varying...)
	if c.single = len(values) == 1; c.single {
		c.spread, c.step = stats.Median(spreads), scoreStep(pooled)
	} else if c.written.digits >= fineDigits && c.traits.Basis == metric.Numbers {
		c.spread, c.step = spreadOf(ordered(own)), scoreStep(pooled)
	} else {
		c.spread, c.step = spreadOf(ordered(own)), smallestGap(pooled)
	}
	return c
}

// sample returns some scores, from the first replicate of each group.
func (s Study) sample(scores []float64, groups []group) (sample []float64) {
	for _, g := range groups {
		first := s.of(scores, int(g.first))
		sample = append(sample, first[:min(len(first), sampled-len(sample))]...)
	}
	return sample
}

// matchChance estimates the chance that an unrelated replicate has these same scores.
func (c cellScale) matchChance(scores []float64) float64 {
	values := slices.DeleteFunc(distinct(scores), atBound)
	// Stratified folds give a reference model two or three scores, which follow from one count.
	const stratified = 3
	few := len(values) <= stratified
	if few && !slices.ContainsFunc(values, func(v float64) bool { return !c.byConstruction(v, c.written, c.others) }) {
		return 1
	}
	product, least := 1.0, 1.0
	for _, v := range values {
		chance := c.tieChance(v)
		product, least = product*chance, min(least, chance)
	}
	if few && len(values) < len(scores) {
		return least
	}
	return max(product, 1e-300)
}

// tieChance estimates the chance that another score is v.
func (c cellScale) tieChance(v float64) float64 {
	r, spread := c.written.round(v), c.spread
	if math.IsNaN(spread) {
		spread = c.likelySpread(r)
	}
	spread = min(spread, 2*r.value) // losses crowd toward 0
	basis, fine, coarse := c.traits.Basis, min(1, r.step()/spread), min(1, max(r.step(), c.step)/spread)
	irrational := !r.isCounted()
	switch counted := basis == metric.Classes || basis == metric.Probabilities; {
	case irrational && c.written.digits == mostDigits && basis == unknownBasis:
		return max(fine, 0.001) // a time, for one, moves in the steps of a clock
	case irrational && c.written.digits == mostDigits && !counted:
		return fine
	case irrational && c.written.digits >= fineDigits && c.single && basis != metric.Classes && basis != unknownBasis:
		return max(fine, 0.001)
	case irrational && c.written.digits >= fineDigits && basis == metric.Numbers:
		return coarse
	case irrational && c.written.digits >= fineDigits && basis == metric.Order: // a count of pairs, out of q or more
		return min(1, 1/(r.loosely().denominator()*spread))
	case basis == metric.Numbers:
		return max(coarse, 0.02)
	}
	return max(coarse, tableChance)
}

// likelySpread stands in where nothing shows the spread: a tenth of the way to the nearer bound.
func (m Metric) likelySpread(r rounded) float64 {
	if share := m.asFraction(r).value; m.bounded() && share > 0.5 && share < 1 {
		return r.value / share * (1 - share) / 10
	}
	return r.value / 10
}
