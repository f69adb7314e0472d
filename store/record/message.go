package record

import (
	"fmt"
	"strconv"
	"strings"
)

// UsageError is a mistake in how ceteris was asked, as opposed to one in the data.
type UsageError struct{ Message string }

func (e *UsageError) Error() string { return e.Message }

// Usagef formats a UsageError.
func Usagef(format string, args ...any) error {
	return &UsageError{Message: fmt.Sprintf(format, args...)}
}

// List joins up to limit labels for a message, and counts the rest.
func List(labels []string, limit int) string {
	shown := make([]string, min(limit, len(labels)))
	for i := range shown {
		if shown[i] = labels[i]; shown[i] == "" || strings.Contains(shown[i], ", ") {
			shown[i] = strconv.Quote(shown[i])
		}
	}
	text := strings.Join(shown, ", ")
	if rest := len(labels) - len(shown); rest > 0 {
		text += fmt.Sprintf(" and %d more", rest)
	}
	return text
}

// Count writes a number with its noun: "1 cell", "12,000 cells", "2 families".
func Count[N int | int64](n N, noun string) string {
	digits := strconv.FormatInt(int64(n), 10)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	switch {
	case n == 1:
		return digits + " " + noun
	case strings.HasSuffix(noun, "y"):
		return digits + " " + strings.TrimSuffix(noun, "y") + "ies"
	}
	return digits + " " + noun + "s"
}

// EscapeFormula puts a ' before text that a spreadsheet would run. Text that already has that form
// gets another, so that UnescapeFormula restores every label exactly.
func EscapeFormula(text string) string {
	if looksLikeFormula(text) {
		return "'" + text
	}
	return text
}

// UnescapeFormula reverses EscapeFormula. It also frees numbers that other tools write as '-0.24.
func UnescapeFormula(text string) string {
	if rest, quoted := strings.CutPrefix(text, "'"); quoted && startsFormula(strings.TrimLeft(rest, "'")) {
		return rest
	}
	return text
}

func looksLikeFormula(text string) bool {
	if !startsFormula(strings.TrimLeft(text, "'")) {
		return false
	}
	_, isNumber := Number(text)
	return !isNumber
}

func startsFormula(text string) bool { return text != "" && strings.IndexByte("=+-@", text[0]) >= 0 }
