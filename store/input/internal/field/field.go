// Package field reads one field of a row: as a label, a number or nothing. Every stage reads fields
// through it, so they agree on what is missing and what is a number.
package field

import (
	"bytes"
	"errors"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"ceteris/store/advice"
	"ceteris/store/record"
)

// MaxLabel is the limit, in bytes, on text that names something.
const MaxLabel = 1000

// fault is an error in one field of the row being read.
type fault struct{ error }

func (f fault) Unwrap() error { return f.error }

// Errorf reports a fault in the current row's field of a column.
func Errorf(column, format string, args ...any) error {
	return fault{advice.Errorf("column %s: %s", column, advice.Textf(format, args...))}
}

// Located puts a file and line before the error of a row.
func Located(place string, err error) error {
	if errors.As(err, new(fault)) {
		return advice.Errorf("%s, %s", place, err)
	}
	return advice.Errorf("%s: %s", place, err)
}

// CheckLength reports a field that is too long for a label.
func CheckLength(column string, field []byte) error {
	if len(field) > MaxLabel {
		return Errorf(column, "%.30q... is longer than %d bytes, which is the limit for a label",
			string(field), MaxLabel)
	}
	return nil
}

// Tidy is record.Label, without a copy unless the field needs one.
func Tidy(field []byte) []byte {
	field = bytes.TrimSpace(field)
	for _, c := range field {
		if c >= utf8.RuneSelf {
			return norm.NFC.Bytes(field)
		}
	}
	return field
}

// IsMissing reports whether a tidy field is one of the ways in which programs write "no value".
func IsMissing(field []byte) bool {
	is := func(word string) bool { return bytes.EqualFold(field, []byte(word)) }
	return len(field) == 0 || len(field) <= 4 && (is("na") || is("nan") || is("null") || is("#n/a") || is("<na>"))
}

// Number reads a field as a number. A missing value or an infinity is NaN.
func Number(field []byte) (x float64, ok bool) {
	if x, ok := parseShortDecimal(field); ok {
		return x, true
	}
	if field = bytes.TrimSpace(field); IsMissing(bytes.TrimPrefix(field, []byte{'-'})) && string(field) != "-" {
		return math.NaN(), true
	}
	x, err := strconv.ParseFloat(string(field), 64)
	has := func(c byte) bool { return bytes.IndexByte(field, c) >= 0 }
	// ParseFloat also takes hexadecimal, which no table of results means.
	if err != nil || has('x') || has('X') || has('_') {
		return 0, false
	}
	if math.IsInf(x, 0) {
		return math.NaN(), true
	}
	return x + 0, true
}

// noResult is what else programs and people write where a fit gave no number. As labels, these could mean something.
var noResult = []string{"n/a", "n.a.", "none", "missing", "#div/0!", "#num!", "?", ".", "-", "–", "—"}

// Score is Number for a field that can be nothing but a result. It reads 76% as 0.76, and takes the
// largest float, which MLflow stores for an infinity, as one.
func Score(field []byte) (x float64, ok bool) {
	if x, ok = Number(field); ok {
		if math.Abs(x) > 1.79e308 {
			return math.NaN(), true
		}
		return x, true
	}
	field = bytes.TrimSpace(field)
	if digits, isPercentage := bytes.CutSuffix(field, []byte{'%'}); isPercentage {
		return record.Number(string(bytes.TrimSpace(digits)) + "e-2") // dividing would round twice
	}
	return math.NaN(), slices.ContainsFunc(noResult, func(word string) bool {
		return bytes.EqualFold(field, []byte(word))
	})
}

var powersOfTen = [...]float64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18,
}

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

// WithPoint rewrites a number that has a decimal comma. Other text is returned as it is.
func WithPoint(field []byte) []byte {
	at := bytes.IndexByte(field, ',')
	if at < 1 || at == len(field)-1 {
		return field
	}
	pointed := bytes.Clone(field)
	pointed[at] = '.'
	if _, ok := Score(pointed); !ok {
		return field
	}
	return pointed
}

var thousands = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^-?[1-9]\d{0,2}([.,]\d{3})+$`) })

// MayGroupThousands is true of a label such as 2.000 or 12,500, whose mark need not start the decimals.
func MayGroupThousands(label string) bool { return thousands().MatchString(label) }

var groupedDigits = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[-+]?\d+([.,'’\pZs]\d+)+$`)
})

var withSpread = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[-+]?[\d.,]+%?\s*(±|\+/?-|\$?\\pm\$?|[(\[])\s*[-+±]?[\d.]`)
})

// NotANumber explains text in a column of numbers. Unless it looks like a number, it gives the advice.
func NotANumber(column string, field []byte, help advice.Text) error {
	text := record.Label(string(field))
	switch {
	case groupedDigits().MatchString(text):
		help = advice.Textf("write numbers with no thousands separator and with a decimal point " +
			"(a decimal comma is read between semicolons, or where the first rows leave no doubt)")
	case withSpread().MatchString(text):
		help = advice.Textf("it is a summary, and a comparison needs the result of each replicate, " +
			"in a row of its own")
	case strings.HasPrefix(text, "["):
		help = advice.Textf("to make a row of each item of the list, add %s; if they are folds, also add %s",
			advice.Unnest.To(column), advice.Map.To("split=@item"))
	case len(text) < 30 && strings.ContainsFunc(text, unicode.IsDigit) && !strings.HasPrefix(text, "#"):
		help = advice.Textf("write it plainly, as in -0.24 or 1e-3, with no unit or other mark; or %s", help)
	}
	return Errorf(column, "%.60q is not a number; %s", text, help)
}

// Canonical spells a held value so that 100 and 100.0, or TRUE and True, compare equal.
func Canonical(label string) string {
	if x, ok := record.Number(label); ok && math.Abs(x) < 1<<53 {
		return FormatNumber(x)
	}
	if _, ok := Boolean(label); ok {
		return strings.ToLower(label)
	}
	return label
}

// FormatNumber writes x in the fewest digits, and a whole number without an exponent.
func FormatNumber(x float64) string {
	if x == math.Trunc(x) && math.Abs(x) < 1e21 {
		return strconv.FormatFloat(x+0, 'f', -1, 64)
	}
	return strconv.FormatFloat(x, 'g', -1, 64)
}

// Boolean reads true as 1 and false as 0, in any case.
func Boolean(label string) (x float64, ok bool) {
	if strings.EqualFold(label, "true") {
		return 1, true
	}
	return 0, strings.EqualFold(label, "false")
}
