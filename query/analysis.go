package query

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"ceteris/query/audit"
	"ceteris/query/grid"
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

// The fixed values of some settings.
var (
	TrendScales = []string{"linear", Log2}
	SampleUnits = []string{"replicate", "case"}
)

// Log2 is the scale on which a trend is the change per doubling.
const Log2 = "log2"

// Settings lists what a Question's Analysis may hold.
var Settings = slices.Concat(repeatable, []setting.Name{
	setting.Baseline, setting.Versus, setting.Across, setting.Of, setting.Trend, setting.TrendScale, setting.Relative,
	setting.DropIncomplete, setting.RequireCases, setting.OnFailure, setting.Method, setting.Unit, setting.Cluster,
	setting.Confidence, setting.Adjust, setting.Resamples, setting.Folds, setting.Seed,
})

var repeatable = []setting.Name{setting.BestOf, setting.Group, setting.Average, setting.Margin, setting.Accept}

// analysis is a question's settings, read and checked. A flag and a plan's key go through the same reader.
type analysis struct {
	Inference
	audit             audit.Options
	fallback          *grid.Fallback
	baseline, versus  string
	bestOf            []string
	groups            map[string][]string
	across, of        Axis
	average           []string
	trend, trendScale string
	margins           margins
}

// parse finds the faults that settings have whatever the data.
func parse(values setting.Values, kind Kind) (analysis, error) {
	a := analysis{
		Inference: Inference{
			Method: T, Adjust: Holm, Confidence: DefaultConfidence, Resamples: DefaultResamples, Seed: DefaultSeed,
		},
		groups: map[string][]string{}, margins: margins{},
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if len(values[name]) > 1 && !slices.Contains(repeatable, name) {
			return a, name.Errorf("it takes one value")
		}
		for _, text := range values[name] {
			if err := a.read(name, text); err != nil {
				return a, err
			}
		}
	}
	return a, a.conflict(kind)
}

func (a *analysis) read(name setting.Name, text string) (err error) {
	demand := func(ok bool, format string, args ...any) {
		if !ok {
			err = name.Errorf(format, args...)
		}
	}
	label := record.Label(text)
	switch name {
	case setting.Baseline:
		a.baseline = label
	case setting.Versus:
		a.versus = label
	case setting.BestOf:
		a.bestOf = append(a.bestOf, label)
	case setting.Group:
		group, member, _ := strings.Cut(text, "=")
		group, member = record.Label(group), record.Label(member)
		a.groups[group] = grid.Sorted(append(a.groups[group], member))
		demand(group != "" && member != "", "write NAME=LABEL, once for each member, in place of %q", text)
	case setting.Across:
		a.across = Axis(label)
		demand(label != "", "name what is to differ")
	case setting.Of:
		a.of = Axis(text)
		demand(a.of == AllCells || a.of == Families || a.of == Strategies,
			"%q is none of cell, family and strategy", text)
	case setting.Average:
		a.average = append(a.average, label)
	case setting.Trend:
		a.trend = label
		demand(label != "", "name a factor")
	case setting.TrendScale:
		a.trendScale, err = oneOf(name, text, TrendScales)
	case setting.Relative:
		a.Relative, err = switchedOn(name, text)

	case setting.DropIncomplete:
		a.audit.Drop = Unit(text)
		demand(a.audit.Drop == Replicates || a.audit.Drop == Splits, "%q is neither replicates nor splits", text)
	case setting.RequireCases:
		a.audit.RequireCases, err = switchedOn(name, text)
	case setting.OnFailure:
		a.fallback, err = readFallback(text)

	case setting.Method:
		a.Method, err = oneOf(name, text, infer.Methods)
	case setting.Unit:
		text, err = oneOf(name, text, SampleUnits)
		a.ByCase = text == "case"
	case setting.Cluster:
		a.Cluster, a.audit.Cluster = record.Name(text), record.Name(text)
		demand(label != "", "name a replicate attribute")
	case setting.Adjust:
		a.Adjust, err = oneOf(name, text, infer.Adjustments)
	case setting.Accept:
		var code infer.Code
		if code, err = oneOf(name, strings.ReplaceAll(text, "-", "_"), infer.Doubts); !slices.Contains(a.Accept, code) {
			a.Accept = append(a.Accept, code)
		}
	case setting.Confidence:
		a.Confidence, _ = record.Number(text)
		demand(a.Confidence > 0 && a.Confidence < 1, "give a level between 0 and 1, such as 0.95")
	case setting.Margin:
		err = a.margins.read(text)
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

func readFallback(text string) (*grid.Fallback, error) {
	role, label, _ := strings.Cut(text, "=")
	axis, label := Axis(record.Name(role)), record.Label(label)
	if (axis == Families || axis == Strategies) && label != "" {
		return &grid.Fallback{Axis: axis, Label: label}, nil
	}
	if x, numeric := record.Number(label); axis == "value" && numeric && math.Abs(x) <= record.MaxScore {
		return &grid.Fallback{Value: x}, nil
	}
	return nil, setting.OnFailure.Errorf("write strategy=LABEL, family=LABEL or value=NUMBER in place of %q", text)
}

// compared is the axis on which a contrast's baseline lies.
func (a *analysis) compared() Axis {
	if a.across == Families {
		return Families
	}
	return Strategies
}

// acrossLevels reports an interaction between the levels of a factor or of the noise block.
func (a *analysis) acrossLevels() bool {
	return a.across != "" && a.across != Families && a.across != Strategies
}
