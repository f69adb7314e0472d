package present

import (
	"fmt"
	"slices"

	"ceteris/cmd/internal/chart"
	"ceteris/query"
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
	along          query.Axis // what a slope was asked along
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
