package diagnose

import (
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
)

// These simulations try each detector on many more kinds of score than those of the whole command can afford.

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

// trials returns the quick or the long number of repetitions.
func trials(quick, long int) int {
	if os.Getenv("CETERIS_LONG_TESTS") != "" {
		return long
	}
	return quick
}

func draw(n int, next func() float64) []float64 {
	x := make([]float64, n)
	for i := range x {
		x[i] = next()
	}
	return x
}

// A scoring draws the scores of several models on one split. The level of a data set is from 0 to 1.
type scoring func(r *rand.Rand, models int, level float64) []float64

func normal(mean, sd float64) scoring {
	return func(r *rand.Rand, models int, _ float64) []float64 {
		shared := mean + sd*r.NormFloat64()
		return draw(models, func() float64 { return shared + sd/2*r.NormFloat64() })
	}
}

func logNormal(r *rand.Rand, models int, level float64) []float64 {
	return draw(models, func() float64 { return math.Exp(8*level - 4 + 0.3*r.NormFloat64()) })
}

// table counts true and false positives among p positive and n negative cases.
type table struct{ tp, fp, p, n float64 }

func accuracy(t table) float64 { return (t.tp + t.n - t.fp) / (t.p + t.n) }

func mistakes(t table) float64 { return t.p - t.tp + t.fp }

func f1(t table) float64 { return 2 * t.tp / max(1, t.tp+t.fp+t.p) }

func mcc(t table) float64 {
	return (t.tp*t.n - t.fp*t.p) / math.Sqrt(max(1, t.p*t.n*(t.tp+t.fp)*(t.p+t.n-t.tp-t.fp)))
}

// classified scores models that agree on most cases. A skill of 0 stands for one that varies by data set.
func classified(cases int, skill float64, score func(table) float64) scoring {
	return func(r *rand.Rand, models int, level float64) []float64 {
		tables, right := make([]table, models), skill
		if skill == 0 {
			right = min(1, 0.6+0.45*level)
		}
		for i := range cases {
			luck, together := r.Float64(), r.Float64() < 0.6
			for m := range tables {
				if !together {
					luck = r.Float64()
				}
				if t := &tables[m]; 5*i < 2*cases {
					t.p, t.tp = t.p+1, t.tp+indicator(luck < right)
				} else {
					t.n, t.fp = t.n+1, t.fp+indicator(luck >= right)
				}
			}
		}
		scores := make([]float64, models)
		for m, t := range tables {
			scores[m] = score(t)
		}
		return scores
	}
}

func indicator(holds bool) float64 { return float64(one(holds)) }

// auc scores models that separate two classes by some standard deviations.
func auc(cases int, separation float64) scoring {
	return func(r *rand.Rand, models int, _ float64) []float64 {
		shared, positives := draw(cases, r.NormFloat64), cases/3+r.IntN(cases/4)
		return draw(models, func() (ordered float64) {
			risks := make([]float64, cases)
			for i := range risks {
				risks[i] = 0.7*(shared[i]+r.NormFloat64()) + separation*indicator(i < positives)
			}
			for _, positive := range risks[:positives] {
				for _, negative := range risks[positives:] {
					ordered += indicator(positive > negative)
				}
			}
			return ordered / float64(positives*(cases-positives))
		})
	}
}

// withReference makes the first model one that ignores its inputs.
func withReference(others scoring, score func(r *rand.Rand) float64) scoring {
	return func(r *rand.Rand, models int, level float64) []float64 {
		scores := others(r, models, level)
		scores[0] = score(r)
		return scores
	}
}

func always(score float64) func(*rand.Rand) float64 { return func(*rand.Rand) float64 { return score } }

// priorLogLoss is that of predicting the prevalence in 100 training cases, on 50 test cases.
func priorLogLoss(r *rand.Rand) float64 {
	prevalence := func(n int) float64 { return meanOf(draw(n, func() float64 { return indicator(r.Float64() < 0.3) })) }
	q, p := prevalence(100), prevalence(50)
	return -p*math.Log(q) - (1-p)*math.Log(1-q)
}

type scores struct {
	name, metric string
	decimals     []int
	draw         scoring
}

const unrounded = 16

var cleanScores = []scores{
	{"normal", "mse", []int{2, 3, 4, 5, 7, unrounded}, normal(0.3, 0.03)},
	{"normal", "score", []int{3, 6}, normal(0.7, 0.03)},
	{"narrow", "mse", []int{2, 3}, normal(0.3, 0.003)},
	{"widely varying", "mse", []int{2, 4}, logNormal},
	{"20 cases", "accuracy", []int{unrounded}, classified(20, 0.8, accuracy)},
	{"30 cases", "accuracy", []int{2, 3, unrounded}, classified(30, 0.8, accuracy)},
	{"70 cases", "accuracy", []int{2, 4}, classified(70, 0.8, accuracy)},
	{"20 cases, often perfect", "accuracy", []int{2}, classified(20, 0.95, accuracy)},
	{"100 cases, often perfect", "accuracy", []int{2}, classified(100, 0.98, accuracy)},
	{"easy and hard data sets", "accuracy", []int{3}, classified(60, 0, accuracy)},
	{"20 cases", "f1", []int{2, 3, unrounded}, classified(20, 0.8, f1)},
	{"100 cases", "f1", []int{3, 6}, classified(100, 0.85, f1)},
	{"30 cases", "mcc", []int{3, unrounded}, classified(30, 0.8, mcc)},
	{"MCC on 50 cases", "score", []int{6, unrounded}, classified(50, 0.85, mcc)},
	{"counts", "mistakes", []int{0}, classified(40, 0.9, mistakes)},
	{"70 whole errors", "mae", []int{4, 7, unrounded}, classified(70, 0.7, accuracy)},
	{"1,300 whole errors", "mae", []int{6}, func(r *rand.Rand, models int, _ float64) []float64 {
		return draw(models, func() float64 { return math.Round(900+20*r.NormFloat64()) / 1300 })
	}},
	{"70 whole errors", "rmse", []int{4, 7, unrounded},
		classified(70, 0.7, func(t table) float64 { return math.Sqrt(accuracy(t)) })},
	{"percent on 70 cases", "error_rate", []int{1},
		classified(70, 0.98, func(t table) float64 { return 100 - 100*accuracy(t) })},
	{"20 cases", "auc", []int{2, 4, unrounded}, auc(20, 1.5)},
	{"80 cases", "auc", []int{7}, auc(80, 2.5)},
	{"20 cases, useless", "auc", []int{3}, auc(20, 0)},
	{"60 cases, useless", "auc", []int{3}, auc(60, 0)},
	{"useless and biased", "cindex", []int{4}, normal(0.475, 0.03)},
	{"beside the majority class", "accuracy", []int{3, 4, unrounded},
		withReference(classified(70, 0.8, accuracy), always(43.0/70))},
	{"beside guessing", "log_loss", []int{3, 4, unrounded}, withReference(normal(0.7, 0.05), always(math.Log(3)))},
	{"beside the prevalence", "log_loss", []int{4, unrounded}, withReference(normal(0.4, 0.05), priorLogLoss)},
}

type design struct{ replicates, splits, models int }

// simulate draws a study, unrounded.
func (s scores) simulate(r *rand.Rand, d design) Study {
	study := Study{Cells: make([][]float64, d.models), Starts: evenStarts(d.replicates, d.splits),
		Metric: traitsOf(s.metric)}
	for range d.replicates {
		level := r.Float64()
		for range d.splits {
			for m, score := range s.draw(r, d.models, level) {
				study.Cells[m] = append(study.Cells[m], score)
			}
		}
	}
	return study
}

func evenStarts(replicates, splits int) []int {
	starts := make([]int, replicates+1)
	for r := range starts {
		starts[r] = r * splits
	}
	return starts
}

func (s Study) roundedTo(decimals int) Study {
	if decimals == unrounded {
		return s
	}
	s.Cells = slices.Clone(s.Cells)
	for i, scores := range s.Cells {
		s.Cells[i] = make([]float64, len(scores))
		for j, v := range scores {
			s.Cells[i][j] = math.Round(v*math.Pow10(decimals)) / math.Pow10(decimals)
		}
	}
	return s
}

// doubts lists those that any cell raises, with the first as the baseline.
func (s Study) doubts() (found []string) {
	raise := func(doubt string, holds bool) {
		if holds && !slices.Contains(found, doubt) {
			found = append(found, doubt)
		}
	}
	var scales []Scale
	for i := range s.Cells {
		signs := s.Signs(i)
		raise("copied", signs.Copy.Count > 0)
		raise("repeated", signs.Repeat.Count > 0 && !signs.Repeat.Degenerate)
		raise("reversed", signs.BelowChance)
		scales = append(scales, signs.Scale)
	}
	raise("copied", s.CopiedThroughout().Count > 0)
	raise("oracle", s.Oracle(0, s.Cells[1:]) != nil)
	_, _, mixed := MixedScale(scales)
	raise("mixed", mixed)
	return found
}

// A study here is 24 cells, in as many conditions as that takes.
func TestDoubtsSpareCleanStudies(t *testing.T) {
	designs := []design{
		{3, 1, 4}, {5, 1, 2}, {10, 1, 3}, {20, 1, 6}, {4, 5, 3},
		{2, 1, 2}, {7, 1, 4}, {50, 1, 2}, {200, 1, 12}, {20, 5, 6}, {1, 25, 4},
	}[:trials(5, 11)]
	r, studies := seeded(), trials(10, 100)
	allowed := 0.01*float64(studies) + 3*math.Sqrt(0.01*float64(studies)) + 1
	for _, s := range cleanScores {
		for _, d := range designs {
			type key struct {
				doubt    string
				decimals int
			}
			fired := map[key]int{}
			for range studies {
				raised := map[key]bool{}
				for range 24 / d.models {
					study := s.simulate(r, d)
					for _, decimals := range s.decimals {
						for _, doubt := range study.roundedTo(decimals).doubts() {
							raised[key{doubt, decimals}] = true
						}
					}
				}
				for k := range raised {
					fired[k]++
				}
			}
			for k, count := range fired {
				report := t.Logf
				if float64(count) > allowed {
					report = t.Errorf
				}
				report("%s of %s, %+v: %+v in %d of %d studies", s.metric, s.name, d, k, count, studies)
			}
		}
	}
}

func TestDoubtsFindPlantedFaults(t *testing.T) {
	fill := func(value float64, count int) func(Study) {
		return func(s Study) { copy(s.Cells[1], slices.Repeat([]float64{value}, count)) }
	}
	// reseed makes the replicates of some cells cycle through their first few.
	reseed := func(seeds, cells int) func(Study) {
		return func(s Study) {
			for _, scores := range s.Cells[:cells] {
				for r := range s.replicates() {
					copy(s.of(scores, r), s.of(scores, r%seeds))
				}
			}
		}
	}
	change := func(from int, f func(float64) float64) func(Study) {
		return func(s Study) {
			for i := from; i < len(s.Cells[1]); i++ {
				s.Cells[1][i] = f(s.Cells[1][i])
			}
		}
	}
	reverse, percent := func(v float64) float64 { return 1 - v }, func(v float64) float64 { return 100 * v }
	pick := func(s Study) {
		for r := range s.replicates() {
			a, b := s.of(s.Cells[1], r), s.of(s.Cells[2], r)
			if meanOf(a) < meanOf(b) {
				a = b
			}
			copy(s.of(s.Cells[0], r), a)
		}
	}
	stuck := func(count int) func(Study) { return func(s Study) { fill(s.Cells[1][0], count)(s) } }
	imputeMean := func(s Study) { fill(meanOf(s.Cells[1][6:]), 6)(s) }

	loss, high, coarse := normal(0.3, 0.03), normal(0.78, 0.03), classified(100, 0.8, accuracy)
	const u = unrounded
	r, studies := seeded(), trials(40, 300)
	for _, c := range []struct {
		doubt  string
		fault  func(Study)
		design design
		scores scores
	}{
		{"copied", reseed(1, 1), design{3, 1, 2}, scores{"one cell", "mse", []int{u}, loss}},
		{"copied", reseed(1, 1), design{6, 1, 2}, scores{"one cell", "mse", []int{4, 5, 7, u}, loss}},
		{"copied", reseed(1, 1), design{12, 1, 2}, scores{"one cell", "rmse", []int{2, 3, 4}, normal(14, 1)}},
		{"copied", reseed(1, 1), design{5, 1, 2}, scores{"one cell", "auc", []int{4, 6, u}, high}},
		{"copied", reseed(1, 1), design{5, 1, 2}, scores{"one cell", "log_loss", []int{4, 6, u}, loss}},
		{"copied", reseed(1, 1), design{10, 1, 2}, scores{"one cell", "accuracy", []int{5, 6, u}, high}},
		{"copied", reseed(1, 1), design{10, 1, 2}, scores{"one cell", "score", []int{5, 6, u}, high}},
		{"copied", reseed(1, 1), design{4, 5, 2}, scores{"one cell's folds", "mse", []int{3, u}, loss}},
		{"copied", reseed(1, 1), design{10, 10, 2}, scores{"one cell's folds", "accuracy", []int{2}, coarse}},
		{"copied", reseed(5, 1), design{20, 1, 2}, scores{"5 seeds in one cell", "mse", []int{4, 7, u}, loss}},
		{"copied", reseed(5, 1), design{20, 1, 2}, scores{"5 seeds in one cell", "auc", []int{4, 7, u}, high}},
		{"copied", stuck(4), design{12, 1, 2}, scores{"4 alike in one cell", "mse", []int{u}, loss}},
		{"copied or repeated", stuck(6), design{12, 1, 2}, scores{"6 alike in one cell", "auc", []int{7, u}, high}},
		{"copied", reseed(19, 4), design{20, 1, 4}, scores{"one copy", "mse", []int{4, u}, loss}},
		{"copied", reseed(1, 3), design{10, 1, 3}, scores{"every cell", "accuracy", []int{3}, high}},
		{"copied", reseed(5, 4), design{20, 1, 4}, scores{"5 seeds", "auc", []int{3, 4}, high}},
		{"repeated", fill(0, 2), design{8, 1, 2}, scores{"2 zeros", "auc", []int{2, 4, u}, high}},
		{"repeated", fill(0, 5), design{20, 1, 2}, scores{"5 zeros", "accuracy", []int{2}, coarse}},
		{"repeated", fill(0, 3), design{20, 1, 2},
			scores{"3 zeros", "accuracy", []int{2}, classified(20, 0.8, accuracy)}},
		{"repeated", fill(0, 15), design{20, 1, 2}, scores{"15 zeros", "auc", []int{3, u}, high}},
		{"repeated", fill(0, 5), design{10, 5, 2}, scores{"a replicate of zeros", "auc", []int{3}, high}},
		{"repeated", fill(0, 3), design{20, 1, 2}, scores{"3 zeros", "mse", []int{3, u}, loss}},
		{"repeated", fill(0, 3), design{20, 1, 2}, scores{"3 zeros among wide losses", "mse", []int{u}, logNormal}},
		{"repeated", fill(1, 3), design{12, 1, 2}, scores{"3 ones", "error_rate", []int{2, u}, loss}},
		{"repeated", fill(1, 4), design{20, 1, 2}, scores{"4 ones", "auc", []int{4}, normal(0.72, 0.03)}},
		{"repeated", fill(100, 3), design{20, 1, 2}, scores{"3 hundreds", "rmse", []int{2}, normal(14, 1)}},
		{"repeated", fill(-1, 2), design{20, 1, 2}, scores{"2 sentinels", "f1", []int{3}, high}},
		{"repeated", fill(0.5, 6), design{20, 1, 2}, scores{"6 halves", "mse", []int{3, u}, loss}},
		{"repeated", imputeMean, design{20, 1, 2}, scores{"6 means", "mse", []int{4, u}, loss}},
		{"reversed", change(0, reverse), design{3, 1, 2}, scores{"strong", "cindex", []int{2, u}, high}},
		{"reversed", change(0, reverse), design{10, 1, 2}, scores{"weak", "cindex", []int{3}, normal(0.6, 0.03)}},
		{"reversed", change(0, reverse), design{10, 1, 2}, scores{"30 cases", "auc", []int{3}, auc(30, 1.2)}},
		{"reversed", change(0, reverse), design{1, 10, 2}, scores{"folds", "auc", []int{3}, high}},
		{"mixed", change(0, percent), design{3, 1, 2}, scores{"one cell", "accuracy", []int{2, u}, coarse}},
		{"mixed", change(0, percent), design{10, 1, 2}, scores{"one cell", "error_rate", []int{3}, normal(0.05, 0.01)}},
		{"mixed", change(6, percent), design{12, 1, 2}, scores{"half a cell", "auc", []int{3}, high}},
		{"oracle", pick, design{10, 1, 4}, scores{"by replicate", "auc", []int{3, 4, u}, high}},
		{"oracle", pick, design{10, 5, 4}, scores{"by mean", "auc", []int{3, u}, high}},
		{"oracle", pick, design{30, 1, 4}, scores{"100 cases", "accuracy", []int{2}, coarse}},
	} {
		hits := make([]int, len(c.scores.decimals))
		for range studies {
			study := c.scores.simulate(r, c.design)
			c.fault(study)
			for i, decimals := range c.scores.decimals {
				hits[i] += one(slices.ContainsFunc(study.roundedTo(decimals).doubts(), func(doubt string) bool {
					return strings.Contains(c.doubt, doubt)
				}))
			}
		}
		report := t.Logf
		if float64(slices.Min(hits)) < 0.85*float64(studies) {
			report = t.Errorf
		}
		report("%s, %s, %s, %+v: at %v decimals, found in %v of %d",
			c.doubt, c.scores.name, c.scores.metric, c.design, c.scores.decimals, hits, studies)
	}
}
