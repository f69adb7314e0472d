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

// Finish makes the last changes to what people see of a document.
func Finish(d *render.Document, c query.Context, style phrase.Style, format render.Format) {
	if style.Display == nil && format != render.LaTeX {
		return
	}
	finish := func(block render.Block) []render.Block {
		t, isTable := block.(render.Table)
		items, isList := block.(render.List)
		switch {
		case !isTable && format == render.LaTeX && d.Title == "":
			return wordsForReaders(block, c, style.Display)
		case isList && format == render.LaTeX:
			return []render.Block{listForReaders(items)}
		case !isTable:
			return []render.Block{block}
		case format == render.LaTeX:
			t = tableForReaders(t)
		}
		return []render.Block{withRoleNames(t, style.Display)}
	}
	for _, body := range []*func() []render.Block{&d.Body, &d.Short} {
		if blocks := *body; blocks != nil {
			*body = func() []render.Block { return slices.Concat(list.Map(blocks(), finish)...) }
		}
	}
}

// withRoleNames gives display names to what the copy of a result cannot rename: the roles, and no noise block.
func withRoleNames(t render.Table, names *display.File) render.Table {
	t.Columns = slices.Clone(t.Columns)
	for j, column := range t.Columns {
		switch role := column.Head; role {
		case string(query.Families), string(query.Strategies), display.Metric, display.Class, display.Block:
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
