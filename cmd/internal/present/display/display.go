// Package display gives people the names and the order that they asked for. It does so once, by copying a result with
// its labels renamed and its rows reordered, so that no table, sentence or chart needs to know. CSV and JSON are made
// from the original.
package display

import (
	"cmp"
	"image/color"
	"maps"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"ceteris/cmd/internal/list"
	"ceteris/query"
	"ceteris/query/grid"
	"ceteris/store/record"
)

// The names that are neither a factor nor a role of a model.
const (
	Metric = "metric"
	Class  = "class"
	Block  = grid.BlockName
)

// File is a display file. A nil File renames nothing, and keeps the order of the flags and the plan.
type File struct {
	path    string
	entries []entry

	// Bind fills the rest.
	byStored map[key]*entry
	byShown  map[key]*entry    // by its name and label in a copy
	order    query.Order       // of stored labels
	models   *strings.Replacer // renames the models that a note names
}

type key struct{ name, label string }

// Bind checks each row against the labels that a benchmark has. Until then, the file changes nothing.
func (f *File) Bind(vocabulary map[string][]string) error {
	if f == nil {
		return nil
	}
	vocabulary = maps.Clone(vocabulary)
	if vocabulary[Class] == nil { // a factor of that name comes first
		vocabulary[Class] = list.NonEmpty(list.Distinct(f.entries, func(e entry) string { return e.class })...)
	}
	f.byStored, f.byShown, f.order = map[key]*entry{}, map[key]*entry{}, query.Order{}
	for _, e := range list.Pointers(f.entries) {
		if err := f.resolve(e, vocabulary); err != nil {
			return err
		}
		if earlier := f.byStored[key{e.name, e.label}]; earlier != nil {
			return f.errorf(e.line, "%s is on line %d too; keep one", list.Join(" ", e.name, e.label), earlier.line)
		}
		if f.byStored[key{e.name, e.label}] = e; e.label != "" {
			f.order[e.name] = append(f.order[e.name], e.label)
		}
	}
	for _, e := range list.Pointers(f.entries) {
		f.byShown[key{f.axis(e.name), f.Label(e.name, e.label)}] = e
		if err := f.checkDistinct(e, vocabulary); err != nil {
			return err
		}
	}
	f.models = f.modelNames(vocabulary[string(query.Families)], vocabulary[string(query.Strategies)])
	return nil
}

// modelNames replaces "family/strategy". The longest come first, since one label may begin with another.
func (f *File) modelNames(families, strategies []string) *strings.Replacer {
	const mostModels = 10_000
	var pairs [][]string
	for _, family := range list.When(len(families)*len(strategies) <= mostModels, families...) {
		for _, strategy := range strategies {
			m := record.Model{Family: family, Strategy: strategy}
			pairs = append(pairs, []string{m.String(), f.Model(m).String()})
		}
	}
	slices.SortStableFunc(pairs, func(a, b []string) int { return len(b[0]) - len(a[0]) })
	return strings.NewReplacer(slices.Concat(pairs...)...)
}

// resolve spells an entry's name and label as the benchmark does.
func (f *File) resolve(e *entry, vocabulary map[string][]string) error {
	names := slices.Sorted(maps.Keys(vocabulary))
	name, found := find(e.name, names, record.Name)
	switch e.name = cmp.Or(name, e.name); {
	case e.name == "":
		return f.errorf(e.line, "the name is empty; write one of %s", record.List(names, 40))
	case !found:
		return f.errorf(e.line, "the benchmark has no factor or role %q; the nearest is %s", e.name,
			nearest(e.name, names))
	case e.label == "" && (e.class != "" || e.colour.A > 0):
		return f.errorf(e.line, "a class or a colour needs a label")
	case e.label == "":
		return nil
	case len(vocabulary[name]) == 0:
		return f.errorf(e.line, "no row has the %s %q", name, e.label)
	}
	label, found := find(e.label, vocabulary[name], spelling(name))
	if !found {
		return f.errorf(e.line, "the benchmark has no %s %q; the nearest is %s", name, e.label,
			nearest(e.label, vocabulary[name]))
	}
	e.label = label
	return nil
}

// spelling folds the ways of writing one label. A spreadsheet saves 0.10 as 0.1.
func spelling(name string) func(string) string {
	return func(label string) string {
		switch name {
		case Metric:
			return record.MetricName(label)
		case string(query.NoiseBlocks):
			label = record.NoiseBlock(label)
		}
		if _, numeric := record.Number(label); numeric {
			return record.Likeness(label)
		}
		return label
	}
}

func find(text string, among []string, fold func(string) string) (string, bool) {
	if slices.Contains(among, text) {
		return text, true
	}
	folded := fold(text)
	if i := slices.IndexFunc(among, func(other string) bool { return fold(other) == folded }); i >= 0 {
		return among[i], true
	}
	return "", false
}

func nearest(text string, among []string) string {
	distance := func(other string) int {
		return levenshtein.ComputeDistance(strings.ToLower(text), strings.ToLower(other))
	}
	return slices.MinFunc(among, func(a, b string) int { return distance(a) - distance(b) })
}

// checkDistinct refuses to show two things alike, since their rows could not be told apart.
func (f *File) checkDistinct(e *entry, vocabulary map[string][]string) error {
	own, others := e.label, vocabulary[e.name]
	shown := func(label string) string { return f.Label(e.name, label) }
	if e.label == "" {
		own, others, shown = e.name, slices.Sorted(maps.Keys(vocabulary)), f.Name
	}
	for _, other := range list.When(e.show != "", others...) {
		if other != own && shown(other) == e.show {
			return f.errorf(e.line, "%s and %s would both be shown as %q; give each its own name", own, other, e.show)
		}
	}
	return nil
}

func (f *File) stored(name, label string) entry {
	if f == nil || f.byStored[key{name, label}] == nil {
		return entry{}
	}
	return *f.byStored[key{name, label}]
}

func (f *File) shown(name, label string) entry {
	if f == nil {
		return entry{}
	}
	if e := f.byShown[key{name, label}]; e != nil {
		return *e
	}
	if name == string(query.NoiseBlocks) && label == record.NoNoise { // which a copy does not rename
		return f.stored(name, label)
	}
	return entry{}
}

// Name is what people call a factor or a role.
func (f *File) Name(name string) string { return cmp.Or(f.stored(name, "").show, name) }

// Label is what people call a stored label of a factor or a role.
func (f *File) Label(name, label string) string {
	if label == "" {
		return ""
	}
	return cmp.Or(f.stored(name, label).show, label)
}

// The methods below take names and labels as a copy has them.

// Stored is a label as the benchmark has it.
func (f *File) Stored(name, label string) string { return cmp.Or(f.shown(name, label).label, label) }

// StoredName is a factor's name as the benchmark has it.
func (f *File) StoredName(name string) string { return cmp.Or(f.shown(name, "").name, name) }

// Renames reports whether the file gave a label its name or, with no label, a factor.
func (f *File) Renames(name, label string) bool { return f.shown(name, label).show != "" }

// ClassOf is a label's class, or "".
func (f *File) ClassOf(name, label string) string { return f.Label(Class, f.shown(name, label).class) }

// Colour is a label's colour, which is transparent if it has none. A class that has none of its own takes that of its
// first member that has.
func (f *File) Colour(name, label string) color.NRGBA {
	own := f.shown(name, label).colour
	if f == nil || own.A > 0 || name != Class {
		return own
	}
	for _, e := range f.entries {
		if e.colour.A > 0 && f.Label(Class, e.class) == label {
			return e.colour
		}
	}
	return own
}

// Classes lists the classes: those with a row of their own, and then the others as they are first used.
func (f *File) Classes() []string {
	if f == nil {
		return nil
	}
	all := slices.Concat(f.order[Class], list.Map(f.entries, func(e entry) string { return e.class }))
	return list.NonEmpty(list.Distinct(all, func(class string) string { return f.Label(Class, class) })...)
}
