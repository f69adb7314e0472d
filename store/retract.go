package store

import (
	"context"
	"slices"

	"ceteris/store/record"
)

// Retraction is what Retract did.
type Retraction struct {
	Runs    []Run // those taken back
	Already []Run // asked for, but retracted before
	Keepers []Run // standing runs that now carry scores which they supplied too
}

// Retract takes back what some runs added, with the scores computed from it, and restores what
// they replaced. What a standing run also supplied stays. Unless benchmark is "", the runs must be its.
func (w *Warehouse) Retract(ctx context.Context, benchmark string, ids []int64) (Retraction, error) {
	var result Retraction
	err := w.write(ctx, func(t *tx) error {
		runs := t.runs(`r.id `+inList, idList(ids))
		for _, id := range ids {
			if !slices.ContainsFunc(runs, func(r Run) bool { return r.ID == id }) {
				return record.Usagef("there is no run %d; the last is %d (ceteris runs lists them)", id, t.nextID("run")-1)
			}
		}
		var standing []int64
		for _, run := range runs {
			if benchmark != "" && run.Benchmark != benchmark {
				return record.Usagef("run %d belongs to benchmark %s, not %s", run.ID, run.Benchmark, benchmark)
			}
			if run.RetractedAt != "" {
				result.Already = append(result.Already, run)
			} else {
				result.Runs, standing = append(result.Runs, run), append(standing, run.ID)
			}
		}
		if len(standing) == 0 {
			return errRollBack
		}
		t.exec(`UPDATE run SET retracted_at = ? WHERE id `+inList, w.now(), idList(standing))
		var err error
		result.Keepers, err = t.retract(standing)
		return err
	})
	return result, err
}

// retract deletes the runs' facts, then stores again the scores of each later run that leaned on them.
func (t *tx) retract(ids []int64) (keepers []Run, err error) {
	retracted := idList(ids)
	var replays []replay
	for _, run := range t.dependents(ids) {
		r := t.newReader()
		replays, ids = append(replays, r.suppliedScores(run)), append(ids, run.ID)
		r.addPredictions(`WHERE p.run = ?`, run.ID)
	}

	redone := idList(ids)
	touched := t.spans(redone)
	for _, s := range touched {
		t.exec(`DELETE FROM score WHERE metric = ? AND cell = ? AND split BETWEEN ? AND ? AND +run `+inList,
			s.Metric, s.Cell, s.First, s.Last, redone)
	}
	for _, table := range []string{"run_series", "score_echo"} {
		t.exec(`DELETE FROM `+table+` WHERE run `+inList, redone)
	}
	for _, table := range []string{"prediction", "membership", "attribute", "run_column", "run_metric"} {
		t.exec(`DELETE FROM `+table+` WHERE run `+inList, retracted)
	}

	for _, r := range replays {
		run, err := t.storeAgain(r)
		if err != nil {
			return nil, err
		}
		if run.Added+run.Replaced > r.run.Added+r.run.Replaced {
			keepers = append(keepers, run)
		}
	}
	for _, s := range append(touched, t.spans(redone)...) {
		t.repack(s)
	}
	t.prune()
	for _, benchmark := range rows[int32](t, `SELECT DISTINCT benchmark FROM run WHERE id `+inList, retracted) {
		t.restoreDirections(benchmark)
	}
	return keepers, nil
}

// dependents are the later standing runs whose rows might have been others without the given runs:
// those that repeated scores in the same cells, or that used or repeated the same predictions.
func (t *tx) dependents(ids []int64) []Run {
	const predicted = `(SELECT split, cell FROM prediction WHERE run ` + inList + `)`
	list := idList(ids)
	return t.runs(`r.id > ? AND retracted_at IS NULL AND (
		EXISTS (SELECT 1 FROM score_echo WHERE run = r.id AND cell IN (
			SELECT cell FROM run_series WHERE run `+inList+` UNION SELECT cell FROM `+predicted+`))
		OR r.id IN (SELECT run FROM prediction WHERE (split, cell) IN `+predicted+`)
		OR command = 'rescore' AND EXISTS `+predicted+`)`, slices.Min(ids), list, list, list, list)
}

func (t *tx) spans(runs string) []span {
	return rows[span](t, `SELECT metric, cell, min(first_split) AS first_split, max(last_split) AS last_split
		FROM run_series WHERE run `+inList+` GROUP BY metric, cell`, runs)
}

// storeAgain settles a run's scores against what now stands before it.
func (t *tx) storeAgain(r replay) (Run, error) {
	r.run.Changes = Changes{Predictions: r.run.Predictions, Memberships: r.run.Memberships}
	w := t.newWriter(r.run, r.batch)
	w.sources = r.sources
	w.overrides = func(int64) bool { return true } // it was accepted once, and is still the later word
	refresh := func() error {
		w.refreshScores(slices.DeleteFunc(r.batch.Predictions, func(p record.Prediction) bool {
			cell, split := w.cells[p.Cell], w.splits[p.Split]
			return w.sourceAsOf(cell, split, r.run.ID-1) == w.sourceAsOf(cell, split, r.run.ID)
		}))
		return nil
	}
	err := w.do(w.storeDimensions, w.dropOrphans, refresh, w.storeMetrics, w.storeScores)
	w.storeCounts()
	return w.run, err
}

// prune deletes what no standing fact refers to, so that every stored label is a live one.
// Evidence stays, since echoes refer to it from inside their bytes.
func (t *tx) prune() {
	for _, statement := range []string{
		`DELETE FROM cell WHERE id NOT IN (SELECT cell FROM run_series UNION SELECT cell FROM prediction)`,
		`DELETE FROM split WHERE id NOT IN (SELECT split FROM score UNION SELECT split FROM prediction UNION SELECT split FROM membership)`,
		`DELETE FROM replicate WHERE id NOT IN (SELECT replicate FROM split)`,
		`DELETE FROM attribute WHERE replicate NOT IN (SELECT id FROM replicate)`,
		`DELETE FROM condition WHERE id NOT IN (SELECT condition FROM replicate)`,
		`DELETE FROM factor WHERE condition NOT IN (SELECT id FROM condition)`,
		`DELETE FROM run_metric WHERE (run, metric) NOT IN (SELECT run, metric FROM run_series)`,
		`DELETE FROM metric WHERE id NOT IN (SELECT metric FROM run_metric)`,
		`DELETE FROM content WHERE id NOT IN (SELECT data FROM prediction UNION SELECT cases FROM membership
			UNION SELECT cases FROM evidence WHERE cases NOT NULL UNION SELECT truth FROM evidence WHERE truth NOT NULL)`,
		`DELETE FROM overlap WHERE test NOT IN (SELECT id FROM content) OR used NOT IN (SELECT id FROM content)`,
	} {
		t.exec(statement)
	}
}
