package binding

import (
	"slices"

	"ceteris/store/advice"
	"ceteris/store/input/mapping"
)

// Row is one worker's room for the row that it is reading.
type Row struct {
	Fields  [][]byte
	matched []bool // by Frame.watched
}

// step makes one worker's function for a stage of reshaping. That function changes the row in
// place and calls next for each row that results.
type step func(row *Row, next func() error) func() error

// NewRow makes room for a row.
func (f *Frame) NewRow() *Row {
	// The spare room keeps two workers' rows off one cache line.
	return &Row{Fields: make([][]byte, f.width, f.width+8), matched: make([]bool, len(f.watched), len(f.watched)+64)}
}

// Reshaper returns a function that reshapes the file's fields in row, and calls next for each row that results.
func (f *Frame) Reshaper(row *Row, next func() error) func() error {
	for _, step := range slices.Backward(f.steps) {
		next = step(row, next)
	}
	return next
}

// Matched lists the rules that have found their text in what has passed through row.
func (f *Frame) Matched(row *Row) (matched []advice.Choice) {
	for i, s := range f.watched {
		if row.matched[i] {
			matched = append(matched, s)
		}
	}
	return matched
}

// watch numbers a rule among those that look for text.
func (f *Frame) watch(r mapping.Rule) int {
	f.watched = append(f.watched, r.Setting)
	return len(f.watched) - 1
}

// Check is a test on the field in one slot.
type Check struct {
	test        mapping.Test
	slot, watch int
}

func (f *Frame) newCheck(t mapping.Test, slot int) Check {
	return Check{test: t, slot: slot, watch: f.watch(t.Rule)}
}

func (r *Row) holds(c *Check, text []byte) bool {
	equal := c.test.Equal(text)
	if equal { // for COLUMN!=TEXT too, it is the text that should be seen somewhere
		r.matched[c.watch] = true
	}
	return equal != c.test.Negated
}

// AnyHolds reports whether one of the checks holds for its field.
func (r *Row) AnyHolds(checks []Check) bool {
	for i := range checks {
		if r.holds(&checks[i], r.Fields[checks[i].slot]) {
			return true
		}
	}
	return false
}

// AnyHoldsFor is AnyHolds for a given field.
func (r *Row) AnyHoldsFor(checks []Check, text []byte) bool {
	for i := range checks {
		if r.holds(&checks[i], text) {
			return true
		}
	}
	return false
}
