package present

import (
	"cmp"

	"ceteris/cmd/internal/list"
	"ceteris/cmd/internal/present/display"
	"ceteris/cmd/internal/present/fields"
	"ceteris/cmd/internal/present/phrase"
	"ceteris/cmd/internal/present/prose"
	"ceteris/cmd/internal/present/view"
	"ceteris/cmd/internal/render"
	"ceteris/query"
	"ceteris/store/record"
)

// Showing says how much of a report is for people to read at once. Its zero value shows every table.
type Showing struct {
	Title   string // "" for one that is made from the question
	Summary bool   // the summary alone, for a terminal
	Charts  bool   // the output shows charts, or saves them
	// Command, if set, makes a large report leave out its details. It is the command that gave the report, less
	// where that was written.
	Command string
}

// Report presents every part of a report as one document. Only its provenance depends on runs,
// times and paths.
func Report(r *query.Report, version string, style phrase.Style, showing Showing) *render.Document {
	if r.Cells == nil {
		copied := *r
		copied.Cells, r = &query.Cells{}, &copied
	}
	d := &render.Document{
		Title: cmp.Or(showing.Title, title(r, style)), About: fields.AboutReport(r, version), Rows: fields.Report(r),
		Remarks: prose.Remarks(r.Context),
		Body:    func() []render.Block { return newReport(r, style, showing.Charts).blocks(version) },
	}
	if showing.Summary {
		d.Short = func() []render.Block {
			shown := newReport(r, style, showing.Charts)
			return append(prose.Summary(shown.Report, shown.topics, nil)[1:], render.Paragraph(
				"This is the summary. Add --full for every table, or -o report.html for the charts too."))
		}
	} else if showing.Command != "" && isLarge(r) {
		d.Short = func() []render.Block {
			abridged := newReport(r, style, showing.Charts)
			abridged.command = showing.Command
			return abridged.blocks(version)
		}
	}
	for _, part := range view.ComparisonsOf(r) {
		d.Remarks = append(d.Remarks, comparisonRemarks(part)...)
	}
	return d
}

// title tells one report from another: by its benchmark or, if that has no name, by its metrics.
func title(r *query.Report, style phrase.Style) string {
	subject := r.Benchmark
	if subject == record.DefaultLabel || subject == "" {
		subject = phrase.SomeOf(list.Map(list.Distinct(list.Pointers(r.Cells.Rows), view.CellMetric),
			func(metric string) string { return style.Display.Label(display.Metric, metric) }))
	}
	return list.Join(": ", "Benchmark report", subject)
}
