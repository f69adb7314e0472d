// Package tables sets results out as tables for people.
package tables

import (
	"slices"
	"strings"

	"ceteris/cmd/internal/list"
	"ceteris/cmd/internal/present/phrase"
	"ceteris/cmd/internal/render"
	"ceteris/query"
)

type (
	cell        = query.CellSummary
	estimate    = query.Estimate
	overallTest = query.OverallTest
)

// Column is one column of a table for people.
type Column[T any] struct {
	render.Column
	cell func(T) render.Cell
}

// Label is a column of text.
func Label[T any](head string, text func(T) string) Column[T] {
	return Column[T]{render.Column{Head: head}, func(row T) render.Cell { return render.Cell{Text: text(row)} }}
}

func number[T any](head string, text func(T) string) Column[T] {
	c := Label(head, text)
	c.Numeric = true
	return c
}

// Layout says how to tabulate rows of one type.
type Layout[T any] struct {
	Columns []Column[T]
	group   func(T) string   // optional
	notes   func(T) []string // optional
}

// Table leaves out the columns in which every cell is empty.
func (l Layout[T]) Table(title, subtitle string, rows []T) render.Table {
	t := render.Table{Title: title, Subtitle: subtitle, Rows: make([]render.Row, len(rows))}
	for _, c := range l.Columns {
		cells := list.Map(rows, c.cell)
		if !slices.ContainsFunc(cells, func(cell render.Cell) bool { return cell.Text != "" }) {
			continue
		}
		t.Columns = append(t.Columns, c.Column)
		for i, cell := range cells {
			t.Rows[i].Cells = append(t.Rows[i].Cells, cell)
		}
	}
	brief := adviseOnce()
	for i, row := range rows {
		if l.group != nil {
			t.Rows[i].Group = l.group(row)
		}
		if l.notes != nil {
			t.Rows[i].Notes = list.Map(l.notes(row), brief)
		}
	}
	return t
}

// adviseOnce drops a note's last sentence where a different note has already ended with it.
func adviseOnce() func(note string) string {
	firstWith := map[string]string{}
	return func(note string) string {
		end := strings.LastIndex(note, ". ") + 1
		if first, seen := firstWith[note[end:]]; !seen {
			firstWith[note[end:]] = note
		} else if first != note && end > 0 {
			return note[:end]
		}
		return note
	}
}

// byCondition shows each row's condition: as a heading over its rows or, where every condition has
// a single row, as a column to a factor. With no factors given, it shows nothing.
func (l Layout[T]) byCondition(factors []string, rows []T, group func(T) query.Group) Layout[T] {
	if len(factors) == 0 {
		return l
	}
	_, sameUnits := list.Shared(rows, func(row T) string { return group(row).Units })
	heading := func(row T) string {
		g := group(row)
		if sameUnits || g.Units == "" {
			return phrase.ConditionName(g.Condition)
		}
		return phrase.ConditionName(g.Condition) + " (in " + g.Units + ")"
	}
	if sameUnits && len(rows) > 1 && len(list.Distinct(rows, heading)) == len(rows) {
		l.Columns = append(list.Map(factors, func(factor string) Column[T] {
			return Label(factor, func(row T) string { return group(row).Condition.Value(factor) })
		}), l.Columns...)
	} else {
		l.group = heading
	}
	return l
}

func roleColumns[T any](roles []phrase.Role[T]) []Column[T] {
	return list.Map(roles, func(r phrase.Role[T]) Column[T] { return Label(r.Head, r.Of) })
}

// varying is a column that is left out when its rows all agree, since the caption then says it.
func varying[T any](rows []T, c Column[T]) []Column[T] {
	_, same := list.Shared(rows, c.cell)
	return list.When(!same, c)
}

// VerdictCell writes a verdict in its tone.
func VerdictCell(v query.Verdict) render.Cell {
	switch v {
	case query.Better, query.Equivalent:
		return render.Cell{Text: string(v), Tone: render.Good}
	case query.NonInferior:
		return render.Cell{Text: "non-inferior", Tone: render.Good}
	case query.Worse, query.ExceedsMargin:
		return render.Cell{Text: strings.ReplaceAll(string(v), "_", " "), Tone: render.Bad}
	case query.Differs:
		return render.Cell{Text: string(v), Tone: render.Notable}
	}
	return render.Cell{Text: strings.ReplaceAll(string(v), "_", " "), Tone: render.Quiet}
}
