package console

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Statement is exactly one SQL statement. Given several, the driver would run them all and return
// the rows of only one.
type Statement struct {
	text   string
	tokens []string // without comments
}

// token cuts SQL finely enough to find semicolons and parameters. Quotes and comments may be open.
var token = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:'[^']*'?)+|(?:"[^"]*"?)+|` + "`[^`]*`?" + `|\[[^\]]*\]?|--.*|(?s:/\*.*?(?:\*/|\z))|` +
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
	return slices.ContainsFunc(s.tokens, func(word string) bool {
		return strings.EqualFold(strings.Trim(word, "\"'`[]"), name)
	})
}

func parameterName(word string) string {
	if strings.IndexByte(":@$", word[0]) < 0 {
		return ""
	}
	return word[1:]
}
