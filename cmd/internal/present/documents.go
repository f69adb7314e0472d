// Package present assembles each command's document from its packages: tables, prose and figures for people, and
// fields for programs. None of them computes statistics.
package present

import (
	"fmt"
	"slices"

	"ceteris/cmd/internal/list"
	"ceteris/cmd/internal/present/display"
	"ceteris/cmd/internal/present/fields"
	"ceteris/cmd/internal/present/phrase"
	"ceteris/cmd/internal/present/prose"
	"ceteris/cmd/internal/present/tables"
	"ceteris/cmd/internal/present/view"
	"ceteris/cmd/internal/render"
	"ceteris/query"
	"ceteris/store"
	"ceteris/store/record"
)

type (
	cell        = query.CellSummary
	overallTest = query.OverallTest
)

// Cells presents what is stored.
func Cells(c *query.Cells, style phrase.Style) *render.Document {
	about := append(fields.AboutContext(c.Context, list.Pointers(c.Rows), view.CellGroup),
		fields.Member("confidence", c.Confidence))
	about = append(about, list.When(c.Scale != "", fields.Member("scale", string(c.Scale)))...)
	return fragment(c.Context, style.Display, about, fields.Cells(view.SortedCells(c, style)),
		func() (blocks []render.Block) {
			shown := view.SortedCells(style.Display.Cells(c), style)
			for _, cells := range list.GroupBy(list.Pointers(shown.Rows), view.CellMetric) {
				blocks = append(blocks, tables.Cells(shown, cells, shown.Factors, style))
			}
			return blocks
		})
}

// Comparisons presents contrasts, interactions, penalties or a decomposition.
func Comparisons(c *query.Comparisons, style phrase.Style) *render.Document {
	about := fields.AboutComparisons(c)
	if c.Kind.Between() {
		about = append(about, fields.Member("overall", fields.Overall(c)))
	}
	rows := fields.Estimates(view.SortedComparisons(c, style))
	d := fragment(c.Context, style.Display, about, rows, func() (blocks []render.Block) {
		c := view.SortedComparisons(style.Display.Comparisons(c), style)
		for _, v := range view.ByMetric(c, style) {
			blocks = slices.Concat(blocks, tables.Comparison(v), tables.Overall(c, v.Overall, c.Factors))
		}
		return blocks
	})
	d.Remarks = append(d.Remarks, comparisonRemarks(c)...)
	return d
}

// comparisonRemarks is what a reader of the rows alone would miss.
func comparisonRemarks(c *query.Comparisons) []string {
	return slices.Concat(phrase.Reasons(c.Rows, phrase.EstimateCaveats), prose.SignChangeRemarks(c),
		prose.OverallRemarks(c), list.When(c.Kind == query.Blocks, view.BlockReading))
}

// fragment is the document of a table command.
func fragment(
	c query.Context, names *display.File, about render.Object, rows render.Records, body func() []render.Block,
) *render.Document {
	d := &render.Document{About: about, Rows: rows, Remarks: prose.Remarks(c)}
	d.Body = func() []render.Block {
		blocks := body()
		if len(blocks) == 0 {
			blocks = append(blocks, render.Paragraph("There is nothing to show for this selection."))
		}
		return append(blocks, remarkBlocks(names.Context(c))...)
	}
	return d
}

func remarkBlocks(c query.Context) []render.Block {
	switch lines := prose.Sentences(c); len(lines) {
	case 0:
		return prose.SelectionBlocks(c)
	case 1:
		return append(prose.SelectionBlocks(c), render.Paragraph(lines[0]))
	default:
		return append(prose.SelectionBlocks(c), render.List(lines))
	}
}

// Overall presents the overall tests of an interaction on their own.
func Overall(c *query.Comparisons, style phrase.Style) *render.Document {
	about := fields.AboutComparisons(c)
	return fragment(c.Context, style.Display, about, fields.Overall(c), func() (blocks []render.Block) {
		c := style.Display.Comparisons(c)
		if len(c.Overall) == 0 {
			return []render.Block{render.Paragraph(fmt.Sprintf(
				"An overall test needs three or more %s. With two, the interaction itself is that test.",
				phrase.Plural(c.Across)))}
		}
		for _, tests := range list.GroupBy(list.Pointers(c.Overall), func(t *overallTest) string { return t.Metric }) {
			blocks = append(blocks, tables.Overall(c, tests, c.Factors)...)
		}
		return blocks
	})
}

// Rankings presents mean ranks.
func Rankings(r *query.Rankings, style phrase.Style) *render.Document {
	about := append(fields.AboutRankings(r), fields.Member("pairs", fields.Pairs(r)))
	d := fragment(r.Context, style.Display, about, fields.Ranks(r), func() (blocks []render.Block) {
		r := style.Display.Rankings(r)
		for _, rankings := range view.RankingsByMetric(r) {
			blocks = append(blocks, tables.Rankings(r, rankings, true, style))
		}
		return blocks
	})
	d.Remarks = append(d.Remarks, phrase.Reasons(r.Rankings,
		func(k *query.Ranking) []query.Caveat { return k.Caveats })...)
	return d
}

// PairsOf is the pairs of all the rankings, as one comparison.
func PairsOf(r *query.Rankings) *query.Comparisons {
	pairs := &query.Comparisons{Context: r.Context, Inference: r.Inference, Kind: query.Pairwise, Across: r.Of}
	for _, ranking := range r.Rankings {
		pairs.Rows = append(pairs.Rows, ranking.Pairs...)
	}
	return pairs
}

// Pairs presents the pairwise comparisons behind rankings.
func Pairs(r *query.Rankings, style phrase.Style) *render.Document {
	pairs, about := PairsOf(r), fields.AboutRankings(r)
	d := fragment(r.Context, style.Display, about, fields.Estimates(pairs), func() (blocks []render.Block) {
		for _, v := range view.ByMetric(PairsOf(style.Display.Rankings(r)), style) {
			blocks = append(blocks, tables.Comparison(v)...)
		}
		return blocks
	})
	d.Remarks = append(d.Remarks, comparisonRemarks(pairs)...)
	return d
}

// Runs presents the history of a warehouse.
func Runs(runs []store.Run) *render.Document {
	return &render.Document{
		About: render.Object{fields.Member("files", fields.Files(runs))},
		Rows:  fields.Runs(runs),
		Body: func() []render.Block {
			if len(runs) == 0 {
				return []render.Block{render.Paragraph("There are no runs.")}
			}
			return []render.Block{tables.Runs(runs)}
		},
	}
}

// Widen makes a document hold the wide tables of its result, in every format.
func Widen(d *render.Document, result any, name string, style phrase.Style, forPeople bool) error {
	switch {
	case forPeople:
		result = style.Display.Result(result)
	case name == display.Class && len(style.Display.Classes()) > 0:
		return record.Usagef("--wide class: classes come from the display file, which never changes CSV; " +
			"use text, markdown or latex")
	default:
		style.Display = nil
	}
	blocks, err := tables.Wide(result, name, style)
	if err != nil {
		return err
	}
	*d = *fragment(result.(interface{ Asked() query.Context }).Asked(), nil, nil, render.Flatten(blocks),
		func() []render.Block { return blocks })
	for _, block := range blocks { // CSV has no place for a table's key
		t := block.(render.Table)
		d.Remarks = append(d.Remarks,
			list.NonEmpty(slices.Concat([]string{t.Subtitle}, t.Remarks, list.When(t.Bold != "", "* "+t.Bold))...)...)
	}
	d.Remarks = list.Distinct(d.Remarks, func(remark string) string { return remark })
	return nil
}
