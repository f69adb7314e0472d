package chart

import (
	"image/color"
	"slices"
)

// shape is the form of a glyph.
type shape int

const (
	circle shape = iota
	square
	up
	diamond
	down
	cross
	plus
	equals
	ring

	seriesShapes = int(down) + 1 // those before it can be drawn hollow
	glyphRadius  = 2.7
)

// outlines are the corners of the solid shapes, and strokes the ends of the others' lines, for a radius of 1.
var (
	outlines = map[shape][]point{
		square:  {{-0.85, -0.85}, {0.85, -0.85}, {0.85, 0.85}, {-0.85, 0.85}},
		up:      {{0, -1.2}, {1.15, 0.85}, {-1.15, 0.85}},
		down:    {{0, 1.2}, {1.15, -0.85}, {-1.15, -0.85}},
		diamond: {{0, -1.2}, {1.2, 0}, {0, 1.2}, {-1.2, 0}},
	}
	strokes = map[shape][2]segment{
		cross:  {{-1, -1, 1, 1}, {-1, 1, 1, -1}},
		plus:   {{-1, 0, 1, 0}, {0, -1, 0, 1}},
		equals: {{-1, -0.45, 1, -0.45}, {-1, 0.45, 1, 0.45}},
	}
)

func (s *sheet) glyph(form shape, colour color.NRGBA, radius, x, y float64) {
	switch form {
	case circle:
		s.mark(func(c canvas) { c.disc(colour, at(x, y), radius) })
	case ring:
		s.hollow(circle, colour, radius, x, y)
	case cross, plus, equals:
		lines := strokes[form]
		for i, g := range lines {
			lines[i] = segment{x + radius*g[0], y + radius*g[1], x + radius*g[2], y + radius*g[3]}
		}
		s.stroke(pen{colour: colour, width: 1}, lines[:]...)
	default:
		corners := slices.Clone(outlines[form])
		for i, p := range corners {
			corners[i] = at(x+radius*p.x, y+radius*p.y)
		}
		s.mark(func(c canvas) { c.polygon(colour, corners) })
	}
}

func (s *sheet) hollow(form shape, colour color.NRGBA, radius, x, y float64) {
	s.glyph(form, colour, radius, x, y)
	s.glyph(form, white, 0.62*radius, x, y)
}

// Standing is what a table says of a row. Every chart shows it by the same shape, and never by colour alone.
type Standing int

// The standings. A Plain row has no verdict to show.
const (
	Plain Standing = iota
	Better
	Worse
	Differs
	MayBeBest
	Inconclusive
	Identical
	NotTested
	Withheld
)

var standings = [...]struct {
	name   string
	shape  shape
	colour color.NRGBA
}{
	Plain:        {"", circle, ink},
	Better:       {"better", up, blue},
	Worse:        {"worse", down, vermillion},
	Differs:      {"differs", diamond, ink},
	MayBeBest:    {"may be best", diamond, blue},
	Inconclusive: {"inconclusive", ring, grey},
	Identical:    {"identical", equals, grey},
	NotTested:    {"not tested", plus, grey},
	Withheld:     {"withheld", cross, grey},
}

func (of Standing) String() string { return standings[of].name }
