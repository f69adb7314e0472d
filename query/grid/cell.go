package grid

import (
	"slices"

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
	// Marked says that some fit was declared as failed, and is not merely blank.
	Marked bool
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
	at    []int32 // ascending
	order []int32 // for each of at, its index in the series; nil if that is its own
}

// placed is a cell whose At counts the frame's splits, of which a grid may take only some.
type placed struct {
	Cell
	*placement
}

// read places a metric's series, for those of some cells that have one.
func (f *frame) read(metric int32, chosen []int32) []placed {
	ids := make([]int32, len(chosen))
	for j, i := range chosen {
		ids[j] = f.stored.Cells[i].ID
	}
	cells := make([]placed, 0, len(chosen))
	var p *placement
	var splits []int32 // that p is for
	for j, s := range f.sheet.Scores(metric, ids) {
		if len(s.Splits) != len(splits) || &s.Splits[0] != &splits[0] {
			p, splits = f.place(s.Splits), s.Splits
		}
		cells = append(cells, placed{Cell{
			Model: f.stored.Cells[chosen[j]].Model, ID: ids[j], At: p.at, Values: permute(s.Values, p.order),
			Evidence: permute(s.Evidence, p.order), Definitions: permute(s.Definitions, p.order), Marked: s.Marked,
		}, p})
	}
	return cells
}

// place finds the positions of some of the sheet's splits, leaving out those that are not selected.
func (f *frame) place(splits []int32) *placement {
	if f.positions == nil {
		return &placement{at: splits}
	}
	p := &placement{order: make([]int32, 0, len(splits))}
	for i, split := range splits {
		if f.positions[split] >= 0 {
			p.order = append(p.order, int32(i))
		}
	}
	position := func(i int32) int32 { return f.positions[splits[i]] }
	slices.SortFunc(p.order, func(i, j int32) int { return int(position(i) - position(j)) })
	p.at = make([]int32, len(p.order))
	for i, from := range p.order {
		p.at[i] = position(from)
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
