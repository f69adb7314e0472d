package query

import (
	"slices"

	"ceteris/stats/metric"
	"ceteris/store"
	"ceteris/store/record"
)

// Scale is a way to put the scores of different data sets on one scale.
type Scale string

// The scales.
const (
	MinMax    Scale = "minmax" // 0 is a data set's worst model, and 1 its best
	RankScale Scale = "rank"   // 1 is a data set's best model
)

var scales = []Scale{MinMax, RankScale}

// scaledCells describes each cell by its scaled scores. They depend on all the models of a condition, so they come from
// a ranking, with its audit and its settings.
func scaledCells(s *store.Snapshot, q Question) (*Cells, error) {
	q.Pairs = NoPairs
	a, err := open(s, q, Pairwise)
	if err != nil {
		return nil, err
	}
	if a.hasNoise() && !a.design.NoiseNamed {
		a.note("Cells with a noise block are left out of the scale.")
	}
	rankings, err := a.rank(AllCells)
	if err != nil {
		return nil, err
	}
	stored, err := a.describeCells()
	if err != nil {
		return nil, err
	}
	type place struct {
		metric, condition string
		record.Model
	}
	counts := map[place]CellSummary{}
	for _, row := range stored {
		counts[place{row.Metric, row.Condition.String(), row.Model}] = row
	}
	cells := &Cells{Context: rankings.Context, Confidence: a.Confidence, Scale: a.scale}
	for _, k := range rankings.Rankings {
		first := len(cells.Rows)
		for i, values := range a.scale.apply(k) {
			row := counts[place{k.Metric, k.Condition.String(), k.Entries[i].Model}]
			row.Group, row.Model, row.Doubts = k.Group, k.Entries[i].Model, doubtsAbout(k.Entries[i], k)
			if row.Units, row.Better = "", metric.Higher; a.scale == RankScale {
				row.Better = metric.Lower
			}
			row.describe(values, a.Confidence)
			cells.Rows = append(cells.Rows, row)
		}
		slices.SortFunc(cells.Rows[first:], func(a, b CellSummary) int { return a.Compare(b.Model) })
	}
	return cells, nil
}

// apply gives the scaled scores of each entry of a ranking, one to a replicate.
func (s Scale) apply(k Ranking) [][]float64 {
	scaled := make([][]float64, len(k.Entries))
	for i, e := range k.Entries {
		if scaled[i] = e.Ranks; s == MinMax {
			scaled[i] = make([]float64, k.Replicates)
		}
	}
	for r := 0; s == MinMax && r < k.Replicates; r++ {
		// The ranks have settled which scores differ by more than rounding noise, and which side is better.
		best, worst := &k.Entries[0], &k.Entries[0]
		for i := range k.Entries {
			if e := &k.Entries[i]; e.Ranks[r] < best.Ranks[r] {
				best = e
			} else if e.Ranks[r] > worst.Ranks[r] {
				worst = e
			}
		}
		for i, e := range k.Entries {
			switch {
			case best.Ranks[r] == worst.Ranks[r]:
				scaled[i][r] = 0.5
			case e.Ranks[r] == best.Ranks[r]:
				scaled[i][r] = 1
			case e.Ranks[r] != worst.Ranks[r]:
				scaled[i][r] = (e.Values[r] - worst.Values[r]) / (best.Values[r] - worst.Values[r])
			}
		}
	}
	return scaled
}
