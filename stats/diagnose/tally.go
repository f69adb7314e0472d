package diagnose

import (
	"math"
	"math/bits"
)

// A group is the positions that have one key.
type group struct{ first, second, count int32 }

// grouped gathers equal keys, in order of first appearance. Every replicate of a large study passes through it, so
// it has its own hash table rather than a map.
func grouped(keys []uint64) []group {
	width := bits.Len(uint(len(keys))) + 1
	slots, groups := make([]int32, 1<<width), make([]group, 0, len(keys))
	for i, key := range keys {
		at := int(key >> (64 - width))
		for slots[at] != 0 && keys[groups[slots[at]-1].first] != key {
			at = (at + 1) & (len(slots) - 1)
		}
		if slots[at] == 0 {
			groups = append(groups, group{first: int32(i)})
			slots[at] = int32(len(groups))
		}
		g := &groups[slots[at]-1]
		if g.count++; g.count == 2 {
			g.second = int32(i)
		}
	}
	return groups
}

// mayRepeat is false only if no score occurs so many times. It clears most cells without allocating.
func mayRepeat(scores []float64, times int) bool {
	var counts [1 << 10]uint16
	for _, v := range scores {
		count := &counts[mix(0, v)>>(64-10)]
		if *count++; int(*count) >= min(times, math.MaxUint16) {
			return true
		}
	}
	return false
}

// mix adds a score to a key. The two zeros count alike, as do all gaps.
func mix(key uint64, v float64) uint64 {
	if math.IsNaN(v) {
		return mixWord(key, 1)
	}
	return mixWord(key, math.Float64bits(v+0))
}

func mixWord(key, word uint64) uint64 {
	high, low := bits.Mul64(key^word^0xa0761d6478bd642f, 0x9e3779b97f4a7c15) // two odd numbers with well-mixed bits
	return high ^ low
}
