package console

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"ceteris/store"
	"ceteris/store/record"
)

// frame is a condition's replicates and splits, in label order.
type frame struct {
	replicates  listing         // replicate
	splits      listing         // replicate, split
	replicateOf []int32         // by position in splits
	positions   map[int32]int32 // by split id
}

// rows are a view's rows for one cell, or one pair of cells.
type rows struct {
	places *listing
	at     []int32   // positions in places, ascending
	values []float64 // NaN stands for NULL
	// How many values each row sums up, and how many of them failed, in the views that say so.
	counts, failed []int64
}

// blockScores is the current scores of a block.
type blockScores struct {
	frame  *frame
	byCell []rows // by position in the condition's cells
	// needed is, for each replicate, the number of splits that any cell has or the plan declares.
	needed     []int
	replicates []int32 // those that any cell has
	derived    map[seriesKey]*rows
}

func (o *outline) readScores(b *block) (*blockScores, error) {
	if b.kept != nil {
		return b.kept, nil
	}
	c := b.condition
	ids := o.cellsOf(c).ids
	s := &blockScores{frame: c.frame, byCell: make([]rows, len(ids))}
	if s.frame == nil {
		s.frame = o.readFrame(c)
	}
	stored := c.shelf.scores(o.snapshot, b.metric)
	if err := o.snapshot.Err(); err != nil {
		return nil, err
	}
	used := make([]bool, len(s.frame.splits.keys))
	var last placement // the cells of a sound grid all share one
	for i, id := range ids {
		s.byCell[i].places = &s.frame.splits
		series := stored[id]
		if series == nil {
			continue
		}
		if !slices.Equal(series.Splits, last.ids) {
			var err error
			if last, err = s.frame.place(series.Splits); err != nil {
				return nil, err
			}
			for _, at := range last.at {
				used[at] = true
			}
		}
		s.byCell[i].at, s.byCell[i].values = last.at, last.arrange(series.Values)
	}
	s.countNeeded(used, c.design.plannedSplits)
	if o.scans > 1 {
		b.kept, c.frame, s.derived = s, s.frame, map[seriesKey]*rows{}
	}
	return s, nil
}

func (o *outline) readFrame(c *condition) *frame {
	stored := c.shelf.splits(o.snapshot)[c.ID]
	parts, splits := stored.Replicates, stored.Splits
	slices.SortFunc(parts, func(a, b store.Replicate) int { return record.Compare(a.Label, b.Label) })
	f := &frame{positions: make(map[int32]int32, len(splits))}
	f.splits.keys, f.replicateOf = make([]key, 0, len(splits)), make([]int32, 0, len(splits))
	var own []store.Split
	for i, part := range parts {
		own = append(own, splits[part.First:part.End]...)
		if i+1 < len(parts) && parts[i+1].Label == part.Label { // its splits came in several runs
			continue
		}
		slices.SortFunc(own, func(a, b store.Split) int { return record.Compare(a.Label, b.Label) })
		replicate := o.label(part.Label)
		for _, split := range own {
			f.positions[split.ID] = int32(len(f.splits.keys))
			f.splits.keys = append(f.splits.keys, key{replicate, o.label(split.Label)})
			f.replicateOf = append(f.replicateOf, int32(len(f.replicates.keys)))
		}
		f.replicates.keys, own = append(f.replicates.keys, key{replicate}), own[:0]
	}
	return f
}

// placement says where a series' scores, which are stored in order of split id, lie in a frame.
type placement struct {
	ids  []store.IDRange
	at   []int32 // ascending
	from []int   // for each of at, its index in the series; nil if that is its own
}

func (f *frame) place(ids []store.IDRange) (placement, error) {
	p := placement{ids: ids}
	for _, r := range ids {
		for id := r.First; id <= r.Last; id++ {
			at, known := f.positions[id]
			if !known {
				return p, damaged("split", int64(id), errMissing)
			}
			p.at = append(p.at, at)
		}
	}
	if !slices.IsSorted(p.at) {
		for i := range p.at {
			p.from = append(p.from, i)
		}
		slices.SortFunc(p.from, func(i, j int) int { return cmp.Compare(p.at[i], p.at[j]) })
		slices.Sort(p.at)
	}
	return p, nil
}

func (p placement) arrange(values []float64) []float64 {
	if p.from == nil {
		return values
	}
	arranged := make([]float64, len(values))
	for i, from := range p.from {
		arranged[i] = values[from]
	}
	return arranged
}

func (s *blockScores) countNeeded(used []bool, planned []string) {
	isPlanned := map[string]bool{}
	for _, split := range planned {
		isPlanned[split] = true
	}
	s.needed = slices.Repeat([]int{len(isPlanned)}, len(s.frame.replicates.keys))
	for at, replicate := range s.frame.replicateOf {
		if !used[at] {
			continue
		}
		if !isPlanned[s.frame.splits.keys[at][splitSlot].text] {
			s.needed[replicate]++
		}
		if n := len(s.replicates); n == 0 || s.replicates[n-1] != replicate {
			s.replicates = append(s.replicates, replicate)
		}
	}
}

// byReplicate gives each replicate that a cell has, with the cell's values on its splits.
func (s *blockScores) byReplicate(cell int32) iter.Seq2[int32, []float64] {
	return func(yield func(int32, []float64) bool) {
		scores, replicateOf := &s.byCell[cell], s.frame.replicateOf
		for first, end := 0, 0; first < len(scores.at); first = end {
			replicate := replicateOf[scores.at[first]]
			for end < len(scores.at) && replicateOf[scores.at[end]] == replicate {
				end++
			}
			if !yield(replicate, scores.values[first:end]) {
				return
			}
		}
	}
}

// isComplete reports whether values are a result on every split of a replicate.
func (s *blockScores) isComplete(replicate int32, values []float64) bool {
	return len(values) == s.needed[replicate] && !slices.ContainsFunc(values, math.IsNaN)
}
