// Package example makes small results by hand, so that each kind of output can be tested on values.
package example

import (
	"strings"
	"testing"

	"ceteris/cmd/internal/present/display"
	"ceteris/query"
	"ceteris/stats/metric"
	"ceteris/store/record"
)

var (
	families   = []string{"lm", "rf"}
	strategies = []string{"clin", "early", "late"}
	sizes      = []string{"50", "200"}
	metrics    = []query.Group{{Metric: "auc", Better: metric.Higher}, {Metric: "brier", Better: metric.Lower}}
)

// means has a row for each metric, size and family, in that order, and a column for each strategy.
var means = [][3]float64{
	{0.60, 0.70, 0.65}, {0.62, 0.66, 0.72}, {0.64, 0.78, 0.71}, {0.66, 0.74, 0.80},
	{0.20, 0.22, 0.18}, {0.21, 0.19, 0.17}, {0.16, 0.15, 0.14}, {0.13, 0.12, 0.11},
}

func context() query.Context {
	return query.Context{Benchmark: record.DefaultLabel, Factors: []string{"n"}, Order: query.Order{}}
}

// Cells has two metrics, two sizes, two families and three strategies. Each cell has four replicates, two of them 0.01
// below its mean and two 0.01 above, and an interval of 0.02 on each side.
func Cells() *query.Cells {
	c := &query.Cells{Context: context(), Confidence: 0.95}
	for i, row := range means {
		group := metrics[i/4]
		group.Condition = record.Condition{{Name: "n", Value: sizes[i/2%2]}}
		for j, mean := range row {
			c.Rows = append(c.Rows, query.CellSummary{
				Group: group, Model: record.Model{Family: families[i%2], Strategy: strategies[j],
					NoiseBlock: record.NoNoise},
				Replicates: 4, Complete: 4, Scores: 4, Mean: mean, SD: 0.012, MCSE: 0.006, ConfLow: mean - 0.02,
				ConfHigh: mean + 0.02, Values: []float64{mean - 0.01, mean - 0.01, mean + 0.01, mean + 0.01},
			})
		}
	}
	return c
}

// Contrasts subtracts clin from the other Cells. Every row is inconclusive.
func Contrasts() *query.Comparisons {
	c := &query.Comparisons{Context: context(), Kind: query.Contrast, Across: query.Strategies}
	c.Method, c.Confidence, c.Adjust = query.T, 0.95, query.Holm
	cells := Cells().Rows
	for i, cell := range cells {
		if i%3 == 0 {
			continue
		}
		e := query.Estimate{
			Group: cell.Group, Method: query.T, Replicates: 4, Mean: cell.Mean, MeanReference: cells[i-i%3].Mean,
			Verdict: query.Inconclusive, PValue: 0.2, PAdjusted: 1, Tests: 8,
		}
		e.Model, e.Baseline, e.Estimate = cell.Model, strategies[0], e.Mean-e.MeanReference
		e.ConfLow, e.ConfHigh = e.Estimate-0.2, e.Estimate+0.2
		e.Differences = []float64{e.Estimate - 0.1, e.Estimate, e.Estimate, e.Estimate + 0.1}
		c.Rows = append(c.Rows, e)
	}
	return c
}

// Vocabulary is the labels of these results.
func Vocabulary() map[string][]string {
	return map[string][]string{
		"family": families, "strategy": strategies, "n": sizes, "metric": {"auc", "brier"},
		"noise_block": {record.NoNoise},
	}
}

// Display is a display file for these results, given its rows after the header.
func Display(t *testing.T, rows ...string) *display.File {
	t.Helper()
	f, err := display.Parse("names.csv", strings.NewReader("name,label,show,class,color\n"+strings.Join(rows, "\n")+
		"\n"))
	if err == nil {
		err = f.Bind(Vocabulary())
	}
	if err != nil {
		t.Fatal(err)
	}
	return f
}
