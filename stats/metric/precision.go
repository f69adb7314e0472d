package metric

import (
	"math"
	"slices"
)

// readPositiveScores keeps, of two class columns, the positive class's: precision is not symmetric.
func readPositiveScores(s Sample) (forecasts, error) {
	f, err := readScores(s)
	if err != nil {
		return f, err
	}
	byClass, _ := s.classColumns()
	label, err := s.positiveLabel(byClass)
	if err != nil || len(f.columns) != 2 {
		return f, err
	}
	positive, err := positiveOfTwo(f.classes, label)
	if err != nil {
		return f, err
	}
	for i, k := range f.truth {
		f.truth[i] = oneIf(k == positive)
	}
	return forecasts{columns: f.columns[positive : positive+1], truth: f.truth}, nil
}

// averagePrecision is the mean, over positive cases, of the precision among the cases that score at
// least as high. It is undefined with no positive case.
func averagePrecision(f forecasts) statistic {
	return f.eachAgainstRest(func(r ranked) statistic {
		p := precisions{r, make([]threshold, 0, r.ties.count())}
		var t threshold
		for k := r.ties.count() - 1; k >= 0; k-- {
			from, to := r.ties.span(k)
			t.gained = r.before[to] - r.before[from]
			t.hits, t.called = t.hits+t.gained, t.called+to-from
			p.thresholds = append(p.thresholds, t)
		}
		return p
	})
}

type precisions struct {
	ranked
	thresholds []threshold // highest first
}

// threshold counts the positives at one score, the positives at or above it, and all cases at or above it.
type threshold struct{ gained, hits, called int32 }

// stretch is Σ gained·hits/called and Σ gained/called over some thresholds.
type stretch struct{ precision, perHit float64 }

// plus adds a threshold from which some cases called have been deleted.
func (s stretch) plus(t threshold, deleted int32) stretch {
	if t.gained == 0 || t.called <= deleted {
		return s
	}
	perHit := float64(t.gained) / float64(t.called-deleted)
	return stretch{s.precision + perHit*float64(t.hits), s.perHit + perHit}
}

// sum is Σ gained·precision, once some hits have been deleted too.
func (s stretch) sum(deletedHits int32) float64 { return s.precision - float64(deletedHits)*s.perHit }

func over(thresholds []threshold, deleted int32) (s stretch) {
	for _, t := range thresholds {
		s = s.plus(t, deleted)
	}
	return s
}

func (p precisions) value() float64 { return over(p.thresholds, 0).sum(0) / float64(p.positives) }

// changes walks all units down the thresholds together. Between a unit's dth case and its next, d cases
// are deleted from every threshold, so one table of running sums serves all units at that depth. The cost
// is linear for single cases, and at worst n·√n for clusters: few units can be deeper than √n, and
// where the table would cost more than the stretches themselves, they are summed directly.
func (p precisions) changes(u units) []float64 {
	thresholdOf, sideOf := p.ties.index(), make([]uint8, len(u.of))
	for place, i := range p.ties.cases {
		thresholdOf[i], sideOf[i] = int32(len(p.thresholds))-1-thresholdOf[i], uint8(p.side(int32(place)))
	}
	descending := slices.Clone(p.ties.cases)
	slices.Reverse(descending)
	members := u.members(descending)

	type walk struct {
		from, to   int32 // the thresholds at this depth
		hits, tied int32 // deleted so far, and of those the ones at from
	}
	walks, sums := make([]walk, u.count), make([]float64, u.count)
	running := make([]stretch, len(p.thresholds)+1)
	for depth, active := int32(0), inOrder(u.count); len(active) > 0; depth++ {
		first, last, length := int32(math.MaxInt32), int32(0), 0
		for _, unit := range active {
			w, cases := &walks[unit], members.at(int(unit))
			if w.from < w.to {
				w.tied = 0
			}
			w.from, w.to = w.to, int32(len(p.thresholds))
			if int(depth) < len(cases) {
				w.to = thresholdOf[cases[depth]]
			}
			if depth > 0 {
				hit := int32(sideOf[cases[depth-1]])
				w.hits, w.tied = w.hits+hit, w.tied+hit
			}
			first, last, length = min(first, w.from), max(last, w.to), length+int(w.to-w.from)
		}
		tabled := int(last-first) < length
		running[first] = stretch{}
		for k := first; tabled && k < last; k++ {
			running[k+1] = running[k].plus(p.thresholds[k], depth)
		}
		for _, unit := range active {
			w := walks[unit]
			if w.from == w.to {
				continue
			}
			if tabled {
				sums[unit] += running[w.to].sum(w.hits) - running[w.from].sum(w.hits)
			} else {
				sums[unit] += over(p.thresholds[w.from:w.to], depth).sum(w.hits)
			}
			own := p.thresholds[w.from]
			own.gained = w.tied
			sums[unit] -= stretch{}.plus(own, depth).sum(w.hits)
		}
		active = slices.DeleteFunc(active, func(unit int32) bool { return len(members.at(int(unit))) == int(depth) })
	}
	full := p.value()
	for unit, w := range walks {
		sums[unit] = sums[unit]/float64(p.positives-int(w.hits)) - full
	}
	return sums
}
