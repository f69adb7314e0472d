// Package view arranges a result's rows for people. Tables, prose and figures all read these views, so they cannot
// disagree with each other.
package view

import (
	"fmt"
	"slices"

	"ceteris/cmd/internal/chart"
	"ceteris/cmd/internal/list"
	"ceteris/cmd/internal/present/display"
	"ceteris/cmd/internal/present/phrase"
	"ceteris/query"
	"ceteris/store/record"
)

type (
	cell     = query.CellSummary
	estimate = query.Estimate
)

// Datum is a row of a table, as charts, wide tables and the summary read it. They read nothing else, so none of them
// can disagree with the table.
type Datum struct {
	query.Group
	record.Model
	ConditionName string
	heads, labels []string // of each role
	Anchor        string   // of its row in a report

	Value, Low, High float64
	Standing         chart.Standing
	Few              bool
	Values           []float64 // one to a replicate
	Row              *estimate // nil unless it is a comparison
	Cell             *cell     // nil unless it is a cell's mean
	Place            Place     // zero unless it is an entry of a ranking

	merit float64 // what it is sorted by
}

// FewReplicates is the most from which an estimate is drawn as one that rests on little.
const FewReplicates = 3

// Values is some rows of one table, all of one metric unless they were merged.
type Values struct {
	Kind     string // begins the names of files
	Measure  string // names the metric and its direction
	Quantity string // begins with that, and says what the values are
	Roles    []phrase.Role[*Datum]
	Factors  []string
	Rows     []*Datum
	Axis     chart.Axis // it spans nothing yet
	// HigherIsBetter is the direction of the values, which for ranks is not the metric's.
	HigherIsBetter bool
	Format         phrase.Format
	Interval       string     // what low and high are
	Margin         string     // what the axis's margin is
	Reference      string     // what a comparison subtracts
	Across         query.Axis // what a comparison varies, or what is ranked
	Along          query.Axis // what a slope was asked along
	Mark           string     // what a value is, such as "mean"
	Each           string     // what a replicate's value is, if the axis does not say so
	Unitless       bool       // the values of different metrics are on one scale
	Basis          []string   // sentences on the sample and the tests
	Notes          []string   // what a reader who has only a chart of them must know

	Order   query.Order // nil to keep the order of the rows
	Display *display.File
	parts   []Values // those that were merged
}

// With is the same table with other rows.
func (p Values) With(rows []*Datum) Values {
	p.Rows = rows
	return p
}

// ByUnits divides rows that cannot share an axis.
func (p Values) ByUnits() []Values {
	return list.Map(list.GroupBy(p.Rows, func(d *Datum) string { return d.Units }), p.With)
}

// Group is the metric and condition of the first row.
func (p Values) Group() query.Group { return p.Rows[0].Group }

// Has reports whether any row has this standing.
func (p Values) Has(standing chart.Standing) bool {
	return slices.ContainsFunc(p.Rows, func(d *Datum) bool { return d.Standing == standing })
}

// Number writes a value as its table does.
func (p Values) Number(x float64) string {
	if p.Axis.Zero {
		return p.Format.Signed(x)
	}
	return p.Format.Plain(x)
}

// Reading is "−0.43 [−0.56, −0.30]".
func (p Values) Reading(d *Datum) string {
	if d.Row == nil {
		return p.Number(d.Value)
	}
	return list.Join(" ", p.Number(d.Value), p.Format.Interval(d.Low, d.High))
}

// ConditionRole tells rows apart by their whole condition.
var ConditionRole = phrase.Role[*Datum]{Head: "condition", Of: func(d *Datum) string { return d.ConditionName }}

// dataOf makes a datum of each row, labelled by the table's own roles.
func dataOf[T any](rows []T, roles []phrase.Role[T], fill func(T) Datum) ([]*Datum, []phrase.Role[*Datum]) {
	data := list.Pointers(list.Map(rows, fill))
	heads := list.Map(roles, func(r phrase.Role[T]) string { return r.Head })
	for i, d := range data {
		d.heads, d.labels = heads, list.Map(roles, func(r phrase.Role[T]) string { return r.Of(rows[i]) })
		if i > 0 && slices.Equal(d.Condition, data[i-1].Condition) {
			d.ConditionName = data[i-1].ConditionName
		} else {
			d.ConditionName = d.Condition.String()
		}
	}
	own := make([]phrase.Role[*Datum], len(roles))
	for i, r := range roles {
		own[i] = phrase.Role[*Datum]{Head: r.Head, Of: func(d *Datum) string { return d.label(r.Head) }}
	}
	return data, own
}

// label is "" for a role that the row's own table lacks.
func (d *Datum) label(head string) string {
	if i := slices.Index(d.heads, head); i >= 0 {
		return d.labels[i]
	}
	return ""
}

// RowAnchor is the anchor of a row in a report.
func RowAnchor(id string, row int) string { return fmt.Sprintf("%s-%d", id, row+1) }

// Levels counts the combinations of some roles that the rows have.
func Levels(rows []*Datum, roles ...phrase.Role[*Datum]) int {
	return len(list.Distinct(rows, func(d *Datum) string { return phrase.Name(roles, d) }))
}

// Those is the rows with this standing.
func (p Values) Those(standing chart.Standing) []*Datum {
	return list.Filter(p.Rows, func(d *Datum) bool { return d.Standing == standing })
}

// Gain is how much better a row's first term is than its second.
func (p Values) Gain(d *Datum) float64 {
	if p.HigherIsBetter {
		return d.Value
	}
	return -d.Value
}
