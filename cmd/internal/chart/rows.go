package chart

import "math"

// Label names a row or a column. Group heads each run of them that shares it.
type Label struct{ Group, Name string }

func (l Label) label() Label { return l }

// Named is a value with its name.
type Named struct {
	Name  string
	Value float64
}

// Panel is one of several parts of a plot that share their axes.
type Panel[T any] struct {
	Title string
	Rows  []T
}

const (
	widestLabel   = 190
	linesPerLabel = 3
)

// stub is the labels at the left of a plot, measured from its top.
type stub struct {
	labels   []Label
	names    [][]string
	middles  []float64
	headings map[int]float64
	indent   float64
	right    float64 // where the plot may begin
	height   float64
}

func (s *sheet) newStub(labels []Label, pitch float64) stub {
	b := stub{labels: labels, headings: map[int]float64{}}
	width := 0.0
	for i, label := range labels {
		if label.Group != "" && (i == 0 || label.Group != labels[i-1].Group) {
			height := s.pitch(13)
			b.headings[i], b.indent = b.height+height-lineHeight/2, 6
			b.height += height
		}
		lines := s.wrap(regular, label.Name, min(widestLabel, 0.48*s.right), linesPerLabel)
		height := pitch + lineHeight*float64(max(0, len(lines)-1))
		b.names, b.middles = append(b.names, lines), append(b.middles, b.height+height/2)
		b.height, width = b.height+height, max(width, regular.widest(lines))
	}
	b.right = math.Ceil(edge + b.indent + width + 6)
	return b
}

// draw comes after the grid, which a long heading covers.
func (b stub) draw(s *sheet, top float64) {
	for i, label := range b.labels {
		if y, opens := b.headings[i]; opens {
			heading := s.line(bold, label.Group, s.right-edge)
			if end := edge + bold.width(heading) + 2; end > b.right {
				s.fill(white, edge, top+y-lineHeight/2, end, top+y+lineHeight/2)
			}
			s.text(bold, ink, edge, top+y, alignLeft, heading)
		}
		s.text(regular, ink, edge+b.indent, top+b.middles[i], alignLeft, b.names[i]...)
	}
}

// frame is what plots with a row to a label have in common: labels on the left, values across, and panels side by
// side as far as they fit.
type frame[T interface{ label() Label }] struct {
	axis          Axis
	panels        []Panel[T]
	pitch         float64 // of rows with one line of label
	before, after float64 // space kept free on each side of a panel's axis
}

// draw calls paint for each panel, with its scale and the middle of each of its rows.
func (f frame[T]) draw(s *sheet, paint func(rows []T, x scale, middles []float64)) {
	var labels []Label
	place := map[Label]int{}
	for _, panel := range f.panels {
		for _, row := range panel.Rows {
			if _, seen := place[row.label()]; !seen {
				place[row.label()], labels = len(labels), append(labels, row.label())
			}
		}
	}
	b := s.newStub(labels, s.pitch(f.pitch))
	count := across(len(f.panels), s.right-b.right, s.narrowest+f.before+f.after)
	pitch := (s.right - b.right + panelGap) / float64(count)
	s.overlaps = s.overlaps || pitch-panelGap-f.before-f.after < 30
	for first := 0; first < len(f.panels); first += count {
		band := f.panels[first:min(first+count, len(f.panels))]
		if first > 0 {
			s.y += 4
		}
		panelTitles(s, band, b.right, pitch)
		top, bottom := s.y, s.y+b.height+2
		for i, panel := range band {
			from := b.right + float64(i)*pitch
			x := f.axis.scale(from+f.before+2, from+pitch-panelGap-f.after-2)
			ticks := x.fittingTicks()
			s.rules(f.axis, x, ticks, func(at float64) segment { return segment{at, top, at, bottom} })
			s.tickLabels(x, ticks, bottom)
			middles := make([]float64, len(panel.Rows))
			for j, row := range panel.Rows {
				middles[j] = top + b.middles[place[row.label()]]
			}
			paint(panel.Rows, x, middles)
		}
		b.draw(s, top)
		s.y = bottom + lineHeight + 6
	}
	s.axisTitle(f.axis, b.right)
}

// panelTitles heads panels that stand side by side.
func panelTitles[T any](s *sheet, band []Panel[T], left, pitch float64) {
	top, bottom := s.y, s.y
	for i, panel := range band {
		if from := left + float64(i)*pitch; panel.Title != "" {
			s.y = top
			s.paragraph(bold, ink, panel.Title, from, from+pitch-panelGap)
			bottom = max(bottom, s.y+3)
		}
	}
	s.y = bottom
}

// tickLabels draws a horizontal axis at y.
func (s *sheet) tickLabels(x scale, ticks []tick, y float64) {
	marks := []segment{{x.from, y, x.to, y}}
	for _, t := range ticks {
		marks = append(marks, segment{x.at(t.value), y, x.at(t.value), y + 2.5})
		s.text(regular, grey, x.at(t.value), y+lineHeight-1, alignCentre, t.label)
	}
	s.stroke(pen{colour: grey, width: 0.6}, marks...)
}

// axisTitle names an axis that begins at from, and its sides.
func (s *sheet) axisTitle(a Axis, from float64) {
	if max(regular.width(a.Label), regular.width(a.sides())) > s.right-from {
		from = edge
	}
	s.paragraph(regular, ink, a.Label, from, s.right)
	s.paragraph(regular, grey, a.sides(), from, s.right)
	s.note(a)
}

// note closes a plot. It is never shortened.
func (s *sheet) note(a Axis) {
	for i, line := range s.wrap(regular, a.Note, s.right-edge, math.MaxInt) {
		if i == 0 {
			s.y += 3
		}
		s.text(regular, grey, edge, s.y+lineHeight/2, alignLeft, line)
		s.y += lineHeight
	}
}

// gather collects something of every row of every panel.
func gather[T, U any](panels []Panel[T], of func(T) U) (all []U) {
	for _, panel := range panels {
		for _, row := range panel.Rows {
			all = append(all, of(row))
		}
	}
	return all
}
