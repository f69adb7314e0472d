package metric

import (
	"errors"
	"fmt"
)

// Setting names a way of reading predictions, as a mapping file's key does.
type Setting string

// The settings that can mend a sample.
const (
	MapColumn    Setting = "map"
	DropColumn   Setting = "drop-column"
	FilterRows   Setting = "where"
	NamePositive Setting = "positive"
	Relabel      Setting = "relabel"
)

// Remedy is a setting with its value, in which capitals stand for what only the user knows.
// An error that has one ends on what to do, so that " with " and the setting complete it.
type Remedy struct {
	Setting Setting
	Value   string
}

// RemedyOf returns the remedy of an error from this package, however it was wrapped.
func RemedyOf(err error) (Remedy, bool) {
	var r Remedy
	if bad, ok := errors.AsType[*CaseError](err); ok {
		r = bad.Remedy
	} else if unfit, ok := errors.AsType[lack](err); ok {
		r = unfit.remedy
	}
	return r, r != Remedy{}
}

var namePositive = Remedy{NamePositive, "LABEL"}

// CaseError is a value that a metric cannot accept, such as a probability above 1.
type CaseError struct {
	Case   int // index into the columns
	Column string
	Reason string // what is wrong and what to do
	Remedy Remedy // zero if no setting does it
}

func (e *CaseError) Error() string { return fmt.Sprintf("column %s: %s", e.Column, e.Reason) }

func (c Column) errorAt(i int, format string, args ...any) *CaseError {
	return &CaseError{Case: i, Column: c.Name, Reason: fmt.Sprintf(format, args...)}
}

func (e *CaseError) with(r Remedy) *CaseError {
	e.Remedy = r
	return e
}

// lack is what a metric needs and the sample does not give.
type lack struct {
	need   string // completes "mse needs"
	remedy Remedy
}

func (l lack) Error() string { return l.need }

// twoColumns is the lack of one column for a class or a time, where two name it.
func twoColumns(what string, first, second Column) lack {
	need := fmt.Sprintf("one column for each %s, but %s and %s name the same %[1]s; leave one out",
		what, first.Name, second.Name)
	return lack{need, Remedy{DropColumn, "COLUMN"}}
}

var (
	errNotBinary = lack{need: "two classes; for more, use f1_macro"}
	// errNoPrediction fails the split rather than the call.
	errNoPrediction = errors.New("a prediction is missing")
)
