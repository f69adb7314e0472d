// Package console runs users' SQL on a warehouse, and cannot change it. It adds the statistical
// functions that SQLite lacks, and the views that the file cannot store: cell_means, differences, conditions,
// predictions and cases.
//
// These served views come from a checked snapshot, and answer any query as a plain table with the same rows would.
// The views that the file stores are left to SQLite, so they answer here as they do in any other client.
package console

import (
	"cmp"
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"fmt"
	"strings"

	"modernc.org/sqlite"

	"ceteris/store"
	"ceteris/store/record"
)

// Console is one read-only connection. It holds no lock between queries, and runs one at a time.
type Console struct {
	conn          connection
	pool          *sql.DB          // lends conn to warehouse
	warehouse     *store.Warehouse // reads on conn
	plannedSplits PlannedSplits

	modules map[*table]*module
	trusted bool // the statement at hand is not the user's
}

// PlannedSplits gives the splits that a benchmark's plan declares. A replicate that lacks one is incomplete.
type PlannedSplits func(s *store.Snapshot, benchmark string) ([]string, error)

// Result receives a query's column names once, and then each row: nil, int64, float64, string or
// []byte. The slice of a row is used again for the next. The warehouse is locked meanwhile, so a Result must
// not wait for a reader; see Spool.
type Result interface {
	Columns(names []string) error
	Row(values []any) error
}

// Open makes a second connection to a warehouse, which must stay open meanwhile.
func Open(w *store.Warehouse, plannedSplits PlannedSplits) (*Console, error) {
	c := &Console{plannedSplits: plannedSplits, modules: map[*table]*module{}, trusted: true}
	var d sqlite.Driver
	err := errors.Join(registerFunctions(&d), d.RegisterCollationUtf8("label", record.Compare))
	for _, view := range servedViews {
		for _, t := range view.tables {
			if c.modules[t] == nil {
				c.modules[t] = &module{table: t}
				err = errors.Join(err, d.RegisterModule(t.name, c.modules[t]))
			}
		}
	}
	if err != nil {
		return nil, err
	}
	dsn, err := w.ReadOnlyDSN(context.Background())
	if err != nil {
		return nil, err
	}
	conn, err := d.Open(dsn)
	if err != nil {
		return nil, err
	}
	c.conn = conn.(connection)
	c.pool = sql.OpenDB(loan{c.conn})
	c.pool.SetMaxOpenConns(1)
	c.warehouse = w.OnConnection(c.pool)
	if err = c.conn.RegisterAuthorizer(c.authorize); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

// Close closes the connection.
func (c *Console) Close() error { return errors.Join(c.pool.Close(), c.conn.Close()) }

// Query runs one statement, with params as the values of its :names.
func (c *Console) Query(ctx context.Context, s Statement, params Params, result Result) error {
	args, err := s.bind(params)
	if err != nil {
		return err
	}
	// Giving up the wait for the lock would leave the connection in use.
	failure := c.warehouse.Read(context.WithoutCancel(ctx), func(snapshot *store.Snapshot) error {
		err = c.run(ctx, s, snapshot, args, result)
		return nil
	})
	switch {
	case cmp.Or(failure, err) != nil && ctx.Err() != nil:
		return ctx.Err()
	case err != nil && strings.Contains(err.Error(), "syntax error") && s.mentions("case") && !s.mentions("when"):
		return fmt.Errorf(`%w; CASE is a keyword, so write that column as case_id or "case"`, explain(err))
	}
	return cmp.Or(failure, explain(err))
}

func (c *Console) run(
	ctx context.Context, s Statement, snapshot *store.Snapshot, args []driver.NamedValue, result Result,
) error {
	text, err := c.addViews(s, snapshot)
	if err != nil {
		return err
	}
	defer interruptOn(ctx, c.conn)()
	c.trusted = false
	defer func() { c.trusted = true }()
	return scan(ctx, c.conn, text, args, asWritten{result})
}
