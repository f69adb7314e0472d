package present

import (
	"slices"

	"ceteris/cmd/internal/list"
	"ceteris/cmd/internal/present/display"
	"ceteris/cmd/internal/present/phrase"
	"ceteris/cmd/internal/render"
	"ceteris/query"
	"ceteris/store/record"
)

// Finish makes the last changes to a document's tables for people.
func Finish(d *render.Document, style phrase.Style) {
	if style.Display != nil {
		eachTable(d, func(t render.Table) render.Table { return withRoleNames(t, style.Display) })
	}
}

func eachTable(d *render.Document, change func(render.Table) render.Table) {
	for _, body := range []*func() []render.Block{&d.Body, &d.Short} {
		if blocks := *body; blocks != nil {
			*body = func() []render.Block {
				return list.Map(blocks(), func(block render.Block) render.Block {
					if t, isTable := block.(render.Table); isTable {
						return change(t)
					}
					return block
				})
			}
		}
	}
}

// withRoleNames gives display names to what the copy of a result cannot rename: the roles, and no noise block.
func withRoleNames(t render.Table, names *display.File) render.Table {
	t.Columns = slices.Clone(t.Columns)
	for j, column := range t.Columns {
		switch role := column.Head; role {
		case string(query.Families), string(query.Strategies), display.Metric, display.Class:
			t.Columns[j].Head = names.Name(role)
		case phrase.NoiseBlock:
			if shown := names.Name(string(query.NoiseBlocks)); shown != string(query.NoiseBlocks) {
				t.Columns[j].Head = shown
			}
			for _, row := range t.Rows {
				if cell := &row.Cells[j]; cell.Text == record.NoNoise {
					cell.Text = names.Label(string(query.NoiseBlocks), record.NoNoise)
				}
			}
		}
	}
	return t
}
