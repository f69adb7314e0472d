package store

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"github.com/jmoiron/sqlx"

	"ceteris/store/record"
)

var (
	errDamaged = record.ErrDamaged
	// errRollBack ends a transaction without a change and without a failure.
	errRollBack = errors.New("rolled back")
)

// tx is an open transaction. Like a bufio.Writer it keeps its first error and does nothing after
// it, so a sequence of statements is checked once, when the transaction ends.
type tx struct {
	ctx        context.Context
	db         *sqlx.DB
	statements map[string]*sqlx.Stmt
	err        error
	spellings  map[int32]map[record.Factor]string // by benchmark; see factorValues
}

// read runs body on one snapshot.
func (w *Warehouse) read(ctx context.Context, body func(*tx) error) error {
	return w.transact(ctx, `BEGIN; SELECT count(*) FROM sqlite_schema`, body)
}

// write runs body under the exclusive lock. Taking it at the start puts all waiting in one place.
// EXTRA also syncs the folder, without which a commit can be undone by a power cut.
func (w *Warehouse) write(ctx context.Context, body func(*tx) error) error {
	return w.transact(ctx, `PRAGMA synchronous = EXTRA; PRAGMA cache_size = -16000; BEGIN EXCLUSIVE`, body)
}

func (w *Warehouse) transact(ctx context.Context, begin string, body func(*tx) error) error {
	t := &tx{ctx: ctx, db: w.db, statements: map[string]*sqlx.Stmt{}, spellings: map[int32]map[record.Factor]string{}}
	err := w.await(ctx, begin)
	if errors.Is(err, context.Canceled) {
		return err
	}
	if err == nil {
		err = body(t)
		err = cmp.Or(t.err, err) // what body made of a failed statement's empty answer is beside the point
	}
	for _, statement := range t.statements {
		statement.Close()
	}
	if err == nil {
		_, err = w.db.Exec(`COMMIT`)
	}
	if err == nil {
		return nil
	}
	// SQLite may have rolled back already. If this fails too, the journal undoes the change later.
	_, _ = w.db.Exec(`ROLLBACK`)
	if errors.Is(err, errRollBack) {
		return nil
	}
	return w.explain(err)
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
				w.Waiting()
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

func (t *tx) exec(query string, args ...any) { t.insert(query, args...) }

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
		if t.fail(result.Scan(dest...)) || !visit() {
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
	if statement := t.prepare(query); statement != nil && t.fail(statement.Select(&all, args...)) {
		return nil
	}
	return all
}

// value reads a query's first row, or gives the zero value if it has none.
func value[T any](t *tx, query string, args ...any) T {
	var first T
	if statement := t.prepare(query); statement != nil {
		if err := statement.Get(&first, args...); !errors.Is(err, sql.ErrNoRows) {
			t.fail(err)
		}
	}
	return first
}

// insert adds one row and returns its id.
func (t *tx) insert(query string, args ...any) int32 {
	statement := t.prepare(query)
	if statement == nil {
		return 0
	}
	result, err := statement.Exec(args...)
	if t.fail(err) {
		return 0
	}
	id, err := result.LastInsertId()
	t.fail(err)
	return int32(id)
}

// intern returns the id of the row of table that has these values in these columns, adding it if need be.
func (t *tx) intern(table, columns string, values ...any) int32 {
	marks := placeholders(len(values))
	if id := value[int32](t, `SELECT id FROM `+table+` WHERE (`+columns+`) = `+marks, values...); id != 0 {
		return id
	}
	return t.insert(`INSERT INTO `+table+` (`+columns+`) VALUES `+marks, values...)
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

// inserter adds many rows to a statement, which is several times faster than one row each.
type inserter struct {
	t      *tx
	insert string // with the rows' place marked by "VALUES ..."
	width  int
	shared int
	args   []any
	full   string
}

const rowsPerStatement = 256

// newInserter prepares rows of width values. The shared values are bound first, once a statement.
func (t *tx) newInserter(insert string, width int, shared ...any) *inserter {
	return &inserter{t: t, insert: insert, width: width, shared: len(shared), args: shared}
}

func (in *inserter) add(values ...any) {
	in.args = append(in.args, values...)
	if len(in.args)-in.shared == rowsPerStatement*in.width {
		if in.full == "" {
			in.full = in.statement(rowsPerStatement)
		}
		in.send(in.full)
	}
}

func (in *inserter) flush() {
	if n := (len(in.args) - in.shared) / in.width; n > 0 {
		in.send(in.statement(n))
	}
}

func (in *inserter) send(statement string) {
	in.t.exec(statement, in.args...)
	in.args = in.args[:in.shared]
}

func (in *inserter) statement(n int) string {
	row := placeholders(in.width)
	return strings.Replace(in.insert, "...", row+strings.Repeat(","+row, n-1), 1)
}
