// Package migrations holds the warehouse's schema: its tables as goose migrations, and in views/
// the stored views of each format that changed them.
//
// A released file never changes: warehouses in the wild were built by it.
package migrations

import (
	"context"
	"database/sql"
	"embed"
	"io/fs"
	"regexp"

	"github.com/pressly/goose/v3"
)

// ApplicationID marks a SQLite file as a warehouse. The first migration sets it.
const ApplicationID = 0x43545452

// VersionQuery reads a warehouse's version. Asking goose would write to the file.
const VersionQuery = `SELECT max(version_id) FROM goose_db_version`

var (
	//go:embed *.sql
	files embed.FS
	//go:embed views/00002.sql
	views string
)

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
	if _, err = provider.Up(ctx); err != nil {
		return err
	}
	return RestoreViews(ctx, db)
}

// RestoreViews replaces the stored views with those of the latest format.
func RestoreViews(ctx context.Context, db *sql.DB) error {
	script := ""
	for _, name := range created(views) {
		script += `DROP VIEW IF EXISTS ` + name + `;`
	}
	_, err := db.ExecContext(ctx, script+views)
	return err
}

// created names the tables, indexes, views and triggers that a script makes.
func created(script string) (names []string) {
	for _, match := range regexp.MustCompile(`(?m)^CREATE (?:UNIQUE )?\w+ (\w+)`).FindAllStringSubmatch(script, -1) {
		names = append(names, match[1])
	}
	return names
}
