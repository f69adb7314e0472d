package tables

import (
	"fmt"

	"ceteris/cmd/internal/present/phrase"
	"ceteris/cmd/internal/render"
	"ceteris/store"
	"ceteris/store/record"
)

// The list of runs names this many files of each. CSV, JSON and the report have them all.
const filesShown = 2

// Runs lists a warehouse's history.
func Runs(runs []store.Run) render.Table {
	type run = store.Run
	return Layout[run]{
		Columns: []Column[run]{
			number("run", func(r run) string { return fmt.Sprint(r.ID) }),
			Label("at", func(r run) string { return phrase.ToTheSecond(r.At) }),
			Label("benchmark", func(r run) string { return r.Benchmark }),
			number("added", func(r run) string { return phrase.Whole(r.Added) }),
			number("replaced", func(r run) string { return phrase.UnlessNone(r.Replaced) }),
			number("unchanged", func(r run) string { return phrase.UnlessNone(r.Unchanged) }),
			number("failed", func(r run) string { return phrase.UnlessNone(r.Failed) }),
			number("predictions", func(r run) string { return phrase.UnlessNone(r.Predictions) }),
			number("memberships", func(r run) string { return phrase.UnlessNone(r.Memberships) }),
			Label("from", func(r run) string {
				if len(r.Amendment) > 0 {
					return r.Command + ": " + record.DescribeChanges(r.Amendment)
				}
				if len(r.Files) == 0 {
					return r.Command
				}
				return record.List(phrase.Paths(r.Files), filesShown)
			}),
			Label("note", func(r run) string { return r.Note }),
			Label("retracted", func(r run) string { return phrase.ToTheSecond(r.RetractedAt) }),
		},
	}.Table("", "", runs)
}
