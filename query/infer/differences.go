package infer

import (
	"math"
	"slices"

	"ceteris/query/audit"
	"ceteris/query/contrast"
	"ceteris/stats"
	"ceteris/store/record"
)

// part is a difference bound to its condition's columns and to the splits that it uses.
type part struct {
	*condition
	contrast.Difference
	columns []*audit.Column // of Left, then of Right
	kept    kept
}

func (e *Engine) bind(d contrast.Difference, s *scratch) part {
	return e.conditions[d.Condition].bind(d, s)
}

func (c *condition) bind(d contrast.Difference, s *scratch) part {
	p := part{condition: c, Difference: d, columns: s.columns.take(len(d.Left) + len(d.Right))[:0]}
	for m := range d.Models() {
		p.columns = append(p.columns, p.Column(m))
	}
	if len(d.Together) == 0 || p.Drop == "" {
		p.kept = p.keep(p.columns)
		return p
	}
	// The pairs of a ranking share one list. To read it again for each would take time in the cube of its length.
	if key := (together{c, &d.Together[0], len(d.Together)}); key != s.together {
		s.together, s.keptTogether = key, p.keep(p.columnsOf(d.Together))
	}
	p.kept = s.keptTogether
	return p
}

func (c *condition) columnsOf(models []record.Model) []*audit.Column {
	columns := make([]*audit.Column, len(models))
	for i, m := range models {
		columns[i] = c.Column(m)
	}
	return columns
}

// replicateMeans averages a value per split into one per replicate, each split with equal weight.
// A replicate with no kept split has none.
func (c *condition) replicateMeans(bySplit []float64, k kept) []float64 {
	means := make([]float64, 0, len(c.Replicates))
	var buffer []float64
	for _, r := range c.Replicates {
		if values := k.on(bySplit, r.First, r.End, &buffer); len(values) > 0 {
			means = append(means, stats.Mean(values))
		}
	}
	return means
}

// differences is a comparison's value in each unit of inference.
type differences struct {
	values, tolerances []float64
	labels             []string
	left, right        float64 // the means of the two sides
}

// scratch is room that one worker uses again for each row.
type scratch struct {
	left, right, difference, sizes []float64 // by split
	lefts, rights, buffer          []float64
	// What is taken from these lasts until the next row.
	parts   pile[part]
	columns pile[*audit.Column]
	floats  pile[float64]
	// What the last list of models kept.
	together     together
	keptTogether kept
}

// together identifies a list of models that must keep the same splits.
type together struct {
	*condition
	first  *record.Model
	length int
}

func (s *scratch) nextRow() { s.parts, s.columns, s.floats = s.parts[:0], s.columns[:0], s.floats[:0] }

// pile hands out stretches of one slice, with whatever was in them.
type pile[T any] []T

func (p *pile[T]) take(n int) []T {
	if cap(*p)-len(*p) < n {
		*p = make([]T, 0, 2*cap(*p)+n)
	}
	*p = (*p)[:len(*p)+n]
	return (*p)[len(*p)-n : len(*p) : len(*p)]
}

func zeros(room *[]float64, n int) []float64 {
	*room = slices.Grow((*room)[:0], n)[:n]
	clear(*room)
	return *room
}

// weigh gives a sum's value on each split, and adds the size of each of its terms to sizes.
func weigh(sum contrast.Sum, columns []*audit.Column, sizes []float64, room *[]float64) []float64 {
	if len(sum) == 1 && sum[0].Weight == 1 {
		for split, x := range columns[0].Scores {
			sizes[split] += math.Abs(x)
		}
		return columns[0].Scores
	}
	values := zeros(room, len(sizes))
	for i, term := range sum {
		for split, x := range columns[i].Scores {
			x = float64(term.Weight * x) // rounded here, so that no processor fuses it with the sum
			values[split] += x
			sizes[split] += math.Abs(x)
		}
	}
	return values
}

// differences applies the weights on each split, then averages within replicates. Only the corrected
// t, which speaks of a single data set, keeps the splits as units.
func (p *part) differences(bySplit bool, s *scratch) differences {
	sizes := zeros(&s.sizes, len(p.Splits))
	left, right := weigh(p.Left, p.columns, sizes, &s.left), weigh(p.Right, p.columns[len(p.Left):], sizes, &s.right)
	difference := zeros(&s.difference, len(sizes))
	for split := range difference {
		difference[split] = left[split] - right[split]
	}

	units := len(p.Replicates)
	if bySplit {
		units = len(p.Splits)
	}
	room := s.floats.take(2 * units)
	d := differences{values: room[:0:units], tolerances: room[units:units], labels: p.labels}
	ownLabels := bySplit || p.kept.dropped != nil
	if s.lefts, s.rights = s.lefts[:0], s.rights[:0]; ownLabels {
		d.labels = make([]string, 0, units)
	}
	for unit := range units {
		first, end, label := unit, unit+1, p.Splits[unit].Label
		if !bySplit {
			r := &p.Replicates[unit]
			first, end, label = r.First, r.End, r.Label
		}
		own := p.kept.on(sizes, first, end, &s.buffer)
		if len(own) == 0 {
			continue
		}
		var size float64
		for _, x := range own {
			size += x
		}
		tolerance := stats.RelativeTolerance * size / float64(len(own))
		d.values = append(d.values, snap(stats.Mean(p.kept.on(difference, first, end, &s.buffer)), tolerance))
		d.tolerances = append(d.tolerances, tolerance)
		s.lefts = append(s.lefts, stats.Mean(p.kept.on(left, first, end, &s.buffer)))
		s.rights = append(s.rights, stats.Mean(p.kept.on(right, first, end, &s.buffer)))
		if ownLabels {
			d.labels = append(d.labels, label)
		}
	}
	d.left, d.right = stats.Mean(s.lefts), stats.Mean(s.rights)
	return d
}

// snap makes a difference that is only rounding noise an exact zero.
func snap(x, tolerance float64) float64 {
	if math.Abs(x) <= tolerance {
		return 0
	}
	return x
}

func (d differences) mean() float64 { return snap(stats.Mean(d.values), stats.Mean(d.tolerances)) }
