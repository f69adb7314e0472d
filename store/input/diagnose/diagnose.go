// Package diagnose looks at what was read for signs that it was not meant so. It is the one home of
// the questions that a file raises, and it only judges: other stages have done all the reading.
package diagnose

import (
	"cmp"

	"ceteris/store/input/binding"
	"ceteris/store/input/build"
	"ceteris/store/input/internal/list"
	"ceteris/store/input/mapping"
	"ceteris/store/input/parse"
	"ceteris/store/input/table"
	"ceteris/store/record"
)

// Facts is what the other stages found.
type Facts struct {
	Scope  *mapping.Scope
	Tables []Table
	Files  []File // by index in the batch
	build.Result
}

// Table is what was read through one binding.
type Table struct {
	Binding *binding.Binding
	Files   int
	Rows    int64
	Tallies []parse.Tally
}

// File is one input.
type File struct {
	Binding *binding.Binding // nil if it is empty
	Remarks table.Remarks
}

// Check returns the first fault.
func Check(f *Facts) error {
	return cmp.Or(checkSpellings(f), checkLabels(f), checkPositives(f), checkPredictedClasses(f), checkTotals(f),
		checkDirections(f))
}

// fact is a score, a prediction or a membership.
type fact struct {
	model record.Model
	split int32
	place record.Place
}

// firstPlace is where the first fact that passes a test was read.
func (f *Facts) firstPlace(passes func(fact) bool) (first record.Place) {
	see := func(x fact) {
		if (first.Line == 0 || parse.ComparePlaces(x.place, first) < 0) && passes(x) {
			first = x.place
		}
	}
	b := f.Batch
	for _, series := range b.Series {
		for _, s := range series.Scores {
			see(fact{b.Cells.Rows[series.Cell].Model, s.Split, s.Place})
		}
	}
	for _, p := range b.Predictions {
		see(fact{b.Cells.Rows[p.Cell].Model, p.Split, p.Place})
	}
	for _, m := range b.Memberships {
		see(fact{m.Model, m.Split, m.Place})
	}
	return first
}

func (f *Facts) bindingAt(p record.Place) *binding.Binding { return f.Files[p.File].Binding }

// label is a fact's label for a key role.
func (f *Facts) label(x fact, role string) string {
	switch split := f.Batch.Splits.Rows[x.split]; role {
	case mapping.Split:
		return split.Label
	case mapping.Replicate:
		return f.Batch.Replicates.Rows[split.Replicate].Label
	case mapping.Family:
		return x.model.Family
	case mapping.Strategy:
		return x.model.Strategy
	}
	return x.model.NoiseBlock
}

// labels lists the distinct labels of a key role.
func (f *Facts) labels(role string) []string {
	switch role {
	case mapping.Split:
		return list.Union(list.Each(f.Batch.Splits.Rows, func(s record.Split) string { return s.Label }))
	case mapping.Replicate:
		return list.Union(list.Each(f.Batch.Replicates.Rows, func(r record.Replicate) string { return r.Label }))
	}
	return list.Union(list.Each(f.Batch.Cells.Rows, func(c record.Cell) string { return f.label(fact{model: c.Model}, role) }))
}
