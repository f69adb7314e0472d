package present

import (
	"slices"
	"strings"

	"ceteris/cmd/internal/render"
	"ceteris/query"
	"ceteris/store/record"
)

// column is one column of a table for people.
type column[T any] struct {
	render.Column
	cell func(T) render.Cell
}

func label[T any](head string, text func(T) string) column[T] {
	return column[T]{render.Column{Head: head}, func(row T) render.Cell { return render.Cell{Text: text(row)} }}
}

func number[T any](head string, text func(T) string) column[T] {
	c := label(head, text)
	c.Numeric = true
	return c
}

// layout says how to tabulate rows of one type.
type layout[T any] struct {
	columns []column[T]
	group   func(T) string   // optional
	notes   func(T) []string // optional
}

// table leaves out the columns in which every cell is empty.
func (l layout[T]) table(title, subtitle string, rows []T) render.Table {
	t := render.Table{Title: title, Subtitle: subtitle, Rows: make([]render.Row, len(rows))}
	for _, c := range l.columns {
		cells := mapped(rows, c.cell)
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
			t.Rows[i].Notes = mapped(l.notes(row), brief)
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
func (l layout[T]) byCondition(factors []string, rows []T, group func(T) query.Group) layout[T] {
	if len(factors) == 0 {
		return l
	}
	_, sameUnits := shared(rows, func(row T) string { return group(row).Units })
	heading := func(row T) string {
		g := group(row)
		if sameUnits || g.Units == "" {
			return conditionName(g.Condition)
		}
		return conditionName(g.Condition) + " (in " + g.Units + ")"
	}
	if sameUnits && len(rows) > 1 && len(distinct(rows, heading)) == len(rows) {
		l.columns = append(mapped(factors, func(factor string) column[T] {
			return label(factor, func(row T) string { return group(row).Condition.Value(factor) })
		}), l.columns...)
	} else {
		l.group = heading
	}
	return l
}

func conditionName(c record.Condition) string {
	if len(c) == 0 {
		return "no factors"
	}
	return c.String()
}

// role is one of the labels that name a row, such as its family.
type role[T any] struct {
	head string
	of   func(T) string
}

// modelRoles is family, strategy and noise block, less those that only ever hold their default.
func modelRoles[T any](rows []T, model func(T) record.Model) []role[T] {
	var roles []role[T]
	for _, r := range []struct {
		role[T]
		usual string
	}{
		{role[T]{string(query.Families), func(row T) string { return model(row).Family }}, record.DefaultLabel},
		{role[T]{string(query.Strategies), func(row T) string { return model(row).Strategy }}, record.DefaultLabel},
		{role[T]{noiseBlock, func(row T) string { return model(row).NoiseBlock }}, record.NoNoise},
	} {
		if value, same := shared(rows, r.of); !same || value != r.usual && value != "" {
			roles = append(roles, r.role)
		}
	}
	return roles
}

const noiseBlock = "noise block"

func roleColumns[T any](roles []role[T]) []column[T] {
	return mapped(roles, func(r role[T]) column[T] { return label(r.head, r.of) })
}

// name is a row's labels as a phrase: "tree, late, noise Z".
func name[T any](roles []role[T], row T) string {
	return joined(", ", mapped(roles, func(r role[T]) string {
		switch value := r.of(row); {
		case value == "":
			return ""
		case r.head == noiseBlock && value == record.NoNoise:
			return "no noise"
		case r.head == noiseBlock:
			return "noise " + value
		default:
			return value
		}
	})...)
}
