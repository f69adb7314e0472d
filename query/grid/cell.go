package grid

import (
	"slices"

	"ceteris/store"
	"ceteris/store/record"
)

// Cell is one model's scores. It is sparse, so that a broken grid costs no more than its data.
type Cell struct {
	record.Model
	ID     int32
	At     []int32   // indexes into the grid's splits, ascending; cells may share it
	Values []float64 // NaN where the fit failed
	// These hold indexes into the grid's Evidence and keys of its Definitions, and are nil if nothing is recorded.
	Evidence, Definitions []int32
	// Substituted lists the grid's splits on which a fit failed and has the fallback's score.
	Substituted []int32
	// Fallback is the cell that gave those scores, or nil if they are a fixed value.
	Fallback *Cell
}

// SharesEvidence reports whether two cells are known, at no cost, to record the same evidence on the same splits.
func (c *Cell) SharesEvidence(other *Cell) bool {
	same := func(a, b []int32) bool { return len(a) > 0 && len(a) == len(b) && &a[0] == &b[0] }
	return same(c.Evidence, other.Evidence) && same(c.At, other.At)
}

// EvidenceID is the index of the evidence of the cell's i-th score.
func (c *Cell) EvidenceID(i int) int32 {
	if c.Evidence == nil {
		return 0
	}
	return c.Evidence[i]
}

// placement says where a series' scores lie among a frame's splits. The cells of a sound grid all
// have the same splits, so they share one.
type placement struct {
	ids   []store.IDRange
	at    []int32 // ascending
	order []int32 // for each of at, its index in the series; nil if that is its own
}

// placed is a cell whose At counts the frame's splits, of which a grid may take only some.
type placed struct {
	Cell
	*placement
}

// placeAll places the series of those cells that have one.
func (f *frame) placeAll(chosen []int32, all map[int32]*store.Series) []placed {
	cells := make([]placed, 0, len(chosen))
	var p *placement
	for _, i := range chosen {
		c := &f.stored.Cells[i]
		s := all[c.ID]
		if s == nil {
			continue
		}
		if p == nil || !slices.Equal(s.Splits, p.ids) {
			p = f.place(s.Splits, len(s.Values))
		}
		cells = append(cells, placed{Cell{
			Model: c.Model, ID: c.ID, At: p.at, Values: permute(s.Values, p.order),
			Evidence: permute(s.Evidence, p.order), Definitions: permute(s.Definitions, p.order),
		}, p})
	}
	return cells
}

// place finds the positions of n split ids, leaving out those that are not selected.
func (f *frame) place(ids []store.IDRange, n int) *placement {
	if f.inOrder && n == len(f.byID) {
		return &placement{ids: ids, at: f.byID}
	}
	keys := make([]int64, 0, n) // the position in the high half, the index in the low
	rest, index := f.byID, int64(0)
	for _, r := range ids {
		skip, _ := slices.BinarySearchFunc(rest, r.First, func(at, id int32) int { return int(f.splits[at].ID - id) })
		for rest = rest[skip:]; len(rest) > 0 && f.splits[rest[0]].ID <= r.Last; rest = rest[1:] {
			keys = append(keys, int64(rest[0])<<32|(index+int64(f.splits[rest[0]].ID-r.First)))
		}
		index += int64(r.Last-r.First) + 1
	}
	p := &placement{ids: ids, at: make([]int32, len(keys))}
	if len(keys) < n || !slices.IsSorted(keys) {
		slices.Sort(keys)
		p.order = make([]int32, len(keys))
	}
	for i, key := range keys {
		if p.at[i] = int32(key >> 32); p.order != nil {
			p.order[i] = int32(key)
		}
	}
	return p
}

// permute picks items by their indexes, which are distinct. The result may share the list's memory.
func permute[T any](list []T, order []int32) []T {
	if list == nil || order == nil {
		return list
	}
	if n := len(order); n > 0 && int(order[n-1]-order[0]) == n-1 && slices.IsSorted(order) {
		return list[order[0] : order[n-1]+1]
	}
	permuted := make([]T, len(order))
	for i, from := range order {
		permuted[i] = list[from]
	}
	return permuted
}
