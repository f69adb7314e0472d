package build

import (
	"math"
	"slices"

	"ceteris/stats/metric"
	"ceteris/store/input/internal/field"
	"ceteris/store/input/internal/list"
	"ceteris/store/input/mapping"
	"ceteris/store/record"
)

// Output is the classes in one prediction. One split cannot show a mistake in them, since it may
// lack a class, or have only 0s and 1s by chance, so they are judged over the whole call.
type Output struct {
	Model   record.Model
	Split   int32
	Place   record.Place
	Metrics []string // those computed from it; none if the fit failed

	Truths    []string // numbers as field.FormatNumber writes them
	Predicted []string // of the bare prediction; nil if it is graded
	Graded    bool     // the predictions are numbers, and not merely codes for classes

	Codes []Code
}

// Code is a number that programs write for "no result", among scores of cases that are otherwise from 0 to 1.
type Code struct {
	Role  string
	Value float64
}

func codesIn(col metric.Column) (found []Code) {
	for _, x := range col.Values {
		switch code := (Code{Role: col.Name, Value: x}); {
		case x >= 0 && x <= 1, math.IsNaN(x), slices.Contains(found, code):
		case slices.Contains([]float64{-1, -99, -100, -999, -9999, 999, 9999}, x):
			found = append(found, code)
		default:
			return nil
		}
	}
	return found
}

// mostClasses bounds the classes that are listed for a column of numbers.
const mostClasses = 1000

// outputOf has no Truths unless the truth is classes.
func outputOf(g *group, sample metric.Sample, metrics []string, status record.Status) Output {
	out := Output{Model: g.model, Split: g.split, Place: g.place}
	if status == record.Result {
		out.Metrics = metrics
	}
	ofClasses := sample.Positive != "" || slices.ContainsFunc(metrics, func(name string) bool {
		return metric.WantsProbabilities(name) || metric.TraitsOf(name).Basis == metric.Classes
	})
	var truths []float64
	for _, col := range sample.Columns {
		switch {
		case mapping.IsCaseScore(col.Name) && status == record.Result:
			out.Codes = append(out.Codes, codesIn(col)...)
		case col.Name == metric.Truth && col.Labels != nil:
			out.Truths = col.Labels
		case col.Name == metric.Truth && ofClasses:
			truths = distinct(col.Values)
			out.Truths = list.Each(truths, field.FormatNumber)
		case !mapping.IsPrediction(col.Name) || out.Truths == nil:
		case col.Labels != nil:
			out.Predicted = col.Labels
		case areGraded(col.Values, truths):
			out.Graded = true
		case col.Name == metric.Prediction:
			out.Predicted = list.Each(distinct(col.Values), field.FormatNumber)
		}
	}
	return out
}

// areGraded is false of 0, 1 and the true classes, and of any two whole numbers, such as -1 and 1.
func areGraded(values, truths []float64) bool {
	return slices.ContainsFunc(values, func(x float64) bool {
		return x != 0 && x != 1 && !slices.Contains(truths, x)
	}) &&
		(slices.ContainsFunc(values, func(x float64) bool { return x != math.Trunc(x) }) || len(distinct(values)) > 2)
}

func distinct(values []float64) (found []float64) {
	for _, x := range values {
		if at, seen := slices.BinarySearch(found, x); !seen && len(found) < mostClasses {
			found = slices.Insert(found, at, x)
		}
	}
	return found
}
