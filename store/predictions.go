package store

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"ceteris/stats/metric"
	"ceteris/store/record"
)

// predictionRow is a row of the prediction table.
type predictionRow struct {
	Cell, Split, Evidence, Definition int32

	Run      int64
	Data     []byte // the digest
	Positive string
	Status   record.Status
}

const selectPredictions = `SELECT p.cell, p.split, p.run, p.evidence, coalesce(p.definition, 0) AS definition,
	c.sha256 AS data, p.positive, p.status FROM prediction p JOIN content c ON c.id = p.data `

const isCurrentPrediction = `p.run = (SELECT max(run) FROM prediction WHERE split = p.split AND cell = p.cell)`

// predictionAsOf is the prediction that was current after a run. Its Run is 0 if there was none.
func (t *tx) predictionAsOf(cell, split int32, run int64) predictionRow {
	return value[predictionRow](t, selectPredictions+`WHERE split = ? AND cell = ? AND run <= ? ORDER BY run DESC LIMIT 1`, split, cell, run)
}

// storePredictions keeps every prediction that a run supplies, equal ones too, which cost no space
// and keep standing if the earlier run is retracted. Only a blank that a result beats is left out.
func (w *writer) storePredictions() error {
	insert := w.newInserter(`INSERT OR FAIL INTO prediction VALUES ...`, 8)
	var replaced []record.Prediction
	for _, p := range w.batch.Predictions {
		var stored predictionRow
		if w.splits[p.Split] < w.firstNewSplit {
			stored = w.predictionAsOf(w.cells[p.Cell], w.splits[p.Split], w.run.ID)
		}
		if stored.Run != 0 && stored.Status == record.Result && p.Status == record.Blank {
			continue
		}
		changed := true
		if stored.Run != 0 {
			var differs string
			if p, differs, changed = w.reconcilePrediction(stored, p); differs != "" && !w.overrides(stored.Run) {
				return w.conflict(p.Place, w.batch.Cells.Rows[p.Cell].Model, p.Split, differs+" in "+w.locateRun(stored.Run), stored.Run)
			}
			if changed {
				replaced = append(replaced, p)
			}
		}
		if changed {
			w.run.Changed = true
			w.run.Predictions += w.batch.Evidence.Rows[p.Evidence].NTest
		}
		insert.add(w.cells[p.Cell], w.splits[p.Split], w.run.ID, w.evidenceID(p.Evidence), nullable(w.definitionID(p.Definition)),
			w.contentID(p.Data), p.Positive, int64(p.Status))
	}
	insert.flush()
	w.refreshScores(replaced)
	return nil
}

// reconcilePrediction applies the rules for scores to predictions.
func (w *writer) reconcilePrediction(stored predictionRow, p record.Prediction) (standing record.Prediction, differs string, changed bool) {
	sameData := record.Digest(stored.Data) == p.Data && stored.Positive == p.Positive && stored.Status == p.Status
	supplied := record.Score{Evidence: p.Evidence, Definition: p.Definition}
	prior := w.fromStore(record.Score{Evidence: stored.Evidence, Definition: stored.Definition}, supplied)
	merged, field := w.batch.Reconcile(prior, supplied)
	switch {
	case stored.Status != record.Result:
		return p, "", !sameData || prior != supplied
	case field == "case":
		return p, "one call must bring all the cases of a cell and split, and these are not the cases", true
	case field != "":
		return p, "the " + field + " is not that of the predictions", true
	case !sameData:
		return p, "the predictions differ from those", true
	}
	p.Evidence, p.Definition = merged.Evidence, merged.Definition
	return p, "", merged != prior
}

// refreshScores leaves no score standing that was computed from a replaced prediction: it computes
// each such metric again, and where that gives no number, withdraws the old one.
func (w *writer) refreshScores(replaced []record.Prediction) {
	if len(replaced) == 0 {
		return
	}
	b := w.batch
	for _, m := range w.metricsOf(w.benchmark) {
		stale := map[int32][]record.Prediction{} // by cell
		for _, p := range replaced {
			if value[bool](w.tx, `SELECT r.computed FROM score s JOIN run_metric r USING (metric, run)
				WHERE s.metric = ? AND s.cell = ? AND s.split = ? AND s.run < ? ORDER BY s.run DESC LIMIT 1`,
				m.ID, w.cells[p.Cell], w.splits[p.Split], w.run.ID) {
				stale[p.Cell] = append(stale[p.Cell], p)
			}
		}
		if len(stale) == 0 {
			continue
		}
		index := addMetric(b, record.Metric{Name: m.Name, Better: m.Better, Computed: true})
		for cell, predictions := range stale {
			w.refreshSeries(findSeries(b, index, cell), predictions)
		}
	}
}

func (w *writer) refreshSeries(series *record.Series, predictions []record.Prediction) {
	positions := map[int32]int{}
	for i, s := range series.Scores {
		positions[s.Split] = i
	}
	for _, p := range predictions {
		i, supplied := positions[p.Split]
		if !supplied {
			// Predictions that do not suit the metric leave it a failed score.
			score, _ := w.score(w.batch, p, w.batch.Metrics[series.Metric].Name)
			i, series.Scores = len(series.Scores), append(series.Scores, score)
		}
		if series.Scores[i].Status == record.Blank {
			series.Scores[i].Status = record.Marked
		}
	}
}

func findSeries(b *record.Batch, metric, cell int32) *record.Series {
	i := slices.IndexFunc(b.Series, func(s record.Series) bool { return s.Metric == metric && s.Cell == cell })
	if i < 0 {
		i, b.Series = len(b.Series), append(b.Series, record.Series{Metric: metric, Cell: cell})
	}
	return &b.Series[i]
}

// score computes a metric from a prediction whose content is in the batch or in the warehouse.
func (t *tx) score(b *record.Batch, p record.Prediction, name string) (record.Score, error) {
	failed := record.Score{Split: p.Split, Status: max(p.Status, record.Blank), Place: p.Place}
	if p.Status != record.Result {
		return failed, nil
	}
	evidence := b.Evidence.Rows[p.Evidence]
	sample := metric.Sample{Positive: p.Positive}
	for _, digest := range []record.Digest{evidence.Truth, p.Data} {
		data, supplied := b.Content[digest]
		if !supplied {
			data = t.contentOf(digest)
		}
		columns, err := record.DecodeColumns(data)
		if t.fail(err) {
			return failed, t.err
		}
		sample.Columns = append(sample.Columns, columns...)
	}
	x, err := metric.Compute(name, sample)
	var bad *metric.CaseError
	if errors.As(err, &bad) {
		if ids := t.caseIDs(evidence.Cases); bad.Case < len(ids) {
			err = fmt.Errorf("case %s, %w", ids[bad.Case], err)
		}
	}
	if err != nil || !(math.Abs(x) <= record.MaxScore) {
		return failed, err
	}
	return record.Score{Split: p.Split, Evidence: p.Evidence, Definition: p.Definition, Value: x, Place: p.Place}, nil
}
