package query

import (
	"cmp"
	"slices"

	"ceteris/query/audit"
	"ceteris/query/contrast"
	"ceteris/query/grid"
	"ceteris/query/setting"
	"ceteris/store"
	"ceteris/store/advice"
	"ceteris/store/record"
)

// subject is the comparisons of two sides that a question makes in each condition, and the cells that they need.
type subject struct {
	extent
	contrasts func(store.Condition) []contrast.Contrast
}

// plainLabels is the selection for questions that are not about noise: without a noise block unless one is named.
func (a *session) plainLabels() grid.Labels {
	labels := a.design.Selected
	labels.Families = grid.Sorted(labels.Families)
	if !a.design.NoiseNamed {
		labels.NoiseBlocks = []string{record.NoNoise}
	}
	return labels
}

func except(labels []string, unwanted ...string) []string {
	return grid.Except(labels, unwanted)
}

// noisyLabels is the selected families, the selected strategies that have a noise block anywhere, and the selected
// levels.
func (a *session) noisyLabels() grid.Labels {
	d := a.design
	return grid.Labels{
		Families: grid.Sorted(d.Selected.Families),
		Strategies: slices.DeleteFunc(slices.Clone(d.Selected.Strategies), func(strategy string) bool {
			return !d.HasNoise(Strategies, strategy)
		}),
		NoiseBlocks: except(d.Selected.NoiseBlocks, record.NoNoise),
	}
}

// hasNoise reports whether the selection leaves any penalty to measure.
func (a *session) hasNoise() bool {
	return len(a.noisyLabels().Strategies) > 0 &&
		slices.ContainsFunc(a.design.Conditions, func(c store.Condition) bool { return len(a.design.Levels(c)) > 0 })
}

// noisePenalties compares each cell that has a noise block with its twin that has none.
func (a *session) noisePenalties() (subject, error) {
	d, labels := a.design, a.noisyLabels()
	if len(d.Noisy.Strategies) == 0 {
		return subject{},
			advice.Usagef("benchmark %s has no noise blocks: ingest results with a noise_block column, or %s",
				d.Study.Name, advice.Map.To("noise_block=COLUMN"))
	}
	if !a.hasNoise() {
		return subject{}, advice.Usagef("the selection leaves no cell with a noise block; "+
			"the levels are %s, added to: %s",
			record.List(d.All.NoiseBlocks[1:], 40), record.List(d.Noisy.Strategies, 40))
	}
	if quiet := except(d.Selected.Strategies, labels.Strategies...); len(quiet) > 0 {
		a.note("Left out of the penalties, because they have no noise block: strategy %s.",
			mention(Strategies, quiet...))
	}
	var quiet []string
	for _, c := range d.Conditions {
		if len(d.Levels(c)) == 0 {
			quiet = append(quiet, c.Factors.String())
		}
	}
	if len(quiet) > 0 {
		a.note("Left out of the penalties, because they have no such noise block: condition %s.",
			record.List(quiet, 10))
	}
	stored := d.Stored(labels)
	at := func(labels grid.Labels, levels []string) grid.Layout {
		labels.NoiseBlocks = levels
		return d.Cross(labels)
	}
	need := func(c store.Condition) grid.Need {
		if levels := d.Levels(c); len(levels) > 0 {
			return grid.Need{Layout: at(stored, slices.Insert(levels, 0, record.NoNoise))}
		}
		return grid.Need{}
	}
	return subject{extent{need, audit.Scope{Labels: labels, LeftOut: quiet}},
		func(c store.Condition) []contrast.Contrast {
			return contrast.Penalties(at(labels, d.Levels(c)).Models(), d.Groups)
		}}, nil
}

// decomposition splits the difference between two models into what the strategy did within one
// family, and what the change of family did under the baseline strategy.
func (a *session) decomposition() (subject, error) {
	all, selected := a.design.Named(), a.plainLabels()
	if len(a.Families) != 1 || len(a.Strategies) != 1 || len(selected.Families)+len(selected.Strategies) != 2 ||
		a.versus == "" || a.baseline == "" {
		return subject{}, advice.Usagef("name both models, once each: %s; the families are %s; the strategies are %s",
			[]advice.Choice{
				setting.Family.To("F"), setting.Strategy.To("I"), setting.Versus.To("G"), setting.Baseline.To("S"),
			},
			record.List(all.Families, 20), record.List(all.Strategies, 20))
	}
	family, strategy := selected.Families[0], selected.Strategies[0]
	if err := cmp.Or(grid.Exists("family", a.versus, all.Families),
		grid.Exists("strategy", a.baseline, all.Strategies)); err != nil {
		return subject{}, err
	}
	if family == a.versus || strategy == a.baseline {
		return subject{}, advice.Usagef("the two models must differ in both family and strategy; " +
			"where only one differs, use ceteris contrast")
	}
	contrasts := func(c store.Condition) (parts []contrast.Contrast) {
		for _, noise := range selected.NoiseBlocks {
			path := contrast.Path{
				Model:     record.Model{Family: family, Strategy: strategy, NoiseBlock: noise},
				Reference: record.Model{Family: a.versus, Strategy: a.baseline, NoiseBlock: noise},
			}
			bridged := !slices.ContainsFunc(a.design.Groups.Sum(path.Bridge()), func(term contrast.Term) bool {
				return !slices.ContainsFunc(c.Cells, func(c store.Cell) bool { return c.Model == term.Model })
			})
			parts = append(parts, path.Parts(bridged, a.design.Groups)...)
		}
		return parts
	}
	if slices.ContainsFunc(a.design.Conditions, func(c store.Condition) bool {
		return len(contrasts(c)) < 3*len(selected.NoiseBlocks)
	}) {
		a.note("Where %s was never run, the total stands alone: "+
			"it cannot be attributed to the strategy or to the family.",
			record.Model{Family: family, Strategy: a.baseline})
	}
	return subject{extent{need: func(c store.Condition) grid.Need {
		var cells record.Table[record.Model]
		for _, part := range contrasts(c) {
			for m := range part.Parts[0].Models() {
				cells.Add(m)
			}
		}
		return a.withRivals(grid.Only(cells.Rows...))
	}}, contrasts}, nil
}
