package table

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"ceteris/store/input/internal/list"
	"ceteris/store/record"
)

// parquetChunk is about how many values make a chunk.
const parquetChunk = 1 << 16

// valueSize is what a value counts for against the limit on growth, however few bits the file spends on it.
const valueSize = 8

// parquetTable spells each value as a CSV file would, so that a label is the same in both.
type parquetTable struct {
	names   []string
	columns []*parquetColumn
	lists   []string // names of the columns that are not read
	done    int64    // rows
	total   int64
	index   *rangeIndex  // a last column, which only the metadata holds
	room    atomic.Int64 // how many more bytes of text the values may come to
}

type parquetColumn struct {
	pages  parquet.Pages
	values parquet.ValueReader // of the current page
	spell  speller
}

// guard turns a library's panic on a damaged file into an error.
func guard(format string, err *error) {
	if cause := recover(); cause != nil {
		*err = damaged(format, fmt.Errorf("%v", cause))
	}
}

func damaged(format string, cause error) error {
	return fmt.Errorf("cannot read it as %s; it may be damaged or cut short (%w)", format, cause)
}

func openParquet(file *File) (_ Reader, err error) {
	defer guard("Parquet", &err)
	size, err := file.length()
	if err != nil {
		return nil, err
	}
	f, err := parquet.OpenFile(file, size, parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return nil, damaged("Parquet", err)
	}
	t := &parquetTable{}
	var decoded, values int64
	for _, group := range f.Metadata().RowGroups {
		t.total += min(max(group.NumRows, 0), maxLine)
		for _, chunk := range group.Columns {
			about := &chunk.MetaData
			decoded += min(max(about.TotalUncompressedSize, about.SizeStatistics.UnencodedByteArrayDataBytes, 0), 1<<40)
			values += min(max(about.NumValues, 0), math.MaxInt32)
		}
	}
	t.room.Store(max(freeExpansion, maxExpansion*size))
	if t.total >= maxLine || max(decoded, valueSize*values) > t.room.Load() {
		return nil, errExpansion
	}
	leaves := list.Keep(f.Metadata().Schema, func(e format.SchemaElement) bool { return e.Type.Valid })
	t.addLeaves(f.Root(), leaves)
	if len(t.columns) == 0 {
		return nil, ErrEmpty
	}
	if t.index = findRangeIndex(f, t.total); t.index != nil && !slices.Contains(t.names, t.index.Name) {
		t.names = append(t.names, record.Label(t.index.Name))
	} else {
		t.index = nil
	}
	return t, checkWidth(len(t.names))
}

// rangeIndex is a named index of evenly spaced numbers, which pandas describes rather than stores.
type rangeIndex struct {
	Kind, Name        string
	Start, Stop, Step int64
}

func findRangeIndex(f *parquet.File, rows int64) *rangeIndex {
	var pandas struct {
		Indexes []rangeIndex `json:"index_columns"`
	}
	text, _ := f.Lookup("pandas")
	// A stored index is listed by name, and does not decode. Metadata that outlived a filter has the wrong length.
	if json.Unmarshal([]byte(text), &pandas) != nil || len(pandas.Indexes) != 1 {
		return nil
	}
	index := &pandas.Indexes[0]
	if index.Kind != "range" || index.Name == "" || index.Step == 0 ||
		int64(math.Ceil(float64(index.Stop-index.Start)/float64(index.Step))) != rows {
		return nil
	}
	return index
}

func (t *parquetTable) addLeaves(parent *parquet.Column, leaves []format.SchemaElement) {
	for _, c := range parent.Columns() {
		name := record.Label(strings.ToValidUTF8(strings.Join(c.Path(), "."), "\ufffd"))
		switch {
		case c.Repeated():
			t.lists = append(t.lists, strings.TrimSuffix(name, ".list"))
		case c.Leaf():
			t.names = append(t.names, name)
			t.columns = append(t.columns,
				&parquetColumn{pages: c.Pages(), spell: spellerOf(c.Type(), leaves[c.Index()])})
		default:
			t.addLeaves(c, leaves)
		}
	}
}

func (t *parquetTable) Header() Header { return Header{Columns: t.names} }

func (t *parquetTable) Remarks() Remarks {
	if len(t.lists) == 0 {
		return Remarks{}
	}
	return Remarks{Notes: []string{"skipped the columns of lists: " + record.List(t.lists, 5)}}
}

// read fills values. Pages are not released, since text values point into them until their chunk is done.
func (c *parquetColumn) read(values []parquet.Value) error {
	for len(values) > 0 {
		if c.values == nil {
			page, err := c.pages.ReadPage()
			if err != nil {
				return err
			}
			c.values = page.Values()
		}
		n, err := c.values.ReadValues(values)
		if values = values[n:]; errors.Is(err, io.EOF) {
			c.values = nil
		} else if err != nil {
			return err
		} else if n == 0 {
			return io.ErrNoProgress
		}
	}
	return nil
}

var valueBuffers = sync.Pool{New: func() any { return new([parquetChunk]parquet.Value) }}

func (t *parquetTable) Next() (_ Chunk, err error) {
	defer guard("Parquet", &err)
	first, rows := int(t.done)+1, int(min(t.total-t.done, int64(parquetChunk/len(t.columns))))
	if rows == 0 {
		return nil, io.EOF
	}
	values := valueBuffers.Get().(*[parquetChunk]parquet.Value)
	for i, c := range t.columns {
		if err := c.read(values[i*rows:][:rows]); err != nil {
			return nil, damaged("Parquet", fmt.Errorf("column %s: %s", t.names[i], err.Error()))
		}
	}
	t.done += int64(rows)
	return func(row [][]byte, visit func(int) error) error {
		defer valueBuffers.Put(values)
		texts, size := make([][]byte, len(t.names)), 0
		defer func() { t.room.Add(-int64(size)) }()
		for r := range rows {
			for i, c := range t.columns {
				v := values[i*rows+r]
				if v.IsNull() {
					row[i] = nil
					continue
				}
				if texts[i] = c.spell(texts[i][:0], v); len(texts[i]) > maxRecord {
					return errorAt(first+r, "column %s is over %d MB long, which is the limit", t.names[i],
						maxRecord>>20)
				}
				row[i], size = texts[i], size+len(texts[i])
			}
			if int64(size) > t.room.Load() { // a dictionary can repeat a long text for a bit a row
				return errExpansion
			}
			if n := len(t.columns); t.index != nil {
				texts[n] = strconv.AppendInt(texts[n][:0], t.index.Start+int64(first+r-1)*t.index.Step, 10)
				row[n] = texts[n]
			}
			if isBlank(row[:len(t.names)]) {
				continue
			}
			if err := visit(first + r); err != nil {
				return err
			}
		}
		return nil
	}, nil
}
