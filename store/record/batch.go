package record

import (
	"fmt"

	"ceteris/stats/metric"
)

// Batch is the validated facts of one run. Ingest, merge and rescore each make one, and the
// warehouse has one path that stores it. Its int32 fields are indexes into its own tables.
type Batch struct {
	Files   []File
	Factors []string // names, those that never applied included
	Held    []string // folded names of the columns given to --hold

	// Readings say how the files were read, one for each header.
	Readings []Reading
	// Relabelled holds each relabelling that the user asked for, by its role or folded column. One that follows an
	// amendment, or that keeps a label as it is, answers that amendment's question.
	Relabelled []Change
	// Lacking names the factors, of those that an amendment gave, for which some file has no column.
	Lacking []string
	// BlanksKeepResults answers a BlankError: the blanks are no failures, so the stored results stay.
	BlanksKeepResults bool

	Conditions  []Condition
	Metrics     []Metric
	Replicates  Table[Replicate]
	Splits      Table[Split]
	Cells       Table[Cell]
	Evidence    Table[Evidence]   // index 0 is unrecorded
	Definitions Table[Definition] // index 0 is unrecorded
	Content     Content

	// No two of these facts share a key.
	Series      []Series
	Predictions []Prediction
	Memberships []Membership
	Attributes  []Attribute

	conditionIndex Table[string]
}

// NewBatch returns an empty batch.
func NewBatch() *Batch {
	b := &Batch{Content: Content{}}
	b.Evidence.Add(Evidence{})
	b.Definitions.Add(Definition{})
	return b
}

// AddCondition returns the index of c, adding it if it is new.
func (b *Batch) AddCondition(c Condition) int32 {
	i := b.conditionIndex.Add(c.String())
	if int(i) == len(b.Conditions) {
		b.Conditions = append(b.Conditions, c)
	}
	return i
}

// Table numbers distinct values from 0, in the order in which they were first added.
type Table[T comparable] struct {
	Rows  []T
	index map[T]int32
}

// Add returns the index of value, adding it if it is new.
func (t *Table[T]) Add(value T) int32 {
	if t.index == nil { // Rows may have been given
		t.index = make(map[T]int32, len(t.Rows))
		for i, row := range t.Rows {
			t.index[row] = int32(i)
		}
	}
	i, known := t.index[value]
	if !known {
		i = int32(len(t.Rows))
		t.index[value] = i
		t.Rows = append(t.Rows, value)
	}
	return i
}

// Has reports whether Add has been given a value.
func (t *Table[T]) Has(value T) bool {
	_, known := t.index[value]
	return known
}

// File is an input as it was read.
type File struct {
	Path   string
	Size   int64
	SHA256 string // hexadecimal
}

// Metric is a metric as one run used it.
type Metric struct {
	Name     string // as made by MetricName
	Better   metric.Direction
	Declared bool // the user gave the direction in this run
	Computed bool // this run computed it from predictions
}

// Replicate is an independent data set within a condition.
type Replicate struct {
	Condition int32
	Label     string
}

// Split is a train/test partition of a replicate.
type Split struct {
	Replicate int32
	Label     string
}

// Cell is a model under a condition.
type Cell struct {
	Condition int32
	Model
}

// Place is where a fact was read: an index into Files and a line from 1. Line 0 is no place.
type Place struct{ File, Line int32 }

// Series is the scores of one metric and cell, at most one to a split, in any order.
type Series struct {
	Metric, Cell int32
	Scores       []Score
}

// Prediction is what one cell predicted on one split. Its Evidence has Cases and NTest, and Truth
// and Checksum unless it holds only a per-case loss.
type Prediction struct {
	Cell, Split, Evidence, Definition int32

	Data     Digest // EncodeColumns of the predicted columns, sorted by name
	Positive string
	Status   Status // Blank if a prediction is missing
	Place    Place  // of its first row
}

// Roles of a case on a split.
const (
	Train      = "train"
	Test       = "test"
	Preprocess = "preprocess"
	Tune       = "tune"
)

// Membership is the cases that had one role on a split, for the models that Model covers.
type Membership struct {
	Split int32
	Model Model
	Role  string
	Cases Digest
	Size  int64
	Place Place // of its first row
}

// Attribute is a column with no role, which describes replicates if it is constant within each.
type Attribute struct {
	Name   string // folded by Name
	Varies bool   // within some replicate of this batch
	// Values is by replicate, for those whose rows had the column. A blank is a value too.
	Values map[int32]string
}

// Known is what standing runs have settled about a benchmark, and later input must follow.
type Known struct {
	Factors    []string
	Held       []string
	Directions map[string]metric.Direction
	// Readings holds each distinct reading once, with the last standing run that used it, oldest first.
	Readings []Reading
	// Amendments are the standing ones, oldest first.
	Amendments []Amendment
	// Labels holds the distinct stored labels of each role in Roles, other than the metric.
	Labels map[string][]string
	// Files gives the files that standing runs have read, by their SHA256. It takes time, and may be nil.
	Files func() map[string]StoredFile
}

// StoredFile is a file that a standing run has read, with the Readings of the last such run.
type StoredFile struct {
	Size     int64
	Readings []Reading
}

// Reading is how a run read the files that have one header. The warehouse looks into neither text.
type Reading struct {
	Header, Rules string
	Run           int64 `json:",omitempty"` // set only in Known
}

// Locate names a place for an error message.
func (b *Batch) Locate(p Place) string {
	if p.Line == 0 {
		return "this run"
	}
	return fmt.Sprintf("%s line %d", b.Files[p.File].Path, p.Line)
}

// Describe names a model on a split for an error message.
func (b *Batch) Describe(model Model, split int32) string {
	s := b.Splits.Rows[split]
	r := b.Replicates.Rows[s.Replicate]
	return DescribeFit(model, b.Conditions[r.Condition], r.Label, s.Label)
}

// DescribeFit is Describe for a split that is given by its labels.
func DescribeFit(model Model, condition Condition, replicate, split string) string {
	text := fmt.Sprintf("%s, replicate %s, split %s", model, replicate, split)
	if len(condition) > 0 {
		text += " (" + condition.String() + ")"
	}
	return text
}
