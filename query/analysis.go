package query

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"ceteris/query/audit"
	"ceteris/query/infer"
	"ceteris/query/setting"
	"ceteris/store/record"
)

// Defaults of an Inference.
const (
	DefaultConfidence = 0.95
	DefaultResamples  = 9999
	DefaultSeed       = 1

	maxResamples = 10_000_000
)

// Settings lists what a Question's Analysis may hold.
var Settings = []setting.Name{
	setting.Baseline, setting.Versus, setting.Across, setting.Of, setting.DropIncomplete, setting.RequireCases,
	setting.Method, setting.Confidence, setting.Margin, setting.Resamples, setting.Folds, setting.Seed,
}

// analysis is a question's settings, read and checked. A flag and a plan's key go through the same reader.
type analysis struct {
	Inference
	audit            audit.Options
	baseline, versus string
	across, of       Axis
}

// parse finds the faults that settings have whatever the data.
func parse(values setting.Values) (analysis, error) {
	a := analysis{Inference: Inference{Method: T, Confidence: DefaultConfidence, Resamples: DefaultResamples, Seed: DefaultSeed}}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		given := values[name]
		if len(given) > 1 {
			return a, name.Errorf("it takes one value")
		}
		if err := a.read(name, given[0]); err != nil {
			return a, err
		}
	}
	switch {
	case a.Margin > 0 && a.Confidence <= 0.5:
		return a, setting.Confidence.Errorf("a margin needs a level above 0.5")
	case a.Margin > 0 && a.Method == Wilcoxon:
		return a, setting.Margin.Errorf("wilcoxon does not test the mean, so it takes no margin; use t or bootstrap")
	}
	return a, nil
}

func (a *analysis) read(name setting.Name, text string) (err error) {
	demand := func(ok bool, format string, args ...any) {
		if !ok {
			err = name.Errorf(format, args...)
		}
	}
	switch name {
	case setting.Baseline:
		a.baseline = record.Label(text)
	case setting.Versus:
		a.versus = record.Label(text)
	case setting.Across:
		a.across = Axis(text)
		demand(a.across == Families || a.across == Strategies, "%q is neither family nor strategy", text)
	case setting.Of:
		a.of = Axis(text)
		demand(a.of == AllCells || a.of == Families || a.of == Strategies, "%q is none of cell, family and strategy", text)
	case setting.DropIncomplete:
		a.audit.Drop = Unit(text)
		demand(a.audit.Drop == Replicates || a.audit.Drop == Splits, "%q is neither replicates nor splits", text)
	case setting.RequireCases:
		a.audit.RequireCases, err = switchedOn(name, text)
	case setting.Method:
		a.Method, err = oneOf(name, text, infer.Methods)
	case setting.Confidence:
		a.Confidence, _ = record.Number(text)
		demand(a.Confidence > 0 && a.Confidence < 1, "give a level between 0 and 1, such as 0.95")
	case setting.Margin:
		a.Margin, _ = record.Number(text)
		demand(a.Margin > 0 && a.Margin <= record.MaxScore, "must be a number above 0, in the metric's units")
	case setting.Resamples:
		a.Resamples, _ = strconv.Atoi(text)
		demand(a.Resamples > 0 && a.Resamples <= maxResamples, "give a whole number from 1 to %d", maxResamples)
	case setting.Folds:
		a.Folds, _ = strconv.Atoi(text)
		demand(a.Folds > 1, "give the number of folds, 2 or more")
	case setting.Seed:
		a.Seed, err = strconv.ParseUint(text, 10, 64)
		demand(err == nil, "give a whole number, 0 or more")
	}
	return err
}

func oneOf[T ~string](name setting.Name, text string, choices []T) (T, error) {
	if slices.Contains(choices, T(text)) {
		return T(text), nil
	}
	words := make([]string, len(choices))
	for i, choice := range choices {
		words[i] = string(choice)
	}
	return "", name.Errorf("there is no %q; choose from: %s", text, strings.Join(words, ", "))
}

func switchedOn(name setting.Name, text string) (bool, error) {
	_, err := oneOf(name, text, []string{"true", "false"})
	return text == "true", err
}

// compared is the axis on which a contrast's baseline lies.
func (a *analysis) compared() Axis { return cmp.Or(a.across, Strategies) }
