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
	Replicates int
	Entries    []Ranked // best first
	Statistic  float64  // Friedman's, corrected for ties
	DF         float64
	PValue     float64
	Pairs      []Estimate // PHolm adjusts over this ranking's pairs
	// Cliques are the longest stretches of Entries, as first and last index, in which no pair is
	// shown to differ after Holm's adjustment.
	Cliques [][2]int
	Cases   audit.Cases
	Caveats []Caveat
	Drop    Dropped
}

// Ranked is one cell's standing.
type Ranked struct {
	record.Model
	Mean     float64
	MeanRank float64 // 1 is best
}

// Rank orders some cells of a condition, which differ only on an axis.
func (e *Engine) Rank(condition int, models []record.Model, of contrast.Axis) Ranking {
	whole := contrast.Difference{Condition: condition}
	for _, m := range models {
		whole.Left = append(whole.Left, contrast.Cell(m)...)
	}
	all := e.bind(whole)
	kept := all.kept
	ranking := Ranking{Group: all.group, Cases: audit.CasesOf(all.columns), Drop: kept.Dropped}
	if of != contrast.AllCells {
		ranking.Within = of.With(models[0], "")
	}
	means, sizes := make([][]float64, len(models)), make([][]float64, len(models))
	for i, column := range all.columns {
		values := column.Scores
		means[i] = all.replicateMeans(values, kept)
		// Scores of both signs cancel in a mean, and their rounding noise does not.
		if sizes[i] = means[i]; slices.ContainsFunc(values, math.Signbit) {
			sizes[i] = all.replicateMeans(magnitudes(values), kept)
		}
	}
	ranking.Replicates = len(means[0])

	ranks, rankSums := make([][]float64, ranking.Replicates), make([]float64, len(models))
	harms, tolerances := make([]float64, len(models)), make([]float64, len(models))
	for r := range ranks {
		for i := range models {
			harms[i], tolerances[i] = means[i][r]*all.group.harm(), stats.RelativeTolerance*sizes[i][r]
		}
		ranks[r] = stats.Ranks(harms, tolerances)
		for i, rank := range ranks[r] {
			rankSums[i] += rank // exact: ranks are whole numbers or halves
		}
	}
	for i, m := range models {
		ranking.Entries = append(ranking.Entries, Ranked{m, stats.Mean(means[i]), rankSums[i] / float64(ranking.Replicates)})
	}
	slices.SortStableFunc(ranking.Entries, func(a, b Ranked) int { return cmp.Compare(a.MeanRank, b.MeanRank) })

	test := stats.Friedman(ranks)
	ranking.Statistic, ranking.DF, ranking.PValue = test.Statistic, test.DF, test.PValue
	ranking.Caveats = e.caveats(subject{part: all, n: ranking.Replicates, constant: math.IsNaN(test.Statistic)}, allCaveats)
	ordered := make([]record.Model, len(models))
	for i, entry := range ranking.Entries {
		ordered[i] = entry.Model
	}
	ranking.Pairs = e.Family(contrast.In(condition, all.group.Condition, contrast.Pairs(ordered, of)))
	ranking.Cliques = cliques(len(models), ranking.Pairs)
	return ranking
}

func magnitudes(values []float64) []float64 {
	sizes := make([]float64, len(values))
	for i, x := range values {
		sizes[i] = math.Abs(x)
	}
	return sizes
}

func cliques(n int, pairs []Estimate) (stretches [][2]int) {
	// reach[i] is the last entry before the first that is shown to differ from entry i.
	reach := make([]int, n)
	for i := range n {
		own := pairs[:n-1-i]
		pairs, reach[i] = pairs[len(own):], n-1
		if j := slices.IndexFunc(own, func(p Estimate) bool { return p.Verdict.shown() && !p.FailsHolm }); j >= 0 {
			reach[i] = i + j
		}
	}
	for i := n - 2; i >= 0; i-- {
		reach[i] = min(reach[i], reach[i+1])
	}
	for i, last := range reach {
		if last > i && (i == 0 || last > reach[i-1]) {
			stretches = append(stretches, [2]int{i, last})
		}
	}
	return stretches
}
