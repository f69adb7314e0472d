package grid

import (
	"slices"

	"ceteris/query/contrast"
	"ceteris/store/record"
)

// pairings lists, in order, the strategies that each family was meant to be run with, if the design is not crossed.
type pairings map[string][]string

// findPairings takes a family and a strategy to belong together if they occur together anywhere in the benchmark.
// Two kinds of gap are more likely mistakes than choices, and so stay gaps: a pair whose labels look like those of a
// stored pair, and every pair of a planned label that never occurs.
func (d *Design) findPairings() pairings {
	var stored record.Table[[2]string]
	families, strategies := map[string]bool{}, map[string]bool{}
	for _, condition := range d.Study.Conditions {
		for _, c := range condition.Cells {
			stored.Add([2]string{c.Family, c.Strategy})
			families[c.Family], strategies[c.Strategy] = true, true
		}
	}
	p, likeFamily, likeStrategy := pairings{}, byLikeness(d.All.Families), byLikeness(d.All.Strategies)
	for _, pair := range stored.Rows {
		for _, family := range likeFamily[record.Likeness(pair[0])] {
			p[family] = append(p[family], likeStrategy[record.Likeness(pair[1])]...)
		}
	}
	neverRun := slices.DeleteFunc(slices.Clone(d.All.Strategies), func(s string) bool { return strategies[s] })
	for _, family := range d.All.Families {
		if p[family] = Sorted(append(p[family], neverRun...)); !families[family] {
			p[family] = d.All.Strategies
		}
	}
	p.addGroups(d.Groups)
	return p
}

func byLikeness(labels []string) map[string][]string {
	alike := map[string][]string{}
	for _, label := range labels {
		alike[record.Likeness(label)] = append(alike[record.Likeness(label)], label)
	}
	return alike
}

// addGroups pairs a group with whatever all its members are paired with.
func (p pairings) addGroups(groups contrast.Groups) {
	for name, members := range groups.Members {
		if groups.Axis == contrast.Families {
			p[name] = p[members[0]]
			for _, member := range members[1:] {
				p[name] = among(p[name], p[member])
			}
			continue
		}
		for family, strategies := range p {
			if len(among(members, strategies)) == len(members) {
				p[family] = Sorted(slices.Concat(strategies, []string{name}))
			}
		}
	}
}

// among keeps the labels that a sorted list has.
func among(labels, sorted []string) []string {
	return slices.DeleteFunc(slices.Clone(labels), func(label string) bool {
		_, found := slices.BinarySearchFunc(sorted, label, record.Compare)
		return !found
	})
}

// Pairs reports whether a family would have a strategy, if the design were taken as not crossed.
func (d *Design) Pairs(family, strategy string) bool {
	_, found := slices.BinarySearchFunc(d.pairings()[family], strategy, record.Compare)
	return found
}

// Cross is the models that some sorted labels stand for: every family with every strategy or, if the design is not
// crossed, the pairs that belong together.
func (d *Design) Cross(l Labels) (layout Layout) {
	if !d.Uncrossed {
		return Layout{l}
	}
	for _, family := range l.Families {
		if own := among(d.pairings()[family], l.Strategies); len(own) > 0 {
			layout = append(layout, Labels{[]string{family}, own, l.NoiseBlocks})
		}
	}
	return layout
}

// Paired lists the labels on an axis that go with at least n of those on the other. In a crossed design, all do.
func (d *Design) Paired(l Labels, axis contrast.Axis, n int) []string {
	if !d.Uncrossed {
		return l.On(axis)
	}
	counts := map[string]int{}
	for m := range d.Cross(Labels{l.Families, l.Strategies, []string{record.NoNoise}}).Models() {
		counts[axis.Of(m)]++
	}
	return slices.DeleteFunc(slices.Clone(l.On(axis)), func(label string) bool { return counts[label] < n })
}
