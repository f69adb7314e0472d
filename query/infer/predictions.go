package infer

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"ceteris/query/audit"
	"ceteris/query/parallel"
	"ceteris/query/setting"
	"ceteris/stats"
	"ceteris/stats/jackknife"
	"ceteris/stats/metric"
	"ceteris/store"
	"ceteris/store/advice"
	"ceteris/store/record"
)

// predictions is what a condition's cells predicted on its one test set. Its splits are refits.
type predictions struct {
	cases    record.Digest
	outcomes int64 // their checksum
	truth    []metric.Column
	cells    []*jackknife.Cell // by column, over every split; nil for one with gaps
}

var byCase = setting.Unit.To("case")

func (c *condition) readPredictions() error {
	if len(c.Replicates) > 1 {
		return advice.Usagef("%s speaks of one test set, and there are %d replicates: add %s, "+
			"or leave it out to generalise across them",
			byCase, len(c.Replicates), setting.By.To("replicate"))
	}
	p := &predictions{cells: make([]*jackknife.Cell, len(c.Columns))}
	var truth record.Digest
	for _, e := range c.Evidence {
		if e.Cases == "" || !slices.ContainsFunc(c.facts(), func(f splitFacts) bool {
			return f.Cases == string(e.Cases)
		}) {
			continue
		}
		if p.cases != "" && e.Cases != p.cases {
			return advice.Usagef("%s speaks of one test set, and these splits have different test cases, "+
				"as in cross-validation: use %s",
				byCase, setting.Method.To(string(CorrectedT)))
		}
		p.cases, p.outcomes, truth = e.Cases, cmp.Or(p.outcomes, e.Checksum), cmp.Or(truth, e.Truth)
	}
	if c.predictions = p; truth != "" {
		p.truth = c.Design.Source.Columns(truth)
	}
	faults := make([]error, len(c.Columns))
	parallel.For(len(c.Columns), func(i int) {
		if column := &c.Columns[i]; !column.Gaps {
			p.cells[i], faults[i] = c.jackknifeOn(column, kept{})
		}
	})
	return cmp.Or(faults...)
}

func (c *condition) jackknifed(column *audit.Column, k kept) (*jackknife.Cell, error) {
	if k.dropped == nil {
		return c.predictions.cells[column.Index], nil
	}
	return c.jackknifeOn(column, k)
}

func (c *condition) jackknifeOn(column *audit.Column, k kept) (*jackknife.Cell, error) {
	source := c.Design.Source
	own := c.Predictions(column.Cell)
	var seeds []metric.Sample
	for i, split := range c.Splits {
		if _, has := slices.BinarySearch(column.At, int32(i)); !has || k.dropped != nil && k.dropped[i] {
			continue
		}
		stored := own
		if math.IsNaN(column.Observed[i]) {
			if column.Fallback == nil {
				return nil, advice.Usagef("a value that stands for a failed fit has no predictions, "+
					"which %s needs: name a fallback model instead", byCase)
			}
			stored = c.Predictions(column.Fallback)
		}
		at := slices.IndexFunc(stored, func(p store.Prediction) bool { return p.Split == split.ID })
		if at < 0 {
			return nil, advice.Usagef("%s needs each case's prediction or score, "+
				"and %s has none on split %s: ingest them", byCase, column.Model, split.Label)
		}
		seeds = append(seeds, metric.Sample{
			Columns: slices.Concat(c.predictions.truth, source.Columns(stored[at].Data)), Positive: stored[at].Positive,
		})
	}
	cell, err := jackknife.NewCell(c.Metric.Name, seeds)
	if err != nil {
		return nil, advice.Usagef("%s must compute %s from the predictions of %s, and cannot (%v): "+
			"choose another metric with %s",
			byCase, c.Metric.Name, column.Model, err, setting.Metric)
	}
	var buffer []float64
	computed, score := cell.Value(), stats.Mean(k.on(column.Scores, 0, len(c.Splits), &buffer))
	if math.Abs(computed-score) > 1e-6*math.Abs(score)+1e-12 {
		return nil, fmt.Errorf("the stored %s of %s is %v, but its predictions give %v: "+
			"compute it again with ceteris rescore",
			c.Metric.Name, column.Model, score, computed)
	}
	return cell, nil
}
