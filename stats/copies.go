package stats

import (
	"math"
	"slices"
)

const (
	// coincidence is the chance below which equal scores are taken to have a cause.
	coincidence = 0.002
	// sampled is how many scores of a cell are enough to judge how coarse they are.
	sampled = 1000
)

// Copies finds two replicates, a < b, that are identical in every cell, on values so fine that
// chance would hardly ever do that. It takes cells[cell][split], with NaN for a gap; replicate r has
// the splits from starts[r] up to starts[r+1].
func Copies(cells [][]float64, starts []int) (a, b int, found bool) {
	s := study{cells, starts}
	// One cell nearly always tells every replicate apart.
	if len(study{cells[:min(len(cells), 1)], starts}.identicalGroups()) == s.replicates() {
		return 0, 0, false
	}
	groups := s.identicalGroups()
	if len(groups) == s.replicates() {
		return 0, 0, false
	}
	chances := s.matchChances(groups)
	for _, group := range groups {
		if len(group) < 2 {
			continue
		}
		// Where even the distinct replicates could have met by chance, large groups are just common values.
		match := s.matchChance(group[0], chances)
		if distinct := float64(len(groups)); match*distinct*(distinct-1)/2 > 0.1 {
			continue
		}
		// The expected number of groups this large: the ways to choose one, times its chance.
		expected := float64(s.replicates())
		for i := 1; i < len(group); i++ {
			expected *= match * float64(s.replicates()-i) / float64(i+1)
		}
		if expected < coincidence {
			return group[0], group[1], true
		}
	}
	return 0, 0, false
}

type study struct {
	cells  [][]float64
	starts []int
}

func (s study) replicates() int { return max(0, len(s.starts)-1) }

func (s study) scores(cell, replicate int) []float64 {
	return s.cells[cell][s.starts[replicate]:s.starts[replicate+1]]
}

// identicalGroups divides the replicates into groups of identical ones, in order of first appearance.
func (s study) identicalGroups() [][]int {
	hashes := make([]uint64, s.replicates())
	for c := range s.cells {
		for r, hash := range hashes {
			for _, v := range s.scores(c, r) {
				hash = mix(hash, v)
			}
			hashes[r] = hash
		}
	}
	groups, singles := make([][]int, 0, len(hashes)), make([]int, len(hashes))
	groupOf := make(map[uint64]int, len(hashes))
	for r, hash := range hashes {
		if g, seen := groupOf[hash]; seen && s.identical(groups[g][0], r) {
			groups[g] = append(groups[g], r)
			continue
		}
		groupOf[hash], singles[r] = len(groups), r
		groups = append(groups, singles[r:r+1:r+1])
	}
	return groups
}

func (s study) identical(a, b int) bool {
	for c := range s.cells {
		if slices.Compare(s.scores(c, a), s.scores(c, b)) != 0 { // unlike Equal, it matches NaNs
			return false
		}
	}
	return true
}

// matchChances estimates, for each cell, the chance that two unrelated replicates agree on one of its
// scores. It looks at one replicate of each group, so that copies do not pass for coarseness. Cells
// move together, so agreement is as likely as it is in the difference from any of the last few cells.
func (s study) matchChances(groups [][]int) []float64 {
	samples := make([][]float64, len(s.cells))
	var pooled []float64
	for c := range samples {
		for _, group := range groups {
			scores := s.scores(c, group[0])
			samples[c] = append(samples[c], scores[:min(len(scores), sampled-len(samples[c]))]...)
		}
		if len(pooled) < sampled {
			pooled = slices.DeleteFunc(append(pooled, samples[c]...), math.IsNaN)
		}
	}
	step := scoreStep(pooled)
	chances := make([]float64, len(samples))
	for c, sample := range samples {
		chances[c] = tieChance(sample, step)
		for _, earlier := range samples[max(0, c-3):c] {
			differences := make([]float64, len(sample))
			for i, v := range sample {
				differences[i] = v - earlier[i]
			}
			chances[c] = max(chances[c], tieChance(differences, step))
		}
	}
	return chances
}

// tieChance estimates the chance that two values like x are equal: one step's share of their spread,
// or the share of their pairs that are equal, if that is more.
func tieChance(x []float64, step float64) float64 {
	ordered := slices.DeleteFunc(sorted(x), math.IsNaN)
	n := len(ordered)
	switch n {
	case 0:
		return 1
	case 1: // nothing shows the spread, so suppose a tenth of the value
		return min(1, step/(0.1*math.Abs(ordered[0])))
	}
	ties, run := 0, 0
	for i, v := range ordered[1:] {
		if run++; v != ordered[i] {
			run = 0
		}
		ties += run
	}
	spread := 2 * (Quantile(ordered, 0.75) - Quantile(ordered, 0.25))
	return min(1, max(step/spread, float64(2*ties)/float64(n*(n-1))))
}

// matchChance returns the chance that another replicate matches this one throughout. Each value counts
// once, and one value alone, as when all of a replicate's fits were imputed, shows nothing.
func (s study) matchChance(replicate int, chances []float64) float64 {
	chance, counted := 1.0, map[float64]bool{}
	for c := range s.cells {
		for _, v := range s.scores(c, replicate) {
			if !math.IsNaN(v) && !atBound(v) && !counted[v] {
				counted[v] = true
				chance *= chances[c]
			}
		}
	}
	if len(counted) < 2 {
		return 1
	}
	return chance
}
