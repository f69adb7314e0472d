// Package diagnose looks for signs that scores are not what they claim to be: a seed that never changed, a stand-in
// for a failed fit, one data set split again and again.
//
// Most of these signs withhold a verdict, and a check that fires on honest scores teaches users to override them all.
// So each rule is short, and stays silent when chance could explain what it sees. Every threshold has a name and a test
// on either side of it, and docs/doubts.md gives the rates of false alarms on simulated and on published scores.
//
// No function changes its input or words a message, and all are safe for concurrent use.
package diagnose

import (
	"math"
	"slices"

	"ceteris/stats/metric"
)

// coincidence is the chance below which a pattern is taken to have a cause.
const coincidence = 1e-4

// Study is the scores of one metric in one condition.
type Study struct {
	Cells    [][]float64 // by cell, then by split; NaN is a gap
	Starts   []int       // replicate r has the splits from Starts[r] up to Starts[r+1]
	Metric   metric.Traits
	Outcomes []metric.Column // of the one test set, if its cases are the sample
}

// Signs is what one cell's own scores show. A zero field means that its sign was not seen.
type Signs struct {
	Repeat      Repeat
	Copy        Copy
	BelowChance bool
	Mean        float64 // of the scores that are not stand-ins
	Scale       Scale
}

// Signs examines a cell. An ordinary one is cleared in two passes over its scores.
func (s Study) Signs(cell int) (signs Signs) {
	scores := s.Cells[cell]
	if mayRepeat(scores, 2) {
		// Stand-ins would also pass for copies, and pull the mean below chance.
		if signs.Repeat = s.repeated(scores); signs.Repeat.Count > 0 && !signs.Repeat.Degenerate {
			scores = slices.Clone(scores)
			for i, v := range scores {
				if v == signs.Repeat.Value {
					scores[i] = math.NaN()
				}
			}
		}
		signs.Copy = s.copies([][]float64{scores})
	}
	signs.Scale = s.scaleOf(scores)
	if s.Metric.Concordance && !signs.Scale.isMixed() {
		signs.Mean, signs.BelowChance = s.belowChance(cell, scores)
	}
	return signs
}

func (s Study) replicates() int { return max(0, len(s.Starts)-1) }

// of returns the part of some scores that belongs to a replicate.
func (s Study) of(scores []float64, r int) []float64 { return scores[s.Starts[r]:s.Starts[r+1]] }

// replicateMeans averages each replicate over the scores that it has, and gives NaN if it has none.
func (s Study) replicateMeans(scores []float64) []float64 {
	means := make([]float64, s.replicates())
	for r := range means {
		means[r] = meanOf(s.of(scores, r))
	}
	return means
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

// distinct returns the different values of x in ascending order, without gaps. It reorders x.
func distinct(x []float64) []float64 {
	x = slices.DeleteFunc(x, math.IsNaN)
	slices.Sort(x)
	return slices.Compact(x)
}
