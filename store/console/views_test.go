package console

import (
	"database/sql"
	"fmt"
	"math/rand/v2"
	"regexp"
	"runtime"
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
			score.Status = record.Marked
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
	return result.lines()
}

// lines rounds numbers, since the order in which rows are summed may differ.
func (g *gathered) lines() []string {
	lines := make([]string, len(g.rows))
	for i, row := range g.rows {
		for _, value := range row {
			if x, isReal := value.(float64); isReal {
				value = fmt.Sprintf("%.12g", x)
			}
			lines[i] += fmt.Sprintf("%#v|", value)
		}
	}
	return lines
}

func TestManyConditionsAreReadTogether(t *testing.T) {
	t.Parallel()
	var scores []string
	for i := range 12 * batchesPerBenchmark {
		scores = append(scores,
			fmt.Sprint(i*37%(3*batchesPerBenchmark), " ", i%5, " 1 f a none ", []string{"mse ", "auc "}[i%2], i))
	}
	f := open(t).store(scores...)
	got := f.rows("SELECT condition, metric, replicates, mean FROM cell_means WHERE replicates > 0 ORDER BY 1, 2")
	want := f.rows("SELECT condition, metric, count(*), avg(value) FROM scores GROUP BY 1, 2 ORDER BY 1, 2")
	if !slices.Equal(got, want) {
		t.Errorf("got %v\nwant %v", got, want)
	}
}

func TestAContrastNeedsNoSorting(t *testing.T) {
	t.Parallel()
	plan := strings.Join(open(t, someScores).rows(`EXPLAIN QUERY PLAN SELECT avg(difference) FROM differences
		WHERE strategy = 'early' AND baseline = 'single' GROUP BY benchmark, metric, condition, family`), "\n")
	if strings.Contains(plan, "B-TREE") {
		t.Errorf("the plan is\n%s", plan)
	}
}

// There are 100 million pairs. This test is not parallel, since it counts the whole program's allocations.
func TestPairsOfStrategiesAreNotListedInAdvance(t *testing.T) {
	var scores []string
	for i := range 10_000 {
		scores = append(scores, fmt.Sprint("1 1 1 f s", i, " none mse ", i))
	}
	f := open(t).store(scores...)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	f.expect("SELECT strategy, baseline, difference FROM differences LIMIT 3", nil, "s0|s1|-1; s0|s2|-2; s0|s3|-3")
	f.expect("SELECT sum(difference) FROM differences WHERE baseline = 's0'", nil, "4.9995e+07")
	if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > 100<<20 {
		t.Errorf("%d bytes were allocated", after.TotalAlloc-before.TotalAlloc)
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
	f := open(t, "replicate,strategy,mse\n1,a,1\n")
	conditions := []*condition{{benchmark: &benchmark{}, label: "1"}, {benchmark: &benchmark{}, label: "2"}}
	for _, name := range []string{"Benchmark", "n", "condition", "condition_condition", `it's "so"`} {
		conditions[0].Factors = append(conditions[0].Factors, record.Factor{Name: name, Value: "it's"})
	}
	conditions[1].Factors = record.Condition{{Name: "N", Value: "1"}}
	check(t, scan(t.Context(), f.plain().conn, conditionsTable(conditions)+"; SELECT * FROM conditions", nil, &result))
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
