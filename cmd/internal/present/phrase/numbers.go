package phrase

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"ceteris/cmd/internal/list"
	"ceteris/store/record"
)

// Digits is the power of ten of the last digit worth printing. A table has one, so its numbers align.
type Digits int

const (
	maxDecimals    = 6
	maxSignificant = 8
	maxPlain       = 1e8
)

// DigitsFor keeps two digits of the typical uncertainty and, within reason, one of the least. Where
// nothing has an uncertainty, it keeps three of the typical value.
func DigitsFor(uncertainties, values []float64) Digits {
	if u := Magnitudes(uncertainties); len(u) > 0 {
		typical := u[(len(u)-1)/2] - 1
		return Digits(max(min(typical, u[0]), typical-1))
	}
	if v := Magnitudes(values); len(v) > 0 {
		return Digits(v[(len(v)-1)/2] - 2)
	}
	return -2
}

// Magnitudes is the sorted exponents of the numbers that have one.
func Magnitudes(numbers []float64) []int {
	exponents := list.Map(list.Filter(numbers, func(x float64) bool { return x != 0 && Finite(x) }), magnitude)
	slices.Sort(exponents)
	return exponents
}

func magnitude(x float64) int {
	// Reading the exponent from rounded text makes 0.00999999 count as 0.01 on every processor.
	_, exponent, _ := strings.Cut(strconv.FormatFloat(x, 'e', 5, 64), "e")
	n, _ := strconv.Atoi(exponent)
	return n
}

// Finite reports whether x is neither NaN nor infinite.
func Finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

// Plain writes x. It is empty if x is undefined, and looks like zero only if x is zero.
func (d Digits) Plain(x float64) string {
	switch {
	case math.IsNaN(x):
		return ""
	case x < 0:
		return "−" + d.Plain(-x)
	case math.IsInf(x, 1):
		return "∞"
	case x == 0 && d < -maxDecimals:
		return "0"
	case x == 0:
		return strconv.FormatFloat(0, 'f', max(0, -int(d)), 64)
	}
	exponent := magnitude(x)
	last := max(int(d), exponent+1-maxSignificant)
	switch {
	case last >= 0: // a small number among large ones keeps two digits
		last = min(last, exponent-1)
	case x <= 0.5*math.Pow10(last): // it would round to zero
		last = exponent
	}
	if x < maxPlain && last >= -maxDecimals {
		return strconv.FormatFloat(x, 'f', max(0, -last), 64)
	}
	mantissa, power, _ := strings.Cut(strconv.FormatFloat(x, 'e', max(1, exponent-last), 64), "e")
	n, _ := strconv.Atoi(power)
	return mantissa + "e" + strings.Replace(strconv.Itoa(n), "-", "−", 1)
}

// Format writes the numbers of one table that are in its metric's units.
type Format func(float64) string

// fixed writes exactly so many decimals. A number that rounds to zero keeps its sign.
func fixed(decimals int) Format {
	return func(x float64) string {
		if !Finite(x) || math.Abs(x) >= maxPlain {
			return Digits(-decimals).Plain(x)
		}
		return list.Either(x < 0, "−", "") + strconv.FormatFloat(math.Abs(x), 'f', decimals, 64)
	}
}

// Plain writes a number with no plus sign.
func (f Format) Plain(x float64) string { return f(x) }

// Signed writes a difference.
func (f Format) Signed(x float64) string { return list.Either(x > 0, "+", "") + f(x) }

// Interval is that of a difference.
func (f Format) Interval(low, high float64) string { return Format(f.Signed).Bounds(low, high) }

// Bounds writes an interval with no plus signs. It is empty if either end is undefined.
func (f Format) Bounds(low, high float64) string {
	if math.IsNaN(low) || math.IsNaN(high) {
		return ""
	}
	return "[" + f(low) + ", " + f(high) + "]"
}

// PValue writes a p-value to three decimals.
func PValue(p float64) string {
	if p < 0.001 {
		return "<0.001"
	}
	return Digits(-3).Plain(p)
}

// PClause is "p = 0.012" or "p < 0.001".
func PClause(p float64) string {
	if bound, isBound := strings.CutPrefix(PValue(p), "<"); isBound {
		return "p < " + bound
	}
	return "p = " + PValue(p)
}

// Given writes a number that the user chose, without the noise of binary arithmetic.
func Given(x float64) string { return strconv.FormatFloat(x, 'g', 12, 64) }

// Percent writes 0.95 as "95%".
func Percent(fraction float64) string { return Given(100*fraction) + "%" }

// Whole writes a count with its thousands marked.
func Whole[N int | int64](n N) string {
	number, _, _ := strings.Cut(record.Count(n, ""), " ")
	return number
}

// UnlessNone leaves a count of zero blank, so that the others stand out.
func UnlessNone[N int | int64](n N) string {
	if n == 0 {
		return ""
	}
	return Whole(n)
}
