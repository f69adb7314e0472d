package present

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"ceteris/cmd/internal/chart"
	"ceteris/cmd/internal/render"
	"ceteris/query"
	"ceteris/stats/metric"
	"ceteris/store/record"
)

// What fits on one page. A longer chart is cut into several that share their axis.
const (
	rowsPerFigure   = 36
	panelsPerFigure = 12
	linesPerPanel   = 12 // with their intervals
	mostSeries      = 24 // more could not be told apart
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

// figures cuts items evenly into charts of at most limit.
func figures[T any](name, caption string, items []T, limit int, draw func([]T) render.Chart) []render.Block {
	if len(items) == 0 {
		return nil
	}
	count := (len(items) + limit - 1) / limit
	pages := slices.Collect(slices.Chunk(items, (len(items)+count-1)/count))
	blocks := make([]render.Block, len(pages))
	for i, page := range pages {
		f := render.Figure{Name: name, Caption: caption, Chart: draw(page)}
		if len(pages) > 1 {
			f.Caption += fmt.Sprintf(" Part %d of %d.", i+1, len(pages))
		}
		blocks[i] = f
	}
	return blocks
}

// at places a caption in its condition.
func at(c record.Condition) string {
	if len(c) == 0 {
		return ""
	}
	return " at " + c.String()
}

func metricAxis(g query.Group, quantity string) string {
	if g.Units == "" {
		return quantity + g.Metric
	}
	return quantity + g.Metric + " (" + g.Units + ")"
}

// differenceAxis spans the values, zero and the margin.
func (v view) differenceAxis(values []float64) chart.Axis {
	axis := chart.Axis{Label: metricAxis(v.rows[0].Group, "difference in "), Below: v.below, Above: v.above, Zero: true, Margin: v.of.Margin}
	return axis.Spanning(values...)
}

func (v view) intervalAxis() chart.Axis {
	var values []float64
	for _, e := range v.rows {
		values = append(values, e.Estimate, e.ConfLow, e.ConfHigh)
	}
	return v.differenceAxis(values)
}

func (v view) marginCaption() string {
	if v.of.Margin == 0 {
		return ""
	}
	return " Dashed lines mark " + marginPhrase(v.of.Context, v.of.Inference) + "."
}

// rowLabels heads a chart's rows by their first role, where it gathers several.
func (v view) rowLabels() func(*estimate) chart.Label {
	roles := v.roles
	if len(roles) < 2 || len(distinct(v.rows, roles[0].of)) == len(v.rows) {
		return func(e *estimate) chart.Label { return chart.Label{Name: name(roles, e)} }
	}
	return func(e *estimate) chart.Label {
		return chart.Label{Group: name(roles[:1], e), Name: name(roles[1:], e)}
	}
}

func (v view) hasIntervals() bool {
	return slices.ContainsFunc(v.rows, func(e *estimate) bool { return !math.IsNaN(e.ConfLow) })
}

// acrossConditions is the trends or, without a numeric factor, one forest plot if that fits a page.
func (v view) acrossConditions() []render.Block {
	if _, sameUnits := shared(v.rows, func(e *estimate) string { return e.Units }); !sameUnits {
		return nil
	}
	if trends := v.trends(); len(trends) > 0 || len(v.rows) > rowsPerFigure {
		return trends
	}
	return v.forest()
}

// forest plots estimates and their intervals.
func (v view) forest() []render.Block {
	labelOf, condition := v.rowLabels(), v.rows[0].Condition
	if conditions := len(distinct(v.rows, estimateCondition)); conditions > 1 {
		condition = nil
		labelOf = func(e *estimate) chart.Label {
			if conditions == len(v.rows) && len(distinct(v.rows, estimateModel)) == 1 {
				return chart.Label{Group: name(v.roles, e), Name: conditionName(e.Condition)}
			}
			return chart.Label{Group: conditionName(e.Condition), Name: name(v.roles, e)}
		}
	}
	rows := mapped(v.rows, func(e *estimate) chart.Interval {
		return chart.Interval{Label: labelOf(e), Estimate: e.Estimate, Low: e.ConfLow, High: e.ConfHigh, Tone: verdictCell(e.Verdict).Tone}
	})
	caption := v.quantity() + at(condition) + "."
	if v.hasIntervals() {
		caption += " Each line is a " + methodPhrase(v.of.Method, v.of.Confidence) + "; a filled point excludes zero."
	}
	axis := v.intervalAxis()
	return figures(fileName(string(v.of.Kind), v.rows[0].Metric, condition.String()), caption+v.marginCaption(), rows, rowsPerFigure,
		func(rows []chart.Interval) render.Chart { return chart.Forest{Axis: axis, Rows: rows} })
}

// spread plots each replicate's difference in one condition.
func (v view) spread() []render.Block {
	if !slices.ContainsFunc(v.rows, func(e *estimate) bool { return len(e.Differences) > 1 }) {
		return nil
	}
	labelOf, axis, g := v.rowLabels(), v.differenceAxis(nil), v.rows[0].Group
	rows := mapped(v.rows, func(e *estimate) chart.Sample {
		axis = axis.Spanning(e.Differences...)
		return chart.Sample{Label: labelOf(e), Values: e.Differences, Mean: e.Estimate, Named: mapped(e.Flagged, func(i int) chart.Named {
			return chart.Named{Name: e.Labels[i], Value: e.Differences[i]}
		})}
	})
	caption := fmt.Sprintf("Each %s's difference in %s%s; a diamond marks their mean.",
		either(v.of.Method == query.CorrectedT, "split", "replicate"), g.Metric, at(g.Condition))
	if slices.ContainsFunc(rows, func(s chart.Sample) bool { return len(s.Named) > 0 }) {
		caption += " Those that a footnote flags are named."
	}
	return figures(fileName(string(v.of.Kind), "replicates", g.Metric, g.Condition.String()), caption+v.marginCaption(), rows, rowsPerFigure,
		func(rows []chart.Sample) render.Chart { return chart.Spread{Axis: axis, Rows: rows} })
}

// trends plots estimates against each numeric factor. A line holds every other factor fixed.
func (v view) trends() (blocks []render.Block) {
	for _, factor := range filtered(v.of.Factors, func(factor string) bool { return factor != "replicate" }) {
		others := func(e *estimate) string {
			return record.Condition(filtered(e.Condition, func(f record.Factor) bool { return f.Name != factor })).String()
		}
		blocks = append(blocks, v.trend(role[*estimate]{factor, func(e *estimate) string { return e.Condition.Value(factor) }}, v.roles, others, nil)...)
	}
	return blocks
}

// noiseTrend plots one condition's penalties against the noise level.
func (v view) noiseTrend() []render.Block {
	if v.of.Kind != query.Penalty {
		return nil
	}
	roles := without(v.roles, noiseBlock)
	slices.Reverse(roles) // a panel to a strategy, a line to a family
	level := role[*estimate]{"noise level", func(e *estimate) string { return e.NoiseBlock }}
	return v.trend(level, roles, func(*estimate) string { return "" }, v.rows[0].Condition)
}

// trend draws a line for each comparison and each value of others, if x is numeric and varies along one.
func (v view) trend(x role[*estimate], roles []role[*estimate], others func(*estimate) string, within record.Condition) []render.Block {
	v.rows = filtered(v.rows, func(e *estimate) bool { return x.of(e) != "" })
	if slices.ContainsFunc(v.rows, func(e *estimate) bool { _, numeric := record.Number(x.of(e)); return !numeric }) {
		return nil
	}
	lineOf := func(e *estimate) [2]string { return [2]string{name(roles, e), others(e)} }
	if len(distinct(v.rows, lineOf)) == len(v.rows) {
		return nil
	}
	// Lines are told apart by colour as far as they can be, and the first role makes panels.
	_, alone := shared(v.rows, others)
	var panelRoles, seriesRoles []role[*estimate] = nil, roles
	if len(roles) > 1 || len(roles) == 1 && !alone {
		panelRoles, seriesRoles = roles[:1], roles[1:]
	}
	caption := fmt.Sprintf("%s%s, against %s.", v.quantity(), at(within), x.head)
	seriesOf := func(e *estimate) string { return joined("; ", name(seriesRoles, e), others(e)) }
	if alone || len(distinct(v.rows, seriesOf)) > chart.Colours {
		seriesOf = func(e *estimate) string { return name(seriesRoles, e) }
		caption += either(alone, "", " Each line holds the other factors fixed.")
	}
	series := distinct(v.rows, seriesOf)
	if len(series) > mostSeries {
		return nil
	}
	panels := mapped(groupBy(v.rows, func(e *estimate) string { return name(panelRoles, e) }), func(rows []*estimate) chart.Panel {
		return chart.Panel{Title: name(panelRoles, rows[0]), Lines: mapped(groupBy(rows, lineOf), func(rows []*estimate) chart.Line {
			points := mapped(rows, func(e *estimate) chart.Point {
				position, _ := record.Number(x.of(e))
				return chart.Point{X: position, Y: e.Estimate, Low: e.ConfLow, High: e.ConfHigh}
			})
			slices.SortStableFunc(points, func(a, b chart.Point) int { return cmp.Compare(a.X, b.X) })
			return chart.Line{Series: slices.Index(series, seriesOf(rows[0])), Points: points}
		})}
	})
	crowded := slices.ContainsFunc(panels, func(p chart.Panel) bool { return len(p.Lines) > max(len(series), linesPerPanel) })
	if !crowded && v.hasIntervals() {
		caption += " Each bar is a " + methodPhrase(v.of.Method, v.of.Confidence) + "."
	}
	axis := v.intervalAxis()
	return figures(fileName(string(v.of.Kind), v.rows[0].Metric, "by", x.head, within.String()), caption+v.marginCaption(), panels, panelsPerFigure,
		func(panels []chart.Panel) render.Chart {
			return chart.Trend{X: x.head, Y: axis, Series: series, Panels: panels, Thin: crowded}
		})
}

// meansFigures is the interaction plot of one metric and condition: a line to a family, through its
// strategies or, if there is but one, its noise levels.
func meansFigures(cells []*cell) []render.Block {
	if clean := filtered(cells, func(c *cell) bool { return c.NoiseBlock == record.NoNoise }); len(distinct(clean, func(c *cell) string { return c.Strategy })) > 1 {
		cells = clean
	}
	roles := without(modelRoles(cells, cellModel), string(query.Families))
	families := distinct(cells, func(c *cell) string { return c.Family })
	if len(families) > mostSeries {
		return nil
	}
	g := cells[0].Group
	axis := chart.Axis{Label: metricAxis(g, "mean ")}
	if g.Better == metric.Higher {
		axis.Above = "better"
	} else {
		axis.Below = "better"
	}
	rows := mapped(groupBy(cells, func(c *cell) string { return name(roles, c) }), func(cells []*cell) chart.Means {
		means := slices.Repeat([]float64{math.NaN()}, len(families))
		for _, c := range cells {
			means[slices.Index(families, c.Family)] = c.Mean
		}
		axis = axis.Spanning(means...)
		return chart.Means{Label: chart.Label{Name: name(roles, cells[0])}, Values: means}
	})
	if len(rows) < 2 {
		return nil
	}
	caption := fmt.Sprintf("Mean %s of each cell%s.", g.Metric, at(g.Condition))
	if len(families) > 1 {
		caption += " Lines that are not parallel suggest an interaction."
	}
	return figures(fileName("means", g.Metric, g.Condition.String()), caption, rows, rowsPerFigure,
		func(rows []chart.Means) render.Chart { return chart.Profile{Axis: axis, Series: families, Rows: rows} })
}

// rankFigures plots the head of a ranking.
func rankFigures(of query.Axis, k *query.Ranking) []render.Block {
	all := standingsOf(k)
	if len(all) < 2 || k.Replicates == 0 {
		return nil
	}
	roles, shown := rankedRoles(of, all), all[:min(len(all), rowsPerFigure)]
	caption := "Mean rank by " + k.Metric
	if within := scope(k, true); within != "" {
		caption += " at " + within
	}
	if len(shown) < len(all) {
		caption += fmt.Sprintf(", for the best %d of %s", len(shown), whole(len(all)))
	}
	caption += "."
	if slices.ContainsFunc(shown, func(s standing) bool { return s.peers() != "" }) {
		caption += " A bar joins those that are not shown to differ."
	}
	ranks := chart.Ranks{Cliques: k.Cliques, Axis: chart.Axis{Label: "mean rank", Below: "better"}}
	for _, s := range shown {
		ranks.Axis = ranks.Axis.Spanning(s.entry().MeanRank)
		ranks.Rows = append(ranks.Rows, chart.Named{Name: name(roles, s), Value: s.entry().MeanRank})
	}
	return []render.Block{render.Figure{Name: fileName("ranks", k.Metric, scope(k, true)), Caption: caption, Chart: ranks}}
}
