package store

import (
	"slices"

	"ceteris/store/internal/codec"
	"ceteris/store/record"
)

// labelIDs finds the ids of stored labels for a writer. It is filled from checked copies, a part at a time.
// SQLite's indexes have no checksums, and a damaged one would file new results under a second id.
type labelIDs struct {
	conditions map[conditionKey]int32
	replicates map[record.Replicate]int32
	splits     map[record.Split]int32
	cells      map[record.Cell]int32
	loaded     map[group]bool // the splits of a condition stand under split_pack
}

type conditionKey struct {
	benchmark int32
	label     string
}

func newLabelIDs() *labelIDs {
	return &labelIDs{
		map[conditionKey]int32{}, map[record.Replicate]int32{}, map[record.Split]int32{}, map[record.Cell]int32{},
		map[group]bool{},
	}
}

// unloaded picks the groups that are not loaded yet, which the caller must then load.
func (l *labelIDs) unloaded(tb *table, keys []int64) []int64 {
	return slices.DeleteFunc(keys, func(key int64) bool {
		was := l.loaded[group{tb.name, key}]
		l.loaded[group{tb.name, key}] = true
		return was
	})
}

func (t *tx) loadConditionIDs(benchmark int32) map[conditionKey]int32 {
	l := t.cache.ids
	t.checked(conditionTable, l.unloaded(conditionTable, keysOf(conditionTable, benchmark)), func(r *codec.Row) {
		id := r.ID()
		l.conditions[conditionKey{r.ID(), r.Text()}] = id
	})
	return l.conditions
}

// loadChildIDs loads the cells, replicates and splits of some conditions. Those from firstNew on have none.
func (t *tx) loadChildIDs(conditions []int32, firstNew int32) {
	l := t.cache.ids
	t.checked(cellTable, l.unloaded(cellTable, keysOf(cellTable, conditions...)), func(r *codec.Row) {
		id := r.ID()
		l.cells[record.Cell{Condition: r.ID(), Model: r.Model()}] = id
	})
	var old []int32
	for _, key := range keysOf(splitPackTable, conditions...) {
		if at := (group{splitPackTable.name, key}); int32(key) < firstNew && !l.loaded[at] {
			l.loaded[at], old = true, append(old, int32(key))
		}
	}
	if old == nil {
		return
	}
	for _, p := range t.splitPacks(old) {
		replicates, splits, err := codec.DecodeSplits(p.packs...)
		t.fail(err)
		for _, r := range replicates {
			l.replicates[record.Replicate{Condition: p.id, Label: r.Label}] = r.ID
			for _, s := range splits[r.First:r.End] {
				l.splits[record.Split{Replicate: r.ID, Label: s.Label}] = s.ID
			}
		}
	}
}

// children is the rows that a batch needs in a table of labels.
type children[K comparable] struct {
	table  *table
	known  map[K]int32
	keys   []K                  // with the warehouse's ids of their parents
	order  func(a, b K) int     // in which to number new ones; may be nil
	values func([]any, K) []any // appends the columns after id
	isKept func(index int) bool // whether known is to learn of a new one; nil for all
}

// find gives the id of each key. Those that it has to make start at firstNew.
func (c children[K]) find(t *tx) (ids []int32, firstNew int32) {
	ids, firstNew = make([]int32, len(c.keys)), t.nextID(c.table)
	var missing []int
	for i, key := range c.keys {
		if ids[i] = c.known[key]; ids[i] == 0 {
			missing = append(missing, i)
		} else if ids[i] >= firstNew {
			t.fail(damagef("row %d of table %s is missing", ids[i], c.table.name))
		}
	}
	if c.order != nil {
		slices.SortFunc(missing, func(i, j int) int {
			if order := c.order(c.keys[i], c.keys[j]); order != 0 {
				return order
			}
			return i - j
		})
	}
	insert := t.into(c.table)
	var values []any
	for n, i := range missing {
		if ids[i] = firstNew + int32(n); c.isKept == nil || c.isKept(i) {
			c.known[c.keys[i]] = ids[i]
		}
		values = c.values(append(values[:0], int64(ids[i])), c.keys[i])
		insert.add(values...)
	}
	insert.flush()
	return ids, firstNew
}
