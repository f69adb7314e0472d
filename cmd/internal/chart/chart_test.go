package chart

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"ceteris/cmd/internal/render"
)

// every makes each kind of chart from the same values and label.
func every(values []float64, label string) []render.Chart {
	axis := Axis{Label: label, Below: "better", Above: "worse", Zero: true, Margin: math.Abs(values[0])}.Spanning(values...)
	forest, spread, ranks := Forest{Axis: axis}, Spread{Axis: axis}, Ranks{Axis: Axis{}.Spanning(values...), Cliques: [][2]int{{0, 1}, {1, 99}}}
	profile := Profile{Axis: Axis{}.Spanning(values...), Series: slices.Repeat([]string{label}, len(values))}
	var line Line
	for i, x := range values {
		name, next := Label{Group: label, Name: label}, values[(i+1)%len(values)]
		forest.Rows = append(forest.Rows, Interval{Label: name, Estimate: x, Low: x, High: next})
		spread.Rows = append(spread.Rows, Sample{Label: name, Values: values, Mean: x, Named: []Named{{label, next}}})
		ranks.Rows = append(ranks.Rows, Named{label, x})
		profile.Rows = append(profile.Rows, Means{Label: name, Values: values})
		line.Points = append(line.Points, Point{X: math.Pow10(i), Y: x, Low: x, High: next})
	}
	trend := Trend{X: label, Y: axis, Series: []string{label}, Panels: slices.Repeat([]Panel{{label, []Line{line}}}, 4)}
	return []render.Chart{forest, spread, ranks, profile, trend}
}

// texts parses a chart, and checks that each text starts and ends on the sheet.
func texts(t *testing.T, c render.Chart) []string {
	t.Helper()
	image, err := c.SVG()
	if err != nil {
		t.Fatal(err)
	}
	if bad := regexp.MustCompile(`NaN|Inf|\de\+`).Find(image); bad != nil {
		t.Fatalf("%T has %s:\n%s", c, bad, image)
	}
	var found []string
	for decoder, depth := xml.NewDecoder(bytes.NewReader(image)), 0; ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return found
		} else if err != nil {
			t.Fatalf("%T is not XML: %v", c, err)
		}
		switch element := token.(type) {
		case xml.EndElement:
			depth--
		case xml.StartElement:
			if element.Name.Local != "text" {
				depth++
				continue
			}
			var text struct {
				X     float64 `xml:"x,attr"`
				Words string  `xml:",chardata"`
			}
			if err := decoder.DecodeElement(&text, &element); err != nil {
				t.Fatal(err)
			}
			if level := depth == 2; level && (text.X < 0 || text.X+regular.width(text.Words) > sheetWidth) {
				t.Errorf("%T: %q at %v is cut off", c, text.Words, text.X)
			}
			found = append(found, text.Words)
		}
	}
}

func TestNoNumberBreaksAChart(t *testing.T) {
	for _, values := range [][]float64{
		{0}, {0, 0}, {5, 5}, {1e200, -3e200}, {1e-200, 3e-200}, {4e300, -4e300}, {5e-324, 0}, {1, 1 + 1e-15}, {1e9, 1e9 + 1},
		{0, math.NaN()}, {1, math.Inf(-1), math.Inf(1)},
	} {
		for _, c := range every(values, "label") {
			if !slices.Contains(texts(t, c), "label") {
				t.Errorf("%T of %v has no label", c, values)
			}
		}
	}
}

func TestLabelsStayTextAndOnTheSheet(t *testing.T) {
	for label, want := range map[string]string{
		"<script>&": "<script>&", "a\x00\x1b": `a\x00\x1b`, "α 模型": "α 模型", "\uffff": `\uffff`,
		strings.Repeat("rna_mirna_", 40): "rna_mirna_", strings.Repeat("模", 200): "模模",
	} {
		for _, c := range every([]float64{1, 2, 3}, label) {
			if got := strings.Join(texts(t, c), "\n"); !strings.Contains(got, want) {
				t.Errorf("%T lacks %q:\n%s", c, want, got)
			}
		}
	}
}

func TestPDFsAreTheSameEveryTime(t *testing.T) {
	for _, c := range every([]float64{1, 2, 3}, "α 模") {
		first, err := c.PDF()
		again, _ := c.PDF()
		if err != nil || !bytes.Equal(first, again) || !bytes.Contains(first, []byte("/CreationDate (D:1970")) {
			t.Errorf("%T: error %v, or the bytes can differ", c, err)
		}
	}
}

func TestTicksAreRoundAndSayWhereTheyAre(t *testing.T) {
	for _, c := range []struct {
		low, high float64
		want      string
	}{
		{-0.031, 0.012, "−0.03 −0.02 −0.01 0.00 0.01"}, {1, 10, "2 4 6 8 10"}, {0, 3e200, "0 1e200 2e200 3e200"}, {-2e-200, 0, "−2e−200 −1.5e−200 −1e−200 −5e−201 0"},
	} {
		var labels []string
		for _, tick := range (Axis{}).Spanning(c.low, c.high).scale(0, 1).ticks(6) {
			labels = append(labels, tick.label)
			if x, _ := strconv.ParseFloat(strings.ReplaceAll(tick.label, "−", "-"), 64); x != tick.value {
				t.Errorf("the tick at %v says %s", tick.value, tick.label)
			}
		}
		if got := strings.Join(labels, " "); got != c.want {
			t.Errorf("from %v to %v: got %s, want %s", c.low, c.high, got, c.want)
		}
	}
}

func TestOverlappingCliquesGetSeparateLanes(t *testing.T) {
	lanes := Ranks{Rows: make([]Named, 6), Cliques: [][2]int{{0, 2}, {2, 3}, {4, 5}, {5, 5}, {6, 7}}}.lanes()
	if want := [][][2]int{{{0, 2}, {4, 5}}, {{2, 3}}}; !slices.EqualFunc(lanes, want, slices.Equal) {
		t.Errorf("got %v, want %v", lanes, want)
	}
}
