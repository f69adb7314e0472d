package audit

import (
	"iter"

	"ceteris/query/grid"
	"ceteris/store/record"
)

// Unit is what an incomplete comparison may leave out.
type Unit string

// The units. With none of them, a gap refuses.
const (
	Replicates Unit = "replicates"
	Splits     Unit = "splits"
	TestCases  Unit = "cases"
)

// DropUnits lists them.
var DropUnits = []Unit{Replicates, Splits, TestCases}

// liftsGaps reports whether missing and failed scores can be left out.
func (u Unit) liftsGaps() bool { return u == Replicates || u == Splits }

// Options are the only ways in which a user can change the audit.
type Options struct {
	Drop Unit
	// OwnSplits lets each cell have other splits within a replicate.
	OwnSplits    bool
	RequireCases bool
	// Cluster is a replicate attribute whose groups are the units of inference, and so no hidden condition.
	Cluster string
}

// rules each look at one grid. To add one, write it and list it here with its Code.
var rules = []func(*auditor){
	missingCells, missingScores, failedScores,
	onEachSplit(caseMismatch, truthMismatch, trainingMismatch, heldMismatch, leakage),
	ownSplitsAreSeeds, truthOfSharedCases,
	unitsMismatch, definitionMismatch, hiddenConditions, casesUnverified,
}

// Findings is what the audit found in one grid.
type Findings struct {
	grid    *grid.Grid
	options Options
	groups  []group
}

// group is some findings of one code. They are counted at once, and listed only as far as needed.
type group struct {
	code  Code
	count int
	leads iter.Seq[lead]
}

// lead is a finding whose detail, which may need case ids from the warehouse, is not yet worded.
type lead struct {
	Finding
	detail func() string
	// alike words a label that was probably meant, if there is one. It may be nil.
	alike func() string
	// attribute is the column behind a hidden condition, and isID says that it seems to name groups of replicates.
	attribute string
	isID      bool
	groups    int // how many values it has
	// example is set if the split is only the first of any number that have the fault.
	example bool
}

// Grid audits a grid. It passes if the findings are nil.
func Grid(g *grid.Grid, options Options) (*Matrix, *Findings) {
	a := &auditor{Grid: g, Options: options}
	if (a.Drop != "" || a.OwnSplits) && g.Sparse() {
		a.Drop, a.OwnSplits = "", false
	}
	if a.Drop == TestCases {
		if a.predicted = g.OnValuedCases(); a.predicted != nil {
			a.Grid = a.predicted.Grid
		} else {
			a.Drop = ""
		}
	}
	for _, rule := range rules {
		rule(a)
	}
	if len(a.groups) > 0 {
		return nil, &Findings{grid: g, options: options, groups: a.groups}
	}
	return newMatrix(a.Grid, a.Options, a.predicted), nil
}

type auditor struct {
	*grid.Grid
	Options
	groups    []group
	predicted *grid.Predicted // if cases may be left out
	// sameTruth remembers pairs of outcome vectors that were found to differ only by rounding.
	sameTruth map[[2]record.Digest]bool
}

// everywhere stands for the split of a finding that has none.
const everywhere = -1

// at begins a finding about a model on a split.
func (a *auditor) at(code Code, model record.Model, split int32, detail func() string) lead {
	l := lead{Finding: Finding{Code: code, Metric: a.Metric.Name, Condition: a.Condition, Model: model}, detail: detail}
	if split != everywhere {
		l.Replicate, l.Split = a.Replicates[a.Splits[split].Replicate].Label, a.Splits[split].Label
	}
	return l
}

func (a *auditor) add(l lead) {
	a.addAll(l.Code, 1, func(yield func(lead) bool) { yield(l) })
}

func (a *auditor) addAll(code Code, count int, leads iter.Seq[lead]) {
	if count > 0 {
		a.groups = append(a.groups, group{code, count, leads})
	}
}

// place words a split for a detail.
func (a *auditor) place(split int32) string {
	s := a.Splits[split]
	text := "replicate " + a.Replicates[s.Replicate].Label
	if s.Label != "" {
		text += ", split " + s.Label
	}
	return text
}
