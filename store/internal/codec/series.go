package codec

import (
	"encoding/binary"
	"math"
	"slices"

	"ceteris/store/record"
)

// Series is the scores of a metric and cell, in order of split id. Series may share all but their
// values, so nothing may write to the rest.
type Series struct {
	Splits []IDRange
	Values []float64 // NaN where the fit failed
	// These hold ids, 0 for unrecorded, and are nil if all would be 0.
	Evidence, Definitions []int32
}

// IDRange is the ids from First to Last.
type IDRange struct{ First, Last int32 }

// SeriesDecoder reads many series into one piece of memory. Neighbouring cells mostly have the same
// splits and evidence, and then share them.
type SeriesDecoder struct {
	room              []float64
	scratch, previous Series
}

// NewSeriesDecoder makes room for packs with this many bytes in all.
func NewSeriesDecoder(size int) *SeriesDecoder { return &SeriesDecoder{room: make([]float64, size/8)} }

// Decode reads the packs of a metric and cell, given in order of first split.
func (d *SeriesDecoder) Decode(packs [][]byte) (Series, error) {
	s := &d.scratch
	s.Splits, s.Values, s.Evidence, s.Definitions = s.Splits[:0], d.room[:0], s.Evidence[:0], s.Definitions[:0]
	for _, data := range packs {
		if err := eachStreak(data, s.add); err != nil {
			return Series{}, err
		}
	}
	n := len(s.Values)
	d.room = d.room[n:]
	d.previous = Series{
		Splits: shared(d.previous.Splits, s.Splits), Values: s.Values[:n:n],
		Evidence:    shared(d.previous.Evidence, padded(s.Evidence, n)),
		Definitions: shared(d.previous.Definitions, padded(s.Definitions, n)),
	}
	return d.previous, nil
}

func (s *Series) add(k streak) {
	first, n := len(s.Values), len(k.values)/8
	last := k.head.Split + int32(n-1)
	if i := len(s.Splits) - 1; i >= 0 && s.Splits[i].Last+1 == k.head.Split {
		s.Splits[i].Last = last
	} else {
		s.Splits = append(s.Splits, IDRange{k.head.Split, last})
	}
	s.Values = s.Values[:first+n]
	numbers := s.Values[first:]
	for i := range numbers {
		numbers[i] = math.Float64frombits(binary.LittleEndian.Uint64(k.values[8*i:]))
		if k.head.Status != record.Result {
			numbers[i] = math.NaN()
		}
	}
	if k.head.Evidence != 0 || k.step != 0 {
		s.Evidence = withIDs(s.Evidence, first, n, k.head.Evidence, k.step)
	}
	if k.head.Definition != 0 {
		s.Definitions = withIDs(s.Definitions, first, n, k.head.Definition, 0)
	}
}

// withIDs pads ids with zeros up to first, and adds n that rise from id by step.
func withIDs(ids []int32, first, n int, id, step int32) []int32 {
	ids = append(ids, make([]int32, first+n-len(ids))...)
	for i := first; i < len(ids); i, id = i+1, id+step {
		ids[i] = id
	}
	return ids
}

func padded(ids []int32, n int) []int32 {
	if len(ids) == 0 {
		return nil
	}
	return withIDs(ids, n, 0, 0, 0)
}

// shared is previous if it equals scratch, and otherwise a copy of scratch.
func shared[T comparable](previous, scratch []T) []T {
	if slices.Equal(previous, scratch) {
		return previous
	}
	return slices.Clip(append([]T(nil), scratch...))
}
