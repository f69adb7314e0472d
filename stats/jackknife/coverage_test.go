package jackknife

import (
	"math"
	"math/rand/v2"
	"os"
	"testing"

	"ceteris/stats"
	"ceteris/stats/metric"
)

// study draws two models' predictions on n cases, once for each seed.
type study func(r *rand.Rand, n int) (a, b []columns)

func normals(r *rand.Rand, n int) []float64 {
	return each(n, func(int) float64 { return r.NormFloat64() })
}

func one(a, b columns) ([]columns, []columns) { return []columns{a}, []columns{b} }

func regression(r *rand.Rand, n int) (a, b []columns) {
	truth := normals(r, n)
	model := func(sd float64) columns {
		guess := each(n, func(int) float64 { return sd * r.NormFloat64() })
		return columns{metric.Truth: truth, metric.Prediction: guess}
	}
	return one(model(0.3), model(0.5))
}

func lognormalLosses(r *rand.Rand, n int) (a, b []columns) {
	losses := each(n, func(int) float64 { return math.Exp(r.NormFloat64()) })
	return one(columns{metric.Loss: losses}, columns{metric.Loss: make([]float64, n)})
}

// disagreeing models are each alone right on 2% and 0.2% of cases.
func disagreeing(r *rand.Rand, n int) (a, b []columns) {
	truth := each(n, func(i int) float64 { return float64(i % 2) })
	luck := each(n, func(int) float64 { return r.Float64() })
	model := func(from, to float64) columns {
		return columns{metric.Truth: truth, metric.Prediction: each(n, func(i int) float64 {
			return math.Abs(truth[i] - oneIf(luck[i] < from || luck[i] > to))
		})}
	}
	return one(model(0.1, 0.998), model(0.12, 1))
}

// classifiers have correlated noise, and separate the classes by the given numbers of its SD.
func classifiers(prevalence, separationA, separationB float64) study {
	return func(r *rand.Rand, n int) (a, b []columns) {
		truth, shared := each(n, func(int) float64 { return oneIf(r.Float64() < prevalence) }), normals(r, n)
		model := func(separation float64) columns {
			return columns{metric.Truth: truth, metric.Prediction: each(n, func(i int) float64 {
				return 1 / (1 + math.Exp(-separation*(truth[i]-0.5)-0.8*shared[i]-0.6*r.NormFloat64()))
			})}
		}
		return one(model(separationA), model(separationB))
	}
}

// survival has about a third of its cases censored, and times rounded to make ties.
func survival(r *rand.Rand, n int) (a, b []columns) {
	risk, times, events := normals(r, n), make([]float64, n), make([]float64, n)
	for i := range risk {
		event, censoring := math.Ceil(10*r.ExpFloat64()/math.Exp(risk[i])), math.Ceil(20*r.ExpFloat64())
		times[i], events[i] = min(event, censoring), oneIf(event <= censoring)
	}
	model := func(sd float64) columns {
		guess := each(n, func(i int) float64 { return risk[i] + sd*r.NormFloat64() })
		c := columns{metric.Time: times, metric.Event: events, metric.Prediction: guess}
		for _, t := range []float64{2, 5, 10} {
			c[metric.SurvivalColumn(t)] = each(n, func(i int) float64 { return math.Exp(-t / 10 * math.Exp(guess[i])) })
		}
		return c
	}
	return one(model(0.5), model(1))
}

// clustered has clusters of the given mean size, on each of which one model has its own advantage.
func clustered(size int, declared bool) study {
	return func(r *rand.Rand, n int) (a, b []columns) {
		advantage, cluster := normals(r, n/size), each(n, func(int) float64 { return float64(r.IntN(n / size)) })
		a, b = classifiers(0.4, 1.2, 0.8)(r, n)
		for i, k := range cluster {
			a[0][metric.Prediction][i] += 0.2 * advantage[int(k)] * (a[0][metric.Truth][i] - 0.5)
		}
		if declared {
			a[0][metric.Cluster], b[0][metric.Cluster] = cluster, cluster
		}
		return a, b
	}
}

func inPairs(s study) study {
	return func(r *rand.Rand, n int) (a, b []columns) {
		a, b = s(r, n)
		pairs := each(n, func(i int) float64 { return float64(i / 2) })
		a[0][metric.Cluster], b[0][metric.Cluster] = pairs, pairs
		return a, b
	}
}

// seeded has three refits, whose luck has the given multiple of the variance that the cases bring.
// Over all seeds and cases, the two models are equally good.
func seeded(ratio float64) study {
	return func(r *rand.Rand, n int) (a, b []columns) {
		model := func() (seeds []columns) {
			ofCase := normals(r, n)
			for range 3 {
				luck := r.NormFloat64() * math.Sqrt(3*ratio/float64(n))
				loss := func(i int) float64 { return ofCase[i] + luck + 0.3*r.NormFloat64() }
				seeds = append(seeds, columns{metric.Loss: each(n, loss)})
			}
			return seeds
		}
		return model(), model()
	}
}

// TestCoverage counts how often the 95% interval holds the difference in a huge sample. A study with no
// spread counts as a miss. The manual's figures are those of CETERIS_LONG_TESTS=1 go test -v.
func TestCoverage(t *testing.T) {
	studies, huge, long := 1500, 200_000, os.Getenv("CETERIS_LONG_TESTS") != ""
	if long {
		studies, huge = 10_000, 2_000_000
	}
	usual := classifiers(0.4, 1.2, 0.8)
	for _, c := range []struct {
		why, metric string
		n           int
		draw        study
		quick       bool    // else only in the long tests
		low, high   float64 // a high under 93 is a limit that the manual gives
	}{
		{"a mean loss", "mse", 100, regression, true, 93, 97},
		{"rare disagreement", "accuracy", 100, disagreeing, true, 93, 100},
		{"AUC", "auc", 100, usual, true, 93, 97},
		{"the C-index", "cindex", 100, survival, true, 93, 97},
		{"30 clusters", "auc", 600, clustered(20, true), true, 93, 97},
		{"3 seeds", "loss", 100, seeded(1), true, 93, 98},

		{"rare disagreement", "accuracy", 500, disagreeing, false, 93, 100},
		{"10 clusters", "auc", 200, clustered(20, true), false, 93, 97},
		{"r2", "r2", 100, regression, false, 93, 97},
		{"F1", "f1", 100, usual, false, 93, 97},
		{"MCC", "mcc", 100, usual, false, 93, 97},
		{"average precision", "average_precision", 100, usual, false, 93, 98},
		{"Uno's C", "uno_c@10", 100, survival, false, 93, 97},
		{"integrated Brier", "ibrier", 100, survival, false, 93, 97},

		{"lognormal differences", "loss", 30, lognormalLosses, false, 0, 93},
		{"AUC 0.98 against 0.96", "auc", 60, classifiers(0.4, 3, 2.5), false, 0, 93},
		{"3 seeds that outweigh the cases", "loss", 100, seeded(10), false, 0, 93},
		{"rare disagreement", "balanced_accuracy", 100, disagreeing, false, 0, 93},
		{"rare disagreement in clusters", "accuracy", 100, inPairs(disagreeing), false, 0, 93},
		{"30 clusters left undeclared", "auc", 600, clustered(20, false), false, 0, 93},
	} {
		if !c.quick && !long {
			continue
		}
		t.Run(c.why+"/"+c.metric, func(t *testing.T) {
			r := rand.New(rand.NewPCG(1, 2))
			estimate := func(n int) Estimate {
				a, b := c.draw(r, n)
				return difference(cell(t, c.metric, a...), cell(t, c.metric, b...))
			}
			truth := estimate(huge).Value
			var covered, tested float64
			for range studies {
				if e := estimate(c.n); e.Untested == nil {
					low, high := stats.T{Mean: e.Center, StdError: e.StdError, DF: min(e.DF, 1e6)}.Interval(0.95)
					covered, tested = covered+oneIf(low <= truth && truth <= high), tested+1
				}
			}
			percent := 100 * covered / tested
			if t.Logf("%d cases: %.1f%% of %.0f", c.n, percent, tested); !(percent >= c.low && percent <= c.high) {
				t.Errorf("want from %v%% to %v%%", c.low, c.high)
			}
		})
	}
}
