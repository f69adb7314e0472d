package binding

import (
	"fmt"
	"strings"

	"ceteris/store/advice"
	"ceteris/store/input/internal/field"
	"ceteris/store/input/internal/list"
	"ceteris/store/input/mapping"
)

func (f *Frame) lookup() error {
	for _, l := range f.Rules.Lookup {
		if err := f.joinWith(l); err != nil {
			return err
		}
	}
	return nil
}

// joinWith adds the columns of l that the table lacks, matching rows on those that it has.
func (f *Frame) joinWith(l *mapping.Lookup) error {
	var ours, theirs, added []Column
	for slot, name := range l.Columns {
		i, err := f.find(name)
		switch {
		case err != nil:
			return err
		case isUnnamed(name, slot):
		case i >= 0:
			ours, theirs = append(ours, f.Columns[i]), append(theirs, Column{Name: name, Slot: slot})
		default:
			added = append(added, Column{Name: name, Slot: slot})
		}
	}
	if len(ours) == 0 {
		return advice.Usagef("%s shares no column with %s, which has %s; name its key column as the results do",
			advice.Lookup.To(l.Path), f.Path, f.list())
	}
	f.joinedOn = append(f.joinedOn, ours...)
	slots, err := f.add(advice.Lookup.To(l.Path), Names(added)...)
	if err != nil {
		return err
	}
	index := map[string]int{}
	for i, row := range l.Rows {
		key := lookupKey(theirs, row, false)
		if first, known := index[key]; known && lookupKey(added, row, false) != lookupKey(added, l.Rows[first], false) {
			return fmt.Errorf("%s lines %d and %d disagree about %s; keep one",
				l.Path, l.Lines[first], l.Lines[i], describeFields(theirs, row))
		}
		index[key] = i
	}
	f.derive(ours, slots, func(row [][]byte) ([][]byte, error) {
		i, known := index[lookupKey(ours, row, false)]
		if !known {
			if i, known = index[lookupKey(ours, row, true)]; !known {
				return nil, fmt.Errorf("%s has no row for %s; add one", l.Path, describeFields(ours, row))
			}
		}
		return list.Each(added, func(c Column) []byte { return l.Rows[i][c.Slot] }), nil
	})
	return nil
}

func lookupKey(columns []Column, row [][]byte, decimalComma bool) string {
	var key []byte
	for _, c := range columns {
		text := field.Tidy(row[c.Slot])
		if decimalComma {
			text = field.WithPoint(text)
		}
		key = append(append(key, text...), 0xFF)
	}
	return string(key)
}

// describeFields writes some fields of a row as name=value.
func describeFields(columns []Column, row [][]byte) string {
	describe := func(c Column) string { return fmt.Sprintf("%s=%.100s", c.Name, field.Tidy(row[c.Slot])) }
	return strings.Join(list.Each(columns, describe), ", ")
}
