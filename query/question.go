package query

import (
	"cmp"
	"fmt"
	"slices"

	"ceteris/query/audit"
	"ceteris/query/grid"
	"ceteris/store"
	"ceteris/store/record"
)

// Defaults of an Inference.
const (
	DefaultConfidence = 0.95
	DefaultResamples  = 9999
	DefaultSeed       = 1

	maxResamples = 10_000_000
)

// Question is what a user asked. What it leaves zero comes from the plan, or else has its default.
type Question struct {
	Benchmark string
	grid.Selection
	Inference
	Baseline     string
	Versus       string // for Decompose
	Across       Axis
	Drop         Unit
	RequireCases *bool
	// EveryFinding makes a refusal list them all, rather than the first few of each code.
	EveryFinding bool
}

// use says which of a question's settings a command takes, and so which the plan may supply.
type use struct{ baseline, method, margin, audit bool }

// asker answers one question on one snapshot.
type asker struct {
	Question
	design  *grid.Design
	context Context
	// methodAsked is set if the user, rather than the plan or the default, chose the method.
	methodAsked bool
	// findings is how many of each code a refusal lists.
	findings int
}

func ask(s *store.Snapshot, q Question, uses use) (*asker, error) {
	if fault := q.fault(); fault != nil {
		return nil, record.Usagef("--%s: %s", fault.flag, fault.reason)
	}
	benchmark, err := s.ChooseBenchmark(q.Benchmark)
	if err != nil {
		return nil, err
	}
	plans, err := readPlans(s, benchmark)
	if err != nil {
		return nil, err
	}
	a := &asker{Question: q, methodAsked: q.Method != "", findings: fewFindings}
	if q.EveryFinding {
		a.findings = audit.AllFindings
	}
	if plans != nil {
		plans.supply(&a.Question, uses)
	}
	a.Method, a.Confidence = cmp.Or(a.Method, T), cmp.Or(a.Confidence, DefaultConfidence)
	a.Resamples = cmp.Or(a.Resamples, DefaultResamples)

	if a.design, err = grid.New(s, benchmark, plans.inForce(), a.Selection); err != nil {
		return nil, err
	}
	a.context = Context{Benchmark: benchmark, Factors: a.design.Factors, Selection: fmt.Sprint(a.Selection), Drop: a.Drop}
	if plans != nil {
		a.context.Plan = plans.review(q, a, uses)
	}
	for _, name := range a.design.Pooled {
		a.note("Replicates are pooled across %s.", name)
	}
	return a, a.checkSettings()
}

func (a *asker) note(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(a.context.Notes, text) {
		a.context.Notes = append(slices.Clip(a.context.Notes), text)
	}
}

// fault is a setting that is wrong whatever the data, whether it came from a flag or from a plan.
type fault struct{ flag, reason string }

func (q Question) fault() *fault {
	switch {
	case q.Method != "" && methods[q.Method] == nil:
		return &fault{"method", fmt.Sprintf("there is no method %q; choose from: t, bootstrap, wilcoxon, corrected-t", q.Method)}
	case q.Confidence != 0 && !(q.Confidence > 0 && q.Confidence < 1):
		return &fault{"confidence", "give a level between 0 and 1, such as 0.95"}
	case q.Margin > 0 && q.Confidence != 0 && q.Confidence <= 0.5:
		return &fault{"confidence", "a margin needs a level above 0.5"}
	case q.Margin > 0 && q.Method == Wilcoxon:
		return &fault{"margin", "wilcoxon does not test the mean, so it takes no margin; use t or bootstrap"}
	case q.Resamples < 0 || q.Resamples > maxResamples:
		return &fault{"resamples", fmt.Sprintf("give a number from 1 to %d", maxResamples)}
	case q.Folds < 0 || q.Folds == 1:
		return &fault{"folds", "give the number of folds, 2 or more"}
	case q.Across != "" && q.Across != Families && q.Across != Strategies:
		return &fault{"across", fmt.Sprintf("%q is neither family nor strategy", q.Across)}
	case q.Drop != "" && q.Drop != Replicates && q.Drop != Splits:
		return &fault{"drop-incomplete", fmt.Sprintf("%q is neither replicates nor splits", q.Drop)}
	}
	return nil
}

func (a *asker) checkSettings() error {
	if fault := a.fault(); fault != nil {
		return record.Usagef("--%s: %s", fault.flag, fault.reason)
	}
	if a.Folds != 0 && a.Method != CorrectedT {
		return record.Usagef("--folds is for --method corrected-t; the other methods average a replicate's folds")
	}
	if a.Margin > 0 && len(a.design.Metrics) > 1 {
		return record.Usagef("a margin is in the units of one metric: choose one with --metric from %s", record.List(a.metricNames(), 40))
	}
	return nil
}

func (a *asker) metricNames() []string {
	names := make([]string, len(a.design.Metrics))
	for i, m := range a.design.Metrics {
		names[i] = m.Name
	}
	return names
}
