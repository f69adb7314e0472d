package findings

import (
	"cmp"
	"maps"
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
	rows       []*Row
}

func newSpace(dimensions []Dimension, placing []int, rows []*Row) space {
	s := space{dimensions: dimensions, rows: rows, levels: make([][]string, len(dimensions))}
	for _, i := range list.When(len(rows) > 1, placing...) {
		if s.levels[i] = list.Distinct(rows, func(r *Row) string { return r.Labels[i] }); len(s.levels[i]) > 1 {
			s.varying = append(s.varying, i)
		}
	}
	return s
}

// region is the rows that have one of some levels in each dimension. A dimension without any may have every level.
type region []map[string]bool

func (g region) holds(r *Row, ignoring int) bool {
	for i, levels := range g {
		if levels != nil && i != ignoring && !levels[r.Labels[i]] {
			return false
		}
	}
	return true
}

const noDimension = -1

func (g region) among(rows []*Row) []*Row {
	return list.Filter(rows, func(r *Row) bool { return g.holds(r, noDimension) })
}

// describe says where the rows have a finding: by the levels that define those rows or the others, if that is short,
// and otherwise by a count.
func (s space) describe(finding string) string {
	has := func(r *Row) bool { return r.Finding == finding }
	some := list.Filter(s.rows, has)
	if len(some) == len(s.rows) {
		return s.everywhere()
	}
	regions, covered := s.cover(has)
	direct := " " + strings.Join(list.Map(regions, s.words), ", and ")
	covered = covered && isShort(direct)
	if 2*len(some) > len(s.rows) {
		others, exact := s.cover(func(r *Row) bool { return !has(r) })
		except := ", except " + strings.Join(list.Map(others, s.words), " and ")
		if exact && isShort(except) && (!covered || cmp.Or(len(others)-len(regions), len(except)-len(direct)) < 0) {
			return except
		}
	}
	if covered {
		return direct
	}
	preposition, noun := s.counted()
	largest := slices.MaxFunc(regions, func(a, b region) int { return len(a.among(some)) - len(b.among(some)) })
	if n, words := len(largest.among(some)), s.words(largest); n > 1 && 2*n >= len(some) && isShort(words) {
		return " " + words + ", and" + preposition + record.Count(len(some)-n, "other "+noun)
	}
	count := preposition + phrase.Share(len(some), len(s.rows), noun)
	// A bound stays true as it loses its last dimensions. It is worth giving while it rules out a third of the rows.
	bound := s.around(some)
	for _, i := range slices.Backward(s.varying) {
		if words := s.words(bound); 3*len(bound.among(s.rows)) <= 2*len(s.rows) && isShort(words) {
			return count + ", all " + words
		}
		bound[i] = nil
	}
	return count
}

func isShort(text string) bool { return utf8.RuneCountInString(text) <= longestDescription }

// cover finds a few regions whose rows are all wanted, and reports whether they hold every row that is.
func (s space) cover(wanted func(*Row) bool) (regions []region, covered bool) {
	left := list.Filter(s.rows, wanted)
	for len(left) > 0 && len(regions) < mostRegions {
		// The first and the last row are opposite corners, and one of them may well start a larger region.
		g := s.grown(left[0], wanted)
		if other := s.grown(left[len(left)-1], wanted); len(other.among(left)) > len(g.among(left)) {
			g = other
		}
		regions = append(regions, g)
		left = slices.DeleteFunc(left, func(r *Row) bool { return g.holds(r, noDimension) })
	}
	return regions, len(left) == 0
}

// grown starts from one row and, in each dimension in turn, takes in every level that adds only wanted rows.
func (s space) grown(start *Row, wanted func(*Row) bool) region {
	g := make(region, len(s.dimensions))
	for _, i := range s.varying {
		g[i] = map[string]bool{start.Labels[i]: true}
	}
	for _, i := range s.varying {
		clean, spoiled := map[string]bool{}, map[string]bool{}
		for _, r := range s.rows {
			if !g.holds(r, i) {
				continue
			}
			if clean[r.Labels[i]] = true; !wanted(r) {
				spoiled[r.Labels[i]] = true
			}
		}
		maps.DeleteFunc(clean, func(level string, _ bool) bool { return spoiled[level] })
		if g[i] = clean; len(spoiled) == 0 {
			g[i] = nil
		}
	}
	return g
}

// around is the least region that holds some rows, and skips no number between theirs.
func (s space) around(rows []*Row) region {
	g := make(region, len(s.dimensions))
	for _, i := range s.varying {
		g[i] = map[string]bool{}
		for _, r := range rows {
			g[i][r.Labels[i]] = true
		}
		if len(g[i]) >= shortestRange && s.isScale(i) {
			own := slices.SortedFunc(maps.Keys(g[i]), record.Compare)
			for _, level := range s.levels[i] {
				if record.Compare(own[0], level) < 0 && record.Compare(level, own[len(own)-1]) < 0 {
					g[i][level] = true
				}
			}
		}
		if len(g[i]) == len(s.levels[i]) {
			g[i] = nil
		}
	}
	return g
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
			factors = append(factors, d.Name+"="+s.someLevels(i, g[i]))
		case Noise:
			clauses = append(clauses, "with noise "+s.someLevels(i, g[i]))
		default:
			clauses = append(clauses,
				"for "+phrase.InWords(list.Filter(s.levels[i], func(level string) bool { return g[i][level] })))
		}
	}
	return strings.Join(append(clauses, list.When(len(factors) > 0, "at "+strings.Join(factors, ", "))...), " ")
}

// someLevels is "low or high" or, of neighbouring numbers, "100 to 400" or "400 or more".
func (s space) someLevels(dimension int, chosen map[string]bool) string {
	all := s.levels[dimension]
	isChosen := func(level string) bool { return chosen[level] }
	if len(chosen) >= shortestRange && s.isScale(dimension) {
		all := slices.SortedFunc(slices.Values(all), record.Compare)
		first := slices.IndexFunc(all, isChosen)
		run := all[first : first+len(chosen)]
		switch {
		case len(list.Filter(run, isChosen)) < len(run):
		case first == 0:
			return run[len(run)-1] + " or less"
		case first+len(run) == len(all):
			return run[0] + " or more"
		default:
			return run[0] + " to " + run[len(run)-1]
		}
	}
	return strings.Join(list.Map(list.Filter(all, isChosen), func(level string) string {
		return record.List([]string{level}, 1) // in quotes if it is empty or has a comma
	}), " or ")
}

// isScale reports whether a dimension's levels are numbers with an order. Those of replicates are only names.
func (s space) isScale(dimension int) bool {
	return s.dimensions[dimension].Name != "replicate" && !slices.ContainsFunc(s.levels[dimension], func(level string) bool {
		_, isNumber := record.Number(level)
		return !isNumber
	})
}
