package ask

import (
	"slices"

	"ceteris/stats/metric"
	"ceteris/store/advice"
	"ceteris/store/input/binding"
	"ceteris/store/input/internal/list"
	"ceteris/store/input/mapping"
	"ceteris/store/input/parse"
	"ceteris/store/input/table"
	"ceteris/store/record"
)

// tornValues doubts a last value that a job may still have been writing.
func tornValues(f *Facts) (doubts []doubt) {
	for i, file := range f.Files {
		torn := file.Remarks.Torn
		if torn == nil || !file.Binding.Uses(torn.Column) {
			continue
		}
		leftOut := f.withoutLines(i, []table.Cell{*torn})
		if leftOut == nil {
			continue
		}
		d := f.doubtAt(record.Place{File: int32(i), Line: int32(torn.Line)},
			"the file ends without a newline, and %.60q is shorter than the other values of %s; it may be cut short",
			torn.Text, torn.Column)
		d.subjects, d.asWritten = []string{mapping.LastLine}, "the value is whole"
		d.offer("leave the line out", leftOut...)
		d.Remark = advice.Textf("If the file is still being written, ingest it when it is complete.")
		doubts = append(doubts, d)
	}
	return doubts
}

// withoutLines is the settings that leave out the lines of some cells, less those that are in force.
func (f *Facts) withoutLines(file int, cells []table.Cell) (settings []advice.Choice) {
	for _, c := range cells {
		test := mapping.LineColumn + "!=" + parse.LineLabel(f.Batch.Files[file].Path, c.Line)
		if !slices.Contains(f.Files[file].Binding.Rules.Source.Where, test) {
			settings = append(settings, advice.Where.To(test))
		}
	}
	return advice.Union(settings)
}

// mergedScores doubts a result that a spreadsheet's merged cell spreads over several rows. Only labels fill down.
func mergedScores(f *Facts) (doubts []doubt) {
	for i, file := range f.Files {
		if file.Remarks.Filled == nil {
			continue
		}
		b := file.Binding
		results := binding.Names(b.Melted)
		for k, col := range b.Values {
			if b.Kind == binding.Scores ||
				k >= b.Outcomes && b.ValueNames[k] != metric.Cluster && b.ValueNames[k] != mapping.Metric {
				results = append(results, col.Name)
			}
		}
		filled := list.Keep(file.Remarks.Filled, func(c table.Cell) bool {
			return c.Text != "" && slices.Contains(results, c.Column) && f.withoutLines(i, []table.Cell{c}) != nil
		})
		if filled == nil {
			continue
		}
		d := f.doubtAt(record.Place{File: int32(i), Line: int32(filled[0].Line)},
			"%s has no cell of its own in this row, only a merged one that holds %.60s", filled[0].Column,
			filled[0].Text)
		d.subjects = list.Union(list.Each(filled, func(c table.Cell) string { return c.Column + "=@merged" }))
		d.asWritten = "each of the rows has that result"
		if len(filled) <= parse.MostTallied {
			d.offer("leave out the rows with none of their own", f.withoutLines(i, filled)...)
		}
		doubts = append(doubts, d)
	}
	return doubts
}

// scorelessRows doubts a JSON file that has keys and no scores. R leaves out a key whose value is NA.
func scorelessRows(f *Facts) (doubts []doubt) {
	for _, t := range f.Tables {
		if b := t.Binding; b.NoScores != nil && t.Rows > 0 {
			d := doubtIn(b, "no row has a score, which is how some programs write fits that failed")
			d.subjects, d.asWritten = []string{mapping.Scoreless}, "they are failed fits"
			if len(f.Tables) > 1 && t.Files == 1 {
				d.offer("leave the file out", advice.Where.To(mapping.PathColumn+"!="+parse.PathLabel(b.Path)))
			}
			if b.Others != nil {
				d.Remark = advice.Textf("If one of %s is the score, name it with %s.",
					record.List(binding.Names(b.Others), 10), advice.Map.To("value=COLUMN"))
				d.Remark = advice.Textf("%s%s", d.Remark, b.UnnestHint("\n"))
			}
			doubts = append(doubts, d)
		}
	}
	return doubts
}
