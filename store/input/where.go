package input

import (
	"bytes"
	"math"
	"slices"

	"ceteris/store/record"
)

// test is COLUMN=TEXT or COLUMN!=TEXT.
type test struct {
	rule
	text    []byte
	negated bool
	slot    int

	// A loose test ignores case and a number's spelling: a failure that it missed would count as a result.
	loose  bool
	number float64 // NaN unless the test is loose and its text is a number
}

func newTest(r rule, text string, negated, loose bool) test {
	t := test{rule: r, text: []byte(text), negated: negated, loose: loose, number: math.NaN()}
	if x, ok := record.Number(text); ok && loose {
		t.number = x
	}
	return t
}

func (t *test) holds(field []byte) bool {
	var equal bool
	switch field = tidy(field); {
	case len(t.text) == 0:
		equal = isMissing(field)
	case !math.IsNaN(t.number):
		x, ok := parseNumber(withPoint(field))
		equal = ok && x == t.number
	case t.loose:
		equal = bytes.EqualFold(field, t.text)
	default:
		equal = bytes.Equal(field, t.text)
	}
	// For --where COLUMN!=TEXT too, it is the text that should be seen somewhere.
	if equal {
		t.match()
	}
	return equal != t.negated
}

// where keeps a row that passes every != test, and one = test on each column that has any.
func (f *frame) where() error {
	var clauses [][]test
	for _, t := range f.rules.where {
		i, err := f.demand(t.rule)
		if err != nil {
			return err
		}
		if i < 0 {
			continue
		}
		t.slot = f.columns[i].slot
		if at := slices.IndexFunc(clauses, func(c []test) bool { return c[0].slot == t.slot && !c[0].negated }); at >= 0 && !t.negated {
			clauses[at] = append(clauses[at], t)
		} else {
			clauses = append(clauses, []test{t})
		}
	}
	for _, clause := range clauses {
		f.steps = append(f.steps, func(row [][]byte, next func() error) func() error {
			return func() error {
				if anyHolds(clause, row) {
					return next()
				}
				return nil
			}
		})
	}
	return nil
}

func anyHolds(tests []test, row [][]byte) bool {
	for i := range tests {
		if tests[i].holds(row[tests[i].slot]) {
			return true
		}
	}
	return false
}
