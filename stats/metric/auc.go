package metric

// ranked is one class against the rest, by the scores that a model gave that class.
// A place is a position in ties.cases.
type ranked struct {
	ties      groups  // of equal scores, lowest first
	before    []int32 // the positives before each place, and before the end
	positives int
	negatives int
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
	r := ranked{ties: ascending(scores), before: make([]int32, len(truth)+1)}
	isPositive := make([]uint8, len(truth)) // small enough to stay in the cache while it is read out of order
	for i, k := range truth {
		isPositive[i] = uint8(oneIf(k == positive))
	}
	for place, i := range r.ties.cases {
		r.positives += int(isPositive[i])
		r.before[place+1] = int32(r.positives)
	}
	r.negatives = len(truth) - r.positives
	return r
}

// side is 1 if the case at a place is positive, and else 0.
func (r *ranked) side(place int32) int32 { return r.before[place+1] - r.before[place] }

// auc is undefined if any class has no case.
func auc(f forecasts) statistic {
	return f.eachAgainstRest(func(r ranked) statistic {
		a := &area{ranked: r}
		for k := range r.ties.count() {
			from, to := r.ties.span(k)
			a.halves += int(r.before[to]-r.before[from]) * a.halvesAt(from, to)[1]
		}
		return a
	})
}

// area is the share of pairs of a positive and a negative case in which the first has the higher score.
type area struct {
	ranked
	halves int // two for each such pair, and one for each tie
}

// halvesAt returns the halves that a negative and a positive case earn in the tie between two places.
func (a *area) halvesAt(from, to int32) [2]int {
	positives := int(a.before[from]) + int(a.before[to])
	return [2]int{2*a.positives - positives, int(from) + int(to) - positives}
}

// loss is what a deletion takes away.
type loss struct {
	halves int
	cases  [2]int32 // negative and positive
}

func (a *area) without(l loss) float64 {
	pairs := float64(a.negatives-int(l.cases[0])) * float64(a.positives-int(l.cases[1]))
	return float64(a.halves-l.halves) / (2 * pairs)
}

func (a *area) value() float64 { return a.without(loss{}) }

// changes subtracts the pairs that each unit's cases are in.
func (a *area) changes(u units) []float64 {
	full, changes := a.value(), make([]float64, u.count)
	if u.clustered() {
		for unit, l := range a.lossesOfClusters(u) {
			changes[unit] = a.without(l) - full
		}
		return changes
	}
	for k := range a.ties.count() {
		from, to := a.ties.span(k)
		halves := a.halvesAt(from, to)
		for place := from; place < to; place++ {
			side := a.side(place)
			changes[a.ties.cases[place]] = a.without(loss{halves[side], [2]int32{1 - side, side}}) - full
		}
	}
	return changes
}

// lossesOfClusters would count a pair within a cluster twice, so positives leave those to the negatives.
func (a *area) lossesOfClusters(u units) []loss {
	unitAt := make([]int32, len(u.of))
	for place, i := range a.ties.cases {
		unitAt[place] = u.of[i]
	}
	lost := make([]loss, u.count)
	spareOwnNegatives := func(from, to int32) {
		for place := from; place < to; place++ {
			l := &lost[unitAt[place]]
			l.halves -= int(a.side(place) * l.cases[0])
		}
	}
	for k := range a.ties.count() {
		from, to := a.ties.span(k)
		halves := a.halvesAt(from, to)
		spareOwnNegatives(from, to) // one half for those below
		for place := from; place < to; place++ {
			l, side := &lost[unitAt[place]], a.side(place)
			l.halves += halves[side]
			l.cases[side]++
		}
		spareOwnNegatives(from, to) // another for those below, and one for those tied
	}
	return lost
}
