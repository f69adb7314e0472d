package infer

import (
	"math"
	"slices"
	"testing"

	"ceteris/query/audit"
	"ceteris/query/contrast"
	"ceteris/query/grid"
	"ceteris/query/internal/gridtest"
	"ceteris/store/record"
)

// Expected values are from R 4.2.2: t.test, p.adjust, and the guard's formula with pt.

var usual = Settings{Method: T, Adjust: Holm, Confidence: 0.95, Resamples: 999}

func engineOf(t *testing.T, s Settings, cells ...[]gridtest.Score) (*Engine, []contrast.Contrast) {
	t.Helper()
	d, err := gridtest.New(cells...).Design(grid.Selection{})
	if err != nil {
		t.Fatal(err)
	}
	others := grid.Layout{d.Selected.With(contrast.Strategies, d.Selected.Strategies[1:])}
	var matrices []*audit.Matrix
	var rows []contrast.Contrast
	for i, g := range gridtest.Grids(d) {
		m, _ := audit.Grid(g, audit.Options{Drop: audit.Replicates})
		against := contrast.Against(others.Models(),
			contrast.Reference{Axis: contrast.Strategies, Labels: []string{"a"}})
		matrices, rows = append(matrices, m), contrast.In(rows, i, g.Condition, against)
	}
	e, err := New(matrices, s)
	if err != nil {
		t.Fatal(err)
	}
	return e, rows
}

// against compares each other strategy with a.
func against(t *testing.T, s Settings, cells ...[]gridtest.Score) []Estimate {
	t.Helper()
	e, contrasts := engineOf(t, s, cells...)
	rows, err := e.Family(contrasts)
	if err != nil {
		t.Fatal(err)
	}
	return rows
}

func near(t *testing.T, name string, got, want float64) {
	t.Helper()
	if !(math.Abs(got-want) <= 1e-9*math.Abs(want)) {
		t.Errorf("%s is %v, want %v", name, got, want)
	}
}

var (
	a = gridtest.ScoresOf("", "a", 10, 12, 9, 14, 11, 13)
	b = gridtest.ScoresOf("", "b", 8, 11, 8, 10, 10, 11.5)
	c = gridtest.ScoresOf("", "c", 7, 9, 6.5, 11, 8, 13.5) // its gain has a long tail toward harm
)

func TestAFamilyIsGuardedAndThenAdjusted(t *testing.T) {
	rows := against(t, usual, a, b, c)
	near(t, "b's p", rows[0].PValue, 0.0146616900415)
	near(t, "b's adjusted p", rows[0].PAdjusted, 0.0293233800830)
	near(t, "c's p", rows[1].PValue, 0.00958152746183)
	near(t, "c's adjusted p", rows[1].PAdjusted, 0.0723692099634)
	near(t, "c's upper end", rows[1].ConfHigh, -0.861626902295)
	if rows[0].Verdict != Better || rows[1].Verdict != Inconclusive || rows[0].Tests != 2 {
		t.Errorf("got %+v", rows)
	}
	plain := usual
	plain.Adjust = NoAdjustment
	for _, row := range against(t, plain, a, b, c) {
		if row.PAdjusted != row.PValue || row.Verdict != Better {
			t.Errorf("unadjusted: %+v", row)
		}
	}
}

func shifted(model string, n int, shift float64) []gridtest.Score {
	values := make([]float64, n)
	for i := range values {
		values[i] = math.Sqrt(float64(i+2)) + shift
	}
	return gridtest.ScoresOf("", model, values...)
}

func TestConstantDifferencesAreJudgedByTheirSigns(t *testing.T) {
	s := usual
	s.Margins = map[string]Margin{"mse": {Size: 0.5}}
	for _, c := range []struct {
		n                 int
		shift             float64
		verdict, onMargin Verdict
	}{
		{10, -1, Better, NonInferior}, {10, 1, Worse, ExceedsMargin}, {10, 0.25, Worse, Equivalent},
		{10, 0.5, Worse, Inconclusive},
		{5, -1, NotTested, NonInferior}, {4, -1, NotTested, NotTested},
		{5, 0, Identical, Equivalent}, {4, 0, Identical, NotTested}, {1, 0, Identical, NotTested},
	} {
		row := against(t, s, shifted("a", c.n, 0), shifted("b", c.n, c.shift))[0]
		if row.Verdict != c.verdict || row.Margin.Verdict != c.onMargin || !math.IsNaN(row.PValue) {
			t.Errorf("%+v: got %s and %s, with p %v", c, row.Verdict, row.Margin.Verdict, row.PValue)
		}
		if c.shift != 0 {
			near(t, "the sign test", row.PAdjusted, 2*math.Pow(0.5, float64(c.n)))
		}
	}
}

func TestATestThatCannotRejectGivesNoVerdict(t *testing.T) {
	for adjust, want := range map[Adjustment]Verdict{
		Holm: NotTested, Bonferroni: NotTested, BenjaminiHochberg: Inconclusive, NoAdjustment: Better,
	} {
		s := usual
		s.Method, s.Adjust = Wilcoxon, adjust
		row := against(t, s, a, b, c)[0]
		near(t, "p", row.PValue, 2.0/64)
		if flagged := slices.ContainsFunc(row.Caveats, func(c Caveat) bool {
			return c.Code == CannotReject
		}); row.Verdict != want || flagged != (want == NotTested) {
			t.Errorf("%s: got %s with %v, want %s", adjust, row.Verdict, row.Caveats, want)
		}
	}
}

func TestADoubtTakesOnlyItsOwnRowOutOfTheFamily(t *testing.T) {
	copied := gridtest.ScoresOf("", "d", slices.Repeat([]float64{10.24318771}, 6)...)
	rows := against(t, usual, a, b, c, copied)
	near(t, "b's adjusted p", rows[0].PAdjusted, 0.0293233800830)
	if row := rows[2]; row.Verdict != NotTested || !math.IsNaN(row.ConfLow) ||
		!slices.Equal(row.Withheld(), []string{"copied_replicates"}) {
		t.Errorf("got %+v", row)
	}
	s := usual
	s.Accept = []Code{CopiedReplicates}
	if row := against(t, s, a, b, c, copied)[2]; row.Verdict == NotTested || row.Tests != 3 {
		t.Errorf("accepted: %+v", row)
	}
}

func TestAnAverageOverDisjointReplicatesHasWelchsVariance(t *testing.T) {
	at := func(condition, prefix string, scores []gridtest.Score) []gridtest.Score {
		scores = slices.Clone(scores)
		for i := range scores {
			scores[i].Condition, scores[i].Replicate = condition, prefix+scores[i].Replicate
		}
		return scores
	}
	e, rows := engineOf(t, usual, at("n=1", "", a), at("n=1", "", b),
		at("n=2", "x", gridtest.ScoresOf("", "a", 20, 22, 21, 25)),
		at("n=2", "x", gridtest.ScoresOf("", "b", 17, 17, 18.5, 19)))
	average := contrast.Gather(rows, contrast.Dimension{Axis: "n", Levels: []string{"1", "2"}})[0].Average(rows)
	got, err := e.Family([]contrast.Contrast{average})
	if err != nil || got[0].DF != 3 {
		t.Fatal(got, err)
	}
	near(t, "the average", got[0].Estimate, -2.9375)
	near(t, "its standard error", got[0].StdError, 0.477351634891)
}

func TestRankingKeepsWhatMayBeBest(t *testing.T) {
	e, _ := engineOf(t, usual, a, b, c)
	k := e.Rank(0, []record.Model{gridtest.Model("a"), gridtest.Model("b"), gridtest.Model("c")}, contrast.Strategies)
	var got []string
	for _, entry := range k.Entries {
		if entry.MayBeBest {
			got = append(got, entry.Strategy)
		}
	}
	if !slices.Equal(got, []string{"c", "b"}) { // b beats a with a one-sided p of 0.0073, under 0.05/2
		t.Errorf("%q may be best", got)
	}
}
