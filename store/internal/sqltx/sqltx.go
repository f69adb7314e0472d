// Package sqltx runs the statements of one transaction.
package sqltx

import (
	"context"
	"database/sql"
	"errors"

	"github.com/jmoiron/sqlx"
	"modernc.org/sqlite"

	"ceteris/store/record"
)

// Tx is a transaction that is open on a database's only connection. Like a bufio.Writer it keeps its first
// error and does nothing after it, so a sequence of statements is checked once, when the transaction ends.
type Tx struct {
	Err error

	ctx        context.Context
	db         *sqlx.DB
	statements map[string]*sqlx.Stmt
}

// New takes over a transaction that the caller has begun, and must end after Close.
func New(ctx context.Context, db *sqlx.DB) *Tx {
	return &Tx{ctx: ctx, db: db, statements: map[string]*sqlx.Stmt{}}
}

// Close releases the prepared statements.
func (t *Tx) Close() {
	for _, statement := range t.statements {
		statement.Close()
	}
	clear(t.statements)
}

// Fail keeps err if it is the first, and reports whether the transaction has failed.
func (t *Tx) Fail(err error) bool {
	if t.Err == nil {
		t.Err = err
	}
	return t.Err != nil
}

// Code is SQLite's extended result code behind an error, or 0.
func Code(err error) int {
	if cause, ok := errors.AsType[*sqlite.Error](err); ok {
		return cause.Code()
	}
	return 0
}

// prepare returns nil once the transaction has failed or been interrupted. Statements run without
// the context, since the driver would start a goroutine for each to watch it.
func (t *Tx) prepare(query string) *sqlx.Stmt {
	if t.Fail(t.ctx.Err()) {
		return nil
	}
	statement, known := t.statements[query]
	if !known {
		var err error
		if statement, err = t.db.Preparex(query); t.Fail(err) {
			return nil
		}
		t.statements[query] = statement
	}
	return statement
}

// Exec runs a statement that gives no rows.
func (t *Tx) Exec(query string, args ...any) {
	if statement := t.prepare(query); statement != nil {
		_, err := statement.Exec(args...)
		t.Fail(err)
	}
}

// failScan is Fail for reading a row. A value that does not fit its column's type is damage.
func (t *Tx) failScan(err error) bool {
	if err != nil && Code(err) == 0 {
		err = record.Damagef("%v", err)
	}
	return t.Fail(err)
}

// Scan reads each row of a query into dest, and then calls visit, which must not run statements.
func (t *Tx) Scan(query string, args, dest []any, visit func()) {
	statement := t.prepare(query)
	if statement == nil {
		return
	}
	result, err := statement.Query(args...)
	if t.Fail(err) {
		return
	}
	defer result.Close()
	for result.Next() && !t.failScan(result.Scan(dest...)) {
		visit()
	}
	t.Fail(result.Err())
}

// EachRow is Scan for a query with width columns of any type. Each call of visit gets the same slice.
func (t *Tx) EachRow(query string, width int, visit func(values []any)) {
	values, dest := make([]any, width), make([]any, width)
	for i := range values {
		dest[i] = &values[i]
	}
	t.Scan(query, nil, dest, func() { visit(values) })
}

// Blob scans without database/sql's copy. This driver gives every row bytes of its own.
type Blob []byte

// Scan implements sql.Scanner.
func (b *Blob) Scan(column any) error {
	*b, _ = column.([]byte)
	return nil
}

// Rows reads a query into structs, by column name, or its one column into plain values.
func Rows[T any](t *Tx, query string, args ...any) []T {
	var all []T
	if statement := t.prepare(query); statement != nil && t.failScan(statement.Select(&all, args...)) {
		return nil
	}
	return all
}

// Value reads a query's first row, or gives the zero value if it has none.
func Value[T any](t *Tx, query string, args ...any) T {
	var first T
	if statement := t.prepare(query); statement != nil {
		if err := statement.Get(&first, args...); !errors.Is(err, sql.ErrNoRows) {
			t.failScan(err)
		}
	}
	return first
}
