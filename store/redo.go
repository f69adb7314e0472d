package store

import (
	"slices"
	"strings"
)

// redo deletes the facts of the runs that are gone and of those to be replayed, and then stores the
// replays again, in order. It names those that now carry more than they did. It is for use in rewrite.
func (h *history) redo(gone []int64, replays []replay) (keepers []Run, err error) {
	ids := slices.Clone(gone)
	for _, r := range replays {
		ids = append(ids, r.run.ID)
	}
	touched := h.deleteFacts(ids)
	h.cache = newCache()

	var splits []int32
	for _, r := range replays {
		w := h.newWriter(r.run, r.Batch)
		w.run.Changes, w.sources = Changes{}, r.Sources
		w.overrides = func(int64) bool { return true } // it was accepted once, and is still the later word
		if err := w.storeFacts(); err != nil {
			return nil, err
		}
		c := w.run.Changes
		h.exec(`UPDATE run SET (added, replaced, unchanged, failed, predictions, memberships) = (?, ?, ?, ?, ?, ?)
			WHERE id = ?`, c.Added, c.Replaced, c.Unchanged, c.Failed, c.Predictions, c.Memberships, w.run.ID)
		h.storeOriginal(w.run.ID, r)
		splits = append(splits, w.splitsWithCases()...)
		if c.Added+c.Replaced > r.run.Added+r.run.Replaced || c.Predictions > r.run.Predictions {
			keepers = append(keepers, w.run)
		}
	}
	h.storeOverlaps(splits)
	touched = append(touched, h.sharedSpans(ids)...)
	h.checkNeighbours(touched, ids)
	const strays = `SELECT count(*) <> (SELECT total(added + replaced) FROM run WHERE retracted_at IS NULL) FROM score`
	if value[bool](h.tx, strays) {
		h.fail(damage("some scores belong to no run"))
	}
	for _, s := range touched {
		h.repack(s.span)
	}
	h.prune()
	h.cache = newCache()
	for _, benchmark := range rows[int32](h.tx, `SELECT DISTINCT benchmark FROM run WHERE id `+inList, idList(ids)) {
		h.restoreDirections(benchmark)
	}
	return keepers, nil
}

func (t *tx) storeOriginal(run int64, r replay) {
	if len(r.amendments) > 0 {
		t.addRow(originalTable, run, strings.Join(r.amendments, " "), r.original)
	}
}

// deleteFacts returns the spans in which the runs had scores.
func (t *tx) deleteFacts(runs []int64) []sharedSpan {
	touched := t.sharedSpans(runs)
	for _, s := range touched {
		t.exec(`DELETE FROM score WHERE metric = ? AND cell = ? AND split BETWEEN ? AND ? AND +run `+inList,
			s.Metric, s.Cell, s.First, s.Last, s.Runs)
	}
	for _, run := range runs {
		t.addSum(scoreTable, run, -t.sumOf(scoreTable, run))
	}
	for _, tb := range []*table{
		seriesTable, scoreEchoTable, directionTable, predictionTable, predictionEchoTable,
		membershipTable, attributeTable, roleTable, originalTable,
	} {
		t.exec(`DELETE FROM `+tb.name+` WHERE run `+inList, idList(runs))
	}
	return touched
}

// sharedSpan covers all the scores that some runs have for a metric and cell.
type sharedSpan struct {
	span
	Runs string // those that have any, as from idList
}

func (t *tx) sharedSpans(runs []int64) []sharedSpan {
	return rows[sharedSpan](t, `SELECT metric, cell, min(first_split) AS first_split, max(last_split) AS last_split,
		json_group_array(DISTINCT run) AS runs FROM run_series WHERE run `+inList+` GROUP BY metric, cell`,
		idList(runs))
}

// checkNeighbours checks the scores of the runs, other than those redone, whose rows are about to be packed.
func (h *history) checkNeighbours(touched []sharedSpan, redone []int64) {
	byCell := map[int32][]span{}
	for _, s := range touched {
		byCell[s.Cell] = widen(byCell[s.Cell], s.span)
	}
	redone = slices.Sorted(slices.Values(redone))
	for _, run := range h.runs {
		spans := h.rowsOf(run.ID).spans
		if _, skip := slices.BinarySearch(redone, run.ID); !skip &&
			slices.ContainsFunc(spans, func(s span) bool { return slices.ContainsFunc(byCell[s.Cell], s.meets) }) {
			h.ownScores(run.ID, spans)
		}
	}
}

// prune deletes what no standing fact refers to, so that every stored label is a live one.
// Evidence stays, since echoes refer to it from inside their bytes. It is for use in rewrite.
func (t *tx) prune() {
	count := func() int { return value[int](t, `SELECT count(*) FROM split`) }
	before := count()
	for _, statement := range []string{
		`DELETE FROM cell WHERE id NOT IN (SELECT cell FROM run_series UNION SELECT cell FROM prediction)`,
		`DELETE FROM split WHERE id NOT IN (
			SELECT split FROM score UNION SELECT split FROM prediction UNION SELECT split FROM membership)`,
		`DELETE FROM replicate WHERE id NOT IN (SELECT replicate FROM split)`,
		`DELETE FROM attribute WHERE replicate NOT IN (SELECT id FROM replicate)`,
		`DELETE FROM condition WHERE id NOT IN (SELECT condition FROM replicate)`,
		`DELETE FROM factor WHERE condition NOT IN (SELECT id FROM condition)`,
		`DELETE FROM run_metric WHERE (run, metric) NOT IN (SELECT run, metric FROM run_series)`,
		`DELETE FROM metric WHERE id NOT IN (SELECT metric FROM run_metric)`,
		`DELETE FROM content WHERE id NOT IN (SELECT data FROM prediction UNION SELECT data FROM prediction_echo
			UNION SELECT cases FROM membership UNION SELECT cases FROM evidence WHERE cases NOT NULL
			UNION SELECT truth FROM evidence WHERE truth NOT NULL UNION SELECT reading FROM run_reading)`,
		`DELETE FROM overlap WHERE test NOT IN (SELECT id FROM content) OR used NOT IN (SELECT id FROM content)`,
	} {
		t.exec(statement)
	}
	if count() < before {
		t.repackSplits()
	}
}
