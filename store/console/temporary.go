package console

import (
	"context"
	_ "embed"
	"strings"

	"ceteris/store"
)

//go:embed cases.sql
var caseViews string

// define changes the temporary schema. The file itself is open read-only.
func (c *Console) define(statements string) error {
	_, err := c.conn.ExecContext(context.Background(),
		"PRAGMA query_only = off;"+statements+"; PRAGMA query_only = on", nil)
	return err
}

// addViews defines the views that a statement names, afresh, since they describe one snapshot.
func (c *Console) addViews(s Statement, snapshot *store.Snapshot) error {
	stored, err := gather(c.conn, "SELECT lower(name) FROM main.sqlite_schema WHERE type IN ('table', 'view')")
	if err != nil {
		return err
	}
	taken := map[any]bool{} // a user's own view keeps its name
	for _, row := range stored {
		taken[row[0]] = true
	}
	statements := []string{"PRAGMA cache_size = -16000"} // SQLite also sorts in this much memory
	var drops []string
	var o *outline
	for _, t := range c.tables {
		*t = table{view: t.view}
		name := t.view.name
		if !s.mentions(name) || taken[name] && !t.view.twin {
			continue
		}
		if o == nil {
			if o, err = readOutline(snapshot, c.plannedSplits); err != nil {
				return err
			}
		}
		t.outline = o
		statements = append(statements, "CREATE VIRTUAL TABLE temp."+name+" USING packed_"+name)
		drops = append(drops, "DROP TABLE IF EXISTS temp."+name)
	}
	if s.mentions("conditions") && !taken["conditions"] {
		factors, err := gather(c.conn, "SELECT DISTINCT name, value FROM main.factor ORDER BY name")
		if err != nil {
			return err
		}
		statements = append(statements, conditionsView(factors))
		drops = append(drops, "DROP VIEW IF EXISTS temp.conditions")
	}
	statements, c.drops = append(c.drops, statements...), drops
	return c.define(strings.Join(statements, ";"))
}
