package chart

import (
	"math"
	"slices"
	"strconv"
)

// Ranks is the critical-difference diagram of Demšar (2006), with its bars taken from pairwise tests.
type Ranks struct {
	Label  string
	Panels []Ranking
}

// Ranking is one diagram. Entries come best first.
type Ranking struct {
	Title       string
	Note        string
	Entries     []Entry
	Best, Worst float64 // the ends of the axis
	// Bars are sets of entries, in order, no two of which are shown to differ.
	Bars [][]int
	// Links are the other such pairs, which no bar can join: each is an entry, followed by its partners.
	Links [][]int
}

// Entry is what is ranked. One that may be best is bold.
type Entry struct {
	Name     string
	Rank     float64
	Standing Standing
}

var (
	barPen  = pen{colour: ink, width: 2.2}
	linkPen = pen{colour: ink, width: 0.7, dash: 2}
)

func (r Ranks) draw(s *sheet) {
	var occurring []Standing
	var bars, links bool
	for _, k := range r.Panels {
		bars, links = bars || len(k.Bars) > 0, links || len(k.Links) > 0
		for _, e := range k.Entries {
			occurring = append(occurring, e.Standing)
		}
	}
	keys := s.standingKeys(occurring)
	if bars {
		keys = append(keys, key{"not shown to differ", 14, func(x, y float64) { s.join(barPen, y, x-5, x+5) }})
	}
	if links {
		keys = append(keys, key{"not shown to differ from the leftmost", 16,
			func(x, y float64) { s.join(linkPen, y, x-7, x+7) }})
	}
	s.legend(keys...)
	count := across(len(r.Panels), s.right-edge, 3*s.narrowest)
	pitch := (s.right - edge + panelGap) / float64(count)
	for band := range slices.Chunk(r.Panels, count) {
		top, bottom := s.y, s.y
		for i, k := range band {
			from := edge + float64(i)*pitch
			s.y = top
			k.draw(s, from, from+pitch-panelGap)
			bottom = max(bottom, s.y+6)
		}
		s.y = bottom
	}
	s.paragraph(regular, ink, r.Label, edge, s.right)
}

// join draws a line through some positions, with a dot at each, so that it is clear which entries it means.
func (s *sheet) join(p pen, y float64, positions ...float64) {
	s.stroke(p, segment{positions[0], y, positions[len(positions)-1], y})
	for _, x := range positions {
		s.glyph(circle, ink, 1.7, x, y)
	}
}

func (k Ranking) draw(s *sheet, from, to float64) {
	s.paragraph(bold, ink, k.Title, from, to)
	if len(k.Entries) > 0 {
		k.diagram(s, from, to)
	}
	s.paragraph(regular, grey, k.Note, from, to)
}

// diagram hangs the better half of the entries to the left of the axis, and the others to the right.
func (k Ranking) diagram(s *sheet, from, to float64) {
	const glyphRoom, roomForRanks = 13, 350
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
		names[i] = s.wrap(faces[i], label, 0.33*(to-from)-glyphRoom, linesPerLabel)
		widths[i/half] = max(widths[i/half], faces[i].widest(names[i]))
	}
	best := math.Floor(k.Best)
	x := scale{best, max(best+1, math.Ceil(k.Worst)), from + widths[0] + glyphRoom, to - widths[1] - glyphRoom}
	axis := s.y + lineHeight + 4
	marks := []segment{{x.from, axis, x.to, axis}}
	for _, t := range x.spaced(x.wholeTicks()) {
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
		s.stroke(pen{colour: grey, width: 0.6}, segment{at, axis, at, y}, segment{at, y, end, y})
		if e.Standing != Plain {
			s.standing(e.Standing, end, y)
		}
		s.text(faces[i], ink, end+toText, y, align, names[i]...)
	}
	for _, j := range joins {
		s.join(j.pen, axis+5+spacing*float64(j.lane), j.positions...)
	}
	s.y = max(ys[0], ys[1]) + 2
}

type joining struct {
	pen       pen
	positions []float64
	lane      int
}

// lanes puts each bar and link in the first lane in which it touches no other.
func (k Ranking) lanes(x scale) (joins []joining, lanes int) {
	var ends []float64
	for n, members := range slices.Concat(k.Bars, k.Links) {
		j := joining{pen: barPen}
		if n >= len(k.Bars) {
			j.pen = linkPen
		}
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

// wholeTicks are at the best rank, and then at round ranks.
func (s scale) wholeTicks() []tick {
	ticks := []tick{{s.low, tickLabel(s.low)}}
	for _, t := range s.ticks(max(2, int((s.to-s.from)/13))) {
		if t.value > s.low && t.value == math.Trunc(t.value) {
			ticks = append(ticks, tick{t.value, tickLabel(t.value)})
		}
	}
	return ticks
}
