package columnar

import (
	"math"
	"strconv"
	"strings"

	"github.com/parquet-go/parquet-go"
)

// Kind is a type of value. Each kind can stand for those before it, so a column takes the last kind that it holds.
type Kind uint8

// The kinds.
const (
	Null Kind = iota
	Bool
	Integer
	Real
	Text
)

// Column gathers the values of one column.
type Column struct {
	Name string
	// Kind is the column's type, unless it is given a value of a later kind. A column of nulls is Real.
	Kind Kind

	runs      []run
	texts     [][]byte          // the distinct texts
	codes     map[string]uint64 // their positions in texts
	textBytes int
}

// run is one value and its repeats. Labels repeat so much that most columns take almost no memory.
type run struct {
	bits  uint64 // of a number, or the position of a text
	count uint32
	kind  Kind
}

// AddNull adds a missing value.
func (c *Column) AddNull() { c.add(Null, 0) }

// AddBool adds a truth value.
func (c *Column) AddBool(truth bool) {
	if truth {
		c.add(Bool, 1)
	} else {
		c.add(Bool, 0)
	}
}

// AddInteger adds a whole number.
func (c *Column) AddInteger(n int64) { c.add(Integer, uint64(n)) }

// AddReal adds a number. NaN is a missing value.
func (c *Column) AddReal(x float64) {
	if math.IsNaN(x) {
		c.AddNull()
	} else {
		c.add(Real, math.Float64bits(x))
	}
}

// AddText adds a text.
func (c *Column) AddText(text string) {
	if n := len(c.runs); n > 0 && c.runs[n-1].kind == Text && string(c.texts[c.runs[n-1].bits]) == text {
		c.runs[n-1].count++
		return
	}
	code, known := c.codes[text]
	if !known {
		if c.codes == nil {
			c.codes = map[string]uint64{}
		}
		// Parquet's strings are UTF-8, and readers refuse a whole file for one that is not.
		code, c.texts = uint64(len(c.texts)), append(c.texts, []byte(strings.ToValidUTF8(text, "\ufffd")))
		c.codes[text] = code
		c.textBytes += len(text)
	}
	c.add(Text, code)
}

// Texts lists the distinct texts that have yet to be written.
func (c *Column) Texts() []string {
	texts := make([]string, len(c.texts))
	for i, text := range c.texts {
		texts[i] = string(text)
	}
	return texts
}

func (c *Column) add(kind Kind, bits uint64) {
	if n := len(c.runs); n > 0 && c.runs[n-1].kind == kind && c.runs[n-1].bits == bits {
		c.runs[n-1].count++
		return
	}
	c.Kind, c.runs = max(c.Kind, kind), append(c.runs, run{bits, 1, kind})
}

// size is about how many bytes the column holds.
func (c *Column) size() int { return 16*len(c.runs) + 64*len(c.texts) + 2*c.textBytes }

func (c *Column) node() parquet.Node {
	switch c.Kind {
	case Bool:
		return parquet.Leaf(parquet.BooleanType)
	case Integer:
		return parquet.Int(64)
	case Text:
		return parquet.Encoded(parquet.String(), &parquet.RLEDictionary)
	}
	return parquet.Leaf(parquet.DoubleType)
}

// value converts a run's value to the column's kind.
func (c *Column) value(r run) parquet.Value {
	n, x := int64(r.bits), math.Float64frombits(r.bits)
	switch {
	case r.kind == Null:
		return parquet.NullValue()
	case r.kind == Text:
		return parquet.ByteArrayValue(c.texts[r.bits])
	case c.Kind == Text && r.kind == Real:
		return parquet.ByteArrayValue(strconv.AppendFloat(nil, x, 'g', -1, 64))
	case c.Kind == Text:
		return parquet.ByteArrayValue(strconv.AppendInt(nil, n, 10))
	case r.kind == Real:
		return parquet.DoubleValue(x)
	case c.Kind == Real:
		return parquet.DoubleValue(float64(n))
	case c.Kind == Integer:
		return parquet.Int64Value(n)
	}
	return parquet.BooleanValue(n == 1)
}

// write passes the next rows to the file's column at a position, and forgets them.
func (c *Column) write(to *parquet.ColumnWriter, position, rows int) error {
	batch := make([]parquet.Value, 0, min(rows, 4096))
	for rows > 0 {
		r := &c.runs[0]
		// The definition level of an optional column is 1 where it has a value.
		value := c.value(*r).Level(0, int(min(r.kind, 1)), position)
		n := min(int(r.count), rows, cap(batch)-len(batch))
		for range n {
			batch = append(batch, value)
		}
		if r.count, rows = r.count-uint32(n), rows-n; r.count == 0 {
			c.runs = c.runs[1:]
		}
		if len(batch) == cap(batch) || rows == 0 {
			if _, err := to.WriteRowValues(batch); err != nil {
				return err
			}
			batch = batch[:0]
		}
	}
	if len(c.runs) == 0 {
		*c = Column{Name: c.Name, Kind: c.Kind}
	}
	return nil
}
