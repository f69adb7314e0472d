package store

import (
	"ceteris/stats/metric"
	"ceteris/store/internal/codec"
	"ceteris/store/record"
)

func (w *writer) contentID(digest record.Digest) int32 {
	id, known := w.content[digest]
	if !known && digest != "" {
		id = w.internContent(digest, w.batch.Content[digest])
		w.content[digest] = id
	}
	return id
}

// internContent needs data only if the warehouse lacks it.
func (t *tx) internContent(digest record.Digest, data []byte) int32 {
	id := t.foundID(findContent, []byte(digest))
	if id == 0 {
		if data == nil {
			t.fail(damagef("content %x is missing", digest))
		}
		id = t.nextID(contentTable)
		in := t.into(contentTable, "data")
		in.add(id, []byte(digest), data)
		in.flush()
	}
	return id
}

var findContent = contentTable.findID()

func (t *tx) digestByID(id int32) record.Digest {
	return lookUp(t, contentTable, t.cache.digests, id, t.loadDigests)
}

func (t *tx) loadDigests(keys []int64) {
	t.checked(contentTable, keys, func(r *codec.Row) {
		id := r.ID()
		t.cache.digests[id] = r.Digest()
	})
}

// storedContent reads content, which the caller must then check.
func (t *tx) storedContent(digest record.Digest) []byte {
	if digest == "" {
		return nil
	}
	if found := t.blobs(`SELECT data FROM content WHERE sha256 = ?`, []byte(digest)); len(found) > 0 {
		return found[0]
	}
	return nil
}

func checkContent(digest record.Digest, data []byte) error {
	if digest != "" && record.DigestOf(data) != digest {
		return damage("stored cases or predictions are missing, or do not match their SHA-256")
	}
	return nil
}

func (t *tx) contentOf(digest record.Digest) []byte {
	data := t.storedContent(digest)
	if t.fail(checkContent(digest, data)) {
		return nil
	}
	return data
}

func (t *tx) caseIDs(digest record.Digest) []string {
	ids, err := record.DecodeCases(t.contentOf(digest))
	t.fail(err)
	return ids
}

// Cases reads the ids in a case set.
func (s *Snapshot) Cases(digest record.Digest) []string {
	return decodeContent(s, digest, record.DecodeCases)
}

// Columns reads stored outcomes or predictions.
func (s *Snapshot) Columns(digest record.Digest) []metric.Column {
	return decodeContent(s, digest, record.DecodeColumns)
}

// decodeContent holds the lock only while it reads, so that others can hash and decode meanwhile.
func decodeContent[T any](s *Snapshot, digest record.Digest, decode func([]byte) ([]T, error)) (items []T) {
	unlock := s.lock()
	data := s.storedContent(digest)
	unlock()
	err := checkContent(digest, data)
	if err == nil {
		items, err = decode(data)
	}
	if err != nil {
		s.abort(err)
		return nil
	}
	return items
}
