package mapping

import (
	"bytes"
	"math"
	"strconv"

	"ceteris/store/advice"
	"ceteris/store/input/internal/field"
	"ceteris/store/record"
)

// Test is COLUMN=TEXT or COLUMN!=TEXT.
type Test struct {
	Rule
	Negated bool

	text    []byte
	isWhole bool // so that 1 also finds 1.0, as a data frame may write it
	// A loose test ignores case and a number's spelling: a failure that it missed would count as a result.
	loose  bool
	number float64 // NaN unless the test is loose and its text is a number
}

func newTest(r Rule, text string, negated bool) Test {
	t := Test{Rule: r, Negated: negated, text: []byte(text), loose: r.Setting.Name == advice.Failed, number: math.NaN()}
	_, err := strconv.Atoi(text)
	t.isWhole = err == nil
	if x, ok := record.Number(text); ok && t.loose {
		t.number = x
	}
	return t
}

// IsForBlanks is true of COLUMN= and COLUMN!=.
func (t *Test) IsForBlanks() bool { return len(t.text) == 0 }

// Equal reports whether a field is the test's text.
func (t *Test) Equal(text []byte) bool {
	switch text = field.Tidy(text); {
	case t.IsForBlanks():
		return field.IsMissing(text)
	case !math.IsNaN(t.number):
		x, ok := field.Number(field.WithPoint(text))
		return ok && x == t.number
	case t.loose:
		return bytes.EqualFold(text, t.text)
	}
	return bytes.Equal(text, t.text) || t.isWhole && bytes.Equal(bytes.TrimSuffix(text, []byte(".0")), t.text)
}
