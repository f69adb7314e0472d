package contrast

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"ceteris/store/record"
)

func model(family, strategy, noise string) record.Model {
	return record.Model{Family: family, Strategy: strategy, NoiseBlock: noise}
}

// written is contrasts as sums of cells, each followed by @ and its condition's index.
func written(all ...Contrast) string {
	var rows []string
	for _, c := range all {
		var terms []string
		for _, part := range c.Parts {
			for _, t := range part.Net() {
				terms = append(terms, fmt.Sprintf("%+.3g %s%s%s@%d", t.Weight, t.Family, t.Strategy,
					strings.TrimSuffix(t.NoiseBlock, "none"), part.Condition))
			}
		}
		rows = append(rows, strings.Join(terms, " "))
	}
	return strings.Join(rows, "; ")
}

func TestWeights(t *testing.T) {
	models := func(all ...record.Model) func(func(record.Model) bool) { return slices.Values(all) }
	fe, ge, noisy := model("f", "e", "none"), model("g", "e", "none"), model("f", "e", "Z")
	against := Reference{Axis: Strategies, Labels: []string{"a"}}
	singles := Groups{Strategies, map[string][]string{"s": {"a", "b"}}}

	var sizes []Contrast
	for i, n := range []string{"10", "20", "40"} {
		sizes = In(sizes, i, record.Condition{{Name: "n", Value: n}}, Against(models(fe), against))
	}
	set := Gather(sizes, Dimension{"n", []string{"10", "20", "40"}})[0]

	for want, got := range map[string][]Contrast{
		"+1 fe@0 -1 fa@0; +1 ge@0 -1 ga@0": Against(models(fe, ge), against),
		"+1 ge@0 -1 fe@0":                  Against(models(ge), Reference{Axis: Families, Labels: []string{"f"}}),
		"+1 fe@0 -0.5 fa@0 -0.5 fb@0": Against(models(fe),
			Reference{Axis: Strategies, Labels: []string{"s"}, Groups: singles}),
		"+1 fe@0 -1 fa@0 +1 fe@0 -1 fb@0": Against(models(fe),
			Reference{Axis: Strategies, Labels: []string{"a", "b"}, Best: true}),
		"+1 feZ@0 -1 faZ@0": Against(models(noisy), against),
		"+1 feZ@0 -1 fa@0": Against(models(noisy),
			Reference{Axis: Strategies, Labels: []string{"a"}, Clean: []string{"a"}}),
		"+1 feZ@0 -1 fe@0": Penalties(models(noisy), Groups{}),
		"+1 ge@0 -1 ga@0 -1 fe@0 +1 fa@0": Interactions(Along(Against(models(fe, ge), against), Families,
			[]string{"g", "f"}), Families),
		"+1 fe@0 -1 ga@0":                   Path{fe, model("g", "a", "none")}.Parts(false, Groups{}),
		"+1 fe@0 -1 fa@0; +1 fa@0 -1 ga@0":  Path{fe, model("g", "a", "none")}.Parts(true, Groups{})[1:],
		"+1 fe@0 -1 fa@0 -1 fe@2 +1 fa@2":   set.Pairs(sizes)[1:2],
		"+1 fe@0 -1 ge@0; +1 fe@0 -1 feZ@0": Pairs([]record.Model{fe, ge, noisy}, AllCells)[:2],
		"+0.333 fe@0 -0.333 fa@0 +0.333 fe@1 -0.333 fa@1 +0.333 fe@2 -0.333 fa@2": {set.Average(sizes)},
		"-0.5 fe@0 +0.5 fa@0 +0 fe@1 -0 fa@1 +0.5 fe@2 -0.5 fa@2": {
			set.Trend(sizes, []float64{0, 1, 2}),
		},
	} {
		if written(got...) != want {
			t.Errorf("got %s, want %s", written(got...), want)
		}
	}
	if trend, average := set.Trend(sizes, []float64{0, 1, 2}), set.Average(sizes); trend.Directed ||
		!average.Directed || len(average.Condition) > 0 {
		t.Errorf("a trend has no better side, and an average has one and no level: %+v, %+v", trend, average)
	}
}

func TestGatherKeepsOtherFactorsApartAndNamesWhatIsMissing(t *testing.T) {
	var rows []Contrast
	for i, c := range [][2]string{{"2", "x"}, {"1", "x"}, {"1", "y"}, {"", "y"}} {
		condition := record.NewCondition(record.Factor{Name: "n", Value: c[0]}, record.Factor{Name: "s", Value: c[1]})
		rows = In(rows, i, condition, Penalties(slices.Values([]record.Model{model("f", "e", "Z")}), Groups{}))
	}
	var got []string
	for _, set := range Gather(rows, Dimension{"n", []string{"1", "2"}}) {
		got = append(got, fmt.Sprint(set.Rows))
		for keys := range set.Missing() {
			got = append(got, keys.Condition.String())
		}
	}
	if want := []string{"[1 0]", "[2]", "n=2, s=y"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
