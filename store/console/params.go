package console

import (
	"database/sql/driver"
	"slices"
	"strconv"
	"strings"

	"ceteris/store/record"
)

// Params are the values of a statement's parameters, by name: nil, int64, float64, string or Untyped.
type Params map[string]driver.Value

// Untyped is a value that may be meant as a label or as a number.
type Untyped string

// UnboundError reports a parameter that has no value.
type UnboundError struct {
	Parameter string // as it is written
	Name      string // "" for a question mark
}

func (e *UnboundError) Error() string { return "the query needs a value for " + e.Parameter }

// bind gives each parameter its value.
func (s Statement) bind(params Params) ([]driver.NamedValue, error) {
	var names []string
	ordered := map[string]bool{}
	for i, word := range s.tokens {
		name := parameterName(word)
		_, given := params[name]
		switch {
		case name == "" && word[0] != '?':
			continue
		case !given:
			return nil, &UnboundError{Parameter: word, Name: name}
		case !slices.Contains(names, name):
			names = append(names, name)
		}
		ordered[name] = ordered[name] || s.orders(i)
	}
	args := make([]driver.NamedValue, len(names))
	for i, name := range names {
		args[i] = driver.NamedValue{Name: name, Value: params[name]}
		if value, open := params[name].(Untyped); open {
			args[i].Value = typed(string(value), ordered[name])
		}
	}
	return args, nil
}

// orders reports whether token i, brackets aside, stands beside <, <=, > or >=, or in a BETWEEN.
func (s Statement) orders(i int) bool {
	at := func(j int) string {
		if j < 0 || j >= len(s.tokens) {
			return ""
		}
		return strings.ToUpper(s.tokens[j])
	}
	before, after := i-1, i+1
	for at(before) == "(" && at(after) == ")" {
		before, after = before-1, after+1
	}
	if at(before) == "AND" {
		for before--; before >= 0 && at(before) != "AND" && at(before) != "BETWEEN"; before-- {
			continue
		}
		if at(before) != "BETWEEN" {
			before = -1
		}
	}
	operators := []string{"<", "<=", ">", ">=", "BETWEEN"}
	return slices.Contains(operators, at(before)) || slices.Contains(operators, at(after))
}

// typed chooses for an Untyped. A label is text and must keep its spelling, yet SQLite holds any text
// greater than any number. So a value is a number if SQLite writes that number back the same way, as
// it does to compare it with a label; or if the statement orders by size with it.
func typed(value string, ordered bool) driver.Value {
	if n, err := strconv.ParseInt(value, 10, 64); err == nil && (ordered || strconv.FormatInt(n, 10) == value) {
		return n
	}
	// SQLite writes a whole REAL with ".0", and keeps at least 15 digits of any other.
	x, isNumber := record.Number(value)
	plain := strings.Contains(value, ".") && !strings.Contains(value, "e") &&
		strconv.FormatFloat(x, 'g', 15, 64) == value
	if isNumber && (ordered || plain) {
		return x
	}
	return value
}
