// Package store is the warehouse: one SQLite file, its transactions and all SQL on its tables.
//
// Facts are only ever added, each under the run that supplied it, and the highest run is current.
// Every change is one exclusive transaction in a rollback journal, so it is stored whole or not at all.
// Whatever is read for a comparison, a merge or an export is first checked against its checksum.
package store

import (
	"context"
	"errors"
	"time"

	"github.com/jmoiron/sqlx"
	_ "modernc.org/sqlite" // the driver

	"ceteris/migrations"
)

// Warehouse is an open warehouse file.
type Warehouse struct {
	db       *sqlx.DB
	path     string
	inMemory bool
	unmarked bool // its header lacks the application id, which the next change restores
	Options
}

// Options adjust a Warehouse. The zero value opens an existing file silently.
type Options struct {
	Create bool
	// KeepFormat leaves an older format as it is until a change is stored.
	KeepFormat bool
	Waiting    func(path string) // called when a lock has been awaited for a second
	Upgraded   func(Upgrade)     // called when the file has been taken to a newer format
	Now        func() time.Time  // the clock; time.Now if nil
}

// Open opens the warehouse at path and, if it can be written to, brings its format up to date.
// Another program's file, or a newer warehouse, is refused untouched.
func Open(ctx context.Context, path string, options Options) (*Warehouse, error) {
	w, err := connect(path, options, forEver)
	if err != nil {
		return nil, err
	}
	if err := w.prepare(ctx); err != nil {
		return nil, errors.Join(err, w.Close())
	}
	return w, nil
}

// OpenScratch returns an empty warehouse that lives in memory until it is closed.
func OpenScratch(ctx context.Context) (*Warehouse, error) {
	w := &Warehouse{path: "the scratch warehouse", inMemory: true, Options: Options{Create: true}}
	if err := w.dial(":memory:?_dqs=0"); err != nil {
		return nil, err
	}
	if err := w.prepare(ctx); err != nil {
		return nil, errors.Join(err, w.Close())
	}
	return w, nil
}

func connect(path string, options Options, patience time.Duration) (w *Warehouse, err error) {
	w = &Warehouse{path: path, Options: options}
	if w.unmarked, err = inspect(path, options.Create); err != nil {
		return nil, err
	}
	// Read-write even for reports, which must be able to roll back a killed writer's journal.
	// SQLite falls back to read-only where the file is protected.
	mode := "rw"
	if options.Create {
		mode = "rwc"
	}
	return w, w.dial(dsn(path, mode, patience))
}

func (w *Warehouse) dial(source string) (err error) {
	if w.db, err = sqlx.Open("sqlite", source); err == nil {
		w.db.SetMaxOpenConns(1) // transactions are plain statements, so they need the same connection
	}
	return err
}

// prepare makes a new file's tables in a transaction of their own. A long one would write later pages
// before the first, and other processes would meanwhile find no header.
func (w *Warehouse) prepare(ctx context.Context) error {
	format := 0
	err := w.read(ctx, func(t *tx) error {
		format = t.format
		return nil
	})
	isNew := w.Create && errors.Is(err, ErrNoWarehouse)
	if err != nil && !isNew || format == migrations.Latest {
		return err
	}
	if isNew || !w.KeepFormat && !isProtected(w.path) {
		err := w.write(ctx, func(*tx) error { return nil })
		switch {
		case err == nil || errors.Is(err, errUnsynced): // the next commit syncs the folder, or says that it cannot
			return nil
		case isNew || isDamage(err) || ctx.Err() != nil:
			return err
		}
	}
	return w.read(ctx, func(t *tx) error { return t.checkFormat1(w.path) })
}

// Close releases the file.
func (w *Warehouse) Close() error { return w.db.Close() }

// ReadOnlyDSN names the file for a second connection that only reads.
func (w *Warehouse) ReadOnlyDSN() string { return dsn(w.path, "ro", forEver) }

// timeLayout has a fixed width, so that times compare as text.
const timeLayout = "2006-01-02T15:04:05.000000Z"

func (w *Warehouse) now() string {
	clock := w.Now
	if clock == nil {
		clock = time.Now
	}
	return clock().UTC().Format(timeLayout)
}
