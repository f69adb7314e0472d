package figures

import (
	"cmp"
	"slices"

	"ceteris/cmd/internal/chart"
	"ceteris/cmd/internal/list"
	"ceteris/cmd/internal/present/display"
	"ceteris/cmd/internal/present/phrase"
	"ceteris/cmd/internal/present/view"
	"ceteris/query"
	"ceteris/store/record"
)

// trend is a plot against something numeric.
type trend struct {
	chart.Trend
	along  string // the name of that dimension
	facets facets
	mixed  bool // lines that look alike differ in other factors
	rows   []*view.Datum
}

func (t trend) marks() string {
	return list.Join(" ", list.Either(t.mixed, "Each line holds the other factors fixed.", ""),
		list.Either(t.Thin || t.Interval == "", "", "Each bar is a "+t.Interval+"."))
}

// factorTrends plots the values against each numeric factor.
func (g drawing) factorTrends() (trends []trend) {
	for _, x := range g.Conditions() {
		if g.Display.StoredName(x.Name) != record.RoleReplicate {
			trends = append(trends, g.trendAlong(x, x.Name, g.Models(), g.Conditions().Without(x))...)
		}
	}
	return trends
}

// noiseTrends plots the values against the noise level, if that is a number.
func (g drawing) noiseTrends() []trend {
	x, _ := g.Find("", string(query.NoiseBlocks))
	if x.Name != string(query.NoiseBlocks) { // its levels are compared in pairs
		return nil
	}
	models := g.Models().Without(x)
	slices.Reverse(models) // a panel to a strategy, a line to a family
	title := g.Display.Name(x.Name)
	return g.trendAlong(x, list.Either(title == x.Name, "noise level", title), models, g.Conditions())
}

// trendAlong has a line for each model in each combination of the other factors. There is none unless x is numeric,
// varies along a line, and has no other use in the layout.
func (g drawing) trendAlong(x view.Dimension, title string, models, others view.Dimensions) []trend {
	positions := map[string]float64{}
	for _, level := range list.Filter(x.Levels(g.Rows),
		func(l string) bool { return l != "" && l != phrase.AverageLevel }) {
		position, numeric := record.Number(g.Display.Stored(x.Name, level))
		if positions[level] = position; !numeric && (x.IsFactor || level != record.NoNoise) {
			return nil
		}
	}
	g.Rows = list.Filter(g.Rows, func(d *view.Datum) bool { _, placed := positions[x.Level(d)]; return placed })
	all := slices.Concat(g.panels, g.colour, models, others)
	lines := list.Map(list.GroupBy(g.Rows, all.Key), func(rows []*view.Datum) *view.Datum { return rows[0] })
	if len(lines) == len(g.Rows) {
		return nil
	}
	f, mixed := g.trendFacets(lines, models, others)
	series := g.groups(f.within, g.Rows)
	if len(series) > mostSeries {
		return nil
	}
	t := chart.Trend{
		Frame: g.frame(), X: title, Thin: len(g.Rows) > pointsWithBars,
		Few: "from " + phrase.Whole(view.FewReplicates) + " replicates or fewer",
	}
	t.Series = g.lineSeries(f.within, series)
	places := map[string]int{}
	for i, rows := range series {
		places[f.within.Key(rows[0])] = i
	}
	t.Panels = panelsOf(g, f, g.intervalAxes(), func(rows []*view.Datum) []chart.Line {
		own := list.GroupBy(rows, all.Key)
		t.Thin = t.Thin || len(own) > max(len(series), linesPerPanel)
		return list.Map(own, func(rows []*view.Datum) chart.Line {
			points := list.Map(rows, func(d *view.Datum) chart.Point {
				return chart.Point{
					X: positions[x.Level(d)], Y: d.Value, Low: d.Low, High: d.High, Few: d.Few,
					Withheld: d.Standing == chart.Withheld,
				}
			})
			slices.SortStableFunc(points, func(a, b chart.Point) int { return cmp.Compare(a.X, b.X) })
			return chart.Line{Series: places[f.within.Key(rows[0])], Points: points}
		})
	})
	return []trend{{t, x.Name, f, mixed, g.Rows}}
}

// lineSeries names and colours each kind of line. If one dimension tells them apart, its levels have their colours
// from the display file, even though none were asked for.
func (g drawing) lineSeries(dims view.Dimensions, series [][]*view.Datum) (all []chart.Series) {
	if varying := dims.Varying(g.Rows); g.colour == nil && len(varying) == 1 {
		g.colour = varying
		g.colours, _ = coloursOf(g.Values, varying[0])
	}
	palette := chart.Palette()
	for i, rows := range series {
		name := dims.Text(rows[0])
		if len(dims) > 1 && dims[0].Name == display.Class {
			name = dims[1:].Text(rows[0]) + " (" + dims[0].Text(rows[0]) + ")"
		}
		all = append(all, chart.Series{Name: name, Colour: cmp.Or(g.colourOf(rows[0]), palette[i%len(palette)])})
	}
	return all
}

// trendFacets says what tells lines apart. What a layout leaves open goes to the lines if they have no colours yet,
// and otherwise to further panels. With no layout, lines differ by colour as far as that goes, and then by panel. Past
// that, those that differ only in other factors are mixed: they look alike.
func (g drawing) trendFacets(lines []*view.Datum, models, others view.Dimensions) (f facets, mixed bool) {
	if len(g.panels)+len(g.colour) > 0 {
		named := slices.Concat(g.panels, g.colour)
		models, others = models.Without(named...).Varying(lines), others.Without(named...).Varying(lines)
		f = g.asked()
		switch f.within = g.colour; {
		case g.colour == nil:
			f.within, models, others = slices.Concat(models, others), nil, nil
		case g.colour.Has(display.Class): // its members are lines of one colour
			f.within, models = slices.Concat(g.colour, models), nil
		}
		return f.withPanels(slices.Concat(models, others)), false
	}
	first, rest := models[:min(1, len(models))], models[min(1, len(models)):]
	if len(rest) == 0 {
		first, rest = nil, models
	}
	with := func(dims view.Dimensions) view.Dimensions { return slices.Concat(dims, others) }
	switch conditions := others.Count(lines); {
	case with(first).Count(lines) <= conditionsAsPanel && rest.Count(lines) > 1:
		return facets{across: with(first), within: rest}, false
	case with(rest).Count(lines) <= chart.Colours:
		return facets{across: first, within: with(rest)}, false
	case conditions == 1:
		return facets{across: first, within: rest}, false
	case first == nil && rest.Count(lines) <= conditionsAsPanel:
		return facets{across: rest, within: list.When(conditions <= chart.Colours, others...)},
			conditions > chart.Colours
	}
	return facets{across: first, within: rest}, true
}

// mainTrend is the plot along what a slope was asked of, or else along what has most values.
func (g drawing) mainTrend() (trend, bool) {
	trends := slices.Concat(g.noiseTrends(), g.factorTrends())
	if i := slices.IndexFunc(trends, func(t trend) bool { return t.along == string(g.Along) }); i >= 0 {
		return trends[i], true
	}
	if len(trends) == 0 {
		return trend{}, false
	}
	steps := func(t trend) int {
		x, _ := g.Find("", t.along)
		return len(x.Levels(t.rows))
	}
	return slices.MaxFunc(trends, func(a, b trend) int { return steps(a) - steps(b) }), true
}
