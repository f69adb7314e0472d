package chart

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// Journals ask for three ticks: two do not show whether an axis is linear.
const (
	fewestTicks = 3
	mostTicks   = 8
)

type tick struct {
	value float64
	label string
}

// ruler is a scale with ticks whose labels all fit.
type ruler struct {
	scale
	ticks []tick
	step  spacing // of the ticks, if they are evenly spaced
}

// ruler lays an axis between two positions, upwards if from is the greater. Panels mostly share their axis, so
// the sheet remembers it.
func (s *sheet) ruler(a Axis, from, to float64) ruler {
	key := rulerKey{a, math.Round(to - from)}
	r, known := s.rulers[key]
	if !known {
		r = a.ruler(from, to)
		s.rulers[key] = r
	}
	r.from, r.to, s.cramped = from, to, s.cramped || len(r.ticks) < fewestTicks
	return r
}

type rulerKey struct {
	Axis
	length float64
}

// ruler has the finest round ticks that all fit. Where none do, it has as many as can be labelled.
func (a Axis) ruler(from, to float64) ruler {
	base := a.scale(from, to)
	var candidates []ruler
	if a.Log {
		candidates = base.logRulers()
	}
	// The axis runs on past an added tick, by this share of a step, to make room for its label. In the later rounds,
	// it also reaches out to the next ticks beyond its values.
	for round, spare := range []float64{0.15, 0.4, 0.15, 0.5} {
		for _, step := range base.steps() {
			x, size := base, step.value(1)
			if a.Ranks && size < 1 && a.high-a.low >= fewestTicks-1 {
				continue
			}
			low, high := a.low, a.high
			if round < 2 || a.Log || a.Ranks {
				low, high = math.Inf(1), math.Inf(-1)
			}
			if a.Zero &&
				base.beyond(0) == 0 { // a tick on each side, so that a reader sees which side the values are on
				low, high = min(low, -size), max(high, size)
			}
			if a.Low == nil {
				x.low = min(x.low, (math.Floor(low/size)-spare)*size)
			}
			if a.High == nil {
				x.high = max(x.high, (math.Ceil(high/size)+spare)*size)
			}
			candidates = append(candidates, ruler{scale: x, step: step})
		}
	}
	best := ruler{scale: base}
	for _, r := range candidates {
		if r.step.multiple > 0 {
			r.ticks = r.multiples(r.step)
		}
		if a.Ranks {
			r.ticks = r.fromOne(r.ticks)
		}
		kept := r.spaced(r.ticks)
		if len(kept) == len(r.ticks) && len(kept) >= fewestTicks {
			return r
		}
		if len(kept) > len(best.ticks) {
			best = ruler{scale: r.scale, ticks: kept}
		}
	}
	return best
}

// fromOne puts the best rank in place of the ticks below it, since no model can have those.
func (s scale) fromOne(ticks []tick) []tick {
	if len(ticks) == 0 || ticks[0].value >= 1 {
		return ticks
	}
	if ticks = slices.DeleteFunc(ticks, func(t tick) bool { return t.value < 1 }); s.beyond(1) == 0 &&
		(len(ticks) == 0 || ticks[0].value > 1) {
		return slices.Insert(ticks, 0, tick{1, "1"})
	}
	return ticks
}

// spacing is the distance between ticks: a multiple of a power of ten.
type spacing struct{ multiple, power int }

// value goes through text, which gives the decimal itself and not a neighbour of it.
func (p spacing) value(count float64) float64 {
	text := strconv.FormatInt(int64(count)*int64(p.multiple), 10) + "e" + strconv.Itoa(p.power)
	x, _ := strconv.ParseFloat(text, 64)
	return x
}

// ends are the least and greatest values of the scale.
func (s scale) ends() (low, high float64) {
	if s.Log {
		return min(math.Pow(10, s.low), largest), min(math.Pow(10, s.high), largest)
	}
	return s.low, s.high
}

// steps are 1, 2 and 5 times a power of ten, finest first, and then the less round ones that a short axis may need.
func (s scale) steps() (steps []spacing) {
	low, high := s.ends()
	least := (high - low) / mostTicks
	first := int(math.Floor(math.Log10(max(least, narrowest))))
	for _, multiples := range [][]int{{1, 2, 5}, {3, 4}} {
		for power := first; power <= first+1; power++ {
			for _, multiple := range multiples {
				if p := (spacing{multiple, power}); least <= p.value(1) && p.value(1) <= high-low {
					steps = append(steps, p)
				}
			}
		}
	}
	return steps
}

func (s scale) multiples(p spacing) (ticks []tick) {
	low, high := s.ends()
	for i := math.Floor(low / p.value(1)); len(ticks) <= 2*mostTicks && i*p.value(1) <= high+p.value(1); i++ {
		t := tick{p.value(i), tickLabel(p.value(i))}
		if -6 <= p.power && p.power < 0 {
			t.label = withMinus(strconv.FormatFloat(t.value, 'f', -p.power, 64))
		}
		if s.beyond(t.value) == 0 {
			ticks = append(ticks, t)
		}
	}
	return ticks
}

// logRulers have ticks at 1, 2 and 5 of each decade, then at 1 and 3, and then at ever fewer powers of ten.
func (s scale) logRulers() (rulers []ruler) {
	add := func(stride int, multiples ...int) {
		r := ruler{scale: s}
		for power := int(math.Floor(s.low/float64(stride))) * stride; float64(power) <= s.high; power += stride {
			for _, multiple := range multiples {
				if x := (spacing{multiple, power}).value(1); finite(x) && s.beyond(x) == 0 {
					r.ticks = append(r.ticks, tick{x, tickLabel(x)})
				}
			}
		}
		if len(r.ticks) <= mostTicks+1 {
			rulers = append(rulers, r)
		}
	}
	add(1, 1, 2, 5)
	add(1, 1, 3)
	for _, stride := range []int{1, 2, 3, 5, 10, 20, 50, 100} {
		add(stride, 1)
	}
	return rulers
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
func (s scale) spaced(ticks []tick) []tick { return s.spacedWithin(panelGap/2, ticks) }

// spacedWithin lets labels reach so far past the ends of the scale.
func (s scale) spacedWithin(overhang float64, ticks []tick) []tick {
	const between = 5
	upright, length, free := s.to < s.from, math.Abs(s.to-s.from), -overhang
	return slices.DeleteFunc(slices.Clone(ticks), func(t tick) bool {
		x, half := math.Abs(s.at(t.value)-s.from), lineHeight/2
		if !upright {
			half = regular.width(t.label) / 2
		}
		if x-half < free || x+half > length+overhang {
			return true
		}
		free = x + half + between
		return false
	})
}

// tickLabels draws a horizontal axis at y.
func (s *sheet) tickLabels(x ruler, y float64) {
	marks := []segment{{x.from, y, x.to, y}}
	for _, t := range x.ticks {
		marks = append(marks, segment{x.at(t.value), y, x.at(t.value), y + 2.5})
		s.text(regular, grey, x.at(t.value), y+lineHeight-1, alignCentre, t.label)
	}
	s.stroke(pen{colour: grey, width: 0.6}, marks...)
}
