package present

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"ceteris/cmd/internal/chart"
	"ceteris/query"
	"ceteris/stats/metric"
	"ceteris/store/record"
)

// datum is a row of a table, as charts, wide tables and the summary read it. They read nothing else, so none of them
// can disagree with the table.
type datum struct {
	query.Group
	record.Model
	condition string   // its name
	labels    []string // one for each role
	anchor    string   // of its row in a report

	value, low, high float64
	standing         chart.Standing
	few              bool
	values           []float64 // one to a replicate
	row              *estimate // nil unless it is a comparison
}

// An estimate from no more replicates than this is drawn as one that rests on little.
const fewReplicates = 3

// plotted is some rows of one table, all of one metric.
type plotted struct {
	kind     string // begins the names of files
	quantity string // says what the values are
	roles    []role[*datum]
	factors  []string
	rows     []*datum
	axis     chart.Axis // it spans nothing yet
	// higherIsBetter is the direction of the values, which for ranks is not the metric's.
	higherIsBetter bool
	format         format
	interval       string     // what low and high are
	margin         string     // what the axis's margin is
	reference      string     // what a comparison subtracts
	across         query.Axis // what a comparison varies
	relative       bool       // comparisons have percentages
}

func (p plotted) with(rows []*datum) plotted {
	p.rows = rows
	return p
}

// byUnits divides rows that cannot share an axis.
func (p plotted) byUnits() []plotted {
	return mapped(groupBy(p.rows, func(d *datum) string { return d.Units }), p.with)
}

func (p plotted) group() query.Group { return p.rows[0].Group }

func (p plotted) has(standing chart.Standing) bool {
	return slices.ContainsFunc(p.rows, func(d *datum) bool { return d.standing == standing })
}

// number writes a value as its table does.
func (p plotted) number(x float64) string {
	if p.axis.Zero {
		return p.format.signed(x)
	}
	return p.format.plain(x)
}

// reading is "−0.43 [−0.56, −0.30]".
func (p plotted) reading(d *datum) string {
	if d.row == nil {
		return p.number(d.value)
	}
	return joined(" ", p.number(d.value), p.format.interval(d.low, d.high))
}

// ratio is "(−12.3%)", if relative effects were asked for.
func (p plotted) ratio(d *datum) string {
	percent := d.row.Relative.Percent
	return either(p.relative && finite(percent), "("+format(digits(-1).plain).signed(percent)+"%)", "")
}

var conditionRole = role[*datum]{"condition", func(d *datum) string { return d.condition }}

// dataOf makes a datum of each row, labelled by the table's own roles.
func dataOf[T any](rows []T, roles []role[T], fill func(T) datum) ([]*datum, []role[*datum]) {
	data := pointers(mapped(rows, fill))
	for i, d := range data {
		d.labels = mapped(roles, func(r role[T]) string { return r.of(rows[i]) })
		if i > 0 && slices.Equal(d.Condition, data[i-1].Condition) {
			d.condition = data[i-1].condition
		} else {
			d.condition = d.Condition.String()
		}
	}
	own := make([]role[*datum], len(roles))
	for i, r := range roles {
		own[i] = role[*datum]{r.head, func(d *datum) string { return d.labels[i] }}
	}
	return data, own
}

var standings = map[query.Verdict]chart.Standing{
	query.Better: chart.Better, query.Worse: chart.Worse, query.Differs: chart.Differs,
	query.Inconclusive: chart.Inconclusive, query.Identical: chart.Identical, query.NotTested: chart.NotTested,
}

func standingOf(e *estimate) chart.Standing {
	if len(e.Withheld()) > 0 {
		return chart.Withheld
	}
	return standings[e.Verdict]
}

const pairRole = "pair"

// plotted is a view's estimates. If it has an id, they link to the rows that it begins the anchors of.
func (v view) plotted(id string) plotted {
	roles := v.roles
	if len(only(roles, "first")) > 0 {
		pair := role[*estimate]{pairRole, func(e *estimate) string { return pairName(v.of.Across, e) }}
		roles = append(without(without(roles, "first"), "second"), pair)
	}
	p := plotted{
		kind: string(v.of.Kind), quantity: v.quantity(), factors: v.factors, across: v.of.Across, format: v.digits(),
		axis:           chart.Axis{Label: v.subtraction, Below: v.below, Above: v.above, Zero: true, Margin: v.margin()},
		higherIsBetter: v.rows[0].Better == metric.Higher, reference: v.reference, relative: v.of.Relative,
	}
	if v.below == "" {
		p.axis.Below, p.axis.Above = "favours the first", "favours the second"
		if p.higherIsBetter {
			p.axis.Below, p.axis.Above = p.axis.Above, p.axis.Below
		}
	}
	if slices.ContainsFunc(v.rows, func(e *estimate) bool { return !math.IsNaN(e.ConfLow) }) {
		method, _ := shared(v.rows, func(e *estimate) query.Method { return e.Method })
		p.interval = methodPhrase(cmp.Or(method, v.of.Method), v.of.Confidence)
	}
	if v.margin() > 0 {
		p.margin = v.marginPhrase()
	}
	// A factor whose levels are compared names the pair, and no longer the condition.
	compared := either(v.of.Kind.Between() && !isRole(v.of.Across), string(v.of.Across), "")
	p.factors = filtered(p.factors, func(factor string) bool { return factor != compared })
	p.rows, p.roles = dataOf(v.rows, roles, func(e *estimate) datum {
		g := e.Group
		if compared != "" {
			g.Condition = filtered(g.Condition, func(f record.Factor) bool { return f.Name != compared })
		}
		return datum{
			Group: g, Model: e.Model, row: e, value: e.Estimate, low: e.ConfLow, high: e.ConfHigh,
			standing: standingOf(e), values: e.Differences,
			few: cmp.Or(e.Sample.Size, len(e.Differences), e.Replicates) <= fewReplicates,
		}
	})
	for i := 0; id != "" && i < len(p.rows); i++ {
		p.rows[i].anchor = rowAnchor(id, i)
	}
	return p
}

func pairName(across query.Axis, e *estimate) string {
	return levelName(across, across.Level(e.Model, e.Condition)) + " − " + levelName(across, e.Versus)
}

// levelName says what a level is of, unless it names a model.
func levelName(axis query.Axis, level string) string {
	switch {
	case isRole(axis):
		return level
	case axis == query.NoiseBlocks:
		return either(level == record.NoNoise, "no noise", "noise "+level)
	}
	return either(level == "", "no "+string(axis), string(axis)+"="+level)
}

const averageLevel = "average"

// withAverages adds the averages to a view's rows, as one more level of what they are over.
func (v view) withAverages() view {
	v.rows = slices.Clip(v.rows)
	for _, average := range filtered(v.summaries, func(e *estimate) bool { return e.Summary == query.Average }) {
		e := *average
		for _, over := range v.of.Averaged {
			if over.Axis.Level(e.Model, e.Condition) != "" {
				continue
			}
			switch over.Axis {
			case query.Families:
				e.Family = averageLevel
			case query.NoiseBlocks:
				e.NoiseBlock = averageLevel
			default:
				factor := record.Factor{Name: string(over.Axis), Value: averageLevel}
				e.Condition = record.NewCondition(append(slices.Clip(e.Condition), factor)...)
			}
		}
		v.rows = append(v.rows, &e)
	}
	return v
}

func rowAnchor(id string, row int) string { return fmt.Sprintf("%s-%d", id, row+1) }

// axisFor names the metric on the axis, and spans some values of each row.
func (p plotted) axisFor(values func(*datum) []float64) chart.Axis {
	axis := p.axis
	axis.Label = metricLabel(p.group()) + ": " + axis.Label
	for _, d := range p.rows {
		axis = axis.Spanning(values(d)...)
	}
	return axis
}

func metricLabel(g query.Group) string {
	return g.Metric + either(g.Units == "", "", " ("+g.Units+")")
}

// labeller heads rows by their first role, where that gathers several.
func labeller(roles []role[*datum], rows []*datum) func(*datum) chart.Label {
	whole := func(d *datum) string { return name(roles, d) }
	if len(roles) < 2 || len(distinct(rows, roles[0].of)) == len(distinct(rows, whole)) {
		return func(d *datum) chart.Label { return chart.Label{Name: whole(d)} }
	}
	return func(d *datum) chart.Label { return chart.Label{Group: name(roles[:1], d), Name: name(roles[1:], d)} }
}

func levels(rows []*datum, roles ...role[*datum]) int {
	return len(distinct(rows, func(d *datum) string { return name(roles, d) }))
}
