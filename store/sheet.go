package store

import (
	"bytes"
	"cmp"
	"iter"
	"maps"
	"slices"
	"sort"

	"ceteris/store/internal/codec"
	"ceteris/store/internal/projection"
	"ceteris/store/record"
)

// Sheet is the current facts of one condition.
type Sheet struct {
	Replicates  []Replicate       // in the order of their labels
	Splits      []Split           // likewise within each replicate; their ids count from 1
	Evidence    []record.Evidence // the first is unrecorded
	Predictions []Prediction      // by cell, then split
	Memberships []Membership      // by split
	// Scores yields a metric's series for those of some cells that have one, each with its index in cells.
	Scores func(metric int32, cells []int32) iter.Seq2[int, Series]
}

type (
	// Replicate is a stored replicate, whose splits are Splits[First:End].
	Replicate = codec.Replicate
	// Split is a stored split.
	Split = codec.Split
	// Membership is the stored cases that had one role on a split, for the models that its Model covers.
	Membership = codec.Membership
)

// Prediction is what a cell predicted on one split.
type Prediction struct {
	Cell, Split, Evidence, Definition int32
	Status                            record.Status
	Positive                          string
	Data                              record.Digest // Snapshot.Columns reads it
	Run                               int64         // the last that supplied it
}

// PredictionsOf lists a cell's predictions.
func (s *Sheet) PredictionsOf(cell int32) []Prediction {
	search := func(cell int32) int {
		return sort.Search(len(s.Predictions), func(i int) bool { return s.Predictions[i].Cell >= cell })
	}
	return s.Predictions[search(cell):search(cell+1)]
}

// Series is the scores of a metric and cell, in the order of their splits. Series share their memory,
// so nothing may write to them.
type Series struct {
	Splits []int32   // indexes into the sheet's splits
	Values []float64 // NaN where the fit failed
	// These are indexes into the sheet's evidence and the study's definitions, and are nil if all would be 0.
	Evidence, Definitions []int32
	Marked                bool // some fit was declared as failed, and is not merely blank
}

// readPieces gives the pieces of each of some conditions. It keeps them, since a report asks for each many times, and
// the labels in its results point into them anyway.
func (s *Snapshot) readPieces(benchmark string, conditions []codec.Condition) [][][]byte {
	defer s.lock()()
	if s.pieces[benchmark] == nil {
		s.pieces[benchmark] = map[int32][]byte{}
	}
	kept := s.pieces[benchmark]
	var unread []codec.PieceName
	for _, c := range conditions {
		for _, name := range c.Pieces {
			if kept[name.ID] == nil {
				unread = append(unread, name)
			}
		}
	}
	maps.Copy(kept, projection.ReadPieces(s.t.Tx, s.t.journal.BenchmarkID(benchmark), unread))
	all := make([][][]byte, len(conditions))
	for i, c := range conditions {
		for _, name := range c.Pieces {
			all[i] = append(all[i], kept[name.ID])
		}
	}
	return all
}

// Sheets reads some conditions of a benchmark, in one query. The id 0, for one that was never run, gives an
// empty sheet.
func (s *Snapshot) Sheets(benchmark string, ids []int32) []*Sheet {
	o, conditions := s.outline(benchmark), make([]codec.Condition, len(ids))
	for i, id := range ids {
		if id != 0 {
			conditions[i] = o.Conditions[id-1]
		}
	}
	sheets := make([]*Sheet, len(ids))
	for i, pieces := range s.readPieces(benchmark, conditions) {
		whole, err := codec.ReadPieces(pieces...)
		sheets[i] = newSheet(whole)
		if err != nil {
			s.fail(err)
		}
	}
	return sheets
}

func newSheet(p *codec.Piece) *Sheet {
	sheet := &Sheet{Replicates: p.Replicates, Splits: p.Splits, Evidence: p.Evidence, Memberships: p.Memberships}
	for i := range p.Splits {
		p.Splits[i].ID = int32(i + 1)
	}
	for _, q := range p.Predictions {
		sheet.Predictions = append(sheet.Predictions,
			Prediction{q.Model + 1, q.Split, q.Evidence, q.Definition, q.Status, q.Positive, q.Data, q.Run()})
	}
	slices.SortFunc(sheet.Predictions, func(a, b Prediction) int {
		return cmp.Or(cmp.Compare(a.Cell, b.Cell), cmp.Compare(a.Split, b.Split))
	})
	if n := len(p.Series); n > 0 && p.Series[n-1].SplitsBefore > 0 { // it has several pieces
		slices.SortStableFunc(p.Series, compareSeries)
	}
	sheet.Scores = packedSeries(p.Series).decode
	return sheet
}

func compareSeries(a, b codec.Series) int {
	return cmp.Or(cmp.Compare(a.Metric, b.Metric), cmp.Compare(a.Model, b.Model))
}

// packedSeries is the parts of a sheet's series, one from each piece, by metric and model.
type packedSeries []codec.Series

func (all packedSeries) find(metric, cell int32) (parts packedSeries, scores int) {
	key := int64(metric-1)<<32 + int64(cell-1)
	keyAt := func(i int) int64 { return int64(all[i].Metric)<<32 + int64(all[i].Model) }
	first := sort.Search(len(all), func(i int) bool { return keyAt(i) >= key })
	end := first
	for ; end < len(all) && keyAt(end) == key; end++ {
		scores += len(all[end].Values)
	}
	return all[first:end], scores
}

func (all packedSeries) decode(metric int32, cells []int32) iter.Seq2[int, Series] {
	return func(yield func(int, Series) bool) {
		var previous packedSeries
		var s Series // the cells of a sound grid have the same splits and evidence
		for i, cell := range cells {
			parts, n := all.find(metric, cell)
			if n == 0 {
				continue
			}
			if !slices.EqualFunc(parts, previous, func(a, b codec.Series) bool {
				return a.SplitsBefore == b.SplitsBefore && bytes.Equal(a.Layout, b.Layout)
			}) {
				s, previous = parts.layout(n, s), parts
			}
			s.Values = parts[0].Values
			if len(parts) > 1 {
				s.Values = make([]float64, 0, n)
				for _, part := range parts {
					s.Values = append(s.Values, part.Values...)
				}
			}
			if !yield(i, s) {
				return
			}
		}
	}
}

// layout decodes all of a series but its n values. It shares each list that another series has too.
func (all packedSeries) layout(n int, other Series) Series {
	s := Series{Splits: make([]int32, 0, n)}
	set := func(list *[]int32, index int32) {
		if *list == nil {
			*list = make([]int32, n)
		}
		(*list)[len(s.Splits)] = index
	}
	for _, part := range all {
		part.EachStreak(func(k codec.Streak) {
			s.Marked = s.Marked || k.First.Status&^codec.FromPredictions == record.Marked
			for i := range k.N {
				if evidence := k.First.Evidence + i*k.Step; evidence != 0 {
					set(&s.Evidence, part.EvidenceBefore+evidence)
				}
				if k.First.Definition != 0 {
					set(&s.Definitions, k.First.Definition)
				}
				s.Splits = append(s.Splits, part.SplitsBefore+k.First.Split+i-1)
			}
		})
	}
	if slices.Equal(s.Splits, other.Splits) {
		s.Splits = other.Splits
	}
	if slices.Equal(s.Evidence, other.Evidence) {
		s.Evidence = other.Evidence
	}
	return s
}
