// Package migrations holds the warehouse's schema as goose migrations.
//
// A released migration never changes: warehouses in the wild were built by it.
package migrations

import (
	"context"
	"database/sql"
	"embed"
	"io/fs"

	"github.com/pressly/goose/v3"
)

// ApplicationID marks a SQLite file as a warehouse. The first migration sets it.
const ApplicationID = 0x43545452

// VersionQuery reads a warehouse's version. Asking goose would write to the file.
const VersionQuery = `SELECT max(version_id) FROM goose_db_version`

//go:embed *.sql
var files embed.FS

// Latest is the version that this program writes. Migrations are numbered from 1 without gaps.
func Latest() int {
	names, _ := fs.Glob(files, "*.sql") // fails only on a malformed pattern
	return len(names)
}

// Up applies the pending migrations inside the transaction that is open on db's one connection.
// goose has no lock for SQLite, so the caller's transaction is what keeps racing processes apart,
// and what makes an upgrade all or nothing.
func Up(ctx context.Context, db *sql.DB) error {
	provider, err := goose.NewProvider(goose.DialectSQLite3, db, files,
		goose.WithIsolateDDL(true), goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return err
	}
	_, err = provider.Up(ctx)
	return err
}
