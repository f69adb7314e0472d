package console

import (
	"math"
	"slices"

	"ceteris/stats"
)

// scores is a condition's current scores.
type scores struct {
	splitLabels
	series map[seriesKey]series
	blocks map[int32]*block // by metric id, as they are needed
}

// seriesKey holds the ids of a metric and a cell.
type seriesKey struct{ metric, cell int32 }

// series is a cell's scores for one metric.
type series struct {
	splits []int32   // ascending positions
	values []float64 // NaN where the fit failed
}

// block is one metric in one condition, within which a replicate is complete or not.
type block struct {
	*scores
	metric int32
	// needed is, for each replicate, the number of splits that any cell has or the plan declares.
	needed     []int
	firstSplit []int32 // by replicate: the first that any cell has
	present    []int32 // the replicates that any cell has
	indexes    map[columnSet]*index
	scratch    []float64
}

func (w *contents) blockOf(c cell) (*block, error) {
	s, err := w.scoresOf(c.condition)
	if err != nil {
		return nil, err
	}
	if s.blocks == nil {
		s.blocks = map[int32]*block{}
	}
	if s.blocks[c.metric.ID] == nil {
		s.blocks[c.metric.ID] = newBlock(c.condition, c.metric.ID)
	}
	return s.blocks[c.metric.ID], nil
}

func newBlock(c *condition, metric int32) *block {
	b := &block{scores: c.scores, metric: metric, indexes: map[columnSet]*index{}}
	used := make([]bool, len(b.splits))
	for _, cell := range c.Cells {
		for _, split := range b.seriesOf(cell.ID).splits {
			used[split] = true
		}
	}
	isPlanned := map[string]bool{}
	for _, split := range c.benchmark.plannedSplits {
		isPlanned[split] = true
	}
	b.needed, b.firstSplit = slices.Repeat([]int{len(isPlanned)}, len(b.replicates)), make([]int32, len(b.replicates))
	for split, replicate := range b.replicateOf {
		if !used[split] {
			continue
		}
		if !isPlanned[b.splits[split]] {
			b.needed[replicate]++
		}
		if n := len(b.present); n == 0 || b.present[n-1] != replicate {
			b.present, b.firstSplit[replicate] = append(b.present, replicate), int32(split)
		}
	}
	return b
}

func (b *block) seriesOf(cell int32) series { return b.series[seriesKey{b.metric, cell}] }

// complete gives the values from first on that make up a replicate, or nil unless each of its splits has a result.
func (b *block) complete(s series, first int, replicate int32) []float64 {
	end := first + b.needed[replicate]
	if end > len(s.splits) || b.replicateOf[s.splits[end-1]] != replicate ||
		slices.ContainsFunc(s.values[first:end], math.IsNaN) {
		return nil
	}
	return s.values[first:end]
}

// eachReplicate visits the replicates that a series has, with the index of the first score of each.
func (b *block) eachReplicate(s series, visit func(first int, replicate int32)) {
	last := int32(-1)
	for i, split := range s.splits {
		if replicate := b.replicateOf[split]; replicate != last {
			visit(i, replicate)
			last = replicate
		}
	}
}

func (b *block) countReplicates(cell int32) (n int64) {
	b.eachReplicate(b.seriesOf(cell), func(int, int32) { n++ })
	return n
}

// mean averages a cell's complete replicates. It is NaN if there are none.
func (b *block) mean(cell int32) float64 {
	s, means := b.seriesOf(cell), b.scratch[:0]
	b.eachReplicate(s, func(first int, replicate int32) {
		if values := b.complete(s, first, replicate); values != nil {
			means = append(means, stats.Mean(values))
		}
	})
	b.scratch = means
	return stats.Mean(means)
}

// difference averages left minus right over a replicate's splits. It is NaN unless both are complete.
func (b *block) difference(left, right series, replicate int32) float64 {
	values := func(s series) []float64 {
		first, _ := slices.BinarySearch(s.splits, b.firstSplit[replicate])
		return b.complete(s, first, replicate)
	}
	x, y := values(left), values(right)
	b.scratch = b.scratch[:0]
	for split := range min(len(x), len(y)) {
		b.scratch = append(b.scratch, x[split]-y[split])
	}
	return stats.Mean(b.scratch)
}
