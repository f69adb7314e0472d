package store

import (
	"cmp"
	"fmt"
	"slices"

	"ceteris/stats/metric"
	"ceteris/store/internal/codec"
	"ceteris/store/record"
)

// Metric is a stored metric.
type Metric struct {
	ID     int32
	Name   string
	Better metric.Direction
}

// direction is a row of run_metric.
type direction struct {
	run                int64
	better             metric.Direction
	declared, computed bool
}

func readDirection(r *codec.Row) (id int32, _ direction) {
	return r.ID(), direction{r.Int(), metric.Direction(r.Text()), r.Bool(), r.Bool()}
}

func byRun(a, b direction) int { return cmp.Compare(a.run, b.run) }

// directions lists a metric's, in order of run. The last one holds.
func (t *tx) directions(id int32) []direction {
	all, known := t.cache.directions[id]
	if !known {
		t.checked(directionTable, keysOf(directionTable, id), func(r *codec.Row) {
			_, d := readDirection(r)
			all = append(all, d)
		})
		slices.SortFunc(all, byRun)
		t.cache.directions[id] = all
	}
	return all
}

// metricsOf lists a benchmark's metrics by name.
func (t *tx) metricsOf(benchmark int32) (all []Metric) {
	t.checked(metricTable, keysOf(metricTable, benchmark), func(r *codec.Row) {
		id, _, name := r.ID(), r.ID(), r.Text()
		if given := t.directions(id); len(given) > 0 {
			all = append(all, Metric{id, name, given[len(given)-1].better})
		}
	})
	slices.SortFunc(all, func(a, b Metric) int { return cmp.Compare(a.Name, b.Name) })
	return all
}

// storeMetrics records each metric's direction. A direction that the user declared stands until
// its run is retracted, or overridden by another that is declared.
func (w *writer) storeMetrics() error {
	stored := map[string]int32{}
	w.checked(metricTable, keysOf(metricTable, w.benchmark), func(r *codec.Row) {
		id, _ := r.ID(), r.ID()
		stored[r.Text()] = id
	})
	for _, m := range w.batch.Metrics {
		id := stored[m.Name]
		if id == 0 {
			id = w.nextID(metricTable)
			w.addRow(metricTable, id, w.benchmark, m.Name)
		}
		w.metrics = append(w.metrics, id)
		given := w.directions(id)
		at, _ := slices.BinarySearchFunc(given, direction{run: w.run.ID}, byRun)
		var current metric.Direction
		if at > 0 {
			current = given[at-1].better
		}
		switch {
		case !m.Declared:
			m.Better = cmp.Or(current, metric.DirectionOf(m.Name), m.Better)
		case current != "" && current != m.Better:
			if by := lastDeclarer(given, current); by != 0 && !w.overrides(by) {
				return failure(fmt.Errorf("%s is declared %s-is-better here, but %s-is-better in %s",
					m.Name, m.Better, current, w.locateRun(by)), OverrideDirection)
			}
			w.run.Changed = true
		}
		w.addRow(directionTable, id, w.run.ID, string(m.Better), m.Declared, m.Computed)
		w.cache.directions[id] = slices.Insert(given, at, direction{w.run.ID, m.Better, m.Declared, m.Computed})
	}
	return nil
}

func lastDeclarer(given []direction, better metric.Direction) (run int64) {
	for _, d := range given {
		if d.declared && d.better == better {
			run = d.run
		}
	}
	return run
}

// restoreDirections gives runs that merely inherited a direction the one that holds without the
// retracted runs: that of the run before them, else the one that the metric's name has.
func (t *tx) restoreDirections(benchmark int32) {
	for _, m := range t.metricsOf(benchmark) {
		holding := metric.DirectionOf(m.Name)
		for _, d := range t.directions(m.ID) {
			if d.declared || holding == "" {
				holding = d.better
			} else if d.better != holding {
				t.exec(`UPDATE run_metric SET better = ? WHERE metric = ? AND run = ?`, string(holding), m.ID, d.run)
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
