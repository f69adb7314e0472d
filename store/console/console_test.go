package console

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ceteris/store"
	"ceteris/store/input"
)

const someScores = `replicate,strategy,mse
007,single,0.5
7,single,0.25
1.10,single,0.0005
1.1,single,
0.5,single,2
`

type fixture struct {
	*testing.T
	*Console
	warehouse *store.Warehouse
	path      string
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// open makes a warehouse with a run for each CSV table, and a console on it.
func open(t *testing.T, tables ...string) fixture {
	f := fixture{T: t, path: filepath.Join(t.TempDir(), "test.db")}
	var err error
	f.warehouse, err = store.Open(t.Context(), f.path, store.Options{Create: true})
	check(t, err)
	t.Cleanup(func() { check(t, f.warehouse.Close()) })
	for _, table := range tables {
		f.ingest(table)
	}
	f.Console, err = Open(f.warehouse, noPlannedSplits)
	check(t, err)
	t.Cleanup(func() { check(t, f.Close()) })
	return f
}

func noPlannedSplits(*store.Snapshot, string) ([]string, error) { return nil, nil }

func (f fixture) ingest(table string) { f.ingestInto("default", table) }

func (f fixture) ingestInto(benchmark, table string) {
	f.Helper()
	batch, _, err := input.Read(f.Context(), input.Request{
		Paths: []string{"-"}, Stdin: strings.NewReader(table), Mapping: input.Mapping{Metric: []string{}},
	})
	check(f.T, err)
	_, err = f.warehouse.Ingest(f.Context(), store.Call{Benchmark: benchmark, Replace: true}, batch)
	check(f.T, err)
}

// collected is a Result that keeps its rows, and calls onRow, if set, after each.
type collected struct {
	gathered
	onRow func()
}

func (c *collected) Row(values []any) error {
	if c.onRow != nil {
		c.onRow()
	}
	return c.gathered.Row(values)
}

func (f fixture) run(ctx context.Context, query string, params Params, result Result) error {
	f.Helper()
	statements, _, err := Split(query)
	if err != nil || len(statements) != 1 {
		f.Fatalf("%s: %d statements, %v", query, len(statements), err)
	}
	return f.Query(ctx, statements[0], params, result)
}

// expect compares rows, joined by "; ", with their values joined by "|".
func (f fixture) expect(query string, params Params, want string) {
	f.Helper()
	var result collected
	err := f.run(f.Context(), query, params, &result)
	var rows []string
	for _, row := range result.rows {
		rows = append(rows, fmt.Sprintf(strings.Repeat("|%v", len(row))[1:], row...))
	}
	if got := strings.ReplaceAll(strings.Join(rows, "; "), "<nil>", "NULL"); err != nil || got != want {
		f.Errorf("%s %v\n got %s (error %v)\nwant %s", query, params, got, err, want)
	}
}

func (f fixture) expectError(query, want string) {
	f.Helper()
	if err := f.run(f.Context(), query, nil, &collected{}); err == nil || !strings.Contains(err.Error(), want) {
		f.Errorf("%s: got error %v, want one with %q", query, err, want)
	}
}

func TestNothingWrites(t *testing.T) {
	f := open(t, someScores)
	before, err := os.ReadFile(f.path)
	check(t, err)
	other := filepath.Join(filepath.Dir(f.path), "other.db")
	for _, query := range []string{
		"DELETE FROM score", "DELETE FROM scores", "UPDATE score SET value = 0 RETURNING value",
		"WITH x AS (SELECT 9) INSERT INTO benchmark SELECT *, 'x' FROM x", "UPDATE sqlite_schema SET sql = ''",
		"CREATE TABLE x (a)", "CREATE TEMP TABLE x (a)", "CREATE INDEX x ON score (value)", "ALTER TABLE run ADD x",
		"DROP VIEW scores", "DROP VIEW predictions", "DROP TABLE IF EXISTS nothing_here", "ANALYZE", "REINDEX",
		"ATTACH '" + f.path + "' AS again", "ATTACH '" + other + "' AS other", "VACUUM", "VACUUM INTO '" + other + "'",
		"PRAGMA query_only = off", "PRAGMA QUERY_ONLY(0)", "PRAGMA user_version = 3", "PRAGMA journal_mode = wal",
		"PRAGMA writable_schema = on", "PRAGMA optimize", "SELECT * FROM pragma_optimize", "PRAGMA query_only = ''",
		"BEGIN", "BEGIN EXCLUSIVE", "SAVEPOINT s", "PRAGMA locking_mode = exclusive", // these would keep the lock
	} {
		f.expectError(query, "only reads")
	}
	after, err := os.ReadFile(f.path)
	check(t, err)
	files, err := os.ReadDir(filepath.Dir(f.path))
	if err != nil || len(files) != 1 || !bytes.Equal(before, after) {
		t.Errorf("the folder changed: %v, %v", files, err)
	}
}

func TestReading(t *testing.T) {
	f := open(t, someScores)
	f.expect("SELECT replicate FROM scores ORDER BY replicate COLLATE label", nil, "0.5; 1.1; 1.10; 7; 007")
	f.expect("SELECT name FROM pragma_table_info('metrics')", nil, "benchmark; metric; better")
	f.expect("PRAGMA integrity_check", nil, "ok")
	f.expect("SELECT sum(value) FROM json_each('[1, 2]')", nil, "3")
	f.expect("WITH RECURSIVE n(i) AS (VALUES (1) UNION SELECT i + 1 FROM n WHERE i < 3) SELECT * FROM n",
		nil, "1; 2; 3")
	for _, query := range []string{
		"EXPLAIN SELECT 1", "EXPLAIN QUERY PLAN SELECT * FROM predictions", "PRAGMA table_info(score)",
	} {
		var result collected
		if err := f.run(t.Context(), query, nil, &result); err != nil || len(result.rows) == 0 {
			t.Errorf("%s: %d rows, %v", query, len(result.rows), err)
		}
	}
	f.expectError(`SELECT "typo" FROM scores`, "no such column")
	f.expectError("SELECT case FROM predictions", "case_id")
	f.expectError("SELECT * FROM ceteris_cases AS cases", "lists the views")
	f.expectError("SELECT * FROM ceteris_cases(7) AS cases", "lists the views")
}

func TestSchemaDescribesEveryView(t *testing.T) {
	f := open(t)
	entries, err := f.Schema(t.Context())
	check(t, err)
	want := []string{"cases", "predictions", "cell_means", "differences", "conditions"}
	var stored collected
	check(t, f.run(t.Context(), "SELECT name FROM sqlite_schema WHERE type = 'view'", nil, &stored))
	for _, row := range stored.rows {
		want = append(want, row[0].(string))
	}
	for _, name := range want {
		if !slices.ContainsFunc(entries, func(e Entry) bool { return e.Name == name && len(e.Columns) > 0 }) {
			t.Errorf("no entry for %s", name)
		}
	}
}

func TestCancelStopsAQueryThatFindsNoMoreRows(t *testing.T) {
	f := open(t, someScores)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	const endless = "WITH RECURSIVE n(i) AS (SELECT 1 FROM run UNION ALL SELECT i + 1 FROM n) " +
		"SELECT i FROM n WHERE i = 1"
	if err := f.run(ctx, endless, nil, &collected{onRow: cancel}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	f.ingest("replicate,strategy,mse\n1,early,1\n") // would wait for ever if the lock were kept
	f.expect("SELECT count(*) FROM scores", nil, "6")
}

func TestSplit(t *testing.T) {
	for _, c := range []struct {
		script   string
		want     []string
		complete bool
	}{
		{" ; -- nothing;\n", nil, true},
		{"\uFEFFSELECT 1", []string{"SELECT 1"}, false},
		{"SELECT 1;;SELECT /* ; */ 2; -- end", []string{"SELECT 1", "SELECT /* ; */ 2"}, true},
		{"SELECT 'it''s;', \";\", [;], `;`;", []string{"SELECT 'it''s;', \";\", [;], `;`"}, true},
		{"SELECT 1 -- it's\n; SELECT 'open;", []string{"SELECT 1", "SELECT 'open;"}, false},
		{"SELECT 1; /*/ open;", []string{"SELECT 1"}, false},
	} {
		statements, complete, err := Split(c.script)
		var got []string
		for _, s := range statements {
			got = append(got, s.text)
		}
		if err != nil || complete != c.complete || !slices.Equal(got, c.want) {
			t.Errorf("%q: got %q, %v, %v", c.script, got, complete, err)
		}
	}
	if _, _, err := Split("SELECT 1\x00 WHERE 0"); err == nil {
		t.Error("SQLite would drop what follows a NUL")
	}
}

func TestParameters(t *testing.T) {
	f := open(t, someScores)
	for _, label := range []string{"007", "7", "1.10", "1.1", "0.5"} {
		f.expect("SELECT replicate, :x FROM scores WHERE replicate = :x", Params{"x": Untyped(label)}, label+"|"+label)
	}
	for _, label := range []string{
		"1.0", "-0", "1e3", "0.00001", "0.1234567890123456789", "99999999999999999999", "' OR 1; --", "", "NaN",
	} {
		f.expect("SELECT CAST(@x AS TEXT)", Params{"x": Untyped(label)}, label)
	}
	for _, number := range []string{"0.001", "0.0010", "1e-3", ".001", "+0.001"} {
		for _, test := range []string{
			"value < :x", "abs(value) < :x", ":x >= abs(value)", "abs(value) <= (:x)", "-value > -:x",
			"abs(value) BETWEEN 0 AND :x", ":x BETWEEN abs(value) AND 1", "abs(value) < iif(1, :x, 0) + 0",
		} {
			f.expect("SELECT replicate FROM scores WHERE "+test, Params{"x": Untyped(number)}, "1.10")
		}
	}
	f.expect("SELECT replicate FROM scores WHERE value BETWEEN 0 AND 1 AND :x = replicate",
		Params{"x": Untyped("007")}, "007")
	f.expect("SELECT ':y' FROM scores /* :z */ LIMIT $größe", Params{"größe": Untyped("2")}, ":y; :y")
	f.expect("SELECT :b, :a, :1", Params{"a": "A", "b": "B", "1": "C"}, "B|A|C")

	for _, query := range []string{"SELECT :missing", "SELECT ?", "SELECT ?1"} {
		if _, ok := errors.AsType[*UnboundError](f.run(t.Context(), query, nil, &collected{})); !ok {
			t.Errorf("%s: want an UnboundError", query)
		}
	}
}
