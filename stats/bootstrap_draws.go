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
// values. A table has the sum for every byte, so a resample of n values takes about n/4 additions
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

// sums sets each of into to the sum of a resample of z.
func (c *codes) sums(z, into []float64) {
	clear(into)
	var t [bytesPerStripe][256]float64
	for s, stripe := range c.stripes {
		for i, v := range z[s*valuesPerStripe : min((s+1)*valuesPerStripe, len(z))] {
			byByte, one := &t[i/valuesPerByte], 1<<(i%valuesPerByte*2)
			for code := one; code < 4*one; code++ {
				byByte[code] = byByte[code-one] + v
			}
		}
		into := into[:len(stripe)]
		for i := range stripe {
			b := &stripe[i]
			into[i] += (t[0][b[0]] + t[1][b[1]] + t[2][b[2]] + t[3][b[3]]) +
				(t[4][b[4]] + t[5][b[5]] + t[6][b[6]] + t[7][b[7]])
		}
	}
	for _, e := range c.excess {
		into[e.resample] += z[e.index]
	}
}

// moments sets the sum and the sum of squares of each resample of z. Only sizes choose the way, so
// rounding is always the same.
func (d draws) moments(z, sums, squares []float64) {
	if d.resamples > maxCodedDraws/max(d.n, valuesPerStripe) {
		d.directMoments(z, sums, squares)
		return
	}
	squared := make([]float64, len(z))
	for i, v := range z {
		squared[i] = v * v
	}
	coded := d.sharedCodes()
	coded.sums(z, sums)
	coded.sums(squared, squares)
}

func (d draws) directMoments(z, sums, squares []float64) {
	for i, drawn := range d.indexes() {
		var sum, square float64
		for _, index := range drawn {
			sum, square = sum+z[index], square+z[index]*z[index]
		}
		sums[i], squares[i] = sum, square
	}
}

func (d draws) codes() *codes {
	c := &codes{stripes: make([][][bytesPerStripe]uint8, (d.n+valuesPerStripe-1)/valuesPerStripe)}
	c.excess = make([]excessDraw, 0, d.resamples*d.n/40) // 2.3% of draws are a value's fourth or later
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
