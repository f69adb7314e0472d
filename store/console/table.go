package console

import (
	"errors"
	"math"
	"math/bits"
	"slices"
	"strings"

	"modernc.org/sqlite/vtab"
)

// table describes a virtual table. Its columns are its labels, its values and the position of the row.
// A nested table is a table-valued function, which lists what belongs to the row at some position in another table.
type table struct {
	name           string
	labels, values []string // declarations
	nested         bool
	nullIfBlank    columnSet
	usualSize      float64 // for the query planner
	list           func(w *contents, of position) (*list, error)
}

// position is a row of a table, and for a nested table the row that it belongs to. SQLite sees one number:
// it would not always offer two arguments from two tables together.
type position int64

func (p position) row() int    { return int(int32(p)) }
func (p position) parent() int { return int(p >> 32) }

func (t *table) positionColumn() int { return len(t.labels) + len(t.values) }

// module serves a table to SQLite, for one statement at a time.
type module struct {
	*table
	contents *contents
	plans    []plan
}

// plan is how one pass reads a table.
type plan struct {
	given columnSet // the labels to look up
	order []vtab.OrderBy
}

func (m *module) Create(ctx vtab.Context, args []string) (vtab.Table, error) {
	return m.Connect(ctx, args)
}

func (m *module) Connect(ctx vtab.Context, _ []string) (vtab.Table, error) {
	columns := slices.Concat(m.labels, m.values, []string{"position INTEGER"})
	if m.nested {
		columns = append(columns, "parent HIDDEN")
	}
	return m, ctx.Declare("CREATE TABLE x (" + strings.Join(columns, ", ") + ")")
}

// VolatileArgs spares the driver a copy of each label that a join looks up.
func (*module) VolatileArgs() bool { return true }

func (m *module) Open() (vtab.Cursor, error) { return &cursor{module: m}, nil }
func (*module) Disconnect() error            { return nil }
func (*module) Destroy() error               { return nil }

// BestIndex asks for the argument, and then for each label that the statement gives. SQLite makes no index
// of its own on a virtual table, so without these lookups a join would take quadratic time.
func (m *module) BestIndex(info *vtab.IndexInfo) error {
	asked := 0
	ask := func(column int) bool {
		i := slices.IndexFunc(info.Constraints, func(c vtab.Constraint) bool {
			return c.Usable && c.Column == column && (c.Op == vtab.OpEQ || c.Op == vtab.OpIS)
		})
		if i >= 0 {
			info.Constraints[i].ArgIndex, info.Constraints[i].Omit = asked, column > m.positionColumn()
			asked++
		}
		return i >= 0
	}
	if m.nested && !ask(m.positionColumn()+1) {
		info.IdxNum, info.EstimatedCost, info.EstimatedRows = noPlan, 1e99, 1e18
		return nil
	}
	var p plan
	for column := range m.labels {
		if ask(column) {
			p.given |= 1 << column
		}
	}
	// Sorting the list is quicker than sorting the rows of the tables that are joined to it.
	notLabel := func(o vtab.OrderBy) bool { return o.Column < 0 || o.Column >= len(m.labels) }
	if !m.nested && !slices.ContainsFunc(info.OrderBy, notLabel) {
		p.order, info.OrderByConsumed = info.OrderBy, true
	}
	const costOfAPass = 5
	rows := math.Pow(m.usualSize, 1-float64(bits.OnesCount(uint(p.given)))/float64(len(m.labels)))
	info.EstimatedRows, info.EstimatedCost = int64(rows), costOfAPass+rows
	info.IdxNum, m.plans = int64(len(m.plans)), append(m.plans, p)
	return nil
}

const noPlan = -1

// cursor is a pass over a table.
type cursor struct {
	*module
	parent position
	list   *list
	found  []int32 // the rows of this pass
	at     int
}

func (c *cursor) Filter(number int, _ string, args []vtab.Value) (err error) {
	if number == noPlan {
		return errNotAView
	}
	var parent int64
	if c.nested {
		parent, _ = args[0].(int64)
		args = args[1:]
	}
	if c.list == nil || position(parent) != c.parent {
		if c.list, err = c.table.list(c.contents, position(parent)); err != nil {
			return err
		}
		c.parent = position(parent)
	}
	p := c.plans[number]
	var wanted likeness
	for _, value := range args {
		var ok bool
		if wanted, ok = wanted.withValue(value); !ok {
			p.given = 0
		}
	}
	c.found, c.at = c.list.find(c.found[:0], p.given, wanted), 0
	if len(p.order) > 0 {
		slices.SortStableFunc(c.found, func(a, b int32) int { return c.compare(p.order, a, b) })
	}
	return nil
}

func (c *cursor) compare(order []vtab.OrderBy, a, b int32) int {
	for _, o := range order {
		if sign := strings.Compare(c.list.label(int(a), o.Column), c.list.label(int(b), o.Column)); sign != 0 {
			if o.Desc {
				return -sign
			}
			return sign
		}
	}
	return 0
}

func (c *cursor) Column(column int) (vtab.Value, error) {
	switch row := int(c.found[c.at]); {
	case column < len(c.labels):
		if label := c.list.label(row, column); label != "" || !c.nullIfBlank.has(column) {
			return label, nil
		}
		return nil, nil
	case column < c.positionColumn():
		return c.list.value(row, column-len(c.labels))
	case column == c.positionColumn():
		return int64(c.parent)<<32 | int64(row), nil
	}
	return int64(c.parent), nil
}

func (c *cursor) Next() error           { c.at++; return nil }
func (c *cursor) Eof() bool             { return c.at >= len(c.found) } //nolint:revive // named by vtab.Cursor
func (c *cursor) Rowid() (int64, error) { return int64(c.found[c.at]), nil }
func (*cursor) Close() error            { return nil }

var errNotAView = errors.New("this table is only a part of a view; ceteris sql --schema lists the views")

// pick takes the item that a position names. A user who names a table-valued function can give it any number.
func pick[T any](items []T, row int) (item T, err error) {
	if row < 0 || row >= len(items) {
		return item, errNotAView
	}
	return items[row], nil
}
