package chart

import (
	"image/color"
	"math"
	"slices"
)

// Heatmap colours a table's values. Blue is always the better side. Its scale is centred on zero if its axis shows
// zero, and otherwise runs from the worst value to the best.
type Heatmap struct {
	Axis           Axis
	HigherIsBetter bool
	Rows, Columns  []Label
	Squares        []Square
}

// Square is a value in a heat map. One that is withheld has no colour.
type Square struct {
	Row, Column int
	Value       float64
	Text        string // the value as its table writes it
	Standing    Standing
	Anchor      string // of its row in that table
	Title       string // all that the row says
}

const (
	widestSquare   = 100
	strongestTint  = 0.72 // under which type can still be read
	markRoom       = 9
	tallestHeading = 130
)

func (h Heatmap) draw(s *sheet) {
	var occurring []Standing
	textWidth := 0.0
	for _, q := range h.Squares {
		occurring, textWidth = append(occurring, q.Standing), max(textWidth, regular.width(q.Text))
	}
	s.legend(h.keys(s, occurring),
		s.outsideKey(slices.ContainsFunc(h.Squares, func(q Square) bool { return h.Axis.Excludes(q.Value) })))
	pitch := s.pitch(13)
	b := s.newStub(h.Rows, pitch)
	lefts, width := h.columns(edge+b.width, s.right)
	s.overlaps = s.overlaps || width < lineHeight
	h.headings(s, lefts, width)
	b.draw(s, edge, s.right, s.y)
	x, gutter := h.scale(0, 1), max(h.Axis.gutters(markGutter))
	for _, q := range h.Squares {
		left, y := lefts[q.Column], s.y+b.middles[q.Row]
		half := (pitch+lineHeight*float64(max(0, len(b.names[q.Row])-1)))/2 - 0.5
		s.linked(q.Anchor, q.Title, func() {
			colour := faint
			if q.Standing != Withheld && finite(q.Value) {
				colour = h.colour(x, q.Value)
			}
			s.fill(colour, left+0.5, y-half, left+width-0.5, y+half)
			if side := x.beyond(q.Value); h.Axis.Excludes(q.Value) {
				s.outside(ink, left+1+markGutter*(1-side)/2, y, side, 0, 1)
			}
			markAt := left + (gutter+width)/2
			if spare := width - gutter - textWidth - markRoom - 3; spare >= 0 {
				end := left + gutter + 1.5 + spare/2 + textWidth
				s.text(regular, ink, end, y, alignRight, q.Text)
				markAt = end + markRoom/2 + 0.5
			}
			s.squareMark(q.Standing, markAt, y)
		})
	}
	s.y += b.height + 7
	h.colourBar(s, edge+b.width, lefts[len(lefts)-1]+width)
}

// squareMark is in ink, which shows on any tint. What is inconclusive has none, so that verdicts stand out.
func (s *sheet) squareMark(of Standing, x, y float64) {
	if of != Plain && of != Inconclusive {
		s.glyph(standings[of].shape, ink, 2.5, x, y)
	}
}

func (h Heatmap) keys(s *sheet, occurring []Standing) (keys []key) {
	for of := Better; of <= Withheld; of++ {
		if of != Inconclusive && slices.Contains(occurring, of) {
			keys = append(keys, s.glyphKey(of.String(), standings[of].shape, ink, 2.5))
		}
	}
	if slices.Contains(occurring, Inconclusive) {
		keys = append(keys, wordsKey("no mark: inconclusive"))
	}
	return keys
}

// columns leaves a gap between groups.
func (h Heatmap) columns(from, to float64) (lefts []float64, width float64) {
	const groupGap = 4
	gaps := make([]float64, len(h.Columns))
	for j := 1; j < len(gaps); j++ {
		if gaps[j] = gaps[j-1]; h.Columns[j].Group != h.Columns[j-1].Group {
			gaps[j] += groupGap
		}
	}
	width = min(widestSquare, (to-from-gaps[len(gaps)-1])/float64(len(gaps)))
	for j, gap := range gaps {
		lefts = append(lefts, from+gap+float64(j)*width)
	}
	return lefts, width
}

// headings are level if every word fits its column, and otherwise read upwards.
func (h Heatmap) headings(s *sheet, lefts []float64, width float64) {
	top, bottom := s.y, s.y
	for first, end := 0, 0; first < len(h.Columns); first = end {
		for end < len(h.Columns) && h.Columns[end].Group == h.Columns[first].Group {
			end++
		}
		group, from, to := h.Columns[first].Group, lefts[first]+1, lefts[end-1]+width-1
		s.y, s.crowded = top, s.crowded || s.breaksAWord(group, s.wrap(bold, group, to-from, math.MaxInt8))
		s.paragraph(bold, ink, group, from, to)
		bottom = max(bottom, s.y)
	}
	names, level, height := make([][]string, len(h.Columns)), true, 0.0
	for j, column := range h.Columns {
		names[j] = s.wrap(regular, column.Name, width-2, math.MaxInt8)
		level = level && len(names[j]) <= linesPerLabel && !s.breaksAWord(column.Name, names[j])
		height = max(height, lineHeight*float64(len(names[j])))
	}
	if !level {
		height = 0
		for j, column := range h.Columns {
			names[j] = s.wrap(regular, column.Name, tallestHeading, max(1, min(linesPerLabel, int(width/lineHeight))))
			height = max(height, regular.widest(names[j])+2)
		}
	}
	s.y = bottom + height + 2
	for j, lines := range names {
		middle := lefts[j] + width/2
		if level {
			s.text(regular, ink, middle, s.y-2-lineHeight*float64(len(lines))/2, alignCentre, lines...)
			continue
		}
		for i, line := range lines {
			s.upright(ink, middle+lineHeight*(float64(i)-float64(len(lines)-1)/2), s.y-2, alignLeft, line)
		}
	}
}

// legendAxis is that of the colour bar. Without limits, it is symmetric about zero if it shows zero.
func (h Heatmap) legendAxis() Axis {
	a := h.Axis
	if a.Margin = 0; a.Zero {
		a = a.Spanning(-a.low, -a.high)
	}
	return a
}

func (h Heatmap) scale(from, to float64) scale { return h.legendAxis().scale(from, to) }

// colour is that of a value, on a scale from 0 to 1. Zero has none, and equal distances from it are equally strong.
func (h Heatmap) colour(x scale, value float64) color.NRGBA {
	merit := x.at(value)
	switch {
	case h.Axis.Zero:
		merit = min(max(value, x.low), x.high) / max(-x.low, x.high)
		if !h.HigherIsBetter {
			merit = -merit
		}
	case !h.HigherIsBetter:
		merit = 1 - merit
	}
	if merit < 0 {
		return tint(vermillion, -merit*strongestTint)
	}
	return tint(blue, merit*strongestTint)
}

func (h Heatmap) colourBar(s *sheet, from, to float64) {
	const steps, length = 30, 180
	half := min(length, s.right-edge-20) / 2
	middle := min(max((from+to)/2, edge+10+half), s.right-10-half)
	x, unit := s.ruler(h.legendAxis(), middle-half, middle+half), h.scale(0, 1)
	for i := range steps {
		left, right := float64(i)/steps, float64(i+1)/steps
		value := x.low + (left+right)/2*(x.high-x.low)
		if x.Log {
			value = math.Pow(10, value)
		}
		s.fill(h.colour(unit, value), x.from+left*2*half, s.y, x.from+right*2*half, s.y+6)
	}
	s.tickLabels(x, s.y+6)
	s.y += lineHeight + 11
	reach := min(middle-edge, s.right-middle)
	s.paragraph(regular, ink, h.Axis.title(), middle-reach, middle+reach)
	s.paragraph(regular, grey, h.Axis.sides(), middle-reach, middle+reach)
}
