package diagnose

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"ceteris/stats"
	"ceteris/stats/metric"
)

// An edge is a rule's answer as one input varies, with an input just on either side of a threshold.
type edge struct {
	holds   func(x float64) bool
	no, yes float64
}

func checkEdges(t *testing.T, edges map[string]edge) {
	t.Helper()
	for name, e := range edges {
		if e.holds(e.no) || !e.holds(e.yes) {
			t.Errorf("%s: got %v at %v and %v at %v", name, e.holds(e.no), e.no, e.holds(e.yes), e.yes)
		}
	}
}

// fine returns n different scores with all their digits, spread evenly from low to high.
func fine(n int, low, high float64) []float64 {
	x := make([]float64, n)
	for i := range x {
		x[i] = low + (high-low)*(float64(i)+math.Sqrt2/100)/float64(n)
	}
	return x
}

// around returns n scores that lie one unit on either side of a mean, give or take their last digits.
func around(n int, mean, unit float64) []float64 {
	return slices.Concat(fine(n/2, mean-unit, mean-0.9999*unit), fine(n/2, mean+0.9999*unit, mean+unit))
}

func TestThresholdsOfDigits(t *testing.T) {
	entropy := func(p float64) float64 { return -p*math.Log(p) - (1-p)*math.Log(1-p) }
	on := func(name string) Study { return Study{Metric: traitsOf(name)} }
	checkEdges(t, map[string]edge{
		"roundDigits":     {on("mse").isReference, 0.243, 0.24},
		"smallTestSet":    {on("accuracy").isReference, 0.8137, 0.6566}, // 83/102 and 65/99
		"roundPrevalence": {on("log_loss").isReference, entropy(2.0 / 21), entropy(3.0 / 20)},
		"nearFraction": {func(within float64) bool { return written{value: 1.0 / 7, within: within}.isFraction() },
			0.021 / 49, 0.019 / 49},
		"singleDigits": {func(v float64) bool { return read(v).couldBe(7.0 / 13) }, 0.5384615661, 0.538461566},
	})
}

func TestThresholdsOfCopies(t *testing.T) {
	copied := func(name string, splits int, scores []float64) bool {
		return studyOf(name, splits, scores).Signs(0).Copy.Count > 0
	}
	checkEdges(t, map[string]edge{
		// The chance that n constant scores tie is 0.05ⁿ⁻¹.
		"coincidence": {func(n float64) bool { return copied("auc", 1, times(int(n), 0.7587)) }, 4, 5},
		// Four values, with a step of 0.01 and a spread of 2(x − 1.02).
		"tooLikely": {func(x float64) bool { return copied("mse", 1, times(30, 1.01, 1.02, x, 1.21)) }, 1.05, 1.07},
		"stratifiedScores": {func(n float64) bool {
			return copied("accuracy", int(n), times(30, []float64{0.31, 0.47, 0.62, 0.83}[:int(n)]...))
		}, 3, 4},
	})
	for name, c := range map[string]struct {
		metric string
		sample []float64
		want   float64
	}{
		"tableChance": {"mcc", []float64{math.Pi / 4, 0.5, 0.9}, 0.05},
		"countChance": {"auc", []float64{0.7587, 0.5, 0.9}, 0.01},
		"spreadShare": {"mse", []float64{0.123}, 0.001 / 0.0123},
	} {
		s := Study{Metric: traitsOf(c.metric)}
		if got := s.tieChance(c.sample[0], distinct(c.sample), 1e-4); math.Abs(got-c.want) > 1e-9 {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestThresholdsOfStandIns(t *testing.T) {
	found := func(name string, value, count float64, others ...float64) bool {
		r := studyOf(name, 1, slices.Concat(others, times(int(count), value))).Signs(0).Repeat
		return r == Repeat{Value: value, Count: int(count)}
	}
	few, many := append(fine(13, 1, 2), 1.0012), append(fine(189, 1, 2), 1.0002) // with one narrow gap
	checkEdges(t, map[string]edge{
		"spikeCount":   {func(n float64) bool { return found("mse", 1.55, n, few...) }, 5, 6},
		"spikeShare":   {func(n float64) bool { return found("mse", 1.55, n, many...) }, 9, 10},
		"spikeRatio":   {func(n float64) bool { return found("mse", 1.55, n, append(few, few[0])...) }, 8, 9},
		"variedScores": {func(n float64) bool { return found("mse", 1.25, 6, few[14-int(n):]...) }, 4, 5},
		"fewSteps":     {func(v float64) bool { return found("mse", v, 6, 0.01, 0.02, 0.05, 0.3, 0.7) }, 0.09, 0.11},
		"apartCount":   {func(n float64) bool { return found("mse", 9.5, n, few...) }, 4, 5},
		// The others are 9 and 11, with an SD of 1.
		"apartSDs":   {func(v float64) bool { return found("mse", v, 5, around(240, 10, 1)...) }, 14.03, 14.07},
		"apartSlack": {func(v float64) bool { return found("mse", v, 5, around(6, 10, 1)...) }, 15.9, 16.1},
		"aloneShare": {func(least float64) bool { return found("accuracy", 0, 2, least, 0.5, 0.8, 0.9, 0.99) },
			0.19, 0.21},
		"aloneShareOfLoss": {func(least float64) bool { return found("mse", 0, 2, least, 0.5, 2, 9, 70) },
			0.00191, 0.00211},
	})
}

// The normal quantiles are 2.054 at 0.02 and 2.807 at 0.02/8.
func TestThresholdsOfChance(t *testing.T) {
	below := func(splits int, cells ...[]float64) bool {
		return studyOf("auc", splits, cells...).Signs(0).BelowChance
	}
	checkEdges(t, map[string]edge{
		"clearlyBelow":          {func(v float64) bool { return below(1, around(20, v, 0.001)) }, 0.461, 0.459},
		"chanceLevel, widestSD": {func(v float64) bool { return below(1, []float64{v}) }, 0.175, 0.17},
		"foldOverlap":           {func(v float64) bool { return below(4, times(4, v)) }, 0.26, 0.255},
		"nearChance":            {func(v float64) bool { return below(1, []float64{0.17}, []float64{v}) }, 0.59, 0.61},
		"uselessCost":           {func(v float64) bool { return below(1, []float64{v}, []float64{0.5}) }, 0.07, 0.065},
	})
}

func TestThresholdsAcrossCells(t *testing.T) {
	mixed := func(name string, fraction float64) func(float64) bool {
		return func(percentage float64) bool {
			s := studyOf(name, 1, []float64{fraction}, []float64{percentage})
			_, _, found := MixedScale([]Scale{s.Signs(0).Scale, s.Signs(1).Scale})
			return found
		}
	}
	checkEdges(t, map[string]edge{
		"percentRatio":       {mixed("accuracy", 0.5), 9.9, 10.1},
		"percentRatioOfLoss": {mixed("error_rate", 0.1), 3.9, 4.1},
		"luckyPicks": {func(n float64) bool {
			a, b := times(4, 0.2, 0.3)[:int(n)], times(4, 0.3, 0.2)[:int(n)]
			return studyOf("mse", 1, times(int(n), 0.2)).Oracle(0, [][]float64{a, b}) != nil
		}, 6, 7},
	})
}

// TestInfluentialFollowsGrubbs pins grubbsLevel.
func TestThresholdsOfShape(t *testing.T) {
	drives := func(x ...float64) bool { _, found := influential(x); return found }
	withSkewness := func(n int) func(float64) bool {
		return func(skewness float64) bool {
			x := around(n, 0, 1)
			for stats.Skewness(x) < skewness {
				x[n-1] += 0.01
			}
			return skewed(x)
		}
	}
	checkEdges(t, map[string]edge{
		// Among 900 others with an SD of 1, it moves the mean by a quarter of a standard error from 7.76.
		"influenceSEs": {func(v float64) bool { return drives(append(around(900, 0, 1), v)...) }, 7.6, 7.9},
		"oneValueSteps": {func(v float64) bool { return drives(append(times(3, 0.033, 0.034, v), 0.067)...) },
			0.034, 0.035},
		"skewSEs":      {withSkewness(50), 0.98, 1.03}, // its standard error is 0.3366
		"skewPerRootN": {withSkewness(400), 1.95, 2.05},
	})
}

// sharing compares replicates of one split each.
func sharing(replicates ...Cases) (kind SharingKind, read int) {
	sets := slices.Repeat([]TestSet{{Cases: "recorded"}}, len(replicates))
	got, found := Study{Starts: evenStarts(len(sets), 1)}.SharedCases(sets, func(split int) Cases {
		read++
		return replicates[split]
	})
	if !found {
		return -1, read
	}
	return got.Kind, read
}

// casesOf numbers n cases. Their outcomes are unrecorded if outcome is nil.
func casesOf(n int, id func(i int) any, outcome func(i int) int) (c Cases) {
	values := make([]float64, n)
	for i := range n {
		if c.IDs = append(c.IDs, fmt.Sprint(id(i))); outcome != nil {
			values[i], c.Outcomes = float64(outcome(i)), []metric.Column{{Name: metric.Truth, Values: values}}
		}
	}
	return c
}

func TestThresholdsOfSharedCases(t *testing.T) {
	number, own := func(i int) any { return i }, func(i int) int { return i }
	is := func(want SharingKind, a, b Cases) bool { kind, _ := sharing(a, b); return kind == want }
	twice := func(want SharingKind, c Cases) bool { return is(want, c, c) }
	checkEdges(t, map[string]edge{
		"leastShared": {func(n float64) bool {
			shift := 100 - int(n)
			return is(SameOutcomes, casesOf(100, number, own),
				casesOf(100, func(i int) any { return i + shift }, func(i int) int { return i + shift }))
		}, 4, 5},
		"mostDiffering": {func(n float64) bool {
			corrected := func(i int) int { return i + 1000*one(i < int(n)) }
			return is(SameOutcomes, casesOf(100, number, own), casesOf(100, number, corrected))
		}, 3, 2},
		"sameLossesZ": {func(n float64) bool { // z is √n
			c := casesOf(int(n), number, nil)
			c.Losses = times(int(n)/2, 0, 1)
			return twice(SharedIDs, c)
		}, 14, 18},
		"rowsPerCase": {func(first float64) bool {
			return twice(RowNumbers, casesOf(10, func(i int) any { return int(first) - i }, nil))
		}, 10_001, 10_000},
		"tables, as prefixes": {func(n float64) bool {
			return twice(RowNumbers, casesOf(12, func(i int) any { return fmt.Sprint(i%int(n), "_", i) }, nil))
		}, 3, 2},
		"tables, as blocks": {func(n float64) bool {
			return twice(FixedPattern, casesOf(60, number, func(i int) int { return i * int(n) / 60 % 2 }))
		}, 5, 4},
		"rowsPerPeriod": {func(n float64) bool {
			return twice(FixedPattern, casesOf(int(n), number, func(i int) int { return i % 7 / 4 }))
		}, 34, 35},
	})
	for cases, want := range map[int]int{2: 32, 12_000: 5, 13_000: 4} { // sampled and enoughCases
		ids := casesOf(cases, number, nil)
		if _, read := sharing(slices.Repeat([]Cases{ids}, 70)...); read != want {
			t.Errorf("%d replicates of %d cases were read, want %d", read, cases, want)
		}
	}
}
