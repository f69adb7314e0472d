package diagnose

import (
	"math"
	"math/bits"
	"sync"
)

// A group is the positions that have one key.
type group struct{ first, second, count int32 }

// tally groups equal keys. Every replicate of a study passes through one, so it has its own hash table rather than a
// map, and reuses its memory.
type tally struct {
	keys   []uint64
	slots  []int32 // one more than an index into groups
	groups []group
}

var tallies = sync.Pool{New: func() any { return new(tally) }}

// newTally returns a tally of n keys, all zero. Put it back in the pool when done.
func newTally(n int) *tally {
	t := tallies.Get().(*tally)
	t.keys = append(t.keys[:0], make([]uint64, n)...)
	return t
}

// grouped returns the groups in order of first appearance. They last until the next call.
func (t *tally) grouped() []group {
	keys, width := t.keys, bits.Len(uint(len(t.keys)))+2
	t.slots = append(t.slots[:0], make([]int32, 1<<width)...)
	slots, groups := t.slots, t.groups[:0]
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
	t.groups = groups
	return groups
}

// mayRepeat is false only if no score occurs so many times. It clears most cells without allocating.
func mayRepeat(scores []float64, times int) bool {
	var counts [1 << 12]uint8
	for _, v := range scores {
		count := &counts[mix(0, v)>>(64-12)]
		if *count++; int(*count) >= min(times, math.MaxUint8) {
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
