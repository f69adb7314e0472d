package store

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"ceteris/stats/metric"
	"ceteris/store/record"
)

// Rescore computes metrics from a benchmark's current predictions and stores them as a run.
func (w *Warehouse) Rescore(ctx context.Context, call Call, metrics []string) (Run, error) {
	return w.addRun(ctx, &call, commandRescore, func(t *tx) (_ *record.Batch, err error) {
		if call.Benchmark, err = t.chooseBenchmark(call.Benchmark); err != nil {
			return nil, err
		}
		h := t.history()
		stored, _ := h.currentCases(call.Benchmark)
		if len(stored) == 0 {
			return nil, cmp.Or(checkComputable(metrics, metric.Sample{}),
				fmt.Errorf("benchmark %s has no predictions to score: ingest per-case predictions first",
					call.Benchmark))
		}
		b, err := h.rescored(stored, metrics)
		if err != nil {
			return nil, err
		}
		return b, t.checkDirections(call.Benchmark, b.Metrics)
	})
}

func checkComputable(metrics []string, sample metric.Sample) error {
	for _, name := range metrics {
		if !metric.CanCompute(name) && !slices.Contains(sample.Scores(), name) {
			return record.Usagef("%s cannot be computed; choose from: %s",
				name, strings.Join(append(metric.Computable(), sample.Scores()...), ", "))
		}
	}
	return nil
}

// checkDirections fails for a per-case score that has never been given one.
func (t *tx) checkDirections(benchmark string, metrics []record.Metric) error {
	stored := t.metricsOf(t.benchmarkID(benchmark))
	for _, m := range metrics {
		if m.Better == "" && !slices.ContainsFunc(stored, func(s Metric) bool { return s.Name == m.Name }) {
			return fmt.Errorf("nothing says whether a higher %s is better: ingest its file again, "+
				"and give the direction", m.Name)
		}
	}
	return nil
}

func (h *history) rescored(stored []predictionRow, metrics []string) (*record.Batch, error) {
	r := h.newReader()
	b := r.batch
	var series record.Table[[2]int32]
	for _, row := range stored {
		p := r.prediction(row)
		sample := h.sample(b, p)
		if err := cmp.Or(h.err, checkComputable(metrics, sample)); err != nil {
			return nil, err
		}
		var names record.Table[string]
		for _, name := range metrics {
			names.Add(metric.StoredName(name, sample))
		}
		for _, name := range names.Rows {
			score, err := h.score(b, p, sample, name)
			if h.err != nil {
				return nil, h.err
			}
			if err != nil {
				return nil, fmt.Errorf("cannot compute %s for %s: %w", name,
					b.Describe(b.Cells.Rows[p.Cell].Model, p.Split), err)
			}
			m := addMetric(b, record.Metric{Name: name, Better: metric.DirectionOf(name), Computed: true})
			i := series.Add([2]int32{m, p.Cell})
			if int(i) == len(b.Series) {
				b.Series = append(b.Series, record.Series{Metric: m, Cell: p.Cell})
			}
			b.Series[i].Scores = append(b.Series[i].Scores, score)
		}
	}
	return b, nil
}
