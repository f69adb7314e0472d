package store

import (
	"testing"

	sqlite3 "modernc.org/sqlite/lib"
)

// fillAndCount queues full statements of distinct rows, but for the one at index twin, which repeats the first.
// It gives the rows that the table has before the transaction ends.
func fillAndCount(t *testing.T, statements, twin int) (count int, err error) {
	w, err := OpenScratch(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer w.Close()
	err = w.write(t.Context(), func(tx *tx) error {
		tx.exec(`CREATE TABLE numbers (n INTEGER PRIMARY KEY)`)
		in := tx.newInserter(`INSERT OR FAIL INTO numbers VALUES ...`, 1)
		for n := range statements * rowsPerStatement {
			if n == twin {
				n = 0
			}
			in.add(n)
		}
		in.flush()
		return w.db.Get(&count, `SELECT count(*) FROM numbers`)
	})
	return count, err
}

func TestFlushWaitsForQueuedRows(t *testing.T) {
	const statements = mostQueued + 10
	if count, err := fillAndCount(t, statements, -1); err != nil || count != statements*rowsPerStatement {
		t.Fatalf("%d rows, %v", count, err)
	}
}

func TestNothingRunsAfterAQueuedFailure(t *testing.T) {
	const twin = 3*rowsPerStatement + 7
	if count, err := fillAndCount(t, 20, twin); sqliteCode(err)&0xff != sqlite3.SQLITE_CONSTRAINT || count != twin {
		t.Fatalf("%d rows, %v", count, err)
	}
}
