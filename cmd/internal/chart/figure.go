// Package chart draws charts as SVG, PDF and PNG. A plot lays itself out on a sheet, as a list of marks, and each
// format only paints that list, so all three show the same. A chart always gives the same bytes, and no number,
// however extreme or undefined, makes one fail.
package chart

import (
	"cmp"
	"fmt"
	"math"

	"ceteris/cmd/internal/render"
)

// Plot is a Forest, Shift, Spread, Profile, Trend, Heatmap or Ranks, or one of those that is Noted.
type Plot interface{ draw(*sheet) }

// Chart is a plot at the size that a report shows it.
type Chart struct{ Plot }

const reportWidth = 470

// SVG draws the chart.
func (c Chart) SVG() ([]byte, error) { return c.paint(SVG) }

// PDF draws the chart.
func (c Chart) PDF() ([]byte, error) { return c.paint(PDF) }

func (c Chart) paint(f Format) ([]byte, error) {
	return painters[f](lay([]Plot{c.Plot}, f, setting{width: reportWidth, zoom: 1, narrowest: roomyPanel, stretch: 1}))
}

// Format is a kind of image, by its file's extension.
type Format string

// The formats.
const (
	SVG Format = ".svg"
	PDF Format = ".pdf"
	PNG Format = ".png"
)

var painters = map[Format]func(*sheet) ([]byte, error){SVG: paintSVG, PDF: paintPDF, PNG: paintPNG}

// Known reports whether charts can be drawn in the format.
func (f Format) Known() bool { return painters[f] != nil }

// Size is in points. What is zero is chosen to suit the plots.
type Size struct{ Width, Height float64 }

// Lengths in points. Journals' columns and pages are near these.
const (
	Millimetre  = 72 / 25.4
	ColumnWidth = 85 * Millimetre
	PageWidth   = 175 * Millimetre
	PageHeight  = 230 * Millimetre
	Shortest    = 20 * Millimetre
	Longest     = 1000 * Millimetre
)

// Image is a figure for a paper.
type Image struct {
	Data    []byte
	Size    Size
	Lacking []rune // characters that no font could draw, which stand as their code points
}

// NoRoomError says that plots cannot be read at the size that was asked for.
type NoRoomError struct {
	Needs Size // zero if no size would do
}

func (e *NoRoomError) Error() string { return fmt.Sprintf("the figure needs %v points", e.Needs) }

// setting is how plots are fitted to a size.
type setting struct {
	width     float64 // in points
	zoom      float64 // points to a unit of the sheet
	narrowest float64 // the least width of a panel that has another beside it
	stretch   float64 // of the height of rows and panels
}

const (
	roomyPanel   = 85
	leastStretch = 0.5
	mostStretch  = 8
)

// Type is 7.5 points at its printed size, and is made smaller only to fit, down to the 5 that journals allow.
var (
	zooms  = []float64{7.5 / typeSize, 6.5 / typeSize, 5.75 / typeSize, 5 / typeSize}
	panels = []float64{roomyPanel, 60, 42}
)

// Draw sets plots one above another in a figure. With no size given, that is a journal's column, or both columns
// if one would not do.
func Draw(plots []Plot, f Format, size Size) (Image, error) {
	tightest := setting{Longest, zooms[len(zooms)-1], panels[len(panels)-1], 1}
	if s := lay(plots, f, tightest); s.overlaps || s.size().Height > Longest {
		return Image{}, &NoRoomError{}
	}
	s := fit(plots, f, size)
	if s == nil {
		var needs Size
		for _, width := range []float64{size.Width, PageWidth, 2 * PageWidth, Longest} {
			if s := fit(plots, f, Size{Width: max(width, size.Width)}); s != nil {
				needs = s.size()
				break
			}
		}
		return Image{}, &NoRoomError{needs}
	}
	data, err := painters[f](s)
	return Image{data, s.size(), s.lacking}, err
}

// fit is nil if the plots cannot be read at the size.
func fit(plots []Plot, f Format, size Size) *sheet {
	if size.Width == 0 {
		if column := onPage(plots, f, ColumnWidth); column != nil && column.atEase() {
			return column
		}
		return onPage(plots, f, PageWidth)
	}
	var cramped *sheet // used only if no setting gives every axis its ticks
	for _, zoom := range zooms {
		for _, narrowest := range panels {
			at := setting{size.Width, zoom, narrowest, leastStretch}
			if size.Height == 0 {
				at.stretch = 1
			}
			s := lay(plots, f, at)
			if s.overlaps || s.size().Height > cmp.Or(size.Height, Longest) {
				continue
			}
			if size.Height > 0 {
				s = stretched(plots, f, s, size.Height)
			}
			if !s.cramped {
				return s
			}
			cramped = cmp.Or(cramped, s)
		}
	}
	return cramped
}

// atEase reports whether a sheet fits a page without small type, narrow panels or shortened labels.
func (s *sheet) atEase() bool {
	return s.zoom >= zooms[1] && s.narrowest == roomyPanel && !s.shortened && !s.crowded && !s.cramped &&
		s.size().Height <= PageHeight+1
}

// onPage squeezes plots into a page's height, if they exceed it and that leaves them legible.
func onPage(plots []Plot, f Format, width float64) *sheet {
	s := fit(plots, f, Size{Width: width})
	if s != nil && s.size().Height > PageHeight {
		return cmp.Or(fit(plots, f, Size{width, PageHeight}), s)
	}
	return s
}

// stretched fills a height, by bisection, starting from a sheet that is within it.
func stretched(plots []Plot, f Format, s *sheet, height float64) *sheet {
	for tooMuch := float64(mostStretch); tooMuch-s.stretch > 0.01; {
		at := s.setting
		at.stretch = (s.stretch + tooMuch) / 2
		if taller := lay(plots, f, at); taller.size().Height <= height {
			s = taller
		} else {
			tooMuch = at.stretch
		}
	}
	s.y = height / s.zoom
	return s
}

func lay(plots []Plot, f Format, at setting) *sheet {
	s := &sheet{setting: at, right: at.width/at.zoom - edge, y: edge, spell: render.Safe, rulers: map[rulerKey]ruler{}}
	if f != SVG {
		s.spell = s.spellDrawable
	}
	for i, plot := range plots {
		if i > 0 {
			s.y += lineHeight
		}
		plot.draw(s)
	}
	s.y = math.Ceil(s.y + edge)
	return s
}

func (s *sheet) size() Size { return Size{s.width, s.y * s.zoom} }
