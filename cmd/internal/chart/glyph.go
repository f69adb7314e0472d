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

func (s *sheet) standing(of Standing, x, y float64) {
	s.glyph(standings[of].shape, standings[of].colour, glyphRadius, x, y)
}

// key is an entry of a legend. sample draws it around a point.
type key struct {
	name   string
	width  float64
	sample func(x, y float64)
}

// standingKeys explains the standings that occur.
func (s *sheet) standingKeys(occurring []Standing) (keys []key) {
	for of := Better; of <= Withheld; of++ {
		if slices.Contains(occurring, of) {
			keys = append(keys, key{standings[of].name, 8, func(x, y float64) { s.standing(of, x, y) }})
		}
	}
	return keys
}

func seriesPen(series int) pen {
	return pen{colour: palette[series%Colours], width: 1, dash: float64(series/Colours%2) * 5}
}

func seriesShape(series int) shape { return shape(series % seriesShapes) }

// seriesKeys tells series apart by colour, shape and dash. One series needs no key.
func (s *sheet) seriesKeys(series []string) (keys []key) {
	if len(series) < 2 {
		return nil
	}
	for i, name := range series {
		keys = append(keys, key{name, 16, func(x, y float64) {
			s.stroke(seriesPen(i), segment{x - 8, y, x + 8, y})
			s.glyph(seriesShape(i), palette[i%Colours], glyphRadius, x, y)
		}})
	}
	return keys
}

// legend lays out keys in as many lines as they need.
func (s *sheet) legend(keys ...key) {
	if len(keys) == 0 {
		return
	}
	x := float64(edge)
	for _, k := range keys {
		name := s.line(regular, k.name, s.right-edge-k.width-3)
		w := k.width + 3 + regular.width(name)
		if x > edge && x+w > s.right {
			x, s.y = edge, s.y+lineHeight+1
		}
		k.sample(x+k.width/2, s.y+lineHeight/2)
		s.text(regular, ink, x+k.width+3, s.y+lineHeight/2, alignLeft, name)
		x += w + 9
	}
	s.y += lineHeight + 4
}
