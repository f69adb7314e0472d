package tables

import (
	"math"
	"slices"
	"strings"
	"testing"

	"ceteris/cmd/internal/list"
	"ceteris/cmd/internal/present/internal/example"
	"ceteris/cmd/internal/present/phrase"
	"ceteris/cmd/internal/present/view"
	"ceteris/cmd/internal/render"
	"ceteris/query"
)

// lines is a table's heads and then its rows, with bars between the cells.
func lines(block render.Block) []string {
	t := block.(render.Table)
	heads := strings.Join(list.Map(t.Columns, func(c render.Column) string { return c.Head }), " | ")
	return append([]string{heads}, list.Map(t.Rows, func(row render.Row) string {
		return strings.Join(list.Map(row.Cells, func(c render.Cell) string { return c.Text }), " | ")
	})...)
}

func begins(t *testing.T, block render.Block, want ...string) {
	t.Helper()
	if got := lines(block); len(got) < len(want) || !slices.Equal(got[:len(want)], want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func widened(t *testing.T, result any, name string, style phrase.Style) []render.Block {
	t.Helper()
	style.Decimals = new(2)
	blocks, err := Wide(style.Display.Result(result), name, style)
	if err != nil {
		t.Fatal(err)
	}
	return blocks
}

func TestTheMainTableHasEachMetricsMeanSDAndInterval(t *testing.T) {
	blocks := widened(t, example.Cells(), "metric", phrase.Style{Sort: true})
	begins(t, blocks[0],
		"n | family | strategy | auc: mean | auc: SD | auc: interval | brier: mean | brier: SD | brier: interval",
		"50 | rf | late | 0.72 | 0.01 | [0.70, 0.74] | 0.17 | 0.01 | [0.15, 0.19]",
		"50 | lm | early | 0.70 | 0.01 | [0.68, 0.72] | 0.22 | 0.01 | [0.20, 0.24]")
	const title = "auc (higher is better) and brier (lower is better): each model's mean"
	if got := blocks[0].(render.Table).Title; len(blocks) != 1 || got != title {
		t.Errorf("%d tables, the first called %q", len(blocks), got)
	}
}

func TestColumnsHaveTheNamesAndOrderOfTheDisplayFile(t *testing.T) {
	style := phrase.Style{Display: example.Display(t, "n,,Size,,", "n,200,large,,", "strategy,late,Late,,")}
	begins(t, widened(t, example.Contrasts(), "n", style)[1], "family | strategy | Size = large | Size = 50",
		"lm | Late | −0.02 [−0.22, 0.18] ○ | −0.02 [−0.22, 0.18] ○",
		"lm | early | −0.01 [−0.21, 0.19] ○ | 0.02 [−0.18, 0.22] ○")
}

func TestAWideRowIsSortedByItsMeanAndKeepsToItsCondition(t *testing.T) {
	got := lines(widened(t, example.Cells(), "family", phrase.Style{Sort: true, SortBy: "brier"})[0])
	keys := list.Map(got[1:], func(line string) string { return strings.Join(strings.Split(line, " | ")[:2], " ") })
	if keys[0] != "50 late" || !slices.Equal(keys[3:], []string{"200 late", "200 early", "200 clin"}) {
		t.Errorf("the rows are %q", keys)
	}
}

func TestACellWithNoMeanIsSortedLastAndLeftBlank(t *testing.T) {
	c, style, none := example.Cells(), phrase.Style{Sort: true, Decimals: new(2)}, math.NaN()
	c.Rows = c.Rows[:3]
	c.Rows[1] = query.CellSummary{
		Group: c.Rows[1].Group, Model: c.Rows[1].Model, Missing: 4, Mean: none, SD: none, MCSE: none, ConfLow: none,
		ConfHigh: none,
	}
	c = view.SortedCells(c, style)
	table := Cells(c, list.Pointers(c.Rows), nil, style)
	begins(t, table, "family | strategy | replicates | scores | missing | mean | SD | MC SE | interval",
		"lm | late | 4 | 4 |  | 0.65 | 0.01 | 0.01 | [0.63, 0.67]",
		"lm | clin | 4 | 4 |  | 0.60 | 0.01 | 0.01 | [0.58, 0.62]",
		"lm | early | 0 | 0 | 4 |  |  |  | ")
	if !slices.Equal(table.Rows[2].Notes, []string{"This cell was never run."}) || len(table.Remarks) != 1 {
		t.Errorf("the notes are %q, and the remarks %q", table.Rows[2].Notes, table.Remarks)
	}
}

func TestAdviceIsGivenOnce(t *testing.T) {
	brief := adviseOnce()
	got := list.Map([]string{"A is odd. Check it.", "B is odd. Check it.", "A is odd. Check it."}, brief)
	if want := []string{"A is odd. Check it.", "B is odd.", "A is odd. Check it."}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
