package query

import (
	"math"
	"slices"

	"ceteris/stats"
	"ceteris/store/record"
)

// kept is the splits that a row uses.
type kept struct {
	left []bool // by split, those left out; nil if none is
	Dropped
}

// keep leaves out the splits, or the whole replicates, in which any of some cells has a gap.
func (e *estimator) keep(models []record.Model) kept {
	k := kept{Dropped: Dropped{EstimateMin: math.NaN(), EstimateMax: math.NaN()}}
	for _, m := range models {
		c := e.cells[m]
		if !c.gaps || slices.Contains(k.By, m) {
			continue
		}
		if k.By = append(k.By, m); k.left == nil {
			k.left = make([]bool, len(e.Splits))
		}
		for split, x := range c.values {
			k.left[split] = k.left[split] || math.IsNaN(x)
		}
	}
	if k.left == nil {
		return k
	}
	slices.SortFunc(k.By, record.Model.Compare)
	for _, r := range e.Replicates {
		splits := k.left[r.First:r.End]
		if e.drop == Replicates && slices.Contains(splits, true) {
			k.Count++
			for i := range splits {
				splits[i] = true
			}
		}
		for _, left := range splits {
			if left && e.drop == Splits {
				k.Count++
			}
		}
	}
	return k
}

// replicateMeans averages a value per split into one per replicate, each split with equal weight. A replicate
// with no kept split has none.
func (e *estimator) replicateMeans(bySplit []float64, k kept) []float64 {
	means := make([]float64, 0, len(e.Replicates))
	var buffer []float64
	for _, r := range e.Replicates {
		values := bySplit[r.First:r.End]
		if k.left != nil {
			buffer = keptOf(buffer[:0], values, k.left[r.First:r.End])
			values = buffer
		}
		if len(values) == 1 {
			means = append(means, values[0])
		} else if len(values) > 1 {
			means = append(means, stats.Mean(values))
		}
	}
	return means
}

func keptOf[T any](to, all []T, left []bool) []T {
	for i, x := range all {
		if left == nil || !left[i] {
			to = append(to, x)
		}
	}
	return to
}

// differences is a comparison's value in each unit of inference.
type differences struct {
	values, tolerances []float64
	labels             []string
	left, right        float64 // the means of the two terms
}

// differences applies the weights on each split, then averages within replicates. Only the corrected
// t, which speaks of a single data set, keeps the splits as units.
func (e *estimator) differences(c comparison, k kept) differences {
	reduce := func(bySplit []float64) []float64 { return e.replicateMeans(bySplit, k) }
	if e.Method == CorrectedT {
		reduce = func(bySplit []float64) []float64 { return keptOf(nil, bySplit, k.left) }
	}
	left, right := e.apply(c.left), e.apply(c.right)
	d := differences{left: stats.Mean(reduce(left)), right: stats.Mean(reduce(right)), labels: e.unitLabels(k)}

	bySplit := make([]float64, len(left))
	for i := range bySplit {
		bySplit[i] = left[i] - right[i]
	}
	d.values = reduce(bySplit)

	clear(bySplit)
	for _, w := range c.weights() {
		for i, x := range e.cells[w.Model].values {
			bySplit[i] += stats.RelativeTolerance * math.Abs(x)
		}
	}
	d.tolerances = reduce(bySplit)
	for i, x := range d.values {
		d.values[i] = snap(x, d.tolerances[i])
	}
	return d
}

// snap makes a difference that is only rounding noise an exact zero.
func snap(x, tolerance float64) float64 {
	if math.Abs(x) <= tolerance {
		return 0
	}
	return x
}

func (d differences) mean() float64 { return snap(stats.Mean(d.values), stats.Mean(d.tolerances)) }

// apply gives a term's value on each split.
func (e *estimator) apply(t term) []float64 {
	values := e.cells[t.plus].values
	if t.minus != nil {
		values = slices.Clone(values)
		for i, x := range e.cells[*t.minus].values {
			values[i] -= x
		}
	}
	return values
}

func (e *estimator) unitLabels(k kept) []string {
	var labels []string
	switch {
	case e.Method == CorrectedT:
		for _, s := range keptOf(nil, e.Splits, k.left) {
			labels = append(labels, s.Label)
		}
	case k.left == nil:
		return e.labels
	default:
		for _, r := range e.Replicates {
			if slices.Contains(k.left[r.First:r.End], false) {
				labels = append(labels, r.Label)
			}
		}
	}
	return labels
}

// bounds is how far the estimate over all splits could move if each gap held the lowest or the
// highest value seen in any of the comparison's cells.
func (e *estimator) bounds(c comparison, estimate float64, k kept) (lowest, highest float64) {
	if k.Count == 0 {
		return estimate, estimate
	}
	weights := c.weights()
	low, high := math.Inf(1), math.Inf(-1)
	for _, w := range weights {
		for _, x := range e.cells[w.Model].values {
			if !math.IsNaN(x) {
				low, high = min(low, x), max(high, x)
			}
		}
	}
	if low > high {
		return math.NaN(), math.NaN()
	}
	extreme := func(direction float64) float64 {
		bySplit := make([]float64, len(e.Splits))
		for _, w := range weights {
			fill := low
			if w.sign == direction {
				fill = high
			}
			for i, x := range e.cells[w.Model].values {
				if math.IsNaN(x) {
					x = fill
				}
				bySplit[i] += w.sign * x
			}
		}
		return stats.Mean(e.replicateMeans(bySplit, kept{}))
	}
	return extreme(-1), extreme(1)
}
