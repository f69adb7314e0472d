package fold

import (
	"cmp"
	"slices"

	"ceteris/store/record"
)

// Current gives the current facts as one batch, without its content. Ingesting it gives the same reports.
func (s *State) Current() *record.Batch {
	s.readAll()
	b := record.NewBatch()
	b.Factors = s.Factors
	b.Held = s.Held
	b.Evidence = s.values.Evidence
	b.Definitions = s.values.Definitions
	for _, m := range s.Metrics {
		b.Metrics = append(b.Metrics, record.Metric{Name: m.Name, Better: m.Better, Declared: true})
	}
	attributes := map[string]map[int32]string{}
	for _, name := range s.Constant() {
		attributes[name] = map[int32]string{}
		b.Attributes = append(b.Attributes, record.Attribute{Name: name, Values: attributes[name]})
	}
	for i, condition := range s.Conditions {
		sh, cells := s.sheets[b.AddCondition(condition.Factors)], map[int32]int32{}
		for _, model := range condition.Models {
			cells[model] = b.Cells.Add(record.Cell{Condition: int32(i), Model: s.Models.Rows[model]})
		}
		sh.sortLabels()
		for _, r := range sh.replicates {
			index := b.Replicates.Add(record.Replicate{Condition: int32(i), Label: r.label})
			for _, a := range r.attributes {
				if values := attributes[a.Name]; values != nil {
					values[index] = a.Value
				}
			}
			for _, p := range r.splits {
				p.position = b.Splits.Add(record.Split{Replicate: index, Label: p.label})
				p.addCases(b, cells)
			}
		}
		for _, key := range sh.seriesKeys() {
			scores := make([]record.Score, len(sh.series[key]))
			for j, stored := range sh.series[key] {
				scores[j] = asSupplied(stored)
				scores[j].Split = s.splitByID[stored.Split].position
			}
			slices.SortFunc(scores, func(a, b record.Score) int { return cmp.Compare(a.Split, b.Split) })
			b.Series = append(b.Series, record.Series{Metric: key.metric, Cell: cells[key.model], Scores: scores})
		}
	}
	slices.SortStableFunc(b.Series, func(x, y record.Series) int {
		return cmp.Compare(b.Metrics[x.Metric].Name, b.Metrics[y.Metric].Name)
	})
	slices.SortStableFunc(b.Predictions, func(p, q record.Prediction) int { return cmp.Compare(p.Cell, q.Cell) })
	return b
}

func (p *split) addCases(b *record.Batch, cells map[int32]int32) {
	for _, q := range p.predictions {
		b.Predictions = append(b.Predictions, record.Prediction{
			Cell: cells[q.Model], Split: p.position, Evidence: q.Evidence, Definition: q.Definition,
			Data: q.Data, Positive: q.Positive, Status: q.Status,
		})
	}
	for _, m := range p.memberships {
		b.Memberships = append(b.Memberships,
			record.Membership{Split: p.position, Model: m.Model, Role: m.Role, Cases: m.Cases, Size: m.Size})
	}
}
