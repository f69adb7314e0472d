package view

import (
	"cmp"
	"slices"
	"strings"

	"ceteris/cmd/internal/list"
	"ceteris/cmd/internal/present/display"
	"ceteris/cmd/internal/present/phrase"
	"ceteris/query"
	"ceteris/store/record"
)

// Dimension is something in which the rows of a table differ, and so can make its columns, panels or colours.
type Dimension struct {
	Name     string // a factor as people see it, a role such as noise_block, or else metric, class, pair or part
	IsFactor bool
	Level    func(*Datum) string
	Say      func(level string) string // so that it can stand alone: "n=100", "noise 50", "svm"
	compare  func(a, b string) int     // nil to keep the order of the rows
}

// Head is the dimension's name over a column of its levels.
func (dim Dimension) Head() string {
	return list.Either(dim.Name == string(query.NoiseBlocks), phrase.NoiseBlock, dim.Name)
}

// Text is a row's level, so that it can stand alone. It is empty if the dimension does not apply to the row.
func (dim Dimension) Text(d *Datum) string {
	if level := dim.Level(d); level != "" {
		return dim.Say(level)
	}
	return ""
}

// Levels lists those that some rows have, in order. An average comes last.
func (dim Dimension) Levels(rows []*Datum) []string {
	levels := list.Distinct(rows, dim.Level)
	if dim.compare != nil {
		slices.SortFunc(levels, dim.compare)
	}
	if i := slices.Index(levels, phrase.AverageLevel); i >= 0 {
		levels = append(slices.Delete(levels, i, i+1), phrase.AverageLevel)
	}
	return levels
}

// Dimensions are crossed with each other, the first outermost.
type Dimensions []Dimension

// Text names a row by all the dimensions: "n=100, svm".
func (dims Dimensions) Text(d *Datum) string {
	return list.Join(", ", list.Map(dims, func(dim Dimension) string { return dim.Text(d) })...)
}

// Key is equal for rows that have the same level of every dimension.
func (dims Dimensions) Key(d *Datum) string {
	return strings.Join(list.Map(dims, func(dim Dimension) string { return dim.Level(d) }), "\x00")
}

// Count is how many combinations of levels some rows have.
func (dims Dimensions) Count(rows []*Datum) int { return len(list.Distinct(rows, dims.Key)) }

// Groups gathers the rows of each combination of levels, in order.
func (dims Dimensions) Groups(rows []*Datum) [][]*Datum {
	groups := list.GroupBy(rows, dims.Key)
	firsts := list.Map(groups, func(rows []*Datum) *Datum { return rows[0] })
	places := make(map[*Datum][]int, len(groups))
	for _, dim := range dims {
		place := map[string]int{}
		for i, level := range dim.Levels(firsts) {
			place[level] = i
		}
		for _, d := range firsts {
			places[d] = append(places[d], place[dim.Level(d)])
		}
	}
	slices.SortFunc(groups, func(a, b []*Datum) int { return slices.Compare(places[a[0]], places[b[0]]) })
	return groups
}

// Has reports whether one of them has a name.
func (dims Dimensions) Has(name string) bool {
	return slices.ContainsFunc(dims, func(dim Dimension) bool { return dim.Name == name })
}

// Without leaves out some others.
func (dims Dimensions) Without(others ...Dimension) Dimensions {
	return list.Filter(dims, func(dim Dimension) bool { return !Dimensions(others).Has(dim.Name) })
}

// Varying keeps those in which some rows differ.
func (dims Dimensions) Varying(rows []*Datum) Dimensions {
	return list.Filter(dims, func(dim Dimension) bool { _, same := list.Shared(rows, dim.Level); return !same })
}

// Conditions is a dimension for each factor.
func (p Values) Conditions() Dimensions {
	factors := p.Factors
	if factors == nil { // the rows stand under their one condition's heading
		factors = list.Map(p.Rows[0].Condition, func(f record.Factor) string { return f.Name })
	}
	return list.Map(factors, func(factor string) Dimension {
		dim := p.dimension(factor, func(d *Datum) string { return d.Condition.Value(factor) })
		dim.IsFactor, dim.Say = true, func(level string) string {
			if level != "" && (p.Display.Renames(factor, "") || p.Display.Renames(factor, level)) {
				return factor + " = " + level
			}
			return phrase.LevelName(query.Axis(factor), level)
		}
		return dim
	})
}

// Models is a dimension for each of the table's roles.
func (p Values) Models() Dimensions {
	return list.Map(p.Roles, func(r phrase.Role[*Datum]) Dimension { return p.dimension(r.Head, r.Of) })
}

func (p Values) dimension(name string, level func(*Datum) string) Dimension {
	dim := Dimension{Name: name, Level: level, Say: func(level string) string { return level }}
	switch name {
	case phrase.PairRole, PartRole:
		return dim
	case phrase.NoiseBlock:
		dim.Name = string(query.NoiseBlocks)
		dim.Say = func(level string) string {
			if p.Display.Renames(dim.Name, level) {
				return list.Either(level == record.NoNoise, p.Display.Label(dim.Name, level), level)
			}
			return phrase.LevelName(query.NoiseBlocks, level)
		}
	}
	if p.Order != nil {
		dim.compare = p.Order.Compare(dim.Name)
	}
	return dim
}

// PartRole heads the parts of a decomposition.
const PartRole = "part"

// unclassed is the class of a row to which the display file gives none.
const unclassed = "Other"

// class joins the classes of a row's labels, of which usually only one has any.
func (p Values) class() Dimension {
	dims := slices.Concat(p.roles(), p.Models().Without(p.roles()...), p.Conditions(), Dimensions{p.metric()})
	dim := p.dimension(display.Class, func(d *Datum) string {
		classes := list.Map(dims, func(dim Dimension) string { return p.Display.ClassOf(dim.Name, dim.Level(d)) })
		return cmp.Or(list.Join(", ", classes...), unclassed)
	})
	dim.compare = query.Order{display.Class: p.Display.Classes()}.Compare(display.Class)
	return dim
}

func (p Values) metric() Dimension {
	return p.dimension(display.Metric, func(d *Datum) string { return d.Metric })
}

// roles has all three, even those that the table leaves out for having one level.
func (p Values) roles() Dimensions {
	return Dimensions{
		p.dimension(string(query.Families), func(d *Datum) string { return d.Family }),
		p.dimension(string(query.Strategies), func(d *Datum) string { return d.Strategy }),
		p.dimension(phrase.NoiseBlock, func(d *Datum) string { return d.NoiseBlock }),
	}
}

// Find gives the dimension that a flag names. A factor answers to its stored name, and to its display name.
func (p Values) Find(flag, name string) (Dimension, error) {
	is := func(other string) bool {
		return record.Name(name) == record.Name(other) || record.Name(name) == record.Name(p.Display.StoredName(other))
	}
	if kind := query.Kind(p.Kind); (kind.Between() || kind == query.Pairwise) && is(string(p.Across)) {
		return p.dimension(phrase.PairRole, func(d *Datum) string { return phrase.PairName(p.Across, d.Row) }), nil
	}
	known := slices.Concat(p.Conditions(), p.Models())
	known = append(known, append(p.roles(), p.metric()).Without(known...)...)
	if len(p.Display.Classes()) > 0 {
		known = append(known, p.class())
	}
	i := slices.IndexFunc(known, func(dim Dimension) bool { return dim.Name == name })
	if i < 0 {
		i = slices.IndexFunc(known, func(dim Dimension) bool { return is(dim.Name) })
	}
	switch {
	case i >= 0:
		return known[i], nil
	case is(display.Class):
		return Dimension{}, record.Usagef("%s class: no label has a class; give some in the class column of a "+
			"--display file", flag)
	}
	names := list.Map(known, func(dim Dimension) string { return p.Display.StoredName(dim.Name) })
	return Dimension{}, record.Usagef("%s: there is no %q; choose from %s", flag, name, record.List(names, 40))
}

// Merge makes one table of those of several metrics, so that the metric can be a dimension.
func Merge(parts []Values) Values {
	all := parts[0]
	all.Rows, all.Roles, all.Notes, all.Basis, all.parts = nil, nil, nil, nil, parts
	for _, p := range parts {
		all.Rows, all.Unitless = append(all.Rows, p.Rows...), all.Unitless && p.Unitless
		all.Notes, all.Basis = append(all.Notes, p.Notes...), append(all.Basis, p.Basis...)
		for _, r := range p.Roles {
			all.Roles = append(all.Roles, list.When(phrase.Only(all.Roles, r.Head) == nil, r)...)
		}
	}
	return all
}

// Parts is the tables that were merged, or else the table itself.
func (p Values) Parts() []Values {
	if p.parts == nil {
		return []Values{p}
	}
	return p.parts
}
