package store

import (
	"database/sql"
	"slices"

	"ceteris/store/internal/codec"
)

// Series is the current scores of a metric and cell, in order of split id. Only its Values may be written to.
type Series = codec.Series

// IDRange is the ids from First to Last.
type IDRange = codec.IDRange

// Scores reads the series of some cells. A cell with no score for the metric is absent.
func (s *Snapshot) Scores(metric int32, cells []int32) map[int32]*Series {
	unlock := s.lock()
	found := s.scorePacks(metric, cells)
	unlock()

	size := 0
	for _, p := range found {
		for _, pack := range p.packs {
			size += len(pack)
		}
	}
	decoder := codec.NewSeriesDecoder(size)
	series := make([]Series, len(found))
	all := make(map[int32]*Series, len(found))
	for i, p := range found {
		var err error
		if series[i], err = decoder.Decode(p.packs); err != nil {
			s.abort(err)
			return nil
		}
		all[p.id] = &series[i]
	}
	return all
}

// Glance gives the results that some cells have on two splits, by cell id and then split id. It reads no pack, and so
// checks no sum: use it only to decide what to read, and in a way that one wrong value cannot change.
func (s *Snapshot) Glance(metric int32, cells []int32, splits [2]int32) map[[2]int32]float64 {
	defer s.lock()()
	results := make(map[[2]int32]float64, 2*len(cells))
	var cell, split int64
	var x sql.NullFloat64
	s.scan(`SELECT s.cell, s.split, s.value FROM json_each(?) c CROSS JOIN score s ON s.cell = c.value
		WHERE s.metric = ? AND s.split IN (?, ?) ORDER BY s.run`,
		[]any{idList(cells), metric, splits[0], splits[1]}, []any{&cell, &split, &x}, func() bool {
			key := [2]int32{int32(cell), int32(split)}
			if results[key] = x.Float64; !x.Valid {
				delete(results, key)
			}
			return true
		})
	return results
}

// scorePacks reads and checks the packs of those among some cells that have any.
func (t *tx) scorePacks(metric int32, cells []int32) []packsOf {
	g := newPackGatherer(cells)
	var cell, first int64
	var data blob
	filter, args := among(g.owners)
	t.scan(`SELECT cell, first_split, data FROM score_pack WHERE metric = ? AND cell `+filter+` ORDER BY 1, 2`,
		append([]any{metric}, args...), []any{&cell, &first, &data}, func() bool {
			g.add(int32(cell), data, codec.PackSum(data, int64(metric), cell, first))
			return true
		})
	if n := len(g.owners); n > 0 && g.owners[n-1] >= firstBundledCell {
		filter, args = among(slices.Compact(edited(g.owners, func(cell *int32) { *cell /= codec.BundleSize })))
		t.eachBundled(`WHERE metric = ? AND number `+filter, append([]any{metric}, args...), func(s span, pack []byte) {
			g.add(s.Cell, pack, bundledSum(s, pack))
		})
	}
	return g.checked(t, scorePackTable, codec.ScoreKey(metric, 0))
}

// among tests a column against some ids, which are in order, and perhaps lets others through:
// where they leave few gaps, walking an index is faster than seeking each.
func among(ids []int32) (filter string, args []any) {
	if n := len(ids); n > 0 && int(ids[n-1]-ids[0]) < n+n/4 {
		return `BETWEEN ? AND ?`, []any{ids[0], ids[n-1]}
	}
	return inList, []any{idList(ids)}
}

// packsOf is the packs of one cell's scores, or of one condition's splits.
type packsOf struct {
	id    int32
	packs [][]byte
	sum   codec.Sum
}

// packGatherer sorts packs by their owners.
type packGatherer struct {
	owners []int32
	all    []packsOf
	firsts [][]byte // room for each owner's first pack, which for many is the only one
	next   int
}

func newPackGatherer(owners []int32) *packGatherer {
	owners = slices.Clone(owners)
	slices.Sort(owners)
	owners = slices.Compact(owners)
	return &packGatherer{owners: owners, all: make([]packsOf, len(owners)), firsts: make([][]byte, len(owners))}
}

func (g *packGatherer) add(owner int32, pack []byte, sum codec.Sum) {
	i, wanted := seek(g.owners, owner, g.next)
	if !wanted {
		return
	}
	p := &g.all[i]
	if p.packs == nil {
		p.packs = g.firsts[i : i : i+1]
	}
	p.packs, p.sum, g.next = append(p.packs, pack), p.sum+sum, i+1
}

// seek is a binary search that first tries a guess.
func seek(ids []int32, id int32, guess int) (int, bool) {
	if guess < len(ids) && ids[guess] == id {
		return guess, true
	}
	return slices.BinarySearch(ids, id)
}

// checked lists the owners that have packs, if every owner's match the sum under the key base + its id.
func (g *packGatherer) checked(t *tx, tb *table, base int64) []packsOf {
	for i, id := range g.owners {
		g.all[i].id = id
		t.expect(tb, base+int64(id), g.all[i].sum)
	}
	return slices.DeleteFunc(g.all, func(p packsOf) bool { return p.packs == nil || t.err != nil })
}
