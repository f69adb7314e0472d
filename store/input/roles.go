package input

import (
	"slices"
	"strings"

	"ceteris/stats/metric"
	"ceteris/store/record"
)

// Kind is what a table holds.
type Kind string

// The kinds of table.
const (
	Scores      Kind = "scores"
	Predictions Kind = "predictions"
	Memberships Kind = "memberships"
)

// Roles of columns, beside those that packages metric and record name.
const (
	roleReplicate      = "replicate"
	roleSplit          = "split"
	roleFamily         = "family"
	roleStrategy       = "strategy"
	roleNoise          = "noise_block"
	roleCase           = "case"
	roleMetric         = "metric"
	roleValue          = "value"
	roleRole           = "role"
	roleCases          = "cases"
	roleNTest          = "n_test"
	roleNTrain         = "n_train"
	roleBlocks         = "blocks"
	roleImplementation = "implementation"

	// conditionColumn is a factor without being declared one.
	conditionColumn = "condition"
)

var (
	modelRoles   = []string{roleFamily, roleStrategy, roleNoise}
	keyRoles     = []string{roleReplicate, roleSplit, roleFamily, roleStrategy, roleNoise, roleCase}
	heldRoles    = []string{record.TrainCases, record.Outcome, record.TuningBudget, record.Units}
	contextRoles = slices.Concat([]string{roleCases, roleNTest, roleNTrain, roleBlocks, roleImplementation}, heldRoles)
	outcomeRoles = []string{metric.Truth, metric.Time, metric.Event}
	allRoles     = slices.Concat(keyRoles, []string{roleMetric, roleValue}, outcomeRoles, []string{metric.Prediction, metric.Loss, roleRole}, contextRoles)

	// trackedRoles are evidence, and are also followed as attributes, since they may hide a condition.
	trackedRoles = []string{roleNTrain, record.Outcome, record.TuningBudget}
)

// roleNamed folds a name, and turns a role's other names into its own.
func roleNamed(name string) string {
	switch name = record.Name(name); name {
	case "fold":
		return roleSplit
	case "y_true":
		return metric.Truth
	case "y_pred":
		return metric.Prediction
	}
	return name
}

// isPrediction is true of the bare prediction's role, and of each class's.
func isPrediction(role string) bool { return strings.HasPrefix(role, metric.Prediction) }

// classOf finds the class in prediction_CLASS. It is a label, so it keeps its case.
func classOf(name string) (class string, ok bool) {
	n := len(metric.ClassPrefix)
	if len(name) <= n || record.Name(name[:n]+"x") != metric.ClassPrefix+"x" {
		return "", false
	}
	return record.Label(name[n:]), true
}
