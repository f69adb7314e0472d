package grid

import (
	"slices"

	"ceteris/store/record"
)

// Held decodes held columns. Few texts recur on many splits, so each is decoded once. The caller must not change them.
func (d *Design) Held(h record.Held) map[string]string {
	if h == "" {
		return nil
	}
	values, known := d.held.Load(h)
	if !known {
		values, _ = d.held.LoadOrStore(h, h.Values())
	}
	return values.(map[string]string)
}

// renumberEvidence turns the cells' stored ids into indexes, and returns the ids in that order, with 0 first.
// In a sound grid every cell has the same evidence, and they come to share one list.
func renumberEvidence(lists ...[]placed) (ids []int32) {
	ids = []int32{0}
	var indexes map[int32]int32
	var stored, renumbered []int32
	for _, cells := range lists {
		for i := range cells {
			c := &cells[i]
			if c.Evidence == nil {
				continue
			}
			if indexes == nil {
				indexes = make(map[int32]int32, len(c.Evidence))
			}
			if !slices.Equal(c.Evidence, stored) {
				stored, renumbered = c.Evidence, make([]int32, len(c.Evidence))
				for j, id := range stored {
					if renumbered[j] = indexes[id]; renumbered[j] == 0 && id != 0 {
						renumbered[j], indexes[id] = int32(len(ids)), int32(len(ids))
						ids = append(ids, id)
					}
				}
			}
			c.Evidence = renumbered
		}
	}
	return ids
}

// definitionsOf is nil if the cells record none.
func (d *Design) definitionsOf(cells []placed) (definitions map[int32]record.Definition) {
	for index := range cells {
		c := &cells[index]
		for i, id := range c.Definitions {
			if _, seen := definitions[id]; id == 0 || i > 0 && c.Definitions[i-1] == id || seen {
				continue
			}
			if definitions == nil {
				definitions = map[int32]record.Definition{}
			}
			known, read := d.definitions.Load(id)
			if !read {
				known, _ = d.definitions.LoadOrStore(id, d.Source.Definition(id))
			}
			definitions[id] = known.(record.Definition)
		}
	}
	return definitions
}
