package build

import (
	"slices"
	"strings"
	"testing"

	"ceteris/store/input/binding"
	"ceteris/store/input/mapping"
	"ceteris/store/input/parse"
	"ceteris/store/input/table"
	"ceteris/store/record"
)

// buildFrom takes each text as a CSV file with the same header.
func buildFrom(t *testing.T, m mapping.Mapping, texts ...string) Result {
	t.Helper()
	must := func(err error) {
		if t.Helper(); err != nil {
			t.Fatal(err)
		}
	}
	in := Input{Scope: mapping.NewScope(record.Known{}, nil)}
	rules, err := mapping.Compile(m, nil)
	must(err)
	in.Parts, err = parse.Collect(func(yield func(parse.Task, error) bool) {
		for i, text := range texts {
			rows, err := table.Open(table.NewPipe("a.csv", strings.NewReader(text)), table.Options{})
			if must(err); i == 0 {
				b, err := binding.Bind(binding.Header{Header: rows.Header()}, rules, in.Scope)
				must(err)
				in.Bindings = []*binding.Binding{b}
			}
			chunk, err := rows.Next()
			in.Files = append(in.Files, record.File{Path: "a.csv"})
			if !yield(parse.Task{Chunk: chunk, File: int32(i), Binding: in.Bindings[0]}, err) {
				return
			}
		}
	})
	must(err)
	result, err := Build(t.Context(), in)
	must(err)
	return result
}

func TestRepeatedScoresCountOnce(t *testing.T) {
	r := buildFrom(t, mapping.Mapping{}, "replicate,mse\n1,NA\n2,0.5\n", "replicate,mse\n1.0,0.25\n2.0,0.5\n")
	scores := r.Batch.Series[0].Scores
	if r.Conflict != nil || len(scores) != 2 || scores[0].Value != 0.25 || scores[1].Value != 0.5 {
		t.Errorf("got %+v, with the conflict %+v", scores, r.Conflict)
	}
}

func TestAConflictNamesBothRows(t *testing.T) {
	for _, header := range []string{"replicate,mse\n", "case,loss\n"} {
		c := buildFrom(t, mapping.Mapping{}, header+"a,1\n", header+"b,2\na,3\n").Conflict
		if c == nil || c.Places != [2]record.Place{{File: 0, Line: 2}, {File: 1, Line: 3}} ||
			c.Values != [2]string{"1", "3"} {
			t.Errorf("%q: got %+v", header, c)
		}
	}
}

func TestPredictionsDoNotDependOnOrderOrFiles(t *testing.T) {
	const header = "case,truth,prediction\n"
	mse := mapping.Mapping{Metric: []string{"mse"}}
	whole := buildFrom(t, mse, header+"a,1,2\nb,1,4\nc,0,2\n").Batch
	parted := buildFrom(t, mse, header+"c,0,2\na,1,2\n", header+"b,1,4\n").Batch
	if got := parted.Series[0].Scores[0].Value; got != (1.0+9+4)/3 ||
		whole.Predictions[0].Data != parted.Predictions[0].Data ||
		!slices.Equal(whole.Evidence.Rows, parted.Evidence.Rows) {
		t.Errorf("got an mse of %v, and the evidence %+v for %+v", got, parted.Evidence.Rows, whole.Evidence.Rows)
	}
}
