package codec

import (
	"slices"

	"ceteris/stats/metric"
	"ceteris/store/record"
)

// Outline is all that is known of a benchmark apart from its replicates, which are in pieces. It holds the
// checksum of each piece, so a piece that is missing or changed is noticed.
type Outline struct {
	HasRuns        bool   // some run stands that is no amendment
	FirstResultAt  string // retracted runs count, since their results were seen
	HasMemberships bool

	Factors, Held       []string // sorted, as are the next two
	Attributes, Varying []string // the columns with no role, and those of them that vary within a replicate
	Metrics             []Metric
	Definitions         []record.Definition // the first is unrecorded
	Models              record.Table[record.Model]
	Conditions          []Condition
	Replicates, Splits  record.Table[string] // their distinct labels
	Overlaps            []Overlap

	Readings   []Reading          // oldest first
	Amendments []record.Amendment // those that stand, without any that only repeats another

	// Last holds the highest id that has been given to each kind of row.
	Last struct{ Replicate, Split, Cell, Evidence, Piece int32 }
}

// Metric is a stored metric.
type Metric struct {
	Name       string
	Better     metric.Direction
	DeclaredBy int64 // the run in which the user last gave the direction, or 0
	Computed   bool  // by some run, from predictions
}

// Condition is a stored condition.
type Condition struct {
	Factors record.Condition
	Models  []int32 // for each cell, an index into the outline's models
	Cells   []int32 // and its id
	Pieces  []PieceName
}

// PieceName says where the replicates are kept whose labels run from First up to the next piece's.
type PieceName struct {
	First string
	ID    int32
	Sum   uint32
}

// Overlap is a set of test cases and a set of cases used for fitting that have some in common.
type Overlap struct{ Test, Used record.Digest }

// Reading is the last standing run that read files in one way. Sum tells the ways apart.
type Reading struct {
	Sum uint64
	Run int64
}

// Describe names the fields of an outline.
func (o *Outline) Describe(c *Coder) {
	c.flag(&o.HasRuns)
	text(c, &o.FirstResultAt)
	c.flag(&o.HasMemberships)
	for _, names := range []*[]string{
		&o.Factors, &o.Held, &o.Attributes, &o.Varying, &o.Replicates.Rows, &o.Splits.Rows,
	} {
		list(c, names, text)
	}
	list(c, &o.Metrics, func(c *Coder, m *Metric) {
		text(c, &m.Name)
		text(c, &m.Better)
		number(c, &m.DeclaredBy)
		c.flag(&m.Computed)
	})
	list(c, &o.Definitions, describeDefinition)
	list(c, &o.Models.Rows, describeModel)
	list(c, &o.Conditions, describeStoredCondition)
	list(c, &o.Overlaps, func(c *Coder, overlap *Overlap) {
		text(c, &overlap.Test)
		text(c, &overlap.Used)
	})
	list(c, &o.Readings, func(c *Coder, r *Reading) {
		number(c, &r.Sum)
		number(c, &r.Run)
	})
	list(c, &o.Amendments, describeAmendment)
	numbers(c, &o.Last.Replicate, &o.Last.Split, &o.Last.Cell, &o.Last.Evidence, &o.Last.Piece)
}

func describeStoredCondition(c *Coder, k *Condition) {
	describeCondition(c, &k.Factors)
	list(c, &k.Models, number)
	list(c, &k.Cells, number)
	list(c, &k.Pieces, func(c *Coder, p *PieceName) {
		text(c, &p.First)
		number(c, &p.ID)
		number(c, &p.Sum)
	})
}

func describeAmendment(c *Coder, a *record.Amendment) {
	number(c, &a.Run)
	list(c, &a.Changes, func(c *Coder, change *record.Change) {
		text(c, &change.Kind)
		text(c, &change.Column)
		text(c, &change.Old)
		text(c, &change.New)
	})
}

// Constant lists the columns with no role that have one value in each replicate.
func (o *Outline) Constant() []string {
	return slices.DeleteFunc(slices.Clone(o.Attributes), func(name string) bool {
		return slices.Contains(o.Varying, name)
	})
}
