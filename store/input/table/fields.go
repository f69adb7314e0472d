package table

import (
	"bytes"

	"ceteris/store/record"
)

// splitter cuts delimited text into fields without copying them, which encoding/csv cannot do.
// Beyond RFC 4180 it takes any line end, spaces around a quoted field, and paired quotes in a bare one.
type splitter struct {
	data      []byte
	line      int
	separator byte
	special   [256]bool
}

func newSplitter(data []byte, line int, separator byte) *splitter {
	s := &splitter{data: data, line: line, separator: separator}
	for _, c := range []byte{separator, '\n', '\r', '"'} {
		s.special[c] = true
	}
	return s
}

// record appends the fields of the next record, and moves past it.
func (s *splitter) record(fields [][]byte) ([][]byte, error) {
	data, i := s.data, 0
	for {
		start := i
		for i < len(data) && !s.special[data[i]] {
			i++
		}
		field := data[start:i]
		if i < len(data) && data[i] == '"' {
			var err error
			if field, i, err = s.withQuotes(start, i); err != nil {
				return nil, err
			}
		}
		if len(field) > 0 && field[0] == '\'' {
			field = field[len(field)-len(record.UnescapeFormula(string(field))):]
		}
		if i > start || s.separator != ' ' { // a run of spaces is one separator
			fields = append(fields, field)
		}
		if i == len(data) || data[i] != s.separator {
			break
		}
		if i++; len(fields) > MaxColumns {
			return nil, errorAt(s.line, "%v", checkWidth(len(fields)))
		}
	}
	if i > maxRecord {
		return nil, longLine(s.line)
	}
	if i+1 < len(data) && data[i] == '\r' && data[i+1] == '\n' {
		i++
	}
	s.data = data[min(i+1, len(data)):]
	s.line++
	return fields, nil
}

func longLine(line int) error {
	return errorAt(line, "the line is over %d MB long, which is the limit; look there for a stray or unclosed quote",
		maxRecord>>20)
}

// withQuotes reads the field that begins at start and has its first quote at quote.
func (s *splitter) withQuotes(start, quote int) (field []byte, end int, err error) {
	data := s.data
	if quote > start && len(bytes.Trim(data[start:quote], " "+byteOrderMark)) > 0 {
		for end = quote; end < len(data) && (data[end] == '"' || !s.special[data[end]]); {
			end++
		}
		// Chunks end where the quotes so far are even, so an odd one cannot be let through.
		if field = data[start:end]; bytes.Count(field, []byte{'"'})%2 == 1 {
			return nil, 0, errorAt(s.line,
				`the field %.40s has a stray quote; put the field in quotes, and write the quote as ""`, string(field))
		}
		return field, end, nil
	}
	doubled, breaks := false, false
	for end = quote + 1; ; end++ {
		for end < len(data) && !s.special[data[end]] {
			end++
		}
		if end == len(data) {
			return nil, 0, errorAt(s.line, "a quote is never closed; the file may be cut short")
		}
		if data[end] != '"' {
			breaks = breaks || data[end] != s.separator
			continue
		}
		if end+1 == len(data) || data[end+1] != '"' {
			break
		}
		doubled = true
		end++
	}
	field = data[quote+1 : end]
	for end++; end < len(data) && data[end] == ' ' && s.separator != ' '; {
		end++
	}
	if end < len(data) && (data[end] == '"' || !s.special[data[end]]) {
		return nil, 0, errorAt(s.line,
			`text follows the quoted field "%.40s"; separate fields with commas, semicolons or tabs, `+
				`and write a quote inside a field as ""`, string(field))
	}
	if breaks {
		s.line += countLines(field)
		field = bytes.ReplaceAll(field, []byte("\r\n"), []byte("\n"))
	}
	if doubled {
		field = bytes.ReplaceAll(field, []byte(`""`), []byte(`"`))
	}
	return field, end, nil
}

// lastRecordEnd is the length of the whole records at the start of data, which has more to come.
func lastRecordEnd(data []byte) int {
	data = bytes.TrimSuffix(data, []byte{'\r'}) // its LF may follow
	quotes := bytes.Count(data, []byte{'"'})
	for i := len(data) - 1; i >= 0; i-- {
		switch data[i] {
		case '"':
			quotes--
		case '\n', '\r':
			if quotes%2 == 0 {
				return i + 1
			}
		}
	}
	return 0
}
