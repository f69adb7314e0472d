package metric

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"ceteris/stats"
)

// drawn returns a sample that the metric accepts, with ties if levels is small. A clusters of 0 is none.
func drawn(r *rand.Rand, name string, n, levels, classes, clusters int) Sample {
	var s Sample
	add := func(name string, value func(i int) float64) []float64 {
		values := make([]float64, n)
		for i := range values {
			values[i] = value(i)
		}
		s.Columns = append(s.Columns, Column{Name: name, Values: values})
		return values
	}
	level := func(int) float64 { return float64(r.IntN(levels+1)) / float64(levels) }
	add(Loss, level)
	add(Time, func(i int) float64 { return 4 * level(i) })
	add(Event, func(int) float64 { return float64(min(r.IntN(3), 1)) })
	survival := slices.Repeat([]float64{1}, n)
	for _, t := range []float64{0.5, 1, 3} {
		survival = add(SurvivalColumn(t), func(i int) float64 { return survival[i] * level(i) })
	}
	if m, _ := definitionOf(name); m.reads&ofClasses == 0 || name == "f1" {
		classes = 2
	}
	add(Truth, func(int) float64 { return float64(r.IntN(classes)) })
	if classes == 2 {
		add(Prediction, level)
	}
	for k, left := 0, slices.Repeat([]float64{1}, n); classes > 2 && k < classes; k++ {
		add(fmt.Sprint(ClassPrefix, k), func(i int) float64 {
			p := left[i] * max(level(i), float64(oneIf(k == classes-1)))
			left[i] -= p
			return p
		})
	}
	if clusters > 0 {
		add(Cluster, func(int) float64 { return float64(r.IntN(1 + r.IntN(clusters))) }) // of uneven sizes
	}
	return s
}

func everyMetric() []string {
	names, _ := WithHorizons(Computable(), []float64{2, 10})
	return names
}

// byBruteForce computes the metric afresh without each unit.
func byBruteForce(t *testing.T, name string, s Sample, d Deletions) []float64 {
	t.Helper()
	u := eachCase(d.Cases)
	if d.Clusters != nil {
		u = units{d.Clusters, len(d.Changes)}
	}
	changes := make([]float64, u.count)
	for unit := range changes {
		value, err := Compute(name, s.without(u, int32(unit)))
		if err != nil {
			t.Fatal(err)
		}
		changes[unit] = value - d.Value
	}
	return changes
}

func TestDeletionsAgreeWithBruteForce(t *testing.T) {
	for _, name := range everyMetric() {
		t.Run(name, func(t *testing.T) {
			r, compared := rand.New(rand.NewPCG(1, 2)), 0
			for range 400 {
				n := 1 + r.IntN(1+r.IntN(60))
				levels, classes := []int{2, 4, 8, 1000}[r.IntN(4)], []int{2, 2, 3, 11}[r.IntN(4)]
				s := drawn(r, name, n, levels, classes, r.IntN(2)*r.IntN(n))
				before := fmt.Sprint(s)
				d, err := DeleteEach(name, s)
				if err != nil || fmt.Sprint(s) != before {
					t.Fatalf("%s became %v, with the error %v", before, s, err)
				}
				expect(t, name, s, d.Value, 0)
				for unit, want := range byBruteForce(t, name, s, d) {
					// A root magnifies the rounding of a sum that cancels to 0.
					tolerance := []float64{1e-10, 1e-7}[oneIf(name == "rmse" && want == -d.Value)]
					if got := d.Changes[unit]; math.IsNaN(got) != math.IsNaN(want) || math.Abs(got-want) > tolerance {
						t.Fatalf("without unit %d of %v: %v, want %v", unit, s, got, want)
					}
					compared += oneIf(!math.IsNaN(want))
				}
			}
			if compared < 1000 {
				t.Errorf("only %d deletions were defined", compared)
			}
		})
	}
}

func TestManyClustersUnderCensoringComeCloseToBruteForce(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, name := range []string{"uno_c@3", "ibrier"} {
		for _, size := range [][2]int{{2000, 700}, {40000, 30}} {
			s := drawn(r, name, size[0], 40, 2, size[1])
			d, err := DeleteEach(name, s)
			if err != nil || d.Cases*len(d.Changes) <= recomputeUpTo {
				t.Fatalf("%s: %d cases and %d clusters, with the error %v", name, d.Cases, len(d.Changes), err)
			}
			got, want := stats.SD(d.Changes), stats.SD(byBruteForce(t, name, s, d))
			if t.Logf("%s %v: %.2g", name, size, got/want-1); !(math.Abs(got/want-1) < 0.005) {
				t.Errorf("%s on %v: the changes have the SD %v, want %v", name, size, got, want)
			}
		}
	}
}

func TestUnitsAndCounts(t *testing.T) {
	const (
		three    = "truth a a a b b c; prediction a a b b c c"
		followed = "time 1 2 3 4; event 1 0 1 1; prediction 4 3 2 1; survival_1 1 1 1 1; survival_2 0 0 0 0"
	)
	for _, c := range []struct {
		metric, columns string
		clusters        []int32
		events, rarer   int
	}{
		{"loss", "loss 1 2 3 4; cluster z b z a", []int32{0, 1, 0, 2}, -1, -1},
		{"loss", "loss 1 2 3; cluster 7 5 6", nil, -1, -1},
		{"accuracy", three, nil, -1, 3},
		{"f1_macro", three, nil, -1, 1},
		{"brier", "truth 1 1; prediction 0.5 0.5", nil, -1, 0},
		{"cindex", followed, nil, 3, -1},
		{"uno_c@3", followed, nil, 2, -1},
		{"ibrier", followed, nil, 1, -1},
	} {
		d, err := DeleteEach(c.metric, sample(c.columns))
		if err != nil || !slices.Equal(d.Clusters, c.clusters) || d.Events != c.events || d.OfRarerClass != c.rarer {
			t.Errorf("%s of %s: %+v, %v", c.metric, c.columns, d, err)
		}
	}
	if _, err := DeleteEach("loss", sample("loss 1 2; cluster a NA")); err == nil {
		t.Error("a case with no cluster was accepted")
	}
}

func TestAscendingAgreesWithSorting(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{0, 1, 7, 1023, 1024, 5000} {
		values := make([]float64, n)
		for i := range values {
			lastBits := 1 + float64(r.IntN(3*n))*0x1p-52
			values[i] = []float64{r.NormFloat64(), lastBits, -lastBits, 0, math.Copysign(0, -1), 1e300}[r.IntN(6)]
		}
		distinct := slices.Compact(slices.Sorted(slices.Values(values)))
		ties := ascending(values)
		for i, k := range ties.index() {
			if ties.count() != len(distinct) || values[i] != distinct[k] {
				t.Fatalf("of %d values, %v is in group %d of %d", n, values[i], k, ties.count())
			}
		}
	}
}

func BenchmarkDeleteEach(b *testing.B) {
	for _, name := range []string{"brier", "mcc", "auc", "average_precision", "cindex", "uno_c@2", "ibrier"} {
		for _, clusters := range []int{0, 30, 1000, 300_000} {
			b.Run(fmt.Sprintf("%s/%d clusters", name, clusters), func(b *testing.B) {
				s := drawn(rand.New(rand.NewPCG(1, 2)), name, 1_000_000, 1<<30, 2, clusters)
				for b.Loop() {
					if _, err := DeleteEach(name, s); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
