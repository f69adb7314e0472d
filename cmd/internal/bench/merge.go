package main

import (
	"errors"
	"fmt"
	"os"

	"golang.org/x/sync/errgroup"

	"ceteris/stats/metric"
	"ceteris/store"
	"ceteris/store/record"
)

// mergeGrowth merges the warehouses of a thousand jobs, and of ten thousand.
func mergeGrowth(w *workspace) contest {
	usual := study{1, w.scaled(1000), 4, w.seed}
	larger := usual
	larger.replicates *= 10
	const folder = "jobs"
	var files []string
	for job := range larger.replicates {
		files = append(files, fmt.Sprintf("%s/%d.db", folder, job))
	}
	w.once(folder, func() {
		var jobs errgroup.Group
		jobs.SetLimit(16) // most of their time is spent syncing
		empty, err := w.emptyWarehouse()
		if w.fail(errors.Join(err, os.Mkdir(w.path(folder), 0o777))); w.err != nil {
			return
		}
		for job, file := range files {
			jobs.Go(func() error { return w.storeJob(larger, job, file, empty) })
		}
		w.fail(jobs.Wait())
	})
	c := atTwoSizes("`merge`, 1,000 warehouses", func(size int) contender {
		return contender{
			command: on(outWarehouse, "merge", files[:size*usual.replicates]...), before: w.removing(outWarehouse),
			answer: on(outWarehouse, "sql --format csv", summarySQL),
		}
	})
	c.keys, c.values, c.expected = []string{"family", "strategy"}, []string{"scores", "mean"}, usual.summary()
	return c
}

// emptyWarehouse is a file to copy, which is quicker than making the tables again.
func (w *workspace) emptyWarehouse() ([]byte, error) {
	path := w.path("empty.db")
	warehouse, err := store.Open(w.ctx, path, store.Options{Create: true})
	if err == nil {
		err = warehouse.Close()
	}
	if err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}

// storeJob makes the warehouse of one replicate. Starting ceteris for each would take minutes.
func (w *workspace) storeJob(s study, job int, file string, empty []byte) error {
	b := record.NewBatch()
	b.Metrics = []record.Metric{{Name: "mse", Better: metric.DirectionOf("mse")}}
	condition := b.AddCondition(nil)
	replicate := b.Replicates.Add(record.Replicate{Condition: condition, Label: integer(int64(job + 1))})
	for i := range span(job*s.splits*models, (job+1)*s.splits*models) {
		row := s.at(i)
		model := record.Model{Family: row.Family, Strategy: row.Strategy, NoiseBlock: record.NoNoise}
		cell := b.Cells.Add(record.Cell{Condition: condition, Model: model})
		if int(cell) == len(b.Series) {
			b.Series = append(b.Series, record.Series{Cell: cell})
		}
		split := b.Splits.Add(record.Split{Replicate: replicate, Label: integer(row.Split)})
		b.Series[cell].Scores = append(b.Series[cell].Scores, record.Score{Split: split, Value: row.Value})
	}
	if err := os.WriteFile(w.path(file), empty, 0o666); err != nil {
		return err
	}
	warehouse, err := store.Open(w.ctx, w.path(file), store.Options{})
	if err != nil {
		return err
	}
	_, err = warehouse.Ingest(w.ctx, store.Call{Benchmark: record.DefaultLabel}, b)
	return errors.Join(err, warehouse.Close())
}
