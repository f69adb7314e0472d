package grid

import (
	"slices"

	"ceteris/store"
	"ceteris/store/record"
)

// choice is the cells that a question reads in a condition, as indexes in the order of their models.
type choice struct {
	layout        Layout
	cells, beside []int32
	byName        map[record.Model]int // places in cells

	stored []store.Cell
	// index finds a model in stored. It is made when first needed.
	index map[record.Model]int
}

func (d *Design) choose(stored []store.Cell, need Need) *choice {
	c := &choice{
		layout: need.Layout, stored: stored, cells: []int32{}, beside: []int32{}, byName: map[record.Model]int{},
	}
	for i, cell := range stored {
		if d.Has(need.Layout, cell.Model) {
			c.cells = append(c.cells, int32(i))
		} else if d.Has(need.Rivals, cell.Model) || d.Fallback.mayBe(cell.Model) {
			c.beside = append(c.beside, int32(i))
		}
	}
	for _, indexes := range [][]int32{c.cells, c.beside} {
		slices.SortFunc(indexes, func(a, b int32) int { return stored[a].Compare(stored[b].Model) })
	}
	for place, i := range c.cells {
		c.byName[stored[i].Model] = place
	}
	return c
}

// among is the same choice in another condition, or nil unless that has the same cells. Most conditions do,
// and this spares each a sort.
func (c *choice) among(stored []store.Cell) *choice {
	switch {
	case c == nil || len(stored) != len(c.stored):
		return nil
	case slices.EqualFunc(stored, c.stored, func(a, b store.Cell) bool { return a.Model == b.Model }):
		return c
	case c.index == nil:
		c.index = make(map[record.Model]int, len(stored))
		for i, cell := range c.stored {
			c.index[cell.Model] = i
		}
	}
	moved := make([]int32, len(stored))
	for i, cell := range stored {
		was, has := c.index[cell.Model]
		if !has {
			return nil
		}
		moved[was] = int32(i)
	}
	return &choice{layout: c.layout, cells: permute(moved, c.cells), beside: permute(moved, c.beside), byName: c.byName}
}
