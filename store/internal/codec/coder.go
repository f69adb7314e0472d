// Package codec holds the warehouse's binary formats. It knows no SQL.
//
// Each format is written once, as a method that names its fields in order. A Coder runs that method to
// write the fields, or to read them. A number is an unsigned LEB128 varint, a real is a little-endian
// IEEE 754 double, and a text or a list is a number followed by that many bytes or items.
//
// These formats are part of the file format: once released, one changes only with a migration. The caller
// checks a blob's checksum before it decodes it. Package record encodes cases, outcomes and predictions.
package codec

import (
	"encoding/binary"
	"math"
	"slices"
	"unsafe"

	"ceteris/store/record"
)

// Coder writes fields to a blob, or reads them from one. Once a reader meets damage, it reads only zeros.
type Coder struct {
	data             []byte
	at               int
	reading, damaged bool
}

// Encode writes the fields that describe names.
func Encode(describe func(*Coder)) []byte {
	var c Coder
	describe(&c)
	return c.data
}

// Decode reads the fields that describe names. Texts, bytes and reals share the memory of data, which must not change.
func Decode(data []byte, describe func(*Coder)) error {
	c := Coder{data: data, reading: true}
	describe(&c)
	if c.damaged || c.at < len(data) {
		return record.ErrDamaged
	}
	return nil
}

func (c *Coder) spoil() { c.at, c.damaged = len(c.data), true }

func number[T ~uint8 | ~int32 | ~uint32 | ~int | ~int64 | ~uint64](c *Coder, x *T) {
	if !c.reading {
		c.data = binary.AppendUvarint(c.data, uint64(*x))
		return
	}
	n, size := binary.Uvarint(c.data[c.at:])
	*x, c.at = T(n), c.at+size
	if size <= 0 {
		c.spoil()
	}
}

func numbers(c *Coder, xs ...*int32) {
	for _, x := range xs {
		number(c, x)
	}
}

// count is the length of something whose items take at least a byte each.
func (c *Coder) count(n int) int {
	number(c, &n)
	if c.reading && (n < 0 || n > len(c.data)-c.at) {
		c.spoil()
		return 0
	}
	return n
}

func (c *Coder) bytes(b *[]byte) {
	if n := c.count(len(*b)); c.reading {
		*b, c.at = c.data[c.at:c.at+n:c.at+n], c.at+n
	} else {
		c.data = append(c.data, *b...)
	}
}

func text[T ~string](c *Coder, s *T) {
	n := c.count(len(*s))
	switch {
	case !c.reading:
		c.data = append(c.data, *s...)
	case n > 0: // a copy of each label would cost as much as all the rest
		*s = T(unsafe.String(&c.data[c.at], n))
		c.at += n
	}
}

func (c *Coder) flag(b *bool) {
	var n uint8
	if *b {
		n = 1
	}
	number(c, &n)
	if c.reading {
		*b = n != 0
	}
}

func (c *Coder) real(x *float64) {
	switch {
	case !c.reading:
		c.data = binary.LittleEndian.AppendUint64(c.data, math.Float64bits(*x))
	case len(c.data)-c.at < 8:
		c.spoil()
	default:
		*x = math.Float64frombits(binary.LittleEndian.Uint64(c.data[c.at:]))
		c.at += 8
	}
}

// reals describes a number, zeros up to a multiple of 8 bytes, and that many reals. So on the usual processors a
// reader can use them where they lie.
func (c *Coder) reals(xs *[]float64) {
	n := c.count(len(*xs))
	if !c.reading {
		if cap(c.data)-len(c.data) < 8*(n+1) { // append would add only a quarter, and so copy a large blob many times
			c.data = slices.Grow(c.data, len(c.data)+8*(n+1))
		}
		c.data = append(c.data, make([]byte, -len(c.data)&7)...)
		for _, x := range *xs {
			c.data = binary.LittleEndian.AppendUint64(c.data, math.Float64bits(x))
		}
		return
	}
	c.at += -c.at & 7
	if c.at+8*n > len(c.data) {
		c.spoil()
		return
	}
	start := unsafe.Pointer(unsafe.SliceData(c.data[c.at:]))
	isLittleEndian := binary.NativeEndian.Uint16([]byte{1, 0}) == 1
	if isLittleEndian && uintptr(start)%8 == 0 {
		*xs, c.at = unsafe.Slice((*float64)(start), n), c.at+8*n
		return
	}
	*xs = make([]float64, n)
	for i := range *xs {
		c.real(&(*xs)[i])
	}
}

// list describes each item. A reader adds them to those that the list has already.
func list[S ~[]T, T any](c *Coder, items *S, describe func(*Coder, *T)) {
	first, n := 0, c.count(len(*items))
	if c.reading {
		first = len(*items)
		*items = slices.Grow(*items, n)[:first+n]
	}
	for i := range n {
		describe(c, &(*items)[first+i])
	}
}

func describeCondition(c *Coder, condition *record.Condition) {
	list(c, condition, func(c *Coder, f *record.Factor) {
		text(c, &f.Name)
		text(c, &f.Value)
	})
}

func describeModel(c *Coder, m *record.Model) {
	text(c, &m.Family)
	text(c, &m.Strategy)
	text(c, &m.NoiseBlock)
}

func describeEvidence(c *Coder, e *record.Evidence) {
	text(c, &e.Cases)
	text(c, &e.Truth)
	number(c, &e.Checksum)
	text(c, &e.Fingerprint)
	number(c, &e.NTest)
	number(c, &e.NTrain)
	text(c, &e.Held)
}

func describeDefinition(c *Coder, d *record.Definition) {
	text(c, &d.Blocks)
	text(c, &d.Implementation)
}
