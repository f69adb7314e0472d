package console

import (
	"database/sql/driver"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"ceteris/store/record"
)

// Statement is exactly one SQL statement. Given several, the driver would run them all and return
// the rows of only one.
type Statement struct {
	text   string
	tokens []string // without comments
}

// token cuts SQL finely enough to find semicolons and parameters. Quotes and comments may be open.
var token = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`'[^']*'?|"[^"]*"?|` + "`[^`]*`?" + `|\[[^\]]*\]?|--.*|(?s:/\*.*?(?:\*/|\z))|` +
		`[:@$?]?[\w$\x{80}-\x{10FFFF}]+|<>|<<|>>|->>?|[<>]=|\S`)
})

// Split cuts a script at its semicolons, and reports whether the last statement has its own.
func Split(script string) (statements []Statement, complete bool, err error) {
	if strings.Contains(script, "\x00") {
		return nil, false, errors.New("the query has a NUL byte; save it as UTF-8")
	}
	script = strings.TrimPrefix(script, "\uFEFF")
	var current Statement
	var start int
	finish := func() {
		if current.tokens != nil {
			statements = append(statements, current)
		}
		current = Statement{}
	}
	openComment := false
	for _, span := range token().FindAllStringIndex(script, -1) {
		switch word := script[span[0]:span[1]]; {
		case word == ";":
			finish()
		case strings.HasPrefix(word, "--"):
		case strings.HasPrefix(word, "/*"):
			openComment = !strings.HasSuffix(word[2:], "*/")
		default:
			if current.tokens == nil {
				start = span[0]
			}
			current = Statement{text: script[start:span[1]], tokens: append(current.tokens, word)}
		}
	}
	complete = current.tokens == nil && !openComment
	finish()
	return statements, complete, nil
}

// Uses reports whether s has a parameter of this name.
func (s Statement) Uses(name string) bool {
	return slices.ContainsFunc(s.tokens, func(word string) bool { return name != "" && parameterName(word) == name })
}

func (s Statement) mentions(name string) bool {
	return slices.ContainsFunc(s.tokens, func(word string) bool { return strings.EqualFold(strings.Trim(word, "\"'`[]"), name) })
}

func parameterName(word string) string {
	if strings.IndexByte(":@$", word[0]) < 0 {
		return ""
	}
	return word[1:]
}

// bind gives each parameter its value and type. A label is text and must keep its spelling, yet
// SQLite holds any text greater than any number. So a value is a number if SQLite writes that number
// back the same way, as it does to compare it with a label; or if the statement orders by size with it.
func (s Statement) bind(params map[string]string) ([]driver.NamedValue, error) {
	var names []string
	ordered := map[string]bool{}
	for i, word := range s.tokens {
		name := parameterName(word)
		_, given := params[name]
		switch {
		case word[0] == '?':
			return nil, record.Usagef("parameters need names: write :NAME for %s, and give --param NAME=VALUE", word)
		case name == "":
			continue
		case !given:
			return nil, record.Usagef("the query needs a value for %s: add --param %s=VALUE", word, name)
		case !slices.Contains(names, name):
			names = append(names, name)
		}
		ordered[name] = ordered[name] || s.orders(i)
	}
	args := make([]driver.NamedValue, len(names))
	for i, name := range names {
		args[i] = driver.NamedValue{Name: name, Value: typed(params[name], ordered[name])}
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

func typed(value string, ordered bool) driver.Value {
	if n, err := strconv.ParseInt(value, 10, 64); err == nil && (ordered || strconv.FormatInt(n, 10) == value) {
		return n
	}
	// SQLite writes a whole REAL with ".0", and keeps at least 15 digits of any other.
	x, isNumber := record.Number(value)
	plain := strings.Contains(value, ".") && !strings.Contains(value, "e") && strconv.FormatFloat(x, 'g', 15, 64) == value
	if isNumber && (ordered || plain) {
		return x
	}
	return value
}
