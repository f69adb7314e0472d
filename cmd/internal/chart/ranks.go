package chart

import (
	"cmp"
	"math"
	"slices"
	"strconv"
)

// Ranks is the critical-difference diagram of Demšar (2006), with its bars taken from pairwise tests.
// A panel has one ranking, or none.
type Ranks struct {
	Frame
	Label  string
	Panels []Panel[Ranking]
}

// Ranking is one diagram. Entries come best first.
type Ranking struct {
	Entries     []Entry
	Best, Worst float64 // the ends of the axis
	// Bars are sets of entries, in order, no two of which are shown to differ.
	Bars [][]int
}

// Entry is what is ranked. One that may be best is bold.
type Entry struct {
	Row
	Rank float64
}

func (r Ranks) draw(s *sheet) {
	var occurring []Standing
	bars, longest := false, 0.0
	for _, k := range gather(r.Panels, func(k Ranking) Ranking { return k }) {
		bars = bars || len(k.Bars) > 0
		for _, e := range k.Entries {
			if longest = max(longest, bold.width(s.spell(e.Name))); e.Standing != Plain {
				occurring = append(occurring, e.Standing)
			}
		}
	}
	s.legend(r.colourKeys(s))
	s.legend(r.standingKeys(s, occurring),
		keyIf(bars, key{"not shown to differ", 14, func(x, y float64) { s.bar(y, x-5, x+5) }}))
	// Diagrams stand side by side only if that shortens no name. Wrapped lines are not full, so one is spare.
	whole := (longest/(linesPerLabel-1) + glyphRoom) / shareOfNames
	bands, pitch := bandsOf(s, r.Frame, r.Panels, s.right-edge, max(3*s.narrowest, whole), 0)
	s.overlaps = s.overlaps || len(bands[0]) > 1 && pitch < narrowestDiagram
	for i, band := range bands {
		headBand(s, band, i == 0, edge, pitch, 0)
		top, bottom := s.y, s.y
		for j, panel := range band {
			if from := edge + float64(j)*pitch; len(panel.Rows) > 0 && len(panel.Rows[0].Entries) > 0 {
				s.y = top
				panel.Rows[0].diagram(s, from, from+pitch-panelGap)
				bottom = max(bottom, s.y+6)
			}
		}
		s.y = bottom
	}
	s.paragraph(regular, ink, r.Label, edge, s.right)
}

const (
	narrowestDiagram = 125
	shareOfNames     = 0.33 // of a diagram's width, on each side
	glyphRoom        = 13
)

// bar draws a line through some positions, with a dot at each, so that it is clear which entries it means.
func (s *sheet) bar(y float64, positions ...float64) {
	s.stroke(pen{colour: ink, width: 2.2}, segment{positions[0], y, positions[len(positions)-1], y})
	for _, x := range positions {
		s.glyph(circle, ink, 1.7, x, y)
	}
}

// diagram hangs the better half of the entries to the left of the axis, and the others to the right.
func (k Ranking) diagram(s *sheet, from, to float64) {
	const roomForRanks = 350
	half := (len(k.Entries) + 1) / 2
	names, faces := make([][]string, len(k.Entries)), make([]*typeface, len(k.Entries))
	var widths [2]float64
	for i, e := range k.Entries {
		if faces[i] = regular; e.Standing == MayBeBest {
			faces[i] = bold
		}
		label := e.Name
		if to-from > roomForRanks {
			label += " (" + strconv.FormatFloat(e.Rank, 'f', 2, 64) + ")"
		}
		names[i] = s.wrap(faces[i], label, shareOfNames*(to-from)-glyphRoom, linesPerLabel)
		widths[i/half] = max(widths[i/half], faces[i].widest(names[i]))
	}
	best := math.Floor(k.Best)
	x := scale{
		low: best, high: max(best+1, math.Ceil(k.Worst)), from: from + widths[0] + glyphRoom,
		to: to - widths[1] - glyphRoom,
	}
	axis := s.y + lineHeight + 4
	marks := []segment{{x.from, axis, x.to, axis}}
	for _, t := range x.rankTicks() {
		marks = append(marks, segment{x.at(t.value), axis - 2.5, x.at(t.value), axis})
		s.text(regular, grey, x.at(t.value), axis-lineHeight+1, alignCentre, t.label)
	}
	s.stroke(pen{colour: ink, width: 0.7}, marks...)

	joins, lanes := k.lanes(x)
	spacing := min(5, max(3.6, 5*s.stretch))
	top := axis + 4 + spacing*float64(lanes)
	ys := [2]float64{top, top}
	for n := range k.Entries {
		i, side, end, toText, align := n, 0, x.from-6, -5.0, alignRight
		if n >= half { // from the outside in, so that no lines cross
			i, side, end, toText, align = len(k.Entries)-1-(n-half), 1, x.to+6, 5, alignLeft
		}
		e := k.Entries[i]
		height := s.pitch(11) + lineHeight*float64(len(names[i])-1)
		at, y := x.at(e.Rank), ys[side]+height/2
		ys[side] += height
		s.stroke(pen{colour: cmp.Or(e.Colour, grey), width: 0.6}, segment{at, axis, at, y}, segment{at, y, end, y})
		if e.Standing != Plain {
			s.glyph(standings[e.Standing].shape, e.colour(), glyphRadius, end, y)
		} else if e.Colour.A > 0 {
			s.fill(e.Colour, end-2.5, y-2, end+2.5, y+2)
		}
		s.text(faces[i], ink, end+toText, y, align, names[i]...)
	}
	for _, j := range joins {
		s.bar(axis+5+spacing*float64(j.lane), j.positions...)
	}
	s.y = max(ys[0], ys[1]) + 2
}

type joining struct {
	positions []float64
	lane      int
}

// lanes puts each bar in the first lane in which it touches no other.
func (k Ranking) lanes(x scale) (joins []joining, lanes int) {
	var ends []float64
	for _, members := range k.Bars {
		var j joining
		for _, i := range members {
			j.positions = append(j.positions, x.at(k.Entries[i].Rank))
		}
		if j.lane = slices.IndexFunc(ends, func(end float64) bool { return end+7 < j.positions[0] }); j.lane < 0 {
			j.lane, ends = len(ends), append(ends, 0)
		}
		ends[j.lane], joins = j.positions[len(members)-1], append(joins, j)
	}
	return joins, len(ends)
}

// rankTicks are at the best rank, and then at round ranks. Two ranks get the half between them.
func (s scale) rankTicks() (ticks []tick) {
	for _, step := range []float64{1, 2, 5, 10, 20, 50, 100, 200, 500} {
		if s.high-s.low == 1 {
			step = 0.5
		}
		all := []tick{{s.low, tickLabel(s.low)}}
		for x := (math.Floor(s.low/step+0.5) + 1) * step; x <= s.high; x += step {
			all = append(all, tick{x, tickLabel(x)})
		}
		kept := s.spaced(all)
		if len(kept) >= fewestTicks || ticks == nil {
			ticks = kept
		}
		if len(kept) == len(all) {
			break
		}
	}
	return ticks
}
