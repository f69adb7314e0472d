package query

import (
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"ceteris/query/plan"
	"ceteris/query/setting"
	"ceteris/store/advice"
)

// values reads "name=value name=value".
func values(text string) setting.Values {
	all := setting.Values{}
	for _, pair := range strings.Fields(text) {
		name, value, _ := strings.Cut(pair, "=")
		all[advice.Name(name)] = append(all[advice.Name(name)], value)
	}
	return all
}

func TestEverySettingIsDeclaredOnceAndHasAnEffect(t *testing.T) {
	untouched, _ := parse(nil, wholeReport)
	seen := map[advice.Name]bool{}
	for _, s := range Settings {
		if seen[s.Name] || s.Commands == 0 || strings.Contains(s.Help, "`") == (s.Form == Switch) {
			t.Errorf("%s is declared twice, on no command, or with the wrong placeholder", s.Name)
		}
		seen[s.Name] = true
		if !slices.ContainsFunc(append([]string{"true", "3", "0.9", "value=1"}, s.Choices...), func(text string) bool {
			a, _ := parse(nil, wholeReport)
			return s.read(&a, text) == nil && !reflect.DeepEqual(a, untouched)
		}) {
			t.Errorf("no value of %s changes the analysis", s.Name)
		}
	}
}

func TestAFaultNamesItsSetting(t *testing.T) {
	for text, message := range map[string]string{
		"confidence=95":                          "--confidence: give a level between 0 and 1",
		"seed=1 seed=2":                          "--seed: it takes one value",
		"method=anova":                           `--method: there is no "anova"; choose from: t, bootstrap`,
		"group=a":                                "--group: write NAME=LABEL",
		"margin=0.1 margin=0.2":                  "--margin: it is given twice",
		"margin=0.1 method=wilcoxon":             "--margin: wilcoxon does not test the mean",
		"folds=5":                                "--folds: it is for --method corrected-t",
		"own_splits=true drop_incomplete=splits": "use --drop-incomplete replicates",
		"drop_incomplete=cases":                  "add --unit case",
	} {
		if _, err := parse(values(text), Contrast); err == nil ||
			!strings.Contains(advice.Spell(err, advice.AsFlags), message) {
			t.Errorf("%s: got %v, want %q", text, err, message)
		}
	}
}

func TestAPlanSuppliesWhatHasAMeaning(t *testing.T) {
	for _, c := range []struct {
		plan, typed string
		kind        Kind
		want        string
	}{
		{"baseline=a method=bootstrap", "", Contrast, "baseline=a method=bootstrap"},
		{"baseline=a method=bootstrap", "", Penalty, "method=bootstrap"},
		{"baseline=a method=bootstrap", "", Pairwise, ""},
		{"baseline=a", "across=family", Contrast, "across=family"},
		{"baseline=a versus=f", "baseline=b", Contrast, "baseline=b"},
		{"margin=1", "method=wilcoxon", Contrast, "method=wilcoxon"},
		{"metric=mse margin=1", "metric=mae", Contrast, "metric=mae"},
		{"metric=mse margin=5%", "metric=mae", Contrast, "metric=mae margin=5%"},
		{"method=corrected-t", "folds=5", Contrast, "method=corrected-t folds=5"},
		{"unit=case drop_incomplete=cases", "", Contrast, "unit=case drop_incomplete=cases"},
		{"drop_incomplete=splits uncrossed=true", "", checkOnly, "uncrossed=true"},
		{"by=site pool=year", "pool=site", description, "pool=year pool=site"},
		{"group=g=a group=h=b", "group=g=c", Contrast, "group=h=b group=g=c"},
	} {
		p := plans{current: &plan.Plan{Analysis: values(c.plan)}}
		got := p.supply(values(c.typed), c.kind)
		maps.DeleteFunc(got, func(_ advice.Name, given []string) bool { return len(given) == 0 })
		if !maps.EqualFunc(got, values(c.want), slices.Equal) {
			t.Errorf("plan %s, typed %s, for %s: got %v, want %s", c.plan, c.typed, c.kind, got, c.want)
		}
	}
}

func TestAPlanIsCheckedAgainstItsOwnGrid(t *testing.T) {
	for text, message := range map[string]string{
		"uncrossed = true\nown_splits = true\nversus = 'f'\nfamilies = ['f']": "",
		"families = ['f']\nversus = 'g'":                                      `line 2: versus: "g" is not one`,
		"uncrossed = 'yes'":                                                   "line 1: uncrossed",
		"factors = { n = [1, 2] }\ntrend = 'size'":                            `line 2: trend: there is no "size"`,
		"family = 'f'": "line 1: unknown key family",
	} {
		err := CheckPlan(text)
		if (err == nil) != (message == "") || err != nil && !strings.HasPrefix(err.Error(), message) {
			t.Errorf("%q: got %v, want %q", text, err, message)
		}
	}
}

func TestTheManualListsThePlanKeys(t *testing.T) {
	page, err := os.ReadFile("../docs/comparisons.md")
	if err != nil {
		t.Fatal(err)
	}
	_, keys, _ := strings.Cut(string(page), "| For | Keys |")
	keys, _, _ = strings.Cut(keys, "\n\n")
	for _, s := range Settings {
		if listed := strings.Contains(keys, "`"+string(s.Name)+"`"); listed != (s.planned != 0) {
			t.Errorf("%s: listed is %v", s.Name, listed)
		}
	}
}
