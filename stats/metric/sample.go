// Package metric names metrics, knows which way is better, and computes them from predictions.
package metric

import "fmt"

// Direction says which values of a metric are better. The zero value is unknown.
type Direction string

// The two directions.
const (
	Lower  Direction = "lower"
	Higher Direction = "higher"
)

// Names of a Sample's columns.
const (
	Truth      = "truth"
	Time       = "time"
	Event      = "event"
	Prediction = "prediction"
	Loss       = "loss"
	// ClassPrefix followed by a class names the column of that class's probabilities.
	ClassPrefix = "prediction_"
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

// CaseError is a value that a metric cannot accept, such as a probability above 1.
type CaseError struct {
	Case   int // index into the columns
	Column string
	Reason string // what is wrong and what to do
}

func (e *CaseError) Error() string { return fmt.Sprintf("column %s: %s", e.Column, e.Reason) }
