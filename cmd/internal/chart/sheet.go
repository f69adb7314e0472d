// Package chart draws the report's charts, as SVG and PDF, on gonum/plot's canvases. The same chart
// always gives the same bytes, and no number, however extreme or undefined, makes one fail.
//
// It does not import plot itself, which parses a dozen fonts whenever the program starts.
package chart

import (
	"image/color"
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
)

// Lengths are in points, and y runs down the sheet.
const (
	sheetWidth = 470
	edge       = 4
)

var (
	ink   = color.NRGBA{0x1c, 0x21, 0x28, 0xff}
	grey  = color.NRGBA{0x59, 0x63, 0x6e, 0xff}
	faint = color.NRGBA{0xe1, 0xe4, 0xe8, 0xff}
	white = color.NRGBA{0xff, 0xff, 0xff, 0xff}

	// The palette is Okabe and Ito's, for colour-blind readers, less its yellow, which is faint on white.
	blue       = color.NRGBA{0x00, 0x72, 0xb2, 0xff}
	vermillion = color.NRGBA{0xd5, 0x5e, 0x00, 0xff}
	palette    = [Colours]color.NRGBA{
		blue, vermillion, {0x00, 0x9e, 0x73, 0xff}, {0xcc, 0x79, 0xa7, 0xff}, {0xe6, 0x9f, 0x00, 0xff}, {0x56, 0xb4, 0xe9, 0xff}, ink,
	}

	// Shapes tell series apart in grey, and beyond the last colour.
	shapes = [...]draw.GlyphDrawer{draw.CircleGlyph{}, draw.BoxGlyph{}, draw.PyramidGlyph{}, diamond{}, draw.RingGlyph{}, draw.CrossGlyph{}}
)

// Colours is how many series have a colour of their own.
const Colours = 7

// sheet is a chart being drawn.
type sheet struct {
	newCanvas func(w, h vg.Length) vg.CanvasWriterTo
	spell     func(string) string // makes a label drawable in this format

	canvas vg.CanvasWriterTo
	height float64
}

// open must come before any drawing.
func (s *sheet) open(height float64) {
	s.height = math.Ceil(height)
	s.canvas = s.newCanvas(sheetWidth, vg.Length(s.height))
	s.fill(white, 0, 0, sheetWidth, s.height)
}

// point rounds to a tenth, which keeps files small and hides the last bits of arithmetic.
func (s *sheet) point(x, y float64) vg.Point {
	return vg.Point{X: vg.Length(math.Round(x*10) / 10), Y: vg.Length(math.Round((s.height-y)*10) / 10)}
}

func (s *sheet) fill(c color.Color, left, top, right, bottom float64) {
	s.canvas.SetColor(c)
	s.canvas.Fill(vg.Rectangle{Min: s.point(left, bottom), Max: s.point(right, top)}.Path())
}

type pen struct {
	colour color.Color
	width  vg.Length
	dashed bool
}

// segment is x1, y1, x2, y2.
type segment [4]float64

// stroke draws segments as one path.
func (s *sheet) stroke(p pen, segments ...segment) {
	var path vg.Path
	for i, g := range segments {
		if i == 0 || segments[i-1][2] != g[0] || segments[i-1][3] != g[1] {
			path.Move(s.point(g[0], g[1]))
		}
		path.Line(s.point(g[2], g[3]))
	}
	if len(path) == 0 {
		return
	}
	var dashes []vg.Length
	if p.dashed {
		dashes = []vg.Length{3, 2}
	}
	s.canvas.SetColor(p.colour)
	s.canvas.SetLineWidth(p.width)
	s.canvas.SetLineDash(dashes, 0)
	s.canvas.Stroke(path)
}

func (s *sheet) glyph(shape draw.GlyphDrawer, c color.Color, radius vg.Length, x, y float64) {
	s.canvas.SetColor(c)
	shape.DrawGlyph(&draw.Canvas{Canvas: s.canvas}, draw.GlyphStyle{Color: c, Radius: radius}, s.point(x, y))
}

func seriesPen(series int) pen {
	return pen{colour: palette[series%Colours], width: 1, dashed: series/Colours%2 == 1}
}

func (s *sheet) seriesGlyph(series int, x, y float64) {
	s.glyph(shapes[series%len(shapes)], palette[series%Colours], 2.7, x, y)
}

type diamond struct{}

func (diamond) DrawGlyph(c *draw.Canvas, style draw.GlyphStyle, at vg.Point) {
	r := style.Radius * 1.2
	var path vg.Path
	path.Move(at.Add(vg.Point{X: r}))
	path.Line(at.Add(vg.Point{Y: r}))
	path.Line(at.Add(vg.Point{X: -r}))
	path.Line(at.Add(vg.Point{Y: -r}))
	path.Close()
	c.Fill(path)
}

// legend lays out a key to the series in rows, from the top of the sheet. One series needs none.
func (s *sheet) legend(series []string) (height float64, paint func()) {
	if len(series) < 2 {
		return 0, func() {}
	}
	const sample, spacing = 20, 12
	var entries []func()
	x, y := float64(edge), edge+lineHeight/2.0
	for i, name := range series {
		name = s.wrap(regular, name, sheetWidth-2*edge-sample, 1)[0]
		w := sample + regular.width(name)
		if x > edge && x+w > sheetWidth-edge {
			x, y = edge, y+lineHeight+2
		}
		left, middle := x, y
		entries = append(entries, func() {
			s.stroke(seriesPen(i), segment{left, middle, left + sample - 4, middle})
			s.seriesGlyph(i, left+sample/2-2, middle)
			s.text(regular, ink, left+sample, middle, alignLeft, name)
		})
		x += w + spacing
	}
	return y + lineHeight, func() {
		for _, entry := range entries {
			entry()
		}
	}
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }
