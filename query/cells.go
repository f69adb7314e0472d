package query

import (
	"cmp"
	"math"
	"slices"

	"ceteris/query/audit"
	"ceteris/query/grid"
	"ceteris/query/infer"
	"ceteris/query/setting"
	"ceteris/stats"
	"ceteris/store"
	"ceteris/store/advice"
	"ceteris/store/record"
)

// Summarise describes what is stored. Unless it scales the scores, it compares nothing, so it shows gaps and never
// refuses.
func Summarise(s *store.Snapshot, q Question) (*Cells, error) {
	if q.Settings[setting.Scale] != nil {
		return scaledCells(s, q)
	}
	for _, name := range []advice.Name{setting.OnFailure, setting.RequireCases} {
		if q.Settings[name] != nil {
			return nil, name.Usagef("cells shows the scores as they are stored, and audits them only with %s",
				setting.Scale)
		}
	}
	a, err := open(s, q, description)
	if err != nil {
		return nil, err
	}
	rows, err := a.describeCells()
	return &Cells{
		Context: a.context, Rows: rows, Confidence: a.Confidence, Partial: a.audit.Drop == Splits,
		AnyJudged: slices.ContainsFunc(rows, func(c CellSummary) bool { return c.Judged }),
	}, err
}

func (a *session) describeCells() ([]CellSummary, error) {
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
		scored := g
		if a.audit.Drop == TestCases {
			scored = cmp.Or(g.OnValuedCases(), &grid.Predicted{Grid: g}).Grid
		}
		rows := a.summarise(scored, a.audit.Drop == Splits)
		if a.MarkBest && a.scale == "" {
			a.markBest(g, rows)
		}
		return rows
	})
	return slices.Concat(parts...), err
}

// markBest says which cells may be best, unless the grid would be refused or is in doubt. It also gives them
// their doubts.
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
	judged := ranking.Directed() && ranking.Replicates > 1 && len(ranking.Withheld()) == 0
	for _, entry := range ranking.Entries {
		row := &rows[g.Index(entry.Model)]
		row.Judged, row.MayBeBest, row.Doubts = judged, judged && entry.MayBeBest, doubtsAbout(entry, ranking)
	}
}

// doubtsAbout is the doubts of a ranking, unless they single out other entries.
func doubtsAbout(entry Ranked, k Ranking) []Caveat {
	if !entry.Withheld && slices.ContainsFunc(k.Entries, func(e Ranked) bool { return e.Withheld }) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(k.Caveats), func(c Caveat) bool { return !c.Withholds() })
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
			levels := grid.Labels{Families: noisy.Families, Strategies: noisy.Strategies,
				NoiseBlocks: a.design.Levels(c)}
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
	partial := a.kind == wholeReport && a.audit.Drop == Splits
	parts, refusal, err := inspect(a, x, func(g *grid.Grid, m *audit.Matrix) part {
		if m != nil && m.Predicted != nil {
			g = m.Predicted.Grid
		}
		p := part{rows: a.summarise(g, partial), gaps: gapsIn(m)}
		for _, c := range g.Cells {
			p.tally.Add(audit.TallyOf(g, c))
		}
		return p
	})
	checked := &Checked{Cells: Cells{Context: a.context, Confidence: a.Confidence, Partial: partial}, Refusal: refusal}
	var tally audit.Tally
	for _, p := range parts {
		checked.Rows, checked.Gaps = append(checked.Rows, p.rows...), append(checked.Gaps, p.gaps...)
		tally.Add(p.tally)
	}
	checked.Coverage = tally.Coverage()
	return checked, err
}

// summarise lists the cells that were never run too, unless they would swamp those that were. If partial is set, a
// replicate that is not complete counts with the splits that the cell has.
func (a *session) summarise(g *grid.Grid, partial bool) []CellSummary {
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
		// expected is how many splits the cell should have in a replicate.
		expected := func(r grid.Replicate) int { return r.End - r.First }
		if a.audit.OwnSplits {
			own := g.UsualSplits(c)
			expected, rows[i].Missing = func(grid.Replicate) int { return own }, own*len(g.Replicates)-len(c.At)
		}
		var means []float64
		for first, end := 0, 0; first < len(c.At); first = end {
			r := g.Replicates[g.Splits[c.At[first]].Replicate]
			for end < len(c.At) && int(c.At[end]) < r.End {
				end++
			}
			rows[i].Replicates++
			values := results(c, first, end)
			complete := len(values) == expected(r)
			if complete {
				rows[i].Complete++
			}
			if complete || partial && len(values) > 0 {
				means = append(means, stats.Mean(values))
			}
		}
		rows[i].describe(means, a.Confidence)
	}
	return rows
}

// results is some of a cell's scores, less those that failed or stand in for a failed fit.
func results(c *grid.Cell, first, end int) []float64 {
	if c.Substituted == nil && !slices.ContainsFunc(c.Values[first:end], math.IsNaN) {
		return c.Values[first:end]
	}
	var kept []float64
	for i := first; i < end; i++ {
		if !math.IsNaN(c.Values[i]) && !slices.Contains(c.Substituted, c.At[i]) {
			kept = append(kept, c.Values[i])
		}
	}
	return kept
}

// describe sets what follows from a cell's value in each replicate, with the one-sample t interval of their mean.
func (c *CellSummary) describe(values []float64, confidence float64) {
	n := float64(len(values))
	c.Values, c.Mean, c.SD = values, stats.Mean(values), stats.SD(values)
	c.MCSE = c.SD / math.Sqrt(n)
	if c.ConfLow, c.ConfHigh = (stats.T{Mean: c.Mean, StdError: c.MCSE, DF: n - 1}).Interval(confidence); c.SD == 0 {
		c.ConfLow, c.ConfHigh = c.Mean, c.Mean
	}
}
