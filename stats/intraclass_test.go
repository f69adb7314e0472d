package stats

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestIntraclassIsTheAnalysisOfVarianceOnRanks(t *testing.T) {
	// R: anova(lm(rank(x) ~ factor(g))) gives the F below, and n₀ is 1.95.
	x, group := []float64{1, 3, 2, 5, 4, 70, 9, 8, 100, 6, math.NaN()}, []int{0, 0, 1, 1, 1, 2, 2, 3, 3, 4, 4}
	const f, p = 7.58928571429, 0.02366219119
	correlation, got := Intraclass([][]float64{x}, group)
	if math.Abs(got-p) > 1e-7 || math.Abs(correlation-(f-1)/(f+0.95)) > 1e-7 {
		t.Errorf("got %v and p = %v", correlation, got)
	}
}

func TestIntraclassSeldomFindsGroupsInNoise(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for name, draw := range map[string]func() float64{
		"heavy tails": func() float64 { return random.NormFloat64() / random.NormFloat64() },
		"coarse":      func() float64 { return float64(random.IntN(3)) },
	} {
		found := 0
		for range 2000 {
			x, group := make([]float64, 14), make([]int, 14)
			for i := range x {
				x[i], group[i] = draw(), random.IntN(14)
			}
			if _, p := Intraclass([][]float64{x}, group); p < 0.01 {
				found++
			}
		}
		if found > 30 {
			t.Errorf("%s: p < 0.01 in %d of 2,000", name, found)
		}
	}
}
