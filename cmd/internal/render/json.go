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

func writeJSON(out output, d *Document, _ []Block) {
	writeJSONValue(out, slices.Concat(d.About, Object{{"rows", d.Rows}}), "")
	out.put("\n")
}

func writeJSONValue(out output, value any, indent string) {
	switch v := value.(type) {
	case Object:
		members := openJSON(out, "{}", indent)
		for _, m := range v {
			members.next()
			out.put(quoteJSON(m.Name) + ": ")
			writeJSONValue(out, m.Value, members.inner)
		}
		members.end()
	case []Object:
		writeJSONArray(out, v, indent)
	case []string:
		writeJSONArray(out, v, indent)
	case Records:
		rows := openJSONRows(out, v.Fields, indent)
		for values := range v.Values {
			rows.row(values)
		}
		rows.end()
	case record.Condition:
		pairs := mapped(v, func(f record.Factor) string { return quoteJSON(f.Name) + ": " + quoteJSON(f.Value) })
		out.put("{" + strings.Join(pairs, ", ") + "}")
	case string, []byte:
		out.put(quoteJSON(exact(value)))
	case float64:
		if math.IsNaN(v) || math.IsInf(v, 0) {
			out.put("null")
		} else {
			out.put(exactFloat(v))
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

type jsonStream struct{ jsonRows }

func streamJSON(out output, sample Table) rowWriter {
	// A query may repeat a column's name, and most readers would keep only the last value.
	fields := mapped(sample.Columns, func(c Column) string { return c.Head })
	for i, name := range fields {
		if slices.Contains(fields[:i], name) {
			for n := 2; slices.Contains(fields, name); n++ {
				name = fmt.Sprintf("%s_%d", fields[i], n)
			}
			fields[i] = name
		}
	}
	out.put("{\n  \"columns\": [" + strings.Join(mapped(fields, quoteJSON), ", ") + "],\n  \"rows\": ")
	return jsonStream{openJSONRows(out, fields, "  ")}
}

func (s jsonStream) end() {
	s.jsonRows.end()
	s.out.put("\n}\n")
}
