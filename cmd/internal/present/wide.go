package present

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"ceteris/cmd/internal/chart"
	"ceteris/cmd/internal/render"
	"ceteris/query"
	"ceteris/query/infer"
	"ceteris/store/record"
)

// The columns of a wide table are levels of one thing; past this many, most of it would be off any page.
const mostLevels = 200

const mostNotes = 6

// Widen sets a result's tables with a column for each level of a factor, or of family, strategy or noise_block.
// The result is as for Plots. The document's rows become those tables, as they are written.
func Widen(d *render.Document, result any, name string, style Style) error {
	var blocks []render.Block
	var errs []error
	var context query.Context
	add := func(p plotted, w wide) {
		t, err := w.table(p, name)
		blocks, errs = append(blocks, t), append(errs, err)
	}
	switch r := result.(type) {
	case *query.Comparisons:
		context = r.Context
		for _, v := range viewsOf(r, style) {
			all := v.withAverages()
			p := all.inOwnUnits()
			add(p, v.wideEstimates(p))
			if all.hasPercentages() {
				percentages := all.plotted("")
				add(percentages, v.widePercentages(percentages))
			}
			if v.hasMargin() {
				add(p, v.wideMargins())
			}
			if len(r.BestOf) > 0 {
				add(p, v.wideBest())
			}
			for _, slopes := range v.slopeViews() {
				blocks = append(blocks, slopes.estimates())
			}
		}
	case *query.Cells:
		context = r.Context
		for _, cells := range groupBy(pointers(r.Rows), cellMetric) {
			p := plottedCells(cells, r.Factors, style)
			add(p, wideCells(p, cells))
		}
	case *query.Rankings:
		context = r.Context
		for _, rankings := range rankingsByMetric(r) {
			p := plottedRanks(r, rankings, false, style)
			add(p, wideRanks(p, r, rankings))
		}
	}
	if err := cmp.Or(errs...); err != nil {
		return err
	}
	*d = *fragment(context, nil, render.Flatten(blocks), func() []render.Block { return blocks })
	for _, block := range blocks { // CSV has no place for a table's key
		t := block.(render.Table)
		d.Remarks = append(d.Remarks,
			nonEmpty(slices.Concat([]string{t.Subtitle}, t.Remarks, when(t.Bold != "", "* "+t.Bold))...)...)
	}
	d.Remarks = distinct(d.Remarks, func(remark string) string { return remark })
	return nil
}

// wide says what stands in and around a wide table.
type wide struct {
	render.Table // its words
	text         func(*datum) string
	notes        func(*datum) []string // optional
	unitless     bool
}

var marks = []struct {
	of   chart.Standing
	mark string
}{
	{chart.Better, "▲"}, {chart.Worse, "▼"}, {chart.Differs, "◆"}, {chart.Inconclusive, "○"},
	{chart.Identical, "≡"}, {chart.NotTested, "†"}, {chart.Withheld, "‡"},
}

func markOf(d *datum) string {
	for _, m := range marks {
		if m.of == d.standing {
			return m.mark
		}
	}
	return ""
}

func (p plotted) markKey() []string {
	var keys []string
	for _, m := range marks {
		keys = append(keys, when(p.has(m.of), m.mark+" "+m.of.String())...)
	}
	return when(len(keys) > 0, strings.Join(keys, "; ")+".")
}

// marked is a cell of estimates.
func (p plotted) marked(d *datum) string {
	return joined(" ", p.format.plain(d.value), p.format.bounds(d.low, d.high), markOf(d))
}

func (v view) wideEstimates(p plotted) wide {
	long := v.estimates()
	notes, terse := v.wideNotes(p.rows)
	remarks := slices.Concat(p.markKey(), nonEmpty(v.partsKey()), long.Remarks)
	for _, part := range filtered(v.summaryViews(), func(part view) bool {
		return part.rows[0].Summary == query.Average
	}) {
		remarks = append(remarks, joined(" ", averageLevel+": "+v.joining(part.rows[0])+".", part.adjustment()))
	}
	remarks = append(remarks, when(terse,
		"Without --wide, the table explains each code.")...)
	return wide{
		Table: render.Table{Title: long.Title, Subtitle: long.Subtitle, Remarks: remarks},
		text:  p.marked, notes: notes,
	}
}

func (v view) widePercentages(p plotted) wide {
	return wide{
		Table: render.Table{
			Title: joined(", ", p.quantity, p.interval), Subtitle: v.assumption() + ".", Remarks: p.markKey(),
		},
		text: p.marked, unitless: true,
	}
}

func (v view) wideBest() wide {
	return wide{
		Table: render.Table{Title: v.rows[0].Metric + ": the candidate with the best mean, which is subtracted"},
		text:  func(d *datum) string { return d.row.Baseline }, unitless: true,
	}
}

// wideNotes are the long table's footnotes or, where those would swamp a page, only the caveats' codes.
func (v view) wideNotes(rows []*datum) (notes func(*datum) []string, terse bool) {
	notes = func(d *datum) []string {
		e := *d.row
		// The long table's note on what was dropped points to a table that is not here.
		e.Caveats = filtered(e.Caveats, func(c query.Caveat) bool { return c.Code != infer.DroppedFits })
		own := when(wasDropped(&e), v.droppedNote())
		if terse {
			own, e.Caveats = append(own, mapped(e.Caveats, func(c query.Caveat) string {
				return either(c.Withholds(), "Withheld for ", "Caveat: ") + string(c.Code) + "."
			})...), nil
		}
		return append(own, v.notes(&e)...)
	}
	terse = len(distinct(slices.Concat(mapped(rows, notes)...), func(note string) string { return note })) > mostNotes
	return notes, terse
}

func (v view) wideMargins() wide {
	return wide{
		Table: render.Table{Title: v.rows[0].Metric + ": the same differences against " +
			v.marginPhrase(), Subtitle: v.assumption() + "."},
		text: func(d *datum) string { return verdictCell(d.row.Margin.Verdict).Text }, unitless: true,
	}
}

func wideCells(p plotted, cells []*cell) wide {
	w := wide{Table: render.Table{Title: p.quantity, Subtitle: "With its Monte Carlo standard error in brackets."}}
	w.Bold, w.Remarks = either(p.has(chart.MayBeBest), mayBeBest+" in its condition.", ""), cellRemarks(cells)
	w.text = func(d *datum) string {
		return joined(" ", p.number(d.value), either(math.IsNaN(d.high), "", "("+p.number(d.high-d.value)+")"))
	}
	return w
}

const mayBeBest = "may be best, as no other is shown to have a better mean"

func wideRanks(p plotted, r *query.Rankings, rankings []*query.Ranking) wide {
	w := wide{Table: render.Table{Title: p.quantity, Remarks: p.markKey()}}
	w.Subtitle = "The " + plural(r.Of) + " are ranked within each condition" +
		either(r.Of == query.AllCells, "", " and "+string(other(r.Of))) + "."
	w.Bold = either(p.has(chart.MayBeBest), mayBeBest+" in its ranking.", "")
	w.text = func(d *datum) string { return joined(" ", p.number(d.value), markOf(d)) }
	var notes []string
	for _, k := range rankings {
		notes = append(notes, footnotes(k.Caveats)...)
	}
	w.Remarks = append(w.Remarks, distinct(notes, func(note string) string { return note })...)
	return w
}

// columnRole finds what a name stands for, and what else tells rows apart.
func (p plotted) columnRole(name string) (across role[*datum], keys []role[*datum], err error) {
	keys = append(mapped(p.factors, func(factor string) role[*datum] {
		return role[*datum]{factor, func(d *datum) string { return d.Condition.Value(factor) }}
	}), p.roles...)
	if query.Kind(p.kind).Between() && record.Name(name) == record.Name(string(p.across)) {
		pair := func(d *datum) string { return pairName(p.across, d.row) }
		return role[*datum]{pairRole, pair}, without(keys, pairRole), nil
	}
	known := slices.Concat(keys, []role[*datum]{
		{string(query.Families), func(d *datum) string { return d.Family }},
		{string(query.Strategies), func(d *datum) string { return d.Strategy }},
		{noiseBlock, func(d *datum) string { return d.NoiseBlock }},
	})
	i := slices.IndexFunc(known, func(r role[*datum]) bool { return r.head == name })
	if i < 0 {
		i = slices.IndexFunc(known, func(r role[*datum]) bool { return record.Name(r.head) == record.Name(name) })
	}
	if i < 0 {
		names := append(slices.Clone(p.factors), string(query.Families), string(query.Strategies), "noise_block")
		return across, nil, record.Usagef("--wide: there is no %q; choose from %s", name, record.List(names, 40))
	}
	if across = known[i]; i < len(keys) {
		keys = slices.Delete(keys, i, i+1)
	}
	return across, keys, nil
}

func (w wide) table(p plotted, name string) (render.Table, error) {
	across, keys, err := p.columnRole(name)
	if err != nil {
		return w.Table, err
	}
	heads := distinct(p.rows, across.of)
	if len(heads) > mostLevels {
		return w.Table, record.Usagef("--wide %s would make %s columns, and the limit is %d; select fewer, "+
			"or name another",
			name, whole(len(heads)), mostLevels)
	}
	slices.SortFunc(heads, record.CompareNoise)
	if i := slices.Index(heads, averageLevel); i >= 0 {
		heads = append(slices.Delete(heads, i, i+1), averageLevel)
	}
	if _, same := shared(p.rows, func(d *datum) string { return d.Units }); !same && !w.unitless {
		text := w.text
		w.text = func(d *datum) string { return joined(" ", text(d), d.Units) }
	}
	keys = filtered(keys, func(r role[*datum]) bool { return levels(p.rows, r) > 1 || r.of(p.rows[0]) != "" })
	if len(keys) == 0 {
		keys = []role[*datum]{{"metric", func(d *datum) string { return d.Metric }}}
	}
	t := w.Table
	t.Keys = len(keys)
	t.Columns = mapped(keys, func(r role[*datum]) render.Column { return render.Column{Head: r.head} })
	for _, level := range heads {
		t.Columns = append(t.Columns, render.Column{Head: columnHead(across, level), Numeric: true})
	}
	keyOf := func(d *datum) []string { return mapped(keys, func(r role[*datum]) string { return r.of(d) }) }
	notesOf, common := w.sortNotes(p.rows)
	t.Remarks = append(common, t.Remarks...)
	for _, rows := range groupBy(p.rows, func(d *datum) string { return strings.Join(keyOf(d), "\x00") }) {
		cells := mapped(append(keyOf(rows[0]), make([]string, len(heads))...), func(text string) render.Cell {
			return render.Cell{Text: text}
		})
		notes := map[int][]string{}
		for _, d := range rows {
			j := len(keys) + slices.Index(heads, across.of(d))
			cells[j], notes[j] = render.Cell{Text: w.text(d), Bold: d.standing == chart.MayBeBest}, notesOf(d)
		}
		t.Rows = append(t.Rows, render.Row{Cells: cells, CellNotes: notes})
	}
	return t, nil
}

// sortNotes sets apart the notes that every cell has, which need no marks.
func (w wide) sortNotes(rows []*datum) (own func(*datum) []string, common []string) {
	if w.notes == nil {
		return func(*datum) []string { return nil }, nil
	}
	common, brief := w.notes(rows[0]), adviseOnce()
	for _, d := range rows {
		notes := w.notes(d)
		common = filtered(common, func(note string) bool { return slices.Contains(notes, note) })
	}
	return func(d *datum) []string {
		return mapped(filtered(w.notes(d), func(note string) bool { return !slices.Contains(common, note) }), brief)
	}, common
}

func columnHead(across role[*datum], level string) string {
	switch {
	case across.head == pairRole, level == averageLevel:
		return level
	case across.head == noiseBlock:
		return levelName(query.NoiseBlocks, level)
	}
	return levelName(query.Axis(across.head), level)
}
