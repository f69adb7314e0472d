package chart

import (
	"bytes"
	"fmt"
	"html"
	"image/color"
	"strconv"

	"ceteris/cmd/internal/render"
)

// paintSVG keeps text as text, and names the fonts of the same widths for readers who lack the one measured.
func paintSVG(s *sheet) ([]byte, error) {
	var c svgCanvas
	size := s.size()
	fmt.Fprintf(&c, `<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" width="%.5gpt" height="%.5gpt" viewBox="0 0 %.5g %.5g"
 font-family="Liberation Sans, Arial, Helvetica, sans-serif" font-size="%g" stroke-linejoin="round">
`, size.Width, size.Height, s.right+edge, s.y, typeSize)
	s.paint(&c)
	c.WriteString("</svg>\n")
	return c.Bytes(), nil
}

type svgCanvas struct{ bytes.Buffer }

func (c *svgCanvas) paint(attribute string, colour color.NRGBA) {
	fmt.Fprintf(c, ` %s="#%02x%02x%02x"`, attribute, colour.R, colour.G, colour.B)
	if colour.A < 0xff {
		fmt.Fprintf(c, ` %s-opacity="%.2f"`, attribute, float64(colour.A)/0xff)
	}
}

func (c *svgCanvas) path(lines ...[]point) {
	c.WriteString(`<path d="`)
	for _, line := range lines {
		separator := byte('M')
		for _, p := range line {
			b := strconv.AppendFloat(append(c.AvailableBuffer(), separator), p.x, 'f', -1, 64)
			c.Write(strconv.AppendFloat(append(b, ','), p.y, 'f', -1, 64))
			separator = ' '
		}
	}
	c.WriteByte('"')
}

func (c *svgCanvas) polygon(colour color.NRGBA, corners []point) {
	c.path(corners)
	c.paint("fill", colour)
	c.WriteString("/>\n")
}

func (c *svgCanvas) disc(colour color.NRGBA, centre point, radius float64) {
	fmt.Fprintf(c, `<circle cx="%g" cy="%g" r="%.2g"`, centre.x, centre.y, radius)
	c.paint("fill", colour)
	c.WriteString("/>\n")
}

func (c *svgCanvas) lines(p pen, lines [][]point) {
	c.path(lines...)
	c.paint("stroke", p.colour)
	if p.dash > 0 {
		fmt.Fprintf(c, ` stroke-dasharray="%g %d"`, p.dash, dashGap)
	}
	fmt.Fprintf(c, " stroke-width=\"%g\" fill=\"none\"/>\n", p.width)
}

var anchors = map[alignment]string{alignCentre: ` text-anchor="middle"`, alignRight: ` text-anchor="end"`}

func (c *svgCanvas) words(w words) {
	fmt.Fprintf(c, `<text x="%g" y="%g"%s`, w.at.x, w.at.y, anchors[w.align])
	if w.upright {
		fmt.Fprintf(c, ` transform="rotate(-90 %g %g)"`, w.at.x, w.at.y)
	}
	if w.face == bold {
		c.WriteString(` font-weight="bold"`)
	}
	c.paint("fill", w.colour)
	c.WriteString(">" + html.EscapeString(w.text) + "</text>\n")
}

func (c *svgCanvas) linked(anchor, title string, paint func()) {
	open, end := "<g>", "</g>\n"
	if anchor != "" {
		open, end = `<a href="#`+html.EscapeString(anchor)+`">`, "</a>\n"
	}
	c.WriteString(open + "<title>" + html.EscapeString(render.Safe(title)) + "</title>\n")
	paint()
	c.WriteString(end)
}
