package findings

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"ceteris/cmd/internal/list"
	"ceteris/cmd/internal/present/phrase"
	"ceteris/store/record"
)

const (
	// A description of more characters, or of more regions, is harder to read than a count.
	longestDescription = 64
	mostRegions        = 2
	// So many neighbouring numbers are shorter as a range than as a list.
	shortestRange = 3
)

// space is the rows of one subject, and the dimensions in which they differ.
type space struct {
	dimensions []Dimension
	varying    []int
	levels     [][]string // by dimension, in the order of the rows
	rows       []point
}

// point is a row, with the index of its level in each dimension.
type point struct {
	finding string
	at      []int32
}

func newSpace(dimensions []Dimension, placing []int, rows []*Row) space {
	s := space{dimensions: dimensions, rows: make([]point, len(rows)), levels: make([][]string, len(dimensions))}
	indexes := make([]int32, len(rows)*len(dimensions))
	for j, r := range rows {
		s.rows[j] = point{r.Finding, indexes[j*len(dimensions):]}
	}
	for _, i := range placing {
		var levels record.Table[string]
		for j, r := range rows {
			s.rows[j].at[i] = levels.Add(r.Labels[i])
		}
		if s.levels[i] = levels.Rows; len(levels.Rows) > 1 {
			s.varying = append(s.varying, i)
		}
	}
	return s
}

// region marks some levels in each dimension, and holds the rows that have them. Where it has no marks, any level will
// do.
type region [][]bool

func (g region) holds(p point, ignoring int) bool {
	for i, marked := range g {
		if marked != nil && i != ignoring && !marked[p.at[i]] {
			return false
		}
	}
	return true
}

const noDimension = -1

func (g region) count(rows []point) (n int) {
	for _, p := range rows {
		if g.holds(p, noDimension) {
			n++
		}
	}
	return n
}

// describe says where the rows have a finding: by the levels that define those rows or the others, if that is short,
// and otherwise by a count.
func (s space) describe(finding string) string {
	has := func(r point) bool { return r.finding == finding }
	some := list.Filter(s.rows, has)
	if len(some) == len(s.rows) {
		return s.everywhere()
	}
	regions, covered := s.cover(has)
	direct := " " + strings.Join(list.Map(regions, s.words), ", and ")
	covered = covered && isShort(direct)
	if 2*len(some) > len(s.rows) {
		others, exact := s.cover(func(r point) bool { return !has(r) })
		except := ", except " + strings.Join(list.Map(others, s.words), " and ")
		if exact && isShort(except) && (!covered || cmp.Or(len(others)-len(regions), len(except)-len(direct)) < 0) {
			return except
		}
	}
	if covered {
		return direct
	}
	preposition, noun := s.counted()
	largest := slices.MaxFunc(regions, func(a, b region) int { return a.count(some) - b.count(some) })
	if n, words := largest.count(some), s.words(largest); n > 1 && 2*n >= len(some) && isShort(words) {
		return " " + words + ", and" + preposition + record.Count(len(some)-n, "other "+noun)
	}
	count := preposition + phrase.Share(len(some), len(s.rows), noun)
	// A bound stays true as it loses its last dimensions. It is worth giving while it rules out a third of the rows.
	bound := s.around(some)
	for _, i := range slices.Backward(s.varying) {
		if words := s.words(bound); 3*bound.count(s.rows) <= 2*len(s.rows) && isShort(words) {
			return count + ", all " + words
		}
		bound[i] = nil
	}
	return count
}

func isShort(text string) bool { return utf8.RuneCountInString(text) <= longestDescription }

// cover finds a few regions whose rows are all wanted, and reports whether they hold every row that is.
func (s space) cover(wanted func(point) bool) (regions []region, covered bool) {
	left := list.Filter(s.rows, wanted)
	for len(left) > 0 && len(regions) < mostRegions {
		// The first and the last row are opposite corners, and one of them may well start a larger region.
		g := s.grown(left[0], wanted)
		if other := s.grown(left[len(left)-1], wanted); other.count(left) > g.count(left) {
			g = other
		}
		regions = append(regions, g)
		left = slices.DeleteFunc(left, func(r point) bool { return g.holds(r, noDimension) })
	}
	return regions, len(left) == 0
}

// grown starts from one row and, in each dimension in turn, takes in every level that adds only wanted rows.
func (s space) grown(start point, wanted func(point) bool) region {
	g := s.around([]point{start})
	for _, i := range s.varying {
		spoiled := make([]bool, len(s.levels[i]))
		for _, p := range s.rows {
			if level := p.at[i]; g.holds(p, i) {
				spoiled[level] = spoiled[level] || !wanted(p)
				g[i][level] = !spoiled[level]
			}
		}
		if !slices.Contains(spoiled, true) {
			g[i] = nil
		}
	}
	return g
}

// around is the least region that holds some rows, and skips no number between theirs.
func (s space) around(rows []point) region {
	g := make(region, len(s.dimensions))
	for _, i := range s.varying {
		g[i] = make([]bool, len(s.levels[i]))
		for _, p := range rows {
			g[i][p.at[i]] = true
		}
		if own := s.marked(i, g); len(own) >= shortestRange && s.isScale(i) {
			low, high := slices.MinFunc(own, record.Compare), slices.MaxFunc(own, record.Compare)
			for j, level := range s.levels[i] {
				g[i][j] = record.Compare(low, level) <= 0 && record.Compare(level, high) <= 0
			}
		}
		if !slices.Contains(g[i], false) {
			g[i] = nil
		}
	}
	return g
}

// marked lists a region's levels in one dimension.
func (s space) marked(dimension int, g region) (levels []string) {
	for j, isMarked := range g[dimension] {
		if isMarked {
			levels = append(levels, s.levels[dimension][j])
		}
	}
	return levels
}

func (s space) onlyFactorsVary() bool {
	return !slices.ContainsFunc(s.varying, func(i int) bool { return s.dimensions[i].Kind != Factor })
}

// counted is what the rows are called in a count.
func (s space) counted() (preposition, noun string) {
	switch {
	case s.onlyFactorsVary():
		return " in ", "condition"
	case len(s.varying) == 1:
		return " for ", s.dimensions[s.varying[0]].Name
	}
	return " in ", "comparison"
}

func (s space) everywhere() string {
	switch {
	case len(s.rows) == 1:
		return ""
	case !s.onlyFactorsVary():
		return " for every " + phrase.InWords(list.Distinct(s.varying, func(i int) string {
			return list.Either(s.dimensions[i].Kind == Factor, "condition", s.dimensions[i].Name)
		}))
	case len(s.rows) == 2:
		return " in both conditions"
	}
	return " in all " + record.Count(len(s.rows), "condition")
}

// words is "for early with noise 50 at n=400, snr=high".
func (s space) words(g region) string {
	var clauses, factors []string
	for _, i := range s.varying {
		if g[i] == nil {
			continue
		}
		switch d := s.dimensions[i]; d.Kind {
		case Factor:
			factors = append(factors, d.Name+s.someLevels(i, g, "="))
		case Noise:
			clauses = append(clauses, "with noise"+s.someLevels(i, g, " "))
		default:
			clauses = append(clauses, "for "+phrase.InWords(s.marked(i, g)))
		}
	}
	return strings.Join(append(clauses, list.When(len(factors) > 0, "at "+strings.Join(factors, ", "))...), " ")
}

// someLevels follows a dimension's name: "=low or high", " other than 6" or, of neighbouring numbers, "=100 to 400"
// or "=400 or more".
func (s space) someLevels(dimension int, g region, is string) string {
	chosen := s.marked(dimension, g)
	if len(chosen) >= shortestRange && s.isScale(dimension) {
		all := slices.SortedFunc(slices.Values(s.levels[dimension]), record.Compare)
		low, high := slices.MinFunc(chosen, record.Compare), slices.MaxFunc(chosen, record.Compare)
		switch first, last := slices.Index(all, low), slices.Index(all, high); {
		case last-first >= len(chosen): // it skips some
		case first == 0:
			return is + high + " or less"
		case last == len(all)-1:
			return is + low + " or more"
		default:
			return is + low + " to " + high
		}
	}
	if others := len(s.levels[dimension]) - len(chosen); len(chosen) > shortestRange && others < len(chosen)/2 {
		is, chosen = " other than ", nil
		for j, level := range s.levels[dimension] {
			chosen = append(chosen, list.When(!g[dimension][j], level)...)
		}
	}
	return is + strings.Join(list.Map(chosen, func(level string) string {
		return record.List([]string{level}, 1) // in quotes if it is empty or has a comma
	}), " or ")
}

// isScale reports whether a dimension's levels are numbers with an order. Those of replicates are only names.
func (s space) isScale(dimension int) bool {
	isWord := func(level string) bool {
		_, isNumber := record.Number(level)
		return !isNumber
	}
	return s.dimensions[dimension].Name != "replicate" && !slices.ContainsFunc(s.levels[dimension], isWord)
}
