package mapping

import (
	"slices"
	"strings"

	"ceteris/stats/metric"
	"ceteris/store/record"
)

// Roles of columns, beside those that packages metric and record name.
const (
	Replicate      = record.RoleReplicate
	Split          = record.RoleSplit
	Family         = record.RoleFamily
	Strategy       = record.RoleStrategy
	NoiseBlock     = record.RoleNoiseBlock
	Case           = "case"
	Metric         = record.RoleMetric
	Value          = "value"
	Membership     = "role"
	Cases          = "cases"
	NTest          = "n_test"
	NTrain         = "n_train"
	Blocks         = "blocks"
	Implementation = "implementation"
)

// ConditionColumn is a factor without being declared one.
const ConditionColumn = "condition"

// Columns that every table has without holding them.
const (
	PathColumn = "@path" // the file's path
	RowColumn  = "@row"  // the number of the row within its file, from 1
	LineColumn = "@line" // the path and the line, as in results.csv:9
)

// Sets of roles.
var (
	ModelRoles   = []string{Family, Strategy, NoiseBlock}
	KeyRoles     = []string{Replicate, Split, Family, Strategy, NoiseBlock, Case}
	OutcomeRoles = []string{metric.Truth, metric.Time, metric.Event}
	HeldRoles    = []string{record.TrainCases, record.Outcome, record.TuningBudget, record.Units}
	// ContextRoles say how a result came about.
	ContextRoles = slices.Concat([]string{Cases, NTest, NTrain, Blocks, Implementation}, HeldRoles)
	// TrackedRoles are evidence, and are also followed as attributes, since they may hide a condition.
	TrackedRoles = []string{NTrain, record.Outcome, record.TuningBudget}

	allRoles = slices.Concat(KeyRoles, []string{Metric, Value}, OutcomeRoles,
		[]string{metric.Prediction, metric.Loss, metric.Cluster, Membership}, ContextRoles)
)

// IsKey is true of the roles that tell results apart.
func IsKey(role string) bool { return slices.Contains(KeyRoles, role) }

// RoleNamed folds a name, and turns a role's other names into its own.
func RoleNamed(name string) string {
	switch name = record.Name(name); name {
	case "fold":
		return Split
	case "y_true":
		return metric.Truth
	case "y_pred":
		return metric.Prediction
	}
	return name
}

// IsPrediction is true of the bare prediction's role, of each class's, and of each survival probability's.
func IsPrediction(role string) bool {
	return strings.HasPrefix(role, metric.Prediction) || strings.HasPrefix(role, metric.SurvivalPrefix)
}

// IsCaseScore is true of the roles that hold a score for each case.
func IsCaseScore(role string) bool {
	return role == metric.Loss || strings.HasPrefix(role, metric.ScorePrefix)
}

// CaseScore is the role of the named metric's scores for each case.
func CaseScore(name string) string {
	if name = record.MetricName(name); name == metric.Loss {
		return name
	}
	return metric.ScorePrefix + name
}

// SuffixedRole finds the role in prediction_CLASS, survival_TIME or score:METRIC. A class is a label,
// so it keeps its case.
func SuffixedRole(name string) (role string, ok bool) {
	if t, ok := metric.SurvivalTime(name); ok {
		return metric.SurvivalColumn(t), true
	}
	if score, ok := strings.CutPrefix(name, metric.ScorePrefix); ok && score != "" {
		return CaseScore(score), true
	}
	n := len(metric.ClassPrefix)
	if len(name) <= n || record.Name(name[:n]+"x") != metric.ClassPrefix+"x" {
		return "", false
	}
	return metric.ClassPrefix + record.Label(name[n:]), true
}
