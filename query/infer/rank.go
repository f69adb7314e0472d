package infer

import (
	"cmp"
	"math"
	"slices"

	"ceteris/query/audit"
	"ceteris/query/contrast"
	"ceteris/stats"
	"ceteris/store/record"
)

// Ranking orders some cells of one condition by their mean rank over replicates.
type Ranking struct {
	Group
	Within     record.Model // the roles that are ranked are empty
	Replicates int          // with none, the entries have no order
	Entries    []Ranked     // best first
	Statistic  float64      // Friedman's, corrected for ties
	DF         float64
	PValue     float64
	// Pairs compares each entry with each later one, if that was asked for. They are one family.
	Pairs []Estimate
	// Cliques are the longest stretches of Entries, as first and last index, in which every two are Peers.
	Cliques     [][2]int
	Cases       audit.Cases
	Caveats     []Caveat
	Drop        Dropped
	Substituted int
}

// Withheld lists the doubts for which the ranks are not tested.
func (k *Ranking) Withheld() []string { return Withheld(k.Caveats) }

// Ranked is one cell's standing.
type Ranked struct {
	record.Model
	Values   []float64 // its mean in each replicate
	Ranks    []float64 // its rank in each replicate
	Mean     float64
	MeanRank float64 // 1 is best
	// MayBeBest is set unless another entry is shown to have a better mean.
	MayBeBest bool
	// Withheld is set if a doubt touches this cell, which then neither rules out another nor is ruled out.
	Withheld bool
	// Peers are the entries that were tested against this one and not shown to differ, and Differs those that were.
	Peers, Differs []int

	column *audit.Column
	sizes  []float64 // of the scores behind each of Values, which set their tolerance
}

// Rank orders some cells of a condition, which differ only on an axis.
func (e *Engine) Rank(condition int, models []record.Model, of contrast.Axis) Ranking {
	whole := contrast.Difference{Condition: condition}
	for _, m := range models {
		whole.Left = append(whole.Left, contrast.Term{Model: m, Weight: 1})
	}
	parts := []part{e.bind(whole, new(scratch))}
	_ = e.onSharedCases(parts, new(scratch)) // only parts in several conditions can disagree
	all := parts[0]
	k := Ranking{
		Group: all.group, Cases: audit.CasesOf(all.columns), Drop: all.kept.Dropped, Substituted: substitutedIn(parts),
	}
	if of != contrast.AllCells {
		k.Within = of.With(models[0], "")
	}
	for _, column := range all.columns {
		entry := Ranked{Model: column.Model, Values: all.replicateMeans(column.Scores, all.kept), column: column}
		// Scores of both signs cancel in a mean, and their rounding noise does not.
		entry.sizes, entry.Mean = entry.Values, stats.Mean(entry.Values)
		if slices.ContainsFunc(column.Scores, math.Signbit) {
			entry.sizes = all.replicateMeans(magnitudes(column.Scores), all.kept)
		}
		entry.Ranks = make([]float64, 0, len(entry.Values))
		k.Entries = append(k.Entries, entry)
	}
	k.Replicates = len(k.Entries[0].Values)

	test := stats.Friedman(k.rankWithinReplicates())
	k.Caveats = e.caveats(subject{
		parts: parts, measured: measurement{units: k.Replicates, constant: math.IsNaN(test.Statistic)},
	}, allCaveats)
	k.Statistic, k.DF, k.PValue = test.Statistic, test.DF, test.PValue
	if withheld := k.Withheld(); len(withheld) > 0 {
		k.Statistic, k.DF, k.PValue = math.NaN(), math.NaN(), math.NaN()
		for i := range k.Entries {
			alone := all
			alone.columns = []*audit.Column{k.Entries[i].column}
			own := e.caveats(subject{parts: []part{alone}}, []caveatRule{ofCells, ofDesign})
			k.Entries[i].Withheld = slices.Contains(withheld, string(MixedScale)) ||
				slices.ContainsFunc(own, Caveat.Withholds)
		}
	}
	e.findContenders(&k)
	return k
}

func magnitudes(values []float64) []float64 {
	sizes := make([]float64, len(values))
	for i, x := range values {
		sizes[i] = math.Abs(x)
	}
	return sizes
}

// rankWithinReplicates sorts the entries by mean rank, and returns each replicate's ranks.
func (k *Ranking) rankWithinReplicates() [][]float64 {
	ranks := make([][]float64, k.Replicates)
	harms, tolerances := make([]float64, len(k.Entries)), make([]float64, len(k.Entries))
	for r := range ranks {
		for i := range k.Entries {
			harms[i], tolerances[i] = k.Entries[i].Values[r]*k.harm(), stats.RelativeTolerance*k.Entries[i].sizes[r]
		}
		ranks[r] = stats.Ranks(harms, tolerances)
		for i, rank := range ranks[r] {
			k.Entries[i].Ranks = append(k.Entries[i].Ranks, rank)
			k.Entries[i].MeanRank += rank // exact: ranks are whole numbers or halves
		}
	}
	for i := range k.Entries {
		k.Entries[i].MeanRank /= float64(k.Replicates)
	}
	slices.SortStableFunc(k.Entries, func(a, b Ranked) int { return cmp.Compare(a.MeanRank, b.MeanRank) })
	return ranks
}

// findContenders keeps each entry that no other beats by the guarded one-sided paired t at α/(K−1). So the
// one whose true mean is best stays in with a chance of 1−α, as in the comparisons with the best of Hsu (1984).
func (e *Engine) findContenders(k *Ranking) {
	n, level := k.Replicates, e.alpha()/float64(len(k.Entries)-1)
	// No pair under this many standard errors can pass, which spares most of them a p-value.
	_, needed := stats.T{StdError: 1, DF: float64(n - 1)}.Interval(max(0, 1-2*level))
	harms, tolerances := make([]float64, n), make([]float64, n)
	beats := func(winner, loser *Ranked) bool {
		if n < 2 || winner.Withheld || loser.Withheld || (loser.Mean-winner.Mean)*k.harm() <= 0 {
			return false
		}
		for r := range harms {
			harms[r] = (loser.Values[r] - winner.Values[r]) * k.harm()
			tolerances[r] = stats.RelativeTolerance * (loser.sizes[r] + winner.sizes[r])
		}
		if stats.Constant(harms, tolerances) {
			return stats.SignTest(stats.Mean(harms), stats.Mean(tolerances), n).PAbove(0) < level
		}
		t := stats.PairedT(harms)
		return t.Statistic() > 0.999*needed &&
			stats.GuardedT{T: t, Skew: stats.Skewness(harms) / math.Sqrt(float64(n))}.PAbove(0) < level
	}
	for i := range k.Entries {
		entry := &k.Entries[i]
		entry.MayBeBest = true
		for j := 0; j < len(k.Entries) && entry.MayBeBest; j++ {
			entry.MayBeBest = !beats(&k.Entries[j], entry)
		}
	}
}

// TestPairs compares every two entries of a condition's ranking.
func (e *Engine) TestPairs(k *Ranking, condition int, of contrast.Axis) (err error) {
	models := make([]record.Model, len(k.Entries))
	for i := range models {
		models[i] = k.Entries[i].Model
	}
	// Each pair keeps its own skew: which of its two models comes first depends on the data.
	contrasts := contrast.In(nil, condition, k.Condition, contrast.Pairs(models, of))
	if k.Pairs, err = e.family(contrasts, false); err != nil {
		return err
	}
	pairs := k.Pairs
	for i := range k.Entries {
		for j := i + 1; j < len(k.Entries); j, pairs = j+1, pairs[1:] {
			first, second := &k.Entries[i], &k.Entries[j]
			if verdict := pairs[0].Verdict; verdict.Shown() {
				first.Differs, second.Differs = append(first.Differs, j), append(second.Differs, i)
			} else if verdict != NotTested {
				first.Peers, second.Peers = append(first.Peers, j), append(second.Peers, i)
			}
		}
	}
	k.Cliques = cliques(k.Entries)
	return nil
}

func cliques(entries []Ranked) (stretches [][2]int) {
	// reach[i] is the end of the longest stretch from entry i in which every two are peers.
	reach := make([]int, len(entries))
	for i := len(entries) - 1; i >= 0; i-- {
		later, _ := slices.BinarySearch(entries[i].Peers, i)
		reach[i] = i
		for _, peer := range entries[i].Peers[later:] {
			if peer == reach[i]+1 && peer <= reach[i+1] {
				reach[i] = peer
			}
		}
	}
	for i, last := range reach {
		if last > i && (i == 0 || last > reach[i-1]) {
			stretches = append(stretches, [2]int{i, last})
		}
	}
	return stretches
}
