package store

import (
	"context"
	"fmt"

	"ceteris/stats/metric"
	"ceteris/store/record"
)

const ofBenchmarkPredictions = `JOIN cell ON cell.id = p.cell JOIN condition k ON k.id = cell.condition
	WHERE k.benchmark = ? AND ` + isCurrentPrediction

// Rescore computes metrics from a benchmark's current predictions and stores them as a run.
func (w *Warehouse) Rescore(ctx context.Context, call Call, metrics []string) (Run, error) {
	return w.addRun(ctx, &call, commandRescore, func(t *tx) (_ *record.Batch, err error) {
		if call.Benchmark, err = t.chooseBenchmark(call.Benchmark); err != nil {
			return nil, err
		}
		benchmark := t.benchmarkID(call.Benchmark)
		r := t.newReader()
		b := r.batch
		for _, name := range metrics {
			addMetric(b, record.Metric{Name: name, Better: metric.DirectionOf(name), Computed: true})
		}
		stored := rows[predictionRow](t, selectPredictions+ofBenchmarkPredictions+` ORDER BY p.cell`, benchmark)
		if len(stored) == 0 {
			return nil, fmt.Errorf("benchmark %s has no predictions to score: ingest per-case predictions first", call.Benchmark)
		}
		for i, row := range stored {
			p := r.prediction(row)
			if i == 0 || row.Cell != stored[i-1].Cell {
				for m := range b.Metrics {
					b.Series = append(b.Series, record.Series{Metric: int32(m), Cell: p.Cell})
				}
			}
			for m := range b.Metrics {
				score, err := t.score(b, p, b.Metrics[m].Name)
				if t.err != nil {
					return nil, t.err
				}
				if err != nil {
					return nil, fmt.Errorf("cannot compute %s for %s: %w", b.Metrics[m].Name, b.Describe(b.Cells.Rows[p.Cell].Model, p.Split), err)
				}
				series := &b.Series[len(b.Series)-len(b.Metrics)+m]
				series.Scores = append(series.Scores, score)
			}
		}
		return b, nil
	})
}
