package input

import (
	"bytes"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"ceteris/store/record"
)

// maxLabel is the limit, in bytes, on text that names something.
const maxLabel = 1000

// fieldError is a fault in one field of the row being read.
type fieldError struct{ column, reason string }

func (e *fieldError) Error() string { return "column " + e.column + ": " + e.reason }

func (c column) errorf(format string, args ...any) error {
	return &fieldError{column: c.name, reason: fmt.Sprintf(format, args...)}
}

// tidy is record.Label, without a copy unless the field needs one.
func tidy(field []byte) []byte {
	field = bytes.TrimSpace(field)
	for _, c := range field {
		if c >= utf8.RuneSelf {
			return norm.NFC.Bytes(field)
		}
	}
	return field
}

// isMissing reports whether a tidy field is one of the ways in which programs write "no value".
func isMissing(field []byte) bool {
	is := func(word string) bool { return bytes.EqualFold(field, []byte(word)) }
	return len(field) == 0 || len(field) <= 4 && (is("na") || is("nan") || is("null"))
}

// parseNumber reads a field as a number. A missing value or an infinity is NaN.
func parseNumber(field []byte) (x float64, ok bool) {
	if x, ok := parseShortDecimal(field); ok {
		return x, true
	}
	if field = bytes.TrimSpace(field); isMissing(bytes.TrimPrefix(field, []byte{'-'})) && string(field) != "-" {
		return math.NaN(), true
	}
	x, err := strconv.ParseFloat(string(field), 64)
	// ParseFloat also takes hexadecimal, which no table of results means.
	if err != nil || bytes.IndexByte(field, 'x') >= 0 || bytes.IndexByte(field, 'X') >= 0 || bytes.IndexByte(field, '_') >= 0 {
		return 0, false
	}
	if math.IsInf(x, 0) {
		return math.NaN(), true
	}
	return x + 0, true
}

var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18}

// parseShortDecimal reads the usual field in a third of ParseFloat's time. The digits and the power
// of ten are exact as floats, so their quotient is correctly rounded (Clinger 1990).
func parseShortDecimal(field []byte) (float64, bool) {
	sign := 1.0
	if len(field) > 0 && field[0] == '-' {
		sign, field = -1, field[1:]
	}
	if len(field) == 0 || len(field) > 17 {
		return 0, false
	}
	var digits int64
	point := -1
	for i, c := range field {
		switch {
		case c-'0' <= 9:
			digits = 10*digits + int64(c-'0')
		case c == '.' && point < 0 && len(field) > 1:
			point = i
		default:
			return 0, false
		}
	}
	x := float64(digits)
	if point >= 0 {
		x /= powersOfTen[len(field)-1-point]
	}
	return sign*x + 0, digits <= 1<<53
}

// withPoint rewrites a number that has a decimal comma. Other text is returned as it is.
func withPoint(field []byte) []byte {
	at := bytes.IndexByte(field, ',')
	if at < 1 || at == len(field)-1 {
		return field
	}
	pointed := bytes.Clone(field)
	pointed[at] = '.'
	if _, ok := parseNumber(pointed); !ok {
		return field
	}
	return pointed
}

var groupedDigits = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[-+]?\d+([.,'’\pZs]\d+)+$`)
})

// notANumber explains text in a column of numbers. Unless it looks like a number, it gives the advice.
func notANumber(c column, field []byte, advice string) error {
	text := record.Label(string(field))
	switch {
	case groupedDigits().MatchString(text):
		advice = "write numbers with no thousands separator and with a decimal point (a decimal comma is read only between semicolons)"
	case strings.HasPrefix(text, "["):
		advice = "write a row for each item of the list"
	case len(text) < 30 && strings.ContainsFunc(text, unicode.IsDigit) && !strings.HasPrefix(text, "#"):
		advice = "write it plainly, as in -0.24 or 1e-3, with no unit or other mark; or " + advice
	}
	return c.errorf("%.60q is not a number; %s", text, advice)
}

// canonical spells a held value so that 100 and 100.0, or TRUE and True, compare equal.
func canonical(label string) string {
	if x, ok := record.Number(label); ok && math.Abs(x) < 1<<53 {
		return formatNumber(x)
	}
	if _, ok := boolean(label); ok {
		return strings.ToLower(label)
	}
	return label
}

func formatNumber(x float64) string {
	if x == math.Trunc(x) && math.Abs(x) < 1e21 {
		return strconv.FormatFloat(x+0, 'f', -1, 64)
	}
	return strconv.FormatFloat(x, 'g', -1, 64)
}

func boolean(label string) (x float64, ok bool) {
	if strings.EqualFold(label, "true") {
		return 1, true
	}
	return 0, strings.EqualFold(label, "false")
}
