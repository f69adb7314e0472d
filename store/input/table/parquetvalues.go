package table

import (
	"bytes"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/google/uuid"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
)

// speller appends the text of a value that is not null.
type speller func(text []byte, v parquet.Value) []byte

func spellerOf(t parquet.Type, element format.SchemaElement) speller {
	// The library's types leave out float16, and the file's leave out older spellings.
	logical := element.LogicalType.Value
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
