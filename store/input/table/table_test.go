package table

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/klauspost/compress/zstd"
	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/unicode"

	"ceteris/store/input/internal/list"
)

// contents is a whole table: the header, and then the rows.
type contents struct {
	rows  [][]string
	lines []int
	notes []string
}

func (c contents) String() string {
	lines := make([]string, len(c.rows))
	for i, row := range c.rows {
		lines[i] = strings.Join(row, "|")
	}
	return strings.Join(lines, "\n")
}

func readFile(file *File, options Options) (c contents, err error) {
	reader, err := Open(file, options)
	if err != nil {
		return c, err
	}
	c.rows = [][]string{reader.Header().Columns}
	row := make([][]byte, len(c.rows[0]))
	for {
		chunk, err := reader.Next()
		if errors.Is(err, io.EOF) {
			c.notes = reader.Remarks().Notes
			return c, nil
		}
		if err != nil {
			return c, err
		}
		err = chunk(row, func(line int) error {
			texts := make([]string, len(row))
			for i, field := range row {
				texts[i] = string(field)
			}
			c.rows, c.lines = append(c.rows, texts), append(c.lines, line)
			return nil
		})
		if err != nil {
			return c, err
		}
	}
}

func read(data string, options Options) (contents, error) {
	return readFile(NewFile("input", strings.NewReader(data), int64(len(data))), options)
}

// inChunksOf reads data with chunks so small that they end at every sort of place.
func inChunksOf(size int, data string) (contents, error) {
	defer func(usual int) { chunkSize = usual }(chunkSize)
	chunkSize = size
	return read(data, Options{})
}

func gzipped(text string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = io.WriteString(w, text)
	w.Close()
	return out.String()
}

func zstandard(text string) string {
	w, _ := zstd.NewWriter(nil)
	return string(w.EncodeAll([]byte(text), nil))
}

func TestOrdinaryFilesGiveTheCleanTable(t *testing.T) {
	const clean = "family,split,mse\nlinear,1,0.5\ntrée,2,0.25\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for name, data := range map[string]string{
		"clean":             clean,
		"byte-order mark":   byteOrderMark + clean,
		"UTF-16":            utf16,
		"CR LF":             strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":                strings.ReplaceAll(clean, "\n", "\r"),
		"tabs":              strings.ReplaceAll(clean, ",", "\t"),
		"semicolons":        strings.ReplaceAll(clean, ",", ";"),
		"aligned by spaces": " family split  mse\n linear     1  0.5 \n\"trée\"   2 0.25\n",
		"JSON by column":    `{"family":["linear","trée"],"split":[1,2],"mse":[0.5,0.25]}` + "\n",
		"sep line":          "sep=;\n" + strings.ReplaceAll(clean, ",", ";"),
		"title":             "Results, final\n\n" + clean,
		"padded title":      "Results,,\nRows:,2,\n,,\n" + clean,
		"comment":           "# made by a, b, c, d and e\n" + clean,
		"blank rows":        "\n\nfamily,split,mse\n\nlinear,1,0.5\n , ,\n  \ntrée,2,0.25\n,,\n",
		"joined by cat": "family,split,mse\nlinear,1,0.5\n" + byteOrderMark + `"family","split","mse"` +
			"\ntrée,2,0.25\n",
		"quoted":             `"family", "split" ,"mse"` + "\n" + `"linear","1",0.5` + "\n" + `"trée",2,"0.25"` + "\n",
		"trailing separator": "family,split,mse\nlinear,1,0.5,\ntrée,2,0.25,\n",
		"gzip":               gzipped(clean),
		"two gzip members":   gzipped(clean[:20]) + gzipped(clean[20:]),
		"zstd":               zstandard(clean),
		"JSON Lines": `{"family":"linear","split":1,"mse":0.5}` + "\n\n" +
			`{"mse":0.25,"family":"tr\u00e9e","split":2.0}`,
		"JSON array": gzipped("[\n {\n  \"family\": \"linear\",\n  \"split\": 1,\n  \"mse\": 0.5\n },\n" +
			`{"family":"trée","split":"2","mse":0.25}]`),
	} {
		for _, size := range []int{1, 7, 1 << 20} {
			got, err := inChunksOf(size, data)
			if want := "family|split|mse\nlinear|1|0.5\ntrée|2|0.25"; err != nil || withoutIndex(got) != want {
				t.Errorf("%s, in chunks of %d: got %q, %v", name, size, got, err)
			}
		}
	}
}

func withoutIndex(c contents) string {
	if len(c.rows) > 0 && c.rows[0][0] == "" {
		c.rows = list.Each(c.rows, func(row []string) []string { return row[1:] })
	}
	return c.String()
}

func TestHeadersOfTwoRows(t *testing.T) {
	const want = "id|a.x|a.y|b.x|b.y\nk|1|2|3|4"
	for _, header := range []string{
		",a,a,b,b\n,x,y,x,y\nid,,,,\n",            // pandas, with an index
		"model,a,a,b,b\nmetric,x,y,x,y\nid,,,,\n", // and named levels
		",a,a,b,b\nmetric,x,y,x,y\nid,,,,\n",      // as pivot leaves them
		"id,a,a,b,b\n,x,y,x,y\n",                  // and no index
		",a,,b,\nid,x,y,x,y\n",                    // merged cells, saved as text
		"Results,,,,\n\nid,a,,b,\n,x,y,x,y\n",
	} {
		if got, err := read(header+"k,1,2,3,4\n", Options{}); err != nil || got.String() != want {
			t.Errorf("%q: got %q, %v", header, got, err)
		}
	}
	for _, plain := range []string{
		"a,b,c\nnone,none,failed\nx,y,1\n", "a,b,b\nx,y,z\nx,y,1\n", "a,,c,d\nNA,NA,x,y\n1,2,3,4\n",
	} {
		if got, err := read(plain, Options{}); err != nil || len(got.rows) != 3 {
			t.Errorf("%q: got %q, %v", plain, got, err)
		}
	}
}

func TestWhatLooksCutShort(t *testing.T) {
	for column, want := range map[string]bool{
		"0.241234 0.311234 0.2": true, "0.240 0.311 0.19": true, "0.24 0.31 0.": true, "0.24 0.31 ": true,
		"single integrated integ": true, "0,241 0,311 0,2": true, "10231 99812 102": true,
		"0.24 0.31 0.2": false, "0.241234 0.5 0.2": false, "0.24 0.31 NA": false, "9 10 1": false,
		"0.123456789012345 0.234567890123456 0.3456789012": false, "late later late": false, "0.2": false,
	} {
		fields := strings.Split(column, " ")
		if got := looksCutShort(fields[len(fields)-1], fields[:len(fields)-1]); got != want {
			t.Errorf("%s: got %v", column, got)
		}
	}
}

func TestEachCellOfASheetHasItsOwnType(t *testing.T) {
	day := time.Date(2016, 1, 4, 0, 0, 0, 0, time.UTC)
	rows := [][]any{{"a", "b", "c"}, {false, 1.1, day}, {5, "1.10", 42373}, {day, "007", true}}
	for range 2 * headerSearch {
		rows = slices.Insert(rows, 1, []any{"x", 1, 1})
	}
	got, err := read(workbook(t, map[string][][]any{"Sheet1": rows}), Options{})
	if want := "false|1.1|2016-01-04\n5|1.10|42373\n2016-01-04|007|true"; err != nil ||
		!strings.HasSuffix(got.String(), want) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestFields(t *testing.T) {
	for data, want := range map[string]string{
		"\"a\"\t\"b\"\n\"r1\"\tx\t1\n\"r2\"\ty\t2\n":   "|a|b\nr1|x|1\nr2|y|2", // R's write.table
		"a\tmse\tb\n1\tx\t0.5\t\n2\ty\t0.7\t\n":        "|a|mse|b\n1|x|0.5|\n2|y|0.7|",
		"a\tmse\n1\t0.5\t\n2\t0.7\t\n":                 "a|mse\n1|0.5\n2|0.7",
		`{"a":{"0":1,"7":null},"b":{"0":"x","7":"y"}}`: "|a|b\n0|1|x\n7||y",
		`{"0":{"a":1,"b":"x"},"7":{"a":2,"b":"y"}}`:    "|a|b\n0|1|x\n7|2|y",
		`{"train":{"mse":1},"test":{"mse":2}}`:         "train.mse|test.mse\n1|2",
		`{"a":1,"b":{"c":"x"}} {"a":"y","b":{"c":null}} {"a":2,"b":{"d":3}} {"a":{"e":4},"b":{"d":5}} {"a":6} {"a":[7]} {"a":8,"b":9}`: "a|b.c|b.d|a.e|b\n1|x|||\ny||||\n2||3||\n||5|4|\n6||||\n[7]||||\n8||||9",
		"a;b\nx, y;0,5\n":                                "a|b\nx, y|0,5",
		"a\tb\n{\"k\": 1}\t2\n":                          "a|b\n{\"k\": 1}|2",
		"a,b\n'=1+1,'-0.24\n'x,''@y\n":                   "a|b\n=1+1|-0.24\n'x|'@y",
		"a,b\r\n\"x\r\n\"\"y\"\"\",1\r\n":                "a|b\nx\n\"y\"|1",
		"family,50,100\nlinear,0.2,0.3\n":                "family|50|100\nlinear|0.2|0.3",
		`{"a":NaN,"b":-Infinity,"c":null,"d":true}`:      "a|b|c|d\nNaN|-Infinity||true",
		`{"a":1} {"p":{"k":2,"q":{"r":[1,{"s":2}]}}} {}`: "a|p.k|p.q.r\n1||\n|2|[1,{\"s\":2}]",
		`{"a":12345678901234567890,"b":1.10,"c":"1.0"}`:  "a|b|c\n12345678901234567890|1.10|1.0",
	} {
		if got, err := read(data, Options{}); err != nil || got.String() != want {
			t.Errorf("%q: got %q, %v", data, got, err)
		}
	}
}

func TestLinesAreThoseOfAnEditor(t *testing.T) {
	rows := strings.Repeat("\"x\r\ny\",1\r\n\r\n", 100)
	for _, data := range []string{"a,b\r\n" + rows, "\r\n" + strings.Repeat("{\"a\":\r\n1}\r\n\r\n", 100)} {
		for size := 1; size < 40; size++ {
			got, err := inChunksOf(size, data)
			if err != nil || len(got.lines) != 100 || got.lines[0] != 2 || got.lines[99] != 299 {
				t.Fatalf("in chunks of %d: lines %v, %v", size, got.lines, err)
			}
		}
	}
}

func TestFaultsNameTheirCause(t *testing.T) {
	many := strings.Repeat("x,1\n", 1000)
	for _, c := range [][2]string{
		{"a,b\nx,1\ny", "line 3: 1 field where the header has 2: the line is cut short"},
		{"a,b\nx,0,24\n", "line 2: 3 fields where the header has 2"},
		{"a,b\nx,1\n\"y,2\nz,3\n", "line 3: a quote is never closed"},
		{"a,b\n5\" disk,1\n", "line 2: the field 5\" disk has a stray quote"},
		{"a,b\n\"x\"y,1\n", "line 2: text follows the quoted field"},
		{"a,b\nx,1\ntr\xe9e,2\n", "line 3: byte 0xE9 is not UTF-8"},
		{"a\x00,\x00b\x00\n\x00", `encoding = "utf-16le"`},
		{gzipped("a,b\n" + many)[:40], "damaged or cut short"},
		{zstandard("a,b\n" + many)[:20], "damaged or cut short"},
		{"PAR1 and no more", "cannot read it as Parquet"},
		{"PK\x03\x04 and no more", "cannot read it as an xlsx workbook"},
		{"SQLite format 3\x00", "ceteris merge"},
		{" \n\n", "empty"},
		{"{\"a\":1}\n{\"a\":0.2", "line 2: the JSON ends in the middle of a row"},
		{`[{"a":1},`, "never closed"},
		{`{"a":1,"a":2}`, "occurs twice"},
		{`{'a':1}`, "a key in double quotes"},
		{`{"a":None}`, `expected a value, found "None}"`},
		{`{"columns":["a","b"],"index":[0,1],"data":[[1,2],[3]]}`, "row 2 of data has 1 value"},
		{`{"family":["a","b"],"mse":[0.2]}`, `orient="records"`},
		{"{\"a\":1}\n{\"v\":1.5.0}", `line 2: this is not valid JSON: expected a value, found "1.5.0}"`},
		{`{"a":01}`, "expected a value"},
		{`{"a":-}`, "expected a value"},
		{`{"a":1e}`, "expected a value"},
		{"a\tb\tc\n1\t5\t6\t\n2\t7\t8\t\n", `row-names = "yes"`},
		{"ARROW1\x00\x00", "a Feather (Arrow) file, which ceteris does not read; convert it with\n  python3 -c"},
		{"% comment\n\n@RELATION runs\n@attribute a real\n", "an ARFF file"},
		{gzipped("X\n\x00\x00\x00\x03\x00"), "readRDS"},
		{gzipped("RDX3\nX\n\x00"), ".RData"},
		{"\x80\x05\x95\x00", "pickle"},
		{"\xd0\xcf\x11\xe0\xa1", "soffice --headless --convert-to xlsx input"},
		{`[[1,2]]`, `orient="records"`},

		{strings.Repeat("a,", MaxColumns+1) + "\n", "more than 20000 columns"},
		{"a,b\n" + strings.Repeat("x", 3*maxRecord), "line 2: the line is over 16 MB"},
		{"a,b\n1,2\n" + strings.Repeat("x", maxRecord+1) + ",1\n", "line 3: the line is over 16 MB"},
		{"{\"a\":1}\n{\"a\":\"" + strings.Repeat("x", maxRecord) + "\"}\n", "line 2: the object is over 16 MB"},
		{`{"a":"` + strings.Repeat("x", 3*maxRecord), "over 16 MB"},
		{strings.Repeat("\n", 3<<20), "lines are blank"},
		{`{"a":` + strings.Repeat("[", 1000), "nested more than 32 deep"},
		{zstandard("a,b\n" + strings.Repeat(strings.Repeat(" ", 1<<16)+"\n", 1100)), "expands more than 500-fold"},
	} {
		if _, err := read(c[0], Options{}); err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%.40q: got %v, want %q", c[0], err, c[1])
		}
	}
}

func TestEncodingAndNotes(t *testing.T) {
	got, err := read("Title\na,b\ntr\xe9e,1", Options{Encoding: "windows-1252"})
	if err != nil || got.String() != "a|b\ntrée|1" {
		t.Fatalf("got %q, %v", got, err)
	}
	if want := []string{"took line 2 as the header, and skipped 1 row above it"}; !slices.Equal(got.notes, want) {
		t.Errorf("notes are %q", got.notes)
	}
}

// The files were written by pandas; see testdata/make.py.
func TestTypedValuesAreSpeltAsInCSV(t *testing.T) {
	for path, want := range map[string]string{
		"testdata/pandas.parquet": `label|whole|small|flag|day|moment|single|half|unsigned|money|category|params.k
01|1|0.07|true|2016-01-04|2016-01-04|0.1|0.5|18446744073709551615|1.5|b|1
01||1e-05|false|1999-12-31|2016-01-04 12:30:15|3|-3|0|-0.25|a|2
é, "x"|200|-0.30000000000000004|true|2016-01-05||||1|100|b|`,
		"testdata/pandas.xlsx": `label|flag|whole|small|day|moment
01|true|1|0.07|2016-01-04|2016-01-04
01|false||1e-05|1999-12-31|2016-01-04 12:30:15
é, "x"|true|200|-0.3|2016-01-05|`,
	} {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := readFile(NewPipe("-", bytes.NewReader(data)), Options{}); err != nil || got.String() != want {
			t.Errorf("%s: %v, got\n%s", path, err, got)
		}
	}
}

func workbook(t *testing.T, sheets map[string][][]any) string {
	book := excelize.NewFile()
	rounded, err := book.NewStyle(&excelize.Style{NumFmt: 2})
	for name, rows := range sheets {
		_, added := book.NewSheet(name)
		for i, row := range rows {
			err = errors.Join(err, added, book.SetSheetRow(name, fmt.Sprint("A", i+1), &row))
		}
		err = errors.Join(err, book.SetColStyle(name, "B", rounded))
	}
	data, written := book.WriteToBuffer()
	if err = errors.Join(err, written); err != nil {
		t.Fatal(err)
	}
	return data.String()
}

func TestSheets(t *testing.T) {
	results := [][]any{{"Results"}, {}, {"family", "mse"}, {"linear", 0.24149}}
	got, err := read(workbook(t, map[string][][]any{"Notes": {{"Read me"}}, "Data": results}), Options{})
	if err != nil || got.String() != "family|mse\nlinear|0.24149" || got.lines[0] != 4 {
		t.Errorf("the only table: got %q on %v, %v", got, got.lines, err)
	}
	two := workbook(t, map[string][][]any{"Old": {{"family", "mse"}, {"tree", 1}}, "Data": results})
	if _, err := read(two, Options{}); err == nil || !strings.Contains(err.Error(), `sheet = "NAME"`) {
		t.Errorf("two tables: got %v", err)
	}
	if got, err := read(two, Options{Sheet: "old"}); err != nil || got.String() != "family|mse\ntree|1" {
		t.Errorf("a named sheet: got %q, %v", got, err)
	}
}

func TestPipeCanBeReadTwiceAndIsHashedOnce(t *testing.T) {
	data := "a,b\n" + strings.Repeat(strings.Repeat("x", 4000)+",1\n", spoolMemory/3000)
	file := NewPipe("-", iotest.HalfReader(strings.NewReader(data)))
	defer file.Close()
	for range 2 {
		got, err := readFile(file, Options{})
		if err != nil || len(got.lines) != spoolMemory/3000 {
			t.Fatalf("got %d rows, %v", len(got.lines), err)
		}
		size, sum, err := file.Finish()
		if err != nil || size != int64(len(data)) || sum != fmt.Sprintf("%x", sha256.Sum256([]byte(data))) {
			t.Fatalf("got size %d, sum %s, %v", size, sum, err)
		}
	}
}

func TestSparseSheetIsRefusedBeforeItIsFilledIn(t *testing.T) {
	book := excelize.NewFile()
	stream, err := book.NewStreamWriter("Sheet1")
	if err != nil {
		t.Fatal(err)
	}
	row := make([]any, excelize.MaxColumns)
	row[0], row[len(row)-1] = "x", excelize.Cell{Value: ""}
	for i := range maxCells/len(row) + 1 {
		err = errors.Join(err, stream.SetRow(fmt.Sprint("A", i+1), row))
	}
	err = errors.Join(err, stream.MergeCell("A2", "A3"), stream.Flush())
	data, written := book.WriteToBuffer()
	if err = errors.Join(err, written); err != nil {
		t.Fatal(err)
	}
	if _, err := read(data.String(), Options{}); !errors.Is(err, errCells) {
		t.Errorf("got %v", err)
	}
}
