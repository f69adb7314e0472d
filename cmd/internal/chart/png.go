package chart

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"math"
	"slices"

	"golang.org/x/image/vector"
)

const dotsPerInch = 300

func paintPNG(s *sheet) ([]byte, error) {
	const dotsPerPoint = dotsPerInch / 72.0
	size := s.size()
	bounds := image.Rect(0, 0, int(math.Round(size.Width*dotsPerPoint)), int(math.Round(size.Height*dotsPerPoint)))
	c := &pngCanvas{image: image.NewRGBA(bounds), zoom: s.zoom * dotsPerPoint}
	draw.Draw(c.image, bounds, image.White, image.Point{}, draw.Src)
	s.paint(c)
	var file bytes.Buffer
	if err := png.Encode(&file, c.image); err != nil {
		return nil, err
	}
	const afterHeader = 33 // the signature and the IHDR chunk
	return slices.Insert(file.Bytes(), afterHeader, resolutionChunk()...), nil
}

// resolutionChunk is PNG's pHYs, by which a word processor places the image at its intended size.
func resolutionChunk() []byte {
	dotsPerMetre := uint32(math.Round(dotsPerInch / 0.0254))
	add := binary.BigEndian.AppendUint32
	body := append(add(add([]byte("pHYs"), dotsPerMetre), dotsPerMetre), 1)
	return add(append(add(nil, 9), body...), crc32.ChecksumIEEE(body))
}

// pngCanvas gathers a path, and then rasterises it within its own bounds.
type pngCanvas struct {
	image      *image.RGBA
	zoom       float64
	path       []step
	rasterizer vector.Rasterizer
}

// step is a cubic curve, or a move to its last point.
type step struct {
	moves  bool
	points [3]point
}

func (c *pngCanvas) move(to point) { c.path = append(c.path, step{true, [3]point{to, to, to}}) }

func (c *pngCanvas) curve(first, second, to point) {
	c.path = append(c.path, step{false, [3]point{first, second, to}})
}

func (c *pngCanvas) outline(corners ...point) {
	c.move(corners[0])
	for _, p := range corners[1:] {
		c.curve(p, p, p)
	}
}

func (c *pngCanvas) fill(colour color.NRGBA) {
	var box image.Rectangle
	for _, g := range c.path {
		for _, p := range g.points {
			x, y := int(p.x*c.zoom), int(p.y*c.zoom)
			box = box.Union(image.Rect(x-1, y-1, x+2, y+2))
		}
	}
	box = box.Intersect(c.image.Bounds())
	z := &c.rasterizer
	z.Reset(box.Dx(), box.Dy())
	for _, g := range c.path {
		var x, y [3]float32
		for i, p := range g.points {
			x[i], y[i] = float32(p.x*c.zoom-float64(box.Min.X)), float32(p.y*c.zoom-float64(box.Min.Y))
		}
		switch {
		case g.moves:
			z.ClosePath()
			z.MoveTo(x[2], y[2])
		case g.points[1] == g.points[2]:
			z.LineTo(x[2], y[2])
		default:
			z.CubeTo(x[0], y[0], x[1], y[1], x[2], y[2])
		}
	}
	if c.path = c.path[:0]; !box.Empty() {
		z.ClosePath()
		z.Draw(c.image, box, image.NewUniform(colour), image.Point{})
	}
}

func (c *pngCanvas) polygon(colour color.NRGBA, corners []point) {
	c.outline(corners...)
	c.fill(colour)
}

func (c *pngCanvas) disc(colour color.NRGBA, centre point, radius float64) {
	corners := make([]point, 32)
	for i := range corners {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(len(corners)))
		corners[i] = point{centre.x + radius*cos, centre.y + radius*sin}
	}
	c.polygon(colour, corners)
}

// lines fills a thin rectangle for each stretch or dash.
func (c *pngCanvas) lines(p pen, lines [][]point) {
	for _, line := range lines {
		for i := 1; i < len(line); i++ {
			from, to := line[i-1], line[i]
			length := math.Hypot(to.x-from.x, to.y-from.y)
			dash := length
			if p.dash > 0 {
				dash = p.dash
			}
			for along := 0.0; along < length; along += dash + dashGap {
				a, b := from.towards(to, along/length), from.towards(to, min(1, (along+dash)/length))
				dx, dy := (to.y-from.y)/length*p.width/2, (from.x-to.x)/length*p.width/2
				c.outline(point{a.x + dx, a.y + dy}, point{b.x + dx, b.y + dy}, point{b.x - dx, b.y - dy},
					point{a.x - dx, a.y - dy})
			}
		}
		c.fill(p.colour)
	}
}

func (c *pngCanvas) words(w words) {
	w.letters(func(_ rune, l letter, place func(point) point) { l.trace(c, place) })
	c.fill(w.colour)
}

func (c *pngCanvas) linked(_, _ string, paint func()) { paint() }
