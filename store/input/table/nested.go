package table

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ceteris/store/input/internal/list"
	"ceteris/store/record"
)

// nestedCell is a value in a JSON object of objects or of lists, where a list's keys are its positions.
type nestedCell struct{ outer, inner, text string }

var errNotNested = errors.New("the JSON is not a table held in one object")

// openNested reads a text that is one object with a member for each column, as pandas writes by default,
// or for each numbered row, or with the columns and the rows apart. It returns nil for any other text,
// and leaves that unread.
func openNested(t *text) (Reader, error) {
	for {
		s := &jsonScanner{data: t.window}
		cells, err := s.nestedCells()
		switch rest := bytes.TrimSpace(t.window[min(s.at, len(t.window)):]); {
		case err != nil && !errors.Is(err, errUnfinished), err == nil && len(rest) > 0, s.at > maxRecord:
			return nil, nil
		case t.ended && err == nil:
			if err := checkText(t.window, t.line); err != nil {
				return nil, err
			}
			if whole, err := pandasTable(cells); whole != nil || err != nil {
				return whole, err
			}
			return nestedTable(cells), nil
		case t.ended || len(t.window) > maxRecord:
			return nil, nil
		}
		if err := t.extend(); err != nil {
			return nil, err
		}
	}
}

func (s *jsonScanner) nestedCells() (cells []nestedCell, err error) {
	if s.peek() != '{' {
		return nil, errNotNested
	}
	err = s.items('}', 1, func() error {
		key, err := s.key()
		outer, position := string(key), 0
		s.name, s.field = s.name[:0], func(inner, value []byte) error {
			cells = append(cells, nestedCell{outer: outer, inner: string(inner), text: string(value)})
			return nil
		}
		switch c := s.peek(); {
		case err != nil:
			return err
		case c == '{':
			return s.object(2, true)
		case c == '[':
			return s.items(']', 2, func() error {
				s.name = strconv.AppendInt(s.name[:0], int64(position), 10)
				position++
				return s.value(2, true)
			})
		case s.at == len(s.data):
			return errUnfinished
		}
		return errNotNested
	})
	return cells, err
}

// nestedTable returns nil unless one level of keys numbers the rows, and every row has every column.
func nestedTable(cells []nestedCell) Reader {
	isName := func(key string) bool { return digitsEnd([]byte(key), 0) < len(key) }
	if slices.ContainsFunc(cells, func(c nestedCell) bool { return isName(c.inner) }) {
		for i, c := range cells {
			cells[i].outer, cells[i].inner = c.inner, c.outer
		}
	}
	var columns, rows record.Table[string]
	for _, c := range cells {
		columns.Add(c.outer)
		rows.Add(c.inner)
	}
	if len(cells) == 0 || len(cells) != len(columns.Rows)*len(rows.Rows) || len(columns.Rows) >= MaxColumns ||
		slices.ContainsFunc(rows.Rows, isName) {
		return nil
	}
	t := &memoryTable{columns: append([]string{""}, list.Each(columns.Rows, record.Label)...)}
	t.rows = list.Each(rows.Rows, func(index string) []string {
		return append([]string{index}, make([]string, len(columns.Rows))...)
	})
	for _, c := range cells {
		t.rows[rows.Add(c.inner)][1+columns.Add(c.outer)] = c.text
	}
	return t
}

// pandasTable reads what pandas writes with orient="split", which is a list of columns and a list for each row, or
// with orient="table", which is a schema and an object for each row. It returns nil for any other object.
func pandasTable(cells []nestedCell) (Reader, error) {
	members := map[string][]nestedCell{}
	for _, c := range cells {
		members[c.outer] = append(members[c.outer], c)
	}
	data := members["data"]
	isRow := func(c nestedCell) bool { return looksLikeList([]byte(c.text)) }
	switch {
	case data != nil && slices.ContainsFunc(members["schema"], func(c nestedCell) bool { return c.inner == "fields" }):
		for i, c := range data {
			data[i].inner, data[i].outer, _ = strings.Cut(c.inner, ".")
		}
		return nestedTable(data), nil
	case members["columns"] == nil || data == nil || !isRow(data[0]):
		return nil, nil
	}
	// An index or a column's name of several levels is a list too.
	joined := func(c nestedCell, separator string) string {
		if parts, err := itemsOf(c.text); isRow(c) && err == nil {
			return strings.Trim(strings.Join(parts, separator), separator)
		}
		return c.text
	}
	t := &memoryTable{columns: []string{""}}
	for _, c := range members["columns"] {
		t.columns = append(t.columns, record.Label(joined(c, ".")))
	}
	for i, c := range data {
		values, err := itemsOf(c.text)
		if err != nil || len(values) != len(t.columns)-1 {
			return nil, fmt.Errorf("row %d of data has %s, but there are %s", i+1, record.Count(len(values), "value"),
				record.Count(len(t.columns)-1, "column"))
		}
		index := strconv.Itoa(i)
		if i < len(members["index"]) {
			index = joined(members["index"][i], "/")
		}
		t.rows = append(t.rows, append([]string{index}, values...))
	}
	return t, checkWidth(len(t.columns))
}

// itemsOf gives each item of a JSON list as one field.
func itemsOf(text string) (items []string, err error) {
	s := &jsonScanner{data: []byte(text), field: func(_, value []byte) error {
		items = append(items, string(value))
		return nil
	}}
	if s.peek() != '[' {
		return nil, errNotNested
	}
	err = s.items(']', 1, func() error {
		if start := s.at; s.peek() == '{' {
			err := s.value(1, false)
			items = append(items, text[start:min(s.at, len(text))])
			return err
		}
		return s.value(1, true)
	})
	return items, err
}
