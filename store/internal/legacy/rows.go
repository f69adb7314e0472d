package legacy

import (
	"encoding/binary"
	"hash/crc32"
	"math"

	"ceteris/store/record"
)

// row gives the values of a row in turn. NULL, or a value of another type, reads as the zero value.
type row struct{ values []any }

func (r *row) next() (value any) {
	if len(r.values) > 0 {
		value, r.values = r.values[0], r.values[1:]
	}
	return value
}

func (r *row) Int() int64 {
	n, _ := r.next().(int64)
	return n
}

func (r *row) Text() string {
	value := r.next()
	if blob, is := value.([]byte); is {
		return string(blob)
	}
	text, _ := value.(string)
	return text
}

func (r *row) ID() int32             { return int32(r.Int()) }
func (r *row) Bool() bool            { return r.Int() != 0 }
func (r *row) Digest() record.Digest { return record.Digest(r.Text()) }

func (r *row) Model() record.Model {
	return record.Model{Family: r.Text(), Strategy: r.Text(), NoiseBlock: r.Text()}
}

// cursor takes unsigned LEB128 numbers and bytes off a blob. Once it meets damage, nothing is left.
type cursor struct {
	rest    []byte
	damaged bool
}

func (c *cursor) number() uint64 {
	n, size := binary.Uvarint(c.rest)
	if size <= 0 {
		*c = cursor{damaged: true}
		return 0
	}
	c.rest = c.rest[size:]
	return n
}

func (c *cursor) take(n uint64) (taken []byte) {
	if n > uint64(len(c.rest)) {
		*c = cursor{damaged: true}
		return nil
	}
	taken, c.rest = c.rest[:n], c.rest[n:]
	return taken
}

// A packed row is a number of bytes, and then values. Each is a tag, and a zigzag-coded integer or a counted text.
const (
	tagNull = iota
	tagInteger
	tagBytes
)

// eachPacked visits the rows of a pack that has matched its checksum.
func eachPacked(pack []byte, visit func(*row)) {
	for rows := (cursor{rest: pack}); len(rows.rest) > 0; {
		var r row
		for c := (cursor{rest: rows.take(rows.number())}); len(c.rest) > 0; {
			var value any
			switch c.number() {
			case tagInteger:
				zigzag := c.number()
				value = int64(zigzag>>1) ^ -int64(zigzag&1)
			case tagBytes:
				value = c.take(c.number())
			}
			r.values = append(r.values, value)
		}
		visit(&r)
	}
}

// rowSum is format 2's checksum of a row: the CRC-32 of its packed values, put through one step of SplitMix64.
// The checksum of several rows is the total of theirs.
func rowSum(values ...any) uint64 {
	var packed []byte
	for _, value := range values {
		switch n, isInteger := value.(int64); {
		case value == nil:
			packed = append(packed, tagNull)
		case isInteger:
			packed = binary.AppendVarint(append(packed, tagInteger), n)
		default:
			text := (&row{[]any{value}}).Text()
			packed = append(binary.AppendUvarint(append(packed, tagBytes), uint64(len(text))), text...)
		}
	}
	x := uint64(crc32.ChecksumIEEE(packed)) + 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// Packed scores are streaks on consecutive splits. A streak has four numbers: its first split, less the last one
// before it; its evidence; its definition; and 4n + its status. Its n values follow, as little-endian doubles.
// In format 2, n may be given as 0 and then follow as a fifth number, which means that the evidence rises by 1.

// decodeScores reports whether the pack was whole.
func decodeScores(pack []byte) (scores []record.Score, ok bool) {
	c, split := cursor{rest: pack}, int32(0)
	for len(c.rest) > 0 {
		s := record.Score{Split: split + int32(c.number()), Evidence: int32(c.number()), Definition: int32(c.number())}
		sizeAndStatus := c.number()
		n, step := sizeAndStatus>>2, int32(0)
		s.Status = record.Status(sizeAndStatus & 3)
		if n == 0 {
			n, step = c.number(), 1
		}
		for values := c.take(8 * min(n, math.MaxInt32)); len(values) > 0; values = values[8:] {
			s.Value = math.Float64frombits(binary.LittleEndian.Uint64(values))
			scores = append(scores, s)
			split = s.Split
			s.Split, s.Evidence = s.Split+1, s.Evidence+step
		}
	}
	return scores, !c.damaged
}

// encodeScores gives the bytes that format 2 took its checksum of.
func encodeScores(scores []record.Score) (pack []byte) {
	previous := int32(0)
	for len(scores) > 0 {
		head := scores[0]
		length := func(step int32) (n int32) {
			for int(n) < len(scores) && scores[n].Split == head.Split+n && scores[n].Status == head.Status &&
				scores[n].Evidence == head.Evidence+n*step && scores[n].Definition == head.Definition {
				n++
			}
			return n
		}
		n := length(0)
		numbers := []int32{head.Split - previous, head.Evidence, head.Definition, n<<2 | int32(head.Status)}
		if n == 1 && length(1) > 1 {
			n = length(1)
			numbers = append(numbers[:3], int32(head.Status), n)
		}
		for _, number := range numbers {
			pack = binary.AppendUvarint(pack, uint64(number))
		}
		for _, s := range scores[:n] {
			pack = binary.LittleEndian.AppendUint64(pack, math.Float64bits(s.Value))
		}
		previous, scores = scores[n-1].Split, scores[n:]
	}
	return pack
}
