package query

import (
	"cmp"
	"slices"

	"ceteris/query/grid"
	"ceteris/query/setting"
	"ceteris/store/advice"
	"ceteris/store/record"
)

const unused = "unused"

func listed(labels []string) string { return record.List(grid.Sorted(labels), 10) }

// valueIn is a setting's value in an analysis, as a departure shows it.
func (s Setting) valueIn(a *analysis, values setting.Values) string {
	switch {
	case s.stated != nil:
		return s.stated(a)
	case s.Form == Switch:
		return map[bool]string{false: "off", true: "on"}[values.One(s.Name) == "true"]
	}
	return cmp.Or(listed(values[s.Name]), unused)
}

func (s Setting) subject() any {
	if s.called != "" {
		return s.called
	}
	return s.Name
}

// review compares what was asked with what was planned.
func (p *plans) review(a *session) *PlanUse {
	review, d := p.use, a.design
	review.MarginPlanned = p.marginsWereBlind(a)
	say := func(format string, args ...any) {
		review.Departures = append(review.Departures, advice.Textf(format, args...))
	}
	depart := func(subject any, used, planned string) {
		if used != planned {
			say("%s is %s, planned %s", subject, used, planned)
		}
	}
	if planned := p.current.Metrics(); len(planned) > 0 {
		unplanned := d.MetricNames()
		for _, name := range planned {
			unplanned = except(unplanned, append(grid.MetricsCalled(name, d.MetricNames()), name)...)
		}
		if len(unplanned) > 0 {
			depart("the metric", listed(d.MetricNames()), listed(planned))
		}
	}

	// What the plan alone would give for this kind of question, so that a setting with no place in it is no departure.
	alone := p.supply(nil, a.kind)
	planned, _ := parse(alone, a.kind)
	if a.kind == Interaction || a.kind == Decomposition {
		planned.baseline = record.Label(p.current.Analysis.One(setting.Baseline)) // even if it is a family
	}
	for _, s := range plannedFor(a.kind.command()) {
		name, used, was := s.Name, s.valueIn(&a.analysis, a.Settings), s.valueIn(&planned, alone)
		switch {
		case name == setting.Margin && was == "" && used != "":
			say("the margin %s is not in the plan", used)
		case was == "", name == setting.RequireCases && a.audit.RequireCases:
		case (name == setting.Across || name == setting.BestOf) && was == unused && planned.baseline == "":
		default:
			depart(s.subject(), cmp.Or(used, "not used"), was)
		}
	}

	// To select models, metrics or conditions shows a part of the planned results. To select data changes them.
	if len(d.SampleClauses) > 0 {
		say("the data is narrowed by %s", setting.Where.To(d.SampleClauses...))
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
	blind := plannedAnalysis(p.blind)
	return !slices.ContainsFunc(a.design.MetricNames(), func(name string) bool {
		was, named := blind.margins.named(name)
		if !named && (!blind.margins.inUnits() || blind.servesMetrics([]string{name})) {
			was = blind.margins[""]
		}
		used, has := a.Margins[name]
		return has && used != was
	})
}
