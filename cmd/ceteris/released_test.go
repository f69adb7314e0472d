package main

import (
	"compress/gzip"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Each warehouse in testdata/released was written by the release that its name gives, most of them by a random
// sequence of commands. Its text file has some queries, each followed by the rows that the same release gave.
func TestWarehousesOfEarlierReleasesKeepTheirFacts(t *testing.T) {
	t.Parallel()
	paths, err := filepath.Glob(filepath.Join("testdata", "released", "*.db.gz"))
	if err != nil || len(paths) == 0 {
		t.Fatal("no warehouses were found", err)
	}
	for _, path := range paths {
		name := strings.TrimSuffix(path, ".db.gz")
		t.Run(filepath.Base(name), func(t *testing.T) {
			t.Parallel()
			s, merged := newStudy(t), newStudy(t)
			s.file("ceteris.db", gunzipped(t, path))
			merged.ok("merge", s.db) // which leaves it in its old format
			answers := strings.ReplaceAll(readFile(t, name+".txt"), "\r\n", "\n")
			for answer := range strings.SplitSeq(strings.TrimSpace(answers), "\n\n") {
				query, rows, _ := strings.Cut(answer, "\n")
				sameLines(t, query, sortedRows(s, query), rows)
			}
			s.ok("verify")
			const current = "SELECT benchmark, condition, replicate, split, family, strategy, noise_block, "
			for _, query := range []string{"metric, value FROM scores", "case_id, prediction FROM predictions"} {
				sameLines(t, "merged", sortedRows(merged, current+query), sortedRows(s, current+query))
			}
		})
	}
}

// Release 0.1.0 lost splits from its packed copy when a later run added some to a replicate.
func TestAWarehouseThatTheFirstReleaseMisreadOpensWholeAndSaysSoOnce(t *testing.T) {
	t.Parallel()
	s := newStudy(t)
	s.file("ceteris.db", gunzipped(t, filepath.Join("testdata", "released", "0.1.0-pilot-then-full.db.gz")))
	contains(t, s.pipe("", "cells").stderr, "0.1.0", "were wrong")
	if again := s.pipe("", "cells"); again.code != 0 || strings.Contains(again.stderr, "0.1.0") {
		t.Errorf("the second call gave %+v", again)
	}
	const means = "SELECT condition, strategy, round(%s, 9) FROM %s"
	sameLines(t, "means", sortedRows(s, fmt.Sprintf(means, "mean", "cell_means")),
		sortedRows(s, fmt.Sprintf(means, "avg(value)", "scores GROUP BY 1, 2 HAVING count(*) = 6")))
}

func sortedRows(s study, query string) string {
	rows := strings.Split(strings.TrimSuffix(s.ok("sql", query, "--format", "csv"), "\n"), "\n")[1:]
	slices.Sort(rows)
	return strings.Join(rows, "\n")
}

func gunzipped(t *testing.T, path string) string {
	reader, err := gzip.NewReader(strings.NewReader(readFile(t, path)))
	if err != nil {
		t.Fatal(err)
	}
	data, err := io.ReadAll(reader)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}
