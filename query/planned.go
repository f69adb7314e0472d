package query

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"ceteris/query/contrast"
	"ceteris/query/grid"
	"ceteris/query/plan"
	"ceteris/query/setting"
	"ceteris/store"
	"ceteris/store/advice"
	"ceteris/store/record"
)

// CheckPlan reports what is wrong with a plan's text.
func CheckPlan(text string) error {
	p, err := plan.ParseNew(text, planKeys())
	if err != nil {
		return err
	}
	if fault := (*advice.Error)(nil); errors.As(checkAnalysis(p), &fault) {
		return plan.Fault(text, string(fault.About), fault.Text.Spelled(advice.AsKey))
	}
	return nil
}

func checkAnalysis(p *plan.Plan) error {
	a, err := parse(p.Analysis, wholeReport)
	if err != nil {
		return err
	}
	candidates := grid.Labels{Families: p.Families, Strategies: p.Strategies}.On(a.compared())
	for name, labels := range map[advice.Name][]string{setting.Baseline: {a.baseline}, setting.BestOf: a.bestOf} {
		for _, label := range labels {
			if label != "" && len(candidates) > 0 && !slices.Contains(candidates, label) && a.groups[label] == nil {
				return name.Usagef("%q is not one of those planned: %s", label, record.List(candidates, 20))
			}
		}
	}
	if a.versus != "" && len(p.Families) > 0 && !slices.Contains(p.Families, a.versus) && a.groups[a.versus] == nil {
		return setting.Versus.Usagef("%q is not one of those planned: %s", a.versus, record.List(p.Families, 20))
	}
	if extra := except(p.NoiseStrategies, p.Strategies...); len(p.Strategies) > 0 && len(extra) > 0 {
		return advice.Name("noise_strategies").Usagef("%q is not one of those planned: %s", extra[0],
			record.List(p.Strategies, 20))
	}
	names := slices.Concat([]string{string(Families), string(Strategies), string(contrast.NoiseBlocks)},
		p.Analysis[setting.By])
	for _, c := range p.Conditions {
		for _, factor := range c {
			names = append(names, factor.Name)
		}
	}
	for _, name := range []advice.Name{setting.Across, setting.Average, setting.Trend} {
		for _, joined := range p.Analysis[name] {
			if len(p.Conditions) > 0 && !slices.ContainsFunc(names, func(known string) bool {
				return record.Name(known) == record.Name(joined)
			}) {
				return name.Usagef("there is no %q in the plan; choose from: %s", joined,
					record.List(grid.Sorted(names), 20))
			}
		}
	}
	if a.margins.inUnits() && len(p.Metrics()) > len(a.margins) {
		return setting.Margin.Usagef("it is in the units of one metric, so name only one, or give each its own, "+
			"as in { %s = 0.1 }", p.Metrics()[0])
	}
	return nil
}

// plannedAnalysis reads a plan that was checked when it was stored.
func plannedAnalysis(p *plan.Plan) analysis {
	a, _ := parse(p.Analysis, wholeReport)
	return a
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
	if p.current, err = plan.Parse(current.TOML, planKeys()); err == nil && blind != nil {
		p.blind, err = plan.Parse(blind.TOML, planKeys())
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

// PlanInForce is a benchmark's current plan, or nil if it has none.
func PlanInForce(s *store.Snapshot, benchmark string) (*plan.Plan, error) {
	p, err := readPlans(s, benchmark)
	return p.inForce(), err
}
