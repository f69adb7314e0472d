package query

import (
	"cmp"

	"ceteris/query/audit"
	"ceteris/query/grid"
	"ceteris/query/infer"
	"ceteris/query/parallel"
	"ceteris/query/setting"
	"ceteris/store"
	"ceteris/store/advice"
	"ceteris/store/record"
)

const (
	maxRanked = 1000 // entries in one ranking
	// fewRankedPairs is the most that are tested when only the ranks were asked for.
	fewRankedPairs = 30_000
)

// Rank orders cells, or the families within each strategy, or the strategies within each family.
func Rank(s *store.Snapshot, q Question) (*Rankings, error) {
	a, err := open(s, q, Pairwise)
	if err != nil {
		return nil, err
	}
	if a.hasNoise() && !a.design.NoiseNamed {
		a.note("Cells with a noise block are left out of the ranking.")
	}
	return a.rank(cmp.Or(a.of, AllCells))
}

// rankable is the selected models. In a design that is not crossed, it leaves out any that would be ranked alone.
func (a *session) rankable(of Axis) grid.Labels {
	labels := a.plainLabels()
	if of == AllCells {
		return labels
	}
	return labels.With(of.Other(), a.design.Paired(labels, of.Other(), 2))
}

// entries is the most that one ranking could have.
func (a *session) entries(of Axis) int {
	labels := a.rankable(of)
	if of == AllCells {
		return a.design.Cross(labels).Size()
	}
	return len(a.design.Paired(labels, of, 1))
}

func (a *session) rank(of Axis) (*Rankings, error) {
	if a.entries(of) < 2 {
		return nil, advice.Usagef("there is only one %s to rank", of)
	}
	// Pairs follow the ranks in assuming little, unless a method was asked for.
	inference := a.Inference
	if inference.Margins, inference.Relative, inference.ByCase = nil, false, false; a.typed[setting.Method] == nil {
		inference.Method, inference.Folds = Wilcoxon, 0
	}
	labels := a.rankable(of)
	if alone := except(a.plainLabels().On(of.Other()), labels.On(of.Other())...); len(alone) > 0 {
		a.note("Left out, because they have only one %s to rank: %s %s.", of, of.Other(), mention(of.Other(), alone...))
	}
	layout := a.design.Cross(labels)
	scope := audit.Scope{Labels: labels}
	if of == Families || len(labels.Strategies) == 1 {
		scope.MinFamilies = 2
	} else if of == Strategies || len(labels.Families) == 1 {
		scope.MinStrategies = 2
	}
	byMetric, err := a.auditedWithDirection(extent{everywhere(grid.Need{Layout: layout}), scope})
	if err != nil {
		return nil, err
	}
	if n := a.entries(of); n > maxRanked {
		return nil, advice.Usagef("a ranking takes at most %d entries, and this one has %d: select fewer, "+
			"or rank %s or %s",
			maxRanked, n, setting.Of.To(string(Families)), setting.Of.To(string(Strategies)))
	}
	sets := rankedTogether(layout, of)
	pairs := 0
	for _, matrices := range byMetric {
		for _, set := range sets {
			pairs += len(matrices) * pairsOf(len(set))
		}
	}
	if a.Pairs == AllPairs && pairs > maxPairs {
		return nil, tooManyPairs(pairs,
			advice.Textf("rank %s or %s", setting.Of.To(string(Families)), setting.Of.To(string(Strategies))))
	}
	withPairs := a.Pairs == AllPairs || a.Pairs == FewPairs && pairs <= fewRankedPairs
	if a.Pairs == FewPairs && !withPairs {
		a.note("The rankings' %s were not tested; for them, run ceteris rank %s on a narrower selection.",
			record.Count(pairs, "pair"), setting.Pairs)
	}
	result := &Rankings{Context: a.context, Inference: inference, Of: of}
	for _, matrices := range byMetric {
		engine, err := infer.New(matrices, inference)
		if err != nil {
			return nil, err
		}
		rankings := make([]Ranking, len(matrices)*len(sets))
		faults := make([]error, len(rankings))
		parallel.For(len(rankings), func(i int) {
			if rankings[i] = engine.Rank(i/len(sets), sets[i%len(sets)], of); withPairs {
				faults[i] = engine.TestPairs(&rankings[i], i/len(sets), of)
			}
		})
		if err := cmp.Or(faults...); err != nil {
			return nil, err
		}
		result.Rankings = append(result.Rankings, rankings...)
	}
	return result, nil
}

// rankedTogether sorts a condition's models into those that differ only on an axis.
func rankedTogether(layout grid.Layout, of Axis) (sets [][]record.Model) {
	var within record.Table[record.Model]
	for m := range layout.Models() {
		rest := record.Model{}
		if of != AllCells {
			rest = of.With(m, "")
		}
		i := within.Add(rest)
		if int(i) == len(sets) {
			sets = append(sets, nil)
		}
		sets[i] = append(sets[i], m)
	}
	return sets
}
