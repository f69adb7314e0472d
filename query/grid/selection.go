package grid

import (
	"maps"
	"slices"
	"strings"

	"ceteris/query/setting"
	"ceteris/store"
	"ceteris/store/record"
)

// Selection narrows a question. Several values for one name mean any of them.
type Selection struct {
	Metrics, Families, Strategies, NoiseBlocks []string

	Where []string // NAME=VALUE or NAME!=VALUE
	By    []string // replicate attributes, or "replicate", to treat as factors
	Pool  []string // replicate attributes whose groups may be averaged together
}

// Choices lists the selection as settings.
func (s Selection) Choices() []setting.Choice {
	return slices.DeleteFunc([]setting.Choice{
		setting.Metric.To(s.Metrics...), setting.Family.To(s.Families...), setting.Strategy.To(s.Strategies...),
		setting.NoiseBlock.To(s.NoiseBlocks...), setting.Where.To(s.Where...), setting.By.To(s.By...), setting.Pool.To(s.Pool...),
	}, func(c setting.Choice) bool { return len(c.Values) == 0 })
}

// filter keeps the labels that are named in keep, if any are, and not in drop.
type filter struct{ keep, drop []string }

func (f *filter) allows(label string) bool {
	return (len(f.keep) == 0 || slices.Contains(f.keep, label)) && !slices.Contains(f.drop, label)
}

// apply returns the labels that pass, after checking that each one named exists.
func (f *filter) apply(role string, labels []string) ([]string, error) {
	for _, label := range slices.Concat(f.keep, f.drop) {
		if err := Exists(role, label, labels); err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(slices.Clone(labels), func(label string) bool { return !f.allows(label) }), nil
}

// Exists is a usage error, which lists the labels, unless label is one of them.
func Exists(role, label string, labels []string) error {
	if slices.Contains(labels, label) {
		return nil
	}
	return setting.Errorf("there is no %s %q; choose from: %s", role, label, record.List(labels, 40))
}

// filters holds a filter for each folded name.
type filters map[string]*filter

func (all filters) add(name, value string, negated bool) {
	name, value = record.Name(name), record.Label(value)
	switch name {
	case "metric":
		value = record.MetricName(value)
	case "noise_block":
		value = record.NoiseBlock(value)
	}
	if all[name] == nil {
		all[name] = &filter{}
	}
	if f := all[name]; negated {
		f.drop = append(f.drop, value)
	} else if !slices.Contains(f.keep, value) {
		f.keep = append(f.keep, value)
	}
}

func (s Selection) filters() (filters, error) {
	all := filters{}
	for name, values := range map[string][]string{"metric": s.Metrics, "family": s.Families, "strategy": s.Strategies, "noise_block": s.NoiseBlocks} {
		for _, value := range values {
			all.add(name, value, false)
		}
	}
	for _, clause := range s.Where {
		name, value, found := strings.Cut(clause, "=")
		if !found {
			return nil, setting.Errorf("%s: write NAME=VALUE or NAME!=VALUE", setting.Where.To(clause))
		}
		name, negated := strings.CutSuffix(name, "!")
		all.add(name, value, negated)
	}
	return all, nil
}

func (d *Design) apply(s Selection) error {
	all, err := s.filters()
	if err != nil {
		return err
	}
	d.Selected, d.filters, d.attributes = d.All, all, filters{}
	conditions := slices.Clone(d.Conditions)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		if err := d.applyFilter(name, all[name], conditions); err != nil {
			return err
		}
	}
	if len(d.Metrics) == 0 || len(d.Conditions) == 0 || len(d.Selected.Families) == 0 || len(d.Selected.Strategies) == 0 || len(d.Selected.NoiseBlocks) == 0 {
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
		switch name = record.Name(name); {
		case isFactor:
			return setting.Errorf("%s: it is a factor, and conditions are never pooled", setting.Pool.To(name))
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
	return setting.Errorf("nothing is stored under the selection %s; ceteris cells shows what is", s.Choices())
}

func (d *Design) applyFilter(name string, f *filter, conditions []store.Condition) (err error) {
	factor, isFactor := findName(d.Factors, name)
	switch {
	case name == "metric":
		names := make([]string, len(d.Metrics))
		for i, m := range d.Metrics {
			names[i] = m.Name
		}
		_, err = f.apply(name, names)
		d.Metrics = slices.DeleteFunc(d.Metrics, func(m store.Metric) bool { return !f.allows(m.Name) })
	case name == "family":
		if d.Selected.Families, err = f.apply(name, d.All.Families); len(f.keep) > 0 {
			d.Selected.Families = slices.DeleteFunc(f.keep, func(label string) bool { return slices.Contains(f.drop, label) })
		}
	case name == "strategy":
		d.Selected.Strategies, err = f.apply(name, d.All.Strategies)
	case name == "noise_block":
		d.Selected.NoiseBlocks, err = f.apply("noise block", d.All.NoiseBlocks)
		d.NoiseNamed = len(f.keep) > 0 || !f.allows(record.NoNoise)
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
		err = d.unknownName(setting.Where, name, slices.Concat(d.Factors, []string{"condition", "replicate", "split", "family", "strategy"})...)
	}
	return err
}

// namesWholeCondition tells a condition's label from a value of a factor that is itself called "condition".
func namesWholeCondition(f *filter, conditions []store.Condition) bool {
	first := slices.Concat(f.keep, f.drop)[0]
	return slices.ContainsFunc(conditions, func(c store.Condition) bool { return c.Factors.String() == first })
}

func (d *Design) filterConditions(role string, f *filter, all []store.Condition, label func(record.Condition) string) error {
	labels := make([]string, len(all))
	for i, c := range all {
		labels[i] = label(c.Factors)
	}
	_, err := f.apply(role, Sorted(labels))
	d.Conditions = slices.DeleteFunc(d.Conditions, func(c store.Condition) bool { return !f.allows(label(c.Factors)) })
	return err
}

func (d *Design) unknownName(asked setting.Name, name string, others ...string) error {
	names := slices.Concat(others, slices.Sorted(maps.Keys(d.Study.Attributes)))
	why := setting.Textf("there is no such name")
	if slices.Contains(d.Study.Varying, name) {
		why = setting.Textf("that column varies within a replicate, so it was left out (ingest with %s to keep it)", setting.Condition)
	}
	if len(names) == 0 {
		return setting.Errorf("%s: %s, and this benchmark has no replicate attributes", asked.To(name), why)
	}
	return setting.Errorf("%s: %s; choose from: %s", asked.To(name), why, record.List(names, 40))
}
