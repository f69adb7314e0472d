package table

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	"ceteris/store/input/internal/list"
	"ceteris/store/record"
)

// ItemColumn numbers the items of an unnested list from 1. For a list within a list, it joins both numbers by a slash.
const ItemColumn = "@item"

// unnested is a table that has a row for each item of the lists in some columns of another. Several lists
// are read side by side. An item that is an object gives a column for each key, as in folds.auc.
type unnested struct {
	inner  Reader
	header Header
	kept   []int // the inner columns that come first, as they are
	lists  []listColumn
	number int // the inner ItemColumn, or -1
}

type listColumn struct {
	name         string
	from         int            // among the inner columns
	columns      map[string]int // by the key within an item, which is "" for the item itself
	decimalComma bool
}

// openUnnested unnests the named columns that a table has, and then those that this brings to light.
// Only all items together show the header, so it opens the table more than once.
func openUnnested(open func() (Reader, error), names []string) (Reader, error) {
	inner, err := open()
	if err != nil || len(names) == 0 {
		return inner, err
	}
	u := newUnnested(inner.Header(), names)
	if u.lists == nil {
		return inner, nil
	}
	if err := u.findColumns(inner); err != nil {
		return nil, err
	}
	return openUnnested(func() (Reader, error) {
		again := *u
		again.inner, err = open()
		return &again, err
	}, list.Without(names, record.Name, list.Each(u.header.Unnested, record.Name)))
}

func newUnnested(of Header, names []string) *unnested {
	u := &unnested{header: of, number: slices.Index(of.Columns, ItemColumn)}
	u.header.Columns, names = nil, list.Each(names, record.Name)
	u.header.Lists = list.Without(of.Lists, record.Name, names)
	for i, name := range of.Columns {
		if slices.Contains(names, record.Name(name)) {
			u.lists = append(u.lists, listColumn{name, i, map[string]int{}, of.DecimalComma})
			u.header.Unnested = append(slices.Clip(u.header.Unnested), name)
		} else if i != u.number {
			u.kept, u.header.Columns = append(u.kept, i), append(u.header.Columns, name)
		}
	}
	return u
}

// findColumns reads every list for the keys of its items.
func (u *unnested) findColumns(inner Reader) error {
	row, items, size := make([][]byte, len(inner.Header().Columns)), 0, 0
	visit := func(line int) error {
		for _, l := range u.lists {
			n, err := l.split(row[l.from], func(_ int, key, value []byte) error {
				return u.addColumn(l, key, value)
			})
			if items, size = items+n, size+len(row[l.from]); err != nil {
				return errorAt(line, "column %s: %s", l.name, err)
			}
		}
		return nil
	}
	for {
		chunk, err := inner.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		if err == nil {
			err = chunk(row, visit)
		}
		if err != nil {
			return err
		}
	}
	for _, l := range u.lists {
		if len(l.columns) == 0 { // every list is empty
			if err := u.addColumn(l, nil, nil); err != nil {
				return err
			}
		}
	}
	u.header.Columns = append(u.header.Columns, ItemColumn)
	return checkBlanks(items, len(u.header.Columns)-len(u.kept)-1, size)
}

func (u *unnested) addColumn(l listColumn, key, value []byte) error {
	if _, known := l.columns[string(key)]; known {
		return nil
	}
	name := columnName([]byte(l.name + string(key)))
	l.columns[string(key)], u.header.Columns = len(u.header.Columns), append(u.header.Columns, name)
	if looksLikeList(value) {
		u.header.Lists = append(u.header.Lists, name)
	}
	return cmp.Or(checkKey(key), checkWidth(len(u.header.Columns)))
}

func looksLikeList(text []byte) bool {
	return bytes.HasPrefix(text, []byte("[")) && bytes.HasSuffix(text, []byte("]"))
}

// split passes on the fields of each item, and counts the items. A list is in JSON, or it is plain values between
// commas, semicolons or spaces, as Python, NumPy and OpenML write them.
func (l listColumn) split(text []byte, visit func(item int, key, value []byte) error) (n int, err error) {
	if text = bytes.TrimSpace(text); bytes.HasPrefix(text, []byte("[")) && bytes.ContainsAny(text[1:], `{["`) {
		s := &jsonScanner{data: text, field: func(key, value []byte) error { return visit(n-1, key, value) }}
		err = s.items(']', 1, func() error {
			s.name, s.spans, n = s.name[:0], s.spans[:0], n+1
			return s.value(1, true)
		})
		if err == nil && s.at < len(text) {
			err = s.unexpected("the end of the list")
		}
		return n, err
	}
	isEnclosed := looksLikeList(text) || bytes.HasPrefix(text, []byte("(")) && bytes.HasSuffix(text, []byte(")"))
	if isEnclosed {
		text = bytes.TrimSpace(text[1 : len(text)-1])
	}
	values := bytes.Fields(text)
	switch {
	case bytes.ContainsRune(text, ';'):
		values = bytes.Split(text, []byte(";"))
	case bytes.ContainsRune(text, ',') && (isEnclosed || !l.decimalComma):
		values = bytes.Split(text, []byte(","))
	}
	for i, value := range values {
		if value = bytes.Trim(value, " \t\r\n'"); string(value) == "..." {
			return 0, errors.New("the list was shortened with ... when it was printed; write it in full")
		}
		if err := visit(i, nil, value); err != nil {
			return 0, err
		}
	}
	return len(values), nil
}

func (u *unnested) Header() Header { return u.header }

func (u *unnested) Remarks() Remarks { return u.inner.Remarks() }

// itemField is one field of an item, and its place in the unnested table.
type itemField struct {
	item, column int
	text         []byte
}

func (u *unnested) Next() (Chunk, error) {
	chunk, err := u.inner.Next()
	if err != nil {
		return nil, err
	}
	return func(row [][]byte, visit func(int) error) error {
		var fields []itemField
		var number []byte
		var err error
		from, last := make([][]byte, len(u.inner.Header().Columns)), len(u.header.Columns)-1
		return chunk(from, func(line int) error {
			var n int
			if fields, n, err = u.gather(from, fields[:0]); err != nil {
				return errorAt(line, "%s", err)
			}
			for i, column := range u.kept {
				row[i] = from[column]
			}
			// A row whose lists are empty stays, with blanks: it may be a failed fit.
			for item, next := 0, 0; item < max(n, 1); item++ {
				for clear(row[len(u.kept):last]); next < len(fields) && fields[next].item == item; next++ {
					row[fields[next].column] = fields[next].text
				}
				if number = number[:0]; u.number >= 0 {
					number = append(append(number, from[u.number]...), '/')
				}
				number = strconv.AppendInt(number, int64(item+1), 10)
				row[last] = number
				if err := visit(line); err != nil {
					return err
				}
			}
			return nil
		})
	}, nil
}

// gather appends the fields of a row's lists in the order of their items, and counts the items.
func (u *unnested) gather(from [][]byte, fields []itemField) (_ []itemField, items int, err error) {
	var longest string
	for _, l := range u.lists {
		n, err := l.split(from[l.from], func(item int, key, value []byte) error {
			column, known := l.columns[string(key)]
			if fields = append(fields, itemField{item, column, value}); !known {
				return errChanged
			}
			return nil
		})
		switch {
		case err != nil:
			return nil, 0, err
		case n > 0 && items > 0 && n != items:
			return nil, 0, fmt.Errorf("%s has %s and %s has %d, but lists that are unnested together must be "+
				"equally long", longest, record.Count(items, "item"), l.name, n)
		case n > 0:
			items, longest = n, l.name
		}
	}
	slices.SortStableFunc(fields, func(a, b itemField) int { return a.item - b.item })
	return fields, items, nil
}
