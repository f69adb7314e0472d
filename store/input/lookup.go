package input

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"

	"ceteris/store/input/internal/field"
	"ceteris/store/input/internal/list"
	"ceteris/store/input/mapping"
	"ceteris/store/input/table"
	"ceteris/store/record"
)

// lookupFile is a lookup table and where it came from.
type lookupFile struct {
	table *mapping.Lookup
	info  fs.FileInfo
	read  record.File
}

// isLookup keeps a lookup table that lies among the results from being read as results.
func (r *reader) isLookup(s *source) bool {
	isSame := func(info fs.FileInfo) bool { return os.SameFile(info, s.info) }
	return s.regular() && (slices.ContainsFunc(r.earlier.lookups, isSame) ||
		slices.ContainsFunc(r.lookups, func(l lookupFile) bool { return isSame(l.info) }))
}

func (r *reader) loadLookup(path, encoding string) (*mapping.Lookup, error) {
	if i := slices.IndexFunc(r.lookups, func(l lookupFile) bool { return l.read.Path == path }); i >= 0 {
		return r.lookups[i].table, nil
	}
	s, err := r.finder.statInput(path)
	if err != nil {
		return nil, err
	}
	defer s.close()
	file, done, err := s.open()
	if err != nil {
		return nil, s.fault(err)
	}
	defer done()
	l := lookupFile{info: s.info}
	if l.table, err = readLookup(file, encoding); err != nil {
		return nil, s.fault(err)
	}
	l.read, err = s.finish(file)
	r.lookups = append(r.lookups, l)
	return l.table, err
}

func readLookup(file *table.File, encoding string) (*mapping.Lookup, error) {
	rows, err := table.Open(file, table.Options{Encoding: encoding})
	if err != nil {
		return nil, err
	}
	header := rows.Header()
	l, row := &mapping.Lookup{Path: file.Path, Columns: header.Columns}, make([][]byte, len(header.Columns))
	keep := func(text []byte) []byte {
		if text = bytes.Clone(field.Tidy(text)); header.DecimalComma {
			return field.WithPoint(text)
		}
		return text
	}
	for {
		chunk, err := rows.Next()
		if errors.Is(err, io.EOF) {
			return l, nil
		}
		if err == nil {
			err = chunk(row, func(line int) error {
				l.Rows, l.Lines = append(l.Rows, list.Each(row, keep)), append(l.Lines, line)
				return nil
			})
		}
		if err != nil {
			return nil, err
		}
	}
}
