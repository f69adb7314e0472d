package grid

import (
	"slices"

	"ceteris/query/contrast"
	"ceteris/query/setting"
)

// addGroups takes them to be on the other axis if only that has their members.
func (d *Design) addGroups(groups contrast.Groups) error {
	if names := groups.Names(); len(names) > 0 {
		member := groups.Members[names[0]][0]
		if !slices.Contains(d.All.On(groups.Axis), member) && slices.Contains(d.All.On(groups.Axis.Other()), member) {
			groups.Axis = groups.Axis.Other()
		}
	}
	stored := d.All.On(groups.Axis)
	for _, name := range groups.Names() {
		if slices.Contains(stored, name) {
			return setting.Group.Usagef("there is already a %s called %s; give the group another name",
				groups.Axis, name)
		}
		for _, member := range groups.Members[name] {
			if err := Exists(string(groups.Axis), member, stored); err != nil {
				return setting.Group.Usagef("%s", err)
			}
		}
	}
	d.Groups = groups
	return nil
}

// Named is every label that a question can name: those of the benchmark, and the groups.
func (d *Design) Named() Labels {
	if len(d.Groups.Members) == 0 {
		return d.All
	}
	return d.All.With(d.Groups.Axis, Sorted(slices.Concat(d.All.On(d.Groups.Axis), d.Groups.Names())))
}

// Stored replaces the groups among some labels with their members, and sorts them.
func (d *Design) Stored(l Labels) Labels {
	l.Families = d.Groups.Expand(contrast.Families, l.Families)
	l.Strategies = d.Groups.Expand(contrast.Strategies, l.Strategies)
	return l
}
