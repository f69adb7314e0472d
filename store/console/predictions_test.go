package console

import (
	"database/sql"
	"fmt"
	"strings"
	"testing"

	"ceteris/stats/metric"
	"ceteris/store"
	"ceteris/store/record"
)

const somePredictions = `replicate,split,strategy,case,truth,prediction
1,1,single,b,2,2.5
1,1,single,a,1,1.5
1,1,early,a,1,1.25
1,1,early,b,2,
1,2,single,007,3,4
`

func TestPredictionsView(t *testing.T) {
	f := open(t, somePredictions)
	const rows = `SELECT split, strategy, "case", truth, prediction, status, run
		FROM predictions ORDER BY 1, 2, case_id`
	const first = "1|early|a|1|1.25|failed|1; 1|early|b|2|NULL|failed|1; 1|single|a|1|1.5|ok|1; 1|single|b|2|2.5|ok|1; "
	f.expect(rows, nil, first+"2|single|007|3|4|ok|1")

	f.ingest("replicate,split,strategy,case,truth,prediction\n1,2,single,007,3,5\n")
	f.expect(rows, nil, first+"2|single|007|3|5|ok|2")

	_, err := f.warehouse.Retract(t.Context(), "", []int64{2})
	check(t, err)
	f.ingest("replicate,split,strategy,case,truth,prediction\n1,2,single,007,3,6\n")
	f.expect(rows, nil, first+"2|single|007|3|6|ok|3")
}

func TestOtherKindsOfPrediction(t *testing.T) {
	f := open(t,
		"replicate,case,truth,prediction_cat,prediction_a.b&c\nclasses,1,cat,0.75,0.25\nclasses,2,a.b&c,0.125,0.875\n",
		"replicate,case,time,event,prediction\nsurvival,1,12.5,1,0.3\n",
		"replicate,case,loss\nloss,1,0.5\n",
		"replicate,case,truth,prediction\nlabels,1,cat,dog\n")
	f.expect("SELECT replicate, truth, time, event, prediction, loss, probabilities "+
		"FROM predictions WHERE case_id = 1 ORDER BY 1", nil,
		`classes|cat|NULL|NULL|NULL|NULL|{"a.b&c":0.25,"cat":0.75}; labels|cat|NULL|NULL|dog|NULL|NULL; `+
			"loss|NULL|NULL|NULL|NULL|0.5|NULL; survival|NULL|12.5|1|0.3|NULL|NULL")
	f.expect("SELECT probabilities ->> truth FROM predictions WHERE replicate = 'classes' ORDER BY case_id",
		nil, "0.75; 0.875")
}

func TestClustersSurvivalAndPerCaseScores(t *testing.T) {
	b := record.NewBatch()
	replicate := b.Replicates.Add(record.Replicate{Condition: b.AddCondition(nil), Label: "1"})
	cases := b.Content.Put(record.EncodeCases([]string{"a", "b"}))
	b.Predictions = []record.Prediction{{
		Cell:     b.Cells.Add(record.Cell{Model: record.Model{Family: "f", Strategy: "s", NoiseBlock: record.NoNoise}}),
		Split:    b.Splits.Add(record.Split{Replicate: replicate}),
		Evidence: b.Evidence.Add(record.Evidence{Cases: cases, NTest: 2}),
		Data: b.Content.Put(record.EncodeColumns([]metric.Column{
			{Name: metric.Cluster, Values: []float64{0, 1}, Labels: []string{"01", "1"}},
			{Name: metric.ScorePrefix + "bleu", Values: []float64{0.5, 0.25}},
			{Name: metric.SurvivalColumn(0.5), Values: []float64{0.75, 0.125}},
		})),
	}}
	f := open(t)
	_, err := f.warehouse.Ingest(t.Context(), store.Call{Benchmark: "default"}, b)
	check(t, err)
	f.expect(`SELECT case_id, cluster, case_scores ->> 'bleu', survival ->> '$."0.5"', probabilities FROM predictions`,
		nil, "a|01|0.5|0.75|NULL; b|1|0.25|0.125|NULL")
}

func TestCasesView(t *testing.T) {
	f := open(t, somePredictions,
		"replicate,split,role,case\n1,1,train,old\n",
		"replicate,split,role,case\n1,1,train,007\n",
		"replicate,split,family,strategy,noise_block,role,case\n1,2,default,single,none,test,007\n")
	f.expect(`SELECT split, strategy, role, "case" FROM cases ORDER BY 1, 2, case_id`, nil,
		"1|NULL|train|007; 1|early|test|a; 1|early|test|b; 1|single|test|a; 1|single|test|b; 2|single|test|007")
	f.expect("SELECT count(*) FROM cases WHERE split = 2", nil, "1")
}

func TestLookupByCase(t *testing.T) {
	f := open(t, somePredictions)
	for test, want := range map[string]string{
		"case_id = 'b'": "2", "case_id IN ('a', '007', 'zz')": "3", "case_id = 'aa'": "0", "case_id = NULL": "0",
		"case_id = 'A' COLLATE NOCASE": "2", "case_id = CAST(7 AS INTEGER)": "1",
		"case_id = 'a' OR prediction > 2": "4",
	} {
		f.expect("SELECT count(*) FROM predictions WHERE "+test, nil, want)
	}
}

// A join that scanned a split for each case would make 5,000,000,000 comparisons, and time out.
func TestJoinByCaseIsNotQuadratic(t *testing.T) {
	var table strings.Builder
	table.WriteString("strategy,case,truth,prediction\n")
	for i := range 70_000 {
		fmt.Fprintf(&table, "single,%d,0,%d\nearly,%[1]d,0,%[3]d\n", i, i, i+1)
	}
	open(t, table.String()).expect(`SELECT sum(a.prediction - b.prediction) FROM predictions a
		JOIN predictions b USING (benchmark, condition, replicate, split, family, noise_block, case_id)
		WHERE a.strategy = 'early' AND b.strategy = 'single'`, nil, "70000")
}

func TestOnlySelectedSetsAreDecoded(t *testing.T) {
	f := open(t, somePredictions)
	db, err := sql.Open("sqlite", f.path)
	check(t, err)
	defer db.Close()
	_, err = db.Exec("UPDATE content SET data = x'ff' WHERE instr(data, CAST('007' AS BLOB))")
	check(t, err)
	for _, view := range []string{"cases", "predictions"} {
		f.expect("SELECT count(case_id) FROM "+view+" WHERE split = '1'", nil, "4")
		f.expect("SELECT count(case_id) FROM "+view+" WHERE strategy LIKE 'e%'", nil, "2")
		f.expectError("SELECT count(case_id) FROM "+view, "damaged")
	}
}
