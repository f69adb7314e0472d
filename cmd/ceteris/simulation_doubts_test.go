package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// Doubts do not depend on the family of tests, so here each study is a condition.

// drawnScores is a study of 24 cells: by family, strategy and replicate. Strategy 0 is the baseline.
type drawnScores [6][4][]float64

// scoreKind draws the scores of four equally good strategies on one test set.
type scoreKind func(r *rand.Rand) [4]float64

func normalScores(mean float64) scoreKind {
	const sd = 0.03
	return func(r *rand.Rand) (scores [4]float64) {
		level := mean + sd*r.NormFloat64()
		for i := range scores {
			scores[i] = level + sd/2*r.NormFloat64()
		}
		return scores
	}
}

// caseScores gives each strategy a risk for each case. The first 40% are positive, and so many SDs higher.
func caseScores(cases int, separation float64, score func(positives, negatives []float64) float64) scoreKind {
	return func(r *rand.Rand) (scores [4]float64) {
		shared, risks, positives := make([]float64, cases), make([]float64, cases), 2*cases/5
		for i := range shared {
			if shared[i] = 0.8*r.NormFloat64() - separation/2; i < positives {
				shared[i] += separation
			}
		}
		for strategy := range scores {
			for i := range risks {
				risks[i] = shared[i] + 0.6*r.NormFloat64()
			}
			scores[strategy] = score(risks[:positives], risks[positives:])
		}
		return scores
	}
}

func risksAbove(risks []float64, threshold float64) (count float64) {
	for _, risk := range risks {
		if risk > threshold {
			count++
		}
	}
	return count
}

func accuracyOfRisks(positives, negatives []float64) float64 {
	n := float64(len(negatives))
	return (risksAbove(positives, 0) + n - risksAbove(negatives, 0)) / (float64(len(positives)) + n)
}

func f1OfRisks(positives, negatives []float64) float64 {
	hits := risksAbove(positives, 0)
	return 2 * hits / (hits + risksAbove(negatives, 0) + float64(len(positives)))
}

func aucOfRisks(positives, negatives []float64) (ordered float64) {
	for _, negative := range negatives {
		ordered += risksAbove(positives, negative)
	}
	return ordered / float64(len(positives)*len(negatives))
}

type scoreStudies struct {
	metric               string
	decimals, replicates int
	kind                 scoreKind
	change               func(*rand.Rand, *drawnScores) // may be nil
}

func (c scoreStudies) rows(t *testing.T, studies int) []row {
	r, text := rand.New(rand.NewPCG(1, 2)), []byte("study,family,replicate,s0,s1,s2,s3\n")
	for study := range studies {
		var scores drawnScores
		for family := range scores {
			for range c.replicates {
				for strategy, score := range c.kind(r) {
					scores[family][strategy] = append(scores[family][strategy], score)
				}
			}
		}
		if c.change != nil {
			c.change(r, &scores)
		}
		for family, cells := range scores {
			for replicate := range c.replicates {
				text = fmt.Appendf(text, "%d,%d,%d", study, family, replicate)
				for _, cell := range cells {
					text = strconv.AppendFloat(append(text, ','), cell[replicate], 'f', c.decimals, 64)
				}
				text = append(text, '\n')
			}
		}
	}
	s := newStudy(t)
	s.ok("ingest", s.file("scores.csv", string(text)), "--condition", "study",
		"--melt", `^(?P<strategy>s\d)$`, "--set", "metric="+c.metric)
	return s.rows("contrast", "--baseline", "s0")
}

func withheldBy(code string) func(row) bool {
	return func(r row) bool { return r["verdict"] == "not_tested" && strings.Contains(r["caveats"], code) }
}

func TestSimulatedCleanScoresRaiseNoDoubt(t *testing.T) {
	majority := func(_ *rand.Rand, s *drawnScores) { s[0][0] = slices.Repeat([]float64{43.0 / 70}, len(s[0][0])) }
	for name, c := range map[string]scoreStudies{
		"mse, 7 decimals":                  {"mse", 7, 20, normalScores(0.3), nil},
		"mse, 2 decimals":                  {"mse", 2, 20, normalScores(0.3), nil},
		"accuracy on 20 cases":             {"accuracy", 2, 20, caseScores(20, 1.7, accuracyOfRisks), nil},
		"accuracy, often perfect":          {"accuracy", 3, 5, caseScores(30, 3.5, accuracyOfRisks), nil},
		"accuracy beside a majority class": {"accuracy", 4, 10, caseScores(70, 1.7, accuracyOfRisks), majority},
		"f1 on 30 cases":                   {"f1", 4, 20, caseScores(30, 1.7, f1OfRisks), nil},
		"auc of useless models":            {"auc", 3, 5, caseScores(20, 0, aucOfRisks), nil},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			rows := c.rows(t, simulationSize(1000))
			for _, code := range line("copied_replicates oracle_baseline repeated_value below_chance mixed_scale") {
				var alarms rate
				alarms.countStudies(rows, "study", withheldBy(code))
				alarms.expect(t, code, 0, 1)
			}
			for _, code := range line("influential_replicate skewed") {
				var noted rate
				for _, r := range rows {
					noted.add(strings.Contains(r["caveats"], code))
				}
				noted.expect(t, "rows with "+code, 0, 2)
			}
		})
	}
}

// A baseline that is picked on training data is sometimes the best every time, which no rule can tell from an oracle.
func TestSimulatedHonestPicks(t *testing.T) {
	pick := func(r *rand.Rand, s *drawnScores) {
		for i := range s[0][0] {
			s[0][0][i] = s[0][1+r.IntN(2)][i]
		}
	}
	for replicates, most := range map[int]float64{5: 0.1, 7: 1, 10: 0.1} {
		var alarms rate
		rows := scoreStudies{"mse", 7, replicates, normalScores(0.3), pick}.rows(t, simulationSize(1000))
		alarms.countStudies(rows, "study", withheldBy("oracle_baseline"))
		alarms.expect(t, fmt.Sprint(replicates, " replicates"), 0, most)
	}
}

// Each fault is in the baseline of one family.
func TestSimulatedFaultsAreWithheld(t *testing.T) {
	for name, c := range map[string]struct {
		score func(r *rand.Rand, cells *[4][]float64, i int) float64
		code  string
		least [3]float64 // at 7, 4 and 3 decimals
	}{
		"one seed": {func(_ *rand.Rand, cells *[4][]float64, _ int) float64 { return cells[0][0] },
			"copied_replicates", [3]float64{99, 95, 70}},
		"five seeds": {func(_ *rand.Rand, cells *[4][]float64, i int) float64 { return cells[0][i%5] },
			"copied_replicates", [3]float64{95, 95, 70}},
		"best of two": {func(_ *rand.Rand, cells *[4][]float64, i int) float64 { return max(cells[1][i], cells[2][i]) },
			"oracle_baseline", [3]float64{99, 99, 99}},
		"two zeros": {func(_ *rand.Rand, cells *[4][]float64, i int) float64 {
			return cells[0][i] * float64(min(1, i/2))
		},
			"repeated_value", [3]float64{99, 99, 99}},
		"six typical scores": {func(_ *rand.Rand, cells *[4][]float64, i int) float64 { return cells[0][max(5, i)] },
			"repeated_value", [3]float64{99, 50, 0}},
		"reversed": {func(_ *rand.Rand, cells *[4][]float64, i int) float64 { return 1 - cells[0][i] },
			"below_chance", [3]float64{99, 99, 99}},
		"percent": {func(_ *rand.Rand, cells *[4][]float64, i int) float64 { return 100 * cells[0][i] },
			"mixed_scale", [3]float64{99, 99, 99}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			plant := func(r *rand.Rand, s *drawnScores) {
				for i := range s[0][0] {
					s[0][0][i] = c.score(r, &s[0], i)
				}
			}
			for i, decimals := range []int{7, 4, 3} {
				rows := scoreStudies{"auc", decimals, 20, normalScores(0.75), plant}.rows(t, simulationSize(200))
				var hits, others rate
				withheld := withheldBy(c.code)
				hits.countStudies(rows, "study", func(r row) bool { return r["family"] == "0" && withheld(r) })
				others.countStudies(rows, "study", func(r row) bool { return r["family"] != "0" && withheldBy("")(r) })
				hits.expect(t, fmt.Sprintf("%s at %d decimals", c.code, decimals), c.least[i], 100)
				others.expect(t, "in other families", 0, 1)
			}
		})
	}
}

// Ten test sets of 20 cases are drawn from a pool, which is fresh each time or not. Ids are row numbers.
func TestSimulatedTestSets(t *testing.T) {
	number := func(r *rand.Rand, _ int) float64 { return math.Round(1000*r.NormFloat64()) / 1000 }
	class := func(r *rand.Rand, _ int) float64 { return float64(r.IntN(2)) }
	inTurn := func(_ *rand.Rand, i int) float64 { return float64(i % 2) }
	for name, c := range map[string]struct {
		role      string
		pool      int
		fresh     bool
		outcome   func(*rand.Rand, int) float64
		low, high float64
	}{
		"fresh numbers":         {"replicate", 20, true, number, 0, 1},
		"fresh classes":         {"replicate", 20, true, class, 0, 1},
		"fresh classes in turn": {"replicate", 100, true, inTurn, 0, 1},
		"resplit numbers":       {"replicate", 100, false, number, 99, 100},
		"resplit classes":       {"replicate", 100, false, class, 99, 100},
		"one test set":          {"replicate", 20, false, number, 99, 100},
		"folds":                 {"split", 100, false, class, 0, 1},
		"seeds":                 {"split", 20, false, class, 99, 100},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r, text := rand.New(rand.NewPCG(1, 2)), []byte("study,"+c.role+",case,truth,strategy,prediction\n")
			for study := range simulationSize(500) {
				outcomes := make([]float64, c.pool)
				for set := range 10 {
					for i := range outcomes {
						if set == 0 || c.fresh {
							outcomes[i] = c.outcome(r, i)
						}
					}
					for _, i := range r.Perm(c.pool)[:20] {
						for _, strategy := range []string{"single", "integrated"} {
							text = fmt.Appendf(text, "%d,%d,%d,%v,%s,%.4f\n",
								study, set, i, outcomes[i], strategy, r.Float64())
						}
					}
				}
			}
			s, ask, code := newStudy(t), contrastWithSingle, "shared_cases"
			s.ok("ingest", s.file("predictions.csv", string(text)), "--condition", "study", "--metric", "mse")
			if c.role == "split" {
				ask, code = ask+" --method corrected-t --folds 5", "same_test_cases"
			}
			var withheld rate
			withheld.countRows(s, ask, withheldBy(code))
			withheld.expect(t, code, c.low, c.high)
		})
	}
}

// Seeds of a model answer the same questions, and find the same ones hard.
func TestScoresOfCasesTellSeedsFromFreshDraws(t *testing.T) {
	t.Parallel()
	for persistence, verdict := range map[float64]string{0: "inconclusive", 1: "not_tested"} {
		r, text := rand.New(rand.NewPCG(1, 2)), []byte("replicate,strategy,case,correct\n")
		for question := range 100 {
			ease := persistence * r.NormFloat64()
			for i := range 10 {
				text = fmt.Appendf(text, "%d,%s,%d,%v\n", i/2, line("single integrated")[i%2], question,
					ease > r.NormFloat64())
			}
		}
		s := newStudy(t)
		s.ok("ingest", s.file("answers.csv", string(text)), "--higher-is-better", "correct")
		s.gives(line(contrastWithSingle), want{"verdict": verdict})
		contains(t, s.ok(line(contrastWithSingle)...), "All replicates share", "--unit case")
	}
}
