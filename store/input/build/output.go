package build

import (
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
	Graded    bool     // some prediction is a number that is neither 0, 1 nor a true class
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
		case col.Name == metric.Truth && col.Labels != nil:
			out.Truths = col.Labels
		case col.Name == metric.Truth && ofClasses:
			truths = distinct(col.Values)
			out.Truths = list.Each(truths, field.FormatNumber)
		case !mapping.IsPrediction(col.Name) || out.Truths == nil:
		case col.Labels != nil:
			out.Predicted = col.Labels
		case slices.ContainsFunc(col.Values,
			func(x float64) bool { return x != 0 && x != 1 && !slices.Contains(truths, x) }):
			out.Graded = true
		case col.Name == metric.Prediction:
			out.Predicted = list.Each(distinct(col.Values), field.FormatNumber)
		}
	}
	return out
}

func distinct(values []float64) (found []float64) {
	for _, x := range values {
		if at, seen := slices.BinarySearch(found, x); !seen && len(found) < mostClasses {
			found = slices.Insert(found, at, x)
		}
	}
	return found
}
