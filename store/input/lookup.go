package input

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"ceteris/store/input/table"
	"ceteris/store/record"
)

// lookupTable is a file given to --lookup.
type lookupTable struct {
	*source
	columns []string
	rows    [][][]byte
	lines   []int
}

func (j *job) loadLookup(path, encoding string) (*lookupTable, error) {
	if i := slices.IndexFunc(j.lookups, func(l *lookupTable) bool { return l.path == path }); i >= 0 {
		return j.lookups[i], nil
	}
	s, err := j.statInput(path)
	if err != nil {
		return nil, err
	}
	defer s.close()
	l := &lookupTable{source: s}
	if err := l.load(encoding); err != nil {
		return nil, s.fault(err)
	}
	j.lookups = append(j.lookups, l)
	return l, nil
}

func (l *lookupTable) load(encoding string) error {
	file, done, err := l.open()
	if err != nil {
		return err
	}
	defer done()
	reader, err := table.Open(file, table.Options{Encoding: encoding})
	if err != nil {
		return err
	}
	header := reader.Header()
	l.columns = header.Columns
	row := make([][]byte, len(l.columns))
	for {
		chunk, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return l.finish(file)
		}
		if err != nil {
			return err
		}
		err = chunk(row, func(line int) error {
			kept := make([][]byte, len(row))
			for i, field := range row {
				if kept[i] = bytes.Clone(tidy(field)); header.DecimalComma {
					kept[i] = withPoint(kept[i])
				}
			}
			l.rows, l.lines = append(l.rows, kept), append(l.lines, line)
			return nil
		})
		if err != nil {
			return err
		}
	}
}

func (f *frame) lookup() error {
	for _, l := range f.rules.lookup {
		if err := f.joinWith(l); err != nil {
			return err
		}
	}
	return nil
}

// joinWith adds the columns of l that the table lacks, matching rows on those that it has.
func (f *frame) joinWith(l *lookupTable) error {
	flag := "--lookup " + record.ShellWord(l.path)
	var ours, theirs []column
	var added []int
	var names []string
	for slot, name := range l.columns {
		i, err := f.find(name)
		switch {
		case err != nil:
			return err
		case isUnnamed(name, slot):
		case i >= 0:
			ours, theirs = append(ours, f.columns[i]), append(theirs, column{name: name, slot: slot})
		default:
			added, names = append(added, slot), append(names, name)
		}
	}
	if len(ours) == 0 {
		return record.Usagef("%s shares no column with %s, which has %s; name its key column as the results do", flag, f.path, f.list())
	}
	slots, err := f.addAll(names, flag)
	if err != nil {
		return err
	}
	index := map[string]int{}
	for i, row := range l.rows {
		key := lookupKey(theirs, row, false)
		if first, known := index[key]; known && slices.ContainsFunc(added, func(s int) bool { return !bytes.Equal(row[s], l.rows[first][s]) }) {
			return fmt.Errorf("%s lines %d and %d disagree about %s; keep one", l.path, l.lines[first], l.lines[i], describeFields(theirs, row))
		}
		index[key] = i
	}
	f.derive(ours, slots, func(row [][]byte) ([][]byte, error) {
		i, known := index[lookupKey(ours, row, false)]
		if !known {
			if i, known = index[lookupKey(ours, row, true)]; !known {
				return nil, fmt.Errorf("%s has no row for %s; add one", l.path, describeFields(ours, row))
			}
		}
		fields := make([][]byte, len(added))
		for k, slot := range added {
			fields[k] = l.rows[i][slot]
		}
		return fields, nil
	})
	return nil
}

func lookupKey(columns []column, row [][]byte, decimalComma bool) string {
	var key []byte
	for _, c := range columns {
		field := tidy(row[c.slot])
		if decimalComma {
			field = withPoint(field)
		}
		key = append(append(key, field...), 0xFF)
	}
	return string(key)
}

// describeFields writes some fields of a row as name=value.
func describeFields(columns []column, row [][]byte) string {
	return strings.Join(each(columns, func(c column) string { return fmt.Sprintf("%s=%.100s", c.name, tidy(row[c.slot])) }), ", ")
}
