package console

import (
	"database/sql"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"ceteris/stats/metric"
	"ceteris/store"
	"ceteris/store/record"
)

// store adds a run of scores, each "n replicate split family strategy noise_block metric value", without
// the questions that ingest would ask about such labels. A value that is no number is a failed fit.
func (f fixture) store(scores ...string) fixture {
	f.Helper()
	b := record.NewBatch()
	b.Factors = []string{"n"}
	b.Metrics = []record.Metric{{Name: "mse", Better: metric.DirectionOf("mse")}}
	b.Metrics = append(b.Metrics, record.Metric{Name: "auc", Better: metric.DirectionOf("auc")})
	var series record.Table[[2]int32]
	for _, line := range scores {
		field := strings.Fields(line)
		condition := b.AddCondition(record.NewCondition(record.Factor{Name: "n", Value: field[0]}))
		replicate := b.Replicates.Add(record.Replicate{Condition: condition, Label: field[1]})
		score := record.Score{Split: b.Splits.Add(record.Split{Replicate: replicate, Label: field[2]})}
		model := record.Model{Family: field[3], Strategy: field[4], NoiseBlock: field[5]}
		cell := b.Cells.Add(record.Cell{Condition: condition, Model: model})
		m := int32(slices.IndexFunc(b.Metrics, func(m record.Metric) bool { return m.Name == field[6] }))
		var isResult bool
		if score.Value, isResult = record.Number(field[7]); !isResult {
			score.Status = record.Blank
		}
		i := series.Add([2]int32{m, cell})
		if int(i) == len(b.Series) {
			b.Series = append(b.Series, record.Series{Metric: m, Cell: cell})
		}
		b.Series[i].Scores = append(b.Series[i].Scores, score)
	}
	if !slices.ContainsFunc(b.Series, func(s record.Series) bool { return s.Metric == 1 }) {
		b.Metrics = b.Metrics[:1]
	}
	_, err := f.warehouse.Ingest(f.Context(), store.Call{Benchmark: "default", Replace: true}, b)
	check(f.T, err)
	return f
}

// openRagged has three runs with gaps, failures, replacements, and labels that SQLite can take for equal.
func openRagged(t *testing.T, random *rand.Rand) fixture {
	f := open(t)
	for range 3 {
		var scores []string
		for _, place := range []string{"7 1", "7 2", "7 10", "007 1", "x a", "X a", "10 1"} {
			for _, cell := range []string{"a s none", "a S none", "a t none", "b s none", "b t none", "b t z"} {
				for _, block := range []string{"1 %s %s mse %s", "1 %s %s auc %s", "20 %s %s mse %s"} {
					value := fmt.Sprint(float64(random.IntN(64)) / 64)
					if random.IntN(8) == 0 {
						value = "failed"
					}
					scores = append(scores, fmt.Sprintf(block, place, cell, value))
				}
			}
		}
		random.Shuffle(len(scores), func(i, j int) { scores[i], scores[j] = scores[j], scores[i] })
		f.store(scores[:len(scores)/2]...)
	}
	return f
}

func (f fixture) rows(query string) []string {
	f.Helper()
	var result gathered
	if err := f.run(f.Context(), query, nil, &result); err != nil {
		f.Fatalf("%s: %v", query, err)
	}
	rows := make([]string, len(result.rows))
	for i, row := range result.rows {
		for _, value := range row {
			if x, isReal := value.(float64); isReal {
				value = fmt.Sprintf("%.12g", x)
			}
			rows[i] += fmt.Sprintf("%#v|", value)
		}
	}
	return rows
}

// agree runs a query on the packed views, and on the stored ones, for which it drops the mark @.
func (f fixture) agree(query string, ordered bool) {
	f.Helper()
	got, want := f.rows(strings.ReplaceAll(query, "@", "")), f.rows(strings.ReplaceAll(query, "@", "main."))
	if !ordered {
		slices.Sort(got)
		slices.Sort(want)
	}
	if !slices.Equal(got, want) {
		f.Errorf("%s\n got %d rows: %q\nwant %d rows: %q", query,
			len(got), got[:min(len(got), 8)], len(want), want[:min(len(want), 8)])
	}
}

func TestPackedViewsGiveTheStoredViewsRows(t *testing.T) {
	f := openRagged(t, rand.New(rand.NewPCG(1, 1)))
	const all = "benchmark, condition, replicate, split, family, strategy, noise_block, metric, value, status"
	queries := []string{
		"SELECT * FROM @scores", "SELECT * FROM @replicate_means", "SELECT " + all + " FROM @scores",
		"SELECT DISTINCT replicate, strategy FROM @scores",
		"SELECT run, count(value) FROM runs LEFT JOIN @scores USING (run) GROUP BY 1",
		"SELECT count(*) FROM @scores a JOIN @scores b ON a.value = b.value",
		`SELECT count(*), sum(a.value - b.value)
			FROM @scores a JOIN @scores b USING (condition, metric, replicate, split)`,
		"SELECT s.value, r.value FROM @scores s NATURAL JOIN metrics JOIN @replicate_means r USING (replicate, family)",
		`SELECT a.value, b.value FROM (SELECT split, replicate, value FROM @scores WHERE strategy = 'S') a
			FULL JOIN @scores b ON b.replicate = a.replicate AND b.split = a.split
				AND b.metric = 'auc' AND a.value > 0.9`,
		"SELECT (SELECT max(value) FROM @scores WHERE replicate = r.replicate AND split = 1) FROM @replicate_means r",
		"SELECT s.value FROM (SELECT 7 AS i UNION SELECT 'x' UNION SELECT 10.0) CROSS JOIN @scores s ON replicate = i",
		"SELECT value FROM metrics m CROSS JOIN @scores s ON upper(m.metric) = s.metric",
	}
	for _, test := range []string{
		"replicate = 7", "replicate = '007'", "replicate = 7.0", "replicate = CAST(7 AS INTEGER)", "replicate IS 'x'",
		"replicate = 'x' COLLATE NOCASE", "replicate = 'x ' COLLATE RTRIM", "replicate = NULL", "replicate = x'37'",
		"replicate IN (7, '007', 'x', 'X')", "strategy IN ('s', 'S')", "metric = 'MSE'", "metric = 'none'",
		"split = 1", "split = 10 AND replicate = 7", "condition = 'n=1' AND noise_block = 'z'", "benchmark = 'other'",
		"strategy = 's' OR replicate = 7", "family = 'a' AND family = 'b'", "status = 'failed'", "value > '0.5'",
	} {
		queries = append(queries, "SELECT "+all+" FROM @scores WHERE "+test)
	}
	for _, query := range queries {
		f.agree(query, false)
	}
	_, err := f.warehouse.Retract(t.Context(), "", []int64{2})
	check(t, err)
	f.agree("SELECT "+all+" FROM @scores", false)
}

func TestManyConditionsAreReadTogether(t *testing.T) {
	var scores []string
	for i := range 12 * shelves {
		scores = append(scores,
			fmt.Sprint(i*37%(3*shelves), " ", i%5, " 1 f a none ", []string{"mse ", "auc "}[i%2], i))
	}
	f := open(t).store(scores...)
	f.agree("SELECT condition, metric, replicate, value FROM @scores ORDER BY 1, 2, 3", true)
	f.agree("SELECT a.value, b.value FROM @scores a JOIN @scores b USING (condition)", false)
}

func TestAnyOrderOfLabelsIsKept(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	f := openRagged(t, random)
	labels := []string{"benchmark", "metric", "condition", "family", "strategy", "noise_block", "replicate", "split"}
	for range 60 {
		random.Shuffle(len(labels), func(i, j int) { labels[i], labels[j] = labels[j], labels[i] })
		chosen := labels[:1+random.IntN(len(labels))]
		list := strings.Join(chosen, ", ")
		order := strings.Join(chosen, []string{", ", " DESC, "}[random.IntN(2)])
		filters := []string{"", " WHERE split = 1", " WHERE replicate = 7", " WHERE strategy IN ('t', 's')"}
		where := filters[random.IntN(len(filters))]
		f.agree("SELECT "+list+" FROM @scores"+where+" ORDER BY "+order, true)
		f.agree("SELECT "+list+", count(*), sum(value) FROM @scores"+where+" GROUP BY "+list, false)
	}
}

func TestJoinsAndGroupsNeedNoSorting(t *testing.T) {
	f := open(t, someScores)
	plan := strings.Join(f.rows(`EXPLAIN QUERY PLAN SELECT avg(a.value - b.value)
		FROM scores a JOIN scores b USING (benchmark, metric, condition, replicate, split, family, noise_block)
		WHERE a.strategy = 'early' AND b.strategy = 'single' GROUP BY condition, family, replicate`), "\n")
	if strings.Count(plan, "VIRTUAL TABLE") != 2 || strings.Contains(plan, "B-TREE") {
		t.Errorf("the plan is\n%s", plan)
	}
}

func TestDifferencesShowGapsAsNull(t *testing.T) {
	f := open(t).store(
		"1 whole 1 f a none mse 1", "1 whole 2 f a none mse 2", "1 whole 1 f b none mse 4", "1 whole 2 f b none mse 8",
		"1 short 1 f a none mse 1", "1 short 2 f a none mse 2", "1 short 1 f b none mse 4",
		"1 failed 1 f a none mse 1", "1 failed 1 f b none mse failed", "1 absent 1 f a none mse 1",
		"1 whole 1 g a none mse 1", "1 whole 2 g a none mse 2")
	f.expect("SELECT replicate, difference FROM differences WHERE family = 'f' AND strategy = 'b' AND baseline = 'a'",
		nil, "absent|NULL; failed|NULL; short|NULL; whole|4.5")
	f.expect("SELECT family, strategy, baseline, difference FROM differences WHERE replicate = 'whole'", nil,
		"f|a|b|-4.5; f|b|a|4.5; g|a|b|NULL; g|b|a|NULL")
	f.expect("SELECT family, strategy, replicates, mean FROM cell_means",
		nil, "f|a|4|1.25; f|b|3|6; g|a|1|1.5; g|b|0|NULL")
}

// The reference is the self-join of the stored view, kept where both sides have every split of the replicate.
func TestDifferencesAgreeWithTheJoin(t *testing.T) {
	f := openRagged(t, rand.New(rand.NewPCG(3, 3)))
	const keys = "metric, condition, replicate, family, noise_block"
	got := f.rows("SELECT " + keys + ", strategy, baseline, difference FROM differences WHERE difference NOT NULL " +
		"ORDER BY " + keys + ", strategy, baseline")
	want := f.rows("SELECT " + keys + `, a.strategy, b.strategy, avg(a.value - b.value)
		FROM main.scores a JOIN main.scores b USING (split, ` + keys + `) WHERE a.strategy <> b.strategy
		GROUP BY ` + keys + `, a.strategy, b.strategy
		HAVING count(a.value - b.value) = (SELECT count(DISTINCT split) FROM main.scores s
			WHERE (s.metric, s.condition, s.replicate) = (a.metric, a.condition, a.replicate))
		ORDER BY 1, 2, 3, 4, 5, 6, 7`)
	if len(want) < 50 || !slices.Equal(got, want) {
		t.Errorf("got %d rows, want %d:\n%v\n%v", len(got), len(want), got, want)
	}
}

func TestConditionsHaveAColumnForEachFactor(t *testing.T) {
	var result gathered
	f := open(t)
	check(t, f.run(t.Context(), conditionsView([][]any{
		{"Benchmark", "x"}, {"N", "1"}, {"condition", "x"}, {"condition_condition", "x"}, {"it's \"so\"", "x"}, {"n",
			"2"},
	})[len("CREATE TEMP VIEW conditions AS "):], nil, &result))
	want := []string{
		"benchmark", "condition", "condition_Benchmark", "condition_condition_condition", "condition_condition",
		`it's "so"`, "N",
	}
	if !slices.Equal(result.columns, want) {
		t.Errorf("the columns are %q", result.columns)
	}
	for values, want := range map[string]string{
		"50 200": "50|integer; 200|integer", "1 0.5": "0.5|real; 1|real", "1e-3 2": "0.001|real; 2|real",
		"50 all": "50|text; all|text", "1 99999999999999999999": "1|text; 99999999999999999999|text",
	} {
		first, second, _ := strings.Cut(values, " ")
		f := open(t).store(first+" 1 1 f a none mse 1", second+" 1 1 f a none mse 1")
		f.expect("SELECT n, typeof(n) FROM conditions ORDER BY n", nil, want)
	}
}

func TestAUsersOwnViewKeepsItsName(t *testing.T) {
	f := open(t, someScores)
	db, err := sql.Open("sqlite", f.path)
	check(t, err)
	defer db.Close()
	_, err = db.Exec("CREATE VIEW Differences AS SELECT 'mine'; CREATE VIEW conditions AS SELECT 'too'")
	check(t, err)
	f.expect("SELECT * FROM differences, conditions", nil, "mine|too")
}

func TestADamagedPackStopsTheQuery(t *testing.T) {
	f := open(t).store("1 1 1 f a none mse 1", "2 1 1 f a none mse 1")
	db, err := sql.Open("sqlite", f.path)
	check(t, err)
	defer db.Close()
	_, err = db.Exec("UPDATE score_pack SET data = x'ff' WHERE cell = 2")
	check(t, err)
	f.expectError("SELECT avg(mean) FROM cell_means", "damaged")
}

// A scan of cells, replicates, splits or scores inside another loop would take quadratic time.
func TestStoredViewsAreJoinedByIndex(t *testing.T) {
	f := open(t, someScores)
	for _, keys := range []string{"benchmark, metric, noise_block, ", ""} {
		plan := strings.Join(f.rows(`EXPLAIN QUERY PLAN SELECT avg(a.value - b.value)
			FROM main.scores a JOIN main.scores b USING (`+keys+`condition, replicate, split, family)
			WHERE a.strategy = 'early' AND b.strategy = 'single' GROUP BY condition, family, replicate`), "\n")
		if regexp.MustCompile(`SCAN [crps]\b|AUTOMATIC`).MatchString(plan) {
			t.Errorf("the plan is\n%s", plan)
		}
	}
}
