package infer

import (
	"ceteris/query/audit"
	"ceteris/query/contrast"
	"ceteris/query/setting"
	"ceteris/stats/metric"
	"ceteris/store/record"
)

// Verdict reads a row's interval in the metric's direction.
type Verdict string

// The verdicts on a difference, then those on a margin, which also use Inconclusive and NotTested.
const (
	Better       Verdict = "better"
	Worse        Verdict = "worse"
	Differs      Verdict = "differs"
	Inconclusive Verdict = "inconclusive"
	Identical    Verdict = "identical"
	NotTested    Verdict = "not_tested"

	Equivalent    Verdict = "equivalent"
	NonInferior   Verdict = "non_inferior"
	ExceedsMargin Verdict = "exceeds_margin"
)

// Group is the metric and condition that a row belongs to. Rows come sorted by both.
type Group struct {
	Metric    string
	Better    metric.Direction
	Units     string // "" if unknown
	Condition record.Condition
}

// Caveat is a warning that travels with a row.
type Caveat struct {
	Code string
	Note setting.Text // a footnote for people, which says what to do
}

// Estimate is one row of a comparison: the mean over replicates of one side minus the other.
type Estimate struct {
	Group
	contrast.Label

	Replicates    int
	Mean          float64 // Estimate is Mean − MeanReference
	MeanReference float64
	Estimate      float64
	SDDiff        float64
	StdError      float64
	ConfLow       float64 // the bootstrap's ends can be infinite
	ConfHigh      float64
	Statistic     float64
	DF            float64
	PValue        float64
	PHolm         float64
	Pseudomedian  float64 // Wilcoxon only
	// Wins, Ties and Losses count Differences in the metric's direction.
	Wins, Ties, Losses int
	Verdict            Verdict
	FailsHolm          bool // the verdict would not survive Holm's adjustment
	Cases              audit.Cases
	Caveats            []Caveat

	Margin MarginTest // if Settings.Margin is set
	Drop   Dropped    // if gaps were allowed

	// Differences are what was summarised: one to a replicate, or for CorrectedT one to a split.
	Differences []float64
	Labels      []string // of Differences
	Flagged     []int    // indexes of the Differences that a caveat names
}

// MarginTest compares an estimate with the margin.
type MarginTest struct {
	Low, High        float64 // the 1−2α interval
	PNonInferior     float64
	PEquivalent      float64
	Verdict          Verdict
	ReplicatesNeeded int // 0 if no number would do
}

// Dropped is what a row left out.
type Dropped struct {
	Count                    int // of replicates or of splits, whichever may be dropped
	By                       []record.Model
	EstimateMin, EstimateMax float64 // NaN for rankings
}

// harm is the sign of a difference that is a change for the worse.
func (g Group) harm() float64 {
	if g.Better == metric.Higher {
		return -1
	}
	return 1
}
