package metric

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
)

// statistic is a metric on one checked sample. Where it is undefined, its numbers are not finite.
type statistic interface {
	value() float64
	// changes returns, for each unit, the value without that unit less the value with it.
	changes(units) []float64
}

// definition is a metric that can be computed from predictions.
type definition struct {
	names      []string // in canonical form; the first is the one that is listed
	kind       kind
	fit        fitter
	reads      reading
	convention string
}

// fitter checks a sample and makes its statistic. The parameter is what follows the @ in the metric's name.
type fitter func(s Sample, parameter string) (statistic, error)

// reading says what a metric makes of classes and of cases.
type reading uint8

const (
	ofClasses       reading = 1 << iota // the truth is a class
	byClass                             // every class weighs the same, however few its cases
	ofProbabilities                     // predicted classes are a poor stand-in for its input
	perCase                             // it is a mean over the cases, so one case can have it
)

const (
	unoName    = "uno_c"
	ibrierName = "ibrier"

	decisionConvention = "A predicted label counts as given; from probabilities the likeliest class " +
		"is taken, and exactly 0.5 is negative."
)

var computed = []definition{
	{[]string{"mse", "mean_squared_error"}, errorSize, from(readOutcomes, meanSquaredError), perCase, ""},
	{[]string{"rmse", "root_mean_squared_error"}, errorSize, from(readOutcomes, rootMeanSquaredError), 0, ""},
	{[]string{"mae", "mean_absolute_error"}, errorSize, from(readOutcomes, meanAbsoluteError), perCase, ""},
	{[]string{"r2", "r2_score"}, skill, from(readOutcomes, rSquared), 0,
		"r2 is 1 − SSE/SST about each split's own mean, not a squared correlation."},
	{[]string{"brier", "brier_score", "brier_score_loss"}, brierScore, from(readProbabilities, brier),
		ofClasses | ofProbabilities | perCase, "brier runs from 0 to 1 for two classes, and from 0 to 2 for more."},
	{[]string{"log_loss", "logloss", "cross_entropy"}, crossEntropy, from(readProbabilities, logLoss),
		ofClasses | ofProbabilities | perCase, "log_loss clips probabilities at the float64 epsilon, 2.2e-16."},
	{[]string{"accuracy", "acc", "accuracy_score"}, hitRate, from(readDecisions, accuracy),
		ofClasses | perCase, decisionConvention},
	{[]string{"balanced_accuracy", "balanced_accuracy_score", "balacc", "bal_acc", "bacc"}, hitRate,
		from(readDecisions, balancedAccuracy), ofClasses | byClass, decisionConvention},
	{[]string{"f1", "f1_score"}, retrieval, from(readDetections, f1), ofClasses, decisionConvention},
	{[]string{"f1_macro", "macro_f1"}, retrieval, from(readDecisions, macroF1),
		ofClasses | byClass, decisionConvention},
	{[]string{"mcc", "matthews_corrcoef"}, agreement, from(readDecisions, matthews), ofClasses, decisionConvention},
	{[]string{"auc", "roc_auc", "roc_auc_score", "auroc", "auc_roc"}, concordanceIndex, from(readScores, auc),
		ofClasses | byClass | ofProbabilities,
		"auc counts a tie as half; for three or more classes it is the plain mean of each against the rest."},
	{[]string{"average_precision", "average_precision_score"}, precisionArea,
		from(readPositiveScores, averagePrecision), ofClasses | byClass | ofProbabilities,
		"average_precision sums steps, with no interpolation; " +
			"for three or more classes it is the plain mean of each against the rest."},
	{[]string{"cindex", "c_index", "concordance_index", "harrell_c"}, concordanceIndex, from(readRisks, harrell), 0,
		"cindex is Harrell's, and reads a higher prediction as a higher risk: an earlier event."},
	{[]string{unoName}, concordanceIndex, fitUno, 0,
		"uno_c reads a higher prediction as a higher risk, counts events up to and at the horizon, " +
			"and estimates censoring from each split's test cases."},
	{[]string{ibrierName, "ibs", "integrated_brier_score"}, survivalBrier, fitIntegratedBrier, 0,
		"ibrier averages from the first survival_ time to the last by trapezoids, and estimates censoring from " +
			"each split's test cases; it is undefined if their follow-up has ended in censoring by the last time."},
	{[]string{"loss"}, anyLoss, meanOf(Loss), perCase, ""},
}

// from joins a reader, which checks a sample, to a formula, which cannot fail.
func from[T any](read func(Sample) (T, error), formula func(T) statistic) fitter {
	return func(s Sample, _ string) (statistic, error) {
		input, err := read(s)
		if err != nil {
			return nil, err
		}
		return formula(input), nil
	}
}

func meanOf(column string) fitter {
	read := func(s Sample) ([]Column, error) { return s.numbers(column) }
	return from(read, func(scores []Column) statistic { return mean(scores[0].Values) })
}

func definitionOf(name string) (definition, bool) {
	name = canonical(Base(name))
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

// ComputableFrom lists the metrics that find what they need among columns of these names.
func ComputableFrom(columns []string) []string {
	var trial Sample
	classes := 0
	for _, name := range columns {
		if strings.HasPrefix(name, ClassPrefix) {
			if classes++; classes > 2 {
				continue
			}
			name = fmt.Sprint(ClassPrefix, 2-classes)
		}
		trial.Columns = append(trial.Columns, Column{Name: name, Values: []float64{1, 0}})
	}
	var names []string
	for _, m := range computed {
		if _, err := m.fit(trial, "1"); !errors.As(err, new(lack)) { // other errors are the trial's fault
			names = append(names, m.names[0])
		}
	}
	return names
}

// CanCompute reports whether Compute knows a metric by this name.
func CanCompute(name string) bool {
	_, ok := definitionOf(name)
	return ok
}

// WantsProbabilities reports whether a metric is meant for probabilities or scores, not predicted classes.
func WantsProbabilities(name string) bool {
	m, _ := definitionOf(name)
	return m.reads&ofProbabilities != 0
}

// ForOneCase is a metric's own name if it is a mean over cases. Any other metric means something else on a split of
// one case: an RMSE becomes the MAE, and an AUC is undefined. For those it is the nearest such mean, or "".
func ForOneCase(name string) string {
	switch m, isComputed := definitionOf(name); {
	case !isComputed || m.reads&perCase != 0:
		return name
	case m.reads&ofProbabilities != 0:
		return "brier"
	case m.reads&ofClasses != 0:
		return "accuracy"
	case m.kind == errorSize || m.kind == skill:
		return "mse"
	}
	return ""
}

// Convention returns a sentence on a choice that can change the metric's value, or "" if there is none.
func Convention(name string) string {
	m, _ := definitionOf(name)
	return m.convention
}

// Compute returns a metric's value on a sample: the mean of its per-case scores of that name if it has
// them, and otherwise by the metric's formula. It is NaN, with no error, if a prediction is missing or
// the metric is undefined on these cases. A value that the metric cannot accept is a *CaseError.
func Compute(name string, s Sample) (float64, error) {
	_, fitted, err := fit(name, s)
	if fitted == nil {
		return math.NaN(), err
	}
	return finiteOrNaN(fitted.value()), nil
}

// fit returns no statistic, and no error, if a prediction is missing.
func fit(name string, s Sample) (definition, statistic, error) {
	m, known := definitionOf(name)
	scores := s.Scores()
	if slices.Contains(scores, name) {
		m, known = definition{fit: meanOf(ScorePrefix + name)}, true
	}
	if !known {
		return m, nil, fmt.Errorf("cannot compute %q from predictions; choose from %s",
			name, strings.Join(append(scores, Computable()...), ", "))
	}
	_, parameter := split(name)
	fitted, err := m.fit(s, parameter)
	switch {
	case err == nil:
		return m, fitted, nil
	case errors.Is(err, errNoPrediction):
		return m, nil, nil
	case errors.As(err, new(lack)):
		return m, nil, fmt.Errorf("%s needs %w", name, err)
	}
	return m, nil, err
}

func finiteOrNaN(v float64) float64 {
	if finite(v) {
		return v
	}
	return math.NaN()
}
