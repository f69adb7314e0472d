package query

import (
	"math"
	"slices"

	"ceteris/query/audit"
	"ceteris/query/grid"
	"ceteris/query/infer"
	"ceteris/stats"
	"ceteris/store"
	"ceteris/store/record"
)

// Summarise describes what is stored. It compares nothing, so it shows gaps and never refuses.
func Summarise(s *store.Snapshot, q Question) (*Cells, error) {
	a, err := open(s, q, description)
	if err != nil {
		return nil, err
	}
	whole := a.wholeGrid(a.design.Selected.Strategies).need
	parts, err := survey(a, a.design.Conditions, func(c store.Condition) grid.Need {
		need := whole(c)
		if a.design.Selected.NoiseBlocks[0] != record.NoNoise {
			need.Layout = slices.DeleteFunc(need.Layout, func(l grid.Labels) bool {
				return slices.Contains(l.NoiseBlocks, record.NoNoise)
			})
		}
		return need
	}, func(g *grid.Grid) []CellSummary {
		rows := summarise(g)
		if q.MarkBest {
			a.markBest(g, rows)
		}
		return rows
	})
	return &Cells{Context: a.context, Rows: slices.Concat(parts...)}, err
}

// markBest says which cells may be best, unless the grid would be refused or is in doubt.
func (a *session) markBest(g *grid.Grid, rows []CellSummary) {
	matrix, findings := audit.Grid(g, a.audit)
	if findings != nil || len(rows) < 2 || len(rows) > maxRanked {
		return
	}
	engine, _ := infer.New([]*audit.Matrix{matrix}, a.Inference) // the default settings suit any matrix
	models := make([]record.Model, len(rows))
	for i := range rows {
		models[i] = rows[i].Model
	}
	ranking := engine.Rank(0, models, AllCells)
	if ranking.Replicates < 2 || len(ranking.Withheld()) > 0 {
		return
	}
	for _, entry := range ranking.Entries {
		row := &rows[g.Index(entry.Model)]
		row.Judged, row.MayBeBest = true, entry.MayBeBest
	}
}

// Check audits every family with every strategy, and the grid of the penalties.
func Check(s *store.Snapshot, q Question) (*Checked, error) {
	a, err := open(s, q, checkOnly)
	if err != nil {
		return nil, err
	}
	return a.check(a.wholeGrid(a.design.Selected.Strategies))
}

// wholeGrid is the selected families with some strategies, and with the noise blocks that the penalties need.
func (a *session) wholeGrid(strategies []string) extent {
	noisy := a.noisyLabels()
	clean := grid.Labels{Families: noisy.Families, Strategies: strategies, NoiseBlocks: []string{record.NoNoise}}
	return extent{
		func(c store.Condition) grid.Need {
			levels := grid.Labels{Families: noisy.Families, Strategies: noisy.Strategies, NoiseBlocks: a.design.Levels(c)}
			return grid.Need{Layout: slices.Concat(a.design.Cross(clean), a.design.Cross(levels))}
		},
		audit.Scope{
			Labels: grid.Labels{Families: clean.Families, Strategies: strategies, NoiseBlocks: noisy.NoiseBlocks},
		},
	}
}

func (a *session) check(x extent) (*Checked, error) {
	type part struct {
		rows  []CellSummary
		gaps  []Gaps
		tally audit.Tally
	}
	parts, refusal, err := inspect(a, x, func(g *grid.Grid, m *audit.Matrix) part {
		p := part{rows: summarise(g), gaps: gapsIn(m)}
		for _, c := range g.Cells {
			p.tally.Add(audit.TallyOf(g, c))
		}
		return p
	})
	checked := &Checked{Cells: Cells{Context: a.context}, Refusal: refusal}
	var tally audit.Tally
	for _, p := range parts {
		checked.Rows, checked.Gaps = append(checked.Rows, p.rows...), append(checked.Gaps, p.gaps...)
		tally.Add(p.tally)
	}
	checked.Coverage = tally.Coverage()
	return checked, err
}

// summarise lists the cells that were never run too, unless they would swamp those that were.
func summarise(g *grid.Grid) []CellSummary {
	cells := slices.Clone(g.Cells)
	if g.Layout.Size() <= 10*len(cells)+100 {
		for m := range g.Layout.Models() {
			if g.Cell(m) == nil {
				cells = append(cells, &grid.Cell{Model: m})
			}
		}
		slices.SortFunc(cells, func(a, b *grid.Cell) int { return a.Compare(b.Model) })
	}
	group := Group{Metric: g.Metric.Name, Better: g.Metric.Better, Units: audit.Units(g), Condition: g.Condition}
	rows := make([]CellSummary, len(cells))
	for i, c := range cells {
		rows[i] = CellSummary{Group: group, Model: c.Model, Scores: len(c.At), Failed: audit.Failures(c) +
			len(c.Substituted), Missing: len(g.Splits) - len(c.At)}
		var means []float64
		for first, end := 0, 0; first < len(c.At); first = end {
			r := g.Replicates[g.Splits[c.At[first]].Replicate]
			for end < len(c.At) && int(c.At[end]) < r.End {
				end++
			}
			rows[i].Replicates++
			if values := c.Values[first:end]; len(values) == r.End-r.First && !slices.ContainsFunc(values,
				math.IsNaN) &&
				!slices.ContainsFunc(c.Substituted, func(split int32) bool {
					return r.First <= int(split) && int(split) < r.End
				}) {
				means = append(means, stats.Mean(values))
			}
		}
		rows[i].Values = means
		rows[i].Complete, rows[i].Mean, rows[i].SD = len(means), stats.Mean(means), stats.SD(means)
		rows[i].MCSE = rows[i].SD / math.Sqrt(float64(len(means)))
	}
	return rows
}
