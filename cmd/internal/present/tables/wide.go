package tables

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"ceteris/cmd/internal/chart"
	"ceteris/cmd/internal/list"
	"ceteris/cmd/internal/present/phrase"
	"ceteris/cmd/internal/present/view"
	"ceteris/cmd/internal/render"
	"ceteris/query"
	"ceteris/query/infer"
	"ceteris/store/record"
)

// The columns of a wide table are levels of one thing; past this many, most of it would be off any page.
const mostLevels = 200

const mostNotes = 6

// Wide sets a result's tables with a column for each level of a factor, or of family, strategy or noise_block.
// The result is a *query.Comparisons, a *query.Rankings or a *query.Cells.
func Wide(result any, name string, style phrase.Style) (query.Context, []render.Block, error) {
	var blocks []render.Block
	var errs []error
	var context query.Context
	add := func(p view.Values, w wide) {
		t, err := w.table(p, name)
		blocks, errs = append(blocks, t), append(errs, err)
	}
	switch r := result.(type) {
	case *query.Comparisons:
		context = r.Context
		for _, v := range view.ByMetric(r, style) {
			all := v.WithAverages()
			p := all.InOwnUnits()
			add(p, wideEstimates(v, p))
			if all.HasPercentages() {
				percentages := all.Values("")
				add(percentages, widePercentages(v, percentages))
			}
			if v.HasMargin() {
				add(p, wideMargins(v))
			}
			if len(r.BestOf) > 0 {
				add(p, wideBest(v))
			}
			for _, slopes := range v.Slopes() {
				blocks = append(blocks, estimateTable(slopes))
			}
		}
	case *query.Cells:
		context = r.Context
		for _, cells := range list.GroupBy(list.Pointers(r.Rows), view.CellMetric) {
			p := view.CellValues(cells, r.Factors, style)
			add(p, wideCells(p, cells))
		}
	case *query.Rankings:
		context = r.Context
		for _, rankings := range view.RankingsByMetric(r) {
			p := view.RankValues(r, rankings, false, style)
			add(p, wideRanks(p, r, rankings))
		}
	}
	if err := cmp.Or(errs...); err != nil {
		return context, nil, err
	}
	return context, blocks, nil
}

// wide says what stands in and around a wide table.
type wide struct {
	render.Table // its words
	text         func(*view.Datum) string
	notes        func(*view.Datum) []string // optional
	unitless     bool
}

var marks = []struct {
	of   chart.Standing
	mark string
}{
	{chart.Better, "▲"}, {chart.Worse, "▼"}, {chart.Differs, "◆"}, {chart.Inconclusive, "○"},
	{chart.Identical, "≡"}, {chart.NotTested, "†"}, {chart.Withheld, "‡"},
}

func markOf(d *view.Datum) string {
	for _, m := range marks {
		if m.of == d.Standing {
			return m.mark
		}
	}
	return ""
}

func markKey(p view.Values) []string {
	var keys []string
	for _, m := range marks {
		keys = append(keys, list.When(p.Has(m.of), m.mark+" "+m.of.String())...)
	}
	return list.When(len(keys) > 0, strings.Join(keys, "; ")+".")
}

// marked writes a cell of estimates.
func marked(p view.Values) func(*view.Datum) string {
	return func(d *view.Datum) string {
		return list.Join(" ", p.Format.Plain(d.Value), p.Format.Bounds(d.Low, d.High), markOf(d))
	}
}

func wideEstimates(v view.Comparison, p view.Values) wide {
	long := estimateTable(v)
	notes, terse := wideNotes(v, p.Rows)
	remarks := slices.Concat(markKey(p), list.NonEmpty(v.PartsKey()), long.Remarks)
	for _, part := range list.Filter(v.SummaryViews(), func(part view.Comparison) bool {
		return part.Rows[0].Summary == query.Average
	}) {
		remarks = append(remarks, list.Join(" ", phrase.AverageLevel+": "+v.Joining(part.Rows[0])+".",
			adjustment(part)))
	}
	remarks = append(remarks, list.When(terse,
		"Without --wide, the table explains each code.")...)
	return wide{
		Table: render.Table{Title: long.Title, Subtitle: long.Subtitle, Remarks: remarks},
		text:  marked(p), notes: notes,
	}
}

func widePercentages(v view.Comparison, p view.Values) wide {
	return wide{
		Table: render.Table{
			Title: list.Join(", ", p.Quantity, p.Interval), Subtitle: v.Assumption() + ".", Remarks: markKey(p),
		},
		text: marked(p), unitless: true,
	}
}

func wideBest(v view.Comparison) wide {
	return wide{
		Table: render.Table{Title: v.Rows[0].Metric + ": the candidate with the best mean, which is subtracted"},
		text:  func(d *view.Datum) string { return d.Row.Baseline }, unitless: true,
	}
}

// wideNotes are the long table's footnotes or, where those would swamp a page, only the caveats' codes.
func wideNotes(v view.Comparison, rows []*view.Datum) (notes func(*view.Datum) []string, terse bool) {
	notes = func(d *view.Datum) []string {
		e := *d.Row
		// The long table's note on what was dropped points to a table that is not here.
		e.Caveats = list.Filter(e.Caveats, func(c query.Caveat) bool { return c.Code != infer.DroppedFits })
		own := list.When(view.WasDropped(&e), v.DroppedNote())
		if terse {
			own, e.Caveats = append(own, list.Map(e.Caveats, func(c query.Caveat) string {
				return list.Either(c.Withholds(), "Withheld for ", "Caveat: ") + string(c.Code) + "."
			})...), nil
		}
		return append(own, estimateNotes(v, &e)...)
	}
	terse = len(list.Distinct(slices.Concat(list.Map(rows, notes)...),
		func(note string) string { return note })) > mostNotes
	return notes, terse
}

func wideMargins(v view.Comparison) wide {
	return wide{
		Table: render.Table{Title: v.Rows[0].Metric + ": the same differences against " +
			v.MarginPhrase(), Subtitle: v.Assumption() + "."},
		text: func(d *view.Datum) string { return VerdictCell(d.Row.Margin.Verdict).Text }, unitless: true,
	}
}

func wideCells(p view.Values, cells []*cell) wide {
	w := wide{Table: render.Table{Title: p.Quantity, Subtitle: "With its Monte Carlo standard error in brackets."}}
	w.Bold, w.Remarks = list.Either(p.Has(chart.MayBeBest), boldKey+" in its condition.", ""), cellRemarks(cells)
	w.text = func(d *view.Datum) string {
		return list.Join(" ", p.Number(d.Value), list.Either(math.IsNaN(d.High), "", "("+p.Number(d.High-d.Value)+")"))
	}
	return w
}

const boldKey = "may be best, as no other is shown to have a better mean"

func wideRanks(p view.Values, r *query.Rankings, rankings []*query.Ranking) wide {
	w := wide{Table: render.Table{Title: p.Quantity, Remarks: markKey(p)}}
	w.Subtitle = "The " + phrase.Plural(r.Of) + " are ranked within each condition" +
		list.Either(r.Of == query.AllCells, "", " and "+string(r.Of.Other())) + "."
	w.Bold = list.Either(p.Has(chart.MayBeBest), boldKey+" in its ranking.", "")
	w.text = func(d *view.Datum) string { return list.Join(" ", p.Number(d.Value), markOf(d)) }
	var notes []string
	for _, k := range rankings {
		notes = append(notes, phrase.Footnotes(k.Caveats)...)
	}
	w.Remarks = append(w.Remarks, list.Distinct(notes, func(note string) string { return note })...)
	return w
}

// columnRole finds what a name stands for, and what else tells rows apart.
func columnRole(p view.Values, name string) (across phrase.Role[*view.Datum], keys []phrase.Role[*view.Datum],
	err error) {
	keys = append(list.Map(p.Factors, func(factor string) phrase.Role[*view.Datum] {
		return phrase.Role[*view.Datum]{Head: factor,
			Of: func(d *view.Datum) string { return d.Condition.Value(factor) }}
	}), p.Roles...)
	if query.Kind(p.Kind).Between() && record.Name(name) == record.Name(string(p.Across)) {
		pair := func(d *view.Datum) string { return phrase.PairName(p.Across, d.Row) }
		return phrase.Role[*view.Datum]{Head: phrase.PairRole, Of: pair}, phrase.Without(keys, phrase.PairRole), nil
	}
	known := slices.Concat(keys, []phrase.Role[*view.Datum]{
		{Head: string(query.Families), Of: func(d *view.Datum) string { return d.Family }},
		{Head: string(query.Strategies), Of: func(d *view.Datum) string { return d.Strategy }},
		{Head: phrase.NoiseBlock, Of: func(d *view.Datum) string { return d.NoiseBlock }},
	})
	i := slices.IndexFunc(known, func(r phrase.Role[*view.Datum]) bool { return r.Head == name })
	if i < 0 {
		i = slices.IndexFunc(known,
			func(r phrase.Role[*view.Datum]) bool { return record.Name(r.Head) == record.Name(name) })
	}
	if i < 0 {
		names := append(slices.Clone(p.Factors), string(query.Families), string(query.Strategies), "noise_block")
		return across, nil, record.Usagef("--wide: there is no %q; choose from %s", name, record.List(names, 40))
	}
	if across = known[i]; i < len(keys) {
		keys = slices.Delete(keys, i, i+1)
	}
	return across, keys, nil
}

func (w wide) table(p view.Values, name string) (render.Table, error) {
	across, keys, err := columnRole(p, name)
	if err != nil {
		return w.Table, err
	}
	heads := list.Distinct(p.Rows, across.Of)
	if len(heads) > mostLevels {
		return w.Table, record.Usagef("--wide %s would make %s columns, and the limit is %d; select fewer, "+
			"or name another",
			name, phrase.Whole(len(heads)), mostLevels)
	}
	slices.SortFunc(heads, record.CompareNoise)
	if i := slices.Index(heads, phrase.AverageLevel); i >= 0 {
		heads = append(slices.Delete(heads, i, i+1), phrase.AverageLevel)
	}
	if _, same := list.Shared(p.Rows, func(d *view.Datum) string { return d.Units }); !same && !w.unitless {
		text := w.text
		w.text = func(d *view.Datum) string { return list.Join(" ", text(d), d.Units) }
	}
	keys = list.Filter(keys, func(r phrase.Role[*view.Datum]) bool {
		return view.Levels(p.Rows, r) > 1 ||
			r.Of(p.Rows[0]) != ""
	})
	if len(keys) == 0 {
		keys = []phrase.Role[*view.Datum]{{Head: "metric", Of: func(d *view.Datum) string { return d.Metric }}}
	}
	t := w.Table
	t.Keys = len(keys)
	t.Columns = list.Map(keys, func(r phrase.Role[*view.Datum]) render.Column { return render.Column{Head: r.Head} })
	for _, level := range heads {
		t.Columns = append(t.Columns, render.Column{Head: columnHead(across, level), Numeric: true})
	}
	keyOf := func(d *view.Datum) []string {
		return list.Map(keys, func(r phrase.Role[*view.Datum]) string { return r.Of(d) })
	}
	notesOf, common := w.sortNotes(p.Rows)
	t.Remarks = append(common, t.Remarks...)
	for _, rows := range list.GroupBy(p.Rows, func(d *view.Datum) string { return strings.Join(keyOf(d), "\x00") }) {
		cells := list.Map(append(keyOf(rows[0]), make([]string, len(heads))...), func(text string) render.Cell {
			return render.Cell{Text: text}
		})
		notes := map[int][]string{}
		for _, d := range rows {
			j := len(keys) + slices.Index(heads, across.Of(d))
			cells[j], notes[j] = render.Cell{Text: w.text(d), Bold: d.Standing == chart.MayBeBest}, notesOf(d)
		}
		t.Rows = append(t.Rows, render.Row{Cells: cells, CellNotes: notes})
	}
	return t, nil
}

// sortNotes sets apart the notes that every cell has, which need no marks.
func (w wide) sortNotes(rows []*view.Datum) (own func(*view.Datum) []string, common []string) {
	if w.notes == nil {
		return func(*view.Datum) []string { return nil }, nil
	}
	common, brief := w.notes(rows[0]), adviseOnce()
	for _, d := range rows {
		notes := w.notes(d)
		common = list.Filter(common, func(note string) bool { return slices.Contains(notes, note) })
	}
	return func(d *view.Datum) []string {
		return list.Map(list.Filter(w.notes(d), func(note string) bool { return !slices.Contains(common, note) }),
			brief)
	}, common
}

func columnHead(across phrase.Role[*view.Datum], level string) string {
	switch {
	case across.Head == phrase.PairRole, level == phrase.AverageLevel:
		return level
	case across.Head == phrase.NoiseBlock:
		return phrase.LevelName(query.NoiseBlocks, level)
	}
	return phrase.LevelName(query.Axis(across.Head), level)
}
