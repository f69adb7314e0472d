package diagnose

import (
	"cmp"
	"math"
	"slices"
	"testing"

	"ceteris/stats/metric"
)

var gap = math.NaN()

func studyOf(name string, splits int, cells ...[]float64) Study {
	return Study{Cells: cells, Starts: evenStarts(len(cells[0])/splits, splits), Metric: traitsOf(name)}
}

// traitsOf gives an unknown metric the direction that its user would declare.
func traitsOf(name string) metric.Traits {
	traits := metric.TraitsOf(name)
	traits.Better = cmp.Or(traits.Better, map[string]metric.Direction{"mistakes": metric.Lower}[name], metric.Higher)
	return traits
}

func times(count int, values ...float64) []float64 { return slices.Repeat(values, count) }

func scaled(x []float64, by float64) []float64 {
	y := make([]float64, len(x))
	for i, v := range x {
		y[i] = v * by
	}
	return y
}

func TestDenominatorIsTheLeast(t *testing.T) {
	r := seeded()
	for range 2000 {
		x := written{value: 3 * r.Float64(), within: math.Pow10(-2-r.IntN(4)) / 2}
		q := 1.0
		for math.Abs(x.value*q-math.Round(x.value*q)) > x.within*q {
			q++
		}
		if got := x.denominator(); got != q {
			t.Fatalf("%+v: got %v, want %v", x, got, q)
		}
	}
}

func TestDigits(t *testing.T) {
	for v, want := range map[float64]int{0.3: 1, -0.241: 3, 1234.5: 5, 0.0012: 2, 0.18999999999999995: 2, math.Pi: 14} {
		if got := read(v).digits; got != want {
			t.Errorf("%v has %d digits, want %d", v, got, want)
		}
	}
}

func TestTallyMatchesAMap(t *testing.T) {
	r := seeded()
	for range 300 {
		x, counts := draw(r.IntN(60), func() float64 { return math.Round(3 * r.NormFloat64()) }), map[float64]int32{}
		tally := newTally(len(x))
		for i, v := range x {
			tally.keys[i] = mix(0, v)
			counts[v]++
		}
		groups := tally.grouped()
		wrong := func(g group) bool {
			return g.count != counts[x[g.first]] || int(g.first) != slices.Index(x, x[g.first])
		}
		if len(groups) != len(counts) || slices.ContainsFunc(groups, wrong) {
			t.Fatalf("%v: got %v", x, groups)
		}
	}
}

// brief is the first pair of equal replicates, and how many repeat another.
func brief(c Copy) [3]int {
	if c.Pairs == nil {
		return [3]int{}
	}
	return [3]int{c.Pairs[0][0], c.Pairs[0][1], c.Count}
}

func TestConstantCells(t *testing.T) {
	fine := []float64{0.7587, 0.7834, 0.7628, 0.8304, 0.7577, 0.8098, 0.7903, 0.7251, 0.7821, 0.8113}
	for _, c := range []struct {
		metric string
		value  float64
		copied bool
	}{
		{"mse", 0.2431877, true}, {"mse", 0.2437, true}, {"mse", 0.243, true}, {"rmse", 14.25, true},
		{"auc", 0.7587, true}, {"accuracy", 0.8137, true}, {"accuracy", 81.37, true}, {"score", 0.7587, true},
		{"auc", 0.5, false}, {"mse", 0.25, false}, {"mse", 0, false}, {"mse", 0.21, false}, {"mse", 2.0 / 9, false},
		{"score", 1.0 / 3, false}, {"score", 0.3333, false}, {"score", 0.6931, false}, {"score", math.Log(10), false},
		{"accuracy", 0.625, false}, {"accuracy", 66.67, false}, {"accuracy", 357.0 / 569, false},
		{"f1", float64(float32(7.0 / 13)), false}, {"size", 1234, false}, {"mse", gap, false},
		{"log_loss", 1.0986, false}, {"log_loss", 0.6108643, false}, {"neg_log_loss", -math.Ln2, false},
		{"brier", 0.2275, false}, {"rmse", math.Sqrt(0.21), false},
	} {
		found := studyOf(c.metric, 1, times(len(fine), c.value), fine).Signs(0).Copy
		if copied := found.Count > 0; copied != c.copied || copied && brief(found) != [3]int{0, 1, 9} {
			t.Errorf("%s of %v: got %+v, %v", c.metric, c.value, found, copied)
		}
	}
	if studyOf("accuracy", 5, times(10, 13.0/21, 13.0/21, 0.6, 0.6, 0.65)).Signs(0).Copy.Count > 0 {
		t.Error("the majority class on stratified folds is a copy")
	}
}

func TestCopiedThroughout(t *testing.T) {
	for name, c := range map[string]struct {
		splits int
		a, b   []float64
		want   [3]int
	}{
		"one copy": {1, []float64{0.24193718, 0.31048263, 0.19275604, 0.31048263},
			[]float64{0.21350492, 0.26487157, 0.17029331, 0.26487157}, [3]int{1, 3, 1}},
		"a seed never set":  {1, times(2, 0.2419372), times(2, 0.2135046), [3]int{0, 1, 1}},
		"two decimals":      {1, times(20, 0.81), times(20, 0.87), [3]int{0, 1, 19}},
		"with the same gap": {2, times(2, 0.241937, gap), times(2, 0.213504, 0.264871), [3]int{0, 1, 1}},
		"many coarse folds": {5, times(2, 0.71, 0.78, 0.83, 0.66, 0.74),
			times(2, 0.79, 0.77, 0.92, 0.69, 0.86), [3]int{0, 1, 1}},
		"one cell differs":    {1, times(2, 0.241937), []float64{0.213504, 0.213505}, [3]int{}},
		"thirtieths":          {1, times(2, 25.0/30), times(2, 23.0/30), [3]int{}},
		"rounded percentages": {1, times(2, 83.33333), times(2, 76.66667), [3]int{}},
		"all fits imputed": {1, []float64{0.5, 0.5, 0.5, 0.712345, 0.745678},
			[]float64{0.5, 0.5, 0.5, 0.734567, 0.791234}, [3]int{}},
		"all fits failed": {1, []float64{gap, gap, 0.712345}, []float64{gap, gap, 0.734567}, [3]int{}},
	} {
		if got := studyOf("mse", c.splits, c.a, c.b).CopiedThroughout(); brief(got) != c.want {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestRepeated(t *testing.T) {
	others := []float64{0.712, gap, 0.745, 0.691, gap, 0.783, 0.727, 0.764}
	const none, caveat, doubt = 0, 1, 2
	for _, c := range []struct {
		metric string
		repeat Repeat
		others []float64
		want   int
	}{
		{"auc", Repeat{0, 2, false}, others, doubt},
		{"auc", Repeat{0, 1, false}, others, none},
		{"auc", Repeat{0.5, 5, true}, others, caveat},
		{"auc", Repeat{50, 5, true}, scaled(others, 100), caveat},
		{"auc", Repeat{0.5, 2, true}, others, none},
		{"auc", Repeat{0, 3, false}, append(times(9, 0.5), times(9, others...)...), doubt},
		{"f1", Repeat{0, 5, true}, others, caveat},
		{"mcc", Repeat{0, 3, true}, others, caveat},
		{"log_loss", Repeat{1.099, 6, true}, others, caveat},
		{"mse", Repeat{0.5, 5, false}, others, doubt},
		{"mse", Repeat{0.731247, 6, false}, others, doubt},
		{"mse", Repeat{-999, 2, false}, others, doubt},
		{"mse", Repeat{0.5, 9, false}, nil, none},
		{"accuracy", Repeat{0, 3, false}, []float64{1.0 / 3, 0.5, 2.0 / 3, 0.81, 0.87, 0.93, 1}, none},
		{"accuracy", Repeat{1, 9, false}, []float64{0.95, 0.9, 0.95, 0.85}, none},
		{"accuracy", Repeat{1, 30, false}, times(35, 0.9, 10.0/11), none},
		{"accuracy", Repeat{0.65, 10, false}, []float64{0.55, 0.55, 0.6, 0.6, 0.7, 0.75, 0.85}, none},
		{"accuracy", Repeat{0.8, 9, false}, []float64{0.75, 0.85, 0.9}, none},
	} {
		got := studyOf(c.metric, 1, slices.Concat(c.others, times(c.repeat.Count, c.repeat.Value))).Signs(0).Repeat
		if found := got.Count > 0; found != (c.want != none) || found && got != c.repeat {
			t.Errorf("%s, %+v: got %+v, %v", c.metric, c.repeat, got, found)
		}
	}

	perfect := slices.Concat(times(3, 1), times(3, others...))
	easy := slices.Concat(times(3, 0.99), times(3, others...))
	if studyOf("auc", 1, perfect, times(27, 0.7)).Signs(0).Repeat.Count == 0 {
		t.Error("perfect scores far from all others pass")
	}
	if studyOf("auc", 1, perfect, easy).Signs(0).Repeat.Count > 0 {
		t.Error("data sets that are easy for every model are doubted")
	}
}

func TestBelowChance(t *testing.T) {
	low := []float64{0.29, 0.31, 0.27, gap, 0.3, 0.24}
	for name, c := range map[string]struct {
		metric string
		scores []float64
		want   bool
	}{
		"reversed":       {"cindex", low, true},
		"in percent":     {"roc_auc", scaled(low, 100), true},
		"another metric": {"accuracy", low, false},
		"a PR curve":     {"pr_auc", low, false},
		"useless":        {"auc", times(50, 0.46, 0.47, 0.49), false},
		"imputed zeros":  {"auc", times(50, 0, 0.8), false},
		"one score":      {"auc", []float64{0.3}, false},
		"widely spread":  {"auc", times(3, 0.02, 0.15, 0.24, 0.35, 0.47, 0.74), true},
	} {
		if found := studyOf(c.metric, 1, c.scores).Signs(0).BelowChance; found != c.want {
			t.Errorf("%s: got %v", name, found)
		}
	}
}

func TestBelowChanceOnOneTestSet(t *testing.T) {
	for cases, want := range map[int]bool{40: false, 200: true} {
		classes := []metric.Column{{Name: metric.Truth, Values: times(cases/2, 0, 1)}}
		survival := []metric.Column{{Name: metric.Time, Values: times(cases, 3)},
			{Name: metric.Event, Values: classes[0].Values}}
		for _, outcomes := range [][]metric.Column{classes, survival} {
			s := studyOf("auc", 3, []float64{0.33, 0.32, 0.33})
			s.Outcomes = outcomes
			if found := s.Signs(0).BelowChance; found != want {
				t.Errorf("on %d cases with %d columns: got %v", cases, len(outcomes), found)
			}
		}
	}
}

func TestMixedScale(t *testing.T) {
	for name, c := range map[string]struct {
		metric string
		a, b   []float64
		want   []int
	}{
		"percentages first":  {"accuracy", []float64{73.7, 100}, []float64{0.71, 1}, []int{1, 0}},
		"within a cell":      {"auc", []float64{0.71, 0.69}, []float64{0.71, 73.7}, []int{1, 1}},
		"an agreement":       {"kappa", []float64{-0.02, 0.31}, []float64{-3, 41}, []int{0, 1}},
		"unbounded":          {"mse", []float64{0.71, 0.69}, []float64{73.7, 69.8}, nil},
		"small percentages":  {"error_rate", []float64{0.4, 0.8}, []float64{3.1, 6.2}, nil},
		"a degenerate model": {"f1", []float64{0, 0}, []float64{73.7, 69.8}, nil},
		"one in a hundred":   {"accuracy", []float64{0.9, 1.1}, []float64{73.7, 69.8}, nil},
	} {
		s := studyOf(c.metric, 1, c.a, c.b)
		f, p, found := MixedScale([]Scale{s.Signs(0).Scale, s.Signs(1).Scale})
		if found != (c.want != nil) || found && !slices.Equal([]int{f, p}, c.want) {
			t.Errorf("%s: got %d, %d, %v", name, f, p, found)
		}
	}
}

func TestOracle(t *testing.T) {
	a, b := times(2, 0.24, 0.31, 0.19, 0.27), times(2, 0.21, 0.35, 0.17, 0.30)
	least, early := times(2, 0.21, 0.31, 0.17, 0.27), times(2, 0.20, 0.33, 0.15, 0.25)
	for name, c := range map[string]struct {
		baseline []float64
		rivals   [][]float64
		want     bool
	}{
		"the best of two":         {least, [][]float64{a, b}, true},
		"beside a better one":     {least, [][]float64{early, a, b}, true},
		"beside its own twin":     {least, [][]float64{least, a, b}, true},
		"with rounding noise":     {scaled(least, 1+1e-14), [][]float64{a, b}, true},
		"with a gap":              {append(least, 0.2), [][]float64{append(a, gap), append(b, 0.4)}, true},
		"the best never varies":   {a, [][]float64{a, times(2, 0.24, 0.4, 0.3, 0.5)}, false},
		"picked on training data": {times(2, 0.21, 0.31, 0.19, 0.27), [][]float64{a, b}, false},
		"once on its own":         {times(2, 0.21, 0.31, 0.16, 0.27), [][]float64{a, b}, false},
		"at a floor":              {times(4, 0), [][]float64{{0, 0.13, 0, 0.21}, {0.17, 0, 0.3, 0}}, false},
	} {
		var negated [][]float64
		for _, rival := range c.rivals {
			negated = append(negated, scaled(rival, -1))
		}
		var want []int
		if c.want {
			want = []int{len(c.rivals) - 2, len(c.rivals) - 1}
		}
		if !slices.Equal(studyOf("mse", 1, c.baseline).Oracle(0, c.rivals), want) ||
			!slices.Equal(studyOf("neg_mean_squared_error", 1, scaled(c.baseline, -1)).Oracle(0, negated), want) {
			t.Errorf("%s: want %v", name, want)
		}
	}
}

func TestAwkwardValuesAreSafe(t *testing.T) {
	awkward := []float64{0, math.Copysign(0, -1), 1, 100, -1, 0.5, 0.2431877, 5e-324, 1e-300,
		math.MaxFloat64, -1e300, gap}
	r := seeded()
	for range 3000 {
		kinds := draw(1+r.IntN(3), func() float64 { return awkward[r.IntN(len(awkward))] })
		splits, cells := 1+r.IntN(3), make([][]float64, 3)
		n := splits * r.IntN(12)
		for i := range cells {
			cells[i] = draw(n, func() float64 { return kinds[r.IntN(len(kinds))] })
		}
		before := slices.Concat(cells...)
		studyOf([]string{"mse", "auc", "f1", "score"}[r.IntN(4)], splits, cells...).doubts()
		influential(cells[0])
		skewed(cells[0])
		if slices.Compare(before, slices.Concat(cells...)) != 0 {
			t.Fatalf("%v was changed", before)
		}
	}
}

func BenchmarkCleanCell(b *testing.B) {
	for name, c := range map[string]struct {
		design   design
		decimals int
	}{
		"1000 fine": {design{200, 5, 2}, unrounded}, "1000 rounded": {design{1000, 1, 2}, 3},
		"50 fine": {design{50, 1, 2}, unrounded}, "50 rounded": {design{50, 1, 2}, 3},
		"50 coarse": {design{50, 1, 2}, 2}, "50000 rounded": {design{50_000, 1, 2}, 6},
	} {
		s := scores{metric: "auc", draw: normal(0.7, 0.03)}.simulate(seeded(), c.design).roundedTo(c.decimals)
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				s.Signs(0)
			}
		})
	}
}
