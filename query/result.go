// Package query turns questions into comparisons, has them audited, and estimates them.
// It prints nothing. In its results an undefined number is NaN, never 0.
package query

import (
	"ceteris/query/audit"
	"ceteris/stats/metric"
	"ceteris/store"
	"ceteris/store/record"
)

// Kind is the question that a comparison answers.
type Kind string

// The kinds of comparison.
const (
	Contrast           Kind = "contrast"
	Interaction        Kind = "interaction"
	Penalty            Kind = "penalty"
	PenaltyInteraction Kind = "penalty interaction"
	Decomposition      Kind = "decomposition"
	Pairwise           Kind = "pairwise"
)

// Axis is what a comparison or ranking varies.
type Axis string

// The axes.
const (
	Families   Axis = "family"
	Strategies Axis = "strategy"
	AllCells   Axis = "cell"
)

// Method is a way to get from paired differences to an interval and a p-value.
type Method string

// The methods.
const (
	T          Method = "t"
	Bootstrap  Method = "bootstrap"
	Wilcoxon   Method = "wilcoxon"
	CorrectedT Method = "corrected-t"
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

// Unit is what an incomplete comparison may leave out.
type Unit string

// The units. With neither, a gap refuses.
const (
	Replicates Unit = "replicates"
	Splits     Unit = "splits"
)

// Inference says how differences are summarised.
type Inference struct {
	Method     Method
	Confidence float64
	Margin     float64 // 0 for none
	Resamples  int
	Seed       uint64
	Folds      int // for CorrectedT; 0 to use the recorded sizes
}

// Context is what every result says about how it was asked.
type Context struct {
	Benchmark string
	Factors   []string // names of the factors in the rows' conditions, in order, those from --by included
	Selection string   // the selecting flags, as they can be pasted; "" if there were none
	Drop      Unit
	// Notes are whole sentences on what was left out: strategies without a noise block, replicates
	// that only other cells have, pooled attributes.
	Notes []string
	Plan  *PlanUse // nil without a plan
}

// PlanUse says how a question relates to the benchmark's plan.
type PlanUse struct {
	At            string // when the plan in force was stored
	Amendments    int
	BeforeResults bool     // the plan in force was stored before the first result
	MarginPlanned bool     // the margin in use stood in the plan before the first result
	Departures    []string // clauses such as "margin is 0.1, planned 0.05"
}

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
	Note string // a footnote for people, which says what to do
}

// Estimate is one row of a comparison: the mean over replicates of one term minus another.
//
//	kind                  Baseline                Versus
//	Contrast              strategy (or family)
//	Interaction           strategy                family
//	Penalty               "none"
//	PenaltyInteraction    "none"                  family (or strategy)
//	Decomposition         strategy                family
//	Pairwise                                      the other cell, family or strategy
type Estimate struct {
	Group
	record.Model
	Baseline string
	Versus   string
	Part     string // of a Decomposition: total, strategy or family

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

	Margin MarginTest // if Inference.Margin is set
	Drop   Dropped    // if Context.Drop is set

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
	Count                    int // in units of Context.Drop
	By                       []record.Model
	EstimateMin, EstimateMax float64 // NaN for rankings
}

// Comparisons is the answer to contrast, interaction, penalty or decompose.
type Comparisons struct {
	Context
	Inference
	Kind Kind
	// Across is what differs between the two terms: Strategies for a plain contrast, Families for
	// a plain interaction.
	Across  Axis
	Rows    []Estimate
	Overall []OverallTest // of interactions among three or more
}

// OverallTest asks whether one contrast or penalty differs at all among three or more families (or
// strategies): repeated-measures F with the Greenhouse–Geisser correction.
type OverallTest struct {
	Group
	record.Model // the role that varies is empty
	Baseline     string
	Levels       int
	Replicates   int
	Statistic    float64
	DF1, DF2     float64 // corrected
	Epsilon      float64
	PValue       float64
	Caveats      []Caveat
}

// Rankings is the answer to rank.
type Rankings struct {
	Context
	Inference // of the pairs
	Of        Axis
	Rankings  []Ranking
}

// Ranking orders some cells of one condition by their mean rank over replicates.
type Ranking struct {
	Group
	Within     record.Model // the roles that are ranked are empty
	Replicates int
	Entries    []Ranked // best first
	Statistic  float64  // Friedman's, corrected for ties
	DF         float64
	PValue     float64
	Pairs      []Estimate // PHolm adjusts over this ranking's pairs
	// Cliques are the longest stretches of Entries, as first and last index, in which no pair is
	// shown to differ after Holm's adjustment.
	Cliques [][2]int
	Cases   audit.Cases
	Caveats []Caveat
	Drop    Dropped
}

// Ranked is one cell's standing.
type Ranked struct {
	record.Model
	Mean     float64
	MeanRank float64 // 1 is best
}

// Cells is the answer to cells: what is stored, compared with nothing.
type Cells struct {
	Context
	Rows []CellSummary
}

// CellSummary counts one cell's scores and describes its complete replicates.
type CellSummary struct {
	Group
	record.Model
	Replicates int // with any score
	Complete   int // replicates with a result on every split that a selected cell has
	Scores     int // failures included; 0 if the cell was never run
	Failed     int
	Missing    int
	Mean       float64
	SD         float64
	MCSE       float64
}

// Checked is the answer to check.
type Checked struct {
	Cells                   // every cell of the grids audited
	Coverage audit.Coverage // over all of them
	Refusal  *audit.Refusal // nil if they passed
}

// Report is every part that applies to a selection. A part that does not apply is nil.
type Report struct {
	Context
	Inference
	Cells               *Cells
	Contrasts           *Comparisons
	Interactions        *Comparisons
	Penalties           *Comparisons
	PenaltyInteractions *Comparisons
	Rankings            *Rankings
	Coverage            audit.Coverage
	Runs                []store.Run // those standing
}
