package query

import (
	"math"

	"ceteris/query/audit"
)

// Gaps is the scores that one replicate lacks, because their fits are missing or failed.
type Gaps struct {
	Group
	Replicate string
	Scores    int      // how many it lacks
	Splits    []string // in which any cell lacks one
	Of        int      // how many splits it has
}

// gapsIn lists a matrix's replicates that have gaps. There is no matrix if the audit had a finding.
func gapsIn(m *audit.Matrix) (all []Gaps) {
	var lacking []int // by split
	for i := 0; m != nil && i < len(m.Columns); i++ {
		if !m.Columns[i].Gaps {
			continue
		}
		if lacking == nil {
			lacking = make([]int, len(m.Splits))
		}
		for split, x := range m.Columns[i].Scores {
			if math.IsNaN(x) {
				lacking[split]++
			}
		}
	}
	for i := 0; lacking != nil && i < len(m.Replicates); i++ {
		r := m.Replicates[i]
		g := Gaps{Group: Group{Metric: m.Metric.Name, Condition: m.Condition}, Replicate: r.Label, Of: r.End - r.First}
		for split := r.First; split < r.End; split++ {
			if lacking[split] > 0 {
				g.Scores, g.Splits = g.Scores+lacking[split], append(g.Splits, m.Splits[split].Label)
			}
		}
		if g.Scores > 0 {
			all = append(all, g)
		}
	}
	return all
}
