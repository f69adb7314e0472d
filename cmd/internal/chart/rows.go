package chart

import (
	"cmp"
	"image/color"
	"math"
	"slices"
	"strconv"
)

// Label names a row or a column. Group heads each run of them that shares it.
type Label struct{ Group, Name string }

// Row is what the rows of all plots have.
type Row struct {
	Label
	Place    int // orders the labels that panels share
	Standing Standing
	Colour   color.NRGBA // transparent for that of its standing
}

func (r Row) row() Row { return r }

func (r Row) colour() color.NRGBA { return cmp.Or(r.Colour, standings[r.Standing].colour) }

type hasRow interface{ row() Row }

const (
	widestLabel   = 190
	widestHeading = 80 // a wider one runs on into the plot
	linesPerLabel = 3
)

// stub is the labels at the left of a plot, measured from its top left corner.
type stub struct {
	labels   []Label
	names    [][]string
	middles  []float64
	headings map[int]float64
	indent   float64
	width    float64 // to where the plot may begin
	height   float64
	// flushRight keeps labels by their own panel, where another stands on their left.
	flushRight bool
}

func (s *sheet) newStub(labels []Label, pitch float64) stub {
	b := stub{labels: labels, headings: map[int]float64{}}
	width, heading := 0.0, 0.0
	for i, label := range labels {
		if label.Group != "" && (i == 0 || label.Group != labels[i-1].Group) {
			height := s.pitch(13)
			b.headings[i], b.indent = b.height+height-lineHeight/2, 6
			b.height, heading = b.height+height, max(heading, bold.width(label.Group))
		}
		lines := s.wrap(regular, label.Name, min(widestLabel, 0.48*s.right), linesPerLabel)
		height := pitch + lineHeight*float64(max(0, len(lines)-1))
		b.names, b.middles = append(b.names, lines), append(b.middles, b.height+height/2)
		b.height, width = b.height+height, max(width, regular.widest(lines))
	}
	b.width = math.Ceil(max(b.indent+width, min(heading, widestHeading)) + 6)
	return b
}

// draw comes after the grid, which a long heading covers as far as right.
func (b stub) draw(s *sheet, left, right, top float64) {
	for i, label := range b.labels {
		if y, opens := b.headings[i]; opens {
			heading := s.line(bold, label.Group, right-left)
			if width := bold.width(heading) + 2; width > b.width {
				s.fill(white, left, top+y-lineHeight/2, left+width, top+y+lineHeight/2)
			}
			s.text(bold, ink, left, top+y, alignLeft, heading)
		}
		if b.flushRight && len(b.headings) == 0 {
			s.text(regular, ink, left+b.width-4, top+b.middles[i], alignRight, b.names[i]...)
		} else {
			s.text(regular, ink, left+b.indent, top+b.middles[i], alignLeft, b.names[i]...)
		}
	}
}

// labelsOf lists the labels that some panels have between them, and the index of each.
func labelsOf[T hasRow](panels []Panel[T]) ([]Label, map[Label]int) {
	var rows []Row
	index := map[Label]int{}
	for _, panel := range panels {
		for _, row := range panel.Rows {
			if _, seen := index[row.row().Label]; !seen {
				index[row.row().Label], rows = 0, append(rows, row.row())
			}
		}
	}
	slices.SortStableFunc(rows, func(a, b Row) int { return a.Place - b.Place })
	labels := make([]Label, len(rows))
	for i, row := range rows {
		labels[i], index[row.Label] = row.Label, i
	}
	return labels, index
}

// rowPlot is what plots with a row to a label have in common: labels on the left, values across, and panels side by
// side as far as they fit.
type rowPlot[T hasRow] struct {
	Frame
	panels []Panel[T]
	pitch  float64 // of rows with one line of label
	gutter float64 // kept free at an end of the axis, if something lies outside it
	// paint draws a panel, given its scale and the middle of each of its rows.
	paint func(rows []T, x scale, middles []float64)
}

func (p rowPlot[T]) draw(s *sheet) {
	if len(p.panels) == 0 {
		return
	}
	all, _ := labelsOf(p.panels)
	left, inset := edge+s.newStub(all, 0).width, 0.0
	if p.OwnLabels {
		left, inset = edge, left-edge
	}
	bands, pitch := bandsOf(s, p.Frame, p.panels, s.right-left, s.narrowest, inset)
	sameTitle, sameSides := alike(p.panels, Axis.title), alike(p.panels, Axis.sides)
	for i, band := range bands {
		if i > 0 {
			s.y += 4
		}
		headBand(s, band, i == 0, left, pitch, inset)
		p.drawBand(s, band, left, pitch, inset)
		top, bottom := s.y, s.y
		for j, panel := range band {
			from, to := left+float64(j)*pitch+inset, left+float64(j+1)*pitch-panelGap
			if s.y = top; !sameTitle {
				s.paragraph(regular, ink, panel.Axis.title(), from, to)
			}
			if !sameSides {
				s.paragraph(regular, grey, panel.Axis.sides(), from, to)
			}
			bottom = max(bottom, s.y)
		}
		s.y = bottom
	}
	axis := p.panels[0].Axis
	if left += inset; len(bands[0]) > 1 && p.OwnLabels ||
		max(regular.width(axis.title()), regular.width(axis.sides())) > s.right-left {
		left = edge
	}
	if sameTitle {
		s.paragraph(regular, ink, axis.title(), left, s.right)
	}
	if sameSides {
		s.paragraph(regular, grey, axis.sides(), left, s.right)
	}
}

func (p rowPlot[T]) drawBand(s *sheet, band []Panel[T], left, pitch, inset float64) {
	// Panels that share their labels are one run.
	runs := [][]Panel[T]{band}
	if p.OwnLabels {
		runs = slices.Collect(slices.Chunk(band, 1))
	}
	stubs, places := make([]stub, len(runs)), make([]map[Label]int, len(runs))
	top, bottom := s.y, s.y
	for i, run := range runs {
		var labels []Label
		labels, places[i] = labelsOf(run)
		if stubs[i] = s.newStub(labels, s.pitch(p.pitch)); p.OwnLabels {
			stubs[i].width, stubs[i].flushRight = inset, true
		}
		bottom = max(bottom, top+stubs[i].height+2)
	}
	for i, run := range runs {
		for j, panel := range run {
			from := left + float64(i+j)*pitch
			before, after := panel.Axis.gutters(p.gutter)
			x := s.ruler(panel.Axis, from+inset+before+2, from+pitch-panelGap-after-2)
			s.overlaps = s.overlaps || x.to-x.from < 20
			s.rules(panel.Axis, x, panel.References, func(at float64) segment { return segment{at, top, at, bottom} })
			s.tickLabels(x, bottom)
			middles := make([]float64, len(panel.Rows))
			for k, row := range panel.Rows {
				middles[k] = top + stubs[i].middles[places[i][row.row().Label]]
			}
			p.paint(panel.Rows, x.scale, middles)
		}
		stubs[i].draw(s, edge+float64(i)*pitch, left+float64(i+len(run))*pitch-panelGap, top)
	}
	s.y = bottom + lineHeight + 6
}

// The room for the mark of a value outside the axis, and for that mark with a count.
const (
	markGutter  = 8
	countGutter = 22
)

// symbol draws a row's standing at a value. If that lies outside the axis, it marks that end instead.
func (s *sheet) symbol(row Row, x scale, value, y float64) {
	switch side := x.beyond(value); {
	case !finite(value):
	case side != 0:
		s.outside(row.colour(), x.at(value), y, side, 0, 1)
	default:
		s.glyph(standings[row.Standing].shape, row.colour(), glyphRadius, x.at(value), y)
	}
}

// outside draws a double arrowhead that points from a place in a direction, and says how many values it stands for.
func (s *sheet) outside(colour color.NRGBA, x, y, right, down float64, count int) {
	for _, tip := range []float64{4.5, 7.5} {
		tipX, tipY, backX, backY := x+right*tip, y+down*tip, x+right*(tip-3), y+down*(tip-3)
		s.stroke(pen{colour: colour, width: 1}, segment{backX - 2.5*down, backY - 2.5*right, tipX, tipY},
			segment{tipX, tipY, backX + 2.5*down, backY + 2.5*right})
	}
	if count > 1 {
		s.text(regular, grey, x+right*9, y, alignment((1-right)/2), strconv.Itoa(count))
	}
}
