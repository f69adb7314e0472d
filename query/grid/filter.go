package grid

import (
	"slices"
	"strings"

	"ceteris/query/setting"
	"ceteris/stats/metric"
	"ceteris/store/advice"
	"ceteris/store/record"
)

// filter keeps the labels that are named in keep, if any are, and not in drop, and that meet every bound.
type filter struct {
	keep, drop []string
	bounds     []bound
}

// bound is a clause such as n>=100.
type bound struct {
	clause, operator string
	limit            float64
}

func (b bound) allows(x float64) bool {
	switch b.operator {
	case "<":
		return x < b.limit
	case "<=":
		return x <= b.limit
	case ">":
		return x > b.limit
	}
	return x >= b.limit
}

func (f *filter) names(label string) bool {
	return (len(f.keep) == 0 || slices.Contains(f.keep, label)) && !slices.Contains(f.drop, label)
}

func (f *filter) allows(label string) bool {
	if !f.names(label) {
		return false
	}
	for _, b := range f.bounds {
		// What is no number has been ruled out by check, but for the absence of a noise block, which is 0.
		if x, _ := record.Number(label); !b.allows(x) {
			return false
		}
	}
	return true
}

// check demands that each label named exists, and that a bound can be applied to each of those still in question.
func (f *filter) check(role string, labels, inQuestion []string) error {
	for _, label := range slices.Concat(f.keep, f.drop) {
		if err := Exists(role, label, labels); err != nil {
			return err
		}
	}
	if len(f.bounds) == 0 {
		return nil
	}
	for _, label := range inQuestion {
		if _, numeric := record.Number(label); !numeric && f.names(label) &&
			(role != noiseRole || label != record.NoNoise) {
			return advice.Usagef("%s: %s %q is no number; if it is not wanted, add %s",
				setting.Where.To(f.bounds[0].clause), role, label, setting.Where.To(record.Name(role)+"!="+label))
		}
	}
	return nil
}

const noiseRole = "noise block"

// apply returns the labels that pass.
func (f *filter) apply(role string, labels []string) ([]string, error) {
	return slices.DeleteFunc(slices.Clone(labels), func(label string) bool { return !f.allows(label) }), f.check(role,
		labels, labels)
}

// Exists is a usage error, which lists the labels, unless label is one of them.
func Exists(role, label string, labels []string) error {
	if slices.Contains(labels, label) {
		return nil
	}
	return advice.Usagef("there is no %s %q; choose from: %s", role, label, record.List(labels, 40))
}

// MetricsCalled lists the metrics that a name stands for: itself, or else each form of it that has parameters.
func MetricsCalled(name string, metrics []string) []string {
	if name = record.MetricName(name); slices.Contains(metrics, name) {
		return []string{name}
	}
	return slices.DeleteFunc(slices.Clone(metrics), func(stored string) bool { return metric.Base(stored) != name })
}

// filters holds a filter for each folded name.
type filters map[string]*filter

func (all filters) of(name string) *filter {
	if all[name] == nil {
		all[name] = &filter{}
	}
	return all[name]
}

func (d *Design) addFilter(name, value string, negated bool) {
	name, values := record.Name(name), []string{record.Label(value)}
	switch name {
	case "metric":
		if values = MetricsCalled(value, d.MetricNames()); len(values) == 0 {
			values = []string{record.MetricName(value)}
		}
	case "noise_block":
		values[0] = record.NoiseBlock(values[0])
	}
	for _, value := range values {
		if f := d.filters.of(name); negated {
			f.drop = append(f.drop, value)
		} else if !slices.Contains(f.keep, value) {
			f.keep = append(f.keep, value)
		}
	}
}

func (d *Design) addClause(clause string) error {
	name, value, equals := strings.Cut(clause, "=")
	name, negated := strings.CutSuffix(name, "!")
	at := strings.IndexAny(name, "<>")
	_, isFactor := findName(d.Factors, name)
	if equals && (at < 0 || isFactor || d.Study.Attributes[record.Name(name)] != nil) { // a name may itself hold < or >
		d.noteClause(clause, name)
		d.addFilter(name, value, negated)
		return nil
	}
	if at < 0 {
		return advice.Usagef("%s: write NAME=VALUE, or put !=, <, <=, > or >= in place of =", setting.Where.To(clause))
	}
	number := strings.TrimPrefix(clause[at+1:], "=")
	limit, numeric := record.Number(record.Label(number))
	if !numeric {
		return advice.Usagef("%s: %q is no number", setting.Where.To(clause), number)
	}
	d.noteClause(clause, clause[:at])
	f := d.filters.of(record.Name(clause[:at]))
	f.bounds = append(f.bounds, bound{clause, clause[at : len(clause)-len(number)], limit})
	return nil
}

func (d *Design) noteClause(clause, name string) {
	_, isFactor := d.Factor(name)
	name = record.Name(name)
	if name == "replicate" || name == "split" || !isFactor && d.Study.Attributes[name] != nil {
		d.SampleClauses = append(d.SampleClauses, clause)
	}
}
