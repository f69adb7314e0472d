package store

import (
	"database/sql"

	"ceteris/store/internal/codec"
	"ceteris/store/record"
)

// scoreRow takes a row of the score table. Ids come in pairs, since each column costs as much as the rest.
type scoreRow struct {
	split, run, recorded int64
	value                sql.NullFloat64
}

const scoreRowColumns = `split, run, coalesce(evidence, 0) << 32 | coalesce(definition, 0), value`

func (r *scoreRow) dest() []any { return []any{&r.split, &r.run, &r.recorded, &r.value} }

func (r *scoreRow) score() record.Score {
	s := record.Score{Split: int32(r.split), Evidence: int32(r.recorded >> 32), Definition: int32(r.recorded)}
	if s.Value = r.value.Float64; !r.value.Valid {
		s.Status = record.Blank
	}
	return s
}

// scoreRows reads, for each split of a span, the highest row among runs from..to, and that row's run.
func (t *tx) scoreRows(s span, from, to int64) (scores []record.Score, runs []int64) {
	var row scoreRow
	t.scan(`SELECT `+scoreRowColumns+` FROM score
		WHERE metric = ? AND cell = ? AND split BETWEEN ? AND ? AND run BETWEEN ? AND ? ORDER BY split, run`,
		[]any{s.Metric, s.Cell, s.First, s.Last, from, to}, row.dest(), func() bool {
			if last := len(scores) - 1; last >= 0 && scores[last].Split == int32(row.split) {
				scores, runs = scores[:last], runs[:last]
			}
			scores, runs = append(scores, row.score()), append(runs, row.run)
			return true
		})
	return scores, runs
}

// runSeries names the rows that one run has for a metric and cell.
type runSeries struct{ run, metricAndCell int64 }

// preloadScores reads all rows in one pass, which beats a query for each span if every run is to be replayed once.
func (h *history) preloadScores() {
	h.preloaded = map[runSeries][]record.Score{}
	var row scoreRow
	var series int64
	var last runSeries
	var stretch []record.Score
	keep := func() { h.preloaded[last], stretch = append(h.preloaded[last], stretch...), stretch[:0] }
	h.scan(`SELECT `+scoreRowColumns+`, metric << 32 | cell FROM score`, nil, append(row.dest(), &series), func() bool {
		if at := (runSeries{row.run, series}); at != last {
			keep()
			last = at
		}
		stretch = append(stretch, row.score())
		return true
	})
	keep()
}

// rowsIn reads a run's rows in one of its spans, which must be asked for in order.
func (h *history) rowsIn(s span, run int64) []record.Score {
	if h.preloaded == nil {
		scores, _ := h.scoreRows(s, run, run)
		return scores
	}
	at, n := runSeries{run, pair(s.Metric, s.Cell)}, 0
	rest := h.preloaded[at]
	for n < len(rest) && rest[n].Split <= s.Last {
		n++
	}
	h.preloaded[at] = rest[n:]
	return rest[:n:n]
}

// stretchSum is the checksum of the rows that one run has in one of its spans.
func stretchSum(s span, scores []record.Score) codec.Sum {
	if len(scores) == 0 {
		return 0
	}
	return codec.PackSum(codec.EncodeScores(scores), int64(s.Metric), int64(s.Cell))
}

// ownScores reads a run's rows in each of its spans, and checks them in any mode: their sums are always kept up.
func (h *history) ownScores(run int64, spans []span) [][]record.Score {
	all := make([][]record.Score, len(spans))
	var sum codec.Sum
	for i, s := range spans {
		all[i] = h.rowsIn(s, run)
		sum += stretchSum(s, all[i])
	}
	if h.format > 1 && sum != h.sumOf(scoreTable, run) {
		h.fail(damagef("the scores of run %d do not match their checksum", run))
	}
	return all
}
