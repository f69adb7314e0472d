package chart

// Profile is an interaction plot, on its side so that long labels stay level: a line to a series.
type Profile struct {
	Axis   Axis
	Series []string
	Panels []Panel[Means]
}

// Means is a row of a profile, with a value or NaN for each series.
type Means struct {
	Label
	Values []float64
}

func (p Profile) draw(s *sheet) {
	s.legend(s.seriesKeys(p.Series)...)
	pitch := max(12, min(22, 200/float64(len(gather(p.Panels, Means.label)))))
	frame[Means]{axis: p.Axis, panels: p.Panels, pitch: pitch}.draw(s, func(rows []Means, x scale, ys []float64) {
		for series := range p.Series {
			var line []segment
			for i := 1; i < len(rows); i++ {
				if from, to := rows[i-1].Values[series], rows[i].Values[series]; finite(from) && finite(to) {
					line = append(line, segment{x.at(from), ys[i-1], x.at(to), ys[i]})
				}
			}
			s.stroke(seriesPen(series), line...)
			for i, row := range rows {
				if value := row.Values[series]; finite(value) {
					s.glyph(seriesShape(series), palette[series%Colours], glyphRadius, x.at(value), ys[i])
				}
			}
		}
	})
}
