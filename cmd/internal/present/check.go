package present

import (
	"fmt"
	"slices"

	"ceteris/cmd/internal/list"
	"ceteris/cmd/internal/present/fields"
	"ceteris/cmd/internal/present/tables"
	"ceteris/cmd/internal/present/view"
	"ceteris/cmd/internal/render"
	"ceteris/query"
	"ceteris/query/audit"
	"ceteris/store/record"
)

// Check presents the audit: for people a grid of what is present, and for programs every finding.
func Check(c *query.Checked) *render.Document {
	refusal := c.Refusal
	if refusal == nil {
		refusal = &audit.Refusal{}
	}
	cells := list.Pointers(c.Rows)
	about := append(fields.AboutContext(c.Context, cells, view.CellGroup),
		fields.Member("passed", c.Refusal == nil), fields.Member("counts", fields.FindingCounts(refusal)),
		fields.Member("coverage", fields.AboutCoverage(c.Coverage)))
	return fragment(c.Context, nil, about, fields.Findings(c.Factors, refusal.Findings), func() []render.Block {
		if c.Refusal == nil {
			passed := fmt.Sprintf("passed: no findings in %s of %s", record.Count(len(cells), "cell"),
				record.Count(len(list.Distinct(cells, view.CellCondition)), "condition"))
			return slices.Concat([]render.Block{render.Paragraph(passed)}, tables.Grids(cells),
				[]render.Block{tables.Coverage(c.Coverage)})
		}
		return slices.Concat([]render.Block{render.Paragraph("failed: " + tally(refusal))}, tables.Grids(cells),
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
			fields.Member("factors", r.Factors), fields.Member("passed", passed),
			fields.Member("counts", fields.FindingCounts(r)),
		},
		Rows: fields.Findings(r.Factors, r.Findings),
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
	var named []fields.Field[[]string]
	var columns []tables.Column[[]string]
	for i, name := range j.Names {
		// A factor may be called "condition", and is then a label like any other.
		named = append(named, fields.Field[[]string]{
			Name: list.Either(name == render.ConditionField, "condition_"+name, name), Value: func(job *[]string) any {
				return (*job)[i]
			},
		})
		columns = append(columns, tables.Label(name, func(job []string) string { return job[i] }))
	}
	about := render.Object{fields.Member("benchmark", j.Benchmark), fields.Member("passed", j.Refusal == nil)}
	d := fragment(j.Context, nil, about, fields.Records(nil, j.Rows, named), func() []render.Block {
		return list.When[render.Block](len(j.Rows) > 0,
			tables.Layout[[]string]{Columns: columns}.Table("Jobs with a gap", "", j.Rows))
	})
	if r := j.Refusal; r != nil {
		others := findingCount(
			r) - r.Counts[audit.MissingCell] - r.Counts[audit.MissingScore] - r.Counts[audit.FailedScore]
		d.Remarks = append(d.Remarks,
			list.When(others > 0, "Beside the gaps, ceteris check has "+record.Count(others, "other finding")+".")...)
	}
	return d
}
