package render

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"

	"ceteris/store/record"
)

// JSON is indented down to the rows, and each row takes one line, so that grep and diff are useful.

func writeJSON(out output, d *Document, _ []Block, _ Options) {
	writeRows(openJSONResult(out, d.about(), d.Rows.Fields), d.Rows)
}

func (d *Document) about() Object { return slices.Concat(d.About, Object{{"remarks", d.Remarks}}) }

func writeRows(rows rowWriter, r Records) {
	for values := range r.Values {
		rows.row(values)
	}
	rows.end()
}

func writeJSONValue(out output, value any, indent string) {
	switch v := value.(type) {
	case Object:
		members := openJSON(out, "{}", indent)
		for _, m := range v {
			members.member(m)
		}
		members.end()
	case func() Object:
		writeJSONValue(out, v(), indent)
	case []Object:
		writeJSONArray(out, v, indent)
	case []string:
		writeJSONArray(out, v, indent)
	case Records:
		writeRows(openJSONRows(out, v.Fields, indent), v)
	case record.Condition:
		pairs := mapped(v, func(f record.Factor) string { return quoteJSON(f.Name) + ": " + quoteJSON(f.Value) })
		out.put("{" + strings.Join(pairs, ", ") + "}")
	case string, []byte:
		out.put(quoteJSON(exact(value)))
	case float64:
		if math.IsNaN(v) || math.IsInf(v, 0) {
			out.put("null")
		} else {
			_, _ = out.Write(appendFloat(out.AvailableBuffer(), v))
		}
	case nil:
		out.put("null")
	default:
		out.put(exact(v))
	}
}

func writeJSONArray[T any](out output, items []T, indent string) {
	array := openJSON(out, "[]", indent)
	for _, item := range items {
		array.next()
		writeJSONValue(out, item, array.inner)
	}
	array.end()
}

func quoteJSON(text string) string {
	if printableASCII(text) && !strings.ContainsAny(text, `"\<>&`) {
		return `"` + text + `"`
	}
	quoted, _ := json.Marshal(text) // a string cannot fail
	return string(quoted)
}

// jsonLines is an open object or array with an item to a line.
type jsonLines struct {
	out          output
	closer       string
	outer, inner string
	started      bool
}

func openJSON(out output, brackets, indent string) *jsonLines {
	out.put(brackets[:1])
	return &jsonLines{out: out, closer: brackets[1:], outer: indent, inner: indent + "  "}
}

func (l *jsonLines) next() {
	if l.started {
		l.out.put(",")
	}
	l.started = true
	l.out.put("\n")
	l.out.put(l.inner)
}

func (l *jsonLines) member(m Member) {
	l.next()
	l.out.put(quoteJSON(m.Name) + ": ")
	writeJSONValue(l.out, m.Value, l.inner)
}

func (l *jsonLines) end() {
	if l.started {
		l.out.put("\n" + l.outer)
	}
	l.out.put(l.closer)
}

type jsonRows struct {
	*jsonLines
	keys []string // each with the punctuation around it
}

func openJSONRows(out output, fields []string, indent string) jsonRows {
	keys := mapped(fields, func(name string) string { return ", " + quoteJSON(name) + ": " })
	if len(keys) > 0 {
		keys[0] = strings.TrimPrefix(keys[0], ", ")
	}
	return jsonRows{openJSON(out, "[]", indent), keys}
}

func (r jsonRows) row(values []any) {
	r.next()
	r.out.put("{")
	for i, value := range values {
		r.out.put(r.keys[i])
		writeJSONValue(r.out, value, "")
	}
	r.out.put("}")
}

func streamJSON(out output, sample Table) rowWriter {
	return openJSONResult(out, nil, distinctNames(mapped(sample.Columns, func(c Column) string { return c.Head })))
}

// distinctNames numbers the names that a query repeats, since most readers would keep only the last such column.
func distinctNames(names []string) []string {
	fields := slices.Clone(names)
	for i, name := range fields {
		if slices.Contains(fields[:i], name) {
			for n := 2; slices.Contains(fields, name); n++ {
				name = fmt.Sprintf("%s_%d", fields[i], n)
			}
			fields[i] = name
		}
	}
	return fields
}

// jsonResult is the outermost object, open at its rows.
type jsonResult struct {
	object   *jsonLines
	rows     jsonRows
	fields   []string
	count    int
	infinite [][]any // JSON has no infinity, so these places tell an unbounded number from an undefined one
}

func openJSONResult(out output, about Object, fields []string) *jsonResult {
	object := openJSON(out, "{}", "")
	for _, m := range about {
		object.member(m)
	}
	object.next()
	out.put(`"columns": [` + strings.Join(mapped(fields, quoteJSON), ", ") + "]")
	object.next()
	out.put(`"rows": `)
	return &jsonResult{object: object, rows: openJSONRows(out, fields, object.inner), fields: fields}
}

func (r *jsonResult) row(values []any) {
	r.rows.row(values)
	for i, value := range values {
		if x, isFloat := value.(float64); isFloat && math.IsInf(x, 0) {
			r.infinite = append(r.infinite, []any{r.count, r.fields[i], math.Copysign(1, x)})
		}
	}
	r.count++
}

func (r *jsonResult) end() {
	r.rows.end()
	if len(r.infinite) > 0 {
		places := Records{Fields: []string{"row", "field", "sign"}, Parts: InOnePart(r.infinite)}
		r.object.member(Member{"infinite", places})
	}
	r.object.end()
	r.object.out.put("\n")
}
