package chart

import (
	"math"
	"strings"
)

// Axis is the axis that a chart's values lie along. Charts that share one can be compared by eye.
type Axis struct {
	Label        string
	Below, Above string  // what lies towards each end, such as "better"
	Zero         bool    // mark zero, and show both its sides
	Margin       float64 // if positive, show and mark it on both sides of zero
	Ranks        bool    // the values are ranks, so ticks are whole numbers from 1
	Range                // it must be set before anything is spanned

	low, high   float64
	spanned     bool
	under, over bool // something lies outside that end
}

// Range is what a user asked of an axis. Its zero value is a linear axis that fits the values.
type Range struct {
	Low, High *float64
	Log       bool
}

// side is −1 for a value below the range, 1 for one above it, and otherwise 0.
func (r Range) side(x float64) float64 {
	switch {
	case r.Low != nil && x < *r.Low, r.Log && x <= 0:
		return -1
	case r.High != nil && x > *r.High:
		return 1
	}
	return 0
}

// Excludes reports whether a value lies outside the range. Plots mark such a value at the end of their axis.
func (r Range) Excludes(x float64) bool { return finite(x) && r.side(x) != 0 }

// Spanning widens the axis to show the values that are finite, and within its range.
func (a Axis) Spanning(values ...float64) Axis {
	for _, x := range values {
		switch side := a.side(x); {
		case !finite(x):
		case side != 0:
			a.under, a.over = a.under || side < 0, a.over || side > 0
		case a.spanned:
			a.low, a.high = min(a.low, x), max(a.high, x)
		default:
			a.low, a.high, a.spanned = x, x, true
		}
	}
	return a
}

// gutters is the room that each end needs for the marks of what lies outside it.
func (a Axis) gutters(width float64) (low, high float64) {
	if a.under {
		low = width
	}
	if a.over {
		high = width
	}
	return low, high
}

// Beyond these sizes, arithmetic on the ends of an axis would overflow or vanish.
const (
	largest   = 1e305
	narrowest = 1e-305
)

// scale maps values to positions between from and to. If it is logarithmic, low and high are logarithms.
type scale struct {
	low, high, from, to float64
	Range
}

func (a Axis) scale(from, to float64) scale {
	if a.Zero {
		a = a.Spanning(-a.Margin, a.Margin)
	}
	for _, limit := range []*float64{a.Low, a.High} {
		if limit != nil {
			a = a.Spanning(*limit)
		}
	}
	s := scale{from: from, to: to, Range: a.Range}
	if a.spanned {
		s.low, s.high = s.place(a.low), s.place(a.high)
	}
	pad := 0.05 * (s.high - s.low)
	size := max(-s.low, s.high)
	flat := pad <= max(1e-13*size, narrowest)
	if flat {
		if pad = 0.1 * size; pad < narrowest {
			pad = 1
		}
	}
	if a.Low == nil || flat && a.High != nil {
		s.low -= pad
	}
	if a.High == nil || flat && a.Low != nil {
		s.high += pad
	}
	return s
}

// place is a value in the units of low and high.
func (s scale) place(x float64) float64 {
	if s.Log {
		return math.Log10(min(max(x, narrowest), largest))
	}
	return min(max(x, -largest), largest)
}

// at is the position of x, or of the nearer end if x lies outside.
func (s scale) at(x float64) float64 { return s.along(min(max(s.place(x), s.low), s.high)) }

func (s scale) along(place float64) float64 {
	return s.from + (s.to-s.from)*((place-s.low)/(s.high-s.low))
}

// beyond is −1 or 1 for a value past the low or the high end, and otherwise 0.
func (s scale) beyond(x float64) float64 {
	switch place := s.place(x); {
	case s.side(x) != 0:
		return s.side(x)
	case place < s.low:
		return -1
	case place > s.high:
		return 1
	}
	return 0
}

// Reference is a line across a panel, at the value of a reference model.
type Reference struct {
	Name  string
	Value float64
	Style int // tells the references of one plot apart
}

// References is how many can be told apart.
const References = 3

func (r Reference) pen() pen {
	return pen{colour: ink, width: 0.8, dash: [References]float64{4, 0.9, 9}[r.Style%References]}
}

var marginPen = pen{colour: grey, width: 0.7, dash: 3}

// rules draws grid lines at the ticks, then zero, the margin and the references. across makes the line at a position.
func (s *sheet) rules(a Axis, on ruler, references []Reference, across func(position float64) segment) {
	lines := func(values ...float64) (drawn []segment) {
		for _, x := range values {
			if finite(x) && on.beyond(x) == 0 {
				drawn = append(drawn, across(on.at(x)))
			}
		}
		return drawn
	}
	var grid []segment
	for _, t := range on.ticks {
		grid = append(grid, across(on.at(t.value)))
	}
	s.stroke(pen{colour: faint, width: 0.5}, grid...)
	if a.Zero {
		s.stroke(pen{colour: ink, width: 0.7}, lines(0)...)
	}
	if a.Margin > 0 {
		s.stroke(marginPen, lines(-a.Margin, a.Margin)...)
	}
	for _, r := range references {
		s.stroke(r.pen(), lines(r.Value)...)
	}
}

// title is the label, which says so if the axis is logarithmic.
func (a Axis) title() string {
	if a.Log {
		return a.Label + " (log scale)"
	}
	return a.Label
}

// sides says what lies towards each end.
func (a Axis) sides() string {
	var hints []string
	if a.Below != "" {
		hints = append(hints, "← "+a.Below)
	}
	if a.Above != "" {
		hints = append(hints, a.Above+" →")
	}
	return strings.Join(hints, " · ")
}
