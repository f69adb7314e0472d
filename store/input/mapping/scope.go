package mapping

import (
	"cmp"
	"slices"
	"strings"

	"ceteris/stats/metric"
	"ceteris/store/advice"
	"ceteris/store/input/internal/list"
	"ceteris/store/input/internal/words"
	"ceteris/store/record"
)

// Scope is what holds for every file of a call: what the benchmark has settled, and the factors,
// held columns and directions that any of the call's mappings declares.
type Scope struct {
	Known   record.Known
	Planned []string // factors of the plan: a free column of such a name is a factor

	Factors  map[string]string // spellings, by folded name
	Held     []string          // folded; declared in this call
	Declared map[string]metric.Direction
}

// EveryMetric stands for each metric whose direction is not given by name.
const EveryMetric = "*"

// NewScope starts from what is settled.
func NewScope(known record.Known, planned []string) *Scope {
	s := &Scope{Known: known, Planned: planned, Factors: map[string]string{}, Declared: map[string]metric.Direction{}}
	for _, name := range known.Factors {
		s.Factors[record.Name(name)] = name
	}
	return s
}

// Declare adds what a mapping says of the whole call. All mappings are declared before any file is read.
func (s *Scope) Declare(m Mapping) error {
	for _, name := range m.Condition {
		folded := record.Name(name)
		s.Factors[folded] = cmp.Or(s.Factors[folded], record.Label(name))
	}
	s.Held = list.Union(s.Held, list.Each(m.Hold, record.Name))
	for i, names := range [][]string{m.LowerIsBetter, m.HigherIsBetter, m.NoDirection} {
		better := []metric.Direction{metric.Lower, metric.Higher, metric.Neither}[i]
		for _, name := range list.Each(names, record.MetricName) {
			if other := cmp.Or(s.Declared[name], better); other != better {
				return advice.Usagef("%s is given to both %s and %s; choose one",
					name, Declaring(other, name).Name, Declaring(better, name).Name)
			}
			s.Declared[name] = better
		}
	}
	return nil
}

// Settled is the rules that a batch, with its held columns, owes to its benchmark and its plan.
// A new warehouse would need them.
func (s *Scope) Settled(b *record.Batch, held []string) (m Mapping) {
	settled := list.Each(slices.Concat(s.Known.Factors, s.Planned), record.Name)
	m.Condition = list.Keep(b.Factors, func(name string) bool {
		return slices.Contains(settled, record.Name(name)) && !slices.Contains(b.Lacking, name)
	})
	m.Hold = list.Keep(list.Union(held), func(name string) bool {
		return slices.Contains(s.Known.Held, name) && !slices.Contains(ContextRoles, name)
	})
	lists := map[metric.Direction]*[]string{
		metric.Lower: &m.LowerIsBetter, metric.Higher: &m.HigherIsBetter, metric.Neither: &m.NoDirection,
	}
	for _, used := range b.Metrics {
		if names := lists[s.Known.Directions[used.Name]]; names != nil && !used.Declared &&
			used.Better != metric.DirectionOf(used.Name) {
			*names = append(*names, used.Name)
		}
	}
	return m
}

// Declaring is the setting that gives a metric a direction.
func Declaring(better metric.Direction, name string) advice.Choice {
	switch better {
	case metric.Lower:
		return advice.LowerIsBetter.To(name)
	case metric.Higher:
		return advice.HigherIsBetter.To(name)
	}
	return advice.NoDirection.To(name)
}

// HasNoBetterSide is true of the metrics whose ideal lies in the middle of their range. A column of
// such a name is as often a setting, so the name alone does not make it a metric.
func HasNoBetterSide(name string) bool {
	name = record.Name(name)
	return name == "bias" || name == "coverage"
}

// Direction is "" for a name that is no known metric.
func (s *Scope) Direction(name string) metric.Direction {
	return cmp.Or(s.Declared[name], s.Known.Directions[name], metric.DirectionOf(name))
}

// IsMetric reports whether a column's name is that of a known metric.
func (s *Scope) IsMetric(column string) bool { return s.Direction(record.MetricName(column)) != "" }

// IsOwnMetric reports whether a column's name is that of a metric whose direction the user has given.
func (s *Scope) IsOwnMetric(column string) bool {
	name := record.MetricName(column)
	return s.Declared[name] != "" || s.Known.Directions[name] != "" && metric.DirectionOf(name) == ""
}

// Metric describes the named metric as this call uses it.
func (s *Scope) Metric(name string) record.Metric {
	declared := cmp.Or(s.Declared[name], s.Declared[EveryMetric])
	m := record.Metric{Name: name, Better: cmp.Or(declared, s.Direction(name)), Declared: declared != ""}
	if m.Better == "" {
		m.Better = directionWithin(name)
	}
	return m
}

// directionWithin is for names that make no column a metric, but that leave no doubt once the user has chosen it.
func directionWithin(name string) metric.Direction {
	if HasNoBetterSide(name) {
		return metric.Neither
	}
	for i, mark := range name { // as in best_test_acc
		if before, after := name[:i], name[min(i+1, len(name)):]; strings.ContainsRune("_. -/", mark) &&
			words.SaysHeldOut(before) && metric.DirectionOf(after) != "" {
			return metric.DirectionOf(after)
		}
	}
	return ""
}

// WasSetByAmendment reports a factor that files from before an amendment lack.
func (s *Scope) WasSetByAmendment(factor string) bool {
	return slices.ContainsFunc(s.Known.Amendments, func(a record.Amendment) bool {
		return slices.ContainsFunc(a.Changes, func(c record.Change) bool {
			return c.Kind == record.SetFactor && record.Name(c.Column) == record.Name(factor)
		})
	})
}

// IsHeld reports whether compared cells must agree on a column.
func (s *Scope) IsHeld(folded string) bool {
	return slices.Contains(s.Held, folded) || slices.Contains(s.Known.Held, folded)
}
