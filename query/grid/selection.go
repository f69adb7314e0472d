package grid

import (
	"maps"
	"slices"

	"ceteris/query/setting"
	"ceteris/store"
	"ceteris/store/advice"
	"ceteris/store/record"
)

// Selection narrows a question. Several values for one name mean any of them.
type Selection struct {
	Metrics, Families, Strategies, NoiseBlocks []string

	Where []string // NAME=VALUE or NAME!=VALUE; or, on numbers, NAME<VALUE and the like
	By    []string // replicate attributes, or "replicate", to treat as factors
	Pool  []string // replicate attributes whose groups may be averaged together
}

// EveryAttribute is the value of Pool that stands for them all.
const EveryAttribute = "*"

// Choices lists the selection as settings.
func (s Selection) Choices() []advice.Choice {
	return slices.DeleteFunc([]advice.Choice{
		setting.Metric.To(s.Metrics...), setting.Family.To(s.Families...), setting.Strategy.To(s.Strategies...),
		setting.NoiseBlock.To(s.NoiseBlocks...), setting.Where.To(s.Where...), setting.By.To(s.By...),
		setting.Pool.To(s.Pool...),
	}, func(c advice.Choice) bool { return len(c.Values) == 0 })
}

func (d *Design) apply(s Selection) error {
	d.Selected, d.filters, d.attributes = d.Named(), filters{}, filters{}
	for name, values := range map[string][]string{
		"metric": s.Metrics, "family": s.Families, "strategy": s.Strategies, "noise_block": s.NoiseBlocks,
	} {
		for _, value := range values {
			d.addFilter(name, value, false)
		}
	}
	for _, clause := range s.Where {
		if err := d.addClause(clause); err != nil {
			return err
		}
	}
	// Bounds come last, so that they need numbers only in the conditions that the other clauses leave.
	conditions, names := slices.Clone(d.Conditions), slices.Sorted(maps.Keys(d.filters))
	slices.SortStableFunc(names, func(a, b string) int {
		return min(len(d.filters[a].bounds), 1) - min(len(d.filters[b].bounds), 1)
	})
	for _, name := range names {
		if err := d.applyFilter(name, d.filters[name], conditions); err != nil {
			return err
		}
	}
	if len(d.Metrics) == 0 || len(d.Conditions) == 0 || len(d.Selected.Families) == 0 ||
		len(d.Selected.Strategies) == 0 || len(d.Selected.NoiseBlocks) == 0 {
		return NothingSelected(s)
	}
	for _, name := range s.By {
		if _, isFactor := findName(d.Factors, name); isFactor {
			continue // already reported separately
		}
		if name = record.Name(name); name != "replicate" && d.Study.Attributes[name] == nil {
			return d.unknownName(setting.By, name, "replicate")
		}
		d.by = Sorted(append(d.by, name))
	}
	for _, name := range s.Pool {
		_, isFactor := findName(d.Factors, name)
		all := name == EveryAttribute
		switch name = record.Name(name); {
		case all:
			d.Pooled = slices.DeleteFunc(slices.Sorted(maps.Keys(d.Study.Attributes)), func(name string) bool {
				return slices.Contains(d.by, name)
			})
		case isFactor:
			return advice.Usagef("%s: it is a factor, and conditions are never pooled", setting.Pool.To(name))
		case d.Study.Attributes[name] != nil:
			d.Pooled = Sorted(append(d.Pooled, name))
		case !slices.Contains(d.Study.Varying, name):
			return d.unknownName(setting.Pool, name)
		}
	}
	return nil
}

// Lists reports whether the selection lists the labels to keep of a role, so that naming more would widen it.
func (d *Design) Lists(role string) bool {
	return d.filters[role] != nil && len(d.filters[role].keep) > 0
}

// NothingSelected is the error for a selection whose parts exist, but not together.
func NothingSelected(s Selection) error {
	return advice.Usagef("nothing is stored under the selection %s; ceteris cells shows what is", s.Choices())
}

func (d *Design) applyFilter(name string, f *filter, conditions []store.Condition) (err error) {
	factor, isFactor := findName(d.Factors, name)
	switch {
	case name == "metric":
		_, err = f.apply(name, d.MetricNames())
		d.Metrics = slices.DeleteFunc(d.Metrics, func(m store.Metric) bool { return !f.allows(m.Name) })
	case name == "family":
		if d.Selected.Families, err = f.apply(name, d.Selected.Families); len(f.keep) > 0 {
			d.Selected.Families = slices.DeleteFunc(f.keep, func(label string) bool { return !f.allows(label) })
		}
	case name == "strategy":
		d.Selected.Strategies, err = f.apply(name, d.Selected.Strategies)
	case name == "noise_block":
		d.Selected.NoiseBlocks, err = f.apply(noiseRole, d.All.NoiseBlocks)
		d.NoiseNamed = len(f.keep)+len(f.bounds) > 0 || !f.allows(record.NoNoise)
	case name == "replicate":
		d.replicates = *f
		_, err = f.apply(name, Sorted(append(d.Source.Labels(d.Study.Name, false), d.Plan.Replicates...)))
	case name == "split":
		d.splits = *f
		_, err = f.apply(name, Sorted(append(d.Source.Labels(d.Study.Name, true), d.Plan.Splits...)))
	case name == "condition" && (!isFactor || namesWholeCondition(f, conditions)):
		err = d.filterConditions(name, f, conditions, record.Condition.String)
	case isFactor:
		err = d.filterConditions(factor, f, conditions, func(c record.Condition) string { return c.Value(factor) })
	case d.Study.Attributes[name] != nil:
		d.attributes[name] = f
		_, err = f.apply(name, Sorted(slices.Collect(maps.Values(d.Study.Attributes[name]))))
	default:
		err = d.unknownName(setting.Where, name,
			slices.Concat(d.Factors, []string{"condition", "replicate", "split", "family", "strategy"})...)
	}
	return err
}

// namesWholeCondition tells a condition's label from a value of a factor that is itself called "condition".
func namesWholeCondition(f *filter, conditions []store.Condition) bool {
	named := slices.Concat(f.keep, f.drop)
	return slices.ContainsFunc(conditions, func(c store.Condition) bool {
		return len(named) > 0 && c.Factors.String() == named[0]
	})
}

func (d *Design) filterConditions(
	role string, f *filter, all []store.Condition, label func(record.Condition) string,
) error {
	labels := func(conditions []store.Condition) (labels []string) {
		for _, c := range conditions {
			labels = append(labels, label(c.Factors))
		}
		return Sorted(labels)
	}
	err := f.check(role, labels(all), labels(d.Conditions))
	d.Conditions = slices.DeleteFunc(d.Conditions, func(c store.Condition) bool { return !f.allows(label(c.Factors)) })
	return err
}

// CheckAttribute is a usage error about a setting unless its value names a replicate attribute.
func (d *Design) CheckAttribute(asked advice.Name, name string) error {
	if _, isFactor := d.Factor(name); isFactor {
		return advice.Usagef("%s: it is a factor, and its levels are already kept apart", asked.To(name))
	}
	if d.Study.Attributes[name] == nil {
		return d.unknownName(asked, name)
	}
	return nil
}

// Factor finds the stored spelling of a factor of the grids' conditions.
func (d *Design) Factor(name string) (string, bool) { return findName(d.Factors, name) }

func (d *Design) unknownName(asked advice.Name, name string, others ...string) error {
	names := slices.Concat(others, slices.Sorted(maps.Keys(d.Study.Attributes)))
	why := advice.Textf("there is no such name")
	if slices.Contains(d.Study.Varying, name) {
		why = advice.Textf("that column varies within a replicate, so it was left out (ingest with %s to keep it)",
			advice.Condition)
	}
	if len(names) == 0 {
		return advice.Usagef("%s: %s, and this benchmark has no replicate attributes", asked.To(name), why)
	}
	return advice.Usagef("%s: %s; choose from: %s", asked.To(name), why, record.List(names, 40))
}
