package figures

import (
	"image/color"
	"slices"

	"ceteris/cmd/internal/chart"
	"ceteris/cmd/internal/list"
	"ceteris/cmd/internal/present/display"
	"ceteris/cmd/internal/present/view"
	"ceteris/store/record"
)

// Layout is what a user asked of a figure. Its zero value is the usual figure.
type Layout struct {
	Kind   Kind
	Colour string   // the dimension that colours stand for
	Panels []string // the dimension that runs across the page and, in a grid, the one that runs down it
	Axis   chart.Range
	// Baselines and Versus are the stored strategies and family of the reference models.
	Baselines []string
	Versus    string
	NoNotes   bool
}

// drawing is some values, with the dimensions that a layout names.
type drawing struct {
	view.Values
	Layout
	panels  view.Dimensions
	colour  view.Dimensions // one, or none
	colours map[string]color.NRGBA
	sorted  bool
}

// What can be read in one panel, or told apart in one chart.
const (
	rowsPerPanel      = 50
	conditionsAsPanel = 12
	linesPerPanel     = 12 // with their intervals
	pointsWithBars    = 1500
	mostSeries        = 24
)

// resolve finds what a layout names among the values of all metrics, so that each metric's plot has the same colours.
func resolve(all view.Values, l Layout) (g drawing, err error) {
	g = drawing{Values: all, Layout: l}
	for _, name := range l.Panels {
		dim, err := all.Find("--panel", name)
		if err != nil {
			return g, err
		} else if g.panels.Has(dim.Name) {
			return g, record.Usagef("--panel %s is given twice; a grid needs two different names", name)
		}
		g.panels = append(g.panels, dim)
	}
	if l.Colour == "" {
		return g, nil
	}
	dim, err := all.Find("--color", l.Colour)
	if err != nil {
		return g, err
	}
	var repeats bool
	g.colour = view.Dimensions{dim}
	if g.colours, repeats = coloursOf(all, dim); repeats {
		return g, record.Usagef("--color %s needs %d colours, and only %d can be told apart; select fewer, or give "+
			"them classes in a --display file and use --color class", l.Colour, len(g.colours), len(chart.Palette()))
	}
	return g, nil
}

// coloursOf gives each level its colour from the display file, or else the next of the palette that the file leaves.
func coloursOf(p view.Values, dim view.Dimension) (colours map[string]color.NRGBA, repeats bool) {
	levels, free := dim.Levels(p.Rows), chart.Palette()
	colours = map[string]color.NRGBA{}
	for _, level := range levels {
		colours[level] = p.Display.Colour(dim.Name, level)
		if i := slices.Index(free, colours[level]); i >= 0 && len(free) > 1 {
			free = slices.Delete(free, i, i+1)
		}
	}
	plain := list.Filter(levels, func(level string) bool { return colours[level].A == 0 })
	for i, level := range plain {
		colours[level] = free[i%len(free)]
	}
	return colours, len(plain) > len(free)
}

func (g drawing) with(p view.Values) drawing {
	g.Values = p
	return g
}

// colourOf is transparent if no colours were asked for.
func (g drawing) colourOf(d *view.Datum) color.NRGBA {
	if g.colour == nil {
		return color.NRGBA{}
	}
	return g.colours[g.colour[0].Level(d)]
}

// frame has the legend of the colours that were asked for.
func (g drawing) frame() chart.Frame {
	f := chart.Frame{InARow: len(g.panels) > 0, Mark: g.Mark, Interval: g.Interval}
	for _, dim := range g.colour {
		for _, level := range dim.Levels(g.Rows) {
			f.Series = append(f.Series, chart.Series{Name: dim.Say(level), Colour: g.colours[level]})
		}
	}
	return f
}

// facets says which dimensions tell panels apart, and which the rows or lines within one.
type facets struct{ across, down, within view.Dimensions }

// asked has the panels that were asked for.
func (g drawing) asked() facets {
	return facets{across: g.panels[:min(1, len(g.panels))], down: g.panels[min(1, len(g.panels)):]}
}

func (f facets) panels() view.Dimensions { return slices.Concat(f.down, f.across) }

// withPanels gives further dimensions panels of their own: as rows of a grid, if there are panels already.
func (f facets) withPanels(more view.Dimensions) facets {
	if len(f.across) == 0 {
		f.across = more
	} else {
		f.down = slices.Concat(f.down, more)
	}
	return f
}

// rowFacets puts in the rows whatever has no panel. Unless panels were asked for, a panel is a condition, if that
// makes neither too many nor too long ones. A factor with colours stays in the rows, so that they stand together.
func (g drawing) rowFacets() facets {
	conditions, models := g.Conditions(), g.Models()
	var outer, inner view.Dimensions
	switch {
	case g.colour.Has(display.Class):
		outer = list.When(!g.sorted, g.colour...)
	case g.colour != nil && (g.colour[0].IsFactor || g.colour.Has(display.Metric)):
		inner, conditions = g.colour, conditions.Without(g.colour...)
	}
	f := g.asked()
	switch many, rows := conditions.Count(g.Rows), models.Count(g.Rows); {
	case len(g.panels) > 0:
		f.within = slices.Concat(conditions.Varying(g.Rows), outer, models, inner).Without(g.panels...)
	case g.hasReferences(): // each needs its condition's panel
		f.across, f.within = conditions, slices.Concat(outer, models, inner)
	case many > 1 && rows == 1, many > max(conditionsAsPanel, rows):
		f.across, f.within = models, slices.Concat(conditions, inner)
	case rows > rowsPerPanel && len(models) > 1 && models[:1].Count(g.Rows) <= conditionsAsPanel:
		f.across, f.within = slices.Concat(models[:1], conditions), slices.Concat(outer, models[1:], inner)
	default:
		f.across, f.within = conditions, slices.Concat(outer, models, inner)
	}
	return f
}

// labeller heads rows by their first dimension, where that gathers several. Sorted rows have no such runs.
func (g drawing) labeller(dims view.Dimensions, sorted bool) func(*view.Datum) chart.Label {
	if len(dims) < 2 || sorted || dims[:1].Count(g.Rows) == dims.Count(g.Rows) && dims[0].Name != display.Class {
		return func(d *view.Datum) chart.Label { return chart.Label{Name: dims.Text(d)} }
	}
	return func(d *view.Datum) chart.Label { return chart.Label{Group: dims[0].Text(d), Name: dims[1:].Text(d)} }
}

// groups is those of some dimensions, with the best first if that was asked for.
func (g drawing) groups(dims view.Dimensions, rows []*view.Datum) [][]*view.Datum {
	groups := dims.Groups(rows)
	if g.sorted {
		view.BestFirst(groups)
	}
	return groups
}

// panelsOf deals rows into panels, and has fill make each one's contents. A grid keeps the place of an empty panel.
func panelsOf[T any](g drawing, f facets, axis axes, fill func([]*view.Datum) []T) (panels []chart.Panel[T]) {
	columns, references := f.across.Groups(g.Rows), g.references(f)
	for _, band := range f.down.Groups(g.Rows) {
		own, heading := map[string][]*view.Datum{}, ""
		for _, rows := range list.GroupBy(band, f.across.Key) {
			own[f.across.Key(rows[0])] = rows
		}
		if len(f.down) > 0 {
			heading = titleOf(f.down, band[0])
		}
		for _, column := range columns {
			panel := chart.Panel[T]{Title: f.across.Text(column[0]), Band: heading, Axis: axis(band[0])}
			if f.across.Has(display.Metric) {
				panel.Title, panel.Axis = metricLabel(column[0].Group), axis(column[0])
			}
			if rows := own[f.across.Key(column[0])]; rows != nil {
				panel.Rows, panel.References = fill(rows), references(rows[0])
			}
			panels = append(panels, panel)
		}
	}
	return panels
}

// titleOf is never empty, even for a factor that does not apply.
func titleOf(dims view.Dimensions, d *view.Datum) string {
	if title := dims.Text(d); title != "" {
		return title
	}
	return "no " + dims[0].Name
}

// rowPanels gives each datum a row. Panels share one column of labels, unless they differ in the order of their rows,
// or so much in which they have that a third of each would be blank.
func rowPanels[T any](g drawing, axis axes, row func(*view.Datum, chart.Row) T) (chart.Frame, []chart.Panel[T]) {
	f, frame := g.rowFacets(), g.frame()
	labelOf, places := g.labeller(f.within, g.sorted), map[*view.Datum]int{}
	shared, longest := g.groups(f.within, g.Rows), 0
	for place, rows := range shared {
		for _, d := range rows {
			places[d] = place
		}
	}
	panels := panelsOf(g, f, axis, func(rows []*view.Datum) []T {
		byPlace := func(a, b *view.Datum) int { return places[a] - places[b] }
		if !g.sorted {
			slices.SortFunc(rows, byPlace)
		} else if rows = slices.Concat(g.groups(f.within, rows)...); !slices.IsSortedFunc(rows, byPlace) {
			frame.OwnLabels = true
			for place, d := range rows {
				places[d] = place
			}
		}
		longest = max(longest, len(rows))
		return list.Map(rows, func(d *view.Datum) T {
			return row(d, chart.Row{Label: labelOf(d), Place: places[d], Standing: d.Standing, Colour: g.colourOf(d)})
		})
	})
	for _, band := range f.down.Groups(g.Rows) {
		frame.OwnLabels = frame.OwnLabels || 2*f.within.Count(band) >= 3*longest
	}
	return frame, panels
}
