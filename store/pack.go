package store

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"ceteris/store/record"
)

// packSize bounds the scores in a pack: large enough that reports read few rows, and small enough
// that one job's ingest rewrites little.
const packSize = 512

// encodeScores packs scores that hold the warehouse's ids and are sorted by split. Scores on
// consecutive splits that differ only in value make a streak, and share one header.
func encodeScores(scores []record.Score) []byte {
	data := make([]byte, 0, 8*len(scores)+16)
	previous := int32(0)
	for len(scores) > 0 {
		head, n := scores[0], 1
		for n < len(scores) && scores[n].Split == head.Split+int32(n) && scores[n].Status == head.Status &&
			scores[n].Evidence == head.Evidence && scores[n].Definition == head.Definition {
			n++
		}
		for _, field := range []int{int(head.Split - previous), int(head.Evidence), int(head.Definition), n<<2 | int(head.Status)} {
			data = binary.AppendUvarint(data, uint64(field))
		}
		for _, s := range scores[:n] {
			data = binary.LittleEndian.AppendUint64(data, math.Float64bits(s.Value))
		}
		previous, scores = scores[n-1].Split, scores[n:]
	}
	return data
}

// packReader takes numbers and bytes off a pack. Once it meets damage, it is empty.
type packReader struct {
	data    []byte
	damaged bool
}

func (r *packReader) number(limit int) int {
	n, size := binary.Uvarint(r.data)
	if size <= 0 || limit < 0 || n > uint64(limit) {
		r.data, r.damaged = nil, true
		return 0
	}
	r.data = r.data[size:]
	return int(n)
}

func (r *packReader) take(n int) (taken []byte) {
	if n > len(r.data) {
		r.data, r.damaged = nil, true
		return nil
	}
	taken, r.data = r.data[:n], r.data[n:]
	return taken
}

// eachStreak gives each streak's first score, without its value, and all its values as bytes.
func eachStreak(data []byte, visit func(head record.Score, values []byte)) error {
	r, split := packReader{data: data}, 0
	for len(r.data) > 0 {
		split += r.number(math.MaxInt32 - split)
		head := record.Score{Split: int32(split), Evidence: int32(r.number(math.MaxInt32)), Definition: int32(r.number(math.MaxInt32))}
		sizeAndStatus := r.number(len(r.data))
		n := sizeAndStatus >> 2
		head.Status, split = record.Status(sizeAndStatus&3), split+n-1
		values := r.take(8 * n)
		if r.damaged || n == 0 || split > math.MaxInt32 {
			return fmt.Errorf("%w: packed scores", errDamaged)
		}
		visit(head, values)
	}
	return nil
}

// appendScores reverses encodeScores.
func appendScores(scores []record.Score, data []byte) ([]record.Score, error) {
	scores = slices.Grow(scores, len(data)/8)
	err := eachStreak(data, func(s record.Score, values []byte) {
		for ; len(values) > 0; values, s.Split = values[8:], s.Split+1 {
			s.Value = math.Float64frombits(binary.LittleEndian.Uint64(values))
			scores = append(scores, s)
		}
	})
	return scores, err
}

func (t *tx) decodeScores(packs ...[]byte) (scores []record.Score) {
	for _, data := range packs {
		var err error
		scores, err = appendScores(scores, data)
		t.fail(err)
	}
	return scores
}

// overlay merges two lists sorted by split. Where both have a split, over wins.
func overlay(under, over []record.Score) []record.Score {
	if len(under) == 0 {
		return over
	}
	merged := make([]record.Score, 0, len(under)+len(over))
	for _, s := range over {
		for len(under) > 0 && under[0].Split <= s.Split {
			if under[0].Split < s.Split {
				merged = append(merged, under[0])
			}
			under = under[1:]
		}
		merged = append(merged, s)
	}
	return append(merged, under...)
}

// span is the scores of a metric and cell whose split ids lie in a range.
type span struct {
	Metric, Cell int32
	First        int32 `db:"first_split"`
	Last         int32 `db:"last_split"`
}

// editPacks rewrites the packs that cover a span with what edit makes of their scores.
func (t *tx) editPacks(s span, edit func([]record.Score) []record.Score) {
	const covering = ` FROM score_pack WHERE metric = ?1 AND cell = ?2 AND first_split <= ?4 AND first_split >= coalesce(
		(SELECT max(first_split) FROM score_pack WHERE metric = ?1 AND cell = ?2 AND first_split <= ?3), 0)`
	packs := t.blobs(`SELECT data`+covering+` ORDER BY first_split`, s.Metric, s.Cell, s.First, s.Last)
	if len(packs) > 0 {
		t.exec(`DELETE`+covering, s.Metric, s.Cell, s.First, s.Last)
	}
	in := t.newPackInserter()
	addPacks(in, s, edit(t.decodeScores(packs...)))
	in.flush()
}

func (t *tx) newPackInserter() *inserter {
	return t.newInserter(`INSERT OR FAIL INTO score_pack VALUES ...`, 4)
}

func addPacks(to *inserter, s span, scores []record.Score) {
	for pack := range slices.Chunk(scores, packSize) {
		to.add(int64(s.Metric), int64(s.Cell), int64(pack[0].Split), encodeScores(pack))
	}
}

// repack makes the packs of a span agree with its rows again.
func (t *tx) repack(s span) {
	current, _ := t.scoreRows(s, 0, math.MaxInt64)
	t.editPacks(s, func(packed []record.Score) []record.Score {
		return overlay(slices.DeleteFunc(packed, func(p record.Score) bool { return s.First <= p.Split && p.Split <= s.Last }), current)
	})
}
