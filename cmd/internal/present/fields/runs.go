package fields

import (
	"strings"

	"ceteris/cmd/internal/list"
	"ceteris/cmd/internal/present/phrase"
	"ceteris/cmd/internal/render"
	"ceteris/store"
	"ceteris/store/record"
)

// Runs has a row for each run.
func Runs(runs []store.Run) render.Records {
	type run = store.Run
	return Records(nil, runs, []Field[run]{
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
		{"files", func(r *run) any { return strings.Join(phrase.Paths(r.Files), ";") }},
		{"sha256", func(r *run) any {
			return strings.Join(list.Map(r.Files, func(f record.File) string { return f.SHA256 }), ";")
		}},
	})
}

// Files has a row for each file of each run.
func Files(runs []store.Run) render.Records {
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
	return Records(nil, files, []Field[file]{
		{"run", func(f *file) any { return f.run }},
		{"path", func(f *file) any { return f.Path }},
		{"size", func(f *file) any { return f.Size }},
		{"sha256", func(f *file) any { return f.SHA256 }},
	})
}
