package jackknife

import (
	"encoding/csv"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"testing"

	"ceteris/stats"
	"ceteris/stats/metric"
)

type columns map[string][]float64

func (c columns) sample() metric.Sample {
	var s metric.Sample
	for name, values := range c {
		s.Columns = append(s.Columns, metric.Column{Name: name, Values: values})
	}
	return s
}

func cell(t testing.TB, name string, seeds ...columns) *Cell {
	t.Helper()
	samples := make([]metric.Sample, len(seeds))
	for i, seed := range seeds {
		samples[i] = seed.sample()
	}
	c, err := NewCell(name, samples)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func difference(a, b *Cell) Estimate { return Combine([]Term{{a, 1}, {b, -1}}) }

func each(n int, value func(i int) float64) []float64 {
	values := make([]float64, n)
	for i := range values {
		values[i] = value(i)
	}
	return values
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}

func expect(t *testing.T, what string, got, want, relative float64) {
	t.Helper()
	if !(math.Abs(got-want) <= relative*math.Abs(want)) {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}

// read returns a strategy's columns for each split, with the named column as the cluster.
func read(t *testing.T, file, strategy, cluster string) []columns {
	t.Helper()
	f, err := os.Open("testdata/" + file)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = f.Close() }()
	rows, err := csv.NewReader(f).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	header := rows[0]
	var seeds []columns
	for _, row := range rows[1:] {
		if row[slices.Index(header, "strategy")] != strategy {
			continue
		}
		split := 1
		if at := slices.Index(header, "split"); at >= 0 {
			split, _ = strconv.Atoi(row[at])
		}
		if split > len(seeds) {
			seeds = append(seeds, columns{})
		}
		for j, name := range header {
			if name == cluster {
				name = metric.Cluster
			}
			v, _ := strconv.ParseFloat(row[j], 64) // no metric reads the text columns
			seeds[split-1][name] = append(seeds[split-1][name], v)
		}
	}
	return seeds
}

// The values are from R 4.5.
func TestReferenceValues(t *testing.T) {
	for _, c := range []struct {
		file, metric, cluster string
		value, stdError, df   float64
	}{
		{"one-test-set.csv", "brier", "", -0.059692033, 0.011899504, 149},
		{"one-test-set.csv", "auc", "", 0.14195556, 0.031162070, 149},
		{"one-test-set.csv", "brier", "patient", -0.059692033, 0.013748333, 29},
		{"one-test-set.csv", "auc", "patient", 0.14195556, 0.033358912, 29},
		{"seeds-one-test-set.csv", "mse", "", -0.22431823, 0.32928267, 39.555973},
	} {
		t.Run(c.file+"/"+c.metric+"/"+c.cluster, func(t *testing.T) {
			of := func(strategy string) *Cell { return cell(t, c.metric, read(t, c.file, strategy, c.cluster)...) }
			e := difference(of("integrated"), of("single"))
			expect(t, "the estimate", e.Value, c.value, 5e-8)
			expect(t, "the standard error", e.StdError, c.stdError, 5e-8)
			expect(t, "df", e.DF, c.df, 5e-8)
			if e.Center != e.Value || e.Adjusted || e.Constant || e.Clustered != (c.cluster != "") {
				t.Errorf("%+v", e)
			}
		})
	}
}

func TestAMeanOverCasesIsThePairedT(t *testing.T) {
	for _, scale := range []float64{1, 1e-200, 1e200} {
		a := each(40, func(i int) float64 { return scale * float64(i*i) })
		b := each(40, func(i int) float64 { return scale * float64(i%7) })
		d := each(40, func(i int) float64 { return a[i] - b[i] })
		want := stats.PairedT(d)
		score := metric.ScorePrefix + "bleu"
		for _, e := range []Estimate{
			difference(cell(t, "bleu", columns{score: a}), cell(t, "bleu", columns{score: b})),
			Combine([]Term{{MeanCell(d, rand.Perm(40)), 1}}),
		} {
			expect(t, "the estimate", e.Value, want.Mean, 1e-13)
			expect(t, "the standard error", e.StdError, want.StdError, 1e-13)
			expect(t, "df", e.DF, want.DF, 0)
			expect(t, "the skew", e.Skew, 0.10714571938, 1e-9) // scipy.stats.skew(d, bias=False) / sqrt(40)
		}
	}
}

func TestEqualClustersGiveTheTOnTheirMeans(t *testing.T) {
	values, cluster := each(36, func(i int) float64 { return math.Sin(float64(i)) }), make([]int, 36)
	for i := range cluster {
		cluster[i] = -5 * (i % 12)
	}
	want := stats.PairedT(each(12, func(k int) float64 { return (values[k] + values[k+12] + values[k+24]) / 3 }))
	e := Combine([]Term{{MeanCell(values, cluster), 1}})
	expect(t, "the standard error", e.StdError, want.StdError, 1e-13)
	if e.DF != 11 || !e.Clustered || e.Cases != 36 || e.Units != 12 {
		t.Errorf("%+v", e)
	}
}

func TestScoresOfZeroOrOneAreAdjusted(t *testing.T) {
	a := columns{metric.Loss: each(98, func(i int) float64 { return oneIf(i < 60) })}
	b := columns{metric.Loss: each(98, func(i int) float64 { return oneIf(i >= 5 && i < 61) })}
	x, y := cell(t, "loss", a), cell(t, "loss", b)

	// Bonett and Price's formula, with 5 and 1 disagreements: (5 + 1)/100 and (1 + 1)/100.
	e := difference(x, y)
	expect(t, "the estimate", e.Value, 4.0/98, 1e-13)
	expect(t, "the centre", e.Center, 0.06-0.02, 1e-13)
	expect(t, "the standard error", e.StdError, math.Sqrt((0.06+0.02-0.04*0.04)/100), 1e-13)
	if !e.Adjusted || !math.IsInf(e.DF, 1) || e.Skew != 0 || e.Constant {
		t.Errorf("%+v", e)
	}
	if halves := Combine([]Term{{x, 0.5}, {y, -1}, {x, 0.5}}); halves != e {
		t.Errorf("with a cell in two terms: %+v, want %+v", halves, e)
	}
	if same := difference(x, cell(t, "loss", a)); !same.Constant || !same.Adjusted || same.Center != 0 {
		t.Errorf("with no disagreement: %+v", same)
	}

	seeds := difference(cell(t, "loss", a, a, a), cell(t, "loss", b, b, b))
	three := Combine([]Term{{x, 1}, {y, -0.5}, {cell(t, "loss", b), -0.5}})
	a[metric.Cluster] = each(98, func(i int) float64 { return float64(i / 2) })
	b[metric.Cluster] = a[metric.Cluster]
	for _, e := range []Estimate{seeds, three, difference(cell(t, "loss", a), cell(t, "loss", b))} {
		if e.Adjusted || e.Untested != nil {
			t.Errorf("%+v", e)
		}
	}
}

func TestRoundingIsNoSpread(t *testing.T) {
	shifted := func(by float64) columns {
		loss := func(i int) float64 { return math.Exp(math.Sin(float64(i))) + by + 0.7 }
		return columns{metric.Loss: each(1000, loss)}
	}
	for _, c := range []struct{ a, b, want float64 }{{0.1, 0, 0.1}, {3e-16, 0, 0}} {
		a, b := shifted(c.a), shifted(c.b)
		e := difference(cell(t, "loss", a, a, a), cell(t, "loss", b, b, b))
		if expect(t, "the estimate", e.Value, c.want, 1e-13); !e.Constant || e.StdError != 0 || e.Skew != 0 {
			t.Errorf("%+v", e)
		}
	}
}

func TestTooLittleIsNotTested(t *testing.T) {
	// Of n cases, the first few are positive, or are events.
	study := func(n, few int, cluster func(i int) int) columns {
		c := columns{
			metric.Prediction: each(n, func(i int) float64 { return float64(i%9) / 9 }),
			metric.Truth:      each(n, func(i int) float64 { return oneIf(i < few) }),
			metric.Time:       each(n, func(i int) float64 { return float64(i) }),
		}
		if c[metric.Event] = c[metric.Truth]; cluster != nil {
			c[metric.Cluster] = each(n, func(i int) float64 { return float64(cluster(i)) })
		}
		return c
	}
	modulo := func(k int) func(int) int { return func(i int) int { return i % k } }
	plain, tens := study(50, 20, nil), study(50, 20, modulo(10))
	for _, c := range []struct {
		metric string
		a, b   []columns // b is a unless given
		want   Shortfall
	}{
		{"mse", []columns{study(30, 0, nil)}, nil, Shortfall{}},
		{"auc", []columns{tens, tens, tens}, nil, Shortfall{}},
		{"cindex", []columns{plain}, nil, Shortfall{}},
		{"mse", []columns{tens}, []columns{study(50, 20, func(i int) int { return -(i % 10) })}, Shortfall{}},
		{"mse", []columns{study(29, 0, nil)}, nil, Shortfall{FewCases, 29, 30}},
		{"mse", []columns{study(50, 0, modulo(9))}, nil, Shortfall{FewClusters, 9, 10}},
		{"cindex", []columns{study(50, 19, nil)}, nil, Shortfall{FewEvents, 19, 20}},
		{"uno_c@10", []columns{plain}, nil, Shortfall{FewEvents, 11, 20}},
		{"brier", []columns{study(50, 31, nil)}, nil, Shortfall{FewOfClass, 19, 20}},
		{"auc", []columns{study(50, 20, func(i int) int { return max(i, 19) })}, nil,
			Shortfall{UndefinedWithoutUnit, 1, 0}},
		{"mse", []columns{plain, plain}, nil, Shortfall{TwoSeeds, 2, 3}},
		{"mse", []columns{plain}, []columns{tens}, Shortfall{Reason: ClustersDiffer}},
		{"mse", []columns{tens, tens, study(50, 20, modulo(11))}, nil, Shortfall{Reason: ClustersDiffer}},
		{"mse", []columns{plain, plain, plain, plain}, []columns{plain, plain, plain}, Shortfall{Reason: Unpaired}},
		{"mse", []columns{plain, plain, study(51, 20, nil)}, nil, Shortfall{Reason: Unpaired}},
		{"auc", []columns{plain}, []columns{study(50, 0, nil)}, Shortfall{Reason: Undefined}},
		{"auc", nil, nil, Shortfall{Reason: Undefined}},
	} {
		if c.b == nil {
			c.b = c.a
		}
		e := difference(cell(t, c.metric, c.a...), cell(t, c.metric, c.b...))
		var got Shortfall
		if e.Untested != nil {
			got = *e.Untested
		}
		if got != c.want || math.IsNaN(e.StdError) != (got.Reason != 0) ||
			math.IsNaN(e.Value) != (got.Reason == Undefined) {
			t.Errorf("%s: %+v in %+v, want %+v", c.metric, got, e, c.want)
		}
	}
	if e := Combine([]Term{{MeanCell([]float64{1, 2, 6}, []int{1, 2, 3}), 1}}); e.Value != 3 || e.Untested == nil ||
		*e.Untested != (Shortfall{FewClusters, 3, 10}) {
		t.Errorf("three clusters: %+v", e)
	}
}

func BenchmarkAUCOfTwoModels(b *testing.B) {
	r := rand.New(rand.NewPCG(1, 2))
	truth := each(1_000_000, func(int) float64 { return float64(r.IntN(2)) })
	model := func() columns {
		score := func(i int) float64 { return truth[i] + r.NormFloat64() }
		return columns{metric.Truth: truth, metric.Prediction: each(len(truth), score)}
	}
	x, y := model(), model()
	for b.Loop() {
		difference(cell(b, "auc", x), cell(b, "auc", y))
	}
}
