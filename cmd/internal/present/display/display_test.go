package display_test

import (
	"fmt"
	"image/color"
	"reflect"
	"strings"
	"testing"

	"ceteris/cmd/internal/list"
	"ceteris/cmd/internal/present/display"
	"ceteris/cmd/internal/present/internal/example"
	"ceteris/query"
	"ceteris/store/advice"
)

func TestACopyHasTheNamesAndOrderOfTheFileAndThenOfTheFlags(t *testing.T) {
	f := example.Display(t, "strategy,late,Late fusion,,", "strategy,clin,Clinical,,", "n,,Size,,", "n,200.0,large,,",
		"Metric,Brier,Brier score,,")
	asked := func() *query.Comparisons {
		c := example.Contrasts()
		c.Order = query.Order{"family": {"rf", "lm"}, "strategy": {"early", "late"}}
		return c
	}
	stored := asked()
	got := list.Map(f.Comparisons(stored).Rows[:5], func(e query.Estimate) string {
		return fmt.Sprintf("%s %s %s-%s %+.2f", e.Metric, e.Condition, e.Model, e.Baseline, e.Estimate)
	})
	want := []string{
		"Brier score Size=large rf/Late fusion-Clinical -0.02", "Brier score Size=large rf/early-Clinical -0.01",
		"Brier score Size=large lm/Late fusion-Clinical -0.02", "Brier score Size=large lm/early-Clinical -0.01",
		"Brier score Size=50 rf/Late fusion-Clinical -0.04",
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if !reflect.DeepEqual(stored, asked()) {
		t.Error("the result itself was changed")
	}
}

func TestNotesNameModelsAsTheTableDoesButFlagsDoNot(t *testing.T) {
	c := example.Contrasts()
	c.Rows[0].Caveats = []query.Caveat{{Note: advice.Textf("%s is odd. Use %s.", c.Rows[0].Model,
		advice.Failed.To("lm/early"))}}
	shown := example.Display(t, "family,lm,Linear,,", "strategy,early,Early,,").Comparisons(c)
	got := shown.Rows[0].Caveats[0].Note.Spelled(advice.AsFlags)
	if got != "Linear/Early is odd. Use --failed lm/early." {
		t.Error(got)
	}
}

func TestAClassTakesItsOwnColourOrItsFirstMembers(t *testing.T) {
	f := example.Display(t, "strategy,clin,,Reference,#666", "strategy,early,,Fused,navy", "strategy,late,,Fused,",
		"class,Fused,Integrated,,#010203")
	if got, want := f.Classes(), []string{"Integrated", "Reference"}; !reflect.DeepEqual(got, want) {
		t.Errorf("the classes are %v, want %v", got, want)
	}
	for _, c := range []struct {
		name, label string
		want        color.NRGBA
	}{
		{"class", "Reference", color.NRGBA{0x66, 0x66, 0x66, 0xff}},
		{"class", "Integrated", color.NRGBA{1, 2, 3, 0xff}},
		{"strategy", "early", color.NRGBA{0, 0, 0x80, 0xff}}, {"strategy", "late", color.NRGBA{}},
	} {
		if got := f.Colour(c.name, c.label); got != c.want {
			t.Errorf("%s is %v, want %v", c.label, got, c.want)
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	for _, text := range []string{
		"\ufeffName;Label;Show;Colour\r\nstrategy;clin;Clinical;\r\n;;;\r\n",
		"\"\",\"name\",\"label\",\"show\",\"color\"\n" +
			"\"1\",\"strategy\",\"clin\",\"Clinical\",NA\n\"2\",\"n\",NA,\"Size\",NA\n",
		"show\tname\tlabel\n Clinical \tStrategy\tclin",
	} {
		f, err := display.Parse("names.csv", strings.NewReader(text))
		if err == nil {
			err = f.Bind(example.Vocabulary())
		}
		if err != nil || f.Label("strategy", "clin") != "Clinical" {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestAFaultIsNamedWithItsLine(t *testing.T) {
	const header = "name,label,show,class,color\n"
	for text, want := range map[string]string{
		header +
			"strategy,erly,Early,,\n": `line 2: the benchmark has no strategy "erly"; the nearest is early`,
		header + "stratgy,early,Early,,\n":                      "the nearest is strategy",
		header + "n,50,,,\nn,50.0,,,\n":                         "line 3: n 50 is on line 2 too",
		header + "strategy,early,late,,\n":                      `early and late would both be shown as "late"`,
		header + "n,,family,,\n":                                `n and family would both be shown as "family"`,
		header + "n,,Size,,red\n":                               "needs a label",
		header + "class,Fused,,,\n":                             `no row has the class "Fused"`,
		header + "family,lm,,,\"red\"\" onload=\"\"alert()\"\n": "is not a colour",
		"name,label,shwo\nn,,Size\n":                            `no column "shwo"`,
		"name,show\nn,Size\n":                                   "the column label is missing",
		"":                                                      "empty",
	} {
		f, err := display.Parse("names.csv", strings.NewReader(text))
		if err == nil {
			err = f.Bind(example.Vocabulary())
		}
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "names.csv") {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}
