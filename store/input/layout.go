package input

import (
	"fmt"
	"slices"
	"strings"

	"ceteris/store/input/table"
)

// layout is how to read every file that has one header and one set of rules.
type layout struct {
	*frame
	kind         Kind
	decimalComma bool

	roles       map[string][]column // several only for a key, whose labels join, or for value
	factors     []column
	factorNames []string
	held        []column // folded is the name to store, as in attributes
	attributes  []column
	others      []column // with no part in a result, attributes among them

	// values are the scores; or the outcomes and then the predictions, each sorted by valueNames.
	values     []column
	valueNames []string
	outcomes   int

	failedRow, failedValue []test

	parts map[int][]string // what each column has become, by slot
	files int
	rows  int64
}

// What a column can be, other than a role.
const (
	partFactor  = "factor"
	partHeld    = "held"
	partMetric  = "scores"
	partDropped = "not stored"
	partUnnamed = "not stored (it has no name)"
)

func (l *layout) has(role string) bool { return len(l.roles[role]) > 0 }

// columnsOf gathers the columns of some roles.
func (l *layout) columnsOf(roles ...string) []column {
	var columns []column
	for _, role := range roles {
		columns = append(columns, l.roles[role]...)
	}
	return columns
}

// layoutKey is all that a layout depends on.
type layoutKey struct {
	rules        *rules
	columns      string
	decimalComma bool
}

// layoutOf returns the layout for a file with the given header.
func (j *job) layoutOf(s *source, header table.Header) (*layout, error) {
	key := layoutKey{rules: s.rules, columns: strings.Join(header.Columns, "\xff"), decimalComma: header.DecimalComma}
	if l := j.layoutIndex[key]; l != nil {
		return l, nil
	}
	f, err := newFrame(s.path, header.Columns, s.rules)
	l := &layout{frame: f, decimalComma: header.DecimalComma, roles: map[string][]column{}, parts: map[int][]string{}}
	if err == nil {
		err = (&casting{layout: l, job: j}).cast()
	}
	if err != nil {
		if f.missed != nil && len(j.sources) == 1 {
			return nil, f.missed // the cause, of which err is the effect
		}
		if f.missed != nil && f.missed.Error() != err.Error() {
			return nil, fmt.Errorf("%w\n%w", f.missed, err)
		}
		return nil, err
	}
	if len(j.layouts) > 0 {
		if err := sameFactors(j.layouts[0], l); err != nil {
			return nil, err
		}
	}
	j.layouts, j.layoutIndex[key] = append(j.layouts, l), l
	return l, nil
}

func sameFactors(a, b *layout) error {
	for range 2 {
		for _, name := range a.factorNames {
			if !slices.Contains(b.factorNames, name) {
				return fmt.Errorf("%s has the factor %s and %s does not; add the column, left empty if it does not apply", a.path, name, b.path)
			}
		}
		a, b = b, a
	}
	return nil
}
