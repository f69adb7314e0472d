package diagnose

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/combin"

	"ceteris/stats/metric"
)

const (
	// tableChance is how often two small test sets give the same counts. A score made from such counts, like MCC, ties
	// that often however many digits it has.
	tableChance = 0.05
	// countChance is how often scores may tie that are rounded counts out of different totals, like small sets' AUCs.
	countChance = 0.01
	// tooLikely is the chance of a repeat from which it is no evidence at all.
	tooLikely = 0.5
	// stratifiedScores is how many different scores a model that ignores its input gets on stratified folds.
	stratifiedScores = 3
	// spreadShare is the share of a score that its spread is supposed to be, where no scores show one.
	spreadShare = 0.1
	// sampled bounds how many cells, scores or groups are read to learn how a study behaves.
	sampled = 32
)

// Copy is a sign of a seed that did not change.
type Copy struct {
	Pairs [][2]int // for each set of replicates with the same scores, its first two
	Count int      // how many replicates repeat an earlier one
}

// CopiedThroughout finds replicates that are the same in every cell, which shows on scores too coarse for one cell.
func (s Study) CopiedThroughout() Copy {
	if len(s.Cells) < 2 || !mayRepeat(s.Cells[0], 2) {
		return Copy{}
	}
	return s.copies(s.Cells)
}

// copies finds replicates that have the same scores in all these cells, more often than scores so fine would by chance.
func (s Study) copies(cells [][]float64) Copy {
	t := newTally(s.replicates())
	defer tallies.Put(t)
	keys, groups := t.keys, t.groups
	for i, scores := range cells {
		for r, key := range keys {
			for _, v := range s.of(scores, r) {
				key = mix(key, v)
			}
			keys[r] = key
		}
		if i&(i+1) == 0 || i == len(cells)-1 { // the first cell or two nearly always tell every replicate apart
			if groups = t.grouped(); len(groups) == len(keys) {
				return Copy{}
			}
		}
	}
	if len(cells) == 1 && len(cells[0]) == len(keys) && s.roundingExplains(cells[0], groups) {
		return Copy{}
	}
	return s.unlikelyRepeats(cells, groups)
}

// roundingExplains clears most cells of single, rounded scores at little cost. It tries the least chance of a tie that
// their digits and their range allow.
func (s Study) roundingExplains(scores []float64, groups []group) bool {
	ends, step := endsOf(scores), math.Inf(1)
	for _, g := range groups[:min(len(groups), variedScores)] {
		step = min(step, 2*read(scores[g.first]).within)
	}
	chance, repeats := float64(len(groups))*step/(ends[1].Value-ends[0].Value), len(scores)-len(groups)
	return len(groups) >= variedScores && s.isLikely(repeats, float64(repeats)*math.Log(chance))
}

// isLikely weighs the chance that some given replicates repeat by the ways to choose so many.
func (s Study) isLikely(repeats int, logChance float64) bool {
	return logChance+combin.LogGeneralizedBinomial(float64(s.replicates()-1), float64(repeats)) > math.Log(coincidence)
}

// unlikelyRepeats weighs the groups of equal replicates. If each of n replicates matches a given other with chance t,
// and d of them are distinct, then k or more repeat with chance at most C(n−1, k)·(d·t)ᵏ.
func (s Study) unlikelyRepeats(cells [][]float64, groups []group) (found Copy) {
	samples := make([][]float64, min(len(cells), sampled))
	for i := range samples { // one replicate of each group, so that copies do not pass for coarseness
		for _, g := range groups[:min(len(groups), sampled)] {
			first := s.of(cells[i], int(g.first))
			samples[i] = append(samples[i], first[:min(len(first), 1+sampled/len(groups))]...)
		}
		samples[i] = distinct(samples[i])
	}
	kinds, logChance, gap := float64(len(groups)), 0.0, smallestGap(distinct(append(s.someScores(), samples[0]...)))
	for i, g := range slices.DeleteFunc(groups, func(g group) bool { return g.count == 1 }) {
		chance, counted := kinds, []float64{} // models move together, so each value counts once
		for c, sample := range samples {
			// A cell with few scores may be a reference model's, but no study has only such models.
			mayBeReference := len(sample) <= stratifiedScores && (len(cells) == 1 || kinds > 1)
			for _, v := range s.of(cells[c], int(g.first)) {
				if len(counted) < sampled && !math.IsNaN(v) && !atBound(v) && !slices.Contains(counted, v) &&
					!s.isChance(v) && (!mayBeReference || !s.isReference(v)) {
					chance, counted = chance*s.tieChance(v, sample, gap), append(counted, v)
				}
			}
		}
		if chance < tooLikely {
			found.Pairs = append(found.Pairs, [2]int{int(g.first), int(g.second)})
			found.Count, logChance = found.Count+int(g.count)-1, logChance+float64(g.count-1)*math.Log(chance)
		} else if found.Count == 0 && i > sampled {
			break
		}
	}
	if s.isLikely(found.Count, logChance) {
		return Copy{}
	}
	return found
}

// tieChance estimates the chance that another score of a cell is v: one step's share of the cell's spread. The step is
// that of the simplest fraction that v could be or, if that may be an accident, the least gap between any two scores.
func (s Study) tieChance(v float64, sample []float64, gap float64) float64 {
	w, room := read(v), math.Abs(v) // scores crowd toward their bounds
	if share := s.asFraction(v).value; s.bounded() && share < 1 {
		room *= min(1, (1-share)/share)
	}
	spread, least := min(room, spreadOf(sample)), countChance
	switch {
	case len(sample) < 2: // a constant cell shows no spread, and no step but its last digit
		spread = min(spreadShare*room, cmp.Or(spreadOf(distinct(s.someScores())), room))
		gap, least = 2*w.within, tableChance
	case w.isFraction():
		gap = math.Inf(1)
	case s.Metric.Basis == metric.Numbers:
		least = 0
	}
	chance := min(1, stepOf(v)/spread, max(gap/spread, least))
	if w.isCounted() || s.Metric.ZeroIsDegenerate || s.Metric.Basis == metric.Probabilities ||
		s.Metric.Basis == 0 && w.digits <= singleDigits {
		return max(chance, tableChance)
	}
	return chance
}

// someScores returns a few dozen scores, from the first few cells.
func (s Study) someScores() []float64 {
	cells, some := s.Cells[:min(len(s.Cells), sampled)], make([]float64, 0, 4*sampled)
	for _, scores := range cells {
		some = append(some, scores[:min(len(scores), 2*sampled/len(cells))]...)
	}
	return some
}

// spreadOf returns twice the interquartile range. Two normal values tie a little less often than step/spread.
func spreadOf(ordered []float64) float64 {
	if len(ordered) == 0 {
		return 0
	}
	return 2 * (ordered[len(ordered)-1-len(ordered)/4] - ordered[len(ordered)/4])
}
