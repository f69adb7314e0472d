package metric

import (
	"cmp"
	"iter"
	"math"
	"math/bits"
	"slices"
)

// groups are cases laid out group after group.
type groups struct {
	cases  []int32
	starts []int32 // of each group in cases, then the end of the last
}

func (g groups) count() int { return len(g.starts) - 1 }

func (g groups) at(k int) []int32 { return g.cases[g.starts[k]:g.starts[k+1]] }

// span returns where a group starts and ends in cases.
func (g groups) span(k int) (from, to int32) { return g.starts[k], g.starts[k+1] }

func (g groups) all() iter.Seq2[int, []int32] {
	return func(yield func(int, []int32) bool) {
		for k := range g.count() {
			if !yield(k, g.at(k)) {
				return
			}
		}
	}
}

// index returns each case's group.
func (g groups) index() []int32 {
	index := make([]int32, len(g.cases))
	for k, members := range g.all() {
		for _, i := range members {
			index[i] = int32(k)
		}
	}
	return index
}

// groupBy groups cases by a key below count, and keeps their order within each group.
func groupBy(cases, key []int32, count int) groups {
	starts := make([]int32, count+2)
	for _, k := range key {
		starts[k+2]++
	}
	for k := 2; k < len(starts); k++ {
		starts[k] += starts[k-1]
	}
	grouped := make([]int32, len(cases))
	for _, i := range cases {
		next := &starts[key[i]+1]
		grouped[*next] = i
		*next++
	}
	return groups{grouped, starts[:count+1]}
}

// inOrder returns 0 to n − 1.
func inOrder(n int) []int32 {
	cases := make([]int32, n)
	for i := range cases {
		cases[i] = int32(i)
	}
	return cases
}

// ascending groups the cases that have equal values, lowest first. The values must be finite.
//
// Each case is packed into one word, with its index in place of its value's last bits, since words sort
// several times faster than pairs. Values that differ only in those bits are put right afterwards.
func ascending(values []float64) groups {
	indexBits := bits.Len(uint(len(values)))
	mask := uint64(1)<<indexBits - 1
	words := make([]uint64, len(values))
	for i, v := range values {
		word := math.Float64bits(v + 0) // −0 becomes 0
		word ^= uint64(int64(word)>>63) | 1<<63
		words[i] = word&^mask | uint64(i)
	}
	words = sortAbove(words, indexBits)

	g := groups{make([]int32, len(words)), make([]int32, 0, len(words)+1)}
	for start, end := 0, 0; start < len(words); start = end {
		for ; end < len(words) && words[end]^words[start] <= mask; end++ {
			g.cases[end] = int32(words[end] & mask)
		}
		g.starts = append(g.starts, int32(start))
		if run := g.cases[start:end]; len(run) > 1 {
			slices.SortFunc(run, func(a, b int32) int { return cmp.Compare(values[a], values[b]) })
			for j := 1; j < len(run); j++ {
				if values[run[j]] != values[run[j-1]] {
					g.starts = append(g.starts, int32(start+j))
				}
			}
		}
	}
	g.starts = append(g.starts, int32(len(words)))
	return g
}

// sortAbove sorts words whose low bits are already in order, by radix if they are many.
func sortAbove(words []uint64, lowBits int) []uint64 {
	const digitBits, digits = 11, 1 << 11
	if len(words) < digits/2 {
		slices.Sort(words)
		return words
	}
	spare := make([]uint64, len(words))
	for shift := uint(lowBits); shift < 64; shift += digitBits {
		var next [digits]int32
		for _, word := range words {
			next[word>>shift%digits]++
		}
		var total int32
		for digit, count := range next {
			next[digit], total = total, total+count
		}
		for _, word := range words {
			digit := word >> shift % digits
			spare[next[digit]] = word
			next[digit]++
		}
		words, spare = spare, words
	}
	return words
}
