package diagnose

import (
	"math"
	"math/bits"
	"slices"
	"sync"
)

// A group is the positions that have one key.
type group struct{ first, second, count int32 }

// tally groups equal keys. Every score of a report passes through one, so it reuses its memory and has its own hash
// table, at a fraction of the cost of a map.
type tally struct {
	keys   []uint64
	slots  []int32 // one more than an index into groups
	groups []group
	counts []uint8
}

var tallies = sync.Pool{New: func() any { return new(tally) }}

// newTally returns a tally of n keys, all zero. Release it when done.
func newTally(n int) *tally {
	t := tallies.Get().(*tally)
	t.keys = zeroed(t.keys, n)
	return t
}

func (t *tally) release() { tallies.Put(t) }

func zeroed[T any](buffer []T, n int) []T {
	buffer = slices.Grow(buffer[:0], n)[:n]
	clear(buffer)
	return buffer
}

// group returns the groups in order of first appearance. They last until the next call.
func (t *tally) group() []group {
	width := bits.Len(uint(len(t.keys))) + 2
	slots, groups := zeroed(t.slots, 1<<width), t.groups[:0]
	for i, key := range t.keys {
		at := int(key >> (64 - width))
		for slots[at] != 0 && t.keys[groups[slots[at]-1].first] != key {
			at = (at + 1) & (len(slots) - 1)
		}
		if slots[at] == 0 {
			groups = append(groups, group{first: int32(i), count: 1})
			slots[at] = int32(len(groups))
			continue
		}
		g := &groups[slots[at]-1]
		if g.count++; g.count == 2 {
			g.second = int32(i)
		}
	}
	t.slots, t.groups = slots, groups
	return groups
}

// mayRepeat counts hashes instead of values, which clears most cells of fine scores at less cost than grouping.
func (t *tally) mayRepeat(scores []float64, times uint8) bool {
	width := bits.Len(uint(len(scores))) + 3
	t.counts = zeroed(t.counts, 1<<width)
	counts, shift := t.counts, (64-width)&63
	for _, v := range scores {
		count := &counts[math.Float64bits(v)*golden>>shift]
		if *count++; *count == times {
			return true
		}
	}
	return false
}

// golden is 2⁶⁴ over the golden ratio, whose multiples spread evenly.
const golden = 0x9e3779b97f4a7c15

// mix adds a score to a key. The two zeros count alike, as do all gaps.
func mix(key uint64, v float64) uint64 {
	word := math.Float64bits(v + 0)
	if math.IsNaN(v) {
		word = 1
	}
	return mixWord(key, word)
}

func mixWord(key, word uint64) uint64 {
	high, low := bits.Mul64(key^word^0xa0761d6478bd642f, golden)
	return high ^ low
}
