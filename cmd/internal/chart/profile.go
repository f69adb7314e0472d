package chart

// Profile is an interaction plot, on its side so that long labels stay level: a line to a series.
type Profile struct {
	Axis   Axis
	Series []string
	Rows   []Means
}

// Means is a row of a profile, with a value or NaN for each series.
type Means struct {
	Label
	Values []float64
}

// SVG draws the chart.
func (p Profile) SVG() ([]byte, error) { return svg(p.draw) }

// PDF draws the chart.
func (p Profile) PDF() ([]byte, error) { return pdf(p.draw) }

func (p Profile) draw(s *sheet) {
	pitch := max(13, min(24, 200/float64(len(p.Rows))))
	x, middles := frame{axis: p.Axis, labels: labelsOf(p.Rows), series: p.Series, pitch: pitch}.open(s)
	for series := range p.Series {
		var line []segment
		for i := 1; i < len(p.Rows); i++ {
			if from, to := p.Rows[i-1].Values[series], p.Rows[i].Values[series]; finite(from) && finite(to) {
				line = append(line, segment{x.at(from), middles[i-1], x.at(to), middles[i]})
			}
		}
		s.stroke(seriesPen(series), line...)
		for i, row := range p.Rows {
			if finite(row.Values[series]) {
				s.seriesGlyph(series, x.at(row.Values[series]), middles[i])
			}
		}
	}
}
