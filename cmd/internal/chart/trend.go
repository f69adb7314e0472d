package chart

import (
	"math"
	"slices"
	"strings"
)

// Trend plots estimates against a number, in panels that share both axes.
type Trend struct {
	X      string
	Y      Axis
	Series []string
	Panels []Panel
	Thin   bool // draw faint lines alone, with no points or intervals, so that many can be read
}

// Panel is one plot of a trend.
type Panel struct {
	Title string
	Lines []Line
}

// Line joins points, in order of X.
type Line struct {
	Series int
	Points []Point
}

// Point is an estimate with its interval.
type Point struct{ X, Y, Low, High float64 }

// SVG draws the chart.
func (t Trend) SVG() ([]byte, error) { return svg(t.draw) }

// PDF draws the chart.
func (t Trend) PDF() ([]byte, error) { return pdf(t.draw) }

const (
	panelsAcross = 3
	panelGap     = 12
	// Positive values of X that span more than this ratio get a logarithmic axis.
	logarithmicRatio = 30
)

func (t Trend) draw(s *sheet) {
	top, legend := s.legend(t.Series)
	down := max(1, (len(t.Panels)+panelsAcross-1)/panelsAcross)
	across := max(1, (len(t.Panels)+down-1)/down)
	plotHeight, titleHeight := 170.0, 0.0
	if down > 1 {
		plotHeight = 95
	}
	if len(t.Panels) > 0 && t.Panels[0].Title != "" {
		titleHeight = lineHeight + 4
	}
	rowHeight := titleHeight + plotHeight + lineHeight + 10
	top += edge + 2
	bottom := top + float64(down)*rowHeight
	s.open(bottom + lineHeight + edge)
	legend()

	yTicks := t.Y.scale(0, 1).ticks(int(plotHeight / 22))
	left := 0.0
	for _, tick := range yTicks {
		left = max(left, regular.width(tick.label))
	}
	left += edge + 2*lineHeight + 9
	pitch := (sheetWidth - edge + panelGap - left) / float64(across)
	axis := t.horizontal()
	for i, panel := range t.Panels {
		from, head := left+float64(i%across)*pitch, top+float64(i/across)*rowHeight
		x := axis.scale(from+8, from+pitch-panelGap-8)
		y := t.Y.scale(head+titleHeight+plotHeight, head+titleHeight)
		s.text(bold, ink, from, head+lineHeight/2, alignLeft, s.wrap(bold, panel.Title, pitch-panelGap, 1)...)
		s.rules(t.Y, y, yTicks, func(at float64) segment { return segment{from, at, from + pitch - panelGap, at} })
		if i%across == 0 {
			for _, tick := range yTicks {
				s.text(regular, grey, from-4, y.at(tick.value), alignRight, tick.label)
			}
		}
		s.tickLabels(x, x.spaced(axis.ticks), y.from)
		for _, line := range panel.Lines {
			// Series are set a little apart, so that their intervals do not hide each other.
			shift := (float64(line.Series) - float64(len(t.Series)-1)/2) * min(2.5, 12/float64(len(t.Series)))
			t.drawLine(s, line, func(value float64) float64 { return x.at(axis.place(value)) + shift }, y)
		}
	}
	s.text(regular, ink, (left+sheetWidth-edge)/2, bottom+2, alignCentre, s.wrap(regular, t.X+axis.remark, sheetWidth-edge-left, 1)...)
	middle := (top + titleHeight + bottom - lineHeight - 10) / 2
	below, above := t.Y.sides()
	s.upright(ink, edge+lineHeight/2, middle, s.wrap(regular, t.Y.Label, 2*middle, 1)[0])
	s.upright(grey, edge+lineHeight*1.6, middle, strings.Trim(below+"  ·  "+above, " ·"))
}

// factorAxis has a tick at each value that was run.
type factorAxis struct {
	Axis
	ticks  []tick
	place  func(float64) float64
	remark string
}

func (t Trend) horizontal() factorAxis {
	var values []float64
	for _, panel := range t.Panels {
		for _, line := range panel.Lines {
			for _, p := range line.Points {
				values = append(values, p.X)
			}
		}
	}
	slices.Sort(values)
	values = slices.Compact(values)
	a := factorAxis{place: func(x float64) float64 { return x }}
	if len(values) > 2 && values[0] > 0 && values[len(values)-1] > logarithmicRatio*values[0] && !evenlySpaced(values) {
		a.place, a.remark = math.Log, " (log scale)"
	}
	for _, value := range values {
		a.Axis = a.Spanning(a.place(value))
		a.ticks = append(a.ticks, tick{a.place(value), tickLabel(value)})
	}
	return a
}

// evenlySpaced reports whether the middle of sorted values lies near the middle of their range.
func evenlySpaced(values []float64) bool {
	return values[(len(values)-1)/2] > values[len(values)-1]/3
}

func (t Trend) drawLine(s *sheet, line Line, x func(float64) float64, y scale) {
	var joins, bars []segment
	for i, p := range line.Points {
		if i > 0 && finite(p.Y) && finite(line.Points[i-1].Y) {
			joins = append(joins, segment{x(line.Points[i-1].X), y.at(line.Points[i-1].Y), x(p.X), y.at(p.Y)})
		}
		if !math.IsNaN(p.Low) && !math.IsNaN(p.High) {
			bars = append(bars, segment{x(p.X), y.at(p.Low), x(p.X), y.at(p.High)})
		}
	}
	p := seriesPen(line.Series)
	if t.Thin && len(joins) > 0 {
		colour := palette[line.Series%Colours]
		colour.A, p.width = 0x80, 0.6
		p.colour = colour
		s.stroke(p, joins...)
		return
	}
	s.stroke(p, joins...)
	s.stroke(pen{colour: p.colour, width: 0.6}, bars...)
	for _, p := range line.Points {
		if finite(p.Y) {
			s.seriesGlyph(line.Series, x(p.X), y.at(p.Y))
		}
	}
}
