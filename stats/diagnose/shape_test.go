package diagnose

import (
	"math"
	"slices"
	"testing"

	"ceteris/stats"
)

func influential(x []float64) (int, bool) { return Influential(x, stats.Mean(x), stats.SD(x)) }

func skewed(x []float64) bool { return Skewed(x, stats.Mean(x), stats.SD(x)) }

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
		got, found := influential(c.x)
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
		g := (last - stats.Mean(x)) / stats.SD(x)
		if _, found := influential(x); found != (g > 2.31642) {
			t.Errorf("with G = %v, found is %v", g, found)
		}
	}
}

func TestSkewed(t *testing.T) {
	x := []float64{0.01, 0.02, 0.01, 0.03, 0.02, 0.01, 0.04, 0.02, 0.01, 0.06, 0.15, 0.4}
	if got := stats.Skewness(x); math.Abs(got-2.8424922515142748) > 1e-12 { // scipy.stats.skew(bias=False)
		t.Errorf("the skewness is %v", got)
	}
	for _, scale := range []float64{1, -1, 1e200, 1e-200} {
		if !skewed(scaled(x, scale)) {
			t.Errorf("not skewed when scaled by %g", scale)
		}
	}
	if skewed(x[:9]) || skewed(append(make([]float64, 19), 0.05)) {
		t.Error("a mild or coarse sample is skewed")
	}
}
