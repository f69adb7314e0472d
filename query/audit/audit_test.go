package audit_test

import (
	"fmt"
	"math"
	"testing"

	"ceteris/query/audit"
	"ceteris/query/contrast"
	"ceteris/query/grid"
	"ceteris/query/internal/gridtest"
	"ceteris/store/record"
)

func recorded(e record.Evidence, scores []gridtest.Score) []gridtest.Score {
	for i := range scores {
		scores[i].Evidence = e
	}
	return scores
}

func gridsOf(t *testing.T, cells ...[]gridtest.Score) []*grid.Grid {
	t.Helper()
	d, err := gridtest.New(cells...).Design(grid.Selection{})
	if err != nil {
		t.Fatal(err)
	}
	return gridtest.Grids(d)
}

func TestRules(t *testing.T) {
	cell := func(model string, values ...float64) []gridtest.Score { return gridtest.ScoresOf("", model, values...) }
	type cells = [][]gridtest.Score
	metres := record.NewHeld(map[string]string{record.Units: "m"})
	feet := record.NewHeld(map[string]string{record.Units: "ft"})
	for name, c := range map[string]struct {
		cells   cells
		options audit.Options
		want    string // the counts and the remedies, or the evidence of a grid that passes
	}{
		"sound": {cells: cells{cell("a", 1, 2), cell("b", 3, 4)}, want: "unverified"},
		"missing": {cells: cells{
			cell("a", 1, 2), cell("b", 3),
		}, want: "map[missing_score:1] [{strategy [a]} {drop_incomplete [replicates]}]"},
		"failed": {cells: cells{
			cell("a", 1, 2), cell("b", 3, math.NaN()),
		}, want: "map[failed_score:1] [{strategy [a]} {drop_incomplete [replicates]}]"},
		"dropped": {cells: cells{
			cell("a", 1, 2), cell("b", 3),
		}, options: audit.Options{Drop: audit.Replicates}, want: "unverified"},
		"never run": {
			cells:   cells{cell("f/a", 1), cell("f/b", 1), cell("g/a", 1)},
			options: audit.Options{Drop: audit.Replicates},
			want:    "map[missing_cell:1] [{family [f]} {strategy [a]}]",
		},
		"same fingerprints": {
			cells: cells{recorded(record.Evidence{Fingerprint: "x"},
				cell("a", 1)), recorded(record.Evidence{Fingerprint: "x"}, cell("b", 2))},
			want: "verified",
		},
		"other fingerprints": {
			cells: cells{recorded(record.Evidence{Fingerprint: "x"},
				cell("a", 1)), recorded(record.Evidence{Fingerprint: "y"}, cell("b", 2))},
			want: "map[case_mismatch:1] [{strategy [a]}]",
		},
		"a blank disagrees with nothing": {
			cells: cells{recorded(record.Evidence{Fingerprint: "x"}, cell("a", 1)), cell("b", 2)}, want: "partial",
		},
		"cases required": {
			cells:   cells{recorded(record.Evidence{Fingerprint: "x"}, cell("a", 1)), cell("b", 2)},
			options: audit.Options{RequireCases: true},
			want:    "map[cases_unverified:1] [{strategy [a]}]",
		},
		"other units": {
			cells: cells{recorded(record.Evidence{Held: metres}, cell("a", 1)), recorded(record.Evidence{Held: feet},
				cell("b", 2))},
			want: "map[held_mismatch:1] [{strategy [a]}]",
		},
	} {
		g := gridsOf(t, c.cells...)[0]
		var got string
		if m, findings := audit.Grid(g, c.options); findings == nil {
			got = string(audit.CasesOf([]*audit.Column{&m.Columns[0], &m.Columns[1]}))
		} else if r := audit.Refuse([]*audit.Findings{findings}, audit.Scope{Labels: g.Design.Selected}, 5); m == nil {
			got = fmt.Sprint(r.Counts, " ", r.Remedies)
		}
		if got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestJoinsNeedEveryLevelInTheSameUnits(t *testing.T) {
	in := func(units, condition string) []gridtest.Score {
		return recorded(record.Evidence{Held: record.NewHeld(map[string]string{record.Units: units})},
			gridtest.ScoresOf(condition, "a", 1))
	}
	for want, cells := range map[string][][]gridtest.Score{
		"":                        {in("m", "n=1 s=x"), in("m", "n=2 s=x"), in("ft", "n=1 s=y"), in("ft", "n=2 s=y")},
		"map[held_mismatch:1] []": {in("m", "n=1"), in("ft", "n=2")},
		"map[missing_cell:1] [{where [s!=y]}] n=2": {in("m", "n=1 s=x"), in("m", "n=2 s=x"), in("m", "n=1 s=y")},
	} {
		var matrices []*audit.Matrix
		var rows []contrast.Contrast
		for i, g := range gridsOf(t, cells...) {
			m, _ := audit.Grid(g, audit.Options{})
			matrices = append(matrices, m)
			rows = contrast.In(rows, i, g.Condition, []contrast.Contrast{{Parts: make([]contrast.Difference, 1)}})
		}
		joins, got := audit.Joins{Limit: 5}, ""
		joins.Check(matrices, rows, contrast.Gather(rows, contrast.Dimension{Axis: "n", Levels: []string{"1", "2"}}))
		if r := joins.Refusal("n"); r != nil {
			if got = fmt.Sprint(r.Counts, " ", r.Remedies); r.Counts[audit.MissingCell] > 0 {
				got += " n=" + r.Findings[0].Condition.Value("n")
			}
		}
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
