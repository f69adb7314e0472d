package render

import (
	"fmt"
	"slices"
	"strings"

	"ceteris/store/columnar"
	"ceteris/store/record"
)

// Parquet has the columns of CSV. Its metadata holds all else that a data frame needs, so that one run gives it all.
const (
	aboutKey  = "ceteris.about"  // the rest of the JSON
	levelsKey = "ceteris.levels" // in JSON, the labels of each column of labels, in the order that people see
	textKey   = "ceteris.text"   // the result as the terminal prints it
)

// labelFields gives, for each field that holds labels, the role whose order they take.
var labelFields = map[string]string{
	"metric": "metric", "family": "family", "strategy": "strategy", "noise_block": "noise_block", "block": "block",
	"baseline": "strategy", "versus": "family", "replicate": "replicate", "split": "split",
}

func writeParquet(out output, d *Document, blocks []Block, o Options) {
	names := csvHeader(d.Rows)
	table := newParquetTable(out, names, d.Rows.Factors)
	for values := range d.Rows.Values {
		table.row(values)
	}
	var levels Object
	for i, name := range labelNames(d.Rows) {
		if name != "" {
			column := &table.Columns[i]
			column.Kind = columnar.Text
			labels := slices.SortedFunc(slices.Values(column.Texts()), o.order(name))
			levels = append(levels, Member{column.Name, labels})
		}
	}
	table.metadata = map[string]string{
		aboutKey:  asString(func(out output) { writeJSONValue(out, d.about(), "") }),
		levelsKey: asString(func(out output) { writeJSONValue(out, levels, "") }),
		textKey:   abridged(asString(func(out output) { writeText(out, d, blocks, o) })),
	}
	table.end()
}

// labelNames gives, for each column, the factor or role whose labels it holds, or "".
func labelNames(r Records) (names []string) {
	if r.Written {
		return nil
	}
	for _, field := range r.Fields {
		if field == ConditionField {
			names = append(names, r.Factors...)
		} else {
			names = append(names, labelFields[field])
		}
	}
	return names
}

func (o Options) order(name string) func(a, b string) int {
	if o.Order == nil {
		return record.Compare
	}
	return o.Order(name)
}

func asString(write func(output)) string {
	var text strings.Builder
	out := newOutput(&text)
	write(out)
	_ = out.Flush() // a Builder cannot fail
	return text.String()
}

// abridged keeps a long table from filling a notebook. It keeps the end, where the footnotes are.
func abridged(text string) string {
	const most, head, tail = 300, 100, 50
	lines := slices.Collect(strings.Lines(text))
	if len(lines) <= most {
		return text
	}
	gap := fmt.Sprintf("[%s left out here; the data frame has every row]\n", record.Count(len(lines)-head-tail, "line"))
	return strings.Join(lines[:head], "") + gap + strings.Join(lines[len(lines)-tail:], "")
}

func streamParquet(out output, sample Table) rowWriter {
	return newParquetTable(out, mapped(sample.Columns, func(c Column) string { return c.Head }), nil)
}

type parquetTable struct {
	*columnar.Writer
	out      output
	factors  []string
	metadata map[string]string
}

func newParquetTable(out output, names, factors []string) *parquetTable {
	columns := mapped(distinctNames(names), func(name string) columnar.Column { return columnar.Column{Name: name} })
	return &parquetTable{Writer: columnar.NewWriter(out, columns), out: out, factors: factors}
}

func (t *parquetTable) row(values []any) {
	columns := t.Columns
	for _, value := range values {
		if condition, is := value.(record.Condition); is {
			for i, factor := range t.factors {
				columns[i].AddText(condition.Value(factor))
			}
			columns = columns[len(t.factors):]
		} else {
			addValue(&columns[0], value)
			columns = columns[1:]
		}
	}
	t.out.fail(t.EndRow())
}

func addValue(column *columnar.Column, value any) {
	switch v := value.(type) {
	case nil:
		column.AddNull()
	case string:
		column.AddText(v)
	case float64:
		column.AddReal(v)
	case int:
		column.AddInteger(int64(v))
	case int64:
		column.AddInteger(v)
	case bool:
		column.AddBool(v)
	default:
		column.AddText(exact(v))
	}
}

func (t *parquetTable) end() { t.out.fail(t.Close(t.metadata)) }
