// Package findings condenses a table of verdicts into a few lines, each of which says who, what and where. It knows
// nothing of statistics: a finding is any word that the caller gives a row.
//
// However far a table is condensed, each row that has a finding is in exactly one line, and a line is true of every
// combination of the labels that it names.
package findings

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"ceteris/cmd/internal/list"
)

// Kind says what part a dimension plays in a line.
type Kind int

// The kinds of dimension, in the order in which a table has them. The first two name a line, and the others say where
// it holds.
const (
	Subject Kind = iota // such as the family
	Side                // one of the two levels that a row compares
	Noise
	Factor
)

// Dimension is one of the labels that tell rows apart.
type Dimension struct {
	Name string
	Kind Kind
}

// Row is one comparison.
type Row struct {
	Labels  []string // one for each dimension
	Finding string   // "" if there is nothing to say of it
	Size    float64  // how large its effect is, in either direction; 0 if that is not known
	Index   int      // for the caller
}

// Table is the rows to condense.
type Table struct {
	Dimensions []Dimension
	Rows       []Row
	Order      []string // of the findings
	// Ordered is set if the user chose the order of the labels, which then comes before that of the sizes.
	Ordered bool
}

// Line says that some rows have one finding.
type Line struct {
	// Names has, for each dimension, the labels that the line is about. It has none for a dimension that Where covers.
	Names   [][]string
	Finding string
	// Where follows the finding, as in " at n=400" or ", except at n=100". It is empty if each name has one row.
	Where string
	Rows  []*Row
	// Rest marks a line that only gathers the rows for which there was no room.
	Rest bool
}

// Lines are of like size if their largest effect is at most this many times their smallest.
const likeSize = 2

// Condense leaves a few lines as they are. Of more, it gives the most detailed account that takes no more than the
// most. In turn, it merges lines that say the same and are of like size; merges all that say the same; stops naming
// one of the subjects; and gathers the lines that cover the fewest rows.
func (t Table) Condense(few, most int) []Line {
	var naming []int
	for i, d := range t.Dimensions {
		if d.Kind == Subject || d.Kind == Side {
			naming = append(naming, i)
		}
	}
	lines := t.lines(naming)
	if len(lines) <= few {
		return t.sorted(lines)
	}
	if alike := merged(lines, naming, true); len(alike) <= most {
		return t.sorted(alike)
	}
	if lines = merged(lines, naming, false); len(lines) <= most {
		return t.sorted(lines)
	}
	// The subject with the most labels is the one whose names take the most room.
	subjects := list.Filter(naming, func(i int) bool { return t.Dimensions[i].Kind == Subject })
	if len(subjects) > 0 && len(list.Filter(naming, func(i int) bool { return len(t.labels(i)) > 1 })) > 1 {
		longest := slices.MaxFunc(subjects, func(i, j int) int { return len(t.labels(i)) - len(t.labels(j)) })
		naming = list.Filter(naming, func(i int) bool { return i != longest })
		lines = merged(t.lines(naming), naming, false)
	}
	return t.sorted(t.gathered(lines, most))
}

// labels lists a dimension's labels in the order of the rows.
func (t Table) labels(dimension int) []string {
	return list.Distinct(list.Pointers(t.Rows), func(r *Row) string { return r.Labels[dimension] })
}

// lines has a line for each finding of each combination of the naming dimensions.
func (t Table) lines(naming []int) (lines []Line) {
	var placing []int
	for i := range t.Dimensions {
		if !slices.Contains(naming, i) {
			placing = append(placing, i)
		}
	}
	var key []byte
	for _, all := range list.GroupBy(list.Pointers(t.Rows), func(r *Row) string {
		key = key[:0]
		for _, i := range naming {
			key = append(append(key, r.Labels[i]...), 0)
		}
		return string(key)
	}) {
		found := list.Filter(all, func(r *Row) bool { return r.Finding != "" })
		for _, rows := range list.GroupBy(found, func(r *Row) string { return r.Finding }) {
			line := Line{Names: make([][]string, len(t.Dimensions)), Finding: rows[0].Finding, Rows: rows}
			for _, i := range naming {
				line.Names[i] = []string{rows[0].Labels[i]}
			}
			line.Where = newSpace(t.Dimensions, placing, all).describe(line.Finding)
			lines = append(lines, line)
		}
	}
	return lines
}

// merged joins lines that differ in the names of one dimension only, for each dimension from the last.
func merged(lines []Line, naming []int, ofLikeSize bool) []Line {
	for _, along := range slices.Backward(naming) {
		var joined []Line
		for _, same := range list.GroupBy(lines, func(l Line) string { return l.apartFrom(along) }) {
			slices.SortStableFunc(same, largestFirst)
			var largest float64
			for i, l := range same {
				low, high := l.sizes()
				if i == 0 || ofLikeSize && largest > likeSize*low {
					l.Names, l.Rows, largest = slices.Clone(l.Names), slices.Clip(l.Rows), high
					l.Names[along] = slices.Clip(l.Names[along])
					joined = append(joined, l)
					continue
				}
				last := &joined[len(joined)-1]
				last.Names[along] = append(last.Names[along], l.Names[along]...)
				last.Rows = append(last.Rows, l.Rows...)
			}
		}
		lines = joined
	}
	return lines
}

// apartFrom is all that a line says, but for its sizes and one dimension's names.
func (l Line) apartFrom(dimension int) string {
	parts := []string{l.Finding, l.Where}
	for i, names := range l.Names {
		if i != dimension {
			parts = append(parts, strings.Join(slices.Sorted(slices.Values(names)), "\x00"))
		}
	}
	return strings.Join(parts, "\x01")
}

func (l Line) sizes() (low, high float64) {
	low = math.Inf(1)
	for _, r := range l.Rows {
		low, high = min(low, r.Size), max(high, r.Size)
	}
	return low, high
}

func largestFirst(a, b Line) int {
	_, x := a.sizes()
	_, y := b.sizes()
	return cmp.Compare(y, x)
}

// gathered keeps the lines that cover the most rows, and leaves one line for the rest of each finding.
func (t Table) gathered(lines []Line, most int) []Line {
	if len(lines) <= most {
		return lines
	}
	slices.SortStableFunc(lines, func(a, b Line) int { return cmp.Or(len(b.Rows)-len(a.Rows), largestFirst(a, b)) })
	byFinding := list.GroupBy(lines, func(l Line) string { return l.Finding })
	// Each finding gets an equal share, so that many losses cannot crowd out a few gains.
	share := max(2, most/len(byFinding))
	var kept []Line
	for _, same := range byFinding {
		if len(same) > share {
			rest := Line{Names: make([][]string, len(t.Dimensions)), Finding: same[0].Finding, Rest: true}
			for _, l := range same[share-1:] {
				rest.Rows = append(rest.Rows, l.Rows...)
			}
			same = append(same[:share-1], rest)
		}
		kept = append(kept, same...)
	}
	return kept
}

// sorted orders lines by finding. Those of one first subject stay together, and the largest effects come first, unless
// the user chose an order.
func (t Table) sorted(lines []Line) []Line {
	slices.SortStableFunc(lines, largestFirst)
	last := map[bool]int{true: 1}
	lines = slices.Concat(list.GroupBy(lines, func(l Line) string {
		return l.Finding + "\x00" + strings.Join(slices.Concat(l.Names[:min(1, len(l.Names))]...), "\x00")
	})...)
	var positions []map[string]int
	for i := 0; t.Ordered && i < len(t.Dimensions) && t.Dimensions[i].Kind <= Side; i++ {
		positions = append(positions, map[string]int{})
		for position, label := range t.labels(i) {
			positions[i][label] = position
		}
	}
	places := func(l Line) (all []int) {
		for i, position := range positions {
			if len(l.Names[i]) > 0 {
				all = append(all, slices.Min(list.Map(l.Names[i], func(name string) int { return position[name] })))
			}
		}
		return all
	}
	slices.SortStableFunc(lines, func(a, b Line) int {
		return cmp.Or(slices.Index(t.Order, a.Finding)-slices.Index(t.Order, b.Finding), last[a.Rest]-last[b.Rest],
			slices.Compare(places(a), places(b)))
	})
	return lines
}
