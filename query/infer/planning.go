package infer

import (
	"ceteris/query/parallel"
	"ceteris/stats"
)

const (
	// PlannedPower is the chance of a verdict that a planned number of replicates aims for.
	PlannedPower = 0.8
	// PilotConfidence is the level of the upper limit that stands for a pilot's SD. The SD itself is too low about
	// half of the time, and a study planned on it then lacks power.
	PilotConfidence = 0.8
)

// Detection is what a row, taken as a pilot, says of the size of a full study.
type Detection struct {
	Delta      Margin // the true difference that is to be shown; of size 0 if none applies
	Replicates int    // 0 if the row cannot say
}

// pilot is what the number of replicates for one test is worked out from.
type pilot struct {
	room float64 // how far the truth lies from the bound that is tested; 0 if nothing is to be planned
	sd   float64
}

// plansReplicates reports a measurement that is one list of differences, each from its own replicate.
func (e *Engine) plansReplicates(m measurement) bool {
	return e.OverReplicates() && !m.chosen && m.plain != nil && m.sd > 0
}

// replicates is the least number at which a one-sided t test, adjusted as one of so many, has PlannedPower.
// Holm's and the other steps may be kinder, but only if other rows have effects, which a plan cannot count on.
func (e *Engine) replicates(p pilot, pilotSize int, alpha float64, tests int) int {
	if p.room <= 0 {
		return 0
	}
	if e.Adjust != NoAdjustment {
		alpha /= float64(tests)
	}
	return stats.ReplicatesNeeded(p.room, stats.UpperSD(p.sd, pilotSize, PilotConfidence), alpha, PlannedPower)
}

// planReplicates follows the verdicts, since it needs the number of tests.
func (e *Engine) planReplicates(rows []Estimate, claims []claim) {
	if e.margin.Size == 0 && e.detect.Size == 0 {
		return
	}
	parallel.For(len(rows), func(i int) {
		row, c := &rows[i], &claims[i]
		row.Detect.Replicates = e.replicates(c.toDetect, c.units, e.alpha()/2, row.Tests)
		if c.margin == nil {
			return
		}
		needed := e.replicates(c.margin.toShowNoHarm, c.units, e.alpha(), row.Margin.Tests)
		if needed > 0 && row.Margin.Verdict == Inconclusive {
			// The formula knows nothing of the guard against skew. What the row has was not enough.
			needed = max(needed, c.units+1)
		}
		row.Margin.ReplicatesNeeded = needed
	})
}
