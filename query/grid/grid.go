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
	cells := f.readCells(m, f.design.Within(layout, f.stored))
	used := make([]bool, len(f.splits))
	for i, c := range cells {
		if i == 0 || c.placement != cells[i-1].placement {
			for _, at := range c.at {
				used[at] = true
			}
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
		g.addCells(cells, replicates, positions)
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

// addCells takes the part of each cell that lies in some of the frame's replicates.
func (g *Grid) addCells(cells []placed, replicates []Replicate, positions []int32) {
	var first, end int
	var at []int32
	for i, whole := range cells {
		if len(replicates) > 0 && (i == 0 || whole.placement != cells[i-1].placement) {
			first, _ = slices.BinarySearch(whole.at, int32(replicates[0].First))
			end, _ = slices.BinarySearch(whole.at, int32(replicates[len(replicates)-1].End))
			at = make([]int32, end-first)
			for j := range at {
				at[j] = positions[whole.at[first+j]]
			}
		}
		c := &Cell{
			Model: whole.Model, ID: whole.ID, At: at, Values: part(whole.Values, first, end),
			Evidence: part(whole.Evidence, first, end), Definitions: part(whole.Definitions, first, end),
		}
		g.Cells, g.byName[c.Model] = append(g.Cells, c), c
	}
}

// part slices a list that may be nil.
func part[T any](list []T, first, end int) []T {
	if list == nil {
		return nil
	}
	return list[first:end:end]
}

// ResultsOn gives, by cell id, every result that the stored condition has on one of the grid's splits.
func (g *Grid) ResultsOn(split int32) map[int32]float64 {
	var outside []int32
	for _, c := range g.Stored.Cells {
		if g.Cell(c.Model) == nil {
			outside = append(outside, c.ID)
		}
	}
	results := map[int32]float64{}
	if len(outside) > 0 {
		results = g.Design.Snapshot.ResultsOn(g.Metric.ID, outside, g.Splits[split].ID)
	}
	for _, c := range g.Cells {
		if i, has := slices.BinarySearch(c.At, split); has {
			results[c.ID] = c.Values[i]
		}
	}
	return results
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
		for i, at := range c.at {
			if position, inGrid := positions[g.frame.splits[at].ID]; inGrid {
				values[position] = c.Values[i]
			}
		}
		all = append(all, values)
	}
	return all
}
