package binding

import (
	"regexp"
	"slices"

	"ceteris/store/advice"
	"ceteris/store/input/internal/list"
	"ceteris/store/input/mapping"
	"ceteris/store/input/table"
	"ceteris/store/record"
)

func (f *Frame) melt(scope *mapping.Scope) error {
	var labels [][][]byte // by melted column
	f.MeltSlot = f.width
	names := groupNames(f.Rules.Melt...)
	for _, p := range f.Rules.Melt {
		before, had, labelling := len(labels), f.list(), f.labelling(p, scope)
		var spared []string
		f.Columns = slices.DeleteFunc(f.Columns, func(c Column) bool {
			found := groups(p, c.Name, names)
			if found == nil && f.Rules.IsOptional(p.Column) && slices.Equal(names, []string{mapping.Metric}) &&
				scope.IsMetric(c.Name) {
				found = [][]byte{[]byte(c.Name)} // such a pattern only adds to the columns that are metrics by name
			}
			if found == nil || c.Unnamed {
				return false
			}
			if f.IsPartition(c) || labelling[c.Folded] {
				spared = append(spared, c.Name)
				return false
			}
			f.Melted, labels = append(f.Melted, c), append(labels, found)
			return true
		})
		if len(labels) > before {
			f.Applied = append(f.Applied, p.Setting)
		} else if !f.Rules.IsOptional(p.Column) {
			why := advice.Usagef("%s matches no column of %s; it has %s", p.Setting, f.Path, had)
			if spared != nil {
				why = advice.Usagef("%s matches only %s in %s, and never melts a key, a factor or a column that "+
					"another flag names", p.Setting, record.List(spared, 10), f.Path)
			}
			f.Missed = append(f.Missed, Miss{Setting: p.Setting, Why: why})
		}
	}
	if len(labels) == 0 {
		return nil
	}
	slots, err := f.add(advice.Melt.To(), append(names, mapping.Value)...)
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

// labelling is the folded names of the columns that say which result a row is. No pattern takes them for results.
func (f *Frame) labelling(melt mapping.Pattern, scope *mapping.Scope) map[string]bool {
	r := f.Rules
	names := slices.Concat(mapping.KeyRoles,
		[]string{"fold", mapping.Metric, mapping.ConditionColumn, table.ItemColumn},
		list.SortedKeys(scope.Factors), scope.Planned, scope.Held, scope.Known.Held)
	for _, p := range slices.Concat(r.Set, r.Roles, r.Fallback) {
		names = append(names, p.Column)
	}
	for _, t := range slices.Concat(r.Where, r.Failed) {
		// A column of results may be tested too: for its gaps, or when the pattern spells out its name.
		if !t.IsForBlanks() && !spellsOut(melt, t.Column) {
			names = append(names, t.Column)
		}
	}
	for _, l := range r.Lookup {
		names = append(names, l.Columns...)
	}
	for _, p := range r.Capture {
		if !slices.Contains(p.SubexpNames(), p.Column) {
			names = append(names, p.Column)
		}
	}
	names = append(names, r.Source.DropColumn...)
	set := map[string]bool{}
	for _, name := range names {
		set[record.Name(name)] = record.Name(name) != mapping.Value
	}
	return set
}

func spellsOut(p mapping.Pattern, column string) bool {
	name := regexp.MustCompile(`(?i)(^|[^\w<\\])` + regexp.QuoteMeta(regexp.QuoteMeta(column)) + `($|[^\w>])`)
	return name.MatchString(p.String())
}

// MeltedFirst orders columns so that a loop over the rows melted from one can stop at MeltSlot.
func MeltedFirst(columns []Column) []Column {
	return slices.SortedFunc(slices.Values(columns), func(a, b Column) int { return b.Slot - a.Slot })
}
