// Package jackknife takes the cases of one test set, or their clusters, as the sample, and gives the
// standard error of a weighted sum of cells.
//
// One method serves every metric: the delete-one jackknife (Efron and Tibshirani 1993, chapter 11). It
// is linear in the cells, so the deletions are made once for each Cell, and a contrast only adds them up.
// Its claim is about the fitted models, not the procedures that fitted them. Where the data are too few
// for its interval to cover, it gives a Shortfall instead.
package jackknife

import (
	"math"
	"slices"

	"ceteris/stats"
	"ceteris/stats/metric"
)

// Cell is one model's metric on one test set. It never changes once made, so contrasts may share it.
type Cell struct {
	bySeed   []float64 // the metric on all cases
	changes  []float64 // by unit: what deleting it does to the metric, averaged over seeds
	cases    int
	clusters []int32 // by case; nil if the units are cases
	hits     []bool  // by case, if the metric is a mean of 0s and 1s, with one seed and no clusters
	unfit    *Shortfall
}

// NewCell deletes each unit from the sample of each seed. The samples must have the same cases in the same
// order, as must all cells that are combined. Its errors are those of metric.Compute.
func NewCell(metricName string, seeds []metric.Sample) (*Cell, error) {
	c := &Cell{}
	if len(seeds) == 0 {
		c.note(&Shortfall{Reason: Undefined})
	}
	for _, sample := range seeds {
		d, err := metric.DeleteEach(metricName, sample)
		if err != nil {
			return nil, err
		}
		c.add(d, len(seeds))
		c.note(tooLittle(d))
	}
	if len(seeds) == 2 {
		c.note(&Shortfall{TwoSeeds, 2, MinSeeds})
	}
	return c, nil
}

// MeanCell is the mean of values that come in clusters, such as replicates that share an attribute.
// Any numbers may name the clusters. Only their number limits testing.
func MeanCell(values []float64, cluster []int) *Cell {
	names := make([]float64, len(cluster))
	for i, k := range cluster {
		names[i] = float64(k)
	}
	d := metric.Deletions{Value: math.NaN()}
	if len(values) == len(names) {
		columns := []metric.Column{{Name: metric.Loss, Values: values}, {Name: metric.Cluster, Values: names}}
		d, _ = metric.DeleteEach(metric.Loss, metric.Sample{Columns: columns}) // no such sample is an error
	}
	if d.Clusters == nil {
		for i := range d.Changes {
			d.Clusters = append(d.Clusters, int32(i))
		}
	}
	c := &Cell{}
	c.add(d, 1)
	c.note(below(FewClusters, len(d.Changes), MinClusters))
	return c
}

func (c *Cell) add(d metric.Deletions, seeds int) {
	c.bySeed = append(c.bySeed, d.Value)
	switch {
	case math.IsNaN(d.Value):
		c.note(&Shortfall{Reason: Undefined})
	case c.changes == nil:
		c.cases, c.clusters, c.changes = d.Cases, d.Clusters, d.Changes
		for unit := range c.changes {
			c.changes[unit] /= float64(seeds)
		}
		if seeds == 1 && d.Clusters == nil {
			c.hits = hitsOf(d.Scores)
		}
	case d.Cases != c.cases:
		c.note(&Shortfall{Reason: Unpaired})
	case !slices.Equal(d.Clusters, c.clusters):
		c.note(&Shortfall{Reason: ClustersDiffer})
	default:
		for unit, change := range d.Changes {
			c.changes[unit] += change / float64(seeds)
		}
	}
}

func (c *Cell) note(s *Shortfall) { c.unfit = first(c.unfit, s) }

// Value is the metric on the full sample, averaged over the seeds.
func (c *Cell) Value() float64 { return stats.Mean(c.bySeed) }

// hitsOf returns nil unless there are scores, and each is 0 or 1.
func hitsOf(scores []float64) []bool {
	if scores == nil || slices.ContainsFunc(scores, func(v float64) bool { return v != 0 && v != 1 }) {
		return nil
	}
	hits := make([]bool, len(scores))
	for i, v := range scores {
		hits[i] = v == 1
	}
	return hits
}
