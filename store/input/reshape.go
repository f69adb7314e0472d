package input

import (
	"slices"

	"ceteris/store/record"
)

// This file has the stages of reshaping, but for --lookup.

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
			if from = f.columns[i]; slices.Contains(each(names, record.Name), from.folded) {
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
	f.meltSlot = f.width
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

// meltedFirst orders columns so that a loop over the rows melted from one can stop at meltSlot.
func meltedFirst(columns []column) []column {
	return slices.SortedFunc(slices.Values(columns), func(a, b column) int { return b.slot - a.slot })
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
