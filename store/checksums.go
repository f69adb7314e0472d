package store

import (
	"cmp"
	"maps"
	"slices"

	"ceteris/store/internal/codec"
)

// readMode says which copy of a packed table a transaction reads, and whether it checks what it reads.
type readMode int

const (
	fromPacks readMode = iota
	fromRows
	// unchecked reads rows whose sums are not there yet, in format 1, or are about to be made again.
	unchecked
)

// sums is row_checksum in memory, with what a transaction has yet to write to it and to row_pack.
type sums struct {
	blocks  map[group]codec.Block // by table and block number; nil until loaded
	changed map[group]bool
	unsaved map[group][]byte // rows for row_pack, by table and key

	recent      group // keys are mostly asked for in order
	recentBlock codec.Block
}

type group struct {
	table string
	key   int64
}

func (g group) compare(h group) int {
	return cmp.Or(cmp.Compare(g.table, h.table), cmp.Compare(g.key, h.key))
}

func (t *tx) blocks() map[group]codec.Block {
	if t.sums.blocks == nil {
		t.sums = sums{blocks: map[group]codec.Block{}, changed: map[group]bool{}, unsaved: map[group][]byte{}}
		var at group
		var data blob
		t.scan(`SELECT name, block, sums FROM row_checksum`, nil, []any{&at.table, &at.key, &data}, func() bool {
			t.sums.blocks[at] = codec.Block(data)
			return true
		})
	}
	return t.sums.blocks
}

func (t *tx) sumOf(tb *table, key int64) codec.Sum {
	if at := (group{tb.name, codec.BlockOf(key)}); at != t.sums.recent {
		block := t.blocks()[at]
		t.sums.recent, t.sums.recentBlock = at, block
	}
	return t.sums.recentBlock.At(key)
}

// summedKeys lists the groups that should have rows.
func (t *tx) summedKeys(tb *table) (keys []int64) {
	if t.mode == unchecked {
		return nil
	}
	for at, block := range t.blocks() {
		if at.table == tb.name {
			block.Each(at.key, func(key int64, _ codec.Sum) { keys = append(keys, key) })
		}
	}
	return keys
}

// addSum accounts for rows that have been added to a group or, if delta is their sum negated, deleted.
func (t *tx) addSum(tb *table, key int64, delta codec.Sum) {
	at, blocks := group{tb.name, codec.BlockOf(key)}, t.blocks()
	blocks[at], t.sums.changed[at] = blocks[at].Add(key, delta), true
	t.sums.recent = group{}
}

// addRows accounts for a pack of rows that have been added to a group.
func (t *tx) addRows(tb *table, key int64, pack []byte) {
	t.addSum(tb, key, codec.SumRows(pack))
	if at := (group{tb.name, key}); tb.packed {
		t.sums.unsaved[at] = append(t.sums.unsaved[at], pack...)
	}
}

// expect fails the transaction unless what was read of a group has the group's sum.
func (t *tx) expect(tb *table, key int64, found codec.Sum) {
	if t.mode != unchecked && t.err == nil && found != t.sumOf(tb, key) {
		what := "table " + tb.name
		if tb.packed && t.mode == fromPacks {
			what = "the packed copy of " + what
		}
		t.fail(damagef("%s does not match its checksum", what))
	}
}

// checked gives visit the rows of some groups of a table, or if keys is nil of all, in no particular
// order. It does so only if they match their sums. visit may be nil, and may run statements.
func (t *tx) checked(tb *table, keys []int64, visit func(*codec.Row)) {
	switch {
	case t.format < tb.since || keys != nil && len(keys) == 0:
	case tb.packed && t.mode == fromPacks:
		t.visitGroups(tb, keys, t.packedGroups(tb, keys), visit)
	default:
		t.visitGroups(tb, keys, t.rowGroups(tb, keys), visit)
	}
}

// rowGroups reads some groups from the table itself, or if keys is nil all.
func (t *tx) rowGroups(tb *table, keys []int64) map[int64][]byte {
	query, args := tb.selectGroups(keys)
	packs := t.scanGroups(tb, query, args...)
	if tb == scorePackTable {
		t.eachBundled(``, nil, func(s span, pack []byte) {
			key := codec.ScoreKey(s.Metric, s.Cell)
			packs[key] = codec.AppendRow(packs[key],
				codec.AppendValues(nil, s.Metric, s.Cell, codec.FirstSplit(pack), pack))
		})
	}
	return packs
}

func (t *tx) visitGroups(tb *table, keys []int64, packs map[int64][]byte, visit func(*codec.Row)) {
	found := slices.Sorted(maps.Keys(packs))
	for _, key := range found {
		if _, wanted := slices.BinarySearch(keys, key); keys != nil && !wanted {
			t.fail(damagef("an index gave rows of table %s that were not asked for", tb.name))
		}
		t.expect(tb, key, codec.SumRows(packs[key]))
	}
	if keys == nil {
		keys = t.summedKeys(tb)
	}
	for _, key := range keys {
		if packs[key] == nil {
			t.expect(tb, key, 0)
		}
	}
	for _, key := range found {
		if visit != nil && t.err == nil {
			t.fail(codec.EachRow(packs[key], visit))
		}
	}
}

// scanGroups runs a statement that gives a table's columns, and packs its rows by key.
func (t *tx) scanGroups(tb *table, statement string, args ...any) map[int64][]byte {
	packs := map[int64][]byte{}
	values, dest := make([]any, tb.width()), make([]any, tb.width())
	for i := range values {
		dest[i] = &values[i]
	}
	var row []byte
	t.scan(statement, args, dest, func() bool {
		key := tb.keyOf(values)
		row = codec.AppendValues(row[:0], values...)
		packs[key] = codec.AppendRow(packs[key], row)
		return true
	})
	return packs
}

func (t *tx) packedGroups(tb *table, keys []int64) map[int64][]byte {
	query, args := `SELECT key, data FROM row_pack WHERE name = ?`, []any{tb.name}
	if keys != nil {
		query, args = query+` AND key `+inList, append(args, idList(keys))
	} else {
		keys = t.summedKeys(tb)
	}
	packs := map[int64][]byte{}
	var key int64
	var data blob
	t.scan(query, args, []any{&key, &data}, func() bool {
		if packs[key] == nil {
			packs[key] = data
		} else {
			packs[key] = append(packs[key], data...)
		}
		return true
	})
	for _, key := range keys {
		if unsaved := t.sums.unsaved[group{tb.name, key}]; unsaved != nil {
			packs[key] = append(packs[key], unsaved...)
		}
	}
	return packs
}

// insertSummed runs an INSERT, and accounts for the rows that it adds.
func (t *tx) insertSummed(tb *table, statement string, args ...any) (added bool) {
	for key, pack := range t.scanGroups(tb, statement+` RETURNING `+tb.columns, args...) {
		t.addRows(tb, key, pack)
		added = true
	}
	return added
}

// smallPack is the size in bytes up to which a pack takes a later run's rows or splits too.
const smallPack = 8192

type storedPack struct {
	ID   int32
	Data []byte
}

// saveSums writes what the transaction has added to row_checksum, row_pack and score_bundle.
func (t *tx) saveSums() {
	t.saveBundles()
	blocks := t.newInserter(`INSERT OR REPLACE INTO row_checksum VALUES ...`, 3)
	for _, at := range slices.SortedFunc(maps.Keys(t.sums.changed), group.compare) {
		blocks.add(at.table, at.key, []byte(t.sums.blocks[at]))
	}
	blocks.flush()
	for _, at := range slices.SortedFunc(maps.Keys(t.sums.unsaved), group.compare) {
		last := value[storedPack](t, `SELECT id, data FROM row_pack
			WHERE id = (SELECT max(id) FROM row_pack WHERE name = ? AND key = ?) AND length(data) < ?`,
			at.table, at.key, smallPack)
		t.exec(`INSERT OR REPLACE INTO row_pack VALUES (?, ?, ?, ?)`,
			nullable(last.ID), at.table, at.key, append(last.Data, t.sums.unsaved[at]...))
	}
	clear(t.sums.changed)
	clear(t.sums.unsaved)
}

// resum makes the sums and the packed copies of some tables again, from their rows. That would hide
// damage, so the rows must have been checked in this transaction.
func (t *tx) resum(tables ...*table) {
	t.saveSums()
	t.sums = sums{}
	for _, tb := range tables {
		t.exec(`DELETE FROM row_checksum WHERE name = ?`, tb.name)
		t.exec(`DELETE FROM row_pack WHERE name = ?`, tb.name)
	}
	for _, tb := range tables {
		for key, pack := range t.rowGroups(tb, nil) {
			t.addRows(tb, key, pack)
		}
	}
	t.saveSums()
}

// reading runs body in another mode, with nothing remembered from before or after.
func (t *tx) reading(mode readMode, body func()) {
	before := t.mode
	t.mode, t.cache = max(mode, before), newCache()
	body()
	t.mode, t.cache = before, newCache()
}

// rewrite lets change delete and update rows freely. It first checks all that it will have to sum again,
// and the indexes by which SQLite will find the rows.
func (t *tx) rewrite(change func(*history) error) (err error) {
	if faults := t.structuralFaults(); len(faults) > 0 {
		return damage(faults[0])
	}
	var h *history
	t.reading(fromRows, func() {
		h = t.history()
		for _, tb := range derivedTables {
			t.checked(tb, nil, nil)
		}
	})
	if t.err != nil {
		return t.err
	}
	t.reading(unchecked, func() { err = change(h) })
	if err == nil {
		t.resum(summedTables...)
	}
	return err
}
