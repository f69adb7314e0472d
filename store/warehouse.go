// Package store is the warehouse: one SQLite file, its transactions and all SQL on its tables.
//
// Facts are only ever added, each under the run that supplied it, and the highest run is current.
// Every change is one exclusive transaction in a rollback journal, so it is stored whole or not at all.
package store

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/jmoiron/sqlx"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"ceteris/migrations"
)

// ErrNoWarehouse reports a path at which nothing has been stored yet.
var ErrNoWarehouse = errors.New("no warehouse")

// Warehouse is an open warehouse file.
type Warehouse struct {
	db   *sqlx.DB
	path string
	Options
}

// Options adjust a Warehouse. The zero value opens an existing file silently.
type Options struct {
	Create  bool
	Waiting func()           // called when a lock has been awaited for a second
	Now     func() time.Time // the clock; time.Now if nil
}

// Open opens the warehouse at path and brings its schema up to date.
// Another program's file, or a newer warehouse, is refused untouched.
func Open(ctx context.Context, path string, options Options) (*Warehouse, error) {
	if err := checkHeader(path, options.Create); err != nil {
		return nil, err
	}
	// Read-write even for reports, which must be able to roll back a killed writer's journal.
	// SQLite falls back to read-only where the file is protected.
	mode := "rw"
	if options.Create {
		mode = "rwc"
	}
	return connect(ctx, path, dsn(path, mode), options)
}

// OpenScratch returns an empty warehouse that lives in memory until it is closed.
func OpenScratch(ctx context.Context) (*Warehouse, error) {
	return connect(ctx, "the scratch warehouse", ":memory:?_dqs=0", Options{Create: true})
}

func connect(ctx context.Context, path, source string, options Options) (*Warehouse, error) {
	db, err := sqlx.Open("sqlite", source)
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1) // transactions are plain statements, so they need the same connection
	if options.Now == nil {
		options.Now = time.Now
	}
	w := &Warehouse{db: db, path: path, Options: options}
	if err := w.migrate(ctx); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return w, nil
}

// Close releases the file.
func (w *Warehouse) Close() error { return w.db.Close() }

// ReadOnlyDSN names the file for a second connection that only reads.
func (w *Warehouse) ReadOnlyDSN() string { return dsn(w.path, "ro") }

// dsn leaves foreign keys unenforced: every id that is written was read or made in the same
// transaction, the lookups would double the time of an ingest, and Verify checks them all.
func dsn(path, mode string) string {
	if runtime.GOOS == "windows" {
		if absolute, err := filepath.Abs(path); err == nil {
			path = absolute
		}
	} else if folder, err := os.Getwd(); err == nil && !filepath.IsAbs(path) {
		path = folder + "/" + path // cleaning it would take link/.. to the wrong folder
	}
	path = "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")
	query := url.Values{
		"mode":          {mode},
		"_dqs":          {"0"},
		"_busy_timeout": {"2000000000"}, // 23 days: wait rather than fail
	}
	return (&url.URL{Scheme: "file", Path: path, RawQuery: query.Encode()}).String()
}

// checkHeader looks at the file without SQLite, which would recover or checkpoint another
// program's database merely by opening it.
func checkHeader(path string, mayCreate bool) error {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		if !mayCreate {
			return noWarehouse(path)
		}
		folder, _ := filepath.Split(path)
		if _, err := os.Stat(folder + "."); err != nil {
			return fmt.Errorf("cannot create %s: its folder does not exist; make it, or name another file with --db", path)
		}
		return nil
	}
	if err != nil {
		return err
	}
	defer file.Close()
	header, err := io.ReadAll(io.LimitReader(file, 72))
	switch {
	case err != nil:
		return fmt.Errorf("%w; name a warehouse file", err)
	case len(header) == 0:
		return nil
	case len(header) < 72 || !bytes.HasPrefix(header, []byte("SQLite format 3\x00")):
		return fmt.Errorf("%s is not a ceteris warehouse, or is damaged: it has no SQLite header; name another file", path)
	case binary.BigEndian.Uint32(header[68:]) != migrations.ApplicationID:
		return fmt.Errorf("%s is not a ceteris warehouse but another program's SQLite database; name another file", path)
	}
	return nil
}

func noWarehouse(path string) error {
	return fmt.Errorf("%w at %s: ingest results first, or name the file with --db", ErrNoWarehouse, path)
}

func (w *Warehouse) migrate(ctx context.Context) error {
	var version int
	readVersion := func(t *tx) error {
		if value[int](t, `SELECT count(*) FROM sqlite_schema`) > 0 {
			version = value[int](t, migrations.VersionQuery)
		}
		if version > migrations.Latest() {
			return fmt.Errorf("%s was written by a newer ceteris (format %d; this one reads up to %d): upgrade ceteris",
				w.path, version, migrations.Latest())
		}
		return nil
	}
	if err := w.read(ctx, readVersion); err != nil || version == migrations.Latest() {
		return err
	}
	if version == 0 && !w.Create {
		return noWarehouse(w.path)
	}
	return w.write(ctx, func(t *tx) error {
		if err := errors.Join(readVersion(t), t.err); err != nil {
			return err
		}
		return migrations.Up(context.WithoutCancel(ctx), w.db.DB)
	})
}

// explain says what a SQLite failure means for the user.
func (w *Warehouse) explain(err error) error {
	var failure *sqlite.Error
	if errors.Is(err, errDamaged) {
		return fmt.Errorf("%s is damaged (%w): restore a copy, or ingest its files again into a new warehouse", w.path, err)
	}
	if !errors.As(err, &failure) {
		return err
	}
	if failure.Code() == sqlite3.SQLITE_READONLY_ROLLBACK {
		return fmt.Errorf("%s holds an interrupted write, and undoing it needs write access: run ceteris verify as its owner, or copy it together with its -journal file", w.path)
	}
	switch failure.Code() & 0xff {
	case sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB:
		return w.explain(fmt.Errorf("%w: %s", errDamaged, failure.Error()))
	case sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR:
		return fmt.Errorf("%s: %w; nothing was stored; check free space, quotas and file-size limits, then repeat the command", w.path, err)
	case sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN:
		return fmt.Errorf("%s: %w; a change needs write access to the file and to its folder", w.path, err)
	}
	return fmt.Errorf("%s: %w", w.path, err)
}

// timeLayout has a fixed width, so that times compare as text.
const timeLayout = "2006-01-02T15:04:05.000000Z"

func (w *Warehouse) now() string { return w.Now().UTC().Format(timeLayout) }
