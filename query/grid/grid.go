package grid

import (
	"math"
	"slices"

	"ceteris/store"
	"ceteris/store/record"
)

// Grid is the cells that a question needs for one metric and condition, joined on replicate and split.
type Grid struct {
	Design    *Design
	Metric    store.Metric
	Condition record.Condition // with the factors that --by adds
	Stored    store.Condition
	Layout    Layout
	// Repeats is set on all but the first of the grids that --by makes of one stored condition.
	Repeats bool

	// Replicates and Splits are those that any of the cells has, or that the plan declares.
	Replicates []Replicate
	Splits     []Split
	Cells      []*Cell // those of Layout that have the metric

	Evidence    map[int32]*Evidence
	Definitions map[int32]record.Definition
	Memberships map[int32][]store.Membership // by split id

	frame  *Frame
	byName map[record.Model]*Cell
}

// Cell finds a model's cell, or gives nil.
func (g *Grid) Cell(m record.Model) *Cell { return g.byName[m] }

// Dense gives a cell's value on each split, NaN where it has none. The caller must not change it.
func (g *Grid) Dense(c *Cell) []float64 {
	if len(c.At) == len(g.Splits) {
		return c.Values
	}
	values := slices.Repeat([]float64{math.NaN()}, len(g.Splits))
	for i, at := range c.At {
		values[at] = c.Values[i]
	}
	return values
}

// Sparse reports a large grid that is nearly all gaps, as when a value column is mapped as a label.
// Such a grid is never laid out in full.
func (g *Grid) Sparse() bool {
	scores := 0
	for _, c := range g.Cells {
		scores += len(c.At)
	}
	slots := float64(g.Layout.Size()) * float64(len(g.Splits))
	return slots > 1e7 && slots > 10*float64(scores)
}

// Grids reads the cells of a layout: one grid, or with --by one for each group of replicates.
// It also names the selected replicates that none of these cells has.
func (f *Frame) Grids(m store.Metric, layout Layout) (grids []*Grid, elsewhere []string) {
	cells := f.readCells(m, slices.DeleteFunc(slices.Clone(f.stored.Cells), func(c store.Cell) bool { return !layout.Has(c.Model) }))
	used := make([]bool, len(f.splits))
	for _, c := range cells {
		for _, at := range c.At {
			used[at] = true
		}
	}
	evidence, definitions := f.design.readEvidence(cells)

	positions := make([]int32, len(f.splits))
	for _, group := range f.groups {
		g := &Grid{
			Design: f.design, Metric: m, Condition: group.condition, Stored: f.stored, Layout: layout, Repeats: len(grids) > 0,
			Evidence: evidence, Definitions: definitions, Memberships: f.memberships(), frame: f,
			byName: make(map[record.Model]*Cell, len(cells)),
		}
		replicates := f.replicates[group.first:group.end]
		elsewhere = append(elsewhere, g.addSplits(replicates, used, positions)...)
		if len(g.Splits) == 0 && (len(cells) == layout.Size() || g.Repeats) {
			continue
		}
		for _, c := range cells {
			g.addCell(c, replicates, positions)
		}
		grids = append(grids, g)
	}
	return grids, elsewhere
}

// addSplits takes the frame's splits that are used or planned, and notes their new positions.
func (g *Grid) addSplits(replicates []Replicate, used []bool, positions []int32) (unused []string) {
	if len(replicates) > 0 {
		g.Replicates = make([]Replicate, 0, len(replicates))
		g.Splits = make([]Split, 0, replicates[len(replicates)-1].End-replicates[0].First)
	}
	for _, r := range replicates {
		if !slices.Contains(used[r.First:r.End], true) && !g.Design.plannedReplicates[r.Label] {
			unused = append(unused, r.Label)
			continue
		}
		index, first := int32(len(g.Replicates)), len(g.Splits)
		for i := r.First; i < r.End; i++ {
			if s := g.frame.splits[i]; used[i] || slices.Contains(g.Design.Plan.Splits, s.Label) {
				s.Replicate, positions[i] = index, int32(len(g.Splits))
				g.Splits = append(g.Splits, s)
			}
		}
		if len(g.Splits) == first {
			g.Splits = append(g.Splits, Split{Replicate: index}) // stands for whatever splits it would have had
		}
		r.First, r.End = first, len(g.Splits)
		g.Replicates = append(g.Replicates, r)
	}
	return unused
}

// addCell cuts off the part of a cell that lies in some of the frame's replicates, and renumbers it.
// Later groups lie further on, so what is left of the cell is theirs.
func (g *Grid) addCell(whole *Cell, replicates []Replicate, positions []int32) {
	n := 0
	if len(replicates) > 0 {
		n, _ = slices.BinarySearch(whole.At, int32(replicates[len(replicates)-1].End))
	}
	c := &Cell{
		Model: whole.Model, ID: whole.ID, At: cut(&whole.At, n), Values: cut(&whole.Values, n),
		Evidence: cut(&whole.Evidence, n), Definitions: cut(&whole.Definitions, n),
	}
	for i, at := range c.At {
		c.At[i] = positions[at]
	}
	g.Cells, g.byName[c.Model] = append(g.Cells, c), c
}

// cut removes and returns the first n items of a list, which may be nil.
func cut[T any](list *[]T, n int) []T {
	if *list == nil {
		return nil
	}
	head := (*list)[:n:n]
	*list = (*list)[n:]
	return head
}

// Outside reads stored cells that the grid may not hold, as a value for each of its splits.
func (g *Grid) Outside(stored []store.Cell) [][]float64 {
	positions := make(map[int32]int, len(g.Splits))
	for i, s := range g.Splits {
		positions[s.ID] = i
	}
	var all [][]float64
	for _, c := range g.frame.readCells(g.Metric, stored) {
		values := slices.Repeat([]float64{math.NaN()}, len(g.Splits))
		for i, at := range c.At {
			if position, inGrid := positions[g.frame.splits[at].ID]; inGrid {
				values[position] = c.Values[i]
			}
		}
		all = append(all, values)
	}
	return all
}
