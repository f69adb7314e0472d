// Package record holds the words that every other package shares: labels, conditions, cells,
// scores and the batch that carries them into the warehouse. It reads and writes nothing.
package record

import (
	"cmp"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Labels of roles that a table leaves out.
const (
	DefaultLabel = "default" // benchmark, family, strategy
	FirstLabel   = "1"       // replicate, split
	NoNoise      = "none"
)

// MaxLabel bounds the bytes in a label.
const MaxLabel = 1000

// Label is text as it is stored and compared: trimmed and NFC-normalised, otherwise untouched.
func Label(text string) string { return norm.NFC.String(strings.TrimSpace(text)) }

// Name folds a column's name, so that case and the choice of space, _, - or . do not matter.
func Name(text string) string {
	return strings.Map(func(r rune) rune {
		if r == ' ' || r == '-' || r == '.' {
			return '_'
		}
		return unicode.ToLower(r)
	}, Label(text))
}

// MetricName is a metric's name as stored. Metric names ignore case.
func MetricName(text string) string { return strings.ToLower(Label(text)) }

// NoiseBlock is the stored label of a noise block: NoNoise for every way of writing "without".
func NoiseBlock(label string) string {
	switch strings.ToLower(label) {
	case "", NoNoise, "na", "false", "no":
		return NoNoise
	}
	if x, ok := Number(label); ok && x == 0 {
		return NoNoise
	}
	return label
}

// HeldOutSet is Test or Validation if a split's label, or a part of it between slashes, says so; else "".
func HeldOutSet(split string) string {
	for part := range strings.SplitSeq(split, "/") {
		switch strings.ToLower(part) {
		case "val", "valid", Validation:
			return Validation
		case Test:
			return Test
		}
	}
	return ""
}

// Validation is the held-out set that models are chosen on.
const Validation = "validation"

// Number reads a label that is a finite decimal number.
func Number(label string) (float64, bool) {
	if label == "" || label[0] > '9' || strings.Trim(label, "0123456789+-.eE") != "" {
		return 0, false
	}
	x, err := strconv.ParseFloat(label, 64)
	return x, err == nil
}

// Likeness is equal for labels that were probably meant as one: 1 and 1.0, Linear and linear.
func Likeness(label string) string {
	// Longer integers, such as seeds, can differ and still round to one float.
	if x, ok := Number(label); ok && math.Abs(x) < 1<<53 {
		return strconv.FormatFloat(x+0, 'g', -1, 64)
	}
	return Name(label)
}

// Compare orders labels naturally: numbers by value, then text ignoring case, with runs of digits
// by value (fold2 before fold10). It is a total order.
func Compare(a, b string) int {
	if a == b {
		return 0
	}
	if i, j := wholeDigits(a), wholeDigits(b); i > 0 && j > 0 {
		return cmp.Or(cmp.Compare(i, j), strings.Compare(a, b))
	}
	x, aIsNumber := Number(a)
	y, bIsNumber := Number(b)
	switch {
	case aIsNumber && bIsNumber:
		return cmp.Or(cmp.Compare(x, y), cmp.Compare(len(a), len(b)), strings.Compare(a, b))
	case aIsNumber:
		return -1
	case bIsNumber:
		return 1
	}
	return cmp.Or(compareText(a, b), strings.Compare(a, b))
}

// wholeDigits counts the digits before the point in a short, plain decimal, which can be ordered
// without being parsed. It is 0 for any other label.
func wholeDigits(s string) int {
	n := digitRun(s)
	if len(s) > 15 || n > 1 && s[0] == '0' || n < len(s) && (s[n] != '.' || n+1+digitRun(s[n+1:]) < len(s)) {
		return 0
	}
	return n
}

func digitRun(s string) int {
	n := 0
	for n < len(s) && '0' <= s[n] && s[n] <= '9' {
		n++
	}
	return n
}

func compareText(a, b string) int {
	for a != "" && b != "" {
		i, j := digitRun(a), digitRun(b)
		var order int
		if i > 0 && j > 0 {
			x, y := strings.TrimLeft(a[:i], "0"), strings.TrimLeft(b[:j], "0")
			order = cmp.Or(cmp.Compare(len(x), len(y)), strings.Compare(x, y))
		} else {
			var r, s rune
			r, i = utf8.DecodeRuneInString(a)
			s, j = utf8.DecodeRuneInString(b)
			order = cmp.Compare(unicode.ToLower(r), unicode.ToLower(s))
		}
		if order != 0 {
			return order
		}
		a, b = a[i:], b[j:]
	}
	return cmp.Compare(len(a), len(b))
}

// CompareNoise orders noise blocks, with NoNoise first.
func CompareNoise(a, b string) int {
	switch {
	case a == b:
		return 0
	case a == NoNoise:
		return -1
	case b == NoNoise:
		return 1
	}
	return Compare(a, b)
}
