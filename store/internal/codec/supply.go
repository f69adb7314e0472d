package codec

import (
	"cmp"
	"maps"
	"slices"

	"ceteris/store/record"
)

// Supply is what one run supplied, under the labels that it gave.
type Supply struct {
	*record.Batch            // its files and readings are kept with the run, and its content by digest
	Rescored      []Rescored // what a rescore asked for
	// Verbatim says that the run's scores stand as given, whichever predictions stand beside them.
	Verbatim bool
}

// Rescored is a metric with the predictions that it is to be computed for. It names them by the runs that
// supplied them and not by their labels, so it follows them through any amendment.
type Rescored struct {
	Metric int32   // an index into the batch's metrics
	Run    string  // a uid
	Index  []int32 // into that run's predictions
}

// Describe names the fields of a supply. To read one, start from a Supply with an empty record.Batch.
func (s *Supply) Describe(c *Coder) {
	b := s.Batch
	list(c, &b.Factors, text)
	list(c, &b.Held, text)
	list(c, &b.Conditions, describeCondition)
	list(c, &b.Metrics, func(c *Coder, m *record.Metric) {
		text(c, &m.Name)
		text(c, &m.Better)
		c.flag(&m.Declared)
		c.flag(&m.Computed)
	})
	list(c, &b.Replicates.Rows, func(c *Coder, r *record.Replicate) {
		number(c, &r.Condition)
		text(c, &r.Label)
	})
	list(c, &b.Splits.Rows, func(c *Coder, p *record.Split) {
		number(c, &p.Replicate)
		text(c, &p.Label)
	})
	list(c, &b.Cells.Rows, func(c *Coder, cell *record.Cell) {
		number(c, &cell.Condition)
		describeModel(c, &cell.Model)
	})
	list(c, &b.Evidence.Rows, describeEvidence)
	list(c, &b.Definitions.Rows, describeDefinition)
	describeSeries(c, &b.Series)
	describeCases(c, b)
	list(c, &b.Attributes, describeAttribute)
	list(c, &s.Rescored, func(c *Coder, r *Rescored) {
		number(c, &r.Metric)
		text(c, &r.Run)
		list(c, &r.Index, number)
	})
	c.flag(&s.Verbatim)
}

func describeSeries(c *Coder, all *[]record.Series) {
	var layout []byte
	var scores []Score
	list(c, all, func(c *Coder, series *record.Series) {
		scores = scores[:0]
		for _, s := range series.Scores {
			scores = append(scores, Score{s.Split, s.Evidence, s.Definition, 0, s.Status, s.Value})
		}
		slices.SortFunc(scores, func(a, b Score) int { return cmp.Compare(a.Split, b.Split) })
		encoded := EncodeScores(scores)
		numbers(c, &series.Metric, &series.Cell)
		encoded.describe(c, &layout)
		if !c.reading {
			return
		}
		scores = encoded.AppendTo(scores)
		series.Scores = make([]record.Score, len(scores))
		for i, s := range scores {
			series.Scores[i] = record.Score{
				Split: s.Split, Evidence: s.Evidence, Definition: s.Definition, Status: s.Status, Value: s.Value,
			}
		}
	})
}

func describeCases(c *Coder, b *record.Batch) {
	list(c, &b.Predictions, func(c *Coder, p *record.Prediction) {
		numbers(c, &p.Cell, &p.Split, &p.Evidence, &p.Definition)
		text(c, &p.Data)
		text(c, &p.Positive)
		number(c, &p.Status)
	})
	list(c, &b.Memberships, func(c *Coder, m *record.Membership) {
		number(c, &m.Split)
		describeModel(c, &m.Model)
		text(c, &m.Role)
		text(c, &m.Cases)
		number(c, &m.Size)
	})
}

func describeAttribute(c *Coder, a *record.Attribute) {
	text(c, &a.Name)
	c.flag(&a.Varies)
	mapping(c, &a.Values, number, text)
}

// mapping describes a map as a list of keys and values, in the order of the keys.
func mapping[M ~map[K]V, K cmp.Ordered, V any](c *Coder, m *M, key func(*Coder, *K), value func(*Coder, *V)) {
	if c.reading {
		*m = M{}
	}
	keys := slices.Sorted(maps.Keys(*m))
	list(c, &keys, func(c *Coder, k *K) {
		key(c, k)
		v := (*m)[*k]
		value(c, &v)
		if c.reading {
			(*m)[*k] = v
		}
	})
}

// Computed holds the scores that a run worked out from stored predictions, by a digest of the metric and the
// predictions; NaN is no result. Keeping them means that no later formula or processor can change a stored number.
type Computed map[record.Digest]float64

// ComputedKey names a metric of some predictions in Computed.
func ComputedKey(metric string, data, truth record.Digest, positive string) record.Digest {
	return record.DigestOf(Encode(func(c *Coder) {
		list(c, &[]string{metric, string(data), string(truth), positive}, text)
	}))
}

// Describe names the fields of the scores.
func (m *Computed) Describe(c *Coder) { mapping(c, m, text, (*Coder).real) }
