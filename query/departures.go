package query

import (
	"cmp"
	"fmt"
	"slices"

	"ceteris/query/grid"
	"ceteris/query/setting"
	"ceteris/store/record"
)

const unused = "unused"

func listed(labels []string) string { return record.List(grid.Sorted(labels), 10) }

// stated is a setting's value in an analysis, the same however it was written, and what to call the setting.
func (a *analysis) stated(name setting.Name, values setting.Values) (subject any, value string) {
	switch name {
	case setting.Baseline:
		return "the baseline", a.baseline
	case setting.Margin:
		return "the margin", a.margins.String()
	case setting.Method:
		return "the method", string(a.Method)
	case setting.Confidence:
		return "the confidence", fmt.Sprint(a.Confidence)
	case setting.Adjust:
		return "the adjustment", string(a.Adjust)
	case setting.DropIncomplete:
		return "what is dropped", cmp.Or(string(a.audit.Drop), "nothing")
	case setting.RequireCases:
		return "verifying cases", map[bool]string{false: "optional", true: "required"}[a.audit.RequireCases]
	case setting.Unit:
		return "the unit", cmp.Or(values.One(name), SampleUnits[0])
	case setting.TrendScale:
		return name, cmp.Or(a.trendScale, TrendScales[0])
	case setting.Relative: // it adds columns, and changes no claim
		return name, ""
	case setting.Seed:
		return name, fmt.Sprint(a.Seed)
	case setting.Resamples:
		return name, fmt.Sprint(a.Resamples)
	}
	return name, cmp.Or(listed(values[name]), unused)
}

// review compares what was asked with what was planned.
func (p *plans) review(asked Question, a *session) *PlanUse {
	review, d := p.use, a.design
	review.MarginPlanned = p.marginsWereBlind(a)
	say := func(format string, args ...any) {
		review.Departures = append(review.Departures, setting.Textf(format, args...))
	}
	depart := func(subject any, used, planned string) {
		if used != planned {
			say("%s is %s, planned %s", subject, used, planned)
		}
	}
	var metrics []string
	for _, name := range p.current.Metrics() {
		if called := grid.MetricsCalled(name, d.MetricNames()); len(called) > 0 {
			metrics = append(metrics, called...)
		} else {
			metrics = append(metrics, name)
		}
	}
	if len(metrics) > 0 {
		depart("the metric", listed(d.MetricNames()), listed(metrics))
	}

	// What the plan alone would give for this kind of question, so that a setting with no place in it is no departure.
	alone := Question{}
	alone.Analysis = setting.Values{}
	p.supply(&alone, a.kind)
	planned, _ := parse(alone.Analysis, a.kind)
	if a.kind == Interaction || a.kind == Decomposition {
		planned.baseline = record.Label(p.current.Analysis.One(setting.Baseline)) // even if it is a family
	}
	for _, name := range a.kind.planned() {
		subject, used := a.stated(name, a.Analysis)
		_, was := planned.stated(name, alone.Analysis)
		switch {
		case name == setting.Margin && was == "" && used != "":
			say("the margin %s is not in the plan", used)
		case was == "", name == setting.RequireCases && a.audit.RequireCases:
		case (name == setting.Across || name == setting.BestOf) && was == unused && planned.baseline == "":
		default:
			depart(subject, cmp.Or(used, "not used"), was)
		}
	}
	depart(setting.By, cmp.Or(listed(a.By), unused), cmp.Or(listed(p.current.Analysis[setting.By]), unused))
	depart(setting.Pool, cmp.Or(listed(a.Pool), unused), cmp.Or(listed(p.current.Analysis[setting.Pool]), unused))

	selected := d.Stored(d.Selected)
	if len(asked.Where) > 0 || len(selected.Families) < len(d.All.Families) ||
		len(selected.Strategies) < len(d.All.Strategies) || d.NoiseNamed {
		narrowing := grid.Selection{
			Families: asked.Families, Strategies: asked.Strategies, NoiseBlocks: asked.NoiseBlocks, Where: asked.Where,
		}
		say("the grid is narrowed by %s", narrowing.Choices())
	}
	for _, extra := range d.Unplanned {
		say("the plan lacks %s", extra)
	}
	return &review
}

// marginsWereBlind reports whether every margin in use stood in the plan before the first result.
func (p *plans) marginsWereBlind(a *session) bool {
	if p.blind == nil || len(a.Margins) == 0 {
		return false
	}
	blind, _ := plannedAnalysis(p.blind) // it was checked when it was stored
	return !slices.ContainsFunc(a.design.MetricNames(), func(name string) bool {
		was, named := blind.margins.named(name)
		if !named && (!blind.margins.inUnits() || servesMetrics(p.blind, []string{name})) {
			was = blind.margins[""]
		}
		used, has := a.Margins[name]
		return has && used != was
	})
}
