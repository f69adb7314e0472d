// Package journal stores the warehouse's truth: each run with what it supplied, and the plans. Every other
// table can be made again from these two:
//
//   - journal has the Contents in row 0, and an Entry in the row of each run, as JSON with its SHA-256.
//   - content has supplies, cases, outcomes and predictions, each once and unchanged, named by its SHA-256.
//
// All that is read is checked first. Damage fails the transaction, and the methods then give empty values.
package journal

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"unicode/utf8"

	"ceteris/store/internal/sqltx"
	"ceteris/store/record"
)

// Journal is the journal as one transaction sees it.
type Journal struct {
	Contents

	tx      *sqltx.Tx
	before  int64            // the runs that there were when it was opened
	entries map[int64]*Entry // those that have been read or added
	byUID   map[string]*Entry

	contentIDs map[record.Digest]int64 // those that have been looked up
}

// New starts an empty journal.
func New(tx *sqltx.Tx) *Journal {
	return &Journal{
		tx: tx, entries: map[int64]*Entry{}, byUID: map[string]*Entry{}, contentIDs: map[record.Digest]int64{},
	}
}

// Open reads the table of contents.
func Open(tx *sqltx.Tx) *Journal {
	j := New(tx)
	for _, contents := range read[Contents](tx, 0, 0) {
		j.Contents = *contents
	}
	j.before = j.Runs
	return j
}

// sum covers the id, so that a row cannot pass for another.
func sum(id int64, text []byte) []byte {
	return []byte(record.DigestOf(fmt.Appendf(nil, "%d %s", id, text)))
}

// read decodes the rows from first to last. It gives all of them or none.
func read[T any](tx *sqltx.Tx, first, last int64) (rows []*T) {
	var id int64
	var text []byte
	var stored sqltx.Blob
	next := first
	const query = `SELECT id, entry, sha256 FROM journal WHERE id BETWEEN ? AND ?`
	tx.Scan(query, []any{first, last}, []any{&id, &text, &stored}, func() {
		row := new(T)
		if id == next && slices.Equal(sum(id, text), stored) && json.Unmarshal(text, row) == nil {
			rows = append(rows, row)
			next++
		}
	})
	if next > last {
		return rows
	}
	what := fmt.Sprintf("entry %d of the journal", next)
	if next == 0 {
		what += ", its table of contents,"
	}
	tx.Fail(record.Damagef("%s is missing, or does not match its SHA-256", what))
	return nil
}

func (j *Journal) readEntries(first, last int64) {
	for _, e := range read[Entry](j.tx, first, last) {
		if j.entries[e.ID] == nil {
			j.entries[e.ID], j.byUID[e.UID] = e, e
		}
	}
}

// Entry gives the entry of a run. A caller that changes it must Put it. A run that is only being tried out has no id
// of 1 or more, and its entry is empty.
func (j *Journal) Entry(id int64) *Entry {
	if id > 0 && j.entries[id] == nil {
		j.readEntries(id, id)
	}
	return cmp.Or(j.entries[id], &Entry{})
}

func (j *Journal) readAll() {
	if int64(len(j.entries)) < j.Runs {
		j.readEntries(1, j.before)
	}
}

// Entries lists the runs of a benchmark, or of all if it is "", in order and with the retracted ones.
func (j *Journal) Entries(benchmark string) (all []*Entry) {
	j.readAll()
	for id := int64(1); id <= j.Runs && j.tx.Err == nil; id++ {
		if e := j.entries[id]; benchmark == "" || e.Benchmark == benchmark {
			all = append(all, e)
		}
	}
	return all
}

// Find gives the entry with a uid, or nil.
func (j *Journal) Find(uid string) *Entry {
	j.readAll()
	return j.byUID[uid]
}

// BenchmarkID is 0 for a benchmark that does not exist.
func (j *Journal) BenchmarkID(name string) int64 { return int64(slices.Index(j.Benchmarks, name) + 1) }

// AddBenchmark gives a benchmark an id, unless it has one.
func (j *Journal) AddBenchmark(name string) {
	if !utf8.ValidString(name) {
		j.tx.Fail(record.Usagef("the benchmark's name %q is not valid UTF-8; type it again, or choose another", name))
	}
	if j.BenchmarkID(name) == 0 {
		j.Benchmarks = append(j.Benchmarks, name)
	}
}

// ValidText writes a text with escapes, such as \xe9, if it is not valid UTF-8. JSON would lose those bytes, and
// the journal would then disagree with what was projected from it.
func ValidText(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	quoted := strconv.Quote(text)
	return quoted[1 : len(quoted)-1]
}

// Append numbers a new entry and stores its supply. Put must follow, once the run's counts are known.
func (j *Journal) Append(e *Entry) {
	e.Arguments, e.Note = ValidText(e.Arguments), ValidText(e.Note)
	for i, file := range e.Files {
		e.Files[i].Path = ValidText(file.Path)
	}
	j.Runs++
	e.ID = j.Runs
	j.entries[e.ID], j.byUID[e.UID] = e, e
	j.AddBenchmark(e.Benchmark)
	if e.Supply != nil {
		j.putSupply(e)
	}
}

// Put stores an entry as it now is.
func (j *Journal) Put(e *Entry) {
	if len(e.Computed) > 0 {
		e.ComputedSum = j.putEncoded(e.Computed.Describe)
	}
	j.write(e.ID, e)
}

// PutContents stores the table of contents as it now is.
func (j *Journal) PutContents() { j.write(0, j.Contents) }

func (j *Journal) write(id int64, value any) {
	text, err := json.Marshal(value)
	j.tx.Fail(err)
	j.tx.Exec(`INSERT INTO journal VALUES (?, ?, ?) ON CONFLICT DO UPDATE
		SET entry = excluded.entry, sha256 = excluded.sha256 WHERE sha256 <> excluded.sha256`,
		id, string(text), sum(id, text))
}
