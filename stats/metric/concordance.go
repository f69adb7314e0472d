package metric

import (
	"math"
	"slices"

	"ceteris/stats"
)

// risks are the predicted risks of cases that were followed.
type risks struct {
	followUp
	rank  []int32 // from 0
	ranks int
}

func readRisks(s Sample) (risks, error) {
	columns, err := s.numbers(Prediction, Time, Event)
	if err != nil {
		return risks{}, err
	}
	f, err := readFollowUp(columns[1], columns[2])
	ties := ascending(columns[0].Values)
	return risks{f, ties.index(), ties.count()}, err
}

// harrell weighs all comparable pairs alike.
func harrell(r risks) statistic {
	return r.concordance(math.Inf(1), slices.Repeat([]float64{1}, r.stages.count()))
}

// fitUno weighs a pair by 1/G² just before its event, and leaves out events after the horizon (Uno and
// others 2011). It is survival::concordance with timewt = "n/G2" and ymax.
func fitUno(s Sample, parameter string) (statistic, error) {
	horizon, err := parseHorizon(parameter)
	if err != nil {
		return nil, err
	}
	r, err := readRisks(s)
	if err != nil {
		return nil, err
	}
	c := r.censoring(true)
	return uno{r.concordance(horizon, c.weights), c}, nil
}

// pairs counts comparable pairs, and those in which the earlier event has the higher risk, a tie as half.
type pairs struct{ concordant, all float64 }

func (p *pairs) add(other pairs, weight float64) {
	p.concordant += weight * other.concordant
	p.all += weight * other.all
}

// concordance is the weighted share of comparable pairs that are concordant. An event is comparable with
// every later time, and with a censoring at its own. With no such pair it is undefined.
type concordance struct {
	risks
	horizon  float64
	weights  []float64 // by stage
	step     []int32   // by case: an event is comparable with the cases at higher steps
	order    []int32   // by step
	outlived []pairs   // by case: the pairs in which it is the event, unweighted
	total    pairs
}

func (r risks) concordance(horizon float64, weights []float64) *concordance {
	n := len(r.rank)
	c := &concordance{risks: r, horizon: horizon, weights: weights, step: make([]int32, n), outlived: make([]pairs, n)}
	for i, stage := range r.stageOf {
		c.step[i] = 2*stage + int32(oneIf(r.happened[i] == 0 || r.times[i] > horizon))
	}
	c.order = groupBy(r.stages.cases, c.step, 2*r.stages.count()).cases
	c.eachEvent(c.order, newFenwick(r.ranks), func(i int32, p pairs) {
		c.outlived[i] = p
		c.total.add(p, weights[r.stageOf[i]])
	})
	return c
}

func (c *concordance) isEvent(i int32) bool { return c.step[i]%2 == 0 }

// eachEvent visits the events among cases that are in order, each with the pairs it makes with later ones.
func (c *concordance) eachEvent(cases []int32, later fenwick, visit func(i int32, p pairs)) {
	added := len(cases)
	for _, i := range slices.Backward(cases) {
		if !c.isEvent(i) {
			continue
		}
		for ; c.step[cases[added-1]] > c.step[i]; added-- {
			later.add(c.rank[cases[added-1]], 1)
		}
		visit(i, pairs{later.below(c.rank[i]), float64(len(cases) - added)})
	}
}

// involving returns, for each case, the weighted pairs that it is in, on either side.
func (c *concordance) involving(weights []float64) []pairs {
	involved := make([]pairs, len(c.order))
	earlier, added := newFenwick(c.ranks), 0
	var all float64
	for _, i := range c.order {
		for ; c.step[c.order[added]] < c.step[i]; added++ {
			if j := c.order[added]; c.isEvent(j) {
				earlier.add(c.rank[j], weights[c.stageOf[j]])
				all += weights[c.stageOf[j]]
			}
		}
		involved[i] = pairs{all - earlier.below(c.rank[i]), all}
		involved[i].add(c.outlived[i], weights[c.stageOf[i]])
	}
	return involved
}

func (c *concordance) events() int { return c.eventsBy(c.horizon) }

func (c *concordance) value() float64 { return c.total.concordant / c.total.all }

// changeTo compares the pairs that a deletion leaves, of which rounding may leave a trace, with all.
func (c *concordance) changeTo(left pairs) float64 {
	if left.all <= stats.RelativeTolerance*c.total.all {
		return math.NaN()
	}
	return left.concordant/left.all - c.value()
}

// changes subtracts the pairs that each unit's cases are in, and gives back those subtracted twice.
func (c *concordance) changes(u units) []float64 {
	left := slices.Repeat([]pairs{c.total}, u.count)
	for i, involved := range c.involving(c.weights) {
		left[u.of[i]].add(involved, -1)
	}
	if u.clustered() {
		later := newFenwick(c.ranks)
		for unit, members := range u.members(c.order).all() {
			c.eachEvent(members, later, func(i int32, p pairs) { left[unit].add(p, c.weights[c.stageOf[i]]) })
			for _, i := range members {
				later.erase(c.rank[i])
			}
		}
	}
	changes := make([]float64, u.count)
	for unit, p := range left {
		changes[unit] = c.changeTo(p)
	}
	return changes
}

type uno struct {
	*concordance
	censoring censoring
}

func (c uno) reweightedChanges() []float64 {
	concordant, all := make([]float64, c.stages.count()), make([]float64, c.stages.count())
	for i, p := range c.outlived {
		concordant[c.stageOf[i]] += p.concordant
		all[c.stageOf[i]] += p.all
	}
	early := c.censoring.weightsWithout(1)
	concordant, all = c.censoring.totalsWithoutEach(concordant, early), c.censoring.totalsWithoutEach(all, early)
	changes := make([]float64, len(all))
	for i, own := range c.involving(early) {
		changes[i] = c.changeTo(pairs{concordant[i] - own.concordant, all[i] - own.all})
	}
	return changes
}

// fenwick adds up weights by rank, in logarithmic time (Fenwick 1994).
type fenwick struct{ tree, at []float64 }

func newFenwick(ranks int) fenwick { return fenwick{make([]float64, ranks+1), make([]float64, ranks)} }

func (f fenwick) add(rank int32, weight float64) {
	f.at[rank] += weight
	for node := int(rank) + 1; node < len(f.tree); node += node & -node {
		f.tree[node] += weight
	}
}

// below returns the weight at lower ranks, and half of that at this one.
func (f fenwick) below(rank int32) float64 {
	weight := f.at[rank] / 2
	for node := rank; node > 0; node -= node & -node {
		weight += f.tree[node]
	}
	return weight
}

// erase zeroes all that a rank touches. Erasing every rank that was added empties the tree.
func (f fenwick) erase(rank int32) {
	f.at[rank] = 0
	for node := int(rank) + 1; node < len(f.tree) && f.tree[node] != 0; node += node & -node {
		f.tree[node] = 0
	}
}
