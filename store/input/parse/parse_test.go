package parse

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"ceteris/store/input/binding"
	"ceteris/store/input/mapping"
	"ceteris/store/input/table"
	"ceteris/store/record"
)

// tasksOf binds a header with no rules, and yields each text as a chunk of its own.
func tasksOf(t *testing.T, header string, chunks ...string) Tasks {
	rules, err := mapping.Compile(mapping.Mapping{}, nil)
	if err != nil {
		t.Fatal(err)
	}
	columns := binding.Header{Header: table.Header{Columns: strings.Split(header, ",")}}
	b, err := binding.Bind(columns, rules, mapping.NewScope(record.Known{}, nil))
	if err != nil {
		t.Fatal(err)
	}
	return func(yield func(Task, error) bool) {
		for file, text := range chunks {
			chunk := func(row [][]byte, visit func(int) error) (err error) {
				for i, line := range strings.Fields(text) {
					if copy(row, bytes.Split([]byte(line), []byte{','})); err == nil {
						err = visit(i + 1)
					}
				}
				return err
			}
			if !yield(Task{Chunk: chunk, File: int32(file), Binding: b}, nil) {
				return
			}
		}
	}
}

func TestOneCallTakesOnlySoMuch(t *testing.T) {
	defer func(scores, cases, values int64) { maxScores, maxCases, maxValues = scores, cases, values }(maxScores,
		maxCases, maxValues)
	maxScores, maxCases, maxValues = 4, 3, 5
	for _, c := range [][4]string{
		{"mse,mae", "1,1", "1,1", ""},
		{"mse,mae", "1,1 1,1", "1,1", "at most 4 scores"},
		{"case,loss", "a,1 b,1", "c,1 d,1", "at most 3 rows of cases"},
		{"case,truth,prediction", "a,1,1 b,1,1", "c,1,1", "at most 5 values"},
	} {
		if _, err := Collect(tasksOf(t, c[0], c[1], c[2])); (err == nil) != (c[3] == "") ||
			err != nil && !strings.Contains(err.Error(), c[3]) {
			t.Errorf("%s: got %v", c, err)
		}
	}
}

func TestTalliesAreOfResultsInTheOrderRead(t *testing.T) {
	parts, err := Collect(tasksOf(t, "mse,status", "1,b NA,x 1,a", "1,c 1,a", "1,b 1,d"))
	if err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint(JoinTallies(parts)[0].Labels); got != "[{b {0 1} 2} {a {0 3} 2} {c {1 1} 1} {d {2 2} 1}]" {
		t.Errorf("got %s", got)
	}
}
