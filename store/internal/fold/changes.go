package fold

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"ceteris/store/advice"
	"ceteris/store/internal/codec"
	"ceteris/store/record"
)

// absentLabels are those of the roles that a table may leave out.
var absentLabels = map[string]string{
	record.RoleReplicate: record.FirstLabel, record.RoleSplit: record.FirstLabel,
	record.RoleFamily: record.DefaultLabel, record.RoleStrategy: record.DefaultLabel,
	record.RoleNoiseBlock: record.NoNoise,
}

// unamendable are the columns that ingest reads as part of a result, and not as a label.
var unamendable = []string{record.RoleMetric, "value", "case", "cases", "role", "blocks", "implementation", "n_test"}

// HasColumn reports whether a name is that of a role, a factor or an attribute.
func (s *State) HasColumn(column string) bool {
	return slices.ContainsFunc(slices.Concat(record.Roles, s.Factors, s.Attributes), func(name string) bool {
		return record.Name(name) == record.Name(column)
	})
}

// spell writes changes as the warehouse does, each once, and leaves out those that change nothing.
func (s *State) spell(asked []record.Change) (changes []record.Change, err error) {
	for _, c := range asked {
		if c, err = s.spellChange(c); err != nil {
			return nil, err
		}
		i := slices.IndexFunc(changes, func(d record.Change) bool {
			return d.Kind == c.Kind && record.Name(d.Column) == record.Name(c.Column) && d.Old == c.Old
		})
		if i >= 0 && changes[i].New != c.New {
			return nil, record.Usagef("%s cannot become both %s and %s", c.Column, changes[i].New, c.New)
		}
		if i < 0 && c.Old != c.New {
			changes = append(changes, c)
		}
	}
	return changes, nil
}

// spellChange finds what a change's column is. Its Kind is SetFactor, or empty for a relabelling.
func (s *State) spellChange(c record.Change) (record.Change, error) {
	for _, text := range []string{c.Column, c.Old, c.New} {
		if !utf8.ValidString(text) {
			return c, record.Usagef("%q is not valid UTF-8; type it again, or choose another label", text)
		}
	}
	name, isSet := record.Name(c.Column), c.Kind == record.SetFactor
	factor := slices.IndexFunc(s.Factors, func(f string) bool { return record.Name(f) == name })
	switch {
	case factor >= 0:
		c.Column, c.Kind = s.Factors[factor], record.RelabelFactor
		if c.Old == "" {
			c.Kind = record.SetFactor
		}
	case isSet && absentLabels[name] != "": // the results that had no such column
		c = record.Change{Kind: record.RelabelRole, Column: name, Old: absentLabels[name], New: c.New}
	case isSet && slices.Contains(unamendable, name):
		return c, record.Usagef("%s belongs to each result, so amend cannot set it. "+
			"Ingest the files again with that column", name)
	case isSet:
	case slices.Contains(record.Roles, name):
		c.Kind, c.Column = record.RelabelRole, name
	case slices.Contains(s.Constant(), name):
		c.Kind, c.Column = record.RelabelAttribute, name
	default:
		return c, record.Usagef("no column %q is stored; name its role, a factor or an attribute: %s",
			c.Column, record.List(slices.Concat(record.Roles, s.Factors, s.Constant()), 40))
	}
	isRole := c.Kind == record.RelabelRole
	switch {
	case isRole && name == record.RoleNoiseBlock:
		c.Old, c.New = record.NoiseBlock(c.Old), record.NoiseBlock(c.New)
	case isRole && name == record.RoleMetric:
		c.Old, c.New = record.MetricName(c.Old), record.MetricName(c.New)
	}
	if c.New == "" || isRole && c.Old == "" {
		return c, record.Usagef("a label of %s cannot be empty", c.Column)
	}
	if isRole && record.IsNoLabel(name, c.New) {
		return c, fmt.Errorf("the %s cannot be %s, which ingest reads as a missing value; choose another label",
			name, c.New)
	}
	return c, nil
}

// needed leaves out the changes that have been made already, and fails for one that names nothing.
func (s *State) needed(changes []record.Change) (needed []record.Change, err error) {
	done := slices.Concat(changesOf(s.Amendments)...)
	for _, c := range changes {
		labels := s.labelsOf(c)
		if slices.Contains(labels, c.Old) {
			needed = append(needed, c)
			continue
		}
		slices.SortFunc(labels, record.Compare)
		labels = slices.DeleteFunc(labels, func(label string) bool { return label == "" })
		switch {
		case slices.Contains(done, c) || c.Kind == record.SetFactor && slices.Equal(labels, []string{c.New}):
		case len(labels) == 0:
			return nil, record.Usagef("no result has a %s to amend", c.Column)
		case c.Kind == record.SetFactor:
			return nil, advice.Usagef("every result has the factor %s already (%s). To change a value, use %s",
				c.Column, record.List(labels, 12), advice.Relabel.To(c.Column+":OLD=NEW"))
		default:
			return nil, record.Usagef("no result has the %s %q; choose from: %s",
				c.Column, c.Old, record.List(labels, 40))
		}
	}
	return needed, nil
}

// labelsOf lists what the benchmark has in a change's column. For a factor, "" stands for conditions without it.
func (s *State) labelsOf(c record.Change) []string {
	var labels record.Table[string]
	switch {
	case c.IsOfFactor():
		for _, condition := range s.Conditions {
			labels.Add(condition.Factors.Value(c.Column))
		}
	case c.Kind == record.RelabelAttribute:
		s.readAll()
		for _, r := range s.replicates {
			if value, known := r.attribute(c.Column); known {
				labels.Add(value)
			}
		}
	case c.Column == record.RoleMetric:
		for _, m := range s.Metrics {
			labels.Add(m.Name)
		}
	case c.Column == record.RoleReplicate:
		return slices.Clone(s.Replicates.Rows)
	case c.Column == record.RoleSplit:
		return slices.Clone(s.Splits.Rows)
	default:
		for _, m := range s.namedModels() {
			if label := m.Label(c.Column); label != "" {
				labels.Add(label)
			}
		}
	}
	return labels.Rows
}

// namedModels includes those that only a membership names.
func (s *State) namedModels() []record.Model {
	models := slices.Clone(s.Models.Rows)
	if s.HasMemberships {
		s.readAll()
		for _, p := range s.splits {
			for _, m := range p.memberships {
				models = append(models, m.Model)
			}
		}
	}
	return models
}

// checkChanges refuses what ingest would, or what the stored results contradict.
func (s *State) checkChanges(changes []record.Change) (err error) {
	for _, c := range changes {
		after := func(label string) string {
			return through(record.Change{Kind: c.Kind, Column: c.Column, Old: label}, changes)
		}
		if c.Kind == record.RelabelRole && c.Column == record.RoleMetric {
			err = cmp.Or(err, checkMetricChange(s.Metrics, c, after))
		}
		for _, label := range s.labelsOf(c) {
			err = cmp.Or(err, checkNeighbour(c, after(label)))
		}
		if c.Kind == record.SetFactor {
			err = cmp.Or(err, s.checkConstant(c))
		}
	}
	return err
}

// checkNeighbour compares a change's new label with another that its column will have.
func checkNeighbour(c record.Change, other string) error {
	if c.IsOfFactor() && other != c.New && record.Likeness(other) == record.Likeness(c.New) {
		return fmt.Errorf("%s=%s looks like %[1]s=%[3]s, but would be another condition: "+
			"write %[3]s, or choose a clearly different value", c.Column, c.New, other)
	}
	set, newSet := record.HeldOutSet(other), record.HeldOutSet(c.New)
	if c.Kind == record.RelabelRole && c.Column == record.RoleSplit && set != "" && newSet != "" && set != newSet {
		return fmt.Errorf("the splits %s and %s are different kinds of held-out data, "+
			"and their scores would be averaged. Choose another label", c.New, other)
	}
	return nil
}

func checkMetricChange(metrics []codec.Metric, c record.Change, after func(string) string) error {
	var joined []codec.Metric
	for _, m := range metrics {
		if m.Name == c.Old && m.Computed {
			return fmt.Errorf("%s cannot be relabelled, because it was computed from predictions and its name says "+
				"how. To show another name in tables, use a display file", c.Old)
		}
		if after(m.Name) != c.New {
			continue
		}
		joined = append(joined, m)
		if m.Better != joined[0].Better {
			return fmt.Errorf("%s is %s-is-better and %s is %s-is-better, so they cannot be one metric",
				joined[0].Name, joined[0].Better, m.Name, m.Better)
		}
	}
	return nil
}

// checkConstant refuses to set a factor where the files had a column of that name, with another value.
func (s *State) checkConstant(c record.Change) error {
	const remedy = ", so it was not constant: retract their runs, and ingest the files again with it as a factor"
	name := record.Name(c.Column)
	if slices.Contains(s.Varying, name) {
		return errors.New("the stored results had several values of " + name + remedy)
	}
	values := s.labelsOf(record.Change{Kind: record.RelabelAttribute, Column: name})
	for _, text := range slices.Sorted(slices.Values(values)) {
		if text != "" && record.Likeness(text) != record.Likeness(c.New) {
			return fmt.Errorf("some stored results have %s=%s, not %s%s", name, text, c.New, remedy)
		}
	}
	return nil
}
