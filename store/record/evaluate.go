package record

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"ceteris/stats/metric"
)

// ErrTooLarge reports a computed score beyond MaxScore.
var ErrTooLarge = fmt.Errorf("the score is beyond the limit of ±%g", MaxScore)

// Evaluate scores one prediction, whose own status is given. Ingest, rescore and verify all call it,
// so they cannot disagree. The value is 0 unless the status that it returns is Result.
//
// Whether a missing value matters is for the metric to say: predicted labels have an accuracy even
// where their probabilities are missing.
func Evaluate(name string, sample metric.Sample, status Status) (float64, Status, error) {
	if status == Marked {
		return 0, Marked, nil
	}
	x, err := metric.Compute(name, sample)
	switch {
	case err != nil || math.IsNaN(x):
		return 0, Blank, err
	case math.Abs(x) > MaxScore:
		return 0, Blank, ErrTooLarge
	}
	return x + 0, Result, nil
}

// StatusOf is the status of a prediction that was not marked as failed: Blank if missing values leave
// nothing in its predicted columns that a metric could score, else Result.
func StatusOf(predicted []metric.Column) Status {
	incomplete := map[string]bool{}
	for _, column := range predicted {
		unit := column.Name
		if unit == metric.Cluster {
			continue
		}
		for _, prefix := range []string{metric.ClassPrefix, "survival_"} {
			if strings.HasPrefix(unit, prefix) {
				unit = prefix // these columns are of use only together
			}
		}
		incomplete[unit] = incomplete[unit] || slices.ContainsFunc(column.Values, math.IsNaN)
	}
	for _, missing := range incomplete {
		if !missing {
			return Result
		}
	}
	return Blank
}
