package figures

import (
	"fmt"
	"image/color"
	"reflect"
	"strings"
	"testing"

	"ceteris/cmd/internal/chart"
	"ceteris/cmd/internal/list"
	"ceteris/cmd/internal/present/internal/example"
	"ceteris/cmd/internal/present/phrase"
)

// first draws a result, and gives its first plot and its caption.
func first[P chart.Plot](t *testing.T, result any, l Layout, style phrase.Style) (P, string) {
	t.Helper()
	l.NoNotes = true
	figure, err := Draw(style.Display.Result(result), l, style)
	if err != nil {
		t.Fatal(err)
	}
	return figure.Plots[0].(P), figure.Caption
}

func same(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func titles[T any](panels []chart.Panel[T]) []string {
	return list.Map(panels, func(p chart.Panel[T]) string { return list.Join(" / ", p.Band, p.Title) })
}

func names(panel chart.Panel[chart.Interval]) []string {
	return list.Map(panel.Rows, func(row chart.Interval) string { return list.Join(": ", row.Group, row.Name) })
}

func TestWhatHasNoPanelIsInTheRows(t *testing.T) {
	plot, _ := first[chart.Forest](t, example.Contrasts(), Layout{}, phrase.Style{})
	same(t, titles(plot.Panels), []string{"n=50", "n=200"})
	same(t, names(plot.Panels[0]), []string{"lm: early", "lm: late", "rf: early", "rf: late"})

	plot, _ = first[chart.Forest](t, example.Contrasts(), Layout{Panels: []string{"family", "metric"}}, phrase.Style{})
	same(t, titles(plot.Panels), []string{"auc / lm", "auc / rf", "brier / lm", "brier / rf"})
	same(t, names(plot.Panels[3]), []string{"n=50: early", "n=50: late", "n=200: early", "n=200: late"})
	same(t, fmt.Sprintf("%.2f", plot.Panels[3].Rows[1].Estimate), "-0.04")
	if p := plot.Panels; p[0].Axis != p[1].Axis || p[0].Axis.Above != "better" || p[2].Axis.Below != "better" {
		t.Errorf("each metric should have one axis, with its own better side: %+v", p)
	}
}

func TestSortingIsByPanelAndFollowsTheFirstMetric(t *testing.T) {
	l := Layout{Panels: []string{"metric", "n"}}
	plot, caption := first[chart.Forest](t, example.Cells(), l, phrase.Style{Sort: true, SortBy: "brier"})
	small := []string{"rf, late", "lm, late", "rf, early", "lm, clin", "rf, clin", "lm, early"}
	same(t, names(plot.Panels[0]), small)
	same(t, names(plot.Panels[1]), small)
	same(t, names(plot.Panels[2]), []string{"rf, late", "rf, early", "rf, clin", "lm, late", "lm, early", "lm, clin"})
	same(t, plot.OwnLabels, true)
	same(t, strings.Contains(caption, "best comes first, by brier"), true)
}

func TestClassesGroupAndColourTheRows(t *testing.T) {
	style := phrase.Style{Display: example.Display(t, "strategy,late,Late,Fused,",
		"strategy,clin,Clinical,Reference,#0072b2",
		"strategy,early,Early,Fused,")}
	plot, _ := first[chart.Forest](t, example.Cells(), Layout{Colour: "class", Panels: []string{"n", "family"}}, style)
	same(t, names(plot.Panels[0]), []string{"Fused: Late", "Fused: Early", "Reference: Clinical"})
	// The palette's first colour is taken, so the other class gets its second.
	blue, second := chart.Palette()[0], chart.Palette()[1]
	same(t, plot.Series, []chart.Series{{Name: "Fused", Colour: second}, {Name: "Reference", Colour: blue}})
	same(t, list.Map(plot.Panels[0].Rows, func(row chart.Interval) color.NRGBA { return row.Colour }),
		[]color.NRGBA{second, second, blue})
}

func TestEachPanelHasItsOwnReference(t *testing.T) {
	for _, c := range []struct {
		layout Layout
		want   []float64
	}{
		{Layout{Versus: "rf"}, []float64{0.62, 0.66}},
		{Layout{Panels: []string{"family", "n"}}, []float64{0.60, 0.62, 0.64, 0.66}},
		{Layout{Panels: []string{"family", "n"}, Versus: "lm"}, []float64{0.60, 0.60, 0.64, 0.64}},
		{Layout{Panels: []string{"strategy", "n"}, Versus: "lm"}, []float64{0.60, 0.60, 0.60, 0.64, 0.64, 0.64}},
	} {
		c.layout.Baselines = []string{"clin"}
		plot, _ := first[chart.Forest](t, example.Cells(), c.layout, phrase.Style{})
		same(t, list.Map(plot.Panels, func(p chart.Panel[chart.Interval]) float64 { return p.References[0].Value }),
			c.want)
	}
}

func TestATrendPlacesRenamedLevelsByTheirNumbers(t *testing.T) {
	style := phrase.Style{Display: example.Display(t, "n,,Size,,", "n,200,large,,", "family,rf,Forest,,red")}
	plot, _ := first[chart.Trend](t, example.Cells(), Layout{Kind: Trend, Colour: "family"}, style)
	same(t, titles(plot.Panels), []string{"clin", "early", "late"})
	same(t, plot.Series[0], chart.Series{Name: "Forest", Colour: color.NRGBA{R: 0xff, A: 0xff}})
	same(t, plot.X, "Size")
	forest := list.Filter(plot.Panels[2].Rows, func(l chart.Line) bool { return l.Series == 0 })[0]
	same(t, list.Map(forest.Points, func(p chart.Point) [2]float64 { return [2]float64{p.X, p.Y} }),
		[][2]float64{{50, 0.72}, {200, 0.80}})
}

func TestPointsOutsideTheAxisAreCountedEvenWithoutNotes(t *testing.T) {
	limited := chart.Range{High: new(0.765)}
	for kind, want := range map[Kind]string{Forest: "2 of 12", Trend: "2 of 12", Heatmap: "2 of 12", Box: "8 of 48"} {
		if _, caption := first[chart.Plot](t, example.Cells(), Layout{Kind: kind, Axis: limited},
			phrase.Style{}); !strings.
			Contains(caption, want+" points") {
			t.Errorf("%s: %s", kind, caption)
		}
	}
}

func TestALayoutWithNoMeaningSaysWhy(t *testing.T) {
	clin := []string{"clin"}
	for want, l := range map[string]Layout{
		"choose from n, family, strategy": {Colour: "size"},
		"no label has a class":            {Panels: []string{"class"}},
		"given twice":                     {Panels: []string{"n", "N"}},
		"different metrics on one axis":   {Colour: "metric"},
		"colours of a heat map":           {Kind: Heatmap, Colour: "family"},
		"heat map has no axis":            {Kind: Heatmap, Baselines: clin},
		"name one with --versus (lm, rf)": {Baselines: clin},
		"name one with --baseline":        {Versus: "lm"},
		"add --panel n":                   {Baselines: clin, Panels: []string{"family"}},
		"is not among the rows":           {Baselines: []string{"km"}},
		"--panel and --color do not name": {Kind: Trend, Panels: []string{"n"}},
		"drawn from a ranking":            {Kind: Ranks},
	} {
		if _, err := Draw(example.Cells(), l, phrase.Style{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %s", l, err, want)
		}
	}
	if _, err := Draw(example.Contrasts(), Layout{Axis: chart.Range{Log: true}}, phrase.Style{}); err == nil {
		t.Error("differences have a log axis")
	}
}

// Whatever the layout, a figure is refused or has a row for every row of its table, once.
func TestNoLayoutLosesOrRepeatsARow(t *testing.T) {
	display := example.Display(t, "strategy,early,,Fused,", "strategy,late,,Fused,")
	all := []string{"", "n", "family", "strategy", "noise_block", "metric", "class"}
	drawn := 0
	for i := 0; i < 2*7*7*7; i += 3 {
		l := Layout{Colour: all[i%7], Panels: list.NonEmpty(all[i/7%7], all[i/49%7]), NoNotes: true}
		for _, l.Kind = range []Kind{Forest, Box, Trend, Heatmap, Means} {
			figure, err := Draw(display.Result(example.Contrasts()), l, phrase.Style{Display: display, Sort: i >= 343})
			if err != nil {
				continue
			}
			rows := 0
			for _, plot := range figure.Plots {
				rows += placesIn(plot)
			}
			if drawn++; rows != len(example.Contrasts().Rows) {
				t.Fatalf("%+v has %d rows", l, rows)
			}
		}
	}
	if drawn < 500 {
		t.Errorf("only %d layouts were drawn", drawn)
	}
}

// placesIn counts the different places at which a plot has a value.
func placesIn(plot chart.Plot) int {
	places := map[string]bool{}
	add := func(key ...any) { places[fmt.Sprintln(key...)] = true }
	switch p := plot.(type) {
	case chart.Forest:
		each(p.Panels, func(panel int, row chart.Interval) { add(panel, row.Label) })
	case chart.Spread:
		each(p.Panels, func(panel int, row chart.Sample) { add(panel, row.Label) })
	case chart.Shift:
		each(p.Panels, func(panel int, row chart.Pair) { add(panel, row.Label) })
	case chart.Profile:
		each(p.Panels, func(panel int, row chart.Means) {
			for series, value := range row.Values {
				if row.Name != "clin" && phrase.Finite(value) {
					add(panel, row.Label, series)
				}
			}
		})
	case chart.Trend:
		each(p.Panels, func(panel int, line chart.Line) {
			for _, point := range line.Points {
				add(panel, line.Series, point.X)
			}
		})
	case chart.Heatmap:
		for _, square := range p.Squares {
			add(p.Rows[square.Row], p.Columns[square.Column])
		}
	}
	return len(places)
}

func each[T any](panels []chart.Panel[T], visit func(panel int, row T)) {
	for i, panel := range panels {
		for _, row := range panel.Rows {
			visit(i, row)
		}
	}
}
