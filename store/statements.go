package store

import (
	"database/sql"
	"encoding/json"
	"errors"
	"strings"

	"github.com/jmoiron/sqlx"
)

// fail keeps err if it is the first, and reports whether the transaction has failed.
func (t *tx) fail(err error) bool {
	if t.err == nil {
		t.err = err
	}
	return t.err != nil
}

// prepare gives a statement that can be run at once, or nil.
func (t *tx) prepare(query string) *sqlx.Stmt {
	t.drain()
	return t.statement(query)
}

// statement returns nil once the transaction has failed or been interrupted. Statements run without
// the context, since the driver would start a goroutine for each to watch it.
func (t *tx) statement(query string) *sqlx.Stmt {
	if t.fail(t.ctx.Err()) {
		return nil
	}
	statement, known := t.statements[query]
	if !known {
		t.drain()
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
