package metric

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// column encodes cells as ingest does. NA is a missing value.
func column(name string, cells []string) Column {
	c := Column{Name: name, Values: make([]float64, len(cells))}
	var text bool
	for i, cell := range cells {
		var err error
		if c.Values[i], err = strconv.ParseFloat(strings.Replace(cell, "NA", "NaN", 1), 64); err != nil {
			text = true
		}
	}
	if text {
		c.Labels = slices.Compact(slices.Sorted(slices.Values(cells)))
		c.Labels = slices.DeleteFunc(c.Labels, func(label string) bool { return label == "NA" })
		for i, cell := range cells {
			if cell != "NA" {
				c.Values[i] = float64(slices.Index(c.Labels, cell))
			}
		}
	}
	return c
}

// sample reads columns written as "truth 0 1; prediction 0.2 0.9; --positive 1".
func sample(columns string) Sample {
	var s Sample
	for c := range strings.SplitSeq(columns, ";") {
		if words := strings.Fields(c); words[0] == "--positive" {
			s.Positive = words[1]
		} else {
			s.Columns = append(s.Columns, column(words[0], words[1:]))
		}
	}
	return s
}

func expect(t *testing.T, name string, s Sample, want, relative float64) {
	t.Helper()
	got, err := Compute(name, s)
	if err != nil || math.IsNaN(got) != math.IsNaN(want) || math.Abs(got-want) > relative*math.Abs(want) {
		t.Errorf("%s = %v, %v; want %v", name, got, err, want)
	}
}

type referenceCase struct {
	Name, Source, Positive string
	Columns                map[string][]any
	Scores                 map[string]*float64 // nil if undefined
}

func TestAgreesWithScikitLearnAndSurvival(t *testing.T) {
	checked := map[string]bool{"loss": true}
	for _, file := range []string{"testdata/sklearn.json", "testdata/survival.json"} {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		var cases []referenceCase
		if err := json.Unmarshal(data, &cases); err != nil {
			t.Fatal(err)
		}
		for _, c := range cases {
			t.Run(c.Source+"/"+c.Name, func(t *testing.T) {
				s := Sample{Positive: c.Positive}
				for name, values := range c.Columns { // in any order
					s.Columns = append(s.Columns, column(name, strings.Fields(fmt.Sprintln(values...))))
				}
				for name, want := range c.Scores {
					if want == nil {
						want = new(math.NaN())
					}
					expect(t, name, s, *want, 1e-12)
					checked[Base(name)] = true
				}
			})
		}
	}
	for _, name := range Computable() {
		if !checked[name] {
			t.Errorf("%s has no reference value", name)
		}
	}
}

func TestSmallSamples(t *testing.T) {
	const (
		oneClass = "truth 1 1 1; prediction 0.9 0.6 0.8"
		certain  = "truth 1 0 1 0; prediction 0.8 0.3 0 0"
	)
	failed := math.NaN()
	for _, c := range []struct {
		why, metric, columns string
		want                 float64
	}{
		{"one class", "brier", oneClass, 0.07},
		{"one class", "log_loss", oneClass, 0.27977656},
		{"one class", "auc", oneClass, failed},
		{"a tie", "ROC-AUC", "truth 0 1 0; prediction 0.3 0.7 0.7", 0.75},
		{"decision values", "auc", "truth 0 1 0; prediction -3 2 4", 0.5},
		{"certain and wrong", "brier", certain, 0.2825},
		{"certain and wrong", "logloss", certain, 9.155868},
		{"ties", "cindex", "time 2 4 4 4 6 8; event 1 1 0 1 1 0; prediction 0.9 0.5 0.7 0.6 0.5 0.1", 0.79166667},
		{"no comparable pair", "cindex", "time 1 2 2; event 0 1 1; prediction 1 2 3", failed},
		{"a mean", "loss", "loss 1 2 6", 3},
		{"constant truth", "r2", "truth 0.1 0.1 0.1; prediction 0.1 0.2 0.3", failed},
		{"huge", "rmse", "truth 0 0; prediction 1e200 -7e200", 5e200},
		{"tiny", "r2", "truth 1e-200 3e-200; prediction 1e-200 2e-200", 0.5},
		{"overflow", "mse", "truth 0; prediction 1e200", failed},

		{"a missing prediction", "mae", "truth 1 2; prediction 1 NA", failed},
		{"an infinite prediction", "auc", "truth 1 0; prediction Inf 0", failed},
		{"a blank row", "mse", "truth NA; prediction NA", failed},
		{"a missing label", "acc", "truth a b; prediction a NA", failed},
		{"a missing probability", "acc", "truth a b; prediction a b; prediction_a 1 NA; prediction_b 0 1", failed},

		{"spelled as floats", "brier", "truth 1 0; prediction_1.0 0.8 0.4; prediction_0.0 0.2 0.6", 0.1},
		{"spelled as logicals", "brier", "truth 1 0; prediction_TRUE 0.8 0.4; prediction_FALSE 0.2 0.6", 0.1},
		{"one class column", "brier", "truth yes no; prediction_yes 0.8 0.4", 0.1},
		{"positive true", "brier", "truth 1 0; prediction 0.8 0.4; --positive true", 0.1},
		{"positive 0", "brier", "truth 0 1; prediction 0.8 0.4; --positive 0", 0.1},
		{"no positive case", "brier", "truth no no; prediction 0.2 0.4; --positive yes", 0.1},
		{"labels beside columns", "brier",
			"truth a b; prediction a b; prediction_a 0.8 0.4; prediction_b 0.2 0.6", 0.1},

		{"exactly a half", "acc", "truth 0 1; prediction 0.5 0.51", 1},
		{"labels 0/1/2", "acc", "truth 0 1 1 0; prediction 0 1 2 1", 0.5},
		{"only 0 and 1 predicted", "acc", "truth 0 1 2 2; prediction 0 1 1 0", 0.5},
		{"labels 1/2, only 1 here", "acc", "truth 1 2; prediction 1 1", 0.5},
		{"certain probabilities", "acc", "truth 2 2 1; prediction 1 1 0; --positive 2", 1},
		{"numbers among text", "acc", "truth 1 2 3+ 3+; prediction 1 2 2 1", 0.5},
		{"a prediction of another class", "balacc", "truth a a a b; prediction a a c b", 5.0 / 6},
		{"labels overrule columns", "acc",
			"truth a b; prediction b b; prediction_a 0.6 0.1; prediction_b 0.4 0.9", 0.5},
		{"a probability beside columns", "acc",
			"truth a b; prediction 0.4 0.9; prediction_a 0.6 0.1; prediction_b 0.4 0.9", 1},
		{"labels alone for this model", "acc",
			"truth a b; prediction a a; prediction_a NA NA; prediction_b NA NA", 0.5},
		{"columns alone for this model", "acc", "truth a b; prediction NA NA; prediction_a 1 1; prediction_b 0 0", 0.5},
		{"a tie takes the first class", "acc", "truth 9; prediction_10 0.5; prediction_9 0.5", 1},

		{"text labels", "f1", "truth a a b b; prediction a b b b; --positive a", 2.0 / 3},
		{"the other class", "f1", "truth a a b b; prediction a b b b; --positive b", 0.8},
		{"one class column", "f1", "truth a a b; prediction_a 0.9 0.2 0.1", 2.0 / 3},
		{"labels beside one column", "f1", "truth a a b; prediction a a b; prediction_a 0.9 0.2 0.1", 1},
		{"positive 0", "f1", "truth 0 0 1; prediction 0.9 0.2 0.1; --positive 0", 2.0 / 3},
		{"certain probabilities", "f1", "truth 2 2 1; prediction 1 0 0; --positive 2", 2.0 / 3},
		{"none predicted", "f1", "truth 1 0; prediction 0 0", 0},
		{"only false alarms", "f1", "truth 0 0; prediction 1 0", 0},
		{"no positive at all", "f1", "truth 0 0; prediction 0 0", failed},
		{"one class predicted", "mcc", "truth 1 0; prediction 1 1", 0},
		{"one class", "mcc", "truth 1 1; prediction 1 0", failed},
		{"no positive", "average_precision", "truth 0 0; prediction 0.1 0.2", failed},
		{"all tied", "average_precision", "truth 0 0 0 1; prediction 3 3 3 3", 0.25},

		{"no event by the horizon", "uno_c@1", "time 2 3; event 1 1; prediction 2 1", failed},
		{"an event at the horizon", "uno_c@2", "time 2 3; event 1 1; prediction 2 1", 1},
		{"all have had the event", "ibrier", "time 1 1; event 1 1; survival_1 0.5 0.5; survival_2 0 0", 0.125},
		{"follow-up has ended", "ibrier", "time 1 2; event 1 0; survival_1 0.5 0.5; survival_2 0 0", failed},
		{"a missing probability", "ibrier", "time 1 3; event 1 0; survival_1 0.5 0.5; survival_2 0 NA", failed},

		{"side by side", "dice", "score:bleu 1 2; score:dice 0.5 1", 0.75},
		{"scores overrule the formula", "f1", "score:f1 0.5 1; truth 1 0; prediction 1 0", 0.75},
		{"a missing score", "bleu", "score:bleu 1 NA", failed},
	} {
		t.Run(c.why, func(t *testing.T) { expect(t, c.metric, sample(c.columns), c.want, 5e-8) })
	}
}

// advised completes an error with its remedy.
func advised(err error) string {
	if r, ok := RemedyOf(err); ok {
		return fmt.Sprintf("%v with %s %s", err, r.Setting, r.Value)
	}
	return err.Error()
}

func TestBadValuesNameTheirCase(t *testing.T) {
	for _, c := range []struct {
		metric, columns string
		index           int
		message         string
	}{
		{"brier", "truth 0 1; prediction 0.2 1.2", 1, "column prediction: 1.2 is not a probability"},
		{"acc", "truth 0 1; prediction 0.2 1.2", 1, "column prediction: 1.2 is not a probability"},
		{"acc", "truth 1 2; prediction 1 2; --positive 2", 1, "make the classes text with relabel"},
		{"auc", "truth a b; prediction_a 0.5 -0.1; prediction_b 0.5 1.1", 1,
			"column prediction_a: -0.1 is not a probability"},
		{"log_loss", "truth a b; prediction_a 0.5 0.3; prediction_b 0.5 0.6", 1, "sum to 0.9"},
		{"log_loss", "truth a c; prediction_a 0.5 0.4; prediction_b 0.5 0.6", 1,
			`column truth: class "c" has no column`},
		{"brier", "truth no yes; prediction 0.2 0.9", 0, "with positive LABEL"},
		{"auc", "truth 1 2; prediction 0.2 0.9", 1, "with positive LABEL"},
		{"acc", "truth no yes; prediction 0.2 0.9", 0, "with positive LABEL"},
		{"acc", "truth no yes; prediction 0 1", 0, "with positive LABEL"},
		{"acc", "truth 0 1; prediction no yes", 0, "spell the classes alike"},
		{"brier", "truth no yes; prediction 0.2 0.9; --positive Yes", 1,
			`neither "no" nor "yes" is the positive class "Yes"`},
		{"mse", "truth 1 2; prediction 1 oops", 1, `column prediction: "oops" is not a number`},
		{"brier", "truth a b; prediction a b", 0, `"a" is not a number`},
		{"mse", "truth 1 NA; prediction 1 2", 1, "column truth: the value is missing"},
		{"cindex", "time 1 2; event 1 2; prediction 1 2", 1, "column event: 2 is not 0"},
		{"f1", "truth 0 1; prediction 0 1; --positive 0", 0, "may be a class, or the probability of class 0"},
		{"f1", "truth 1 2; prediction 1 1; --positive 2", 0, "may be a class, or the probability of class 2"},
		{"ibrier", "time 1 3; event 1 0; survival_1 1 80; survival_2 0 60", 1, "80 is not a probability"},
		{"ibrier", "time 1 3; event 1 0; survival_1 0 0.1; survival_2 0 0.4", 1, "give 1 − risk"},
		{"bleu", "score:bleu 1 high", 1, `"high" is not a number`},
	} {
		_, err := Compute(c.metric, sample(c.columns))
		bad, ok := errors.AsType[*CaseError](err)
		if !ok || bad.Case != c.index || !strings.Contains(advised(err), c.message) {
			t.Errorf("%s of %s: got %#v, want case %d and %q", c.metric, c.columns, err, c.index, c.message)
		}
	}
}

func TestUnfitSamplesAreNotACasesFault(t *testing.T) {
	for _, c := range [][3]string{
		{"cindex", "truth 1; prediction 1", "cindex needs a column for time; name it with map time=COLUMN"},
		{"mse", "truth 1; prediction_1 1", "mse needs a column for prediction"},
		{"acc", "loss 1", "acc needs a column for truth"},
		{"auc", "truth 1; prediction_1 1; prediction_1.0 0", "name the same class"},
		{"bleu", "truth 1; prediction 1", "choose from mse, rmse"},
		{"blue", "score:bleu 1", "choose from bleu, mse"},
		{"f1", "truth 1 2; prediction 1 2", "which class is positive; name it with positive"},
		{"f1", "truth a b; prediction a b; --positive A", `"A" is neither of the two`},
		{"f1", "truth 0 1 2; prediction 0 1 1", "f1 needs two classes; for more, use f1_macro"},
		{"average_precision", "truth a; prediction_a 1; prediction_b 0", "which class is positive"},
		{"f1", "truth a b; prediction_a 0.9 0.2; --positive b", "positive one with positive a"},
		{"average_precision", "truth 0 1; prediction_0 0.9 0.2", "positive one with positive 0"},
		{"uno_c", "time 1; event 1; prediction 1", "needs a horizon"},
		{"ibrier", "time 1; event 1; survival_1 1", "two or more times"},
		{"ibrier", "time 1; event 1; survival_1 1; survival_1.0 1", "name the same time"},
	} {
		_, err := Compute(c[0], sample(c[1]))
		if _, ofCase := errors.AsType[*CaseError](err); err == nil || ofCase || !strings.Contains(advised(err), c[2]) {
			t.Errorf("%s of %s: got %v, want %q", c[0], c[1], err, c[2])
		}
	}
}

func TestAnySampleIsSafe(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	names := []string{Truth, Time, Event, Prediction, Loss, Cluster, SurvivalColumn(0.5), SurvivalColumn(1),
		ClassPrefix + "0", ClassPrefix + "1", ClassPrefix + "a", ClassPrefix}
	cells := []string{"0", "1", "0.5", "NA", "a", "2", "true", "1e300", "-Inf"}
	metrics := everyMetric()
	for range 5000 {
		s, n := Sample{Positive: []string{"", "", "1", "a"}[r.IntN(4)]}, r.IntN(4)
		for _, name := range names {
			values, variety := make([]string, n), 1+r.IntN(len(cells))
			for i := range values {
				values[i] = cells[r.IntN(variety)]
			}
			if r.IntN(4) > 0 && (r.IntN(3) == 0 || !strings.HasPrefix(name, ClassPrefix)) {
				s.Columns = append(s.Columns, column(name, values))
			}
		}
		before := fmt.Sprint(s)
		for _, name := range metrics {
			d, _ := DeleteEach(name, s)
			if slices.ContainsFunc(d.Changes, func(v float64) bool { return math.IsInf(v, 0) }) {
				t.Fatalf("%s of %v has the changes %v", name, s, d.Changes)
			}
			got, err := Compute(name, s)
			if bad, ok := errors.AsType[*CaseError](err); math.IsInf(got, 0) || ok && (bad.Case < 0 || bad.Case >= n) {
				t.Fatalf("%s of %v = %v, %v", name, s, got, err)
			}
		}
		if fmt.Sprint(s) != before {
			t.Fatalf("%s was changed to %v", before, s)
		}
	}
}

// BenchmarkCompute scores splits of 100 cases, too many of them for the processor to learn their order.
func BenchmarkCompute(b *testing.B) {
	r := rand.New(rand.NewPCG(1, 2))
	samples := make([]Sample, 1000)
	for i := range samples {
		var labels, numbers []float64
		for range 100 {
			labels, numbers = append(labels, float64(r.IntN(2))), append(numbers, r.Float64())
		}
		samples[i].Columns = []Column{
			{Truth, labels, nil}, {Event, labels, nil}, {Prediction, numbers, nil}, {Time, numbers, nil},
			{Loss, numbers, nil}, {SurvivalColumn(0.2), numbers, nil}, {SurvivalColumn(0.5), numbers, nil},
		}
	}
	for _, name := range everyMetric() {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				if _, err := Compute(name, samples[i%len(samples)]); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
