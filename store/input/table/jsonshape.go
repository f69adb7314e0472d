package table

import "bytes"

// rowShape is a JSON object's text, less its values. Nearly every row has the shape of the one before,
// and comparing that text takes a fraction of the time of reading and looking up each key.
type rowShape struct {
	text    []byte
	values  []span // in text
	columns []int  // by value
}

type span struct{ start, end int }

// learn reads the object that starts here, and keeps its shape. The scanner's field function must add to columns.
func (shape *rowShape) learn(s *jsonScanner) error {
	start := s.at
	s.name, s.spans, shape.columns, shape.text = s.name[:0], s.spans[:0], shape.columns[:0], shape.text[:0]
	if err := s.object(1, true); err != nil {
		return err
	}
	shape.text, shape.values = append(shape.text, s.data[start:s.at]...), shape.values[:0]
	for _, value := range s.spans {
		shape.values = append(shape.values, span{value.start - start, value.end - start})
	}
	return nil
}

// read reads the object that starts here into row, which may be nil, if it has this shape and no lists.
// Otherwise it reports false, and leaves the scanner where it was.
func (shape *rowShape) read(s *jsonScanner, row [][]byte) bool {
	start, from, ok := s.at, 0, len(shape.text) > 0
	for i := 0; ok && i < len(shape.values); i++ {
		var value []byte
		var err error
		switch ok = s.skipText(shape.text[from:shape.values[i].start]) && s.at < len(s.data); {
		case ok && s.data[s.at] == '"':
			value, err = s.text()
		case ok && inLiteral(s.data[s.at]):
			value, err = s.literal()
		default:
			ok = false
		}
		if ok, from = ok && err == nil, shape.values[i].end; row != nil {
			row[shape.columns[i]] = value
		}
	}
	if ok = ok && s.skipText(shape.text[from:]); !ok {
		s.at = start
	}
	return ok
}

// skipText moves past some text, if that is what comes next.
func (s *jsonScanner) skipText(text []byte) bool {
	found := bytes.HasPrefix(s.data[s.at:], text)
	if found {
		s.at += len(text)
	}
	return found
}
