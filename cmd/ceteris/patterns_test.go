package main

import (
	"path/filepath"
	"testing"
)

func TestPatternsAreExpandedWithoutAShell(t *testing.T) {
	t.Parallel()
	s := newStudy(t)
	for _, job := range []string{"1", "2"} {
		file := s.file("jobs/"+job+".csv", "replicate,mse\n"+job+",0."+job+"\n")
		study{t, s.dir, filepath.Join(s.dir, "jobs", job+".db")}.ok("ingest", file)
	}
	s.file("jobs/._1.db", "not a warehouse")
	s.ok("merge", filepath.Join(s.dir, "jobs", "*.db"))
	s.tells([]string{"ingest", filepath.Join(s.dir, "j*", "?.csv")}, "nothing new")
	s.exits(exitFailed, []string{"merge", filepath.Join(s.dir, "jobs", "*.sqlite")}, "*.sqlite")

	// Taken for a pattern, this name would mean jobs/1.csv.
	s.tells([]string{"ingest", s.file("jobs/[1].csv", "replicate,mse\n3,0.3\n")}, "1 new score")
	if got := s.ok("sql", "--format", "csv", "SELECT count(*) FROM scores"); got != "count(*)\n3\n" {
		t.Errorf("the warehouse has %q", got)
	}
}
