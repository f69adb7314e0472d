package codec

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"ceteris/store/record"
)

var errScores = fmt.Errorf("%w: packed scores", record.ErrDamaged)

// EncodeScores packs scores that hold the warehouse's ids and are sorted by split.
func EncodeScores(scores []record.Score) []byte {
	data := make([]byte, 0, 8*len(scores)+16)
	previous := int32(0)
	for len(scores) > 0 {
		head, n, rises := scores[0], streakLength(scores, 0), false
		if n == 1 {
			n = streakLength(scores, 1)
			rises = n > 1
		}
		for _, id := range [...]int32{head.Split - previous, head.Evidence, head.Definition} {
			data = binary.AppendUvarint(data, uint64(id))
		}
		if rises {
			data = binary.AppendUvarint(append(data, byte(head.Status)), uint64(n))
		} else {
			data = binary.AppendUvarint(data, uint64(n<<2|int(head.Status)))
		}
		for _, s := range scores[:n] {
			data = binary.LittleEndian.AppendUint64(data, math.Float64bits(s.Value))
		}
		previous, scores = scores[n-1].Split, scores[n:]
	}
	return data
}

// streakLength counts the first scores that lie on consecutive splits, and whose evidence ids rise by step.
func streakLength(scores []record.Score, step int32) int {
	head, n := scores[0], int32(1)
	for int(n) < len(scores) && scores[n].Split == head.Split+n && scores[n].Status == head.Status &&
		scores[n].Evidence == head.Evidence+n*step && scores[n].Definition == head.Definition {
		n++
	}
	return int(n)
}

type streak struct {
	head   record.Score // without its value
	step   int32        // of the evidence ids
	values []byte
}

func eachStreak(data []byte, visit func(streak)) error {
	c, split := cursor{data: data}, 0
	for c.left() > 0 {
		split += c.number(math.MaxInt32 - split)
		k := streak{head: record.Score{Split: int32(split)}}
		k.head.Evidence, k.head.Definition = int32(c.number(math.MaxInt32)), int32(c.number(math.MaxInt32))
		sizeAndStatus := c.number(c.left())
		n := sizeAndStatus >> 2
		if n == 0 {
			n, k.step = c.number(min(c.left(), math.MaxInt32-int(k.head.Evidence))), 1
		}
		k.head.Status, k.values, split = record.Status(sizeAndStatus&3), c.take(8*n), split+n-1
		if c.damaged || n == 0 || split > math.MaxInt32 {
			return errScores
		}
		visit(k)
	}
	return nil
}

// AppendScores reverses EncodeScores.
func AppendScores(scores []record.Score, data []byte) ([]record.Score, error) {
	scores = slices.Grow(scores, len(data)/8)
	err := eachStreak(data, func(k streak) {
		for s, values := k.head, k.values; len(values) > 0; values = values[8:] {
			s.Value = math.Float64frombits(binary.LittleEndian.Uint64(values))
			scores = append(scores, s)
			s.Split, s.Evidence = s.Split+1, s.Evidence+k.step
		}
	})
	return scores, err
}

// FirstSplit is the id of the first split in a pack of scores.
func FirstSplit(data []byte) int64 {
	id, _ := binary.Uvarint(data)
	return int64(id)
}

// BundleSize is the number of consecutive cell ids that a bundle covers.
const BundleSize = 64

// Bundle holds, by cell id modulo BundleSize, the packs of those cells that it has.
type Bundle [BundleSize][]byte

// Encode gives nil for a bundle with no packs.
func (b *Bundle) Encode() (data []byte) {
	for i, pack := range b {
		if pack != nil {
			data = AppendRow(append(data, byte(i)), pack)
		}
	}
	return data
}

// Decode reverses Encode, without copying the packs.
func (b *Bundle) Decode(data []byte) error {
	clear(b[:])
	for c := (cursor{data: data}); c.left() > 0; {
		i := c.number(BundleSize - 1)
		if b[i] = c.take(c.number(c.left())); c.damaged {
			return errScores
		}
	}
	return nil
}
