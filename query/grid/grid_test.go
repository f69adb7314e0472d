package grid_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"ceteris/query/contrast"
	"ceteris/query/grid"
	"ceteris/query/internal/gridtest"
)

var nan = math.NaN()

// drawn is each grid as "condition replicates strategy=scores ...".
func drawn(d *grid.Design) string {
	var lines []string
	for _, g := range gridtest.Grids(d) {
		words := []string{g.Condition.String()}
		for _, r := range g.Replicates {
			words = append(words, r.Label)
		}
		for _, c := range g.Cells {
			words = append(words, fmt.Sprint(c.Strategy, "=", g.Dense(c)))
		}
		lines = append(lines, strings.TrimSpace(strings.Join(words, " ")))
	}
	return strings.Join(lines, "; ")
}

func sizes() *gridtest.Study {
	return gridtest.New(
		gridtest.ScoresOf("n=200", "a", 5, 6), gridtest.ScoresOf("n=200", "b", 7),
		gridtest.ScoresOf("n=50", "a", 1, 2), gridtest.ScoresOf("n=50", "b", 3, nan))
}

func TestSelectionsJoinCellsOnReplicates(t *testing.T) {
	for clause, want := range map[string]string{
		"n!=200":       "n=50 1 2 a=[1 2] b=[3 NaN]",
		"n>50":         "n=200 1 2 a=[5 6] b=[7 NaN]",
		"n>=50":        "n=50 1 2 a=[1 2] b=[3 NaN]; n=200 1 2 a=[5 6] b=[7 NaN]",
		"n < 1e2":      "n=50 1 2 a=[1 2] b=[3 NaN]",
		"n<=50":        "n=50 1 2 a=[1 2] b=[3 NaN]",
		"replicate>1":  "n=50 2 a=[2] b=[NaN]; n=200 2 a=[6] b=[NaN]",
		"strategy=b":   "n=50 1 2 b=[3 NaN]; n=200 1 b=[7]",
		"replicate!=2": "n=50 1 a=[1] b=[3]; n=200 1 a=[5] b=[7]",
	} {
		d, err := sizes().Design(grid.Selection{Where: []string{clause}})
		if err != nil {
			t.Fatalf("%s: %v", clause, err)
		}
		if got := drawn(d); got != want {
			t.Errorf("%s gives %s, want %s", clause, got, want)
		}
	}
}

func TestReplicatesSortNaturally(t *testing.T) {
	d, _ := gridtest.New(gridtest.ScoresOf("", "a", 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11)).
		Design(grid.Selection{Where: []string{"replicate>8"}})
	if got := drawn(d); got != "9 10 11 a=[9 10 11]" {
		t.Errorf("got %s", got)
	}
}

func TestByMakesAConditionOfEachReplicate(t *testing.T) {
	d, _ := sizes().Design(grid.Selection{Where: []string{"n=50"}, By: []string{"replicate"}})
	if got, want := drawn(d), "n=50, replicate=1 1 a=[1] b=[3]; n=50, replicate=2 2 a=[2] b=[NaN]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestBadClausesAreNamed(t *testing.T) {
	study := gridtest.New(gridtest.ScoresOf("n=50 from=sim", "a", 1), gridtest.ScoresOf("n=all from=real", "a", 1))
	for clause, words := range map[string]string{
		"n>10": `n "all" is no number`, "n>ten": `"ten" is no number`, "n": "NAME=VALUE", "n=7": "choose from: 50, all",
		"size>1": "no such name", "strategy<3": `strategy "a" is no number`,
	} {
		if _, err := study.Design(grid.Selection{Where: []string{clause}}); err == nil ||
			!strings.Contains(err.Error(), words) {
			t.Errorf("%s: got %v, want %q", clause, err, words)
		}
	}
	for _, other := range []string{"n!=all", "from=sim"} {
		if _, err := study.Design(grid.Selection{Where: []string{"n>10", other}}); err != nil {
			t.Errorf("with %s, the label that is no number is not in question: %v", other, err)
		}
	}
}

func TestFallbackFillsOnlyFailedFits(t *testing.T) {
	study := gridtest.New(gridtest.ScoresOf("", "a", 1, 2, nan, 4), gridtest.ScoresOf("", "b", 5, nan, nan),
		gridtest.ScoresOf("", "c", nan, 8, 9, 10))
	for want, fallback := range map[string]grid.Fallback{
		"1 2 3 4 b=[5 2 NaN NaN] c=[1 8 9 10]": {Axis: contrast.Strategies, Label: "a"},
		"1 2 3 4 b=[5 0 0 NaN] c=[0 8 9 10]":   {Value: 0},
	} {
		d, _ := study.Design(grid.Selection{Strategies: []string{"b", "c"}})
		if d.Fallback = &fallback; drawn(d) != want {
			t.Errorf("%+v gives %s, want %s", fallback, drawn(d), want)
		}
	}
}
