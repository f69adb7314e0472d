package columnar

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/parquet-go/parquet-go"
)

func write(t *testing.T, columns []Column, rows [][]any) *parquet.File {
	t.Helper()
	var out bytes.Buffer
	w := NewWriter(&out, columns)
	for _, row := range rows {
		for i, value := range row {
			switch v := value.(type) {
			case nil:
				w.Columns[i].AddNull()
			case bool:
				w.Columns[i].AddBool(v)
			case int64:
				w.Columns[i].AddInteger(v)
			case float64:
				w.Columns[i].AddReal(v)
			case string:
				w.Columns[i].AddText(v)
			}
		}
		if err := w.EndRow(); err != nil {
			t.Fatal(err)
		}
	}
	errClose := w.Close(map[string]string{"key": "value"})
	file, err := parquet.OpenFile(bytes.NewReader(out.Bytes()), int64(out.Len()))
	if err = errors.Join(errClose, err); err != nil {
		t.Fatal(err)
	}
	return file
}

func read(t *testing.T, file *parquet.File) (rows [][]any) {
	t.Helper()
	reader, batch := parquet.NewReader(file), make([]parquet.Row, 1000)
	for {
		n, err := reader.ReadRows(batch)
		for _, values := range batch[:n] {
			row := make([]any, len(values))
			for i, v := range values {
				switch v.Kind() {
				case parquet.Boolean:
					row[i] = v.Boolean()
				case parquet.Int64:
					row[i] = v.Int64()
				case parquet.Double:
					row[i] = v.Double()
				case parquet.ByteArray:
					row[i] = v.String()
				}
			}
			rows = append(rows, row)
		}
		if errors.Is(err, io.EOF) {
			return rows
		} else if err != nil {
			t.Fatal(err)
		}
	}
}

func TestAColumnTakesTheSimplestTypeThatFits(t *testing.T) {
	t.Parallel()
	columns := []Column{{Name: "z"}, {Name: "big"}, {Name: "mixed"}, {Name: "any"}, {Name: "none"}, {Name: "a"}}
	file := write(t, columns, [][]any{
		{true, int64(math.MaxInt64), int64(2), 0.30000000000000004, nil, "007"},
		{nil, nil, math.Inf(-1), int64(-7), math.NaN(), ""},
		{false, int64(-1), 0.5, "x", nil, "a\xffb"},
	})
	expected := [][]any{
		{true, int64(math.MaxInt64), 2.0, "0.30000000000000004", nil, "007"},
		{nil, nil, math.Inf(-1), "-7", nil, ""},
		{false, int64(-1), 0.5, "x", nil, "a\ufffdb"},
	}
	if got := read(t, file); !reflect.DeepEqual(got, expected) {
		t.Errorf("read %#v", got)
	}
	value, _ := file.Lookup("key")
	if names := fmt.Sprint(file.Schema().Columns()); names != "[[z] [big] [mixed] [any] [none] [a]]" || value != "value" {
		t.Errorf("the columns are %s, and the metadata %q", names, value)
	}
}

func TestRepeatsCrossRowGroups(t *testing.T) {
	t.Parallel()
	random, rows := rand.New(rand.NewPCG(1, 2)), make([][]any, groupRows+5000)
	var label any
	for i := range rows {
		if random.IntN(3000) == 0 {
			label = []any{nil, "a", "b", fmt.Sprint(i)}[random.IntN(4)]
		}
		rows[i] = []any{label, nil}
		if i > groupRows { // its type shows only in the second group
			rows[i][1] = fmt.Sprint(i % 7)
		}
	}
	for _, kind := range []Kind{Null, Text} {
		file := write(t, []Column{{Name: "label", Kind: kind}, {Name: "late", Kind: kind}}, rows)
		if len(file.RowGroups()) != 2 || !reflect.DeepEqual(read(t, file), rows) {
			t.Errorf("declared as kind %d, the rows in %d groups differ", kind, len(file.RowGroups()))
		}
	}
}

func TestATableThatMustBeHeldHasALimit(t *testing.T) {
	t.Parallel()
	w := NewWriter(io.Discard, []Column{{Name: "text", textBytes: mostBytes / 2}})
	w.Columns[0].AddText("more")
	if err := w.EndRow(); !errors.Is(err, ErrTooLarge) {
		t.Errorf("past the limit, the error is %v", err)
	}
}
