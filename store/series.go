package store

import (
	"encoding/binary"
	"math"

	"ceteris/store/record"
)

// Series is the current scores of a metric and cell, in order of split id.
type Series struct {
	Splits []IDRange
	Values []float64 // NaN where the fit failed
	// These hold ids, 0 for unrecorded, and are nil if all would be 0.
	Evidence, Definitions []int32
}

// IDRange is the ids from First to Last.
type IDRange struct{ First, Last int32 }

// Scores reads the series of some cells. A cell with no score for the metric is absent.
func (s *Snapshot) Scores(metric int32, cells []int32) map[int32]*Series {
	packs := map[int32][][]byte{}
	var cell int64
	var data blob
	unlock := s.lock()
	s.scan(`SELECT cell, data FROM score_pack WHERE metric = ? AND cell `+inList+` ORDER BY cell, first_split`,
		[]any{metric, idList(cells)}, []any{&cell, &data}, func() bool {
			packs[int32(cell)] = append(packs[int32(cell)], data)
			return true
		})
	unlock()

	all := make(map[int32]*Series, len(packs))
	for cell, packs := range packs {
		series, err := decodeSeries(packs)
		if err != nil {
			s.abort(err)
			return nil
		}
		all[cell] = series
	}
	return all
}

func decodeSeries(packs [][]byte) (*Series, error) {
	n := 0
	for _, data := range packs {
		if err := eachStreak(data, func(_ record.Score, values []byte) { n += len(values) / 8 }); err != nil {
			return nil, err
		}
	}
	series := &Series{Values: make([]float64, n)}
	first, end := 0, 0
	note := func(ids *[]int32, id int32) {
		if id != 0 && *ids == nil {
			*ids = make([]int32, n)
		}
		for i := first; i < end && id != 0; i++ {
			(*ids)[i] = id
		}
	}
	for _, data := range packs {
		_ = eachStreak(data, func(head record.Score, values []byte) { // it was sound a moment ago
			first, end = end, end+len(values)/8
			last := head.Split + int32(end-first-1)
			if n := len(series.Splits); n > 0 && series.Splits[n-1].Last+1 == head.Split {
				series.Splits[n-1].Last = last
			} else {
				series.Splits = append(series.Splits, IDRange{head.Split, last})
			}
			numbers := series.Values[first:end]
			for i := range numbers {
				numbers[i] = math.Float64frombits(binary.LittleEndian.Uint64(values[8*i:]))
				if head.Status != record.Result {
					numbers[i] = math.NaN()
				}
			}
			note(&series.Evidence, head.Evidence)
			note(&series.Definitions, head.Definition)
		})
	}
	return series, nil
}
