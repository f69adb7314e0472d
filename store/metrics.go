package store

import (
	"cmp"
	"fmt"

	"ceteris/stats/metric"
	"ceteris/store/record"
)

// Metric is a stored metric.
type Metric struct {
	ID     int32
	Name   string
	Better metric.Direction
}

func (t *tx) metricsOf(benchmark int32) []Metric {
	return rows[Metric](t, `SELECT m.id, m.name, r.better FROM metric m JOIN run_metric r ON r.metric = m.id
		WHERE m.benchmark = ? AND r.run = (SELECT max(run) FROM run_metric WHERE metric = m.id)`, benchmark)
}

// storeMetrics records each metric's direction. A direction that the user declared stands until
// its run is retracted, or another is declared with --replace.
func (w *writer) storeMetrics() error {
	for _, m := range w.batch.Metrics {
		id := w.intern("metric", "benchmark, name", w.benchmark, m.Name)
		w.metrics = append(w.metrics, id)
		current := value[metric.Direction](w.tx, `SELECT better FROM run_metric WHERE metric = ? AND run < ? ORDER BY run DESC LIMIT 1`, id, w.run.ID)
		switch {
		case !m.Declared:
			m.Better = cmp.Or(current, metric.DirectionOf(m.Name), m.Better)
		case current != "" && current != m.Better:
			declaredBy := value[int64](w.tx, `SELECT run FROM run_metric
				WHERE metric = ? AND declared AND better = ? ORDER BY run DESC LIMIT 1`, id, current)
			if declaredBy != 0 && !w.overrides(declaredBy) {
				return fmt.Errorf("%s is declared %s-is-better here, but %s-is-better in %s: retract the mistaken run, or add --replace",
					m.Name, m.Better, current, w.locateRun(declaredBy))
			}
			w.run.Changed = true
		}
		w.exec(`INSERT INTO run_metric VALUES (?, ?, ?, ?, ?)`, id, w.run.ID, string(m.Better), m.Declared, m.Computed)
	}
	return nil
}

// restoreDirections gives runs that merely inherited a direction the one that holds without the
// retracted runs: that of the run before them, else the one that the metric's name has.
func (t *tx) restoreDirections(benchmark int32) {
	for _, m := range t.metricsOf(benchmark) {
		holding := metric.DirectionOf(m.Name)
		for _, r := range rows[struct {
			Run      int64
			Better   metric.Direction
			Declared bool
		}](t, `SELECT run, better, declared FROM run_metric WHERE metric = ? ORDER BY run`, m.ID) {
			if r.Declared || holding == "" {
				holding = r.Better
			} else if r.Better != holding {
				t.exec(`UPDATE run_metric SET better = ? WHERE metric = ? AND run = ?`, string(holding), m.ID, r.Run)
			}
		}
	}
}

// addMetric returns the index of a metric in the batch, adding it if it is new.
func addMetric(b *record.Batch, m record.Metric) int32 {
	for i := range b.Metrics {
		if b.Metrics[i].Name == m.Name {
			b.Metrics[i].Computed = b.Metrics[i].Computed || m.Computed
			return int32(i)
		}
	}
	b.Metrics = append(b.Metrics, m)
	return int32(len(b.Metrics) - 1)
}
