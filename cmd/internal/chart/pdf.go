package chart

import (
	"bytes"
	"fmt"
	"image/color"
	"slices"
	"time"
	"unicode/utf16"

	"codeberg.org/go-pdf/fpdf"
)

// paintPDF embeds its fonts and uses no transparency, as publishers ask.
func paintPDF(s *sheet) ([]byte, error) {
	size := s.size()
	page := fpdf.NewCustom(&fpdf.InitType{UnitStr: "pt", Size: fpdf.SizeType{Wd: size.Width, Ht: size.Height}})
	// These keep the clock and the order of maps out of the file.
	page.SetCreationDate(time.Unix(0, 0).UTC())
	page.SetModificationDate(time.Unix(0, 0).UTC())
	page.SetCatalogSort(true)
	page.AddPage()
	page.SetLineJoinStyle("round")
	page.TransformBegin()
	page.TransformScaleXY(100*s.zoom, 0, 0)
	s.paint(&pdfCanvas{page: page})
	page.TransformEnd()
	var file bytes.Buffer
	err := page.Output(&file)
	return file.Bytes(), err
}

type pdfCanvas struct {
	page     *fpdf.Fpdf
	embedded []*typeface
}

// onWhite is how a colour looks on paper.
func onWhite(c color.NRGBA) (r, g, b int) {
	mix := func(level uint8) int { return 0xff - (0xff-int(level))*int(c.A)/0xff }
	return mix(c.R), mix(c.G), mix(c.B)
}

func (c *pdfCanvas) move(to point) { c.page.MoveTo(to.x, to.y) }

func (c *pdfCanvas) curve(first, second, to point) {
	c.page.CurveBezierCubicTo(first.x, first.y, second.x, second.y, to.x, to.y)
}

func (c *pdfCanvas) follow(line []point) {
	c.move(line[0])
	for _, p := range line[1:] {
		c.page.LineTo(p.x, p.y)
	}
}

func (c *pdfCanvas) polygon(colour color.NRGBA, corners []point) {
	c.page.SetFillColor(onWhite(colour))
	c.follow(corners)
	c.page.DrawPath("F")
}

func (c *pdfCanvas) disc(colour color.NRGBA, centre point, radius float64) {
	c.page.SetFillColor(onWhite(colour))
	c.page.Circle(centre.x, centre.y, radius, "F")
}

func (c *pdfCanvas) lines(p pen, lines [][]point) {
	var dashes []float64
	if p.dash > 0 {
		dashes = []float64{p.dash, dashGap}
	}
	c.page.SetDrawColor(onWhite(p.colour))
	c.page.SetLineWidth(p.width)
	c.page.SetDashPattern(dashes, 0)
	for _, line := range lines {
		c.follow(line)
	}
	c.page.DrawPath("D")
}

func (c *pdfCanvas) use(t *typeface) {
	if !slices.Contains(c.embedded, t) {
		// The library writes into the bytes that it is given.
		c.page.AddUTF8FontFromBytes(t.name, "", bytes.Clone(t.file))
		c.embedded = append(c.embedded, t)
	}
	c.page.SetFont(t.name, "", typeSize)
}

func (c *pdfCanvas) words(w words) {
	c.use(w.face)
	c.page.SetFillColor(onWhite(w.colour))
	c.page.SetTextColor(onWhite(w.colour))
	if w.upright {
		c.page.TransformBegin()
		c.page.TransformRotate(90, w.at.x, w.at.y)
		defer c.page.TransformEnd()
		w.upright = false
	}
	var run []rune
	var start point
	flush := func() {
		if len(run) > 0 {
			c.page.Text(start.x, start.y, string(run))
		}
		run = nil
	}
	w.letters(func(r rune, l letter, place func(point) point) {
		if !w.face.has(r) {
			flush()
			c.borrowed(r, l, place)
			return
		}
		if run == nil {
			start = place(point{})
		}
		run = append(run, r)
	})
	flush()
}

// borrowed draws a letter from another font as a shape. A space stands in for it, so it can be found and copied.
func (c *pdfCanvas) borrowed(r rune, l letter, place func(point) point) {
	if len(l.outline) > 0 {
		l.trace(c, place)
		c.page.DrawPath("F")
	}
	code := ""
	for _, unit := range utf16.AppendRune(nil, r) {
		code += fmt.Sprintf("%04X", unit)
	}
	origin := place(point{})
	c.page.RawWriteStr(fmt.Sprintf("q %.1f Tz /Span <</ActualText <FEFF%s>>> BDC",
		100*l.advance/regular.width(" "), code))
	c.page.Text(origin.x, origin.y, " ")
	c.page.RawWriteStr("EMC Q")
}

func (c *pdfCanvas) linked(_, _ string, paint func()) { paint() }
