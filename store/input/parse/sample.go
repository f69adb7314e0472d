package parse

import (
	"slices"

	"ceteris/store/input/binding"
	"ceteris/store/input/internal/field"
	"ceteris/store/input/internal/list"
	"ceteris/store/record"
)

// SampleRow is one of a table's first rows, with the fields of its columns that have no role. Rows are
// otherwise kept without them, and a sample is enough to see what such a column follows.
type SampleRow struct {
	// Equal numbers stand for equal keys. Model includes the condition, and for scores the metric.
	Replicate, Split, Model, Case int32

	Values, Others []string // by the binding's
	Place          record.Place
}

// The limits of a sample.
const (
	sampleRows   = 5000
	sampleFields = 100_000
)

// sample keeps the current row if it is among the first of the worker's first chunk.
func (c *collector) sample(split, series, caseID int32) {
	n := len(c.b.Others)
	if n == 0 || len(c.sampled) == sampleRows || len(c.sampled)*(n+len(c.b.Values)) > sampleFields ||
		c.sampled != nil && c.at.chunk != c.firstChunk {
		return
	}
	text := func(col binding.Column) string {
		return string(field.Tidy(c.fields[col.Slot][:min(len(c.fields[col.Slot]), field.MaxLabel)]))
	}
	row := SampleRow{
		Replicate: c.splits.Values[split].Replicate, Split: split, Model: series, Case: caseID,
		Values: list.Each(c.b.Values, text), Others: list.Each(c.b.Others, text), Place: c.at.Place,
	}
	c.sampled, c.firstChunk = append(c.sampled, row), c.at.chunk
}

// FirstSample is the sample that a single worker would have made of one binding's parts.
func FirstSample(parts []*Part) []SampleRow {
	parts = slices.DeleteFunc(slices.Clone(parts), func(p *Part) bool { return p.Sample == nil })
	if len(parts) == 0 {
		return nil
	}
	return slices.MinFunc(parts, func(a, b *Part) int { return a.firstChunk - b.firstChunk }).Sample
}
