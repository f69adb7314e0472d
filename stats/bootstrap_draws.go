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

// A resample is coded by how often it holds each value: a byte has a digit of two bits for each of four
// values. A table has the moments of every byte, so a resample of n values takes about n/4 additions
// (the "four Russians" method). The tables of one stripe of values fit in a processor's fastest cache.
const (
	valuesPerByte   = 4
	bytesPerStripe  = 8
	valuesPerStripe = valuesPerByte * bytesPerStripe
	maxCodedDraws   = 1 << 25 // about 15 MB of codes
)

type codes struct {
	stripes [][][bytesPerStripe]uint8 // by stripe and resample
	excess  []excessDraw
}

// excessDraw is one that its value's digit had no room for.
type excessDraw struct{ resample, index int32 }

// moments gives the sum and the sum of squares of each resample of z. Only sizes choose the way, so
// rounding is always the same.
func (d draws) moments(z []float64) (sums, squares []float64) {
	if d.resamples > maxCodedDraws/max(d.n, valuesPerStripe) {
		return d.directMoments(z)
	}
	sums, squares = make([]float64, d.resamples), make([]float64, d.resamples)
	coded := d.sharedCodes()
	var table [bytesPerStripe][256]moments
	for s, stripe := range coded.stripes {
		for i, v := range z[s*valuesPerStripe : min((s+1)*valuesPerStripe, len(z))] {
			byByte, one := &table[i/valuesPerByte], 1<<(i%valuesPerByte*2)
			for code := one; code < 4*one; code++ {
				byByte[code] = byByte[code-one].plus(moments{v, v * v})
			}
		}
		for i := range stripe {
			c := &stripe[i]
			m := table[0][c[0]].plus(table[1][c[1]]).plus(table[2][c[2]]).plus(table[3][c[3]]).
				plus(table[4][c[4]]).plus(table[5][c[5]]).plus(table[6][c[6]]).plus(table[7][c[7]])
			sums[i] += m.sum
			squares[i] += m.squares
		}
	}
	for _, e := range coded.excess {
		sums[e.resample] += z[e.index]
		squares[e.resample] += z[e.index] * z[e.index]
	}
	return sums, squares
}

func (d draws) directMoments(z []float64) (sums, squares []float64) {
	sums, squares = make([]float64, d.resamples), make([]float64, d.resamples)
	for i, drawn := range d.indexes() {
		var m moments
		for _, index := range drawn {
			m = m.plus(moments{z[index], z[index] * z[index]})
		}
		sums[i], squares[i] = m.sum, m.squares
	}
	return sums, squares
}

func (d draws) codes() *codes {
	c := &codes{stripes: make([][][bytesPerStripe]uint8, (d.n+valuesPerStripe-1)/valuesPerStripe)}
	for s := range c.stripes {
		c.stripes[s] = make([][bytesPerStripe]uint8, d.resamples)
	}
	digits := make([]uint8, len(c.stripes)*bytesPerStripe)
	for i, drawn := range d.indexes() {
		clear(digits)
		for _, index := range drawn {
			if code, shift := &digits[index/valuesPerByte], index%valuesPerByte*2; *code>>shift&3 < 3 {
				*code += 1 << shift
			} else {
				c.excess = append(c.excess, excessDraw{int32(i), int32(index)})
			}
		}
		for s, stripe := range c.stripes {
			stripe[i] = [bytesPerStripe]uint8(digits[s*bytesPerStripe:])
		}
	}
	return c
}

// recentCodes spares all but the first of a table's rows the drawing.
var recentCodes struct {
	sync.Mutex
	byDraws map[draws]func() *codes
}

func (d draws) sharedCodes() *codes {
	const kept = 8
	recentCodes.Lock()
	coded := recentCodes.byDraws[d]
	if coded == nil {
		if len(recentCodes.byDraws)%kept == 0 {
			recentCodes.byDraws = map[draws]func() *codes{}
		}
		coded = sync.OnceValue(d.codes)
		recentCodes.byDraws[d] = coded
	}
	recentCodes.Unlock()
	return coded()
}
