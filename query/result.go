// Package query answers questions. It settles what was asked from the settings and the plan, and
// calls the stages in turn: grid loads, audit refuses, contrast weighs and infer estimates.
// It prints nothing. In its results an undefined number is NaN, never 0.
package query

import (
	"slices"

	"ceteris/query/audit"
	"ceteris/query/contrast"
	"ceteris/store"
	"ceteris/store/advice"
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
	Blocks             Kind = "blocks"
	Decomposition      Kind = "decomposition"
	Pairwise           Kind = "pairwise"
)

// The questions that are no single comparison.
const (
	wholeReport Kind = "report"
	description Kind = "cells"
	checkOnly   Kind = "check"
)

// Between reports a difference of differences, which has no good or bad side.
func (k Kind) Between() bool { return k == Interaction || k == PenaltyInteraction }

// Context is what every result says about how it was asked.
type Context struct {
	Benchmark string
	Factors   []string // names of the factors in the rows' conditions, in order, those from --by included
	Selection []advice.Choice
	Drop      Unit
	// Settings are those in force, typed or planned, apart from the selection.
	Settings             []Stated
	Uncrossed, OwnSplits bool
	// Versus is the family of the one model with which contrasts compare all others, or "" if they hold the family
	// fixed.
	Versus    string
	OnFailure string // what a failed fit is scored as, as it was given; "" if it stays failed
	Groups    contrast.Groups
	// Notes are whole sentences on what was left out: strategies without a noise block, replicates
	// that only other cells have, pooled attributes.
	Notes []advice.Text
	Plan  *PlanUse // nil without a plan
	// Order is that of the selection and the plan, for people. The rows are not in it.
	Order Order
	// Vocabulary, if it was asked for, lists every label of the benchmark by its factor or role, whatever is selected.
	Vocabulary map[string][]string
}

// Asked is the context of any result that embeds it.
func (c Context) Asked() Context { return c }

// Stated is a setting with its value: a string, a []string or, for a switch, a bool.
type Stated struct {
	Name  advice.Name
	Value any
}

// PlanUse says how a question relates to the benchmark's plan.
type PlanUse struct {
	At            string // when the plan in force was stored
	Amendments    int
	BeforeResults bool          // the plan in force was stored before the first result
	MarginPlanned bool          // every margin in use stood in the plan before the first result
	Departures    []advice.Text // clauses such as "margin is 0.1, planned 0.05"
}

// Comparisons is the answer to contrast, interaction, penalty, blocks or decompose.
type Comparisons struct {
	Context
	Inference
	Kind Kind
	// Across is what differs between the two terms: Strategies for a plain contrast, Families for
	// a plain interaction, or else a factor's name or NoiseBlocks.
	Across Axis
	Rows   []Estimate
	// BestOf lists the candidates, if each row's baseline is whichever of them is best.
	BestOf []string
	// Summaries join the Rows over the levels of Averaged, or along Trend. Those of one metric are a family of their
	// own.
	Summaries  []Estimate
	Averaged   []contrast.Dimension
	Trend      contrast.Dimension
	TrendScale string
	Overall    []OverallTest // of interactions among three or more
}

// WholeModels reports contrasts with one model, which hold neither the family nor the strategy fixed.
func (c *Comparisons) WholeModels() bool { return c.Kind == Contrast && c.Versus != "" }

// Directed reports whether any of the compared metrics has a better side.
func (c *Comparisons) Directed() bool {
	for i := range c.Rows {
		if c.Rows[i].Directed() {
			return true
		}
	}
	return slices.ContainsFunc(c.Overall, OverallTest.Directed)
}

// Rankings is the answer to rank.
type Rankings struct {
	Context
	Inference // of the pairs
	Of        Axis
	Rankings  []Ranking
}

// Cells is the answer to cells: what is stored, compared with nothing.
type Cells struct {
	Context
	Rows       []CellSummary
	Confidence float64
	Partial    bool   // a replicate counts with whichever splits its cell has
	Scale      Scale  // "" for the scores as they are. The rows' directions are those of the scale.
	Gaps       []Gaps // if they were audited, and gaps were allowed
	AnyJudged  bool   // some row is Judged
}

// CellSummary counts one cell's scores and describes its replicates.
type CellSummary struct {
	Group
	record.Model
	Replicates        int // with any score
	Complete          int // replicates with a result on every split that a selected cell has
	Scores            int // failures included; 0 if the cell was never run
	Failed            int
	Missing           int
	Mean              float64
	SD                float64
	MCSE              float64
	ConfLow, ConfHigh float64
	Values            []float64 // its mean in each replicate that counts
	Doubts            []Caveat  // known only if it was scaled, or MayBeBest was asked for
	// Judged is set if MayBeBest was asked for, and the condition passed the audit with no doubt raised.
	Judged, MayBeBest bool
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
	Blocks              *Comparisons
	Penalties           *Comparisons
	PenaltyInteractions *Comparisons
	Rankings            *Rankings
	Coverage            audit.Coverage
	Metrics             []store.Metric // those selected
	Runs                []store.Run    // those standing
}
