package contrast

import (
	"iter"
	"slices"

	"ceteris/store/record"
)

func directed(label Label, left, right Sum, together []record.Model) Contrast {
	return Contrast{Label: label, Parts: []Difference{{Left: left, Right: right, Together: together}}, Directed: true}
}

// Against compares each model with its twin that has the baseline's label on an axis.
func Against(models iter.Seq[record.Model], axis Axis, baseline string) (all []Contrast) {
	for m := range models {
		c := directed(Label{Model: m, Baseline: baseline}, Cell(m), Cell(axis.With(m, baseline)), nil)
		c.Baselines = []string{baseline}
		all = append(all, c)
	}
	return all
}

// Penalties compares each model with its twin that has no noise block.
func Penalties(models iter.Seq[record.Model]) (all []Contrast) {
	for m := range models {
		clean := m
		clean.NoiseBlock = record.NoNoise
		all = append(all, directed(Label{Model: m, Baseline: record.NoNoise}, Cell(m), Cell(clean), nil))
	}
	return all
}

// Path leads from a model to a reference that differs in both roles, through the model's family
// under the reference's strategy.
type Path struct{ Model, Reference record.Model }

// Bridge is the cell between the two ends.
func (p Path) Bridge() record.Model { return Strategies.With(p.Model, p.Reference.Strategy) }

// Parts is the total and, if the bridge was run, what the strategy and the family each add to it.
func (p Path) Parts(bridged bool) []Contrast {
	cells := []record.Model{p.Model, p.Reference}
	if bridged {
		cells = append(cells, p.Bridge())
	}
	part := func(name string, left, right record.Model) Contrast {
		label := Label{Model: p.Model, Baseline: p.Reference.Strategy, Versus: p.Reference.Family, Part: name}
		c := directed(label, Cell(left), Cell(right), cells)
		c.Baselines = []string{p.Reference.Strategy}
		return c
	}
	parts := []Contrast{part("total", p.Model, p.Reference)}
	if bridged {
		parts = append(parts, part(string(Strategies), p.Model, p.Bridge()), part(string(Families), p.Bridge(), p.Reference))
	}
	return parts
}

// Pairs compares each model with each later one, all on the replicates that every one of them has.
func Pairs(models []record.Model, axis Axis) (all []Contrast) {
	for i, first := range models {
		for _, second := range models[i+1:] {
			all = append(all, directed(Label{Model: first, Versus: axis.Of(second)}, Cell(first), Cell(second), models))
		}
	}
	return all
}

// Along sorts one condition's contrasts into sets that differ only on an axis, each in the given order.
func Along(all []Contrast, axis Axis, order []string) [][]Contrast {
	place := make(map[string]int, len(order))
	for i, label := range order {
		place[label] = i
	}
	var rest record.Table[record.Model]
	var sets [][]Contrast
	for _, c := range all {
		i := rest.Add(axis.With(c.Model, ""))
		if int(i) == len(sets) {
			sets = append(sets, make([]Contrast, len(order)))
		}
		sets[i][place[axis.Of(c.Model)]] = c
	}
	return sets
}

// Between subtracts the later of two contrasts in one condition from the earlier.
func Between(earlier, later Contrast, axis Axis) Contrast {
	c := earlier
	c.Versus, c.Directed = axis.Of(later.Model), false
	c.Parts = []Difference{{Condition: earlier.Parts[0].Condition, Left: earlier.Parts[0].Net(), Right: later.Parts[0].Net()}}
	return c
}

// Interactions is Between for each pair of each set.
func Interactions(sets [][]Contrast, axis Axis) (all []Contrast) {
	for _, set := range sets {
		all = slices.Grow(all, len(set)*(len(set)-1)/2)
		for i, earlier := range set {
			for _, later := range set[i+1:] {
				all = append(all, Between(earlier, later, axis))
			}
		}
	}
	return all
}
