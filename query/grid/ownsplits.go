package grid

import (
	"slices"

	"ceteris/stats"
)

// SplitsIn counts the splits that a cell has in each replicate, failed fits included.
func (g *Grid) SplitsIn(c *Cell) []int {
	counts := make([]int, len(g.Replicates))
	for _, split := range c.At {
		counts[g.Splits[split].Replicate]++
	}
	return counts
}

// UsualSplits is how many splits a cell should have in every replicate, if it need not share them: the most that it has
// in any.
func (g *Grid) UsualSplits(c *Cell) int { return slices.Max(append(g.SplitsIn(c), 1)) }

// Filled is Dense, with the cell's mean in a replicate on each split that only other cells have. Whatever then averages
// the replicate's splits gets the mean of the cell's own. A replicate in which it lacks some of its own keeps its gaps.
func (g *Grid) Filled(c *Cell) []float64 {
	values, usual, first := slices.Clone(g.Dense(c)), g.UsualSplits(c), 0
	for i, count := range g.SplitsIn(c) {
		own, at := c.Values[first:first+count], c.At[first:first+count]
		if first += count; count < usual {
			continue
		}
		mean := stats.Mean(own)
		for split := g.Replicates[i].First; split < g.Replicates[i].End; split++ {
			if len(at) > 0 && int(at[0]) == split {
				at = at[1:]
			} else {
				values[split] = mean
			}
		}
	}
	return values
}
