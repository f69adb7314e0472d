// Package audit holds the rules by which ceteris refuses a comparison. Only it can make a Matrix,
// and estimates are made from nothing else.
package audit

import (
	"fmt"

	"ceteris/store/advice"
	"ceteris/store/record"
)

// Code names the rule that a finding breaks.
type Code string

// The codes, in the order in which findings are listed.
const (
	MissingCell        Code = "missing_cell"
	MissingScore       Code = "missing_score"
	FailedScore        Code = "failed_score"
	CaseMismatch       Code = "case_mismatch"
	TruthMismatch      Code = "truth_mismatch"
	HeldMismatch       Code = "held_mismatch"
	DefinitionMismatch Code = "definition_mismatch"
	Leakage            Code = "leakage"
	HiddenCondition    Code = "hidden_condition"
	CasesUnverified    Code = "cases_unverified"
)

// Codes lists every code.
var Codes = []Code{
	MissingCell, MissingScore, FailedScore, CaseMismatch, TruthMismatch,
	HeldMismatch, DefinitionMismatch, Leakage, HiddenCondition, CasesUnverified,
}

// Finding is one reason to refuse. Fields that do not locate it are empty.
type Finding struct {
	Code      Code
	Metric    string
	Condition record.Condition
	record.Model
	Replicate string
	Split     string
	// Detail is a whole clause that names the cells, replicate and split, but not the condition:
	// "tree/late has no mse on replicate 2, split test".
	Detail string
	// Alike is a clause on a label that was probably meant, or "".
	Alike string
}

// Refusal is the error for a grid with findings.
type Refusal struct {
	Factors  []string     // of the findings' conditions
	Cells    int          // in the grids audited
	Counts   map[Code]int // of all findings
	Findings []Finding    // the first of each code, up to the audit's limit
	Offers   []Offer
	// Remedies are ways to ask a question that the findings do not touch: alternatives, the most useful first.
	Remedies []advice.Choice
}

func (r *Refusal) Error() string {
	total := 0
	for _, n := range r.Counts {
		total += n
	}
	return fmt.Sprintf("refused: the audit has %s", record.Count(total, "finding"))
}

// Cases says how well the data shows that cells were evaluated on the same cases.
type Cases string

// The levels of evidence.
const (
	Verified   Cases = "verified"   // every score has ids, or every score has a fingerprint
	Partial    Cases = "partial"    // some do, or there is only n_test
	Unverified Cases = "unverified" // nothing is recorded
)

// Coverage says, for each design check, whether all, some or none of the scores recorded what it needs.
type Coverage struct {
	Cases    Cases
	Truth    Cases // outcomes
	Training Cases // training cases, by ids or fingerprint
	Blocks   Cases
	Leakage  Cases
	Held     []string // names of the held columns that were recorded, and agree
}
