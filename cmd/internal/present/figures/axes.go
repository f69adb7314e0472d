package figures

import (
	"fmt"
	"slices"

	"ceteris/cmd/internal/chart"
	"ceteris/cmd/internal/list"
	"ceteris/cmd/internal/present/display"
	"ceteris/cmd/internal/present/phrase"
	"ceteris/cmd/internal/present/view"
	"ceteris/query"
	"ceteris/store/record"
)

// axes gives the axis on which a row is drawn.
type axes func(*view.Datum) chart.Axis

// shareAxis reports whether the values of several metrics can stand on one axis.
func shareAxis(p view.Values) bool {
	return p.Unitless && !slices.ContainsFunc(p.Parts(), func(p view.Values) bool { return p.Axis.Margin > 0 })
}

// axes spans some values of each row. Each metric has its own, unless they can share one.
func (g drawing) axes(base func(view.Values) chart.Axis, values func(*view.Datum) []float64) axes {
	parts, byMetric := g.Parts(), map[string]chart.Axis{}
	if len(parts) == 1 || shareAxis(g.Values) {
		parts = []view.Values{g.Values}
	}
	for _, p := range parts {
		axis := base(p)
		if axis.Range = g.Layout.Axis; len(g.Parts()) == 1 && !g.panels.Has(display.Metric) {
			axis.Label = list.Join(": ", metricLabel(p.Group()), axis.Label)
		}
		for _, d := range p.Rows {
			axis = axis.Spanning(values(d)...)
		}
		for _, metric := range list.Distinct(p.Rows, func(d *view.Datum) string { return d.Metric }) {
			byMetric[metric] = axis
		}
	}
	return func(d *view.Datum) chart.Axis { return byMetric[d.Metric] }
}

func ownAxis(p view.Values) chart.Axis { return p.Axis }

// intervalAxes lets the interval of a row that rests on little run off its end, rather than flatten the others.
func (g drawing) intervalAxes() axes {
	_, allAlike := list.Shared(g.Rows, func(d *view.Datum) bool { return d.Few })
	return g.axes(ownAxis, func(d *view.Datum) []float64 {
		return append(list.When(!d.Few || allAlike, d.Low, d.High), d.Value)
	})
}

func metricLabel(g query.Group) string {
	return g.Metric + list.Either(g.Units == "", "", " ("+g.Units+")")
}

func estimateOf(d *view.Datum) []float64 { return []float64{d.Value} }

// outside counts the points that lie outside the axis that was asked for.
func (g drawing) outside(points func(*view.Datum) []float64) string {
	count, all := 0, 0
	for _, d := range g.Rows {
		for _, value := range points(d) {
			if g.Layout.Axis.Excludes(value) {
				count++
			}
			if phrase.Finite(value) {
				all++
			}
		}
	}
	if count == 0 {
		return ""
	}
	return fmt.Sprintf("%s %s outside the axis, and %s marked with a double arrowhead.",
		phrase.Share(count, all, "point"),
		list.Either(count == 1, "lies", "lie"), list.Either(count == 1, "is", "are"))
}

func (l Layout) hasReferences() bool { return len(l.Baselines) > 0 || l.Versus != "" }

// referenceModel is a model at whose mean each panel has a line. A role that is empty is the panel's own.
type referenceModel struct {
	family, strategy string
	rows             []*view.Datum
}

func (m referenceModel) name() string { return list.Join(", ", m.family, m.strategy) }

func (g drawing) referenceModels() (models []referenceModel) {
	if !g.hasReferences() {
		return nil
	}
	for _, baseline := range append(slices.Clip(g.Baselines), list.When(len(g.Baselines) == 0, "")...) {
		stored := record.Model{Family: g.Versus, Strategy: baseline}
		m := g.referenceModel(stored)
		// Where the models are all families, the baseline is one of them.
		_, oneStrategy := list.Shared(g.Rows, func(d *view.Datum) string { return d.Strategy })
		if family := g.referenceModel(record.Model{Family: baseline}); m.rows == nil && g.Versus == "" && oneStrategy &&
			family.rows != nil {
			m = family
		}
		models = append(models, m)
	}
	return models
}

func (g drawing) referenceModel(stored record.Model) referenceModel {
	m := g.Display.Model(stored)
	return referenceModel{m.Family, m.Strategy, list.Filter(g.Rows, func(d *view.Datum) bool {
		return (m.Family == "" || d.Family == m.Family) && (m.Strategy == "" || d.Strategy == m.Strategy)
	})}
}

// byPanel finds the reference's rows in the panel of any row. A panel for another strategy or class has the same
// reference. So has one for a noise block, unless the reference was run with that block.
func (m referenceModel) byPanel(f facets) func(*view.Datum) []*view.Datum {
	shared := view.Dimensions(list.Filter(f.panels(), func(dim view.Dimension) bool {
		return dim.IsFactor || dim.Name == display.Metric ||
			dim.Name == string(query.Families) && m.family == "" || dim.Name == string(query.Strategies) &&
			m.strategy == ""
	}))
	rows := map[string][]*view.Datum{}
	for _, d := range m.rows {
		rows[shared.Key(d)] = append(rows[shared.Key(d)], d)
	}
	return func(in *view.Datum) []*view.Datum {
		all := rows[shared.Key(in)]
		for _, noise := range append(list.When(f.panels().Has(string(query.NoiseBlocks)), in.NoiseBlock),
			record.NoNoise) {
			if own := list.Filter(all, func(d *view.Datum) bool { return d.NoiseBlock == noise }); own != nil {
				return own
			}
		}
		return all
	}
}

// references gives the lines of the panel that holds a row.
func (g drawing) references(f facets) func(*view.Datum) []chart.Reference {
	models := g.referenceModels()
	finders := list.Map(models, func(m referenceModel) func(*view.Datum) []*view.Datum { return m.byPanel(f) })
	return func(in *view.Datum) (lines []chart.Reference) {
		for i, m := range models {
			if rows := finders[i](in); len(rows) == 1 {
				lines = append(lines, chart.Reference{Name: "mean of " + m.name(), Value: rows[0].Value, Style: i})
			}
		}
		return lines
	}
}

// checkReferences demands that each reference is among the rows, and has one value in each panel.
func (g drawing) checkReferences(f facets) error {
	stored := func(axis query.Axis, rows []*view.Datum) string {
		return record.List(list.Distinct(rows, func(d *view.Datum) string {
			return g.Display.Stored(string(axis), axis.Of(d.Model))
		}), 40)
	}
	for _, m := range g.referenceModels() {
		if m.rows == nil {
			return record.Usagef("the reference model %s is not among the rows; their strategies, for --baseline, are "+
				"%s, and their families, for --versus, are %s", m.name(), stored(query.Strategies, g.Rows),
				stored(query.Families, g.Rows))
		}
		find := m.byPanel(f)
		for _, panel := range list.GroupBy(g.Rows, f.panels().Key) {
			rows := find(panel[0])
			if len(rows) < 2 {
				continue
			}
			switch varying := slices.Concat(g.Models(), g.Conditions(),
				g.colour).Varying(rows)[0]; query.Axis(varying.Name) {
			case query.Families:
				return record.Usagef("several families have the baseline %s; name one with --versus (%s), or give "+
					"each its own line with --panel family", m.name(), stored(query.Families, rows))
			case query.Strategies:
				return record.Usagef("the family %s has several strategies; name one with --baseline (%s)", m.name(),
					stored(query.Strategies, rows))
			default:
				name := g.Display.StoredName(varying.Name)
				return record.Usagef("the reference model %s has another mean at each %s, so no one line can mark it; "+
					"select one, or add --panel %s", m.name(), name, record.ShellWord(name))
			}
		}
	}
	return nil
}
