package chart

import "math"

// Forest plots estimates with their intervals.
type Forest struct {
	Frame
	Panels []Panel[Interval]
}

// Interval is a row of a forest plot. An end beyond the axis is drawn as an arrow.
type Interval struct {
	Row
	Estimate, Low, High float64
}

func (row Interval) hasEnds() bool { return !math.IsNaN(row.Low) && !math.IsNaN(row.High) }

func (f Forest) draw(s *sheet) {
	runsOff := anyRow(f.Panels, func(row Interval, a Axis) bool {
		x := a.scale(0, 1)
		return row.hasEnds() && (x.beyond(row.Low) != 0 || x.beyond(row.High) != 0)
	})
	s.legend(f.colourKeys(s))
	s.legend(f.standingKeys(s, standingsOf(f.Panels)),
		keyIf(anyRow(f.Panels, func(row Interval, _ Axis) bool { return row.hasEnds() }),
			s.lineKey(f.Interval, pen{colour: ink, width: 1.2})),
		keyIf(runsOff, key{"interval continues", 15, func(x, y float64) {
			s.stroke(pen{colour: ink, width: 1.2}, append(arrowhead(x+7.5, y, 1), segment{x - 7.5, y, x + 7.5, y})...)
		}}),
		s.outsideKey(anyRow(f.Panels, func(row Interval, a Axis) bool { return a.Excludes(row.Estimate) })),
		ruleKeys(s, f.Panels))
	rowPlot[Interval]{f.Frame, f.Panels, 12, markGutter, func(rows []Interval, x scale, ys []float64) {
		for i, row := range rows {
			if row.hasEnds() && x.beyond(row.Low) <= 0 && x.beyond(row.High) >= 0 {
				line := []segment{{x.at(row.Low), ys[i], x.at(row.High), ys[i]}}
				for _, end := range []float64{row.Low, row.High} {
					if side := x.beyond(end); side != 0 {
						line = append(line, arrowhead(x.at(end), ys[i], side)...)
					}
				}
				s.stroke(pen{colour: row.colour(), width: 1.2}, line...)
			}
			s.symbol(row.Row, x, row.Estimate, ys[i])
		}
	}}.draw(s)
}

func arrowhead(tip, y, side float64) []segment {
	return []segment{{tip - 4*side, y - 2.5, tip, y}, {tip, y, tip - 4*side, y + 2.5}}
}

// Shift plots the two means that each row compares, joined by a line.
type Shift struct {
	Frame
	Reference string // what every line starts from
	Panels    []Panel[Pair]
}

// Pair is a row of a shift plot.
type Pair struct {
	Row
	From, To float64
}

func (p Shift) draw(s *sheet) {
	start := func(x, y float64) { s.stroke(pen{colour: ink, width: 1.2}, segment{x, y - 4, x, y + 4}) }
	s.legend(p.colourKeys(s))
	s.legend([]key{{p.Reference, 4, start}}, p.standingKeys(s, standingsOf(p.Panels)),
		s.outsideKey(anyRow(p.Panels, func(row Pair, a Axis) bool {
			return a.Excludes(row.From) ||
				a.Excludes(row.To)
		})))
	rowPlot[Pair]{p.Frame, p.Panels, 12, markGutter, func(rows []Pair, x scale, ys []float64) {
		for i, row := range rows {
			if !finite(row.From) || !finite(row.To) {
				continue
			}
			from := x.at(row.From)
			s.stroke(pen{colour: row.colour(), width: 0.8}, segment{from, ys[i], x.at(row.To), ys[i]})
			if side := x.beyond(row.From); side != 0 {
				s.outside(ink, from, ys[i], side, 0, 1)
			} else {
				start(from, ys[i])
			}
			s.symbol(row.Row, x, row.To, ys[i])
		}
	}}.draw(s)
}
