package grid

import (
	"ceteris/query/parallel"
	"ceteris/store"
)

// Need is the cells that a question reads in one condition, which must follow from the cells that the condition has.
// It is empty for a condition that the question leaves out.
type Need struct {
	// Layout is compared, and so must be complete.
	Layout Layout
	// Rivals are cells that one of the layout might have been picked from. They add no replicate or split to a grid.
	Rivals Layout
}

// Loaded is what came of the grids of one metric and stored condition: one, or one for each group of replicates.
type Loaded[T any] struct {
	Stored  store.Condition
	Answers []T
	// Elsewhere names the selected replicates that none of the layout's cells has.
	Elsewhere []string
}

// largestBatch bounds the conditions that share their queries. A query costs as much as reading
// some hundreds of scores.
const largestBatch = 256

// Load visits each grid of some conditions, several at once, and lists the answers by metric, then condition.
func Load[T any](
	d *Design, conditions []store.Condition, needOf func(store.Condition) Need, visit func(*Grid) T,
) []Loaded[T] {
	loaded := make([]Loaded[T], len(d.Metrics)*len(conditions))
	size := max(1, min(largestBatch, len(conditions)/16))
	parallel.For((len(conditions)+size-1)/size, func(batch int) {
		frames := d.frames(conditions[batch*size:min(len(conditions), (batch+1)*size)], needOf)
		parallel.For(len(d.Metrics), func(m int) {
			for _, f := range frames {
				grids, elsewhere := f.grids(d.Metrics[m])
				to := &loaded[m*len(conditions)+batch*size+f.index]
				to.Stored, to.Elsewhere = f.stored, elsewhere
				for _, g := range grids {
					to.Answers = append(to.Answers, visit(g))
				}
			}
		})
	})
	return loaded
}

// frames leaves out the conditions of which the question or the selection leaves nothing.
func (d *Design) frames(conditions []store.Condition, needOf func(store.Condition) Need) (frames []*frame) {
	ids := make([]int32, len(conditions))
	for i, c := range conditions {
		ids[i] = c.ID
	}
	sheets := d.Source.Sheets(d.Study.Name, ids)
	var usual *choice
	for i, c := range conditions {
		chosen := usual.among(c.Cells)
		if chosen == nil {
			chosen = d.choose(c.Cells, needOf(c))
			usual = chosen
		}
		if chosen.layout.Size() == 0 {
			continue
		}
		if f := d.newFrame(c, sheets[i]); f != nil {
			f.index, f.choice = i, chosen
			frames = append(frames, f)
		}
	}
	return frames
}

// Selects reports whether the selection leaves any of a condition's replicates.
func (d *Design) Selects(c store.Condition) bool {
	return d.newFrame(c, d.Source.Sheets(d.Study.Name, []int32{c.ID})[0]) != nil
}
