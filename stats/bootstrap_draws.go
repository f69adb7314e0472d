package stats

import (
	"iter"
	"math/bits"
	"math/rand/v2"
	"sync"
)

// draws names a series of resamples of n values. It does not depend on the values, so all the rows
// of a table that have n replicates share it.
type draws struct {
	n, resamples int
	seed         uint64
}

// moments are the sum and the sum of squares of some values.
type moments struct{ sum, squares float64 }

func (m moments) plus(other moments) moments {
	return moments{m.sum + other.sum, m.squares + other.squares}
}

// indexes gives each resample in turn. A random word, read as a fraction, yields several indexes: its
// leading digits in base n. Its last 16 bits stay unspent, which keeps every run of indexes within 2⁻¹⁶
// of its due probability.
func (d draws) indexes() iter.Seq2[int, []uint64] {
	return func(yield func(int, []uint64) bool) {
		n := uint64(d.n)
		source, perWord, drawn := rand.NewPCG(d.seed, n), max(1, 48/bits.Len64(n)), make([]uint64, n)
		for resample := range d.resamples {
			rest := drawn
			for len(rest) >= 2 { // two chains of products run side by side
				word, word2 := source.Uint64(), source.Uint64()
				for range min(len(rest)/2, perWord) {
					rest[0], word = bits.Mul64(word, n)
					rest[1], word2 = bits.Mul64(word2, n)
					rest = rest[2:]
				}
			}
			if len(rest) == 1 {
				rest[0], _ = bits.Mul64(source.Uint64(), n)
			}
			if !yield(resample, drawn) {
				return
			}
		}
	}
}

// A resample is coded by how often it holds each value, four values at a time: a code is the group's
// number, and then a digit of two bits for each of its values. A table has the moments of every code,
// so a resample of n values takes about n/4 additions: the "four Russians" method.
const (
	groupSize      = 4
	codesPerGroup  = 1 << (2 * groupSize)
	maxCodedValues = 1 << 16 / codesPerGroup * groupSize
	maxCodedDraws  = 1 << 25 // about 20 MB of codes
)

// moments gives those of each resample of z. Only sizes choose the way, so rounding is always the same.
func (d draws) moments(z []float64) []moments {
	if d.n > maxCodedValues || d.resamples > maxCodedDraws/d.n {
		return d.directMoments(z)
	}
	table, all := momentsByCode(z), make([]moments, d.resamples)
	for i, codes := range d.sharedCodes() {
		var even, odd moments // two chains of additions run side by side
		for ; len(codes) >= 2; codes = codes[2:] {
			even, odd = even.plus(table[codes[0]]), odd.plus(table[codes[1]])
		}
		if len(codes) == 1 {
			even = even.plus(table[codes[0]])
		}
		all[i] = even.plus(odd)
	}
	return all
}

func (d draws) directMoments(z []float64) []moments {
	all := make([]moments, d.resamples)
	for i, drawn := range d.indexes() {
		var m moments
		for _, index := range drawn {
			m = m.plus(moments{z[index], z[index] * z[index]})
		}
		all[i] = m
	}
	return all
}

func groupsOf(n int) int { return (n + groupSize - 1) / groupSize }

func momentsByCode(z []float64) []moments {
	table := make([]moments, groupsOf(len(z))*codesPerGroup)
	for i, v := range z {
		group, one := table[i/groupSize*codesPerGroup:], 1<<(i%groupSize*2)
		for code := one; code < 4*one; code++ {
			group[code] = group[code-one].plus(moments{v, v * v})
		}
	}
	return table
}

// codes gives each resample a code for each group, and one more for each draw that a digit has no room for.
func (d draws) codes() [][]uint16 {
	groups := groupsOf(d.n)
	all, backing := make([][]uint16, d.resamples), make([]uint16, 0, d.resamples*(groups+groups/8+1))
	for i, drawn := range d.indexes() {
		first := len(backing)
		for group := range groups {
			backing = append(backing, uint16(group*codesPerGroup))
		}
		for _, index := range drawn {
			group, shift := index/groupSize, index%groupSize*2
			if code := &backing[first+int(group)]; *code>>shift&3 < 3 {
				*code += 1 << shift
			} else {
				backing = append(backing, uint16(group*codesPerGroup|1<<shift))
			}
		}
		all[i] = backing[first:]
	}
	return all
}

// recentCodes spares all but the first of a table's rows the drawing.
var recentCodes struct {
	sync.Mutex
	byDraws map[draws]func() [][]uint16
}

func (d draws) sharedCodes() [][]uint16 {
	const kept = 8
	recentCodes.Lock()
	codes := recentCodes.byDraws[d]
	if codes == nil {
		if len(recentCodes.byDraws)%kept == 0 {
			recentCodes.byDraws = map[draws]func() [][]uint16{}
		}
		codes = sync.OnceValue(d.codes)
		recentCodes.byDraws[d] = codes
	}
	recentCodes.Unlock()
	return codes()
}
