package contrast

import (
	"cmp"
	"iter"
	"slices"

	"ceteris/store/record"
)

func directed(label Label, left, right Sum, together []record.Model) Contrast {
	return Contrast{Label: label, Parts: []Difference{{Left: left, Right: right, Together: together}}, Directed: true}
}

// Reference is what models are compared with: their twins that have another label on an axis.
type Reference struct {
	Axis Axis
	// Labels is the baseline or, if Best is set, the candidates for it.
	Labels []string
	Best   bool
	// Clean lists the labels that never have a noise block, and so are taken without one.
	Clean []string
	// Family, if it is set, makes the reference one model: its twin in this family, whichever family a model has.
	Family string
	Groups Groups
}

// Twin is what a model is compared with, for one of the reference's labels.
func (r Reference) Twin(m record.Model, label string) Sum {
	m.Family = cmp.Or(r.Family, m.Family)
	sum := r.Groups.Sum(r.Axis.With(m, label))
	for i := range sum {
		if slices.Contains(r.Clean, r.Axis.Of(sum[i].Model)) {
			sum[i].NoiseBlock = record.NoNoise
		}
	}
	return sum
}

// Against compares each model with the reference.
func Against(models iter.Seq[record.Model], r Reference) (all []Contrast) {
	var baselines []string
	if r.Axis == Strategies {
		baselines = r.Groups.Expand(r.Axis, r.Labels)
	}
	for m := range models {
		c := Contrast{
			Label: Label{Model: m, Baseline: r.Labels[0], Versus: r.Family}, Directed: true, Baselines: baselines,
		}
		var together []record.Model
		for candidate, label := range r.Labels {
			part := Difference{Left: r.Groups.Sum(m), Right: r.Twin(m, label), Candidate: candidate}
			c.Parts, together = append(c.Parts, part), slices.AppendSeq(together, part.Models())
		}
		if r.Best { // the candidates are judged on the same replicates
			c.Baseline, c.Candidates = "", r.Labels
			for i := range c.Parts {
				c.Parts[i].Together = together
			}
		}
		all = append(all, c)
	}
	return all
}

// Penalties compares each model with its twin that has no noise block.
func Penalties(models iter.Seq[record.Model], groups Groups) (all []Contrast) {
	for m := range models {
		clean := m
		clean.NoiseBlock = record.NoNoise
		all = append(all, directed(Label{Model: m, Baseline: record.NoNoise}, groups.Sum(m), groups.Sum(clean), nil))
	}
	return all
}

// Path leads from a model to a reference that differs in both roles, through the model's family
// under the reference's strategy.
type Path struct{ Model, Reference record.Model }

// Bridge is the cell between the two ends.
func (p Path) Bridge() record.Model { return Strategies.With(p.Model, p.Reference.Strategy) }

// Parts is the total and, if the bridge was run, what the strategy and the family each add to it.
func (p Path) Parts(bridged bool, groups Groups) []Contrast {
	ends := Difference{Left: groups.Sum(p.Model), Right: groups.Sum(p.Reference)}
	if bridged {
		ends.Left = slices.Concat(ends.Left, groups.Sum(p.Bridge()))
	}
	part := func(name string, left, right record.Model) Contrast {
		label := Label{Model: p.Model, Baseline: p.Reference.Strategy, Versus: p.Reference.Family, Part: name}
		c := directed(label, groups.Sum(left), groups.Sum(right), slices.Collect(ends.Models()))
		c.Baselines = groups.Expand(Strategies, []string{p.Reference.Strategy})
		return c
	}
	parts := []Contrast{part("total", p.Model, p.Reference)}
	if bridged {
		parts = append(parts, part(string(Strategies), p.Model, p.Bridge()),
			part(string(Families), p.Bridge(), p.Reference))
	}
	return parts
}

// Pairs compares each model with each later one, all on the replicates that every one of them has.
func Pairs(models []record.Model, axis Axis) (all []Contrast) {
	for i, first := range models {
		for _, second := range models[i+1:] {
			all = append(all, directed(Label{Model: first, Versus: axis.Of(second)}, Only(first), Only(second), models))
		}
	}
	return all
}

// Along sorts one condition's contrasts into sets that differ only on an axis, each in the given order.
// A set need not have every label, but has at least two.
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
			sets = append(sets, nil)
		}
		sets[i] = append(sets[i], c)
	}
	for _, set := range sets {
		slices.SortFunc(set, func(a, b Contrast) int { return place[axis.Of(a.Model)] - place[axis.Of(b.Model)] })
	}
	slices.SortFunc(sets, func(a, b []Contrast) int {
		return axis.With(a[0].Model, "").Compare(axis.With(b[0].Model, ""))
	})
	return slices.DeleteFunc(sets, func(set []Contrast) bool { return len(set) < 2 })
}

// Between subtracts the later of two contrasts in one condition from the earlier.
func Between(earlier, later Contrast, axis Axis) Contrast {
	c := earlier
	if c.Versus, c.Directed = axis.Of(later.Model), false; axis == Families {
		c.OtherFamily = later.Family
	}
	c.Parts = []Difference{
		{Condition: earlier.Parts[0].Condition, Left: earlier.Parts[0].Net(), Right: later.Parts[0].Net()},
	}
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
