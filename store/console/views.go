package console

import (
	"database/sql/driver"
	"math"
	"strings"

	"ceteris/stats"
)

// level is how finely a column divides a view's rows.
type level int

const (
	ofBlock  level = iota // a metric in a condition
	ofSeries              // a cell, or a cell and its baseline
	ofPlace               // a replicate, or a split
	levels
)

// part is one of the keys that make up a row's labels.
type part int

const (
	blockKey part = iota
	cellKey
	baselineKey
	placeKey
	parts
)

// Positions in the keys.
const (
	benchmarkSlot, metricSlot, conditionSlot = 0, 1, 2
	familySlot, strategySlot, noiseSlot      = 0, 1, 2
	replicateSlot, splitSlot                 = 0, 1
)

// column is a label, found by its part and slot, or a value that is computed from a row.
type column struct {
	declaration string
	part        part
	slot        int
	usual       float64 // how many labels a study has if it has several, for the query planner
	compute     func(r *rows, i int32) driver.Value
	stored      bool // only the stored view has it
}

func (c *column) isLabel() bool { return c.usual > 0 }

func (c *column) level() level { return [parts]level{ofBlock, ofSeries, ofSeries, ofPlace}[c.part] }

var (
	benchmarkColumn = column{declaration: "benchmark TEXT", part: blockKey, slot: benchmarkSlot, usual: 2}
	metricColumn    = column{declaration: "metric TEXT COLLATE NOCASE", part: blockKey, slot: metricSlot, usual: 2}
	conditionColumn = column{declaration: "condition TEXT", part: blockKey, slot: conditionSlot, usual: 20}
	familyColumn    = column{declaration: "family TEXT", part: cellKey, slot: familySlot, usual: 5}
	strategyColumn  = column{declaration: "strategy TEXT", part: cellKey, slot: strategySlot, usual: 4}
	noiseColumn     = column{declaration: "noise_block TEXT", part: cellKey, slot: noiseSlot, usual: 2}
	baselineColumn  = column{declaration: "baseline TEXT", part: baselineKey, slot: strategySlot, usual: 3}
	replicateColumn = column{declaration: "replicate TEXT", part: placeKey, slot: replicateSlot, usual: 100}
	splitColumn     = column{declaration: "split TEXT", part: placeKey, slot: splitSlot, usual: 5}
)

// valueColumn leaves it to SQLite to turn NaN into NULL.
func valueColumn(name string) column {
	return column{declaration: name + " REAL", compute: func(r *rows, i int32) driver.Value { return r.values[i] }}
}

func countColumn(name string) column {
	return column{declaration: name + " INTEGER", compute: func(r *rows, i int32) driver.Value { return r.counts[i] }}
}

// packedView is a view that is computed from the packed scores.
type packedView struct {
	name    string
	columns []column
	paired  bool // a series is a cell and a baseline
	twin    bool // the file stores a view of this name, with the same rows
	rows    func(s *blockScores, cell, baseline int32) *rows
}

var packedViews = []*packedView{
	{
		name: "scores", twin: true,
		columns: []column{
			benchmarkColumn, conditionColumn, replicateColumn, splitColumn, familyColumn, strategyColumn, noiseColumn,
			metricColumn, valueColumn("value"),
			{declaration: "status", compute: status}, {declaration: "run INTEGER", stored: true},
		},
		rows: func(s *blockScores, cell, _ int32) *rows { return &s.byCell[cell] },
	},
	{
		name: "replicate_means", twin: true,
		columns: []column{
			benchmarkColumn, conditionColumn, replicateColumn, familyColumn, strategyColumn, noiseColumn,
			metricColumn, valueColumn("value"), countColumn("splits"),
			{declaration: "failed INTEGER", compute: func(r *rows, i int32) driver.Value { return r.failed[i] }},
		},
		rows: replicateMeans,
	},
	{
		name: "cell_means",
		columns: []column{
			benchmarkColumn, conditionColumn, familyColumn, strategyColumn, noiseColumn,
			metricColumn, countColumn("replicates"), valueColumn("mean"),
		},
		rows: cellMean,
	},
	{
		name: "differences", paired: true,
		columns: []column{
			benchmarkColumn, metricColumn, conditionColumn, replicateColumn, familyColumn, noiseColumn,
			strategyColumn, baselineColumn, valueColumn("difference"),
		},
		rows: differences,
	},
}

func (v *packedView) declaration() string {
	columns := make([]string, len(v.columns))
	for i, c := range v.columns {
		columns[i] = c.declaration
	}
	return "CREATE TABLE x (" + strings.Join(columns, ", ") + ")"
}

func status(r *rows, i int32) driver.Value {
	if math.IsNaN(r.values[i]) {
		return "failed"
	}
	return "ok"
}

func replicateMeans(s *blockScores, cell, _ int32) *rows {
	r := &rows{places: &s.frame.replicates}
	for replicate, values := range s.byReplicate(cell) {
		var failed int64
		for _, value := range values {
			if math.IsNaN(value) {
				failed++
			}
		}
		r.at, r.values = append(r.at, replicate), append(r.values, stats.Mean(values))
		r.counts, r.failed = append(r.counts, int64(len(values))), append(r.failed, failed)
	}
	return r
}

// cellMean counts the replicates that a cell has, and averages those that it has whole.
func cellMean(s *blockScores, cell, _ int32) *rows {
	var replicates int64
	var means []float64
	for replicate, values := range s.byReplicate(cell) {
		if replicates++; s.isComplete(replicate, values) {
			means = append(means, stats.Mean(values))
		}
	}
	return &rows{at: []int32{0}, values: []float64{stats.Mean(means)}, counts: []int64{replicates}}
}

// differences has a row for each replicate of the block, so that a gap shows as NULL.
func differences(s *blockScores, cell, baseline int32) *rows {
	var sides [2][][]float64 // by replicate; nil unless complete
	for side, cell := range []int32{cell, baseline} {
		sides[side] = make([][]float64, len(s.needed))
		for replicate, values := range s.byReplicate(cell) {
			if s.isComplete(replicate, values) {
				sides[side][replicate] = values
			}
		}
	}
	r := &rows{places: &s.frame.replicates, at: s.replicates, values: make([]float64, len(s.replicates))}
	var bySplit []float64
	for i, replicate := range s.replicates {
		left, right := sides[0][replicate], sides[1][replicate]
		bySplit = bySplit[:0]
		for split := range min(len(left), len(right)) {
			bySplit = append(bySplit, left[split]-right[split])
		}
		r.values[i] = stats.Mean(bySplit) // NaN for none
	}
	return r
}
