package store

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"ceteris/store/internal/codec"
	"ceteris/store/record"
)

// packSize bounds the scores in a pack: large enough that reports read few rows, and small enough
// that one job's ingest rewrites little.
const packSize = 512

func (t *tx) decodeScores(packs ...[]byte) (scores []record.Score) {
	for _, data := range packs {
		var err error
		scores, err = codec.AppendScores(scores, data)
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

func (s span) compare(other span) int {
	return cmp.Or(cmp.Compare(s.Metric, other.Metric), cmp.Compare(s.Cell, other.Cell),
		cmp.Compare(s.First, other.First))
}

// runSpan is a row of run_series.
type runSpan struct {
	Run int64
	span
}

// editPacks rewrites the packs that cover a span with what edit makes of their scores.
func (t *tx) editPacks(s span, edit func([]record.Score) []record.Score) {
	in := t.into(scorePackTable)
	defer in.flush()
	if pack := t.unbundle(s); pack != nil {
		t.addSeries(in, s, edit(t.decodeScores(pack)))
		return
	}
	scores := edit(t.decodeScores(t.takePacks(s)...))
	if isBundled(s, scores) && !value[bool](t, `SELECT true FROM score_pack WHERE metric = ? AND cell = ?`,
		s.Metric, s.Cell) {
		t.addSeries(in, s, scores)
	} else {
		addPacks(in, s, scores)
	}
}

// takePacks removes the rows of score_pack that cover a span.
func (t *tx) takePacks(s span) (packs [][]byte) {
	const covering = ` FROM score_pack WHERE metric = ?1 AND cell = ?2 AND first_split <= ?4
		AND first_split >= coalesce(
		(SELECT max(first_split) FROM score_pack WHERE metric = ?1 AND cell = ?2 AND first_split <= ?3), 0)`
	var first int64
	var data blob
	var sum codec.Sum
	where := []any{s.Metric, s.Cell, s.First, s.Last}
	t.scan(`SELECT first_split, data`+covering+` ORDER BY first_split`, where, []any{&first, &data}, func() bool {
		packs, sum = append(packs, data), sum+codec.PackSum(data, int64(s.Metric), int64(s.Cell), first)
		return true
	})
	if len(packs) > 0 {
		t.exec(`DELETE`+covering, where...)
		t.addSum(scorePackTable, codec.ScoreKey(s.Metric, s.Cell), -sum)
	}
	return packs
}

func (t *tx) overlayPacks(s span, scores []record.Score) {
	t.editPacks(s, func(packed []record.Score) []record.Score { return overlay(packed, scores) })
}

// packBacklog puts off changes to packs, so that a thousand small runs do not each rewrite a cell's last pack.
type packBacklog struct {
	*tx
	scores map[span][]record.Score // by metric and cell alone; sorted by split
	size   int
}

func (b *packBacklog) add(s span, scores []record.Score) {
	const mostScores = 1 << 18
	key := span{Metric: s.Metric, Cell: s.Cell}
	if held := b.scores[key]; len(held) == 0 || held[len(held)-1].Split < scores[0].Split {
		b.scores[key] = append(held, scores...)
	} else {
		b.flushCell(key)
		b.scores[key] = slices.Clone(scores)
	}
	if b.size += len(scores); b.size > mostScores {
		b.flush()
	}
}

func (b *packBacklog) flushCell(key span) {
	scores := b.scores[key]
	delete(b.scores, key)
	key.First, key.Last = scores[0].Split, scores[len(scores)-1].Split
	b.overlayPacks(key, scores)
}

func (b *packBacklog) flush() {
	for _, key := range slices.SortedFunc(maps.Keys(b.scores), span.compare) {
		b.flushCell(key)
	}
	b.size = 0
}

func addPacks(to *inserter, s span, scores []record.Score) {
	for pack := range slices.Chunk(scores, packSize) {
		to.add(int64(s.Metric), int64(s.Cell), int64(pack[0].Split), codec.EncodeScores(pack))
	}
}

// repack makes the packs of a span agree with its rows again.
func (t *tx) repack(s span) {
	current, _ := t.scoreRows(s, 0, math.MaxInt64)
	t.editPacks(s, func(packed []record.Score) []record.Score {
		inSpan := func(p record.Score) bool { return s.First <= p.Split && p.Split <= s.Last }
		return overlay(slices.DeleteFunc(packed, inSpan), current)
	})
}

// repackScores makes all packs again from the rows. Their sums must then be made again too.
func (t *tx) repackScores() {
	t.exec(`DELETE FROM score_pack`)
	t.exec(`DELETE FROM score_bundle`)
	packs := t.into(scorePackTable)
	for _, s := range rows[span](t, `SELECT DISTINCT metric, cell FROM run_series ORDER BY 1, 2`) {
		s.Last = math.MaxInt32
		current, _ := t.scoreRows(s, 0, math.MaxInt64)
		t.addSeries(packs, s, current)
	}
	packs.flush()
}
