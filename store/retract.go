package store

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"ceteris/store/record"
)

// Retraction is what Retract did.
type Retraction struct {
	Runs    []Run // those taken back
	Already []Run // asked for, but retracted before
	Keepers []Run // standing runs that now carry results which they supplied too
}

// Retract takes back what some runs added, with the scores computed from it, and restores what
// they replaced: it leaves what the standing runs give, taken in order. Unless benchmark is "", the runs must be its.
func (w *Warehouse) Retract(ctx context.Context, benchmark string, ids []int64) (Retraction, error) {
	var result Retraction
	err := w.write(ctx, func(t *tx) error {
		runs := t.runs(`r.id `+inList, idList(ids))
		for _, id := range ids {
			if _, found := slices.BinarySearchFunc(runs, id, func(r Run, id int64) int { return cmp.Compare(r.ID, id) }); !found {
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

// retract deletes the runs' facts, then stores again the results of each later run that met them.
func (t *tx) retract(ids []int64) (keepers []Run, err error) {
	retracted := idList(ids)
	var replays []replay
	for _, run := range t.dependents(ids) {
		replays, ids = append(replays, t.newReader().suppliedResults(run)), append(ids, run.ID)
	}

	redone := idList(ids)
	touched := t.spans(redone)
	for _, s := range touched {
		t.exec(`DELETE FROM score WHERE metric = ? AND cell = ? AND split BETWEEN ? AND ? AND +run `+inList,
			s.Metric, s.Cell, s.First, s.Last, s.Runs)
	}
	for _, table := range []string{"run_series", "score_echo", "run_metric", "prediction", "prediction_echo"} {
		t.exec(`DELETE FROM `+table+` WHERE run `+inList, redone)
	}
	for _, table := range []string{"membership", "attribute", "run_column"} {
		t.exec(`DELETE FROM `+table+` WHERE run `+inList, retracted)
	}

	var splits []int32
	for _, r := range replays {
		w := t.newWriter(r.run, r.batch)
		w.run.Changes, w.sources = Changes{Memberships: r.run.Memberships}, r.sources
		w.overrides = func(int64) bool { return true } // it was accepted once, and is still the later word
		if err := w.do(w.storeDimensions, w.dropOrphans, w.storePredictions, w.storeMetrics, w.storeScores); err != nil {
			return nil, err
		}
		w.storeCounts()
		splits = append(splits, w.splitsWithCases()...)
		if w.run.Added+w.run.Replaced > r.run.Added+r.run.Replaced || w.run.Predictions > r.run.Predictions {
			keepers = append(keepers, w.run)
		}
	}
	t.storeOverlaps(splits)
	for _, s := range append(touched, t.spans(redone)...) {
		t.repack(s.span)
	}
	t.prune()
	for _, benchmark := range rows[int32](t, `SELECT DISTINCT benchmark FROM run WHERE id `+inList, retracted) {
		t.restoreDirections(benchmark)
	}
	return keepers, nil
}

// dependents are the later standing runs whose rows might have been others without the given runs,
// which are in order: those with a result in the same stretch of a cell.
func (t *tx) dependents(ids []int64) []Run {
	gone := map[int32][]span{} // by cell, one for each metric
	var run int64
	var s span
	met := map[int64]bool{}
	// Predictions, under metric 0, meet every metric. Going by run puts causes before their effects.
	t.scan(`SELECT run, metric, cell, first_split, last_split FROM run_series WHERE run >= ?1
		UNION ALL SELECT run, 0, cell, split, split FROM prediction WHERE run >= ?1
		UNION ALL SELECT run, 0, cell, split, split FROM prediction_echo WHERE run >= ?1 ORDER BY run`,
		[]any{ids[0]}, []any{&run, &s.Metric, &s.Cell, &s.First, &s.Last}, func() bool {
			spans := gone[s.Cell]
			if _, retracted := slices.BinarySearch(ids, run); !retracted {
				if slices.ContainsFunc(spans, func(g span) bool {
					return (g.Metric == s.Metric || g.Metric == 0 || s.Metric == 0) && s.First <= g.Last && g.First <= s.Last
				}) {
					met[run] = true
				}
			} else if i := slices.IndexFunc(spans, func(g span) bool { return g.Metric == s.Metric }); i >= 0 {
				spans[i].First, spans[i].Last = min(spans[i].First, s.First), max(spans[i].Last, s.Last)
			} else {
				gone[s.Cell] = append(spans, s)
			}
			return true
		})
	return t.runs(`r.id `+inList, idList(slices.Collect(maps.Keys(met))))
}

// sharedSpan covers all the scores that some runs have for a metric and cell.
type sharedSpan struct {
	span
	Runs string // those that have any, as from idList
}

func (t *tx) spans(runs string) []sharedSpan {
	return rows[sharedSpan](t, `SELECT metric, cell, min(first_split) AS first_split, max(last_split) AS last_split,
		json_group_array(DISTINCT run) AS runs FROM run_series WHERE run `+inList+` GROUP BY metric, cell`, runs)
}

// prune deletes what no standing fact refers to, so that every stored label is a live one.
// Evidence stays, since echoes refer to it from inside their bytes.
func (t *tx) prune() {
	count := func() int { return value[int](t, `SELECT count(*) FROM split`) }
	before := count()
	for _, statement := range []string{
		`DELETE FROM cell WHERE id NOT IN (SELECT cell FROM run_series UNION SELECT cell FROM prediction)`,
		`DELETE FROM split WHERE id NOT IN (SELECT split FROM score UNION SELECT split FROM prediction UNION SELECT split FROM membership)`,
		`DELETE FROM replicate WHERE id NOT IN (SELECT replicate FROM split)`,
		`DELETE FROM attribute WHERE replicate NOT IN (SELECT id FROM replicate)`,
		`DELETE FROM condition WHERE id NOT IN (SELECT condition FROM replicate)`,
		`DELETE FROM factor WHERE condition NOT IN (SELECT id FROM condition)`,
		`DELETE FROM run_metric WHERE (run, metric) NOT IN (SELECT run, metric FROM run_series)`,
		`DELETE FROM metric WHERE id NOT IN (SELECT metric FROM run_metric)`,
		`DELETE FROM content WHERE id NOT IN (SELECT data FROM prediction UNION SELECT data FROM prediction_echo
			UNION SELECT cases FROM membership UNION SELECT cases FROM evidence WHERE cases NOT NULL
			UNION SELECT truth FROM evidence WHERE truth NOT NULL)`,
		`DELETE FROM overlap WHERE test NOT IN (SELECT id FROM content) OR used NOT IN (SELECT id FROM content)`,
	} {
		t.exec(statement)
	}
	if count() < before {
		t.repackSplits()
	}
}
