package store

import (
	"strings"

	"ceteris/store/internal/codec"
)

// inserter adds many rows to a statement, which is several times faster than one row each.
type inserter struct {
	t      *tx
	insert string // with the rows' place marked by "VALUES ..."
	width  int
	shared int
	rows   int // in a full statement
	args   []any
	full   string

	// These are used if the rows are to be summed.
	table     *table
	summed    int // how many of a row's values
	key       int64
	row, pack []byte // of the rows with that key that are not yet accounted for
}

const rowsPerStatement = 256

// newInserter prepares rows of width values. The shared values are bound first, once a statement.
func (t *tx) newInserter(insert string, width int, shared ...any) *inserter {
	return &inserter{t: t, insert: insert, width: width, shared: len(shared), rows: rowsPerStatement, args: shared}
}

// into adds rows to a table and to its sums. The values of the unsummed columns come last.
// OR FAIL spares SQLite a statement journal; any failure rolls back the whole transaction anyway.
func (t *tx) into(tb *table, unsummed ...string) *inserter {
	columns := strings.Join(append([]string{tb.columns}, unsummed...), ", ")
	in := t.newInserter(`INSERT OR FAIL INTO `+tb.name+` (`+columns+`) VALUES ...`, tb.width()+len(unsummed))
	in.table, in.summed = tb, tb.width()
	return in
}

// addRow adds one row to a table and to its sums.
func (t *tx) addRow(tb *table, values ...any) {
	in := t.into(tb)
	in.add(values...)
	in.flush()
}

func (in *inserter) add(values ...any) {
	in.args = append(in.args, values...)
	if in.table != nil {
		in.sum(in.args[len(in.args)-in.width:][:in.summed])
	}
	if len(in.args)-in.shared == in.rows*in.width {
		if in.full == "" {
			in.full = in.statement(in.rows)
		}
		in.account()
		in.t.enqueue(in.full, in.args)
		in.args = append(make([]any, 0, len(in.args)), in.args[:in.shared]...)
	}
}

func (in *inserter) sum(values []any) {
	if key := in.table.keyOf(values); key != in.key {
		in.account()
		in.key = key
	}
	in.row = codec.AppendValues(in.row[:0], values...)
	in.pack = codec.AppendRow(in.pack, in.row)
}

func (in *inserter) account() {
	if len(in.pack) > 0 {
		in.t.addRows(in.table, in.key, in.pack)
		in.pack = in.pack[:0]
	}
}

func (in *inserter) flush() {
	if n := (len(in.args) - in.shared) / in.width; n > 0 {
		in.account()
		in.t.exec(in.statement(n), in.args...)
		in.args = in.args[:in.shared]
	}
	in.t.drain()
}

func (in *inserter) statement(n int) string {
	row := placeholders(in.width)
	return strings.Replace(in.insert, "...", row+strings.Repeat(","+row, n-1), 1)
}
