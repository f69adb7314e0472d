package chart

import (
	"maps"
	"math"
	"slices"

	"ceteris/stats"
)

// Spread plots every value behind each mean: as a rug of ticks, or as a box plot.
type Spread struct {
	Axis   Axis
	Boxes  bool
	Panels []Panel[Sample]
}

// Sample is a row of a spread.
type Sample struct {
	Label
	Values   []float64
	Mean     float64
	Standing Standing
	Named    []Named // values to single out
}

func (c Spread) draw(s *sheet) {
	s.legend(c.Axis.keys(s, gather(c.Panels, func(row Sample) Standing { return row.Standing }))...)
	frame[Sample]{axis: c.Axis, panels: c.Panels, pitch: 13}.draw(s, func(rows []Sample, x scale, ys []float64) {
		for i, row := range rows {
			values := slices.DeleteFunc(slices.Clone(row.Values), func(v float64) bool { return !finite(v) })
			if c.Boxes {
				s.box(x, ys[i], values)
			} else {
				s.rug(x, ys[i], values)
				s.nameValues(x, ys[i], row)
			}
			if finite(row.Mean) {
				s.standing(row.Standing, x.at(row.Mean), ys[i])
			}
		}
	})
}

// tally counts values by the whole position that they fall on, so that a chart's size does not grow with them.
func tally(x scale, values []float64) (positions []float64, counts map[float64]int) {
	counts = map[float64]int{}
	for _, value := range values {
		counts[math.Round(x.at(value))]++
	}
	return slices.Sorted(maps.Keys(counts)), counts
}

// rug has a tick for each value. Those that share a position make a taller one.
func (s *sheet) rug(x scale, y float64, values []float64) {
	positions, counts := tally(x, values)
	most := 4
	for _, n := range counts {
		most = max(most, n)
	}
	var ticks []segment
	for _, at := range positions {
		half := 2.5 + 2.3*float64(counts[at]-1)/float64(most-1)
		ticks = append(ticks, segment{at, y - half, at, y + half})
	}
	s.stroke(pen{colour: tint(grey, 0.6), width: 0.7}, ticks...)
}

// whiskers summarises values as Tukey's box plot does.
type whiskers struct {
	low, lower, median, upper, high float64
	beyond                          []float64
}

// whiskersOf ends each whisker at the last value within 1.5 interquartile ranges of the box.
func whiskersOf(values []float64) whiskers {
	w := whiskers{
		lower: stats.Quantile(values, 0.25), median: stats.Median(values), upper: stats.Quantile(values, 0.75),
	}
	w.low, w.high = w.lower, w.upper
	reach := 1.5 * (w.upper - w.lower)
	for _, value := range values {
		if value < w.lower-reach || value > w.upper+reach {
			w.beyond = append(w.beyond, value)
		} else {
			w.low, w.high = min(w.low, value), max(w.high, value)
		}
	}
	return w
}

func (s *sheet) box(x scale, y float64, values []float64) {
	if len(values) == 0 {
		return
	}
	const half = 4
	w := whiskersOf(values)
	left, middle, right := x.at(w.lower), x.at(w.median), x.at(w.upper)
	s.fill(faint, left, y-half, right, y+half)
	s.stroke(pen{colour: grey, width: 0.6},
		segment{x.at(w.low), y, left, y}, segment{right, y, x.at(w.high), y},
		segment{left, y - half, right, y - half}, segment{right, y - half, right, y + half},
		segment{right, y + half, left, y + half}, segment{left, y + half, left, y - half})
	s.stroke(pen{colour: ink, width: 1}, segment{middle, y - half, middle, y + half})
	positions, _ := tally(x, w.beyond)
	for _, at := range positions {
		s.glyph(circle, grey, 1, at, y)
	}
}

// nameValues marks the named values, and writes each name on the side away from the mean, or else on the other.
// Names that would overlap are left to the footnotes.
func (s *sheet) nameValues(x scale, y float64, row Sample) {
	var taken [][2]float64
	if finite(row.Mean) {
		taken = append(taken, [2]float64{x.at(row.Mean) - 4, x.at(row.Mean) + 4})
	}
	for _, named := range row.Named {
		if !finite(named.Value) {
			continue
		}
		at, name := x.at(named.Value), s.line(regular, named.Name, 90)
		s.glyph(circle, ink, 1.6, at, y)
		w := regular.width(name)
		sides := []float64{at + 4, at - 4 - w}
		if named.Value < row.Mean {
			slices.Reverse(sides)
		}
		for _, left := range sides {
			overlaps := func(span [2]float64) bool { return left < span[1] && span[0] < left+w }
			if left >= x.from-3 && left+w <= x.to+3 && !slices.ContainsFunc(taken, overlaps) {
				taken = append(taken, [2]float64{left - 2, left + w + 2})
				s.text(regular, ink, left, y, alignLeft, name)
				break
			}
		}
	}
}
