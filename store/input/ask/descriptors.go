package ask

import (
	"math"
	"slices"

	"ceteris/store/advice"
	"ceteris/store/input/binding"
	"ceteris/store/input/internal/list"
	"ceteris/store/record"
)

// fewestWhole is how many scores must all be whole numbers before that is no accident.
const fewestWhole = 8

// meltedDescriptors doubts the columns of a wide table that were melted into models, but hold only whole numbers where
// most hold fractions. Such tables often end in the size of each data set, and the like.
func meltedDescriptors(f *Facts) (doubts []doubt) {
	for _, t := range f.Tables {
		melted := binding.Names(t.Binding.Melted)
		if len(melted) == 0 {
			continue
		}
		whole, varied := f.modelsWithWholeScores()
		first, last := len(melted), -1
		for i, name := range melted {
			// A constant alone may be a model that always scores 0.
			if whole[name] && (varied[name] || i > 0 && last == i-1) {
				first, last = min(first, i), i
			}
		}
		if last < 0 {
			continue
		}
		// Descriptors stand together, so those in between are suspects too, unless they are most of the table.
		suspects := melted[first : last+1]
		if 2*len(suspects) >= len(melted) {
			suspects = list.Keep(suspects, func(name string) bool { return whole[name] })
		}
		if 2*len(suspects) < len(melted) {
			d := doubtIn(t.Binding, "%s takes column %s for a model, but it holds only whole numbers, unlike most of "+
				"the others", advice.Melt, melted[first])
			d.column, d.subjects, d.asWritten = melted[first], suspects, "they hold scores"
			d.offer("they describe the rows", advice.DropColumn.Each(suspects)...)
			doubts = append(doubts, d)
		}
	}
	return doubts
}

// modelsWithWholeScores finds the families and strategies whose scores are all whole numbers, and those whose vary.
func (f *Facts) modelsWithWholeScores() (whole, varied map[string]bool) {
	whole, varied = map[string]bool{}, map[string]bool{}
	for _, series := range f.Batch.Series {
		isWhole := len(series.Scores) >= fewestWhole &&
			!slices.ContainsFunc(series.Scores, func(s record.Score) bool { return s.Value != math.Round(s.Value) })
		differs := func(s record.Score) bool { return s.Value != series.Scores[0].Value }
		model := f.Batch.Cells.Rows[series.Cell].Model
		for _, label := range []string{model.Family, model.Strategy} {
			before, seen := whole[label]
			whole[label] = isWhole && (before || !seen)
			varied[label] = varied[label] || slices.ContainsFunc(series.Scores, differs)
		}
	}
	return whole, varied
}
