package sqltx

import "strings"

// Inserter puts many rows into one statement, which is several times faster than one row each.
type Inserter struct {
	t      *Tx
	insert string // with the rows' place marked by "..."
	width  int
	shared int
	args   []any
}

const rowsPerStatement = 256

// NewInserter prepares for rows of width values. The shared values are bound first, once in each statement.
func (t *Tx) NewInserter(insert string, width int, shared ...any) *Inserter {
	return &Inserter{t: t, insert: insert, width: width, shared: len(shared), args: shared}
}

// Add takes a row, which may wait for Flush.
func (in *Inserter) Add(values ...any) {
	in.args = append(in.args, values...)
	if len(in.args)-in.shared == rowsPerStatement*in.width {
		in.Flush()
	}
}

// Flush stores the rows that are waiting.
func (in *Inserter) Flush() {
	n := (len(in.args) - in.shared) / in.width
	if n == 0 {
		return
	}
	row := "(?" + strings.Repeat(",?", in.width-1) + ")"
	in.t.Exec(strings.Replace(in.insert, "...", row+strings.Repeat(","+row, n-1), 1), in.args...)
	in.args = in.args[:in.shared]
}
