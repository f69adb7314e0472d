package codec

import (
	"math"
	"slices"

	"ceteris/store/record"
)

// Score is a score as it is stored. What its integers refer to depends on where it is kept.
type Score struct {
	Split, Evidence, Definition int32
	Run                         int32 // that gave it this value

	Status record.Status
	Value  float64 // 0 unless it is a result
}

// FromPredictions is a bit in the status of a stored failure. It says that new predictions can mend it.
const FromPredictions record.Status = 4

// Scores is a list of scores, encoded. Most neighbours differ only in their values, so the rest is kept as streaks.
type Scores struct {
	Layout []byte    // streaks, to its end
	Values []float64 // NaN where the fit failed
}

// Streak is N scores on consecutive splits that are alike but for their values, and perhaps their evidence.
type Streak struct {
	First Score // without its value
	N     int32
	Step  int32 // from one score's evidence to the next: 0 or 1
}

func (k *Streak) describe(c *Coder) {
	numbers(c, &k.First.Split, &k.First.Evidence, &k.First.Definition, &k.First.Run, &k.N, &k.Step)
	number(c, &k.First.Status)
}

func (k *Streak) at(i int32) Score {
	s := k.First
	s.Split, s.Evidence = s.Split+i, s.Evidence+i*k.Step
	return s
}

// EncodeScores takes least room if the scores are sorted by split.
func EncodeScores(scores []Score) Scores {
	var layout Coder
	var k Streak
	values := make([]float64, 0, len(scores))
	for _, s := range scores {
		if s.Status != record.Result {
			s.Value = math.NaN()
		}
		values = append(values, s.Value)
		s.Value = 0
		if k.N == 1 && s.Evidence == k.First.Evidence+1 {
			k.Step = 1
		}
		if k.N > 0 && s != k.at(k.N) {
			k.describe(&layout)
			k.N = 0
		}
		k.N++
		if k.N == 1 {
			k.First, k.Step = s, 0
		}
	}
	if k.N > 0 {
		k.describe(&layout)
	}
	return Scores{layout.data, values}
}

// EachStreak visits the streaks in order. They never count more scores than there are values.
func (s Scores) EachStreak(visit func(Streak)) {
	c, left := Coder{data: s.Layout, reading: true}, len(s.Values)
	for c.at < len(c.data) {
		var k Streak
		k.describe(&c)
		if k.N < 1 || int(k.N) > left {
			return
		}
		left -= int(k.N)
		visit(k)
	}
}

// AppendTo decodes the scores.
func (s Scores) AppendTo(scores []Score) []Score {
	first := len(scores)
	scores = slices.Grow(scores, len(s.Values))
	s.EachStreak(func(k Streak) {
		for i := range k.N {
			score := k.at(i)
			if score.Status == record.Result {
				score.Value = s.Values[len(scores)-first]
			}
			scores = append(scores, score)
		}
	})
	return scores
}

// describe leaves out a layout that is the same as that of the series before it, as most are.
func (s *Scores) describe(c *Coder, previous *[]byte) {
	layout := s.Layout
	if slices.Equal(layout, *previous) {
		layout = nil
	}
	c.bytes(&layout)
	if len(layout) > 0 {
		*previous = layout
	}
	s.Layout = *previous
	c.reals(&s.Values)
}
