// Package console runs users' SQL on a warehouse, and cannot change it. It adds the statistical
// functions that SQLite lacks, and views of the cases and predictions that are stored packed.
package console

import (
	"context"
	"database/sql/driver"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"modernc.org/libc"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"ceteris/store/record"
)

//go:embed views.sql
var views string

// connection is the driver's own, since database/sql would not let a view read content in mid-query.
type connection interface {
	driver.Conn
	driver.ExecerContext
	driver.QueryerContext
	sqlite.AuthorizerRegisterer
}

// Console is one read-only connection. It holds no lock between queries, and runs one at a time.
type Console struct {
	conn   connection
	unpack unpacker
}

// Result receives a query's column names once, and then each row: nil, int64, float64, string or
// []byte. The warehouse is locked meanwhile, so a Result must not wait for a reader; see Spool.
type Result interface {
	Columns(names []string) error
	Row(values []any) error
}

// Open connects to the warehouse that dsn names.
func Open(ctx context.Context, dsn string) (*Console, error) {
	c := &Console{}
	var d sqlite.Driver
	err := errors.Join(
		registerFunctions(&d),
		d.RegisterCollationUtf8("label", record.Compare),
		d.RegisterModule("unpack", &c.unpack))
	if err != nil {
		return nil, err
	}
	conn, err := d.Open(dsn)
	if err != nil {
		return nil, err
	}
	c.conn = conn.(connection)
	c.unpack.content.conn = c.conn
	if _, err = c.conn.ExecContext(ctx, views, nil); err == nil {
		err = c.conn.RegisterAuthorizer(authorize)
	}
	if err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

// Close closes the connection.
func (c *Console) Close() error { return c.conn.Close() }

// Query runs one statement, with params as the values of its :names.
func (c *Console) Query(ctx context.Context, s Statement, params map[string]string, result Result) error {
	args, err := s.bind(params)
	if err != nil {
		return err
	}
	defer c.unpack.content.clear() // a retraction may free an id for other content
	c.unpack.inexact = s.mentions("nocase") || s.mentions("rtrim")
	defer c.interruptOn(ctx)()
	err = c.scan(ctx, s.text, args, result)
	if err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	if err != nil && strings.Contains(err.Error(), "syntax error") && s.mentions("case") && !s.mentions("when") {
		return fmt.Errorf(`%w; CASE is a keyword, so write that column as case_id or "case"`, explain(err))
	}
	return explain(err)
}

func (c *Console) scan(ctx context.Context, query string, args []driver.NamedValue, result Result) error {
	rows, err := c.conn.QueryContext(ctx, query, args)
	if err != nil {
		return err
	}
	defer rows.Close()
	names := rows.Columns()
	if len(names) == 0 {
		return errReadOnly
	}
	if err := result.Columns(names); err != nil {
		return err
	}
	values := make([]driver.Value, len(names))
	for {
		if err := rows.Next(values); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		row := make([]any, len(values))
		for i, value := range values {
			row[i] = value
		}
		if err := result.Row(row); err != nil {
			return err
		}
	}
}

// interruptOn stops the running statement when ctx ends, until the returned function is called.
// The driver does so only up to the first row, and keeps its handle in a private field.
func (c *Console) interruptOn(ctx context.Context) func() {
	handle := uintptr(reflect.ValueOf(c.conn).Elem().FieldByName("db").Uint())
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

// authorize allows reading and nothing else. A read-only connection is not enough: it can attach
// its own file for writing, and VACUUM INTO another.
func authorize(action sqlite.AuthorizerActionCode, name, _, _, _ string) sqlite.AuthorizerReturnCode {
	switch action {
	case sqlite.AuthSelect, sqlite.AuthRead, sqlite.AuthFunction, sqlite.AuthRecursive:
		return sqlite.AuthorizerOK
	case sqlite.AuthPragma:
		if slices.Contains(readingPragmas, strings.ToLower(name)) {
			return sqlite.AuthorizerOK
		}
	}
	return sqlite.AuthorizerDeny
}

// readingPragmas set nothing, whatever their argument. The authorizer cannot tell no argument from an empty one.
var readingPragmas = []string{
	"table_list", "table_info", "table_xinfo", "index_list", "index_info", "index_xinfo",
	"foreign_key_list", "foreign_key_check", "integrity_check", "quick_check", "page_count", "freelist_count",
	"collation_list", "compile_options", "database_list", "function_list", "module_list",
}

var errReadOnly = errors.New("SQL here only reads: use SELECT, WITH, VALUES, EXPLAIN or a PRAGMA that describes the schema; " +
	"to change results, use ingest --replace or retract")

// explain strips the driver's result codes from an error, and says what to do about common ones.
func explain(err error) error {
	var failure *sqlite.Error
	if !errors.As(err, &failure) {
		return err
	}
	message := regexp.MustCompile(`^SQL logic error: | \(\d+\)$`).ReplaceAllString(failure.Error(), "")
	lower := strings.ToLower(message)
	switch {
	case failure.Code() == sqlite3.SQLITE_AUTH, strings.HasPrefix(lower, "cannot modify"),
		strings.HasSuffix(lower, "may not be modified"), lower == "not authorized":
		return errReadOnly
	case strings.HasPrefix(lower, "no such"):
		return fmt.Errorf("%s (ceteris sql --schema lists the views, columns and functions)", message)
	}
	return errors.New(message)
}
