package contrast

import (
	"iter"
	"math"
	"slices"

	"ceteris/store/record"
)

// Summary is the kind of row that joins the levels of a Dimension.
type Summary string

// The summaries.
const (
	Average Summary = "average"
	Trend   Summary = "trend"
)

// NoiseBlocks is the Dimension of a penalty's noise levels.
const NoiseBlocks Axis = "noise_block"

// Dimension is something that rows differ in: a factor, their noise block or their family.
type Dimension struct {
	Axis   Axis     // for a factor, its name
	Levels []string // all that a summary needs, in order
}

// Level is a row's label on an axis that may be a factor, or "" if that does not apply to it.
func (axis Axis) Level(m record.Model, condition record.Condition) string {
	switch axis {
	case Families, Strategies, AllCells:
		return axis.Of(m)
	case NoiseBlocks:
		return m.NoiseBlock
	}
	return condition.Value(string(axis))
}

// at is a row's keys at another level; "" for none.
func (axis Axis) at(c Contrast, level string) Contrast {
	switch axis {
	case Families:
		c.Family = level
	case NoiseBlocks:
		c.NoiseBlock = level
	default:
		others := slices.DeleteFunc(slices.Clone(c.Condition), func(f record.Factor) bool {
			return f.Name == string(axis)
		})
		c.Condition = record.NewCondition(append(others, record.Factor{Name: string(axis), Value: level})...)
	}
	return c
}

// Set is rows that differ only in some dimensions.
type Set struct {
	keys       Contrast // with those dimensions empty, and no parts
	dimensions []Dimension
	// Rows holds indexes of contrasts, in the order of the levels, the last dimension's changing fastest.
	Rows  []int
	cells []int // each row's place in that order
}

// Gather sorts rows into sets. A row to which one of the dimensions does not apply is in none.
func Gather(rows []Contrast, dimensions ...Dimension) []Set {
	type key struct {
		Label
		condition string
	}
	places := make([]map[string]int, len(dimensions))
	for i, d := range dimensions {
		places[i] = make(map[string]int, len(d.Levels))
		for place, level := range d.Levels {
			places[i][level] = place
		}
	}
	var known record.Table[key]
	var sets []Set
	cells := make([]int, len(rows))
	for index, row := range rows {
		keys, applies := row, true
		for i, d := range dimensions {
			place, has := places[i][d.Axis.Level(row.Model, row.Condition)]
			keys, applies, cells[index] = d.Axis.at(keys, ""), applies && has, cells[index]*len(d.Levels)+place
		}
		if !applies {
			continue
		}
		i := known.Add(key{keys.Label, keys.Condition.String()})
		if keys.Parts = nil; int(i) == len(sets) {
			sets = append(sets, Set{keys: keys, dimensions: dimensions})
		}
		sets[i].Rows = append(sets[i].Rows, index)
	}
	for i := range sets {
		slices.SortFunc(sets[i].Rows, func(a, b int) int { return cells[a] - cells[b] })
		for _, index := range sets[i].Rows {
			sets[i].cells = append(sets[i].cells, cells[index])
		}
	}
	slices.SortStableFunc(sets, func(a, b Set) int { return a.keys.Condition.Compare(b.keys.Condition) })
	return sets
}

// Size counts the rows that a whole set would have.
func (s Set) Size() int {
	size := 1.0
	for _, d := range s.dimensions {
		size *= float64(len(d.Levels))
	}
	return int(min(size, math.MaxInt32))
}

// Missing gives the keys of the rows that the set lacks.
func (s Set) Missing() iter.Seq[Contrast] {
	return func(yield func(Contrast) bool) {
		has := s.cells
		for cell := range s.Size() {
			if len(has) > 0 && has[0] == cell {
				has = has[1:]
				continue
			}
			keys, rest := s.keys, cell
			for _, d := range slices.Backward(s.dimensions) {
				keys, rest = d.Axis.at(keys, d.Levels[rest%len(d.Levels)]), rest/len(d.Levels)
			}
			if !yield(keys) {
				return
			}
		}
	}
}

// weighed is the sum of a whole set's rows, each times its weight.
func (s Set) weighed(rows []Contrast, summary Summary, weight func(place int) float64) Contrast {
	c := s.keys
	c.Summary, c.Levels = summary, s.Rows
	for place, index := range s.Rows {
		for _, part := range rows[index].Parts {
			part.Left, part.Right = part.Left.Times(weight(place)), part.Right.Times(weight(place))
			c.Parts = append(c.Parts, part)
		}
	}
	return c
}

// Average gives each level of a whole set the same weight, however many replicates it has.
func (s Set) Average(rows []Contrast) Contrast {
	return s.weighed(rows, Average, func(int) float64 { return 1 / float64(len(s.Rows)) })
}

// Trend is the least-squares slope of a whole set's estimates on the levels' positions: weights (x − x̄)/Σ(x − x̄)².
func (s Set) Trend(rows []Contrast, x []float64) Contrast {
	var mean, squares float64
	for _, v := range x {
		mean += v
	}
	mean /= float64(len(x))
	for _, v := range x {
		squares += (v - mean) * (v - mean)
	}
	c := s.weighed(rows, Trend, func(place int) float64 { return (x[place] - mean) / squares })
	c.Directed = false
	return c
}

// Pairs subtracts each later level of a whole set from each earlier one.
func (s Set) Pairs(rows []Contrast) (pairs []Contrast) {
	for i, first := range s.Rows {
		for j, second := range s.Rows[i+1:] {
			c, earlier, later := rows[first], rows[first].Parts[0], rows[second].Parts[0]
			c.Versus, c.Directed = s.dimensions[0].Levels[i+1+j], false
			c.Parts = []Difference{
				{Condition: earlier.Condition, Left: earlier.Net()}, {Condition: later.Condition, Right: later.Net()},
			}
			pairs = append(pairs, c)
		}
	}
	return pairs
}
