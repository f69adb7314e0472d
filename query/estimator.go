package query

import (
	"math"
	"slices"
	"sync"

	"ceteris/query/audit"
	"ceteris/query/grid"
	"ceteris/stats"
	"ceteris/stats/metric"
	"ceteris/store/record"
)

// estimator is the one engine behind every comparison. It can be made only from an audited grid.
type estimator struct {
	*grid.Grid
	Inference
	kind   Kind
	drop   Unit
	group  Group
	labels []string // of the replicates
	cells  map[record.Model]*cell
	// gridCaveats hold for every row of the grid.
	gridCaveats func() []Caveat
	// testOverTrain is the ratio of sizes in the corrected t.
	testOverTrain float64
}

// cell is what the engine needs of a cell, each part worked out at most once.
type cell struct {
	*grid.Cell
	values   []float64 // by split; NaN in a gap
	gaps     bool
	tally    func() audit.Tally
	repeated func() *Caveat
	oracle   func() *Caveat
}

func newEstimator(passed audit.Passed, kind Kind, inference Inference, drop Unit) (*estimator, error) {
	g := passed.Grid()
	e := &estimator{Grid: g, Inference: inference, kind: kind, drop: drop, group: groupOf(g), cells: make(map[record.Model]*cell, len(g.Cells))}
	e.labels = make([]string, len(g.Replicates))
	for i, r := range g.Replicates {
		e.labels[i] = r.Label
	}
	resultsOn := cached(g.ResultsOn)
	for _, stored := range g.Cells {
		c := &cell{Cell: stored, values: g.Dense(stored)}
		c.gaps = drop != "" && slices.ContainsFunc(c.values, math.IsNaN)
		c.tally = sync.OnceValue(func() audit.Tally { return audit.TallyOf(g, stored) })
		c.repeated = sync.OnceValue(func() *Caveat { return repeatedValue(c) })
		c.oracle = sync.OnceValue(func() *Caveat { return e.oracleBaseline(c, resultsOn) })
		e.cells[c.Model] = c
	}
	e.gridCaveats = sync.OnceValue(e.findGridCaveats)
	if e.Method == CorrectedT {
		return e, e.prepareCorrection()
	}
	return e, nil
}

func groupOf(g *grid.Grid) Group {
	return Group{Metric: g.Metric.Name, Better: g.Metric.Better, Units: audit.Units(g), Condition: g.Condition}
}

// cached remembers a function's answers. It is safe for concurrent use.
func cached[K comparable, V any](f func(K) V) func(K) V {
	var mutex sync.Mutex
	answers := map[K]V{}
	return func(key K) V {
		mutex.Lock()
		defer mutex.Unlock()
		answer, known := answers[key]
		if !known {
			answer = f(key)
			answers[key] = answer
		}
		return answer
	}
}

// harm is the sign of a difference that is a change for the worse.
func (g Group) harm() float64 {
	if g.Better == metric.Higher {
		return -1
	}
	return 1
}

func (e *estimator) estimateAll(comparisons []comparison) []Estimate {
	rows := make([]Estimate, len(comparisons))
	inParallel(len(rows), func(i int) { rows[i] = e.estimate(comparisons[i]) })
	return rows
}

// estimate takes a comparison from weights to a row.
func (e *estimator) estimate(c comparison) Estimate {
	models := c.models()
	together := c.together
	if together == nil {
		together = models
	}
	kept := e.keep(together)
	d := e.differences(c, kept)

	row := c.row
	row.Group, row.Cases, row.Differences, row.Labels = e.group, e.cases(models), d.values, d.labels
	if row.Replicates = len(d.values); e.Method == CorrectedT {
		row.Replicates = min(row.Replicates, 1)
	}
	row.Mean, row.MeanReference, row.Estimate = d.left, d.right, d.mean()
	for _, x := range d.values {
		switch harm := x * e.group.harm(); {
		case harm < 0:
			row.Wins++
		case harm > 0:
			row.Losses++
		default:
			row.Ties++
		}
	}
	constant := len(d.values) > 1 && stats.Constant(d.values, d.tolerances)
	e.infer(&row, d, constant)
	if e.drop != "" {
		row.Drop = kept.Dropped
		row.Drop.EstimateMin, row.Drop.EstimateMax = e.bounds(c, row.Estimate, kept)
	}
	row.Caveats = e.caveats(subject{row: &row, models: models, kept: kept, n: len(d.values), constant: constant}, allCaveats)
	return row
}

func (e *estimator) cases(models []record.Model) audit.Cases {
	var tally audit.Tally
	for _, m := range models {
		tally.Add(e.cells[m].tally())
	}
	return tally.Cases()
}
