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
	Condition record.Condition // with the factors that grouping replicates adds
	Stored    store.Condition
	Layout    Layout
	// Repeats is set on all but the first of the grids that grouping replicates makes of one stored condition.
	Repeats bool

	// Replicates and Splits are those that any of the cells has, or that the plan declares.
	Replicates []Replicate
	Splits     []Split
	Cells      []*Cell // those of Layout that have the metric
	Beside     []*Cell // the rivals and fallbacks that were read

	Evidence    []record.Evidence // the first is unrecorded
	Definitions map[int32]record.Definition
	Memberships map[int32][]store.Membership // by split id

	byName map[record.Model]int
	sheet  *store.Sheet
}

// Predictions lists a cell's, in the order of their splits' ids.
func (g *Grid) Predictions(c *Cell) []store.Prediction { return g.sheet.PredictionsOf(c.ID) }

// Cell finds a model's cell, or gives nil.
func (g *Grid) Cell(m record.Model) *Cell {
	if i, has := g.byName[m]; has {
		return g.Cells[i]
	}
	return nil
}

// Index is the place in Cells of a model that is there.
func (g *Grid) Index(m record.Model) int { return g.byName[m] }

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

// grids joins a layout's cells: in one grid, or in one for each group of replicates.
// It also names the selected replicates that none of these cells has.
func (f *frame) grids(m store.Metric) (grids []*Grid, elsewhere []string) {
	cells, beside, layout := f.read(m.ID, f.cells), f.read(m.ID, f.beside), f.layout
	definitions := f.design.definitionsOf(cells)
	used := make([]bool, len(f.splits))
	for i := range cells {
		if i == 0 || cells[i].placement != cells[i-1].placement {
			for _, at := range cells[i].at {
				used[at] = true
			}
		}
	}
	byName := f.byName
	if len(cells) < len(f.cells) {
		byName = make(map[record.Model]int, len(cells))
		for i := range cells {
			byName[cells[i].Model] = i
		}
	}
	// Usually the grid is the whole frame, and nothing need be copied.
	var positions []int32
	if len(f.groups) > 1 || slices.Contains(used, false) ||
		slices.ContainsFunc(f.replicates, func(r Replicate) bool { return r.First == r.End }) {
		positions = slices.Repeat([]int32{-1}, len(f.splits))
	}
	for _, group := range f.groups {
		g := &Grid{
			Design: f.design, Metric: m, Condition: group.condition, Stored: f.stored, Layout: layout,
			Repeats:  len(grids) > 0,
			Evidence: f.sheet.Evidence, Definitions: definitions, Memberships: f.memberships, byName: byName,
			sheet: f.sheet,
		}
		replicates := f.replicates[group.first:group.end]
		if positions == nil {
			g.Replicates, g.Splits = replicates, f.splits
		} else {
			elsewhere = append(elsewhere, g.addSplits(f, replicates, used, positions)...)
		}
		if len(g.Splits) == 0 && (len(cells) == layout.Size() || g.Repeats) {
			continue
		}
		g.Cells, g.Beside = within(cells, replicates, positions), within(beside, replicates, positions)
		g.substitute()
		grids = append(grids, g)
	}
	return grids, elsewhere
}

// addSplits takes the frame's splits that are used or planned, and notes their new positions.
func (g *Grid) addSplits(f *frame, replicates []Replicate, used []bool, positions []int32) (unused []string) {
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
			if s := f.splits[i]; used[i] || slices.Contains(g.Design.Plan.Splits, s.Label) {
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

// within takes the part of each cell that lies on those splits of some replicates that have a position in the grid.
// With no positions, that is all of it.
func within(cells []placed, replicates []Replicate, positions []int32) []*Cell {
	parts := make([]*Cell, len(cells))
	var at, taken []int32
	for i := range cells {
		whole := &cells[i]
		if positions == nil || len(replicates) == 0 {
			parts[i] = &whole.Cell
			continue
		}
		if i == 0 || whole.placement != cells[i-1].placement {
			first, _ := slices.BinarySearch(whole.at, int32(replicates[0].First))
			end, _ := slices.BinarySearch(whole.at, int32(replicates[len(replicates)-1].End))
			at, taken = make([]int32, 0, end-first), make([]int32, 0, end-first)
			for j := first; j < end; j++ {
				if position := positions[whole.at[j]]; position >= 0 {
					at, taken = append(at, position), append(taken, int32(j))
				}
			}
		}
		parts[i] = &Cell{
			Model: whole.Model, ID: whole.ID, At: at, Marked: whole.Marked,
			Values: permute(whole.Values, taken), Evidence: permute(whole.Evidence, taken),
			Definitions: permute(whole.Definitions, taken),
		}
	}
	return parts
}
