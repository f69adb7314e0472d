// Package console runs users' SQL on a warehouse, and cannot change it. It adds the statistical
// functions that SQLite lacks, and views of what is stored packed: scores, cases and predictions.
//
// The views scores and replicate_means are in the file too, for any SQLite. Here they are served from
// the packs, which is several times faster, and tests hold the two forms to the same rows.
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

	unpack  unpacker
	tables  []*table
	drops   []string // the statements that remove the last query's temporary views
	trusted bool     // the statement at hand is not the user's
}

// PlannedSplits gives the splits that a benchmark's plan declares. A replicate that lacks one is incomplete.
type PlannedSplits func(s *store.Snapshot, benchmark string) ([]string, error)

// Result receives a query's column names once, and then each row: nil, int64, float64, string or
// []byte. The warehouse is locked meanwhile, so a Result must not wait for a reader; see Spool.
type Result interface {
	Columns(names []string) error
	Row(values []any) error
}

// Open makes a second connection to a warehouse, which must stay open meanwhile.
func Open(w *store.Warehouse, plannedSplits PlannedSplits) (*Console, error) {
	c := &Console{plannedSplits: plannedSplits, trusted: true}
	var d sqlite.Driver
	err := errors.Join(
		registerFunctions(&d),
		d.RegisterCollationUtf8("label", record.Compare),
		d.RegisterModule("unpack", &c.unpack))
	for _, view := range packedViews {
		t := &table{view: view}
		c.tables, err = append(c.tables, t), errors.Join(err, d.RegisterModule("packed_"+view.name, t))
	}
	if err != nil {
		return nil, err
	}
	conn, err := d.Open(w.ReadOnlyDSN())
	if err != nil {
		return nil, err
	}
	c.conn = conn.(connection)
	c.unpack.content.conn = c.conn
	c.pool = sql.OpenDB(loan{c.conn})
	c.pool.SetMaxOpenConns(1)
	c.warehouse = w.Through(c.pool)
	if err = cmp.Or(c.define(caseViews), c.conn.RegisterAuthorizer(c.authorize)); err != nil {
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
	defer c.unpack.content.clear() // a retraction may free an id for other content
	c.unpack.inexact = s.mentions("nocase") || s.mentions("rtrim")
	// Giving up the wait for the lock would leave the connection in use.
	failure := c.warehouse.Read(context.WithoutCancel(ctx), func(snapshot *store.Snapshot) error {
		if err = c.addViews(s, snapshot); err == nil {
			err = c.run(ctx, s, args, result)
		}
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

// run plans the statement again whenever a table declines it, with the stored view in the table's place.
func (c *Console) run(ctx context.Context, s Statement, args []driver.NamedValue, result Result) error {
	for {
		stop := interruptOn(ctx, c.conn)
		c.trusted = false
		err := scan(ctx, c.conn, s.text, args, result)
		c.trusted = true
		stop()
		var drops string
		for _, t := range c.tables {
			if t.declined {
				drops, t.declined = drops+"DROP TABLE temp."+t.view.name+";", false
			}
			if t.failure != nil {
				err = t.failure
			}
		}
		if err == nil || drops == "" {
			return err
		}
		if err := c.define(drops); err != nil {
			return err
		}
	}
}
