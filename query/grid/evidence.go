package grid

import (
	"slices"

	"ceteris/store/record"
)

// Evidence is stored evidence with its held columns decoded.
type Evidence struct {
	record.Evidence
	Held map[string]string
}

// renumberEvidence turns the cells' stored ids into indexes from 1, and returns the ids in that order.
// In a sound grid every cell has the same evidence, and they come to share one list.
func renumberEvidence(lists ...[]placed) (ids []int32) {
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
						ids = append(ids, id)
						renumbered[j], indexes[id] = int32(len(ids)), int32(len(ids))
					}
				}
			}
			c.Evidence = renumbered
		}
	}
	return ids
}

func (d *Design) readEvidence(ids []int32) []*Evidence {
	if len(ids) == 0 {
		return nil
	}
	stored, held := d.Source.Evidence(ids), map[record.Held]map[string]string{}
	values, evidence := make([]Evidence, len(ids)), make([]*Evidence, len(ids))
	for i, id := range ids {
		e := stored[id]
		if e.Held != "" && held[e.Held] == nil {
			held[e.Held] = e.Held.Values()
		}
		values[i], evidence[i] = Evidence{e, held[e.Held]}, &values[i]
	}
	return evidence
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
