package input

import (
	"bytes"
	"hash/maphash"
	"slices"
)

// dictionary numbers distinct keys from 0. Unlike a map it makes no allocation per key and gives
// the garbage collector nothing to scan. It first tries the key that it last found and the one
// after it, because tables repeat a label down a run of rows, and repeat the run.
type dictionary struct {
	keys    []byte
	ends    []int
	slots   []uint64 // the key's hash in the high half, and its number plus 1 in the low
	seed    maphash.Seed
	last    int32
	inOrder bool // that guess would have been right last time
}

func (d *dictionary) key(id int32) []byte {
	if id == 0 {
		return d.keys[:d.ends[0]]
	}
	return d.keys[d.ends[id-1]:d.ends[id]]
}

// add returns the number of key, and whether it is new.
func (d *dictionary) add(key []byte) (id int32, added bool) {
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

func (d *dictionary) grow() {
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

// absorb moves the keys of other into d, and returns the number that each has there.
func (d *dictionary) absorb(other *dictionary) []int32 {
	ids, empty := make([]int32, len(other.ends)), len(d.ends) == 0
	for i := range ids {
		if ids[i] = int32(i); !empty {
			ids[i], _ = d.add(other.key(int32(i)))
		}
	}
	if empty {
		*d = *other
	}
	*other = dictionary{}
	return ids
}

// strings returns every key, by number.
func (d *dictionary) strings() []string {
	all, keys, start := string(d.keys), make([]string, len(d.ends)), 0
	for id, end := range d.ends {
		keys[id], start = all[start:end], end
	}
	return keys
}

// memo makes a value from some fields of a row, once for each distinct combination of them.
type memo[T any] struct {
	values []T
	slots  []int
	build  func() (T, error) // from the current row
	seen   dictionary
	key    []byte
}

func newMemo[T any](build func() (T, error), columns ...[]column) *memo[T] {
	m := &memo[T]{build: build}
	for _, c := range slices.Concat(columns...) {
		m.slots = append(m.slots, c.slot)
	}
	return m
}

// find returns the index of the row's value. After an error the memo must not be used again.
func (m *memo[T]) find(row [][]byte) (int32, error) {
	if len(m.slots) == 0 && len(m.values) > 0 {
		return 0, nil
	}
	key := m.key[:0]
	for _, slot := range m.slots {
		key = append(append(key, row[slot]...), 0xFF) // no UTF-8 text has this byte
	}
	if cap(key) != cap(m.key) {
		m.key = key
	}
	id, added := m.seen.add(key)
	if !added {
		return id, nil
	}
	value, err := m.build()
	if len(m.values) == cap(m.values) {
		m.values = slices.Grow(m.values, len(m.values))
	}
	m.values = append(m.values, value)
	return id, err
}
