package store

import (
	"cmp"
	"maps"
	"slices"

	"ceteris/store/internal/codec"
	"ceteris/store/record"
)

// Reading a row costs as much as decoding a few hundred scores, so where cells are many and their series short,
// the packs of neighbouring cells share a row of score_bundle. A series is wholly there or wholly in score_pack,
// and is summed as a row of score_pack in either case.
const mostBundledScores = 64

// firstBundledCell spares small studies, which would gain nothing. Tests lower it.
var firstBundledCell int32 = 1024

type bundleKey struct{ metric, number int32 }

// bundleSlot is the place for a cell's pack in its bundle, which is written back when the sums are.
func (t *tx) bundleSlot(s span) *[]byte {
	key := bundleKey{s.Metric, s.Cell / codec.BundleSize}
	if t.bundles[key] == nil {
		if t.bundles == nil {
			t.bundles, t.bundleEnds = map[bundleKey]*codec.Bundle{}, map[int32]int32{}
		}
		t.bundles[key] = t.storedBundle(key)
	}
	return &t.bundles[key][s.Cell%codec.BundleSize]
}

// storedBundle does not ask for bundles past a metric's last, since each query would wait for the queue.
func (t *tx) storedBundle(key bundleKey) *codec.Bundle {
	end, known := t.bundleEnds[key.metric]
	if !known {
		end = value[int32](t, `SELECT coalesce(max(number) + 1, 0) FROM score_bundle WHERE metric = ?`, key.metric)
		t.bundleEnds[key.metric] = end
	}
	bundle := &codec.Bundle{}
	if key.number < end {
		const query = `SELECT data FROM score_bundle WHERE metric = ? AND number = ?`
		for _, data := range t.blobs(query, key.metric, key.number) {
			t.fail(bundle.Decode(data))
		}
	}
	return bundle
}

func bundledSum(s span, pack []byte) codec.Sum {
	return codec.PackSum(pack, int64(s.Metric), int64(s.Cell), codec.FirstSplit(pack))
}

// unbundle takes a cell's pack out of its bundle, if it is there.
func (t *tx) unbundle(s span) (pack []byte) {
	if s.Cell < firstBundledCell {
		return nil
	}
	slot := t.bundleSlot(s)
	if pack, *slot = *slot, nil; pack != nil {
		t.addSum(scorePackTable, codec.ScoreKey(s.Metric, s.Cell), -bundledSum(s, pack))
	}
	return pack
}

// addSeries packs all the scores of a metric and cell that has none packed.
func (t *tx) addSeries(packs *inserter, s span, scores []record.Score) {
	if !isBundled(s, scores) {
		addPacks(packs, s, scores)
		return
	}
	pack := codec.EncodeScores(scores)
	*t.bundleSlot(s) = pack
	t.addSum(scorePackTable, codec.ScoreKey(s.Metric, s.Cell), bundledSum(s, pack))
}

func isBundled(s span, scores []record.Score) bool {
	return s.Cell >= firstBundledCell && 0 < len(scores) && len(scores) <= mostBundledScores
}

func (t *tx) saveBundles() {
	inOrder := func(a, b bundleKey) int {
		return cmp.Or(cmp.Compare(a.metric, b.metric), cmp.Compare(a.number, b.number))
	}
	for _, key := range slices.SortedFunc(maps.Keys(t.bundles), inOrder) {
		if data := t.bundles[key].Encode(); data != nil {
			t.exec(`INSERT OR REPLACE INTO score_bundle VALUES (?, ?, ?)`, key.metric, key.number, data)
		} else {
			t.exec(`DELETE FROM score_bundle WHERE metric = ? AND number = ?`, key.metric, key.number)
		}
	}
	t.bundles = nil
}

// eachBundled gives the packs in the bundles that a WHERE clause selects.
func (t *tx) eachBundled(where string, args []any, visit func(s span, pack []byte)) {
	if t.format < 2 {
		return
	}
	t.saveBundles()
	var metric, number int64
	var data blob
	var bundle codec.Bundle
	t.scan(`SELECT metric, number, data FROM score_bundle `+where, args, []any{&metric, &number, &data}, func() bool {
		if t.fail(bundle.Decode(data)) {
			return false
		}
		for i, pack := range &bundle {
			if pack != nil {
				visit(span{Metric: int32(metric), Cell: int32(number)*codec.BundleSize + int32(i)}, pack)
			}
		}
		return true
	})
}
