package chart

import "math"

// Label names a row of a chart. Group heads each run of rows that share it.
type Label struct{ Group, Name string }

// Named is a value with its name.
type Named struct {
	Name  string
	Value float64
}

// frame is what charts with a row to a label have in common: labels on the left, values across.
type frame struct {
	axis          Axis
	labels        []Label
	series        []string // for a legend
	pitch         float64  // of rows with one line of label
	before, after float64  // space kept free on each side of the axis
}

const (
	widestLabel   = 190
	linesPerLabel = 3
)

// open draws all but the data, and returns the scale and the middle of each row.
func (f frame) open(s *sheet) (x scale, middles []float64) {
	top, legend := s.legend(f.series)
	top += edge
	indent, labelWidth := 0.0, 0.0
	if len(f.labels) > 0 && f.labels[0].Group != "" {
		indent = 8
	}
	names := make([][]string, len(f.labels))
	headings := map[int]float64{}
	y := top
	for i, label := range f.labels {
		if label.Group != "" && (i == 0 || label.Group != f.labels[i-1].Group) {
			headings[i] = y + lineHeight - 2
			y += lineHeight + 4
		}
		names[i] = s.wrap(regular, label.Name, widestLabel, linesPerLabel)
		for _, line := range names[i] {
			labelWidth = max(labelWidth, regular.width(line))
		}
		height := f.pitch + lineHeight*float64(len(names[i])-1)
		middles = append(middles, y+height/2)
		y += height
	}
	bottom := y + 2
	s.open(bottom + 3*lineHeight + 8 + edge)
	legend()

	x = f.axis.scale(math.Ceil(edge+indent+labelWidth+10+f.before), sheetWidth-edge-max(f.after, 6))
	ticks := x.spaced(x.ticks(8))
	s.rules(f.axis, x, ticks, func(at float64) segment { return segment{at, top, at, bottom} })
	for i, label := range f.labels {
		if y, opens := headings[i]; opens {
			heading := s.wrap(bold, label.Group, sheetWidth-2*edge, 1)[0]
			if end := edge + bold.width(heading) + 2; end > x.from {
				s.fill(white, edge, y-lineHeight/2, end, y+lineHeight/2)
			}
			s.text(bold, ink, edge, y, alignLeft, heading)
		}
		s.text(regular, ink, edge+indent, middles[i], alignLeft, names[i]...)
	}
	s.tickLabels(x, ticks, bottom)
	f.title(s, x, bottom+2*lineHeight+2)
	return x, middles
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

// title names the axis and its sides, on one line if they fit.
func (f frame) title(s *sheet, x scale, y float64) {
	below, above := f.axis.sides()
	s.text(regular, grey, x.from, y, alignLeft, below)
	s.text(regular, grey, x.to, y, alignRight, above)
	label := s.wrap(regular, f.axis.Label, x.to-x.from, 1)[0]
	if regular.width(label)+2*max(regular.width(below), regular.width(above))+16 > x.to-x.from {
		y += lineHeight + 1
	}
	s.text(regular, ink, (x.from+x.to)/2, y, alignCentre, label)
}

func labelsOf[T interface{ label() Label }](rows []T) []Label {
	labels := make([]Label, len(rows))
	for i, row := range rows {
		labels[i] = row.label()
	}
	return labels
}

func (l Label) label() Label { return l }
func (n Named) label() Label { return Label{Name: n.Name} }
