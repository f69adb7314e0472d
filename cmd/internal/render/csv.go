package render

import (
	"encoding/csv"
	"encoding/hex"
	"fmt"
	"math"
	"slices"
	"strconv"

	"ceteris/store/record"
)

func writeCSV(out output, d *Document, _ []Block) {
	table := newCSVTable(out, csvHeader(d.Rows), d.Rows.Factors)
	for values := range d.Rows.Values {
		table.row(values)
	}
}

func streamCSV(out output, sample Table) rowWriter {
	return newCSVTable(out, mapped(sample.Columns, func(c Column) string { return c.Head }), nil)
}

type csvTable struct {
	out     output
	csv     *csv.Writer // it adopts out as its buffer, so it needs no flushing of its own
	factors []string
	line    []string
}

func newCSVTable(out output, header, factors []string) *csvTable {
	t := &csvTable{out: out, csv: csv.NewWriter(out.Writer), factors: factors}
	t.write(mapped(header, record.EscapeFormula))
	return t
}

// csvHeader puts the factors in the condition's place, renaming any whose name a field has.
func csvHeader(r Records) []string {
	at := slices.Index(r.Fields, ConditionField)
	if at < 0 {
		return r.Fields
	}
	fields := slices.Concat(r.Fields[:at], r.Fields[at+1:])
	factors := slices.Clone(r.Factors)
	for i, name := range factors {
		if slices.Contains(fields, name) {
			for slices.Contains(fields, name) || slices.Contains(factors, name) {
				name = "condition_" + name
			}
			factors[i] = name
		}
	}
	return slices.Insert(fields, at, factors...)
}

func (t *csvTable) row(values []any) {
	t.line = t.line[:0]
	for _, value := range values {
		switch v := value.(type) {
		case record.Condition:
			for _, factor := range t.factors {
				t.line = append(t.line, record.EscapeFormula(v.Value(factor)))
			}
		case string:
			t.line = append(t.line, record.EscapeFormula(v))
		default:
			t.line = append(t.line, exact(v))
		}
	}
	t.write(t.line)
}

func (t *csvTable) write(line []string) {
	if len(line) == 1 && line[0] == "" {
		t.out.put("\"\"\n") // readers skip a blank line
		return
	}
	_ = t.csv.Write(line) // out keeps the error
}

func (*csvTable) end() {}

// exact writes a value in full. What is undefined is empty.
func exact(value any) string {
	switch v := value.(type) {
	case nil:
		return ""
	case string:
		return v
	case int:
		return strconv.Itoa(v)
	case int64:
		return strconv.FormatInt(v, 10)
	case float64:
		return exactFloat(v)
	case []byte:
		return hex.EncodeToString(v)
	}
	return fmt.Sprint(value)
}

// exactFloat gives the shortest digits that read back as x.
func exactFloat(x float64) string {
	switch size := math.Abs(x); {
	case math.IsNaN(x):
		return ""
	case math.IsInf(x, 1):
		return "Inf"
	case x == 0:
		return "0"
	case size < 1e-6 || size >= 1e21:
		return strconv.FormatFloat(x, 'e', -1, 64)
	}
	return strconv.FormatFloat(x, 'f', -1, 64)
}
