package field

import (
	"bytes"
	"hash/maphash"
	"slices"
)

// Dictionary numbers distinct keys from 0. Unlike a map it makes no allocation per key and gives
// the garbage collector nothing to scan: with a map, predictions for 500,000 cases take 1.5 times
// as long to ingest. It first tries the key that it last found and the one after it, because tables
// repeat a label down a run of rows, and repeat the run.
type Dictionary struct {
	keys    []byte
	ends    []int
	slots   []uint64 // the key's hash in the high half, and its number plus 1 in the low
	seed    maphash.Seed
	last    int32
	inOrder bool // that guess would have been right last time
}

func (d *Dictionary) key(id int32) []byte {
	if id == 0 {
		return d.keys[:d.ends[0]]
	}
	return d.keys[d.ends[id-1]:d.ends[id]]
}

// Add returns the number of key, and whether it is new.
func (d *Dictionary) Add(key []byte) (id int32, added bool) {
	for id := d.last; d.inOrder && id <= d.last+1 && int(id) < len(d.ends); id++ {
		if bytes.Equal(d.key(id), key) {
			d.last = id
			return id, false
		}
	}
	if 4*len(d.ends) >= 3*len(d.slots) {
		d.grow()
	}
	hash, mask := maphash.Bytes(d.seed, key)>>32, uint64(len(d.slots)-1)
	at := hash & mask
	for ; d.slots[at] != 0; at = (at + 1) & mask {
		if id := int32(d.slots[at]) - 1; d.slots[at]>>32 == hash && bytes.Equal(d.key(id), key) {
			d.last, d.inOrder = id, id == d.last || id == d.last+1
			return id, false
		}
	}
	d.keys = append(d.keys, key...)
	d.ends = append(d.ends, len(d.keys))
	d.slots[at] = hash<<32 | uint64(len(d.ends))
	d.last, d.inOrder = int32(len(d.ends)-1), true
	return d.last, true
}

func (d *Dictionary) grow() {
	old := d.slots
	if old == nil {
		d.seed = maphash.MakeSeed()
	}
	d.slots = make([]uint64, max(16, 2*len(old)))
	d.keys, d.ends = slices.Grow(d.keys, len(d.keys)), slices.Grow(d.ends, len(d.ends))
	mask := uint64(len(d.slots) - 1)
	for _, slot := range old {
		if slot != 0 {
			at := slot >> 32 & mask
			for d.slots[at] != 0 {
				at = (at + 1) & mask
			}
			d.slots[at] = slot
		}
	}
}

// Absorb moves the keys of other into d, and returns the number that each has there.
func (d *Dictionary) Absorb(other *Dictionary) []int32 {
	ids, empty := make([]int32, len(other.ends)), len(d.ends) == 0
	for i := range ids {
		if ids[i] = int32(i); !empty {
			ids[i], _ = d.Add(other.key(int32(i)))
		}
	}
	if empty {
		*d = *other
	}
	*other = Dictionary{}
	return ids
}

// Strings returns every key, by number.
func (d *Dictionary) Strings() []string {
	all, keys, start := string(d.keys), make([]string, len(d.ends)), 0
	for id, end := range d.ends {
		keys[id], start = all[start:end], end
	}
	return keys
}

// Memo makes a value from some fields of a row, once for each distinct combination of them.
type Memo[T any] struct {
	Values []T

	slots []int
	build func() (T, error) // from the current row
	seen  Dictionary
	key   []byte
}

// NewMemo returns a memo over the fields in the given slots.
func NewMemo[T any](build func() (T, error), slots []int) *Memo[T] {
	return &Memo[T]{build: build, slots: slots}
}

// Find returns the index of the row's value. After an error the memo must not be used again.
func (m *Memo[T]) Find(row [][]byte) (int32, error) {
	if len(m.slots) == 0 && len(m.Values) > 0 {
		return 0, nil
	}
	key := m.key[:0]
	for _, slot := range m.slots {
		key = append(append(key, row[slot]...), 0xFF) // no UTF-8 text has this byte
	}
	if cap(key) != cap(m.key) {
		m.key = key
	}
	id, added := m.seen.Add(key)
	if !added {
		return id, nil
	}
	value, err := m.build()
	if len(m.Values) == cap(m.Values) {
		m.Values = slices.Grow(m.Values, len(m.Values))
	}
	m.Values = append(m.Values, value)
	return id, err
}
