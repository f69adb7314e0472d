package chart

import (
	"math"
	"strconv"
	"strings"
)

// Axis is the axis that a chart's values lie along. Charts that share one can be compared by eye.
type Axis struct {
	Label        string
	Below, Above string  // what lies towards each end, such as "better"
	Zero         bool    // show and mark zero
	Margin       float64 // if positive, show and mark it on both sides of zero
	Note         string  // what a reader who has only the chart must know

	low, high float64
	spanned   bool
}

// Spanning widens the axis to show the values that are finite.
func (a Axis) Spanning(values ...float64) Axis {
	for _, x := range values {
		switch {
		case !finite(x):
		case a.spanned:
			a.low, a.high = min(a.low, x), max(a.high, x)
		default:
			a.low, a.high, a.spanned = x, x, true
		}
	}
	return a
}

// Beyond these sizes, arithmetic on the ends of an axis would overflow or vanish.
const (
	largest   = 1e305
	narrowest = 1e-305
)

// scale maps values to positions between from and to.
type scale struct{ low, high, from, to float64 }

func (a Axis) scale(from, to float64) scale {
	if a.Zero {
		a = a.Spanning(-a.Margin, a.Margin)
	}
	low, high := min(max(a.low, -largest), largest), min(max(a.high, -largest), largest)
	pad := 0.05 * (high - low)
	if size := max(-low, high); pad <= max(1e-13*size, narrowest) {
		if pad = 0.1 * size; pad < narrowest {
			pad = 1
		}
	}
	return scale{low - pad, high + pad, from, to}
}

// at is the position of x, or of the nearer end if x lies outside.
func (s scale) at(x float64) float64 {
	return s.from + (s.to-s.from)*((min(max(x, s.low), s.high)-s.low)/(s.high-s.low))
}

type tick struct {
	value float64
	label string
}

// ticks are at most limit multiples of 1, 2 or 5 times a power of ten, unless that leaves one, which gives no scale.
func (s scale) ticks(limit int) []tick {
	rough := (s.high - s.low) / float64(limit)
	power := int(math.Floor(math.Log10(rough)))
	multiple := 1.0
	for _, next := range []float64{2, 5, 10} {
		if multiple*math.Pow10(power) < rough {
			multiple = next
		}
	}
	if multiple == 10 {
		multiple, power = 1, power+1
	}
	step := multiple * math.Pow10(power)
	var ticks []tick
	for i := math.Ceil(s.low / step); i*step <= s.high && len(ticks) <= limit; i++ {
		// Going through text gives the decimal itself, and not a neighbour of it.
		value, _ := strconv.ParseFloat(strconv.FormatInt(int64(i*multiple), 10)+"e"+strconv.Itoa(power), 64)
		label := tickLabel(value)
		if -6 <= power && power < 0 {
			label = withMinus(strconv.FormatFloat(value, 'f', -power, 64))
		}
		ticks = append(ticks, tick{value, label})
	}
	const alwaysEnough = 6 // a step is then under half of the range
	if len(ticks) < 2 && limit < alwaysEnough {
		return s.ticks(limit + 1)
	}
	return ticks
}

func tickLabel(x float64) string {
	if size := math.Abs(x); size != 0 && (size < 1e-4 || size >= 1e7) {
		short := strings.NewReplacer("e+0", "e", "e+", "e", "e-0", "e-")
		return withMinus(short.Replace(strconv.FormatFloat(x, 'e', -1, 64)))
	}
	return withMinus(strconv.FormatFloat(x, 'f', -1, 64))
}

func withMinus(number string) string { return strings.ReplaceAll(number, "-", "−") }

// spaced keeps the ticks whose labels run neither into the one before nor into the next panel's.
func (s scale) spaced(ticks []tick) []tick {
	var kept []tick
	free := s.from - panelGap/2
	for _, t := range ticks {
		x, half := s.at(t.value), regular.width(t.label)/2
		if x-half >= free && x+half <= s.to+panelGap/2 {
			kept, free = append(kept, t), x+half+5
		}
	}
	return kept
}

// fittingTicks are the most that can all be labelled. Failing that, they are the roundest of which two can be.
func (s scale) fittingTicks() (ticks []tick) {
	for _, limit := range []int{20, 8, 7, 6, 5, 4, 3, 2} {
		all := s.ticks(limit)
		if kept := s.spaced(all); len(kept) >= 2 || len(ticks) == 0 {
			ticks = kept
		}
		if limit <= 8 && len(all) > 1 && s.at(all[1].value)-s.at(all[0].value) > regular.width(all[0].label)+8 {
			break
		}
	}
	return ticks
}

// rules draws grid lines at the ticks, then zero and the margin. across makes the line at a position.
func (s *sheet) rules(a Axis, on scale, ticks []tick, across func(position float64) segment) {
	var grid []segment
	for _, t := range ticks {
		grid = append(grid, across(on.at(t.value)))
	}
	s.stroke(pen{colour: faint, width: 0.5}, grid...)
	if a.Zero {
		s.stroke(pen{colour: ink, width: 0.7}, across(on.at(0)))
	}
	if a.Margin > 0 {
		s.stroke(marginPen, across(on.at(-a.Margin)), across(on.at(a.Margin)))
	}
}

var marginPen = pen{colour: grey, width: 0.7, dash: 3}

// keys explains the standings that occur along an axis, and its margin.
func (a Axis) keys(s *sheet, occurring []Standing) []key {
	keys := s.standingKeys(occurring)
	if a.Margin > 0 {
		sample := func(x, y float64) { s.stroke(marginPen, segment{x - 6.5, y, x + 6.5, y}) }
		keys = append(keys, key{"margin ±" + tickLabel(a.Margin), 13, sample})
	}
	return keys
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
