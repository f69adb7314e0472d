package main

import (
	"maps"
	"slices"
	"strconv"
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

// Each row of a pilot of 10 plans one full study. In that study only one row of four has the difference, so Holm's
// later steps are no help.
func TestSimulatedStudiesOfThePlannedSize(t *testing.T) {
	table := design{1, 4}
	oneGain := func(strategy int) float64 { return []float64{-1, 0, 0, 0}[strategy] }
	for shape, least := range map[string]float64{"normal": 80, "exponential": 55} {
		t.Run(shape, func(t *testing.T) {
			t.Parallel()
			studiesOfSize := map[int]int{}
			pairedLosses(table, 10, shapes[shape], oneGain).run(t, simulationSize(500), func(s study) {
				for _, r := range s.rows(s.withSizes(contrastWithSingle, "--detect")...) {
					if n, err := strconv.Atoi(r["replicates_to_detect"]); err == nil {
						studiesOfSize[n]++
					}
				}
			})
			var found rate
			for _, n := range slices.Sorted(maps.Keys(studiesOfSize)) {
				full := pairedLosses(table, n, shapes[shape], oneGain)
				full.seed = uint64(n)
				full.run(t, studiesOfSize[n], func(s study) {
					for _, r := range s.rows(line(contrastWithSingle)...) {
						if r["strategy"] == "0" {
							found.add(r["verdict"] == "better")
						}
					}
				})
			}
			found.expect(t, "planned differences found", least, 100)
		})
	}
}
