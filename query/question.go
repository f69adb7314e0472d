package query

import (
	"maps"
	"slices"

	"ceteris/query/audit"
	"ceteris/query/grid"
	"ceteris/query/setting"
	"ceteris/store"
	"ceteris/store/record"
)

// Question is what a user asked. What it leaves out comes from the plan, or else has its default.
type Question struct {
	Benchmark string
	grid.Selection
	// Analysis is the other settings, as they were typed.
	Analysis setting.Values
	// EveryFinding makes a refusal list them all, rather than the first few of each code.
	EveryFinding bool
}

// The settings that a plan supplies, by what a command does.
var (
	auditing  = []setting.Name{setting.DropIncomplete, setting.RequireCases}
	measuring = slices.Concat(auditing, []setting.Name{setting.Method, setting.Confidence, setting.Margin})
	comparing = slices.Concat(measuring, []setting.Name{setting.Baseline, setting.Across})
)

// session is one question on one snapshot, with everything settled.
type session struct {
	Question // with what the plan supplied
	analysis
	design  *grid.Design
	context Context
}

// open settles a question, taking from the plan those of some settings that it leaves open.
func open(s *store.Snapshot, asked Question, planned []setting.Name) (*session, error) {
	if _, err := parse(asked.Analysis); err != nil {
		return nil, err
	}
	benchmark, err := s.ChooseBenchmark(asked.Benchmark)
	if err != nil {
		return nil, err
	}
	plans, err := readPlans(s, benchmark)
	if err != nil {
		return nil, err
	}
	a := &session{Question: asked}
	a.Analysis = setting.Values{}
	maps.Copy(a.Analysis, asked.Analysis)
	if plans != nil {
		plans.supply(&a.Question, planned)
	}
	if a.analysis, err = parse(a.Analysis); err != nil {
		return nil, err
	}
	if a.design, err = grid.New(s, benchmark, plans.inForce(), a.Selection); err != nil {
		return nil, err
	}
	a.context = Context{Benchmark: benchmark, Factors: a.design.Factors, Selection: a.Choices(), Drop: a.audit.Drop}
	if plans != nil {
		a.context.Plan = plans.review(asked, a, planned)
	}
	for _, name := range a.design.Pooled {
		a.note("Replicates are pooled across %s.", name)
	}
	return a, a.checkSettings()
}

// note adds a sentence on what was left out or taken for granted.
func (a *session) note(format string, args ...any) { a.addNote(setting.Textf(format, args...)) }

func (a *session) addNote(note setting.Text) {
	text := note.Spelled(setting.AsKey)
	if !slices.ContainsFunc(a.context.Notes, func(known setting.Text) bool { return known.Spelled(setting.AsKey) == text }) {
		a.context.Notes = append(slices.Clip(a.context.Notes), note)
	}
}

func (a *session) checkSettings() error {
	if a.Folds != 0 && a.Method != CorrectedT {
		return setting.Errorf("%s is for %s; the other methods average a replicate's folds", setting.Folds, setting.Method.To(string(CorrectedT)))
	}
	if a.Margin > 0 && len(a.design.Metrics) > 1 {
		return setting.Errorf("a margin is in the units of one metric: choose one with %s from %s", setting.Metric, record.List(a.metricNames(), 40))
	}
	return nil
}

func (a *session) metricNames() []string {
	names := make([]string, len(a.design.Metrics))
	for i, m := range a.design.Metrics {
		names[i] = m.Name
	}
	return names
}

// findingsListed is how many of each code a refusal lists.
func (a *session) findingsListed() int {
	if a.EveryFinding {
		return audit.AllFindings
	}
	return audit.FewFindings
}

// narrowed is the same question on a changed copy of the design.
func (a *session) narrowed(change func(*grid.Design)) *session {
	copied, design := *a, *a.design
	change(&design)
	copied.design = &design
	return &copied
}
