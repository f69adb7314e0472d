package query

import (
	"cmp"
	"slices"

	"ceteris/query/grid"
	"ceteris/store"
	"ceteris/store/record"
)

// Decompose splits the difference between two models into what the strategy did within one family,
// and what the change of family did under the baseline strategy.
func Decompose(s *store.Snapshot, q Question) (*Comparisons, error) {
	q.Across = Strategies
	a, err := ask(s, q, comparing)
	if err != nil {
		return nil, err
	}
	all, selected := a.design.All, a.plainLabels()
	if len(q.Families) != 1 || len(q.Strategies) != 1 || len(selected.Families)+len(selected.Strategies) != 2 || q.Versus == "" || a.Baseline == "" {
		return nil, record.Usagef("name both models, once each: --family F --strategy I --versus G --baseline S; the families are %s; the strategies are %s",
			record.List(all.Families, 20), record.List(all.Strategies, 20))
	}
	family, strategy, versus, baseline := selected.Families[0], selected.Strategies[0], record.Label(q.Versus), record.Label(a.Baseline)
	if err := cmp.Or(grid.Exists("family", versus, all.Families), grid.Exists("strategy", baseline, all.Strategies)); err != nil {
		return nil, err
	}
	if family == versus || strategy == baseline {
		return nil, record.Usagef("the two models must differ in both family and strategy; where only one differs, use ceteris contrast")
	}

	ends := func(noise string) (model, bridge, reference record.Model) {
		model = record.Model{Family: family, Strategy: strategy, NoiseBlock: noise}
		bridge = Strategies.with(model, baseline)
		return model, bridge, Families.with(bridge, versus)
	}
	cellsOf := func(c store.Condition, noise string) []record.Model {
		model, bridge, reference := ends(noise)
		if slices.ContainsFunc(c.Cells, func(c store.Cell) bool { return c.Model == bridge }) {
			return []record.Model{model, reference, bridge}
		}
		return []record.Model{model, reference}
	}
	layout := func(c store.Condition) (l grid.Layout) {
		for _, noise := range selected.NoiseBlocks {
			for _, m := range cellsOf(c, noise) {
				l = append(l, grid.Labels{Families: []string{m.Family}, Strategies: []string{m.Strategy}, NoiseBlocks: []string{noise}})
			}
		}
		return l
	}
	if slices.ContainsFunc(a.design.Conditions, func(c store.Condition) bool { return layout(c).Size() < 3*len(selected.NoiseBlocks) }) {
		a.note("Where %s/%s was never run, the total stands alone: it cannot be attributed to the strategy or to the family.", family, baseline)
	}
	return a.answer(Decomposition, "", simple{demand{layout: layout}, func(g *grid.Grid) (parts []comparison) {
		for _, noise := range selected.NoiseBlocks {
			model, bridge, reference := ends(noise)
			cells := cellsOf(g.Stored, noise)
			add := func(part string, left, right record.Model) {
				row := Estimate{Model: model, Baseline: baseline, Versus: versus, Part: part}
				parts = append(parts, comparison{row: row, left: term{plus: left}, right: term{plus: right}, together: cells})
			}
			if add("total", model, reference); len(cells) == 3 {
				add("strategy", model, bridge)
				add("family", bridge, reference)
			}
		}
		return parts
	}})
}
