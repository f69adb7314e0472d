package table

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/google/uuid"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"ceteris/store/record"
)

// parquetChunk is about how many values make a chunk.
const parquetChunk = 1 << 16

// parquetTable spells each value as a CSV file would, so that a label is the same in both.
type parquetTable struct {
	names   []string
	columns []*parquetColumn
	lists   []string // names of the columns that are not read
	done    int64    // rows
	total   int64
}

type parquetColumn struct {
	pages  parquet.Pages
	values parquet.ValueReader // of the current page
	spell  speller
}

// speller appends the text of a value that is not null.
type speller func(text []byte, v parquet.Value) []byte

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
	var decoded int64
	for _, group := range f.Metadata().RowGroups {
		t.total += min(max(group.NumRows, 0), maxLine)
		for _, chunk := range group.Columns {
			decoded += min(max(chunk.MetaData.TotalUncompressedSize, chunk.MetaData.NumValues, 0), math.MaxInt32)
		}
	}
	if t.total >= maxLine || decoded > max(freeExpansion, maxExpansion*size) {
		return nil, errExpansion
	}
	leaves := slices.DeleteFunc(slices.Clone(f.Metadata().Schema), func(e format.SchemaElement) bool { return !e.Type.Valid })
	t.addLeaves(f.Root(), leaves)
	if len(t.columns) == 0 {
		return nil, ErrEmpty
	}
	return t, checkWidth(len(t.columns))
}

func (t *parquetTable) addLeaves(parent *parquet.Column, leaves []format.SchemaElement) {
	for _, c := range parent.Columns() {
		name := record.Label(strings.ToValidUTF8(strings.Join(c.Path(), "."), "\ufffd"))
		switch {
		case c.Repeated():
			t.lists = append(t.lists, strings.TrimSuffix(name, ".list"))
		case c.Leaf():
			t.names = append(t.names, name)
			t.columns = append(t.columns, &parquetColumn{pages: c.Pages(), spell: spellerOf(c.Type(), leaves[c.Index()])})
		default:
			t.addLeaves(c, leaves)
		}
	}
}

func (t *parquetTable) Header() Header { return Header{Columns: t.names} }

func (t *parquetTable) Notes() []string {
	if len(t.lists) == 0 {
		return nil
	}
	return []string{"skipped the columns of lists: " + record.List(t.lists, 5)}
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
		texts := make([][]byte, len(t.columns))
		for r := range rows {
			for i, c := range t.columns {
				v := values[i*rows+r]
				if v.IsNull() {
					row[i] = nil
					continue
				}
				if texts[i] = c.spell(texts[i][:0], v); len(texts[i]) > maxRecord {
					return errorAt(first+r, "column %s is over %d MB long, which is the limit", t.names[i], maxRecord>>20)
				}
				row[i] = texts[i]
			}
			if isBlank(row[:len(t.columns)]) {
				continue
			}
			if err := visit(first + r); err != nil {
				return err
			}
		}
		return nil
	}, nil
}

func spellerOf(t parquet.Type, element format.SchemaElement) speller {
	logical := element.LogicalType.Value // the library's types leave out float16, and the file's leave out older spellings
	if l := t.LogicalType(); l != nil {
		logical = l.Value
	}
	switch l := logical.(type) {
	case *format.DateType:
		return func(text []byte, v parquet.Value) []byte {
			return appendTime(text, time.Unix(int64(v.Int32())*86400, 0))
		}
	case *format.TimestampType:
		perSecond := int64(time.Second / l.Unit.Value.Duration())
		return func(text []byte, v parquet.Value) []byte {
			return appendTime(text, time.Unix(v.Int64()/perSecond, v.Int64()%perSecond*(1e9/perSecond)))
		}
	case *format.DecimalType:
		return decimalSpeller(min(max(l.Scale, 0), 100))
	case *format.Float16Type:
		return spellFloat16
	case *format.UUIDType:
		return func(text []byte, v parquet.Value) []byte {
			id, _ := uuid.FromBytes(v.ByteArray()) // the schema fixes its length
			return append(text, id.String()...)
		}
	case *format.IntType:
		if !l.IsSigned && l.BitWidth == 64 {
			return func(text []byte, v parquet.Value) []byte { return strconv.AppendUint(text, v.Uint64(), 10) }
		} else if !l.IsSigned {
			return func(text []byte, v parquet.Value) []byte { return strconv.AppendUint(text, uint64(v.Uint32()), 10) }
		}
	}
	return spellPlain
}

func spellPlain(text []byte, v parquet.Value) []byte {
	switch v.Kind() {
	case parquet.Boolean:
		return strconv.AppendBool(text, v.Boolean())
	case parquet.Int32:
		return strconv.AppendInt(text, int64(v.Int32()), 10)
	case parquet.Int64:
		return strconv.AppendInt(text, v.Int64(), 10)
	case parquet.Int96: // Spark's timestamp: nanoseconds, then a Julian day
		const unixDay = 2440588
		parts := v.Int96()
		return appendTime(text, time.Unix((int64(parts[2])-unixDay)*86400, int64(parts[1])<<32|int64(parts[0])))
	case parquet.Float:
		return appendFloat(text, float64(v.Float()), 32)
	case parquet.Double:
		return appendFloat(text, v.Double(), 64)
	}
	if !utf8.Valid(v.ByteArray()) { // a digest, most likely
		return fmt.Appendf(text, "%x", v.ByteArray())
	}
	return append(text, v.ByteArray()...)
}

func decimalSpeller(scale int32) speller {
	unit := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(scale)), nil)
	return func(text []byte, v parquet.Value) []byte {
		digits := new(big.Int)
		switch v.Kind() {
		case parquet.Int32:
			digits.SetInt64(int64(v.Int32()))
		case parquet.Int64:
			digits.SetInt64(v.Int64())
		default:
			raw := v.ByteArray()
			if digits.SetBytes(raw); len(raw) > 0 && raw[0] >= 0x80 {
				digits.Sub(digits, new(big.Int).Lsh(big.NewInt(1), uint(8*len(raw))))
			}
		}
		if text = append(text, new(big.Rat).SetFrac(digits, unit).FloatString(int(scale))...); scale > 0 {
			text = bytes.TrimSuffix(bytes.TrimRight(text, "0"), []byte{'.'})
		}
		return text
	}
}

func spellFloat16(text []byte, v parquet.Value) []byte {
	raw := v.ByteArray()
	if len(raw) != 2 || raw[1]&0x7C == 0x7C { // not finite
		return text
	}
	exponent, fraction := int(raw[1]>>2&0x1F), float64(int(raw[1]&3)<<8|int(raw[0]))
	if exponent > 0 {
		fraction += 1024
	}
	return appendFloat(text, math.Copysign(math.Ldexp(fraction, max(exponent, 1)-25), float64(int8(raw[1]))), 64)
}
