package input

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ceteris/store/advice"
	"ceteris/store/input/internal/list"
	"ceteris/store/input/mapping"
	"ceteris/store/record"
)

// files is the contents of a scratch folder, by path.
type files map[string]string

// readFiles reads r's paths, or else all the files, in a scratch folder.
func readFiles(t testing.TB, contents files, r Request) (*record.Batch, *Summary, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	for path, text := range contents {
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if r.Paths == nil {
		r.Paths = list.SortedKeys(contents)
	}
	return Read(context.Background(), r)
}

// mappingOf parses TOML, in which a semicolon and a space may stand for a line end.
func mappingOf(t testing.TB, toml string) Mapping {
	t.Helper()
	m, err := mapping.Parse("test", []byte(strings.ReplaceAll(toml, "; ", "\n")))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func readText(t testing.TB, text, toml string) (*record.Batch, *Summary, error) {
	t.Helper()
	return Read(context.Background(),
		Request{Paths: []string{"-"}, Stdin: strings.NewReader(text), Mapping: mappingOf(t, toml)})
}

func mustRead(t testing.TB, text, toml string) *record.Batch {
	t.Helper()
	b, _, err := readText(t, text, toml)
	if err != nil {
		t.Fatal(err)
	}
	return b
}

// keyOf writes a model on a split as condition:replicate:split:family:strategy:noise, without the defaults.
func keyOf(b *record.Batch, m record.Model, split int32) string {
	s := b.Splits.Rows[split]
	r := b.Replicates.Rows[s.Replicate]
	parts := []string{b.Conditions[r.Condition].String(), r.Label, s.Label, m.Family, m.Strategy, m.NoiseBlock}
	return strings.Join(slices.DeleteFunc(parts, func(p string) bool {
		return p == "" || p == record.DefaultLabel || p == record.NoNoise
	}), ":")
}

// scoresOf lists a batch's scores, sorted.
func scoresOf(b *record.Batch) []string {
	var lines []string
	for _, series := range b.Series {
		for _, s := range series.Scores {
			value := []string{fmt.Sprintf("%.8g", s.Value), "blank", "marked"}[s.Status]
			lines = append(lines,
				keyOf(b, b.Cells.Rows[series.Cell].Model, s.Split)+" "+b.Metrics[series.Metric].Name+"="+value)
		}
	}
	slices.Sort(lines)
	return lines
}

// factsOf lists all that a batch says, in a form that does not depend on its numbering.
func factsOf(b *record.Batch) []string {
	var lines []string
	add := func(parts ...any) { lines = append(lines, fmt.Sprintf("%+q", fmt.Sprintln(parts...))) }
	for _, series := range b.Series {
		for _, s := range series.Scores {
			add(keyOf(b, b.Cells.Rows[series.Cell].Model, s.Split), b.Metrics[series.Metric], s.Status, s.Value,
				b.Evidence.Rows[s.Evidence], b.Definitions.Rows[s.Definition])
		}
	}
	for _, p := range b.Predictions {
		add(keyOf(b, b.Cells.Rows[p.Cell].Model, p.Split), p.Status, b.Content[p.Data], b.Evidence.Rows[p.Evidence],
			b.Definitions.Rows[p.Definition])
	}
	for _, m := range b.Memberships {
		add(keyOf(b, m.Model, m.Split), m.Role, m.Size, b.Content[m.Cases])
	}
	for _, a := range b.Attributes {
		add(a.Name, a.Varies)
		for r, value := range a.Values {
			add(a.Name, b.Conditions[b.Replicates.Rows[r].Condition], b.Replicates.Rows[r].Label, value)
		}
	}
	add(b.Factors, b.Held, len(b.Conditions), len(b.Replicates.Rows), len(b.Splits.Rows), len(b.Cells.Rows),
		len(b.Content))
	slices.Sort(lines)
	return lines
}

func wantScores(t *testing.T, b *record.Batch, want string) {
	t.Helper()
	if got := strings.Join(scoresOf(b), "; "); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(advice.Spell(err, advice.AsFlags), part) {
			t.Errorf("got %v\nwant an error with %q", err, part)
		}
	}
}

func notesOf(s *Summary) string { return advice.Join(s.Notes, "\n").Spelled(advice.AsFlags) }
