package chart

import (
	"bytes"
	"encoding/xml"
	"errors"
	"image/png"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// every makes each kind of plot from the same values and label.
func every(values []float64, label string) []Plot {
	plain := Axis{Label: label}.Spanning(values...)
	axis := Axis{Label: label, Below: "better", Above: "worse", Zero: true, Margin: math.Abs(values[0])}
	axis = axis.Spanning(values...)
	var intervals []Interval
	var pairs []Pair
	var samples []Sample
	var means []Means
	var line Line
	ranking := Ranking{Title: label, Note: label, Best: 1, Worst: 3, Bars: [][]int{{0, 0}}, Links: [][]int{{0, 0}}}
	heat := Heatmap{Axis: axis}
	for i, x := range values {
		name, next := Label{label, label + strings.Repeat("'", i)}, values[(i+1)%len(values)]
		standing := Withheld - Standing(i*3)%Withheld
		intervals = append(intervals, Interval{name, x, x, next, standing})
		pairs = append(pairs, Pair{name, x, next, standing})
		samples = append(samples, Sample{name, values, x, standing, []Named{{label, next}}})
		means = append(means, Means{name, values})
		line.Points = append(line.Points, Point{X: math.Pow10(i), Y: x, Low: x, High: next, Few: i == 1})
		ranking.Entries = append(ranking.Entries, Entry{label, float64(i + 1), standing})
		heat.Rows, heat.Columns = append(heat.Rows, name), append(heat.Columns, name)
		heat.Squares = append(heat.Squares, Square{i, i, x, "1.0", standing, "row", label})
	}
	series := slices.Repeat([]string{label}, len(values))
	return []Plot{
		Forest{axis, twice(label, intervals)}, Shift{plain, label, twice(label, pairs)},
		Spread{axis, false, twice(label, samples)}, Spread{axis, true, twice(label, samples)},
		Profile{plain, series, twice(label, means)}, Ranks{label, []Ranking{ranking, ranking}}, heat,
		Trend{X: label, Y: axis, Series: series, Panels: twice(label, []Line{line}), Few: "few"},
	}
}

func twice[T any](title string, rows []T) []Panel[T] { return []Panel[T]{{title, rows}, {title, rows}} }

// texts parses a chart, and checks that each level text starts and ends on the sheet.
func texts(t *testing.T, plot Plot) []string {
	t.Helper()
	image, err := Chart{plot}.SVG()
	if err != nil {
		t.Fatal(err)
	}
	if bad := regexp.MustCompile(`NaN|Inf|\de\+`).Find(image); bad != nil {
		t.Fatalf("%T has %s:\n%s", plot, bad, image)
	}
	var svg struct {
		Texts []struct {
			X         float64 `xml:"x,attr"`
			Anchor    string  `xml:"text-anchor,attr"`
			Transform string  `xml:"transform,attr"`
			Words     string  `xml:",chardata"`
		} `xml:"text"`
	}
	if err := xml.Unmarshal(image, &svg); err != nil {
		t.Fatalf("%T is not XML: %v", plot, err)
	}
	var found []string
	for _, text := range svg.Texts {
		width := regular.width(text.Words)
		left := text.X - width*map[string]float64{"middle": 0.5, "end": 1}[text.Anchor]
		if text.Transform == "" && (left < 0 || left+width > reportWidth) {
			t.Errorf("%T: %q at %v is cut off", plot, text.Words, text.X)
		}
		found = append(found, text.Words)
	}
	return found
}

func TestNoNumberBreaksAChart(t *testing.T) {
	for _, values := range [][]float64{
		{0}, {0, 0}, {5, 5}, {1e200, -3e200}, {1e-200, 3e-200}, {4e300, -4e300}, {5e-324, 0}, {1, 1 + 1e-15},
		{1e9, 1e9 + 1},
		{0, math.NaN()}, {1, math.Inf(-1), math.Inf(1)},
	} {
		for _, c := range every(values, "label") {
			if !strings.Contains(strings.Join(texts(t, c), " "), "label") {
				t.Errorf("%T of %v has no label", c, values)
			}
			if _, err := Draw([]Plot{c}, PNG, Size{Width: 150}); err != nil {
				t.Errorf("%T of %v: %v", c, values, err)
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
		first, err := Chart{c}.PDF()
		again, _ := Chart{c}.PDF()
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
		{-0.031, 0.012, "−0.03 −0.02 −0.01 0.00 0.01"}, {1, 10, "2 4 6 8 10"},
		{0, 3e200, "0 1e200 2e200 3e200"}, {-2e-200, 0, "−2e−200 −1.5e−200 −1e−200 −5e−201 0"},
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

func TestBarsThatShareAnEntryGetSeparateLanes(t *testing.T) {
	k := Ranking{Bars: [][]int{{0, 1, 2}, {2, 3}, {4, 5}}, Links: [][]int{{0, 4}}}
	for rank := range 6 {
		k.Entries = append(k.Entries, Entry{Rank: float64(rank + 1)})
	}
	joins, _ := k.lanes(scale{1, 6, 0, 100})
	for i, want := range []int{0, 1, 0, 2} {
		if joins[i].lane != want {
			t.Errorf("join %d is in lane %d, want %d", i, joins[i].lane, want)
		}
	}
}

// R: x <- c(1, 2, 3, 4, 5, 6, 7, 30); quantile(x) gives 2.75, 4.5 and 6.25, and ggplot2 draws these whiskers.
func TestABoxIsTukeys(t *testing.T) {
	got := whiskersOf([]float64{30, 1, 2, 3, 4, 5, 6, 7})
	if want := (whiskers{1, 2.75, 4.5, 6.25, 7, []float64{30}}); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestBlueIsBetterInEitherDirectionAndZeroHasNoColour(t *testing.T) {
	for _, higher := range []bool{false, true} {
		h := Heatmap{Axis: Axis{Zero: true}.Spanning(-1, 4), HigherIsBetter: higher}
		x := h.scale(0, 1)
		up, zero, down := h.colour(x, 1), h.colour(x, 0), h.colour(x, -1)
		if (up.B == blue.B) != higher || (down.B == blue.B) == higher || up.A != down.A || up.A == 0 || zero.A != 0 {
			t.Errorf("higher is better: %v; the colours are %v, %v and %v", higher, down, zero, up)
		}
	}
}

func TestAFigureHasTheSizeAskedForOrSaysWhatItNeeds(t *testing.T) {
	for _, plot := range every([]float64{1, 2, 3}, "label") {
		figure, err := Draw([]Plot{plot}, PNG, Size{288, 216})
		if err != nil {
			t.Fatalf("%T: %v", plot, err)
		}
		if config, err := png.DecodeConfig(bytes.NewReader(figure.Data)); config.Width != 1200 || config.Height != 900 {
			t.Errorf("%T at 4x3in is %dx%d: %v", plot, config.Width, config.Height, err)
		}
		var noRoom *NoRoomError
		if _, err := Draw([]Plot{plot, plot}, SVG, Size{Shortest, Shortest}); !errors.As(err, &noRoom) {
			t.Fatalf("%T fits a stamp: %v", plot, err)
		}
		if _, err := Draw([]Plot{plot, plot}, SVG, noRoom.Needs); err != nil {
			t.Errorf("%T does not fit the size that it asked for: %v", plot, err)
		}
	}
}
