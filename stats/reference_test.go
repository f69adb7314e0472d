package stats

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"testing"
)

// reference is what testdata/reference.R got from R.
type reference struct {
	Samples []struct {
		Name                                         string
		X, Quantiles, Ranks, Interval95, Interval999 []float64
		Mean, SD, Median, Statistic, PValue          float64
		Bound, PBelow, PAbove, CorrectedP            float64
		V, SignedRankP, Pseudomedian                 float64
	}
	Layouts []struct {
		X                                   [][]float64
		Friedman, FriedmanP, F, Epsilon, FP float64
	}
	Holm            []struct{ P, Adjusted []float64 }
	Tails, Critical []struct{ T, DF, P float64 }
	Power           []struct {
		Room, Alpha, Power float64
		N                  int
	}
}

func readReference(t *testing.T) reference {
	t.Helper()
	data, err := os.ReadFile("testdata/reference.json")
	if err != nil {
		t.Fatal(err)
	}
	var r reference
	if err := json.Unmarshal(data, &r); err != nil {
		t.Fatal(err)
	}
	return r
}

func within(t *testing.T, relative float64, what string, got, want float64) {
	t.Helper()
	if got != want && !(math.Abs(got-want) <= relative*math.Abs(want)) {
		t.Errorf("%s = %.15g, want %.15g", what, got, want)
	}
}

func agree(t *testing.T, what string, got, want float64) {
	t.Helper()
	within(t, 1e-9, what, got, want)
}

func TestSamplesAgreeWithR(t *testing.T) {
	for _, s := range readReference(t).Samples {
		// Far from 1, squares overflow or vanish. A power of two changes no digit.
		for _, scale := range []float64{1, 0x1p-665, 0x1p665, 0x1p985} {
			t.Run(fmt.Sprintf("%s times %.0e", s.Name, scale), func(t *testing.T) {
				x := scaled(s.X, scale)
				agree(t, "mean", Mean(x), s.Mean*scale)
				agree(t, "sd", SD(x), s.SD*scale)
				agree(t, "median", Median(x), s.Median*scale)
				for i, p := range []float64{0, 0.1, 0.75, 1} {
					agree(t, "quantile", Quantile(x, p), s.Quantiles[i]*scale)
				}
				for i, want := range s.Ranks {
					agree(t, "rank", Ranks(x, nil)[i], want)
				}

				paired := PairedT(x)
				agree(t, "t.test statistic", paired.Statistic(), s.Statistic)
				agree(t, "t.test p", paired.PValue(), s.PValue)
				agree(t, "t.test p, less", paired.PBelow(s.Bound*scale), s.PBelow)
				agree(t, "t.test p, greater", paired.PAbove(s.Bound*scale), s.PAbove)
				for confidence, want := range map[float64][]float64{0.95: s.Interval95, 0.999: s.Interval999} {
					low, high := paired.Interval(confidence)
					agree(t, "t.test low", low, want[0]*scale)
					agree(t, "t.test high", high, want[1]*scale)
				}
				agree(t, "corrected p", CorrectedT(x, 1.0/9).PValue(), s.CorrectedP)

				signed := SignedRank(x, nil)
				agree(t, "V", signed.V, s.V)
				agree(t, "coin p", signed.PValue, s.SignedRankP)
				agree(t, "pseudomedian", signed.Pseudomedian, s.Pseudomedian*scale)
			})
		}
	}
}

func TestLayoutsAgreeWithR(t *testing.T) {
	for _, l := range readReference(t).Layouts {
		for _, scale := range []float64{1, -1e200, 1e-200} {
			var x, ranks [][]float64
			for _, row := range l.X {
				x, ranks = append(x, scaled(row, scale)), append(ranks, Ranks(scaled(row, scale), nil))
			}
			friedman, f := Friedman(ranks), RepeatedMeasures(x)
			agree(t, "friedman.test statistic", friedman.Statistic, l.Friedman)
			agree(t, "friedman.test p", friedman.PValue, l.FriedmanP)
			agree(t, "car F", f.Statistic, l.F)
			agree(t, "car epsilon", f.Epsilon, l.Epsilon)
			agree(t, "car p", f.PValue, l.FP)
			agree(t, "df1", f.DF1, l.Epsilon*friedman.DF)
			agree(t, "df2", f.DF2, f.DF1*float64(len(x)-1))
		}
	}
}

func TestHolmAgreesWithR(t *testing.T) {
	for _, h := range readReference(t).Holm {
		adjusted := Holm(append([]float64{math.NaN()}, h.P...))
		undefined(t, "an adjusted NaN", adjusted[0])
		for i, want := range h.Adjusted {
			agree(t, "p.adjust", adjusted[i+1], want)
		}
	}
}

func TestStudentAgreesWithR(t *testing.T) {
	r := readReference(t)
	for _, c := range r.Tails {
		agree(t, fmt.Sprintf("pt(%g, %g)", c.T, c.DF), tTail(c.T, c.DF), c.P)
	}
	for _, c := range r.Critical {
		agree(t, fmt.Sprintf("qt(%g, %g)", c.P, c.DF), tCritical(c.P, c.DF), c.T)
	}
}

func TestReplicatesNeededAgreesWithR(t *testing.T) {
	for _, c := range readReference(t).Power {
		if got := ReplicatesNeeded(c.Room*1e-200, 1e-200, c.Alpha, c.Power); got != c.N {
			t.Errorf("power.t.test %+v: got %d", c, got)
		}
	}
}
