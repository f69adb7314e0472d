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

// Has reports whether m is one of the models.
func (l Layout) Has(m record.Model) bool {
	return slices.ContainsFunc(l, func(c Labels) bool {
		_, family := slices.BinarySearchFunc(c.Families, m.Family, record.Compare)
		_, strategy := slices.BinarySearchFunc(c.Strategies, m.Strategy, record.Compare)
		_, noise := slices.BinarySearchFunc(c.NoiseBlocks, m.NoiseBlock, record.CompareNoise)
		return family && strategy && noise
	})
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
