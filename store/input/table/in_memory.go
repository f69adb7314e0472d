package table

import "io"

// memoryTable is a table that had to be read into memory whole.
type memoryTable struct {
	columns []string
	rows    [][]string // by line, from 1; they may be short
	first   int        // index of the first row of data
	remarks Remarks
}

func (t *memoryTable) Header() Header { return Header{Columns: t.columns} }

func (t *memoryTable) Remarks() Remarks { return t.remarks }

func (t *memoryTable) Next() (Chunk, error) {
	first := t.first
	if t.first = len(t.rows); first == len(t.rows) {
		return nil, io.EOF
	}
	return func(row [][]byte, visit func(int) error) error {
		texts, filler := make([][]byte, len(t.columns)), newFiller(t.columns)
		for i := first; i < len(t.rows); i++ {
			if len(t.rows[i]) == 0 {
				continue
			}
			clear(row[:len(t.columns)])
			for j, cell := range t.rows[i] {
				texts[j] = append(texts[j][:0], cell...)
				row[j] = texts[j]
			}
			if filler.matches(row[:len(t.columns)]) {
				continue
			}
			if err := visit(i + 1); err != nil {
				return err
			}
		}
		return nil
	}, nil
}
