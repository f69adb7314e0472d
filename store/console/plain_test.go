package console

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"modernc.org/sqlite"

	"ceteris/store"
)

// plainSQLite is an ordinary connection to the warehouse, such as any other client would make.
type plainSQLite struct {
	*testing.T
	conn connection
}

func (f fixture) plain() plainSQLite {
	conn, err := new(sqlite.Driver).Open(f.path)
	check(f.T, err)
	f.Cleanup(func() { check(f.T, conn.Close()) })
	return plainSQLite{f.T, conn.(connection)}
}

// documentedColumns are the served views as plain tables.
var documentedColumns = map[string]string{
	"cell_means": `benchmark TEXT, condition TEXT, family TEXT, strategy TEXT, noise_block TEXT,
		metric TEXT COLLATE NOCASE, replicates INTEGER, mean REAL`,
	"differences": `benchmark TEXT, metric TEXT COLLATE NOCASE, condition TEXT, replicate TEXT, family TEXT,
		noise_block TEXT, strategy TEXT, baseline TEXT, difference REAL`,
	"conditions": `benchmark TEXT, condition TEXT, n INTEGER`,
	"predictions": `benchmark TEXT, condition TEXT, replicate TEXT, split TEXT, family TEXT, strategy TEXT,
		noise_block TEXT, "case" TEXT, case_id TEXT, truth, time REAL, event REAL, prediction, loss REAL,
		probabilities TEXT, status TEXT, run INTEGER, cluster TEXT, survival TEXT, case_scores TEXT`,
	"cases": `benchmark TEXT, condition TEXT, replicate TEXT, split TEXT, family TEXT, strategy TEXT,
		noise_block TEXT, role TEXT, "case" TEXT, case_id TEXT`,
}

// withCopies gives a plain connection a temporary table in the place of each served view.
func (f fixture) withCopies() plainSQLite {
	p := f.plain()
	for name, columns := range documentedColumns {
		var all gathered
		check(f.T, f.run(f.Context(), "SELECT * FROM "+name, nil, &all))
		script := "CREATE TEMP TABLE " + name + " (" + columns + ")"
		for _, row := range all.rows {
			values := make([]string, len(row))
			for i, value := range row {
				switch v := value.(type) {
				case nil:
					values[i] = "NULL"
				case string:
					values[i] = quote(v, "'")
				case float64:
					values[i] = fmt.Sprintf("%.17e", v)
				default:
					values[i] = fmt.Sprint(v)
				}
			}
			script += "; INSERT INTO " + name + " VALUES (" + strings.Join(values, ", ") + ")"
		}
		_, err := p.conn.ExecContext(f.Context(), script, nil)
		check(f.T, err)
	}
	return p
}

// agree compares the console's answer with a plain connection's, and their order too if the query sets one.
func (f fixture) agree(p plainSQLite, query string) {
	f.Helper()
	var served, plain gathered
	if err := scan(f.Context(), p.conn, query, nil, &plain); err != nil {
		f.Fatalf("%s: %v", query, err)
	}
	if err := f.run(f.Context(), query, nil, &served); err != nil {
		f.Fatalf("%s: %v", query, err)
	}
	got, want := served.lines(), plain.lines()
	if !strings.Contains(query, "ORDER BY") {
		slices.Sort(got)
		slices.Sort(want)
	}
	if !slices.Equal(got, want) || !slices.Equal(served.columns, plain.columns) {
		f.Errorf("%s\n got %q, %d rows: %q\nwant %q, %d rows: %q", query,
			served.columns, len(got), got[:min(len(got), 4)], plain.columns, len(want), want[:min(len(want), 4)])
	}
}

// openVaried has rows in every view, with labels that SQLite can take for equal.
func openVaried(t *testing.T) fixture {
	f := openRagged(t, rand.New(rand.NewPCG(1, 1)))
	predictions, memberships := "replicate,split,strategy,case,truth,prediction\n", "replicate,split,role,case\n"
	for i, place := range []string{"01,1", "01,2", "02,1", "x,a"} {
		for j, id := range []string{"007", "x", "0.3", "1e20", "02"} {
			predictions += fmt.Sprintf("%s,s,%s,%d,0.%d\n%[1]s,t,%[2]s,%[3]d,%[5]d\n", place, id, j, i+j, i)
			memberships += fmt.Sprintf("%s,train,%s1\n", place, id)
		}
	}
	for _, table := range []string{predictions, memberships} {
		f.ingestInto("other", table)
	}
	_, err := f.plain().conn.ExecContext(t.Context(), `
		CREATE TABLE mine (whole INTEGER, real REAL, word TEXT COLLATE NOCASE, untyped);
		INSERT INTO mine VALUES (7, 7, 'X', 7), (1, 0.3, 'S', '7'), (2, 1e20, '007', 'x'), (NULL, NULL, NULL, NULL);
		CREATE VIEW wholes AS SELECT whole FROM mine`, nil)
	check(t, err)
	return f
}

// comparisons each test the column @.
var comparisons = []string{
	"@ = 7", "@ = '007'", "@ = 7.0", "@ = CAST(7 AS INTEGER)", "@ = 0.1 + 0.2", "@ = CAST(1e20 AS REAL)", "@ > '0.5'",
	"@ < 5", "@ IS 'x'", "@ IS NULL", "@ IS (SELECT NULL)", "@ = NULL", "@ = x'37'", "@ = 'MSE'", "@ LIKE 's%'",
	"@ = 'X' COLLATE NOCASE", "@ = 's ' COLLATE RTRIM", "@ IN (7, '007', 'x', 'X', 's', 'S', 'mse', 'MSE')",
	"@ COLLATE NOCASE IN ('X', 'x', 'S')", "@ IN ('X' COLLATE NOCASE, 'S')", "@ IN (CAST(7 AS INTEGER), 1)",
	"(@ = 'X' COLLATE NOCASE OR @ = 'T' COLLATE NOCASE)", "(@ = CAST(7 AS INTEGER) OR @ = CAST(1 AS INTEGER))",
	"(@ = 's' OR condition = 'n=1')", "@ IN (SELECT run FROM runs)", "@ IN (SELECT real FROM mine)",
	"@ IN (SELECT untyped FROM mine)", "@ IN (SELECT word COLLATE NOCASE FROM mine)", "@ IN wholes",
	"@ in /* ( */ main.wholes", "@ IN ((SELECT whole FROM mine))", "@ IN (VALUES (CAST(7 AS INTEGER)), (1))",
	"@ IN (WITH w AS (SELECT whole FROM mine WHERE whole IN wholes) SELECT * FROM w)",
	"@ NOT IN (SELECT run FROM runs)", "(@, 1) IN (SELECT whole, 1 FROM mine)", "@ IN wholes * 2 = 2",
	"(@ IN wholes OR @ IN (SELECT word FROM mine))", "EXISTS (SELECT 1 FROM mine WHERE word = @)",
}

func TestServedViewsAnswerAsPlainTables(t *testing.T) {
	t.Parallel()
	for view, columns := range map[string]string{
		"cell_means": "strategy metric mean replicates", "differences": "replicate baseline strategy difference",
		"conditions": "condition n", "predictions": "replicate case_id prediction status",
		"cases": "split strategy case_id",
	} {
		t.Run(view, func(t *testing.T) {
			t.Parallel()
			f := openVaried(t)
			p := f.withCopies()
			for _, column := range strings.Fields(columns) {
				queries := []string{
					"SELECT DISTINCT @ FROM #", "SELECT @, count(*) FROM # GROUP BY 1 ORDER BY 1 DESC",
					"SELECT sum(@ IN (SELECT run FROM runs)) FROM #",
					"SELECT count(*) FROM # a JOIN # b USING (benchmark, condition, @)",
					"SELECT whole, (SELECT count(*) FROM # WHERE @ = whole) FROM mine",
				}
				for _, test := range comparisons {
					queries = append(queries, "SELECT condition, @ FROM # WHERE "+test)
				}
				for _, join := range []string{"CROSS", "LEFT", "FULL"} {
					for _, other := range []string{"whole", "real", "word", "untyped"} {
						queries = append(queries, "SELECT whole, @ FROM mine "+join+" JOIN # ON "+other+" = @")
					}
				}
				for _, query := range queries {
					f.agree(p, strings.NewReplacer("@", column, "#", view).Replace(query))
				}
			}
		})
	}
}

func TestStoredViewsAndJoinsAnswerAsInAnySQLite(t *testing.T) {
	t.Parallel()
	f := openVaried(t)
	p := f.withCopies()
	for _, test := range comparisons {
		f.agree(p, "SELECT split, value FROM scores WHERE "+strings.ReplaceAll(test, "@", "replicate"))
		f.agree(p, "SELECT replicate, value FROM replicate_means WHERE "+strings.ReplaceAll(test, "@", "value"))
	}
	for _, query := range []string{
		"SELECT * FROM differences NATURAL JOIN cell_means NATURAL JOIN conditions WHERE n > 1",
		"SELECT * FROM predictions NATURAL JOIN cases",
		"SELECT * FROM cases c LEFT JOIN predictions p USING (replicate, split, strategy, case_id)",
		"SELECT * FROM cell_means RIGHT JOIN metrics USING (benchmark, metric)",
		"SELECT count(*) FROM scores JOIN differences USING (metric, condition, replicate, strategy)",
		`SELECT a.prediction - b.prediction FROM predictions a JOIN predictions b USING (replicate, split, case_id)
			WHERE a.strategy < b.strategy AND b.case_id IN wholes`,
	} {
		f.agree(p, query)
	}
}

func TestAnyOrderOfLabelsIsKept(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(2, 2))
	f := openVaried(t)
	p := f.withCopies()
	labels := strings.Fields("benchmark metric condition family strategy noise_block replicate baseline")
	filters := []string{"", " WHERE baseline = 's'", " WHERE replicate = 7", " WHERE strategy IN ('t', 's')"}
	for range 60 {
		random.Shuffle(len(labels), func(i, j int) { labels[i], labels[j] = labels[j], labels[i] })
		chosen := labels[:1+random.IntN(4)]
		list := strings.Join(chosen, ", ")
		from := " FROM differences" + filters[random.IntN(len(filters))]
		f.agree(p, "SELECT "+list+from+" ORDER BY "+strings.Join(chosen, []string{", ", " DESC, "}[random.IntN(2)]))
		f.agree(p, "SELECT DISTINCT "+list+from)
		f.agree(p, "SELECT "+list+", count(*), max(difference)"+from+" GROUP BY "+list)
	}
}

// Each flip is in a place that holds a label, since most of a small file is empty.
func TestAFlippedBitGivesAnErrorOrTheSameRows(t *testing.T) {
	t.Parallel()
	f := open(t, "replicate,split,strategy,case,truth,prediction\nzq1,zq2,zq3,zq4,1,2\nzq1,zq2,zq5,zq4,1,3\n",
		"replicate,split,role,case\nzq1,zq2,train,zq6\n")
	f.ingestInto("zq7", "replicate,strategy,mse\nzq1,zq3,1\nzq1,zq5,2\n")
	f.store("zq8 1 1 f a none mse 1", "zq8 1 1 f b none mse 2")
	want := map[string][]string{}
	for view := range documentedColumns {
		want[view] = f.rows("SELECT * FROM " + view)
	}
	sound, err := os.ReadFile(f.path)
	check(t, err)
	random := rand.New(rand.NewPCG(4, 4))
	noticed := 0
	for at := range len(sound) - 2 {
		if string(sound[at:at+2]) != "zq" {
			continue
		}
		flipped := slices.Clone(sound)
		flipped[at+2-random.IntN(2)*random.IntN(8)] ^= 1 << random.IntN(8) // in the label, or in the row's header
		check(t, os.WriteFile(f.path+".flipped", flipped, 0o600))
		noticed += countRefusals(t, f.path+".flipped", want)
	}
	if noticed == 0 {
		t.Error("no flip was noticed")
	}
}

func countRefusals(t *testing.T, path string, want map[string][]string) (refusals int) {
	w, err := store.Open(t.Context(), path, store.Options{})
	if err != nil {
		return 1
	}
	defer w.Close()
	c, err := Open(w, noPlannedSplits)
	check(t, err)
	defer c.Close()
	for view, rows := range want {
		var got gathered
		if err := (fixture{T: t, Console: c}).run(t.Context(), "SELECT * FROM "+view, nil, &got); err != nil {
			refusals++
		} else if !slices.Equal(got.lines(), rows) {
			t.Errorf("%s has %q, want %q", view, got.lines(), rows)
		}
	}
	return refusals
}
