package store

import (
	"ceteris/store/internal/codec"
	"ceteris/store/record"
)

// revision is a prediction that changes a stored one.
type revision struct {
	record.Prediction
	replaces bool // rather than only filling in what was unrecorded
}

// scoreKey holds a batch's indexes.
type scoreKey struct{ metric, cell, split int32 }

// refresh says how a run's predictions bear on a stored score.
type refresh struct {
	withdrawn bool // it came from predictions that the run replaces
	derived   bool // the run did not supply its successor, which was computed to take its place
}

// derived is the status of an echo that disowns a score row. Such a row lasts only as long as the
// runs that asked for its metric, so it is computed afresh whenever its run is replayed.
const derived = record.Marked + 1

// refreshScores leaves no score standing that was computed from a replaced prediction: it computes
// each such metric again, and where that gives no number, the score becomes a failure.
func (w *writer) refreshScores(revisions []revision) {
	if len(revisions) == 0 {
		return
	}
	b := w.batch
	w.refreshes = map[scoreKey]refresh{}
	var stale []scoreKey
	current := map[codec.Fit]record.Prediction{}
	for _, m := range w.metricsOf(w.benchmark) {
		for _, p := range revisions {
			// A result has cases only if it was computed. A failure has no evidence, so its run must tell.
			if value[bool](w.tx, `SELECT iif(s.value IS NULL, ? AND r.computed, e.cases NOT NULL)
				FROM score s JOIN run_metric r USING (metric, run) LEFT JOIN evidence e ON e.id = s.evidence
				WHERE s.metric = ? AND s.cell = ? AND s.split = ? AND s.run < ? ORDER BY s.run DESC LIMIT 1`,
				p.replaces, m.ID, w.cells[p.Cell], w.splits[p.Split], w.run.ID) {
				key := scoreKey{
					addMetric(b, record.Metric{Name: m.Name, Better: m.Better, Computed: true}), p.Cell, p.Split,
				}
				stale, w.refreshes[key] = append(stale, key), refresh{withdrawn: p.replaces, derived: true}
				current[codec.Fit{Cell: p.Cell, Split: p.Split}] = p.Prediction
			}
		}
	}

	positions := map[[2]int32]int{}
	for i, series := range b.Series {
		positions[[2]int32{series.Metric, series.Cell}] = i
		for _, s := range series.Scores {
			if key := (scoreKey{series.Metric, series.Cell, s.Split}); w.refreshes[key].derived {
				w.refreshes[key] = refresh{withdrawn: w.refreshes[key].withdrawn}
			}
		}
	}
	for _, key := range stale {
		if !w.refreshes[key].derived {
			continue
		}
		i, found := positions[[2]int32{key.metric, key.cell}]
		if !found {
			i, b.Series = len(b.Series), append(b.Series, record.Series{Metric: key.metric, Cell: key.cell})
			positions[[2]int32{key.metric, key.cell}] = i
		}
		// Predictions that do not suit the metric leave it a failed score.
		p := current[codec.Fit{Cell: key.cell, Split: key.split}]
		score, _ := w.score(b, p, w.sample(b, p), b.Metrics[key.metric].Name)
		b.Series[i].Scores = append(b.Series[i].Scores, score)
	}
}
