package main

import (
	"encoding/csv"
	"encoding/json"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"ceteris/store/record"
)

// parquetOf runs a command, and opens the Parquet that it prints.
func (s study) parquetOf(args ...string) *parquet.File {
	s.Helper()
	data := s.ok(append(args, "--format", "parquet")...)
	file, err := parquet.OpenFile(strings.NewReader(data), int64(len(data)))
	if err != nil {
		s.Fatal(err)
	}
	return file
}

// sameValue compares a field of CSV with a value of Parquet.
func sameValue(field string, v parquet.Value) bool {
	switch v.Kind() {
	case parquet.Double:
		x, err := strconv.ParseFloat(field, 64)
		return err == nil && x == v.Double()
	case parquet.ByteArray:
		return record.UnescapeFormula(field) == v.String()
	}
	return field == v.String() || field == "" && v.IsNull()
}

func TestParquetHasTheTableOfCSV(t *testing.T) {
	t.Parallel()
	s := exampleScores(t)
	for _, command := range [][]string{
		line("contrast --baseline block_a --margin 0.1"), line("interaction --baseline block_a --overall"),
		line("penalty --average n"), line("rank"), line("rank --pairs"), line("cells"), line("cells --wide family"),
		line("report --baseline block_a"), line("check"), line("runs"), line("sql --schema"),
		{"sql", "SELECT * FROM scores"},
	} {
		expected, err := csv.NewReader(strings.NewReader(s.ok(append(command, "--format", "csv")...))).ReadAll()
		file := s.parquetOf(command...)
		names := slices.Concat(file.Schema().Columns()...)
		if err != nil || !slices.Equal(names, expected[0]) || file.NumRows() != int64(len(expected)-1) {
			t.Fatalf("%s: %d rows of %q, for %d of %q (%v)", command, file.NumRows(), names, len(expected)-1,
				expected[0], err)
		}
		reader, row := parquet.NewReader(file), make([]parquet.Row, 1)
		for _, fields := range expected[1:] {
			if n, _ := reader.ReadRows(row); n != 1 || !slices.EqualFunc(fields, row[0], sameValue) {
				t.Fatalf("%s: Parquet has %v for %q", command, row[0], fields)
			}
		}
	}
}

func TestParquetCarriesThePrintedTableAndItsOrder(t *testing.T) {
	t.Parallel()
	s := exampleScores(t)
	command := append(line("contrast --baseline block_a --strategy late --strategy early --display"),
		s.file("display.csv", "name,label,show\nsnr,low,Weak\nsnr,high,Strong\n"))
	file := s.parquetOf(command...)
	if text, _ := file.Lookup("ceteris.text"); text != s.ok(command...) {
		t.Errorf("the text is:\n%s", text)
	}
	var levels map[string][]string
	text, _ := file.Lookup("ceteris.levels")
	err := json.Unmarshal([]byte(text), &levels)
	got := slices.Concat(levels["n"], levels["snr"], levels["family"], levels["strategy"])
	if err != nil || !slices.Equal(got, line("100 400 low high forest linear svm late early")) {
		t.Errorf("the levels are %s (%v)", text, err)
	}
}

func TestParquetIsChosenByItsExtension(t *testing.T) {
	t.Parallel()
	s, other := exampleScores(t), newStudy(t)
	path := filepath.Join(s.dir, "rows.parquet")
	s.ok("sql", "-o", path, "SELECT replicate, avg(value) AS mse FROM scores GROUP BY 1")
	other.tells([]string{"ingest", path}, "20 new scores")
	s.exits(exitUsage, []string{"sql", "-o", path, "SELECT 1; SELECT 2"}, "parquet holds one table")
}
