package infer

import (
	"slices"

	"ceteris/query/audit"
	"ceteris/query/contrast"
	"ceteris/stats/metric"
	"ceteris/store/advice"
	"ceteris/store/record"
)

// Group is the metric and condition that a row belongs to. Rows come sorted by both.
type Group struct {
	Metric    string
	Better    metric.Direction
	Units     string // "" if unknown
	Condition record.Condition
}

// Directed reports a metric that has a better side.
func (g Group) Directed() bool { return g.Better != metric.Neither }

// harm is the sign of a difference that is a change for the worse. It is 1 if there is none.
func (g Group) harm() float64 {
	if g.Better == metric.Higher {
		return -1
	}
	return 1
}

// Code names a caveat.
type Code string

// Caveat is a warning that travels with a row.
type Caveat struct {
	Code Code
	Note advice.Text // says what was seen, and what to do
	// Doubt is set if the numbers are probably not what they claim to be. Unless it is Accepted, it withholds the
	// verdict.
	Doubt, Accepted bool
}

// Withholds reports a doubt that was not accepted.
func (c Caveat) Withholds() bool { return c.Doubt && !c.Accepted }

// Withheld lists the codes of the doubts, among some caveats, that withhold a verdict.
func Withheld(caveats []Caveat) (codes []string) {
	for _, c := range caveats {
		if c.Withholds() && !slices.Contains(codes, string(c.Code)) {
			codes = append(codes, string(c.Code))
		}
	}
	return codes
}

// Estimate is one row of a comparison: the mean over replicates of one side minus the other.
type Estimate struct {
	Group
	contrast.Label

	Method        Method // as asked, unless this row needed another
	Replicates    int    // over conditions that differ in them, the fewest
	Fits          int    // the splits that it rests on; over conditions, the fewest
	Sample        Sample // if that is not the replicates or their splits
	Mean          float64
	MeanReference float64
	Estimate      float64 // Mean − MeanReference
	SDDiff        float64
	StdError      float64
	ConfLow       float64 // the bootstrap's ends can be infinite
	ConfHigh      float64
	Statistic     float64
	DF            float64
	PValue        float64
	PHolm         float64 // of PValue
	PAdjusted     float64 // what Verdict reads
	Tests         int     // how many rows PAdjusted is adjusted over
	Pseudomedian  float64 // Wilcoxon only
	// Wins, Ties and Losses count Differences in the metric's direction; if it has none, Wins are negative.
	Wins, Ties, Losses int
	Verdict            Verdict
	Consistency        Consistency // of an average
	Cases              audit.Cases
	Caveats            []Caveat

	Relative    Ratio // if Settings.Relative is set
	Margin      MarginTest
	Detect      Detection
	Drop        Dropped // if gaps were allowed
	Substituted int     // failed fits that were given a fallback's score

	// Differences are what was summarised: one to a replicate, or for CorrectedT one to a split. There are
	// none if the sample is cases, or if it joins conditions with different replicates.
	Differences []float64
	Labels      []string // of Differences
	Flagged     []int    // indexes of the Differences that a caveat names
}

// Withheld lists the doubts for which the row has no verdict.
func (row *Estimate) Withheld() []string { return Withheld(row.Caveats) }

func (row *Estimate) withheld() bool { return slices.ContainsFunc(row.Caveats, Caveat.Withholds) }

// Sample is the units of a jackknife.
type Sample struct {
	Size      int  // 0 if there was no jackknife
	Clustered bool // they are clusters, rather than test cases
	Cases     int  // 0 if they are clusters of replicates
	Seeds     int  // refits on those cases
}

// Ratio is an estimate as a percentage of its reference. The ends of its interval can be infinite.
type Ratio struct{ Percent, Low, High float64 }

// Dropped is what a row left out.
type Dropped struct {
	Count                    int // of replicates or of splits, whichever may be dropped
	By                       []record.Model
	Lost                     []string // the replicates of which a ranking keeps no split
	EstimateMin, EstimateMax float64  // NaN for rankings
}
