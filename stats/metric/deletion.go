package metric

import (
	"math"
	"slices"

	"ceteris/stats"
)

// Deletions are a metric's value on a sample, and what leaving out each unit does to it.
// The units are the sample's clusters, numbered as they first occur, or else its cases.
type Deletions struct {
	Value float64 // as from Compute; if it is NaN, no other field is set
	// Changes has, for each unit, the value without it less Value; NaN where that is undefined.
	Changes []float64
	Cases   int
	// Clusters has each case's unit. It is nil if the units are cases, or clusters of one case each.
	Clusters []int32
	// Scores has each case's score, if the metric is their mean. It may be the sample's own column.
	Scores []float64
	// Events counts the events that a survival metric uses. It is −1 for other metrics.
	Events int
	// OfRarerClass counts the cases outside the commonest class, or those in the rarest if every class
	// weighs the same. It is −1 for a metric that has no classes.
	OfRarerClass int
}

// DeleteEach computes a metric without each unit in turn. Its errors are those of Compute.
func DeleteEach(name string, s Sample) (Deletions, error) {
	undefined := Deletions{Value: math.NaN()}
	m, fitted, err := fit(name, s)
	if fitted == nil {
		return undefined, err
	}
	d := Deletions{Value: fitted.value(), Cases: len(s.Columns[0].Values), Events: -1, OfRarerClass: -1}
	if !finite(d.Value) {
		return undefined, nil
	}
	u, err := s.units()
	if err != nil {
		return undefined, err
	}
	if u.clustered() {
		d.Clusters = u.of
	}
	if weighted, ok := fitted.(reweighted); ok {
		d.Changes = reweightedChanges(weighted, u, func(unit int32) float64 {
			value, _ := Compute(name, s.without(u, unit)) // NaN if the rest will not do
			return value - d.Value
		})
	} else {
		d.Changes = fitted.changes(u)
	}
	for unit, change := range d.Changes {
		d.Changes[unit] = finiteOrNaN(change)
	}

	switch fitted := fitted.(type) {
	case mean:
		d.Scores = fitted
	case interface{ events() int }:
		d.Events = fitted.events()
	}
	if m.reads&ofClasses != 0 {
		d.OfRarerClass = s.ofRarerClass(m.reads&byClass != 0)
	}
	return d, nil
}

func (s Sample) ofRarerClass(rarest bool) int {
	truth, _ := s.column(Truth)
	var met numbering
	numbers := met.ofAll(classesIn(truth))
	counts := make([]int, len(met.classes))
	for _, k := range numbers {
		counts[k]++
	}
	if rarest && len(counts) > 1 {
		return slices.Min(counts)
	}
	return len(numbers) - slices.Max(counts)
}

// units are what is deleted together.
type units struct {
	of    []int32 // by case
	count int
}

func eachCase(n int) units { return units{inOrder(n), n} }

func (u units) clustered() bool { return u.count < len(u.of) }

// members groups cases by unit, keeping their order.
func (u units) members(cases []int32) groups { return groupBy(cases, u.of, u.count) }

func (s Sample) units() (units, error) {
	at := slices.IndexFunc(s.Columns, func(c Column) bool { return c.Name == Cluster })
	if at < 0 {
		return eachCase(len(s.Columns[0].Values)), nil
	}
	clusters := s.Columns[at]
	if err := complete(nil, clusters); err != nil {
		return units{}, err
	}
	same := ascending(clusters.Values)
	u := units{of: same.index()}
	numbers := make([]int32, same.count()) // from 1
	for i, k := range u.of {
		if numbers[k] == 0 {
			u.count++
			numbers[k] = int32(u.count)
		}
		u.of[i] = numbers[k] - 1
	}
	return u, nil
}

func (s Sample) without(u units, unit int32) Sample {
	s.Columns = slices.Clone(s.Columns)
	for j, c := range s.Columns {
		kept := make([]float64, 0, len(c.Values))
		for i, v := range c.Values {
			if u.of[i] != unit {
				kept = append(kept, v)
			}
		}
		s.Columns[j].Values = kept
	}
	return s
}

// sums adds up a value of each case within each unit.
func (u units) sums(value func(i int) float64) []float64 {
	sums := make([]float64, u.count)
	for i, unit := range u.of {
		sums[unit] += value(i)
	}
	return sums
}

// others returns how many cases lie outside each unit.
func (u units) others() []float64 {
	others := slices.Repeat([]float64{float64(len(u.of))}, u.count)
	for _, unit := range u.of {
		others[unit]--
	}
	return others
}

// mean is the mean of a score for each case.
type mean []float64

func (m mean) value() float64 { return stats.Mean(m) }

func (m mean) changes(u units) []float64 {
	center := m.value()
	changes := u.sums(func(i int) float64 { return center - m[i] })
	for unit, others := range u.others() {
		changes[unit] /= others
		if others == 0 {
			changes[unit] = math.NaN()
		}
	}
	return changes
}

// average is the plain mean of several statistics.
type average []statistic

func (a average) value() float64 {
	values := make([]float64, len(a))
	for k, part := range a {
		values[k] = part.value()
	}
	return stats.Mean(values)
}

func (a average) changes(u units) []float64 {
	changes := make([]float64, u.count)
	for _, part := range a {
		for unit, change := range part.changes(u) {
			changes[unit] += change / float64(len(a))
		}
	}
	return changes
}
