// Package binding decides, from a header and the rules alone, what each column of a table is. The
// result does not change afterwards, so any number of workers can read rows through it.
package binding

import (
	"fmt"
	"slices"
	"strings"

	"ceteris/stats/metric"
	"ceteris/store/input/internal/list"
	"ceteris/store/input/mapping"
	"ceteris/store/record"
)

// Kind is what a table holds.
type Kind string

// The kinds of table.
const (
	Scores      Kind = "scores"
	Predictions Kind = "predictions"
	Memberships Kind = "memberships"
)

// What a column can be, other than a role.
const (
	PartFactor  = "factor"
	PartHeld    = "held"
	PartMetric  = "scores"
	PartMelted  = "melted"
	PartDropped = "not stored"
	PartUnnamed = "not stored (it has no name)"
)

// Binding is how to read every file that has one header and one set of rules.
type Binding struct {
	Frame
	Kind Kind

	Roles       map[string][]Column // several only for a key, whose labels join, or for value
	Factors     []Column
	FactorNames []string
	Lacking     []string // the factors that an amendment gave and that have no column here, so are blank
	Held        []Column // Folded is the name to store, as in Attributes
	Attributes  []Column
	Others      []Column // with no part in a result, attributes among them
	Strays      []Column // those of Others, beside predictions, that are named like a split or a replicate

	// Values are the scores; or the outcomes and then the predictions, each sorted by ValueNames.
	Values     []Column
	ValueNames []string
	Outcomes   int
	// NoScores is set for a table that may have left out its scores because every fit failed. It says what
	// is wrong if not. The table has one value, always blank, which stands for every metric.
	NoScores error
	// Long is set where a row holds one of a case's scores. The last two Values are its metric and its value.
	Long bool

	FailedRow, FailedValue []Check

	Parts map[int][]string // what each column has become, by slot
}

// Bind reads a header. With an error comes the binding as far as it got, since one
// of its Missed rules may be the cause.
func Bind(header Header, rules *mapping.Rules, scope *mapping.Scope) (*Binding, error) {
	b := &Binding{Frame: newFrame(header, rules), Roles: map[string][]Column{}, Parts: map[int][]string{}}
	if err := b.reshape(scope); err != nil {
		return b, err
	}
	return b, (&roleResolver{b: b, scope: scope}).resolve()
}

// Has reports whether some column has a role.
func (b *Binding) Has(role string) bool { return len(b.Roles[role]) > 0 }

// ColumnsOf gathers the columns of some roles.
func (b *Binding) ColumnsOf(roles ...string) []Column {
	var columns []Column
	for _, role := range roles {
		columns = append(columns, b.Roles[role]...)
	}
	return columns
}

// PartsByName gives the part of each column that has one in the results, by its folded name.
func (b *Binding) PartsByName() map[string]string {
	parts := map[string]string{}
	for _, col := range b.Melted {
		parts[col.Folded] = PartMelted
	}
	for _, col := range b.Columns {
		own := b.Parts[col.Slot]
		if len(own) > 1 { // a key stays what it was when it comes to list the blocks
			own = list.Keep(own, func(part string) bool { return part != mapping.Blocks })
		}
		if part := strings.Join(own, ", "); part != "" && part != PartDropped && part != PartUnnamed {
			parts[col.Folded] = part
		}
	}
	if b.Has(metric.Prediction) && b.Rules.Positive != "" {
		parts[b.Roles[metric.Prediction][0].Folded] += " of " + b.Rules.Positive
	}
	return parts
}

// Uses reports whether a column of the file's own has a part in the results.
func (b *Binding) Uses(name string) bool { return indexOf(b.Others, name) < 0 && name != "" }

// IsKey reports whether a column, or a role that has none, helps to say which result a row is.
func (b *Binding) IsKey(name string) bool {
	name = record.Name(name)
	givesLabels := slices.ContainsFunc(b.Rules.Capture, func(p mapping.Pattern) bool {
		return record.Name(p.Column) == name
	}) || indexOf(b.joinedOn, name) >= 0
	i := indexOf(b.Columns, name)
	if givesLabels || strings.HasPrefix(name, "@") || i < 0 {
		return givesLabels || strings.HasPrefix(name, "@") || slices.Contains(record.Roles, name)
	}
	return slices.ContainsFunc(b.Parts[b.Columns[i].Slot], func(part string) bool {
		return mapping.IsKey(part) || part == PartFactor || part == mapping.Metric
	})
}

// IsDropped reports a column that is not to be stored.
func (b *Binding) IsDropped(col Column) bool { return slices.Contains(b.Parts[col.Slot], PartDropped) }

// HasRowsInALine reports whether one line of the file may give several rows.
func (b *Binding) HasRowsInALine() bool { return len(b.Melted) > 0 || len(b.Header.Unnested) > 0 }

// Predicts reports whether the table has predictions, and not only scores for each case.
func (b *Binding) Predicts() bool { return slices.ContainsFunc(b.ValueNames, mapping.IsPrediction) }

// SameFactors reports a factor that only one of two tables has.
func SameFactors(a, b *Binding) error {
	for range 2 {
		for _, name := range a.FactorNames {
			if !slices.Contains(b.FactorNames, name) {
				return fmt.Errorf("%s has the factor %s and %s does not; add the column, "+
					"left empty if it does not apply",
					a.Path, name, b.Path)
			}
		}
		a, b = b, a
	}
	return nil
}
