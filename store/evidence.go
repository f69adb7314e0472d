package store

import (
	"fmt"

	"ceteris/store/record"
)

// links pairs the indexes of one of a batch's tables with the warehouse's ids. 0 is unrecorded in both.
type links struct{ ids, indexes map[int32]int32 }

func (l *links) link(index, id int32) {
	if l.ids == nil {
		l.ids, l.indexes = map[int32]int32{}, map[int32]int32{}
	}
	l.ids[index], l.indexes[id] = id, index
}

// id gives the warehouse's id for an index, storing the row on first use.
func (l *links) id(index int32, store func() int32) int32 {
	if index == 0 {
		return 0
	}
	id, linked := l.ids[index]
	if !linked {
		id = store()
		l.link(index, id)
	}
	return id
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

func (w *writer) evidenceID(index int32) int32 {
	return w.evidence.id(index, func() int32 {
		e := w.batch.Evidence.Rows[index]
		key := evidenceKey(e)
		if id := value[int32](w.tx, `SELECT id FROM evidence WHERE sha256 = ?`, key); id != 0 {
			return id
		}
		return w.insert(`INSERT INTO evidence VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)`, key,
			nullable(w.contentID(e.Cases)), nullable(w.contentID(e.Truth)), e.Checksum, e.Fingerprint, e.NTest, e.NTrain, string(e.Held))
	})
}

func evidenceKey(e record.Evidence) []byte {
	return []byte(record.DigestOf(fmt.Appendf(nil, "%x %x %d %q %d %d %s", e.Cases, e.Truth, e.Checksum, e.Fingerprint, e.NTest, e.NTrain, e.Held)))
}

func (w *writer) definitionID(index int32) int32 {
	return w.definitions.id(index, func() int32 {
		d := w.batch.Definitions.Rows[index]
		return w.intern("definition", "blocks, implementation", d.Blocks, d.Implementation)
	})
}

func (w *writer) contentID(digest record.Digest) int32 {
	id, known := w.content[digest]
	if known || digest == "" {
		return id
	}
	if id = value[int32](w.tx, `SELECT id FROM content WHERE sha256 = ?`, []byte(digest)); id == 0 {
		data, supplied := w.batch.Content[digest]
		if !supplied {
			w.fail(fmt.Errorf("%w: content %x is missing", errDamaged, digest))
		}
		id = w.insert(`INSERT INTO content VALUES (NULL, ?, ?)`, []byte(digest), data)
	}
	w.content[digest] = id
	return id
}

// evidenceByID reads the evidence with the given ids.
func (t *tx) evidenceByID(ids []int32) map[int32]record.Evidence {
	all := make(map[int32]record.Evidence, len(ids))
	var id int32
	var e record.Evidence
	var cases, truth []byte
	var held string
	t.scan(`SELECT e.id, c.sha256, t.sha256, checksum, fingerprint, n_test, n_train, held
		FROM json_each(?) wanted CROSS JOIN evidence e ON e.id = wanted.value
		LEFT JOIN content c ON c.id = e.cases LEFT JOIN content t ON t.id = e.truth`,
		[]any{idList(ids)}, []any{&id, &cases, &truth, &e.Checksum, &e.Fingerprint, &e.NTest, &e.NTrain, &held}, func() bool {
			e.Cases, e.Truth, e.Held = record.Digest(cases), record.Digest(truth), record.Held(held)
			all[id] = e
			return true
		})
	if len(all) < len(ids) {
		t.fail(fmt.Errorf("%w: a score's evidence is missing", errDamaged))
	}
	return all
}

func (t *tx) definitionByID(id int32) record.Definition {
	return value[record.Definition](t, `SELECT blocks, implementation FROM definition WHERE id = ?`, id)
}

// borrowEvidence adds stored evidence to a batch, and returns its index there.
func (t *tx) borrowEvidence(b *record.Batch, l *links, id int32) int32 {
	return l.index(id, func() int32 { return b.Evidence.Add(t.evidenceByID([]int32{id})[id]) })
}

func (t *tx) borrowDefinition(b *record.Batch, l *links, id int32) int32 {
	return l.index(id, func() int32 { return b.Definitions.Add(t.definitionByID(id)) })
}

func (t *tx) contentOf(digest record.Digest) []byte {
	if digest == "" {
		return nil
	}
	found := t.blobs(`SELECT data FROM content WHERE sha256 = ?`, []byte(digest))
	if len(found) == 0 {
		t.fail(fmt.Errorf("%w: content %x is missing", errDamaged, digest))
		return nil
	}
	return found[0]
}

func (t *tx) caseIDs(digest record.Digest) []string {
	ids, err := record.DecodeCases(t.contentOf(digest))
	t.fail(err)
	return ids
}
