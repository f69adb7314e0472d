package console

import (
	"database/sql/driver"
	"strconv"
	"strings"

	"ceteris/store/record"
)

// label is a text, kept once.
type label struct {
	text  string
	value driver.Value // the text again, so that giving it to SQLite allocates nothing
	class class
}

// A class holds all the labels that SQLite might find equal to one value, under any collation or
// affinity: 7 and 007, mse and MSE. A lookup gives the whole class, and SQLite tests each row itself,
// so a lookup can make a query faster and never different.
type class int32

const (
	anyClass class = 0
	noClass  class = -1
)

// dictionary keeps each label once.
type dictionary struct {
	labels  map[string]*label
	classes map[string]class // by likeness
}

func newDictionary() dictionary { return dictionary{map[string]*label{}, map[string]class{}} }

func (d dictionary) label(text string) *label {
	l := d.labels[text]
	if l == nil {
		text = strings.Clone(text) // it may lie in SQLite's memory
		likeness := record.Likeness(record.Label(text))
		if d.classes[likeness] == anyClass {
			d.classes[likeness] = class(len(d.classes) + 1)
		}
		l = &label{text, text, d.classes[likeness]}
		d.labels[text] = l
	}
	return l
}

func (d dictionary) classOf(value driver.Value) class {
	switch v := value.(type) {
	case string:
		return d.label(v).class
	case int64:
		return d.label(strconv.FormatInt(v, 10)).class
	case float64:
		return d.label(strconv.FormatFloat(v, 'g', -1, 64)).class
	}
	return noClass
}

// key is the labels of a block, a cell or a place.
type key [3]*label

// pattern selects keys by the class of each label.
type pattern [len(key{})]class

// listing is a list of keys that can be searched by any of their labels.
type listing struct {
	keys    []key
	indexes [1 << len(key{})]map[pattern][]int32 // by the set of labels that a pattern gives
}

// find gives the positions of the keys that match, in order.
func (l *listing) find(wanted pattern) []int32 {
	given := 0
	for slot, c := range wanted {
		if c != anyClass {
			given |= 1 << slot
		}
	}
	if l.indexes[given] == nil {
		index := map[pattern][]int32{}
		for i, k := range l.keys {
			var p pattern
			for slot, c := range wanted {
				if c != anyClass {
					p[slot] = k[slot].class
				}
			}
			index[p] = append(index[p], int32(i))
		}
		l.indexes[given] = index
	}
	return l.indexes[given][wanted]
}
