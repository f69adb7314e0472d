package chart

import (
	"bytes"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/vgsvg"

	"ceteris/cmd/internal/render"
)

// vgsvg names the one font on every text. Naming it once, with the fonts of the same widths, serves
// readers who lack it. Each pattern has a quote or a bracket, so none can match a label.
var svgFonts = []string{
	`<svg `, `<svg font-family="Liberation Sans, Arial, Helvetica, sans-serif" `,
	"\n\t" + `style="font-family:Liberation Sans;font-variant:normal;font-weight:normal;font-style:normal;`, ` style="`,
	"\n\t" + `style="font-family:Liberation Sans;font-variant:normal;font-weight:bold;font-style:normal;`, ` style="font-weight:bold;`,
}

func svg(draw func(*sheet)) ([]byte, error) {
	s := &sheet{spell: render.Safe, newCanvas: func(w, h vg.Length) vg.CanvasWriterTo { return vgsvg.New(w, h) }}
	draw(s)
	var image bytes.Buffer
	_, err := s.canvas.WriteTo(&image)
	return []byte(strings.NewReplacer(svgFonts...).Replace(image.String())), err
}
