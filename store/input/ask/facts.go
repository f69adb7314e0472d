package ask

import (
	"slices"
	"strings"

	"ceteris/store/advice"
	"ceteris/store/input/binding"
	"ceteris/store/input/build"
	"ceteris/store/input/internal/list"
	"ceteris/store/input/mapping"
	"ceteris/store/input/parse"
	"ceteris/store/input/table"
	"ceteris/store/record"
)

// Facts is what the other stages found.
type Facts struct {
	Scope      *mapping.Scope
	Given      *mapping.Rules // the call's own
	Exports    []string       // folders that each hold an exported benchmark
	Tables     []Table
	Files      []File          // by index in the batch
	Matched    []advice.Choice // the rules that found a row
	BlockLists []parse.Sighting
	build.Result

	labelsOf map[string][]string // by role, once they have been asked for
}

// Table is what was read through one binding.
type Table struct {
	Binding *binding.Binding
	Files   int
	Rows    int64
	Tallies []parse.Tally // by the binding's Others
	Grouped []parse.Tally // as in parse.Part
	Sample  []parse.SampleRow
	Earlier []Earlier // the latest first

	Matched []advice.Choice // the rules that found a row
	// Recalled is the rules that come from an earlier run, RecalledFrom. It is nil for files that are already stored.
	Recalled     []advice.Choice
	RecalledFrom int64
}

// Earlier is how an earlier run read a table of the same kind.
type Earlier struct {
	Run        int64
	Header     string
	SameHeader bool
	Parts      map[string]string // as from binding.PartsByName
}

// File is one input.
type File struct {
	Binding *binding.Binding // nil if it is empty
	Remarks table.Remarks
}

// fact is a score, a prediction or a membership.
type fact struct {
	model record.Model
	split int32
	place record.Place
}

// firstPlace is where the first fact that passes a test was read.
func (f *Facts) firstPlace(passes func(fact) bool) (first record.Place) {
	see := func(x fact) {
		if (first.Line == 0 || parse.ComparePlaces(x.place, first) < 0) && passes(x) {
			first = x.place
		}
	}
	b := f.Batch
	for _, series := range b.Series {
		for _, s := range series.Scores {
			see(fact{b.Cells.Rows[series.Cell].Model, s.Split, s.Place})
		}
	}
	for _, p := range b.Predictions {
		see(fact{b.Cells.Rows[p.Cell].Model, p.Split, p.Place})
	}
	for _, m := range b.Memberships {
		see(fact{m.Model, m.Split, m.Place})
	}
	return first
}

func (f *Facts) bindingAt(p record.Place) *binding.Binding { return f.Files[p.File].Binding }

// label is a fact's label for a key role.
func (f *Facts) label(x fact, role string) string {
	switch role {
	case mapping.Split:
		return f.Batch.Splits.Rows[x.split].Label
	case mapping.Replicate:
		return f.Batch.Replicates.Rows[f.Batch.Splits.Rows[x.split].Replicate].Label
	case mapping.Family:
		return x.model.Family
	case mapping.Strategy:
		return x.model.Strategy
	}
	return x.model.NoiseBlock
}

// labels lists the distinct labels of a key role, in the order in which they came.
func (f *Facts) labels(role string) []string {
	if f.labelsOf == nil {
		b := f.Batch
		f.labelsOf = map[string][]string{
			mapping.Split: list.Union(list.Each(b.Splits.Rows, func(s record.Split) string { return s.Label })),
			mapping.Replicate: list.Union(list.Each(b.Replicates.Rows, func(r record.Replicate) string {
				return r.Label
			})),
			mapping.Family:   list.Union(list.Each(b.Cells.Rows, func(c record.Cell) string { return c.Family })),
			mapping.Strategy: list.Union(list.Each(b.Cells.Rows, func(c record.Cell) string { return c.Strategy })),
		}
	}
	return f.labelsOf[role]
}

// sighting is a label in a column of a file, and where it was first seen.
type sighting struct {
	label, column string
	place         record.Place
}

func (s sighting) subject() string { return s.column + "=" + s.label }

func labelsOf(found []sighting) []string {
	return list.Each(found, func(s sighting) string { return s.label })
}

// sightings finds the first labels of a key role that pass a test. A label that joins several
// columns is tested part by part.
func (f *Facts) sightings(role string, passes func(label string) bool) (found []sighting) {
	tried := map[string]bool{}
	for _, whole := range f.labels(role) {
		if '0' <= whole[0] && whole[0] <= '9' && strings.Trim(whole, "0123456789.") == "" {
			continue // a number is no word
		}
		parts := list.Keep(append(strings.Split(whole, "/"), whole), func(p string) bool {
			return !tried[p] && passes(p)
		})
		if parts == nil || len(tried) >= parse.MostTallied {
			continue
		}
		at := f.firstPlace(func(x fact) bool { return f.label(x, role) == whole })
		if at.Line == 0 {
			continue // building stopped short at a conflict
		}
		columns := f.bindingAt(at).Roles[role]
		for i, part := range strings.SplitN(whole, "/", len(columns)) {
			if slices.Contains(parts, part) {
				found = append(found, sighting{label: part, column: columns[i].Name, place: at})
			}
		}
		for _, part := range parts {
			tried[part] = true
		}
	}
	return found
}

// sightingsIn lists the labels of a tally that pass a test.
func sightingsIn(t parse.Tally, passes func(label string) bool) (found []sighting) {
	for _, s := range t.Labels {
		if passes(s.Label) {
			found = append(found, sighting{label: s.Label, column: t.Column.Name, place: s.Place})
		}
	}
	return found
}

// unaccepted leaves out the labels that the user has said are as written.
func (f *Facts) unaccepted(found []sighting) []sighting {
	return list.Keep(found, func(s sighting) bool { return !f.bindingAt(s.place).Rules.Accepts(s.subject()) })
}

// doubtAt starts a doubt about something at one place.
func (f *Facts) doubtAt(p record.Place, format string, args ...any) doubt {
	q := advice.Question{Where: f.Batch.Locate(p), Seen: advice.Textf(format, args...)}
	return doubt{Question: q, rules: f.bindingAt(p).Rules}
}

// doubtOn starts a doubt about some labels.
func (f *Facts) doubtOn(found []sighting, asWritten, format string, args ...any) doubt {
	d := f.doubtAt(found[0].place, format, args...)
	d.column, d.subjects, d.asWritten = found[0].column, list.Each(found, sighting.subject), asWritten
	return d
}

// doubtIn starts a doubt about a table's header.
func doubtIn(b *binding.Binding, format string, args ...any) doubt {
	return doubt{Question: advice.Question{Where: b.Path, Seen: advice.Textf(format, args...)}, rules: b.Rules}
}

func (d *doubt) offer(meaning string, settings ...advice.Choice) {
	d.Answers = append(d.Answers, advice.Means(meaning, settings...))
}

// filter is the setting that tests a column, and what it needs to suit the tables that lack it.
func (f *Facts) filter(column, test string) []advice.Choice {
	lacks := func(t Table) bool {
		return !slices.ContainsFunc(t.Binding.Columns, func(c binding.Column) bool {
			return c.Folded == record.Name(column)
		})
	}
	if slices.ContainsFunc(f.Tables, lacks) {
		return []advice.Choice{advice.Where.To(column + test), advice.Optional.To(column)}
	}
	return []advice.Choice{advice.Where.To(column + test)}
}

// leavingOut is the settings that leave out the rows with some labels.
func (f *Facts) leavingOut(found []sighting) []advice.Choice {
	return advice.Union(list.Each(found, func(s sighting) []advice.Choice {
		return f.filter(s.column, "!="+s.label)
	})...)
}
