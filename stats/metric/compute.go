package metric

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
)

// definition is a metric that can be computed from predictions.
type definition struct {
	names      []string // in canonical form; the first is the one that is listed
	better     Direction
	compute    func(Sample) (float64, error)
	convention string
}

const decisionConvention = "A predicted label counts as given; from probabilities the likeliest class " +
	"is taken, and exactly 0.5 is negative."

var computed = []definition{
	{[]string{"mse", "mean_squared_error"}, Lower, from(readOutcomes, meanSquaredError), ""},
	{[]string{"rmse", "root_mean_squared_error"}, Lower, from(readOutcomes, rootMeanSquaredError), ""},
	{[]string{"mae", "mean_absolute_error"}, Lower, from(readOutcomes, meanAbsoluteError), ""},
	{[]string{"r2", "r2_score"}, Higher, from(readOutcomes, rSquared),
		"r2 is 1 − SSE/SST about each split's own mean, not a squared correlation."},
	{[]string{"brier", "brier_score", "brier_score_loss"}, Lower, from(readProbabilities, brier),
		"brier runs from 0 to 1 for two classes, and from 0 to 2 for more."},
	{[]string{"log_loss", "logloss", "cross_entropy"}, Lower, from(readProbabilities, logLoss),
		"log_loss clips probabilities at the float64 epsilon, 2.2e-16."},
	{[]string{"accuracy", "acc", "accuracy_score"}, Higher, from(readDecisions, accuracy), decisionConvention},
	{[]string{"balanced_accuracy", "balanced_accuracy_score", "balacc", "bal_acc", "bacc"}, Higher,
		from(readDecisions, balancedAccuracy), decisionConvention},
	{[]string{"auc", "roc_auc", "roc_auc_score", "auroc", "auc_roc"}, Higher, from(readScores, auc),
		"auc counts a tie as half; for three or more classes it is the plain mean of each against the rest."},
	{[]string{"cindex", "c_index", "concordance_index", "harrell_c"}, Higher, from(readSurvival, concordance),
		"cindex is Harrell's, and reads a higher prediction as a higher risk: an earlier event."},
	{[]string{"loss"}, Lower, from(readLosses, meanLoss), ""},
}

// from joins a reader, which checks a sample, to a formula, which cannot fail.
func from[T any](read func(Sample) (T, error), formula func(T) float64) func(Sample) (float64, error) {
	return func(s Sample) (float64, error) {
		input, err := read(s)
		if err != nil {
			return math.NaN(), err
		}
		return formula(input), nil
	}
}

func definitionOf(name string) (definition, bool) {
	name = canonical(name)
	for _, m := range computed {
		if slices.Contains(m.names, name) {
			return m, true
		}
	}
	return definition{}, false
}

// Computable lists the metrics that Compute knows, each by its usual name.
func Computable() []string {
	names := make([]string, len(computed))
	for i, m := range computed {
		names[i] = m.names[0]
	}
	return names
}

// CanCompute reports whether Compute knows a metric by this name.
func CanCompute(name string) bool {
	_, ok := definitionOf(name)
	return ok
}

// Convention returns a sentence on a choice that can change the metric's value, or "" if there is none.
func Convention(name string) string {
	m, _ := definitionOf(name)
	return m.convention
}

// Compute returns a metric's value on a sample. It is NaN, with no error, if a prediction is missing
// or the metric is undefined on these cases. A value that the metric cannot accept is a *CaseError.
func Compute(name string, s Sample) (float64, error) {
	m, ok := definitionOf(name)
	if !ok {
		return math.NaN(), fmt.Errorf("cannot compute %q from predictions; choose from %s",
			name, strings.Join(Computable(), ", "))
	}
	value, err := m.compute(s)
	switch {
	case err == nil && finite(value):
		return value, nil
	case err == nil || errors.Is(err, errNoPrediction):
		return math.NaN(), nil
	case errors.As(err, new(absentColumn)):
		return math.NaN(), fmt.Errorf("%s needs %w", name, err)
	}
	return math.NaN(), err
}
