package grid

import (
	"math"
	"slices"

	"ceteris/query/internal/parallel"
	"ceteris/stats"
	"ceteris/store"
	"ceteris/store/record"
)

// Need is the cells that a question reads in one condition, which must follow from the cells that the condition has.
// It is empty for a condition that the question leaves out.
type Need struct {
	// Layout is compared, and so must be complete.
	Layout Layout
	// Rivals are cells that one of the layout might have been picked from. They add no replicate or split to a grid,
	// and need not be read where they plainly were not.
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
			for i, cells := range d.read(d.Metrics[m], frames) {
				f := frames[i]
				grids, elsewhere := f.grids(d.Metrics[m], cells)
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
	splits := d.Source.SplitsOf(ids)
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
		if f := d.newFrame(c, splits[c.ID].Replicates, splits[c.ID].Splits); f != nil {
			f.index, f.choice = i, chosen
			frames = append(frames, f)
		}
	}
	return frames
}

// scores is what one frame has of one metric.
type scores struct {
	cells, beside []placed
	evidence      []record.Evidence
	definitions   map[int32]record.Definition
}

// read takes the scores of all the frames in one query, and their evidence in another.
func (d *Design) read(m store.Metric, frames []*frame) []scores {
	var ids []int32
	for _, f := range frames {
		if ids = f.appendIDs(ids, f.cells); d.Fallback != nil || f.mayTie(m) {
			ids = f.appendIDs(ids, f.beside)
		}
	}
	if len(ids) == 0 {
		return slices.Repeat([]scores{{evidence: []record.Evidence{{}}}}, len(frames))
	}
	series := d.Source.Scores(m.ID, ids)
	all, evidenceIDs := make([]scores, len(frames)), make([][]int32, len(frames))
	for i, f := range frames {
		all[i].cells, all[i].beside = f.placeAll(f.cells, series), f.placeAll(f.beside, series)
		evidenceIDs[i] = renumberEvidence(all[i].cells, all[i].beside)
		all[i].definitions = d.definitionsOf(all[i].cells)
	}
	evidence := d.Source.EvidenceOf(slices.Concat(evidenceIDs...))
	for i, ids := range evidenceIDs {
		all[i].evidence, evidence = evidence[:len(ids)], evidence[len(ids):]
	}
	return all
}

func (f *frame) appendIDs(ids, chosen []int32) []int32 {
	for _, i := range chosen {
		ids = append(ids, f.stored.Cells[i].ID)
	}
	return ids
}

// longSeries is the fewest splits at which looking up two scores costs less than reading them all.
const longSeries = 500

// mayTie is false only if, on each of two splits, the strategies of every family all have different results. Then none
// was picked from the others, and the rivals, which are often most of the scores, can stay unread.
func (f *frame) mayTie(m store.Metric) bool {
	if len(f.beside) == 0 || len(f.byID) < longSeries || len(f.groups) > 1 {
		return true
	}
	splits, chosen := [2]int32{f.splits[f.byID[0]].ID, f.splits[f.byID[1]].ID}, slices.Concat(f.cells, f.beside)
	results := f.design.Source.Glance(m.ID, f.appendIDs(nil, chosen), splits)
	for _, split := range splits {
		families := map[string][]float64{}
		for _, i := range chosen {
			cell := &f.stored.Cells[i]
			x, has := results[[2]int32{cell.ID, split}]
			if !has {
				return true
			}
			families[cell.Family] = append(families[cell.Family], x)
		}
		for _, scores := range families {
			slices.Sort(scores)
			for i, x := range scores[1:] {
				if x-scores[i] <= stats.RelativeTolerance*(math.Abs(x)+math.Abs(scores[i])) {
					return true
				}
			}
		}
	}
	return false
}

// Selects reports whether the selection leaves any of a condition's replicates.
func (d *Design) Selects(c store.Condition) bool {
	stored := d.Source.SplitsOf([]int32{c.ID})[c.ID]
	return d.newFrame(c, stored.Replicates, stored.Splits) != nil
}
