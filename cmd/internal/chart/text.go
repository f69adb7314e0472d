package chart

import (
	"image/color"
	"math"
	"strings"
	"sync"

	"codeberg.org/go-fonts/liberation/liberationsansbold"
	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"github.com/rivo/uniseg"
	xfont "golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"gonum.org/v1/plot/font"
)

const (
	typeSize   = 8.5
	lineHeight = 10
)

// typeface is Liberation Sans, whose widths are those of Arial and Helvetica.
type typeface struct {
	face   func() font.Face
	widths sync.Map // of runes
}

var (
	regular = newTypeface(liberationsansregular.TTF, xfont.WeightNormal)
	bold    = newTypeface(liberationsansbold.TTF, xfont.WeightBold)
)

func newTypeface(file []byte, weight xfont.Weight) *typeface {
	return &typeface{face: sync.OnceValue(func() font.Face {
		parsed, err := sfnt.Parse(file)
		if err != nil {
			panic(err) // the file is part of the program
		}
		return font.Face{Font: font.Font{Typeface: "Liberation", Variant: "Sans", Weight: weight, Size: typeSize}, Face: parsed}
	})}
}

func (t *typeface) has(r rune) bool {
	index, err := t.face().Face.GlyphIndex(nil, r)
	return err == nil && index != 0
}

// runeWidth allows for a browser's own font where this one has no glyph.
func (t *typeface) runeWidth(r rune) float64 {
	if w, known := t.widths.Load(r); known {
		return w.(float64)
	}
	w := 0.63 * typeSize * float64(uniseg.StringWidth(string(r)))
	if face := t.face(); t.has(r) {
		w = face.Width(string(r)).Points()
	}
	t.widths.Store(r, w)
	return w
}

func (t *typeface) width(text string) (w float64) {
	for _, r := range text {
		w += t.runeWidth(r)
	}
	return w
}

// wrap spells a label and breaks it into at most limit lines, after a space or a mark if it can.
// What still does not fit becomes an ellipsis.
func (s *sheet) wrap(t *typeface, label string, width float64, limit int) []string {
	var lines []string
	for rest := s.spell(label); ; {
		if t.width(rest) <= width {
			return append(lines, rest)
		}
		if len(lines) == limit-1 {
			return append(lines, rest[:t.fitting(rest, width-t.width("…"))]+"…")
		}
		cut := t.fitting(rest, width)
		if mark := strings.LastIndexAny(rest[:cut], " _/+-"); mark > cut/3 {
			cut = mark + 1
		}
		lines, rest = append(lines, rest[:cut]), rest[cut:]
	}
}

// fitting is how many bytes of text fit in a width.
func (t *typeface) fitting(text string, width float64) int {
	for i, r := range text {
		if width -= t.runeWidth(r); width < 0 {
			return i
		}
	}
	return len(text)
}

// alignment is the share of a text's width that lies left of its position.
type alignment float64

const (
	alignLeft   alignment = 0
	alignCentre alignment = 0.5
	alignRight  alignment = 1
)

// baseline is how far below the middle of a line its letters stand.
const baseline = 0.33 * typeSize

// text writes lines that are already spelled, centred on y.
func (s *sheet) text(t *typeface, c color.Color, x, y float64, align alignment, lines ...string) {
	s.canvas.SetColor(c)
	y -= lineHeight * float64(len(lines)-1) / 2
	for i, line := range lines {
		if line != "" {
			s.canvas.FillString(t.face(), s.point(x-float64(align)*t.width(line), y+lineHeight*float64(i)+baseline), line)
		}
	}
}

// upright writes a line that reads upwards, centred on x and y.
func (s *sheet) upright(c color.Color, x, y float64, line string) {
	s.canvas.Push()
	s.canvas.Translate(s.point(x, y))
	s.canvas.Rotate(math.Pi / 2)
	s.text(regular, c, 0, s.height, alignCentre, line)
	s.canvas.Pop()
}
