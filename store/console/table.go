package console

import (
	"errors"
	"slices"

	"modernc.org/sqlite/vtab"
)

// errNeedsStored stops a statement, as it is planned, that the stored view serves better.
var errNeedsStored = errors.New("the statement needs the stored view")

// table serves a packedView to SQLite, as a virtual table. It looks rows up by any of their labels,
// and gives them in any order of their labels, so a join needs no index and a GROUP BY no sorting.
type table struct {
	view    *packedView
	outline *outline
	plans   []plan
	// declined is set if the statement reads a column that the packs lack, or joins on a value,
	// which only a stored view can index.
	declined bool
	failure  error // of a pass; the driver does not pass it on
}

// plan is how one pass reads a table.
type plan struct {
	given []*column // the labels to look up, in the order of the pass's arguments
	order []term
	// settled counts the leading terms of order that each level decides.
	settled [levels]int
}

type term struct {
	*column
	descending bool
}

func (t *table) Create(ctx vtab.Context, args []string) (vtab.Table, error) {
	return t.Connect(ctx, args)
}

func (t *table) Connect(ctx vtab.Context, _ []string) (vtab.Table, error) {
	return t, ctx.Declare(t.view.declaration())
}

// VolatileArgs spares the driver a copy of each label that a join looks up.
func (*table) VolatileArgs() bool { return true }

func (t *table) Open() (vtab.Cursor, error) { return &cursor{table: t}, nil }
func (*table) Disconnect() error            { return nil }
func (*table) Destroy() error               { return nil }

func (t *table) BestIndex(info *vtab.IndexInfo) error {
	columns := t.view.columns
	rows := 1.0
	for i, c := range columns {
		t.declined = t.declined || c.stored && info.ColUsed&(1<<i) != 0
		if c.isLabel() && !t.outline.uniform[c.part][c.slot] {
			rows *= c.usual
		}
	}
	var p plan
	for i, constraint := range info.Constraints {
		if constraint.Column < 0 || constraint.Op != vtab.OpEQ && constraint.Op != vtab.OpIS {
			continue
		}
		switch c := &columns[constraint.Column]; {
		case !c.isLabel(): // a constant is always usable, so one that is not comes from a join
			t.declined = t.declined || t.view.twin && !constraint.Usable
		case t.outline.uniform[c.part][c.slot]:
		case constraint.Usable && !slices.Contains(p.given, c):
			info.Constraints[i].ArgIndex, p.given = len(p.given), append(p.given, c)
			rows /= c.usual
		}
	}
	if t.declined {
		return errNeedsStored
	}
	info.OrderByConsumed = p.orderBy(info.OrderBy, columns)
	const costOfAPass = 5
	info.EstimatedRows, info.EstimatedCost = int64(max(rows, 1)), costOfAPass+rows
	info.IdxNum, t.plans = int64(len(t.plans)), append(t.plans, p)
	return nil
}

// orderBy takes on an order if it is by labels alone.
func (p *plan) orderBy(order []vtab.OrderBy, columns []column) bool {
	if slices.ContainsFunc(order, func(o vtab.OrderBy) bool { return o.Column < 0 || !columns[o.Column].isLabel() }) {
		return false
	}
	for i, o := range order {
		c := &columns[o.Column]
		p.order = append(p.order, term{c, o.Desc})
		for l := c.level(); l < levels; l++ {
			if p.settled[l] == i {
				p.settled[l]++
			}
		}
	}
	return len(order) > 0
}

// ordersBy reports whether the order reads a label of the place.
func (p *plan) ordersBy(slot int) bool {
	return slices.ContainsFunc(p.order, func(t term) bool { return t.part == placeKey && t.slot == slot })
}
