package table

import (
	"encoding/csv"
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// FuzzSplitter demands the fields of encoding/csv wherever that accepts the text.
func FuzzSplitter(f *testing.F) {
	f.Add("a,b\n1,2\n")
	f.Add("\"a\"\"\",\"b\nc\"\r\n,\n\"\",x")
	f.Fuzz(func(t *testing.T, text string) {
		var got [][]string
		var err error
		for split := newSplitter([]byte(text), 1, ','); len(split.data) > 0 && err == nil; {
			var fields [][]byte
			empty := split.data[0] == '\n' || split.data[0] == '\r'
			if fields, err = split.record(nil); !empty {
				got = append(got, nil)
				for _, field := range fields {
					got[len(got)-1] = append(got[len(got)-1], string(field))
				}
			}
		}
		reference := csv.NewReader(strings.NewReader(text))
		reference.FieldsPerRecord = -1
		want, rejected := reference.ReadAll()
		// A lone CR ends a line here, and a leading ' may be an escape.
		if rejected != nil || strings.ContainsAny(strings.ReplaceAll(text, "\r\n", ""), "\r'") ||
			len(text) > MaxColumns {
			return
		}
		if err != nil || !slices.EqualFunc(got, want, slices.Equal) {
			t.Errorf("got %q, %v; encoding/csv gives %q", got, err, want)
		}
	})
}

// FuzzJSON demands the strings of encoding/json for any object of strings, and no objection to valid JSON.
func FuzzJSON(f *testing.F) {
	f.Add(`{"a":"x\n\u00e9\ud83d\ude00","b":""}`)
	f.Add(`{"a":[1,{"b":null}],"c":{"d":-1.5E+3,"e":true}}`)
	f.Fuzz(func(t *testing.T, text string) {
		got := map[string]string{}
		s := &jsonScanner{data: []byte(text), field: func(name, value []byte) error {
			got[string(name)] = string(value)
			return nil
		}}
		if s.peek() != '{' {
			return
		}
		err := s.object(1, true)
		if !json.Valid([]byte(text)) || !utf8.ValidString(text) || strings.Count(text, "[")+strings.Count(text,
			"{") > maxNesting {
			return
		}
		var want map[string]string
		if err != nil || json.Unmarshal([]byte(text), &want) == nil && !strings.Contains(text,
			"null") && !maps.Equal(got, want) {
			t.Errorf("got %q, %v; encoding/json gives %q", got, err, want)
		}
	})
}

// FuzzOpen demands that no bytes cause a panic, and that where chunks end changes no row.
func FuzzOpen(f *testing.F) {
	f.Add("Title\r\n\"a\";b\r\n\"x\r\ny\";0,5\r\n", uint8(3))
	f.Add("a,b\n"+strings.Repeat("\"x\n\",1\r\n", 70), uint8(5))
	f.Add("[{\"a\":NaN},\r\n{\"b\":{\"c\":\"\\\"\"}}]", uint8(2))
	f.Add(gzipped("a\tb\n1\t2"), uint8(9))
	for _, path := range []string{"testdata/pandas.parquet", "testdata/pandas.xlsx"} {
		data, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(data), uint8(0))
	}
	f.Fuzz(func(t *testing.T, data string, size uint8) {
		whole, err := inChunksOf(1<<16, data)
		if err != nil {
			return
		}
		cut, err := inChunksOf(int(size)+1, data)
		if err != nil || !slices.EqualFunc(whole.rows, cut.rows, slices.Equal) ||
			!slices.Equal(whole.lines, cut.lines) {
			t.Errorf("whole: %q on %v; in chunks: %q on %v, %v", whole.rows, whole.lines, cut.rows, cut.lines, err)
		}
	})
}
