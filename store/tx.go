package store

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/jmoiron/sqlx"

	"ceteris/migrations"
	"ceteris/store/internal/codec"
	"ceteris/store/record"
)

// errRollBack ends a transaction without a change and without a failure.
var errRollBack = errors.New("rolled back")

// tx is an open transaction. Like a bufio.Writer it keeps its first error and does nothing after
// it, so a sequence of statements is checked once, when the transaction ends.
type tx struct {
	ctx        context.Context
	db         *sqlx.DB
	statements map[string]*sqlx.Stmt
	err        error
	format     int
	mode       readMode
	sums       sums
	bundles    map[bundleKey]*codec.Bundle // those that are being changed
	cache      cache
}

// cache holds small things that a transaction asks for again and again, as a merge does for each run.
// Whoever adds a row keeps it up to date.
type cache struct {
	benchmarks  map[string]int32 // nil until read
	runs        []Run            // without their files; nil until read
	roles       map[int32]map[string][]string
	directions  map[int32][]direction
	spellings   map[int32]map[record.Factor]string
	evidence    map[int32]record.Evidence
	digests     map[int32]record.Digest
	definitions map[int32]record.Definition
}

func newCache() cache {
	return cache{
		roles: map[int32]map[string][]string{}, directions: map[int32][]direction{},
		spellings: map[int32]map[record.Factor]string{}, evidence: map[int32]record.Evidence{},
		digests: map[int32]record.Digest{}, definitions: map[int32]record.Definition{},
	}
}

// read runs body on one snapshot.
func (w *Warehouse) read(ctx context.Context, body func(*tx) error) error {
	return w.transact(ctx, `BEGIN; SELECT count(*) FROM sqlite_schema`, func(t *tx) error {
		if t.format == 0 {
			return noWarehouse(w.path)
		}
		return cmp.Or(body(t), errRollBack) // SQLite will not commit even a read that has met corruption
	})
}

// write runs body under the exclusive lock, on the latest format. Taking the lock at the start puts all
// waiting in one place. EXTRA also syncs the folder, without which a commit can be undone by a power cut.
func (w *Warehouse) write(ctx context.Context, body func(*tx) error) error {
	const begin = `PRAGMA synchronous = EXTRA; PRAGMA cache_size = -16000; BEGIN EXCLUSIVE`
	var upgrade Upgrade
	kept := false
	err := w.transact(ctx, begin, func(t *tx) (err error) {
		if t.format < migrations.Latest {
			if upgrade, err = t.upgrade(w.path); err != nil {
				return err
			}
		}
		if w.unmarked {
			t.exec(fmt.Sprint(`PRAGMA application_id = `, migrations.ApplicationID))
		}
		t.exec(`INSERT OR IGNORE INTO write_permit VALUES (?)`, t.format)
		if err := body(t); err != nil {
			return err
		}
		t.saveSums()
		t.exec(`DELETE FROM write_permit`)
		kept = true
		return nil
	})
	if err == nil && kept && upgrade.From > 0 && w.Upgraded != nil {
		w.Upgraded(upgrade)
	}
	return err
}

func (w *Warehouse) transact(ctx context.Context, begin string, body func(*tx) error) error {
	t := &tx{ctx: ctx, db: w.db, statements: map[string]*sqlx.Stmt{}, cache: newCache()}
	err := w.await(ctx, begin)
	if errors.Is(err, context.Canceled) {
		return err
	}
	if err == nil && !w.inMemory {
		t.checkLength(w.path)
	}
	if err == nil {
		err = t.readFormat(w.path)
	}
	if err == nil {
		err = body(t)
		err = cmp.Or(t.err, err) // what body made of a failed statement's empty answer is beside the point
	}
	for _, statement := range t.statements {
		statement.Close()
	}
	explain := w.explain
	if err == nil {
		if _, err = w.db.Exec(`COMMIT`); err == nil {
			return nil
		}
		explain = w.explainCommit
	}
	// SQLite may have rolled back already. If this fails too, the journal undoes the change later.
	_, _ = w.db.Exec(`ROLLBACK`)
	if errors.Is(err, errRollBack) {
		return nil
	}
	return explain(err)
}

// await runs the statements that take a lock. SQLite cannot be interrupted while it waits for one,
// so an interrupted wait is left behind, and the warehouse is closed to release whatever it obtains.
func (w *Warehouse) await(ctx context.Context, begin string) error {
	begun := make(chan error, 1)
	go func() {
		_, err := w.db.Exec(begin)
		begun <- err
	}()
	notice := time.After(time.Second)
	for {
		select {
		case err := <-begun:
			return err
		case <-notice:
			if w.Waiting != nil {
				w.Waiting(w.path)
			}
		case <-ctx.Done():
			return errors.Join(context.Canceled, w.db.Close())
		}
	}
}

// fail keeps err if it is the first, and reports whether the transaction has failed.
func (t *tx) fail(err error) bool {
	if t.err == nil {
		t.err = err
	}
	return t.err != nil
}

// prepare returns nil once the transaction has failed or been interrupted. Statements run without
// the context, since the driver would start a goroutine for each to watch it.
func (t *tx) prepare(query string) *sqlx.Stmt {
	if t.fail(t.ctx.Err()) {
		return nil
	}
	statement, known := t.statements[query]
	if !known {
		var err error
		if statement, err = t.db.Preparex(query); t.fail(err) {
			return nil
		}
		t.statements[query] = statement
	}
	return statement
}

func (t *tx) exec(query string, args ...any) {
	if statement := t.prepare(query); statement != nil {
		_, err := statement.Exec(args...)
		t.fail(err)
	}
}

// failScan is fail for reading a row. A value that does not fit its column's type is damage.
func (t *tx) failScan(err error) bool {
	if err != nil && sqliteCode(err) == 0 {
		err = damage(err.Error())
	}
	return t.fail(err)
}

// scan reads each row of a query into dest and then calls visit, until that returns false.
// visit must not run statements.
func (t *tx) scan(query string, args, dest []any, visit func() bool) {
	statement := t.prepare(query)
	if statement == nil {
		return
	}
	result, err := statement.Query(args...)
	if t.fail(err) {
		return
	}
	defer result.Close()
	for result.Next() {
		if t.failScan(result.Scan(dest...)) || !visit() {
			break
		}
	}
	t.fail(result.Err())
}

// blob scans without database/sql's copy. This driver gives every row bytes of its own.
type blob []byte

func (b *blob) Scan(column any) error {
	*b, _ = column.([]byte)
	return nil
}

func (t *tx) blobs(query string, args ...any) (all [][]byte) {
	var data blob
	t.scan(query, args, []any{&data}, func() bool {
		all = append(all, data)
		return true
	})
	return all
}

// rows reads a query into structs, by column name, or its one column into plain values.
func rows[T any](t *tx, query string, args ...any) []T {
	var all []T
	if statement := t.prepare(query); statement != nil && t.failScan(statement.Select(&all, args...)) {
		return nil
	}
	return all
}

// value reads a query's first row, or gives the zero value if it has none.
func value[T any](t *tx, query string, args ...any) T {
	var first T
	if statement := t.prepare(query); statement != nil {
		if err := statement.Get(&first, args...); !errors.Is(err, sql.ErrNoRows) {
			t.failScan(err)
		}
	}
	return first
}

// intern returns the id of the row that has these values in the columns after id, adding it if need be.
func (t *tx) intern(tb *table, values ...any) int32 {
	id := t.foundID(tb.findID(), values...)
	if id == 0 {
		id = t.nextID(tb)
		t.addRow(tb, append([]any{id}, values...)...)
	}
	return id
}

// findID selects the id of the row with given values in the columns after id. It reads the row as well as
// the index, which has no checksum and could file new results under another label: if they differ it gives -1.
func (tb *table) findID() string {
	columns := `(` + strings.TrimPrefix(tb.columns, "id, ") + `)`
	return `SELECT iif((SELECT ` + columns + ` = (found.` + strings.ReplaceAll(columns[1:], ", ", ", found.") +
		` FROM ` + tb.name + ` WHERE id = found.id), id, -1) FROM ` + tb.name + ` found WHERE ` + columns + ` = ` +
		placeholders(tb.width()-1)
}

// foundID runs a query made by findID, and gives 0 if there is no such row.
func (t *tx) foundID(query string, values ...any) int32 {
	id := value[int32](t, query, values...)
	if id < 0 {
		t.fail(damage("an index does not match its table"))
	}
	return max(id, 0)
}

func (t *tx) nextID(tb *table) int32 {
	return value[int32](t, `SELECT coalesce(max(id), 0) + 1 FROM `+tb.name)
}

func placeholders(n int) string { return "(?" + strings.Repeat(",?", n-1) + ")" }

// inList tests a column against a parameter made by idList.
const inList = `IN (SELECT value FROM json_each(?))`

// idList binds a list of ids as one parameter.
func idList[ID int32 | int64](ids []ID) string {
	text, _ := json.Marshal(append([]ID{}, ids...)) // integers always encode
	return string(text)
}

// nullable stores the id 0, which stands for unrecorded, as NULL.
func nullable(id int32) any {
	if id == 0 {
		return nil
	}
	return int64(id)
}

// unlessEmpty stores "" as NULL.
func unlessEmpty(text string) any {
	if text == "" {
		return nil
	}
	return text
}
