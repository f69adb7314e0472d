package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

func TestSurvivalMetricsAreStoredWithTheirParameters(t *testing.T) {
	t.Parallel()
	var references []struct {
		Columns map[string][]float64
		Scores  map[string]float64 // from survival and riskRegression
	}
	if err := json.Unmarshal([]byte(readFile(t, "../../stats/metric/testdata/survival.json")),
		&references); err != nil {
		t.Fatal(err)
	}
	r, s := references[2], newStudy(t)
	file := func(strategy, columns string) string {
		text := "strategy,case," + columns + "\n"
		for i := range r.Columns["time"] {
			text += fmt.Sprint(strategy, ",", i)
			for name := range strings.SplitSeq(columns, ",") {
				text += fmt.Sprint(",", r.Columns[name][i])
			}
			text += "\n"
		}
		return s.file(strategy+".csv", text)
	}
	a := file("a", "time,event,prediction,survival_0.5,survival_1,survival_4.25")
	s.exits(exitUsage, []string{"ingest", a, "--metric", "uno_c"}, "--horizon TIME")
	s.ok(append(line("ingest --metric ibrier --metric uno_c --horizon 1"), a)...)
	s.ok(line("rescore --metric uno_c --horizon 4.25")...)
	s.gives([]string{"sql", "SELECT metric, value FROM scores ORDER BY metric"},
		want{"metric": "ibrier@0.5_1_4.25", "value": r.Scores["ibrier"]},
		want{"metric": "uno_c@1", "value": r.Scores["uno_c@1"]},
		want{"metric": "uno_c@4.25", "value": r.Scores["uno_c@4.25"]})

	s.ok("ingest", "--metric", "ibrier", file("b", "time,event,survival_0.5,survival_1"))
	s.refuses(line("contrast --baseline a --metric ibrier@0.5_1_4.25"), "missing_cell")
	s.ok("verify")
}

func TestF1AsksWhichClassIsPositive(t *testing.T) {
	t.Parallel()
	s := newStudy(t)
	labels := s.file("labels.csv", "strategy,case,truth,prediction\na,1,1,1\na,2,2,2\na,3,2,1\na,4,1,1\n")
	ingest := func(flags string) []string { return append(line("ingest --metric f1 "+flags), labels) }
	s.exits(exitFailed, ingest(""), "--positive LABEL")
	s.exits(exitFailed, ingest("--positive 2"), "--relabel COLUMN:NUMBER=TEXT")
	s.ok(ingest("--positive yes --relabel truth:2=yes --relabel prediction:2=yes")...)
	s.gives([]string{"sql", "SELECT value FROM scores"}, want{"value": 2.0 / 3}) // class 1 would give 0.8
}
