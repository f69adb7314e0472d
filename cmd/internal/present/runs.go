package present

import (
	"fmt"
	"strings"

	"ceteris/cmd/internal/render"
	"ceteris/store"
	"ceteris/store/record"
)

// The list of runs names this many files of each. CSV, JSON and the report have them all.
const filesShown = 2

// Runs presents the history of a warehouse.
func Runs(runs []store.Run) *render.Document {
	return &render.Document{
		About: render.Object{member("files", fileRecords(runs))},
		Rows:  runRecords(runs),
		Body: func() []render.Block {
			if len(runs) == 0 {
				return []render.Block{render.Paragraph("There are no runs.")}
			}
			return []render.Block{runTable(runs)}
		},
	}
}

func paths(files []record.File) []string {
	return mapped(files, func(f record.File) string { return f.Path })
}

// toTheSecond drops the fraction from a stored time.
func toTheSecond(at string) string {
	if seconds, _, hasFraction := strings.Cut(at, "."); hasFraction {
		return seconds + "Z"
	}
	return at
}

func runTable(runs []store.Run) render.Table {
	type run = store.Run
	return layout[run]{
		columns: []column[run]{
			number("run", func(r run) string { return fmt.Sprint(r.ID) }),
			label("at", func(r run) string { return toTheSecond(r.At) }),
			label("benchmark", func(r run) string { return r.Benchmark }),
			number("added", func(r run) string { return whole(r.Added) }),
			number("replaced", func(r run) string { return unlessNone(r.Replaced) }),
			number("unchanged", func(r run) string { return unlessNone(r.Unchanged) }),
			number("failed", func(r run) string { return unlessNone(r.Failed) }),
			number("predictions", func(r run) string { return unlessNone(r.Predictions) }),
			number("memberships", func(r run) string { return unlessNone(r.Memberships) }),
			label("from", func(r run) string {
				if len(r.Amendment) > 0 {
					return r.Command + ": " + record.DescribeChanges(r.Amendment)
				}
				if len(r.Files) == 0 {
					return r.Command
				}
				return record.List(paths(r.Files), filesShown)
			}),
			label("note", func(r run) string { return r.Note }),
			label("retracted", func(r run) string { return toTheSecond(r.RetractedAt) }),
		},
	}.table("", "", runs)
}

func runRecords(runs []store.Run) render.Records {
	type run = store.Run
	return records(nil, runs, []field[run]{
		{"run", func(r *run) any { return r.ID }},
		{"benchmark", func(r *run) any { return r.Benchmark }},
		{"at", func(r *run) any { return r.At }},
		{"command", func(r *run) any { return r.Command }},
		{"arguments", func(r *run) any { return r.Arguments }},
		{"note", func(r *run) any { return r.Note }},
		{"added", func(r *run) any { return r.Added }},
		{"replaced", func(r *run) any { return r.Replaced }},
		{"unchanged", func(r *run) any { return r.Unchanged }},
		{"failed", func(r *run) any { return r.Failed }},
		{"predictions", func(r *run) any { return r.Predictions }},
		{"memberships", func(r *run) any { return r.Memberships }},
		{"retracted_at", func(r *run) any { return unlessZero(r.RetractedAt) }},
		{"files", func(r *run) any { return strings.Join(paths(r.Files), ";") }},
		{"sha256", func(r *run) any {
			return strings.Join(mapped(r.Files, func(f record.File) string { return f.SHA256 }), ";")
		}},
	})
}

func fileRecords(runs []store.Run) render.Records {
	type file struct {
		run int64
		record.File
	}
	var files []file
	for _, r := range runs {
		for _, f := range r.Files {
			files = append(files, file{r.ID, f})
		}
	}
	return records(nil, files, []field[file]{
		{"run", func(f *file) any { return f.run }},
		{"path", func(f *file) any { return f.Path }},
		{"size", func(f *file) any { return f.Size }},
		{"sha256", func(f *file) any { return f.SHA256 }},
	})
}
