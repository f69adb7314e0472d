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
	At     []int32   // indexes into the grid's splits, ascending
	Values []float64 // NaN where the fit failed
	// These hold keys of the grid's maps, and are nil if nothing is recorded.
	Evidence, Definitions []int32
}

// Evidence is stored evidence with its held columns decoded.
type Evidence struct {
	record.Evidence
	Held map[string]string
}

// EvidenceID is the key of the evidence of the cell's i-th score.
func (c *Cell) EvidenceID(i int) int32 {
	if c.Evidence == nil {
		return 0
	}
	return c.Evidence[i]
}

// readCells reads scores, in the order of the models, with At as indexes into the frame's splits.
func (f *Frame) readCells(m store.Metric, stored []store.Cell) []*Cell {
	slices.SortFunc(stored, func(a, b store.Cell) int { return a.Compare(b.Model) })
	ids := make([]int32, len(stored))
	for i, c := range stored {
		ids[i] = c.ID
	}
	all := f.design.Snapshot.Scores(m.ID, ids)
	var cells []*Cell
	for _, c := range stored {
		if series := all[c.ID]; series != nil {
			cells = append(cells, f.place(c, series))
		}
	}
	return cells
}

// place turns a series' split ids into positions, drops what is not selected, and sorts the rest.
func (f *Frame) place(stored store.Cell, s *store.Series) *Cell {
	c := &Cell{Model: stored.Model, ID: stored.ID, At: s.Splits, Values: s.Values, Evidence: s.Evidence, Definitions: s.Definitions}
	rest, inOrder := f.byID, true
	for i, id := range s.Splits {
		if len(rest) == 0 || f.splits[rest[0]].ID != id {
			skip, found := slices.BinarySearchFunc(rest, id, func(at, id int32) int { return int(f.splits[at].ID - id) })
			if rest = rest[skip:]; !found {
				c.At[i], inOrder = -1, false
				continue
			}
		}
		c.At[i], rest = rest[0], rest[1:]
		inOrder = inOrder && (i == 0 || c.At[i-1] < c.At[i])
	}
	if inOrder {
		return c
	}
	order := make([]int64, 0, len(c.At)) // the position in the high half, the index in the low
	for i, at := range c.At {
		if at >= 0 {
			order = append(order, int64(at)<<32|int64(i))
		}
	}
	slices.Sort(order)
	c.At, c.Values = permute(c.At, order), permute(c.Values, order)
	c.Evidence, c.Definitions = permute(c.Evidence, order), permute(c.Definitions, order)
	return c
}

func permute[T any](list []T, order []int64) []T {
	if list == nil {
		return nil
	}
	permuted := make([]T, len(order))
	for i, from := range order {
		permuted[i] = list[int32(from)]
	}
	return permuted
}

func (d *Design) readEvidence(cells []*Cell) (map[int32]*Evidence, map[int32]record.Definition) {
	evidence, definitions := map[int32]*Evidence{0: {}}, map[int32]record.Definition{0: {}}
	var ids, previous []int32
	for _, c := range cells {
		for i, id := range c.Evidence {
			if i < len(previous) && previous[i] == id {
				continue // the usual case, and cheaper than the map
			}
			if _, seen := evidence[id]; !seen {
				evidence[id], ids = &Evidence{}, append(ids, id)
			}
		}
		previous = c.Evidence
		for i, id := range c.Definitions {
			if i > 0 && c.Definitions[i-1] == id {
				continue
			}
			if _, seen := definitions[id]; !seen {
				definitions[id] = d.Snapshot.Definition(id)
			}
		}
	}
	if len(ids) == 0 {
		return evidence, definitions
	}
	held := map[record.Held]map[string]string{}
	for id, e := range d.Snapshot.Evidence(ids) {
		if held[e.Held] == nil {
			held[e.Held] = e.Held.Values()
		}
		*evidence[id] = Evidence{e, held[e.Held]}
	}
	return evidence, definitions
}
