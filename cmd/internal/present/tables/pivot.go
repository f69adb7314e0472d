package tables

import (
	"cmp"
	"slices"
	"strings"

	"ceteris/cmd/internal/chart"
	"ceteris/cmd/internal/list"
	"ceteris/cmd/internal/present/display"
	"ceteris/cmd/internal/present/phrase"
	"ceteris/cmd/internal/present/view"
	"ceteris/cmd/internal/render"
	"ceteris/store/record"
)

// The columns of a wide table are levels of one thing; past this many, most of it would be off any page.
const mostLevels = 200

// wide says what stands in and around a wide table.
type wide struct {
	render.Table        // its words
	purpose      string // the same for the tables of different metrics that can be merged
	values       view.Values
	text         func(*view.Datum) string
	notes        func(*view.Datum) []string // optional
	unitless     bool
	// inFull, if there are any, stand for text where each metric has columns of its own.
	inFull         []wideColumn
	subtitleInFull string
}

// wideColumn is one of the columns that a level has.
type wideColumn struct {
	head string
	text func(*view.Datum) string
}

// merged is one table for those of several metrics. Each value is written as its own table would.
func merged(parts []wide) wide {
	w, byMetric := parts[0], map[string]wide{}
	for _, part := range parts {
		byMetric[part.values.Group().Metric] = part
	}
	w.values = view.Merge(list.Map(parts, func(part wide) view.Values { return part.values }))
	w.text = func(d *view.Datum) string { return byMetric[d.Metric].text(d) }
	if w.notes != nil {
		w.notes = func(d *view.Datum) []string { return byMetric[d.Metric].notes(d) }
	}
	w.inFull = slices.Clone(w.inFull)
	for i := range w.inFull {
		w.inFull[i].text = func(d *view.Datum) string { return byMetric[d.Metric].inFull[i].text(d) }
	}

	// A title is the metric, a colon, and what the numbers are.
	what := func(part wide) string {
		return strings.TrimPrefix(strings.TrimPrefix(part.Title, part.values.Measure), part.values.Group().Metric)
	}
	w.Title = strings.Join(list.Map(list.GroupBy(parts, what), func(alike []wide) string {
		return phrase.InWords(list.Map(alike, func(part wide) string { return part.values.Measure })) + what(alike[0])
	}), "; ")
	// What only some of the metrics say is said in their name.
	type remark struct{ metric, text string }
	var remarks []remark
	subtitleOf := func(part wide) string { return cmp.Or(part.subtitleInFull, part.Subtitle) }
	subtitle, same := list.Shared(parts, subtitleOf)
	for _, part := range parts {
		for _, text := range slices.Concat(list.When(!same, subtitleOf(part)), part.Remarks) {
			if !slices.Contains(markKey(part.values), text) {
				remarks = append(remarks, remark{part.values.Group().Metric, text})
			}
		}
		w.Bold = cmp.Or(w.Bold, part.Bold)
	}
	w.Subtitle, w.Remarks = subtitle, markKey(w.values)
	for _, alike := range list.GroupBy(remarks, func(r remark) string { return r.text }) {
		metrics := phrase.InWords(list.Distinct(alike, func(r remark) string { return r.metric }))
		w.Remarks = append(w.Remarks, list.Either(len(alike) < len(parts), metrics+": ", "")+alike[0].text)
	}
	return w
}

// table has columns for the levels of the named dimension, and a row for each combination of the others.
func (w wide) table(name, sortedBy string) (render.Table, error) {
	p, t := w.values, w.Table
	across, err := p.Find("--wide", name)
	if err != nil {
		return t, err
	}
	levels := across.Levels(p.Rows)
	if len(levels) > mostLevels {
		return t, record.Usagef("--wide %s would make %s columns, and the limit is %d; select fewer, or name another",
			name, phrase.Whole(len(levels)), mostLevels)
	}
	keys, columns := w.keys(across), w.columns(across)
	t.Keys = len(keys)
	t.Columns = list.Map(keys, func(dim view.Dimension) render.Column { return render.Column{Head: dim.Head()} })
	places := map[string]int{}
	for _, level := range levels {
		places[level] = len(t.Columns)
		head := list.Either(level == phrase.AverageLevel, level, across.Say(level))
		if across.Name == view.PartRole { // a part called family would read as the role
			head = across.Name + "=" + level
		}
		for _, c := range columns {
			t.Columns = append(t.Columns, render.Column{
				Head: list.Join(": ", head, c.head), Over: list.Either(c.head == "", "", head), Numeric: true,
			})
		}
	}
	notesOf, common := w.sortNotes()
	t.Remarks = slices.Concat(common, t.Remarks, list.When(sortedBy != "", "The best comes first, by "+sortedBy+"."))
	for _, rows := range w.rows(keys, sortedBy != "") {
		row := render.Row{Cells: make([]render.Cell, len(t.Columns)), CellNotes: map[int][]string{}}
		for j, dim := range keys {
			row.Cells[j].Text = dim.Level(rows[0])
		}
		for _, d := range rows {
			j := places[across.Level(d)]
			for k, c := range columns {
				row.Cells[j+k].Text = c.text(d)
			}
			row.Cells[j].Bold, row.CellNotes[j] = d.Standing == chart.MayBeBest, notesOf(d)
		}
		t.Rows = append(t.Rows, row)
	}
	return t, nil
}

// keys is the dimensions that name a row. Where there is none, the metric does.
func (w wide) keys(across view.Dimension) view.Dimensions {
	p := w.values
	keys := list.Filter(slices.Concat(p.Conditions(), p.Models()).Without(across), func(dim view.Dimension) bool {
		return slices.ContainsFunc(p.Rows, func(d *view.Datum) bool { return dim.Level(d) != "" })
	})
	if len(keys) == 0 && across.Name != display.Metric {
		metric, _ := p.Find("", display.Metric)
		return view.Dimensions{metric}
	}
	return keys
}

func (w wide) columns(across view.Dimension) []wideColumn {
	columns := []wideColumn{{"", w.text}}
	if across.Name == display.Metric && w.inFull != nil {
		columns = slices.Clone(w.inFull)
	}
	mixed := slices.ContainsFunc(w.values.Parts(), func(p view.Values) bool { return len(p.ByUnits()) > 1 })
	if text := columns[0].text; mixed && !w.unitless {
		columns[0].text = func(d *view.Datum) string { return list.Join(" ", text(d), d.Units) }
	}
	return columns
}

// rows gathers the data of each row. Sorted rows still keep to their conditions.
func (w wide) rows(keys view.Dimensions, sorted bool) [][]*view.Datum {
	rows := list.GroupBy(w.values.Rows, keys.Key)
	if !sorted {
		return rows
	}
	factors := view.Dimensions(list.Filter(keys, func(dim view.Dimension) bool { return dim.IsFactor }))
	conditions := list.GroupBy(rows, func(row []*view.Datum) string { return factors.Key(row[0]) })
	for _, own := range conditions {
		view.BestFirst(own)
	}
	return slices.Concat(conditions...)
}

// sortNotes sets apart the notes that every cell has, which need no marks.
func (w wide) sortNotes() (own func(*view.Datum) []string, common []string) {
	if w.notes == nil {
		return func(*view.Datum) []string { return nil }, nil
	}
	common, brief := w.notes(w.values.Rows[0]), adviseOnce()
	for _, d := range w.values.Rows {
		notes := w.notes(d)
		common = list.Filter(common, func(note string) bool { return slices.Contains(notes, note) })
	}
	return func(d *view.Datum) []string {
		return list.Map(list.Filter(w.notes(d), func(note string) bool { return !slices.Contains(common, note) }),
			brief)
	}, common
}
