package render

import (
	"errors"
	"io"
	"math"
	"strings"
	"testing"
)

func streamed(t *testing.T, f Format, columns []string, rows ...[]any) string {
	t.Helper()
	var out strings.Builder
	s := NewStream(&out, f, columns)
	for _, values := range rows {
		if err := s.Row(values); err != nil {
			t.Fatal(err)
		}
	}
	if err := s.Close(); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestStreamInEveryFormat(t *testing.T) {
	for format, want := range map[Format]string{
		Text: "condition     x     x\n─────────  ────  ────\n=a|b          1   Inf\n00ff       NULL  0.25\n",
		CSV:  "condition,x,x\n'=a|b,1,Inf\n00ff,,0.25\n",
		JSON: `{
  "columns": ["condition", "x", "x_2"],
  "rows": [
    {"condition": "=a|b", "x": 1, "x_2": null},
    {"condition": "00ff", "x": null, "x_2": 0.25}
  ],
  "infinite": [
    {"row": 0, "field": "x_2", "sign": 1}
  ]
}
`,
		Markdown: `| condition |    x |    x |
| :-------- | ---: | ---: |
| =a\|b     |    1 |  Inf |
| 00ff      | NULL | 0.25 |
`,
		LaTeX: `\begin{tabular}{@{}lrr@{}}
\toprule
condition & x & x \\
\midrule
=a\textbar{}b & 1 & Inf \\
00ff & NULL & 0.25 \\
\bottomrule
\end{tabular}
`,
	} {
		expect(t, streamed(t, format, []string{"condition", "x", "x"},
			[]any{"=a|b", int64(1), math.Inf(1)}, []any{[]byte{0, 255}, nil, 0.25}), want)
	}
}

func TestStreamKeepsALoneEmptyValue(t *testing.T) {
	expect(t, streamed(t, CSV, []string{"x"}, []any{nil}, []any{"a"}), "x\n\"\"\na\n")
}

func TestStreamWithNoRows(t *testing.T) {
	expect(t, streamed(t, CSV, []string{"x"}), "x\n")
	expect(t, streamed(t, JSON, []string{"x"}), "{\n  \"columns\": [\"x\"],\n  \"rows\": []\n}\n")
}

func TestStreamCopiesTheRowsThatItHolds(t *testing.T) {
	var out strings.Builder
	s := NewStream(&out, CSV, []string{"x", "blob"})
	blob := []byte{0}
	values := []any{nil, blob}
	for i := range byte(2) {
		values[0], blob[0] = int64(i), i
		if err := s.Row(values); err != nil {
			t.Fatal(err)
		}
	}
	if err := s.Close(); err != nil {
		t.Fatal(err)
	}
	expect(t, out.String(), "x,blob\n0,00\n1,01\n")
}

type closedPipe struct{ accepts int }

func (p *closedPipe) Write(data []byte) (int, error) {
	if p.accepts--; p.accepts < 0 {
		return 0, io.ErrClosedPipe
	}
	return len(data), nil
}

// That the error comes before Close also shows that rows are not all held back.
func TestStreamStopsWhenItsReaderDoes(t *testing.T) {
	for _, format := range []Format{Text, CSV, JSON, Markdown, LaTeX} {
		s := NewStream(&closedPipe{accepts: 2}, format, []string{"x"})
		var err error
		for i := 0; err == nil && i < 100_000; i++ {
			err = s.Row([]any{"some text"})
		}
		if !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("%s: got %v", format, err)
		}
	}
}

func TestStreamRefusesHTML(t *testing.T) {
	if err := NewStream(io.Discard, HTML, []string{"x"}).Close(); err == nil {
		t.Error("got no error")
	}
}

func BenchmarkStream(b *testing.B) {
	values := []any{"n=200, snr=low", "17", "linear", "block_a", "mse", 0.123456789, int64(1)}
	for _, format := range []Format{Text, CSV, JSON, Markdown, LaTeX} {
		b.Run(string(format), func(b *testing.B) {
			s := NewStream(io.Discard, format, strings.Fields("condition replicate family strategy metric value run"))
			for b.Loop() {
				if err := s.Row(values); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
