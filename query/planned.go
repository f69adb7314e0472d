package query

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ceteris/query/grid"
	"ceteris/query/plan"
	"ceteris/store"
	"ceteris/store/record"
)

// CheckPlan reports what is wrong with a plan's text.
func CheckPlan(text string) error {
	p, err := plan.Parse(text)
	if err != nil {
		return err
	}
	q := Question{
		Inference: Inference{Method: Method(p.Method), Confidence: p.Confidence, Margin: p.Margin},
		Across:    Axis(p.Across), Drop: Unit(p.DropIncomplete),
	}
	if fault := q.fault(); fault != nil {
		return plan.Fault(text, strings.ReplaceAll(fault.flag, "-", "_"), fault.reason)
	}
	return nil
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

// supply fills in what the question left open.
func (p *plans) supply(q *Question, uses use) {
	planned := p.current
	if uses.margin && q.Method != Wilcoxon && marginApplies(planned, q.Metrics) {
		q.Margin = cmp.Or(q.Margin, planned.Margin)
	}
	if len(q.Metrics) == 0 {
		q.Metrics = planned.Metrics
	}
	q.By, q.Pool = slices.Concat(unanswered(planned.By, *q), q.By), slices.Concat(unanswered(planned.Pool, *q), q.Pool)
	if uses.baseline && baselineApplies(planned, *q) {
		q.Baseline, q.Across = cmp.Or(q.Baseline, planned.Baseline), cmp.Or(q.Across, Axis(planned.Across))
	}
	if uses.method {
		q.Method = cmp.Or(q.Method, Method(planned.Method))
	}
	q.Confidence = cmp.Or(q.Confidence, planned.Confidence)
	if uses.audit {
		q.Drop, q.RequireCases = cmp.Or(q.Drop, Unit(planned.DropIncomplete)), cmp.Or(q.RequireCases, &planned.RequireCases)
	}
}

// unanswered is the planned attributes that a question neither separates nor pools itself. Any such
// flag overrides a planned "replicate", which cannot be pooled by name.
func unanswered(planned []string, q Question) []string {
	asked := slices.Concat(q.By, q.Pool)
	return slices.DeleteFunc(slices.Clone(planned), func(name string) bool {
		name = record.Name(name)
		return slices.ContainsFunc(asked, func(other string) bool { return name == "replicate" || name == record.Name(other) })
	})
}

// marginApplies keeps a margin from being carried over to a metric in other units.
func marginApplies(p *plan.Plan, metrics []string) bool {
	return len(p.Metrics) == 0 || !slices.ContainsFunc(metrics, func(name string) bool { return record.MetricName(name) != p.Metrics[0] })
}

func baselineApplies(p *plan.Plan, q Question) bool {
	return q.Across == "" || q.Across == cmp.Or(Axis(p.Across), Strategies)
}

// review compares what was asked with what was planned.
func (p *plans) review(asked Question, a *asker, uses use) *PlanUse {
	review, planned := p.use, p.current
	review.MarginPlanned = a.Margin > 0 && p.blind != nil && p.blind.Margin == a.Margin && marginApplies(p.blind, a.metricNames())
	depart := func(applies bool, setting string, used, planned any) {
		if was := fmt.Sprint(planned); applies && was != "" && was != "0" && was != fmt.Sprint(used) {
			review.Departures = append(review.Departures, fmt.Sprintf("%s is %v, planned %s", setting, used, was))
		}
	}
	list := func(labels []string) string { return record.List(grid.Sorted(labels), 10) }
	depart(true, "the metric", list(a.metricNames()), list(planned.Metrics))
	depart(uses.baseline && a.Baseline != "", "the baseline", a.Baseline, planned.Baseline)
	depart(uses.margin && a.Margin > 0, "the margin", a.Margin, planned.Margin)
	depart(uses.margin && a.Margin == 0, "the margin", "not used", planned.Margin)
	depart(uses.method, "the method", a.Method, cmp.Or(Method(planned.Method), T))
	depart(uses.method, "the confidence", a.Confidence, cmp.Or(planned.Confidence, DefaultConfidence))
	depart(uses.audit, "what is dropped", cmp.Or(a.Drop, "nothing"), cmp.Or(planned.DropIncomplete, "nothing"))
	depart(uses.audit && planned.RequireCases && !*a.RequireCases, "verifying cases", "optional", "required")
	depart(true, "--by", cmp.Or(list(a.By), "unused"), cmp.Or(list(planned.By), "unused"))
	depart(true, "--pool", cmp.Or(list(a.Pool), "unused"), cmp.Or(list(planned.Pool), "unused"))
	if uses.margin && a.Margin > 0 && planned.Margin == 0 {
		review.Departures = append(review.Departures, fmt.Sprintf("the margin %v is not in the plan", a.Margin))
	}

	d := a.design
	if len(asked.Where) > 0 || len(d.Selected.Families) < len(d.All.Families) || len(d.Selected.Strategies) < len(d.All.Strategies) || d.NoiseNamed {
		narrowing := grid.Selection{Families: asked.Families, Strategies: asked.Strategies, NoiseBlocks: asked.NoiseBlocks, Where: asked.Where}
		review.Departures = append(review.Departures, "the grid is narrowed by "+narrowing.String())
	}
	for _, extra := range d.Unplanned {
		review.Departures = append(review.Departures, "the plan lacks "+extra)
	}
	return &review
}
