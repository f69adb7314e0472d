// Package diagnose looks for signs that scores are not what they claim to be: a seed that never changed, a stand-in
// for a failed fit, one data set dealt again and again.
//
// Most of its findings withhold a verdict, and a check that cries wolf teaches users to override them all. So a
// detector first asks how easily honest scores, as coarse as these, would show the same pattern, and stays silent
// unless chance is a poor explanation even in a study of dozens of cells. The rules are heuristics: simulation sets
// their constants, and docs/error-rates.md gives the rates that result.
//
// No function changes its input or words a message, and all are safe for concurrent use. Each clears an ordinary
// cell in a pass or two, and does its careful work only on a suspect.
package diagnose

import (
	"math"

	"ceteris/stats/metric"
)

// coincidence is the chance, for one cell, below which a pattern is taken to have a cause.
const coincidence = 5e-5

// Study is the scores of one metric in one condition.
type Study struct {
	Cells  [][]float64 // by cell, then by split; NaN is a gap
	Starts []int       // replicate r has the splits from Starts[r] up to Starts[r+1]
	Metric Metric
}

func (s Study) replicates() int { return max(0, len(s.Starts)-1) }

// of returns the part of some scores that belongs to a replicate.
func (s Study) of(scores []float64, replicate int) []float64 {
	return scores[s.Starts[replicate]:s.Starts[replicate+1]]
}

// replicateMeans averages each replicate over the scores that it has, and gives NaN if it has none.
func (s Study) replicateMeans(scores []float64) []float64 {
	means := make([]float64, s.replicates())
	for r := range means {
		means[r] = meanOf(s.of(scores, r))
	}
	return means
}

// peers returns a few other cells, enough to show how this study's scores behave.
func (s Study) peers(cell int) [][]float64 {
	const enough = 8
	var peers [][]float64
	for i := 1; i < min(len(s.Cells), enough+1); i++ {
		peers = append(peers, s.Cells[(cell+i)%len(s.Cells)])
	}
	return peers
}

// Metric is what is known of the metric.
type Metric struct{ traits metric.Traits }

// MetricOf looks a metric up by name. Of an unknown one, only the direction is known.
func MetricOf(name string, better metric.Direction) Metric {
	traits := metric.TraitsOf(name)
	traits.Better = better
	return Metric{traits}
}

// meanOf skips gaps.
func meanOf(x []float64) float64 {
	var sum, n float64
	for _, v := range x {
		if !math.IsNaN(v) {
			sum, n = sum+v, n+1
		}
	}
	return sum / n
}

// bounded reports a metric that may be written as a percentage. A Brier score can reach 2.
func (m Metric) bounded() bool { return m.traits.High <= 2 }
