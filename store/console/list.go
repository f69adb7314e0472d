package console

import (
	"database/sql/driver"
	"hash/maphash"
	"math"
	"strings"

	"ceteris/store/record"
)

// list is the rows of a virtual table. Its first columns are labels, by which rows can be looked up.
type list struct {
	size  int
	label func(row, column int) string
	value func(row, column int) (driver.Value, error) // column 0 is the first after the labels
	// indexes is by the set of labels that a lookup gives. Lists that have the same labels share it.
	indexes map[columnSet]*index
}

// columnSet has a bit for each column.
type columnSet uint

func (s columnSet) has(column int) bool { return s&(1<<column) != 0 }

// index chains the rows whose labels have the same likeness. Rows count from 1 here, so that 0 ends a chain.
type index struct {
	first map[likeness]int32
	next  []int32
}

// find appends the rows that might have the wanted labels, in order. With no label given, that is all of them.
func (l *list) find(rows []int32, given columnSet, wanted likeness) []int32 {
	if given == 0 || l.indexes == nil {
		for row := range int32(l.size) {
			rows = append(rows, row)
		}
		return rows
	}
	x := l.indexes[given]
	if x == nil {
		x = l.indexBy(given)
		l.indexes[given] = x
	}
	for row := x.first[wanted]; row != 0; row = x.next[row] {
		rows = append(rows, row-1)
	}
	return rows
}

func (l *list) indexBy(given columnSet) *index {
	x := &index{first: map[likeness]int32{}, next: make([]int32, l.size+1)}
	for row := l.size; row > 0; row-- {
		var key likeness
		for column := 0; given>>column != 0; column++ {
			if given.has(column) {
				key = key.withText(l.label(row-1, column))
			}
		}
		x.next[row], x.first[key] = x.first[key], int32(row)
	}
	return x
}

// likeness is a hash of some labels. It is the same for all that SQLite might find equal under any collation or
// affinity: 7 and 007, mse and MSE. SQLite then tests each row itself, so a lookup cannot change an answer.
type likeness uint64

var likenessSeed = maphash.MakeSeed()

func (k likeness) withText(text string) likeness {
	text = strings.TrimSpace(text)
	if x, isNumber := record.Number(text); isNumber {
		return k.withNumber(x)
	}
	return k.with(maphash.String(likenessSeed, strings.ToLower(text)))
}

func (k likeness) withNumber(x float64) likeness { return k.with(maphash.Comparable(likenessSeed, x)) }

func (k likeness) with(hash uint64) likeness { return k*31 + likeness(hash) }

// withValue adds what SQLite compares a label with. It reports false if that cannot be looked up.
func (k likeness) withValue(value driver.Value) (likeness, bool) {
	switch v := value.(type) {
	case string:
		return k.withText(v), true
	case int64:
		return k.withNumber(float64(v)), true
	case float64: // SQLite may round any other, when it turns it into text
		return k.withNumber(v), v == math.Trunc(v) && math.Abs(v) < 1e15
	}
	return k.withText(""), true // NULL is listed as a blank, and a blob equals no label
}
