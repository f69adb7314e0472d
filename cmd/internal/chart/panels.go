package chart

import (
	"image/color"
	"math"
	"slices"
)

// Panel is one part of a plot. Panels with equal axes can be compared by eye.
type Panel[T any] struct {
	Title string
	// Band makes the panels a grid. It heads each run of them that shares it, which is one row of the grid.
	Band       string
	Axis       Axis
	References []Reference
	Rows       []T
}

// Frame is what the panels of a plot have in common.
type Frame struct {
	InARow    bool     // they stand side by side even if that makes them narrow
	OwnLabels bool     // each has its own rows, or its own order of them
	Series    []Series // what the colours stand for
	Mark      string   // what a row's symbol stands at, such as "mean"
	Interval  string   // what the line through it is
}

// Series is an entry of a legend of colours.
type Series struct {
	Name   string
	Colour color.NRGBA
}

// narrowestInARow still has room for three ticks.
const narrowestInARow = 55

// bandsOf deals panels into the rows in which they stand, and gives the distance from one to the next. Each needs
// some room beside its axis.
func bandsOf[T any](s *sheet, f Frame, panels []Panel[T], width, narrowest, beside float64) ([][]Panel[T], float64) {
	roomy := narrowest
	if f.InARow {
		narrowest *= min(1, narrowestInARow/s.narrowest)
	}
	count := across(len(panels), width, narrowest+beside)
	if len(panels) > 0 && panels[0].Band != "" {
		count = slices.IndexFunc(panels, func(p Panel[T]) bool { return p.Band != panels[0].Band })
		if count < 0 {
			count = len(panels)
		}
	} else if f.InARow && count < len(panels) {
		s.crowded = true
	}
	pitch := (width + panelGap) / float64(count)
	s.crowded = s.crowded || count > 1 && pitch-panelGap-beside < roomy
	s.overlaps = s.overlaps || pitch-panelGap-beside < 30
	return slices.Collect(slices.Chunk(panels, count)), pitch
}

// headBand writes the titles of panels that stand side by side, each of which begins inset from its place. A grid
// has them once, and a heading over each of its rows.
func headBand[T any](s *sheet, band []Panel[T], first bool, left, pitch, inset float64) {
	top, bottom := s.y, s.y
	for i, panel := range band {
		if from := left + float64(i)*pitch; panel.Title != "" && (first || panel.Band == "") {
			if s.y = top; bold.width(panel.Title) <= pitch-panelGap-inset {
				from += inset
			}
			s.paragraph(bold, ink, panel.Title, from, left+float64(i+1)*pitch-panelGap)
			bottom = max(bottom, s.y+3)
		}
	}
	if s.y = bottom; band[0].Band != "" {
		lines := s.wrap(bold, band[0].Band, s.right-left-4, linesPerLabel)
		height := lineHeight*float64(len(lines)) + 2
		s.fill(faint, left, s.y, s.right, s.y+height)
		s.text(bold, ink, (left+s.right)/2, s.y+height/2, alignCentre, lines...)
		s.y += height + 2
	}
}

// alike reports whether all panels agree on something about their axes.
func alike[T any, K comparable](panels []Panel[T], of func(Axis) K) bool {
	return !slices.ContainsFunc(panels, func(p Panel[T]) bool { return of(p.Axis) != of(panels[0].Axis) })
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

// anyRow reports whether something holds of any row, on its panel's axis.
func anyRow[T any](panels []Panel[T], holds func(T, Axis) bool) bool {
	return slices.ContainsFunc(panels, func(p Panel[T]) bool {
		return slices.ContainsFunc(p.Rows, func(row T) bool { return holds(row, p.Axis) })
	})
}

// Noted is a plot with what a reader who has only the picture must know. The note is never shortened.
type Noted struct {
	Plot
	Note string
}

func (n Noted) draw(s *sheet) {
	n.Plot.draw(s)
	for i, line := range s.wrap(regular, n.Note, s.right-edge, math.MaxInt) {
		if i == 0 {
			s.y += 3
		}
		s.text(regular, grey, edge, s.y+lineHeight/2, alignLeft, line)
		s.y += lineHeight
	}
}
