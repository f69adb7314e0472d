// Package figures decides what a chart of a result shows. Package chart draws it.
package figures

import (
	"slices"

	"ceteris/cmd/internal/chart"
	"ceteris/cmd/internal/list"
	"ceteris/cmd/internal/present/display"
	"ceteris/cmd/internal/present/phrase"
	"ceteris/cmd/internal/present/view"
	"ceteris/query"
	"ceteris/store/record"
)

// Kind is a way to plot a result.
type Kind string

// The kinds of chart.
const (
	Forest     Kind = "forest"
	Replicates Kind = "replicates"
	Box        Kind = "box"
	Means      Kind = "means"
	Trend      Kind = "trend"
	Heatmap    Kind = "heatmap"
	Ranks      Kind = "ranks"
)

// Kinds lists them.
var Kinds = []Kind{Forest, Replicates, Box, Means, Trend, Heatmap, Ranks}

// More rows than this could not be read in a figure of any size.
const mostPlotted = 50_000

// Figure is the plots of a result, one above another, and a caption for them.
type Figure struct {
	Plots   []chart.Plot
	Caption string
}

// Draw plots all of a result's conditions. The result is the copy that people see of a *query.Comparisons, a
// *query.Rankings or a *query.Cells. Each metric has a plot, unless the layout gives it a panel or a colour.
func Draw(result any, l Layout, style phrase.Style) (Figure, error) {
	if _, ranked := result.(*query.Rankings); ranked && l.Kind == "" {
		l.Kind = Ranks
		if l.hasReferences() || l.Axis != (chart.Range{}) { // a diagram takes neither
			l.Kind = Forest
		}
	}
	parts, slopes := valuesOf(result, l.Kind, style)
	if len(parts) == 0 {
		return Figure{}, record.Usagef("--figure: there are no rows to draw")
	}
	sortedBy := view.Rate(parts, style)
	whole, err := resolve(view.Merge(parts), l)
	if err != nil {
		return Figure{}, err
	}
	whole.sorted = style.Sort && l.Kind != Ranks
	drawings, err := whole.byMetric()
	if err != nil {
		return Figure{}, err
	}
	for _, p := range slopes {
		drawings = append(drawings, whole.forSlopes(p))
	}
	var figure Figure
	var marks, notes []string
	for i, g := range drawings {
		p, err := g.picture()
		if err != nil {
			return Figure{}, err
		}
		own := slices.Concat(g.Notes, g.doubts(), p.notes)
		marks = append(marks, list.When(i < len(drawings)-len(slopes), p.marks)...)
		if notes = append(notes, own...); !l.NoNotes {
			// With panels of the user's choice, no title names a factor that has one level.
			fixed := list.When(len(g.panels) > 0 && g.fixed() != "", "All at "+g.fixed()+".")
			p.plot = chart.Noted{Plot: p.plot, Note: sentences(fixed, own)}
		}
		figure.Plots = append(figure.Plots, p.plot)
	}
	// The question's own notes follow the caption, and say what the fallback is.
	notes = list.Filter(notes, func(note string) bool { return note != view.FallbackNote })
	figure.Caption = sentences([]string{whole.subject()}, marks, whole.key(sortedBy),
		list.When(len(slopes) > 0, "Below are the slopes, with their intervals."), whole.Basis, notes)
	return figure, nil
}

// valuesOf gives a table of values for each metric, and then those of any slopes, which cannot share its axis.
func valuesOf(result any, kind Kind, style phrase.Style) (parts, slopes []view.Values) {
	switch r := result.(type) {
	case *query.Comparisons:
		for _, v := range view.ByMetric(r, style) {
			if kind == Means { // they are in the metric's units, whatever the differences are in
				parts = append(parts, v.WithAverages().InOwnUnits())
			} else {
				parts = append(parts, v.WithAverages().Values(""))
			}
			for _, part := range v.Slopes() {
				slopes = append(slopes, part.Values("").ByUnits()...)
			}
		}
	case *query.Cells:
		for _, cells := range list.GroupBy(list.Pointers(r.Rows), view.CellMetric) {
			// A design that is not crossed would be mostly blank rows.
			run := list.Filter(cells, func(c *query.CellSummary) bool { return c.Scores > 0 })
			if len(run) == 0 {
				continue
			}
			p := view.CellValues(r, run, r.Factors, style)
			p.Notes = append(p.Notes, list.When(len(run) < len(cells), "Cells that were never run are left out.")...)
			parts = append(parts, p)
		}
	case *query.Rankings:
		for _, rankings := range view.RankingsByMetric(r) {
			parts = append(parts, view.RankValues(r, rankings, kind == Means, style))
		}
	}
	return parts, slopes
}

// byMetric divides the drawing of all metrics into those that are plots of their own.
func (g drawing) byMetric() (drawings []drawing, err error) {
	coloured := g.colour.Has(display.Metric)
	// The panels of a heat map have one scale of colours.
	together := coloured || g.panels.Has(display.Metric) && (g.Layout.Kind != Heatmap || shareAxis(g.Values))
	for _, p := range g.Parts() {
		for _, part := range p.ByUnits() {
			drawings = append(drawings, g.with(part))
		}
	}
	switch several := len(g.Parts()) > 1; {
	case !together:
		return drawings, nil
	case coloured && several && !g.panels.Has(display.Metric) && (!shareAxis(g.Values) || g.Layout.Kind == Ranks):
		return nil, record.Usagef("--color metric would put different metrics on one axis; use --panel metric")
	case len(drawings) > len(g.Parts()) && !g.Unitless:
		return nil, record.Usagef("--panel metric needs one axis for each metric, and the units of a metric differ " +
			"between these conditions; select fewer, as with --where")
	}
	return []drawing{g}, nil
}

// forSlopes keeps those of the layout's panels and colours that slopes have.
func (g drawing) forSlopes(p view.Values) drawing {
	has := func(dim view.Dimension) bool { return dim.Name != display.Metric && dim.Level(p.Rows[0]) != "" }
	g.Values, g.Layout, g.sorted = p, Layout{Kind: Forest}, false
	g.panels, g.colour = list.Filter(g.panels, has), list.Filter(g.colour, has)
	return g
}

// check is a usage error if the layout asks of a kind of chart what it cannot show.
func (g drawing) check() error {
	kind := g.Layout.Kind
	switch isMeans := kind == Means && g.Rows[0].Row != nil; {
	case len(g.Rows) > mostPlotted:
		return record.Usagef("--figure takes at most %s rows of a metric, and %s has %s; select fewer, as with --where",
			phrase.Whole(mostPlotted), g.Group().Metric, phrase.Whole(len(g.Rows)))
	case kind == Ranks && g.Rows[0].Place.Ranking == nil:
		return record.Usagef("--chart ranks is drawn from a ranking: ceteris rank --figure FILE")
	case kind == Ranks && (g.hasReferences() || g.Layout.Axis != chart.Range{}):
		return record.Usagef("a critical-difference diagram has a fixed axis, and a line to every model already; " +
			"for --axis or --baseline, use --chart box or --chart forest")
	case kind == Ranks && (g.panels.Has(display.Class) || len(g.panels.Without(g.ranked()...)) < len(g.panels)):
		return record.Usagef("these panels would cut a ranking in parts, and a critical-difference diagram shows it " +
			"whole; use --chart box, or rank within each panel with --of family or --of strategy")
	case g.hasReferences() && g.Rows[0].Row != nil:
		return record.Usagef("--baseline marks a model's mean, and this chart draws differences; leave out --pairs")
	case kind == Heatmap && g.colour != nil:
		return record.Usagef("--color: the colours of a heat map are its values; use --panel, or another --chart")
	case kind == Heatmap && g.hasReferences():
		return record.Usagef("--baseline: a heat map has no axis to draw a line across; use another --chart")
	case g.Layout.Axis.Log && (isMeans && meansAxis(g.Values).Zero || !isMeans && g.Values.Axis.Zero):
		return record.Usagef("--axis log: differences lie on both sides of zero, which a log axis cannot show; " +
			"limit the axis with --axis LOW:HIGH")
	case (kind == Box || kind == Replicates) &&
		!slices.ContainsFunc(g.Rows, func(d *view.Datum) bool { return len(d.Values) > 0 }):
		return record.Usagef("--chart %s draws replicates, and these rows of %s rest on none; use --chart forest",
			kind, g.Group().Metric)
	}
	return nil
}

func (g drawing) picture() (picture, error) {
	if err := g.check(); err != nil {
		return picture{}, err
	}
	draw := g.forest
	switch kind := g.Layout.Kind; {
	case kind == Ranks:
		return g.diagrams(), nil
	case kind == Heatmap:
		lines, draw := g.heatmap()
		return draw(lines), nil
	case kind == Box || kind == Replicates:
		draw = func() drawer { return g.spread(kind == Box) }
	case kind == Trend || kind == "" && g.Along != "":
		if t, drawn := g.mainTrend(); drawn {
			g.Rows = t.rows
			marks := list.Join(" ", "The horizontal axis is "+t.X+".", t.marks())
			return picture{t.Trend, marks, []string{g.outside(estimateOf)}}, g.checkReferences(t.facets)
		} else if kind == Trend {
			return picture{},
				record.Usagef("--chart trend needs a factor or a noise level whose values are all numbers, "+
					"and which --panel and --color do not name. It draws at most %d kinds of line. "+
					"Use --chart forest or --chart heatmap", mostSeries)
		}
	case kind == Means && g.Rows[0].Row != nil:
		if p, drawn := g.profile(); drawn {
			return p, nil
		}
		draw = g.shifts
	}
	if g.hasReferences() {
		if err := g.checkReferences(g.rowFacets()); err != nil {
			return picture{}, err
		}
	}
	return draw()(g.Rows), nil
}
