package phrase

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

func TestDigitsFollowTheUncertainty(t *testing.T) {
	for _, c := range []struct {
		x, uncertainty float64
		want           string
	}{
		{-0.035, 0.0205, "−0.035"}, {4.3179, 0.163, "+4.32"}, {12345.678, 250, "+12346"}, {0, 0.02, "0.000"},
		{math.Copysign(0, -1), 0.02, "0.000"}, {-0.0002, 0.02, "−0.0002"}, {-3e-12, 0.02, "−3.0e−12"},
		{1.23456e200, 2e198, "+1.235e200"}, {-1.23456e-200, 2e-202, "−1.235e−200"}, {0, 2e-202, "0"},
		{1e200, 0.02, "+1.0000000e200"}, {math.Inf(-1), 1, "−∞"}, {math.NaN(), 1, ""}, {0.24, math.NaN(), "+0.240"},
	} {
		if got := Format(DigitsFor([]float64{c.uncertainty}, []float64{c.x}).Plain).Signed(c.x); got != c.want {
			t.Errorf("%v ± %v: got %q, want %q", c.x, c.uncertainty, got, c.want)
		}
	}
}

func TestNumbersAreShortAndKeepTheirSign(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for i := range 20000 {
		spread := []int{8, 300}[i%2]
		x, d := random.NormFloat64()*math.Pow10(random.IntN(2*spread)-spread), Digits(random.IntN(2*spread)-spread)
		text := strings.ReplaceAll(Format(d.Plain).Signed(x), "−", "-")
		back, err := strconv.ParseFloat(text, 64)
		if err != nil || len(text) > 15 || back/x < 0.5 || back/x > 2 ||
			math.Abs(back-x) > max(0.51*math.Pow10(int(d)), 1e-7*math.Abs(x)) {
			t.Fatalf("%v with its last digit at 1e%d is %q", x, d, text)
		}
	}
}

func TestPValuesAreNeverZero(t *testing.T) {
	for p, want := range map[float64]string{
		0: "<0.001", 0.00099: "<0.001", 0.001: "0.001", 0.0123: "0.012", 1: "1.000", math.NaN(): "",
	} {
		if got := PValue(p); got != want {
			t.Errorf("%v: got %q, want %q", p, got, want)
		}
	}
}

func TestLevelsHideBinaryNoise(t *testing.T) {
	confidence := 0.95
	if got := Percent(2*confidence-1) + " " + Given(1-confidence); got != "90% 0.05" {
		t.Errorf("got %s", got)
	}
}
