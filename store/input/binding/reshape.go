package binding

import (
	"slices"

	"ceteris/store/input/internal/field"
	"ceteris/store/input/internal/list"
	"ceteris/store/input/mapping"
	"ceteris/store/input/remedy"
	"ceteris/store/record"
)

// reshape adds the steps in their documented order, so that each sees the columns of those before it.
func (f *Frame) reshape() error {
	for _, stage := range []func() error{f.set, f.capture, f.melt, f.lookup, f.relabel, f.where} {
		if err := stage(); err != nil {
			return err
		}
	}
	return nil
}

func (f *Frame) set() error {
	for _, s := range f.Rules.Set {
		slots, err := f.add(s.Setting, s.Column)
		if err != nil {
			return err
		}
		f.steps = append(f.steps, func(row *Row, next func() error) func() error {
			row.Fields[slots[0]] = []byte(s.Text)
			return next
		})
	}
	return nil
}

// derive adds a step that fills slots with what compute makes of the columns in from.
func (f *Frame) derive(from []Column, slots []int, compute func(fields [][]byte) ([][]byte, error)) {
	f.steps = append(f.steps, func(row *Row, next func() error) func() error {
		fields := row.Fields
		known := field.NewMemo(func() ([][]byte, error) { return compute(fields) }, Slots(from))
		return func() error {
			id, err := known.Find(fields)
			if err != nil {
				return err
			}
			for i, slot := range slots {
				fields[slot] = known.Values[id][i]
			}
			return next()
		}
	})
}

func groupNames(patterns ...mapping.Pattern) []string {
	var names []string
	for _, p := range patterns {
		names = list.Union(names, p.SubexpNames())
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

// groups returns the text of the named groups, or nil if p does not match.
func groups(p mapping.Pattern, text string, names []string) [][]byte {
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

func (f *Frame) capture() error {
	for _, p := range f.Rules.Capture {
		from, names := Column{Name: mapping.PathColumn, Slot: f.PathSlot}, groupNames(p)
		if p.Column != mapping.PathColumn {
			i, err := f.demand(p.Rule)
			if err != nil {
				return err
			}
			if i < 0 {
				continue
			}
			// A group named after its own column replaces it.
			if from = f.Columns[i]; slices.Contains(list.Each(names, record.Name), from.Folded) {
				f.Columns = slices.Delete(f.Columns, i, i+1)
			}
		}
		slots, err := f.add(p.Setting, names...)
		if err != nil {
			return err
		}
		f.derive([]Column{from}, slots, func(fields [][]byte) ([][]byte, error) {
			text := string(field.Tidy(fields[from.Slot]))
			if found := groups(p, text, names); found != nil {
				return found, nil
			}
			return nil, field.Errorf(from.Name, "%.200q does not match %s", text, p.Setting)
		})
	}
	return nil
}

func (f *Frame) melt() error {
	var labels [][][]byte // by melted column
	f.MeltSlot = f.width
	names := groupNames(f.Rules.Melt...)
	for _, p := range f.Rules.Melt {
		before, had := len(labels), f.list()
		f.Columns = slices.DeleteFunc(f.Columns, func(c Column) bool {
			found := groups(p, c.Name, names)
			if found == nil || c.Unnamed || c.Slot > f.PathSlot {
				return false
			}
			f.Melted, labels = append(f.Melted, c), append(labels, found)
			return true
		})
		if len(labels) > before {
			f.Applied = append(f.Applied, p.Setting)
		} else if !f.Rules.IsOptional(p.Column) {
			why := remedy.Usagef("%s matches no column of %s; it has %s", p.Setting, f.Path, had)
			f.Missed = append(f.Missed, Miss{Setting: p.Setting, Why: why})
		}
	}
	if len(labels) == 0 {
		return nil
	}
	slots, err := f.add(remedy.Melt.Is(""), append(names, mapping.Value)...)
	if err != nil {
		return err
	}
	value, from := slots[len(names)], Slots(f.Melted)
	f.steps = append(f.steps, func(row *Row, next func() error) func() error {
		fields := row.Fields
		return func() error {
			for k, slot := range from {
				for i, label := range labels[k] {
					fields[slots[i]] = label
				}
				fields[value] = fields[slot]
				if err := next(); err != nil {
					return err
				}
			}
			return nil
		}
	})
	return nil
}

// MeltedFirst orders columns so that a loop over the rows melted from one can stop at MeltSlot.
func MeltedFirst(columns []Column) []Column {
	return slices.SortedFunc(slices.Values(columns), func(a, b Column) int { return b.Slot - a.Slot })
}

func (f *Frame) relabel() error {
	type change struct {
		to    string
		watch int
	}
	changes := map[int]map[string]change{}
	for _, r := range f.Rules.Relabel {
		i, err := f.offer(r.Rule)
		if err != nil {
			return err
		}
		if i < 0 {
			continue
		}
		if changes[i] == nil {
			byLabel, from, to := map[string]change{}, f.Columns[i].Slot, f.newSlot()
			changes[i], f.Columns[i].Slot = byLabel, to
			f.steps = append(f.steps, func(row *Row, next func() error) func() error {
				var label []byte
				fields := row.Fields
				return func() error {
					fields[to] = fields[from]
					if c, ok := byLabel[string(field.Tidy(fields[from]))]; ok {
						label = append(label[:0], c.to...)
						fields[to], row.matched[c.watch] = label, true
					}
					return next()
				}
			})
		}
		changes[i][r.From] = change{to: r.To, watch: f.watch(r.Rule)}
	}
	return nil
}

// where keeps a row that passes every != test, and one = test on each column that has any.
func (f *Frame) where() error {
	var clauses [][]Check
	for _, t := range f.Rules.Where {
		i, err := f.demand(t.Rule)
		if err != nil {
			return err
		}
		if i < 0 {
			continue
		}
		check := f.newCheck(t, f.Columns[i].Slot)
		at := slices.IndexFunc(clauses, func(c []Check) bool { return c[0].slot == check.slot && !c[0].test.Negated })
		if at >= 0 && !t.Negated {
			clauses[at] = append(clauses[at], check)
		} else {
			clauses = append(clauses, []Check{check})
		}
	}
	for _, clause := range clauses {
		f.steps = append(f.steps, func(row *Row, next func() error) func() error {
			return func() error {
				if row.AnyHolds(clause) {
					return next()
				}
				return nil
			}
		})
	}
	return nil
}
