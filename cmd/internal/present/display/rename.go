package display

import (
	"fmt"
	"maps"

	"ceteris/cmd/internal/list"
	"ceteris/query"
	"ceteris/query/contrast"
	"ceteris/store/advice"
	"ceteris/store/record"
)

// In a copy, each factor and label has its display name, and the rows are in the order of the copy's Order. Code
// recognises the roles and record.NoNoise by their spelling, so those keep it.

// axis is the name of a factor or role in a copy.
func (f *File) axis(name string) string {
	switch query.Axis(name) {
	case query.Families, query.Strategies, query.NoiseBlocks, Metric, Class, Block:
		return name
	}
	return f.Name(name)
}

func (f *File) label(axis query.Axis, label string) string {
	if axis == query.NoiseBlocks && label == record.NoNoise {
		return label
	}
	return f.Label(string(axis), label)
}

func (f *File) labels(axis query.Axis, labels []string) []string {
	return list.Map(labels, func(label string) string { return f.label(axis, label) })
}

// Model is a stored model as a copy has it.
func (f *File) Model(m record.Model) record.Model {
	return record.Model{
		Family: f.label(query.Families, m.Family), Strategy: f.label(query.Strategies, m.Strategy),
		NoiseBlock: f.label(query.NoiseBlocks, m.NoiseBlock),
	}
}

func (f *File) group(g query.Group) query.Group {
	if f != nil {
		g.Metric = f.label(Metric, g.Metric)
		g.Condition = list.Map(g.Condition, func(factor record.Factor) record.Factor {
			return record.Factor{Name: f.axis(factor.Name), Value: f.Label(factor.Name, factor.Value)}
		})
	}
	return g
}

func (f *File) inference(i query.Inference) query.Inference {
	i.Margins = maps.Collect(func(yield func(string, query.Margin) bool) {
		for metric, margin := range i.Margins {
			yield(f.label(Metric, metric), margin)
		}
	})
	return i
}

func (f *File) dimension(d contrast.Dimension) contrast.Dimension {
	return contrast.Dimension{Axis: query.Axis(f.axis(string(d.Axis))), Levels: f.labels(d.Axis, d.Levels)}
}

// note renames the labels and the models that a note names. The flags that it suggests keep the stored labels.
func (f *File) note(stored advice.Text) advice.Text {
	if f == nil || f.models == nil {
		return stored
	}
	return stored.Reworded(func(arg any) any {
		switch arg := arg.(type) {
		case query.Mention:
			return query.Mention{Of: arg.Of, Labels: f.labels(arg.Of, arg.Labels)}
		case record.Model:
			return f.Model(arg)
		case string, fmt.Stringer:
			return f.models.Replace(fmt.Sprint(arg))
		}
		return arg
	})
}

func (f *File) caveats(stored []query.Caveat) []query.Caveat {
	if f == nil || stored == nil {
		return stored
	}
	return list.Map(stored, func(c query.Caveat) query.Caveat {
		c.Note = f.note(c.Note)
		return c
	})
}
