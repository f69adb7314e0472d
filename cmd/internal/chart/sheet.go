package chart

import (
	"image/color"
	"math"
	"slices"
)

// edge is the margin around a sheet.
const edge = 4

// The report's style sheet names some of these, to turn them for a dark screen.
var (
	ink   = color.NRGBA{0x1c, 0x21, 0x28, 0xff}
	grey  = color.NRGBA{0x59, 0x63, 0x6e, 0xff}
	faint = color.NRGBA{0xe1, 0xe4, 0xe8, 0xff}
	white = color.NRGBA{0xff, 0xff, 0xff, 0xff}

	// The palette is Okabe and Ito's, for colour-blind readers, less its yellow, which is faint on white.
	blue       = color.NRGBA{0x00, 0x72, 0xb2, 0xff}
	vermillion = color.NRGBA{0xd5, 0x5e, 0x00, 0xff}
	sky        = color.NRGBA{0x56, 0xb4, 0xe9, 0xff}
	palette    = [...]color.NRGBA{
		blue, vermillion, {0x00, 0x9e, 0x73, 0xff}, {0xcc, 0x79, 0xa7, 0xff}, {0xe6, 0x9f, 0x00, 0xff}, sky, ink,
		// These follow where there are more series, and are less safe.
		{0x88, 0x22, 0x55, 0xff}, {0x99, 0x99, 0x33, 0xff}, {0x7b, 0x52, 0xd6, 0xff}, {0x8c, 0x56, 0x1e, 0xff},
		{0x99, 0x99, 0x99, 0xff}, {0x11, 0x66, 0x33, 0xff}, {0xe7, 0x29, 0x8a, 0xff},
	}
)

// Colours is how many series have a colour that colour-blind readers can tell from the others.
const Colours = 7

// Palette lists the colours that series take in turn.
func Palette() []color.NRGBA { return slices.Clone(palette[:]) }

// tint lets the background show through a colour.
func tint(c color.NRGBA, strength float64) color.NRGBA {
	c.A = uint8(math.Round(255 * strength))
	return c
}

// point is a place on a sheet, on which y runs down.
type point struct{ x, y float64 }

// at rounds to a tenth, which keeps files small and hides the last bits of arithmetic.
func at(x, y float64) point { return point{math.Round(x*10) / 10, math.Round(y*10) / 10} }

type pen struct {
	colour color.NRGBA
	width  float64
	dash   float64 // the length of each dash; 0 for a solid line
}

const dashGap = 2

// canvas is what a format must be able to paint.
type canvas interface {
	polygon(c color.NRGBA, corners []point)
	disc(c color.NRGBA, centre point, radius float64)
	lines(p pen, lines [][]point)
	words(w words)
	// linked makes what paint draws lead to an anchor, if there is one, and show a title under the pointer.
	linked(anchor, title string, paint func())
}

// sheet is plots laid out from the top down.
type sheet struct {
	setting
	right float64 // how far marks may go
	y     float64 // where the next plot, or part of one, begins; at last, the height
	marks []func(canvas)

	spell     func(string) string // makes a label drawable in this format
	lacking   []rune
	shortened bool // a label ends in an ellipsis
	crowded   bool // panels are narrow, or could not stand in the row that was asked for
	cramped   bool // an axis has too few ticks
	overlaps  bool // something cannot be read at this width
	rulers    map[rulerKey]ruler
}

func (s *sheet) mark(paint func(canvas)) { s.marks = append(s.marks, paint) }

// whenPainted puts off marks that are slow to work out and take no room, since a figure is laid out many times to find
// its size, and painted once.
func (s *sheet) whenPainted(draw func(*sheet)) {
	s.mark(func(c canvas) {
		own := *s
		own.marks = nil
		draw(&own)
		for _, paint := range own.marks {
			paint(c)
		}
	})
}

func (s *sheet) paint(c canvas) {
	right := s.right + edge
	c.polygon(white, []point{{0, 0}, at(right, 0), at(right, s.y), at(0, s.y)})
	for _, paint := range s.marks {
		paint(c)
	}
}

func (s *sheet) fill(colour color.NRGBA, left, top, right, bottom float64) {
	s.mark(func(c canvas) {
		c.polygon(colour, []point{at(left, top), at(right, top), at(right, bottom), at(left, bottom)})
	})
}

// segment is x1, y1, x2, y2.
type segment [4]float64

// stroke joins segments that meet.
func (s *sheet) stroke(p pen, segments ...segment) {
	var lines [][]point
	for i, g := range segments {
		if i == 0 || segments[i-1][2] != g[0] || segments[i-1][3] != g[1] {
			lines = append(lines, []point{at(g[0], g[1])})
		}
		lines[len(lines)-1] = append(lines[len(lines)-1], at(g[2], g[3]))
	}
	if len(lines) > 0 {
		s.mark(func(c canvas) { c.lines(p, lines) })
	}
}

// linked gathers what draw marks under one link.
func (s *sheet) linked(anchor, title string, draw func()) {
	before := s.marks
	s.marks = nil
	draw()
	inside := s.marks
	s.marks = append(before, func(c canvas) { //nolint:gocritic // before is s.marks, set aside
		c.linked(anchor, title, func() {
			for _, paint := range inside {
				paint(c)
			}
		})
	})
}

// pitch is the height of a row whose usual height is given. It always holds a line of type.
func (s *sheet) pitch(usual float64) float64 { return max(lineHeight, usual*s.stretch) }

// across is how many of count panels stand side by side in a width, so that their rows come out even.
func across(count int, width, narrowest float64) int {
	most := max(1, int((width+panelGap)/(narrowest+panelGap)))
	down := max(1, (count+most-1)/most)
	return max(1, (count+down-1)/down)
}

const panelGap = 10

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }
