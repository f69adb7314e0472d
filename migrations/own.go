package migrations

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// object is a view, table, index or trigger of a user's own.
type object struct{ kind, name, table, sql string }

// Renamed is a user's object whose name a new format needs.
type Renamed struct{ Kind, From, To string }

// setAside frees the names that the pending migrations will take. It then drops users' views and triggers, since
// SQLite fails a change of schema over any that it cannot compile.
func setAside(ctx context.Context, db *sql.DB, version int) (own []object, renamed []Renamed, err error) {
	all, err := objects(ctx, db)
	if err != nil || len(all) == 0 {
		return nil, nil, err
	}
	ours, needed := namesAt(version), namesAt(Latest)
	isOurs := func(o object) bool { return slices.Contains(ours, strings.ToLower(o.name)) }
	taken := slices.Clone(needed)
	for _, o := range all {
		taken = append(taken, strings.ToLower(o.name))
	}
	newNames, renames := map[string]string{}, ""
	for _, o := range all {
		if isOurs(o) || !slices.Contains(needed, strings.ToLower(o.name)) {
			continue
		}
		name := o.name
		for slices.Contains(taken, strings.ToLower(name)) {
			name += "_own"
		}
		newNames[o.name], renamed = name, append(renamed, Renamed{o.kind, o.name, name})
		if o.kind == "table" {
			renames += fmt.Sprintf(`ALTER TABLE %s RENAME TO %s;`, quoted(o.name), quoted(name))
		}
	}
	// SQLite rewrites the views that read a table. With a writable schema, it passes over those that do not compile.
	if renames != "" {
		script := `PRAGMA writable_schema = ON;` + renames + `PRAGMA writable_schema = OFF`
		if _, err = db.ExecContext(ctx, script); err != nil {
			return nil, nil, err
		}
		if all, err = objects(ctx, db); err != nil {
			return nil, nil, err
		}
	}
	var drops string
	for _, o := range all {
		if isOurs(o) || o.kind == "table" {
			continue
		}
		if o.kind != "index" || newNames[o.name] != "" {
			drops += fmt.Sprintf(`DROP %s IF EXISTS %s;`, o.kind, quoted(o.name))
		}
		own = append(own, o.named(cmp.Or(newNames[o.name], o.name)))
	}
	if drops != "" {
		_, err = db.ExecContext(ctx, drops)
	}
	return own, renamed, err
}

// named gives an object another name, which begins with its present one.
func (o object) named(name string) object {
	if name != o.name {
		// SQLite stores a statement with these first words in this form.
		head := regexp.MustCompile(`^CREATE (?:UNIQUE )?\w+ [^\w]*` + regexp.QuoteMeta(o.name))
		o.sql, o.name = head.ReplaceAllString(o.sql, "${0}"+name[len(o.name):]), name
	}
	return o
}

// putBack makes again whatever is missing, such as an index on a table that was rebuilt. An index or a trigger
// on a table that the new format has dropped goes with it.
func putBack(ctx context.Context, db *sql.DB, own []object) error {
	if len(own) == 0 {
		return nil
	}
	present, err := objects(ctx, db)
	has := func(name string) bool {
		return slices.ContainsFunc(present, func(p object) bool {
			return p.kind != "trigger" && strings.EqualFold(p.name, name)
		})
	}
	for _, o := range own {
		isDropped := Makes(o.table) && !has(o.table)
		if err == nil && (o.kind == "view" || !isDropped && (o.kind == "trigger" || !has(o.name))) {
			if _, err = db.ExecContext(ctx, o.sql); err != nil {
				err = fmt.Errorf("the upgrade cannot keep your %s %s (%s): drop it, and add it again afterwards",
					o.kind, o.name, err.Error())
			}
		}
	}
	return err
}

// objects lists the schema with triggers last, since one may be on a view.
func objects(ctx context.Context, db *sql.DB) (all []object, err error) {
	rows, err := db.QueryContext(ctx, `SELECT type, name, tbl_name, sql FROM sqlite_schema
		WHERE sql NOT NULL AND name NOT GLOB 'sqlite_*' ORDER BY type = 'trigger', rowid`)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var o object
		if err := rows.Scan(&o.kind, &o.name, &o.table, &o.sql); err != nil {
			return nil, err
		}
		all = append(all, o)
	}
	return all, rows.Err()
}

func quoted(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }
