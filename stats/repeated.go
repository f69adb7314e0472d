package stats

import (
	"math"
	"math/bits"
	"slices"
)

const fewestRepeats = 5

// RepeatedValue finds a score that looks imputed: the commonest value is not 0, 1 or 100, and occurs
// at least 5 times and over 4 times as often as the next. Coarse values repeat by chance, so they must
// span over 10 steps, or that value must stand over 3 steps from any other. NaNs are skipped.
func RepeatedValue(x []float64) (value float64, count int, found bool) {
	if !mayRepeat(x) {
		return 0, 0, false
	}
	value, count, next := commonest(x)
	if count < fewestRepeats || count <= 4*next || atBound(value) {
		return 0, 0, false
	}
	ordered := slices.DeleteFunc(sorted(x), math.IsNaN)
	step := scoreStep(slices.Compact(slices.Clone(ordered)))
	neighbour := func(v float64) bool { return v != value && math.Abs(v-value) < 3.5*step }
	narrow := ordered[len(ordered)-1]-ordered[0] < 10.5*step
	if count == len(ordered) || narrow && slices.ContainsFunc(ordered, neighbour) {
		return 0, 0, false
	}
	return value, count, true
}

// mayRepeat counts hashes instead of values. That clears most cells of fine scores cheaply.
func mayRepeat(x []float64) bool {
	width := bits.Len(uint(len(x))) + 3
	counts := make([]uint8, 0, 1<<15) // on the stack, and enough for most cells
	counts = append(counts, make([]uint8, 1<<width)...)
	for _, v := range x {
		count := &counts[mix(0, v)>>(64-width)]
		if *count++; *count == fewestRepeats {
			return true
		}
	}
	return false
}

// commonest returns the commonest value, its count and the count of the next. It runs on every coarse
// score of a report, so it counts in a table of its own, which is quicker than a map.
func commonest(x []float64) (value float64, count, next int) {
	type slot struct{ first, count int32 }
	width := bits.Len(uint(len(x))) + 1
	table := make([]slot, 1<<width)
	for i, v := range x {
		if math.IsNaN(v) {
			continue
		}
		at := mix(0, v) >> (64 - width)
		for table[at].count > 0 && x[table[at].first] != v {
			at = (at + 1) & (1<<width - 1)
		}
		seen := int(table[at].count) + 1
		table[at] = slot{int32(i), int32(seen)}
		switch {
		case seen <= next:
		case v == value:
			count = seen
		case seen > count:
			value, count, next = v, seen, count
		default:
			next = seen
		}
	}
	return value, count, next
}

// mix adds v to a hash. The two zeros hash alike, as do all NaNs.
func mix(hash uint64, v float64) uint64 {
	word := math.Float64bits(v)
	if v == 0 {
		word = 0
	} else if math.IsNaN(v) {
		word = 1
	}
	high, low := bits.Mul64(hash^word^0xa0761d6478bd642f, 0x9e3779b97f4a7c15)
	return high ^ low
}
