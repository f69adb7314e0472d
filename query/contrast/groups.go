package contrast

import (
	"maps"
	"slices"

	"ceteris/store/record"
)

// Groups are labels on one axis that stand for the mean of others.
type Groups struct {
	Axis    Axis
	Members map[string][]string // by the group's name
}

// Names lists the groups, in order.
func (g Groups) Names() []string { return slices.SortedFunc(maps.Keys(g.Members), record.Compare) }

// Expand replaces each group among an axis's labels with its members. The result is sorted.
func (g Groups) Expand(axis Axis, labels []string) (stored []string) {
	for _, label := range labels {
		if members := g.Members[label]; axis == g.Axis && members != nil {
			stored = append(stored, members...)
		} else {
			stored = append(stored, label)
		}
	}
	slices.SortFunc(stored, record.Compare)
	return slices.Compact(stored)
}

// Sum is the cell of a model or, if its label is a group's, the mean of the members' cells.
func (g Groups) Sum(m record.Model) Sum {
	members := g.Members[g.Axis.Of(m)]
	if members == nil {
		return Only(m)
	}
	sum := make(Sum, len(members))
	for i, member := range members {
		sum[i] = Term{g.Axis.With(m, member), 1 / float64(len(members))}
	}
	return sum
}
