package stats

import (
	"math"
	"slices"
	"testing"
)

func TestInfluential(t *testing.T) {
	for name, c := range map[string]struct {
		x    []float64
		want int // −1 for none
	}{
		"a sentinel":                  {[]float64{-0.03, -0.05, -0.02, -0.04, 2147483647}, 4},
		"a huge sentinel":             {[]float64{-0.03, 1e300, -0.02, -0.04}, 1},
		"a plain outlier":             {[]float64{-0.03, -0.05, 0.4, -0.02, -0.04, -0.03}, 2},
		"beside equal values":         {[]float64{-0.02, -0.02, -0.02, -0.02, 0.5}, 4},
		"tiny values":                 {[]float64{3e-200, 5e-200, 2e-200, 4e-200, 9e-198}, 4},
		"none":                        {[]float64{-0.03, -0.05, -0.02, -0.04}, -1},
		"one more case right":         {[]float64{0, 0, 0, 0, 0, 0, 0, 0.05}, -1},
		"rounding noise":              {[]float64{0.1, 0.1, 0.1, 0.1, 0.1, 0.8 - math.Nextafter(0.7, 0)}, -1},
		"too little to move the mean": {append(slices.Repeat([]float64{-1, 1, 0.001}, 1000), 8), -1},
	} {
		got, found := Influential(c.x)
		if !found {
			got = -1
		}
		if got != c.want {
			t.Errorf("%s: got %d, want %d", name, got, c.want)
		}
	}
}

// For 8 values, the critical G at a two-sided 0.005 is 2.31642, from scipy.stats.t.isf(0.005/16, 6).
func TestInfluentialFollowsGrubbs(t *testing.T) {
	for last := 4.0; last < 12; last += 0.05 {
		x := []float64{-1.3, -0.6, 0.2, 0.200001, 0.5, 0.9, 1.4, last}
		g := (last - Mean(x)) / SD(x)
		if _, found := Influential(x); found != (g > 2.31642) {
			t.Errorf("with G = %v, found is %v", g, found)
		}
	}
}

func TestSkewed(t *testing.T) {
	x := []float64{0.01, 0.02, 0.01, 0.03, 0.02, 0.01, 0.04, 0.02, 0.01, 0.06, 0.15, 0.4}
	agree(t, "scipy.stats.skew(bias=False)", skewness(x, SD(x)), 2.8424922515142748)
	for _, scale := range []float64{1, -1, 1e200, 1e-200} {
		if !Skewed(scaled(x, scale)) {
			t.Errorf("not skewed when scaled by %g", scale)
		}
	}
	if Skewed(x[:9]) || Skewed(append(make([]float64, 19), 0.05)) {
		t.Error("a mild or coarse sample is skewed")
	}
}

func TestRepeatedValue(t *testing.T) {
	others := []float64{0.71, math.NaN(), 0.74, 0.69, math.NaN(), 0.78}
	for name, c := range map[string]struct {
		value  float64
		count  int
		others []float64
		want   bool
	}{
		"imputed":         {0.5, 5, others, true},
		"with the mean":   {0.731247, 5, others, true},
		"a sentinel":      {-999, 6, others[:3], true},
		"four times":      {0.5, 4, others, false},
		"a close second":  {0.5, 8, append([]float64{0.74}, others...), false},
		"a ceiling":       {1, 9, others, false},
		"a constant":      {0.5, 9, nil, false},
		"a coarse metric": {0.8, 9, []float64{0.75, 0.85, 0.9}, false},
	} {
		value, count, found := RepeatedValue(slices.Concat(c.others, slices.Repeat([]float64{c.value}, c.count)))
		if found != c.want || found && (value != c.value || count != c.count) {
			t.Errorf("%s: got %v × %d, %v", name, value, count, found)
		}
	}
}

func TestCommonestMatchesAMap(t *testing.T) {
	r := seeded()
	for range 500 {
		x := draw(5+r.IntN(60), func() float64 { return math.Round(3 * r.NormFloat64()) })
		counts, ordered := map[float64]int{}, []int{0}
		for _, v := range x {
			counts[v]++
		}
		for _, count := range counts {
			ordered = append(ordered, count)
		}
		slices.Sort(ordered)
		slices.Reverse(ordered)
		if value, count, next := commonest(x); counts[value] != count || count != ordered[0] || next != ordered[1] {
			t.Fatalf("%v: got %v × %d, then %d", x, value, count, next)
		}
	}
}

func TestCopies(t *testing.T) {
	gap := math.NaN()
	for name, c := range map[string]struct {
		cells  [][]float64
		splits int
		want   []int
	}{
		"one copy":            {[][]float64{{0.241937, 0.310482, 0.192756, 0.310482}, {0.213504, 0.264871, 0.170293, 0.264871}}, 1, []int{1, 3}},
		"four decimals":       {[][]float64{{0.2419, 0.3104, 0.1927, 0.3104}, {0.2135, 0.2648, 0.1702, 0.2648}}, 1, []int{1, 3}},
		"a seed never set":    {[][]float64{{0.2419372, 0.2419372}, {0.2135046, 0.2135046}}, 1, []int{0, 1}},
		"with the same gap":   {[][]float64{{0.241937, gap, 0.241937, gap}, {0.213504, 0.264871, 0.213504, 0.264871}}, 2, []int{0, 1}},
		"many coarse folds":   {[][]float64{slices.Repeat([]float64{0.71, 0.78, 0.83, 0.66, 0.74}, 2), slices.Repeat([]float64{0.79, 0.77, 0.92, 0.69, 0.86}, 2)}, 5, []int{0, 1}},
		"one cell differs":    {[][]float64{{0.241937, 0.241937}, {0.213504, 0.213505}}, 1, nil},
		"thirtieths":          {[][]float64{{25.0 / 30, 25.0 / 30}, {23.0 / 30, 23.0 / 30}}, 1, nil},
		"rounded percentages": {[][]float64{{83.33333, 83.33333}, {76.66667, 76.66667}}, 1, nil},
		"all fits imputed":    {[][]float64{{0.5, 0.5, 0.5, 0.712345, 0.745678}, {0.5, 0.5, 0.5, 0.734567, 0.791234}}, 1, nil},
		"all fits failed":     {[][]float64{{gap, gap, 0.712345}, {gap, gap, 0.734567}}, 1, nil},
	} {
		a, b, found := Copies(c.cells, evenStarts(len(c.cells[0])/c.splits, c.splits))
		if found != (c.want != nil) || found && !slices.Equal([]int{a, b}, c.want) {
			t.Errorf("%s: got %d, %d, %v", name, a, b, found)
		}
	}
}

func TestCommonCoarseValuesAreNotCopies(t *testing.T) {
	r := seeded()
	for _, s := range scorings {
		if _, _, found := Copies(simulate(r, s.draw, 2, 2000), evenStarts(2000, 1)); found {
			t.Errorf("copies among 2,000 clean replicates of %s", s.name)
		}
	}
}

func TestOracle(t *testing.T) {
	a, b := []float64{0.24, 0.31, 0.19, 0.27}, []float64{0.21, 0.35, 0.17, 0.30}
	least, early := []float64{0.21, 0.31, 0.17, 0.27}, []float64{0.20, 0.33, 0.15, 0.25}
	for name, c := range map[string]struct {
		baseline []float64
		others   [][]float64
		want     bool
	}{
		"the best of two":         {least, [][]float64{a, b}, true},
		"beside a better one":     {least, [][]float64{early, a, b}, true},
		"beside its own twin":     {least, [][]float64{least, a, b}, true},
		"with rounding noise":     {scaled(least, 1+1e-14), [][]float64{a, b}, true},
		"with a gap":              {append(least, 0.2), [][]float64{append(a, math.NaN()), append(b, 0.4)}, true},
		"the best never varies":   {a, [][]float64{a, {0.24, 0.4, 0.3, 0.5}}, false},
		"picked on training data": {[]float64{0.21, 0.31, 0.19, 0.27}, [][]float64{a, b}, false},
		"once on its own":         {[]float64{0.21, 0.31, 0.16, 0.27}, [][]float64{a, b}, false},
		"at a floor":              {make([]float64, 4), [][]float64{{0, 0.13, 0, 0.21}, {0.17, 0, 0.3, 0}}, false},
	} {
		var negated [][]float64
		for _, other := range c.others {
			negated = append(negated, scaled(other, -1))
		}
		if Oracle(c.baseline, c.others, true) != c.want || Oracle(scaled(c.baseline, -1), negated, false) != c.want {
			t.Errorf("%s: want %v", name, c.want)
		}
	}
}
