package diagnose

import "ceteris/stats/metric"

const (
	// percentRatio is how many times larger percentages must be, since a small one looks like a fraction.
	percentRatio = 20
	// percentRatioOfLoss is more, since error rates of 0.5% and 10% are both plausible.
	percentRatioOfLoss = 40
)

// Scale is how a cell's scores lie on either side of 1, on a metric that cannot exceed it.
type Scale struct {
	fractions, percentages float64 // their means, or 0 if there are none
	ratio                  float64
	split                  bool // no score lies between the two
}

// bounded reports a metric that may be written as a percentage. A Brier score can reach 2.
func (s Study) bounded() bool { return s.Metric.High <= 2 }

func (s Study) scaleOf(scores []float64) Scale {
	if !s.bounded() {
		return Scale{}
	}
	scale, most, least := Scale{ratio: percentRatio}, 0.0, 100.0
	if s.Metric.Better == metric.Lower {
		scale.ratio = percentRatioOfLoss
	}
	var under, over, fractions, percentages float64
	for _, v := range scores {
		if v > 0 && v < 1 { // 0 and 1 could be either
			if under, fractions = under+1, fractions+v; v > most {
				most = v
			}
		} else if v > 1 && v <= 100 {
			over, percentages, least = over+1, percentages+v, min(least, v)
		}
	}
	scale.fractions, scale.percentages = fractions/max(1, under), percentages/max(1, over)
	scale.split = least > scale.ratio*most
	return scale
}

func (s Scale) isMixed() bool { return s.split && s.fractions > 0 && s.percentages > 0 }

// MixedScale finds, among the cells of one comparison, one of fractions and one whose scores are over 1 and many times
// as large. They are the same cell if it has both, with nothing between them.
func MixedScale(scales []Scale) (fractions, percentages int, found bool) {
	fractions = -1
	for i, s := range scales {
		if s.isMixed() {
			return i, i, true
		}
		if s.percentages == 0 && s.fractions > 0 && (fractions < 0 || s.fractions < scales[fractions].fractions) {
			fractions = i
		}
		if s.percentages > scales[percentages].percentages {
			percentages = i
		}
	}
	return fractions, percentages,
		fractions >= 0 && scales[percentages].percentages > scales[fractions].ratio*scales[fractions].fractions
}
