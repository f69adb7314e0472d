package main

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

func TestNoOutputReplacesWhatCannotBeMadeAgain(t *testing.T) {
	s, other := studyOf(t, "base.csv"), studyOf(t, "base.csv")
	scores := s.file("jobs/deep/1.csv", readFile(t, caseFile("base.csv")))
	jobs, sidecar := filepath.Join(s.dir, "jobs"), s.file("jobs/deep/1.mapping.toml", "")
	lookup, mapping := s.file("sites.csv", "replicate,site\n1,a\n2,a\n3,a\n4,a\n"), s.file("how.toml", "")
	locked, picture := s.file("figures/ranks-mse.svg", "kept"), s.file("warehouse.png", readFile(t, other.db))
	link := filepath.Join(s.dir, "link.csv")
	if err := os.Chmod(locked, 0o444); err != nil {
		t.Fatal(err)
	}
	if err := os.Link(scores, link); err != nil {
		t.Skip(err)
	}
	joining := s.file("join.toml", fmt.Sprintf("lookup = [%q]\n", lookup))
	const read = "a file that this command reads"
	for _, c := range []struct {
		args         []string
		kept, reason string
	}{
		{[]string{"report", jobs, "-o", scores}, scores, read},
		{[]string{"report", jobs, "-o", link}, scores, read},
		{[]string{"report", jobs, "-o", sidecar}, sidecar, read},
		{[]string{"report", scores, "-o", sidecar}, sidecar, read},
		{[]string{"report", scores, "--lookup", lookup, "-o", lookup}, lookup, read},
		{[]string{"report", scores, "--mapping", mapping, "-o", mapping}, mapping, read},
		{[]string{"report", scores, "--mapping", joining, "-o", lookup}, lookup, read},
		{[]string{"cells", "-o", other.db}, other.db, "a SQLite database"},
		{[]string{"sql", "SELECT 1", "-o", other.db + "-journal"}, other.db, "a part of the SQLite database"},
		{[]string{"cells", "--figure", picture}, picture, "a SQLite database"},
		{[]string{"cells", "--format", "csv", "-o", locked}, locked, "a read-only file"},
		{[]string{"rank", "--figure", locked}, locked, "a read-only file"},
		{[]string{"report", "--figures", filepath.Dir(locked)}, locked, "a read-only file"},
	} {
		before := readFile(t, c.kept)
		if s.exits(exitUsage, c.args, "would overwrite "+c.reason); readFile(t, c.kept) != before {
			t.Errorf("%s changed %s", shellLine(c.args), c.kept)
		}
	}
	if saved, _ := os.ReadDir(filepath.Dir(locked)); len(saved) != 1 {
		t.Errorf("some figures were saved: %v", saved)
	}
	earlier := s.file("jobs/report.html", "an earlier report")
	s.ok("report", jobs, "-o", earlier)
	contains(t, readFile(t, earlier), "<!DOCTYPE html>")
}
