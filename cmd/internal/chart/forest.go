package chart

import "math"

// Forest plots estimates with their intervals.
type Forest struct {
	Axis   Axis
	Panels []Panel[Interval]
}

// Interval is a row of a forest plot. An end beyond the axis is drawn as an arrow.
type Interval struct {
	Label
	Estimate, Low, High float64
	Standing            Standing
}

func (f Forest) draw(s *sheet) {
	s.legend(f.Axis.keys(s, gather(f.Panels, func(row Interval) Standing { return row.Standing }))...)
	frame[Interval]{axis: f.Axis, panels: f.Panels, pitch: 12}.draw(s, func(rows []Interval, x scale, ys []float64) {
		for i, row := range rows {
			y := ys[i]
			if !math.IsNaN(row.Low) && !math.IsNaN(row.High) {
				line := []segment{{x.at(row.Low), y, x.at(row.High), y}}
				for _, end := range []float64{row.Low, row.High} {
					if tip, back := x.at(end), math.Copysign(4, end-x.low); end < x.low || end > x.high {
						line = append(line, segment{tip - back, y - 2.5, tip, y}, segment{tip, y, tip - back, y + 2.5})
					}
				}
				s.stroke(pen{colour: standings[row.Standing].colour, width: 1.2}, line...)
			}
			if finite(row.Estimate) {
				s.standing(row.Standing, x.at(row.Estimate), y)
			}
		}
	})
}

// Shift plots the two means that each row compares, joined by a line.
type Shift struct {
	Axis      Axis
	Reference string // what every line starts from
	Panels    []Panel[Pair]
}

// Pair is a row of a shift plot.
type Pair struct {
	Label
	From, To float64
	Standing Standing
}

func (p Shift) draw(s *sheet) {
	start := func(x, y float64) { s.stroke(pen{colour: ink, width: 1.2}, segment{x, y - 4, x, y + 4}) }
	keys := s.standingKeys(gather(p.Panels, func(row Pair) Standing { return row.Standing }))
	s.legend(append([]key{{p.Reference, 4, start}}, keys...)...)
	frame[Pair]{axis: p.Axis, panels: p.Panels, pitch: 12}.draw(s, func(rows []Pair, x scale, ys []float64) {
		for i, row := range rows {
			if finite(row.From) && finite(row.To) {
				from, to := x.at(row.From), x.at(row.To)
				s.stroke(pen{colour: standings[row.Standing].colour, width: 0.8}, segment{from, ys[i], to, ys[i]})
				start(from, ys[i])
				s.standing(row.Standing, to, ys[i])
			}
		}
	})
}
