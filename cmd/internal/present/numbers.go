package present

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"ceteris/store/record"
)

// digits is the power of ten of the last digit worth printing. A table has one, so its numbers align.
type digits int

const (
	maxDecimals    = 6
	maxSignificant = 8
	maxPlain       = 1e8
)

// digitsFor keeps two digits of the typical uncertainty and, within reason, one of the least. Where
// nothing has an uncertainty, it keeps three of the typical value.
func digitsFor(uncertainties, values []float64) digits {
	if u := magnitudes(uncertainties); len(u) > 0 {
		typical := u[(len(u)-1)/2] - 1
		return digits(max(min(typical, u[0]), typical-1))
	}
	if v := magnitudes(values); len(v) > 0 {
		return digits(v[(len(v)-1)/2] - 2)
	}
	return -2
}

// magnitudes is the sorted exponents of the numbers that have one.
func magnitudes(numbers []float64) []int {
	exponents := mapped(filtered(numbers, func(x float64) bool { return x != 0 && finite(x) }), magnitude)
	slices.Sort(exponents)
	return exponents
}

func magnitude(x float64) int {
	// Reading the exponent from rounded text makes 0.00999999 count as 0.01 on every processor.
	_, exponent, _ := strings.Cut(strconv.FormatFloat(x, 'e', 5, 64), "e")
	n, _ := strconv.Atoi(exponent)
	return n
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

// plain writes x. It is empty if x is undefined, and looks like zero only if x is zero.
func (d digits) plain(x float64) string {
	switch {
	case math.IsNaN(x):
		return ""
	case x < 0:
		return "−" + d.plain(-x)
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

// format writes the numbers of one table that are in its metric's units.
type format func(float64) string

// fixed writes exactly so many decimals. A number that rounds to zero keeps its sign.
func fixed(decimals int) format {
	return func(x float64) string {
		if !finite(x) || math.Abs(x) >= maxPlain {
			return digits(-decimals).plain(x)
		}
		return either(x < 0, "−", "") + strconv.FormatFloat(math.Abs(x), 'f', decimals, 64)
	}
}

func (f format) plain(x float64) string { return f(x) }

// signed writes a difference.
func (f format) signed(x float64) string { return either(x > 0, "+", "") + f(x) }

// interval is that of a difference.
func (f format) interval(low, high float64) string { return format(f.signed).bounds(low, high) }

func (f format) bounds(low, high float64) string {
	if math.IsNaN(low) || math.IsNaN(high) {
		return ""
	}
	return "[" + f(low) + ", " + f(high) + "]"
}

func pValue(p float64) string {
	if p < 0.001 {
		return "<0.001"
	}
	return digits(-3).plain(p)
}

// pClause is "p = 0.012" or "p < 0.001".
func pClause(p float64) string {
	if bound, isBound := strings.CutPrefix(pValue(p), "<"); isBound {
		return "p < " + bound
	}
	return "p = " + pValue(p)
}

// given writes a number that the user chose, without the noise of binary arithmetic.
func given(x float64) string { return strconv.FormatFloat(x, 'g', 12, 64) }

func percent(fraction float64) string { return given(100*fraction) + "%" }

// whole writes a count with its thousands marked.
func whole[N int | int64](n N) string {
	number, _, _ := strings.Cut(record.Count(n, ""), " ")
	return number
}

// unlessNone leaves a count of zero blank, so that the others stand out.
func unlessNone[N int | int64](n N) string {
	if n == 0 {
		return ""
	}
	return whole(n)
}
