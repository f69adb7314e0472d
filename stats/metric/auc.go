package metric

// ranked is one class against the rest, by the scores that a model gave that class.
type ranked struct {
	ties       groups // of equal scores, lowest first
	isPositive []uint8
	positives  int
}

// eachAgainstRest averages a statistic over three or more classes. Of two, it takes the last.
func (f forecasts) eachAgainstRest(of func(ranked) statistic) statistic {
	if len(f.columns) <= 2 {
		return of(rank(f.columns[len(f.columns)-1].Values, f.truth, 1))
	}
	parts := make(average, len(f.columns))
	for k, c := range f.columns {
		parts[k] = of(rank(c.Values, f.truth, k))
	}
	return parts
}

func rank(scores []float64, truth []int, positive int) ranked {
	r := ranked{ties: ascending(scores), isPositive: make([]uint8, len(truth))}
	for i, k := range truth {
		r.isPositive[i] = uint8(oneIf(k == positive))
		r.positives += oneIf(k == positive)
	}
	return r
}

func (r ranked) positivesAmong(cases []int32) (positives int) {
	for _, i := range cases {
		positives += int(r.isPositive[i])
	}
	return positives
}

// auc is undefined if any class has no case.
func auc(f forecasts) statistic {
	return f.eachAgainstRest(func(r ranked) statistic {
		a := area{ranked: r}
		negativesBelow := 0
		for _, tied := range r.ties.all() {
			positives := r.positivesAmong(tied)
			negatives := len(tied) - positives
			a.halves += positives * (2*negativesBelow + negatives)
			negativesBelow += negatives
		}
		return a
	})
}

// area is the share of pairs of a positive and a negative case in which the first has the higher score.
type area struct {
	ranked
	halves int // two for each such pair, and one for each tie
}

func (a area) value() float64 {
	return float64(a.halves) / (2 * float64(a.positives) * float64(len(a.isPositive)-a.positives))
}

// changes subtracts the pairs that each unit's cases are in. Pairs within a unit would be subtracted
// twice, so its positives leave those to its negatives.
func (a area) changes(u units) []float64 {
	type loss struct {
		halves int
		cases  [2]int32 // negative and positive, so far
	}
	lost := make([]loss, u.count)
	negativesBelow, positivesAbove := 0, a.positives
	for _, tied := range a.ties.all() {
		positives := a.positivesAmong(tied)
		negatives := len(tied) - positives
		positivesAbove -= positives
		halves := [2]int{2*positivesAbove + positives, 2*negativesBelow + negatives}
		negativesBelow += negatives

		// A unit's own negatives count once before the tied ones are added, and once after.
		spareOwnNegatives := func() {
			for _, i := range tied {
				l := &lost[u.of[i]]
				l.halves -= int(a.isPositive[i]) * int(l.cases[0])
			}
		}
		if u.clustered() {
			spareOwnNegatives()
		}
		for _, i := range tied {
			l, side := &lost[u.of[i]], a.isPositive[i]
			l.halves += halves[side]
			l.cases[side]++
		}
		if u.clustered() {
			spareOwnNegatives()
		}
	}
	full, changes := a.value(), make([]float64, u.count)
	for unit, l := range lost {
		pairs := float64(negativesBelow-int(l.cases[0])) * float64(a.positives-int(l.cases[1]))
		changes[unit] = float64(a.halves-l.halves)/(2*pairs) - full
	}
	return changes
}
