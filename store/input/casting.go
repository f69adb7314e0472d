package input

import (
	"cmp"
	"maps"
	"slices"

	"ceteris/stats/metric"
	"ceteris/store/record"
)

// casting gives the columns of a frame their roles: first as the flags say, then by their names.
type casting struct {
	*layout
	job    *job
	absent []pair // --map flags for keys whose column is not here
}

func (c *casting) take(col column, part string) {
	c.parts[col.slot] = append(c.parts[col.slot], part)
}

func (c *casting) free() []column {
	return slices.DeleteFunc(slices.Clone(c.columns), func(col column) bool { return c.parts[col.slot] != nil })
}

func (c *casting) assign(role string, col column) {
	if !slices.Contains(c.roles[role], col) {
		c.roles[role] = append(c.roles[role], col)
		c.take(col, role)
	}
}

func (c *casting) byFlags() error {
	for _, m := range c.rules.roles {
		i, err := c.offer(m.rule)
		switch {
		case err != nil:
			return err
		case i >= 0 && len(c.roles[m.text]) > 0 && !slices.Contains(keyRoles, m.text) && m.text != roleValue:
			return record.Usagef("%s: column %s already has that role, and only one can", m.flag, c.roles[m.text][0].name)
		case i >= 0:
			c.assign(m.text, c.columns[i])
		case slices.Contains(keyRoles, m.text) && m.text != roleCase && !c.isOptional(m.column):
			c.absent = append(c.absent, m)
		}
	}
	for _, r := range c.rules.dropped {
		i, err := c.offer(r)
		if err != nil {
			return err
		}
		if i >= 0 && c.parts[c.columns[i].slot] == nil {
			c.take(c.columns[i], partDropped)
			c.others = append(c.others, c.columns[i])
		}
	}
	for _, r := range slices.Concat(c.rules.held, c.rules.factors) {
		if _, err := c.offer(r); err != nil {
			return err
		}
	}
	return nil
}

// findFactors finds a column for every factor of the benchmark and of this call.
func (c *casting) findFactors() error {
	names := map[string]string{}
	for _, name := range append([]string{conditionColumn}, c.job.Planned...) {
		folded := record.Name(name)
		// A plan does not take a role's column away: only --condition does.
		if !slices.Contains(keyRoles, roleNamed(name)) && slices.ContainsFunc(c.free(), func(col column) bool { return col.folded == folded }) {
			names[folded] = name
		}
	}
	for folded, name := range c.job.factors {
		names[folded] = name
	}
	for _, name := range slices.SortedFunc(maps.Values(names), record.Compare) {
		i, err := c.find(name)
		if err != nil {
			return err
		}
		if i < 0 || slices.Contains(c.parts[c.columns[i].slot], partDropped) {
			if !c.isOptional(name) || slices.Contains(c.job.Known.Factors, name) {
				return c.noFactor(name)
			}
			continue
		}
		c.take(c.columns[i], partFactor)
		c.factors, c.factorNames = append(c.factors, c.columns[i]), append(c.factorNames, name)
	}
	return nil
}

// byName gives each role that has no column yet the free column that names it.
func (c *casting) byName(roles ...string) error {
	free := c.free()
	for _, role := range roles {
		if c.has(role) {
			continue
		}
		for _, col := range free {
			if roleNamed(col.folded) != role {
				continue
			}
			if c.has(role) {
				return c.twoForRole(role, c.roles[role][0], col)
			}
			c.assign(role, col)
		}
		if !c.has(role) {
			c.fallBack(role, free)
		}
	}
	return nil
}

// couldHave reports whether a role has a column, or byName would find it one.
func (c *casting) couldHave(role string) bool {
	return c.has(role) || slices.ContainsFunc(c.free(), func(col column) bool {
		return roleNamed(col.folded) == role ||
			slices.ContainsFunc(c.rules.fallback, func(f pair) bool { return f.text == role && record.Name(f.column) == col.folded })
	})
}

// fallBack gives a role the free columns that --fallback offers it: the first, or all for a key.
func (c *casting) fallBack(role string, free []column) {
	for _, f := range c.rules.fallback {
		i := slices.IndexFunc(free, func(col column) bool { return col.folded == record.Name(f.column) })
		if f.text == role && i >= 0 && (!c.has(role) || slices.Contains(keyRoles, role)) {
			c.assign(role, free[i])
		}
	}
}

func (c *casting) cast() error {
	if err := cmp.Or(c.byFlags(), c.findFactors(), c.byName(keyRoles...)); err != nil {
		return err
	}
	cast := c.castScores
	if c.has(roleCase) {
		cast = c.castCases
	}
	if err := cast(); err != nil {
		return err
	}
	// A file that lacks a mapped key column must have the role under its own name: a default would merge rows.
	for _, m := range c.absent {
		named := len(c.roles[m.text]) == 1 && roleNamed(c.roles[m.text][0].name) == m.text
		if !named && (c.kind != Memberships || !slices.Contains(modelRoles, m.text)) {
			return c.noColumn(m.rule)
		}
	}
	c.castRest()
	return c.findFailures()
}

// castContext finds the columns that say how a result came about.
func (c *casting) castContext() error {
	if err := c.byName(contextRoles...); err != nil {
		return err
	}
	for _, role := range heldRoles {
		for _, col := range c.roles[role] {
			col.folded = role
			c.held = append(c.held, col)
		}
	}
	for _, col := range c.free() {
		if c.job.isHeld(col.folded) {
			c.take(col, partHeld)
			c.held = append(c.held, col)
		}
	}
	for _, role := range trackedRoles {
		for _, col := range c.roles[role] {
			col.folded = role
			c.attributes = append(c.attributes, col)
		}
	}
	return nil
}

func (c *casting) castScores() error {
	c.kind = Scores
	if err := c.castContext(); err != nil {
		return err
	}
	mapped := c.has(roleValue)
	if mapped || c.melted > 0 || c.couldHave(roleValue) && c.couldHave(roleMetric) {
		if err := c.byName(roleMetric, roleValue); err != nil {
			return err
		}
	}
	if c.values = c.roles[roleValue]; c.has(roleMetric) && c.has(roleValue) {
		if len(c.values) > 1 {
			return record.Usagef("%s: column %s names each row's metric, so only one column can be the value; or add --drop-column %s",
				c.path, c.roles[roleMetric][0].name, record.ShellWord(c.roles[roleMetric][0].name))
		}
		return nil
	}
	if !mapped && c.melted == 0 && !c.has(roleMetric) {
		c.values = slices.DeleteFunc(c.free(), func(col column) bool { return c.job.direction(record.MetricName(col.name)) == "" })
	}
	if len(c.values) == 0 || !mapped && c.melted > 0 {
		return c.noScores()
	}
	seen := map[string]bool{}
	for _, col := range c.values {
		name := record.MetricName(col.name)
		if seen[name] {
			return c.namedTwice(col.name)
		}
		seen[name] = true
		c.parts[col.slot] = append(slices.DeleteFunc(c.parts[col.slot], func(p string) bool { return p == roleValue }), partMetric)
	}
	return nil
}

func (c *casting) castCases() error {
	if err := c.byName(roleRole, metric.Truth, metric.Event, metric.Prediction, metric.Loss); err != nil {
		return err
	}
	if c.has(metric.Event) {
		if err := c.byName(metric.Time); err != nil {
			return err
		}
	}
	for _, col := range c.free() {
		if class, ok := classOf(col.name); ok {
			c.assign(metric.ClassPrefix+class, col)
		}
	}
	for _, role := range sortedKeys(c.roles) {
		if len(c.roles[role]) > 1 && role != roleValue && !slices.Contains(keyRoles, role) {
			return c.namedTwice(role)
		}
		if slices.Contains(outcomeRoles, role) {
			c.values, c.valueNames = slices.Insert(c.values, c.outcomes, c.roles[role][0]), slices.Insert(c.valueNames, c.outcomes, role)
			c.outcomes++
		} else if role == metric.Loss || isPrediction(role) {
			c.values, c.valueNames = append(c.values, c.roles[role][0]), append(c.valueNames, role)
		}
	}
	if c.has(roleRole) && len(c.values) == c.outcomes {
		c.kind, c.values, c.valueNames, c.outcomes = Memberships, nil, nil, 0
		return nil
	}
	c.kind = Predictions
	return cmp.Or(c.checkPredictions(), c.castContext())
}

// castRest makes attributes of the columns that are left.
func (c *casting) castRest() {
	for _, col := range c.free() {
		c.others = append(c.others, col)
		switch role := roleNamed(col.folded); {
		case col.unnamed:
			c.take(col, partUnnamed)
		case slices.Contains(keyRoles, role) || slices.Contains(trackedRoles, role) || role == roleMetric || role == roleValue:
			c.take(col, partDropped) // as an attribute it would pass for the role, which another column has
		default:
			c.attributes = append(c.attributes, col)
		}
	}
}

// findFailures binds the --failed tests.
func (c *casting) findFailures() error {
	for _, t := range c.rules.failed {
		i, err := c.find(t.column)
		if err != nil {
			return err
		}
		if record.Name(t.column) == roleValue && (i < 0 || c.kind == Scores) {
			t.applied = true
			c.failedValue = append(c.failedValue, t)
		} else if i, _ = c.offer(t.rule); i >= 0 {
			t.slot = c.columns[i].slot
			c.failedRow = append(c.failedRow, t)
		}
	}
	return nil
}
