package codec

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"ceteris/stats/metric"
	"ceteris/store/record"
)

// Supply is what one run supplied.
type Supply struct {
	Batch *record.Batch
	// Sources says, for a rescore, what each score was computed from.
	Sources map[Fit]Source
}

// Fit is a cell on a split.
type Fit struct{ Cell, Split int32 }

// Source identifies the predictions that a score was computed from.
type Source struct {
	Data, Truth, Cases record.Digest
	Positive           string
	Status             record.Status
}

// Encode makes a pack of rows, each led by a word that says what it is. Integers that refer to other
// rows count the rows of that kind from 0; unrecorded evidence and definitions are 0 and have no row.
// The run's files, readings and content are left out: no amendment changes them.
func (s Supply) Encode() (pack []byte) {
	var row []byte
	add := func(values ...any) {
		row = AppendValues(row[:0], values...)
		pack = AppendRow(pack, row)
	}
	s.encodeLabels(add)
	s.encodeFacts(add)
	return pack
}

func (s Supply) encodeLabels(add func(...any)) {
	b := s.Batch
	for _, name := range b.Factors {
		add("factor", name)
	}
	for _, name := range b.Held {
		add("held", name)
	}
	for _, condition := range b.Conditions {
		values := []any{"condition"}
		for _, f := range condition {
			values = append(values, f.Name, f.Value)
		}
		add(values...)
	}
	for _, m := range b.Metrics {
		add("metric", m.Name, string(m.Better), m.Declared, m.Computed)
	}
	for _, r := range b.Replicates.Rows {
		add("replicate", r.Condition, r.Label)
	}
	for _, p := range b.Splits.Rows {
		add("split", p.Replicate, p.Label)
	}
	for _, c := range b.Cells.Rows {
		add("cell", c.Condition, c.Family, c.Strategy, c.NoiseBlock)
	}
	for _, e := range b.Evidence.Rows[1:] {
		add("evidence", string(e.Cases), string(e.Truth), e.Checksum, e.Fingerprint, e.NTest, e.NTrain, string(e.Held))
	}
	for _, d := range b.Definitions.Rows[1:] {
		add("definition", d.Blocks, d.Implementation)
	}
}

func (s Supply) encodeFacts(add func(...any)) {
	b := s.Batch
	for _, series := range b.Series {
		scores := slices.Clone(series.Scores)
		slices.SortFunc(scores, func(a, b record.Score) int { return cmp.Compare(a.Split, b.Split) })
		add("series", series.Metric, series.Cell, EncodeScores(scores))
	}
	for _, p := range b.Predictions {
		add("prediction", p.Cell, p.Split, p.Evidence, p.Definition, string(p.Data), p.Positive, int64(p.Status))
	}
	for _, m := range b.Memberships {
		add("membership", m.Split, m.Model.Family, m.Model.Strategy, m.Model.NoiseBlock, m.Role,
			string(m.Cases), m.Size)
	}
	for _, a := range b.Attributes {
		values := []any{"attribute", a.Name, a.Varies}
		for _, replicate := range slices.Sorted(maps.Keys(a.Values)) {
			values = append(values, replicate, a.Values[replicate])
		}
		add(values...)
	}
	inOrder := func(a, b Fit) int { return cmp.Or(cmp.Compare(a.Cell, b.Cell), cmp.Compare(a.Split, b.Split)) }
	for _, fit := range slices.SortedFunc(maps.Keys(s.Sources), inOrder) {
		from := s.Sources[fit]
		add("source", fit.Cell, fit.Split,
			string(from.Data), string(from.Truth), string(from.Cases), from.Positive, int64(from.Status))
	}
}

// DecodeSupply reverses Encode.
func DecodeSupply(pack []byte) (Supply, error) {
	s := Supply{Batch: record.NewBatch(), Sources: map[Fit]Source{}}
	err := EachRow(pack, func(r *Row) {
		if kind := r.Text(); !s.decodeLabel(kind, r) && !s.decodeFact(kind, r) {
			r.spoil()
		}
	})
	if err != nil {
		return Supply{Batch: record.NewBatch()}, fmt.Errorf("an amended run's original: %w", err)
	}
	return s, nil
}

// index reads a reference to one of n rows.
func (r *Row) index(n int) int32 {
	i := r.Int()
	if i < 0 || i >= int64(n) {
		r.spoil()
	}
	return int32(i)
}

// Model reads a family, a strategy and a noise block.
func (r *Row) Model() record.Model {
	return record.Model{Family: r.Text(), Strategy: r.Text(), NoiseBlock: r.Text()}
}

func (s Supply) decodeLabel(kind string, r *Row) bool {
	switch b := s.Batch; kind {
	case "factor":
		b.Factors = append(b.Factors, r.Text())
	case "held":
		b.Held = append(b.Held, r.Text())
	case "condition":
		var condition record.Condition
		for r.More() {
			condition = append(condition, record.Factor{Name: r.Text(), Value: r.Text()})
		}
		b.AddCondition(condition)
	case "metric":
		b.Metrics = append(b.Metrics,
			record.Metric{Name: r.Text(), Better: metric.Direction(r.Text()), Declared: r.Bool(), Computed: r.Bool()})
	case "replicate":
		b.Replicates.Add(record.Replicate{Condition: r.index(len(b.Conditions)), Label: r.Text()})
	case "split":
		b.Splits.Add(record.Split{Replicate: r.index(len(b.Replicates.Rows)), Label: r.Text()})
	case "cell":
		b.Cells.Add(record.Cell{Condition: r.index(len(b.Conditions)), Model: r.Model()})
	case "evidence":
		b.Evidence.Add(record.Evidence{
			Cases: r.Digest(), Truth: r.Digest(), Checksum: r.Int(), Fingerprint: r.Text(),
			NTest: r.Int(), NTrain: r.Int(), Held: record.Held(r.Text()),
		})
	case "definition":
		b.Definitions.Add(record.Definition{Blocks: r.Text(), Implementation: r.Text()})
	default:
		return false
	}
	return true
}

func (s Supply) decodeFact(kind string, r *Row) bool {
	b := s.Batch
	cells := len(b.Cells.Rows)
	splits := len(b.Splits.Rows)
	evidence := len(b.Evidence.Rows)
	definitions := len(b.Definitions.Rows)
	switch kind {
	case "series":
		series := record.Series{Metric: r.index(len(b.Metrics)), Cell: r.index(cells)}
		var err error
		series.Scores, err = AppendScores(nil, r.Bytes())
		b.Series = append(b.Series, series)
		return err == nil && !slices.ContainsFunc(series.Scores, func(s record.Score) bool {
			return int(s.Split) >= splits || int(s.Evidence) >= evidence || int(s.Definition) >= definitions
		})
	case "prediction":
		b.Predictions = append(b.Predictions, record.Prediction{
			Cell: r.index(cells), Split: r.index(splits), Evidence: r.index(evidence), Definition: r.index(definitions),
			Data: r.Digest(), Positive: r.Text(), Status: record.Status(r.Int()),
		})
	case "membership":
		b.Memberships = append(b.Memberships,
			record.Membership{
				Split: r.index(splits), Model: r.Model(), Role: r.Text(), Cases: r.Digest(), Size: r.Int(),
			})
	case "attribute":
		a := record.Attribute{Name: r.Text(), Varies: r.Bool(), Values: map[int32]string{}}
		for r.More() {
			replicate := r.index(len(b.Replicates.Rows))
			a.Values[replicate] = r.Text()
		}
		b.Attributes = append(b.Attributes, a)
	case "source":
		fit := Fit{r.index(cells), r.index(splits)}
		s.Sources[fit] = Source{r.Digest(), r.Digest(), r.Digest(), r.Text(), record.Status(r.Int())}
	default:
		return false
	}
	return true
}
