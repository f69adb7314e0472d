package chart

import (
	"math"
	"slices"
	"strings"
)

// Trend plots estimates against a number. The axis of each panel is its upright one.
type Trend struct {
	Frame
	X      string
	Panels []Panel[Line]
	Thin   bool   // draw faint lines, with no intervals and only the doubtful points, so that many can be read
	Few    string // what it means that a point is hollow
}

// Line joins points, in order of X.
type Line struct {
	Series int // an index into the frame's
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

// trendInset is how far the horizontal axis ends within its panel.
const trendInset = 5

func (t Trend) points() []Point {
	return slices.Concat(gather(t.Panels, func(l Line) []Point { return l.Points })...)
}

func (t Trend) keys(s *sheet) []key {
	some := func(holds func(Point, Axis) bool) bool {
		return anyRow(t.Panels, func(l Line, a Axis) bool {
			return slices.ContainsFunc(l.Points, func(p Point) bool { return holds(p, a) })
		})
	}
	return slices.Concat(t.seriesKeys(s),
		keyIf(!t.Thin && some(func(p Point, _ Axis) bool { return !math.IsNaN(p.Low) }), key{t.Interval, 4,
			func(x, y float64) { s.stroke(pen{colour: ink, width: 0.6}, segment{x, y - 4, x, y + 4}) }}),
		keyIf(some(func(p Point, _ Axis) bool { return p.Few && !p.Withheld && finite(p.Y) }),
			s.glyphKey(t.Few, ring, grey, glyphRadius)),
		keyIf(some(func(p Point, _ Axis) bool { return p.Withheld }),
			s.glyphKey(Withheld.String(), cross, grey, glyphRadius)),
		s.outsideKey(some(func(p Point, a Axis) bool { return a.Excludes(p.Y) })), ruleKeys(s, t.Panels))
}

// upright lays out a panel's axis below top.
func (t Trend) upright(s *sheet, a Axis, top, height float64) ruler {
	below, above := a.gutters(markGutter)
	return s.ruler(a, top+height-below, top+above)
}

func (t Trend) draw(s *sheet) {
	s.legend(t.keys(s))
	shared := alike(t.Panels, func(a Axis) Axis { return a })
	rough, _ := bandsOf(&sheet{setting: s.setting}, t.Frame, t.Panels, s.right-50, 1.15*s.narrowest, 0)
	height := 150 * s.stretch
	if len(rough) > 1 {
		height = 90 * s.stretch
	}
	axis, room := t.Panels[0].Axis, float64(len(rough))*(height+lineHeight)
	if !alike(t.Panels, Axis.sides) {
		axis.Below, axis.Above = "", ""
	}
	title, sides := s.wrap(regular, axis.title(), room, linesPerLabel), s.wrap(regular, axis.sides(), room, 2)
	if metric, rest, found := strings.Cut(axis.title(), ": "); found && len(title) > 1 {
		title = slices.Concat(s.wrap(regular, metric+":", room, 2), s.wrap(regular, rest, room, 2))
	}
	labels := 0.0
	for _, panel := range t.Panels {
		for _, tick := range t.upright(s, panel.Axis, 0, height).ticks {
			labels = max(labels, regular.width(tick.label)+4)
		}
	}
	left, inset := edge+lineHeight*float64(len(title)+len(sides))+3, labels
	if shared {
		left, inset = left+labels, 0
	}
	bands, pitch := bandsOf(s, t.Frame, t.Panels, s.right-left, 1.15*s.narrowest, inset)
	horizontal, top := t.horizontal(), s.y
	for i, band := range bands {
		headBand(s, band, i == 0, left, pitch, inset)
		for j, panel := range band {
			from, y := left+float64(j)*pitch+inset, t.upright(s, panel.Axis, s.y+3, height)
			for k := 0; (j == 0 || !shared) && k < len(y.ticks); k++ {
				s.text(regular, grey, from-4, y.at(y.ticks[k].value), alignRight, y.ticks[k].label)
			}
			to := from - inset + pitch - panelGap
			s.rules(panel.Axis, y, panel.References, func(at float64) segment { return segment{from, at, to, at} })
			x, taken := horizontal.ruler(s, from+trendInset, to-trendInset), map[point]bool{}
			s.tickLabels(x, s.y+3+height)
			for _, line := range panel.Rows {
				shift := t.shift(line)
				t.drawLine(s, line, func(value float64) float64 { return x.at(value) + shift }, y.scale, taken)
			}
		}
		s.y += height + lineHeight + 10
	}
	for i, line := range slices.Concat(title, sides) {
		colour := ink
		if i >= len(title) {
			colour = grey
		}
		s.upright(colour, edge+lineHeight*(float64(i)+0.5), (top+s.y-lineHeight)/2, alignCentre, line)
	}
	s.paragraph(regular, ink, horizontal.title(), left, s.right)
}

// shift sets a few series a little apart, so that their intervals do not hide each other. With many, it would hide
// where they were run.
func (t Trend) shift(line Line) float64 {
	const mostShifted = 4
	if n := float64(len(t.Series)); n <= mostShifted {
		return (float64(line.Series) - (n-1)/2) * min(2.5, 6/n)
	}
	return 0
}

// factorAxis is the horizontal axis, with a tick for each value that was run.
type factorAxis struct {
	Axis
	run []tick
}

func (t Trend) horizontal() factorAxis {
	var values []float64
	for _, p := range t.points() {
		values = append(values, p.X)
	}
	slices.Sort(values)
	values = slices.Compact(values)
	a := factorAxis{Axis: Axis{Label: t.X}}
	a.Log = len(values) > 2 && values[0] > 0 && values[len(values)-1] > logarithmicRatio*values[0] &&
		!evenlySpaced(values)
	a.Axis = a.Spanning(values...)
	for i := 0; i < len(values) && len(values) <= mostTickedValues; i++ {
		a.run = append(a.run, tick{values[i], tickLabel(values[i])})
	}
	return a
}

// ruler has round ticks where the values that were run are too many, or too few can be labelled.
func (a factorAxis) ruler(s *sheet, from, to float64) ruler {
	x := a.scale(from, to)
	if ticks := x.spacedWithin(trendInset+edge, a.run); len(ticks) >= fewestTicks {
		return ruler{scale: x, ticks: ticks}
	}
	return s.ruler(a.Axis, from, to)
}

// evenlySpaced reports whether the middle of sorted values lies near the middle of their range.
func evenlySpaced(values []float64) bool {
	return values[(len(values)-1)/2] > values[len(values)-1]/3
}

// drawLine leaves out a thin line's glyph where another has taken its place, so a crowd makes no larger a file.
func (t Trend) drawLine(s *sheet, line Line, x func(float64) float64, y scale, taken map[point]bool) {
	var joins, dotted, bars []segment
	for i, p := range line.Points {
		if q := line.Points[max(0, i-1)]; i > 0 && !p.Withheld && !q.Withheld {
			for _, g := range y.join(q.Y, x(q.X), p.Y, x(p.X)) {
				if join := (segment{g[1], g[0], g[3], g[2]}); p.Few || q.Few {
					dotted = append(dotted, join)
				} else {
					joins = append(joins, join)
				}
			}
		}
		if !t.Thin && !math.IsNaN(p.Low) && !math.IsNaN(p.High) {
			bars = append(bars, segment{x(p.X), y.at(p.Low), x(p.X), y.at(p.High)})
		}
	}
	solid, radius := t.seriesPen(line.Series), glyphRadius
	if t.Thin {
		solid.colour, solid.width, radius = tint(solid.colour, 0.5), 0.6, 1.8
	}
	s.stroke(solid, joins...)
	s.stroke(pen{colour: solid.colour, width: 0.6, dash: 0.8}, dotted...)
	s.stroke(pen{colour: solid.colour, width: 0.6}, bars...)
	for _, p := range line.Points {
		place := point{math.Round(x(p.X) / 4), math.Round(y.at(p.Y) / 4)}
		if !finite(p.Y) || t.Thin && (taken[place] || !p.Withheld && !p.Few && !y.Excludes(p.Y) && len(joins) > 0) {
			continue
		}
		taken[place] = true
		switch form, colour := seriesShape(line.Series), t.Series[line.Series].Colour; {
		case y.Excludes(p.Y):
			s.outside(colour, x(p.X), y.at(p.Y), 0, -y.beyond(p.Y), 1)
		case p.Withheld:
			s.glyph(cross, colour, radius, x(p.X), y.at(p.Y))
		case p.Few:
			s.hollow(form, colour, radius, x(p.X), y.at(p.Y))
		default:
			s.glyph(form, colour, radius, x(p.X), y.at(p.Y))
		}
	}
}
