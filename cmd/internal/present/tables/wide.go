package tables

import (
	"math"
	"slices"
	"strings"

	"ceteris/cmd/internal/chart"
	"ceteris/cmd/internal/list"
	"ceteris/cmd/internal/present/display"
	"ceteris/cmd/internal/present/phrase"
	"ceteris/cmd/internal/present/view"
	"ceteris/cmd/internal/render"
	"ceteris/query"
	"ceteris/query/infer"
)

const mostNotes = 6

// Wide sets a result's tables with a column for each level of a dimension. The result is a *query.Comparisons, a
// *query.Rankings or a *query.Cells.
func Wide(result any, name string, style phrase.Style) (blocks []render.Block, err error) {
	tables, slopes := widesOf(result, style)
	if len(tables) == 0 {
		return nil, nil
	}
	byPurpose := list.GroupBy(tables, func(w wide) string { return w.purpose })
	sortedBy := view.Rate(list.Map(byPurpose[0], func(w wide) view.Values { return w.values }), style)
	for _, others := range list.When(style.Sort, byPurpose[1:]...) {
		view.Rate(list.Map(others, func(w wide) view.Values { return w.values }), style)
	}
	across, err := tables[0].values.Find("--wide", name)
	if err != nil {
		return nil, err
	} else if across.Name == display.Metric {
		tables = list.Map(byPurpose, merged)
	}
	for _, w := range tables {
		t, err := w.table(name, sortedBy)
		if err != nil {
			return nil, err
		}
		blocks = append(blocks, t)
	}
	return append(blocks, slopes...), nil
}

// widesOf gives the tables of each metric in turn. Slopes have no levels to spread out, and keep their long tables.
func widesOf(result any, style phrase.Style) (tables []wide, slopes []render.Block) {
	add := func(purpose string, p view.Values, w wide) {
		w.purpose, w.values = purpose, p
		tables = append(tables, w)
	}
	switch r := result.(type) {
	case *query.Comparisons:
		for _, v := range view.ByMetric(r, style) {
			all := v.WithAverages()
			p := all.InOwnUnits()
			add("estimates", p, wideEstimates(v, p))
			if all.HasPercentages() {
				percentages := all.Values("")
				add("percentages", percentages, widePercentages(v, percentages))
			}
			if v.HasMargin() {
				add("margins", p, wideMargins(v))
			}
			if len(r.BestOf) > 0 {
				add("candidates", p, wideBest(v))
			}
			for _, part := range v.Slopes() {
				slopes = append(slopes, estimateTable(part))
			}
		}
	case *query.Cells:
		for _, cells := range list.GroupBy(list.Pointers(r.Rows), view.CellMetric) {
			p := view.CellValues(r, cells, r.Factors, style)
			add("means", p, wideCells(r, p))
		}
	case *query.Rankings:
		for _, rankings := range view.RankingsByMetric(r) {
			p := view.RankValues(r, rankings, false, style)
			add("ranks", p, wideRanks(p, r, rankings))
		}
	}
	return tables, slopes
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
		"The table without --wide explains each caveat.")...)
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

// wideNotes are the long table's footnotes or, where those would swamp a page, a few words for each caveat.
func wideNotes(v view.Comparison, rows []*view.Datum) (notes func(*view.Datum) []string, terse bool) {
	notes = func(d *view.Datum) []string {
		e := *d.Row
		// The long table's note on what was dropped points to a table that is not here.
		e.Caveats = list.Filter(e.Caveats, func(c query.Caveat) bool { return c.Code != infer.DroppedFits })
		own := list.When(view.WasDropped(&e), v.DroppedNote())
		if terse {
			own, e.Caveats = append(own, list.Map(e.Caveats, func(c query.Caveat) string {
				return list.Either(c.Withholds(), "Verdict withheld: ", "Caveat: ") + phrase.Caveat(c.Code) + "."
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

func wideCells(of *query.Cells, p view.Values) wide {
	w := wide{Table: render.Table{Title: p.Quantity, Subtitle: "With its Monte Carlo standard error in brackets."}}
	w.Bold, w.Remarks = boldCells(p), cellRemarks(of, p)
	w.notes = func(d *view.Datum) []string { return cellNotes(d.Cell) }
	w.text = func(d *view.Datum) string {
		return list.Join(" ", p.Number(d.Value),
			list.Either(math.IsNaN(d.Cell.MCSE), "", "("+p.Number(d.Cell.MCSE)+")"))
	}
	w.inFull = []wideColumn{
		{"mean", func(d *view.Datum) string { return p.Number(d.Value) }},
		{"SD", func(d *view.Datum) string { return p.Number(d.Cell.SD) }},
		{"interval", func(d *view.Datum) string { return p.Format.Bounds(d.Low, d.High) }},
	}
	w.subtitleInFull = "Mean, standard deviation and " + p.Interval + " of the mean. " + p.Basis[0]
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
