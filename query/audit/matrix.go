package audit

import (
	"sync"

	"ceteris/query/grid"
	"ceteris/store/record"
)

// audited is unexported so that no other package can fill the field that embeds it.
type audited = grid.Grid

// Matrix is a grid in which the audit found nothing: splits by cells, with every compared cell present.
type Matrix struct {
	*audited
	Units string // of the scores; "" if unknown
	Drop  Unit   // what a row leaves out for a gap; "" if there can be none
	// Columns go with Cells.
	Columns []Column
}

// Column is a cell with a value on every split.
type Column struct {
	*grid.Cell
	Scores []float64 // NaN in a gap
	Gaps   bool      // only if gaps were allowed
	tally  func() Tally
}

func newMatrix(g *grid.Grid, drop Unit) *Matrix {
	m := &Matrix{audited: g, Units: Units(g), Drop: drop, Columns: make([]Column, len(g.Cells))}
	for i, c := range g.Cells {
		column := &m.Columns[i]
		column.Cell, column.Scores = c, g.Dense(c)
		column.Gaps = drop != "" && (len(c.At) < len(g.Splits) || Failures(c) > 0)
		switch previous := m.Columns[max(0, i-1)]; {
		case c.Evidence == nil && len(g.Memberships) == 0: // nothing is recorded about the cases
		case i > 0 && previous.tally != nil && len(g.Memberships) == 0 && !column.Gaps && !previous.Gaps && sameList(c.Evidence, previous.Evidence):
			column.tally = previous.tally
		default:
			column.tally = sync.OnceValue(func() Tally { return TallyOf(g, c) })
		}
	}
	return m
}

func sameList(a, b []int32) bool { return len(a) > 0 && len(a) == len(b) && &a[0] == &b[0] }

// Column finds a model's column.
func (m *Matrix) Column(model record.Model) *Column { return &m.Columns[m.Index(model)] }

// CasesOf says how well some columns show that they were evaluated on the same cases.
func CasesOf(columns []*Column) Cases {
	var total Tally
	for _, c := range columns {
		if c.tally == nil {
			if total.results += len(c.At); c.Gaps {
				total.results -= Failures(c.Cell)
			}
			continue
		}
		t := c.tally()
		t.held = nil
		total.Add(t)
	}
	return total.Cases()
}
