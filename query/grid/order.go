package grid

import (
	"cmp"
	"maps"
	"slices"

	"ceteris/query/contrast"
	"ceteris/query/setting"
	"ceteris/store/record"
)

// Order lists the labels that people see first, by the name of their factor or role: family, strategy, noise_block
// or metric. Labels that it leaves out follow in natural order. It never changes the order in which anything is
// computed.
type Order map[string][]string

// Compare orders the labels of a factor or role. The absence of a noise block comes first, unless it is listed.
func (o Order) Compare(name string) func(a, b string) int {
	listed := o[name]
	places := make(map[string]int, len(listed)+1)
	if name == string(contrast.NoiseBlocks) {
		places[record.NoNoise] = -len(listed) - 1
	}
	for i, label := range slices.Backward(listed) {
		places[label] = i - len(listed) // negative, so that what is not listed comes after
	}
	return func(a, b string) int {
		if a == b {
			return 0
		}
		return cmp.Or(cmp.Compare(places[a], places[b]), record.Compare(a, b))
	}
}

// Conditions orders conditions factor by factor.
func (o Order) Conditions() func(a, b record.Condition) int {
	levels := map[string]func(a, b string) int{}
	for name := range o {
		levels[name] = o.Compare(name)
	}
	return func(a, b record.Condition) int {
		return slices.CompareFunc(a, b, func(f, g record.Factor) int {
			if f.Name != g.Name {
				return record.Compare(f.Name, g.Name)
			} else if compare := levels[f.Name]; compare != nil {
				return compare(f.Value, g.Value)
			}
			return record.Compare(f.Value, g.Value)
		})
	}
}

// Models orders models by family, then strategy, then noise block.
func (o Order) Models() func(a, b record.Model) int {
	families, strategies := o.Compare(string(contrast.Families)), o.Compare(string(contrast.Strategies))
	noise := o.Compare(string(contrast.NoiseBlocks))
	return func(a, b record.Model) int {
		return cmp.Or(families(a.Family, b.Family), strategies(a.Strategy, b.Strategy),
			noise(a.NoiseBlock, b.NoiseBlock))
	}
}

// Order is that in which the selection names labels, and then that of the plan. It leaves out a single label that
// the selection names, since there is nothing to put after it.
func (d *Design) Order() Order {
	planned := Order{
		string(contrast.Families): d.Plan.Families, string(contrast.Strategies): d.Plan.Strategies,
		string(contrast.NoiseBlocks): d.Plan.NoiseBlocks, string(setting.Metric): nil,
	}
	for _, factor := range d.Factors {
		if _, isRole := planned[factor]; !isRole {
			planned[factor] = d.plannedLevels(factor)
		}
	}
	order := Order{}
	for name, labels := range planned {
		f := d.filters[record.Name(name)]
		if f != nil && len(f.keep) > 1 {
			labels = slices.Concat(f.keep, labels)
		}
		if len(labels) > 0 {
			order[name] = labels
		}
	}
	return order
}

// plannedLevels lists a factor's levels as the plan first names them, spelled as they are stored.
func (d *Design) plannedLevels(factor string) []string {
	if len(d.Plan.Conditions) == 0 {
		return nil
	}
	stored := map[string]string{}
	for _, c := range d.Conditions {
		level := c.Factors.Value(factor)
		stored[record.Likeness(level)] = level
	}
	var levels record.Table[string]
	for _, c := range d.Plan.Conditions {
		for _, f := range c {
			if level := stored[record.Likeness(f.Value)]; level != "" && record.Name(f.Name) == record.Name(factor) {
				levels.Add(level)
			}
		}
	}
	return levels.Rows
}

// BlockName is the name under which the blocks of predictors are ordered and listed.
const BlockName = "block"

// Vocabulary lists the labels of each factor, replicate attribute and role that the design has, and its blocks.
func (d *Design) Vocabulary() map[string][]string {
	all := map[string][]string{record.RoleReplicate: d.Source.Labels(d.Study.Name, false)}
	for name, values := range d.Study.Attributes {
		all[name] = slices.Collect(maps.Values(values))
	}
	for _, c := range d.Conditions {
		for _, f := range c.Factors {
			all[f.Name] = append(all[f.Name], f.Value)
		}
	}
	for _, definition := range d.Study.Definitions {
		all[BlockName] = append(all[BlockName], record.BlockNames(definition.Blocks)...)
	}
	named := d.Named()
	all[string(contrast.Families)], all[string(contrast.Strategies)] = named.Families, named.Strategies
	all[string(contrast.NoiseBlocks)], all[string(setting.Metric)] = named.NoiseBlocks, d.MetricNames()
	for name, labels := range all {
		all[name] = Sorted(labels)
	}
	return all
}
