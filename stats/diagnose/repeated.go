package diagnose

import (
	"math"
	"slices"

	"ceteris/stats"
	"ceteris/stats/metric"
)

const (
	// A spike is at least spikeCount scores and spikeShare of them, and over spikeRatio times as common as any other.
	spikeCount, spikeShare, spikeRatio = 6, 0.05, 4
	// variedScores is how many different scores it takes to show that a cell's scores are not simply coarse.
	variedScores = 5
	// A value lies apart if it is over apartSDs + apartSlack/m standard deviations from the nearest of the m others.
	apartSDs, apartSlack = 3, 12
	// apartCount is how often such a value must occur, unless it is a whole number like 0 or 999. Then twice will do.
	apartCount = 5
	// fewSteps is how near to 0 rounded scores must be to pile up there, as small losses do.
	fewSteps = 10
	// A zero is alone if every other score is over this share of their median. Losses can span orders of magnitude.
	aloneShare, aloneShareOfLoss = 0.25, 0.001
)

// Repeat is a score that may stand in for failed fits.
type Repeat struct {
	Value float64
	Count int
	// Degenerate marks what a model that learned nothing really scores: chance, or 0 on a metric like F1.
	Degenerate bool
}

// repeated finds a score that recurs far from the cell's others, or far more often than any of them.
func (s Study) repeated(scores []float64) Repeat {
	found := s.spike(scores)
	for _, end := range endsOf(scores) {
		if end.Count > 1 && s.liesApart(scores, end) {
			found = s.likelier(found, end)
		}
	}
	return found
}

// likelier returns the one of two repeats that is more likely to be a stand-in.
func (s Study) likelier(found, r Repeat) Repeat {
	r.Degenerate = r.Value == 0 && s.Metric.ZeroIsDegenerate || s.isChance(r.Value)
	if found.Count > 0 && !found.Degenerate || !r.Degenerate && s.isClassShare(r.Value) {
		return found
	}
	return r
}

// endsOf returns the least and the greatest score.
func endsOf(scores []float64) [2]Repeat {
	low, high := Repeat{Value: math.Inf(1)}, Repeat{Value: math.Inf(-1)}
	for _, v := range scores {
		if v > low.Value && v < high.Value {
			continue
		}
		if v < low.Value {
			low = Repeat{Value: v}
		}
		if v > high.Value {
			high = Repeat{Value: v}
		}
		low.Count, high.Count = low.Count+one(v == low.Value), high.Count+one(v == high.Value)
	}
	return [2]Repeat{low, high}
}

func one(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

func without(scores []float64, value float64) []float64 {
	return slices.DeleteFunc(slices.Clone(scores), func(v float64) bool { return v == value || math.IsNaN(v) })
}

// liesApart reports whether the least or greatest score is far from all the others.
func (s Study) liesApart(scores []float64, end Repeat) bool {
	v, whole := end.Value, end.Value == math.Round(end.Value)
	if !whole && end.Count < apartCount {
		return false
	}
	others := without(scores, v)
	if len(others) == 0 {
		return false
	}
	low, high := slices.Min(others), slices.Max(others)
	gap, perfect := max(low-v, v-high), v < low == (s.Metric.Better == metric.Lower)
	if v == 0 && low > 0 && s.isAlone(others, perfect) {
		return true
	}
	far := func(spread float64) bool { return gap > (apartSDs+apartSlack/float64(len(others)))*spread }
	fineEnough := func(other float64) bool { return other != 0 && far(stepOf(other)) }
	switch {
	case !far(max(stats.RootMeanSquare(others, stats.Mean(others)), stats.RelativeTolerance)),
		!slices.ContainsFunc(others[:min(len(others), sampled)], fineEnough),
		perfect && s.Metric.Basis != metric.Numbers && (len(others) < variedScores || s.isEasy(scores, v, gap)):
		return false
	}
	return whole && !perfect || s.elsewhere(scores, end) > 1
}

// isEasy reports whether another model, too, comes near a perfect score just where this one has it.
func (s Study) isEasy(scores []float64, perfect, gap float64) bool {
	at := slices.Index(scores, perfect)
	return slices.ContainsFunc(s.Cells, func(other []float64) bool {
		return math.Abs(other[at]-perfect) < gap && &other[0] != &scores[0]
	})
}

// isAlone reports whether zeros stand alone on a metric where no real fit has them, however widely the others vary.
func (s Study) isAlone(others []float64, perfect bool) bool {
	share, least := aloneShare, slices.Min(others)
	if perfect && s.Metric.Basis == metric.Numbers && read(least).digits > roundDigits { // so 0 is not from rounding
		share = aloneShareOfLoss
	} else if perfect || s.Metric.Low != 0 || math.Round(least/stepOf(least)) == 1 { // one case right of very few
		return false
	}
	return least > share*stats.Median(others) && len(distinct(slices.Clone(others))) >= variedScores
}

// elsewhere counts a value outside the replicate that has it most often, as one data set may be easy, or have nothing
// to learn. That replicate counts once, unless it is the only one.
func (s Study) elsewhere(scores []float64, r Repeat) int {
	if s.replicates() == 1 || s.replicates() == len(scores) {
		return r.Count
	}
	most := 1
	for replicate := range s.replicates() {
		own := 0
		for _, v := range s.of(scores, replicate) {
			own += one(v == r.Value)
		}
		most = max(most, own)
	}
	return r.Count - most + 1
}

// spike finds a score that is far more common than any other, and than the two that are one step from it. Chance and
// the bounds are often common with good reason, so they are no rivals.
func (s Study) spike(scores []float64) (found Repeat) {
	least := max(spikeCount, int(math.Ceil(spikeShare*float64(len(scores)))))
	if !mayRepeat(scores, least) {
		return Repeat{}
	}
	ordered := without(scores, math.NaN())
	slices.Sort(ordered)
	var runs []Repeat
	for i, v := range ordered {
		if i == 0 || v != ordered[i-1] {
			runs = append(runs, Repeat{Value: v})
		}
		runs[len(runs)-1].Count++
	}
	gap := smallestGap(slices.Compact(ordered))
	for i, r := range runs {
		// Honest scores pile up on a perfect score, on 0 if they have either sign, and near 0 if they are rounded.
		best := i == 0 && s.Metric.Better != metric.Higher || i == len(runs)-1 && s.Metric.Better != metric.Lower
		honest := best && atBound(r.Value) || r.Value == 0 && i > 0 && i < len(runs)-1 ||
			r.Value != 0 && math.Abs(r.Value) < fewSteps*gap
		if r.Count < least || len(runs) <= variedScores || honest {
			continue
		}
		count, adjacent := s.elsewhere(scores, r), 0
		for _, o := range runs[max(0, i-1):min(len(runs), i+2)] {
			adjacent += o.Count * one(math.Round(math.Abs(o.Value-r.Value)/gap) == 1)
		}
		rivals := func(o Repeat) bool {
			return o != r && spikeRatio*o.Count >= count && !atBound(o.Value) && !s.isChance(o.Value)
		}
		if count >= spikeCount && count > spikeRatio*adjacent && !slices.ContainsFunc(runs, rivals) &&
			(!atBound(r.Value) || !isCrowded(scores, r)) {
			found = s.likelier(found, r)
		}
	}
	return found
}

// isCrowded reports whether other scores crowd toward a bound, as they do when honest ones pile up on it.
func isCrowded(scores []float64, bound Repeat) bool {
	others, near := without(scores, bound.Value), 0
	median := stats.Median(others)
	for _, v := range others {
		near += one(math.Abs(v-bound.Value) < max(math.Abs(v-median), stats.RelativeTolerance))
	}
	return spikeRatio*near >= bound.Count
}
