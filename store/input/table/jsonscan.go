package table

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
)

// errUnfinished is a JSON value that runs past the bytes at hand.
var errUnfinished = errors.New("the JSON ends in the middle of a row; the file is cut short")

// jsonScanner flattens JSON objects into fields without copying them. Unlike encoding/json it takes
// Python's NaN and Infinity, and keeps numbers as they were written.
type jsonScanner struct {
	data  []byte
	at    int
	name  []byte // of the member being read: its key, after those of the objects around it and a dot
	field func(name, value []byte) error
	spans []span // of the values passed to field
}

// peek skips white space and returns the next byte, or 0 at the end.
func (s *jsonScanner) peek() byte {
	for ; s.at < len(s.data); s.at++ {
		if c := s.data[s.at]; c > ' ' || c != ' ' && c != '\n' && c != '\r' && c != '\t' {
			return c
		}
	}
	return 0
}

func (s *jsonScanner) unexpected(wanted string) error {
	if s.at >= len(s.data) {
		return errUnfinished
	}
	found, _, _ := bytes.Cut(s.data[s.at:min(s.at+100, len(s.data))], []byte{'\n'})
	return fmt.Errorf("this is not valid JSON: expected %s, found %.20q", wanted, found)
}

// items reads from an opening bracket to its closing one, calling item for each thing between.
func (s *jsonScanner) items(closing byte, depth int, item func() error) error {
	if depth > maxNesting {
		return fmt.Errorf("the JSON is nested more than %d deep, which is the limit", maxNesting)
	}
	for s.at++; s.peek() != closing; {
		if err := item(); err != nil {
			return err
		}
		if c := s.peek(); c == ',' {
			s.at++
		} else if c != closing {
			return s.unexpected("a comma or " + string(closing))
		}
	}
	s.at++
	return nil
}

// object reads the object that starts here. If emit is set, it passes on the members.
func (s *jsonScanner) object(depth int, emit bool) error {
	prefix := len(s.name)
	return s.items('}', depth, func() error {
		key, err := s.key()
		if err != nil {
			return err
		}
		s.name = append(s.name[:prefix], key...)
		return s.value(depth, emit)
	})
}

// key reads a member's key and its colon.
func (s *jsonScanner) key() ([]byte, error) {
	if s.peek() != '"' {
		return nil, s.unexpected("a key in double quotes")
	}
	key, err := s.text()
	if err == nil && s.peek() != ':' {
		err = s.unexpected("a colon")
	}
	if err == nil {
		s.at++
	}
	return key, err
}

func (s *jsonScanner) value(depth int, emit bool) (err error) {
	var value []byte
	first := s.peek()
	start := s.at
	switch first {
	case '{':
		s.name = append(s.name, '.')
		return s.object(depth+1, emit)
	case '[': // a list is one field, as written
		name := len(s.name)
		err = s.items(']', depth+1, func() error { s.name = s.name[:name]; return s.value(depth+1, false) })
		value, s.name = s.data[start:s.at], s.name[:name]
	case '"':
		value, err = s.text()
	default:
		value, err = s.literal()
	}
	if err != nil || !emit {
		return err
	}
	s.spans = append(s.spans, span{start, s.at})
	return s.field(s.name, value)
}

func (s *jsonScanner) text() ([]byte, error) {
	data, start, plain := s.data, s.at, true
	end := start + 1
	for ; end < len(data) && data[end] != '"'; end++ {
		if data[end] == '\\' {
			plain = false
			end++
		} else if data[end] < ' ' {
			s.at = end
			return nil, s.unexpected("a closing quote")
		}
	}
	if end >= len(data) {
		return nil, errUnfinished
	}
	if s.at = end + 1; plain {
		return data[start+1 : end], nil
	}
	var text string
	if err := json.Unmarshal(data[start:end+1], &text); err != nil {
		return nil, fmt.Errorf("this is not valid JSON: %w", err)
	}
	return []byte(text), nil
}

func (s *jsonScanner) literal() ([]byte, error) {
	data := s.data
	end, isNumber := numberEnd(data, s.at)
	for ; end < len(data) && inLiteral(data[end]); end++ {
		isNumber = false
	}
	if end == len(data) {
		return nil, errUnfinished
	}
	word := data[s.at:end]
	switch {
	case isNumber:
		word = bytes.TrimSuffix(word, []byte(".0")) // a data frame turns whole labels into floats
	case string(word) == "null":
		word = nil
	case !slices.Contains([]string{"true", "false", "NaN", "Infinity", "-Infinity"}, string(word)):
		return nil, s.unexpected("a value")
	}
	s.at = end
	return word, nil
}

func inLiteral(c byte) bool {
	return c-'0' <= 9 || c|0x20-'a' <= 'z'-'a' || c == '.' || c == '-' || c == '+'
}

// numberEnd follows the grammar of a number in RFC 8259, section 6, as far as it holds.
func numberEnd(data []byte, at int) (end int, ok bool) {
	if at < len(data) && data[at] == '-' {
		at++
	}
	end = digitsEnd(data, at)
	ok = end == at+1 || end > at && data[at] != '0'
	if ok && end < len(data) && data[end] == '.' {
		at, end = end+1, digitsEnd(data, end+1)
		ok = end > at
	}
	if ok && end < len(data) && data[end]|0x20 == 'e' {
		if at = end + 1; at < len(data) && (data[at] == '+' || data[at] == '-') {
			at++
		}
		end = digitsEnd(data, at)
		ok = end > at
	}
	return end, ok
}

func digitsEnd(data []byte, at int) int {
	for at < len(data) && data[at]-'0' <= 9 {
		at++
	}
	return at
}
