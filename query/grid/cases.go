package grid

import (
	"math"
	"slices"
	"strings"

	"ceteris/stats/metric"
	"ceteris/store"
	"ceteris/store/record"
)

// Fit is what a model gave for each test case of one split.
type Fit struct {
	metric.Sample // the outcomes first, then the predictions or per-case scores
	Cases         []string
	Outcomes      int // how many of the columns are outcomes
	evidence      int32
}

// ReadFit reads a cell's predictions on one of the grid's splits. A fit that has none, or was marked as failed, has no
// cases.
func (g *Grid) ReadFit(c *Cell, split int32) Fit {
	all := g.Predictions(c)
	i, found := slices.BinarySearchFunc(all, g.Splits[split].ID,
		func(p store.Prediction, id int32) int { return int(p.Split - id) })
	if !found || all[i].Status == record.Marked || g.Evidence[all[i].Evidence].Cases == "" {
		return Fit{}
	}
	source, evidence := g.Design.Source, g.Evidence[all[i].Evidence]
	f := Fit{Cases: source.Cases(evidence.Cases), evidence: all[i].Evidence}
	if evidence.Truth != "" {
		f.Columns = source.Columns(evidence.Truth)
	}
	f.Outcomes, f.Positive = len(f.Columns), all[i].Positive
	f.Columns = slices.Concat(f.Columns, source.Columns(all[i].Data))
	return f
}

// Valued sorts the fit's cases into those that have what a metric needs, and those that do not.
func (f Fit) Valued(metricName string) (valued, blank []string) {
	needed := slices.DeleteFunc(slices.Clone(f.Columns), func(c metric.Column) bool {
		return c.Name == metric.Cluster || c.Name == metric.Loss || strings.HasPrefix(c.Name, metric.ScorePrefix)
	})
	for i, c := range f.Columns {
		if c.Name == metric.ScorePrefix+metricName || c.Name == metric.Loss && metricName == metric.Loss {
			needed = f.Columns[i : i+1]
		}
	}
	for i, id := range f.Cases {
		if slices.ContainsFunc(needed, func(c metric.Column) bool { return math.IsNaN(c.Values[i]) }) {
			blank = append(blank, id)
		} else {
			valued = append(valued, id)
		}
	}
	return valued, blank
}

// On is the fit on those of its cases that keep accepts.
func (f Fit) On(keep func(id string) bool) Fit {
	part := f
	part.Cases, part.Columns = nil, make([]metric.Column, len(f.Columns))
	for j, c := range f.Columns {
		part.Columns[j] = metric.Column{Name: c.Name, Labels: c.Labels}
	}
	for i, id := range f.Cases {
		if keep(id) {
			part.Cases = append(part.Cases, id)
			for j, c := range f.Columns {
				part.Columns[j].Values = append(part.Columns[j].Values, c.Values[i])
			}
		}
	}
	for j := range part.Columns {
		dropUnusedLabels(&part.Columns[j])
	}
	return part
}

// dropUnusedLabels keeps a metric from counting a class that only the cases left out had.
func dropUnusedLabels(c *metric.Column) {
	if c.Labels == nil {
		return
	}
	used := slices.Compact(slices.Sorted(slices.Values(slices.DeleteFunc(slices.Clone(c.Values), math.IsNaN))))
	labels := make([]string, len(used))
	for i, index := range used {
		labels[i] = c.Labels[int(index)]
	}
	for i, index := range c.Values {
		if at, found := slices.BinarySearch(used, index); found {
			c.Values[i] = float64(at)
		}
	}
	c.Labels = labels
}

func (f Fit) score(metricName string) float64 {
	if x, err := metric.Compute(metricName, f.Sample); err == nil && len(f.Cases) > 0 {
		return x
	}
	return math.NaN()
}

// Predicted is a grid of one test set, together with the fits behind its scores.
type Predicted struct {
	*Grid
	TestCases []string // all that any fit has
	Fits      [][]Fit  // by cell, and then as its Values
}

// OnValuedCases scores each fit on the cases for which it has a value. It gives nil unless the grid is one test set,
// with the predictions of every fit.
func (g *Grid) OnValuedCases() *Predicted {
	if len(g.Replicates) != 1 || len(g.Cells) == 0 {
		return nil
	}
	mended := *g
	mended.Cells = make([]*Cell, len(g.Cells))
	p := &Predicted{Grid: &mended, Fits: make([][]Fit, len(g.Cells))}
	bySplit := make([]record.Table[string], len(g.Splits))
	var all record.Table[string]
	for i, stored := range g.Cells {
		c := *stored
		c.Values, c.Evidence = nil, nil
		for _, split := range c.At {
			f := g.ReadFit(stored, split)
			if f.Cases == nil {
				return nil
			}
			for _, id := range f.Cases {
				all.Add(id)
				bySplit[split].Add(id)
			}
			valued, _ := f.Valued(g.Metric.Name)
			has := setOf(valued)
			f = f.On(func(id string) bool { return has[id] })
			p.Fits[i], c.Values = append(p.Fits[i], f), append(c.Values, f.score(g.Metric.Name))
			c.Evidence = append(c.Evidence, f.evidence) // a failed score has none of its own
		}
		mended.Cells[i] = &c
	}
	for i := range bySplit {
		if len(bySplit[i].Rows) < len(all.Rows) { // the splits are folds
			return nil
		}
	}
	p.TestCases = Sorted(all.Rows)
	return p
}

// OnCases takes some of the cells, and scores them on some of the cases.
func (p *Predicted) OnCases(models []record.Model, cases []string) *Predicted {
	g, keep := *p.Grid, setOf(cases)
	g.Cells, g.Beside, g.byName = nil, nil, map[record.Model]int{}
	part := &Predicted{Grid: &g, TestCases: cases}
	for i, whole := range p.Cells {
		if !slices.Contains(models, whole.Model) {
			continue
		}
		c, fits := *whole, slices.Clone(p.Fits[i])
		c.Values = make([]float64, len(fits))
		for j := range fits {
			fits[j] = fits[j].On(func(id string) bool { return keep[id] })
			c.Values[j] = fits[j].score(g.Metric.Name)
		}
		g.byName[c.Model], g.Cells, part.Fits = len(g.Cells), append(g.Cells, &c), append(part.Fits, fits)
	}
	return part
}
