// Package grid finds what a question is about: it applies the selection to a benchmark, and joins
// the cells of one metric and condition on replicate and split. Everything is in label order, never
// id order, so that no result depends on how the data arrived.
package grid

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync"

	"ceteris/query/contrast"
	"ceteris/query/plan"
	"ceteris/stats/metric"
	"ceteris/store"
	"ceteris/store/record"
)

// Labels lists what a benchmark has, or what a selection leaves of it.
type Labels struct{ Families, Strategies, NoiseBlocks []string }

// On gives the labels on an axis.
func (l Labels) On(axis contrast.Axis) []string {
	if axis == contrast.Families {
		return l.Families
	}
	return l.Strategies
}

// With is l with other labels on an axis.
func (l Labels) With(axis contrast.Axis, labels []string) Labels {
	if axis == contrast.Families {
		l.Families = labels
	} else {
		l.Strategies = labels
	}
	return l
}

// Design is a benchmark, with all that its plan declares, under a selection.
type Design struct {
	Source Source
	Study  *store.Study
	Plan   *plan.Plan // empty if there is none

	All      Labels
	Selected Labels // families in the order in which they were named, if any were
	// NoiseNamed is set if the selection names noise blocks, or rules out "none".
	NoiseNamed bool
	// Noisy are the families and strategies that have a noise block anywhere.
	Noisy      Labels
	Groups     contrast.Groups // their names are among the Selected, and not among All
	Fallback   *Fallback       // nil if failed fits stay failed
	Uncrossed  bool            // a family need not have every strategy
	Metrics    []store.Metric
	Conditions []store.Condition
	Factors    []string // of the grids' conditions, sorted
	Pooled     []string
	// SampleClauses are those of the selection that choose among replicates or splits.
	SampleClauses []string
	// Unplanned names what the benchmark has and its plan does not declare.
	Unplanned []string

	pairings           func() pairings
	by                 []string
	filters            filters
	replicates, splits filter
	attributes         filters
	plannedReplicates  map[string]bool
	held               *sync.Map // those decoded so far
}

// New applies a selection to a benchmark.
func New(s Source, benchmark string, p *plan.Plan, selection Selection, groups contrast.Groups) (*Design, error) {
	d := &Design{
		Source: s, held: new(sync.Map), Study: s.Study(benchmark),
		Plan: cmp.Or(p, &plan.Plan{}),
	}
	d.Metrics = slices.Clone(d.Study.Metrics)
	d.Conditions = slices.Clone(d.Study.Conditions)
	d.pairings = sync.OnceValue(d.findPairings)
	d.Factors = slices.Clone(d.Study.Factors)
	if len(d.Metrics)+len(d.Plan.Metrics()) == 0 {
		return nil, fmt.Errorf("benchmark %s has no scores yet: ingest some, "+
			"or compute them from its predictions with ceteris rescore", benchmark)
	}
	d.collectLabels()
	d.addPlanned()
	if len(d.All.Families) == 0 || len(d.All.Strategies) == 0 {
		return nil, fmt.Errorf("benchmark %s has no results yet, "+
			"and its plan does not name both families and strategies", benchmark)
	}
	slices.SortFunc(d.Metrics, func(a, b store.Metric) int { return record.Compare(a.Name, b.Name) })
	slices.SortFunc(d.Conditions, func(a, b store.Condition) int { return a.Factors.Compare(b.Factors) })
	if err := d.addGroups(groups); err != nil {
		return nil, err
	}
	if err := d.apply(selection); err != nil {
		return nil, err
	}
	d.Factors = Sorted(append(d.Factors, d.by...))
	return d, nil
}

// MetricNames lists the selected metrics.
func (d *Design) MetricNames() []string {
	names := make([]string, len(d.Metrics))
	for i, m := range d.Metrics {
		names[i] = m.Name
	}
	return names
}

// HasNoise reports whether a family or strategy has a noise block anywhere. A group has one if all its members do.
func (d *Design) HasNoise(axis contrast.Axis, label string) bool {
	return !slices.ContainsFunc(d.Groups.Expand(axis, []string{label}), func(member string) bool {
		_, noisy := slices.BinarySearchFunc(d.Noisy.On(axis), member, record.Compare)
		return !noisy
	})
}

// Sorted returns the distinct labels in natural order.
func Sorted(labels []string) []string {
	labels = slices.Clone(labels)
	slices.SortFunc(labels, record.Compare)
	return slices.Compact(labels)
}

// Except is the labels without the unwanted ones.
func Except(labels, unwanted []string) []string {
	isUnwanted := setOf(unwanted)
	return slices.DeleteFunc(slices.Clone(labels), func(label string) bool { return isUnwanted[label] })
}

func setOf(labels []string) map[string]bool {
	set := make(map[string]bool, len(labels))
	for _, label := range labels {
		set[label] = true
	}
	return set
}

func (d *Design) collectLabels() {
	families, strategies := map[string]bool{}, map[string]bool{}
	noisyFamilies, noisy := map[string]bool{}, map[string]bool{}
	noise := map[string]bool{record.NoNoise: true}
	for i, condition := range d.Conditions {
		if i > 0 && slices.Equal(condition.Cells, d.Conditions[i-1].Cells) {
			continue
		}
		for _, c := range condition.Cells {
			families[c.Family], strategies[c.Strategy], noise[c.NoiseBlock] = true, true, true
			if c.NoiseBlock != record.NoNoise {
				noisyFamilies[c.Family], noisy[c.Strategy] = true, true
			}
		}
	}
	list := func(set map[string]bool) []string { return slices.SortedFunc(maps.Keys(set), record.Compare) }
	d.All = Labels{list(families), list(strategies), list(noise)}
	d.Noisy = Labels{Families: list(noisyFamilies), Strategies: list(noisy)}
}

// addPlanned widens the design to the plan. What is stored but unplanned stays in, and is named:
// leaving it out would hide results.
func (d *Design) addPlanned() {
	p := d.Plan
	d.All.Families = d.widen("family", d.All.Families, p.Families)
	d.All.Strategies = d.widen("strategy", d.All.Strategies, p.Strategies)
	if len(p.NoiseBlocks) > 0 {
		d.All.NoiseBlocks = d.widen("noise block", d.All.NoiseBlocks,
			append([]string{record.NoNoise}, p.NoiseBlocks...))
	}
	slices.SortFunc(d.All.NoiseBlocks, record.CompareNoise)
	d.Noisy.Strategies = d.widen("a noise block for strategy", d.Noisy.Strategies, p.NoiseStrategies)
	if len(d.Noisy.Strategies) == 0 && len(d.All.NoiseBlocks) > 1 {
		d.Noisy.Strategies = d.All.Strategies
	}
	if d.All.Strategies = Sorted(slices.Concat(d.All.Strategies, p.NoiseStrategies)); len(d.Noisy.Families) == 0 {
		d.Noisy.Families = d.All.Families
	}
	if d.plannedReplicates = setOf(p.Replicates); len(p.Replicates) > 0 {
		d.widen("replicate", Sorted(d.Source.Labels(d.Study.Name, false)), p.Replicates)
	}
	if len(p.Splits) > 0 {
		d.widen("split", Sorted(d.Source.Labels(d.Study.Name, true)), p.Splits)
	}
	for _, name := range p.Metrics() {
		if len(MetricsCalled(name, d.MetricNames())) == 0 {
			d.Metrics = append(d.Metrics, store.Metric{Name: name, Better: metric.DirectionOf(name)})
		}
	}
	d.addPlannedConditions()
	if len(d.Conditions) == 0 {
		d.Conditions = []store.Condition{{}}
	}
}

func (d *Design) widen(role string, stored, planned []string) []string {
	if len(planned) == 0 {
		return stored
	}
	declared := setOf(planned)
	if extra := slices.DeleteFunc(slices.Clone(stored), func(label string) bool {
		return declared[label]
	}); len(extra) > 0 {
		d.Unplanned = append(d.Unplanned, role+" "+record.List(extra, 5))
	}
	return Sorted(slices.Concat(stored, planned))
}

// addPlannedConditions matches by likeness, since TOML does not keep a number's spelling.
func (d *Design) addPlannedConditions() {
	if len(d.Plan.Conditions) == 0 {
		return
	}
	likeness := func(c record.Condition) string {
		c = slices.Clone(c)
		for i, f := range c {
			c[i] = record.Factor{Name: record.Name(f.Name), Value: record.Likeness(f.Value)}
		}
		return record.NewCondition(c...).String()
	}
	planned := map[string]bool{} // false once the design has it
	for _, c := range d.Plan.Conditions {
		planned[likeness(c)] = true
	}
	var extra []string
	for _, c := range d.Conditions {
		if _, declared := planned[likeness(c.Factors)]; !declared {
			extra = append(extra, c.Factors.String())
		}
		planned[likeness(c.Factors)] = false
	}
	if len(extra) > 0 {
		d.Unplanned = append(d.Unplanned, "condition "+record.List(Sorted(extra), 5))
	}
	for _, c := range d.Plan.Conditions {
		if !planned[likeness(c)] {
			continue
		}
		planned[likeness(c)] = false
		c = slices.Clone(c)
		for i, f := range c {
			if name, known := findName(d.Factors, f.Name); known {
				c[i].Name = name
			} else {
				d.Factors = append(d.Factors, f.Name)
			}
		}
		d.Conditions = append(d.Conditions, store.Condition{Factors: record.NewCondition(c...)})
	}
}

// findName finds a column's stored spelling.
func findName(names []string, name string) (string, bool) {
	i := slices.IndexFunc(names, func(n string) bool { return record.Name(n) == record.Name(name) })
	if i < 0 {
		return "", false
	}
	return names[i], true
}

// Levels are the selected noise blocks that a condition has or that the plan declares, without "none".
func (d *Design) Levels(c store.Condition) []string {
	levels := slices.Clone(d.Plan.NoiseBlocks)
	for _, cell := range c.Cells {
		if cell.NoiseBlock != record.NoNoise {
			levels = append(levels, cell.NoiseBlock)
		}
	}
	return slices.DeleteFunc(Sorted(levels), func(level string) bool {
		_, selected := slices.BinarySearchFunc(d.Selected.NoiseBlocks, level, record.CompareNoise)
		return level == record.NoNoise || !selected
	})
}
