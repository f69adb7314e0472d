package store

import (
	"errors"
	"fmt"

	"ceteris/stats/metric"
	"ceteris/store/record"
)

// StoredPrediction is what a cell predicted on one split.
type StoredPrediction struct {
	Split, Evidence int32
	Status          record.Status
	Positive        string
	Data            record.Digest // Snapshot.Columns reads it
}

// Predictions lists a cell's current predictions, in order of split id.
func (s *Snapshot) Predictions(cell int32) (all []StoredPrediction) {
	defer s.lock()()
	for _, p := range rows[predictionRow](s.tx, selectPredictions+`WHERE p.cell = ? AND `+isCurrentPrediction+` ORDER BY p.split`, cell) {
		all = append(all, StoredPrediction{p.Split, p.Evidence, p.Status, p.Positive, record.Digest(p.Data)})
	}
	return all
}

// predictionRow is a row of the prediction table.
type predictionRow struct {
	Cell, Split, Evidence, Definition int32

	Run      int64
	Data     []byte // the digest
	Positive string
	Status   record.Status
}

const selectPredictionsFrom = `SELECT p.cell, p.split, p.run, p.evidence, coalesce(p.definition, 0) AS definition,
	(SELECT sha256 FROM content WHERE id = p.data) AS data, p.positive, p.status FROM `

const selectPredictions = selectPredictionsFrom + `prediction p `

// selectSuppliedPredictions reads a run's predictions as it supplied them.
const selectSuppliedPredictions = selectPredictionsFrom + `(SELECT * FROM prediction_echo WHERE run = ?1 UNION ALL
	SELECT * FROM prediction p WHERE run = ?1
	AND NOT EXISTS (SELECT 1 FROM prediction_echo WHERE (run, split, cell) = (p.run, p.split, p.cell))) p`

const isCurrentPrediction = `p.run = (SELECT max(run) FROM prediction WHERE split = p.split AND cell = p.cell)`

// predictionAsOf is the prediction that was current after a run. Its Run is 0 if there was none.
func (t *tx) predictionAsOf(cell, split int32, run int64) predictionRow {
	return value[predictionRow](t, selectPredictions+`WHERE split = ? AND cell = ? AND run <= ? ORDER BY run DESC LIMIT 1`, split, cell, run)
}

// storePredictions keeps every prediction that a run supplies, equal ones too, which cost no space.
// One that does not stand as it was supplied is kept as an echo.
func (w *writer) storePredictions() error {
	standing := w.newInserter(`INSERT OR FAIL INTO prediction VALUES ...`, 8)
	echoes := w.newInserter(`INSERT OR FAIL INTO prediction_echo VALUES ...`, 8)
	add := func(to *inserter, p record.Prediction) {
		to.add(w.cells[p.Cell], w.splits[p.Split], w.run.ID, w.evidenceID(p.Evidence), nullable(w.definitionID(p.Definition)),
			w.contentID(p.Data), p.Positive, int64(p.Status))
	}
	var revisions []revision
	for _, supplied := range w.batch.Predictions {
		w.advance(1)
		var stored predictionRow
		if w.splits[supplied.Split] < w.firstNewSplit {
			stored = w.predictionAsOf(w.cells[supplied.Cell], w.splits[supplied.Split], w.run.ID)
		}
		if stored.Run != 0 && stored.Status == record.Result && supplied.Status == record.Blank {
			add(echoes, supplied)
			continue
		}
		p, changed := supplied, true
		if stored.Run != 0 {
			var differs string
			if p, differs, changed = w.reconcilePrediction(stored, p); differs != "" && !w.overrides(stored.Run) {
				return w.conflict(p.Place, w.batch.Cells.Rows[p.Cell].Model, p.Split, differs+" in "+w.locateRun(stored.Run), stored.Run)
			}
			if changed {
				revisions = append(revisions, revision{p, differs != "" || stored.Status != record.Result})
			}
		}
		if changed {
			w.run.Changed = true
			w.run.Predictions += w.batch.Evidence.Rows[p.Evidence].NTest
		}
		if add(standing, p); p != supplied {
			add(echoes, supplied)
		}
	}
	standing.flush()
	echoes.flush()
	w.refreshScores(revisions)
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

// score computes a metric from a prediction whose content is in the batch or in the warehouse.
func (t *tx) score(b *record.Batch, p record.Prediction, name string) (record.Score, error) {
	failed := record.Score{Split: p.Split, Status: max(p.Status, record.Blank), Place: p.Place}
	evidence := b.Evidence.Rows[p.Evidence]
	sample := metric.Sample{Positive: p.Positive}
	for _, digest := range []record.Digest{evidence.Truth, p.Data} {
		data, supplied := b.Content[digest]
		if !supplied {
			if data = t.contentOf(digest); digest == evidence.Truth {
				b.Content[digest] = data // every cell on the split needs it
			}
		}
		columns, err := record.DecodeColumns(data)
		if t.fail(err) {
			return failed, t.err
		}
		sample.Columns = append(sample.Columns, columns...)
	}
	x, status, err := record.Evaluate(name, sample, p.Status)
	var bad *metric.CaseError
	if errors.As(err, &bad) {
		if ids := t.caseIDs(evidence.Cases); bad.Case < len(ids) {
			err = fmt.Errorf("case %s, %w", ids[bad.Case], err)
		}
	}
	if err != nil || status != record.Result {
		return failed, err
	}
	return record.Score{Split: p.Split, Evidence: p.Evidence, Definition: p.Definition, Value: x, Place: p.Place}, nil
}
