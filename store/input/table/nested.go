package table

import (
	"bytes"
	"errors"
	"slices"
	"strconv"

	"ceteris/store/input/internal/list"
	"ceteris/store/record"
)

// nestedCell is a value in a JSON object of objects or of lists, where a list's keys are its positions.
type nestedCell struct{ outer, inner, text string }

var errNotNested = errors.New("the JSON is not a table held in one object")

// openNested reads a text that is one object with a member for each column, as pandas writes by default,
// or for each numbered row. It returns nil for any other text, and leaves that unread.
func openNested(t *text) (Reader, error) {
	for {
		s := &jsonScanner{data: t.window}
		cells, err := s.nestedCells()
		switch rest := bytes.TrimSpace(t.window[min(s.at, len(t.window)):]); {
		case err != nil && !errors.Is(err, errUnfinished), err == nil && len(rest) > 0, s.at > maxRecord:
			return nil, nil
		case t.ended && err == nil:
			return nestedTable(cells), checkText(t.window, t.line)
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
		slices.ContainsFunc(rows.Rows, isName) ||
		slices.Contains(columns.Rows, "data") && slices.Contains(columns.Rows, "columns") {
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
