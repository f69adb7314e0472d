package codec

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"ceteris/store/record"
)

// EncodeScores packs scores that hold the warehouse's ids and are sorted by split.
func EncodeScores(scores []record.Score) []byte {
	return appendStreaks(make([]byte, 0, 8*len(scores)+16), scores)
}

func appendStreaks(data []byte, scores []record.Score) []byte {
	previous := int32(0)
	for len(scores) > 0 {
		head, n := scores[0], 1
		for n < len(scores) && scores[n].Split == head.Split+int32(n) && scores[n].Status == head.Status &&
			scores[n].Evidence == head.Evidence && scores[n].Definition == head.Definition {
			n++
		}
		header := [...]int{int(head.Split - previous), int(head.Evidence), int(head.Definition), n<<2 | int(head.Status)}
		for _, field := range header {
			data = binary.AppendUvarint(data, uint64(field))
		}
		for _, s := range scores[:n] {
			data = binary.LittleEndian.AppendUint64(data, math.Float64bits(s.Value))
		}
		previous, scores = scores[n-1].Split, scores[n:]
	}
	return data
}

// EachStreak gives each streak's first score, without its value, and all its values as
// little-endian float64s.
func EachStreak(data []byte, visit func(head record.Score, values []byte)) error {
	c, split := cursor{data: data}, 0
	for c.left() > 0 {
		split += c.number(math.MaxInt32 - split)
		head := record.Score{Split: int32(split)}
		head.Evidence, head.Definition = int32(c.number(math.MaxInt32)), int32(c.number(math.MaxInt32))
		sizeAndStatus := c.number(c.left())
		n := sizeAndStatus >> 2
		head.Status, split = record.Status(sizeAndStatus&3), split+n-1
		values := c.take(8 * n)
		if c.damaged || n == 0 || split > math.MaxInt32 {
			return fmt.Errorf("%w: packed scores", record.ErrDamaged)
		}
		visit(head, values)
	}
	return nil
}

// AppendScores reverses EncodeScores.
func AppendScores(scores []record.Score, data []byte) ([]record.Score, error) {
	scores = slices.Grow(scores, len(data)/8)
	err := EachStreak(data, func(s record.Score, values []byte) {
		for ; len(values) > 0; values, s.Split = values[8:], s.Split+1 {
			s.Value = math.Float64frombits(binary.LittleEndian.Uint64(values))
			scores = append(scores, s)
		}
	})
	return scores, err
}

// Series is the scores of a metric and cell, in order of split id.
type Series struct {
	Splits []IDRange
	Values []float64 // NaN where the fit failed
	// These hold ids, 0 for unrecorded, and are nil if all would be 0.
	Evidence, Definitions []int32
}

// IDRange is the ids from First to Last.
type IDRange struct{ First, Last int32 }

// DecodeSeries reads the packs of a metric and cell, given in order of first split, as vectors.
func DecodeSeries(packs [][]byte) (*Series, error) {
	most := 0
	for _, data := range packs {
		most += len(data) / 8
	}
	series := &Series{Values: make([]float64, most)}
	first, end := 0, 0
	note := func(ids *[]int32, id int32) {
		if id != 0 && *ids == nil {
			*ids = make([]int32, most)
		}
		for i := first; i < end && id != 0; i++ {
			(*ids)[i] = id
		}
	}
	add := func(head record.Score, values []byte) {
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
	}
	for _, data := range packs {
		if err := EachStreak(data, add); err != nil {
			return nil, err
		}
	}
	series.Values = series.Values[:end:end]
	series.Evidence = series.Evidence[:min(end, len(series.Evidence))]
	series.Definitions = series.Definitions[:min(end, len(series.Definitions))]
	return series, nil
}
