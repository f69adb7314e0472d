package store

import (
	"math"
	"slices"

	"ceteris/store/internal/codec"
)

// Series is the current scores of a metric and cell, in order of split id.
type Series = codec.Series

// IDRange is the ids from First to Last.
type IDRange = codec.IDRange

// Scores reads the series of some cells. A cell with no score for the metric is absent.
func (s *Snapshot) Scores(metric int32, cells []int32) map[int32]*Series {
	unlock := s.lock()
	packs := s.scorePacks(metric, cells)
	unlock()

	all := make(map[int32]*Series, len(packs))
	for _, p := range packs {
		series, err := codec.DecodeSeries(p.packs)
		if err != nil {
			s.abort(err)
			return nil
		}
		all[p.id] = series
	}
	return all
}

// ResultsOn reads, by cell id, the results that some cells have on one split.
func (s *Snapshot) ResultsOn(metric int32, cells []int32, split int32) map[int32]float64 {
	results := map[int32]float64{}
	for cell, series := range s.Scores(metric, cells) {
		values := series.Values
		for _, r := range series.Splits {
			if r.First <= split && split <= r.Last && !math.IsNaN(values[split-r.First]) {
				results[cell] = values[split-r.First]
			}
			values = values[r.Last-r.First+1:]
		}
	}
	return results
}

// packsOf is the packs of one cell's scores, or of one condition's splits.
type packsOf struct {
	id    int32
	packs [][]byte
	sum   codec.Sum
}

// scorePacks reads and checks the packs of those among some cells that have any.
func (t *tx) scorePacks(metric int32, cells []int32) []packsOf {
	return t.readPacks(scorePackTable, cells, func(filter string) string {
		return `SELECT cell, first_split, data FROM score_pack WHERE metric = ? AND cell ` + filter + ` ORDER BY 1, 2`
	}, []any{metric}, func(cell, first int64, data []byte) codec.Sum {
		return codec.PackSum(data, int64(metric), cell, first)
	}, func(cell int32) int64 { return codec.ScoreKey(metric, cell) })
}

// readPacks runs a query for the owners of some packs, their positions and their data, in that order.
func (t *tx) readPacks(
	tb *table, owners []int32, query func(filter string) string, args []any,
	sum func(owner, position int64, data []byte) codec.Sum, key func(owner int32) int64,
) []packsOf {
	if len(owners) == 0 {
		return nil
	}
	owners = slices.Compact(slices.Sorted(slices.Values(owners)))
	all := make([]packsOf, len(owners))
	// Where the ids leave few gaps, walking the index is faster than seeking each.
	filter := `BETWEEN ? AND ?`
	if first, last := owners[0], owners[len(owners)-1]; int(last-first) < len(owners)+len(owners)/4 {
		args = append(args, first, last)
	} else {
		filter, args = inList, append(args, idList(owners))
	}
	var owner, position int64
	var data blob
	t.scan(query(filter), args, []any{&owner, &position, &data}, func() bool {
		if i, wanted := slices.BinarySearch(owners, int32(owner)); wanted {
			all[i].packs, all[i].sum = append(all[i].packs, data), all[i].sum+sum(owner, position, data)
		}
		return true
	})
	for i, id := range owners {
		all[i].id = id
		t.expect(tb, key(id), all[i].sum)
	}
	return slices.DeleteFunc(all, func(p packsOf) bool { return p.packs == nil || t.err != nil })
}
