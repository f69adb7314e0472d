package console

import (
	"context"
	"database/sql/driver"
	"errors"
	"io"
	"reflect"
	"slices"

	"modernc.org/libc"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// connection is the driver's own, since database/sql would not let a view read in mid-query.
type connection interface {
	driver.Conn
	driver.ExecerContext
	driver.QueryerContext
	sqlite.AuthorizerRegisterer
}

// loan lends a connection to database/sql, which can then neither close nor replace it.
type loan struct{ connection }

func (l loan) Connect(context.Context) (driver.Conn, error) { return l, nil }
func (loan) Driver() driver.Driver                          { return nil }
func (loan) Close() error                                   { return nil }

func scan(ctx context.Context, conn driver.QueryerContext, query string, args []driver.NamedValue, to Result) error {
	rows, err := conn.QueryContext(ctx, query, args)
	if err != nil {
		return err
	}
	defer rows.Close()
	names := rows.Columns()
	if len(names) == 0 {
		return errReadOnly
	}
	if err := to.Columns(names); err != nil {
		return err
	}
	values, row := make([]driver.Value, len(names)), make([]any, len(names))
	for {
		if err := rows.Next(values); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		for i, value := range values {
			row[i] = value
		}
		if err := to.Row(row); err != nil {
			return err
		}
	}
}

// gathered is a Result that keeps everything.
type gathered struct {
	columns []string
	rows    [][]any
}

func (g *gathered) Columns(names []string) error { g.columns = names; return nil }
func (g *gathered) Row(values []any) error       { g.rows = append(g.rows, slices.Clone(values)); return nil }

// interruptOn stops the running statement when ctx ends, until the returned function is called.
// The driver does so only up to the first row, and keeps its handle in a private field.
func interruptOn(ctx context.Context, conn connection) func() {
	handle := uintptr(reflect.ValueOf(conn).Elem().FieldByName("db").Uint())
	done := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		defer close(done)
		tls := libc.NewTLS()
		defer tls.Close()
		sqlite3.Xsqlite3_interrupt(tls, handle)
	})
	return func() {
		if !stop() {
			<-done
		}
	}
}
