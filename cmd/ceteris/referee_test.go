package main

import (
	"cmp"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// TestCommandsAgreeWithR holds whole commands to testdata/referee/oracle.R. To try more studies, write
// them with generate.R, and set CETERIS_REFEREE to a pattern that matches their folders.
func TestCommandsAgreeWithR(t *testing.T) {
	t.Parallel()
	folders, err := filepath.Glob(cmp.Or(os.Getenv("CETERIS_REFEREE"), filepath.Join("testdata", "referee")))
	if len(folders) == 0 {
		t.Fatal("no study found", err)
	}
	for _, folder := range folders {
		s := newStudy(t)
		s.ok("ingest", filepath.Join(folder, "scores.csv"), "--condition", "n", "--condition", "snr")
		for _, block := range strings.Split(readFile(t, filepath.Join(folder, "answers.txt")), "$ ")[1:] {
			command, answer, _ := strings.Cut(block, "\n")
			if strings.TrimSpace(answer) == "refused" {
				s.refuses(line(command))
			} else {
				sameRows(t, folder+": "+command, s.rows(line(command)...), parseRows(t, answer))
			}
		}
	}
}

// sameRows matches rows by their labels. An expected "?" is a number that R could not compute.
func sameRows(t *testing.T, command string, got, expected []row) {
	t.Helper()
	if len(got) != len(expected) {
		t.Errorf("%s: %d rows, want %d", command, len(got), len(expected))
	}
	for _, e := range expected {
		var labels []string
		for _, field := range line("metric n snr site replicate family strategy noise_block versus part") {
			if label, has := e[field]; has {
				labels = append(labels, field+"="+label)
			}
		}
		i := slices.IndexFunc(got, func(r row) bool { return r.is(labels...) })
		if i < 0 {
			t.Errorf("%s: no row has %v", command, labels)
			continue
		}
		for field, text := range e {
			near := math.Abs(got[i].number(field)-e.number(field)) <= 1e-8*math.Abs(e.number(field))+1e-13
			if !near && text != got[i][field] && text != "?" {
				t.Errorf("%s: %v: %s is %q, want %q", command, labels, field, got[i][field], text)
			}
		}
	}
}
