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
	return record.Usagef("%s: %s has no column %s; it has %s", r.flag, f.path, r.column, f.list())
}

func (f *frame) list() string { return listColumns(f.columns) }

func listColumns(columns []column) string {
	named := slices.DeleteFunc(slices.Clone(columns), func(c column) bool { return c.unnamed })
	return record.List(namesOf(named, func(c column) string { return c.name }), 40)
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

func (f *frame) set() error {
	for _, s := range f.rules.set {
		slot, err := f.add(s.column, s.flag)
		if err != nil {
			return err
		}
		f.steps = append(f.steps, func(row [][]byte, next func() error) func() error {
			row[slot] = []byte(s.text)
			return next
		})
	}
	return nil
}

// derive adds a step that fills slots with what compute makes of the columns in from.
func (f *frame) derive(from []column, slots []int, compute func(row [][]byte) ([][]byte, error)) {
	f.steps = append(f.steps, func(row [][]byte, next func() error) func() error {
		known := newMemo(func() ([][]byte, error) { return compute(row) }, from)
		return func() error {
			id, err := known.find(row)
			if err != nil {
				return err
			}
			for i, slot := range slots {
				row[slot] = known.values[id][i]
			}
			return next()
		}
	})
}

func groupNames(patterns ...pattern) []string {
	var names []string
	for _, p := range patterns {
		names = join(names, p.SubexpNames())
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// groups returns the text of the named groups, or nil if p does not match.
func (p pattern) groups(text string, names []string) [][]byte {
	match := p.FindStringSubmatch(text)
	if match == nil {
		return nil
	}
	fields := make([][]byte, len(names))
	for i, name := range p.SubexpNames() {
		if at := slices.Index(names, name); at >= 0 && match[i] != "" {
			fields[at] = []byte(match[i])
		}
	}
	return fields
}

func (f *frame) addAll(names []string, flag string) (slots []int, err error) {
	slots = make([]int, len(names))
	for i, name := range names {
		if slots[i], err = f.add(name, flag); err != nil {
			return nil, err
		}
	}
	return slots, nil
}

func (f *frame) capture() error {
	for _, p := range f.rules.capture {
		from, names := column{name: pathColumn, slot: f.pathSlot}, groupNames(p)
		if p.column != pathColumn {
			i, err := f.demand(p.rule)
			if err != nil {
				return err
			}
			if i < 0 {
				continue
			}
			// A group named after its own column replaces it.
			if from = f.columns[i]; slices.Contains(namesOf(names, record.Name), from.folded) {
				f.columns = slices.Delete(f.columns, i, i+1)
			}
		}
		slots, err := f.addAll(names, p.flag)
		if err != nil {
			return err
		}
		f.derive([]column{from}, slots, func(row [][]byte) ([][]byte, error) {
			text := string(tidy(row[from.slot]))
			if fields := p.groups(text, names); fields != nil {
				return fields, nil
			}
			return nil, from.errorf("%.200q does not match %s", text, p.flag)
		})
	}
	return nil
}

func (f *frame) melt() error {
	type melted struct {
		slot   int
		groups [][]byte
	}
	var parts []melted
	names := groupNames(f.rules.melt...)
	for _, p := range f.rules.melt {
		before, had := len(parts), f.list()
		f.columns = slices.DeleteFunc(f.columns, func(c column) bool {
			groups := p.groups(c.name, names)
			if groups == nil || c.unnamed || c.slot > f.pathSlot {
				return false
			}
			parts = append(parts, melted{slot: c.slot, groups: groups})
			return true
		})
		if len(parts) > before {
			p.applied = true
		} else if !f.isOptional(p.column) {
			f.miss(p.rule, record.Usagef("%s matches no column of %s; it has %s", p.flag, f.path, had))
		}
	}
	if f.melted = len(parts); f.melted == 0 {
		return nil
	}
	slots, err := f.addAll(append(names, roleValue), "--melt")
	if err != nil {
		return err
	}
	value := slots[len(names)]
	f.steps = append(f.steps, func(row [][]byte, next func() error) func() error {
		return func() error {
			for _, part := range parts {
				for i, group := range part.groups {
					row[slots[i]] = group
				}
				row[value] = row[part.slot]
				if err := next(); err != nil {
					return err
				}
			}
			return nil
		}
	})
	return nil
}

func (f *frame) relabel() error {
	changes := map[int]map[string]relabel{}
	for _, r := range f.rules.relabel {
		i, err := f.offer(r.rule)
		if err != nil {
			return err
		}
		if i < 0 {
			continue
		}
		if changes[i] == nil {
			byLabel, from, to := map[string]relabel{}, f.columns[i].slot, f.newSlot()
			changes[i], f.columns[i].slot = byLabel, to
			f.steps = append(f.steps, func(row [][]byte, next func() error) func() error {
				var label []byte
				return func() error {
					row[to] = row[from]
					if change, ok := byLabel[string(tidy(row[from]))]; ok {
						change.match()
						label = append(label[:0], change.to...)
						row[to] = label
					}
					return next()
				}
			})
		}
		changes[i][r.from] = r
	}
	return nil
}

// where keeps a row that passes every != test, and one = test on each column that has any.
func (f *frame) where() error {
	var clauses [][]test
	for _, t := range f.rules.where {
		i, err := f.demand(t.rule)
		if err != nil {
			return err
		}
		if i < 0 {
			continue
		}
		t.slot = f.columns[i].slot
		if at := slices.IndexFunc(clauses, func(c []test) bool { return c[0].slot == t.slot && !c[0].negated }); at >= 0 && !t.negated {
			clauses[at] = append(clauses[at], t)
		} else {
			clauses = append(clauses, []test{t})
		}
	}
	for _, clause := range clauses {
		f.steps = append(f.steps, func(row [][]byte, next func() error) func() error {
			return func() error {
				if anyHolds(clause, row) {
					return next()
				}
				return nil
			}
		})
	}
	return nil
}

func anyHolds(tests []test, row [][]byte) bool {
	for i := range tests {
		if tests[i].holds(row[tests[i].slot]) {
			return true
		}
	}
	return false
}

// describeFields writes some fields of a row as name=value.
func describeFields(columns []column, row [][]byte) string {
	return strings.Join(namesOf(columns, func(c column) string { return fmt.Sprintf("%s=%.100s", c.name, tidy(row[c.slot])) }), ", ")
}
