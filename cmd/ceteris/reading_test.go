package main

import (
	"strings"
	"testing"
	"time"

	"ceteris/store/input"
)

func TestProgressBarWaitsAndThenClearsItself(t *testing.T) {
	var out strings.Builder
	bar := &progressBar{w: &out, next: time.Now().Add(time.Hour)}
	bar.reading(1e6, 4e6)
	bar.reading(0, 0)
	if out.Len() > 0 {
		t.Errorf("a quick read drew %q", out.String())
	}
	bar.next = time.Time{}
	bar.reading(2e6, 4e6)
	bar.reading(0, 0)
	const line = "reading [===============               ] 2 of 4 MB"
	if want := "\r" + line + "\r\r" + strings.Repeat(" ", len(line)) + "\r"; out.String() != want {
		t.Errorf("drew %q", out.String())
	}
}

func TestReadingNamesOnlyTheRolesThatAreNotPlain(t *testing.T) {
	var out strings.Builder
	printReading(&out, &input.Summary{
		Tables: []input.Table{{Kind: input.Scores, Path: "a.csv", Files: 3, Rows: 1200, Columns: []input.Column{
			{Name: "Noise Block", Role: "noise_block", Used: true}, {Name: "run", Role: "split", Used: true},
			{Name: "fold", Role: "split", Used: true}, {Name: "site", Role: "replicate attribute"},
		}}},
		Attributes: []string{"site"},
	}, false)
	if want := "read 1,200 rows of scores from a.csv and 2 more files\n  split: run, " +
		"fold\n  replicate attributes: site\n"; out.String() != want {
		t.Errorf("got\n%s", out.String())
	}
}

func TestQuietIngestOnlyAsks(t *testing.T) {
	t.Parallel()
	s := newStudy(t)
	if r := s.exits(exitDone, []string{"ingest", caseFile("base.csv"), "--quiet"}); r.stdout+r.stderr != "" {
		t.Errorf("got %+v", r)
	}
	s.asBase()
	s.exits(exitFailed, ingesting("status.csv", "--quiet"), "--failed status=timeout")
}
