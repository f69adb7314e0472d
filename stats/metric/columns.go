package metric

import (
	"math"
	"slices"
	"strconv"
)

func finite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }

func missing(v float64) bool { return !finite(v) }

func (s Sample) column(name string) (Column, error) {
	for _, c := range s.Columns {
		if c.Name == name {
			return c, nil
		}
	}
	return Column{}, lack{"a column for " + name + "; name it", Remedy{MapColumn, name + "=COLUMN"}}
}

// numbers returns a column of the model's output, then columns of what happened, all numeric.
func (s Sample) numbers(output string, observed ...string) ([]Column, error) {
	columns := make([]Column, 1+len(observed))
	for i := range columns {
		name := output
		if i > 0 {
			name = observed[i-1]
		}
		var err error
		if columns[i], err = s.column(name); err != nil {
			return nil, err
		}
	}
	if err := complete(columns[:1], columns[1:]...); err != nil {
		return nil, err
	}
	return columns, numeric(columns...)
}

// complete checks for missing values. The model's come first, since a failed fit often leaves its
// whole row blank.
func complete(outputs []Column, observed ...Column) error {
	for _, c := range outputs {
		if len(c.Values) == 0 || slices.ContainsFunc(c.Values, missing) {
			return errNoPrediction
		}
	}
	for _, c := range observed {
		if i := slices.IndexFunc(c.Values, missing); i >= 0 {
			return c.errorAt(i, "the value is missing; fill it in, or leave such cases out").
				with(Remedy{Setting: FilterRows})
		}
	}
	return nil
}

func numeric(columns ...Column) error {
	for _, c := range columns {
		if c.Labels != nil {
			isText := func(v float64) bool { return classOf(c.Labels[int(v)]).text != "" }
			i := max(0, slices.IndexFunc(c.Values, isText))
			if c.Name == Event {
				return notAnEvent(c, i)
			}
			return c.errorAt(i, "%s is not a number, and this metric needs one", c.show(i))
		}
	}
	return nil
}

// blank reports whether the column has no value at all.
func (c Column) blank() bool { return !slices.ContainsFunc(c.Values, finite) }

// show returns a case's value as a message should print it.
func (c Column) show(i int) string {
	if c.Labels != nil {
		return strconv.Quote(c.Labels[int(c.Values[i])])
	}
	return strconv.FormatFloat(c.Values[i], 'g', -1, 64)
}
