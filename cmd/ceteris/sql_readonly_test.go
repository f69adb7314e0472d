//go:build unix

package main

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestEveryViewReadsAReadOnlyFileOfFormat1(t *testing.T) {
	t.Parallel()
	original := readFile(t, filepath.Join("testdata", "format-1.db"))
	upgraded, protected := newStudy(t), newStudy(t)
	for _, s := range []study{upgraded, protected} {
		s.file(filepath.Base(s.db), original)
	}
	visit := protected.visitor()
	for _, entry := range upgraded.rows("sql", "--schema") {
		if entry["kind"] != "view" {
			continue
		}
		columns := `"` + strings.ReplaceAll(strings.TrimSuffix(entry["columns"], ", run"), ", ", `", "`) + `"`
		query := "SELECT " + columns + " FROM " + entry["name"] + " ORDER BY " + columns
		ask := []string{"sql", query, "--format", "csv"}
		if r := visit(ask...); r.code != exitDone || r.stdout != upgraded.ok(ask...) {
			t.Errorf("%s: %+v", entry["name"], r)
		}
	}
	if readFile(t, protected.db) != original {
		t.Error("the file changed")
	}
}
