// Package setting names the settings of a question, so that every stage of a query can point to one in its advice.
// Package query declares what each does.
package setting

import "ceteris/store/advice"

// The settings that select.
const (
	Metric     advice.Name = "metric"
	Family     advice.Name = "family"
	Strategy   advice.Name = "strategy"
	NoiseBlock advice.Name = "noise_block"
	Where      advice.Name = "where"
	By         advice.Name = "by"
	Pool       advice.Name = "pool"
)

// The settings that say what is compared.
const (
	Baseline   advice.Name = "baseline"
	Across     advice.Name = "across"
	Versus     advice.Name = "versus"
	BestOf     advice.Name = "best_of"
	Group      advice.Name = "group"
	Average    advice.Name = "average"
	Trend      advice.Name = "trend"
	TrendScale advice.Name = "trend_scale"
	Relative   advice.Name = "relative"
	Overall    advice.Name = "overall"
	Pairs      advice.Name = "pairs"
	Penalty    advice.Name = "penalty"
	Scale      advice.Name = "scale"
	Of         advice.Name = "of"
)

// The settings of the audit and of inference.
const (
	DropIncomplete advice.Name = "drop_incomplete"
	Uncrossed      advice.Name = "uncrossed"
	OwnSplits      advice.Name = "own_splits"
	RequireCases   advice.Name = "require_cases"
	Method         advice.Name = "method"
	Confidence     advice.Name = "confidence"
	Resamples      advice.Name = "resamples"
	Seed           advice.Name = "seed"
	Folds          advice.Name = "folds"
	Margin         advice.Name = "margin"
	Detect         advice.Name = "detect"
	Adjust         advice.Name = "adjust"
	Accept         advice.Name = "accept"
	OnFailure      advice.Name = "on_failure"
	Unit           advice.Name = "unit"
	Cluster        advice.Name = "cluster"
)

// Jobs is check's own setting.
const Jobs advice.Name = "jobs"

// Values holds settings as they were given. A switch has the value "true" or "false".
type Values map[advice.Name][]string

// One is a setting's first value, or "".
func (v Values) One(name advice.Name) string {
	if len(v[name]) == 0 {
		return ""
	}
	return v[name][0]
}
