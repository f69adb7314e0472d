package present

import (
	"slices"

	"ceteris/cmd/internal/render"
	"ceteris/query"
	"ceteris/store/record"
)

// Showing says how much of a report is for people to read at once. Its zero value shows all.
type Showing struct {
	Summary bool // the summary alone, for a terminal
	// Command, if set, makes a large report leave out its details. It is the command that gave the report, less
	// where that was written.
	Command string
}

// Report presents every part of a report as one document. Only its provenance depends on runs,
// times and paths.
func Report(r *query.Report, version string, style Style, showing Showing) *render.Document {
	if r.Cells == nil {
		copied := *r
		copied.Cells, r = &query.Cells{}, &copied
	}
	title := "Benchmark report"
	if r.Benchmark != record.DefaultLabel && r.Benchmark != "" {
		title += ": " + r.Benchmark
	}
	d := &render.Document{
		Title: title, About: aboutReport(r, version), Rows: reportRows(r), Remarks: remarks(r.Context),
		Body: func() []render.Block { return newReport(r, style).blocks(version) },
	}
	if showing.Summary {
		d.Short = func() []render.Block {
			return append(newReport(r, style).summary()[1:], render.Paragraph(
				"This is the summary. Add --full for every table, or -o report.html for the charts too."))
		}
	} else if showing.Command != "" && isLarge(r) {
		d.Short = func() []render.Block {
			abridged := newReport(r, style)
			abridged.command = showing.Command
			return abridged.blocks(version)
		}
	}
	for _, part := range comparisonsOf(r) {
		d.Remarks = append(d.Remarks, comparisonRemarks(part)...)
	}
	return d
}

// comparisonsOf lists the comparisons that a report has.
func comparisonsOf(r *query.Report) []*query.Comparisons {
	return filtered([]*query.Comparisons{r.Contrasts, r.Interactions, r.Penalties, r.PenaltyInteractions},
		func(c *query.Comparisons) bool { return c != nil })
}

func aboutReport(r *query.Report, version string) render.Object {
	part := func(c *query.Comparisons) any {
		if c == nil {
			return nil
		}
		return slices.Concat(
			render.Object{member("across", unlessZero(string(c.Across))), member("rows", estimateRecords(c))},
			when(isInteraction(c.Kind), member("overall", overallRecords(c))))
	}
	var rankings, planStored any
	if k := r.Rankings; k != nil {
		rankings = render.Object{
			member("of", string(k.Of)), member("rows", rankRecords(k)), member("pairs", pairRecords(k)),
		}
	}
	if r.Plan != nil {
		planStored = r.Plan.At
	}
	context := aboutContext(r.Context, pointers(r.Cells.Rows), cellGroup)
	return slices.Concat(context, aboutInference(r.Context, r.Inference), render.Object{
		member("coverage", aboutCoverage(r.Coverage)),
		member("cells", render.Object{member("rows", cellRecords(r.Cells))}),
		member("contrasts", part(r.Contrasts)),
		member("interactions", part(r.Interactions)),
		member("penalties", part(r.Penalties)),
		member("penalty_interactions", part(r.PenaltyInteractions)),
		member("rankings", rankings),
		member("provenance", render.Object{
			member("version", version), member("seed", r.Seed), member("plan_stored_at", planStored),
			member("runs", runRecords(r.Runs)), member("files", fileRecords(r.Runs)),
		}),
	})
}
