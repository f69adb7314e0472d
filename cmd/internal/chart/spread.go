package chart

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"ceteris/stats"
)

// Spread plots every value behind each mean: as a rug of ticks, or as a box plot.
type Spread struct {
	Frame
	Boxes  bool
	Unit   string // what each value is of, such as "data set"
	Panels []Panel[Sample]
}

// Sample is a row of a spread.
type Sample struct {
	Row
	Values []float64 // all finite
	Mean   float64
	Named  []Named // values to single out

	whiskers *whiskers
}

// Named is a value with its name.
type Named struct {
	Name  string
	Value float64
}

// summary is kept, since a figure is laid out many times to find its size.
func (row *Sample) summary() *whiskers {
	if row.whiskers == nil {
		w := whiskersOf(row.Values)
		row.whiskers = &w
	}
	return row.whiskers
}

func (c Spread) keys(s *sheet) []key {
	occurring, beyond := standingsOf(c.Panels), false
	for _, panel := range c.Panels {
		for i := 0; c.Boxes && i < len(panel.Rows); i++ {
			beyond = len(panel.Rows[i].Values) > 0 && len(panel.Rows[i].summary().beyond) > 0 || beyond
		}
	}
	return slices.Concat(
		keyIf(c.Boxes, key{"median and quartiles", 20, func(x, y float64) {
			s.box(Row{}, scale{low: -1, high: 1, from: x - 10, to: x + 10}, y, &whiskers{-1, -0.5, 0, 0.5, 1, nil})
		}}),
		keyIf(beyond, s.glyphKey(c.Unit+" beyond the whiskers", circle, grey, 1)),
		keyIf(!c.Boxes, key{"one " + c.Unit, 4,
			func(x, y float64) { s.stroke(rugPen(Row{}), segment{x, y - 3, x, y + 3}) }}),
		keyIf(!c.Boxes && anyRow(c.Panels, func(row Sample, _ Axis) bool { return len(row.Named) > 0 }),
			s.glyphKey("flagged "+c.Unit, circle, ink, 1.6)),
		s.outsideKey(anyRow(c.Panels, func(row Sample, a Axis) bool {
			return (a.under || a.over) && slices.ContainsFunc(row.Values, a.Excludes)
		})),
		keyIf(!slices.Contains(occurring, Plain) && !slices.Contains(occurring, MayBeBest), wordsKey("at the mean:")),
		c.standingKeys(s, occurring),
		ruleKeys(s, c.Panels))
}

func (c Spread) draw(s *sheet) {
	s.legend(c.colourKeys(s))
	s.legend(c.keys(s))
	rowPlot[Sample]{c.Frame, c.Panels, 13, countGutter, func(rows []Sample, x scale, ys []float64) {
		for i, row := range rows {
			y := ys[i]
			if !c.Boxes {
				s.whenPainted(func(s *sheet) { s.rug(x, y, row) })
				s.nameValues(x, y, row)
			} else if len(row.Values) > 0 {
				s.box(row.Row, x, y, rows[i].summary())
			}
			s.whenPainted(func(s *sheet) { s.countOutside(x, y, row) })
			if !x.Excludes(row.Mean) { // if it is outside, so are values, and they have the mark
				s.symbol(row.Row, x, row.Mean, y)
			}
		}
	}}.draw(s)
}

func (s *sheet) countOutside(x scale, y float64, row Sample) {
	var counts [3]int
	for _, value := range row.Values {
		counts[int(x.side(value))+1]++
	}
	if counts[0] > 0 {
		s.outside(row.colour(), x.from, y, -1, 0, counts[0])
	}
	if counts[2] > 0 {
		s.outside(row.colour(), x.to, y, 1, 0, counts[2])
	}
}

// tally counts values by the whole position that they fall on, so that a chart's size does not grow with them.
func tally(x scale, values []float64) (positions []float64, counts map[float64]int) {
	counts = map[float64]int{}
	for _, value := range values {
		if !x.Excludes(value) {
			counts[math.Round(x.at(value))]++
		}
	}
	return slices.Sorted(maps.Keys(counts)), counts
}

// rug has a tick for each value. Those that share a position make a taller one.
func (s *sheet) rug(x scale, y float64, row Sample) {
	positions, counts := tally(x, row.Values)
	most := 4
	for _, n := range counts {
		most = max(most, n)
	}
	var ticks []segment
	for _, at := range positions {
		half := 2.5 + 2.3*float64(counts[at]-1)/float64(most-1)
		ticks = append(ticks, segment{at, y - half, at, y + half})
	}
	s.stroke(rugPen(row.Row), ticks...)
}

func rugPen(row Row) pen { return pen{colour: tint(cmp.Or(row.Colour, grey), 0.6), width: 0.7} }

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

// box is left open on a side that lies outside the axis.
func (s *sheet) box(row Row, x scale, y float64, w *whiskers) {
	const half = 4
	outline, inside := pen{colour: cmp.Or(row.Colour, grey), width: 0.6}, faint
	if row.Colour.A > 0 {
		inside = tint(row.Colour, 0.3)
	}
	upright := func(p pen, value float64) {
		if !x.Excludes(value) {
			s.stroke(p, segment{x.at(value), y - half, x.at(value), y + half})
		}
	}
	left, right := x.at(w.lower), x.at(w.upper)
	s.fill(inside, left, y-half, right, y+half)
	s.stroke(outline, segment{x.at(w.low), y, left, y}, segment{right, y, x.at(w.high), y},
		segment{left, y - half, right, y - half}, segment{left, y + half, right, y + half})
	upright(outline, w.lower)
	upright(outline, w.upper)
	upright(pen{colour: ink, width: 1}, w.median)
	positions, _ := tally(x, w.beyond)
	for _, at := range positions {
		s.glyph(circle, outline.colour, 1, at, y)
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
		if !finite(named.Value) || x.Excludes(named.Value) {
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
