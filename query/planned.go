package query

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"ceteris/query/contrast"
	"ceteris/query/grid"
	"ceteris/query/plan"
	"ceteris/query/setting"
	"ceteris/stats/metric"
	"ceteris/store"
	"ceteris/store/record"
)

// CheckPlan reports what is wrong with a plan's text.
func CheckPlan(text string) error {
	p, err := plan.ParseNew(text)
	if err != nil {
		return err
	}
	if fault := (*setting.Error)(nil); errors.As(checkAnalysis(p), &fault) {
		return plan.Fault(text, string(fault.About), fault.Text.Spelled(setting.AsKey))
	}
	return nil
}

func checkAnalysis(p *plan.Plan) error {
	a, err := plannedAnalysis(p)
	if err != nil {
		return err
	}
	candidates := grid.Labels{Families: p.Families, Strategies: p.Strategies}.On(a.compared())
	for name, labels := range map[setting.Name][]string{setting.Baseline: {a.baseline}, setting.BestOf: a.bestOf} {
		for _, label := range labels {
			if label != "" && len(candidates) > 0 && !slices.Contains(candidates, label) && a.groups[label] == nil {
				return name.Errorf("%q is not one of those planned: %s", label, record.List(candidates, 20))
			}
		}
	}
	if extra := except(p.NoiseStrategies, p.Strategies...); len(p.Strategies) > 0 && len(extra) > 0 {
		return setting.Name("noise_strategies").Errorf("%q is not one of those planned: %s", extra[0],
			record.List(p.Strategies, 20))
	}
	names := slices.Concat([]string{string(Families), string(Strategies), string(contrast.NoiseBlocks)},
		p.Analysis[setting.By])
	for _, c := range p.Conditions {
		for _, factor := range c {
			names = append(names, factor.Name)
		}
	}
	for _, name := range []setting.Name{setting.Across, setting.Average, setting.Trend} {
		for _, joined := range p.Analysis[name] {
			if len(p.Conditions) > 0 && !slices.ContainsFunc(names, func(known string) bool {
				return record.Name(known) == record.Name(joined)
			}) {
				return name.Errorf("there is no %q in the plan; choose from: %s", joined,
					record.List(grid.Sorted(names), 20))
			}
		}
	}
	if a.margins.inUnits() && len(p.Metrics()) > len(a.margins) {
		return setting.Margin.Errorf("it is in the units of one metric, so name only one, or give each its own, "+
			"as in { %s = 0.1 }", p.Metrics()[0])
	}
	return nil
}

// selecting are the settings of a plan that a Question holds in its Selection.
var selecting = []setting.Name{setting.Metric, setting.By, setting.Pool}

func plannedAnalysis(p *plan.Plan) (analysis, error) {
	values := maps.Clone(p.Analysis)
	maps.DeleteFunc(values, func(name setting.Name, _ []string) bool { return slices.Contains(selecting, name) })
	return parse(values, wholeReport)
}

// plans is a benchmark's plan as it is now, and as it was before anyone could have seen a result.
type plans struct {
	current, blind *plan.Plan // blind is nil if there was none yet
	use            PlanUse
}

// readPlans gives nil if no plan is in force.
func readPlans(s *store.Snapshot, benchmark string) (*plans, error) {
	versions := s.Plans(benchmark)
	current := store.InForce(versions)
	if current == nil {
		return nil, nil
	}
	firstResult := cmp.Or(s.FirstResultAt(benchmark), "never") // which sorts after every time
	var blind *store.Plan
	for i, v := range versions {
		if v.At < firstResult && (v.RetractedAt == "" || v.RetractedAt > firstResult) {
			blind = &versions[i]
		}
	}
	p := &plans{use: PlanUse{At: current.At, Amendments: len(versions) - 1, BeforeResults: current == blind}}
	var err error
	if p.current, err = plan.Parse(current.TOML); err == nil && blind != nil {
		p.blind, err = plan.Parse(blind.TOML)
	}
	if err != nil {
		return nil, fmt.Errorf("the stored plan: %w", err)
	}
	return p, nil
}

func (p *plans) inForce() *plan.Plan {
	if p == nil {
		return nil
	}
	return p.current
}

// planned lists the settings that a plan supplies to a kind of question, those that others depend on first.
func (k Kind) planned() []setting.Name {
	switch k {
	case description:
		return nil
	case audition: // gaps are what it is for, whatever the plan does about them
		return []setting.Name{setting.RequireCases, setting.Cluster}
	case Pairwise:
		return []setting.Name{
			setting.RequireCases, setting.DropIncomplete, setting.OnFailure, setting.Confidence, setting.Adjust,
			setting.Accept,
		}
	}
	return slices.DeleteFunc(slices.Clone(plan.Settings), func(name setting.Name) bool {
		return slices.Contains(selecting, name) || name == setting.Across && (k == Penalty || k == Decomposition)
	})
}

// supply fills in what a question left open, unless that would have no meaning beside what it says.
func (p *plans) supply(q *Question, kind Kind) {
	planned, asked := p.current.Analysis, *q
	asked.Analysis = maps.Clone(q.Analysis)
	// A fault in what was typed may be mended by the plan, as a number of folds is by its method.
	_, fault := parse(q.Analysis, kind)
	for _, name := range kind.planned() {
		with := maps.Clone(q.Analysis)
		switch {
		case planned[name] == nil || !applies(name, p.current, asked, kind):
			continue
		case asked.Analysis[name] == nil:
			with[name] = planned[name]
		case name == setting.Accept:
			with[name] = grid.Sorted(slices.Concat(planned[name], with[name]))
		case name == setting.Group:
			with[name] = slices.Concat(otherGroups(planned[name], with[name]), with[name])
		}
		if _, err := parse(with, kind); err == nil || fault != nil && err.Error() == fault.Error() {
			q.Analysis, fault = with, err
		}
	}
	if len(q.Metrics) == 0 {
		q.Metrics = p.current.Metrics()
	}
	q.By = slices.Concat(unanswered(planned[setting.By], asked), q.By)
	q.Pool = slices.Concat(unanswered(planned[setting.Pool], asked), q.Pool)
}

// applies keeps a planned setting out of a question that it was not meant for.
func applies(name setting.Name, p *plan.Plan, q Question, kind Kind) bool {
	planned, _ := plannedAnalysis(p)
	switch typed := (analysis{across: Axis(q.Analysis.One(setting.Across))}); name {
	case setting.Margin:
		return !planned.margins.inUnits() || servesMetrics(p, q.Metrics)
	case setting.OnFailure:
		return planned.fallback.Axis != "" || servesMetrics(p, q.Metrics)
	case setting.Baseline, setting.BestOf:
		if kind == Interaction || kind == Decomposition {
			return planned.compared() == Strategies
		}
		return typed.across == "" || typed.compared() == planned.compared()
	case setting.Across:
		return !kind.Between() || planned.acrossLevels() && (kind == PenaltyInteraction ||
			record.Name(string(planned.across)) != string(contrast.NoiseBlocks))
	case setting.TrendScale:
		return q.Analysis[setting.Trend] == nil || q.Analysis.One(setting.Trend) == planned.trend
	}
	return true
}

// otherGroups is the planned members of the groups that a question does not define itself.
func otherGroups(planned, typed []string) []string {
	return slices.DeleteFunc(slices.Clone(planned), func(member string) bool {
		name, _, _ := strings.Cut(member, "=")
		return slices.ContainsFunc(typed, func(other string) bool { return strings.HasPrefix(other, name+"=") })
	})
}

// unanswered is the planned attributes that a question neither separates nor pools itself. Any such
// setting overrides a planned "replicate", which cannot be pooled by name.
func unanswered(planned []string, q Question) []string {
	asked := slices.Concat(q.By, q.Pool)
	return slices.DeleteFunc(slices.Clone(planned), func(name string) bool {
		name = record.Name(name)
		return slices.ContainsFunc(asked, func(other string) bool {
			return name == "replicate" || name == record.Name(other)
		})
	})
}

// servesMetrics keeps a number in the units of the planned metric from being carried over to another.
func servesMetrics(p *plan.Plan, metrics []string) bool {
	return len(p.Metrics()) == 0 || !slices.ContainsFunc(metrics, func(name string) bool {
		name = record.MetricName(name)
		return !slices.Contains(p.Metrics(), name) && !slices.Contains(p.Metrics(), metric.Base(name))
	})
}
