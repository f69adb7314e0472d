package input

import (
	"math"
	"slices"
	"sort"

	"ceteris/stats/metric"
)

// caseRows is the part of a collector that keeps predictions and memberships.
type caseRows struct {
	units   *memo[unit]
	caseIDs dictionary
	label   []byte // a case id being put together

	caseColumns []column
	texts       dictionary // fields of the value columns that do not start like numbers
	textValues  []float64  // what each stands for
}

// unit is all of a row but its case and its values.
type unit struct{ series, split, provenance int32 }

// caseBlock is rows by column: 8 bytes a row, and 8 more for each value.
type caseBlock struct {
	units, cases []int32
	values       []float64 // row after row
	jumps        []jump
}

// jump gives the line of a row that does not lie on the line after the last.
type jump struct{ row, line int32 }

func (b *caseBlock) line(row int) int32 {
	j := b.jumps[sort.Search(len(b.jumps), func(i int) bool { return int(b.jumps[i].row) > row })-1]
	return j.line + int32(row) - j.row
}

// take returns a copy of b, and empties it.
func (b *caseBlock) take() caseBlock {
	kept := caseBlock{slices.Clone(b.units), slices.Clone(b.cases), slices.Clone(b.values), slices.Clone(b.jumps)}
	*b = caseBlock{b.units[:0], b.cases[:0], b.values[:0], b.jumps[:0]}
	return kept
}

// A class label travels among numbers as a NaN that carries the label's index, since whether a
// column is text is known only once a split's rows have been gathered.
const textTag = 0x7FFA << 48

func boxText(id int32) float64 { return math.Float64frombits(textTag | uint64(id)) }

func unboxText(x float64) (id int32, ok bool) {
	bits := math.Float64bits(x)
	return int32(bits), bits>>48 == textTag>>48
}

func isBlank(x float64) bool {
	_, text := unboxText(x)
	return math.IsNaN(x) && !text
}

func (c *collector) startCases() {
	c.caseColumns = c.roles[roleCase]
	keys := c.columnsOf(roleReplicate, roleSplit, roleFamily, roleStrategy, roleNoise, roleRole)
	c.units = newMemo(c.unit, c.factors, keys, c.columnsOf(contextRoles...), c.held)
}

func (c *collector) unit() (u unit, err error) {
	if u.split, err = c.splits.find(c.row); err != nil {
		return u, err
	}
	if u.series, err = c.series.find(c.row); err != nil {
		return u, err
	}
	u.provenance, err = c.provenances.find(c.row)
	return u, err
}

func (c *collector) addCase() error {
	u, err := c.units.find(c.row)
	if err != nil {
		return err
	}
	label, err := c.appendKey(c.label[:0], roleCase, c.caseColumns)
	if err != nil {
		return err
	}
	if cap(label) != cap(c.label) {
		c.label = label
	}
	id, _ := c.caseIDs.add(label)
	if len(c.attributes) > 0 {
		c.observe(c.units.values[u].split)
	}
	b := &c.open
	marked := anyHolds(c.failedRow, c.row)
	for i := range c.values {
		field, x := c.row[c.values[i].slot], markedValue
		if i < c.outcomes || !marked && !c.marksValue(field) {
			if x, err = c.caseValue(i, field); err != nil {
				return err
			}
		}
		b.values = append(b.values, x)
	}
	row := int32(len(b.cases))
	if n := len(b.jumps); n == 0 || b.jumps[n-1].line-b.jumps[n-1].row != c.place.Line-row {
		b.jumps = append(b.jumps, jump{row: row, line: c.place.Line})
	}
	if b.units, b.cases = append(b.units, u), append(b.cases, id); len(b.cases) == blockRows {
		c.endChunk()
	}
	return nil
}

// caseValue reads the field of value column i.
func (c *collector) caseValue(i int, field []byte) (x float64, err error) {
	var ok bool
	if len(field) > 0 && field[0] <= '9' {
		x, ok = c.number(field)
	}
	if ok && !math.IsNaN(x) {
		return x, nil
	}
	col, name := c.values[i], c.valueNames[i]
	id, added := c.texts.add(tidy(field))
	if added {
		if x, ok = parseNumber(field); !ok {
			x = boxText(id)
		}
		c.textValues = append(c.textValues, x)
	}
	switch x = c.textValues[id]; {
	case isBlank(x) && i < c.outcomes:
		return 0, col.errorf("the %s is missing; leave out cases with no outcome for every model, with %s", name, flagWith("where", col.name+"!="))
	case isBlank(x) || !math.IsNaN(x) || name == metric.Truth || name == metric.Prediction || name == metric.Event:
		return x, checkLength(col, field)
	case name == metric.Time:
		return 0, notANumber(col, field, "a time is a duration, such as days")
	}
	return 0, notANumber(col, field, "if it stands for a failed fit, add "+flagWith("failed", col.name+"="+string(tidy(field[:min(len(field), 60)])))+
		"; if the column is no prediction, add "+flagWith("drop-column", col.name))
}
