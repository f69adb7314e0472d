package parse

import (
	"cmp"
	"maps"
	"slices"

	"ceteris/store/input/binding"
	"ceteris/store/input/internal/field"
	"ceteris/store/input/internal/list"
	"ceteris/store/record"
)

// Tally is the first labels of a column with no role, on the rows that hold a result. Such a column
// may say that those rows are of training data, or of failed fits.
type Tally struct {
	Column binding.Column
	Labels []Sighting // at most MostTallied
}

// Sighting is a label, and where it was first seen.
type Sighting struct {
	Label string
	Place record.Place
	Rows  int64 // that have it, while the tally lasts
}

// MostTallied is where a tally stops, so that a column of measurements costs nothing.
const MostTallied = 32

type tallies struct {
	all  []Tally
	open []*Tally
}

func newTallies(columns []binding.Column) (t tallies) {
	t.all = list.Each(columns, func(col binding.Column) Tally { return Tally{Column: col} })
	for i := range t.all {
		t.open = append(t.open, &t.all[i])
	}
	return t
}

func (t *tallies) count(fields [][]byte, place record.Place) {
	for i := len(t.open) - 1; i >= 0; i-- {
		if tally := t.open[i]; tally.add(fields[tally.Column.Slot], place, 1) == MostTallied {
			t.open = slices.Delete(t.open, i, i+1)
		}
	}
}

func (t *Tally) add(text []byte, place record.Place, rows int64) (labels int) {
	text = text[:min(len(text), field.MaxLabel)]
	for i := len(t.Labels) - 1; i >= 0; i-- {
		if t.Labels[i].Label == string(text) {
			t.Labels[i].Rows += rows
			return len(t.Labels)
		}
	}
	t.Labels = append(t.Labels, Sighting{Label: string(text), Place: place, Rows: rows})
	return len(t.Labels)
}

// JoinTallies gives the tallies that a single worker would have made of one binding's parts, with tidy labels.
func JoinTallies(parts []*Part) (joined []Tally) {
	for _, p := range parts {
		if joined == nil {
			joined = slices.Clone(p.Tallies)
		} else {
			for i, t := range p.Tallies {
				joined[i].Labels = slices.Concat(joined[i].Labels, t.Labels)
			}
		}
	}
	for i, t := range joined {
		seen := slices.SortedStableFunc(slices.Values(t.Labels), func(a, b Sighting) int {
			return ComparePlaces(a.Place, b.Place)
		})
		joined[i].Labels = nil
		for _, s := range seen {
			if joined[i].add(field.Tidy([]byte(s.Label)), s.Place, s.Rows) == MostTallied {
				break
			}
		}
	}
	return joined
}

// JoinGrouped gathers by column the labels of one binding's parts whose mark may group thousands.
func JoinGrouped(parts []*Part) []Tally {
	labels := map[binding.Column][]Sighting{}
	for _, p := range parts {
		for _, t := range p.Grouped {
			labels[t.Column] = append(labels[t.Column], t.Labels...)
		}
	}
	columns := slices.SortedFunc(maps.Keys(labels), func(a, b binding.Column) int { return a.Slot - b.Slot })
	return list.Each(columns, func(c binding.Column) Tally { return Tally{c, firstSightings(labels[c])} })
}

// BlockLists gives each way in which some parts wrote a list of blocks, in the order of reading.
func BlockLists(parts []*Part) (lists []Sighting) {
	for _, p := range parts {
		for _, provenance := range p.Provenances {
			if provenance.BlockList.Label != "" {
				lists = append(lists, provenance.BlockList)
			}
		}
	}
	return firstSightings(lists)
}

// firstSightings keeps the earliest sighting of each label.
func firstSightings(all []Sighting) []Sighting {
	slices.SortStableFunc(all, func(a, b Sighting) int { return ComparePlaces(a.Place, b.Place) })
	seen := map[string]bool{}
	return list.Keep(all, func(s Sighting) bool {
		isNew := !seen[s.Label]
		seen[s.Label] = true
		return isNew
	})
}

// ComparePlaces orders places as they were read.
func ComparePlaces(a, b record.Place) int {
	return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
}
