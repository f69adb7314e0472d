package store

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"ceteris/stats/metric"
	"ceteris/store/internal/codec"
	"ceteris/store/record"
)

// StoredPrediction is what a cell predicted on one split.
type StoredPrediction struct {
	Split, Evidence int32
	Status          record.Status
	Positive        string
	Data            record.Digest // Snapshot.Columns reads it
	Run             int64
}

// Predictions lists a cell's current predictions, in order of split id.
func (s *Snapshot) Predictions(cell int32) (current []StoredPrediction) {
	defer s.lock()()
	var all []predictionRow
	found := s.scanGroups(predictionTable, `SELECT `+predictionColumns+` FROM prediction WHERE cell = ?1 AND split IN (
		SELECT p.id FROM cell c JOIN replicate r ON r.condition = c.condition JOIN split p ON p.replicate = r.id
		WHERE c.id = ?1)`, cell)
	s.visitGroups(predictionTable, keysOf(predictionTable, cell), found, func(r *codec.Row) {
		all = append(all, s.readPrediction(r))
	})
	for _, p := range currentPredictions(all) {
		current = append(current, StoredPrediction{p.Split, p.Evidence, p.Status, p.Positive, p.Data, p.Run})
	}
	return current
}

// predictionRow is a row of the prediction table.
type predictionRow struct {
	Cell, Split          int32
	Run                  int64
	Evidence, Definition int32
	Data                 record.Digest
	Positive             string
	Status               record.Status
}

func (p predictionRow) fit() codec.Fit { return codec.Fit{Cell: p.Cell, Split: p.Split} }

func (t *tx) readPrediction(r *codec.Row) predictionRow {
	return predictionRow{
		r.ID(), r.ID(), r.Int(), r.ID(), r.ID(), t.digestByID(r.ID()), r.Text(), record.Status(r.Int()),
	}
}

// currentPredictions sorts rows by cell and split, and keeps the highest run's for each.
func currentPredictions(all []predictionRow) []predictionRow {
	slices.SortFunc(all, func(a, b predictionRow) int {
		return cmp.Or(cmp.Compare(a.Cell, b.Cell), cmp.Compare(a.Split, b.Split), cmp.Compare(b.Run, a.Run))
	})
	return slices.CompactFunc(all, func(a, b predictionRow) bool { return a.fit() == b.fit() })
}

// predictionAsOf is the prediction that was current after a run. Its Run is 0 if there was none.
func (t *tx) predictionAsOf(cell, split int32, run int64) predictionRow {
	return value[predictionRow](t, `SELECT cell, split, run, evidence, coalesce(definition, 0) AS definition,
		(SELECT sha256 FROM content WHERE id = p.data) AS data, positive, status
		FROM prediction p WHERE split = ? AND cell = ? AND run <= ? ORDER BY run DESC LIMIT 1`, split, cell, run)
}

// storePredictions keeps every prediction that a run supplies, equal ones too, which cost no space.
// One that does not stand as it was supplied is kept as an echo.
func (w *writer) storePredictions() error {
	standing, echoes := w.into(predictionTable), w.into(predictionEchoTable)
	add := func(to *inserter, p record.Prediction) {
		to.add(w.cells[p.Cell], w.splits[p.Split], w.run.ID, w.evidenceID(p.Evidence),
			nullable(w.definitionID(p.Definition)), w.contentID(p.Data), p.Positive, int64(p.Status))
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
				what := differs + " in " + w.locateRun(stored.Run)
				return w.conflict(p.Place, w.batch.Cells.Rows[p.Cell].Model, p.Split, what, stored.Run)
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
func (w *writer) reconcilePrediction(
	stored predictionRow, p record.Prediction,
) (standing record.Prediction, differs string, changed bool) {
	sameData := stored.Data == p.Data && stored.Positive == p.Positive &&
		(stored.Status == record.Marked) == (p.Status == record.Marked) // the data settle the rest of the status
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

// sample joins a prediction to its outcomes. Their content is in the batch or in the warehouse.
func (t *tx) sample(b *record.Batch, p record.Prediction) metric.Sample {
	truth := b.Evidence.Rows[p.Evidence].Truth
	sample := metric.Sample{Positive: p.Positive}
	for _, digest := range []record.Digest{truth, p.Data} {
		data, supplied := b.Content[digest]
		if !supplied {
			if data = t.contentOf(digest); digest == truth {
				b.Content[digest] = data // every cell on the split needs it
			}
		}
		columns, err := record.DecodeColumns(data)
		if t.fail(err) {
			return metric.Sample{}
		}
		sample.Columns = append(sample.Columns, columns...)
	}
	return sample
}

// score computes a metric from a prediction's sample. With an error it gives a failed score.
func (t *tx) score(b *record.Batch, p record.Prediction, sample metric.Sample, name string) (record.Score, error) {
	x, status, err := record.Evaluate(name, sample, p.Status)
	if bad := (*metric.CaseError)(nil); errors.As(err, &bad) {
		if ids := t.caseIDs(b.Evidence.Rows[p.Evidence].Cases); bad.Case < len(ids) {
			err = fmt.Errorf("case %s, %w", ids[bad.Case], err)
		}
	}
	score := record.Score{Split: p.Split, Status: status, Value: x, Place: p.Place}
	if status == record.Result {
		score.Evidence, score.Definition = p.Evidence, p.Definition
	}
	return score, err
}
