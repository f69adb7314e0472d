// Package metric names metrics, knows their direction and range, and computes them from predictions.
//
// A metric is defined once, as a row of the table in compute.go. The row's reader checks a sample, and
// its statistic gives both the value and what deleting each case or cluster does to it, so a stored
// score and its jackknife cannot disagree. A metric's parameters are part of its name, as in uno_c@5:
// whatever keeps two metrics apart then keeps two horizons apart.
package metric

import "strings"

// Direction says which values of a metric are better. The zero value is unknown.
type Direction string

// The directions.
const (
	Lower   Direction = "lower"
	Higher  Direction = "higher"
	Neither Direction = "neither" // the metric has no better side, such as a signed bias
)

// Names of a Sample's columns.
const (
	Truth      = "truth"
	Time       = "time"
	Event      = "event"
	Prediction = "prediction"
	Loss       = "loss"
	// Cluster groups cases that are not independent, such as one patient's. No metric's value reads it.
	Cluster = "cluster"
	// ClassPrefix followed by a class names the column of that class's probabilities.
	ClassPrefix = "prediction_"
	// SurvivalPrefix followed by a time names the column of probabilities of outliving that time.
	SurvivalPrefix = "survival_"
	// ScorePrefix followed by a metric's name names a column of per-case scores, whose mean is that metric.
	ScorePrefix = "score:"
)

// Column holds one value per case. NaN is a missing value.
type Column struct {
	Name   string
	Values []float64
	// Labels is set when the column holds text; Values are then indexes into it.
	// It is sorted and lists only labels that occur, so equal columns have equal encodings.
	Labels []string
}

// Sample is what one model predicted on one split, beside what happened.
type Sample struct {
	Columns []Column
	// Positive is the class whose probability a bare prediction gives; empty for 1 or true.
	Positive string
}

// Scores lists the metrics of which the sample holds per-case scores.
func (s Sample) Scores() []string {
	var names []string
	for _, c := range s.Columns {
		if name, ok := strings.CutPrefix(c.Name, ScorePrefix); ok {
			names = append(names, name)
		}
	}
	return names
}
