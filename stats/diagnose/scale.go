package diagnose

import (
	"ceteris/stats/metric"
)

// Scale is how a cell's scores lie on either side of 1, on a metric that cannot exceed it.
type Scale struct {
	fractions, percentages side
	// ratio is how many times larger percentages must be, since a small one looks like a fraction.
	ratio float64
}

type side struct {
	count            int
	sum, least, most float64
}

// sideOf describes the scores that lie strictly between two limits.
func sideOf(scores []float64, low, high float64) side {
	count, sum, least, most := 0, 0.0, high, low
	for _, v := range scores {
		if v > low && v < high {
			if count, sum = count+1, sum+v; v < least {
				least = v
			}
			if v > most {
				most = v
			}
		}
	}
	return side{count, sum, least, most}
}

func (s side) mean() float64 { return s.sum / float64(s.count) }

// Scale describes a cell for MixedScale.
func (s Study) Scale(cell int) Scale {
	if !s.Metric.bounded() {
		return Scale{}
	}
	scale := Scale{ratio: 20}
	if s.Metric.traits.Better == metric.Lower {
		scale.ratio = 40 // error rates of 0.5% and 10% are both plausible
	}
	// 0 and 1 could be either, and values over 100 are neither.
	scores := s.Cells[cell]
	if scale.fractions = sideOf(scores, 0, 1); scale.fractions.count < len(scores) {
		scale.percentages = sideOf(scores, 1, 100.001)
	}
	return scale
}

// isMixed reports a cell that has both kinds, with nothing between them.
func (s Scale) isMixed() bool {
	f, p := s.fractions, s.percentages
	return f.count > 0 && p.count > 0 && p.least > s.ratio*f.most && s.apart(f, p) && f.least > f.most/4
}

// apart reports whether the means differ about as a fraction does from its percentage.
func (s Scale) apart(fractions, percentages side) bool {
	return percentages.mean() > s.ratio*fractions.mean()
}

// MixedScale finds, among the cells of one comparison, one of fractions and one of percentages. They are the same if
// a cell has both.
func MixedScale(scales []Scale) (fractions, percentages int, found bool) {
	fractions, percentages = -1, -1
	for i, s := range scales {
		switch {
		case s.isMixed():
			return i, i, true
		case s.percentages.count == 0 && s.fractions.count > 0:
			if fractions < 0 || s.fractions.mean() < scales[fractions].fractions.mean() {
				fractions = i
			}
		case s.percentages.count > s.fractions.count:
			if percentages < 0 || s.percentages.mean() > scales[percentages].percentages.mean() {
				percentages = i
			}
		}
	}
	if fractions < 0 || percentages < 0 {
		return 0, 0, false
	}
	f, p := scales[fractions], scales[percentages]
	return fractions, percentages, f.apart(f.fractions, p.percentages)
}
