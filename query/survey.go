package query

import (
	"cmp"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"

	"ceteris/query/audit"
	"ceteris/query/grid"
	"ceteris/store"
	"ceteris/store/record"
)

const fewFindings = audit.FewFindings

// demand is the cells that a question needs.
type demand struct {
	// layout is nil for a condition that the question leaves out.
	layout func(store.Condition) grid.Layout
	scope  audit.Scope
}

func everywhere(layout grid.Layout) func(store.Condition) grid.Layout {
	return func(store.Condition) grid.Layout { return layout }
}

// inParallel calls work for 0..n-1 on all cores.
func inParallel(n int, work func(i int)) {
	var next atomic.Int64
	drain := func() {
		for i := next.Add(1) - 1; i < int64(n); i = next.Add(1) - 1 {
			work(int(i))
		}
	}
	var others sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0)) - 1 {
		others.Go(drain)
	}
	drain()
	others.Wait()
}

// survey visits each grid of some conditions, and returns the answers by metric, then condition.
func survey[T any](a *asker, conditions []store.Condition, layoutOf func(store.Condition) grid.Layout, visit func(*grid.Grid) (T, error)) ([]T, error) {
	type result struct {
		answers   []T
		elsewhere []string
		err       error
	}
	metrics := a.design.Metrics
	results := make([]result, len(metrics)*len(conditions))
	inParallel(len(conditions), func(c int) {
		layout := layoutOf(conditions[c])
		if layout.Size() == 0 {
			return
		}
		frame := a.design.Frame(conditions[c])
		if frame == nil {
			return
		}
		inParallel(len(metrics), func(m int) {
			r := &results[m*len(conditions)+c]
			var grids []*grid.Grid
			grids, r.elsewhere = frame.Grids(metrics[m], layout)
			for _, g := range grids {
				answer, err := visit(g)
				r.answers, r.err = append(r.answers, answer), cmp.Or(r.err, err)
			}
		})
	})

	var answers []T
	var elsewhere record.Table[string]
	for i, r := range results {
		if r.err != nil {
			return nil, r.err
		}
		answers = append(answers, r.answers...)
		if len(r.elsewhere) > 0 {
			elsewhere.Add(strings.TrimSuffix(record.List(r.elsewhere, 5)+" in "+conditions[i%len(conditions)].Factors.String(), " in "))
		}
	}
	if len(answers) == 0 {
		return nil, grid.NothingSelected(a.Selection)
	}
	if shown := min(len(elsewhere.Rows), 3); shown > 0 {
		more := ""
		if len(elsewhere.Rows) > shown {
			more = "; and others"
		}
		a.note("Other cells or metrics have replicates that these lack: %s%s.", strings.Join(elsewhere.Rows[:shown], "; "), more)
	}
	return answers, nil
}

// outcome is what came of auditing one grid.
type outcome[T any] struct {
	answer   T
	cells    int
	findings *audit.Findings
}

// inspect audits every grid that a question needs. The refusal is nil if they all pass.
func inspect[T any](a *asker, need demand, visit func(*grid.Grid, audit.Passed, *audit.Findings) (T, error)) ([]T, *audit.Refusal, error) {
	options := audit.Options{AllowGaps: a.Drop != "", RequireCases: a.RequireCases != nil && *a.RequireCases}
	conditions, unread := a.worthReading(need)
	outcomes, err := survey(a, conditions, need.layout, func(g *grid.Grid) (o outcome[T], err error) {
		var passed audit.Passed
		if passed, o.findings = audit.Grid(g, options); !g.Repeats {
			o.cells = g.Layout.Size()
		}
		o.answer, err = visit(g, passed, o.findings)
		return o, err
	})
	var answers []T
	var findings []*audit.Findings
	for _, o := range outcomes {
		answers, need.scope.Cells = append(answers, o.answer), need.scope.Cells+o.cells
		if o.findings != nil {
			findings = append(findings, o.findings)
		}
	}
	if len(findings) == 0 {
		return answers, nil, err
	}
	refusal := audit.Refuse(findings, need.scope, a.findings)
	if unread.cells > 0 {
		refusal.Cells += unread.cells
		refusal.Counts[audit.MissingCell] += unread.missing
		refusal.Remedies = nil
	}
	return answers, refusal, nil
}

// audited answers from every grid that a question needs, or returns an *audit.Refusal.
func audited[T any](a *asker, need demand, answer func(audit.Passed) (T, error)) ([]T, error) {
	var refused atomic.Bool
	type answered struct {
		value T
		err   error // held back, since a refusal comes first
	}
	all, refusal, err := inspect(a, need, func(_ *grid.Grid, passed audit.Passed, findings *audit.Findings) (r answered, _ error) {
		if findings != nil {
			refused.Store(true)
		}
		if !refused.Load() {
			r.value, r.err = answer(passed)
		}
		return r, nil
	})
	if refusal != nil {
		return nil, refusal
	}
	answers := make([]T, len(all))
	for i, r := range all {
		answers[i], err = r.value, cmp.Or(err, r.err)
	}
	return answers, err
}

// unread counts the cells of conditions that were not worth reading.
type unread struct{ cells, missing int }

// worthReading is all the conditions, unless so much is missing that a value column must have been
// made a label. Then the refusal is certain, and the cells of the remaining conditions are only counted.
func (a *asker) worthReading(need demand) (conditions []store.Condition, rest unread) {
	const enoughConditions = 10_000
	d := a.design
	conditions = d.Conditions
	broken, absent := 0, 0
	for i, c := range d.Conditions {
		layout := need.layout(c)
		missing := layout.Size() - len(d.Within(layout, c))
		switch {
		case i >= len(conditions):
			rest.cells += layout.Size() * len(d.Metrics)
			rest.missing += missing * len(d.Metrics)
		case missing > 0 && d.Frame(c) != nil:
			if broken, absent = broken+1, absent+missing; broken == enoughConditions || absent > audit.AllFindings {
				conditions = conditions[:i+1]
			}
		}
	}
	return conditions, rest
}
