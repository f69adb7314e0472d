package chart

import (
	"bytes"
	"fmt"
	"strings"
	"sync"
	"time"

	"codeberg.org/go-pdf/fpdf"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgpdf"

	"ceteris/cmd/internal/render"
)

// fixPDFs keeps the clock and the order of maps out of the files.
var fixPDFs = sync.OnceFunc(func() {
	fpdf.SetDefaultCreationDate(time.Unix(0, 0).UTC())
	fpdf.SetDefaultModificationDate(time.Unix(0, 0).UTC())
	fpdf.SetDefaultCatalogSort(true)
})

func pdf(draw func(*sheet)) ([]byte, error) {
	fixPDFs()
	s := &sheet{spell: spellForPDF, newCanvas: func(w, h vg.Length) vg.CanvasWriterTo { return outlined{vgpdf.New(w, h)} }}
	draw(s)
	var image bytes.Buffer
	_, err := s.canvas.WriteTo(&image)
	return image.Bytes(), err
}

// spellForPDF writes a character that the font lacks as its code point, as the LaTeX tables do.
func spellForPDF(label string) string {
	var b strings.Builder
	for _, r := range render.Safe(label) {
		if regular.has(r) {
			b.WriteRune(r)
		} else {
			fmt.Fprintf(&b, "[U+%04X]", r)
		}
	}
	return b.String()
}

// outlined draws text as shapes, because vgpdf's own text has only the letters of one code page.
type outlined struct{ *vgpdf.Canvas }

func (c outlined) FillString(face font.Face, at vg.Point, text string) {
	const unitsPerEm = 1024
	var buffer sfnt.Buffer
	var path vg.Path
	var last vg.Point
	place := func(p fixed.Point26_6) vg.Point {
		return at.Add(vg.Point{X: vg.Length(p.X), Y: -vg.Length(p.Y)}.Scale(face.Font.Size / unitsPerEm))
	}
	for _, r := range text {
		// A glyph that cannot be loaded has no segments, and leaves a gap.
		index, _ := face.Face.GlyphIndex(&buffer, r)
		segments, _ := face.Face.LoadGlyph(&buffer, index, unitsPerEm, nil)
		for _, g := range segments {
			end := place(g.Args[0])
			switch g.Op {
			case sfnt.SegmentOpMoveTo:
				path.Move(end)
			case sfnt.SegmentOpQuadTo: // PDF has only cubic curves
				control := end
				end = place(g.Args[1])
				path.CubeTo(last.Add(control.Sub(last).Scale(2.0/3)), end.Add(control.Sub(end).Scale(2.0/3)), end)
			default:
				path.Line(end)
			}
			last = end
		}
		at.X += face.Width(string(r))
	}
	if len(path) > 0 {
		c.Fill(path)
	}
}
