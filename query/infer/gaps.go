package infer

import (
	"math"
	"slices"

	"ceteris/query/audit"
	"ceteris/stats"
	"ceteris/store/record"
)

// kept is the splits that a row uses.
type kept struct {
	dropped []bool   // by split; nil if none is
	cases   []string // the test cases that are left out
	Dropped
}

// keep leaves out the splits, or the whole replicates, in which any of some cells has a gap.
func (c *condition) keep(columns []*audit.Column) kept {
	k := kept{Dropped: Dropped{EstimateMin: math.NaN(), EstimateMax: math.NaN()}}
	for _, column := range columns {
		if !column.Gaps {
			continue
		}
		if k.By = append(k.By, column.Model); k.dropped == nil {
			k.dropped = make([]bool, len(c.Splits))
		}
		for split, x := range column.Scores {
			k.dropped[split] = k.dropped[split] || math.IsNaN(x)
		}
	}
	if k.dropped == nil {
		return k
	}
	slices.SortFunc(k.By, record.Model.Compare)
	k.By = slices.Compact(k.By)
	for _, r := range c.Replicates {
		splits := k.dropped[r.First:r.End]
		if c.Drop == audit.Replicates && slices.Contains(splits, true) {
			k.Count++
			for i := range splits {
				splits[i] = true
			}
		}
		for _, dropped := range splits {
			if dropped && c.Drop == audit.Splits {
				k.Count++
			}
		}
		if !slices.Contains(splits, false) {
			k.Lost = append(k.Lost, r.Label)
		}
	}
	return k
}

// fits counts the splits that a part uses.
func (p *part) fits() int {
	n := len(p.Splits)
	for _, dropped := range p.kept.dropped {
		if dropped {
			n--
		}
	}
	return n
}

// on gives the kept ones of the values in a range of splits, using the buffer only if some are dropped.
func (k *kept) on(bySplit []float64, first, end int, buffer *[]float64) []float64 {
	if k.dropped == nil {
		return bySplit[first:end]
	}
	*buffer = (*buffer)[:0]
	for split := first; split < end; split++ {
		if !k.dropped[split] {
			*buffer = append(*buffer, bySplit[split])
		}
	}
	return *buffer
}

// droppedBy sums up what a row's parts left out.
func (row *Estimate) droppedBy(parts []part) Dropped {
	if len(parts[0].kept.cases) > 0 {
		return parts[0].kept.Dropped
	}
	all := Dropped{EstimateMin: row.Estimate, EstimateMax: row.Estimate}
	if all.Count, all.By = leftOut(parts); all.Count == 0 {
		return all
	}
	// With its gaps filled, another candidate might have been the best.
	harder := math.Max
	if row.harm() < 0 {
		harder = math.Min
	}
	for j, against := range divided(parts, candidateOf) {
		var lowest, highest float64
		for _, together := range divided(against, func(p part) *condition { return p.condition }) {
			low, high := together[0].bounds(together)
			lowest, highest = lowest+low, highest+high
		}
		if j > 0 {
			lowest, highest = harder(lowest, all.EstimateMin), harder(highest, all.EstimateMax)
		}
		all.EstimateMin, all.EstimateMax = lowest, highest
	}
	return all
}

// leftOut counts what some parts leave out, and lists in order the models whose gaps are the cause.
func leftOut(parts []part) (count int, by []record.Model) {
	if len(parts) == 1 {
		return parts[0].kept.Count, parts[0].kept.By
	}
	for _, p := range parts {
		if p.Candidate == 0 { // the others leave out the same
			count, by = count+p.kept.Count, append(by, p.kept.By...)
		}
	}
	slices.SortFunc(by, record.Model.Compare)
	return count, slices.Compact(by)
}

// bounds is how far the sum of some parts, over all splits, could move if each gap held the lowest or the
// highest value seen in any of their cells.
func (c *condition) bounds(parts []part) (lowest, highest float64) {
	var columns record.Table[*audit.Column]
	var weights []float64 // a cell can stand on both sides, and its gap has only one value
	for _, p := range parts {
		for i, term := range p.Net() {
			at := columns.Add(p.columns[i])
			weights = append(weights, make([]float64, len(columns.Rows)-len(weights))...)
			weights[at] += term.Weight
		}
	}
	low, high := math.Inf(1), math.Inf(-1)
	for _, column := range columns.Rows {
		results := slices.DeleteFunc(slices.Clone(column.Scores), math.IsNaN)
		if len(results) == 0 {
			return math.NaN(), math.NaN() // the other cells say nothing of what this one would have scored
		}
		low, high = min(low, slices.Min(results)), max(high, slices.Max(results))
	}
	extreme := func(direction float64) float64 {
		bySplit := make([]float64, len(c.Splits))
		for i, column := range columns.Rows {
			fill := low
			if weights[i]*direction > 0 {
				fill = high
			}
			for split, x := range column.Scores {
				if math.IsNaN(x) {
					x = fill
				}
				bySplit[split] += weights[i] * x
			}
		}
		return stats.Mean(c.replicateMeans(bySplit, kept{}))
	}
	return extreme(-1), extreme(1)
}
