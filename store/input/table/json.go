package table

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"ceteris/store/advice"
	"ceteris/store/input/internal/list"
	"ceteris/store/record"
)

// jsonTable reads objects, one to a row: in an array, on a line each, or one after another.
// Its columns are all the keys of all its objects, since R and Spark leave out a key whose value is
// missing. So a first pass finds the keys, checks the syntax, and notes where chunks can end.
type jsonTable struct {
	text    *text
	keys    jsonKeys
	lengths []int // of the chunks to come
}

// jsonKeys numbers keys in the order in which they first appear.
type jsonKeys struct {
	names []string
	index map[string]int
	lists map[string]int // the names whose first value is a list, with its length in bytes
}

// find returns the number of a key, or -1. It is usually the one after the last.
func (k *jsonKeys) find(name []byte, last int) int {
	if next := last + 1; next < len(k.names) && k.names[next] == string(name) {
		return next
	}
	if i, known := k.index[string(name)]; known {
		return i
	}
	return -1
}

// longestLists puts first the list that is likeliest to hold the results.
func (k *jsonKeys) longestLists() []string {
	names := list.SortedKeys(k.lists)
	slices.SortStableFunc(names, func(a, b string) int { return k.lists[b] - k.lists[a] })
	return names
}

func looksLikeJSON(path string, start []byte) bool {
	start = bytes.TrimSpace(start[:min(len(start), sniffLength)])
	if slices.Contains(delimitedExtensions, Extension(path)) || len(start) == 0 {
		return false
	}
	return start[0] == '{' || start[0] == '[' || strings.Contains(Extension(path), "json")
}

const byRows = `write one object for each row, as pandas does with to_json(orient="records")`

var errLongObject = fmt.Errorf("the object is over %d MB long, which is the limit; %s", maxRecord>>20, byRows)

// A table of rows that share few keys is mostly blanks, which cost as much as values. It may have
// freeCells of both, or maxCellsPerByte for each byte of its text if that is more.
const (
	freeCells       = 1 << 20
	maxCellsPerByte = 2
)

func checkBlanks(rows, keys, size int) error {
	if rows*keys > max(freeCells, maxCellsPerByte*size) {
		return fmt.Errorf("the %s have %s among them, and most rows lack most keys, so the blanks pass the limit; "+
			"give every row the same keys, and write what varies as a value",
			record.Count(rows, "row"), record.Count(keys, "key"))
	}
	return nil
}

func checkKey(name []byte) error {
	if len(name) > maxKey {
		return fmt.Errorf("a key is over %d bytes long, which is the limit", maxKey)
	}
	return nil
}

func openJSON(t *text, reopen func() (*text, error), unnesting bool) (Reader, error) {
	if whole, err := openNested(t); whole != nil || err != nil {
		return whole, err
	}
	s := &jsonSurvey{keys: jsonKeys{index: map[string]int{}, lists: map[string]int{}}}
	s.field = s.note
	var lengths []int
	size := 0
	for len(t.window) > 0 || !t.ended {
		n, err := s.wholeRows(t.window, t.ended)
		if err != nil {
			at := min(s.at, len(t.window))
			if err := checkText(bytes.ToValidUTF8(t.window[:min(at+1, len(t.window))], nil), t.line); err != nil {
				return nil, err
			}
			return nil, errorAt(t.line+countLines(t.window[:at]), "%s", err)
		}
		if t.skip(n); n > 0 {
			lengths, size = append(lengths, n), size+n
		}
		if len(t.window) > maxRecord {
			return nil, errorAt(t.line, "%s", errLongObject)
		}
		if !t.ended {
			if err := t.extend(); err != nil {
				return nil, err
			}
		}
	}
	t.release()
	switch {
	case s.inArray:
		return nil, errorAt(t.line, "the JSON array is never closed; the file is cut short")
	case len(s.keys.names) == 0:
		return nil, ErrEmpty
	case s.rows == 1 && !unnesting && !s.hasScalar:
		return nil, advice.Errorf("the JSON is one object that holds a whole table; if its rows are in a list, "+
			"add %s; else %s", advice.Unnest.To(s.keys.longestLists()[0]), byRows)
	case s.rows == 1 && !unnesting && s.byIndex:
		return nil, errors.New("the JSON is one object that holds a whole table; " + byRows)
	}
	if err := checkBlanks(s.rows, len(s.keys.names), size); err != nil {
		return nil, err
	}
	t, err := reopen()
	return &jsonTable{text: t, keys: s.keys, lengths: lengths}, err
}

// jsonSurvey is the first pass.
type jsonSurvey struct {
	jsonScanner
	keys    jsonKeys
	shape   rowShape
	inArray bool
	rows    int

	attempt int   // counts objects, also those that must be read again with more text
	seen    []int // by key: the last attempt that had it
	last    int

	hasScalar, byIndex bool // signs of the first object's shape
}

// wholeRows reads as many rows as data holds in full, and returns their length.
func (s *jsonSurvey) wholeRows(data []byte, ended bool) (int, error) {
	s.data, s.at = data, 0
	for done := 0; ; done = s.at {
		switch c := s.peek(); {
		case s.at == len(data) && ended:
			return s.at, nil
		case s.at == len(data):
			return max(done, len(bytes.TrimSuffix(data, []byte{'\r'}))), nil // its LF may follow
		case c == '{':
			start := s.at
			if err := s.row(); errors.Is(err, errUnfinished) && !ended {
				return done, nil
			} else if err != nil {
				return 0, err
			} else if s.at-start > maxRecord {
				s.at = start
				return 0, errLongObject
			}
			s.rows++
		case c == ',', c == '[' && !s.inArray, c == ']' && s.inArray:
			s.inArray = c == '[' || s.inArray && c == ','
			s.at++
		default:
			return 0, fmt.Errorf("%w; %s", s.unexpected("an object"), byRows)
		}
	}
}

func (s *jsonSurvey) row() error {
	if s.shape.read(&s.jsonScanner, nil) {
		return nil
	}
	s.last = -1
	s.attempt++
	return s.shape.learn(&s.jsonScanner)
}

func (s *jsonSurvey) note(name, value []byte) error {
	if s.last = s.keys.find(name, s.last); s.last < 0 {
		s.last = len(s.keys.names)
		s.keys.names, s.seen = append(s.keys.names, string(name)), append(s.seen, 0)
		s.keys.index[string(name)] = s.last
		if err := checkWidth(len(s.keys.names)); err != nil {
			return fmt.Errorf("%w; %s", err, byRows)
		}
		if err := checkKey(name); err != nil {
			return err
		}
		if looksLikeList(value) {
			s.keys.lists[columnName(name)] = len(value)
		} else {
			s.hasScalar = true
		}
		s.byIndex = s.byIndex || s.last == 0 && bytes.HasSuffix(name, []byte(".0"))
	}
	if s.seen[s.last] == s.attempt {
		return fmt.Errorf("the key %.60q occurs twice in one object; keep one", name)
	}
	s.seen[s.last], s.shape.columns = s.attempt, append(s.shape.columns, s.last)
	return nil
}

func (j *jsonTable) Header() Header {
	columns := make([]string, len(j.keys.names))
	for i, name := range j.keys.names {
		columns[i] = columnName([]byte(name))
	}
	return Header{Columns: columns, Sparse: true, Lists: j.keys.longestLists()}
}

func (j *jsonTable) Remarks() Remarks { return Remarks{} }

var errChanged = errors.New("the file changed while it was read; try again when it is complete")

func (j *jsonTable) Next() (Chunk, error) {
	if len(j.lengths) == 0 {
		return nil, io.EOF
	}
	n := j.lengths[0]
	for j.lengths = j.lengths[1:]; len(j.text.window) < n; {
		if j.text.ended {
			return nil, errChanged
		}
		if err := j.text.extend(); err != nil {
			return nil, err
		}
	}
	return j.text.take(n, j.parse)
}

func (j *jsonTable) parse(data []byte, line int) Chunk {
	return func(row [][]byte, visit func(int) error) error {
		var shape rowShape
		last, counted := -1, 0
		s := &jsonScanner{data: data, field: func(name, value []byte) error {
			if last = j.keys.find(name, last); last < 0 {
				return errChanged
			}
			row[last], shape.columns = value, append(shape.columns, last)
			return nil
		}}
		for {
			gap := bytes.IndexByte(data[s.at:], '{')
			if gap < 0 {
				return nil
			}
			s.at += gap
			line, counted = line+countLines(data[counted:s.at]), s.at
			if !shape.read(s, row) {
				clear(row[:len(j.keys.names)])
				if last = -1; shape.learn(s) != nil {
					return errChanged
				}
			}
			if len(shape.columns) == 0 {
				continue
			}
			if err := visit(line); err != nil {
				return err
			}
		}
	}
}
