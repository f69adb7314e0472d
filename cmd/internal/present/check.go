package present

import (
	"fmt"
	"slices"
	"strings"

	"ceteris/cmd/internal/render"
	"ceteris/query"
	"ceteris/query/audit"
	"ceteris/store/record"
)

// Conditions that look alike share a grid, and people are shown this many different ones.
const gridsShown = 6

// A grid with more positions than this is no longer compact, and is not drawn.
const largestGrid = 5000

// Check presents the audit: for people a grid of what is present, and for programs every finding.
func Check(c *query.Checked) *render.Document {
	refusal := c.Refusal
	if refusal == nil {
		refusal = &audit.Refusal{}
	}
	cells := pointers(c.Rows)
	about := append(aboutContext(c.Context, cells, cellGroup),
		member("passed", c.Refusal == nil), member("counts", findingCounts(refusal)),
		member("coverage", aboutCoverage(c.Coverage)))
	return fragment(c.Context, about, findingRecords(c.Factors, refusal.Findings), func() []render.Block {
		if c.Refusal == nil {
			passed := fmt.Sprintf("passed: no findings in %s of %s", record.Count(len(cells), "cell"),
				record.Count(len(distinct(cells, cellCondition)), "condition"))
			return slices.Concat([]render.Block{render.Paragraph(passed)}, grids(cells),
				[]render.Block{coverageTable(c.Coverage)})
		}
		return slices.Concat([]render.Block{render.Paragraph("failed: " + tally(refusal))}, grids(cells),
			findingBlocks(refusal),
			[]render.Block{render.Paragraph("Every finding, as a table: add --format csv")})
	})
}

// Findings presents a refusal as a result. It takes nil for a question that passed.
func Findings(r *audit.Refusal) *render.Document {
	passed := r == nil
	if passed {
		r = &audit.Refusal{}
	}
	return &render.Document{
		About: render.Object{
			member("factors", r.Factors), member("passed", passed), member("counts", findingCounts(r)),
		},
		Rows: findingRecords(r.Factors, r.Findings),
		Body: func() []render.Block {
			if passed {
				return []render.Block{render.Paragraph("passed: no findings")}
			}
			return append([]render.Block{render.Paragraph("failed: " + tally(r))}, findingBlocks(r)...)
		},
	}
}

// Jobs presents what is still to be run.
func Jobs(j *query.Jobs) *render.Document {
	var fields []field[[]string]
	var columns []column[[]string]
	for i, name := range j.Names {
		// A factor may be called "condition", and is then a label like any other.
		fields = append(fields, field[[]string]{
			either(name == render.ConditionField, "condition_"+name, name), func(job *[]string) any {
				return (*job)[i]
			},
		})
		columns = append(columns, label(name, func(job []string) string { return job[i] }))
	}
	about := render.Object{member("benchmark", j.Benchmark), member("passed", j.Refusal == nil)}
	d := fragment(j.Context, about, records(nil, j.Rows, fields), func() []render.Block {
		return when[render.Block](len(j.Rows) > 0,
			layout[[]string]{columns: columns}.table("Jobs with a gap", "", j.Rows))
	})
	if r := j.Refusal; r != nil {
		others := findingCount(
			r) - r.Counts[audit.MissingCell] - r.Counts[audit.MissingScore] - r.Counts[audit.FailedScore]
		d.Remarks = append(d.Remarks,
			when(others > 0, "Beside the gaps, ceteris check has "+record.Count(others, "other finding")+".")...)
	}
	return d
}

func findingCounts(refusal *audit.Refusal) render.Object {
	var counts render.Object
	for _, code := range audit.Codes {
		counts = append(counts, when(refusal.Counts[code] > 0, member(string(code), refusal.Counts[code]))...)
	}
	return counts
}

func hasGap(c *cell) bool { return c.Scores == 0 || c.Failed > 0 || c.Missing > 0 }

func status(c *cell) render.Cell {
	switch {
	case c.Scores == 0:
		return render.Cell{Text: "not run", Tone: render.Bad}
	case hasGap(c):
		gaps := slices.Concat(when(c.Failed > 0, whole(c.Failed)+" failed"),
			when(c.Missing > 0, whole(c.Missing)+" missing"))
		return render.Cell{Text: strings.Join(gaps, ", "), Tone: render.Bad}
	}
	return render.Cell{Text: "ok", Tone: render.Quiet}
}

// grids draws each different pattern of gaps once, those with gaps first.
func grids(cells []*cell) []render.Block {
	all := groupBy(cells, func(c *cell) [2]string { return [2]string{c.Metric, cellCondition(c)} })
	withGaps := func(grid []*cell) bool { return slices.ContainsFunc(grid, hasGap) }
	all = append(filtered(all, withGaps), filtered(all, func(grid []*cell) bool { return !withGaps(grid) })...)
	patterns := groupBy(all, func(grid []*cell) string {
		return strings.Join(mapped(grid, func(c *cell) string {
			return fmt.Sprintf("%#v%s", c.Model, status(c).Text)
		}), "")
	})
	var blocks []render.Block
	for _, alike := range patterns[:min(len(patterns), gridsShown)] {
		family := func(c *cell) string { return c.Family }
		variant := func(c *cell) [2]string { return [2]string{c.Strategy, c.NoiseBlock} }
		if families, variants := len(distinct(alike[0], family)),
			len(distinct(alike[0], variant)); families*variants > largestGrid {
			blocks = append(blocks, render.Paragraph(
				fmt.Sprintf("Too large to draw: %s by %s. If that is more than you ran, a column has the wrong role.",
					record.Count(families, "family"), record.Count(variants, "strategy"))))
			continue
		}
		t := gridTable(alike[0])
		t.Title = "Scores of " + gridTitle(mapped(alike, func(grid []*cell) *cell { return grid[0] }))
		blocks = append(blocks, t)
	}
	if len(patterns) > gridsShown {
		rest := slices.Concat(patterns[gridsShown:]...)
		blocks = append(blocks, render.Paragraph(
			fmt.Sprintf("Not shown: %s, %s with gaps. The cells command counts the gaps in every cell.",
				record.Count(len(rest), "more grid"), whole(len(filtered(rest, withGaps))))))
	}
	return blocks
}

// gridTitle names the metrics and conditions that share a grid, given a cell of each.
func gridTitle(cells []*cell) string {
	places := func(cells []*cell) string {
		if len(cells) > 2 {
			return fmt.Sprintf("%s and %s", conditionName(cells[0].Condition),
				record.Count(len(cells)-1, "more condition"))
		}
		return joined(" and ", mapped(cells, cellCondition)...)
	}
	return strings.Join(mapped(groupBy(groupBy(cells, cellMetric), places), func(metrics [][]*cell) string {
		return joined(" at ", record.List(mapped(metrics, func(cells []*cell) string { return cells[0].Metric }), 6),
			places(metrics[0]))
	}), "; ")
}

// gridTable crosses families with strategies, whichever way round is narrower.
func gridTable(cells []*cell) render.Table {
	variants := without(modelRoles(cells, cellModel), string(query.Families))
	if len(variants) == 0 {
		variants = []role[*cell]{{string(query.Strategies), func(c *cell) string { return c.Strategy }}}
	}
	down := role[*cell]{variants[0].head, func(c *cell) string {
		if len(variants) > 1 && c.NoiseBlock == record.NoNoise {
			return c.Strategy
		}
		return name(variants, c)
	}}
	across := role[*cell]{string(query.Families), func(c *cell) string { return c.Family }}
	span := func(r role[*cell]) int { return len(strings.Join(distinct(cells, r.of), "    ")) }
	if span(down) <= span(across) {
		down, across = across, down
	}
	columns := []column[[]*cell]{label(down.head, func(row []*cell) string { return down.of(row[0]) })}
	heads := distinct(cells, across.of)
	for _, head := range heads {
		columns = append(columns, column[[]*cell]{render.Column{
			Head: either(len(heads) == 1 && head == record.DefaultLabel, "status", head),
		}, func(row []*cell) render.Cell {
			if i := slices.IndexFunc(row, func(c *cell) bool { return across.of(c) == head }); i >= 0 {
				return status(row[i])
			}
			return render.Cell{}
		}})
	}
	return layout[[]*cell]{columns: columns}.table("", "", groupBy(cells, down.of))
}

func aboutCoverage(c audit.Coverage) render.Object {
	return render.Object{
		member("cases", string(c.Cases)), member("truth", string(c.Truth)), member("training", string(c.Training)),
		member("blocks", string(c.Blocks)), member("leakage", string(c.Leakage)), member("held", c.Held),
	}
}

// coverageTable says which design checks the data allowed.
func coverageTable(c audit.Coverage) render.Table {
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
	}, when(len(c.Held) > 0,
		check{claim: "same " + strings.Join(c.Held, ", ") + ", where recorded", evidence: audit.Verified})...)
	return layout[check]{columns: []column[check]{
		label("design check", func(c check) string { return c.claim }),
		{render.Column{Head: "evidence"}, func(c check) render.Cell {
			if c.evidence == audit.Verified {
				return render.Cell{Text: string(c.evidence), Tone: render.Good}
			}
			return render.Cell{Text: string(c.evidence), Tone: render.Quiet}
		}},
		label("to verify it, record", func(c check) string {
			return either(c.evidence == audit.Verified, "", c.needs)
		}),
	}}.table("", "", checks)
}
