package chart

import (
	"bytes"
	"encoding/xml"
	"errors"
	"image/png"
	"math"
	"math/rand/v2"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// every makes each kind of plot from the same values and label.
func every(values []float64, label string) []Plot { return everyWithin(Range{}, values, label) }

func everyWithin(r Range, values []float64, label string) []Plot {
	plain := Axis{Label: label, Range: r}.Spanning(values...)
	axis := Axis{Label: label, Below: "better", Above: "worse", Zero: true, Margin: math.Abs(values[0])}
	axis.Low, axis.High = r.Low, r.High
	axis = axis.Spanning(values...)
	var intervals []Interval
	var pairs []Pair
	var samples []Sample
	var means []Means
	var line Line
	ranking := Ranking{Best: 1, Worst: 3, Bars: [][]int{{0, 0}}}
	heat := Heatmap{Axis: axis}
	for i, x := range values {
		next := values[(i+1)%len(values)]
		row := Row{Label: Label{label, label + strings.Repeat("'", i)}, Standing: Withheld - Standing(i*3)%Withheld}
		intervals = append(intervals, Interval{row, x, x, next})
		pairs = append(pairs, Pair{row, x, next})
		sample := Sample{Row: row, Mean: x, Named: []Named{{label, next}}}
		sample.Values = slices.DeleteFunc(slices.Clone(values), func(x float64) bool { return !finite(x) })
		samples = append(samples, sample)
		means = append(means, Means{row, values})
		line.Points = append(line.Points, Point{X: math.Pow10(i), Y: x, Low: x, High: next, Few: i == 1})
		ranking.Entries = append(ranking.Entries, Entry{row, float64(i + 1)})
		heat.Rows, heat.Columns = append(heat.Rows, row.Label), append(heat.Columns, row.Label)
		heat.Squares = append(heat.Squares, Square{i, i, x, "1.0", row.Standing, "row", label})
	}
	f := Frame{Series: slices.Repeat([]Series{{label, blue}}, len(values))}
	return []Plot{
		Forest{f, twice(axis, intervals)}, Shift{f, label, twice(plain, pairs)},
		Spread{f, false, "data set", twice(axis, samples)}, Spread{f, true, "data set", twice(plain, samples)},
		Profile{f, twice(plain, means)}, Noted{Ranks{f, label, twice(plain, []Ranking{ranking})}, label}, heat,
		Trend{Frame: f, X: label, Panels: twice(axis, []Line{line}), Few: "few"},
		Trend{Frame: f, X: label, Panels: twice(plain, []Line{line}), Few: "few"},
	}
}

func twice[T any](a Axis, rows []T) []Panel[T] {
	return slices.Repeat([]Panel[T]{{Title: a.Label, Axis: a, Rows: rows}}, 2)
}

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
	t.Parallel()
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
		for _, r := range []Range{{Log: true}, {Low: new(1.0)}, {High: new(1e-200), Log: true},
			{new(2.0), new(3.0), false}} {
			for _, c := range everyWithin(r, values, "label") {
				texts(t, c)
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
		{0, 3e200, "0 5e199 1e200 1.5e200 2e200 2.5e200 3e200"}, {-2e-200, 0, "−2e−200 −1.5e−200 −1e−200 −5e−201 0"},
	} {
		var labels []string
		for _, tick := range (Axis{}).Spanning(c.low, c.high).ruler(0, 300).ticks {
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
	k := Ranking{Bars: [][]int{{0, 1, 2}, {2, 3}, {4, 5}}}
	for rank := range 6 {
		k.Entries = append(k.Entries, Entry{Rank: float64(rank + 1)})
	}
	joins, _ := k.lanes(scale{low: 1, high: 6, to: 100})
	for i, want := range []int{0, 1, 0} {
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

func TestEveryAxisHasThreeTicksAndOneOnEachSideOfZero(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		size := math.Pow10(random.IntN(7) - 3)
		low := size * random.NormFloat64()
		a := Axis{Zero: random.IntN(2) == 0}.Spanning(low, low+size*(0.05+random.Float64()))
		if a.Log = !a.Zero && low > 0 && random.IntN(2) == 0; a.Log {
			a = a.Spanning(low * math.Pow10(random.IntN(9)))
		}
		ticks := a.ruler(0, 130+200*random.Float64()).ticks
		if len(ticks) < 3 || a.Zero && (ticks[0].value >= 0 || ticks[len(ticks)-1].value <= 0) {
			t.Fatalf("%+v has the ticks %v", a, ticks)
		}
	}
}

func TestAnAxisOfRanksBeginsAtOne(t *testing.T) {
	got := Axis{Ranks: true}.Spanning(1, 31).ruler(0, 80).ticks
	if want := []tick{{1, "1"}, {10, "10"}, {20, "20"}, {30, "30"}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if got := (Axis{Ranks: true}).Spanning(1, 4).ruler(0, 300).ticks; len(got) != 4 {
		t.Errorf("four ranks have the ticks %v", got)
	}
}

func TestALineThatLeavesTheAxisKeepsItsSlope(t *testing.T) {
	x := Axis{Range: Range{Low: new(0.0), High: new(10.0)}}.scale(0, 100)
	if got, want := x.join(5, 0, 25, 40), []segment{{50, 0, 100, 10}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if got := x.join(11, 0, 25, 40); got != nil {
		t.Errorf("a line wholly outside is drawn as %v", got)
	}
}

func TestWhatLiesOutsideTheAxisIsInEveryLegend(t *testing.T) {
	for _, plot := range everyWithin(Range{High: new(2.5)}, []float64{1, 2, 3}, "label") {
		if _, isDiagram := plot.(Noted); slices.Contains(texts(t, plot), "outside the axis") == isDiagram {
			t.Errorf("%T has %v", plot, texts(t, plot))
		}
	}
}

// drawnTexts is the lines of text in a figure.
func drawnTexts(t *testing.T, plot Plot, size Size) (lines []string) {
	t.Helper()
	figure, err := Draw([]Plot{plot}, SVG, size)
	if err != nil {
		t.Fatal(err)
	}
	for _, m := range regexp.MustCompile(`>([^<]*)</text>`).FindAllSubmatch(figure.Data, -1) {
		lines = append(lines, string(m[1]))
	}
	return lines
}

func TestAHeadingIsNotBrokenInsideItsNumber(t *testing.T) {
	h := Heatmap{Axis: Axis{}.Spanning(0, 1), Rows: []Label{{Name: strings.Repeat("long name ", 6)}}}
	for i := range 10 {
		h.Columns = append(h.Columns, Label{"n=" + strconv.Itoa(1000+i/2), strconv.Itoa(i % 2)})
	}
	for _, size := range []Size{{}, {Width: ColumnWidth}} {
		if got := drawnTexts(t, h, size); !slices.Contains(got, "n=1004") && !slices.Contains(got, "1004") {
			t.Errorf("at %v, the headings are %q", size, got)
		}
	}
}

func TestRankDiagramsAreStackedRatherThanLoseTheirNames(t *testing.T) {
	k := Ranking{Best: 1, Worst: 2}
	for i, name := range []string{"elastic net", "random survival forest"} {
		name += "/early fusion of all available omics blocks"
		k.Entries = append(k.Entries, Entry{Row{Label: Label{Name: name}}, float64(i + 1)})
	}
	got := strings.Join(drawnTexts(t, Ranks{Panels: twice(Axis{}, []Ranking{k})}, Size{}), " ")
	if strings.Contains(got, "…") {
		t.Errorf("a name is shortened: %s", got)
	}
}

func TestATrendHasATickAtItsLastValue(t *testing.T) {
	var line Line
	for _, x := range []float64{50, 100, 200, 400, 1000} {
		line.Points = append(line.Points, Point{X: x, Y: 0.05})
	}
	axis := Axis{Label: "gain", Below: "worse", Above: "better"}.Spanning(-0.05, 0.05)
	trend := Trend{Frame: Frame{Series: []Series{{"a", blue}}}, Panels: twice(axis, []Line{line})}
	if got := drawnTexts(t, trend, Size{Width: ColumnWidth}); !slices.Contains(got, "1000") {
		t.Errorf("got %q", got)
	}
}

func TestTheLegendSaysThatAReferenceLineIsOutsideTheAxis(t *testing.T) {
	axis := Axis{Range: Range{Low: new(1.0)}}.Spanning(2, 3)
	got := texts(t, Forest{Panels: []Panel[Interval]{{
		Axis: axis, Rows: []Interval{{Estimate: 2, Low: 2, High: 3}},
		References: []Reference{{Name: "a", Value: 0.5}, {Name: "b", Value: 2, Style: 1}},
	}}})
	if !slices.Contains(got, "a (outside the axis)") || !slices.Contains(got, "b") {
		t.Errorf("got %q", got)
	}
}
