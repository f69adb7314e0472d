package binding

import (
	"cmp"
	"slices"

	"ceteris/store/advice"
	"ceteris/store/input/internal/field"
	"ceteris/store/input/internal/list"
	"ceteris/store/input/mapping"
	"ceteris/store/record"
)

// reshape adds the steps in their documented order, so that each sees the columns of those before it.
func (f *Frame) reshape(scope *mapping.Scope) error {
	melt := func() error { return f.melt(scope) }
	for _, stage := range []func() error{f.unnest, f.set, f.capture, melt, f.lookup, f.relabel, f.where} {
		if err := stage(); err != nil {
			return err
		}
	}
	return nil
}

// unnest only takes note, since package table has done it.
func (f *Frame) unnest() error {
	done := list.Each(f.Header.Unnested, record.Name)
	for _, name := range f.Rules.Source.Unnest {
		rule := mapping.Rule{Setting: advice.Unnest.To(name), Column: name}
		if slices.Contains(done, record.Name(name)) {
			f.Applied = append(f.Applied, rule.Setting)
		} else if !f.Rules.IsOptional(name) {
			f.Missed = append(f.Missed, Miss{Setting: rule.Setting, Why: f.noColumn(rule)})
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
		i, err := f.demand(p.Rule)
		if err != nil {
			return err
		}
		if i < 0 {
			continue
		}
		// A group named after its own column replaces it.
		from, names := f.Columns[i], groupNames(p)
		if slices.Contains(list.Each(names, record.Name), from.Folded) {
			f.Columns = slices.Delete(f.Columns, i, i+1)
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

// change is what a label becomes.
type change struct {
	to    string
	watch int
}

// rename is a label of a role, however the columns make it up.
type rename struct{ role, from string }

// Renamed is a role's label, after the rules that name the role where no column has its name.
func (f *Frame) Renamed(row *Row, role, label string) string {
	c, renamed := f.renames[rename{role, label}]
	if !renamed {
		return label
	}
	row.matched[c.watch] = true
	return c.to
}

func (f *Frame) relabel() error {
	changes := map[int]map[string]change{}
	f.renames = map[rename]change{}
	for _, r := range f.Rules.Relabel {
		if role := record.Name(r.Column); slices.Contains(record.Roles, role) && indexOf(f.Columns, role) < 0 {
			f.renames[rename{role, r.From}] = change{to: cmp.Or(r.To, r.From), watch: f.watch(r.Rule)}
			f.Applied = append(f.Applied, r.Setting)
			continue
		}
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
		if _, isWatched := changes[i][r.To]; !isWatched { // a file that has the new label may not need the rule
			changes[i][r.To] = change{to: r.To, watch: f.watch(mapping.Rule{Setting: r.Kept()})}
		}
	}
	return nil
}

// where keeps a row that passes every != test, and one = test on each column that has any.
func (f *Frame) where() error {
	var clauses [][]Check
	for _, t := range f.Rules.Where {
		slot, err := f.testedSlot(t, f.demand)
		if err != nil {
			return err
		}
		if slot < 0 {
			continue
		}
		check := f.newCheck(t, slot)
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
