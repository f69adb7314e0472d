// Package migrations holds the warehouse's schema: its tables as goose migrations, and in views/
// the stored views of the latest format.
//
// A released migration never changes: warehouses in the wild were built by it.
package migrations

import (
	"context"
	"database/sql"
	"embed"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pressly/goose/v3"
)

// ApplicationID marks a SQLite file as a warehouse. The first migration sets it.
const ApplicationID = 0x43545452

// VersionQuery reads a warehouse's version. Asking goose would write to the file.
const VersionQuery = `SELECT max(version_id) FROM goose_db_version`

// Latest is the version that this program writes. Migrations are numbered from 1 without gaps.
const Latest = 3

var (
	//go:embed *.sql
	files embed.FS
	//go:embed views/00003.sql
	views string
)

// Up takes a warehouse from its version, 0 if it is empty, to the latest. It keeps the views, tables,
// indexes and triggers that users have added, and lists those that had to give up their names.
//
// It works inside the transaction that is open on db's one connection. goose has no lock for SQLite,
// so that transaction is what keeps racing processes apart, and what makes an upgrade all or nothing.
// It calls fill once the tables are ready, and before users' triggers are back on them.
func Up(ctx context.Context, db *sql.DB, version int, fill func() error) ([]Renamed, error) {
	provider, err := goose.NewProvider(goose.DialectSQLite3, db, files,
		goose.WithIsolateDDL(true), goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return nil, err
	}
	own, renamed, err := setAside(ctx, db, version)
	if err != nil {
		return nil, err
	}
	if _, err = provider.Up(ctx); err != nil {
		return nil, err
	}
	if err := RestoreViews(ctx, db); err != nil {
		return nil, err
	}
	if err := fill(); err != nil {
		return nil, err
	}
	return renamed, putBack(ctx, db, own)
}

// RestoreViews replaces the stored views with those of the latest format.
func RestoreViews(ctx context.Context, db *sql.DB) error {
	var script strings.Builder
	for _, name := range created(views) {
		script.WriteString(`DROP VIEW IF EXISTS ` + name + `;`)
	}
	_, err := db.ExecContext(ctx, script.String()+views)
	return err
}

// created names the tables, indexes, views and triggers that a script makes.
func created(script string) (names []string) {
	statement := regexp.MustCompile(`(?m)^CREATE (?:TABLE|VIEW|TRIGGER|(?:UNIQUE )?INDEX) (\w+)`)
	for _, match := range statement.FindAllStringSubmatch(script, -1) {
		names = append(names, match[1])
	}
	return names
}

// namesAt lists what the migrations up to a version make.
func namesAt(version int) (names []string) {
	entries, _ := fs.ReadDir(files, ".") // embedded above
	for _, entry := range entries[:version] {
		script, _ := files.ReadFile(entry.Name())
		names = append(names, created(string(script))...)
	}
	return names
}

// Makes reports whether a name is one that some format has given to a table, an index, a view or a trigger.
func Makes(name string) bool {
	return name == "goose_db_version" || slices.Contains(allNames(), strings.ToLower(name))
}

var allNames = sync.OnceValue(func() []string { return namesAt(Latest) })
