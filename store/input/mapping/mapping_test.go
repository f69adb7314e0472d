package mapping

import (
	"reflect"
	"strings"
	"testing"

	"ceteris/stats/metric"
	"ceteris/store/advice"
	"ceteris/store/record"
)

func parsed(t *testing.T, toml string) Mapping {
	t.Helper()
	m, err := Parse("test", []byte(strings.ReplaceAll(toml, "; ", "\n")))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func wantFlags(t *testing.T, m Mapping, want string) {
	t.Helper()
	if got := advice.All(m.Settings(), advice.AsFlags); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestTheLaterMappingWins(t *testing.T) {
	for _, c := range [][3]string{
		{`map = ["family=a", "split=b"]`, `map = ["family=c"]`, "--map split=b --map family=c"},
		{`map = ["family=a"]`, `condition = ["A"]`, "--condition A"},
		{`map = ["strategy=a"]`, `map = ["blocks=a"]`, "--map strategy=a --map blocks=a"},
		{"", `map = ["replicate=a", "split=b", "split=a", "split=b"]`, "--map split=a --map split=b"},
		{`relabel = ["n:1=2", "n:3=4"]`, `relabel = ["N:1=5"]`, "--relabel n:3=4 --relabel N:1=5"},
		{`lower-is-better = ["x", "y"]`, `no-direction = ["X"]`, "--lower-is-better y --no-direction X"},
	} {
		wantFlags(t, parsed(t, c[0]).With(parsed(t, c[1])), c[2])
	}
}

func TestWhatLastsBeyondOneFile(t *testing.T) {
	m := parsed(t, `set = ["n=1"]; where = ["a=b"]; encoding = "latin1"; failed = ["value=", "status=bad"]; `+
		`as-written = ["*", "@blanks", "@zeros", "@last-line", "site"]; map = ["family=a", "split=b"]`)
	wantFlags(t, m.Lasting([]advice.Choice{advice.Map.To("split=b")}),
		"--failed status=bad --map family=a --as-written site")
}

func TestSparingAColumn(t *testing.T) {
	m := parsed(t, `relabel = ["Model:a=b", "site:a=b"]; failed = ["model!=a", "value=0"]`)
	wantFlags(t, m.Sparing([]string{"model", "site=a"}), "--relabel site:a=b --failed value=0")
}

// A field that With or Settings forgot would be ignored in silence.
func TestEveryKeyIsCombinedAndListed(t *testing.T) {
	for field := range reflect.TypeFor[Mapping]().Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("toml"), ",")
		value := map[string]string{"string": `"a"`, "[]string": `["a"]`, "[]float64": "[1]"}[field.Type.String()]
		m := parsed(t, key+" = "+value)
		for _, combined := range []Mapping{m.With(Mapping{}), Mapping{}.With(m)} {
			if all := combined.Settings(); len(all) != 1 || string(all[0].Name) != key {
				t.Errorf("%s gives %v", key, all)
			}
		}
	}
}

func TestDirectionsThatANameLeavesInNoDoubt(t *testing.T) {
	for name, want := range map[string]metric.Direction{
		"best_test_acc": metric.Higher, "cv_rmse": metric.Lower, "eval/loss": metric.Lower, "bias": metric.Neither,
		"train_acc": "", "test_delta_acc": "", "sd_test_acc": "",
	} {
		scope := NewScope(record.Known{}, nil)
		if got := scope.Metric(name).Better; got != want || scope.IsMetric(name) {
			t.Errorf("%s: got %q, want %q; a metric by its name: %v", name, got, want, scope.IsMetric(name))
		}
	}
}
