package store

import (
	"fmt"
	"slices"

	"ceteris/store/internal/codec"
	"ceteris/store/record"
)

// links pairs the indexes of one of a batch's tables with the warehouse's ids. 0 is unrecorded in both.
type links struct {
	ids     []int32 // by index; 0 until linked
	indexes map[int32]int32
}

func (l *links) link(index, id int32) {
	if l.indexes == nil {
		l.indexes = map[int32]int32{}
	}
	l.ids = append(l.ids, make([]int32, max(0, int(index)+1-len(l.ids)))...)
	l.ids[index], l.indexes[id] = id, index
}

// id gives the warehouse's id for an index, storing the row on first use.
func (l *links) id(index int32, store func() int32) int32 {
	if index == 0 {
		return 0
	}
	if int(index) >= len(l.ids) || l.ids[index] == 0 {
		l.link(index, store())
	}
	return l.ids[index]
}

// index gives the batch's index for an id, loading the row on first use.
func (l *links) index(id int32, load func() int32) int32 {
	if id == 0 {
		return 0
	}
	index, linked := l.indexes[id]
	if !linked {
		index = load()
		l.link(index, id)
	}
	return index
}

// numberedRows gathers a table's new rows, giving each its id before it is written.
type numberedRows struct {
	rows        *inserter
	first, next int32
}

func (n *numberedRows) flush() {
	if n.rows != nil {
		n.rows.flush()
	}
}

func (w *writer) evidenceID(index int32) int32 {
	return w.evidence.id(index, func() int32 {
		added := &w.newEvidence
		if added.rows == nil {
			id := w.nextID(evidenceTable)
			*added = numberedRows{w.into(evidenceTable, "sha256"), id, id}
			// The table's CHECK calls a function, so a statement of several rows would keep a journal even with
			// OR FAIL, and copy to it a page of the index of hashes for each row.
			added.rows.rows = 1
		}
		e := w.batch.Evidence.Rows[index]
		key := evidenceKey(e)
		if added.first > 1 {
			if id := value[int32](w.tx, `SELECT id FROM evidence WHERE sha256 = ?`, key); id != 0 {
				if w.evidenceByID(id) != e {
					w.fail(damage("the index of evidence does not match its table"))
				}
				return id
			}
		}
		added.rows.add(int64(added.next), nullable(w.contentID(e.Cases)), nullable(w.contentID(e.Truth)),
			e.Checksum, e.Fingerprint, e.NTest, e.NTrain, string(e.Held), key)
		added.next++
		return added.next - 1
	})
}

func evidenceKey(e record.Evidence) []byte {
	text := fmt.Appendf(nil, "%x %x %d %q %d %d %s", e.Cases, e.Truth, e.Checksum, e.Fingerprint, e.NTest,
		e.NTrain, e.Held)
	return []byte(record.DigestOf(text))
}

func (w *writer) definitionID(index int32) int32 {
	return w.definitions.id(index, func() int32 {
		d := w.batch.Definitions.Rows[index]
		return w.intern(definitionTable, d.Blocks, d.Implementation)
	})
}

// lookUp finds a row in a cache, which load fills with the row's whole group if need be. Id 0 is unrecorded.
func lookUp[T any](t *tx, tb *table, cache map[int32]T, id int32, load func(keys []int64)) (row T) {
	if id == 0 {
		return row
	}
	row, known := cache[id]
	if !known && t.err == nil {
		load(keysOf(tb, id))
		if row, known = cache[id]; !known {
			t.fail(damagef("row %d of table %s is missing", id, tb.name))
		}
	}
	return row
}

func (t *tx) evidenceByID(id int32) record.Evidence {
	return lookUp(t, evidenceTable, t.cache.evidence, id, t.loadEvidence)
}

func (t *tx) loadEvidence(keys []int64) {
	t.checked(evidenceTable, keys, func(r *codec.Row) {
		id := r.ID()
		t.cache.evidence[id] = t.readEvidence(r)
	})
}

// readEvidence reads the columns after the id.
func (t *tx) readEvidence(r *codec.Row) record.Evidence {
	return record.Evidence{
		Cases: t.digestByID(r.ID()), Truth: t.digestByID(r.ID()), Checksum: r.Int(), Fingerprint: r.Text(),
		NTest: r.Int(), NTrain: r.Int(), Held: record.Held(r.Text()),
	}
}

func (t *tx) definitionByID(id int32) record.Definition {
	return lookUp(t, definitionTable, t.cache.definitions, id, t.loadDefinitions)
}

func (t *tx) loadDefinitions(keys []int64) {
	t.checked(definitionTable, keys, func(r *codec.Row) {
		id := r.ID()
		t.cache.definitions[id] = record.Definition{Blocks: r.Text(), Implementation: r.Text()}
	})
}

// EvidenceOf reads the evidence with the given ids, in their order. It is fastest if they rise.
func (s *Snapshot) EvidenceOf(ids []int32) []record.Evidence {
	defer s.lock()()
	wanted := slices.Clone(ids)
	slices.Sort(wanted)
	wanted = slices.Compact(wanted)
	found, next, missing := make([]record.Evidence, len(wanted)), 0, len(wanted)
	if slices.Contains(wanted[:min(1, len(wanted))], 0) {
		missing-- // unrecorded
	}
	s.checked(evidenceTable, keysOf(evidenceTable, wanted...), func(r *codec.Row) {
		if i, isWanted := seek(wanted, r.ID(), next); isWanted {
			found[i], next, missing = s.readEvidence(r), i+1, missing-1
		}
	})
	if missing > 0 {
		s.fail(damage("a score's evidence is missing"))
	}
	if slices.Equal(ids, wanted) {
		return found
	}
	all := make([]record.Evidence, len(ids))
	for i, id := range ids {
		at, _ := seek(wanted, id, next)
		all[i], next = found[at], at+1
	}
	return all
}

// Definition reads one definition.
func (s *Snapshot) Definition(id int32) record.Definition {
	defer s.lock()()
	return s.definitionByID(id)
}

// borrowEvidence adds stored evidence to a batch, and returns its index there.
func (t *tx) borrowEvidence(b *record.Batch, l *links, id int32) int32 {
	return l.index(id, func() int32 { return b.Evidence.Add(t.evidenceByID(id)) })
}

func (t *tx) borrowDefinition(b *record.Batch, l *links, id int32) int32 {
	return l.index(id, func() int32 { return b.Definitions.Add(t.definitionByID(id)) })
}
