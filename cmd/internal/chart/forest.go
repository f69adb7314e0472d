package chart

import (
	"math"

	"gonum.org/v1/plot/vg/draw"

	"ceteris/cmd/internal/render"
)

// Forest plots estimates with their intervals.
type Forest struct {
	Axis Axis
	Rows []Interval
}

// Interval is a row of a forest plot. An infinite end is drawn as an arrow.
type Interval struct {
	Label
	Estimate, Low, High float64
	Tone                render.Tone // a quiet row's point is hollow
}

// SVG draws the chart.
func (f Forest) SVG() ([]byte, error) { return svg(f.draw) }

// PDF draws the chart.
func (f Forest) PDF() ([]byte, error) { return pdf(f.draw) }

func (f Forest) draw(s *sheet) {
	x, middles := frame{axis: f.Axis, labels: labelsOf(f.Rows), pitch: 13}.open(s)
	for i, row := range f.Rows {
		y, colour := middles[i], ink
		switch row.Tone {
		case render.Good:
			colour = blue
		case render.Bad:
			colour = vermillion
		case render.Quiet:
			colour = grey
		}
		if !math.IsNaN(row.Low) && !math.IsNaN(row.High) {
			line := []segment{{x.at(row.Low), y, x.at(row.High), y}}
			for _, end := range []float64{row.Low, row.High} {
				if tip, back := x.at(end), math.Copysign(4, end); math.IsInf(end, 0) {
					line = append(line, segment{tip - back, y - 2.5, tip, y}, segment{tip, y, tip - back, y + 2.5})
				}
			}
			s.stroke(pen{colour: colour, width: 1.3}, line...)
		}
		if finite(row.Estimate) {
			s.glyph(draw.CircleGlyph{}, colour, 2.7, x.at(row.Estimate), y)
			if row.Tone == render.Quiet {
				s.glyph(draw.CircleGlyph{}, white, 1.7, x.at(row.Estimate), y)
			}
		}
	}
}
