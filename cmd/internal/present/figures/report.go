package figures

import (
	"fmt"
	"slices"

	"ceteris/cmd/internal/chart"
	"ceteris/cmd/internal/list"
	"ceteris/cmd/internal/present/phrase"
	"ceteris/cmd/internal/present/view"
	"ceteris/cmd/internal/render"
	"ceteris/query"
)

// What fits on one page of a report. A longer chart is cut into several that share their axis.
const (
	rowsPerFigure   = 36
	panelsPerFigure = 12
)

// figure keeps a picture's notes in it, since a reader may save it alone.
func figure(p view.Values, name, caption string, drawn picture) render.Block {
	plot := chart.Noted{Plot: drawn.plot, Note: sentences(drawn.notes, p.Notes)}
	return render.Figure{Name: name, Caption: caption, Chart: chart.Chart{Plot: plot}}
}

// inParts cuts items evenly into charts of at most limit.
func inParts[T any](p view.Values, name, caption string, items []T, limit int, draw func([]T) picture) []render.Block {
	blocks := make([]render.Block, (len(items)+limit-1)/limit)
	for i := range blocks {
		part := list.Either(len(blocks) > 1, fmt.Sprintf(" Part %d of %d.", i+1, len(blocks)), "")
		blocks[i] = figure(p, name, caption+part, draw(items[i*len(items)/len(blocks):(i+1)*len(items)/len(blocks)]))
	}
	return blocks
}

// rowFigures draws a row for each of one condition's rows, on one page if panels make them fit.
func rowFigures(p view.Values, stem, caption string, draw drawer) []render.Block {
	limit := rowsPerFigure
	if len(p.Rows) > limit {
		if f := (drawing{Values: p}).rowFacets(); f.within.Count(p.Rows) <= limit && f.across.Count(p.Rows) <= 6 {
			limit = len(p.Rows)
		}
	}
	return inParts(p, phrase.FileName(stem, p.Group().Metric, p.Rows[0].ConditionName), caption, p.Rows, limit, draw)
}

// CellMeans plots the means of one condition's cells.
func CellMeans(p view.Values) []render.Block {
	return rowFigures(p, "means", p.Quantity+within(p)+".", drawing{Values: p}.forest())
}

// FactorTrends plots the values against each numeric factor.
func FactorTrends(p view.Values) []render.Block {
	return trendFigures(p, drawing{Values: p}.factorTrends(), "")
}

// within places a caption in its condition.
func within(p view.Values) string {
	if condition, one := list.Shared(p.Rows, view.ConditionRole.Of); one && condition != "" {
		return " at " + condition
	}
	return ""
}

func marginCaption(p view.Values) string {
	return list.Either(p.Margin == "", "", " Dashed lines mark "+p.Margin+".")
}

// Estimates is the charts of one condition's contrasts or penalties.
func Estimates(p view.Values) []render.Block {
	blocks := rowFigures(p, p.Kind, p.Quantity+within(p)+"."+marginCaption(p), drawing{Values: p}.forest())
	if hasReplicates(p) {
		flagged := slices.ContainsFunc(p.Rows, func(d *view.Datum) bool { return len(d.Row.Flagged) > 0 })
		caption := fmt.Sprintf("Each %s's difference in %s%s, with their mean.%s",
			list.Either(p.Rows[0].Row.Method == query.CorrectedT, "split", "replicate"), p.Group().Metric, within(p),
			list.Either(flagged, " Those that a footnote flags are dots.", ""))
		blocks = append(blocks, rowFigures(p, p.Kind+" replicates", caption+marginCaption(p),
			drawing{Values: p}.spread(false))...)
	}
	if p.Kind == string(query.Penalty) {
		blocks = append(blocks, trendFigures(p, drawing{Values: p}.noiseTrends(), p.Rows[0].ConditionName)...)
	}
	return blocks
}

// PairedMeans plots the means behind one condition's contrasts or penalties.
func PairedMeans(p view.Values) []render.Block {
	caption := fmt.Sprintf("The means of %s that are compared%s.", p.Group().Metric, within(p))
	if profile, drawn := (drawing{Values: p}).profile(); drawn {
		name := phrase.FileName("means", p.Group().Metric, p.Rows[0].ConditionName)
		return []render.Block{figure(p, name, caption+" "+profile.marks, profile)}
	}
	return rowFigures(p, "means", caption+" The two in a row rest on the same splits.", drawing{Values: p}.shifts())
}

// trendFigures captions the plots against numeric factors.
func trendFigures(p view.Values, trends []trend, condition string) (blocks []render.Block) {
	for _, t := range trends {
		caption := list.Join(" ", fmt.Sprintf("%s%s, against %s.", p.Quantity, within(p), t.X), t.marks()) +
			marginCaption(p)
		blocks = append(blocks, inParts(p, phrase.FileName(p.Kind, p.Group().Metric, "by", t.X, condition), caption,
			t.Panels, panelsPerFigure, func(panels []chart.Panel[chart.Line]) picture {
				t.Panels = panels
				return picture{plot: t.Trend}
			})...)
	}
	return blocks
}

// A heat map of more rows than this is no overview.
const heatmapRows = 6 * rowsPerFigure

const heatmapSquares = 2500

// Overview is the heat map of a whole comparison.
func Overview(p view.Values) []render.Block {
	if len(p.Rows) < 2 {
		return nil
	}
	if len(p.Rows) <= heatmapSquares {
		if lines, draw := (drawing{Values: p}).heatmap(); len(lines) <= heatmapRows {
			caption := p.Quantity + ". " + draw(nil).marks
			return inParts(p, phrase.FileName(p.Kind, "heatmap", p.Group().Metric), caption, lines, rowsPerFigure, draw)
		}
	}
	return []render.Block{render.Paragraph(fmt.Sprintf(
		"The %s estimates of the %s in %s are too many for a heat map. Select fewer, as with --where, to get one.",
		phrase.Whole(len(p.Rows)), p.Kind, p.Group().Metric))}
}

// Ranking is the critical-difference diagram of one ranking, if it has an order. It bears a note, if one is given.
func Ranking(of query.Axis, k *query.Ranking, note string) []render.Block {
	if len(k.Entries) < 2 || k.Replicates == 0 {
		return nil
	}
	within := view.Scope(k, true)
	caption := "Critical-difference diagram of " + list.Join(" at ", k.Metric, within) + ", from the pairwise tests."
	p := view.RankValues(&query.Rankings{Of: of}, []*query.Ranking{k}, false, phrase.Style{})
	p.Notes = append(list.NonEmpty(note), p.Notes...)
	return []render.Block{figure(p, phrase.FileName("ranks", k.Metric, within), caption, drawing{Values: p}.diagrams())}
}
