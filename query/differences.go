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
		if len(values) > 0 {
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
	left, right := e.operand(c.left), e.operand(c.right)
	room := len(e.Replicates)
	d := differences{values: make([]float64, 0, room), tolerances: make([]float64, 0, room), labels: e.unitLabels(k)}
	lefts, rights := make([]float64, 0, room), make([]float64, 0, room)
	var buffers [3][]float64
	addUnit := func(first, end int) {
		l, sizeLeft := left.on(first, end, k.left, &buffers[0])
		r, sizeRight := right.on(first, end, k.left, &buffers[1])
		if len(l) == 0 {
			return
		}
		difference := slices.Grow(buffers[2][:0], len(l))[:len(l)]
		for i, x := range l {
			difference[i] = x - r[i]
		}
		buffers[2] = difference
		tolerance := (sizeLeft + sizeRight) / float64(len(l))
		d.values, d.tolerances = append(d.values, snap(stats.Mean(difference), tolerance)), append(d.tolerances, tolerance)
		lefts, rights = append(lefts, stats.Mean(l)), append(rights, stats.Mean(r))
	}
	if e.Method == CorrectedT {
		for split := range e.Splits {
			addUnit(split, split+1)
		}
	} else {
		for _, replicate := range e.Replicates {
			addUnit(replicate.First, replicate.End)
		}
	}
	d.left, d.right = stats.Mean(lefts), stats.Mean(rights)
	return d
}

// operand is a term's cells, as values by split.
type operand struct{ plus, minus []float64 }

func (e *estimator) operand(t term) operand {
	if t.minus == nil {
		return operand{plus: e.cells[t.plus].values}
	}
	return operand{e.cells[t.plus].values, e.cells[*t.minus].values}
}

// on gives the term's values on the kept splits of a range, and the sum of their tolerances.
func (o operand) on(first, end int, left []bool, buffer *[]float64) (values []float64, tolerance float64) {
	if o.minus == nil && left == nil {
		for _, x := range o.plus[first:end] {
			tolerance += stats.RelativeTolerance * math.Abs(x)
		}
		return o.plus[first:end], tolerance
	}
	values = (*buffer)[:0]
	for split := first; split < end; split++ {
		if left != nil && left[split] {
			continue
		}
		x, y := o.plus[split], 0.0
		if o.minus != nil {
			y = o.minus[split]
		}
		values, tolerance = append(values, x-y), tolerance+stats.RelativeTolerance*(math.Abs(x)+math.Abs(y))
	}
	*buffer = values
	return values, tolerance
}

// snap makes a difference that is only rounding noise an exact zero.
func snap(x, tolerance float64) float64 {
	if math.Abs(x) <= tolerance {
		return 0
	}
	return x
}

func (d differences) mean() float64 { return snap(stats.Mean(d.values), stats.Mean(d.tolerances)) }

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
