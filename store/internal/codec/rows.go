package codec

import (
	"encoding/binary"
	"fmt"
	"math"

	"ceteris/store/record"
)

// The tags of a row's values.
const (
	tagNull = iota
	tagInteger
	tagBytes
)

// AppendValues encodes a row: values as database/sql takes or gives them.
func AppendValues(row []byte, values ...any) []byte {
	for _, value := range values {
		switch v := value.(type) {
		case nil:
			row = append(row, tagNull)
		case int64:
			row = appendInteger(row, v)
		case int32:
			row = appendInteger(row, int64(v))
		case bool:
			var n int64
			if v {
				n = 1
			}
			row = appendInteger(row, n)
		case string:
			row = append(appendSize(row, len(v)), v...)
		case []byte:
			row = append(appendSize(row, len(v)), v...)
		default:
			row = append(row, math.MaxUint8) // no reader takes it; only damage makes the driver give one
		}
	}
	return row
}

func appendInteger(row []byte, n int64) []byte {
	return binary.AppendVarint(append(row, tagInteger), n)
}

func appendSize(row []byte, n int) []byte {
	return binary.AppendUvarint(append(row, tagBytes), uint64(n))
}

// AppendRow adds an encoded row to a pack of rows.
func AppendRow(pack, row []byte) []byte {
	return append(binary.AppendUvarint(pack, uint64(len(row))), row...)
}

// Row gives the values of one row in turn. NULL reads as the zero value, and so does a value of the
// wrong type, which EachRow then reports.
type Row struct {
	cursor
	text string // the whole pack; every text is a part of it, which saves allocating each
}

// EachRow calls visit for each row of a pack.
func EachRow(pack []byte, visit func(*Row)) error {
	row := Row{text: string(pack)}
	for c := (cursor{data: pack}); c.left() > 0; {
		if size := len(c.take(c.number(c.left()))); !c.damaged {
			row.cursor = cursor{data: pack[:c.at], at: c.at - size}
			visit(&row)
		}
		if c.damaged || row.damaged {
			return fmt.Errorf("%w: packed rows", record.ErrDamaged)
		}
	}
	return nil
}

// next takes a tag, and reports whether a value of that type follows.
func (r *Row) next(tag byte) bool {
	if r.left() == 0 || r.data[r.at] != tag && r.data[r.at] != tagNull {
		r.spoil()
		return false
	}
	r.at++
	return r.data[r.at-1] == tag
}

// Int reads an integer.
func (r *Row) Int() int64 {
	if !r.next(tagInteger) {
		return 0
	}
	zigzag := r.uvarint()
	return int64(zigzag>>1) ^ -int64(zigzag&1)
}

// ID reads the id of a row.
func (r *Row) ID() int32 { return int32(r.Int()) }

// Bool reads an integer as true or false.
func (r *Row) Bool() bool { return r.Int() != 0 }

// Bytes reads a blob, without copying it.
func (r *Row) Bytes() []byte {
	if !r.next(tagBytes) {
		return nil
	}
	return r.take(r.number(r.left()))
}

// Text reads a text.
func (r *Row) Text() string {
	n := len(r.Bytes())
	return r.text[r.at-n : r.at]
}

// Digest reads the SHA-256 of some content.
func (r *Row) Digest() record.Digest { return record.Digest(r.Text()) }

// More reports whether values remain.
func (r *Row) More() bool { return r.left() > 0 }
