package main

import (
	"fmt"
	"math/rand/v2"
	"testing"
)

// sizedLosses has 8 replicates at each of three sizes. Each size's labels start so many after the last one's, and
// replicates with one label share most of their error if draws are shared.
func sizedLosses(shift int, shared bool) simulation {
	const families, replicates = 20, 8
	return simulation{
		header: "size,replicate,family,strategy", flags: line("--condition size"),
		draw: func(r *rand.Rand, score func(float64, ...any)) {
			for family := range families {
				var common [3 * replicates]float64
				for i := range common {
					common[i] = r.NormFloat64()
				}
				for level, size := range []int{10, 20, 40} {
					for label := level * shift; label < level*shift+replicates; label++ {
						baseline, noise := 20+2*r.NormFloat64(), r.NormFloat64()
						if shared {
							noise = 0.8*common[label] + 0.6*noise
						}
						score(baseline, size, label, family, "single")
						score(baseline-float64(level+1)+noise*(1+float64(level)/2), size, label, family, "integrated")
					}
				}
			}
		},
	}
}

// The true differences are −1, −2 and −3, from a baseline of 20, so their slope on size is −9/140.
func TestSimulatedSummariesCover(t *testing.T) {
	for labels, shift := range map[string]int{"equal": 0, "overlapping": 3, "disjoint": 8} {
		for _, shared := range []bool{false, true} {
			if shared && labels == "disjoint" {
				continue // no label recurs
			}
			t.Run(fmt.Sprintf("%s labels, shared draws %v", labels, shared), func(t *testing.T) {
				t.Parallel()
				var average, trend, interaction, relative, relativeAverage rate
				relativeCovers := func(r row, truth float64) bool {
					return r.number("relative_low") <= truth && truth <= r.number("relative_high")
				}
				sizedLosses(shift, shared).run(t, simulationSize(400), func(s study) {
					for _, r := range summaries(s.rows(line(contrastWithSingle + " --average size --trend size")...)) {
						if r["summary"] == "average" {
							average.add(covers(-2)(r))
						} else {
							trend.add(covers(-9.0 / 140)(r))
						}
					}
					interaction.countRows(s, "interaction --baseline single --across size --where size!=20", covers(2))
					if labels != "equal" {
						return
					}
					for _, r := range s.rows(line(contrastWithSingle + " --average size --relative")...) {
						if r["summary"] == "average" {
							relativeAverage.add(relativeCovers(r, -10))
						} else if r["size"] == "40" {
							relative.add(relativeCovers(r, -15))
						}
					}
				})
				average.expect(t, "average", 94, 98)
				trend.expect(t, "trend", 94, 98)
				interaction.expect(t, "interaction", 94, 98)
				if labels == "equal" {
					relative.expect(t, "relative", 95, 95)
					relativeAverage.expect(t, "relative average", 95, 95)
				}
			})
		}
	}
}

// The strategy is exactly as good as the best of four candidates.
func TestSimulatedBestOf(t *testing.T) {
	for name, behind := range map[string]float64{"all equal": 0, "one far ahead": 3} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			sim := simulation{header: "replicate,strategy", draw: func(r *rand.Rand, score func(float64, ...any)) {
				for replicate := range 10 {
					level := 20 + r.NormFloat64()
					for i, strategy := range line("integrated a b c d") {
						score(level+behind*float64(min(1, i/2))+r.NormFloat64(), replicate, strategy)
					}
				}
			}}
			var better, worse, covered rate
			sim.run(t, simulationSize(10_000), func(s study) {
				for _, r := range s.rows(line("contrast --best-of a --best-of b --best-of c --best-of d")...) {
					better.add(r["verdict"] == "better")
					worse.add(r["verdict"] == "worse")
					covered.add(covers(0)(r))
				}
			})
			better.expect(t, "falsely better", 0, 2.5)
			worse.expect(t, "falsely worse", 0, 2.5)
			covered.expect(t, "covers", 95, 100)
		})
	}
}
