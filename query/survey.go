package query

import (
	"maps"
	"slices"
	"strings"

	"ceteris/query/audit"
	"ceteris/query/grid"
	"ceteris/query/infer"
	"ceteris/query/setting"
	"ceteris/store"
	"ceteris/store/advice"
	"ceteris/store/record"
)

// extent is the cells that a question needs, and those that a narrower one could do without.
type extent struct {
	need  func(store.Condition) grid.Need
	scope audit.Scope
}

func everywhere(need grid.Need) func(store.Condition) grid.Need {
	return func(store.Condition) grid.Need { return need }
}

// visited is the answer for one grid, or the grid if its metric does not apply.
type visited[T any] struct {
	answer  T
	skipped *grid.Grid
}

// survey visits each grid of some conditions to which its metric applies, and returns the answers by metric,
// then condition.
func survey[T any](
	a *session, conditions []store.Condition, need func(store.Condition) grid.Need, visit func(*grid.Grid) T,
) ([]T, error) {
	var answers []T
	var elsewhere record.Table[string]
	inapplicable := map[string][]string{} // the conditions, by metric
	for _, loaded := range grid.Load(a.design, conditions, need, func(g *grid.Grid) (v visited[T]) {
		if g.Inapplicable() {
			return visited[T]{skipped: g}
		}
		return visited[T]{answer: visit(g)}
	}) {
		for _, v := range loaded.Answers {
			if g := v.skipped; g != nil {
				inapplicable[g.Metric.Name] = append(inapplicable[g.Metric.Name], g.Condition.String())
			} else {
				answers = append(answers, v.answer)
			}
		}
		if len(loaded.Elsewhere) > 0 {
			elsewhere.Add(strings.TrimSuffix(record.List(loaded.Elsewhere,
				5)+" in "+loaded.Stored.Factors.String(), " in "))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(inapplicable)) {
		where := strings.TrimSuffix(" at "+record.List(inapplicable[name], 10), " at ")
		if len(answers) == 0 {
			return nil, advice.Usagef("%s is blank for every model%s, so it does not apply there; "+
				"choose another with %s", name, where, setting.Metric)
		}
		a.note("%s does not apply%s: it is blank for every model, though the same fits have another metric.",
			mention(Axis(setting.Metric), name), where)
	}
	if len(answers) == 0 {
		return nil, grid.NothingSelected(a.Selection)
	}
	if shown := min(len(elsewhere.Rows), 3); shown > 0 {
		more := ""
		if len(elsewhere.Rows) > shown {
			more = "; and others"
		}
		a.note("Other cells or metrics have replicates that these lack: %s%s.",
			strings.Join(elsewhere.Rows[:shown], "; "), more)
	}
	return answers, nil
}

// inspect audits every grid that a question needs, and visits it with its matrix, which is nil if it has findings.
// The refusal is nil if they all pass.
func inspect[T any](a *session, x extent, visit func(*grid.Grid, *audit.Matrix) T) ([]T, *audit.Refusal, error) {
	type outcome struct {
		answer   T
		cells    int
		findings *audit.Findings
	}
	x.scope.MayCluster = a.kind != Pairwise && a.Method == infer.T && a.OverReplicates()
	x.scope.Joins = len(a.average) > 0 || a.trend != "" || a.acrossLevels()
	conditions, rest := a.worthReading(x)
	outcomes, err := survey(a, conditions, x.need, func(g *grid.Grid) (o outcome) {
		var matrix *audit.Matrix
		if matrix, o.findings = audit.Grid(g, a.audit); !g.Repeats {
			o.cells = g.Layout.Size()
		}
		o.answer = visit(g, matrix)
		return o
	})
	answers := make([]T, len(outcomes))
	var findings []*audit.Findings
	for i, o := range outcomes {
		answers[i], x.scope.Cells = o.answer, x.scope.Cells+o.cells
		if o.findings != nil {
			findings = append(findings, o.findings)
		}
	}
	if len(findings) == 0 {
		return answers, nil, err
	}
	x.scope.Uncrossed, x.scope.DropCases = a.uncrossedOffers, a.dropCases()
	x.scope.MayOwnSplits = !a.audit.OwnSplits && a.Method != CorrectedT
	refusal := audit.Refuse(findings, x.scope, a.findingsListed())
	if rest.cells > 0 {
		refusal.Cells += rest.cells
		refusal.Counts[audit.MissingCell] += rest.missing
		refusal.Offers, refusal.Remedies = nil, nil
	}
	return answers, refusal, nil
}

// dropCases is the settings by which the question could leave out test cases, or nil if it cannot.
func (a *session) dropCases() []advice.Choice {
	drop := setting.DropIncomplete.To(string(TestCases))
	switch {
	case a.audit.Drop == TestCases || a.fallback != nil:
		return nil
	case a.ByCase || a.kind.command()&estimated == 0:
		return []advice.Choice{drop}
	case a.Method == T && a.Cluster == "":
		return []advice.Choice{setting.Unit.To("case"), drop}
	}
	return nil
}

// audited gives, for each metric, the matrix of each condition; or an *audit.Refusal.
func (a *session) audited(x extent) (byMetric [][]*audit.Matrix, err error) {
	matrices, refusal, err := inspect(a, x, func(_ *grid.Grid, m *audit.Matrix) *audit.Matrix { return m })
	if refusal != nil {
		return nil, refusal
	}
	for len(matrices) > 0 {
		n := slices.IndexFunc(matrices, func(m *audit.Matrix) bool { return m.Metric.Name != matrices[0].Metric.Name })
		if n < 0 {
			n = len(matrices)
		}
		byMetric, matrices = append(byMetric, matrices[:n]), matrices[n:]
	}
	return byMetric, err
}

// unread counts the cells of conditions that were not worth reading.
type unread struct{ cells, missing int }

// worthReading is all the conditions, unless more cells are missing than a refusal can list, as when a value
// column was made a label. Then the refusal is certain, and the remaining conditions only have their cells counted.
func (a *session) worthReading(x extent) (conditions []store.Condition, rest unread) {
	d := a.design
	conditions, absent := d.Conditions, 0
	for i, c := range d.Conditions {
		size := x.need(c).Layout.Size()
		missing := max(0, size-len(c.Cells))
		if i >= len(conditions) {
			rest.cells, rest.missing = rest.cells+size*len(d.Metrics), rest.missing+missing*len(d.Metrics)
		} else if absent += missing; absent > audit.AllFindings && d.Selects(c) {
			conditions = conditions[:i+1]
		}
	}
	return conditions, rest
}
