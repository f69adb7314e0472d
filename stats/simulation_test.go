package stats

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

var full = flag.Bool("full", false, "run the simulations at the size that docs/methods.md reports, and print its tables")

// size returns the quick or the full number of repetitions.
func size(quick, whole int) int {
	if *full {
		return whole
	}
	return quick
}

// printRow prints a row of a Markdown table in the full simulation.
func printRow(label string, shares ...float64) {
	if !*full {
		return
	}
	fmt.Printf("| %s |", label)
	for _, share := range shares {
		fmt.Printf(" %.2f |", 100*share)
	}
	fmt.Println()
}

// expectShare allows an observed share to stray from [low, high] by 3 Monte Carlo standard errors.
func expectShare(t *testing.T, what string, got, low, high float64, trials int) {
	t.Helper()
	noise := func(p float64) float64 { return 3 * math.Sqrt(p*(1-p)/float64(trials)) }
	if got < low-noise(low) || got > high+noise(high) {
		t.Errorf("%s: %.4f of %d trials, want between %v and %v", what, got, trials, low, high)
	}
}

func shareOf(trials int, happens func() bool) float64 {
	count := 0
	for range trials {
		if happens() {
			count++
		}
	}
	return float64(count) / float64(trials)
}

func TestSimulatedInference(t *testing.T) {
	r := seeded()
	normal := func() float64 { return 1 + r.NormFloat64() }
	byT := func(x []float64) Estimator { return PairedT(x) }
	byBootstrap := func(x []float64) Estimator { return NewBootstrap(x, size(199, 9999), r.Uint64()) }
	covers := func(e Estimator) bool {
		low, high := e.Interval(0.95)
		return low <= 1 && 1 <= high
	}
	nonInferior := func(e Estimator) bool { return e.PBelow(1) < 0.05 }

	trials := size(6000, 20_000)
	for _, c := range []struct {
		name      string
		next      func() float64 // with a mean of 1
		method    func([]float64) Estimator
		event     func(Estimator) bool
		low, high float64
	}{
		{"`t` covers, normal", normal, byT, covers, 0.95, 0.95},
		{"`bootstrap` covers, normal", normal, byBootstrap, covers, 0.95, 0.95},
		{"`t` covers, exponential", r.ExpFloat64, byT, covers, 0.88, 0.95},
		{"`bootstrap` covers, exponential", r.ExpFloat64, byBootstrap, covers, 0.935, 0.96},
		{"`t` falsely non-inferior, normal", normal, byT, nonInferior, 0.05, 0.05},
		{"`bootstrap` falsely non-inferior, normal", normal, byBootstrap, nonInferior, 0.04, 0.05},
		{"`t` falsely non-inferior, exponential", r.ExpFloat64, byT, nonInferior, 0.05, 0.15},
		{"`bootstrap` falsely non-inferior, exponential", r.ExpFloat64, byBootstrap, nonInferior, 0.04, 0.08},
	} {
		var shares []float64
		for _, n := range []int{10, 20, 100}[size(1, 0):size(2, 3)] {
			share := shareOf(trials, func() bool { return c.event(c.method(draw(n, c.next))) })
			expectShare(t, fmt.Sprintf("%s, n = %d", c.name, n), share, c.low, c.high, trials)
			shares = append(shares, share)
		}
		printRow(c.name, shares...)
	}
}

// A scoring draws the scores of several equally good models on one split.
type scoring func(r *rand.Rand, models int) []float64

// continuous scores share the split's difficulty, and are rounded to some decimals.
func continuous(spread float64, decimals int) scoring {
	return func(r *rand.Rand, models int) []float64 {
		shared, unit := 0.3+spread*r.NormFloat64(), math.Pow10(decimals)
		return draw(models, func() float64 { return math.Round((shared+spread/2*r.NormFloat64())*unit) / unit })
	}
}

// accuracies come from the same cases, and models share their outcome on most of them.
func accuracies(cases int, skill, alike float64, decimals int) scoring {
	return func(r *rand.Rand, models int) []float64 {
		correct, unit := make([]float64, models), math.Pow10(decimals)
		for range cases {
			shared, together := r.Float64(), r.Float64() < alike
			for m := range correct {
				if !together {
					shared = r.Float64()
				}
				if shared < skill {
					correct[m]++
				}
			}
		}
		for m, count := range correct {
			correct[m] = math.Round(count/float64(cases)*unit) / unit
		}
		return correct
	}
}

// f1Scores are ratios of small counts, which share no denominator.
func f1Scores(r *rand.Rand, models int) []float64 {
	const cases = 30
	positives := 8 + r.IntN(8)
	found, cleared := accuracies(positives, 0.75, 0.6, 15)(r, models), accuracies(cases-positives, 0.8, 0.6, 15)(r, models)
	for m, recall := range found {
		hits, alarms := recall*float64(positives), (1-cleared[m])*float64(cases-positives)
		found[m] = math.Round(2*hits/(hits+alarms+float64(positives))*1e4) / 1e4
	}
	return found
}

// heavyTailed names scores whose differences truly have far-out values, which the detectors of shape
// report at more than their usual rate.
const heavyTailed = "F1 on 30 cases, 4 decimals (heavy tails)"

var scorings = []struct {
	name string
	draw scoring
}{
	{"normal", continuous(0.03, 15)},
	{"normal, 3 decimals", continuous(0.01, 3)},
	{"normal, 2 decimals", continuous(0.03, 2)},
	{"normal, SD under a decimal step", continuous(0.005, 2)},
	{"accuracy 0.8 on 20 cases", accuracies(20, 0.8, 0.6, 15)},
	{"accuracy 0.8 on 30 cases, 3 decimals", accuracies(30, 0.8, 0.6, 3)},
	{"accuracy 0.8 on 70 cases, 2 decimals", accuracies(70, 0.8, 0.6, 2)},
	{"accuracy 0.8 on 100 cases", accuracies(100, 0.8, 0.6, 15)},
	{"accuracy 0.8 on 100 cases, near-identical models", accuracies(100, 0.8, 0.97, 15)},
	{"accuracy 0.98 on 20 cases", accuracies(20, 0.98, 0.6, 15)},
	{"accuracy 0.98 on 100 cases", accuracies(100, 0.98, 0.6, 15)},
	{heavyTailed, f1Scores},
}

// simulate returns scores[model][split].
func simulate(r *rand.Rand, next scoring, models, splits int) [][]float64 {
	cells := make([][]float64, models)
	for range splits {
		for m, score := range next(r, models) {
			cells[m] = append(cells[m], score)
		}
	}
	return cells
}

var detectors = []struct {
	name  string
	fires func(cells [][]float64, starts []int) bool
}{
	{"influential_replicate", func(cells [][]float64, starts []int) bool {
		_, found := Influential(replicateDifferences(cells, starts))
		return found
	}},
	{"skewed", func(cells [][]float64, starts []int) bool { return Skewed(replicateDifferences(cells, starts)) }},
	{"repeated_value", func(cells [][]float64, _ []int) bool {
		_, _, first := RepeatedValue(cells[0])
		_, _, second := RepeatedValue(cells[1])
		return first || second
	}},
	{"copied_replicates", func(cells [][]float64, starts []int) bool {
		_, _, found := Copies(cells, starts)
		return found
	}},
	{"oracle_baseline", func(cells [][]float64, _ []int) bool { return Oracle(cells[0], cells[1:], false) }},
}

func replicateDifferences(cells [][]float64, starts []int) []float64 {
	bySplit, _ := paired(cells[1], cells[0])
	x := make([]float64, len(starts)-1)
	for r := range x {
		x[r] = Mean(bySplit[starts[r]:starts[r+1]])
	}
	return x
}

// Each row of the table is the worst over these designs.
func TestCaveatsSpareCleanStudies(t *testing.T) {
	designs := []struct{ replicates, splits, models int }{
		{3, 1, 6}, {5, 1, 3}, {7, 1, 2}, {10, 1, 6}, {20, 1, 2}, {5, 3, 3},
		{3, 1, 2}, {4, 1, 4}, {10, 1, 2}, {14, 1, 3}, {30, 1, 4}, {50, 1, 2}, {20, 5, 3}, {100, 1, 6}, {250, 1, 3},
		{10, 1, 30}, {1000, 1, 2},
	}
	designs = designs[:size(6, len(designs))]
	r, trials := seeded(), size(200, 5000)
	for _, s := range scorings {
		worst := make([]float64, len(detectors))
		for _, d := range designs {
			fired := make([]float64, len(detectors))
			for range trials {
				cells := simulate(r, s.draw, d.models, d.replicates*d.splits)
				for i, detector := range detectors {
					if detector.fires(cells, evenStarts(d.replicates, d.splits)) {
						fired[i]++
					}
				}
			}
			for i, count := range fired {
				share, allowed := count/float64(trials), 0.02
				if name := detectors[i].name; s.name == heavyTailed && (name == "influential_replicate" || name == "skewed") {
					allowed = 0.08
				}
				expectShare(t, fmt.Sprintf("%s on %s, %+v", detectors[i].name, s.name, d), share, 0, allowed, trials)
				worst[i] = max(worst[i], share)
			}
		}
		printRow(s.name, worst...)
	}
}

func TestCaveatsFindPlantedFaults(t *testing.T) {
	const models, replicates = 4, 20
	r, trials := seeded(), size(200, 5000)
	faults := []func(cells [][]float64){
		func(cells [][]float64) { cells[1][3] += 0.2 },
		func(cells [][]float64) {
			for i := range cells[1] {
				cells[1][i] += 0.1 * math.Pow(r.ExpFloat64(), 2)
			}
		},
		func(cells [][]float64) { copy(cells[1], slices.Repeat([]float64{0.5}, 9)) },
		func(cells [][]float64) {
			for _, cell := range cells {
				cell[7] = cell[2]
			}
		},
		func(cells [][]float64) {
			for i := range cells[0] {
				cells[0][i] = max(cells[1][i], cells[2][i])
			}
		},
	}
	for _, decimals := range []int{15, 4, 3} {
		var shares []float64
		for i, detector := range detectors {
			share := shareOf(trials, func() bool {
				cells := simulate(r, continuous(0.03, decimals), models, replicates)
				faults[i](cells)
				return detector.fires(cells, evenStarts(replicates, 1))
			})
			expectShare(t, fmt.Sprintf("%s at %d decimals", detector.name, decimals), share, 0.75, 1, trials)
			shares = append(shares, share)
		}
		printRow(fmt.Sprintf("planted fault, %d decimals", decimals), shares...)
	}
}
