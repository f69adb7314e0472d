// Package parse turns chunks of a file into blocks of numbers, on several workers at once. Each
// worker numbers labels by itself, so they share nothing, and hands over its work as a Part.
package parse

import (
	"math"
	"slices"
	"sort"

	"ceteris/store/advice"
	"ceteris/store/input/binding"
	"ceteris/store/input/internal/field"
	"ceteris/store/record"
)

// Part is what one worker read through one binding. Its indexes are its own.
type Part struct {
	Binding *binding.Binding
	Rows    int64 // after reshaping
	Blocks  []*Block

	Conditions  []record.Condition
	Replicates  []record.Replicate
	Splits      []record.Split
	Series      []Series
	Metrics     []string // of the columns of scores, where no column names the metric
	Provenances []Provenance

	// For tables of cases.
	Units   []Unit
	CaseIDs field.Dictionary
	Texts   field.Dictionary // fields of the value columns that do not start like numbers

	Attributes []record.Attribute
	Tallies    []Tally
	Marks      map[int32]*DecimalMarks // by file
	Matched    []advice.Choice         // the rules that found their text
	Grouped    []Tally                 // the labels of settings whose mark may group thousands
	Sample     []SampleRow
	firstChunk int // of the sample
}

// Series is a cell, with a row's metric or its role in a split if the table has that column.
type Series struct {
	Cell record.Cell
	Name string
}

// Provenance is how a result came about.
type Provenance struct {
	Evidence   record.Evidence
	Definition record.Definition
	BlockList  Sighting // the blocks as they were written
}

// Unit is all of a case's row but the case and its values.
type Unit struct {
	Split, Series, Provenance int32
	Strays                    []string // by the binding's
}

// DecimalMarks is the first lines of a file on which a number had a point, and a comma.
type DecimalMarks struct{ Point, Comma int32 }

// The most rows in a block. Small blocks of one size waste no memory as they grow.
const (
	BlockBits = 12
	BlockRows = 1 << BlockBits
)

// Block is some consecutive rows of a file: scores, or else cases.
type Block struct {
	Chunk  int // counts through all files
	File   int32
	Scores []Score

	// Cases are kept by column: 8 bytes a row, and 8 more for each value.
	Units, Cases []int32
	Values       []float64 // row after row
	jumps        []jump
}

// Score is a row of scores. Series counts the binding's value columns too.
type Score struct {
	Series, Split, Provenance, Line int32
	Value                           float64 // NaN if the fit failed; Marked if a rule says so
}

// Marked is the value of a fit that a rule calls failed. No file can hold it: there an infinity is a blank.
var Marked = math.Inf(1)

// jump gives the line of a case that does not lie on the line after the last.
type jump struct{ row, line int32 }

// Place is where a case was read.
func (b *Block) Place(row int) record.Place {
	j := b.jumps[sort.Search(len(b.jumps), func(i int) bool { return int(b.jumps[i].row) > row })-1]
	return record.Place{File: b.File, Line: j.line + int32(row) - j.row}
}

// take returns a copy of b with no room to spare, and empties it.
func (b *Block) take(chunk int, file int32) *Block {
	kept := &Block{
		Chunk: chunk, File: file, Scores: slices.Clone(b.Scores),
		Units: slices.Clone(b.Units), Cases: slices.Clone(b.Cases), Values: slices.Clone(b.Values),
		jumps: slices.Clone(b.jumps),
	}
	*b = Block{Scores: b.Scores[:0], Units: b.Units[:0], Cases: b.Cases[:0], Values: b.Values[:0], jumps: b.jumps[:0]}
	return kept
}

// A class label travels among numbers as a NaN that carries the label's index, since whether a
// column is text is known only once a split's rows have been gathered.
const textTag = 0x7FFA << 48

// BoxText makes a value of an index into Texts.
func BoxText(id int32) float64 { return math.Float64frombits(textTag | uint64(id)) }

// UnboxText reverses BoxText.
func UnboxText(x float64) (id int32, ok bool) {
	bits := math.Float64bits(x)
	return int32(bits), bits>>48 == textTag>>48
}

// IsBlank reports whether a case's value is neither a number nor text.
func IsBlank(x float64) bool {
	_, text := UnboxText(x)
	return math.IsNaN(x) && !text
}
