package query

import (
	"cmp"
	"math"
	"slices"

	"ceteris/query/audit"
	"ceteris/query/grid"
	"ceteris/stats"
	"ceteris/store"
	"ceteris/store/record"
)

// maxRanked bounds a ranking, whose pairs grow with the square of its entries.
const maxRanked = 1000

// Rank orders cells, or the families within each strategy, or the strategies within each family.
func Rank(s *store.Snapshot, q Question, of Axis) (*Rankings, error) {
	if of != AllCells && of != Families && of != Strategies {
		return nil, record.Usagef("--of: %q is none of cell, family and strategy", of)
	}
	a, err := ask(s, q, use{audit: true})
	if err != nil {
		return nil, err
	}
	return a.rank(of)
}

func (a *asker) entries(of Axis) int {
	labels := a.plainLabels()
	if of == AllCells {
		return grid.Layout{labels}.Size()
	}
	return len(*of.labels(&labels))
}

func (a *asker) rank(of Axis) (*Rankings, error) {
	if a.entries(of) < 2 {
		return nil, record.Usagef("there is only one %s to rank", of)
	}
	// Pairs follow the ranks in assuming little, unless a method was asked for.
	inference := a.Inference
	if inference.Margin = 0; !a.methodAsked {
		inference.Method = Wilcoxon
	}
	labels := a.plainLabels()
	scope := audit.Scope{Labels: labels}
	if of == Families || len(labels.Strategies) == 1 {
		scope.MinFamilies = 2
	} else if of == Strategies || len(labels.Families) == 1 {
		scope.MinStrategies = 2
	}
	parts, err := audited(a, demand{everywhere(grid.Layout{labels}), scope}, func(passed audit.Passed) (rankings []Ranking, err error) {
		if n := a.entries(of); n > maxRanked {
			return nil, record.Usagef("a ranking takes at most %d entries, and this one has %d: select fewer, or rank --of family or --of strategy", maxRanked, n)
		}
		e, err := newEstimator(passed, Pairwise, inference, a.Drop)
		if err != nil {
			return nil, err
		}
		var within record.Table[record.Model]
		sets := map[record.Model][]record.Model{}
		for _, c := range e.Cells {
			rest := record.Model{}
			if of != AllCells {
				rest = of.with(c.Model, "")
			}
			within.Add(rest)
			sets[rest] = append(sets[rest], c.Model)
		}
		for _, rest := range within.Rows {
			rankings = append(rankings, e.rank(of, rest, sets[rest]))
		}
		return rankings, nil
	})
	if err != nil {
		return nil, err
	}
	return &Rankings{Context: a.context, Inference: inference, Of: of, Rankings: slices.Concat(parts...)}, nil
}

func (e *estimator) rank(of Axis, within record.Model, models []record.Model) Ranking {
	kept := e.keep(models)
	ranking := Ranking{Group: e.group, Within: within, Cases: e.cases(models), Drop: kept.Dropped}
	means, sizes := make([][]float64, len(models)), make([][]float64, len(models))
	for i, m := range models {
		values := e.cells[m].values
		means[i] = e.replicateMeans(values, kept)
		// Scores of both signs cancel in a mean, and their rounding noise does not.
		if sizes[i] = means[i]; slices.ContainsFunc(values, math.Signbit) {
			sizes[i] = e.replicateMeans(magnitudes(values), kept)
		}
	}
	ranking.Replicates = len(means[0])

	ranks, rankSums := make([][]float64, ranking.Replicates), make([]float64, len(models))
	harms, tolerances := make([]float64, len(models)), make([]float64, len(models))
	for r := range ranks {
		for i := range models {
			harms[i], tolerances[i] = means[i][r]*e.group.harm(), stats.RelativeTolerance*sizes[i][r]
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
	ranking.Caveats = e.caveats(subject{models: models, kept: kept, n: ranking.Replicates, constant: math.IsNaN(test.Statistic)}, allCaveats)
	ranking.Pairs = e.estimateAll(pairsOf(ranking.Entries, of, models))
	adjust(ranking.Pairs, e.Confidence)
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

// pairsOf compares each entry with each that ranks below it.
func pairsOf(entries []Ranked, of Axis, together []record.Model) (pairs []comparison) {
	for i, better := range entries {
		for _, worse := range entries[i+1:] {
			versus := worse.String()
			if of != AllCells {
				versus = *of.role(&worse.Model)
			}
			pairs = append(pairs, comparison{
				row: Estimate{Model: better.Model, Versus: versus}, together: together,
				left: term{plus: better.Model}, right: term{plus: worse.Model},
			})
		}
	}
	return pairs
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
