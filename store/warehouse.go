// Package store is the warehouse: one SQLite file, its transactions and its locks.
//
// The truth is a journal of runs (internal/journal). The rules of history fold it into the current facts
// (internal/fold), which are projected into tables for SQL and packs for reading (internal/projection).
// Every command that changes a warehouse changes the journal, and projects it, in one exclusive transaction.
package store

import (
	"context"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/jmoiron/sqlx"
	_ "modernc.org/sqlite" // the driver

	"ceteris/migrations"
)

// Warehouse is an open warehouse file.
type Warehouse struct {
	Options

	db        *sqlx.DB
	path      string // as the user named it
	file      string // where it is; "" in memory
	unmarked  bool   // its header lacks the application id, which the next change restores
	impatient bool   // it gives up with a busyError, where others wait for a lock

	schemaDamage error // what ToVerify has overlooked

	isOld bool       // it had an earlier format when it was opened, and was left so
	copy  *Warehouse // through which it is then read
}

// Options adjust a Warehouse. The zero value opens an existing file silently.
type Options struct {
	Create bool
	// KeepFormat leaves an older format as it is until a change is stored.
	KeepFormat bool
	// ToVerify opens even a file whose schema SQLite cannot parse, for Verify and Repair alone.
	ToVerify bool
	Waiting  func(path string) // called when a lock has been awaited for a second
	Upgraded func(Upgrade)     // called when the file, or a copy of it, has been taken to a newer format
	Now      func() time.Time  // the clock; time.Now if nil
}

// Open opens the warehouse at path and, if it can be written to, brings its format up to date.
// Another program's file, or a newer warehouse, is refused untouched.
func Open(ctx context.Context, path string, options Options) (*Warehouse, error) {
	w, err := connect(path, options)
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
	w := &Warehouse{path: "the scratch warehouse", Options: Options{Create: true}}
	if err := w.dial(":memory:?_dqs=0"); err != nil {
		return nil, err
	}
	if err := w.prepare(ctx); err != nil {
		return nil, errors.Join(err, w.Close())
	}
	return w, nil
}

func connect(path string, options Options) (w *Warehouse, err error) {
	w = &Warehouse{path: path, file: path, Options: options}
	if w.unmarked, err = inspect(path, options.Create); err != nil {
		return nil, err
	}
	// Read-write even for reports, which must be able to roll back what a killed writer left.
	// SQLite falls back to read-only where the file is protected.
	mode := "rw"
	if options.Create {
		mode = "rwc"
	}
	return w, w.dial(dsn(path, mode))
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
	err := w.readAsItIs(ctx, func(t *tx) error {
		w.isOld = t.format < migrations.Latest
		return nil
	})
	if damage, is := errors.AsType[*DamageError](err); is && w.ToVerify && w.overlookSchemaDamage(ctx) {
		w.schemaDamage = damage.Cause
		return nil
	}
	isNew := w.Create && errors.Is(err, ErrNoWarehouse)
	if !isNew && (err != nil || !w.isOld || w.KeepFormat || isProtected(w.path)) {
		return err
	}
	switch err := w.write(ctx, func(*tx) error { return nil }); {
	case err == nil || errors.Is(err, errUnsynced): // the next commit syncs the folder, or says that it cannot
		w.isOld = false
	case isNew || isDamage(err) || ctx.Err() != nil:
		return err
	}
	return nil // a file that cannot be written to can still be read
}

// overlookSchemaDamage has SQLite skip the definitions that it cannot parse. It reports whether the file can then
// be read, and has the latest format: an upgrade must never start from half a schema.
func (w *Warehouse) overlookSchemaDamage(ctx context.Context) (isLatest bool) {
	if _, err := w.db.Exec(`PRAGMA writable_schema = ON`); err != nil {
		return false
	}
	return w.readAsItIs(ctx, func(t *tx) error {
		isLatest = t.format == migrations.Latest
		return nil
	}) == nil && isLatest
}

// Close releases the file.
func (w *Warehouse) Close() error {
	if w.copy != nil {
		defer os.RemoveAll(filepath.Dir(w.copy.file))
		defer w.copy.Close()
	}
	return w.db.Close()
}

// ReadOnlyDSN names the file, in the latest format, for a second connection that only reads.
func (w *Warehouse) ReadOnlyDSN(ctx context.Context) (string, error) {
	readable, err := w.readable(ctx)
	if err != nil {
		return "", err
	}
	return dsn(readable.file, "ro"), nil
}

// OnConnection is the same warehouse by way of db, which is one connection to ReadOnlyDSN. The SQL console
// takes its snapshots on its own connection, since a second one could wait for ever behind a writer.
func (w *Warehouse) OnConnection(db *sql.DB) *Warehouse {
	same := *w
	if w.copy != nil {
		same = *w.copy
	}
	same.db = sqlx.NewDb(db, "sqlite")
	return &same
}

// timeLayout has a fixed width, so that times compare as text.
const timeLayout = "2006-01-02T15:04:05.000000Z"

func (w *Warehouse) now() string {
	clock := w.Now
	if clock == nil {
		clock = time.Now
	}
	return clock().UTC().Format(timeLayout)
}
