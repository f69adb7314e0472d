package query

import (
	"maps"
	"slices"
	"strings"

	"ceteris/query/contrast"
	"ceteris/query/setting"
	"ceteris/stats/metric"
	"ceteris/store/record"
)

// inheritance is what decides how a question takes one setting from the plan.
type inheritance struct {
	planned, typed []string       // the setting's values
	plan           *analysis      // all that the plan says
	question       setting.Values // all that was typed
	kind           Kind
}

// supply adds the plan's settings to those that were typed, except any that would conflict with them.
func (p *plans) supply(typed setting.Values, kind Kind) setting.Values {
	values := setting.Values{}
	maps.Copy(values, typed)
	// A fault in what was typed may be mended by the plan, as a number of folds is by its method.
	_, fault := parse(values, kind)
	planned := plannedAnalysis(p.current)
	// One that conflicts gets a second turn, since it may need another that comes later.
	settings := plannedFor(kind.command())
	for _, s := range slices.Concat(settings, settings) {
		i := inheritance{p.current.Analysis[s.Name], typed[s.Name], &planned, typed, kind}
		if i.planned == nil {
			continue
		}
		with := maps.Clone(values)
		if with[s.Name] = i.when(true); s.inherit != nil {
			with[s.Name] = s.inherit(i)
		}
		if _, err := parse(with, kind); err == nil || fault != nil && err.Error() == fault.Error() {
			values, fault = with, err
		}
	}
	return values
}

// when gives the planned values if they apply, and none were typed.
func (i inheritance) when(applies bool) []string {
	if applies && i.typed == nil {
		return i.planned
	}
	return i.typed
}

// inheritBaseline keeps a planned family from being taken for a strategy, or the reverse.
func inheritBaseline(i inheritance) []string {
	if i.kind == Interaction || i.kind == Decomposition {
		return i.when(i.plan.compared() == Strategies)
	}
	typed := analysis{across: Axis(i.question.One(setting.Across))}
	return i.when(typed.across == "" || typed.compared() == i.plan.compared())
}

// inheritVersus applies to the planned baseline only, since the two name one model.
func inheritVersus(i inheritance) []string {
	typed := record.Label(i.question.One(setting.Baseline))
	if candidates := i.question[setting.BestOf]; candidates != nil {
		planned := i.plan.bestOf
		return i.when(i.plan.baseline == "" && (planned == nil || slices.Equal(candidates, planned)))
	}
	return i.when(typed == "" || i.plan.baseline == "" || typed == i.plan.baseline)
}

func inheritAcross(i inheritance) []string {
	acrossNoise := record.Name(string(i.plan.across)) == string(contrast.NoiseBlocks)
	return i.when(!i.kind.Between() || i.plan.acrossLevels() && (i.kind == PenaltyInteraction || !acrossNoise))
}

func inheritTrendScale(i inheritance) []string {
	return i.when(i.question[setting.Trend] == nil || i.question.One(setting.Trend) == i.plan.trend)
}

func inheritMargin(i inheritance) []string {
	return i.when(!i.plan.margins.inUnits() || i.plan.servesMetrics(i.question[setting.Metric]))
}

func inheritFallback(i inheritance) []string {
	return i.when(i.plan.fallback.Axis != "" || i.plan.servesMetrics(i.question[setting.Metric]))
}

// servesMetrics keeps a number in the units of the planned metric from being carried over to another.
func (a *analysis) servesMetrics(metrics []string) bool {
	return len(a.Metrics) == 0 || !slices.ContainsFunc(metrics, func(name string) bool {
		name = record.MetricName(name)
		return !slices.Contains(a.Metrics, name) && !slices.Contains(a.Metrics, metric.Base(name))
	})
}

// inheritGroups adds the planned groups that a question does not define itself.
func inheritGroups(i inheritance) []string {
	return append(slices.DeleteFunc(slices.Clone(i.planned), func(member string) bool {
		name, _, _ := strings.Cut(member, "=")
		return slices.ContainsFunc(i.typed, func(other string) bool { return strings.HasPrefix(other, name+"=") })
	}), i.typed...)
}

// inheritAttributes adds the planned attributes that a question neither separates nor pools itself. Any such
// setting overrides a planned "replicate", which cannot be pooled by name.
func inheritAttributes(i inheritance) []string {
	asked := slices.Concat(i.question[setting.By], i.question[setting.Pool])
	return append(slices.DeleteFunc(slices.Clone(i.planned), func(name string) bool {
		name = record.Name(name)
		return slices.ContainsFunc(asked, func(other string) bool {
			return name == "replicate" || name == record.Name(other)
		})
	}), i.typed...)
}
