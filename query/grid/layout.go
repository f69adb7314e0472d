package grid

import (
	"iter"
	"slices"

	"ceteris/store/record"
)

// Layout is the models that a question needs in one condition, as crossings of sorted labels that
// share no model. It is never listed whole, since mislabelled data can cross to billions of models.
type Layout []Labels

// Size counts the models.
func (l Layout) Size() int {
	n := 0
	for _, c := range l {
		n += len(c.Families) * len(c.Strategies) * len(c.NoiseBlocks)
	}
	return n
}

// Has reports whether a layout has a stored model.
func (d *Design) Has(l Layout, m record.Model) bool {
	has := func(labels, all []string, label string, compare func(a, b string) int) bool {
		switch len(labels) {
		case len(all):
			return true
		case 1:
			return labels[0] == label
		}
		_, found := slices.BinarySearchFunc(labels, label, compare)
		return found
	}
	return slices.ContainsFunc(l, func(crossing Labels) bool {
		return has(crossing.NoiseBlocks, d.All.NoiseBlocks, m.NoiseBlock, record.CompareNoise) &&
			has(crossing.Families, d.All.Families, m.Family, record.Compare) &&
			has(crossing.Strategies, d.All.Strategies, m.Strategy, record.Compare)
	})
}

// Only is the layout of some models.
func Only(models ...record.Model) (l Layout) {
	for _, m := range models {
		l = append(l, Labels{[]string{m.Family}, []string{m.Strategy}, []string{m.NoiseBlock}})
	}
	return l
}

// Models lists the models, in order within each crossing.
func (l Layout) Models() iter.Seq[record.Model] {
	return func(yield func(record.Model) bool) {
		for _, c := range l {
			for _, family := range c.Families {
				for _, strategy := range c.Strategies {
					for _, noise := range c.NoiseBlocks {
						if !yield(record.Model{Family: family, Strategy: strategy, NoiseBlock: noise}) {
							return
						}
					}
				}
			}
		}
	}
}
