package render

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"ceteris/store/record"
)

var awkward = []string{
	"<script>alert(1)</script>", "a_b & 5%", "x|y", "=1+1", "α", "模型", "e\u0301", "🌲", "two\nlines", "\x1b[31m",
	"\u202eabc", `back\slash`, `"quoted", twice`, "[a](b)", "*", "$x^2$", "-- #1 {~}",
}

func written(t *testing.T, d *Document, o Options) (string, []File) {
	t.Helper()
	var out strings.Builder
	files, err := Write(&out, d, o)
	if err != nil {
		t.Fatal(err)
	}
	return out.String(), files
}

func of(blocks ...Block) *Document {
	return &Document{Body: func() []Block { return slices.Clone(blocks) }, Rows: recordsOf(nil, nil)}
}

func recordsOf(fields, factors []string, rows ...[]any) Records {
	return Records{Fields: fields, Factors: factors, Parts: InOnePart(rows)}
}

func row(group string, notes []string, cells ...string) Row {
	return Row{Group: group, Notes: notes, Cells: mapped(cells, func(s string) Cell { return Cell{Text: s} })}
}

func expect(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestFormatsByNameAndExtension(t *testing.T) {
	for path, want := range map[string]Format{
		"a.HTML": HTML, "b/c.tex": LaTeX, "d.md": Markdown, "e.csv": CSV, "f.json": JSON,
		"g.txt": Text, "h.pdf": "", "csv": "",
	} {
		if got, ok := FormatOf(path); got != want || ok != (want != "") {
			t.Errorf("FormatOf(%q) = %q, %v", path, got, ok)
		}
		if got, ok := ParseFormat(string(want)); got != want || ok != (want != "") {
			t.Errorf("ParseFormat(%q) = %q, %v", want, got, ok)
		}
	}
}

func TestSafe(t *testing.T) {
	for text, want := range map[string]string{
		"plain α 模型": "plain α 模型", "a\nb\t": `a\nb\t`, "\x1b[0m": `\x1b[0m`, "\u009b": `\u009b`, "\x7f": `\x7f`,
		"\u202eabc\u2066": `\u202eabc\u2066`, "caf\xe9": `caf\xe9`, "\ufffd": "\ufffd",
	} {
		expect(t, Safe(text), want)
	}
}

func TestTextAlignsByDisplayWidthAndSharesFootnotes(t *testing.T) {
	got, _ := written(t, of(Table{
		Title: "Title", Subtitle: "Subtitle.", Remarks: []string{"Remark."},
		Columns: []Column{{Head: "name"}, {Head: "x", Numeric: true}, {Head: "verdict"}},
		Rows: []Row{
			row("n=1", []string{"First."}, "模型甲", "1.5", "better"),
			row("n=1", []string{"Second.", "First."}, "e\u0301", "−10.5", "worse"),
			row("n=2", nil, "a\n", "2.0", ""),
		},
	}), Options{Format: Text})
	expect(t, got, `Title
Subtitle.

  name        x  verdict
  ──────  ─────  ───────
n=1
  模型甲    1.5  better ¹
  `+"e\u0301"+`       −10.5  worse ¹ ²

n=2
  a\n       2.0

¹ First.
² Second.
Remark.
`)
}

func TestCSVSpreadsFactorsAndDefusesFormulas(t *testing.T) {
	condition := record.Condition{
		{Name: "condition", Value: "@c"}, {Name: "condition_mean", Value: "b"}, {Name: "mean", Value: "-1"},
	}
	got, _ := written(t, &Document{Rows: recordsOf(
		[]string{"metric", ConditionField, "mean"}, []string{"condition", "condition_mean", "mean", "=n"},
		[]any{"=1+1", condition, -0.25}, []any{"a,b", record.Condition(nil), math.NaN()},
		[]any{"", record.Condition(nil), math.Inf(-1)}, []any{nil, record.Condition(nil), math.Copysign(0, -1)},
	)}, Options{Format: CSV})
	expect(t, got, `metric,condition,condition_mean,condition_condition_mean,'=n,mean
'=1+1,'@c,b,-1,,-0.25
"a,b",,,,,
,,,,,-Inf
,,,,,0
`)
}

// The references are encoding/csv and encoding/json, which must read back exactly what was written.
func TestMachineFormatsRoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var rows [][]any
	for len(rows) < 2000 {
		if x := math.Float64frombits(random.Uint64()); !math.IsNaN(x) && !math.IsInf(x, 0) {
			rows = append(rows, []any{awkward[len(rows)%len(awkward)], x}, []any{"", random.NormFloat64()})
		}
	}
	d := &Document{Rows: recordsOf([]string{"label", "x"}, nil, rows...),
		About: Object{{"notes", []string(nil)}, {"nan", math.NaN()}}}

	text, _ := written(t, d, Options{Format: CSV})
	lines, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	text, _ = written(t, d, Options{Format: JSON})
	var object struct {
		Notes []string
		NaN   *float64
		Rows  []struct {
			Label string
			X     float64
		}
	}
	if err := json.Unmarshal([]byte(text), &object); err != nil || object.Notes == nil || object.NaN != nil {
		t.Fatalf("notes %v, NaN %v, error %v", object.Notes, object.NaN, err)
	}
	for i, want := range rows {
		x, _ := strconv.ParseFloat(lines[i+1][1], 64)
		if got := []any{record.UnescapeFormula(lines[i+1][0]), x}; !slices.Equal(got, want) {
			t.Fatalf("CSV has %q for %q", got, want)
		}
		if got := []any{object.Rows[i].Label, object.Rows[i].X}; !slices.Equal(got, want) {
			t.Fatalf("JSON has %q for %q", got, want)
		}
	}
}

func TestNoLabelBecomesMarkup(t *testing.T) {
	var blocks []Block
	for _, s := range awkward {
		blocks = append(blocks, Heading{Text: s}, Heading{Text: s, ID: "id"}, Paragraph(s), List{s},
			Table{Title: s, Subtitle: s, Remarks: []string{s}, Columns: []Column{{Head: s}},
				Rows: []Row{row(s, []string{s}, s)}})
	}
	for format, forbidden := range map[Format][]string{
		Text:     nil,
		Markdown: {"<script>", "x|y", "[a](b)", "$x^2$"},
		LaTeX:    {"<script>", "a_b", "5%", " & 5", "x|y", `\slash`, "α", "模", "x^2", " #1"},
		HTML:     {"<script>", "b & 5"},
	} {
		got, _ := written(t, of(blocks...), Options{Format: format})
		for _, s := range append(forbidden, "\x1b", "\u202e", "two\nlines") {
			if strings.Contains(got, s) {
				t.Errorf("%s has a bare %q", format, s)
			}
		}
	}
}

func TestMarkdownEscapesOnlyWhatItMust(t *testing.T) {
	for text, want := range map[string]string{
		"block_a [−1, +2]": "block_a [−1, +2]", "_a_ x|y": `\_a\_ x\|y`, "[a](b)": `[a\](b)`,
		"- item": `\- item`, "12. item": `12\. item`, "    code": "code",
	} {
		expect(t, escapeMarkdownLine(text), want)
	}
	got, _ := written(t, of(Code{"```"}), Options{Format: Markdown})
	expect(t, got, "``````\n```\n``````\n")
}

func TestLaTeXEscapes(t *testing.T) {
	for text, want := range map[string]string{
		"a_b & 5%": `a\_b \& 5\%`, "--flag": "-{}-flag", "[1]": "{[}1]", "−0.5": "$-$0.5",
		"λ=1": `$\lambda$=1`, "é": `\'{e}`, "模": "{[U+6A21]}",
	} {
		expect(t, escapeLaTeX(text, 0), want)
	}
}

func TestLongLaTeXFragmentsAreBalancedFloats(t *testing.T) {
	for _, rows := range []int{1, notesPerFloat, notesPerFloat + 1, 3 * rowsPerFloat} {
		table := Table{Title: "T", Columns: []Column{{Head: "x"}}}
		for i := range rows {
			table.Rows = append(table.Rows, row("", []string{strconv.Itoa(i)}, "cell"))
		}
		got, _ := written(t, of(table), Options{Format: LaTeX})
		want := (rows + rowsPerFloat - 1) / rowsPerFloat
		opened, closed := strings.Count(got, `\begin{table}`), strings.Count(got, `\end{table}`)
		if opened != want || closed != want {
			t.Errorf("%d rows open %d floats and close %d, want %d", rows, opened, closed, want)
		}
	}
}

type fakeChart struct{ err error }

func (c fakeChart) SVG() ([]byte, error) { return []byte(`<?xml version="1.0"?><svg/>`), c.err }
func (c fakeChart) PDF() ([]byte, error) { return []byte("%PDF"), c.err }

func TestChartsAreDrawnOnlyWhenShownOrSaved(t *testing.T) {
	broken := errors.New("drawn")
	for _, w := range writers {
		for _, folder := range []string{"", "figures"} {
			_, err := Write(&strings.Builder{}, of(Figure{Name: "a", Chart: fakeChart{broken}}),
				Options{Format: w.format, Figures: folder})
			if drawn, want := errors.Is(err, broken), w.format == HTML || folder != ""; drawn != want {
				t.Errorf("%s with folder %q: drawn is %v", w.format, folder, drawn)
			}
		}
	}
}

func TestFiguresHaveDistinctNamesAndRelativeLinks(t *testing.T) {
	d := of(Figure{Name: "a", Chart: fakeChart{}}, Figure{Name: "a", Chart: fakeChart{}})
	got, files := written(t, d,
		Options{Format: Markdown, Figures: "my figures", Output: filepath.Join("paper", "report.md")})
	paths := mapped(files, func(f File) string { return filepath.ToSlash(f.Path) })
	if !slices.Equal(paths, []string{"my figures/a.svg", "my figures/a_2.svg"}) ||
		!strings.Contains(got, "(<../my%20figures/a_2.svg>)") {
		t.Errorf("saved %q, and wrote\n%s", paths, got)
	}
	if got, _ = written(t, d, Options{Format: LaTeX, Figures: "figures"}); !strings.Contains(got, "{figures/a.pdf}") {
		t.Errorf("LaTeX does not include the PDF:\n%s", got)
	}
	var usage *record.UsageError
	if _, err := Write(&strings.Builder{}, d, Options{Format: LaTeX, Figures: "100%"}); !errors.As(err, &usage) {
		t.Errorf("a folder that TeX cannot read gives %v", err)
	}
}
