package grid

import (
	"maps"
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
	// Places gives each case's index among the TestCases of a Predicted.
	Places []int32

	evidence, definition int32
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
	f := Fit{Cases: source.Cases(evidence.Cases), evidence: all[i].Evidence, definition: all[i].Definition}
	if evidence.Truth != "" {
		f.Columns = source.Columns(evidence.Truth)
	}
	f.Outcomes, f.Positive = len(f.Columns), all[i].Positive
	f.Columns = slices.Concat(f.Columns, source.Columns(all[i].Data))
	return f
}

// Valued says, for each of the fit's cases, whether it has what a metric needs.
func (f Fit) Valued(metricName string) []bool {
	needed := slices.DeleteFunc(slices.Clone(f.Columns), func(c metric.Column) bool {
		return c.Name == metric.Cluster || c.Name == metric.Loss || strings.HasPrefix(c.Name, metric.ScorePrefix)
	})
	for i, c := range f.Columns {
		if c.Name == metric.ScorePrefix+metricName || c.Name == metric.Loss && metricName == metric.Loss {
			needed = f.Columns[i : i+1]
		}
	}
	valued := make([]bool, len(f.Cases))
	for i := range valued {
		valued[i] = !slices.ContainsFunc(needed, func(c metric.Column) bool { return math.IsNaN(c.Values[i]) })
	}
	return valued
}

// on is the fit on those of its cases that keep accepts, by their index in it.
func (f Fit) on(keep func(i int) bool) Fit {
	kept := make([]int32, 0, len(f.Cases))
	for i := range f.Cases {
		if keep(i) {
			kept = append(kept, int32(i))
		}
	}
	f.Cases, f.Places, f.Columns = permute(f.Cases, kept), permute(f.Places, kept), slices.Clone(f.Columns)
	for j, c := range f.Columns {
		f.Columns[j].Values = permute(c.Values, kept)
		dropUnusedLabels(&f.Columns[j])
	}
	return f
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
	c.Values = slices.Clone(c.Values)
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
	mended.Cells, mended.Definitions = make([]*Cell, len(g.Cells)), map[int32]record.Definition{}
	p := &Predicted{Grid: &mended, Fits: make([][]Fit, len(g.Cells))}
	ids := map[record.Digest][]string{} // most fits have the same
	for i, c := range g.Cells {
		for _, split := range c.At {
			f := g.ReadFit(c, split)
			if f.Cases == nil {
				return nil
			}
			p.Fits[i], ids[g.Evidence[f.evidence].Cases] = append(p.Fits[i], f), f.Cases
		}
	}
	places := p.placeCases(ids)
	tested := make([][]bool, len(g.Splits)) // by any fit on the split
	for split := range tested {
		tested[split] = make([]bool, len(p.TestCases))
	}
	for i, stored := range g.Cells {
		c := *stored
		c.Values, c.Evidence, c.Definitions = nil, nil, nil // a failed score records none of these, but its fit does
		for j, f := range p.Fits[i] {
			f.Places = places[g.Evidence[f.evidence].Cases]
			for _, place := range f.Places {
				tested[c.At[j]][place] = true
			}
			valued := f.Valued(g.Metric.Name)
			p.Fits[i][j] = f.on(func(i int) bool { return valued[i] })
			c.Values, c.Evidence = append(c.Values, p.Fits[i][j].score(g.Metric.Name)), append(c.Evidence, f.evidence)
			if c.Definitions = append(c.Definitions, f.definition); f.definition != 0 {
				mended.Definitions[f.definition] = g.Design.Study.Definitions[f.definition]
			}
		}
		mended.Cells[i] = &c
	}
	if slices.ContainsFunc(tested, func(cases []bool) bool { return slices.Contains(cases, false) }) {
		return nil // the splits are folds
	}
	return p
}

// placeCases sets TestCases to the union of some sets, and gives the place in it of each set's cases.
func (p *Predicted) placeCases(sets map[record.Digest][]string) map[record.Digest][]int32 {
	p.TestCases = slices.Concat(slices.Collect(maps.Values(sets))...)
	slices.Sort(p.TestCases)
	p.TestCases = slices.Compact(p.TestCases)
	places := map[record.Digest][]int32{}
	for digest, ids := range sets {
		own := make([]int32, len(ids))
		for i, id := range ids {
			place, _ := slices.BinarySearch(p.TestCases, id)
			own[i] = int32(place)
		}
		places[digest] = own
	}
	return places
}

// OnCases takes some of the cells, and scores them on the TestCases that keep marks.
func (p *Predicted) OnCases(models []record.Model, keep []bool) *Predicted {
	g := *p.Grid
	g.Cells, g.Beside, g.byName = nil, nil, map[record.Model]int{}
	part := &Predicted{Grid: &g, TestCases: p.TestCases}
	for i, whole := range p.Cells {
		if !slices.Contains(models, whole.Model) {
			continue
		}
		c, fits := *whole, slices.Clone(p.Fits[i])
		c.Values = make([]float64, len(fits))
		for j, f := range fits {
			fits[j] = f.on(func(i int) bool { return keep[f.Places[i]] })
			c.Values[j] = fits[j].score(g.Metric.Name)
		}
		g.byName[c.Model], g.Cells, part.Fits = len(g.Cells), append(g.Cells, &c), append(part.Fits, fits)
	}
	return part
}
