package binding

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"sync"

	"ceteris/store/advice"
	"ceteris/store/input/internal/list"
	"ceteris/store/input/mapping"
	"ceteris/store/record"
)

// roleResolver gives the columns of a frame their roles: first as the rules say, then by their names.
type roleResolver struct {
	b      *Binding
	scope  *mapping.Scope
	absent []mapping.Pair // rules for keys whose column is not here
}

func (r *roleResolver) resolve() error {
	b := r.b
	if err := cmp.Or(r.byRules(), r.findFactors(), r.byName(mapping.KeyRoles...)); err != nil {
		return err
	}
	findValues := r.findScores
	if b.Has(mapping.Case) {
		findValues = r.findCaseValues
	}
	if err := findValues(); err != nil {
		return err
	}
	// A file that lacks a mapped key column must have the role under its own name: a default would merge rows.
	for _, m := range r.absent {
		named := len(b.Roles[m.Text]) == 1 && mapping.RoleNamed(b.Roles[m.Text][0].Name) == m.Text
		if !named && (b.Kind != Memberships || !slices.Contains(mapping.ModelRoles, m.Text)) {
			return b.noColumn(m.Rule)
		}
	}
	err := r.findFailures()
	r.findAttributes()
	return err
}

func (r *roleResolver) take(col Column, part string) {
	r.b.Parts[col.Slot] = append(r.b.Parts[col.Slot], part)
}

// free lists the columns that have no part yet.
func (r *roleResolver) free() []Column {
	return list.Keep(r.b.Columns, func(col Column) bool { return r.b.Parts[col.Slot] == nil })
}

func (r *roleResolver) assign(role string, col Column) {
	if !slices.Contains(r.b.Roles[role], col) {
		r.b.Roles[role] = append(r.b.Roles[role], col)
		r.take(col, role)
	}
}

func (r *roleResolver) byRules() error {
	b := r.b
	for _, m := range b.Rules.Roles {
		i, err := b.offer(m.Rule)
		switch role := m.Text; {
		case err != nil:
			return err
		case i >= 0 && b.Has(role) && !mapping.IsKey(role) && role != mapping.Value:
			return advice.Usagef("%s: column %s already has that role, and only one can", m.Setting,
				b.Roles[role][0].Name)
		case i >= 0:
			r.assign(role, b.Columns[i])
		case mapping.IsKey(role) && role != mapping.Case && !b.Rules.IsOptional(m.Column):
			r.absent = append(r.absent, m)
		}
	}
	for _, rule := range b.Rules.Dropped {
		i, err := b.offer(rule)
		if err != nil {
			return err
		}
		if i >= 0 && b.Parts[b.Columns[i].Slot] == nil {
			r.take(b.Columns[i], PartDropped)
			b.Others = append(b.Others, b.Columns[i])
		}
	}
	for _, rule := range slices.Concat(b.Rules.Held, b.Rules.Factors) {
		if _, err := b.offer(rule); err != nil {
			return err
		}
	}
	return nil
}

// findFactors finds a column for every factor of the benchmark and of this call.
func (r *roleResolver) findFactors() error {
	b, names := r.b, map[string]string{}
	for _, name := range append([]string{mapping.ConditionColumn}, r.scope.Planned...) {
		// A plan does not take a role's column away: only a declared factor does.
		if !mapping.IsKey(mapping.RoleNamed(name)) && indexOf(r.free(), name) >= 0 {
			names[record.Name(name)] = name
		}
	}
	maps.Copy(names, r.scope.Factors)
	for _, name := range slices.SortedFunc(maps.Values(names), record.Compare) {
		i, err := b.find(name)
		if err != nil {
			return err
		}
		if i < 0 && r.scope.WasSetByAmendment(name) {
			b.Factors = append(b.Factors, Column{Name: name, Slot: b.newSlot()})
			b.FactorNames = append(b.FactorNames, name)
			b.Lacking = append(b.Lacking, name)
			b.Missed = list.Keep(b.Missed, func(m Miss) bool {
				return record.Name(m.Setting.Value()) != record.Name(name)
			})
			continue
		}
		if i < 0 || b.IsDropped(b.Columns[i]) {
			if !b.Rules.IsOptional(name) || slices.Contains(r.scope.Known.Factors, name) {
				return r.noFactor(name)
			}
			continue
		}
		r.take(b.Columns[i], PartFactor)
		b.Factors, b.FactorNames = append(b.Factors, b.Columns[i]), append(b.FactorNames, name)
	}
	return nil
}

func indexOf(columns []Column, name string) int {
	name = record.Name(name)
	return slices.IndexFunc(columns, func(col Column) bool { return col.Folded == name })
}

// byName gives each role that has no column yet the free column that names it. A key's column may
// list the blocks too.
func (r *roleResolver) byName(roles ...string) error {
	free := list.Keep(r.b.Columns, func(col Column) bool {
		parts := r.b.Parts[col.Slot]
		return parts == nil || mapping.IsKey(roles[0]) && slices.Equal(parts, []string{mapping.Blocks})
	})
	for _, role := range roles {
		if r.b.Has(role) {
			continue
		}
		for _, col := range free {
			if mapping.RoleNamed(col.Folded) != role {
				continue
			}
			if r.b.Has(role) {
				return r.twoForRole(role, r.b.Roles[role][0], col)
			}
			r.assign(role, col)
		}
		if !r.b.Has(role) {
			r.fallBack(role, free)
		}
	}
	return nil
}

// couldHave reports whether a role has a column, or byName would find it one.
func (r *roleResolver) couldHave(role string) bool {
	free := r.free()
	named := func(col Column) bool { return mapping.RoleNamed(col.Folded) == role }
	offered := func(f mapping.Pair) bool { return f.Text == role && indexOf(free, f.Column) >= 0 }
	return r.b.Has(role) || slices.ContainsFunc(free, named) || slices.ContainsFunc(r.b.Rules.Fallback, offered)
}

// fallBack gives a role the free columns that the fallbacks offer it: the first, or all for a key.
func (r *roleResolver) fallBack(role string, free []Column) {
	for _, f := range r.b.Rules.Fallback {
		if i := indexOf(free, f.Column); f.Text == role && i >= 0 && (!r.b.Has(role) || mapping.IsKey(role)) {
			r.assign(role, free[i])
		}
	}
}

// findContext finds the columns that say how a result came about.
func (r *roleResolver) findContext() error {
	b := r.b
	if err := r.byName(mapping.ContextRoles...); err != nil {
		return err
	}
	if separator := advice.BlockSeparator.To(b.Rules.Source.BlockSeparator); b.Has(mapping.Blocks) {
		b.Applied = append(b.Applied, separator)
	} else if separator.Value() != "" {
		why := advice.Usagef("%s needs the column that lists the blocks; add %s", separator, roles(mapping.Blocks))
		b.Missed = append(b.Missed, Miss{Setting: separator, Why: why})
	}
	b.Held, b.Attributes = r.underRoleNames(mapping.HeldRoles), r.underRoleNames(mapping.TrackedRoles)
	for _, col := range r.free() {
		if r.scope.IsHeld(col.Folded) {
			r.take(col, PartHeld)
			b.Held = append(b.Held, col)
		}
	}
	return nil
}

func (r *roleResolver) underRoleNames(roles []string) (columns []Column) {
	for _, role := range roles {
		for _, col := range r.b.Roles[role] {
			col.Folded = role
			columns = append(columns, col)
		}
	}
	return columns
}

var namedLikeKey = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^_?((cv|outer|inner|k|test|key)_?)?` +
		`(k|fold|split|cv|cvind|resample|repeat|repetition|rep|iteration|iter|seed|replicate|data_?set)s?` +
		`_?(id|no|num|number|ind|idx|index|name|\d)?$`)
})

// findAttributes makes attributes of the columns that are left.
func (r *roleResolver) findAttributes() {
	r.b.Columns = list.Keep(r.b.Columns, func(col Column) bool {
		return !col.isImplied() || r.b.Parts[col.Slot] != nil
	})
	for _, col := range r.free() {
		if r.b.Kind == Predictions && namedLikeKey().MatchString(col.Folded) {
			r.b.Strays = append(r.b.Strays, col)
		}
		r.b.Others = append(r.b.Others, col)
		switch role := mapping.RoleNamed(col.Folded); {
		case col.Unnamed:
			r.take(col, PartUnnamed)
		case mapping.IsKey(role), slices.Contains(mapping.TrackedRoles, role),
			role == mapping.Metric, role == mapping.Value:
			r.take(col, PartDropped) // as an attribute it would pass for the role, which another column has
		default:
			r.b.Attributes = append(r.b.Attributes, col)
		}
	}
}

// findFailures binds the tests that mark failed fits.
func (r *roleResolver) findFailures() error {
	b := r.b
	for _, t := range b.Rules.Failed {
		i, err := b.find(t.Column)
		if err != nil {
			return err
		}
		if record.Name(t.Column) == mapping.Value && (i < 0 || b.Kind == Scores) {
			b.Applied, b.FailedValue = append(b.Applied, t.Setting), append(b.FailedValue, b.newCheck(t, -1))
		} else if slot, _ := b.testedSlot(t, b.offer); slot >= 0 {
			b.FailedRow = append(b.FailedRow, b.newCheck(t, slot))
		}
	}
	return nil
}
