package tables

import (
	"fmt"
	"math"
	"slices"

	"ceteris/cmd/internal/list"
	"ceteris/cmd/internal/present/phrase"
	"ceteris/cmd/internal/present/view"
	"ceteris/query"
	"ceteris/query/infer"
	"ceteris/stats"
)

// protocolSentence gives the size of a study that serves every row, in words that a protocol can quote.
func protocolSentence(v view.Comparison) string {
	first := v.Rows[0]
	if first.Detect.Delta.Size == 0 {
		return ""
	}
	planned := list.Filter(v.Rows, func(e *estimate) bool { return e.Detect.Replicates > 0 })
	if len(planned) == 0 {
		return "No number of replicates can be planned from these rows. Either they have no t test on one set of " +
			"replicates, or the difference is too small to detect with a billion."
	}
	counts := list.Map(planned, func(e *estimate) float64 { return float64(e.Detect.Replicates) })
	rows := ""
	if len(v.Rows) > 1 {
		rows = fmt.Sprintf(" in every row%s (the median row needs %s)",
			list.Either(len(planned) < len(v.Rows), " that has a number", ""),
			phrase.Whole(int(math.Ceil(stats.Median(counts)))))
	}
	return fmt.Sprintf("With %s independent replicates, a two-sided paired t test at level %s has %s power to detect "+
		"a difference of %s in %s%s, if %s.",
		phrase.Whole(int(slices.Max(counts))), plannedLevel(v, first.Tests), phrase.Percent(infer.PlannedPower),
		query.MarginText(first.Detect.Delta), first.Metric, rows, pilotLimit)
}

var pilotLimit = "the SD of the differences is the upper " + phrase.Percent(infer.PilotConfidence) +
	" confidence limit from this study"

func neededRemark(v view.Comparison) string {
	return fmt.Sprintf("n needed is the number of replicates that gives %s power to show non-inferiority at level %s, "+
		"if the row's difference is the true one and %s.",
		phrase.Percent(infer.PlannedPower), plannedLevel(v, v.Rows[0].Margin.Tests), pilotLimit)
}

// plannedLevel is "0.05/4".
func plannedLevel(v view.Comparison, tests int) string {
	return phrase.Given(1-v.Of.Confidence) +
		list.Either(v.Of.Adjust != query.NoAdjustment && tests > 1, "/"+phrase.Whole(tests), "")
}
