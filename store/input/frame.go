package input

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ceteris/store/record"
)

// pathColumn stands for the file's path in --capture.
const pathColumn = "@path"

// column is a field of every row.
type column struct {
	name    string
	folded  string
	slot    int
	unnamed bool
}

// step makes one worker's function for a stage of reshaping. That function changes the row in
// place and calls next for each row that results.
type step func(row [][]byte, next func() error) func() error

// frame is the columns of a table as the rules reshape it. A row's slots start with the file's own
// fields, and each stage adds its own, so no stage overwrites what an earlier one will read again.
type frame struct {
	path     string // of the first file with this header, for messages
	rules    *rules
	columns  []column
	width    int // slots in a row
	pathSlot int
	steps    []step
	melted   int   // columns
	meltSlot int   // slots before it are the same in all rows that one row melts into
	missed   error // the first flag whose column is not here, though it may be in another file
}

func newFrame(path string, header []string, r *rules) (*frame, error) {
	f := &frame{path: path, rules: r, pathSlot: len(header), width: len(header) + 1}
	for slot, name := range header {
		c := column{name: name, slot: slot, unnamed: isUnnamed(name, slot)}
		if name == "" {
			c.name = "column_" + strconv.Itoa(slot+1)
		}
		c.folded = record.Name(c.name)
		f.columns = append(f.columns, c)
	}
	for _, stage := range []func() error{f.set, f.capture, f.melt, f.lookup, f.relabel, f.where} {
		if err := stage(); err != nil {
			return f, err
		}
	}
	return f, nil
}

// isUnnamed also knows the names that pandas and readr give to row names.
func isUnnamed(name string, slot int) bool {
	return name == "" || name == "__index_level_0__" || slot == 0 && (name == "Unnamed: 0" || name == "...1")
}

// find returns the index of the named column, or -1. An exact name wins over a like one.
func (f *frame) find(name string) (int, error) {
	var like, exact []int
	folded := record.Name(name)
	for i, c := range f.columns {
		if c.folded == folded {
			if like = append(like, i); c.name == name {
				exact = append(exact, i)
			}
		}
	}
	switch {
	case len(like) == 0:
		return -1, nil
	case len(like) == 1:
		return like[0], nil
	case len(exact) == 1:
		return exact[0], nil
	}
	return -1, f.namedTwice(name)
}

func (f *frame) namedTwice(name string) error {
	return fmt.Errorf("%s: more than one column is named %s; rename or remove all but one", f.path, name)
}

// offer returns the index of the rule's column, or -1 if this file lacks it, which is an error
// only if every file does.
func (f *frame) offer(r rule) (int, error) {
	i, err := f.find(r.column)
	if i >= 0 {
		r.applied = true
	} else if !f.isOptional(r.column) {
		f.miss(r, f.noColumn(r))
	}
	return i, err
}

func (f *frame) miss(r rule, why error) {
	if r.missed == nil {
		r.missed = why
	}
	if f.missed == nil && !r.applied {
		f.missed = why
	}
}

// demand is offer for a rule that every file must suit, unless its column is optional.
func (f *frame) demand(r rule) (int, error) {
	i, err := f.offer(r)
	if err == nil && i < 0 && !f.isOptional(r.column) {
		err = f.noColumn(r)
	}
	return i, err
}

func (f *frame) isOptional(name string) bool {
	return slices.Contains(f.rules.optional, record.Name(name))
}

func (f *frame) noColumn(r rule) error {
	hint := ""
	if strings.Contains(r.column, ",") {
		hint = ". To name several columns, repeat the flag"
	}
	return record.Usagef("%s: %s has no column %s; it has %s%s", r.flag, f.path, r.column, f.list(), hint)
}

func (f *frame) list() string { return listColumns(f.columns) }

func listColumns(columns []column) string {
	named := slices.DeleteFunc(slices.Clone(columns), func(c column) bool { return c.unnamed })
	return record.List(each(named, func(c column) string { return c.name }), 40)
}

func (f *frame) newSlot() int {
	f.width++
	return f.width - 1
}

// add makes a column for flag.
func (f *frame) add(name, flag string) (slot int, err error) {
	if i, err := f.find(name); i >= 0 || err != nil {
		return 0, record.Usagef("%s: %s already has a column %s; give the new one another name, and a role with --map", flag, f.path, name)
	}
	slot = f.newSlot()
	f.columns = append(f.columns, column{name: name, folded: record.Name(name), slot: slot})
	return slot, nil
}
