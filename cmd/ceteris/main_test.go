package main

import (
	"bytes"
	"encoding/csv"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

// asProgram makes the test binary behave as ceteris, for tests that need real processes.
const asProgram = "CETERIS_TEST_AS_PROGRAM"

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		main()
	}
	os.Exit(m.Run())
}

// study is a scratch folder with a warehouse in it.
type study struct {
	*testing.T
	dir, db string
}

func newStudy(t *testing.T) study {
	dir := t.TempDir()
	return study{t, dir, filepath.Join(dir, "ceteris.db")}
}

// studyOf has one of testdata/cases ingested.
func studyOf(t *testing.T, name string, flags ...string) study {
	t.Helper()
	s := newStudy(t)
	s.ok(append([]string{"ingest", caseFile(name)}, flags...)...)
	return s
}

func caseFile(name string) string { return filepath.Join("testdata", "cases", name) }

// realFile is one of the published result sets, which are not part of the project.
func realFile(t *testing.T, name string) string {
	t.Helper()
	folder := os.Getenv("CETERIS_REAL_DATA")
	if folder == "" {
		t.Skip("CETERIS_REAL_DATA is not set")
	}
	return filepath.Join(folder, name)
}

// needTool finds a program that a test drives. Without it the test is skipped, unless all tools are promised.
func needTool(t *testing.T, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil && os.Getenv("CETERIS_ALL_TOOLS") != "" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip(err)
	}
	return path
}

// file writes text into the study's folder and returns its path.
func (s study) file(name, text string) string {
	s.Helper()
	path := filepath.Join(s.dir, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		s.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		s.Fatal(err)
	}
	return path
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

type result struct {
	code           int
	stdout, stderr string
}

func runWith(stdin string, args ...string) result {
	var stdout, stderr bytes.Buffer
	code := run(args, strings.NewReader(stdin), &stdout, &stderr)
	return result{code, stdout.String(), stderr.String()}
}

// run calls ceteris on the study's warehouse.
func (s study) run(args ...string) result { return s.pipe("", args...) }

func (s study) pipe(stdin string, args ...string) result {
	return runWith(stdin, append([]string{"--db", s.db}, args...)...)
}

// process prepares a real ceteris process on the study's warehouse.
func (s study) process(args ...string) *exec.Cmd {
	program, err := os.Executable()
	if err != nil {
		s.Fatal(err)
	}
	cmd := exec.Command(program, args...)
	cmd.Env = append(os.Environ(), asProgram+"=1", "CETERIS_DB="+s.db)
	return cmd
}

// exits demands an exit code, and some words on stderr.
func (s study) exits(code int, args []string, words ...string) result {
	s.Helper()
	r := s.run(args...)
	if r.code != code {
		s.Fatalf("%s: exit %d, want %d\n%s%s", shellLine(args), r.code, code, r.stdout, r.stderr)
	}
	contains(s.T, r.stderr, words...)
	return r
}

// ok demands success, and returns stdout.
func (s study) ok(args ...string) string {
	s.Helper()
	return s.exits(exitDone, args).stdout
}

// refuses demands a refusal that has some words and prints no result.
func (s study) refuses(args []string, words ...string) {
	s.Helper()
	if r := s.exits(exitRefused, args, words...); r.stdout != "" {
		s.Errorf("a refusal printed a result:\n%s", r.stdout)
	}
}

// line splits a command line that needs no quotes.
func line(text string) []string { return strings.Fields(text) }

func contains(t *testing.T, text string, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(strings.Join(strings.Fields(text), " "), word) {
			t.Errorf("want %q in:\n%s", word, text)
		}
	}
}

// row is a line of CSV output, by field.
type row map[string]string

// rows runs a command with --format csv.
func (s study) rows(args ...string) []row {
	s.Helper()
	return parseRows(s.T, s.ok(append(args, "--format", "csv")...))
}

func parseRows(t *testing.T, text string) (rows []row) {
	t.Helper()
	records, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil || len(records) == 0 {
		t.Fatalf("%v in:\n%s", err, text)
	}
	for _, record := range records[1:] {
		r := row{}
		for i, field := range records[0] {
			r[field] = record[i]
		}
		rows = append(rows, r)
	}
	return rows
}

func (r row) number(field string) float64 {
	x, err := strconv.ParseFloat(r[field], 64)
	if err != nil {
		return math.NaN()
	}
	return x
}

// want is expected fields: text and whole numbers exactly, other numbers to the 8 digits of the references.
type want map[string]any

func (w want) check(t *testing.T, r row) {
	t.Helper()
	for field, expected := range w {
		got, present := r[field]
		switch expected := expected.(type) {
		case float64:
			present = math.Abs(r.number(field)-expected) <= 1e-7*math.Abs(expected)
		case int:
			present = got == strconv.Itoa(expected)
		default:
			present = present && got == expected
		}
		if !present {
			t.Errorf("%s is %q, want %v, in %v", field, got, expected, r)
		}
	}
}

// gives demands that a command prints exactly these rows.
func (s study) gives(args []string, wants ...want) {
	s.Helper()
	rows := s.rows(args...)
	if len(rows) != len(wants) {
		s.Fatalf("%s: %d rows, want %d: %v", shellLine(args), len(rows), len(wants), rows)
	}
	for i, w := range wants {
		w.check(s.T, rows[i])
	}
}
