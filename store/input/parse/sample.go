package parse

import (
	"slices"

	"ceteris/store/input/internal/field"
	"ceteris/store/record"
)

// SampleRow is one of a table's first rows, with the fields of its columns that have no role. Rows are
// otherwise kept without them, and a sample is enough to see what such a column follows.
type SampleRow struct {
	// Equal numbers stand for equal keys. Model includes the condition, and for scores the metric.
	Replicate, Split, Model, Case int32

	Truth  string
	Others []string // by the binding's
	Place  record.Place
}

// The limits of a sample.
const (
	sampleRows   = 5000
	sampleFields = 100_000
)

// sample keeps the current row if it is among the first of the worker's first chunk.
func (c *collector) sample(split, series, caseID int32) {
	n := len(c.b.Others)
	if n == 0 || len(c.sampled) >= min(sampleRows, sampleFields/n) || c.sampled != nil && c.at.chunk != c.firstChunk {
		return
	}
	row := SampleRow{
		Replicate: c.splits.Values[split].Replicate, Split: split, Model: series, Case: caseID,
		Others: make([]string, n), Place: c.at.Place,
	}
	text := func(slot int) string {
		return string(field.Tidy(c.fields[slot][:min(len(c.fields[slot]), field.MaxLabel)]))
	}
	for i, col := range c.b.Others {
		row.Others[i] = text(col.Slot)
	}
	if c.b.Outcomes > 0 {
		row.Truth = text(c.b.Values[0].Slot)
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
