package query

import (
	"cmp"

	"ceteris/query/audit"
	"ceteris/query/grid"
	"ceteris/query/infer"
	"ceteris/query/internal/parallel"
	"ceteris/query/setting"
	"ceteris/store"
	"ceteris/store/record"
)

// maxRanked bounds a ranking, whose pairs grow with the square of its entries.
const maxRanked = 1000

// Rank orders cells, or the families within each strategy, or the strategies within each family.
func Rank(s *store.Snapshot, q Question) (*Rankings, error) {
	a, err := open(s, q, append([]setting.Name{setting.Confidence}, auditing...))
	if err != nil {
		return nil, err
	}
	return a.rank(cmp.Or(a.of, AllCells), q.Analysis[setting.Method] != nil)
}

func (a *session) entries(of Axis) int {
	labels := a.plainLabels()
	if of == AllCells {
		return grid.Layout{labels}.Size()
	}
	return len(labels.On(of))
}

func (a *session) rank(of Axis, methodAsked bool) (*Rankings, error) {
	if a.entries(of) < 2 {
		return nil, setting.Errorf("there is only one %s to rank", of)
	}
	// Pairs follow the ranks in assuming little, unless a method was asked for.
	inference := a.Inference
	if inference.Margin = 0; !methodAsked {
		inference.Method = Wilcoxon
	}
	labels := a.plainLabels()
	scope := audit.Scope{Labels: labels}
	if of == Families || len(labels.Strategies) == 1 {
		scope.MinFamilies = 2
	} else if of == Strategies || len(labels.Families) == 1 {
		scope.MinStrategies = 2
	}
	byMetric, err := a.audited(extent{everywhere(grid.Need{Layout: grid.Layout{labels}}), scope})
	if err != nil {
		return nil, err
	}
	if n := a.entries(of); n > maxRanked {
		return nil, setting.Errorf("a ranking takes at most %d entries, and this one has %d: select fewer, or rank %s or %s",
			maxRanked, n, setting.Of.To(string(Families)), setting.Of.To(string(Strategies)))
	}
	sets := rankedTogether(labels, of)
	result := &Rankings{Context: a.context, Inference: inference, Of: of}
	for _, matrices := range byMetric {
		engine, err := infer.New(matrices, inference)
		if err != nil {
			return nil, err
		}
		rankings := make([]Ranking, len(matrices)*len(sets))
		parallel.For(len(rankings), func(i int) { rankings[i] = engine.Rank(i/len(sets), sets[i%len(sets)], of) })
		result.Rankings = append(result.Rankings, rankings...)
	}
	return result, nil
}

// rankedTogether sorts a condition's models into those that differ only on an axis.
func rankedTogether(labels grid.Labels, of Axis) (sets [][]record.Model) {
	var within record.Table[record.Model]
	for m := range (grid.Layout{labels}).Models() {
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
