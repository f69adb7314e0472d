package stats

import (
	"math"
	"testing"
)

// The expected values in this file are from R 4.5.3 and SciPy 1.18.1, to eight digits.

func toEightDigits(t *testing.T, what string, got, want float64) {
	t.Helper()
	within(t, 5e-8, what, got, want)
}

func paired(scores, baseline []float64) (differences, tolerances []float64) {
	for i, score := range scores {
		differences = append(differences, score-baseline[i])
		tolerances = append(tolerances, RelativeTolerance*(math.Abs(score)+math.Abs(baseline[i])))
	}
	return differences, tolerances
}

func TestPairedT(t *testing.T) {
	x, _ := paired([]float64{0.21, 0.26, 0.17, 0.23}, []float64{0.24, 0.31, 0.19, 0.27})
	test := PairedT(x)
	low, high := test.Interval(0.95)
	toEightDigits(t, "sd", SD(x), 0.012909944)
	toEightDigits(t, "statistic", test.Statistic(), -5.4221767)
	toEightDigits(t, "p", test.PValue(), 0.012307552)
	toEightDigits(t, "low", low, -0.055542603)
	toEightDigits(t, "high", high, -0.014457397)
}

func TestMargin(t *testing.T) {
	x, _ := paired([]float64{0.204, 0.222, 0.190, 0.221, 0.203}, []float64{0.200, 0.210, 0.190, 0.205, 0.195})
	test := PairedT(x)
	low, high := test.Interval(0.9)
	toEightDigits(t, "low", low, 0.0019702267)
	toEightDigits(t, "high", high, 0.014029773)
	toEightDigits(t, "p below 0.015", test.PBelow(0.015), 0.034293553)
	toEightDigits(t, "p below 0.01", test.PBelow(0.01), 0.25925926)
	for room, want := range map[float64]int{0.015 - test.Mean: 7, 0: 0, -1: 0, 1e-12: 0, 1e300: 2} {
		if got := ReplicatesNeeded(room, SD(x), 0.05, 0.8); got != want {
			t.Errorf("with room %g, %d replicates are needed, want %d", room, got, want)
		}
	}
}

func TestFriedmanWithATie(t *testing.T) {
	var ranks [][]float64
	for _, row := range [][]float64{{0.70, 0.74, 0.80}, {0.72, 0.72, 0.79}, {0.68, 0.73, 0.71}, {0.75, 0.78, 0.82}} {
		ranks = append(ranks, Ranks(row, nil))
	}
	toEightDigits(t, "statistic", Friedman(ranks).Statistic, 5.7333333)
	toEightDigits(t, "p", Friedman(ranks).PValue, 0.056888238)
}

func TestRoundingNoiseIsNotSpread(t *testing.T) {
	x, tolerances := paired([]float64{0.2, 0.6, 0.8, 0.3}, []float64{0.3, 0.7, 0.9, 0.4})
	if !Constant(x, tolerances) || Constant(x, nil) {
		t.Errorf("%v should be constant with its tolerances, and only with them", x)
	}
	undefined(t, "F of a constant shift", RepeatedMeasures([][]float64{{0.2, 0.3, 0.5}, {0.6, 0.7, 0.9}}).PValue)
}

func TestSignedRankTiesWithinTolerance(t *testing.T) {
	got := SignedRank(paired([]float64{0.3, 0.7, 0.3, 0.7, 0.3, 0.4}, []float64{0.2, 0.8, 0.4, 0.9, 0.5, 0.7}))
	if got.V != 2 || got.PValue != 0.125 || !got.Exact {
		t.Errorf("got %+v, want V 2 and an exact p of 0.125", got)
	}
}

func TestZeros(t *testing.T) {
	baseline := []float64{0.3, 0.3, 0.3, 0.3, 0.3, 0.3, 0.3, 0.3, 0.3}
	scores := []float64{0.3, 0.3, 0.3, 0.31, 0.28, 0.27, 0.34, 0.25, 0.24}
	scores[0] = math.Nextafter(0.3, 1)
	x, tolerances := paired(scores, baseline)
	if got := SignedRank(x, tolerances); got.V != 5 || got.PValue != 0.3125 {
		t.Errorf("got %+v, want V 5 and p 0.3125", got)
	}
	toEightDigits(t, "t's p", PairedT(x).PValue(), 0.27278639)
}
