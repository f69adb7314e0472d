package parse

import (
	"sync/atomic"

	"ceteris/store/advice"
	"ceteris/store/record"
)

// The most that one call takes, since it holds its rows in memory. They are variables for the tests.
var (
	maxScores int64 = 20_000_000
	maxCases  int64 = 100_000_000 // rows
	maxValues int64 = 400_000_000 // in those rows
)

// usage counts what all workers hold.
type usage struct{ scores, cases, values atomic.Int64 }

func (u *usage) add(b *Block) {
	u.scores.Add(int64(len(b.Scores)))
	u.cases.Add(int64(len(b.Cases)))
	u.values.Add(int64(len(b.Values)))
}

func (u *usage) check() error {
	var limit string
	switch {
	case u.scores.Load() > maxScores:
		limit = record.Count(maxScores, "score")
	case u.cases.Load() > maxCases:
		limit = record.Count(maxCases, "row") + " of cases"
	case u.values.Load() > maxValues:
		limit = record.Count(maxValues, "value") + " in rows of cases"
	default:
		return nil
	}
	return advice.Errorf("one call takes at most %s; ingest the files in several calls, or a part at a time with %s",
		limit, advice.Where)
}
