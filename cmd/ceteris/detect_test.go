package main

import (
	"fmt"
	"maps"
	"slices"
	"testing"
)

// The expected values are from R: power.t.test at level 0.05/4, with the SD times sqrt((n - 1) / qchisq(0.2, n - 1)).
func TestDetectGivesTheReplicatesOfAFullStudy(t *testing.T) {
	t.Parallel()
	s, ask := studyOf(t, "skewed.csv"), contrastWithSingle+" --detect "
	const field = "replicates_to_detect"
	for _, delta := range []string{"2", "mse=2"} {
		s.gives(line(ask+delta), want{field: 89}, want{field: 10}, want{field: 18}, want{field: 27})
	}
	contains(t, s.ok(line(ask+"2")...), "With 89 independent replicates", "level 0.05/4", "median row needs 23")
	contains(t, s.ok(line(ask+"1e-9")...), "No number of replicates", "billion")
	for _, flags := range []string{"2 --method bootstrap", "2 --unit case", "0", "2 --detect 3", "auc=2"} {
		s.exits(exitUsage, line(ask+flags), "--detect")
	}
}

func TestReplicatesNeededNeverContradictsItsRow(t *testing.T) {
	t.Parallel()
	inconclusive := 0
	for _, replicates := range []int{5, 12} {
		harmless := pairedLosses(threeFamilies, replicates, shapes["exponential"], everywhere(-0.5))
		harmless.run(t, 20, func(s study) {
			for _, r := range s.rows(s.withMargins(contrastWithSingle)...) {
				if r["margin_verdict"] != "inconclusive" || r["replicates_needed"] == "" {
					continue
				}
				if inconclusive++; r.number("replicates_needed") <= r.number("replicates") {
					t.Fatalf("inconclusive, with all the replicates that it needs: %v", r)
				}
			}
		})
	}
	if inconclusive < 100 {
		t.Errorf("only %d rows were inconclusive", inconclusive)
	}
}

// Each row of a pilot of 10 plans one full study. In that study only one row of each family has the gain, so Holm's
// later steps are little help.
func TestSimulatedStudiesOfThePlannedSize(t *testing.T) {
	for _, c := range []struct {
		shape string
		design
		gain, least float64
	}{
		{"normal", design{1, 4}, 1, 80}, {"normal", design{1, 4}, 2, 80}, {"normal", threeFamilies, 2, 80},
		{"exponential", design{1, 4}, 1, 55},
	} {
		t.Run(fmt.Sprint(c.shape, ",", c.design, ",gain=", c.gain), func(t *testing.T) {
			t.Parallel()
			effect := func(strategy int) float64 { return map[int]float64{0: -c.gain}[strategy] }
			studiesOfSize, pilots := map[int]int{}, max(1, simulationSize(1000)/(c.families*c.strategies))
			pairedLosses(c.design, 10, shapes[c.shape], effect).run(t, pilots, func(s study) {
				for _, r := range s.rows(s.withSizes(contrastWithSingle, "--detect", c.gain)...) {
					studiesOfSize[int(r.number("replicates_to_detect"))]++
				}
			})
			var found rate
			for _, n := range slices.Sorted(maps.Keys(studiesOfSize)) {
				full := pairedLosses(c.design, n, shapes[c.shape], effect)
				full.seed = uint64(n)
				full.run(t, studiesOfSize[n], func(s study) {
					for _, r := range s.rows(line(contrastWithSingle)...) {
						if r["strategy"] == "0" {
							found.add(r["verdict"] == "better")
						}
					}
				})
			}
			found.expect(t, "planned gains found", c.least, 100)
		})
	}
}
