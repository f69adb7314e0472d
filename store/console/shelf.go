package console

import (
	"cmp"
	"slices"

	"ceteris/store"
)

// shelves is about how many reads a metric takes. With thousands of small conditions, a read for each
// would cost more than their scores.
const shelves = 32

// shelf is some conditions that are stored side by side, and read together. Unless there is only one,
// it keeps what it has read, for the others.
type shelf struct {
	conditions, cells []int32
	keptSplits        map[int32]store.Splits
	keptScores        map[int32]map[int32]*store.Series // by metric and cell
}

// shelve gives each condition's shelf, by its id. It reorders conditions.
func shelve(conditions []store.Condition) map[int32]*shelf {
	slices.SortFunc(conditions, func(a, b store.Condition) int { return cmp.Compare(a.ID, b.ID) })
	byID := make(map[int32]*shelf, len(conditions))
	for neighbours := range slices.Chunk(conditions, max(1, len(conditions)/shelves)) {
		s := &shelf{keptScores: map[int32]map[int32]*store.Series{}}
		for _, c := range neighbours {
			byID[c.ID], s.conditions = s, append(s.conditions, c.ID)
			for _, cell := range c.Cells {
				s.cells = append(s.cells, cell.ID)
			}
		}
	}
	return byID
}

func (s *shelf) splits(snapshot *store.Snapshot) map[int32]store.Splits {
	splits := s.keptSplits
	if splits == nil {
		if splits = snapshot.SplitsOf(s.conditions); len(s.conditions) > 1 {
			s.keptSplits = splits
		}
	}
	return splits
}

func (s *shelf) scores(snapshot *store.Snapshot, metric int32) map[int32]*store.Series {
	scores := s.keptScores[metric]
	if scores == nil {
		if scores = snapshot.Scores(metric, s.cells); len(s.conditions) > 1 {
			s.keptScores[metric] = scores
		}
	}
	return scores
}
