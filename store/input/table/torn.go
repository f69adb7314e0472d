package table

import (
	"math"
	"slices"
	"strings"

	"ceteris/store/input/internal/field"
	"ceteris/store/input/internal/list"
)

// enoughDecimals is where a lost digit no longer matters, and lengths vary anyway.
const enoughDecimals = 10

// looksCutShort reports whether a column's last field is visibly shorter than some of its others.
func looksCutShort(last string, others []string) bool {
	if len(others) == 0 || slices.Contains(others, last) {
		return false
	}
	isNumber := func(text string) bool {
		x, ok := field.Score(field.WithPoint([]byte(text)))
		return ok && !math.IsNaN(x)
	}
	numbers := list.Keep(others, isNumber)
	if !isNumber(last) || len(numbers) == 0 {
		return slices.ContainsFunc(others, func(other string) bool { return strings.HasPrefix(other, last) })
	}
	length := decimals
	if !slices.ContainsFunc(numbers, func(text string) bool { return decimals(text) > 0 }) {
		length = func(text string) int { return len(text) }
	}
	own, lengths := length(last), slices.Sorted(slices.Values(list.Each(numbers, length)))
	if own >= enoughDecimals || lengths[len(lengths)/20] <= own {
		return false
	}
	// One number in ten is a digit short because it ends in 0, unless such zeros are written out.
	padded := lengths[0] == lengths[len(lengths)-1] &&
		slices.ContainsFunc(numbers, func(text string) bool {
			return strings.HasSuffix(text, "0") && decimals(text) > 1
		})
	return lengths[len(lengths)/2] >= own+2 || padded || strings.HasSuffix(last, ".")
}

// decimals counts what follows the decimal mark.
func decimals(number string) int {
	if at := strings.IndexAny(number, ".,"); at >= 0 {
		return len(number) - at - 1
	}
	return 0
}
