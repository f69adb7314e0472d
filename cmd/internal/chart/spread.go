package chart

import (
	"math"
	"slices"

	"gonum.org/v1/plot/vg/draw"
)

// Spread plots every value behind each mean, as a rug of ticks.
type Spread struct {
	Axis Axis
	Rows []Sample
}

// Sample is a row of a spread.
type Sample struct {
	Label
	Values []float64
	Mean   float64
	Named  []Named // values to single out
}

// SVG draws the chart.
func (c Spread) SVG() ([]byte, error) { return svg(c.draw) }

// PDF draws the chart.
func (c Spread) PDF() ([]byte, error) { return pdf(c.draw) }

func (c Spread) draw(s *sheet) {
	f := frame{axis: c.Axis, labels: labelsOf(c.Rows), pitch: 13}
	for _, row := range c.Rows {
		for _, named := range row.Named {
			if room := regular.width(s.shortName(named)); named.Value < row.Mean {
				f.before = max(f.before, room-4)
			} else {
				f.after = max(f.after, room+4)
			}
		}
	}
	x, middles := f.open(s)
	for i, row := range c.Rows {
		y := middles[i]
		s.stroke(pen{colour: palette[5], width: 0.8}, rug(x, y, row.Values)...)
		if finite(row.Mean) {
			s.glyph(diamond{}, ink, 2.6, x.at(row.Mean), y)
		}
		nameValues(s, x, y, row)
	}
}

// rug has a tick for each value. Values within a point of each other share one, which is taller, so
// a chart's size does not grow with the number of replicates.
func rug(x scale, y float64, values []float64) []segment {
	var counts [sheetWidth + 1]int
	for _, value := range values {
		if finite(value) {
			counts[int(math.Round(x.at(value)))]++
		}
	}
	most := max(4, slices.Max(counts[:]))
	var ticks []segment
	for at, n := range counts {
		if n > 0 {
			half := 3 + 2.5*float64(n-1)/float64(most-1)
			ticks = append(ticks, segment{float64(at), y - half, float64(at), y + half})
		}
	}
	return ticks
}

func (s *sheet) shortName(n Named) string { return s.wrap(regular, n.Name, 60, 1)[0] }

// nameValues marks the named values, and writes each name on the side away from the mean. Names that
// would overlap are left to the footnotes.
func nameValues(s *sheet, x scale, y float64, row Sample) {
	var taken [][2]float64
	for _, named := range row.Named {
		if !finite(named.Value) {
			continue
		}
		at, name := x.at(named.Value), s.shortName(named)
		s.glyph(draw.CircleGlyph{}, vermillion, 2.2, at, y)
		w := regular.width(name)
		left := at + 4
		if named.Value < row.Mean {
			left = at - 4 - w
		}
		if !slices.ContainsFunc(taken, func(span [2]float64) bool { return left < span[1] && span[0] < left+w }) {
			taken = append(taken, [2]float64{left - 2, left + w + 2})
			s.text(regular, vermillion, left, y, alignLeft, name)
		}
	}
}
