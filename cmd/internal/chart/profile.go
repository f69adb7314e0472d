package chart

import "slices"

// Profile is an interaction plot, on its side so that long labels stay level: a line to a series.
type Profile struct {
	Frame
	Panels []Panel[Means]
}

// Means is a row of a profile, with a value or NaN for each series.
type Means struct {
	Row
	Values []float64
}

func (p Profile) draw(s *sheet) {
	s.legend(p.seriesKeys(s),
		s.outsideKey(anyRow(p.Panels, func(row Means,
			a Axis) bool {
			return slices.ContainsFunc(row.Values, a.Excludes)
		})))
	pitch := max(12, min(22, 200/float64(len(standingsOf(p.Panels)))))
	rowPlot[Means]{p.Frame, p.Panels, pitch, markGutter, func(rows []Means, x scale, ys []float64) {
		for series, look := range p.Series {
			var line []segment
			for i := 1; i < len(rows); i++ {
				line = append(line, x.join(rows[i-1].Values[series], ys[i-1], rows[i].Values[series], ys[i])...)
			}
			s.stroke(p.seriesPen(series), line...)
			for i, row := range rows {
				if value := row.Values[series]; x.Excludes(value) {
					s.outside(look.Colour, x.at(value), ys[i], x.beyond(value), 0, 1)
				} else if finite(value) {
					s.glyph(seriesShape(series), look.Colour, glyphRadius, x.at(value), ys[i])
				}
			}
		}
	}}.draw(s)
}

// join is the part, if any, of the line between two values that lies within the scale. The line is cut at the ends
// rather than bent towards them, so that its slope stays true. Each value has a position on the other axis.
func (s scale) join(first, atFirst, second, atSecond float64) []segment {
	if !finite(first) || !finite(second) || s.beyond(first)*s.beyond(second) > 0 {
		return nil
	}
	cut := func(value, here, other, there float64) float64 {
		if s.beyond(value) == 0 || s.place(value) == s.place(other) {
			return here
		}
		from, to := s.place(value), s.place(other)
		return here + (there-here)*(min(max(from, s.low), s.high)-from)/(to-from)
	}
	return []segment{
		{s.at(first), cut(first, atFirst, second, atSecond), s.at(second), cut(second, atSecond, first, atFirst)},
	}
}
