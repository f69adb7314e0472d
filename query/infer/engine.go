// Package infer turns audited matrices and contrasts into estimates and verdicts. It takes a whole
// family of rows at once, since what one row can claim depends on how many others were tested.
// It reads no flags and prints nothing. In its results an undefined number is NaN, never 0.
package infer

import (
	"sync"

	"ceteris/query/audit"
	"ceteris/query/contrast"
	"ceteris/query/internal/parallel"
	"ceteris/stats"
)

// Settings say how differences are summarised.
type Settings struct {
	Method     Method
	Confidence float64
	Margin     float64 // 0 for none
	Resamples  int
	Seed       uint64
	Folds      int // for CorrectedT; 0 to use the recorded sizes
}

// Engine estimates contrasts on one metric. It is safe for concurrent use.
type Engine struct {
	Settings
	conditions []condition
}

// condition is a matrix with what is worked out about it at most once.
type condition struct {
	*audit.Matrix
	group  Group
	labels []string // of the replicates
	// testOverTrain is the ratio of sizes in the corrected t.
	testOverTrain float64
	signs         lazy[[]Caveat] // that hold for every row
	cells         []cellSigns    // by column
}

// cellSigns is what one cell's own scores show.
type cellSigns struct{ always, asBaseline lazy[[]Caveat] }

// lazy is a value that is worked out when it is first needed.
type lazy[T any] struct {
	once  sync.Once
	value T
}

func (l *lazy[T]) get(compute func() T) T {
	l.once.Do(func() { l.value = compute() })
	return l.value
}

// New takes the matrices of one metric, in the order by which contrasts number their conditions.
func New(matrices []*audit.Matrix, s Settings) (*Engine, error) {
	e := &Engine{Settings: s, conditions: make([]condition, len(matrices))}
	for i, m := range matrices {
		c := &e.conditions[i]
		c.Matrix, c.cells = m, make([]cellSigns, len(m.Columns))
		c.group = Group{Metric: m.Metric.Name, Better: m.Metric.Better, Units: m.Units, Condition: m.Condition}
		c.labels = make([]string, len(m.Replicates))
		for j, r := range m.Replicates {
			c.labels[j] = r.Label
		}
		if s.Method == CorrectedT {
			if err := c.prepareCorrection(s.Folds); err != nil {
				return nil, err
			}
		}
	}
	return e, nil
}

// Family estimates contrasts that are read together, and adjusts over them.
func (e *Engine) Family(contrasts []contrast.Contrast) []Estimate {
	rows := make([]Estimate, len(contrasts))
	parallel.ForWith(len(rows), func(i int, s *scratch) { e.estimate(&rows[i], &contrasts[i], s) })
	adjust(rows, e.Confidence)
	return rows
}

// estimate takes a contrast from weights to a row.
func (e *Engine) estimate(row *Estimate, c *contrast.Contrast, s *scratch) {
	p := e.bind(c.Parts[0])
	d := p.differences(e.Method == CorrectedT, s)

	row.Label, row.Group, row.Cases = c.Label, p.group, audit.CasesOf(p.columns)
	row.Differences, row.Labels = d.values, d.labels
	if row.Replicates = len(d.values); e.Method == CorrectedT {
		row.Replicates = min(row.Replicates, 1)
	}
	row.Mean, row.MeanReference, row.Estimate = d.left, d.right, d.mean()
	for _, x := range d.values {
		switch harm := x * row.harm(); {
		case harm < 0:
			row.Wins++
		case harm > 0:
			row.Losses++
		default:
			row.Ties++
		}
	}
	constant := len(d.values) > 1 && stats.Constant(d.values, d.tolerances)
	e.infer(row, d, p.condition, constant, c.Directed)
	if p.Drop != "" {
		row.Drop = p.kept.Dropped
		row.Drop.EstimateMin, row.Drop.EstimateMax = p.bounds(row.Estimate)
	}
	row.Caveats = e.caveats(subject{part: p, row: row, contrast: c, n: len(d.values), constant: constant}, allCaveats)
}
