package render

import (
	"encoding/hex"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"ceteris/query/parallel"
	"ceteris/store/record"
)

func writeCSV(out output, d *Document, _ []Block, _ Options) {
	table := newCSVTable(out, csvHeader(d.Rows), d.Rows.Factors)
	texts := make([][]byte, 4*runtime.GOMAXPROCS(0))
	for parts := range slices.Chunk(d.Rows.Parts, len(texts)) {
		parallel.For(len(parts), func(i int) {
			text := texts[i][:0]
			for values := range parts[i] {
				text = table.appendRow(text, values)
			}
			texts[i] = text
		})
		for _, text := range texts[:len(parts)] {
			_, _ = out.Write(text) // out keeps the error
		}
	}
}

func streamCSV(out output, sample Table) rowWriter {
	return newCSVTable(out, mapped(sample.Columns, func(c Column) string { return c.Head }), nil)
}

// csvTable builds each line in place. Through encoding/csv, a string for each number took most of the time.
type csvTable struct {
	out     output
	factors []string
	line    []byte
}

func newCSVTable(out output, header, factors []string) *csvTable {
	t := &csvTable{out: out, factors: factors}
	t.row(mapped(header, func(name string) any { return name }))
	return t
}

// csvHeader puts the factors in the condition's place, renaming any whose name a field has.
func csvHeader(r Records) []string {
	at := slices.Index(r.Fields, ConditionField)
	if at < 0 || r.Written {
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
	t.line = t.appendRow(t.line[:0], values)
	_, _ = t.out.Write(t.line) // out keeps the error
}

func (t *csvTable) appendRow(line []byte, values []any) []byte {
	start := len(line)
	for _, value := range values {
		switch v := value.(type) {
		case record.Condition:
			for _, factor := range t.factors {
				line = append(appendCSVText(line, v.Value(factor)), ',')
			}
		case string:
			line = append(appendCSVText(line, v), ',')
		default:
			line = append(appendExact(line, v), ',')
		}
	}
	if len(line) <= start+1 {
		line = append(line[:start], `"",`...) // readers skip a blank line
	}
	line[len(line)-1] = '\n'
	return line
}

// appendCSVText quotes as RFC 4180 does, and also text that a reader might trim.
func appendCSVText(line []byte, text string) []byte {
	text = record.EscapeFormula(text)
	first, _ := utf8.DecodeRuneInString(text)
	quoted := unicode.IsSpace(first) || text == `\.` // which ends PostgreSQL's input
	for i := 0; i < len(text) && !quoted; i++ {
		quoted = text[i] == ',' || text[i] == '"' || text[i] == '\n' || text[i] == '\r'
	}
	if quoted {
		text = `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	return append(line, text...)
}

func (*csvTable) end() {}

// exact writes a value in full. What is undefined is empty.
func exact(value any) string {
	if text, isText := value.(string); isText {
		return text
	}
	return string(appendExact(nil, value))
}

func appendExact(to []byte, value any) []byte {
	switch v := value.(type) {
	case nil:
		return to
	case float64:
		return appendFloat(to, v)
	case int:
		return strconv.AppendInt(to, int64(v), 10)
	case int64:
		return strconv.AppendInt(to, v, 10)
	case bool:
		return strconv.AppendBool(to, v)
	case []byte:
		return hex.AppendEncode(to, v)
	}
	return fmt.Append(to, value)
}

// appendFloat gives the shortest digits that read back as x.
func appendFloat(to []byte, x float64) []byte {
	switch size := math.Abs(x); {
	case math.IsNaN(x):
		return to
	case math.IsInf(x, 1):
		return append(to, "Inf"...)
	case x == 0:
		return append(to, '0')
	case size < 1e-6 || size >= 1e21:
		return strconv.AppendFloat(to, x, 'e', -1, 64)
	}
	return strconv.AppendFloat(to, x, 'f', -1, 64)
}

// Flatten puts the tables among blocks one under another, as they are written, with each row's title and notes.
func Flatten(blocks []Block) Records {
	r := Records{Fields: []string{"table"}, Written: true}
	var rows []map[int]string
	const notes = -1
	for _, block := range blocks {
		t, _ := block.(Table)
		for _, row := range t.Rows {
			texts := map[int]string{
				0: strings.TrimSuffix(t.Title+"; "+row.Group, "; "), notes: strings.Join(row.Notes, " "),
			}
			for j, cell := range starred(row).Cells {
				at := 1 + slices.Index(r.Fields[1:], t.Columns[j].Head)
				if at == 0 {
					at, r.Fields = len(r.Fields), append(r.Fields, t.Columns[j].Head)
				}
				texts[at] = cell.Text
				if own := row.CellNotes[j]; len(own) > 0 {
					texts[notes] = strings.TrimLeft(texts[notes]+" "+t.Columns[j].Head+": "+strings.Join(own, " "), " ")
				}
			}
			rows = append(rows, texts)
		}
	}
	r.Fields = append(r.Fields, "notes")
	r.Parts = InOnePart(mapped(rows, func(texts map[int]string) (values []any) {
		for at := range len(r.Fields) - 1 {
			values = append(values, texts[at])
		}
		return append(values, texts[notes])
	}))
	return r
}
