package stats

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

func draw(n int, next func() float64) []float64 {
	x := make([]float64, n)
	for i := range x {
		x[i] = next()
	}
	return x
}

func scaled(x []float64, by float64) []float64 {
	y := make([]float64, len(x))
	for i, v := range x {
		y[i] = v * by
	}
	return y
}

func undefined(t *testing.T, what string, values ...float64) {
	t.Helper()
	if slices.ContainsFunc(values, func(v float64) bool { return !math.IsNaN(v) }) {
		t.Errorf("%s = %v, want NaN", what, values)
	}
}

func estimators(x []float64) map[string]Estimator {
	return map[string]Estimator{
		"t": PairedT(x), "corrected t": CorrectedT(x, 0.25), "bootstrap": NewBootstrap(x, 199, 1),
	}
}

// mixedSample is continuous, coarse or mostly zeros.
func mixedSample(r *rand.Rand) []float64 {
	step := []float64{1e-9, 0.3, 4}[r.IntN(3)]
	x := draw(2+r.IntN(120), func() float64 { return math.Round((r.ExpFloat64()-0.8)/step) * step })
	return append(x, -2*step, 3*step)
}

func TestMeanIsAccurate(t *testing.T) {
	for want, x := range map[float64][]float64{
		0.1:    slices.Repeat([]float64{0.1}, 3),
		0.7:    slices.Repeat([]float64{0.7}, 1001),
		1:      {1e100, 3, -1e100},
		1e308:  {1e308, 1e308},
		5e-324: {5e-324, 5e-324},
	} {
		if got := Mean(x); got != want {
			t.Errorf("mean = %v, want %v", got, want)
		}
	}
}

func TestTooLittleIsUndefined(t *testing.T) {
	undefined(t, "summary of nothing", Mean(nil), SD(nil), SD([]float64{1}), Median(nil),
		SignedRank(nil, nil).Pseudomedian)
	undefined(t, "bad quantile", Quantile([]float64{1}, 1.5), Quantile([]float64{1}, math.NaN()),
		Median([]float64{1, math.NaN(), 2}))
	undefined(t, "signed rank of zeros", SignedRank([]float64{0, 0}, nil).PValue)
	for _, x := range [][]float64{nil, {1}, {0, 0}, {0.1, 0.1, 0.1}, {1e300, 1e300}} {
		for name, e := range estimators(x) {
			low, high := e.Interval(0.95)
			undefined(t, name, low, high, e.PValue(), e.PBelow(1), e.PAbove(1))
		}
	}
	for _, x := range [][][]float64{nil, {{1, 2}}, {{}, {}}, {{1}, {1}}, {{1.5, 1.5}, {1.5, 1.5}}} {
		undefined(t, "omnibus test", Friedman(x).Statistic, Friedman(x).PValue, RepeatedMeasures(x).PValue)
	}
}

func TestAwkwardValuesAreSafe(t *testing.T) {
	awkward := []float64{0, 1, -1, 0.1, 0.5, 5e-324, 1e-300, -1e-200, 1e200, 4e300, -4e300, math.NaN(), math.Inf(1)}
	r := seeded()
	for range 3000 {
		pool := draw(1+r.IntN(4), func() float64 { return awkward[r.IntN(len(awkward))] })
		n := r.IntN(9)
		next := func() []float64 { return draw(n, func() float64 { return pool[r.IntN(len(pool))] }) }
		x, y, z := next(), next(), next()
		before := slices.Clone(x)

		p := []float64{SignedRank(x, nil).PValue, RepeatedMeasures([][]float64{x, y, z}).PValue}
		p = append(p, Friedman([][]float64{Ranks(x, nil), Ranks(y, nil)}).PValue)
		for _, e := range estimators(x) {
			e.Interval(0.95)
			p = append(p, e.PValue(), e.PBelow(1e-200), e.PAbove(1e200))
		}
		if slices.ContainsFunc(Holm(p), func(v float64) bool { return v < 0 || v > 1 }) {
			t.Fatalf("p-values %v for %v", p, x)
		}
		ReplicatesNeeded(pool[0], SD(x), 0.05, 0.8)
		if slices.Compare(x, before) != 0 {
			t.Fatalf("%v was changed to %v", before, x)
		}
	}
}

func TestNegationIsExact(t *testing.T) {
	r := seeded()
	for range 100 {
		x := mixedSample(r)
		negated := scaled(x, -1)
		a, b := SignedRank(x, nil), SignedRank(negated, nil)
		if Mean(x) != -Mean(negated) || SD(x) != SD(negated) || Median(x) != -Median(negated) ||
			a.PValue != b.PValue || a.Pseudomedian != -b.Pseudomedian {
			t.Fatalf("summaries of %v do not mirror", x)
		}
		mirrors := estimators(negated)
		for name, e := range estimators(x) {
			low, high := e.Interval(0.9)
			mirror := mirrors[name]
			mirrorLow, mirrorHigh := mirror.Interval(0.9)
			if low != -mirrorHigh || high != -mirrorLow || e.PValue() != mirror.PValue() ||
				e.PBelow(0.1) != mirror.PAbove(-0.1) {
				t.Fatalf("%s of %v does not mirror", name, x)
			}
		}
	}
}

func TestRanksIgnoreOrder(t *testing.T) {
	r := seeded()
	for range 300 {
		values := draw(12, func() float64 { return float64(r.IntN(9)) })
		tolerances := draw(12, func() float64 { return 0.7 * r.Float64() })
		want := Ranks(values, tolerances)
		r.Shuffle(len(values), func(i, j int) {
			for _, x := range [][]float64{values, tolerances, want} {
				x[i], x[j] = x[j], x[i]
			}
		})
		if got := Ranks(values, tolerances); !slices.Equal(got, want) || Mean(got) != 6.5 {
			t.Fatalf("ranks of %v ± %v = %v, want %v", values, tolerances, got, want)
		}
	}
}

func TestPseudomedianIsTheMedianOfAllPairs(t *testing.T) {
	r := seeded()
	for range 60 {
		x := mixedSample(r)
		var means []float64
		for i, a := range x {
			for _, b := range x[i:] {
				means = append(means, (a+b)/2)
			}
		}
		if got := pseudomedian(x); got != Median(means) {
			t.Fatalf("pseudomedian = %v, want %v", got, Median(means))
		}
	}
}
