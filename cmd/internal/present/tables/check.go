package tables

import (
	"fmt"
	"slices"
	"strings"

	"ceteris/cmd/internal/list"
	"ceteris/cmd/internal/present/phrase"
	"ceteris/cmd/internal/present/view"
	"ceteris/cmd/internal/render"
	"ceteris/query"
	"ceteris/query/audit"
	"ceteris/store/record"
)

// Conditions that look alike share a grid, and people are shown this many different ones.
const gridsShown = 6

// A grid with more positions than this is no longer compact, and is not drawn.
const largestGrid = 5000

func hasGap(c *cell) bool { return c.Scores == 0 || c.Failed > 0 || c.Missing > 0 }

func status(c *cell) render.Cell {
	switch {
	case c.Scores == 0:
		return render.Cell{Text: "not run", Tone: render.Bad}
	case hasGap(c):
		gaps := slices.Concat(list.When(c.Failed > 0, phrase.Whole(c.Failed)+" failed"),
			list.When(c.Missing > 0, phrase.Whole(c.Missing)+" missing"))
		return render.Cell{Text: strings.Join(gaps, ", "), Tone: render.Bad}
	}
	return render.Cell{Text: "ok", Tone: render.Quiet}
}

// Grids draws each different pattern of gaps once, those with gaps first.
func Grids(cells []*cell) []render.Block {
	all := list.GroupBy(cells, func(c *cell) [2]string { return [2]string{c.Metric, view.CellCondition(c)} })
	withGaps := func(grid []*cell) bool { return slices.ContainsFunc(grid, hasGap) }
	all = append(list.Filter(all, withGaps), list.Filter(all, func(grid []*cell) bool { return !withGaps(grid) })...)
	patterns := list.GroupBy(all, func(grid []*cell) string {
		return strings.Join(list.Map(grid, func(c *cell) string {
			return fmt.Sprintf("%#v%s", c.Model, status(c).Text)
		}), "")
	})
	var blocks []render.Block
	for _, alike := range patterns[:min(len(patterns), gridsShown)] {
		family := func(c *cell) string { return c.Family }
		variant := func(c *cell) [2]string { return [2]string{c.Strategy, c.NoiseBlock} }
		if families, variants := len(list.Distinct(alike[0], family)),
			len(list.Distinct(alike[0], variant)); families*variants > largestGrid {
			blocks = append(blocks, render.Paragraph(
				fmt.Sprintf("Too large to draw: %s by %s. If that is more than you ran, a column has the wrong role.",
					record.Count(families, "family"), record.Count(variants, "strategy"))))
			continue
		}
		t := gridTable(alike[0])
		t.Title = "Scores of " + gridTitle(list.Map(alike, func(grid []*cell) *cell { return grid[0] }))
		blocks = append(blocks, t)
	}
	if len(patterns) > gridsShown {
		rest := slices.Concat(patterns[gridsShown:]...)
		blocks = append(blocks, render.Paragraph(
			fmt.Sprintf("Not shown: %s, %s with gaps. The cells command counts the gaps in every cell.",
				record.Count(len(rest), "more grid"), phrase.Whole(len(list.Filter(rest, withGaps))))))
	}
	return blocks
}

// gridTitle names the metrics and conditions that share a grid, given a cell of each.
func gridTitle(cells []*cell) string {
	places := func(cells []*cell) string {
		if len(cells) > 2 {
			return fmt.Sprintf("%s and %s", phrase.ConditionName(cells[0].Condition),
				record.Count(len(cells)-1, "more condition"))
		}
		return list.Join(" and ", list.Map(cells, view.CellCondition)...)
	}
	return strings.Join(list.Map(list.GroupBy(list.GroupBy(cells, view.CellMetric), places),
		func(metrics [][]*cell) string {
			return list.Join(" at ", record.List(list.Map(metrics,
				func(cells []*cell) string { return cells[0].Metric }),
				6),
				places(metrics[0]))
		}), "; ")
}

// gridTable crosses families with strategies, whichever way round is narrower.
func gridTable(cells []*cell) render.Table {
	variants := phrase.Without(phrase.ModelRoles(cells, view.CellModel), string(query.Families))
	if len(variants) == 0 {
		variants = []phrase.Role[*cell]{{Head: string(query.Strategies),
			Of: func(c *cell) string { return c.Strategy }}}
	}
	down := phrase.Role[*cell]{Head: variants[0].Head, Of: func(c *cell) string {
		if len(variants) > 1 && c.NoiseBlock == record.NoNoise {
			return c.Strategy
		}
		return phrase.Name(variants, c)
	}}
	across := phrase.Role[*cell]{Head: string(query.Families), Of: func(c *cell) string { return c.Family }}
	span := func(r phrase.Role[*cell]) int { return len(strings.Join(list.Distinct(cells, r.Of), "    ")) }
	if span(down) <= span(across) {
		down, across = across, down
	}
	columns := []Column[[]*cell]{Label(down.Head, func(row []*cell) string { return down.Of(row[0]) })}
	heads := list.Distinct(cells, across.Of)
	for _, head := range heads {
		columns = append(columns, Column[[]*cell]{render.Column{
			Head: list.Either(len(heads) == 1 && head == record.DefaultLabel, "status", head),
		}, func(row []*cell) render.Cell {
			if i := slices.IndexFunc(row, func(c *cell) bool { return across.Of(c) == head }); i >= 0 {
				return status(row[i])
			}
			return render.Cell{}
		}})
	}
	return Layout[[]*cell]{Columns: columns}.Table("", "", list.GroupBy(cells, down.Of))
}

// Coverage says which design checks the data allowed.
func Coverage(c audit.Coverage) render.Table {
	type check struct {
		claim    string
		evidence audit.Cases
		needs    string
	}
	checks := append([]check{
		{"same evaluation cases", c.Cases, "case ids, or a cases fingerprint"},
		{"same outcomes", c.Truth, "predictions with their truth"},
		{"same training cases", c.Training, "memberships, or a train_cases fingerprint"},
		{"same blocks in each strategy", c.Blocks, "a blocks column"},
		{"no test case used in fitting", c.Leakage, "memberships"},
	}, list.When(len(c.Held) > 0,
		check{claim: "same " + strings.Join(c.Held, ", ") + ", where recorded", evidence: audit.Verified})...)
	return Layout[check]{Columns: []Column[check]{
		Label("design check", func(c check) string { return c.claim }),
		{render.Column{Head: "evidence"}, func(c check) render.Cell {
			if c.evidence == audit.Verified {
				return render.Cell{Text: string(c.evidence), Tone: render.Good}
			}
			return render.Cell{Text: string(c.evidence), Tone: render.Quiet}
		}},
		Label("to verify it, record", func(c check) string {
			return list.Either(c.evidence == audit.Verified, "", c.needs)
		}),
	}}.Table("", "", checks)
}
