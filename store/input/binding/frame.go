package binding

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ceteris/store/advice"
	"ceteris/store/input/internal/list"
	"ceteris/store/input/mapping"
	"ceteris/store/input/table"
	"ceteris/store/record"
)

// Column is a field of every row.
type Column struct {
	Name    string
	Folded  string
	Slot    int
	Unnamed bool
}

// Header is what a file shows before its rows.
type Header struct {
	table.Header
	Path       string   // for messages
	Partitions []string // the columns that the names of its folders give, whose fields follow the file's own
}

// Names lists the file's own columns, and then its partitions.
func (h Header) Names() []string { return slices.Concat(h.Columns, h.Partitions) }

// Slots lists where a row keeps some columns.
func Slots(columns ...[]Column) []int {
	return list.Each(slices.Concat(columns...), func(c Column) int { return c.Slot })
}

// Frame is the columns of a table as the rules reshape it. A row's slots start with the file's own
// fields, and each stage adds its own, so no stage overwrites what an earlier one will read again.
type Frame struct {
	Header       Header // of the first file that has it
	Path         string
	Rules        *mapping.Rules
	DecimalComma bool

	Columns []Column
	// The slots of the columns that no file holds. The last two are -1 unless a rule uses them.
	PathSlot, RowSlot, LineSlot int
	Melted                      []Column // the columns that were turned into rows
	MeltSlot                    int      // slots before it are the same in all rows that one row melts into

	Applied []advice.Choice // the rules whose columns are here
	Missed  []Miss          // those whose columns are not, though they may be in another file

	width    int // slots in a row
	steps    []step
	joinedOn []Column        // by a lookup table
	watched  []advice.Choice // the rules that look for some text in each row
	renames  map[rename]change
}

// Miss is a rule that does not suit a table.
type Miss struct {
	Setting advice.Choice
	Why     error
}

func newFrame(h Header, r *mapping.Rules) Frame {
	n := len(h.Columns) + len(h.Partitions)
	f := Frame{
		Header: h, Path: h.Path, Rules: r, DecimalComma: h.DecimalComma, PathSlot: n, RowSlot: -1, LineSlot: -1,
		width: n + 1,
	}
	for slot, name := range h.Names() {
		c := Column{Name: cmp.Or(name, "column_"+strconv.Itoa(slot+1)), Slot: slot, Unnamed: isUnnamed(name, slot)}
		c.Folded = record.Name(c.Name)
		f.Columns = append(f.Columns, c)
	}
	return f
}

// isUnnamed also knows the names that pandas and readr give to row names.
func isUnnamed(name string, slot int) bool {
	return name == "" || name == "__index_level_0__" || slot == 0 && (name == "Unnamed: 0" || name == "...1")
}

// find returns the index of the named column, or -1. An exact name wins over a like one.
func (f *Frame) find(name string) (int, error) {
	var like, exact []int
	folded := record.Name(name)
	for i, c := range f.Columns {
		if c.Folded == folded {
			if like = append(like, i); c.Name == name {
				exact = append(exact, i)
			}
		}
	}
	switch {
	case len(like) == 0:
		return f.addImplied(name), nil
	case len(like) == 1:
		return like[0], nil
	case len(exact) == 1:
		return exact[0], nil
	}
	return -1, f.namedTwice(name)
}

// addImplied adds a column that every table has without holding it, or returns -1 if there is none by that name.
func (f *Frame) addImplied(name string) int {
	c := Column{Name: name, Folded: name, Slot: f.PathSlot, Unnamed: true}
	switch name {
	case mapping.PathColumn:
	case mapping.RowColumn:
		f.RowSlot = f.newSlot()
		c.Slot = f.RowSlot
	case mapping.LineColumn:
		f.LineSlot = f.newSlot()
		c.Slot = f.LineSlot
	default:
		return -1
	}
	f.Columns = append(f.Columns, c)
	return len(f.Columns) - 1
}

func (c Column) isImplied() bool { return c.Unnamed && strings.HasPrefix(c.Name, "@") }

// IsPartition is true of a column that the names of folders give.
func (f *Frame) IsPartition(c Column) bool {
	return len(f.Header.Columns) <= c.Slot && c.Slot < f.PathSlot
}

func (f *Frame) namedTwice(name string) error {
	return fmt.Errorf("%s: more than one column is named %s; rename or remove all but one", f.Path, name)
}

// offer returns the index of the rule's column, or -1 if this file lacks it, which is an error
// only if every file does.
func (f *Frame) offer(r mapping.Rule) (int, error) {
	i, err := f.find(r.Column)
	if i >= 0 {
		f.Applied = append(f.Applied, r.Setting)
	} else if !f.Rules.IsOptional(r.Column) {
		f.Missed = append(f.Missed, Miss{Setting: r.Setting, Why: f.noColumn(r)})
	}
	return i, err
}

// testedSlot finds the field that a test reads, or -1. A test on a melted column holds for all of the file's row.
func (f *Frame) testedSlot(t mapping.Test, find func(mapping.Rule) (int, error)) (int, error) {
	if i := indexOf(f.Melted, t.Column); i >= 0 && indexOf(f.Columns, t.Column) < 0 {
		f.Applied = append(f.Applied, t.Setting)
		return f.Melted[i].Slot, nil
	}
	i, err := find(t.Rule)
	if i < 0 {
		return i, err
	}
	return f.Columns[i].Slot, err
}

// demand is offer for a rule that every file must suit, unless its column is optional.
func (f *Frame) demand(r mapping.Rule) (int, error) {
	i, err := f.offer(r)
	if err == nil && i < 0 && !f.Rules.IsOptional(r.Column) {
		err = f.noColumn(r)
	}
	return i, err
}

func (f *Frame) noColumn(r mapping.Rule) error {
	hint := f.UnnestHint(".\n")
	if strings.Contains(r.Column, ",") {
		hint = advice.Textf(". To name several columns, repeat the flag")
	}
	return advice.Usagef("%s: %s has no column %s; it has %s%s", r.Setting, f.Path, r.Column, f.list(), hint)
}

// UnnestHint says how to reach results that may lie within lists, after some text. It is empty if there are no lists.
func (f *Frame) UnnestHint(after string) advice.Text {
	const mostShown = 3
	lists := f.Header.Lists[:min(len(f.Header.Lists), mostShown)]
	if len(lists) == 0 {
		return advice.Text{}
	}
	flags := list.Each(lists, func(name string) advice.Text { return advice.Textf("%s", advice.Unnest.To(name)) })
	return advice.Textf("%sFor results that are the items of a list: %s", after, advice.Join(flags, " or "))
}

func (f *Frame) list() string {
	return record.List(Names(list.Keep(f.Columns, func(c Column) bool { return !c.Unnamed })), 40)
}

// Names lists the names of some columns.
func Names(columns []Column) []string {
	return list.Each(columns, func(c Column) string { return c.Name })
}

func (f *Frame) newSlot() int {
	f.width++
	return f.width - 1
}

// add makes a column of each name, for a setting. It takes the place of a partition.
func (f *Frame) add(by advice.Choice, names ...string) (slots []int, err error) {
	for _, name := range names {
		f.Columns = slices.DeleteFunc(f.Columns, func(c Column) bool {
			return f.IsPartition(c) && c.Folded == record.Name(name)
		})
		if i, err := f.find(name); i >= 0 || err != nil {
			return nil, advice.Usagef("%s: %s already has a column %s; give the new one another name, "+
				"and a role with %s",
				by, f.Path, name, advice.Map)
		}
		slots = append(slots, f.newSlot())
		f.Columns = append(f.Columns, Column{Name: name, Folded: record.Name(name), Slot: f.width - 1})
	}
	return slots, nil
}
