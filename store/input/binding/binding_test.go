package binding

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"ceteris/store/advice"
	"ceteris/store/input/internal/list"
	"ceteris/store/input/mapping"
	"ceteris/store/input/table"
	"ceteris/store/record"
)

func bound(t *testing.T, columns, toml string) (*Binding, error) {
	t.Helper()
	m, err := mapping.Parse("test", []byte(strings.ReplaceAll(toml, "; ", "\n")))
	scope := mapping.NewScope(record.Known{}, nil)
	rules, malformed := mapping.Compile(m, nil)
	if err := errors.Join(err, malformed, scope.Declare(m)); err != nil {
		t.Fatal(err)
	}
	return Bind(Header{Header: table.Header{Columns: strings.Split(columns, ",")}, Path: "a.csv"}, rules, scope)
}

func TestWhatAHeaderHolds(t *testing.T) {
	for _, c := range [][3]string{
		{"Fold,MSE,seconds", "", "scores map[fold:split mse:scores]"},
		{"metric,value,n", `condition = ["n"]`, "scores map[metric:metric n:factor value:value]"},
		{"case,y_true,y_pred,auc", "", "predictions map[case:case y_pred:prediction y_true:truth]"},
		{"case,accuracy,time", "", "predictions map[accuracy:scores case:case]"},
		{"case,role", "", "memberships map[case:case role:role]"},
		{"family,model,mse", `fallback = ["family=model"]`, "scores map[family:family mse:scores]"},
		{"strategy,mse", `map = ["blocks=strategy"]`, "scores map[mse:scores strategy:strategy]"},
		{
			"split,a_mse", `melt = ['(?P<family>.)_(?P<metric>.+)']`,
			"scores map[a_mse:melted family:family metric:metric split:split value:value]",
		},
	} {
		b, err := bound(t, c[0], c[1])
		if got := fmt.Sprint(b.Kind, " ", b.PartsByName()); err != nil || got != c[2] {
			t.Errorf("%s: got %s, %v\nwant %s", c[0], got, err, c[2])
		}
	}
}

func TestWhichColumnsAreKeys(t *testing.T) {
	b, err := bound(t, "run,n,seed,status,mse",
		`condition = ["n"]; map = ["replicate=seed"]; capture = ['run=(?P<family>.+)']`)
	if err != nil {
		t.Fatal(err)
	}
	keys := list.Keep(strings.Fields("run N seed status mse value family strategy metric @line other"), b.IsKey)
	if got := strings.Join(keys, " "); got != "run N seed family strategy metric @line" {
		t.Errorf("got %s", got)
	}
}

func TestAHeaderThatIsNoTableOfResults(t *testing.T) {
	for columns, want := range map[string]string{
		"split,fold,mse":       "both name the split",
		"split,value":          "--set metric=NAME",
		"truth,prediction":     "--map case=COLUMN",
		"case,prediction":      "has predictions but no outcomes",
		"case,event,loss":      "half of a survival outcome",
		"split,rf_auc,svm_auc": "--melt '^(?P<family>.+)[_. -](?P<metric>auc)$'",
	} {
		if _, err := bound(t, columns, ""); err == nil || !strings.Contains(advice.Spell(err, advice.AsFlags), want) {
			t.Errorf("%s: got %v, want %s", columns, err, want)
		}
	}
}
