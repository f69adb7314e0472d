package query

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"ceteris/query/grid"
	"ceteris/query/plan"
	"ceteris/query/setting"
	"ceteris/store"
	"ceteris/store/record"
)

// CheckPlan reports what is wrong with a plan's text.
func CheckPlan(text string) error {
	p, err := plan.Parse(text)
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
	if a.baseline != "" && len(candidates) > 0 && !slices.Contains(candidates, a.baseline) {
		return setting.Baseline.Errorf("%q is not one of those planned: %s", a.baseline, record.List(candidates, 20))
	}
	if a.Margin > 0 && len(p.Metrics()) > 1 {
		return setting.Margin.Errorf("it is in the units of one metric, so name only one")
	}
	return nil
}

func plannedAnalysis(p *plan.Plan) (analysis, error) {
	values := maps.Clone(p.Analysis)
	for _, selecting := range []setting.Name{setting.Metric, setting.By, setting.Pool} {
		delete(values, selecting)
	}
	return parse(values)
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

// supply fills in those of some settings that the question left open.
func (p *plans) supply(q *Question, names []setting.Name) {
	planned := p.current.Analysis
	asked := *q
	asked.Analysis = maps.Clone(q.Analysis)
	for _, name := range names {
		if asked.Analysis[name] == nil && planned[name] != nil && applies(name, p.current, asked) {
			q.Analysis[name] = planned[name]
		}
	}
	if len(q.Metrics) == 0 {
		q.Metrics = p.current.Metrics()
	}
	q.By = slices.Concat(unanswered(planned[setting.By], asked), q.By)
	q.Pool = slices.Concat(unanswered(planned[setting.Pool], asked), q.Pool)
}

// applies keeps a planned setting out of a question that it was not meant for.
func applies(name setting.Name, p *plan.Plan, q Question) bool {
	switch name {
	case setting.Margin:
		return q.Analysis.One(setting.Method) != string(Wilcoxon) && marginApplies(p, q.Metrics)
	case setting.Baseline, setting.Across:
		across := q.Analysis.One(setting.Across)
		return across == "" || across == cmp.Or(p.Analysis.One(setting.Across), string(Strategies))
	}
	return true
}

// unanswered is the planned attributes that a question neither separates nor pools itself. Any such
// setting overrides a planned "replicate", which cannot be pooled by name.
func unanswered(planned []string, q Question) []string {
	asked := slices.Concat(q.By, q.Pool)
	return slices.DeleteFunc(slices.Clone(planned), func(name string) bool {
		name = record.Name(name)
		return slices.ContainsFunc(asked, func(other string) bool { return name == "replicate" || name == record.Name(other) })
	})
}

// marginApplies keeps a margin from being carried over to a metric in other units.
func marginApplies(p *plan.Plan, metrics []string) bool {
	return len(p.Metrics()) == 0 || !slices.ContainsFunc(metrics, func(name string) bool { return record.MetricName(name) != p.Metrics()[0] })
}

// review compares what was asked with what was planned.
func (p *plans) review(asked Question, a *session, names []setting.Name) *PlanUse {
	review := p.use
	planned, _ := plannedAnalysis(p.current) // it was checked when it was stored
	if p.blind != nil {
		blind, _ := plannedAnalysis(p.blind)
		review.MarginPlanned = a.Margin > 0 && blind.Margin == a.Margin && marginApplies(p.blind, a.metricNames())
	}
	say := func(format string, args ...any) {
		review.Departures = append(review.Departures, setting.Textf(format, args...))
	}
	depart := func(applies bool, subject, used, planned any) {
		if was := fmt.Sprint(planned); applies && was != "" && was != "0" && was != fmt.Sprint(used) {
			say("%s is %v, planned %s", subject, used, was)
		}
	}
	uses := func(name setting.Name) bool { return slices.Contains(names, name) }
	list := func(labels []string) string { return record.List(grid.Sorted(labels), 10) }
	depart(true, "the metric", list(a.metricNames()), list(p.current.Metrics()))
	depart(uses(setting.Baseline) && a.baseline != "", "the baseline", a.baseline, planned.baseline)
	depart(uses(setting.Margin) && a.Margin > 0, "the margin", a.Margin, planned.Margin)
	depart(uses(setting.Margin) && a.Margin == 0, "the margin", "not used", planned.Margin)
	depart(uses(setting.Method), "the method", a.Method, planned.Method)
	depart(uses(setting.Method), "the confidence", a.Confidence, planned.Confidence)
	depart(uses(setting.DropIncomplete), "what is dropped", cmp.Or(a.audit.Drop, "nothing"), cmp.Or(planned.audit.Drop, "nothing"))
	depart(uses(setting.RequireCases) && planned.audit.RequireCases && !a.audit.RequireCases, "verifying cases", "optional", "required")
	depart(true, setting.By, cmp.Or(list(a.By), "unused"), cmp.Or(list(p.current.Analysis[setting.By]), "unused"))
	depart(true, setting.Pool, cmp.Or(list(a.Pool), "unused"), cmp.Or(list(p.current.Analysis[setting.Pool]), "unused"))
	if uses(setting.Margin) && a.Margin > 0 && planned.Margin == 0 {
		say("the margin %v is not in the plan", a.Margin)
	}

	d := a.design
	if len(asked.Where) > 0 || len(d.Selected.Families) < len(d.All.Families) || len(d.Selected.Strategies) < len(d.All.Strategies) || d.NoiseNamed {
		narrowing := grid.Selection{Families: asked.Families, Strategies: asked.Strategies, NoiseBlocks: asked.NoiseBlocks, Where: asked.Where}
		say("the grid is narrowed by %s", narrowing.Choices())
	}
	for _, extra := range d.Unplanned {
		say("the plan lacks %s", extra)
	}
	return &review
}
