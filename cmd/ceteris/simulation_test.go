package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"testing"
)

// The simulations write studies to files, ingest them, and count what the commands print. Their long form gives the
// figures of docs/error-rates.md.

// simulationSize returns how many studies to draw, given the number in the long form.
func simulationSize(long int) int {
	if os.Getenv("CETERIS_LONG_TESTS") != "" {
		return long
	}
	return long / 12
}

// rate counts how often something happened.
type rate struct{ hits, trials int }

func (r *rate) add(happened bool) {
	if r.trials++; happened {
		r.hits++
	}
}

// expect logs the rate, and allows it to stray from [low, high] percent by 4 Monte Carlo standard errors: there are
// some 200 such checks.
func (r rate) expect(t *testing.T, what string, low, high float64) {
	t.Helper()
	noise := func(p float64) float64 { return 4 * math.Sqrt(p*(100-p)/float64(r.trials)) }
	got := 100 * float64(r.hits) / float64(r.trials)
	t.Logf("%s: %.2f%% of %d", what, got, r.trials)
	if !(got >= low-noise(low) && got <= high+noise(high)) {
		t.Errorf("%s: want from %v%% to %v%%", what, low, high)
	}
}

// A simulation gives each study a metric of its own, so that one command judges many, each as its own family.
type simulation struct {
	header string   // of the labels
	flags  []string // for ingest
	seed   uint64
	// draw gives each score of one study, in the same order each time. Only the first call formats the labels.
	draw func(r *rand.Rand, score func(value float64, labels ...any))
}

// run ingests the studies in batches, and asks about each batch.
func (sim simulation) run(t *testing.T, studies int, ask func(study)) {
	const scoresInBatch, mostInBatch = 400_000, 500
	r := rand.New(rand.NewPCG(1+sim.seed, 2))
	var labels []string
	sim.draw(r, func(_ float64, of ...any) {
		labels = append(labels, strings.Join(strings.Fields(fmt.Sprintln(of...)), ","))
	})
	for studies > 0 {
		batch := min(studies, mostInBatch, scoresInBatch/len(labels))
		studies -= batch
		header, flags, lines := sim.header, sim.flags, make([][]byte, len(labels))
		for m := range batch {
			name, i := fmt.Sprint("m", m), 0
			header, flags = header+","+name, append(flags[:len(flags):len(flags)], "--lower-is-better", name)
			sim.draw(r, func(value float64, _ ...any) {
				lines[i] = strconv.AppendFloat(append(lines[i], ','), value, 'f', 7, 64)
				i++
			})
		}
		var text strings.Builder
		fmt.Fprintln(&text, header)
		for i, values := range lines {
			fmt.Fprintf(&text, "%s%s\n", labels[i], values)
		}
		s := newStudy(t)
		s.ok(append([]string{"ingest", s.file("scores.csv", text.String())}, flags...)...)
		ask(s)
		if err := os.RemoveAll(s.dir); err != nil {
			t.Fatal(err)
		}
	}
}

// withMargins asks for a margin of 1 on every study's metric.
func (s study) withMargins(command string) []string { return s.withSizes(command, "--margin", 1) }

func (s study) withSizes(command, flag string, size float64) []string {
	args := line(command)
	for _, r := range s.rows("sql", "SELECT metric FROM metrics") {
		args = append(args, flag, fmt.Sprint(r["metric"], "=", size))
	}
	return args
}

// countRows adds a trial for each row that a command prints.
func (r *rate) countRows(s study, command string, happened func(row) bool) {
	for _, printed := range s.rows(line(command)...) {
		r.add(happened(printed))
	}
}

// countStudies adds a trial for each value of a field: whether it happened in any of that value's rows.
func (r *rate) countStudies(rows []row, field string, happened func(row) bool) {
	studies := map[string]bool{}
	for _, printed := range rows {
		studies[printed[field]] = studies[printed[field]] || happened(printed)
	}
	for _, inAny := range studies {
		r.add(inAny)
	}
}

// A shape draws an error with mean 0 and standard deviation 1.
type shape func(*rand.Rand) float64

var shapes = map[string]shape{
	"normal":      (*rand.Rand).NormFloat64,
	"exponential": func(r *rand.Rand) float64 { return r.ExpFloat64() - 1 },
	"lognormal": func(r *rand.Rand) float64 { // with σ = 0.5
		return (math.Exp(r.NormFloat64()/2-0.125) - 1) / math.Sqrt(math.Expm1(0.25))
	},
}

// design is the rows of a table: so many families, each with so many strategies besides the baseline.
type design struct{ families, strategies int }

func (d design) String() string { return fmt.Sprint(d.families, "x", d.strategies) }

var (
	threeFamilies = design{3, 12}
	loneRows      = design{36, 1} // no row has another of its family to learn the skew from
)

// pairedLosses makes each strategy differ from the baseline by an effect and an error.
func pairedLosses(d design, replicates int, errors shape, effect func(strategy int) float64) simulation {
	return simulation{header: "replicate,family,strategy", draw: func(r *rand.Rand, score func(float64, ...any)) {
		for replicate := range replicates {
			for family := range d.families {
				baseline := 20 + r.NormFloat64()
				score(baseline, replicate, family, "single")
				for strategy := range d.strategies {
					score(baseline+effect(strategy)+errors(r), replicate, family, strategy)
				}
			}
		}
	}}
}

func everywhere(effect float64) func(int) float64 { return func(int) float64 { return effect } }

func showsDifference(r row) bool { return r["verdict"] == "better" || r["verdict"] == "worse" }

func showsNoHarm(r row) bool {
	return r["margin_verdict"] == "non_inferior" || r["margin_verdict"] == "equivalent"
}

func covers(truth float64) func(row) bool {
	return func(r row) bool { return r.number("conf_low") <= truth && truth <= r.number("conf_high") }
}

// scenario is tables of one kind, and the highest rate of error that they may have.
type scenario struct {
	shape string
	design
	replicates, studies int
	most                float64
}

// size keeps the short form quick. A hundred tables are enough to notice that the guard has gone.
func (c scenario) size() int {
	if size := simulationSize(c.studies); size == c.studies {
		return size
	}
	return 100
}

func (c scenario) String() string { return fmt.Sprint(c.shape, ",", c.design, ",n=", c.replicates) }

func TestSimulatedTablesOfNoise(t *testing.T) {
	for _, c := range []scenario{
		{"normal", threeFamilies, 5, 2000, 5}, {"normal", threeFamilies, 20, 2000, 5},
		{"exponential", threeFamilies, 5, 2000, 7}, {"exponential", threeFamilies, 10, 4000, 6},
		{"exponential", threeFamilies, 20, 4000, 6}, {"exponential", threeFamilies, 50, 1000, 5},
		{"lognormal", threeFamilies, 10, 1000, 5}, {"exponential", loneRows, 20, 1000, 17},
	} {
		t.Run(c.String(), func(t *testing.T) {
			t.Parallel()
			var adjusted, unguarded, plain rate
			noise := pairedLosses(c.design, c.replicates, shapes[c.shape], everywhere(0))
			noise.run(t, c.size(), func(s study) {
				rows := s.rows(line(contrastWithSingle)...)
				adjusted.countStudies(rows, "metric", showsDifference)
				unguarded.countStudies(rows, "metric", func(r row) bool { return r.number("p_holm") < 0.05 })
				plain.countStudies(rows, "metric", func(r row) bool { return r.number("p_value") < 0.05 })
			})
			adjusted.expect(t, "any false verdict", 0, c.most)
			unguarded.expect(t, "any p_holm under 0.05", 4.9, 50)
			plain.expect(t, "any p_value under 0.05", 84, 99)
		})
	}
}

func TestSimulatedTablesOnTheMargin(t *testing.T) {
	for _, c := range []scenario{
		{"normal", threeFamilies, 20, 1000, 5}, {"exponential", threeFamilies, 10, 1000, 11},
		{"exponential", threeFamilies, 20, 3000, 10}, {"exponential", threeFamilies, 50, 1000, 7},
		{"exponential", loneRows, 20, 1000, 25},
	} {
		t.Run(c.String(), func(t *testing.T) {
			t.Parallel()
			var adjusted, plain rate
			onTheMargin := pairedLosses(c.design, c.replicates, shapes[c.shape], everywhere(1))
			onTheMargin.run(t, c.size(), func(s study) {
				rows := s.rows(s.withMargins(contrastWithSingle)...)
				adjusted.countStudies(rows, "metric", showsNoHarm)
				plain.countStudies(rows, "metric", func(r row) bool { return r.number("p_non_inferior") < 0.05 })
			})
			adjusted.expect(t, "any false non-inferiority", 0, c.most)
			plain.expect(t, "any p_non_inferior under 0.05", 84, 99.9)
		})
	}
}

// A third of the rows have a gain of so many standard deviations. Sharing the skew may cost 2 points of power at 10
// and 20 replicates, where a guard that reads only a row's own skewness finds 42% and 50%.
func TestSimulatedPower(t *testing.T) {
	for _, c := range []struct {
		replicates  int
		gain, least float64
	}{{20, 0.85, 48}, {10, 1.4, 40}, {5, 5, 60}} {
		t.Run(fmt.Sprint(c.replicates, " replicates, gain ", c.gain), func(t *testing.T) {
			t.Parallel()
			var adjusted, unguarded, plain rate
			effect := func(strategy int) float64 { return []float64{-c.gain, 0, 0}[strategy%3] }
			gains := pairedLosses(threeFamilies, c.replicates, shapes["normal"], effect)
			gains.run(t, simulationSize(500), func(s study) {
				for _, r := range s.rows(line(contrastWithSingle)...) {
					if effect(int(r.number("strategy"))) != 0 {
						adjusted.add(r["verdict"] == "better")
						unguarded.add(r.number("p_holm") < 0.05)
						plain.add(r.number("p_value") < 0.05)
					}
				}
			})
			adjusted.expect(t, "gains found", c.least, 100)
			unguarded.expect(t, "gains found by p_holm", c.least, 100)
			plain.expect(t, "gains found by p_value", 94, 100)
		})
	}
}

// The true harm equals the margin.
func TestSimulatedSingleRows(t *testing.T) {
	type limits struct{ coverage, nonInferior float64 }
	for shape, methods := range map[string]map[string]limits{
		"normal":      {"t": {95, 5}, "bootstrap": {94.5, 5.5}},
		"exponential": {"t": {89.5, 14}, "bootstrap": {94, 8}},
	} {
		for _, replicates := range []int{10, 100} {
			t.Run(fmt.Sprint(shape, replicates), func(t *testing.T) {
				t.Parallel()
				flagsOf := map[string]string{"t": "", "bootstrap": " --method bootstrap --resamples 999"}
				covered := map[string]*rate{"t": {}, "bootstrap": {}}
				nonInferior := map[string]*rate{"t": {}, "bootstrap": {}}
				onTheMargin := pairedLosses(design{50, 1}, replicates, shapes[shape], everywhere(1))
				onTheMargin.run(t, simulationSize(200), func(s study) {
					for method, flags := range flagsOf {
						for _, r := range s.rows(s.withMargins(contrastWithSingle + " --adjust none" + flags)...) {
							covered[method].add(covers(1)(r))
							nonInferior[method].add(showsNoHarm(r))
						}
					}
				})
				for method, limit := range methods {
					covered[method].expect(t, method+" covers", limit.coverage, 95.5)
					nonInferior[method].expect(t, method+" is falsely non-inferior", 4.5, limit.nonInferior)
				}
			})
		}
	}
}
