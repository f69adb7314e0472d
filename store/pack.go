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

// minPackedScore is the size of a score whose three ids take a byte each.
const minPackedScore = 3 + 8

// encodeScores packs scores that hold the warehouse's ids and are sorted by split.
func encodeScores(scores []record.Score) []byte {
	data := make([]byte, 0, minPackedScore*len(scores)+8)
	previous := int32(0)
	for _, s := range scores {
		data = binary.AppendUvarint(data, uint64(s.Split-previous)<<2|uint64(s.Status))
		data = binary.AppendUvarint(data, uint64(s.Evidence))
		data = binary.AppendUvarint(data, uint64(s.Definition))
		data = binary.LittleEndian.AppendUint64(data, math.Float64bits(s.Value))
		previous = s.Split
	}
	return data
}

// eachScore reverses encodeScores.
func eachScore(data []byte, visit func(record.Score)) error {
	var split int32
	for len(data) > 0 {
		var fields [3]uint64
		limits := [3]uint64{uint64(math.MaxInt32-split)<<2 | 3, math.MaxInt32, math.MaxInt32}
		for i := range fields {
			field, size := binary.Uvarint(data)
			if size <= 0 || field > limits[i] || len(data) < size+8 {
				return fmt.Errorf("%w: packed scores", errDamaged)
			}
			fields[i], data = field, data[size:]
		}
		split += int32(fields[0] >> 2)
		visit(record.Score{
			Split: split, Status: record.Status(fields[0] & 3), Evidence: int32(fields[1]), Definition: int32(fields[2]),
			Value: math.Float64frombits(binary.LittleEndian.Uint64(data)),
		})
		data = data[8:]
	}
	return nil
}

func (t *tx) decodeScores(packs ...[]byte) []record.Score {
	var scores []record.Score
	for _, data := range packs {
		t.fail(eachScore(data, func(s record.Score) { scores = append(scores, s) }))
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
	packs := rows[[]byte](t, `SELECT data`+covering+` ORDER BY first_split`, s.Metric, s.Cell, s.First, s.Last)
	if len(packs) > 0 {
		t.exec(`DELETE`+covering, s.Metric, s.Cell, s.First, s.Last)
	}
	t.insertPacks(s, edit(t.decodeScores(packs...)))
}

func (t *tx) insertPacks(s span, scores []record.Score) {
	for pack := range slices.Chunk(scores, packSize) {
		t.exec(`INSERT INTO score_pack VALUES (?, ?, ?, ?)`, s.Metric, s.Cell, pack[0].Split, encodeScores(pack))
	}
}

// repack makes the packs of a span agree with its rows again.
func (t *tx) repack(s span) {
	current, _ := t.scoreRows(s, 0, math.MaxInt64)
	t.editPacks(s, func(packed []record.Score) []record.Score {
		return overlay(slices.DeleteFunc(packed, func(p record.Score) bool { return s.First <= p.Split && p.Split <= s.Last }), current)
	})
}
