package chart

import (
	"slices"

	"gonum.org/v1/plot/vg/draw"
)

// Ranks plots mean ranks, best first, with a bar beside each stretch of rows not shown to differ.
type Ranks struct {
	Axis    Axis
	Rows    []Named
	Cliques [][2]int // first and last row, in order; they may run past the last
}

// SVG draws the chart.
func (r Ranks) SVG() ([]byte, error) { return svg(r.draw) }

// PDF draws the chart.
func (r Ranks) PDF() ([]byte, error) { return pdf(r.draw) }

func (r Ranks) draw(s *sheet) {
	lanes := r.lanes()
	spacing := min(6, 100/float64(len(lanes)))
	x, middles := frame{axis: r.Axis, labels: labelsOf(r.Rows), pitch: 13, after: 6 + spacing*float64(len(lanes))}.open(s)
	var leaders, bars []segment
	for _, y := range middles {
		leaders = append(leaders, segment{x.from, y, sheetWidth - edge, y})
	}
	s.stroke(pen{colour: faint, width: 0.5}, leaders...)
	for i, row := range r.Rows {
		if finite(row.Value) {
			s.glyph(draw.CircleGlyph{}, blue, 2.7, x.at(row.Value), middles[i])
		}
	}
	for lane, cliques := range lanes {
		at := x.to + 4 + spacing*(float64(lane)+0.5)
		for _, clique := range cliques {
			bottom := middles[len(middles)-1] + 8
			if clique[1] < len(middles) {
				bottom = middles[clique[1]] + 3
			}
			bars = append(bars, segment{at, middles[clique[0]] - 3, at, bottom})
		}
	}
	s.stroke(pen{colour: ink, width: 1.8}, bars...)
}

// lanes puts each clique in the first lane in which it touches no other.
func (r Ranks) lanes() [][][2]int {
	var lanes [][][2]int
	for _, clique := range r.Cliques {
		if clique[0] == clique[1] || clique[0] >= len(r.Rows) {
			continue
		}
		free := slices.IndexFunc(lanes, func(lane [][2]int) bool { return lane[len(lane)-1][1] < clique[0] })
		if free < 0 {
			free, lanes = len(lanes), append(lanes, nil)
		}
		lanes[free] = append(lanes[free], clique)
	}
	return lanes
}
