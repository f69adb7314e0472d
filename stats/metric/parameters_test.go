package metric

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"testing"
)

func TestWithHorizons(t *testing.T) {
	for _, c := range []struct {
		names    string
		horizons []float64
		want     string
		err      error
	}{
		{"cindex uno_c pass@1", []float64{5, 0.5, 5}, "cindex uno_c@5 uno_c@0.5 pass@1", nil},
		{"uno_c@5.0 uno_c@1e3", nil, "uno_c@5 uno_c@1000", nil},
		{"uno_c", nil, "", ErrNoHorizon},
		{"ibrier", []float64{5}, "", ErrUnusedHorizon},
		{"uno_c@3", []float64{5}, "", ErrUnusedHorizon},
		{"uno_c", []float64{0}, "", ErrBadHorizon},
		{"uno_c", []float64{math.NaN()}, "", ErrBadHorizon},
		{"uno_c@soon", nil, "", ErrBadHorizon},
	} {
		got, err := WithHorizons(strings.Fields(c.names), c.horizons)
		if strings.Join(got, " ") != c.want || !errors.Is(err, c.err) {
			t.Errorf("%s at %v: %v, %v", c.names, c.horizons, got, err)
		}
	}
	if Base("uno_c@0.5") != "uno_c" || Base("ibs@1_2") != "ibs" || Base("recall@10") != "recall@10" {
		t.Error("only a computed metric has parameters")
	}
}

func TestEachGridIsAnotherMetric(t *testing.T) {
	onGrid := func(times string) Sample {
		return sample("time 1000; event 1; survival_" + strings.ReplaceAll(times, " ", " 0.5; survival_") + " 0.5")
	}
	grids := map[string]string{
		"5 1 2.50": "ibrier@1_2.5_5", "1 2 5": "ibrier@1_2_5",
		"100 200 300 400 500 600 700": "ibrier@100..700_n7_", "100 200 300 401 500 600 700": "ibrier@100..700_n7_",
	}
	for times, want := range grids {
		name := StoredName("ibrier", onGrid(times))
		if !strings.HasPrefix(name, want) || StoredName(name, onGrid("1 9")) != name || DirectionOf(name) != Lower {
			t.Errorf("%s is named %s", times, name)
		}
		for other := range grids {
			if _, err := Compute(name, onGrid(other)); errors.Is(err, ErrOtherGrid) != (other != times) {
				t.Errorf("%s on %s: %v", name, other, err)
			}
		}
	}
}

func TestSurvivalTime(t *testing.T) {
	for header, want := range map[string]float64{
		"survival_5": 5, "Survival_0.25": 0.25, "survival_1e+05": 1e5,
		"survival_time": -1, "survival_": -1, "survival_inf": -1, "survival_0_5": -1, "survival_5y": -1, "5": -1,
	} {
		if got, ok := SurvivalTime(header); ok != (want >= 0) || ok && got != want {
			t.Errorf("%s: %v, %v", header, got, ok)
		}
	}
}

func TestComputableFrom(t *testing.T) {
	for columns, want := range map[string]string{
		"time event prediction":            "cindex uno_c",
		"time event survival_1 survival_2": "ibrier",
		"loss cluster":                     "loss",
		"truth prediction_a prediction_b": "brier log_loss accuracy balanced_accuracy f1 f1_macro mcc " +
			"auc average_precision",
	} {
		if got := strings.Join(ComputableFrom(strings.Fields(columns)), " "); got != want {
			t.Errorf("%s: %s", columns, got)
		}
	}
}

func TestTheTimesOfAStoredNameCanBeReadBack(t *testing.T) {
	long := make([]float64, 40)
	for i := range long {
		long[i] = 0.5 + float64(i)
	}
	for name, want := range map[string]string{
		"ibrier@" + spellGrid(long): "0.5 39.5 40", "ibs@" + spellGrid(long[:3]): "0.5 2.5 3", "uno_c@5": "5 5 1",
		"ibrier": "  0", "recall@10": "  0",
	} {
		if first, last, count := TimesOf(name); first+" "+last+" "+strconv.Itoa(count) != want {
			t.Errorf("%s: got %s to %s in %d, want %s", name, first, last, count, want)
		}
	}
}
