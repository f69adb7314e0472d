package audit

import (
	"math"
	"slices"
	"sync"

	"ceteris/query/grid"
	"ceteris/store/record"
)

// audited is unexported so that no other package can fill the field that embeds it.
type audited = grid.Grid

// Matrix is a grid in which the audit found nothing: splits by cells, with every compared cell present.
type Matrix struct {
	*audited
	Units     string // of the scores; "" if unknown
	Drop      Unit   // what a row leaves out for a gap; "" if there can be none
	OwnSplits bool
	// Predicted is the fits behind the scores, if Drop is TestCases.
	Predicted *grid.Predicted
	// SharedCases is set on a matrix that OnCases made.
	SharedCases bool
	// Columns go with Cells.
	Columns []Column
}

// Column is a cell with a value on every split.
type Column struct {
	*grid.Cell
	Index int // among the matrix's columns
	// Scores has NaN in a gap. If cells have their own splits, it is as Grid.Filled gives it.
	Scores []float64
	// Observed is the scores that were stored: without those that a fallback gave, or that fill others' splits.
	Observed []float64
	Gaps     bool // only if gaps were allowed
	tally    func() Tally
}

func newMatrix(g *grid.Grid, options Options, predicted *grid.Predicted) *Matrix {
	m := &Matrix{
		audited: g, Units: Units(g), Drop: options.Drop, OwnSplits: options.OwnSplits, Predicted: predicted,
		Columns: make([]Column, len(g.Cells)),
	}
	for i, c := range g.Cells {
		column := &m.Columns[i]
		column.Cell, column.Index, column.Scores = c, i, g.Dense(c)
		if column.Observed = column.Scores; c.Substituted != nil {
			column.Observed = slices.Clone(column.Scores)
			for _, split := range c.Substituted {
				column.Observed[split] = math.NaN()
			}
		}
		if m.OwnSplits {
			column.Scores = g.Filled(c)
		}
		column.Gaps = m.Drop != "" && slices.ContainsFunc(column.Scores, math.IsNaN)
		switch previous := m.Columns[max(0, i-1)]; {
		case c.Evidence == nil && len(g.Memberships) == 0: // nothing is recorded about the cases
		case i > 0 && previous.tally != nil && len(g.Memberships) == 0 && !column.Gaps && !previous.Gaps &&
			c.SharesEvidence(previous.Cell):
			column.tally = previous.tally
		default:
			column.tally = sync.OnceValue(func() Tally { return TallyOf(g, c) })
		}
	}
	return m
}

// Column finds a model's column.
func (m *Matrix) Column(model record.Model) *Column { return &m.Columns[m.Index(model)] }

// Rivals visits each other strategy that was read in a column's family and noise block, and its observed scores.
func (m *Matrix) Rivals(of *Column, visit func(strategy string, scores []float64)) {
	for list, cells := range [][]*grid.Cell{m.Cells, m.Beside} {
		for i := firstOfFamily(cells, of.Family); i < len(cells) && cells[i].Family == of.Family; i++ {
			switch c := cells[i]; {
			case c.NoiseBlock != of.NoiseBlock || c.Strategy == of.Strategy:
			case list == 0:
				visit(c.Strategy, m.Columns[i].Observed)
			default:
				visit(c.Strategy, m.Dense(c))
			}
		}
	}
}

// firstOfFamily finds where a family starts among sorted cells. Ordering labels costs as much as testing dozens for
// equality.
func firstOfFamily(cells []*grid.Cell, family string) int {
	if len(cells) <= 64 {
		return max(0, slices.IndexFunc(cells, func(c *grid.Cell) bool { return c.Family == family }))
	}
	i, _ := slices.BinarySearchFunc(cells, family, func(c *grid.Cell, family string) int {
		return record.Compare(c.Family, family)
	})
	return i
}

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
