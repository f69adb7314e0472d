package present

import (
	"fmt"
	"slices"
	"strings"

	"ceteris/cmd/internal/chart"
	"ceteris/cmd/internal/render"
	"ceteris/query"
)

// What fits on one page of a report. A longer chart is cut into several that share their axis.
const (
	rowsPerFigure   = 36
	panelsPerFigure = 12
)

const longestFileName = 80

// fileName makes a name that is safe in any file system, link or TeX file.
func fileName(parts ...string) string {
	words := strings.FieldsFunc(strings.ToLower(strings.Join(parts, " ")), func(r rune) bool {
		return (r < 'a' || r > 'z') && (r < '0' || r > '9')
	})
	name := strings.Join(words, "-")
	return name[:min(len(name), longestFileName)]
}

func figure(name, caption string, plot chart.Plot) render.Block {
	return render.Figure{Name: name, Caption: caption, Chart: chart.Chart{Plot: plot}}
}

// figures cuts items evenly into charts of at most limit.
func figures[T any](name, caption string, items []T, limit int, draw func([]T) chart.Plot) (blocks []render.Block) {
	count := (len(items) + limit - 1) / limit
	for i := range count {
		part := either(count > 1, fmt.Sprintf(" Part %d of %d.", i+1, count), "")
		blocks = append(blocks, figure(name, caption+part, draw(items[i*len(items)/count:(i+1)*len(items)/count])))
	}
	return blocks
}

// rowFigures draws a row for each of one condition's rows, on one page if panels make them fit.
func (p plotted) rowFigures(stem, caption string, draw drawer) []render.Block {
	limit := rowsPerFigure
	if panels, rows := p.facets(); levels(p.rows, rows...) <= limit && levels(p.rows, panels...) <= 6 {
		limit = len(p.rows)
	}
	return figures(fileName(stem, p.group().Metric, p.rows[0].condition), caption, p.rows, limit, draw)
}

// within places a caption in its condition.
func (p plotted) within() string {
	if condition, one := shared(p.rows, conditionRole.of); one && condition != "" {
		return " at " + condition
	}
	return ""
}

func (p plotted) marginCaption() string {
	return either(p.margin == "", "", " Dashed lines mark "+p.margin+".")
}

// estimateFigures is the charts of one condition's contrasts or penalties.
func (p plotted) estimateFigures() []render.Block {
	blocks := p.rowFigures(p.kind, p.quantity+p.within()+"."+p.marginCaption(), p.forest())
	if p.hasReplicates() {
		flagged := slices.ContainsFunc(p.rows, func(d *datum) bool { return len(d.row.Flagged) > 0 })
		caption := fmt.Sprintf("Each %s's difference in %s%s, with their mean.%s",
			either(p.rows[0].row.Method == query.CorrectedT, "split", "replicate"), p.group().Metric, p.within(),
			either(flagged, " Those that a footnote flags are dots.", ""))
		blocks = append(blocks, p.rowFigures(p.kind+" replicates", caption+p.marginCaption(), p.spread(false))...)
	}
	if p.kind == string(query.Penalty) {
		blocks = append(blocks, p.trendFigures(p.noiseTrends(), p.rows[0].condition)...)
	}
	return blocks
}

// meansFigures plots the means behind one condition's contrasts or penalties.
func (p plotted) meansFigures() []render.Block {
	caption := fmt.Sprintf("The means of %s that are compared%s.", p.group().Metric, p.within())
	if plot, drawn := p.profile(); drawn {
		name := fileName("means", p.group().Metric, p.rows[0].condition)
		return []render.Block{figure(name, caption+" Lines that are not parallel suggest an interaction.", plot)}
	}
	return p.rowFigures("means", caption+" The two in a row rest on the same splits.", p.shifts())
}

func (p plotted) trendFigures(trends []trend, condition string) (blocks []render.Block) {
	for _, t := range trends {
		caption := fmt.Sprintf("%s%s, against %s.", p.quantity, p.within(), t.X) +
			either(t.mixed, " Each line holds the other factors fixed.", "") +
			either(t.Thin || p.interval == "", "", " Each bar is a "+p.interval+".") + p.marginCaption()
		blocks = append(blocks, figures(fileName(p.kind, p.group().Metric, "by", t.X, condition), caption,
			t.Panels, panelsPerFigure, func(panels []chart.Panel[chart.Line]) chart.Plot {
				t.Panels = panels
				return t.Trend
			})...)
	}
	return blocks
}

// A heat map of more rows than this is no overview.
const heatmapRows = 6 * rowsPerFigure

// overview is the heat map of a whole comparison.
func (p plotted) overview() []render.Block {
	if len(p.rows) < 2 {
		return nil
	}
	if len(p.rows) <= mostRows {
		if lines, draw := p.heatmap(); len(lines) <= heatmapRows {
			caption := p.quantity + ". Blue is better and orange worse; only a mark is a verdict."
			return figures(fileName(p.kind, "heatmap", p.group().Metric), caption, lines, rowsPerFigure, draw)
		}
	}
	return []render.Block{render.ChartNote(fmt.Sprintf(
		"The %s estimates of the %s in %s are too many for a heat map. Select fewer, as with --where, to get one.",
		whole(len(p.rows)), p.kind, p.group().Metric))}
}

func rankFigures(of query.Axis, k *query.Ranking) []render.Block {
	if len(k.Entries) < 2 || k.Replicates == 0 {
		return nil
	}
	within := scope(k, true)
	caption := "Critical-difference diagram of " + joined(" at ", k.Metric, within) + ", from the pairwise tests."
	return []render.Block{figure(fileName("ranks", k.Metric, within), caption, diagrams(of, []*query.Ranking{k}))}
}
