package migrations

import (
	"database/sql"
	"fmt"
	"io/fs"
	"strings"
	"testing"

	_ "modernc.org/sqlite"
)

func TestMigrationsAreNumberedWithoutGaps(t *testing.T) {
	names, err := fs.Glob(files, "*")
	if err != nil || len(names) != Latest {
		t.Fatal(names, err)
	}
	for i, name := range names {
		if prefix := fmt.Sprintf("%05d_", i+1); !strings.HasPrefix(name, prefix) {
			t.Errorf("%s should begin with %s", name, prefix)
		}
	}
}

func TestAnUpgradeLivesAndDiesWithTheCallersTransaction(t *testing.T) {
	db, err := sql.Open("sqlite", ":memory:")
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	db.SetMaxOpenConns(1)
	for _, c := range []struct {
		end   string
		wants map[string]int
	}{
		{"ROLLBACK", map[string]int{`SELECT count(*) FROM sqlite_schema`: 0, `PRAGMA application_id`: 0}},
		{"COMMIT", map[string]int{VersionQuery: Latest, `PRAGMA application_id`: ApplicationID}},
	} {
		if _, err := db.Exec("BEGIN"); err != nil {
			t.Fatal(err)
		}
		if _, err := Up(t.Context(), db, 0, func() error { return nil }); err != nil {
			t.Fatal(err)
		}
		if _, err := db.Exec(c.end); err != nil {
			t.Fatal(err)
		}
		for query, want := range c.wants {
			var got int
			if err := db.QueryRow(query).Scan(&got); err != nil || got != want {
				t.Errorf("after %s, %s gives %d, %v; want %d", c.end, query, got, err, want)
			}
		}
	}
}
