package main

import (
	"fmt"
	"iter"
	"math"
	"math/rand/v2"
	"strconv"
)

var (
	families   = []string{"linear", "forest", "svm", "boost", "knn"}
	strategies = []string{"block_a", "block_b", "early", "late"}
	ratios     = []string{"low", "mid", "high", "max"}
)

const (
	models  = 20   // families × strategies
	scoreSD = 0.03 // of a score about its cell's mean
)

// study is a complete grid of simulated scores. A score depends only on the seed and its position,
// so every order and layout of a study holds the same numbers.
type study struct {
	conditions, replicates, splits int
	seed                           uint64
}

type score struct {
	N         int64   `json:"n"         parquet:"n"`
	SNR       string  `json:"snr"       parquet:"snr,dict"`
	Replicate int64   `json:"replicate" parquet:"replicate"`
	Split     int64   `json:"split"     parquet:"split"`
	Family    string  `json:"family"    parquet:"family,dict"`
	Strategy  string  `json:"strategy"  parquet:"strategy,dict"`
	Metric    string  `json:"metric"    parquet:"metric,dict"`
	Value     float64 `json:"value"     parquet:"value"`
}

var keyColumns = []string{"n", "snr", "replicate", "split", "family", "strategy"}

func (s score) key() []string {
	return []string{integer(s.N), s.SNR, integer(s.Replicate), integer(s.Split), s.Family, s.Strategy}
}

func integer(n int64) string   { return strconv.FormatInt(n, 10) }
func decimal(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }

func (s study) String() string {
	return fmt.Sprintf("%dx%dx%d-%d", s.conditions, s.replicates, s.splits, s.seed)
}

func (s study) size() int { return s.conditions * s.replicates * s.splits * models }

// normal is the standard normal draw at a position of a stream.
func (s study) normal(stream uint64, position int) float64 {
	const spread = 0x9e3779b97f4a7c15 // neighbouring states would give related draws
	return rand.New(rand.NewPCG(s.seed+stream*spread, uint64(position+1)*spread)).NormFloat64()
}

func round(x, steps float64) float64 { return math.Round(x*steps) / steps }

// at gives the scores in the order of a job's loops: condition, replicate, split, family, strategy.
func (s study) at(i int) score {
	strategy, family := i%len(strategies), i%models/len(strategies)
	split, replicate, condition := i/models%s.splits, i/models/s.splits%s.replicates, i/models/s.splits/s.replicates
	mean := 0.5 + 0.02*float64(family) - 0.01*float64(strategy)
	return score{
		N: int64(100 * (1 + condition/len(ratios))), SNR: ratios[condition%len(ratios)],
		Replicate: int64(replicate + 1), Split: int64(split + 1),
		Family: families[family], Strategy: strategies[strategy],
		Metric: "mse", Value: round(mean+scoreSD*s.normal(0, i), 1e6),
	}
}

// everyReplicate yields the positions of one replicate in every n.
func (s study) everyReplicate(n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		size := s.splits * models
		for first := 0; first < s.size(); first += n * size {
			for i := range span(first, first+size) {
				if !yield(i) {
					return
				}
			}
		}
	}
}

func span(from, to int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := from; i < to && yield(i); i++ {
			continue
		}
	}
}

// prediction gives row i of a study that has this many cases to a split. All models share a split's outcomes.
func (s study) prediction(i, cases int) []string {
	fit := s.at(i / cases)
	truth := round(s.normal(1, i/cases/models*cases+i%cases), 1e3)
	predicted := round(truth+math.Sqrt(fit.Value)*s.normal(2, i), 1e5)
	id := (fit.Split-1)*int64(cases) + int64(i%cases)
	return append(fit.key(), integer(id), decimal(truth), decimal(predicted))
}

// summarySQL is what a loaded table of scores is asked, and summary is the right answer.
const summarySQL = `SELECT family, strategy, count(*) AS scores, avg(value) AS mean
	FROM scores WHERE metric = 'mse' GROUP BY 1, 2`

func (s study) summary() answer {
	var sums [models]float64
	for i := range s.size() {
		sums[i%models] += s.at(i).Value
	}
	expected, count := answer{}, float64(s.size()/models)
	for i, sum := range sums {
		key := s.at(i).Family + " " + s.at(i).Strategy
		expected[key+" scores"], expected[key+" mean"] = count, sum/count
	}
	return expected
}
