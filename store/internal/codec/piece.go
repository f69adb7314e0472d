package codec

import (
	"slices"

	"ceteris/store/record"
)

// Piece is the current facts about some replicates of one condition, in the order of their labels. A Split field
// counts the piece's splits from 1. A metric, a model or a definition is an index into the outline's list.
type Piece struct {
	Attributes  []Attribute
	Replicates  []Replicate
	Splits      []Split
	Evidence    []record.Evidence // the first is unrecorded
	Series      []Series          // by metric, then model
	Predictions []Prediction
	Memberships []Membership
}

// NewPiece gives one with no facts.
func NewPiece() *Piece { return &Piece{Evidence: []record.Evidence{{}}} }

// ReadPieces decodes the pieces of a condition as one.
func ReadPieces(pieces ...[]byte) (*Piece, error) {
	p := NewPiece()
	for i, data := range pieces {
		if i == 1 { // the others are much like the first, and the last is up to twice its size
			p.Replicates = slices.Grow(p.Replicates, len(pieces)*len(p.Replicates))
			p.Splits = slices.Grow(p.Splits, len(pieces)*len(p.Splits))
			p.Evidence = slices.Grow(p.Evidence, len(pieces)*len(p.Evidence))
			p.Series = slices.Grow(p.Series, len(pieces)*len(p.Series))
		}
		if err := Decode(data, p.Describe); err != nil {
			return NewPiece(), err
		}
	}
	return p, nil
}

// Replicate is a stored replicate, whose splits are Splits[First:End].
type Replicate struct {
	ID         int32
	Label      string
	First, End int
}

// Split is a stored split.
type Split struct {
	ID    int32
	Label string
}

// Attribute is the first value that a column with no role had on a replicate.
type Attribute struct {
	Replicate   int32 // an id
	Name, Value string
}

// Series is the scores of one metric and model.
type Series struct {
	Metric, Model int32
	Scores
	// These count what the pieces before this one had, and must be added to each score's split and evidence.
	SplitsBefore, EvidenceBefore int32
}

// Prediction is what a model predicted on one split.
type Prediction struct {
	Model, Split, Evidence, Definition int32

	Data     record.Digest
	Positive string
	Status   record.Status
	// Origins lists each prediction that was supplied here. Those from Since on are equal to this one.
	Origins []Origin
	Since   int
}

// Origin is a prediction as a run supplied it: the run, and an index into its predictions.
type Origin struct{ Run, Index int32 }

// Run is the last that supplied the prediction.
func (p *Prediction) Run() int64 { return int64(p.Origins[len(p.Origins)-1].Run) }

// Membership is the cases that had one role on a split, for the models that Model covers.
type Membership struct {
	Split int32
	record.Model
	Role  string
	Cases record.Digest
	Size  int64
	Run   int64 // the last that supplied it
}

// Describe names the fields of a piece. A reader adds them to those of the pieces that it has read before.
func (p *Piece) Describe(c *Coder) {
	var splits, evidence int32
	if c.reading {
		splits, evidence = int32(len(p.Splits)), int32(len(p.Evidence)-1)
	}
	shift := func(split, e *int32) {
		*split += splits
		if *e != 0 {
			*e += evidence
		}
	}
	list(c, &p.Attributes, describeValue)
	end := int(splits)
	list(c, &p.Replicates, func(c *Coder, r *Replicate) {
		number(c, &r.ID)
		text(c, &r.Label)
		n := r.End - r.First
		number(c, &n)
		r.First, r.End, end = end, end+n, end+n
	})
	list(c, &p.Splits, func(c *Coder, s *Split) {
		number(c, &s.ID)
		text(c, &s.Label)
	})
	if recorded := p.Evidence[1:]; c.reading {
		list(c, &p.Evidence, describeEvidence)
	} else {
		list(c, &recorded, describeEvidence)
	}
	var layout []byte
	list(c, &p.Series, func(c *Coder, s *Series) {
		numbers(c, &s.Metric, &s.Model)
		s.describe(c, &layout)
		s.SplitsBefore, s.EvidenceBefore = splits, evidence
	})
	list(c, &p.Predictions, func(c *Coder, q *Prediction) {
		numbers(c, &q.Model, &q.Split, &q.Evidence, &q.Definition)
		text(c, &q.Data)
		text(c, &q.Positive)
		number(c, &q.Status)
		list(c, &q.Origins, func(c *Coder, o *Origin) { numbers(c, &o.Run, &o.Index) })
		number(c, &q.Since)
		shift(&q.Split, &q.Evidence)
	})
	list(c, &p.Memberships, func(c *Coder, m *Membership) {
		number(c, &m.Split)
		describeModel(c, &m.Model)
		text(c, &m.Role)
		text(c, &m.Cases)
		number(c, &m.Size)
		number(c, &m.Run)
		shift(&m.Split, new(int32))
	})
}

func describeValue(c *Coder, a *Attribute) {
	number(c, &a.Replicate)
	text(c, &a.Name)
	text(c, &a.Value)
}

// AttributesOf reads only the start of an encoded piece.
func AttributesOf(piece []byte) (all []Attribute) {
	list(&Coder{data: piece, reading: true}, &all, describeValue)
	return all
}
