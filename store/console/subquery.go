package console

import (
	"slices"
	"strings"
)

// afterIn leaves the value of an IN as it is, be that 1, 0 or NULL. The comment tells it from the user's own text.
const afterIn = " <> /* ceteris */ 0"

// withoutLookupsByIn makes SQLite test each `x IN (SELECT …)` row by row. It would otherwise look each of the
// subquery's values up in a virtual table, and there it drops the subquery's affinity and collation: the integer 1
// would miss the label 01, which it finds in a plain table. The driver cannot tell such a lookup from one by `=`.
// A list of values has no affinity to drop, and is left alone.
func withoutLookupsByIn(text string) string {
	spans := slices.DeleteFunc(token().FindAllStringIndex(text, -1), func(span []int) bool {
		return strings.HasPrefix(text[span[0]:], "--") || strings.HasPrefix(text[span[0]:], "/*")
	})
	word := func(i int) string {
		if i >= len(spans) {
			return ";"
		}
		return strings.ToLower(text[spans[i][0]:spans[i][1]])
	}
	var ends []int
	for i := range spans {
		isList := word(i+1) == "(" && !slices.Contains([]string{"select", "with", "values", "("}, word(i+2))
		if word(i) != "in" || isList {
			continue
		}
		// An IN that is the operand of another operator is never looked up.
		if last := endOfOperand(word, i+1); last < len(spans) && !strings.ContainsAny(word(last + 1)[:1], "<>&|+-*/%") {
			ends = append(ends, spans[last][1])
		}
	}
	slices.Sort(ends)
	var result strings.Builder
	copied := 0
	for _, end := range ends {
		result.WriteString(text[copied:end] + afterIn)
		copied = end
	}
	return result.String() + text[copied:]
}

// endOfOperand finds the last token of what follows IN: a subquery, a table, or a table-valued function.
func endOfOperand(word func(int) string, i int) int {
	if word(i) != "(" {
		if word(i+1) == "." {
			i += 2
		}
		if word(i+1) != "(" {
			return i
		}
		i++
	}
	for depth := 0; word(i) != ";"; i++ {
		if word(i) == "(" {
			depth++
		} else if word(i) == ")" {
			if depth--; depth == 0 {
				break
			}
		}
	}
	return i
}

// asWritten names a result's columns by the user's own text.
type asWritten struct{ Result }

func (r asWritten) Columns(names []string) error {
	for i, name := range names {
		names[i] = strings.ReplaceAll(name, afterIn, "")
	}
	return r.Result.Columns(names)
}
