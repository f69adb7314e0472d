package journal

import (
	"ceteris/store/internal/codec"
	"ceteris/store/internal/sqltx"
	"ceteris/store/record"
)

// Unchecked reads content, which the caller must pass to Check.
func Unchecked(tx *sqltx.Tx, digest record.Digest) []byte {
	return sqltx.Value[sqltx.Blob](tx, `SELECT data FROM content WHERE sha256 = ?`, []byte(digest))
}

// Check fails unless data is the content that a digest names.
func Check(digest record.Digest, data []byte) error {
	if digest != "" && record.DigestOf(data) != digest {
		return record.Damagef("stored results are missing, or do not match their SHA-256")
	}
	return nil
}

// Content reads what a digest names. The empty digest names nothing.
func (j *Journal) Content(digest record.Digest) []byte {
	data := sqltx.Value[sqltx.Blob](j.tx, `SELECT data FROM content WHERE id = ?`, j.ContentID(digest))
	if j.tx.Fail(Check(digest, data)) {
		return nil
	}
	return data
}

// DistrustIndex finds the content without its index, so that damage to the index is not taken for lost results.
func (j *Journal) DistrustIndex() {
	var id int64
	var digest sqltx.Blob
	j.tx.Scan(`SELECT id, sha256 FROM content NOT INDEXED`, nil, []any{&id, &digest}, func() {
		j.contentIDs[record.Digest(digest)] = id
	})
}

// ContentID is the id of the row that a digest names, or nil for the empty digest.
func (j *Journal) ContentID(digest record.Digest) any {
	if digest == "" {
		return nil
	}
	if j.contentIDs[digest] == 0 {
		j.contentIDs[digest] = sqltx.Value[int64](j.tx, `SELECT id FROM content WHERE sha256 = ?`, []byte(digest))
	}
	if j.contentIDs[digest] == 0 {
		j.tx.Fail(Check(digest, nil))
	}
	return j.contentIDs[digest]
}

// put also mends a stored copy that has been damaged.
func (j *Journal) put(digest record.Digest, data []byte) {
	j.tx.Exec(`INSERT INTO content (sha256, data) VALUES (?, ?)
		ON CONFLICT DO UPDATE SET data = excluded.data WHERE data <> excluded.data`, []byte(digest), data)
}

func (j *Journal) putEncoded(describe func(*codec.Coder)) (digest []byte) {
	data := codec.Encode(describe)
	sum := record.DigestOf(data)
	j.put(sum, data)
	return []byte(sum)
}

// putSupply takes it that the content which the batch does not carry is stored already.
func (j *Journal) putSupply(e *Entry) {
	e.SupplySum = j.putEncoded(e.Supply.Describe)
	for _, digest := range Named(e.Supply.Batch) {
		if data := e.Supply.Content[digest]; data != nil {
			j.put(digest, data)
		}
	}
}

// Load reads what a run supplied, if it has facts, but not the cases and predictions that those name.
func (j *Journal) Load(e *Entry) {
	if e.Supply != nil || !e.HasFacts() {
		return
	}
	e.Supply = &codec.Supply{Batch: &record.Batch{Content: record.Content{}}}
	if j.tx.Fail(codec.Decode(j.Content(record.Digest(e.SupplySum)), e.Supply.Describe)) {
		e.Supply = &codec.Supply{Batch: record.NewBatch()}
	} else if e.ComputedSum != nil {
		j.tx.Fail(codec.Decode(j.Content(record.Digest(e.ComputedSum)), e.Computed.Describe))
	}
}

// WithFacts lists the runs of a benchmark, or of all if it is "", that have facts. It loads their supplies.
func (j *Journal) WithFacts(benchmark string) (runs []*Entry) {
	for _, e := range j.Entries(benchmark) {
		if e.HasFacts() {
			j.Load(e)
			runs = append(runs, e)
		}
	}
	return runs
}

// LoadContent gives a batch all the content that it names.
func (j *Journal) LoadContent(b *record.Batch) {
	for _, digest := range Named(b) {
		b.Content[digest] = j.Content(digest)
	}
}

// Named lists each digest that a batch names, once.
func Named(b *record.Batch) []record.Digest {
	var all record.Table[record.Digest]
	all.Add("")
	for _, e := range b.Evidence.Rows {
		all.Add(e.Cases)
		all.Add(e.Truth)
	}
	for _, p := range b.Predictions {
		all.Add(p.Data)
	}
	for _, m := range b.Memberships {
		all.Add(m.Cases)
	}
	return all.Rows[1:]
}

// DeleteUnused deletes the content that no standing run names.
func (j *Journal) DeleteUnused() {
	used := map[record.Digest]bool{}
	for _, e := range j.WithFacts("") {
		for _, digest := range append(Named(e.Supply.Batch), record.Digest(e.SupplySum), record.Digest(e.ComputedSum)) {
			used[digest] = true
		}
	}
	for _, digest := range sqltx.Rows[[]byte](j.tx, `SELECT sha256 FROM content`) {
		if !used[record.Digest(digest)] {
			j.tx.Exec(`DELETE FROM content WHERE sha256 = ?`, digest)
		}
	}
}
