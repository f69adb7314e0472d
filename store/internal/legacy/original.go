package legacy

import (
	"ceteris/stats/metric"
	"ceteris/store/record"
)

// decodeOriginal reads what an amended run supplied, from format 2's run_original. Each of the packed rows
// starts with a word that says what it is, and refers to other rows by counting those of their kind from 0.
func decodeOriginal(pack []byte) *record.Batch {
	b := record.NewBatch()
	eachPacked(pack, func(r *row) {
		switch r.Text() {
		case "factor":
			b.Factors = append(b.Factors, r.Text())
		case "held":
			b.Held = append(b.Held, r.Text())
		case "condition":
			var condition record.Condition
			for len(r.values) > 0 {
				condition = append(condition, record.Factor{Name: r.Text(), Value: r.Text()})
			}
			b.AddCondition(condition)
		case "metric":
			b.Metrics = append(b.Metrics, readMetric(r.Text(), r))
		case "replicate":
			b.Replicates.Add(record.Replicate{Condition: r.ID(), Label: r.Text()})
		case "split":
			b.Splits.Add(record.Split{Replicate: r.ID(), Label: r.Text()})
		case "cell":
			b.Cells.Add(record.Cell{Condition: r.ID(), Model: r.Model()})
		case "evidence":
			b.Evidence.Add(readEvidence(r.Digest(), r.Digest(), r))
		case "definition":
			b.Definitions.Add(record.Definition{Blocks: r.Text(), Implementation: r.Text()})
		case "series":
			series := record.Series{Metric: r.ID(), Cell: r.ID()}
			series.Scores, _ = decodeScores([]byte(r.Text()))
			b.Series = append(b.Series, series)
		case "prediction":
			b.Predictions = append(b.Predictions, record.Prediction{
				Cell: r.ID(), Split: r.ID(), Evidence: r.ID(), Definition: r.ID(),
				Data: r.Digest(), Positive: r.Text(), Status: record.Status(r.Int()),
			})
		case "membership":
			b.Memberships = append(b.Memberships,
				record.Membership{Split: r.ID(), Model: r.Model(), Role: r.Text(), Cases: r.Digest(), Size: r.Int()})
		case "attribute":
			a := record.Attribute{Name: r.Text(), Varies: r.Bool(), Values: map[int32]string{}}
			for len(r.values) > 0 {
				replicate := r.ID()
				a.Values[replicate] = r.Text()
			}
			b.Attributes = append(b.Attributes, a)
		}
	})
	return b
}

func readMetric(name string, r *row) record.Metric {
	return record.Metric{Name: name, Better: metric.Direction(r.Text()), Declared: r.Bool(), Computed: r.Bool()}
}

func readEvidence(cases, truth record.Digest, r *row) record.Evidence {
	return record.Evidence{
		Cases: cases, Truth: truth, Checksum: r.Int(), Fingerprint: r.Text(), NTest: r.Int(), NTrain: r.Int(),
		Held: record.Held(r.Text()),
	}
}
