package chart

import (
	"math"
	"slices"
)

// Trend plots estimates against a number, in panels that share both axes.
type Trend struct {
	X      string
	Y      Axis
	Series []string
	Panels []Panel[Line]
	Thin   bool   // draw faint lines, with no intervals and only the doubtful points, so that many can be read
	Few    string // what it means that a point is hollow
}

// Line joins points, in order of X.
type Line struct {
	Series int
	Points []Point
}

// Point is an estimate with its interval.
type Point struct {
	X, Y, Low, High float64
	Few             bool // it rests on so little that it is hollow, and reached by a dotted line
	Withheld        bool // it is a cross, and no line reaches it
}

// Positive values of X that span more than this ratio get a logarithmic axis.
const logarithmicRatio = 10

const mostTickedValues = 12

func (t Trend) points() []Point {
	return slices.Concat(gather(t.Panels, func(l Line) []Point { return l.Points })...)
}

func (t Trend) keys(s *sheet) []key {
	keys, points := s.seriesKeys(t.Series), t.points()
	if slices.ContainsFunc(points, func(p Point) bool { return p.Few && !p.Withheld && finite(p.Y) }) {
		keys = append(keys, key{t.Few, 8, func(x, y float64) { s.glyph(ring, grey, glyphRadius, x, y) }})
	}
	var occurring []Standing
	if slices.ContainsFunc(points, func(p Point) bool { return p.Withheld }) {
		occurring = []Standing{Withheld}
	}
	return append(keys, t.Y.keys(s, occurring)...)
}

func (t Trend) draw(s *sheet) {
	s.legend(t.keys(s)...)
	count := across(len(t.Panels), s.right-50, 1.15*s.narrowest)
	height := 150 * s.stretch
	if count < len(t.Panels) {
		height = 90 * s.stretch
	}
	room := float64((len(t.Panels)+count-1)/count) * (height + lineHeight)
	title, sides := s.wrap(regular, t.Y.Label, room, linesPerLabel), s.wrap(regular, t.Y.sides(), room, 2)
	yTicks, left := t.Y.scale(0, 1).ticks(max(3, int(height/20))), 0.0
	for _, tick := range yTicks {
		left = max(left, regular.width(tick.label))
	}
	left += edge + lineHeight*float64(len(title)+len(sides)) + 7
	pitch, axis, top := (s.right+panelGap-left)/float64(count), t.horizontal(), s.y
	for band := range slices.Chunk(t.Panels, count) {
		panelTitles(s, band, left, pitch)
		y := t.Y.scale(s.y+3+height, s.y+3)
		for _, tick := range yTicks {
			s.text(regular, grey, left-4, y.at(tick.value), alignRight, tick.label)
		}
		for i, panel := range band {
			from := left + float64(i)*pitch
			x := axis.scale(from+5, from+pitch-panelGap-5)
			s.rules(t.Y, y, yTicks, func(at float64) segment { return segment{from, at, from + pitch - panelGap, at} })
			s.tickLabels(x, x.spaced(axis.ticks), y.from)
			taken := map[point]bool{}
			for _, line := range panel.Rows {
				// Series are set a little apart, so that their intervals do not hide each other.
				n := float64(len(t.Series))
				shift := (float64(line.Series) - (n-1)/2) * min(2.5, 6/n)
				t.drawLine(s, line, func(value float64) float64 { return x.at(axis.place(value)) + shift }, y, taken)
			}
		}
		s.y = y.from + lineHeight + 7
	}
	for i, line := range slices.Concat(title, sides) {
		colour := ink
		if i >= len(title) {
			colour = grey
		}
		s.upright(colour, edge+lineHeight*(float64(i)+0.5), (top+s.y-lineHeight)/2, alignCentre, line)
	}
	s.paragraph(regular, ink, t.X+axis.remark, left, s.right)
	s.note(t.Y)
}

// factorAxis has a tick at each value that was run or, if those are many, at round ones.
type factorAxis struct {
	Axis
	ticks  []tick
	place  func(float64) float64
	remark string
}

func (t Trend) horizontal() factorAxis {
	var values []float64
	for _, p := range t.points() {
		values = append(values, p.X)
	}
	slices.Sort(values)
	values = slices.Compact(values)
	a := factorAxis{place: func(x float64) float64 { return x }}
	if len(values) > 2 && values[0] > 0 && values[len(values)-1] > logarithmicRatio*values[0] &&
		!evenlySpaced(values) {
		a.place, a.remark = math.Log, " (log scale)"
	}
	for _, value := range values {
		a.Axis = a.Spanning(a.place(value))
		a.ticks = append(a.ticks, tick{a.place(value), tickLabel(value)})
	}
	if len(values) > mostTickedValues && a.remark == "" {
		a.ticks = a.scale(0, 1).ticks(6)
	}
	return a
}

// evenlySpaced reports whether the middle of sorted values lies near the middle of their range.
func evenlySpaced(values []float64) bool {
	return values[(len(values)-1)/2] > values[len(values)-1]/3
}

// drawLine leaves out a thin line's glyph where another has taken its place, so a crowd makes no larger a file.
func (t Trend) drawLine(s *sheet, line Line, x func(float64) float64, y scale, taken map[point]bool) {
	var joins, dotted, bars []segment
	for i, p := range line.Points {
		if q := line.Points[max(0, i-1)]; i > 0 && finite(p.Y) && finite(q.Y) && !p.Withheld && !q.Withheld {
			if join := (segment{x(q.X), y.at(q.Y), x(p.X), y.at(p.Y)}); p.Few || q.Few {
				dotted = append(dotted, join)
			} else {
				joins = append(joins, join)
			}
		}
		if !t.Thin && !math.IsNaN(p.Low) && !math.IsNaN(p.High) {
			bars = append(bars, segment{x(p.X), y.at(p.Low), x(p.X), y.at(p.High)})
		}
	}
	solid, radius := seriesPen(line.Series), glyphRadius
	if t.Thin {
		solid.colour, solid.width, radius = tint(solid.colour, 0.5), 0.6, 1.8
	}
	s.stroke(solid, joins...)
	s.stroke(pen{colour: solid.colour, width: 0.6, dash: 0.8}, dotted...)
	s.stroke(pen{colour: solid.colour, width: 0.6}, bars...)
	for _, p := range line.Points {
		place := point{math.Round(x(p.X) / 4), math.Round(y.at(p.Y) / 4)}
		if !finite(p.Y) || t.Thin && (taken[place] || !p.Withheld && !p.Few && len(joins) > 0) {
			continue
		}
		taken[place] = true
		switch form, colour := seriesShape(line.Series), palette[line.Series%Colours]; {
		case p.Withheld:
			s.glyph(cross, colour, radius, x(p.X), y.at(p.Y))
		case p.Few:
			s.hollow(form, colour, radius, x(p.X), y.at(p.Y))
		default:
			s.glyph(form, colour, radius, x(p.X), y.at(p.Y))
		}
	}
}
